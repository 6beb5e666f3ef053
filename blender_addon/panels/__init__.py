"""The sidebar. Panels draw what the backend last described, and work nothing out."""
