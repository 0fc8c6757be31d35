"""The commands under "Print" in `--help`."""
