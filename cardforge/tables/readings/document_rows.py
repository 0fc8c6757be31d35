"""Finds the rows in what JSON or YAML holds: arrays, lists under keys, objects keyed by term."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.game import Kind
from cardforge.model.limits import MAX_COLUMNS, MAX_ROWS
from cardforge.tables.formats.documents import Numbered, line_of
from cardforge.tables.grid import (
    MANY_COLUMNS,
    Grid,
    GridRow,
    NestedCell,
    ReadOptions,
    filled_lines,
    joined,
    too_many_rows,
)
from cardforge.tables.readings.cell_cleanup import are_lists, list_separator
from cardforge.tables.readings.column_matcher import (
    LANGUAGE_TITLES,
    LEVEL_TITLES,
    Column,
    ColumnMatcher,
    plain,
)
from cardforge.tables.readings.levels import field_named_by
from cardforge.tables.readings.shapes import (
    Headings,
    Item,
    as_list,
    as_list_or_keyed,
    with_headings,
)

_LANGUAGE_CODE = re.compile(r"([A-Za-z]{2})([-_][A-Za-z]{2,4})?")

_ROW_KEYS = ("cards", "karten", "rows", "data", "items", "entries")
_NAME_KEYS = ("name", "title", "category", "theme", "topic", "kategorie")
_LIST_TYPES = ("list", "suggested")
_MAX_DEPTH = 10


def in_language(
    value: Any, language: str | None, source: str, left_out: dict[str, None], depth: int = 0
) -> Any:
    """Of lists under `en`, `de` and `fr`, keeps the deck's own. Adds the others to `left_out`."""
    if not isinstance(value, dict) or depth > 2:
        return value
    inner = [key for key, each in value.items() if isinstance(each, list | dict)]
    codes = {key: _language_named(key) for key in inner[:100]}
    if len(codes) < 2 or not all(codes.values()) or not {"en", "de"} & set(codes.values()):
        chosen = {k: in_language(value[k], language, source, left_out, depth + 1) for k in inner}
        return value | chosen
    wanted = (language or "").lower()
    own = [key for key in codes if key.lower().replace("_", "-") == wanted]
    own += [key for key in codes if codes[key] == wanted.partition("-")[0]]
    if not own:
        choice = " or ".join(f"--lang {code}" for code in dict.fromkeys(codes.values()))
        raise CardforgeError(f"{source}: has a list for each language; choose one: {choice}")
    left_out |= dict.fromkeys(key for key in codes if key != own[0])
    return value[own[0]]


def _language_named(key: str) -> str | None:
    code = _LANGUAGE_CODE.fullmatch(key)
    return code[1].lower() if code else LANGUAGE_TITLES.get(plain(key))


def document_grid(
    parsed: tuple[Numbered, bool], source: str, titles: ColumnMatcher, options: ReadOptions
) -> Grid:
    (entries, is_one_value), shape = parsed, options.shape
    if not is_one_value:
        return _array_grid(entries, source, titles, shape)
    if not isinstance(entries[0][1], dict):
        raise CardforgeError(f"{source}: holds no array of terms or rows")
    document, left_out = entries[0][1], dict[str, None]()
    if shape != "keyed" and not options.mappings:
        document = in_language(document, options.language, source, left_out)
    if isinstance(document, list):
        grid = _array_grid([(line_of(each), each) for each in document], source, titles, shape)
    else:
        grid = _object_grid(document, source, titles, shape)
    if left_out:
        grid.reading.notes.append(f"left out its other languages: {', '.join(left_out)}")
    return grid


def object_lines(entries: Numbered, titles: ColumnMatcher, source: str) -> list[GridRow]:
    """A header of all the objects' keys, and a line for each object."""
    kind = titles.kind
    flat = [(at, dict(islice(_flattened(entry, kind), MAX_COLUMNS + 1))) for at, entry in entries]
    keys = list(dict.fromkeys(key for _, entry in flat for key in entry))
    if len(keys) > MAX_COLUMNS:
        raise CardforgeError(f"{source}: its objects' keys are {MANY_COLUMNS}")
    if (names := _first_names(keys, titles)) and all(
        len({names.get(key, key) for key in entry}) == len(entry) for _, entry in flat
    ):
        flat = [(at, {names.get(key, key): entry[key] for key in entry}) for at, entry in flat]
        keys = [key for key in keys if key not in names]
    lines = (GridRow(number, [entry.get(key, "") for key in keys]) for number, entry in flat)
    return [GridRow(0, keys), *lines]


def _first_names(keys: list[str], titles: ColumnMatcher) -> dict[str, str]:
    """For each key that means the same as an earlier one (`word` after `term`), that one."""
    first: dict[Column, str] = {}
    columns = ((key, column) for key in keys if (column := titles.column(key)))
    return {key: first[each] for key, each in columns if first.setdefault(each, key) != key}


def _array_grid(entries: Numbered, source: str, titles: ColumnMatcher, shape: str | None) -> Grid:
    grid, numbers = _numbered([line for line, _ in entries], source)
    entries = [
        (at, each) for at, (_, each) in zip(numbers, entries, strict=True) if each not in (None, {})
    ]
    objects = sum(isinstance(entry, dict) for _, entry in entries)
    if objects and (shape == "keyed" or (shape == "list" and _holds_lists(entries[0][1], titles))):
        return _outline_grid([entry for _, entry in entries], source, titles, shape)
    if 0 < objects < len(entries):
        odd = next(
            at for at, each in entries if isinstance(each, dict) != (objects * 2 > len(entries))
        )
        raise CardforgeError(f"{grid.place(odd)}: mixes objects with other entries; use one form")
    if objects and (groups := _named_groups([entry for _, entry in entries], titles)):
        return _outline_grid(groups, source, titles, shape or "list")
    if objects:
        lines = object_lines(entries, titles, source)
        return replace(grid, lines=filled_lines(lines, source), has_header=True)
    if not any(isinstance(entry, list) for _, entry in entries):
        return as_list(grid, [Item(at, _cell(entry), {}) for at, entry in entries], titles.kind)
    rows = (GridRow(at, list(map(_cell, _items(entry)))) for at, entry in entries)
    return replace(grid, lines=filled_lines(rows, source))


def _named_groups(
    objects: list[dict[str, Any]], titles: ColumnMatcher
) -> list[dict[str, Any]] | None:
    """`{"name": "Animals", "words": [...]}` as `{"Animals": [...]}`, but `Card 1` is a card."""
    if not any(isinstance(value, list) for value in objects[0].values()):
        return None
    groups, are_cards = [], True
    for entry in objects:
        keys = {key.lower(): value for key, value in entry.items()}
        lists = [
            value
            for key, value in keys.items()
            if isinstance(value, list) and (key == "cards" or titles.means_label(key))
        ]
        names = [keys[key] for key in keys if key in _NAME_KEYS and isinstance(keys[key], str)]
        known = [key for key in keys if key not in (*_NAME_KEYS, "id") and titles.column(key)]
        if len(lists) != 1 or not names or len(known) > 1:
            return None
        levels = [_cell(value) for key, value in keys.items() if key.startswith(LEVEL_TITLES)]
        groups.append({names[0]: {levels[0]: lists[0]} if levels else lists[0]})
        are_cards &= len(lists[0]) == titles.kind.rows_per_card and names[0][-1:].isdecimal()
    return None if are_cards else groups


def _object_grid(
    document: dict[str, Any], source: str, titles: ColumnMatcher, shape: str | None
) -> Grid:
    inner = {key: value for key, value in document.items() if isinstance(value, list | dict)}
    arrays = [key for key in inner if isinstance(inner[key], list)]
    named = [
        key for key in inner if _names_rows(key, titles) and (key in arrays or len(inner) == 1)
    ]
    are_groups = field_named_by(inner, titles.kind) is not None
    if not named and len(arrays) == len(inner) and any(map(titles.means_label, document)):
        return _array_grid([(line_of(document), document)], source, titles, shape)
    is_wrapper = len(inner) == 1 and not are_groups and shape != "keyed"
    if len(named) == 1 or (
        is_wrapper and all(_holds_rows(each, titles) for each in inner.values())
    ):
        value = inner[(named or list(inner))[0]]
        if isinstance(value, dict):
            return _object_grid(value, source, titles, shape)
        if len(value) > MAX_ROWS + 1:
            raise too_many_rows(source)
        return _array_grid([(line_of(each), each) for each in value], source, titles, shape)
    if inner and all(_holds_lists(value, titles) for value in inner.values()):
        stray = [key for key in document if key not in inner and document[key] is not None]
        if stray and not (are_groups or shape):
            raise CardforgeError(
                f"{source}: holds lists and single values such as {quoted(stray[0])}; --shape "
                "list takes the lists' items for terms, and --shape keyed the keys"
            )
        grid = _outline_grid(document if shape == "keyed" else inner, source, titles, shape)
        if stray and shape != "keyed":
            grid.reading.notes.append(f"left out {', '.join(map(quoted, stray[:5]))}: no list")
        return grid
    texts = [_cell(value) for value in islice(document.values(), 100)]
    if not inner and shape != "table" and are_lists(texts):
        mark = list_separator(texts)
        lists = {key: _cell(value).split(mark) for key, value in document.items()}
        return _outline_grid(lists, source, titles, shape)
    if shape in ("list", "keyed") and not inner:
        return _outline_grid(document, source, titles, shape)
    return _keyed_grid(document, source, titles, shape)


def _keyed_grid(
    document: dict[str, Any], source: str, titles: ColumnMatcher, shape: str | None
) -> Grid:
    """`{"dog": {"points": 1}}` or `{"dog": 1}`; the keys may also be mere ids."""
    if len(document) > MAX_ROWS:
        raise too_many_rows(source)
    grid, numbers = _numbered(list(map(line_of, document)), source, list(document))
    pairs = list(zip(numbers, document.items(), strict=True))
    if not all(isinstance(value, dict) for value in document.values()):
        rows = (GridRow(at, [key, _cell(value)]) for at, (key, value) in pairs)
        return replace(grid, lines=filled_lines(rows, source), has_header=False)
    label = titles.kind.label
    has_terms = any(titles.means_label(key) for row in document.values() for key in row)
    if has_terms or (shape != "keyed" and all(key.isdecimal() for key in document)):
        objects = [(at, row) for at, (_, row) in pairs]
    else:
        objects = [(at, {label: key, **row}) for at, (key, row) in pairs]
        grid.reading.shape = "keyed"
    lines = filled_lines(object_lines(objects, titles, source), source)
    return replace(grid, lines=lines, has_header=True)


def _outline_grid(document: Any, source: str, titles: ColumnMatcher, shape: str | None) -> Grid:
    """Lists under keys, at any depth."""
    leaves = list(islice(_leaves(document, {}, titles), MAX_ROWS + 1))
    if len(leaves) > MAX_ROWS:
        raise too_many_rows(source)
    keys = [[*above.values()][-1] if above else "" for _, above in leaves]
    grid, numbers = _numbered([line_of(leaf) for leaf, _ in leaves], source, keys)
    kind, found = titles.kind, list(zip(numbers, leaves, strict=True))
    if not any(isinstance(leaf, dict) for leaf, _ in leaves):
        items = [Item(at, _cell(leaf), above) for at, (leaf, above) in found]
        is_flat = all(len(item.headings) < 2 for item in items)
        return as_list_or_keyed(grid, items, kind, shape if is_flat else shape or "list")
    found = [each for each in found if each[1][0] is not None]
    keys_used = (key for leaf, _ in leaves if isinstance(leaf, dict) for key in leaf)
    label = next(filter(titles.means_label, keys_used), kind.label)
    objects = [(at, leaf if isinstance(leaf, dict) else {label: leaf}) for at, (leaf, _) in found]
    grid = replace(grid, lines=object_lines(objects, titles, source), has_header=True)
    return with_headings(grid, [above for _, (_, above) in found], titles)


def _leaves(value: Any, above: Headings, titles: ColumnMatcher) -> Iterator[tuple[Any, Headings]]:
    if isinstance(value, list) and len(above) < _MAX_DEPTH:
        for each in value or [None]:
            is_group = isinstance(each, dict) and (not above or _holds_lists(each, titles))
            yield from _leaves(each, above, titles) if is_group else [(each, above)]
    elif isinstance(value, dict) and len(above) < _MAX_DEPTH:
        for key, each in value.items():
            is_wrapper = above and _names_rows(key, titles)
            yield from _leaves(each, above if is_wrapper else {**above, len(above): key}, titles)
    else:
        yield value, above


def _holds_lists(value: Any, titles: ColumnMatcher, depth: int = 0) -> bool:
    """Whether this is a list, or groups of lists; a row has single values or known keys."""
    if not isinstance(value, dict) or depth > _MAX_DEPTH:
        return isinstance(value, list)
    return bool(value) and all(
        _holds_lists(each, titles, depth + 1)
        and (_names_rows(key, titles) or not titles.column(key))
        for key, each in value.items()
    )


def _holds_rows(value: Any, titles: ColumnMatcher) -> bool:
    return isinstance(value, list) or any(
        isinstance(each, list | dict) and (_names_rows(key, titles) or not titles.column(key))
        for key, each in value.items()
    )


def _names_rows(key: str, titles: ColumnMatcher) -> bool:
    return key.lower() in _ROW_KEYS or titles.means_label(key)


def _numbered(
    lines: list[int], source: str, keys: list[str] | None = None
) -> tuple[Grid, list[int]]:
    """Entries go by their lines or, where lines do not tell them apart, by rank and key."""
    if len(set(lines) - {0}) == len(lines):
        return Grid(source, []), lines
    ranks = list(range(1, len(lines) + 1))
    names = {rank: key for rank, key in enumerate(keys or (), 1) if key}
    return Grid(source, [], "{source}: entry {number}", keys=names), ranks


def _flattened(entry: dict[str, Any], kind: Kind) -> Iterator[tuple[str, str]]:
    """Spreads `"terms": [...]` over numbered columns, as a sheet with one row a card has them."""
    for spelling, value in entry.items():
        key = str(spelling).strip().lower()
        field = kind.fields.get(key)
        if isinstance(value, dict) and not field:  # `stats: {attack: 1}` is `stats attack`.
            yield from ((f"{key} {name}".lower(), _cell(each)) for name, each in value.items())
        elif isinstance(value, list | tuple) and not (field and field.type in _LIST_TYPES):
            for slot, inner in enumerate(value, 1):
                fields = inner if isinstance(inner, dict) else {key: inner}
                yield from ((f"{name}{slot}", _cell(each)) for name, each in fields.items())
        else:
            yield key, _cell(value)


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _cell(value: Any) -> str:
    if isinstance(value, list | tuple) and not any(isinstance(each, list | dict) for each in value):
        return joined(map(_cell, value))
    if isinstance(value, list | tuple | dict):
        return NestedCell("{…}" if isinstance(value, dict) else "[…]")
    return "" if value is None else str(value)
