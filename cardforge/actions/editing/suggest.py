"""Fills in what editors leave out, and keeps track of which values are only suggested."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError
from cardforge.model.fields import JOINER, Row, Value, as_text, members
from cardforge.model.game import DeckSpec
from cardforge.model.progress import Progress, silent
from cardforge.model.terms import BAR, spelled
from cardforge.words.replacing import reopened

_JUDGED = ("mode", "points")
"""The fields that depend on what a term means."""


def completed(
    spec: DeckSpec, rows: Sequence[Row], progress: Progress = silent, catalog: Catalog | None = None
) -> list[Row]:
    """Suggests each split, mode and points that new rows lack."""
    kind, term, split = spec.kind, spec.kind.role("term"), spec.kind.role("split")
    whole = _borrowing(spec, rows, catalog) if catalog else list(rows)
    if term and split and (bare := [at for at, row in enumerate(whole) if row[split] is None]):
        from cardforge.words.splits.splitter import suggest_splits

        splits = suggest_splits([as_text(whole[at][term]) for at in bare], spec.language, progress)
        for at, suggestion in zip(bare, splits, strict=True):
            whole[at] = kind.suggesting(whole[at], {split: suggestion})
    is_scored = term and kind.balance and (kind.balance.mode, kind.balance.points) == _JUDGED
    if is_scored and any(row[name] is None for row in whole for name in _JUDGED):
        return list(_with_modes_and_points(spec, whole, progress))
    return whole


def edited(spec: DeckSpec, row: Row, values: Row) -> Row:
    """Gives a row an editor's values, which count as confirmed. Its split stays true."""
    kind, result = spec.kind, {**row, **values}
    term, split, suggested = kind.role("term"), kind.role("split"), kind.role("suggested")
    if suggested and suggested not in values:
        unconfirmed = (name for name in members(row[suggested]) if name not in values)
        result[suggested] = JOINER.join(unconfirmed) or None
    result = dict(reopened(spec, row, result, given=values))
    if not (term and split and (term in values or split in values)):
        return result
    if result[term] != row[term] and result[split] == row[split]:
        result[split] = _carried_over(as_text(row[split]), as_text(result[term]))
    if result[split] is None:
        from cardforge.words.splits.splitter import suggest_split

        return kind.suggesting(result, {split: suggest_split(as_text(result[term]), spec.language)})
    return result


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
        return kind.suggesting(row, values)

    return list(map(with_borrowed, rows))


def _carried_over(split: str, term: str) -> str | None:
    """Copies the old cuts, if the new term differs from the old in case alone."""
    old_term = spelled(split)
    if len(old_term) != len(term) or old_term.lower() != term.lower():
        return None
    letters = iter(term)
    return "".join(BAR if mark == BAR else next(letters) for mark in split)


def _with_modes_and_points(spec: DeckSpec, rows: list[Row], progress: Progress) -> Iterator[Row]:
    from cardforge.words.suggestions.modes_and_points import suggest_modes_and_points

    kind = spec.kind
    suggestions = suggest_modes_and_points(
        list(map(Deck(spec, []).split_of, rows)),
        spec.language,
        [as_text(row["mode"]) or None for row in rows],
        [None if row["points"] is None else int(row["points"]) for row in rows],
        progress,
    )
    # A third game may have other modes or another scale, of which the lexicon knows nothing.
    accepts = cache(lambda name, value: kind.fields[name].accepts(str(value)))
    for row, (mode, points) in zip(rows, suggestions, strict=True):
        values: Row = {"mode": mode, "points": points}
        wanted = {n: value for n, value in values.items() if row[n] is None and accepts(n, value)}
        yield kind.suggesting(row, wanted)
