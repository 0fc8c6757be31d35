"""Tells from a table's own titles and cells which fields a new kind of deck needs."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from cardforge.model.errors import CardforgeError
from cardforge.model.fields import JOINER, Field, tidy
from cardforge.model.terms import fold
from cardforge.tables.formula_escaping import is_error_word
from cardforge.tables.grid import FormulaCell, NumberCell, columns_of
from cardforge.tables.readings.card_table import GROUP_MARK, own_titles
from cardforge.tables.readings.card_titles import means
from cardforge.tables.readings.cell_cleanup import are_lists, list_separator
from cardforge.tables.readings.column_matcher import QUANTITY_TITLES, TERM_TITLES, Column, plain
from cardforge.tables.readings.counts import count_column
from cardforge.tables.readings.reading import Reading

_PROGRESS = re.compile(
    r"done|(to ?do|fixme|needs|nerf|rework)\b.*|wip|draft|final|ready|ok|new|cut|idea|in progress"
    r"|test(ed|ing)|approved|[x?✓✔]",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"(\D*[^\W\d_])[\W_]*\d{1,3}")
_WHOLE = re.compile(r"-?(0|[1-9]\d{0,8})([.,]00?)?")
_DECIMAL = re.compile(r"-?(0|[1-9]\d{0,8})([.,]\d*[1-9]|[.,]\d?0)?")
_VARIABLE = re.compile(r"[XYNxyn*?∞~/–—-]|(?i:n/a)")
_PICTURE = re.compile(r".+\.(png|jpe?g|svg|webp|gif)", re.IGNORECASE)
_LINK = re.compile(r"https?://\S+|.+\.(tiff?|bmp|psd|pdf|tga|wav|mp3|ogg|html)", re.IGNORECASE)
_CODE = re.compile(
    r"""\{\s*"?\w+"?\s*:.*".*\},?|\(.*,.*\),|"\w+": ?.*|[][{},;^]+|\{\{ [^{}]+ \}\}""", re.DOTALL
)
"""JSON or SQL, which a formula has made of the other cells, or another tool's variable."""
_HASH = re.compile(
    r"(\S*[-_:{])?(?=\S*\d)(?=\S*[a-f])[\da-f]{8}-?[\da-f-]{8,}\}?|0x[\da-f]{6,}", re.IGNORECASE
)
_SLUG = re.compile(r"\S+_\S+")
_KEY_TITLES = re.compile(r"(.*_)?(ref|(uu|gu)?id|slug|hash|asset|prefab)")
_NO_ENTRY = re.compile(rf"[{JOINER}<*]|%n")
"""What joins a list's entries, and the marks of rules text."""
_MOST_CHOICES, _LONGEST_CHOICE, _LONGEST_ENTRY, _LONGEST_NAME = 8, 24, 40, 40


@dataclass(frozen=True)
class Inferred:
    field: Field
    title: str
    places: tuple[int, ...]
    is_picture: bool = False


def infer(reading: Reading, mapped: Mapping[int, str]) -> tuple[list[Inferred], Reading]:
    """Gives the fields, the one that names a card first, and the columns that fill them.

    `mapped` holds the names that the user gives to columns; an empty one leaves its column out.
    """
    titles, body = list(map(tidy, reading.titles)), reading.body
    cells = {place: list[str]() for place, title in enumerate(titles) if title} | columns_of(body)
    filled = {at: [c for c in cells[at] if c.strip()] for at in sorted(cells) if at < len(titles)}
    if "fingerprint" in titles:  # An export, whose ids and fingerprints are another deck's.
        filled = {
            at: each for at, each in filled.items() if titles[at] not in ("id", "fingerprint")
        }
    usable = {
        place: [x if isinstance(x, NumberCell) else x.strip() for x in each if not is_failed(x)]
        for place, each in filled.items()
        if mapped.get(place) != ""
    }
    is_header = not any(titles) and len(body) == 1 and "name" in map(plain, body[0].cells)
    if is_header or not any(usable.values()):
        raise CardforgeError(f"{reading.grid.source}: has a header but no rows")
    if "copies" not in mapped.values():
        unmapped = {at: each for at, each in usable.items() if at not in mapped}
        mapped = {**mapped, **dict.fromkeys(count_column(reading, unmapped), "copies")}
    found = _with_distinct_names(_fields(titles, usable, mapped))
    if not any(x.field.printed and x.field.type != "copies" and usable[x.places[0]] for x in found):
        cure = "give its cards a column of names, texts or picture files"
        raise CardforgeError(f"{reading.grid.source}: has only counts, links and code", cure=cure)
    label = min(found, key=lambda each: _unfitness_as_name(each, usable[each.places[0]], len(body)))
    found.sort(key=lambda each: each is not label)
    terms, names = usable[label.places[0]], cells[label.places[0]]
    found[1:] = [
        _as_key(each) if at not in mapped and _are_keys(each.field, cells[at], names) else each
        for each in found[1:]
        for at in each.places[:1]
    ]
    # `import` knows a sheet by the title of its names, before it joins two rows of titles.
    lower = label.title.rpartition(GROUP_MARK)[2]
    if lower != label.title and all(plain(lower) != plain(each.field.name) for each in found):
        field = replace(label.field, aliases=(*label.field.aliases, lower))
        found[0] = label = replace(label, field=field)
    if plain(label.title) in TERM_TITLES and len(terms) == len(body) and _are_short(terms, 200):
        found[0] = replace(label, field=Field(label.field.name, "term", required=True))
    elif label.field.choices:  # The next card may have a new name.
        found[0] = replace(label, field=replace(label.field, type="text", choices={}))
    columns = {place: Column(each.field) for each in found for place in each.places}
    return found, replace(reading, columns=columns, told=tuple(map(_described, found)))


def is_failed(cell: str) -> bool:
    """Tells a formula that has no result."""
    return isinstance(cell, FormulaCell) or is_error_word(cell.strip())


def _fields(
    titles: Sequence[str], cells: dict[int, list[str]], mapped: Mapping[int, str]
) -> list[Inferred]:
    numbered: defaultdict[str, list[int]] = defaultdict(list)
    for place in cells:
        if place not in mapped and (match := _NUMBERED.fullmatch(titles[place])):
            numbered[match[1]].append(place)
    # Beside `Cost 1` and `Cost 2`, each of `Action 1` and `Action 2` must keep its number.
    with_digits = [at for at in cells if at not in mapped and re.search(r"\d", titles[at])]
    found = [
        Inferred(Field(_name(stem), "list"), stem, tuple(places))
        for stem, places in numbered.items()
        if len(places) > 2 and places == with_digits
        if _are_entries([cell for at in places for cell in cells[at]])
    ]
    in_lists = {place for each in found for place in each.places}
    short = own_titles(titles)
    for place in [each for each in cells if each not in in_lists]:
        title, own = titles[place] or mapped.get(place, f"column {place + 1}"), cells[place]
        name = _name(mapped.get(place, short[place] or title))
        is_picture = _are_mostly(_PICTURE, own)
        if mapped.get(place) == "copies":
            field = Field("copies", "copies")
        elif place not in mapped and (
            means(name, "remark")
            or ((name == "status" or means(name, "note")) and _are_mostly(_PROGRESS, own))
            or (_are_mostly(_LINK, own) and not is_picture)
            or _are_mostly(_CODE, own)
            or _are_mostly(_HASH, own)
        ):
            field = Field(name, printed=False)
        else:
            field = Field(name) if is_picture else _field(name, own)
        found.append(Inferred(field, title, (place,), is_picture))
    return sorted(found, key=lambda each: each.places)


def _field(name: str, cells: Sequence[str]) -> Field:
    if not cells or name == "ref":
        return Field(name)
    words = {cell.lower(): cell for cell in cells if _VARIABLE.fullmatch(cell)}
    numbers = [cell for cell in cells if cell.lower() not in words]
    # What is rounded for show stays as shown, and so does 1.10 beside 1.1.
    are_versions = {f"{cell}0" for cell in numbers if "." in cell} & set(numbers)
    if numbers and all(map(_is_exact, numbers)) and not are_versions:
        field = Field(name, "integer" if all(map(_WHOLE.fullmatch, numbers)) else "number")
        if all(_DECIMAL.fullmatch(cell) and field.accepts(cell) for cell in numbers):
            return replace(field, also=tuple(words.values()))
    is_list = are_lists(cells) and list_separator(cells) != "-" and "(" not in "".join(cells)
    if name == "entries" or is_list:
        return Field(name, "list")
    choices = {fold(tidy(cell)): tidy(cell) for cell in reversed(cells)}
    are_few = 1 < len(choices) <= min(_MOST_CHOICES, len(cells) * 2 // 3)
    if are_few and _are_short(cells, _LONGEST_CHOICE):
        in_order = dict.fromkeys((choices[fold(tidy(cell))] for cell in cells), ())
        if len({choice.lower() for choice in map(tidy, cells)}) == len(choices):
            return Field(name, "choice", choices=in_order)
    return Field(name)


def _are_keys(field: Field, cells: Sequence[str], names: Sequence[str]) -> bool:
    """Tells codes such as `owl_model_0`, which are titled as ids or repeat their card's name."""
    named = {cell.strip(): name for cell, name in zip(cells, names, strict=False) if cell.strip()}
    are_unique = len(named) > 0.9 * sum(map(bool, map(str.strip, cells)))
    if not are_unique or not _are_mostly(_SLUG, [*named]):
        return False
    echoes = sum(len(own := plain(name)) > 2 and own in plain(x) for x, name in named.items())
    return bool(_KEY_TITLES.fullmatch(field.name)) or echoes * 2 > len(named)


def _as_key(each: Inferred) -> Inferred:
    """Keeps a column's words off the card. They may still name its picture."""
    if each.is_picture or means(each.field.name, "art"):
        return replace(each, is_picture=True)
    return replace(each, field=replace(each.field, printed=False))


def _is_exact(cell: str) -> bool:
    return not isinstance(cell, NumberCell) or cell.bare == re.sub(r"\.0+$|(\.\d)0$", r"\1", cell)


def _are_mostly(pattern: re.Pattern[str], cells: Sequence[str]) -> bool:
    return sum(bool(pattern.fullmatch(cell[:2000])) for cell in cells) * 2 > len(cells)


def _are_entries(cells: Sequence[str]) -> bool:
    """Tells whether numbered columns make one list, as numbers, sentences and pictures do not."""
    are_words = not all(map(_DECIMAL.fullmatch, cells)) and not any(map(_PICTURE.fullmatch, cells))
    return are_words and _are_short(cells, _LONGEST_ENTRY) and not _NO_ENTRY.search("".join(cells))


def _are_short(cells: Sequence[str], longest: int) -> bool:
    return all(len(cell) <= longest and "\n" not in cell for cell in cells)


def _name(title: str) -> str:
    """Makes a name that a template and a query can use. A sheet's own `id` is kept as `ref`."""
    spelled = (f" {unicodedata.name(c)} " if unicodedata.category(c) == "So" else c for c in title)
    words = title if sum(map(str.isalpha, title)) > 2 else "".join(spelled)
    name = re.sub(r"[\W_]+", "_", words.lower()[:_LONGEST_NAME]).strip("_")
    name = {"id": "ref", "fingerprint": "ref", "": "column"}.get(name, name)
    return "number" if title == "#" else name if name[0].isalpha() else f"column_{name}"


def _with_distinct_names(found: Sequence[Inferred]) -> list[Inferred]:
    seen, named = Counter({"copies": 1}), list[Inferred]()
    for each in found:
        name = each.field.name
        while seen[name] and each.field.type != "copies":
            seen[each.field.name] += 1
            name = f"{each.field.name}_{seen[each.field.name]}"
        seen[name] += 1
        usual = QUANTITY_TITLES if each.field.type == "copies" else (plain(name),)
        alias = "id" if plain(each.title) == "id" else each.title
        aliases = () if plain(each.title) in usual else (alias,)
        named.append(replace(each, field=replace(each.field, name=name, aliases=aliases)))
    return named


def _unfitness_as_name(each: Inferred, cells: Sequence[str], rows: int) -> tuple[bool, ...]:
    field, is_varied = each.field, len(set(cells)) * 2 >= len(cells)
    is_text = field.type in ("text", "choice") and field.printed and not each.is_picture
    is_text &= not means(field.name, "note", "icon")
    is_usable = is_text and len(cells) * 3 > rows * 2
    is_code = all(re.fullmatch(r"[\w-]*\d", cell) for cell in cells)
    is_code |= bool(_KEY_TITLES.fullmatch(field.name))
    return (
        not cells,
        not is_text,
        not (is_usable and means(field.name, "name")),
        not (is_usable and is_varied and re.search("name|title", field.name)),
        len(set(cells)) == 1 < len(cells),
        is_code or not any(sum(map(str.isalpha, c)) > 2 for c in cells),
        len(cells) < 0.8 * rows,
        not is_varied,
        sum(map(len, cells)) > _LONGEST_NAME * len(cells),
    )


def _described(each: Inferred) -> str:
    title = each.title if len(each.places) == 1 else f"{each.title} 1 to {len(each.places)}"
    name = each.field.name if title.lower() == each.field.name else f"{title} → {each.field.name}"
    type = "picture" if each.is_picture else each.field.type
    return name if type in ("text", "copies") else f"{name} ({type})"
