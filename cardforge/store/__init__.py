"""The database and the plain-text files under `content/`, kept in step."""
