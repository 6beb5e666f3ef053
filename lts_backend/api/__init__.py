"""The Python API: one function a command. `lts_backend` exports them."""
