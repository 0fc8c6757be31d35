"""The commands under "Start" in `--help`."""
