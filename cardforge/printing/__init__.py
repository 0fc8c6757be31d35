"""Turns templates and cards into things to draw, and those into PDFs and images."""
