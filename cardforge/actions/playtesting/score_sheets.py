"""Score sheets for tables without a computer, and what comes back on them."""

import hashlib
import json
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from cardforge.actions.playtesting.playtests import playtest_store, stored_games
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError
from cardforge.play.config import GameConfig
from cardforge.play.match import MOST_STEPS, as_stored
from cardforge.play.referee import Action
from cardforge.play.sheets import ScoreSheets, group_key, members_of
from cardforge.plugins import plugin_names, plugin_of
from cardforge.store.database.playtests import MergedGames, SavedGame
from cardforge.tables.read import ReadOptions
from cardforge.workspace import Workspace


@dataclass(frozen=True)
class ImportedSheet(MergedGames):
    """Each group's new rows are one stored game."""

    rows: int = 0
    known_rows: int = 0


def import_sheet(
    ws: Workspace, deck_name: str, path: Path, options: ReadOptions, group: str
) -> ImportedSheet:
    """Takes only the rows that a group has not handed in before, so a sheet may grow."""
    store, deck = playtest_store(ws), ws.read().deck(deck_name)
    game, sheets = sheets_for(ws, deck)
    options = options._replace(language=deck.spec.language)
    groups: dict[frozenset[str], tuple[tuple[str, ...], list[Action]]] = {}
    for name, rows in sheets.read(deck, path, options, group).items():
        groups.setdefault(group_key(members_of(name)), (members_of(name), []))[1].extend(rows)
    earlier = defaultdict(list)
    for each in stored_games(ws, game):
        if each.config.paper:
            earlier[group_key(each.config.players)].append(each)
    records, skipped, started = [], [], datetime.now(UTC).isoformat(timespec="seconds")
    for key, (players, rows) in groups.items():
        if len(rows) > MOST_STEPS:
            raise CardforgeError(f"{path}: past the limit of {MOST_STEPS:,} rows a group")
        new = sheets.new_rows(rows, earlier[key])
        if not new:
            skipped += [each.number for each in earlier[key]]
            continue
        actions = [*map(as_stored, new)]
        uid = hashlib.blake2b(
            json.dumps([sorted(key), actions]).encode(), digest_size=16
        ).hexdigest()
        setup = GameConfig(game, players, decks=(deck.name,), paper=True).to_json()
        records.append(SavedGame(uid, game, started, setup, actions))
    added, taken = store.merge(records).added, sum(len(record.actions) for record in records)
    known = sum(len(rows) for _, rows in groups.values()) - taken
    return ImportedSheet(added, skipped=skipped, rows=taken, known_rows=known)


def sheets_for(ws: Workspace, deck: Deck) -> tuple[str, ScoreSheets]:
    """Finds the sheets that suit a deck, and their game, which need not be the deck's."""
    for game in (deck.spec.game, *plugin_names()):
        if (sheets := plugin_of(game).score_sheets(ws)) and sheets.suits(deck):
            return game, sheets
    raise CardforgeError(
        f"{deck.name} has no terms with modes and points, so it has no score sheet"
    )
