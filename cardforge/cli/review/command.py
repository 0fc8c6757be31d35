"""`review`."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from cardforge.actions.editing.review import Review
from cardforge.actions.editing.sittings import Sitting
from cardforge.cli.common import (
    at_terminal,
    command,
    current_workspace,
    deck_argument,
    note,
    query_argument,
    say,
    thesaurus_option,
)
from cardforge.cli.results import change_output
from cardforge.cli.settling import asker
from cardforge.model.catalog import Catalog
from cardforge.model.errors import CardforgeError
from cardforge.terminal.output import Aside, Output
from cardforge.workspace import Workspace


@command("review", example="activity-en category:sayings")
@deck_argument
@query_argument
@thesaurus_option
def review(deck_name: str, query: tuple[str, ...], thesaurus: Path | None) -> Output:
    """Step through the terms with suggested values, or those that match, the least certain first.

    The sitting is one change, which `undo` takes back. With --format json, only lists the terms.
    """
    workspace = current_workspace()
    for earlier in Sitting.interrupted(workspace, workspace.store.read().spec(deck_name).name):
        result = earlier.save(asker("deck", "sitting") if at_terminal() else None)
        if result.change:
            say(note(f"saved {earlier.owner}'s interrupted sitting as change {result.change}"))
        for message in result.notes:
            say(note(message))
    catalog = workspace.store.read()
    reviewing = Review(workspace, catalog, deck_name, query)
    rows = [reviewing.deck.by_id[id] for id in reviewing.queue]
    return Output(rows, _sit(workspace, catalog, reviewing, thesaurus))


def _sit(
    workspace: Workspace, catalog: Catalog, reviewing: Review, thesaurus: Path | None
) -> Iterator[str]:
    """Shows the screen, saves what was decided on it, and gives the lines of that change."""
    deck_name = reviewing.deck.name
    if not reviewing.queue:
        yield Aside(
            f"Nothing in {deck_name} is only suggested; a query picks other terms to review."
        )
        return
    if not at_terminal():
        raise CardforgeError(
            "review needs a terminal; --format json lists the terms that it would show"
        )
    from cardforge.actions.checking.nearest import Neighbours
    from cardforge.cli.review.screen import ReviewScreen

    decks = [reviewing.deck, *catalog.family(deck_name)]
    screen = ReviewScreen(reviewing, Neighbours(workspace, decks, thesaurus))
    try:
        screen.run()
    except BaseException:
        reviewing.sitting.save(None)
        raise
    result = reviewing.sitting.save(asker("deck", "sitting") if at_terminal() else None)
    if not (result.change or result.notes):
        yield "Nothing changed."
        return
    if reviewing.leaves_cards_to_mend():
        result.notes.append(
            f"`cardforge balance {deck_name} --apply` fills holes and evens the cards out"
        )
    output = change_output(result)
    yield from chain(output.text, map(Aside, output.messages))
