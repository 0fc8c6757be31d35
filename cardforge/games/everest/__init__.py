"""Everest, the co-operative climb."""
