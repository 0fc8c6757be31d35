"""Keeping a workspace safe and in step: sync, git and backups."""
