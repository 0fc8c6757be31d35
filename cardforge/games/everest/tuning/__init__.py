"""What bot games say about Everest's board and decks."""
