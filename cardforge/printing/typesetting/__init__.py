"""Fonts, and text in any script measured, wrapped and placed."""
