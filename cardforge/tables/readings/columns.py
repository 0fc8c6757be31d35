"""Gives each column of a table its field: by its title, by --map, or by what it holds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from string import digits

from cardforge.model.errors import CardforgeError, did_you_mean
from cardforge.model.fields import Field, tidy
from cardforge.model.game import TAGS, Kind
from cardforge.model.terms import BAR, spelled
from cardforge.tables.grid import TRIAL_ROWS
from cardforge.tables.readings.column_matcher import (
    LEVEL_TITLES,
    OWN_ID,
    TAG,
    Column,
    ColumnMatcher,
    has_word,
    plain,
)
from cardforge.tables.readings.groups import are_topics
from cardforge.tables.readings.levels import field_named_by, field_of_levels
from cardforge.tables.readings.likeness import has_letters
from cardforge.tables.readings.reading import Reading

_NUMBER_TITLES = ("#", "no", "nr", "number", "nummer", "cardid", "kartenid")


def named_columns(reading: Reading, titles: ColumnMatcher) -> dict[int, Column | None]:
    """Finds the columns that titles or the user name; None for one that is left out."""
    kind, mapped = titles.kind, _mapped_by_place(titles, reading)
    names = [name.strip() or f"column {at}" for at, name in enumerate(reading.titles, 1)]
    named = {at: each for at, name in enumerate(names) if (each := titles.column(name))}
    # A field with the alias `id` takes the sheet's own ids. An export has a column for each.
    heir = next((Column(each) for each in kind.fields.values() if kind.key in each.aliases), None)
    for place, each in named.items():
        is_free = heir and heir not in named.values() and each.field.name == kind.key
        if heir and is_free and not any(map(OWN_ID.fullmatch, reading.cells(place))):
            named[place] = heir
    for place in [at for at, each in named.items() if _is_foreign(each.field, reading.cells(at))]:
        if not (plain(reading.titles[place]) in titles.mapped or reading.is_from_deck(kind)):
            del named[place]
    # A column that the user names replaces one that was only guessed to be the same.
    named = {at: c for at, c in named.items() if c not in mapped.values() or c.field.type == "list"}
    rest, term = range(len(reading.titles)) if titles.maps_rest else (), kind.fields[kind.label]
    if not rest and all(Column(term, x) in (named | mapped).values() for x in (None, 1)):
        named = {at: c for at, c in named.items() if not (c.slot and c.field == term)}  # Hints.
    return {**dict.fromkeys(rest, Column(term)), **named, **mapped}


def _is_foreign(field: Field, cells: Sequence[str]) -> bool:
    """Tells a column that only shares a field's title, such as `Art` above `Nomen, Verb`."""
    is_closed = (field.choices or field.type in ("card", "status")) and not field.required
    filled = [cell for cell in cells[:TRIAL_ROWS] if cell.strip()] if is_closed else []
    return len(filled) > 2 and sum(map(field.accepts, filled)) * 2 < len(filled)


def with_fields(reading: Reading, titles: ColumnMatcher) -> Reading:
    kind, is_untitled = titles.kind, not titles.score(reading.titles)
    if is_untitled or reading.grid.sheet:  # Else a cell past the last title is a fault.
        width = max((len(line.cells) for line in reading.body), default=0)
        reading = replace(reading, titles=[*reading.titles, *[""] * (width - len(reading.titles))])
    named = named_columns(reading, titles)
    columns = _slotted({at: each for at, each in sorted(named.items()) if each}, reading, titles)
    for place in [place for place in range(len(reading.titles)) if place not in named]:
        field = _field_by_content(replace(reading, columns=columns), place, kind, is_untitled)
        if field and all(each.field.name != field.name for each in columns.values()):
            columns[place] = Column(field)
    sources = {at: tidy(reading.titles[at]) or f"column {at + 1}" for at in sorted(columns)}
    names = ((title, columns[place].field.name) for place, title in sources.items())
    told = tuple(name if title == name else f"{title} → {name}" for title, name in names)
    return replace(reading, columns=columns, told=told)


def _mapped_by_place(titles: ColumnMatcher, reading: Reading) -> dict[int, Column | None]:
    places = {str(place + 1): place for place in range(len(reading.titles))}
    places |= {plain(name): place for place, name in enumerate(reading.titles)}
    stems = {name.rstrip(digits) for name in places if not name.isdecimal()}
    if unknown := titles.mapped.keys() - places.keys() - stems - {TAG}:
        hint = did_you_mean(min(unknown), filter(None, places))
        raise CardforgeError(f"{reading.grid.source}: has no column '{min(unknown)}'; {hint}")
    return {places[name]: column for name, column in titles.mapped.items() if name in places}


def _slotted(
    columns: Mapping[int, Column], reading: Reading, titles: ColumnMatcher
) -> dict[int, Column]:
    """Numbers the columns of `term,mode,term,mode,...`. Else only a list takes several."""
    kind, repeats, seen = titles.kind, Counter(columns.values()), Counter[Column]()
    terms = [plain(reading.titles[at]) for at, c in columns.items() if c.field.name == kind.label]
    are_meant = titles.mapped or titles.maps_rest or len(set(terms)) == 1
    slotted = {}
    for place, column in columns.items():
        seen[column] += 1
        if repeats[column] == len(terms) > 1 and (are_meant or len(terms) == kind.rows_per_card):
            slotted[place] = Column(column.field, seen[column])
        elif repeats[column] == 1 or column.field.type == "list":
            slotted[place] = column
        elif column.field.name == "category":  # Of `category` and `theme`, the first will do.
            slotted |= {place: column} if seen[column] == 1 else {}
        else:
            numbers = [str(each + 1) for each in columns if columns[each] == column]
            name, line = column.field.name, reading.grid.place(reading.header_line or 0)
            may_be_list = column.field.type == "text" and name != kind.label
            cure = f"rename one, or leave it out with --map {numbers[-1]}="
            cure += f'; to keep both, give {name} type = "list" in game.toml' * may_be_list
            cause = f"{line}: columns {' and '.join(numbers)} both mean {name}"
            raise CardforgeError(cause, cure=cure)
    return slotted


def _field_by_content(reading: Reading, place: int, kind: Kind, is_untitled: bool) -> Field | None:
    """Tells a column's field from its cells. Beside known titles, only the plainest cases count."""
    cells, title = [cell.strip() for cell in reading.cells(place)], reading.titles[place].strip()
    counts = Counter(filter(None, cells))
    card, named = kind.fields.get(kind.role("card") or ""), field_named_by(counts, kind)
    if any(each.slot for each in reading.columns.values()):  # A row is a card.
        is_card = (plain(title) or title) in _NUMBER_TITLES and len(counts) == len(cells)
    else:
        is_card = is_untitled and place == 0 and {*counts.values()} == {kind.rows_per_card}
    if card and is_card and all(map(card.accepts, counts)):
        return card
    if counts and plain(title).startswith(LEVEL_TITLES):
        tags = kind.fields.get(TAGS) if len(counts) <= max(10, len(cells) // 10) else None
        return field_of_levels(counts, kind) or tags
    if not is_untitled:
        topic = kind.fields.get("category") if are_topics([*counts][:50]) else None
        return named if named and len(named.choices) > 2 and len(counts) > 1 else topic
    if named or not counts:
        return named
    # One misfit is a bad row, to be reported; more make it a column of something else.
    closed = [each for each in kind.fields.values() if each.choices or each.type == "integer"]
    misfits = {f: sum(n for x, n in counts.most_common(50) if not f.accepts(x)) for f in closed}
    fitting = [
        f for f in closed if misfits[f] <= (len(cells) > 2) and not reading.places_of(f.name)
    ]
    is_other = title or (place == 0 and len(counts) == len(cells) > 2)  # Such as row numbers.
    if fitting or not any(map(has_letters, counts)):
        return fitting[0] if len(fitting) == 1 and not is_other else None
    terms = [cell.strip() for at in reading.places_of(kind.label) for cell in reading.cells(at)]
    if BAR in "".join(counts) and [*map(spelled, cells)] == terms:
        return kind.fields.get(kind.role("split") or "")
    repeats = len(counts) * 3 <= counts.total() * 2 and not has_word(title, "hint")
    return kind.fields.get("category") if repeats else None
