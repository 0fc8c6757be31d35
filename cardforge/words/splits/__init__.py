"""Where compounds divide."""
