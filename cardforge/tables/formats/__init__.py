"""One reader for each file format, which gives its cells."""
