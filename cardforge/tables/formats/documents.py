"""Parses JSON and YAML into lists, dictionaries and text. Numbers stay as they were typed."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

from cardforge.model.errors import CardforgeError
from cardforge.model.limits import MAX_CELL_LENGTH, MAX_ROWS
from cardforge.tables.grid import LONG_CELL, too_many_rows

Numbered = list[tuple[int, Any]]
"""Values with their lines; 0 where the line is not known."""

_BETWEEN_ENTRIES = re.compile(r"[\s,]*")
_ARRAY_START = re.compile(r"\s*\[")
_TYPED_BY_HAND = re.compile(r'("(?:[^"\\\n]++|\\.)*+"?)|//.*|,[, ]*+(?=\s*+[\]}])')
"""A string, which stays; or a comment or a last comma, which JSON does not allow."""
_YAML_NULLS = ("", "~", "null", "Null", "NULL")
_MAX_YAML_LENGTH = 5_000_000
_MAX_YAML_VALUES = 2 * MAX_ROWS


def parse_json(text: str, source: str) -> tuple[Numbered, bool]:
    """Gives the entries of an array or of one value a line; else the one object, and True."""
    try:
        is_array = _ARRAY_START.match(text) and not re.search(r"\]\s*\n\[", text[:MAX_CELL_LENGTH])
        start = text.index("[") + 1 if is_array else 0
        entries = partial(_values_from, text, start, "]" if is_array else "")
        # Counted before they are kept, so that a refusal takes little memory.
        may_be_many = text.count("," if is_array else "\n") > MAX_ROWS
        if may_be_many and next(islice(entries(), MAX_ROWS + 1, None), None):
            raise too_many_rows(source)
        values = list(entries())
    except json.JSONDecodeError as error:
        if (bare := _TYPED_BY_HAND.sub(r"\1", text)) != text:
            return parse_json(bare, source)
        raise CardforgeError(f"{source}:{error.lineno}: not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise CardforgeError(f"{source}: nested too deeply, or a number is too long") from None
    return values, not is_array and len(values) == 1


def _merged(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Makes an object. A repeated key keeps the entries of all its lists, or its last value."""
    entry: dict[str, Any] = {}
    for key, value in pairs:
        if key in entry and type(entry[key]) is type(value) is list:
            value = entry[key] + value
        elif key in entry and type(entry[key]) is type(value) is dict:
            value = _merged([*entry[key].items(), *value.items()])
        entry[key] = value
    return entry


_DECODER = json.JSONDecoder(
    object_pairs_hook=_merged, parse_float=str, parse_constant=str, strict=False
)


def _values_from(text: str, position: int, until: str) -> Iterator[tuple[int, Any]]:
    line, counted_to = 1, 0
    while True:
        gap = _BETWEEN_ENTRIES.match(text, position)
        position = gap.end() if gap else position
        if text[position : position + 1] == until:
            if text[position + 1 :].strip(" \t\r\n,"):
                raise json.JSONDecodeError("Extra data", text, position + 1)
            return
        line, counted_to = line + text.count("\n", counted_to, position), position
        value, position = _DECODER.raw_decode(text, position)
        yield line, value


class YamlText(str):
    __slots__ = ("line",)
    line: int


def parse_yaml(text: str, source: str) -> tuple[Numbered, bool]:
    """Parses as `parse_json` does, from the parser's events, so that `no` and `007` stay text."""
    import yaml

    if len(text) > _MAX_YAML_LENGTH:
        raise CardforgeError(f"{source}: past the limit of 5 MB of YAML; save it as JSON or CSV")
    if text.count("- ") > MAX_ROWS:
        raise too_many_rows(source)
    events = yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    anchors: dict[str, tuple[Any, int]] = {}
    size = 0

    def value(event: Any) -> Any:
        nonlocal size
        before, found = size, None
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise CardforgeError(f"{source}: not valid YAML: *{event.anchor} is not defined")
            found, repeated = anchors[event.anchor]
            size += repeated
        elif isinstance(event, yaml.SequenceStartEvent):
            found = _with_colons_kept(list(values()))
        elif isinstance(event, yaml.MappingStartEvent):
            flat = list(values())
            found = _merged([(k or "null", v) for k, v in zip(flat[::2], flat[1::2], strict=True)])
            found = found.pop("<<") | found if isinstance(found.get("<<"), dict) else found
        elif len(event.value) > MAX_CELL_LENGTH:
            raise CardforgeError(f"{source}:{event.start_mark.line + 1}: {LONG_CELL}")
        elif event.style or event.value not in _YAML_NULLS:
            found = YamlText(event.value)
            found.line = event.start_mark.line + 1
        if (size := size + 1) > _MAX_YAML_VALUES:
            raise CardforgeError(f"{source}: past the limit of {_MAX_YAML_VALUES:,} YAML values")
        if event.anchor:
            anchors.setdefault(event.anchor, (found, size - before))
        return found

    def values() -> Iterator[Any]:
        for event in events:
            if isinstance(event, yaml.CollectionEndEvent):
                return
            if isinstance(event, yaml.NodeEvent):
                yield value(event)

    try:
        documents = [each for each in values() if each is not None]
    except yaml.YAMLError as error:
        mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", "bad text")
        place = f"{source}:{mark.line + 1}" if mark else source
        raise CardforgeError(f"{place}: not valid YAML: {cause}") from None
    except (RecursionError, TypeError):
        raise CardforgeError(f"{source}: nested too deeply, or a key is not text") from None
    is_array = len(documents) == 1 and isinstance(documents[0], list)
    entries = documents[0] if is_array else documents
    return [(line_of(each), each) for each in entries], not is_array and len(entries) == 1


def _with_colons_kept(entries: list[Any]) -> list[Any]:
    """Among texts, takes `- Alien: Romulus` for one too, and not for a key with its value."""
    are_texts = sum(isinstance(each, str) for each in entries) * 2 > len(entries)
    for at, each in enumerate(entries if are_texts else ()):
        if isinstance(each, dict) and [*map(type, each.values())] == [YamlText]:
            entries[at] = YamlText(": ".join(*each.items()))
            entries[at].line = line_of(each)
    return entries


def line_of(value: Any) -> int:
    """Gives the line where a YAML value starts; 0 for JSON."""
    first = next(iter(value), None) if isinstance(value, list | dict) else value
    return getattr(first, "line", 0)
