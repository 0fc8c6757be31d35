"""Setting bots to play a workspace's games, and another workspace's on the same seeds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from cardforge.games.activity import rules as activity_rules
from cardforge.games.activity import simulation as activity
from cardforge.games.activity.calibration import fitted_model
from cardforge.games.activity.cards import cards_of, chosen_deck
from cardforge.games.activity.evidence import Evidence
from cardforge.games.activity.guess_times import ASSUMED, GuessTimes
from cardforge.games.batches import play_many
from cardforge.games.everest import setup as everest_setup
from cardforge.games.everest import simulation as everest
from cardforge.games.referee import referee_class
from cardforge.games.sitting import Sitting
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError
from cardforge.model.progress import Progress, silent
from cardforge.workspace.calibrating import evidence_for
from cardforge.workspace.core import Workspace, is_workspace
from cardforge.workspace.playing import play_warnings

USUAL_GAMES, MOST_GAMES = 1_000, 1_000_000

S = TypeVar("S")


@dataclass(frozen=True)
class Run:
    games: int
    against: Path | None = None
    jobs: int = 1
    """Processes to play in. Above 1, a calling script needs its `__main__` guard."""
    progress: Progress = silent
    warn: bool = True
    """Whether to name the findings that bear on play."""


@dataclass(frozen=True)
class Simulation(Generic[S]):
    ours: list[S]
    """One summary for each sitting."""
    theirs: list[S]
    """The same in the other workspace, if there is one."""


@dataclass(frozen=True)
class ActivitySimulation(Simulation[activity.Summary]):
    evidence: Evidence
    fitted: GuessTimes | None


def simulate_everest(
    ws: Workspace, sittings: Sequence[Sitting], bot: str, run: Run
) -> Simulation[everest.Summary]:
    _check(sittings)

    def tables_of(catalog: Catalog) -> list[everest.Table]:
        return [
            everest.Table(
                everest_setup.from_catalog(catalog, len(each.players), each.variants, each.decks),
                bot,
                each.seed,
                each.hidden,
            )
            for each in sittings
        ]

    catalog = ws.read_for_printing()
    tables = tables_of(catalog) + _other_tables(run.against, tables_of)
    if run.warn:
        _warn(ws, catalog, everest_setup.chosen_decks(catalog, sittings[0].decks).values())
    played = play_many(tables, run.games, run.jobs, run.progress)
    summaries = list(map(everest.Summary, tables, played))
    return Simulation(summaries[: len(sittings)], summaries[len(sittings) :])


def simulate_activity(ws: Workspace, sittings: Sequence[Sitting], run: Run) -> ActivitySimulation:
    """The sittings share one deck. Both workspaces play with this one's guess times."""
    _check(sittings)
    if len(names := sittings[0].decks) > 1:
        raise CardforgeError("Activity is played with one deck")
    catalog = ws.read()
    deck = chosen_deck(catalog, names[0] if names else None)
    evidence = evidence_for(ws, deck)
    fitted = fitted_model(evidence)

    def tables_of(catalog: Catalog) -> list[activity.Table]:
        cards = cards_of(chosen_deck(catalog, deck.name))
        return [
            activity.Table(
                activity_rules.Setup(len(each.players), "two-minute" in each.variants),
                cards,
                fitted or ASSUMED,
                each.seed,
            )
            for each in sittings
        ]

    tables = tables_of(catalog) + _other_tables(run.against, tables_of)
    if run.warn:
        _warn(ws, catalog, [deck])
    played = play_many(tables, run.games, run.jobs, run.progress)
    summaries = list(map(activity.Summary, tables, played))
    ours, theirs = summaries[: len(sittings)], summaries[len(sittings) :]
    return ActivitySimulation(ours, theirs, evidence, fitted)


def _check(sittings: Sequence[Sitting]) -> None:
    for sitting in sittings:
        referee_class(sitting.game).check(sitting)


def _warn(ws: Workspace, catalog: Catalog, decks: Iterable[Deck]) -> None:
    for warning in play_warnings(ws, catalog, [deck.name for deck in decks]):
        ws.notify(f"warning: {warning}")


def _other_tables(folder: Path | None, tables_of: Callable[[Catalog], list[S]]) -> list[S]:
    """From the other workspace's files, so that nothing is written there."""
    if folder is None:
        return []
    if not is_workspace(folder):
        raise CardforgeError(f"{folder}: not a workspace; --against needs a folder with content/")
    try:
        return tables_of(Workspace(folder).declared())
    except CardforgeError as error:
        raise CardforgeError(*(f"in {folder}: {line}" for line in error.lines)) from None
