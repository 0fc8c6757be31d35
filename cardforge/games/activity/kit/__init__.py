"""Activity's board, pieces and rule sheet."""
