"""Activity at the table: in the terminal and on phones."""
