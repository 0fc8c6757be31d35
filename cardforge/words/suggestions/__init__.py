"""Modes and points for terms that have none."""
