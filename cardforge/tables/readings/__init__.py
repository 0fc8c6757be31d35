"""Finds what a file's cells mean, by trying the plausible readings on its first rows.

A format offers views (`separators.py`, `branches.py`, `sheets.py`). `decide.py` reads each in
every plausible way (`ways.py`, weighed by `groups.py`), judges the terms by `likeness.py`, and
takes a clear winner or asks. For `new`, `card_table.py` and `inference.py` go on from there.
"""
