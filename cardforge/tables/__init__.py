"""Reads editors' files into records, and writes decks for editors.

`read.py` takes a file through three steps: its format gives a `Grid` of cells (`formats/`), its
shape and header say what they mean (`readings/`), and each line becomes records (`records.py`).
"""
