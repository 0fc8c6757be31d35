"""Merges what has changed in a shipped deck into its owner's copy.

The base of the merge is the shipped edition that the copy is most like. After a merge that is the
newest, so nothing has to be remembered.
"""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from cardforge.actions.history.editions import edition_dates, read_edition
from cardforge.balance.dealing import card_column
from cardforge.balance.mending import mend_changed
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck, new_row
from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.fields import BadValue, Row, as_text
from cardforge.model.game import APPROVED
from cardforge.model.merge import merge_row
from cardforge.model.terms import BAR
from cardforge.store.draft import Draft
from cardforge.words.duplicates.finder import matches_between

_THERE = "the shipped deck"


class Outdated(NamedTuple):
    """An owner's deck, the shipped edition that it began as, and the shipped deck of today."""

    name: str
    edition: str
    base: Deck
    newest: Deck


@dataclass
class NewerTerms:
    """What a merge did to one deck."""

    added: list[str] = field(default_factory=list)
    taken_out: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    cards: int = 0
    """How many must be printed again."""
    conflicts: list[str] = field(default_factory=list)
    before: str = ""
    """The edition under which the deck was kept as it was."""


def outdated_decks(catalog: Catalog, shipped: Catalog) -> Iterator[Outdated]:
    for spec in shipped.specs.values():
        if not (spec.kind.role("term") and spec.game in catalog.games):
            continue
        newest = shipped.deck(spec.name)
        if own := _copy_of(newest, catalog):
            editions = (
                read_edition(shipped, spec.name, e) for e in edition_dates(shipped, spec.name)
            )
            bases = {"": newest} | {each.name: each.deck for each in editions if each}
            if nearest := min(bases, key=lambda name: _distance(own, bases[name])):
                yield Outdated(own.name, nearest, bases[nearest], newest)


def _copy_of(shipped: Deck, catalog: Catalog) -> Deck | None:
    """Finds the deck that began as this one by its ids, since it may have been renamed."""
    specs = sorted(catalog.game(shipped.spec.game).decks, key=lambda s: s.name != shipped.name)
    for spec in specs:
        if spec.kind.role("term") and spec.kind.role("card") and not spec.derived_from:
            deck = catalog.deck(spec.name)
            least = 0 if spec.name == shipped.name else len(shipped.rows) / 2
            if len(deck.by_id.keys() & shipped.by_id.keys()) > least:
                return deck
    return None


def _distance(own: Deck, shipped: Deck) -> int:
    """Counts the rows that only one of the decks has in play, and the printed cells that differ."""
    ours, theirs = own.in_play.by_id, shipped.in_play.by_id
    both, names = ours.keys() & theirs.keys(), shipped.kind.printed
    cells = sum(ours[id].get(name) != theirs[id][name] for id in both for name in names)
    return len(ours.keys() ^ theirs.keys()) + cells


def merged(catalog: Catalog, outdated: Outdated, shipped_wins: bool) -> tuple[Deck, NewerTerms]:
    """Gives the owner's deck with the newer terms on whole cards, and what that has changed."""
    own, done = catalog.deck(outdated.name), NewerTerms()
    base, newest = (_as_rows_of(own, each) for each in (outdated.base, outdated.newest))
    rows = []
    for id in {**own.by_id, **newest}:
        ours = own.by_id.get(id)
        row, conflicts = _merged_row(own, id, base.get(id), ours, newest.get(id), shipped_wins)
        rows += [{**(ours or new_row(own.kind, {})), **row}] if row else []
        done.conflicts += conflicts
    after = own.with_rows(rows)
    after = _on_whole_cards(own, after.without(_known_already(catalog, own, after)))
    old, new = own.in_play.by_id, after.in_play.by_id
    done.added = [own.label_of(row) for id, row in new.items() if id not in old]
    done.taken_out = [own.label_of(row) for id, row in old.items() if id not in new]
    done.changed = [own.label_of(row) for id, row in old.items() if _edits(own, row, new.get(id))]
    printed = {(card.number, card.fingerprint) for card in own.cards}
    done.cards = sum((card.number, card.fingerprint) not in printed for card in after.cards)
    return after, done


def take_waivers(
    draft: Draft, shipped: Catalog, outdated: Outdated, news: NewerTerms, codes: Container[str]
) -> None:
    """Lets waivers come and go with their terms, and adds the shipped ones of these codes."""

    def terms(waiver: Row) -> set[str]:
        return set(as_text(waiver["terms"]).split(" | "))

    own, deck = draft.waivers(game := outdated.newest.spec.game), draft.deck(outdated.name)
    present, touched = set(map(deck.label_of, deck.in_play.rows)), {*news.added, *news.changed}
    split = touched & {deck.label_of(row) for row in deck.rows if BAR in deck.split_of(row)}
    rows = []
    for row in own.rows:
        gone = {*news.taken_out, *(split if row["code"] == "split-missing" else ())}
        if row["deck"] != deck.name or terms(row).isdisjoint(gone):
            rows.append(row)
    for row in shipped.waivers(game).without(own.by_id).rows:
        is_wanted = terms(row) & touched or row["code"] in codes
        if is_wanted and row["deck"] == outdated.newest.name and terms(row) <= present:
            rows.append({**row, "deck": deck.name})
    draft.put(own.with_rows(rows))


def _as_rows_of(own: Deck, shipped: Deck) -> dict[str, Row]:
    """Gives a shipped deck's rows with the owner's columns and names of choices."""
    fields = [
        each
        for name, each in own.kind.fields.items()
        if name in shipped.kind.fields and each.type == shipped.kind.fields[name].type
    ]
    rows = shipped.by_id if own.kind.role("status") else shipped.in_play.by_id
    try:
        return {
            id: {f.name: f.parse(as_text(row[f.name])) for f in fields} for id, row in rows.items()
        }
    except BadValue as cause:
        raise CardforgeError(f"{own.name} cannot hold the shipped terms: {cause}") from None


def _merged_row(
    own: Deck, id: str, base: Row | None, ours: Row | None, theirs: Row | None, shipped_wins: bool
) -> tuple[Row | None, list[str]]:
    """Merges a row. What the owner has taken out stays out, and a place is never a conflict."""
    if ours is None or base is None or own.is_set_aside(ours):
        return ours or (None if base else theirs), []
    label, term = quoted(own.label_of(ours)), own.kind.label
    is_dropped = theirs is None or bool(own.kind.role("status") and own.is_set_aside(theirs))
    our_edits, their_edits = _edits(own, base, ours), _edits(own, base, theirs)
    is_wanted = our_edits or own.status_of(ours) == APPROVED
    is_other_term = our_edits and their_edits and term in our_edits | their_edits
    if (is_dropped and is_wanted) or is_other_term:
        # The two sides mean different terms, so their fields must not mix.
        other = quoted(theirs and theirs[term])
        fate = "was taken out of" if is_dropped else f"is {other}, with other values, in"
        return theirs if shipped_wins else ours, [f"{label} was edited here, but {fate} {_THERE}"]
    if theirs is None:
        return None, []
    row, conflicts = merge_row(own.kind.fields, id, base, ours, theirs)
    conflicts = [each for each in conflicts if card_column(own) not in each.fields]
    overruled = {name: theirs[name] for each in conflicts for name in each.fields if shipped_wins}
    return {**(row or ours), **overruled}, [each.describe(label, _THERE) for each in conflicts]


def _edits(own: Deck, old: Row, new: Row | None) -> set[str]:
    """Names the printed fields in which a row has changed."""
    shared = old.keys() & (new or {}).keys() & {*own.kind.printed}
    return {name for name in shared if new and old[name] != new[name]}


def _known_already(catalog: Catalog, own: Deck, after: Deck) -> set[str]:
    """Finds the new shipped terms that the owner has written too, in the deck or an expansion."""
    new = after.without(own.by_id).rows
    kept = (
        row for row in own.rows if own.is_set_aside(row) or own.id_of(row) in after.in_play.by_id
    )
    known = [*kept, *(row for deck in catalog.family(own.name) for row in deck.rows)]
    pairs = matches_between(
        [*map(own.label_of, new)], [*map(own.label_of, known)], own.spec.language
    )
    return {own.id_of(new[index]) for index, _, _ in pairs}


def _on_whole_cards(own: Deck, after: Deck) -> Deck:
    """Evens out the cards where both sides' moves have met. The owner's pool stays as it is."""
    card, size = card_column(own), own.kind.rows_per_card
    waiting = {own.id_of(row) for row in own.pool}
    sizes = Counter(row[card] for row in after.rows)
    # An old term stays for each new one that was left out.
    lack = len(own.in_play.rows) - len(after.in_play.rows)
    dropped = own.in_play.without({*after.in_play.by_id, *waiting}).rows
    stay = sorted(dropped, key=lambda row: sizes[row[card]])[: max(lack, 0)]
    rows = dict(after.by_id) | {own.id_of(row): row for row in stay}
    sizes.update(row[card] for row in stay)
    numbers = {each.number for each in own.cards}
    for id, row in rows.items():
        is_newcomer = row[card] not in (None, own.by_id.get(id, {}).get(card))
        if is_newcomer and (sizes[row[card]] > size or row[card] not in numbers):
            sizes[row[card]] -= 1
            rows[id] = {**row, card: None}
    dealt = own.with_rows(row for id, row in rows.items() if id not in waiting or row[card])
    return own.with_rows((rows | dict(mend_changed(own, dealt).by_id)).values())
