"""Sizes past which input is refused at once, or a loss is asked about."""

MAX_ROWS = 250_000
MAX_LINES = 1_300_000
"""Blank ones too, of which a spreadsheet may save a whole sheet."""
MAX_VALUES = 3_000_000
"""In a JSON file."""
MAX_COLUMNS = 1_000
MAX_CELL_LENGTH = 100_000
"""Of any cell, also one that no field takes."""
MAX_FILE_BYTES = 50 * 1024 * 1024
MAX_TERM_LENGTH = 200
MAX_TEXT_LENGTH = 2_000
MAX_COPIES = 1_000
MAX_PARTS = 4


def is_large_loss(lost: int, rows: int) -> bool:
    """Tells whether more than ten rows would go, and more than a tenth of all."""
    return lost > max(10, rows / 10)
