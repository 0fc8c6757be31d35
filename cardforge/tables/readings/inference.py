"""Tells from a table's own titles and cells which fields a new kind of deck needs."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cardforge.model.errors import CardforgeError
from cardforge.model.fields import JOINER, Field, tidy
from cardforge.model.terms import fold
from cardforge.tables.grid import UnusableCell, columns_of
from cardforge.tables.readings.cell_cleanup import are_lists
from cardforge.tables.readings.column_matcher import QUANTITY_TITLES, TERM_TITLES, Column, plain
from cardforge.tables.readings.reading import Reading

_NAME_TITLES = ("name", "title", "cardname", "cardtitle", "titel", "nom", "nombre", *TERM_TITLES)
_REMARK_TITLES = re.compile(r"(design(er)?)?(notes?|comments?)|todo|status|notiz(en)?|kommentar|id")
_NUMBERED = re.compile(r"(\D*[^\W\d_])[\W_]*\d{1,3}")
_WHOLE = re.compile(r"-?(0|[1-9]\d{0,8})([.,]0)?")
_DECIMAL = re.compile(r"-?(0|[1-9]\d{0,8})([.,]\d*[1-9]|[.,]0)?")
_PICTURE = re.compile(r"(?!\w+://).+\.(png|jpe?g|svg)", re.IGNORECASE)
_MOST_CHOICES, _LONGEST_CHOICE, _LONGEST_ENTRY, _LONGEST_NAME = 8, 24, 40, 40


@dataclass(frozen=True)
class Inferred:
    field: Field
    title: str
    places: tuple[int, ...]
    is_picture: bool = False


def infer(reading: Reading) -> tuple[list[Inferred], Reading]:
    """The fields, the one that names a card first; and the columns that fill them."""
    titles, body = list(map(tidy, reading.titles)), reading.body
    cells = {place: list[str]() for place, title in enumerate(titles) if title} | columns_of(body)
    filled = {at: [c for c in cells[at] if c.strip()] for at in sorted(cells) if at < len(titles)}
    if "fingerprint" in titles:  # An export, whose ids and fingerprints are another deck's.
        filled = {
            at: each for at, each in filled.items() if titles[at] not in ("id", "fingerprint")
        }
    usable = {
        place: [cell.strip() for cell in each]
        for place, each in filled.items()
        if not (each and all(isinstance(cell, UnusableCell) for cell in each))
    }
    if not any(usable.values()):
        raise CardforgeError(f"{reading.grid.source}: has a header but no rows")
    found = _with_distinct_names(_fields(titles, usable))
    label = min(found, key=lambda each: _unfitness_as_name(each, usable[each.places[0]]))
    found.sort(key=lambda each: each is not label)
    terms = usable[label.places[0]]
    if plain(label.title) in TERM_TITLES and len(terms) == len(body) and _are_short(terms, 200):
        found[0] = replace(label, field=Field(label.field.name, "term", required=True))
    columns = {place: Column(each.field) for each in found for place in each.places}
    return found, replace(reading, columns=columns, told=tuple(map(_described, found)))


def _fields(titles: Sequence[str], cells: dict[int, list[str]]) -> list[Inferred]:
    numbered: defaultdict[str, list[int]] = defaultdict(list)
    for place in cells:
        if match := _NUMBERED.fullmatch(titles[place]):
            numbered[match[1]].append(place)
    found = [
        Inferred(Field(_name(stem), "list"), stem, tuple(places))
        for stem, places in numbered.items()
        if len(places) > 1 and _are_entries([cell for at in places for cell in cells[at]])
    ]
    in_lists = {place for each in found for place in each.places}
    for place in [each for each in cells if each not in in_lists]:
        title, own = titles[place] or f"column {place + 1}", cells[place]
        has_copies = any(each.field.type == "copies" for each in found)
        is_picture = sum(bool(_PICTURE.fullmatch(cell[:300])) for cell in own) * 2 > len(own)
        field = Field(_name(title)) if is_picture else _field(title, own, not has_copies)
        found.append(Inferred(field, title, (place,), is_picture))
    return sorted(found, key=lambda each: each.places)


def _field(title: str, cells: Sequence[str], may_be_copies: bool) -> Field:
    name, are_whole = _name(title), all(map(_WHOLE.fullmatch, cells))
    if may_be_copies and are_whole and plain(title) in QUANTITY_TITLES:
        return Field("copies", "copies")
    if _REMARK_TITLES.fullmatch(plain(title)) or not cells:
        return Field(name, printed=not cells)
    if are_whole:
        return Field(name, "integer")
    if all(_DECIMAL.fullmatch(cell) and Field(name, "number").accepts(cell) for cell in cells):
        return Field(name, "number")
    if title == "entries" or are_lists(cells):
        return Field(name, "list")
    choices = {fold(tidy(cell)): tidy(cell) for cell in reversed(cells)}
    are_few = 1 < len(choices) <= min(_MOST_CHOICES, len(cells) * 2 // 3)
    if are_few and _are_short(cells, _LONGEST_CHOICE) and plain(title) not in _NAME_TITLES:
        in_order = dict.fromkeys((choices[fold(tidy(cell))] for cell in cells), ())
        if len({choice.lower() for choice in map(tidy, cells)}) == len(choices):
            return Field(name, "choice", choices=in_order)
    return Field(name)


def _are_entries(cells: Sequence[str]) -> bool:
    """Numbered columns of numbers, sentences or pictures each mean something else."""
    are_words = not all(map(_DECIMAL.fullmatch, cells)) and not any(map(_PICTURE.fullmatch, cells))
    return are_words and _are_short(cells, _LONGEST_ENTRY) and JOINER not in "".join(cells)


def _are_short(cells: Sequence[str], longest: int) -> bool:
    return all(len(cell) <= longest and "\n" not in cell for cell in cells)


def _name(title: str) -> str:
    """A name that a template and a query can use. A sheet's own `id` is kept as `ref`."""
    name = re.sub(r"[\W_]+", "_", title.lower()[:_LONGEST_NAME]).strip("_")
    name = {"id": "ref", "fingerprint": "ref", "": "column"}.get(name, name)
    return name if name[0].isalpha() else f"column_{name}"


def _with_distinct_names(found: Sequence[Inferred]) -> list[Inferred]:
    has_copies = any(each.field.type == "copies" for each in found)
    seen, named = Counter({"copies": 1}), []
    for each in found:
        name = each.field.name
        while seen[name] and not (has_copies and each.field.type == "copies"):
            seen[each.field.name] += 1
            name = f"{each.field.name}_{seen[each.field.name]}"
        seen[name] += 1
        is_known = plain(each.title) in (plain(name), "") or name != each.field.name
        alias = "id" if plain(each.title) == "id" else each.title
        aliases = () if is_known or each.field.type == "copies" else (alias,)
        named.append(replace(each, field=replace(each.field, name=name, aliases=aliases)))
    return named


def _unfitness_as_name(each: Inferred, cells: Sequence[str]) -> tuple[bool, ...]:
    is_text = each.field.type == "text" and each.field.printed and not each.is_picture
    return (
        not cells,
        plain(each.title) not in _NAME_TITLES or each.field.type == "list",
        not is_text,
        not any(sum(map(str.isalpha, cell)) > 2 for cell in cells),
        len(set(cells)) * 2 <= len(cells),
    )


def _described(each: Inferred) -> str:
    title = each.title if len(each.places) == 1 else f"{each.title} 1 to {len(each.places)}"
    name = each.field.name if title.lower() == each.field.name else f"{title} → {each.field.name}"
    type = "picture" if each.is_picture else each.field.type
    return name if type in ("text", "copies") else f"{name} ({type})"
