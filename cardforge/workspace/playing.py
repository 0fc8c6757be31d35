"""Starting and resuming games, and keeping them as they are played."""

import uuid
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from cardforge.checks.findings import SEVERITIES, Finding
from cardforge.checks.lints import LINTS, counts
from cardforge.checks.scope import Scope
from cardforge.games.match import Match, Step, as_stored
from cardforge.games.referee import referee_class
from cardforge.games.script import run_script
from cardforge.games.sitting import PEOPLE, SCRIPT, Sitting
from cardforge.model.catalog import Catalog
from cardforge.model.errors import CardforgeError
from cardforge.workspace import checking
from cardforge.workspace.core import Workspace
from cardforge.workspace.playtests import Playtest, shelf, stored_game, stored_games

_MOST_WARNINGS = 8


class Table:
    """A live game, which `save` brings into step with the database."""

    def __init__(self, ws: Workspace, match: Match[Any], stored: Playtest | None = None) -> None:
        self.match = match
        self.number = stored.number if stored else None
        self.warnings: list[str] = []
        self._ws = ws
        self._uid = stored.uid if stored else uuid.uuid4().hex
        self._saved: list[Step[Any]] = list(match.steps)
        self._saved_sitting = match.referee.sitting

    def play_script(self, text: str, source: str) -> None:
        """The lines before an illegal one are kept, like those of any game."""
        match = self.match
        match.run_bots()
        before = list(match.steps)
        try:
            run_script(match, text, source)
        finally:
            if match.steps != before:
                match.referee.sitting = replace(match.referee.sitting, source=SCRIPT)
                self.save()
        self.save()

    def save(self) -> None:
        if self._ws.root is None:
            return
        from cardforge.store.playtests import Record

        sitting, steps = self.match.referee.sitting, self.match.steps
        keep = sum(old is new for old, new in zip(self._saved, steps, strict=False))
        actions = [as_stored(step.action) for step in steps[keep:]]
        if self.number is None:
            started = datetime.now(UTC).isoformat(timespec="seconds")
            record = Record(self._uid, sitting.game, started, sitting.to_json(), actions)
            self.number = shelf(self._ws).add(record)
        elif actions or keep < len(self._saved):
            setup = None if sitting is self._saved_sitting else sitting.to_json()
            shelf(self._ws).revise(self._uid, setup, len(self._saved), keep, actions)
        self._saved, self._saved_sitting = list(steps), sitting

    def prepare(self, catalog: Catalog, warnings: Iterable[str] = ()) -> None:
        self.warnings = [*warnings, *self.match.referee.prepare(catalog, self._tested)]
        for warning in self.warnings:
            self._ws.notify(f"warning: {warning}")
        self.match.settle()

    def _tested(self) -> Iterator[Any]:
        for playtest in stored_games(self._ws, self.match.referee.sitting.game):
            if playtest.sitting.source == PEOPLE and playtest.uid != self._uid:
                yield playtest.match.state


def new_table(ws: Workspace, sitting: Sitting) -> Table:
    referee = referee_class(sitting.game)
    referee.check(sitting)
    catalog = ws.read()
    sitting = referee.furnish(sitting, catalog)
    table = Table(ws, Match(referee(sitting)))
    unkept = [] if ws.root else ["outside a workspace no game is kept; `cardforge init` makes one"]
    table.prepare(catalog, unkept + play_warnings(ws, catalog, sitting.decks))
    return table


def play_warnings(ws: Workspace, catalog: Catalog, decks: Iterable[str]) -> list[str]:
    """The gravest of the findings that bear on play: the counts, and the game's own."""
    found: list[Finding] = []
    for deck in map(catalog.deck, decks):
        own = [lint for lint in checking.lints_for(deck.spec.game) if lint not in LINTS]
        found += checking.run(Scope(catalog, deck, ws.templates_dir), [*own, counts])
    found = checking.unwaived(catalog, list(dict.fromkeys(found)))
    found.sort(key=lambda finding: SEVERITIES.index(finding.severity))
    lines = [f"{finding.deck}: {finding.message}" for finding in found]
    if len(lines) > _MOST_WARNINGS:
        return [*lines[:_MOST_WARNINGS], "`cardforge check` lists more"]
    return lines


def resumed_table(ws: Workspace, game: str | None, number: int | None, by_script: bool) -> Table:
    """Game `number`, or the latest unfinished one; people come back to their own before a trial."""
    catalog = ws.read()
    if number is None:
        unfinished = [each for each in stored_games(ws, game) if not each.match.is_over]
        if not unfinished:
            which = f"game of {game}" if game else "game"
            raise CardforgeError(f"there is no unfinished {which} to resume")
        own = [each for each in unfinished if not by_script and each.sitting.source != SCRIPT]
        stored = (own or unfinished)[-1]
    else:
        stored = stored_game(ws, number)
    if game not in (None, stored.sitting.game):
        raise CardforgeError(f"game {number} is one of {stored.sitting.game}, not of {game}")
    table = Table(ws, stored.match, stored)
    try:
        table.prepare(catalog)
    except CardforgeError as error:
        raise CardforgeError(f"game {stored.number} cannot go on: {error}") from None
    return table
