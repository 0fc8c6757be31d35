"""Things to draw: shapes, colours, icons and pictures."""
