"""The `lts` command: thin calls into the API."""
