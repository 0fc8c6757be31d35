"""What the owner of a list knows of its terms: `kite (3)`, `kite - easy`, `kite#outdoors`."""

import re
from collections.abc import Sequence
from dataclasses import replace

from cardforge.model.errors import quoted
from cardforge.model.fields import Field, tidy
from cardforge.model.game import Kind
from cardforge.tables.grid import GridRow, Reading, UnusableCell
from cardforge.tables.readings.column_matcher import TAG, Column, ColumnMatcher
from cardforge.tables.readings.headers import Header, Place
from cardforge.tables.readings.levels import POINTS_WORD, field_named_by, points_field
from cardforge.tables.readings.word_list import LIST_MARK

_POINTS = f"(?:{POINTS_WORD})?"
_TAGS = [
    re.compile(pattern)
    for pattern in (
        r"(?<=\S)\s*#(\w{1,20})$",
        r"(?<=\S)\s*[(\[]\s*(\d{1,3})" + _POINTS + r"\s*[)\]]$",
        r"(?<=\S)\s*[(\[](\d{1,3}[^()\[\]]{1,10}|[^\W\d][^()\[\]]{0,19})[)\]]$",
        r"(?<=\D)(?:\s*[:=/|]\s*|\s+[-–]\s+)(\d{1,3})" + _POINTS + "$",
        r"(?<=\S)(?:\s*[:@]\s*|\s+[-–]\s+)((?i:very |sehr )?[^\W\d]\w{0,19})$",
        r"(?<=[^\s*★])\s*([*★]{1,5})$",
    )
]
_LEADING = re.compile(r"^[(\[]?((?<=[(\[])\d|[^\W\d][\w ]{0,19}?)(?:[)\]:]| [-–])\s+(?=\S)")
_COPIES = re.compile(
    r"^(\d{1,3}) ?[x×]\s+(?=\S)|(?<=\S)\s+\(?(?:[x×] ?(\d{1,3})|(\d{1,3})[x×])\)?$"
)
_BARE_NUMBER = re.compile(r"(?<=\D) (\d{1,12})$")
_SAMPLE, _FEWEST_BARE = 500, 5


def without_tags(header: Header, titles: ColumnMatcher, reading: Reading) -> Header:
    """Moves a tag that most terms carry into a column of its own, and drops list marks."""
    places = [place for place, each in header.columns.items() if each.field.type == "term"]
    sample = _terms(header.body[:: len(header.body) // _SAMPLE + 1], places)
    patterns = [*_TAGS, *([_BARE_NUMBER] if _end_in_scores(list(sample.values())) else [])]
    if _start_with_groups(list(sample.values()), titles.kind):
        patterns.insert(0, _LEADING)
    is_bare = not any(_carried_by_most(pattern, sample) for pattern in (*patterns, LIST_MARK))
    terms = sample if is_bare else _terms(header.body, places)
    columns, cells = dict(header.columns), dict[Place, str]()
    width = len(header.titles)
    for pattern in (*patterns, *_TAGS, LIST_MARK):  # Twice, for `kite (3) #outdoors` in any order.
        if not (found := _carried_by_most(pattern, terms)):
            continue
        example = quoted(next(iter(found.values()))[0].strip())
        if pattern is LIST_MARK:
            reading.notes.append(f"took a list mark such as {example} off {len(found):,} terms")
        else:
            tags = {at: _stars_counted(match[1]) for at, match in found.items()}
            taken = [each.field for each in columns.values()]
            field = _field_for(list(tags.values()), titles, taken, pattern is _LEADING)
            if field is None:
                continue
            if field.type != "term":
                moved = {place: width + index for index, place in enumerate(places)}
                columns |= {moved[at]: Column(field, header.columns[at].slot) for at in places}
                cells |= {(row, moved[place]): tag for (row, place), tag in tags.items()}
                width += len(places)
            home = "nothing" if field.type == "term" else field.name
            reading.columns.append(f"a tag such as {example} → {home}")
        bare = {at: pattern.sub("", terms[at]) for at in found}
        terms, cells = terms | bare, cells | bare
    if spaced := [term for term in terms.values() if " | " in term]:
        reading.notes.append(f"took the bars in terms such as {quoted(spaced[0])} for their splits")
    return replace(header, columns=columns).with_cells(cells, width - len(header.titles))


def without_quantities(header: Header, kind: Kind, reading: Reading) -> Header:
    """In a deck with copies, `3x Scout` and `Scout x3` are three of `Scout`."""
    copies, places = kind.role("copies"), header.places_of(kind.label)
    if not copies or header.places_of(copies) or len(places) != 1:
        return header
    names = _terms(header.body, places)
    if not (found := _carried_by_most(_COPIES, names)):
        if len(names) > 2 and all(re.match(r"\d{1,2} ", name) for name in names.values()):
            reading.notes.append(
                "kept the numbers that start the names; write `3x Name` for copies"
            )
        return header
    width, cells = len(header.titles), dict[Place, str]()
    for (row, place), match in found.items():
        cells[row, place] = _COPIES.sub("", match.string)
        cells[row, width] = match[match.lastindex or 0]
    reading.columns.append(f"a count such as {quoted(match[0].strip())} → {copies}")
    columns = header.columns | {width: Column(kind.fields[copies])}
    return replace(header, columns=columns).with_cells(cells, 1)


def _terms(lines: Sequence[GridRow], places: Sequence[int]) -> dict[Place, str]:
    return {
        (row, place): term
        for row, line in enumerate(lines)
        for place in places
        if not isinstance(cell := line.at(place), UnusableCell) and (term := tidy(cell[:1000]))
    }


def _carried_by_most(
    pattern: re.Pattern[str], terms: dict[Place, str]
) -> dict[Place, re.Match[str]]:
    texts = list(terms.values())
    sample = texts[:: len(texts) // _SAMPLE + 1]
    if sum(map(bool, map(pattern.search, sample))) * 2 <= max(len(sample), 2):
        return {}
    # What tells most terms apart (`level #1`, `level #2`) is part of them.
    if len({pattern.sub("", text) for text in texts}) * 3 <= len(set(texts)):
        return {}
    return {at: match for at, text in terms.items() if (match := pattern.search(text))}


def _start_with_groups(terms: Sequence[str], kind: Kind) -> bool:
    """`easy: cat`, or `Animal - cat` if the starts repeat more than what follows them."""
    matches = list(filter(None, map(_LEADING.search, terms)))
    starts, rests = {each[1] for each in matches}, {each.string[each.end() :] for each in matches}
    return len(starts) * 4 <= len(rests) * 3 or field_named_by(starts, kind) is not None


def _end_in_scores(terms: Sequence[str]) -> bool:
    """`drum 4` on every line, or a word count in falling order; `Apollo 13` is a term."""
    numbers = [int(match[1]) for match in map(_BARE_NUMBER.search, terms) if match]
    stems = {_BARE_NUMBER.sub("", term) for term in terms}
    if not _FEWEST_BARE <= len(numbers) == len(terms) == len(stems):
        return False
    return max(numbers) < 10 or numbers == sorted(numbers, reverse=True)


def _stars_counted(tag: str) -> str:
    return tag if tag.strip("*★") else str(len(tag))


def _field_for(
    tags: Sequence[str], titles: ColumnMatcher, taken: Sequence[Field], are_groups: bool
) -> Field | None:
    """None leaves the tags in their terms; the term's own field stands for dropping them."""
    kind = titles.kind
    if TAG in titles.mapped:
        if (column := titles.mapped[TAG]) is None:
            return kind.fields[kind.role("term") or kind.label]
        return None if column.field in taken else column.field
    are_points = all(tag.isdecimal() and len(tag) < 4 for tag in tags)  # Not years or counts.
    named = points_field(kind) if are_points else field_named_by(tags, kind)
    others = ("category", "tags") if are_groups else ("tags", "category")
    fields = (named, *map(kind.fields.get, others))
    return next((each for each in fields if each and each not in taken), None)
