"""What `print`, `align` and `images` do."""
