"""Stored games, played through again so that their states can be read."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING
from zlib import crc32

from cardforge.model.errors import CardforgeError
from cardforge.play.config import GameConfig
from cardforge.play.match import AnyMatch, Match
from cardforge.play.playtest import AnyPlaytest, Overview, Playtest
from cardforge.plugins import plugin_names, plugin_of, referee_of
from cardforge.system.cache import code_checksum, read_cached, write_cached
from cardforge.workspace import Workspace

if TYPE_CHECKING:
    from cardforge.store.database.playtests import Playtests, SavedGame


def stored_games(ws: Workspace, game: str | None = None) -> Iterator[AnyPlaytest]:
    """Replays the stored games, oldest first. One that fails is named and left out."""
    if ws.root:
        yield from _replay_all(ws, playtest_store(ws).all(game))


def overviews(ws: Workspace, game: str | None = None) -> list[Overview]:
    """Sums up the stored games, oldest first. Only those that the cache lacks are replayed."""
    if ws.root is None:
        return []
    store, known = playtest_store(ws), {}
    referees = (f"games/{name}/referee" for name in plugin_names())
    code = b"".join(map(code_checksum, ("play", *referees)))
    name = f"playtests/{crc32(bytes(ws.root) + code):08x}"
    with suppress(ValueError):
        known = json.loads(read_cached(name))
    digests = store.digests()
    if new := {number for number, digest in digests.items() if digest not in known}:
        records = (each for each in store.all(first=min(new)) if each.number in new)
        known |= {digests[each.number]: each.overview() for each in _replay_all(ws, records)}
    current = {digest: known[digest] for digest in digests.values() if digest in known}
    if new or len(current) < len(known):
        write_cached(name, json.dumps(current).encode())
    return [each for each in current.values() if game in (None, each["game"])]


def _replay_all(ws: Workspace, records: Iterable["SavedGame"]) -> Iterator[AnyPlaytest]:
    for record in records:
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
