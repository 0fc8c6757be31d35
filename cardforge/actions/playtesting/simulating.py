"""Setting bots to play a workspace's games, and another workspace's on the same seeds."""

import re
import shlex
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from cardforge.actions.editing.tracks import with_stars_numbered
from cardforge.actions.playtesting.playing import play_warnings
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, quoted
from cardforge.play.batches import play_many
from cardforge.play.simulation import GAMES_A_ROW, USUAL_GAMES, Run, Simulation
from cardforge.workspace import Workspace, is_workspace

Trial = TypeVar("Trial", bound=Callable[[int], Any])
"""Plays the game of a number, and gives what came of it."""
S = TypeVar("S")

_ASSIGNMENT = re.compile(r"\w[\w -]*=")


def run_trials(
    catalog: Catalog,
    trials_of: Callable[[Catalog], list[Trial]],
    summary: Callable[[Trial, Sequence[Any]], S],
    run: Run,
    unchanged: Catalog | None = None,
) -> Simulation[S]:
    """Compares with `unchanged`, or else with the workspace that `run` names."""
    ours = trials_of(catalog)
    trials = ours + (trials_of(unchanged) if unchanged else _other_trials(run.against, trials_of))
    games = run.games or (USUAL_GAMES if len(ours) == 1 else GAMES_A_ROW)
    summaries = list(map(summary, trials, play_many(trials, games, run.jobs, run.progress)))
    return Simulation(summaries[: len(ours)], summaries[len(ours) :], run.against)


def warn_of_findings(ws: Workspace, catalog: Catalog, decks: Iterable[Deck]) -> None:
    for warning in play_warnings(ws, catalog, [deck.name for deck in decks]):
        ws.notify(f"warning: {warning}")


def _other_trials(folder: Path | None, trials_of: Callable[[Catalog], list[S]]) -> list[S]:
    """Sets up trials from the other workspace's files, so that nothing is written there."""
    if folder is None:
        return []
    if not is_workspace(folder):
        raise CardforgeError(f"{folder}: not a workspace; --against needs a folder with content/")
    try:
        return trials_of(Workspace(folder).declared())
    except CardforgeError as error:
        raise CardforgeError(*(f"in {folder}: {line}" for line in error.lines)) from None


class TriedChange(NamedTuple):
    typed: str
    rows: int
    """How many it changes."""


def with_deck(catalog: Catalog, deck: Deck) -> Catalog:
    return Catalog(
        catalog.games,
        lambda spec: (deck if spec.name == deck.name else catalog.deck(spec.name)).rows,
    )


def with_changes(
    catalog: Catalog, changes: Iterable[str], played: Collection[str]
) -> tuple[Catalog, list[TriedChange]]:
    """Tries changes in turn, each worded as for `set`. `played` names the decks in use."""
    tried = []
    for typed in changes:
        try:
            deck = _changed(catalog, typed, played)
        except CardforgeError as error:
            raise CardforgeError(f"--set {quoted(typed)}: {error}") from None
        pairs = zip(catalog.deck(deck.name).rows, deck.rows, strict=True)
        tried.append(TriedChange(typed, sum(old != new for old, new in pairs)))
        catalog = with_deck(catalog, deck)
    return catalog, tried


def _changed(catalog: Catalog, typed: str, played: Collection[str]) -> Deck:
    # Editing loads the database, which a plain simulation does without.
    from cardforge.actions.editing.rows import Assignments, matching

    try:
        name, *words = shlex.split(typed) or [""]
    except ValueError:
        raise CardforgeError("a quotation mark is not closed") from None
    assignments = [word for word in words if _ASSIGNMENT.match(word)]
    query = [word for word in words if word not in assignments]
    if not (query and assignments):
        raise CardforgeError('write it as "DECK QUERY FIELD=VALUE", all in one pair of quotes')
    deck = catalog.deck(name)
    if deck.name not in played:
        raise CardforgeError(f"this game is played with {', '.join(played)}, not with {name}")
    values, rows = Assignments(deck.kind, assignments).values_for({}), matching(deck, query)
    if lacking := deck.kind.lacking({**rows[0], **values}):
        raise CardforgeError(f"{lacking[0]} cannot be empty")
    changed = deck.updated({deck.id_of(row): values for row in rows})
    if len(changed.by_id) < len(deck.by_id) or values.get(deck.kind.key, 0) is None:
        raise CardforgeError(f"each row of {name} needs a {deck.kind.key} of its own")
    return with_stars_numbered(deck, changed)
