"""Stored games, played through again so that their states can be read."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from cardforge.games.match import Match
from cardforge.games.referee import referee_class
from cardforge.games.sitting import Sitting
from cardforge.model.errors import CardforgeError
from cardforge.workspace.core import Workspace

if TYPE_CHECKING:
    from cardforge.store.playtests import Playtests, Record


@dataclass(frozen=True)
class Playtest:
    """A stored game. `match.state` is where it stands, in its own game's terms.

    Activity's has `performances`, and `turns` whose `noteworthy` attempts include terms that were
    only flagged. Everest's has `outcome` and `position`, on `match.referee.setup.board`.
    """

    number: int
    uid: str
    started: str
    match: Match[Any]

    @property
    def sitting(self) -> Sitting:
        """Has the game's `source`, `players`, `decks` and `variants`."""
        return self.match.referee.sitting

    def overview(self) -> dict[str, Any]:
        sitting, match = self.sitting, self.match
        return {
            "number": self.number,
            "game": sitting.game,
            "started": self.started,
            "source": sitting.source,
            "players": sitting.players,
            "variants": sitting.variants,
            "decks": sitting.decks,
            "actions": len(match.steps),
            "over": match.is_over,
            "result": match.referee.standing(match.state),
        }


def stored_games(ws: Workspace, game: str | None = None) -> Iterator[Playtest]:
    """Oldest first; none outside a workspace. A game that no longer replays is named and left."""
    for record in shelf(ws).all(game) if ws.root else ():
        try:
            yield _replayed(record)
        except CardforgeError as error:
            ws.notify(f"warning: {error}")


def stored_game(ws: Workspace, number: int) -> Playtest:
    return _replayed(shelf(ws).numbered(number))


def shelf(ws: Workspace) -> "Playtests":
    from cardforge.store.playtests import Playtests

    return Playtests(ws.store.database)


def match_of(record: "Record") -> Match[Any]:
    match = Match(referee_class(record.game)(Sitting.from_json(record.game, record.setup)))
    match.restore(record.actions)
    return match


def _replayed(record: "Record") -> Playtest:
    try:
        return Playtest(record.number, record.uid, record.started, match_of(record))
    except CardforgeError as error:
        raise CardforgeError(f"stored game {record.number} cannot be replayed: {error}") from None
