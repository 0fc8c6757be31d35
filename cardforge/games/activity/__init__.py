"""Activity, the party game of drawing, explaining and pantomime."""
