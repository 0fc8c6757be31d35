"""The views of a JSON or YAML document: all that it lists, or one branch of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import median
from typing import Any

from cardforge.model.errors import CardforgeError, did_you_mean, listed, quoted
from cardforge.tables.formats.documents import Numbered
from cardforge.tables.formats.entries import Entry, entries_grid, is_nested
from cardforge.tables.formats.input_file import InputFile
from cardforge.tables.grid import Grid, View
from cardforge.tables.readings.column_matcher import LEVEL_TITLES, language_named
from cardforge.tables.readings.levels import field_named_by
from cardforge.tables.readings.likeness import has_letters, likeness, mean_likeness
from cardforge.tables.readings.separators import with_lists_spread

WHOLE = "."
"""To --key, the whole document."""

_ROW_KEYS = ("cards", "karten", "rows", "data", "items", "entries")
_NAME_KEYS = ("name", "title", "category", "theme", "topic", "kategorie")
_ABOUT_KEYS = ("meta", "metadata", "info", "config", "settings", "authors", "credits", "sources")
_MAX_DEPTH, _SOME, _LONGEST_OWN_LIST = 24, 50, 10

Path = tuple[str, ...]
"""The keys and names above an entry."""


def document_views(file: InputFile, entries: Numbered, is_one_value: bool) -> list[View]:
    """Offers the whole, and each branch that holds so much that the rest may only describe it."""
    document = entries[0][1] if is_one_value else [entry for _, entry in entries]
    if not is_nested(document):
        raise CardforgeError(f"{file.source}: holds no array of terms or rows")

    def view(key: str, weight: float = 1) -> View:
        walk = _Walk(file, key)
        found = walk.entries(document, (), key == WHOLE)
        grid = entries_grid(found, [] if is_one_value else entries, file.titles, file.source)
        if key != WHOLE and key not in walk.keys and key == file.options.key:
            hint = did_you_mean(key, islice(walk.keys, 12))
            raise CardforgeError(f"{file.source}: has no key {quoted(key)}; {hint}")
        if walk.left_out:
            grid = grid.noting(f"left out {listed([quoted(each) for each in walk.left_out])}")
        return View(with_lists_spread(grid), ("--key", key), weight)

    if file.options.key is not None:
        return [view(file.options.key)]
    # Beside a pack's name and version, a short list is likelier to describe it too.
    is_pack = isinstance(document, dict) and not all(map(is_nested, document.values()))
    whole = view(WHOLE, 0.8 if is_pack else 1)
    sizes = Counter(key for above in whole.grid.headings.values() for key in above.values())
    if languages := _languages(whole.grid, sizes, file.options.language):
        return [view(key) for key in languages]
    shares = {key: size / len(whole.grid.headings) for key, size in sizes.most_common(4)}
    weights = {k: 3 if _names_rows(k, file) else x for k, x in shares.items() if 0.5 < x < 1}
    # The short lists of objects may be the terms, and not the objects.
    titles = whole.grid.lines[0].cells if whole.grid.has_header else ()
    weights |= {
        title[:-1]: 0.85 for title in titles[:_SOME] if title[-2:-1].isalpha() and title[-1] == "3"
    }
    return [whole, *(view(key, weight) for key, weight in weights.items())]


def _languages(grid: Grid, sizes: Counter[str], language: str | None) -> list[str]:
    """Lists the keys of a file with a list for each language: only the deck's, if it has that."""
    codes = {key: code for key in sizes if (code := language_named(key))}
    is_covered = sum(sizes[key] for key in codes) * 10 >= len(grid.lines) * 9 - 10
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
        self._file, self._titles, self._key = file, file.titles, key
        self.keys: dict[str, None] = {}
        self.left_out: dict[str, None] = {}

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
            are_terms &= not any(map(self._has_label, some))
            title = self._titles.kind.label if are_terms else "key"
            rows = ((key, row) for key, row in inner.items() if row and isinstance(row, dict))
            yield from (({title: key, **row}, above) for key, row in rows)
        elif is_inside and len(inner) * _SOME <= len(group):
            yield from ((pair, above) for pair in group.items())
        else:
            for key, each in (self._listing(inner) if is_inside else inner).items():
                self.keys[key] = None
                below = (*above, *(_names(each) or [key]))
                yield from self.entries(each, below, is_inside or key == self._key)

    def _listing(self, inner: dict[str, Any]) -> dict[str, Any]:
        """Leaves out what only describes the lists beside it, such as `tags` or `settings`."""

        def lists_terms(key: str, value: Any) -> bool:
            column = self._titles.column(key) if isinstance(value, list) else None
            is_remark = column and not column.field.printed and not any(map(_holds_list, value[:1]))
            is_list = _holds_list(value) and not is_remark and key.lower() not in _ABOUT_KEYS
            return is_list or _names_rows(key, self._file)

        kept = {key: each for key, each in inner.items() if lists_terms(key, each)} or inner
        self.left_out |= dict.fromkeys(key for key in inner if key not in kept)
        return kept

    def _are_rows(self, objects: Sequence[dict[str, Any]]) -> bool:
        """Tells rows and cards from groups such as `{"name": "Animals", "words": [...]}`."""
        kind, keys = self._titles.kind, Counter(key for each in objects for key in each)
        lists = {key for each in objects for key in islice(each, _SOME) if _holds_list(each[key])}
        sizes = [
            sum(len(each[key]) for key in lists if is_nested(each.get(key))) for each in objects
        ]
        if any(map(self._has_label, objects)):
            return True
        if any(_names_rows(key, self._file) for key in lists):
            are_named = any(name[-1:].isalpha() for each in objects for name in _names(each))
            return set(sizes) == {kind.rows_per_card} != {1} and not are_named
        are_known = len(keys) < _SOME and any(map(self._titles.column, lists or keys))
        if lists and (field_named_by(lists, kind) or self._file.options.shape == "list"):
            return False
        are_many = not lists or len(objects) > median(sizes) <= _LONGEST_OWN_LIST
        return are_known or (are_many and 0 < len(keys) * 2 <= keys.total())

    def _has_label(self, entry: dict[str, Any]) -> bool:
        keys = entry if len(entry) < _SOME else ()
        return any(self._titles.means_label(key) and not is_nested(entry[key]) for key in keys)


def _holds_list(value: Any, depth: int = 0) -> bool:
    if isinstance(value, dict) and depth < _MAX_DEPTH:
        return any(_holds_list(each, depth + 1) for each in islice(value.values(), _SOME))
    return isinstance(value, list)


def _names(group: Any) -> Path:
    """Gives a group's own headings: its name, or else its first word, and its level."""
    pairs = group.items() if isinstance(group, dict) and _holds_list(group) else ()
    texts = {key.lower(): str(x) for key, x in pairs if isinstance(x, str | int)}
    levels = [texts.pop(key) for key in [*texts] if key.startswith(LEVEL_TITLES)]
    names = [texts[key] for key in _NAME_KEYS if has_letters(texts.get(key, ""))]
    return (*(names or [text for text in texts.values() if likeness(text) > 0.8])[:1], *levels)
