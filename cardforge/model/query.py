"""The query language: words that must all hold for a row."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace

from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.fields import BadValue, Field, Row, as_text, members, tidy
from cardforge.model.terms import fold, parts, spelled

Test = Callable[[Row], bool]

_CLOSE_ENOUGH = 0.78


def select(deck: Deck, words: Iterable[str]) -> list[Row]:
    """The matching rows in file order; all of them for no words."""
    rows = list(deck.rows)
    for word in words:
        try:
            rows = list(filter(_test(deck, tidy(word)), rows))
        except CardforgeError as cause:
            raise CardforgeError(f"query {quoted(word)}: {cause}") from None
    return rows


def _test(deck: Deck, word: str) -> Test:
    if word.startswith("^"):
        negated = _plain_test(deck, word[1:])
        return lambda row: not negated(row)
    return _plain_test(deck, word)


def _plain_test(deck: Deck, word: str) -> Test:
    if word in ("", "~"):
        raise BadValue("there is nothing to look for")
    if word.startswith("~"):
        return _close_to(deck, word[1:])
    name, colon, wanted = word.partition(":")
    if colon and name.isidentifier():
        field = deck.kind.field_called(name)
        return _field_test(deck, field, wanted.strip())
    piece = fold(spelled(word) or word)
    return lambda row: piece in fold(deck.label_of(row))


def _close_to(deck: Deck, word: str) -> Test:
    from difflib import SequenceMatcher

    matcher = SequenceMatcher(b=fold(word))

    def is_close(text: str) -> bool:
        matcher.set_seq1(fold(text))
        return matcher.quick_ratio() >= _CLOSE_ENOUGH and matcher.ratio() >= _CLOSE_ENOUGH

    def test(row: Row) -> bool:
        label = deck.label_of(row)
        return any(map(is_close, {label, *parts(label), *members(label)}))

    return test


def _field_test(deck: Deck, field: Field, wanted: str) -> Test:
    name = field.name
    if wanted in ("", "*"):
        return lambda row: (row[name] is None) == (wanted == "")
    if field.is_numeric:
        return _range_test(field, wanted)
    if field.type == "choice":
        choice = field.parse(wanted)
        return lambda row: row[name] == choice
    if field.type == "suggested":
        asked = {deck.kind.field_called(each).name for each in members(wanted)}
        return lambda row: asked <= set(members(row[name]))
    # Accents count when a row has them as typed, so that `term:schon` spares `schön`.
    as_typed = any(as_text(row[name]).lower() == wanted.lower() for row in deck.rows)
    simplify = str.lower if as_typed else fold
    simplified = simplify(wanted)
    return lambda row: simplify(as_text(row[name])) == simplified


def _range_test(field: Field, wanted: str) -> Test:
    any_number = replace(field, type="number", minimum=None, maximum=None)
    start, dots, end = (piece.strip() for piece in wanted.partition(".."))
    end = end if dots else start
    low = float(any_number.parse(start) or 0) if start else -math.inf
    high = float(any_number.parse(end) or 0) if end else math.inf
    if low > high:
        raise BadValue(f"the range runs backwards; write {end}..{start}")
    return lambda row: (value := row[field.name]) is not None and low <= float(value) <= high
