"""A game made from a spreadsheet's own columns."""
