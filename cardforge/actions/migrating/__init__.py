"""All that reads what an older release has stored."""
