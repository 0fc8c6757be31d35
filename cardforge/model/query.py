"""The query language: words that must all hold for a row."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from cardforge.model.deck import Deck, sort_key
from cardforge.model.errors import CardforgeError, nearest, quoted
from cardforge.model.fields import BadValue, Field, Row, as_text, members, tidy
from cardforge.model.game import TAGS
from cardforge.model.terms import fold, parts, spelled

Test = Callable[[Row], bool]

_CLOSE_ENOUGH = 0.78


def select(deck: Deck, words: Iterable[str]) -> list[Row]:
    """Picks the matching rows in file order; all of them for no words."""
    conditions: list[list[Test]] = []
    for word in words:
        try:
            if (alternative := _after(deck, tidy(word), "or")) is None:
                conditions.append([_test(deck, tidy(word))])
            elif conditions:
                conditions[-1].append(_test(deck, alternative))
            else:
                raise BadValue("or: gives an alternative to the word before it, and there is none")
        except CardforgeError as cause:
            raise CardforgeError(f"query {quoted(word)}: {cause}") from None
    rows = list(deck.rows)
    for tests in conditions:
        rows = list(filter(tests[0] if len(tests) == 1 else partial(_any_of, tests), rows))
    return rows


def no_match(deck: Deck, words: Sequence[str]) -> str:
    """Says that a query matches nothing, with the value nearest to its first word that fails."""
    return f"nothing in {deck.name} matches {quoted(' '.join(words))}{nearest_value(deck, words)}"


def nearest_value(deck: Deck, words: Sequence[str]) -> str:
    """Words a did-you-mean for the first word that matches nothing by itself."""
    for word in (word.removeprefix("or:") for word in words):
        if word in deck.by_id and not select(deck, [word]):
            return f"; did you mean '{deck.kind.key}:{word}'?"
        name, colon, wanted = word.rpartition(":")
        field = _field_named(deck, name if colon else deck.kind.label)
        if field and wanted and not select(deck, [word]):
            known = [value for value in _values(deck, field) if not value.isdecimal()]
            holding = [value for value in known if f" {fold(wanted)}" in f" {fold(value)}"]
            pieces = {piece: value for value in known for piece in (*value.split(), value)}
            found = min(holding, key=len, default=None) or nearest(wanted, known, cutoff=0.8)
            found = found or pieces.get(nearest(wanted, pieces) or "")
            return f"; did you mean {quoted(found)}?" if found else ""
    return ""


def completions(deck: Deck, start: str) -> list[str]:
    """Lists the query words, or assignments, that begin so: fields, or else a field's values."""
    prefix, name, sign, typed = re.findall(r"((?:or:|not:)*)(\w*)([+-]?=|:|)(.*)", start)[0]
    if not sign:
        fields = [f"{prefix}{each}:" for each in deck.kind.columns if each.startswith(name)]
        # A shell would put a space after a single offer.
        return completions(deck, fields[0]) if len(fields) == 1 else fields
    values = _values(deck, field) if (field := _field_named(deck, name)) else []
    return [f"{prefix}{name}{sign}{value}" for value in values if value.startswith(typed)]


def _field_named(deck: Deck, name: str) -> Field | None:
    try:
        return deck.kind.field_called(name)
    except CardforgeError:
        return None


def _values(deck: Deck, field: Field) -> list[str]:
    cells = {row[field.name] for row in deck.rows} - {None}
    if field.is_tags or field.type == "suggested":
        return sorted({member for cell in cells for member in members(cell)})
    return sorted({*field.choices, *map(as_text, cells)})


def stored_query(words: Iterable[str]) -> tuple[str, ...]:
    """Reads a query from a playtest or `game.toml`, where 1.x wrote `^` and `~` as prefixes."""
    negated = (re.sub(r"^(or:)?\^", r"\1not:", word) for word in words)
    return tuple(re.sub(r"^((or:)?(not:)?)~", r"\1near:", word) for word in negated)


def ordered(deck: Deck, rows: Iterable[Row], names: Sequence[str]) -> list[Row]:
    """Sorts by the first field, then the next. `-points` sorts downwards; empties come last."""
    result = list(rows)
    for typed in reversed(",".join(names).split(",") if names else []):
        name = deck.kind.field_called(typed.strip().removeprefix("-")).name
        filled = (row for row in result if row[name] is not None)
        falling = typed.strip().startswith("-")
        result = [
            *sorted(filled, key=lambda row: sort_key(row[name]), reverse=falling),
            *(row for row in result if row[name] is None),
        ]
    return result


def _any_of(tests: Iterable[Test], row: Row) -> bool:
    return any(test(row) for test in tests)


def _after(deck: Deck, word: str, prefix: str) -> str | None:
    """Gives what follows `prefix:`. A game's own field of that name keeps its meaning."""
    name, colon, rest = word.partition(":")
    is_prefix = colon and name.lower() == prefix
    names = (name for each in deck.kind.fields.values() for name in (each.name, *each.aliases))
    return rest.strip() if is_prefix and prefix not in map(fold, names) else None


def _test(deck: Deck, word: str) -> Test:
    if (rest := _after(deck, word, "not")) is None:
        return _plain_test(deck, word)
    negated = _plain_test(deck, rest)
    return lambda row: not negated(row)


def _plain_test(deck: Deck, word: str) -> Test:
    if "" in (word, near := _after(deck, word, "near")):
        raise BadValue("there is nothing to look for")
    if near:
        return _close_to(deck, near)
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
    if field.is_numeric and wanted.lower() not in map(str.lower, field.also):
        return _range_test(field, wanted)
    if field.choices:
        choice = field.parse(wanted)
        return lambda row: row[name] == choice
    if field.type == "suggested":
        asked = {deck.kind.field_called(each).name for each in members(wanted)}
        return lambda row: asked <= set(members(row[name]))
    if name == TAGS and field.type == "list":
        tags = set(map(fold, members(field.parse(wanted))))
        return lambda row: tags <= set(map(fold, members(row[name])))
    # Accents count when a row has them as typed, so that `term:schon` spares `schön`.
    as_typed = any(as_text(row[name]).lower() == wanted.lower() for row in deck.rows)
    simplify = str.lower if as_typed else fold
    simplified = simplify(wanted)
    return lambda row: simplify(as_text(row[name])) == simplified


def _range_test(field: Field, wanted: str) -> Test:
    any_number = replace(field, type="number", minimum=None, maximum=None, also=())
    start, dots, end = (piece.strip() for piece in wanted.partition(".."))
    end = end if dots else start
    low = float(any_number.parse(start) or 0) if start else -math.inf
    high = float(any_number.parse(end) or 0) if end else math.inf
    if low > high:
        raise BadValue(f"the range runs backwards; write {end}..{start}")
    return lambda row: isinstance(value := row[field.name], int | float) and low <= value <= high
