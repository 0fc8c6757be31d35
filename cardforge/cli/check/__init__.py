"""The commands under "Check" in `--help`."""
