"""The views of a JSON or YAML document: all that it lists, or one branch of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from statistics import median
from typing import Any

from cardforge.model.errors import CardforgeError, did_you_mean, listed, quoted
from cardforge.model.game import Kind
from cardforge.model.limits import MAX_COLUMNS, MAX_ROWS
from cardforge.model.questions import Offer, OpenQuestion
from cardforge.tables.formats.documents import Numbered, line_of
from cardforge.tables.formats.input_file import InputFile
from cardforge.tables.grid import (
    MANY_COLUMNS,
    TRIAL_ROWS,
    Grid,
    GridRow,
    Headings,
    NestedCell,
    View,
    filled_lines,
    joined,
    too_many_rows,
)
from cardforge.tables.readings.column_matcher import (
    LEVEL_TITLES,
    Column,
    ColumnMatcher,
    language_named,
)
from cardforge.tables.readings.levels import field_named_by
from cardforge.tables.readings.likeness import mean_likeness
from cardforge.tables.readings.separators import with_lists_spread

Leaf = tuple[Any, Headings]
"""A text, an array of cells or an object, with the keys and names above it."""

WHOLE = "."
"""To --key, the whole document."""

_ROW_KEYS = ("cards", "karten", "rows", "data", "items", "entries")
_NAME_KEYS = ("name", "title", "category", "theme", "topic", "kategorie")
_MAX_DEPTH, _SOME, _LONGEST_OWN_LIST = 12, 50, 10


def document_views(file: InputFile, entries: Numbered, is_one_value: bool) -> list[View]:
    """Offers the whole, and each branch that holds so much that the rest may be about it."""
    document = entries[0][1] if is_one_value else [entry for _, entry in entries]
    if not isinstance(document, list | dict):
        raise CardforgeError(f"{file.source}: holds no array of terms or rows")
    lines = [] if is_one_value else [line for line, _ in entries]
    sizes = _sizes(_Walk(file).listing(document) if isinstance(document, dict) else document)
    if (wanted := file.options.key) not in (None, WHOLE):
        if not (branch := _branch(document, str(wanted), file.titles)):
            hint = did_you_mean(str(wanted), [key for key, _ in sizes.most_common(12) if key])
            raise CardforgeError(f"{file.source}: has no key {quoted(wanted)}; {hint}")
        return [View(_grid(file, branch))]
    # Beside a pack's name and version, its other lists are likelier to describe it too.
    is_pack = isinstance(document, dict) and not all(map(_is_nested, document.values()))
    whole = partial(_grid, file, document, lines)
    views = [View(whole(TRIAL_ROWS), ("--key", WHOLE), 0.8 if is_pack else 1.0, whole)]
    for key, size in sizes.most_common(0 if wanted else 5):
        share = size / (sizes[""] or 1)
        if key and share > 0.5 and (share < 1 or views[0].grid.has_header):
            read = partial(_grid, file, _branch(document, key, file.titles), [])
            if (top := read(TRIAL_ROWS)).lines and (share < 1 or not top.has_header):
                views.append(View(top, ("--key", key), 0.85 if share == 1 else share, read))
    return views


def _sizes(value: Any, depth: int = 0) -> Counter[str]:
    """Estimates how many single values lie in lists under each key, and under "" in all."""
    sizes = Counter[str]()
    if isinstance(value, list) and depth < _MAX_DEPTH:
        for each in (some := value[:_SOME]):
            inner = _sizes(each, depth + 1) + Counter({"": not _holds_list(each)})
            sizes.update({key: size * len(value) // len(some) for key, size in inner.items()})
    elif isinstance(value, dict) and depth < _MAX_DEPTH:
        for key, each in islice(value.items(), TRIAL_ROWS):
            if _is_nested(each):
                inner = _sizes(each, depth + 1)
                sizes.update({**inner, key: inner[""]})
    return sizes


def _branch(value: Any, key: str, titles: ColumnMatcher, depth: int = 0) -> Any:
    """Keeps only what stands under a key, and the keys and names that lead there."""
    if depth > _MAX_DEPTH or not _is_nested(value):
        return None
    if isinstance(value, list):
        found = ((each, _branch(each, key, titles, depth + 1)) for each in value)
        return [{name: kept} if (name := _name(each)) else kept for each, kept in found if kept]
    first, _, rest = (key, "", "") if key in value else key.partition(".")
    if first in value:
        kept = _branch(value[first], rest, titles, depth + 1) if rest else value[first]
        return {first: kept} if kept and field_named_by([first], titles.kind) else kept
    inner = ((name, _branch(each, key, titles, depth + 1)) for name, each in value.items())
    return {name: kept for name, kept in inner if kept}


def _grid(file: InputFile, document: Any, lines: Sequence[int] = (), most: int = 0) -> Grid:
    walk, source = _Walk(file), file.source
    leaves = list(islice(walk.leaves(document, {}), most or MAX_ROWS + 2))
    if len(leaves) > MAX_ROWS + 1:
        raise too_many_rows(source)
    is_flat = len(lines) >= len(leaves) and not any(above for _, above in leaves)
    numbers = lines[: len(leaves)] if is_flat else [line_of(leaf) for leaf, _ in leaves]
    grid = Grid(source, [], has_keys=True)
    if len(set(numbers) - {0}) < len(leaves):  # Lines do not tell the entries apart.
        numbers = range(1, len(leaves) + 1)
        keys = {n: [*above.values()][-1] for n, (_, above) in enumerate(leaves, 1) if above}
        grid = replace(grid, place_format="{source}: entry {number}", keys=keys)
    numbered = list(zip(numbers, leaves, strict=True))
    grid = replace(grid, headings={at: above for at, (_, above) in numbered if above})
    if walk.left_out:
        grid = grid.noting(f"left out {listed([quoted(key) for key in walk.left_out])}")
    if any(isinstance(leaf, dict) and leaf for leaf, _ in leaves):
        keys_used = (key for leaf, _ in leaves if isinstance(leaf, dict) for key in leaf)
        label = next(filter(file.titles.means_label, keys_used), file.titles.kind.label)
        objects = [(at, x if isinstance(x, dict) else {label: x}) for at, (x, _) in numbered]
        rows = filled_lines(object_lines(objects, file.titles, source), source)
        return replace(grid, lines=rows, has_header=True, has_keys=False)
    cells = ((at, x if isinstance(x, list | tuple) else [x or ""]) for at, (x, _) in numbered)
    rows = [GridRow(at, list(map(_cell, each))) for at, each in cells]
    is_table = any(isinstance(leaf, list) for leaf, _ in leaves) and not grid.headings
    filled = filled_lines(rows, source)
    # A key with an empty list may still be a term.
    kept = rows if filled and grid.headings else filled
    grid = replace(grid, lines=kept, has_header=None if is_table else False)
    return grid if is_table else with_lists_spread(grid)


class _Walk:
    """Goes down a document through its groups, to the entries that they list."""

    def __init__(self, file: InputFile) -> None:
        self._file, self._titles = file, file.titles
        self.left_out: dict[str, None] = {}

    def leaves(self, value: Any, above: Headings, depth: int = 0) -> Iterator[Leaf]:
        if depth > _MAX_DEPTH or not _is_nested(value):
            yield value, above
        elif isinstance(value, list):
            are_groups = self._are_groups([x for x in value[:_SOME] if isinstance(x, dict)])
            for each in value or [None]:
                if isinstance(each, dict) and are_groups:
                    yield from self._members(each, _below(above, *_names(each)), depth + 1, True)
                elif isinstance(each, list) and any(map(_is_nested, each[:1])):
                    yield from self.leaves(each, above, depth + 1)
                else:
                    yield each, above
        elif depth == 0 and self._has_label(value) and not _is_nested(value.get("words")):
            yield value, above
        else:
            yield from self._members(value, above, depth)

    def _members(
        self, group: dict[str, Any], above: Headings, depth: int, is_listed: bool = False
    ) -> Iterator[Leaf]:
        some = list(islice(group.values(), _SOME))
        inner = {key: each for key, each in group.items() if _is_nested(each)}
        if all(isinstance(each, dict) for each in some) and self._are_rows(some):
            are_terms = mean_likeness(list(islice(group, _SOME))) > 0.6
            has_terms = any(map(self._has_label, some))
            title = self._titles.kind.label if are_terms and not has_terms else "key"
            yield from (({title: key, **row}, above) for key, row in inner.items() if row)
        elif len(inner) * _SOME <= len(group) or not inner:
            yield from (((key, each), above) for key, each in group.items())
        else:
            kept = self.listing(self._in_language(inner))
            is_wrapper = len(kept) == 1 and (len(group) > 1 or not (above or is_listed))
            for key, each in kept.items():
                is_title = not (is_wrapper or self._names_rows(key))
                is_title |= field_named_by([key], self._titles.kind) is not None
                names = _names(each) if isinstance(each, dict) and _holds_list(each) else []
                titles = names or [key] * is_title
                yield from self.leaves(each, _below(above, *titles), depth + 1)

    def listing(self, group: dict[str, Any]) -> dict[str, Any]:
        """Leaves out what only describes the lists beside it, such as `tags` or `settings`."""
        inner = {key: each for key, each in group.items() if _is_nested(each)}
        named = {key: each for key, each in inner.items() if self._names_rows(key) and each}
        lists = {key: each for key, each in inner.items() if _holds_list(each)} or inner
        kept = {k: each for k, each in lists.items() if k in named or not self._describes(k, each)}
        if sum(map(len, named.values())) * 2 > sum(map(len, kept.values())):
            kept = named
        self.left_out |= dict.fromkeys(key for key in inner if key not in (kept or inner))
        return kept or inner

    def _describes(self, key: str, value: Any) -> bool:
        column = self._titles.column(key)
        is_flat = isinstance(value, list) and not any(map(_holds_list, value[:1]))
        return is_flat and column is not None and not column.field.printed

    def _in_language(self, inner: dict[str, Any]) -> dict[str, Any]:
        """Keeps the deck's own of lists under `en`, `de` and `fr`."""
        codes = {key: language_named(key) for key in islice(inner, TRIAL_ROWS)}
        if len(codes) < 2 or not all(codes.values()) or not {"en", "de"} & set(codes.values()):
            return inner
        wanted = (self._file.options.language or "").lower()
        own = [key for key in codes if key.lower().replace("_", "-") == wanted]
        own += [key for key in codes if codes[key] == wanted.partition("-")[0]]
        if not own:
            options = {k: ("--key", k) if wanted else ("--lang", str(codes[k])) for k in codes}
            choices = [Offer(options[key], f"the list {quoted(key)}") for key in codes]
            raise OpenQuestion(f"{self._file.source}: which of its languages is meant?", choices)
        self.left_out |= dict.fromkeys(key for key in codes if key != own[0])
        return {self._titles.kind.label: inner[own[0]]}

    def _are_rows(self, objects: Sequence[dict[str, Any]]) -> bool:
        """Tells objects that have the same keys, or known ones, and are no groups."""
        keys = Counter(key for each in objects for key in each)
        are_known = any(self._titles.column(k) and not self._names_rows(k) for k in islice(keys, 9))
        are_alike = len(keys) * 2 <= keys.total() or (are_known and len(keys) < _SOME)
        return (are_alike or any(map(self._has_label, objects))) and not self._are_groups(objects)

    def _are_groups(self, objects: Sequence[dict[str, Any]]) -> bool:
        """Tells `{"name": "Animals", "words": [...]}` from a row or card that has a list."""
        kind = self._titles.kind
        lists = [{key: x for key, x in each.items() if _holds_list(x)} for each in objects]
        if not any(lists) or any(map(self._has_label, objects)):
            return False
        keys = {key for each in lists for key in each}
        sizes = [sum(_sizes(x)[""] for x in each.values()) for each in lists]
        if any(map(self._names_rows, keys)):
            are_named = any(_name(each) and not _name(each)[-1].isdecimal() for each in objects)
            return are_named or set(sizes) != {kind.rows_per_card} or kind.rows_per_card == 1
        if any(map(self._titles.column, keys)) and median(sizes) <= _LONGEST_OWN_LIST:
            return False
        are_bare = all(len(each) == len(its) for each, its in zip(objects, lists, strict=True))
        is_told = self._file.options.shape == "list" or field_named_by(keys, kind) is not None
        return are_bare or is_told or median(sizes) > _LONGEST_OWN_LIST

    def _has_label(self, entry: dict[str, Any]) -> bool:
        pairs = islice(entry.items(), _SOME)
        return len(entry) < _SOME and any(
            self._titles.means_label(key) and not _holds_list(each) for key, each in pairs
        )

    def _names_rows(self, key: str) -> bool:
        return key.lower() in _ROW_KEYS or self._titles.means_label(key)


def _is_nested(value: Any) -> bool:
    return isinstance(value, list | dict)


def _holds_list(value: Any, depth: int = 0) -> bool:
    if isinstance(value, dict) and depth < _MAX_DEPTH:
        return any(_holds_list(each, depth + 1) for each in islice(value.values(), _SOME))
    return isinstance(value, list)


def _name(group: Any) -> str:
    """Finds what a group is called: by a key such as `name`, or else by its first word."""
    pairs = group.items() if isinstance(group, dict) else ()
    texts = {key.lower(): each for key, each in pairs if isinstance(each, str)}
    names = [texts[key] for key in _NAME_KEYS if key in texts]
    words = [each for key, each in texts.items() if not key.startswith(LEVEL_TITLES)]
    return next((each for each in (*names, *words) if any(map(str.isalpha, each))), "")


def _names(group: dict[str, Any]) -> list[str]:
    """Gives the headings that a group has for its entries: its name and its level."""
    levels = (x for key, x in group.items() if key.lower().startswith(LEVEL_TITLES))
    return [*filter(None, [_name(group)]), *(_cell(x) for x in levels if not _is_nested(x))]


def _below(above: Headings, *titles: str) -> Headings:
    return {**above, **dict(enumerate(titles, len(above)))}


def object_lines(entries: Numbered, titles: ColumnMatcher, source: str) -> list[GridRow]:
    """Makes a header of all the objects' keys, and a line for each object."""
    kind = titles.kind
    flat = [(at, dict(islice(_flattened(entry, kind), MAX_COLUMNS + 1))) for at, entry in entries]
    keys = list(dict.fromkeys(key for _, entry in flat for key in entry))
    if len(keys) > MAX_COLUMNS:
        raise CardforgeError(f"{source}: its objects' keys are {MANY_COLUMNS}")
    # Some objects may say `word` where others say `term`.
    first: dict[Column, str] = {}
    columns = ((key, column) for key in keys if (column := titles.column(key)))
    names = {key: first[each] for key, each in columns if first.setdefault(each, key) != key}
    if names and all(len({names.get(key, key) for key in each}) == len(each) for _, each in flat):
        flat = [(at, {names.get(key, key): entry[key] for key in entry}) for at, entry in flat]
        keys = [key for key in keys if key not in names]
    lines = (GridRow(number, [entry.get(key, "") for key in keys]) for number, entry in flat)
    return [GridRow(0, keys), *lines]


def _flattened(entry: dict[str, Any], kind: Kind) -> Iterator[tuple[str, str]]:
    """Spreads `"terms": [...]` over numbered columns, as a sheet with one row a card has them."""
    for spelling, value in entry.items():
        key = str(spelling).strip().lower()
        field = kind.fields.get(key)
        if isinstance(value, dict) and not field:  # `stats: {attack: 1}` is `stats attack`.
            yield from ((f"{key} {name}".lower(), _cell(each)) for name, each in value.items())
        elif isinstance(value, list | tuple) and not (
            field and field.type in ("list", "suggested")
        ):
            for slot, inner in enumerate(value, 1):
                fields = inner if isinstance(inner, dict) else {key: inner}
                yield from ((f"{name}{slot}", _cell(each)) for name, each in fields.items())
        else:
            yield key, _cell(value)


def _cell(value: Any) -> str:
    if isinstance(value, list | tuple) and not any(map(_is_nested, value)):
        return joined(map(_cell, value))
    if isinstance(value, list | tuple | dict):
        return NestedCell("{…}" if isinstance(value, dict) else "[…]")
    return "" if value is None else str(value)
