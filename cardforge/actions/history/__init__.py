"""The log, undo, editions and differences."""
