"""The files under `content/`: reading, formatting and replacing them."""
