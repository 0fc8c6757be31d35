"""`review`."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from cardforge.actions.editing.review import Review, save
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
from cardforge.model.catalog import Catalog
from cardforge.model.errors import CardforgeError
from cardforge.terminal.output import Aside, Output
from cardforge.workspace import Workspace


@command("review", example="activity-en category:sayings", explains_queries=True)
@deck_argument
@query_argument
@thesaurus_option
def review(deck_name: str, query: tuple[str, ...], thesaurus: Path | None) -> Output:
    """Step through the terms with suggested values, or those that match, the least certain first.

    The sitting is one change, which `undo` takes back. With --format json, only lists the terms.
    """
    workspace = current_workspace()
    if (earlier := save(workspace, deck_name)) and earlier.change:
        say(note(f"saved an interrupted sitting as change {earlier.change}"))
    catalog = workspace.store.read()
    sitting = Review(workspace, catalog, deck_name, query)
    rows = [sitting.deck.by_id[id] for id in sitting.queue]
    return Output(rows, _sit(workspace, catalog, sitting, thesaurus))


def _sit(
    workspace: Workspace, catalog: Catalog, sitting: Review, thesaurus: Path | None
) -> Iterator[str]:
    """Shows the screen, saves what was decided on it, and gives the lines of that change."""
    deck_name = sitting.deck.name
    if not sitting.queue:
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

    decks = [sitting.deck, *catalog.family(deck_name)]
    screen = ReviewScreen(sitting, Neighbours(workspace, decks, thesaurus))
    try:
        screen.run()
    finally:
        result = save(workspace, deck_name)
    if result is None:
        yield "Nothing changed."
        return
    if sitting.leaves_cards_to_mend():
        result.notes.append(
            f"`cardforge balance {deck_name} --apply` fills holes and evens the cards out"
        )
    output = change_output(result)
    yield from chain(output.text, map(Aside, output.messages))
