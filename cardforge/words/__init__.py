"""What cardforge knows about language: duplicates, splits and suggestions."""
