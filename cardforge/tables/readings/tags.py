"""Takes off a term what its list says of it: `kite (3)`, `kite - easy`, `3x Scout`."""

import re
from collections.abc import Collection, Sequence

from cardforge.model.errors import quoted
from cardforge.model.fields import Field
from cardforge.tables.grid import TRIAL_ROWS, UnusableCell
from cardforge.tables.readings.column_matcher import TAG, Column, ColumnMatcher
from cardforge.tables.readings.levels import POINTS_WORD, field_named_by, points_field
from cardforge.tables.readings.reading import Reading

_POINTS = f"(?:{POINTS_WORD})?"
_TAGS = [
    re.compile(pattern)
    for pattern in (
        r"^[(\[](\d)[)\]]\s+(?=\S)",
        r"(?<=\S)\s*#(\w{1,20})$",
        r"(?<=\S)\s*[(\[]\s*(\d{1,3})" + _POINTS + r"\s*[)\]]$",
        r"(?<=\S)\s*[(（\[](\d{1,3}[^()\[\]]{1,10}|[^\W\d][^()\[\]]{0,39})[)）\]]$",
        r"(?<=\D)(?:\s*[:=/|]\s*|\s+[-–]\s+)(\d{1,3})" + _POINTS + "$",
        r"(?<=\S)(?:\s*[:@]\s*|\s+[-–]\s+)((?i:very |sehr )?[^\W\d]\w{0,19})$",
        r"(?<=[^\s*★])\s*([*★]{1,5})$",
    )
]
_BULLET, _BOX = r"""\(?\d{1,6}([.):]|\s)|[^\w\s"'([{¿¡#]+""", r"\[[ xX]\]\s+"
_LIST_MARK = re.compile(rf"^(({_BULLET})\s*({_BOX})?|{_BOX})(?=\S)")
_BARE_NUMBER = re.compile(r"(?<=\D) (\d{1,12})$")
_COPIES = re.compile(
    r"^(\d{1,3}) ?[x×]\s+(?=\S)|(?<=\S)\s+\(?(?:[x×] ?(\d{1,3})|(\d{1,3})[x×])\)?$"
)


def without_tags(reading: Reading, titles: ColumnMatcher) -> Reading:
    """Moves each tag that most terms carry into a column of its own, and drops list marks."""
    kind = titles.kind
    places = reading.places_of(kind.label)
    patterns = [_COPIES] if kind.role("copies") else []
    if kind.fields[kind.label].type == "term":  # Twice, for `kite (3) #outdoors` in any order.
        patterns += [*_TAGS, _BARE_NUMBER, *_TAGS, _LIST_MARK]
    terms = _terms(reading, places)
    for pattern in patterns:
        if not _is_carried_by_most(pattern, terms):
            continue
        found = [match for match in map(pattern.search, terms) if match]
        is_dropped = pattern is _LIST_MARK or titles.mapped.get(TAG, True) is None
        field = None if is_dropped else _field_for(pattern, set(map(_tag, found)), reading, titles)
        if not (field or is_dropped):
            continue
        for place in places:
            cells = reading.cells(place)
            bare = [c if isinstance(c, UnusableCell) else pattern.sub("", c.strip()) for c in cells]
            reading = reading.with_cells(place, bare)
            if field:
                tags = [_tag(pattern.search(cell.strip())) for cell in cells]
                reading = reading.with_column(Column(field, reading.columns[place].slot), tags)
        home = field.name if field else "nothing"
        reading = reading.telling(f"a tag such as {quoted(found[0][0].strip())} → {home}")
        terms = _terms(reading, places)
    return reading


def _terms(reading: Reading, places: Sequence[int]) -> list[str]:
    return [term for place in places for cell in reading.cells(place) if (term := cell.strip())]


def _is_carried_by_most(pattern: re.Pattern[str], terms: Sequence[str]) -> bool:
    sample = [term[:300] for term in terms[:: len(terms) // TRIAL_ROWS + 1]]
    found = [match for match in map(pattern.search, sample) if match]
    if len(found) * 2 <= max(len(sample), 2):
        return False
    stems = {pattern.sub("", term) for term in sample}
    if pattern is _BARE_NUMBER:  # `drum 4` on every line, or counts in falling order.
        numbers = [int(match[1]) for match in found]
        are_scores = max(numbers) < 10 or numbers == sorted(numbers, reverse=True)
        return are_scores and 5 <= len(numbers) == len(sample) == len(stems)
    # What tells most terms apart (`level #1`, `level #2`) is part of them.
    return len(stems) * 3 > len(set(sample))


def _tag(match: re.Match[str] | None) -> str:
    tag = match[match.lastindex or 0] if match else ""
    return tag if tag.strip("*★") or not tag else str(len(tag))


def _field_for(
    pattern: re.Pattern[str], tags: Collection[str], reading: Reading, titles: ColumnMatcher
) -> Field | None:
    """Finds a free field for the tags; without one, they stay in their terms."""
    kind = titles.kind
    are_points = all(tag.isdecimal() and len(tag) < 4 for tag in tags)  # Not years or counts.
    named = points_field(kind) if are_points else field_named_by(tags, kind)
    fields = [named, *map(kind.fields.get, ("tags", "category"))]
    if pattern is _COPIES:
        fields = [kind.fields.get(kind.role("copies") or "")]
    elif mapped := titles.mapped.get(TAG):
        fields = [mapped.field]
    return next((each for each in fields if each and not reading.places_of(each.name)), None)
