"""The views of a JSON or YAML document: all that it lists, or one branch of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from cardforge.model.errors import CardforgeError, did_you_mean, quoted
from cardforge.tables.formats.documents import Numbered
from cardforge.tables.formats.entries import Entry, entries_grid, is_nested
from cardforge.tables.formats.input_file import InputFile
from cardforge.tables.grid import Grid, View, skipped
from cardforge.tables.readings.column_matcher import (
    LEVEL_TITLES,
    TITLES,
    has_word,
    language_named,
    plain,
)
from cardforge.tables.readings.groups import odds_of_terms, weight_of
from cardforge.tables.readings.levels import field_named_by, gives_points
from cardforge.tables.readings.likeness import has_letters, likeness, mean_likeness
from cardforge.tables.readings.separators import with_lists_spread

WHOLE = "."
"""To --key, the whole document."""

_ROW_KEYS = ("cards", "karten", "rows", "data", "items", "entries")
_NAME_KEYS = ("name", "title", "category", "theme", "topic", "kategorie")
_ABOUT_KEYS = ("meta", "metadata", "info", "config", "settings", "authors", "credits", "sources")
_MAX_DEPTH, _SOME = 24, 50

Path = tuple[str, ...]
"""The keys and names above an entry."""


def document_views(file: InputFile, entries: Numbered, is_one_value: bool) -> list[View]:
    """Offers the whole, and each branch that holds so much that the rest may only describe it."""
    document = entries[0][1] if is_one_value else [entry for _, entry in entries]
    if not is_nested(document):
        raise CardforgeError(f"{file.source}: holds no array of terms or rows")

    def view(walk: _Walk, weight: float = 1) -> View:
        found = walk.entries(document, (), walk.key == WHOLE)
        grid = entries_grid(found, [] if is_one_value else entries, file.titles, file.source)
        if walk.key == file.options.key and walk.key not in (WHOLE, *walk.keys):
            hint = did_you_mean(walk.key, islice(walk.keys, 12))
            raise CardforgeError(f"{file.source}: has no key {quoted(walk.key)}; {hint}")
        notes = skipped([*walk.left_out], "beside the lists")
        return View(with_lists_spread(grid.noting(*notes)), ("--key", walk.key), weight)

    if file.options.key is not None:
        return [view(_Walk(file, file.options.key))]
    # Beside a pack's name and version, a short list is likelier to describe it too.
    is_pack = isinstance(document, dict) and not all(map(is_nested, document.values()))
    whole = view(walk := _Walk(file, WHOLE), 0.8 if is_pack else 1)
    sizes = Counter(key for above in whole.grid.headings.values() for key in above.values())
    if languages := _languages(whole.grid, sizes, file.options.language):
        return [view(_Walk(file, key)) for key in languages]
    shares = {key: size / len(whole.grid.headings) for key, size in sizes.most_common(4)}
    weights = {k: 3 if _names_rows(k, file) else x for k, x in shares.items() if 0.5 < x < 1}
    weights = {k: x for k, x in weights.items() if not (gives_points(k) or has_word(k, "topics"))}
    tops = {next(iter(above.values())) for above in whole.grid.headings.values()}
    weights = {k: 1.1 for k in tops if len(tops) > 1 and file.titles.means_label(k)} | weights
    return [whole, *(view(_Walk(file, key), x) for key, x in (weights | walk.own_lists).items())]


def _languages(grid: Grid, sizes: Counter[str], language: str | None) -> list[str]:
    """Lists the keys of a file with a list for each language: only the deck's, if it has that."""
    codes = {key: code for key in sizes if (code := language_named(key))}
    is_covered = sum(sizes[key] for key in codes) * 2 > len(grid.lines)
    if len(codes) < 2 or not is_covered or not {"en", "de"} & {*codes.values()}:
        return []
    wanted = (language or "").lower()
    own = [key for key in codes if key.lower().replace("_", "-") == wanted]
    own += [key for key in codes if codes[key] == wanted.partition("-")[0]]
    return own[:1] or [*codes][:6]


def _names_rows(key: str, file: InputFile) -> bool:
    return key.lower() in _ROW_KEYS or file.titles.means_label(key)


class _Walk:
    """Goes down a document through its groups, to the entries that stand under a key."""

    def __init__(self, file: InputFile, key: str) -> None:
        self._file, self._titles, self.key = file, file.titles, key
        self.keys: dict[str, None] = {}
        self.left_out: dict[str, None] = {}
        self.own_lists: dict[str, float] = {}
        """The keys of short lists within rows, which may hold the terms, with their weights."""

    def entries(self, value: Any, above: Path, is_inside: bool) -> Iterator[Entry]:
        if len(above) > _MAX_DEPTH or not is_nested(value):
            yield from [(value, above)] * is_inside
        elif isinstance(value, list):
            objects = [each for each in value[:_SOME] if isinstance(each, dict)]
            are_plain = not any(map(_holds_list, objects)) and any(len(x) != 1 for x in objects)
            are_rows = is_inside and (are_plain or not objects or self._are_rows(objects))
            for each in value or [None]:
                if isinstance(each, dict) and not are_rows:
                    yield from self._members(each, (*above, *_names(each)), is_inside)
                elif isinstance(each, list) and any(map(is_nested, each[:1])):
                    yield from self.entries(each, (*above, ""), is_inside)
                elif is_inside:
                    yield each, above
        elif is_inside and not above and self._has_label(value):
            yield value, above
        else:
            yield from self._members(value, above, is_inside)

    def _members(self, group: dict[str, Any], above: Path, is_inside: bool) -> Iterator[Entry]:
        some = list(islice(group.values(), _SOME))
        inner = {key: each for key, each in group.items() if is_nested(each) or not is_inside}
        if is_inside and all(isinstance(each, dict) for each in some) and self._are_rows(some):
            are_terms = mean_likeness(list(islice(group, _SOME))) > 0.6
            are_terms &= not any(self._titles.means_label(key) for key in islice(some[0], _SOME))
            title = self._titles.kind.label if are_terms else "key"
            rows = ((key, row) for key, row in inner.items() if row and isinstance(row, dict))
            yield from (({title: key, **row}, above) for key, row in rows)
        elif is_inside and len(inner) * _SOME <= len(group):
            yield from ((pair, above) for pair in group.items())
        else:
            for key, each in (self._listing(inner) if is_inside else inner).items():
                self.keys[key] = None
                below = (*above, *(_names(each, key) or [key]))
                yield from self.entries(each, below, is_inside or key == self.key)

    def _listing(self, inner: dict[str, Any]) -> dict[str, Any]:
        """Leaves out what only describes the lists beside it, such as `tags` or `settings`."""

        def lists_terms(key: str, value: Any) -> bool:
            column = self._titles.column(key) if isinstance(value, list) else None
            is_remark = column and not column.field.printed and not any(map(_holds_list, value[:1]))
            is_list = _holds_list(value) and not is_remark and key.lower() not in _ABOUT_KEYS
            is_hint = plain(key).removesuffix("s") in TITLES["hint"] and len(inner) < 5
            return (is_list and not is_hint) or _names_rows(key, self._file)

        kept = {key: each for key, each in inner.items() if lists_terms(key, each)} or inner
        self.left_out |= dict.fromkeys(key for key in inner if key not in kept)
        return kept

    def _are_rows(self, objects: Sequence[dict[str, Any]]) -> bool:
        """Tells rows and cards from groups such as `{"name": "Animals", "words": [...]}`."""
        kind, keys = self._titles.kind, Counter(key for each in objects for key in each)
        lists = {key for each in objects for key in islice(each, _SOME) if _holds_list(each[key])}
        sizes = (sum(len(x[key]) for key in lists if is_nested(x.get(key))) for x in objects)
        groups = [["".join(_names(x)), *[""] * n] for x, n in zip(objects, sizes, strict=True)]
        if any(map(self._has_label, objects)):
            return True
        if any(_names_rows(key, self._file) for key in lists):
            unnamed = {0 if name[-1:].isalpha() else len(entries) for name, *entries in groups}
            return unnamed == {kind.rows_per_card} != {1}
        if lists and (field_named_by(lists, kind) or self._file.options.shape == "list"):
            return False
        are_known = len(keys) < _SOME and any(map(self._titles.column, lists or keys))
        are_known |= len(objects) > 1 and any(has_word(key, "hint") for key in lists)
        has_text = any(isinstance(x, str) and has_letters(x) for y in objects for x in y.values())
        odds = odds_of_terms(groups) * has_text if lists and not are_known else 1
        if are_rows := are_known or (odds > 0.25 and 0 < len(keys) * 2 <= keys.total()):
            self.own_lists |= dict.fromkeys(sorted(lists) * (not are_known), 0.9 / weight_of(odds))
        return are_rows

    def _has_label(self, entry: dict[str, Any]) -> bool:
        keys = entry if len(entry) < _SOME else ()
        return any(self._titles.means_label(key) and not is_nested(entry[key]) for key in keys)


def _holds_list(value: Any, depth: int = 0) -> bool:
    if isinstance(value, dict) and depth < _MAX_DEPTH:
        return any(_holds_list(each, depth + 1) for each in islice(value.values(), _SOME))
    return isinstance(value, list)


def _names(group: Any, key: str = "") -> Path:
    """Gives a group's own headings: its name, key or first word, and its level."""
    pairs = group.items() if isinstance(group, dict) and _holds_list(group) else ()
    texts = {name.lower(): str(x) for name, x in pairs if isinstance(x, str | int)}
    levels = [texts.pop(name) for name in [*texts] if name.startswith(LEVEL_TITLES)]
    names = [texts[name] for name in _NAME_KEYS if has_letters(texts.get(name, ""))]
    words = [text for text in (key, *texts.values()) if likeness(text) > 0.8]
    return (*(names or words)[:1], *levels)
