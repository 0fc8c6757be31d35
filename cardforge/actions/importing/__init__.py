"""Editors' files, out of a deck and back into it."""
