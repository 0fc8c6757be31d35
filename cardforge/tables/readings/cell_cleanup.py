"""Writes out what people leave to the reader of a sheet, and takes out what is no term."""

import html
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from cardforge.model.errors import quoted
from cardforge.model.fields import JOINER
from cardforge.model.game import Kind
from cardforge.tables.formula_escaping import is_error_word
from cardforge.tables.grid import TRIAL_ROWS, GridRow, UnusableCell, joined, skipped
from cardforge.tables.readings.column_matcher import LEVEL_TITLES, ColumnMatcher, plain
from cardforge.tables.readings.levels import gives_points, points_by_level, points_field
from cardforge.tables.readings.likeness import has_letters, likeness
from cardforge.tables.readings.reading import Reading
from cardforge.tables.readings.tags import without_tags

_TOTAL = re.compile(r"\d*(totals?|sum|summe|gesamt)\d*")
_SPACING = re.compile(r"(?i)</?(br|p|div|li)\b[^<>]*>|(?<=[^\W_])_(?=[^\W_])")
_ENTITY = re.compile(r"&#?[a-zA-Z0-9]{2,8}(;|$)")
_MARKUP = re.compile(
    r"</?[a-zA-Z]\w*(\s[^<>]*)?/?>|\*\*|\[sound:.*\]|^[-*•]\s+|\s+([-–]|(#|//) .*)$"
)
_QUOTED = re.compile(r"""(?:(?:[\w ]+=\s*)?[\[({])?(["'`])((?:(?!\1).|"")+)\1[\])}]?;?""")
_BRACKETED = re.compile(r'^[\[({]([^][(){}]+)[])}]$|^"([^"]+)$|^([^"]+[^"\d])"$')
_NO_TERM = re.compile(
    r"^[\W_]*$|^N/A$|://|[=:]\s*[\[{(]$"  # No letter or digit, an address, or a program's own line.
    r"|^[^:]+:\s*\w+(-\w+|[,;] ?\w+){2,}$"  # A key with its list, among terms.
    r"|^(\d+[,;] ?){5}[\d,; ]*$"  # The numbers of columns.
)
_MANY = re.compile(r"([^,;]{1,40}[,;]){5,}[^,;]{0,40}|(\w+([ '-]\w+)? *\n\s*){2,}[\w '-]{1,30}\s*")
_SENTENCE = re.compile(r"( \w+){3},.*[.!?]\s*$")
_SEVERAL = re.compile(r"[^\s,;]+( \w+)?([,;] ?[^\s\d,;]+( \w+)?){2,}")
_LABEL, _REMARK = re.compile(".*:"), re.compile(r"(\S+ ){3,}\w+\.|.*:|©.*")


def cleaned(reading: Reading, titles: ColumnMatcher) -> Reading:
    """Takes a reading through all the steps here, but leaves a deck's own cells as they are."""
    kind = titles.kind
    is_exact = reading.places_of(kind.role("split")) or reading.is_from_deck(kind)
    if not (is_exact or reading.places_of(kind.key)):
        reading = without_tags(categories_filled_down(reading), titles)
        reading = lists_divided(reading)
    if not is_exact and kind.fields[kind.label].type == "term":
        reading = _without_junk(reading, reading.places_of(kind.label), not titles.mapped)
    return _levels_as_points(reading, titles)


def _without_junk(reading: Reading, places: Sequence[int], is_titled: bool) -> Reading:
    """Strips markup off terms, leaves out what is none, and divides `a, b, c` among words."""
    top = [cell for place in places for cell in reading.cells(place)[:TRIAL_ROWS]]
    top = [x for x in top if not (reading.shape == "table" and _SEVERAL.fullmatch(x.strip()))]
    are_words = len(places) == 1 and sum(not x.strip().isalpha() for x in top) * 3 <= len(top)
    body, junk, divided = [], [], []
    for line in reading.body:
        if all(line.at(place).isalpha() for place in places):
            body.append(line)
            continue
        cells = [_as_term(cell) if at in places else cell for at, cell in enumerate(line.cells)]
        at, row = places[0], GridRow(line.number, cells)
        is_many = _MANY.fullmatch(cell := row.at(at)) and not _SENTENCE.search(cell)
        if is_many or (are_words and _SEVERAL.fullmatch(cell)):
            divided.append(f"divided {quoted(cells[at])} into its terms")
            parts = filter(None, map(_as_term, re.split("[,;\n]", cells[at])))
            body += (GridRow(line.number, [*cells[:at], x, *cells[at + 1 :]]) for x in parts)
        # Under a title that promises terms, a row with words but none stays, to be reported.
        elif any(map(row.at, places)) or (
            is_titled and cells == [*line.cells] and has_letters(line.text)
        ):
            body.append(row)
        else:
            junk.append(line.text)
    return replace(reading, body=body).noting(*skipped(junk, "as no term"), *divided[:3])


def _as_term(cell: str) -> str:
    """Strips markup off a cell, and empties it if it is no term."""
    if isinstance(cell, UnusableCell) or is_error_word(cell.strip()):
        return cell
    text = _ENTITY.sub(lambda x: html.unescape(x[0]), _MARKUP.sub("", _SPACING.sub(" ", cell)))
    if inside := _QUOTED.fullmatch(text := text.strip()):
        text = inside[2].replace('""', '"')
    text = _BRACKETED.sub(r"\1\2\3", text)
    return "" if _NO_TERM.search(text[:1000]) else cell if text == cell else text


def without_remarks(reading: Reading, kind: Kind) -> Reading:
    """Drops up to three sentences that stand before or after a list of words."""
    places = reading.places_of(kind.role("term"))
    texts = [line.at(at).strip() for at in places[:1] for line in reading.body]
    remark = _LABEL if reading.shape == "table" else _REMARK  # A table's row is meant as a term.
    rows = [row for row, text in enumerate(texts) if not remark.fullmatch(text[:300])]
    are_words = sum(texts[row].count(" ") for row in rows) < len(rows)
    if not are_words or places[1:] or len(texts) - len(rows) > min(3, len(rows) / 2):
        return reading
    note = skipped([*texts[: rows[0]], *texts[rows[-1] + 1 :]], "as no term")
    return replace(reading, body=reading.body[rows[0] : rows[-1] + 1]).noting(*note)


def with_odd_terms_named(reading: Reading, kind: Kind) -> Reading:
    """Warns of the few terms, such as a sentence, that are unlike the rest of their list."""
    places, grid = reading.places_of(kind.role("term")), reading.grid
    terms = [(x.number, term) for x in reading.body for at in places if (term := x.at(at).strip())]
    odd = [(line, x) for line, x in terms if not x.isalnum() and likeness(x) <= 0.5]
    odd *= len(odd) <= max(1, len(terms) // 50) < len(terms)
    warnings = (f"{grid.place(line)}: {quoted(x)} is unlike most terms" for line, x in odd[:3])
    return replace(reading, grid=replace(grid, warnings=(*grid.warnings, *warnings)))


def without_total(reading: Reading) -> Reading:
    """Drops a last row such as `Total, 52`, if a number in it is its column's sum."""
    *rows, last = reading.body if reading.body[2:] else [GridRow(0, ())]
    for place, cell in last.filled.items() if _TOTAL.fullmatch(plain(last.text)) else ():
        counts = (x.at(place) for x in rows if re.fullmatch(r" *\d{1,9} *", x.at(place)))
        if cell.strip() == str(sum(map(int, counts))):
            return replace(reading, body=rows).noting(*skipped([last.text], "below the rows"))
    return reading


def _levels_as_points(reading: Reading, titles: ColumnMatcher) -> Reading:
    if not (points := points_field(titles.kind)):
        return reading
    places = reading.places_of(points.name)
    words = {cell for place in places for cell in reading.cells(place) if cell.strip()}
    # Under the title `points`, a number is meant as it stands.
    are_levels = any(plain(reading.titles[at]).startswith(LEVEL_TITLES) for at in places)
    words = {x for x in words if gives_points(x) or (are_levels and x.strip().isdecimal())}
    by_points = sorted(points_by_level(words, points).items(), key=lambda each: each[::-1])
    scale = {word: value for word, value in by_points if word.strip() != str(value)}
    for place in places if scale else ():
        reading = reading.with_cells(place, [str(scale.get(x, x)) for x in reading.cells(place)])
    shown = {word.strip().lower(): f"{word.strip()} → {value}" for word, value in scale.items()}
    return reading.noting(*[f"gave points by level: {', '.join(shown.values())}"] * bool(scale))


def lists_divided(reading: Reading) -> Reading:
    """Takes `sea, tower, lamp` for the entries of a list."""
    for place, (field, _) in reading.columns.items():
        is_alone = field.type == "list" and reading.places_of(field.name) == [place]
        if is_alone and (mark := list_separator(column := reading.cells(place))):
            reading = reading.with_cells(place, [joined(cell.split(mark)) for cell in column])
            reading = reading.noting(f"divided the entries of {field.name} at {quoted(mark)}")
    return reading


def list_separator(cells: Sequence[str]) -> str | None:
    """Finds the mark that divides most cells of a list field, if none uses cardforge's own."""
    filled = [cell for cell in cells if cell.strip()]
    if any(JOINER in cell or isinstance(cell, UnusableCell) for cell in filled):
        return None
    marks = [mark for mark in "\n;|," if sum(mark in cell for cell in filled) * 2 > len(filled)]
    is_dashed = sum(cell.count("-") > 1 for cell in filled) * 2 > len(filled)
    return marks[0] if marks else "-" if is_dashed else None


def are_lists(cells: Sequence[str]) -> bool:
    """Tells `sea, tower, lamp`: three or more entries of a word or two in every cell."""
    mark = list_separator(cells)
    if mark is None or mark == "\n":
        return False
    entries = [entry.strip() for cell in cells for entry in cell.split(mark)]
    are_words = all(0 < len(x.split()) < 3 and x[-1] not in ".!?" for x in entries)
    return are_words and all(cell.count(mark) > 1 and likeness(cell) > 0.1 for cell in cells)


def categories_filled_down(reading: Reading) -> Reading:
    """Repeats each category that is typed once, on its group's first row or alone above it."""
    if len(places := reading.places_of("category")) != 1:
        return reading
    place, column = places[0], reading.cells(places[0])
    starts = [row for row, cell in enumerate(column) if cell.strip()]
    groups = {start: end - start for start, end in pairwise([*starts, len(column)])}
    are_distinct = len({column[row].strip() for row in starts}) == len(starts) > 1
    if not are_distinct or starts[0] or [*groups.values()].count(1) * 3 > len(groups):
        return reading
    whole = reading.with_cells(place, [column[at] for at in groups for _ in range(groups[at])])
    note = f"took each category, such as {quoted(column[0])}, for the empty cells below it too"
    return replace(whole, body=[x for x in whole.body if x.filled.keys() != {place}]).noting(note)
