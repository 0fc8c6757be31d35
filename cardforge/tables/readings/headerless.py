"""Tells the columns of a file without a header by what they hold."""

from collections import Counter
from collections.abc import Mapping, Sequence

from cardforge.model.fields import Field
from cardforge.model.game import Kind
from cardforge.model.terms import BAR, spelled
from cardforge.tables.readings.levels import field_named_by

Cells = Sequence[str]


def fields_by_content(
    columns: Mapping[int, Cells], kind: Kind, is_sure: bool
) -> dict[int, Field] | None:
    """Each column's field, or None where two readings are possible.

    `is_sure` says that the first cells are no header.
    """
    label = kind.fields[kind.label]
    if len(columns) == 1:
        return dict.fromkeys(columns, label)
    found: dict[int, Field] = {}
    texts: dict[int, Cells] = {}
    for place, cells in columns.items():
        if place == min(columns) and _counts_up(cells):
            continue
        if place == min(columns) and (card := _card_field(cells, kind)):
            found[place] = card
            continue
        fitting = [each for each in closed_fields(kind) if _mostly_fit(cells, each)]
        if not fitting and cells[0].strip() and (named := field_named_by(cells, kind)):
            fitting = [named]
        if len(fitting) > 1 or (fitting and fitting[0] in found.values()):
            return None
        if fitting:
            found[place] = fitting[0]
        elif not all(cell.strip().isdecimal() for cell in filter(str.strip, cells)):
            texts[place] = cells
    repeating = [place for place, cells in texts.items() if _repeats(cells, is_sure)]
    if len(repeating) < len(texts):
        texts = {place: cells for place, cells in texts.items() if place not in repeating}
        if repeating and "category" in kind.fields:
            found[repeating[0]] = kind.fields["category"]
    split = kind.role("split")
    if split and len(texts) == 2 and (barred := _split_among(texts)) is not None:
        found[barred] = kind.fields[split]
        del texts[barred]
    found_labels = [*texts, *(place for place in found if found[place] is label)]
    return found | dict.fromkeys(texts, label) if len(found_labels) == 1 else None


def closed_fields(kind: Kind) -> list[Field]:
    """Those whose values can be told from a term or a header."""
    return [each for each in kind.fields.values() if each.choices or each.type == "integer"]


def _counts_up(cells: Cells) -> bool:
    numbers = [cell.strip().removesuffix(".") for cell in cells]
    runs = ([str(start + step) for step in range(len(cells))] for start in (0, 1))
    return len(cells) > 2 and numbers in runs


def _card_field(cells: Cells, kind: Kind) -> Field | None:
    """If each number stands once for every row of a card."""
    name, counts = kind.role("card"), Counter(cells)
    if name is None or set(counts.values()) != {kind.rows_per_card}:
        return None
    return kind.fields[name] if all(map(kind.fields[name].accepts, counts)) else None


def _mostly_fit(cells: Cells, field: Field) -> bool:
    """The rest are then bad rows. A first cell that does not fit may be an unknown header."""
    counts = Counter(filter(str.strip, cells))
    fitting = sum(count for cell, count in counts.items() if field.accepts(cell))
    return field.accepts(cells[0]) and fitting * 2 > counts.total()


def _repeats(cells: Cells, is_sure: bool) -> bool:
    """A few words over and over. A first cell that stands alone may be an unknown header."""
    counts = Counter(filter(str.strip, cells))
    return (is_sure or counts[cells[0]] > 1) and len(counts) * 3 <= counts.total() * 2


def _split_among(texts: Mapping[int, Cells]) -> int | None:
    (first, one), (second, other) = texts.items()
    for place, splits, terms in ((first, one, other), (second, other, one)):
        if BAR in "".join(splits) and list(map(spelled, splits)) == list(terms):
            return place
    return None
