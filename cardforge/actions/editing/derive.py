"""Makes a deck of those terms of others that match a query, and brings it up to date."""

from collections.abc import Container, Sequence
from dataclasses import replace

from cardforge.actions.checking.balancing import DealOutcome, outcome
from cardforge.actions.editing.rows import matching
from cardforge.actions.history.differences import Result
from cardforge.actions.history.editions import derived_records, with_edition
from cardforge.balance.dealing import deal
from cardforge.balance.mending import mend_changed
from cardforge.model.change import Cell, same_values
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, listed, quoted
from cardforge.model.fields import Row, Value
from cardforge.model.game import DERIVED
from cardforge.model.merge import merge_row
from cardforge.model.progress import Progress, silent
from cardforge.store.database.history import last_change
from cardforge.store.draft import Draft, source_keys
from cardforge.workspace import Workspace


def derive(
    workspace: Workspace,
    name: str,
    sources: Sequence[str],
    query: Sequence[str],
    summary: str,
    dry_run: bool = False,
    progress: Progress = silent,
) -> tuple[Result, DealOutcome | None]:
    """Makes the deck or, if it exists, takes over what has changed in its sources since."""
    sources = list(dict.fromkeys(sources))
    if len(sources) == 1 and workspace.read().spec(sources[0]).is_table:
        return _copied(workspace, name, sources[0], query, summary, dry_run), None
    with workspace.change(summary, dry_run) as draft:
        before = _declared(draft, name, sources, query)
        records = derived_records(draft, name)
        taken = _taken(before, records)
        wanted = _wanted(draft, before, _edited(before, taken))
        after, notes = _merged(draft, before, taken, wanted)
        dealt = None
        if after.kind.role("card"):
            after = _dealt(before, after, progress)
            dealt = outcome(before, after)
        draft.put(after)
        if len(records) != 1 or taken.by_id != wanted.by_id:
            draft.put(with_edition(draft.editions(before.spec.game), wanted, DERIVED, {}))
    return replace(Result.of(draft), notes=notes), dealt


def _copied(
    workspace: Workspace, name: str, source: str, query: Sequence[str], summary: str, dry_run: bool
) -> Result:
    """Copies a board, whole. The copy goes its own way from then on."""
    with workspace.change(summary, dry_run) as draft:
        table = draft.deck(source)
        if table.spec not in draft.game(table.spec.game).tables:
            raise CardforgeError(f"{source} is neither a deck nor a board to derive from")
        if query:
            raise CardforgeError(f"{source} is a board, which is copied whole; leave out the query")
        draft.copy_table(name, table)
    return Result.of(draft)


def _declared(draft: Draft, name: str, sources: Sequence[str], query: Sequence[str]) -> Deck:
    if not sources:
        if name not in draft.specs or not draft.spec(name).derived_from:
            raise CardforgeError(f"{name} is no derived deck; --from DECK QUERY makes one")
        return draft.deck(name)
    parent, *others = map(draft.spec, sources)
    for other in others:
        if other.is_table or (other.kind, other.language) != (parent.kind, parent.language):
            raise CardforgeError(
                f"{parent.name} and {other.name} are not decks of one kind and language"
            )
    if name not in draft.specs:
        title = (parent.base or parent).title  # For the cards' backs.
        own = None if title == draft.game(parent.game).title else title
        keys = {"title": own, **source_keys(sources, query)}
        return draft.create_deck(name, parent.game, parent.kind, parent.language, **keys)
    if set(sources).isdisjoint((spec := draft.spec(name)).derived_from):
        raise CardforgeError(f"there is a deck '{name}' already, not derived from {parent.name}")
    draft.set_keys(spec, **source_keys(sources, query or spec.query))
    return draft.deck(name)


def _wanted(draft: Draft, deck: Deck, edited: Container[str]) -> Deck:
    """Gives the sources' matching rows. A term that several have comes from the first.

    A held or rejected row is left out, unless the deck has `edited` it.
    """
    rows: dict[str, Row] = {}
    for source in map(draft.deck, deck.spec.derived_from):
        if source.kind != deck.kind or source.name == deck.name:
            raise CardforgeError(
                f"content/{deck.spec.game}/game.toml: the source of {deck.name} "
                f"must be another deck of {deck.kind.name}"
            )
        known = {deck.label_of(row).lower() for row in rows.values()}
        aside = source.by_id.keys() - source.in_play.by_id.keys()
        new = source.without({*rows, *(id for id in aside if id not in edited)}).rows
        rows |= {deck.id_of(row): row for row in new if deck.label_of(row).lower() not in known}
    joined = Deck(deck.spec._replace(name=" or ".join(deck.spec.derived_from)), [*rows.values()])
    return deck.with_rows(_off_their_cards(deck, matching(joined, deck.spec.query)))


def _taken(deck: Deck, records: Sequence[Deck]) -> Deck:
    """Gives the source's rows as last taken. Of several records, a cell follows the deck's."""
    if not records:
        return deck.with_rows(_off_their_cards(deck, deck.rows))
    rows = dict(records[0].by_id)
    for id, row in (each for record in records[1:] for each in record.by_id.items()):
        own = deck.by_id.get(id, {})
        rows[id] = {**rows.get(id, row), **{n: v for n, v in row.items() if v == own.get(n)}}
    # A row that one branch's `derive` has dropped was not removed by hand.
    ours = (id for id in rows if id in deck.by_id or all(id in each.by_id for each in records))
    return deck.with_rows(rows[id] for id in ours)


def _edited(deck: Deck, taken: Deck) -> set[str]:
    """Finds the rows from a source that have been changed in the deck since."""
    rows = deck.with_rows(_off_their_cards(deck, deck.rows)).by_id
    return {id for id, old in taken.by_id.items() if not same_values(rows.get(id, old), old)}


def _off_their_cards(deck: Deck, rows: Sequence[Row]) -> Sequence[Row]:
    card = deck.kind.role("card")
    return [{**row, card: None} for row in rows] if card else rows


def _merged(draft: Draft, deck: Deck, taken: Deck, wanted: Deck) -> tuple[Deck, list[str]]:
    """Merges the source's changes since `taken` into the deck, with a note on each conflict.

    The later edit wins a cell that both changed, and a row that the deck has edited never goes.
    """
    source, rows = listed(deck.spec.derived_from, "or"), []
    notes: list[str] = []
    edited, card = _edited(deck, taken), deck.kind.role("card")
    for id, row in deck.by_id.items():
        old, new = taken.by_id.get(id), wanted.by_id.get(id)
        if old is None or (new is None and deck.is_rejected(row)):
            rows.append(row)
        elif new:
            merged, conflicts = merge_row(deck.kind.fields, id, old, row, new)
            overruled: dict[str, Value] = {}
            for each in conflicts:
                is_ours = _is_edited_later(draft, deck, each.cell)
                overruled |= {} if is_ours else {name: new[name] for name in each.fields}
                told = each.describe(quoted(deck.label_of(row)), source)
                notes.append(f"{told}; {deck.name if is_ours else source} won")
            row = {**(merged or row), **overruled}
            rows.append({**row, card: None} if card and deck.is_set_aside(row) else row)
        elif id in edited:
            rows.append(row)
            notes.append(
                f"{quoted(deck.label_of(row))} no longer comes from {source}, but stays for its "
                f"edits; `cardforge remove {deck.name} id:{id}` removes it"
            )
    rows += wanted.without({*deck.by_id, *taken.by_id}).rows
    return deck.with_rows(rows), notes


def _is_edited_later(draft: Draft, deck: Deck, cell: Cell) -> bool:
    """Tells whether the log has a later edit of the cell in the deck than in its sources."""

    def last(name: str) -> int:
        past = draft.history.touches(draft.spec(name).path, {cell.id})[cell.id]
        return change.number if (change := last_change(past, cell.field)) else 0

    return last(deck.name) > max(map(last, deck.spec.derived_from))


def _dealt(before: Deck, after: Deck, progress: Progress) -> Deck:
    """Deals the merged deck. A card that has not changed is touched only to mend one that has."""
    if not before.cards:
        return deal(after, progress=progress)
    if before.rows == after.rows:
        return after
    filled = mend_changed(before, deal(after, progress=progress), progress)
    return deal(filled, progress=progress)
