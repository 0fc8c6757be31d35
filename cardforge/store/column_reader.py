"""The cells of one column of a deck's file, as its field's values."""

import unicodedata
from collections.abc import Iterator, Sequence

from cardforge.model.fields import BadValue, Field, Value
from cardforge.model.limits import MAX_TERM_LENGTH
from cardforge.tables.error_words import failed_formula, is_error_word
from cardforge.tables.guard import unguarded


class ColumnReader:
    """Parses no cell twice, and free text only where it may not be tidy."""

    def __init__(self, field: Field, is_guarded: bool) -> None:
        self.refused: dict[str, str] = {}
        """The cause, for each cell so far that has no value."""
        self._field = field
        self._is_guarded = is_guarded
        self._is_free_text = field.type in ("text", "term", "split") and not field.choices
        self._parsed: dict[str, Value] = {}

    def values(self, cells: Sequence[str]) -> Iterator[Value]:
        """A refused cell stands for itself."""
        new = set(cells).difference(self._parsed, self.refused)
        if self._is_free_text and _are_tidy(new - {""}):
            new &= {""}
        for cell in new:
            try:
                self._parsed[cell] = self._value(cell)
            except BadValue as cause:
                self.refused[cell] = str(cause)
        return map(self._parsed.get, cells, cells)

    def _value(self, cell: str) -> Value:
        if not self._is_guarded:
            return self._field.parse(cell)
        if is_error_word(cell := cell.strip()):
            cause = failed_formula(self._field.name, cell)
            raise BadValue(f"{cause}; type it with a ' in front if it is text")
        return self._field.parse(unguarded(cell))


def _are_tidy(cells: set[str]) -> bool:
    """Whether none can have a guard or need tidying."""
    text = f" {' '.join(cells)} "
    is_clean = text.isprintable() and unicodedata.is_normalized("NFC", text)
    is_plain = not any(map(text.__contains__, ("  ", " '", "#", ":")))
    return is_clean and is_plain and max(map(len, cells), default=0) <= MAX_TERM_LENGTH
