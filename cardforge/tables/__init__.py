"""Spreadsheets and word lists, as people save them."""
