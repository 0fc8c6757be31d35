"""Templates read from TOML, and filled in to give each card's front and back."""
