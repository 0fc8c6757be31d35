"""Finds again the rows that an editor has added to a file, where they still have no id."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from cardforge.model.fields import Row, Value, as_text
from cardforge.model.game import Kind
from cardforge.model.terms import fold
from cardforge.tables.records import Record

_SURELY_CORRECTED = 80
_MAYBE_CORRECTED = 50


def match_added_rows(
    kind: Kind, records: Sequence[Record], earlier: Mapping[str, Row], lines: Mapping[str, int]
) -> dict[int, str]:
    """For each record that continues one of the `earlier` rows, its index and that row's id."""
    pairs: dict[int, str] = {}
    unpaired = dict(earlier)
    # Equal rows first, so that look-alikes do not trade values.
    for names in ([name for name in kind.fields if name != kind.key], [kind.label]):
        waiting: defaultdict[tuple[Value, ...], list[str]] = defaultdict(list)
        for id, values in reversed(unpaired.items()):
            waiting[_said(kind, values, names)].append(id)
        for index, record in enumerate(records):
            if index not in pairs and (ids := waiting.get(_said(kind, record.values, names))):
                pairs[index] = ids.pop()
                del unpaired[pairs[index]]
    rest = {index: record for index, record in enumerate(records) if index not in pairs}
    for _, index, id in sorted(_corrections(kind, rest, unpaired, lines), reverse=True):
        if index not in pairs and unpaired.pop(id, None) is not None:
            pairs[index] = id
    return pairs


def may_be_corrected(old: Value, new: Value) -> bool:
    from rapidfuzz import fuzz

    return fuzz.ratio(fold(as_text(old)), fold(as_text(new))) >= _MAYBE_CORRECTED


def _said(kind: Kind, values: Row, names: Sequence[str]) -> tuple[Value, ...]:
    return tuple(
        kind.fields[name].default if values.get(name) is None else values[name] for name in names
    )


def _corrections(
    kind: Kind, records: Mapping[int, Record], earlier: Mapping[str, Row], lines: Mapping[str, int]
) -> Iterator[tuple[float, int, str]]:
    """Another word in the same place may as well be the next day's new row, so it needs more."""
    if not (records and earlier):
        return
    from rapidfuzz import fuzz, process

    terms = {id: fold(as_text(values.get(kind.label))) for id, values in earlier.items()}
    on_line = {lines[id]: id for id in earlier}
    others = [n for n in kind.fields if n not in (kind.key, kind.label, kind.role("split"))]
    for index, record in records.items():
        term = fold(as_text(record.values.get(kind.label)))
        close = process.extract(term, terms, scorer=fuzz.ratio, score_cutoff=_SURELY_CORRECTED)
        yield from ((score, index, id) for _, score, id in close)
        if id := on_line.get(record.line):
            cells = _said(kind, record.values, others)
            score, filled = fuzz.ratio(term, terms[id]), sum(cell is not None for cell in cells)
            is_telling = score >= _MAYBE_CORRECTED or filled >= min(2, len(others) or 1)
            if is_telling and cells == _said(kind, earlier[id], others):
                yield score, index, id
