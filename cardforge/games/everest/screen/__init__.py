"""Everest in the terminal."""
