"""Stored games in a file, to carry them between workspaces. docs/scripts.md has the format."""

import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, TypedDict

from msgspec import Meta

from cardforge.actions.playtesting.playtests import match_of, overviews, playtest_store
from cardforge.model.errors import CardforgeError, counted, quoted
from cardforge.model.files import read_bytes, write_bytes
from cardforge.model.limits import MAX_FILE_BYTES
from cardforge.play.stored import Text, checked
from cardforge.store.database.playtests import MergedGames, SavedGame
from cardforge.tables.encoding import decode
from cardforge.workspace import Workspace

FORMAT = "cardforge-playtests"
VERSION = 3


class _Game(TypedDict):
    uid: Annotated[Text, Meta(min_length=1, max_length=32)]
    game: Text
    started: Text
    setup: Any
    actions: list[Any]


def export_games(ws: Workspace, path: Path, numbers: Sequence[int] = ()) -> int:
    """Writes those games, or all, one a line. Gives how many."""
    games = playtest_store(ws)
    records = [games.numbered(n) for n in dict.fromkeys(numbers)] if numbers else games.all()
    lines = (
        json.dumps({key: getattr(record, key) for key in _Game.__annotations__}, ensure_ascii=False)
        for record in records
    )
    head = f'{{"format": "{FORMAT}", "version": {VERSION}, "games": [\n'
    data = (head + ",\n".join(lines) + "\n]}\n").encode()
    if len(data) > MAX_FILE_BYTES:
        raise CardforgeError(f"{path}: would be past the limit of 50 MB a file; name fewer games")
    write_bytes(path, data)
    return len(records)


def holds_games(path: Path) -> bool:
    """Tells whether this is an export, as against a score sheet."""
    return FORMAT.encode() in read_bytes(path).replace(b"\0", b"")


def import_games(ws: Workspace, path: Path) -> MergedGames:
    """Imports all games or none: every one must replay."""
    records = []
    for number, entry in enumerate(_games_in(path), 1):
        try:
            records.append(_record(entry))
        except CardforgeError as error:
            raise CardforgeError(f"{path}: game {number}: {error}; nothing was imported") from None
    merged = playtest_store(ws).merge(records)
    overviews(ws)  # So that the next list is quick.
    for number in merged.differing:
        ws.notify(
            f"warning: game {number} went another way in {path}, and stays as it is here; "
            f"to take the file's, first run `cardforge playtests delete {number}`"
        )
    return merged


def unsaved_games(ws: Workspace, path: Path) -> str | None:
    """Words what a file holds beyond games that are stored here, at least as far."""
    try:
        games = [checked(entry, _Game, "the game") for entry in _games_in(path)]
    except CardforgeError:
        return "something other than exported playtests"
    here = {each.uid: each.actions for each in playtest_store(ws).all()}
    lacking = sum(
        each["uid"] not in here or here[each["uid"]][: len(each["actions"])] != each["actions"]
        for each in games
    )
    return f"{counted(lacking, 'game')} that this workspace lacks" if lacking else None


def _games_in(path: Path) -> list[Any]:
    is_sheet = path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
    if is_sheet and not holds_games(path):
        raise CardforgeError(f"{path}: for a score sheet, name its deck with --deck DECK")
    text, _ = decode(read_bytes(path), str(path), wanted="JSON")
    try:
        top = json.loads(text)
    except json.JSONDecodeError as error:
        raise CardforgeError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        top = None
    if not isinstance(top, dict) or top.get("format") != FORMAT:
        raise CardforgeError(f"{path}: not a file from `cardforge playtests export`")
    if not 1 <= (version := checked(top.get("version"), int, f"{path}: version")) <= VERSION:
        raise CardforgeError(
            f"{path}: has version {version}, and this cardforge reads 1 to {VERSION}; "
            "upgrade cardforge"
        )
    return list(checked(top.get("games"), list, f"{path}: games"))


def _record(entry: object) -> SavedGame:
    record = SavedGame(**checked(entry, _Game, "the game"))
    try:
        started = datetime.fromisoformat(record.started).astimezone().astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        raise CardforgeError(f"started is {quoted(record.started)}, which is not a time") from None
    # Only what the referee has read is kept, not whatever else the file holds.
    setup = match_of(record).referee.config.to_json()
    return replace(record, started=started.isoformat(timespec="seconds"), setup=setup)
