"""Stored games: a set-up and a list of actions each, as JSON that only their referee reads."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select, update

from cardforge.model.errors import CardforgeError
from cardforge.store.database.connection import Database
from cardforge.store.database.files import to_json
from cardforge.store.database.schema import playtest_actions, playtests


@dataclass(frozen=True)
class SavedGame:
    uid: str
    """The same in every workspace that holds the game."""
    game: str
    started: str
    setup: Any
    actions: Sequence[Any]
    number: int = 0
    """This database's name for the game."""


@dataclass(frozen=True)
class MergedGames:
    """What became of some games, by their numbers here."""

    added: list[int] = field(default_factory=list)
    continued: list[int] = field(default_factory=list)
    """Here already, but played further elsewhere."""
    skipped: list[int] = field(default_factory=list)
    differing: list[int] = field(default_factory=list)
    """Played on differently in two places, and left as they are here."""


class Playtests:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self, game: str | None = None, first: int = 0) -> list[SavedGame]:
        """Reads the games, or one game's, from number `first` on."""
        own = [playtests.c.game == game] if game else []
        with self._database.reading() as connection:
            return _read(connection, playtests.c.number >= first, *own)

    def digests(self) -> dict[int, str]:
        """Gives, by number, a text that changes with anything in that game. It is quick."""
        actions = select(func.aggregate_strings(playtest_actions.c.action, ""))
        actions = actions.where(playtest_actions.c.playtest == playtests.c.number)
        query = select(playtests, actions.scalar_subquery()).order_by(playtests.c.number)
        with self._database.reading() as connection:
            rows = connection.execute(query).all()
        return {row.number: blake2b(repr(tuple(row)).encode()).hexdigest()[:24] for row in rows}

    def require(self, number: int) -> None:
        with self._database.reading() as connection:
            _require(connection, number)

    def numbered(self, number: int) -> SavedGame:
        with self._database.reading() as connection:
            _require(connection, number)
            return _read(connection, playtests.c.number == number)[0]

    def add(self, record: SavedGame) -> int:
        with self._database.transaction() as connection:
            return _add(connection, record)

    def revise(self, uid: str, setup: Any, had: int, keep: int, actions: Sequence[Any]) -> None:
        """Keeps the first `keep` of the `had` actions, and puts `actions` after them."""
        with self._database.transaction() as connection:
            number = connection.scalar(select(playtests.c.number).where(playtests.c.uid == uid))
            own = playtest_actions.c.playtest == number
            if number is None or connection.scalar(select(func.count()).where(own)) != had:
                raise CardforgeError("this game has been deleted, or played on elsewhere")
            connection.execute(delete(playtest_actions).where(own, playtest_actions.c.step >= keep))
            _append(connection, number, keep, actions)
            if setup is not None:
                _set_setup(connection, number, setup)

    def merge(self, records: Iterable[SavedGame]) -> MergedGames:
        """Takes each game once, and never changes an action that is stored."""
        merged = MergedGames()
        with self._database.transaction() as connection:
            for record in records:
                if not (known := _read(connection, playtests.c.uid == record.uid)):
                    merged.added.append(_add(connection, record))
                    continue
                number, had = known[0].number, len(known[0].actions)
                if not _agree(record, known[0]):
                    merged.differing.append(number)
                elif len(record.actions) > had:
                    _append(connection, number, had, record.actions[had:])
                    _set_setup(connection, number, record.setup)
                    merged.continued.append(number)
                else:
                    merged.skipped.append(number)
        return merged

    def delete(self, numbers: Iterable[int]) -> None:
        with self._database.transaction() as connection:
            for number in numbers:
                _require(connection, number)
                own = playtest_actions.c.playtest == number
                connection.execute(delete(playtest_actions).where(own))
                connection.execute(delete(playtests).where(playtests.c.number == number))


def _agree(first: SavedGame, second: SavedGame) -> bool:
    """Tells whether both are the same game, as far as the shorter goes."""
    length = min(len(first.actions), len(second.actions))

    def told(record: SavedGame) -> object:
        # A script that goes on with a game changes who played it.
        setup = {**record.setup, "source": None, "peoples_steps": None}
        return json.loads(to_json([record.game, setup, record.actions[:length]]))

    return told(first) == told(second)


def _require(connection: Connection, number: int) -> None:
    # Compared here, since a typed number may be too large for the database's integers.
    if number not in connection.scalars(select(playtests.c.number)).all():
        raise CardforgeError(f"there is no stored game {number}; `cardforge playtests` lists them")


def _read(connection: Connection, *conditions: Any) -> list[SavedGame]:
    steps = select(playtest_actions.c.playtest, playtest_actions.c.action).join(
        playtests, playtests.c.number == playtest_actions.c.playtest
    )
    actions = defaultdict(list)
    in_order = steps.where(*conditions).order_by(*playtest_actions.primary_key)
    for number, action in connection.execute(in_order).all():
        actions[number].append(action)
    games = connection.execute(select(playtests).where(*conditions).order_by(playtests.c.number))
    return [_record(row, actions[row.number]) for row in games]


def _record(row: Any, actions: list[str]) -> SavedGame:
    try:
        setup, steps = json.loads(row.setup), json.loads(f"[{','.join(actions)}]")
    except ValueError:
        raise CardforgeError(
            f"stored game {row.number} is damaged; `cardforge playtests delete {row.number}`"
        ) from None
    return SavedGame(row.uid, row.game, row.started, setup, steps, row.number)


def _add(connection: Connection, record: SavedGame) -> int:
    row = {"uid": record.uid, "game": record.game, "started": record.started}
    added = connection.execute(insert(playtests).values(**row, setup=to_json(record.setup)))
    assert added.inserted_primary_key
    number: int = added.inserted_primary_key[0]
    _append(connection, number, 0, record.actions)
    return number


def _append(connection: Connection, number: int, first: int, actions: Sequence[Any]) -> None:
    if actions:
        steps = enumerate(actions, first)
        rows = [{"playtest": number, "step": step, "action": to_json(each)} for step, each in steps]
        connection.execute(insert(playtest_actions), rows)


def _set_setup(connection: Connection, number: int, setup: Any) -> None:
    game = playtests.c.number == number
    connection.execute(update(playtests).where(game).values(setup=to_json(setup)))
