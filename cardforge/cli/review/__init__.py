"""The `review` command and its screen."""
