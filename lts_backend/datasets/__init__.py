"""One in-memory form of a dataset, and a reader and a writer for each format."""
