"""Everest's board, pawn and rule sheet."""
