"""A deck's balance: its report, and dealing and mending, each as one change."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardforge.actions.checking.linting import run, unwaived
from cardforge.actions.editing.rows import matching
from cardforge.balance import dealing, mending
from cardforge.balance.shortages import shortages
from cardforge.balance.targets import Targets
from cardforge.checks.balance_summary import BalanceSummary, summarise
from cardforge.checks.lints import card_balance, counts, deck_balance
from cardforge.checks.scope import Scope
from cardforge.model.deck import Deck
from cardforge.model.fields import Value
from cardforge.model.progress import Progress, silent
from cardforge.workspace import Workspace


class Move(NamedTuple):
    id: str
    term: str
    source: Value
    """A card's number, or None for the pool."""
    target: Value


@dataclass(frozen=True)
class DealOutcome:
    deck: Deck
    moves: list[Move]
    new_cards: list[int]
    changed_cards: list[int]
    """Cards that were there before, so that their prints are outdated."""
    removed_cards: list[int]
    incomplete_cards: list[int]
    cards_off_target: list[int]
    shortages: list[str]


def outcome(before: Deck, after: Deck, accepted: Collection[int] = ()) -> DealOutcome:
    """Says how the cards have changed, and what is still amiss with any but the `accepted`."""
    column, size = str(after.kind.role("card")), after.kind.rows_per_card
    moves = [
        Move(id, after.label_of(row), source, row[column])
        for id, row in after.by_id.items()
        if (source := before.by_id.get(id, {}).get(column)) != row[column]
    ]
    old, new = ({card.number: card for card in deck.cards} for deck in (before, after))
    kept = (number for number in new if number in old)
    targets = Targets.of(after)
    judged = [card for card in after.cards if card.number not in accepted]
    missed = card_balance.misses(after, targets, judged) if targets else ()
    off_target = sorted({finding.card for finding in missed if finding.card is not None})
    lacking = shortages(after, targets) if targets and off_target else []
    return DealOutcome(
        deck=after,
        moves=moves,
        new_cards=sorted(new.keys() - old.keys()),
        changed_cards=[n for n in kept if old[n].fingerprint != new[n].fingerprint],
        removed_cards=sorted(old.keys() - new.keys()),
        incomplete_cards=[card.number for card in judged if len(card.rows) < size],
        cards_off_target=off_target,
        shortages=[each.message for each in lacking if each.spoils],
    )


def summary(workspace: Workspace, deck_name: str, query: Sequence[str] = ()) -> BalanceSummary:
    catalog = workspace.read()
    deck = catalog.deck(deck_name)
    if query:
        matching(deck.in_play, query)
    scope = Scope(catalog, deck, workspace.templates_dir)
    found = run(scope, [deck_balance.find])
    waived = {each.code for each in found} - {each.code for each in unwaived(catalog, found)}
    return summarise(deck, _accepted_cards(scope), waived, query)


def was_printed(workspace: Workspace, deck: Deck) -> bool:
    """Tells whether `print` or `build` has left the deck's PDF in its usual place."""
    return any((workspace.output_dir / deck.spec.game).rglob(f"{deck.name}.pdf"))


def deal(
    workspace: Workspace,
    deck_name: str,
    *,
    everything: bool = False,
    seed: int = 0,
    dry_run: bool = False,
    progress: Progress = silent,
) -> DealOutcome:
    with workspace.change(f"deal {deck_name}{' --all' if everything else ''}", dry_run) as draft:
        before = draft.deck(deck_name)
        taken = draft.taken_numbers(deck_name)
        after = dealing.deal(
            before, everything=everything, seed=seed, taken=taken, progress=progress
        )
        draft.put(after)
    return outcome(before, after)


def mend(
    workspace: Workspace,
    deck_name: str,
    *,
    seed: int = 0,
    dry_run: bool = False,
    progress: Progress = silent,
) -> DealOutcome:
    with workspace.change(f"balance {deck_name} --apply", dry_run) as draft:
        before = draft.deck(deck_name)
        Targets.required(before)
        accepted = _accepted_cards(Scope(draft, before, workspace.templates_dir))
        after = mending.mend(before, accepted=accepted, seed=seed, progress=progress)
        draft.put(after)
    return outcome(before, after, accepted)


def _accepted_cards(scope: Scope) -> set[int]:
    """Finds the cards that have faults, all of them waived."""
    if not scope.catalog.waivers(scope.deck.spec.game).rows:
        return set()
    findings = run(scope, [counts.find, card_balance.find])
    still_failing = {finding.card for finding in unwaived(scope.catalog, findings)}
    return {finding.card for finding in findings if finding.card} - still_failing
