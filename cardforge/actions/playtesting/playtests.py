"""Stored games, played through again so that their states can be read."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from cardforge.model.errors import CardforgeError
from cardforge.play.config import GameConfig
from cardforge.play.match import AnyMatch, Match
from cardforge.play.playtest import AnyPlaytest, Playtest
from cardforge.plugins import plugin_of, referee_of
from cardforge.workspace import Workspace

if TYPE_CHECKING:
    from cardforge.store.database.playtests import Playtests, SavedGame


def stored_games(ws: Workspace, game: str | None = None) -> Iterator[AnyPlaytest]:
    """Replays the stored games, oldest first. One that fails is named and left out."""
    for record in playtest_store(ws).all(game) if ws.root else ():
        try:
            yield _replayed(record)
        except CardforgeError as error:
            ws.notify(f"warning: {error}")


def stored_game(ws: Workspace, number: int) -> AnyPlaytest:
    return _replayed(playtest_store(ws).numbered(number))


def playtest_store(ws: Workspace) -> "Playtests":
    from cardforge.store.database.playtests import Playtests

    return Playtests(ws.store.database)


def match_of(record: "SavedGame") -> AnyMatch:
    referee = referee_of(record.game)
    config = GameConfig.from_json(record.game, record.setup)
    if config.paper:
        referee = plugin_of(record.game).sheet_referee() or referee
    match = Match(referee(config))
    match.restore(record.actions)
    return match


def _replayed(record: "SavedGame") -> AnyPlaytest:
    try:
        return Playtest(record.number, record.uid, record.started, match_of(record))
    except CardforgeError as error:
        raise CardforgeError(f"stored game {record.number} cannot be replayed: {error}") from None
