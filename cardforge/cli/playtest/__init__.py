"""The commands under "Playtest" in `--help`."""
