"""Games, decks, rows, changes and queries. Standard library only."""
