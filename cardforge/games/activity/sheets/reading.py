"""Reads a filled-in score sheet from any spreadsheet."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from cardforge.games.activity.referee.cards import term_of
from cardforge.games.activity.sheets.referee import SheetRow
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, counted, nearest, quoted
from cardforge.model.fields import BadValue, Field, Row, as_text, tidy
from cardforge.model.game import Kind
from cardforge.model.terms import fold
from cardforge.play.sheets import group_key, members_of
from cardforge.tables.grid import DateCell, GridRow
from cardforge.tables.read import ReadOptions, read_titled
from cardforge.tables.records import Table, read_records

_YES = ("yes", "y", "true", "ja", "wahr", "✓", "✔")
_NO = ("no", "n", "false", "nein", "falsch")
RESULTS = {
    "guessed": (*_YES, "ok", "right", "erraten", "geraten"),
    "missed": (*_NO, "✗", "wrong", "not guessed", "nicht erraten"),
}
VERDICTS = {
    "easy": ("too easy", "leicht", "zu leicht"),
    "hard": ("too hard", "schwer", "zu schwer"),
    "bad": ("flag", "schlecht"),
}
MOST_SECONDS = 600
_A_TURN = 60
_MOST_HINTS = 20
_OWN_FIELDS = (
    Field("group", aliases=("table", "team", "players", "Gruppe", "Tisch", "Runde")),
    Field("term", aliases=("word", "phrase", "Begriff", "Wort")),
    Field("seconds", aliases=("time", "secs", "sec", "time (s)", "Sekunden", "Zeit")),
    Field("result", "choice", choices=RESULTS, aliases=("outcome", "Ergebnis")),
    Field("verdict", "choice", choices=VERDICTS, aliases=("rating", "Urteil", "Bewertung")),
    Field("note", aliases=("notes", "comment", "comments", "Notiz", "Bemerkung", "Kommentar")),
    Field("card", "integer", aliases=("card no", "Karte")),
    Field("points", "integer", aliases=("pts", "Punkte")),
)
# Whoever copies the printed sheet has a column for each box.
_BOXES = {
    "guessed": ("result", "Erraten"),
    "missed": ("result", "Nicht erraten"),
    "easy": ("verdict", "Leicht"),
    "hard": ("verdict", "Schwer"),
    "bad": ("verdict", "Schlecht"),
}
_NOTES = ("seconds", "result", "verdict", "note")
_TICKS = {"ticked": (*_YES, "x", "1"), "clear": (*_NO, "0", "-")}
_TIME = re.compile(
    r"(?P<over>>)? ?(?:(?P<minutes>[0-9]{1,2}):(?=[0-5][0-9]\b))?"
    r"(?P<seconds>[0-9]{1,9}(?:[.,][0-9]*)?) ?(?:s|secs?|seconds?|sek|sekunden)?\.?",
    re.IGNORECASE,
)
_CLOCK = re.compile(r"0?([0-9]):([0-5][0-9]):([0-5][0-9](?:[.,][0-9]+)?)")
_SPLIT_MARKS = str.maketrans("", "", "|·")


def sheet_table(data: bytes, source: str, deck: Deck, options: ReadOptions) -> Table:
    boxes = (
        Field(box, "choice", choices=_TICKS, aliases=(alias,)) for box, (_, alias) in _BOXES.items()
    )
    fields = {each.name: each for each in (*_OWN_FIELDS, *boxes, deck.kind.field("mode"))}
    kind = Kind("score sheet", fields, label="term")
    try:
        reading = read_titled(data, source, kind, options)
    except CardforgeError as error:
        # Its advice names options that only `cardforge import` has.
        raise CardforgeError(*error.lines) from None
    table = read_records(replace(reading, body=[*map(_dates_as_text, reading.body)]), kind)
    table.advice.clear()
    return table


def _dates_as_text(line: GridRow) -> GridRow:
    """Takes dates as text: one is a fine name for a group, and a time is what was meant."""
    return line._replace(cells=[str(c) if isinstance(c, DateCell) else c for c in line.cells])


def is_bare(values: Row) -> bool:
    is_ticked = any(values.get(box) == "ticked" for box in _BOXES) or _says_no(values)
    return not is_ticked and all(values.get(name) is None for name in _NOTES)


def _says_no(values: Row) -> bool:
    """Tells whether a cell says no, in a column `guessed` that has no `missed` beside it."""
    return values.get("guessed") == "clear" and "missed" not in values


def _with_ticks(values: Row) -> Row:
    filled = dict(values) | ({"missed": "ticked"} if _says_no(values) else {})
    for box, (column, _) in _BOXES.items():
        if filled.get(box) == "ticked":
            if filled.get(column) not in (None, box):
                raise BadValue(f"the {column} is both {filled[column]} and {box}")
            filled[column] = box
    return filled


def rows_by_group(
    table: Table, source: str, deck: Deck, group: str, notify: Callable[[str], None]
) -> dict[tuple[str, ...], list[SheetRow]]:
    """Reads each group's rows, without those on which nothing was noted. All or nothing."""
    finder, groups, bare, assumed = _Finder(deck), defaultdict(list), 0, 0
    spellings: dict[frozenset[str], tuple[str, ...]] = {}
    for record in table.records:
        values: Row = record.values
        if not (group or "group" in values):
            raise CardforgeError(f"{source}: has no column 'group'; add one, or give --group NAME")
        # A sheet with no column to note anything in lists what was played.
        if is_bare(values) and values.keys() & {*_NOTES, *_BOXES}:
            bare += bool(values.get("group"))
            continue
        try:
            if not (name := as_text(values.get("group")) or group):
                raise BadValue("group is empty; name it in every row, or give --group NAME")
            values = _with_ticks(values)
            row = _row(values, finder.row_for(values), deck)
        except BadValue as cause:
            table.problems.append((record.line, str(cause)))
            continue
        assumed += bool(row.result and not values.get("result"))
        players = members_of(name)
        groups[spellings.setdefault(group_key(players), players)].append(row)
    table.refuse_if_faulty()
    if not (groups or bare):
        raise CardforgeError(f"{source}: no row has seconds, a result, a verdict or a note")
    for note in table.notes:
        notify(f"{source}: {note.partition(' (--map')[0]}")
    if bare:
        notify(f"{source}: left out {counted(bare, 'row')} with nothing noted")
    if assumed:
        notify(
            f"{source}: took {counted(assumed, 'time')} without a result for guessed, "
            f"or after a > and from {_A_TURN} s on for missed"
        )
    return groups


def _row(values: Row, row: Row, deck: Deck) -> SheetRow:
    """Reads a row. The sheet's own mode and points say what the printed card did."""
    printed = {name: values[name] for name in ("mode", "points") if values.get(name) is not None}
    seconds, is_bound = _seconds(as_text(values.get("seconds")))
    result: Any = as_text(values.get("result"))
    if is_bound and result == "guessed":
        raise BadValue(f"seconds is {quoted(values['seconds'])}, but the result is guessed")
    if seconds and not result:
        result = "missed" if is_bound or seconds >= _A_TURN else "guessed"
    verdict: Any = as_text(values.get("verdict"))
    card = int(row[deck.kind.role("card") or ""] or 0)
    term = term_of(deck, {**row, **printed})
    return SheetRow(card, term, seconds, result, verdict, tidy(as_text(values.get("note"))))


def _seconds(text: str) -> tuple[float, bool]:
    """Reads a time, and whether it is only a lower bound."""
    if text in ("", "-", "–", "—"):
        return 0.0, False
    if not (found := _TIME.fullmatch(_without_hours(text))):
        raise BadValue(f"seconds is {quoted(text)}; write a number such as 12 or 7.5")
    seconds = 60 * int(found["minutes"] or 0) + float(found["seconds"].replace(",", "."))
    if seconds > MOST_SECONDS:
        raise BadValue(f"seconds is {quoted(text)}, past the limit of {MOST_SECONDS} a performance")
    return round(seconds, 2), bool(found["over"])


def _without_hours(text: str) -> str:
    """Reads 00:45:00 as the typed 0:45, which a spreadsheet takes for hours and minutes."""
    if not (found := _CLOCK.fullmatch(text)):
        return text
    hours, minutes, seconds = found.groups()
    if seconds != "00":
        return f"{minutes}:{seconds}" if hours == "0" else text
    if hours == "0" and minutes in ("01", "02"):
        raise BadValue(
            f"seconds is {quoted(text)}, which may be a typed 0:{minutes} or {int(minutes)}:00; "
            f"write {int(minutes)} or {60 * int(minutes)}"
        )
    return f"{hours}:{minutes}"


class _Finder:
    """Terms as typed: in any case and, where that leaves no doubt, without accents or spaces."""

    def __init__(self, deck: Deck) -> None:
        self._deck, self._hints = deck, 0
        self._indexes: list[tuple[Callable[[str], str], Mapping[str, list[Row]]]] = []
        for key in (str.casefold, _letters):
            index = defaultdict(list)
            for row in deck.rows:
                index[key(deck.label_of(row))].append(row)
            self._indexes.append((key, index))

    def row_for(self, values: Row) -> Row:
        deck = self._deck
        if not (term := tidy(as_text(values.get("term"))).translate(_SPLIT_MARKS)):
            raise BadValue("term is empty")
        rows = next(filter(None, (index.get(key(term)) for key, index in self._indexes)), [])
        for name, column in (("card", deck.kind.role("card") or ""), ("mode", "mode")):
            if values.get(name) is not None:
                rows = [row for row in rows if row[column] == values[name]] or rows
        rows = [row for row in rows if not deck.is_rejected(row)] or rows
        if len(rows) > 1:
            raise BadValue(f"{deck.name} has {quoted(term)} {len(rows)} times; add a column 'card'")
        if not rows:
            # A sheet of another deck would take long to spell-check.
            self._hints += 1
            near = self._hints <= _MOST_HINTS and nearest(term, map(deck.label_of, deck.rows), 0.75)
            hint = f"; did you mean {quoted(near)}?" if near else ""
            raise BadValue(f"{deck.name} has no term {quoted(term)}{hint}")
        return rows[0]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text))) or text
