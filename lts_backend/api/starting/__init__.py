"""What `lts init` works out from the user's labels and models, and writes into a template."""
