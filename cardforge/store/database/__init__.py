"""The database's tables, on SQLite or PostgreSQL."""
