"""The commands under "Edit" in `--help`."""
