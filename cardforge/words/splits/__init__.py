"""Finds where compounds divide."""
