"""The commands under "Look" in `--help`."""
