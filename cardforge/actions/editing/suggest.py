"""Fills in what editors leave out, and keeps track of which values are only suggested."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError
from cardforge.model.fields import JOINER, Row, Value, as_text, members
from cardforge.model.game import APPROVED, DeckSpec, Kind
from cardforge.model.progress import Progress, silent
from cardforge.model.terms import BAR, fold, spelled

if TYPE_CHECKING:
    from cardforge.words.suggestions.traits import Traits

_JUDGED = ("mode", "points")
"""The fields that depend on what a term means."""


def completed(
    spec: DeckSpec, rows: Sequence[Row], progress: Progress = silent, catalog: Catalog | None = None
) -> list[Row]:
    """Suggests each split, mode and points that new rows lack."""
    rows = _borrowing(spec, rows, catalog) if catalog else rows
    term, split, whole = spec.kind.role("term"), spec.kind.role("split"), list(rows)
    is_unjudged = _is_scored(spec.kind) and not all(row["mode"] and row["points"] for row in rows)
    rated = []
    if term and split and (bare := [at for at, row in enumerate(rows) if row[split] is None]):
        from cardforge.words.splits.splitter import suggest_splits
        from cardforge.words.suggestions.modes_and_points import rated_splits

        terms = [as_text(rows[at][term]) for at in bare]
        rated = rated_splits(terms, spec.language, progress) if is_unjudged else []
        splits = [each for each, _ in rated] or suggest_splits(terms, spec.language, progress)
        for at, suggestion in zip(bare, splits, strict=True):
            whole[at] = _suggesting(spec.kind, rows[at], {split: suggestion})
    return _with_modes_and_points(spec, whole, dict(rated)) if is_unjudged else whole


def edited(spec: DeckSpec, row: Row, values: Row) -> Row:
    """Gives a row an editor's values, which count as confirmed. Its split stays true.

    What was judged of a term does not hold for another that takes its place.
    """
    kind = spec.kind
    result = {**row, **values}
    term, split, suggested = kind.role("term"), kind.role("split"), kind.role("suggested")
    if suggested and suggested not in values:
        result[suggested] = _listed(kind.columns, set(members(row[suggested])) - set(values))
    if term and _is_other_word(spec, row[term], result[term]):
        if suggested and _is_scored(kind):
            unjudged = {name for name in _JUDGED if name not in values and result[name] is not None}
            result[suggested] = _with_names(kind.columns, result[suggested], *unjudged)
        if (status := kind.role("status")) and status not in values and row[status] == APPROVED:
            result[status] = None
    if term and split and result[term] != row[term] and result[split] == row[split]:
        result[split] = _carried_over(as_text(row[split]), as_text(result[term]))
    return _with_split(spec, result) if term in values or split in values else result


def reference_decks(catalog: Catalog, spec: DeckSpec) -> list[Deck]:
    """Lists the other decks whose editors may have judged the same terms; the family first."""
    if not spec.kind.role("suggested"):
        return []
    code = (spec.language or "").partition("-")[0]
    others = [
        each
        for each in catalog.specs.values()
        if each.name != spec.name
        and each.kind.role("term")
        and (each.language or "").partition("-")[0] == code
    ]
    others.sort(key=lambda each: each.base_name != spec.base_name)
    decks = []
    for each in others:
        with suppress(CardforgeError):  # A fault in one deck does not stop work on another.
            decks.append(catalog.deck(each.name))
    return decks


def _is_scored(kind: Kind) -> bool:
    return kind.balance is not None and (kind.balance.mode, kind.balance.points) == _JUDGED


def _is_other_word(spec: DeckSpec, old: Value, new: Value) -> bool:
    """Tells a new word from a corrected typo, another spelling or a plural."""
    before, after = as_text(old), as_text(new)
    if fold(before) == fold(after):
        return False
    from rapidfuzz.distance import OSA

    from cardforge.words.duplicates.finder import find_duplicates
    from cardforge.words.duplicates.spellings import Word
    from cardforge.words.languages import language_of

    if find_duplicates([before, after], spec.language):
        return False
    is_close = OSA.distance(fold(before), fold(after)) <= (1 if len(after) < 7 else 2)
    dropped = set(before.split()) - set(after.split())
    language = language_of(spec.language)
    return not is_close or all(Word(each, language).standing.listed for each in dropped)


def _borrowing(spec: DeckSpec, rows: Sequence[Row], catalog: Catalog) -> list[Row]:
    """Fills rows with what editors have confirmed for the same term in another deck."""
    kind, term = spec.kind, spec.kind.role("term")
    names = [name for name in (kind.role("split"), *_JUDGED) if name and name in kind.fields]
    if not term or all(row[name] is not None for row in rows for name in names):
        return list(rows)
    confirmed: dict[str, dict[str, Value]] = {as_text(row[term]).lower(): {} for row in rows}
    for deck in reversed(reference_decks(catalog, spec)):
        for theirs in deck.in_play.rows:
            if (known := confirmed.get(deck.label_of(theirs).lower())) is not None:
                unsure = deck.suggested_in(theirs)
                known |= {n: theirs[n] for n in names if theirs.get(n) and n not in unsure}

    def with_borrowed(row: Row) -> Row:
        values: dict[str, Value] = {}
        for name, value in confirmed[as_text(row[term]).lower()].items():
            if name == kind.role("split"):
                value = _carried_over(as_text(value), as_text(row[term]))
            if row[name] is None and value and kind.fields[name].accepts(str(value)):
                values[name] = kind.fields[name].parse(str(value))
        return _suggesting(kind, row, values) if values else row

    return list(map(with_borrowed, rows))


def _carried_over(split: str, term: str) -> str | None:
    """Copies the old cuts, if the new term differs from the old in case alone."""
    old_term = spelled(split)
    if len(old_term) != len(term) or old_term.lower() != term.lower():
        return None
    letters = iter(term)
    return "".join(BAR if mark == BAR else next(letters) for mark in split)


def _with_split(spec: DeckSpec, row: Row) -> Row:
    term, split = spec.kind.role("term"), spec.kind.role("split")
    if not (term and split) or row[split] is not None:
        return row
    from cardforge.words.splits.splitter import suggest_split

    return _suggesting(spec.kind, row, {split: suggest_split(as_text(row[term]), spec.language)})


def _with_modes_and_points(
    spec: DeckSpec, rows: list[Row], rated: "Mapping[str, Traits]"
) -> list[Row]:
    kind = spec.kind
    if not (term := kind.role("split") or kind.role("term")):
        return rows
    from cardforge.words.suggestions.modes_and_points import suggest_modes_and_points

    suggestions = suggest_modes_and_points(
        [as_text(row[term]) for row in rows],
        spec.language,
        [as_text(row["mode"]) or None for row in rows],
        [None if row["points"] is None else int(row["points"]) for row in rows],
        rated,
    )
    lowest, highest = kind.fields["points"].minimum, kind.fields["points"].maximum
    whole = []
    for row, (mode, points) in zip(rows, suggestions, strict=True):
        values: dict[str, Value] = {}
        # A third game may have other modes or another scale, of which the lexicon knows nothing.
        if row["mode"] is None and mode in kind.fields["mode"].choices:
            values["mode"] = mode
        if row["points"] is None and (lowest or points) <= points <= (highest or points):
            values["points"] = points
        whole.append(_suggesting(kind, row, values))
    return whole


def _suggesting(kind: Kind, row: Row, values: Row) -> Row:
    if column := kind.role("suggested"):
        return {**row, **values, column: _with_names(kind.columns, row[column], *values)}
    return {**row, **values}


@lru_cache(maxsize=64)
def _with_names(columns: Sequence[str], listed: Value, *names: str) -> str | None:
    return _listed(columns, {*members(listed), *names})


def _listed(columns: Sequence[str], names: Collection[str]) -> str | None:
    return JOINER.join(name for name in columns if name in names) or None
