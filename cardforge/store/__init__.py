"""The database and its plain-text twin, `content/`."""
