"""Changing decks and their rows."""
