"""Repairing what the checks find, as one change."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from cardforge.balance.mending import mend
from cardforge.checks.findings import Finding, Fix, card_of
from cardforge.checks.lints import duplicates
from cardforge.checks.waivers import against_of
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck
from cardforge.model.fields import Row, as_text
from cardforge.model.terms import spelled
from cardforge.words.replacing import reopened
from cardforge.workspace import Workspace


def fix(
    workspace: Workspace,
    check: Callable[[Catalog], list[Finding]],
    summary: str,
    safe_repairs: bool,
    drop_duplicates: bool,
    against: Sequence[str],
) -> tuple[list[Finding], list[Finding]]:
    """Repairs what it may, and gives the findings that it repaired and those that remain."""
    with workspace.change(summary) as draft:
        findings = check(draft)
        fixed = [finding for finding in findings if finding.fix and safe_repairs]
        if drop_duplicates:
            fixed += _dropping(draft, findings, against)
        repairs: defaultdict[str, dict[str, Row | None]] = defaultdict(dict)
        for finding in fixed:
            for id, values in finding.fix.items():
                # Of two repairs of one row the graver stands, unless the row is to go.
                if values is None or id not in repairs[finding.deck]:
                    repairs[finding.deck][id] = values
        for name, repair in repairs.items():
            draft.put(_repaired(draft.deck(name), repair))
    return fixed, check(workspace.read()) if fixed else findings


def _dropping(catalog: Catalog, findings: list[Finding], bases: Sequence[str]) -> list[Finding]:
    """Gives the duplicates, each with the fix that drops its repeats.

    A base never loses a term to another deck, and of two expansions the later one does.
    """

    def keeps(name: str, other: str | None) -> bool:
        if other is None or other == catalog.spec(name).extends:
            return False
        is_sibling = catalog.spec(name).extends and other not in bases
        order = list(catalog.specs)
        return name in bases or bool(is_sibling and order.index(name) < order.index(other))

    return [
        replace(finding, fix=duplicates.surplus(catalog.deck(finding.deck), finding))
        for finding in findings
        if finding.code == duplicates.DUPLICATE.name
        and not keeps(finding.deck, against_of(finding.subject))
    ]


def _repaired(deck: Deck, values: Fix) -> Deck:
    """Applies a fix. Cards that lose a row close ranks; the others may be printed already."""
    removed = {id for id, new in values.items() if new is None}
    holed = {card_of(deck, deck.by_id[id]) for id in removed} - {None}
    updates = {id: _judged_anew(deck, deck.by_id[id], new) for id, new in values.items() if new}
    deck = deck.updated(updates).without(removed)
    if not holed:
        return deck
    return mend(deck, accepted={card.number for card in deck.cards if card.number not in holed})


def _judged_anew(deck: Deck, row: Row, repair: Row) -> Row:
    """Treats a term that was typed over in the deck's file, as its old split shows, as replaced."""
    term, split = deck.kind.role("term"), deck.kind.role("split")
    if not (term and split and split in repair and row[split] and term not in repair):
        return repair
    return reopened(deck.spec, {**row, term: spelled(as_text(row[split]))}, {**row, **repair})
