"""Keeps cards with errors off paper: the quick part of `check`, run before anything is drawn."""

from collections.abc import Iterator, Sequence

from cardforge.checks.findings import Finding
from cardforge.checks.lints import PREFLIGHT, load_lints
from cardforge.checks.scope import Scope
from cardforge.checks.waivers import Waivers
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Card, Deck
from cardforge.model.errors import FailedCheck
from cardforge.plugins import plugin_of
from cardforge.workspace import Workspace


def preflight(
    workspace: Workspace, catalog: Catalog, deck: Deck, cards: Sequence[Card], draft: bool
) -> None:
    """Raises FailedCheck if these cards have errors. For a draft, it only tells of them."""
    if not (errors := _errors(workspace, catalog, deck, cards)):
        return
    lines = workspace.content_folder.lines(deck.spec)
    failure = FailedCheck(list(_worded(errors, lines)))
    if not draft:
        raise failure
    for line in failure.lines:
        workspace.notify(f"warning: {line}")


def _errors(
    workspace: Workspace, catalog: Catalog, deck: Deck, cards: Sequence[Card]
) -> list[Finding]:
    """Finds the errors of these cards and, if they are all, of the deck. The pool has no say."""
    is_whole = len(cards) == len(deck.cards)
    ids = None if is_whole else {deck.id_of(row) for card in cards for row in card.rows}
    dealt, *family = map(_dealt, [deck, *(catalog.family(deck.name) if deck.spec.extends else ())])
    scope = Scope(catalog, dealt, workspace.templates_dir, family, ids, only_errors=True)
    errors = [
        finding
        for lint in (*load_lints(PREFLIGHT), *plugin_of(deck.spec.game).lints())
        for finding in lint.find(scope)
        if finding.severity == "error"
        and finding.deck == deck.name
        and (ids is None or not ids.isdisjoint(finding.ids))
    ]
    if not errors:
        return []
    waivers = Waivers(catalog.waivers(deck.spec.game))
    return [error for error in dict.fromkeys(errors) if not waivers.covers(error)]


def _dealt(deck: Deck) -> Deck:
    return deck.in_play.without({*map(deck.id_of, deck.pool)}) if deck.pool else deck.in_play


def _worded(errors: Sequence[Finding], lines: dict[str, int]) -> Iterator[str]:
    """Gives a line for each error, and each cure once."""
    told = {""}
    for error in errors:
        line = lines.get(error.ids[0]) if error.ids else None
        cure = error.cure.replace("DECK", error.deck)
        place = f"{error.file}:{line}" if line else error.file
        yield f"{place}: {error.code}: {error.message}{'' if cure in told else f'; {cure}'}"
        told.add(cure)
