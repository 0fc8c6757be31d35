"""Activity's score sheets, out and in."""

import json
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime
from hashlib import blake2b
from itertools import chain
from pathlib import Path

from cardforge.actions.playtesting.playtests import playtest_store, stored_games
from cardforge.games.activity.referee.cards import PlayedCard, cards_in_play, chosen_deck
from cardforge.games.activity.sheets import reading
from cardforge.games.activity.sheets.referee import NOTED, SheetRow
from cardforge.games.activity.tuning.focus import TURNS_AN_EVENING, by_what_they_teach
from cardforge.games.activity.tuning.seen_terms import SeenTerms
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, counted, quoted
from cardforge.model.fields import Field
from cardforge.model.files import read_bytes
from cardforge.model.terms import spelled
from cardforge.play.config import GameConfig
from cardforge.play.match import MOST_STEPS
from cardforge.play.sheets import ScoreSheets, SheetOrder, group_key, members_of
from cardforge.store.database.playtests import MergedGames, SavedGame
from cardforge.tables.formats.workbook import sheet_grids
from cardforge.tables.read import ReadOptions
from cardforge.terminal.output import Aside, Output, shortest
from cardforge.words.wording import ENGLISH, Wording
from cardforge.workspace import Workspace, bundled_folder

_StoredRow = tuple[int, SheetRow]
"""With its game's number."""
_MORE_THAN_AN_EVENING = 100
_ANY = "any group that --group may have named"
_COLUMNS = (
    Field("group"),
    Field("card", "integer"),
    Field("term"),
    Field("mode"),
    Field("points", "integer"),
    Field("seconds", "number"),
    Field("result", "choice", choices=reading.RESULTS),
    Field("verdict", "choice", choices=reading.VERDICTS),
    Field("note"),
)


class ActivitySheets(ScoreSheets):
    def __init__(self, ws: Workspace, deck: Deck) -> None:
        self._ws, self._deck = ws, deck

    def write(self, order: SheetOrder, path: Path) -> Output:
        deck = chosen_deck(self._ws.read(), self._deck.name)
        cards = cards_in_play([deck], order.cards, order.only)
        if order.focus:
            past = SeenTerms.of(stored_games(self._ws, "activity"))
            cards = by_what_they_teach(cards, [deck], past, members_of(order.group))
            cards = cards[:TURNS_AN_EVENING]
        cards.sort(key=lambda card: card.number)
        if path.suffix.lower() == ".pdf":
            self._print(deck, cards, order, path)
        else:
            _tabulate(deck, cards, order.group, path)
        numbers = [card.number for card in cards]
        lines = [f"{shortest(path)}: a score sheet for {counted(len(cards), 'card')}"]
        if order.focus:
            lines.append(f"Play these cards: {','.join(map(str, numbers))}")
        elif len(cards) > _MORE_THAN_AN_EVENING:
            advice = "An evening gets through about 80 cards; --cards or --focus chooses them."
            lines.append(Aside(advice))
        return Output({"file": str(path), "cards": numbers}, lines)

    def unsaved(self, path: Path) -> str | None:
        with suppress(CardforgeError):
            deck, data = self._deck, read_bytes(path)
            if _is_blank_pdf(data, path):
                return None
            table = reading.sheet_table(data, str(path), deck, ReadOptions(deck.spec.language))
            rows = [record.values for record in table.records]
            if table.problems or table.unused_columns or len(sheet_grids(data, str(path))) > 1:
                return "more than a score sheet's import takes"
            if all("result" in row and reading.is_bare(row) for row in rows):
                return None
            groups = reading.rows_by_group(table, str(path), deck, _ANY, lambda _: None)
            stored = self._stored()
            stored[group_key([_ANY])] = list(chain(*stored.values()))
            is_lacking = any(_new(rows, stored[group_key(who)]) for who, rows in groups.items())
            return "rows that `playtests import` has not taken in" if is_lacking else None
        return "something other than a blank or imported score sheet"

    def take_in(self, path: Path, options: ReadOptions, group: str) -> Output:
        """Stores each group's new rows as one game, so a sheet may grow."""
        store, deck, stored = playtest_store(self._ws), self._deck, self._stored()
        options = options._replace(language=deck.spec.language)
        table = reading.sheet_table(read_bytes(path), str(path), deck, options)
        groups = reading.rows_by_group(table, str(path), deck, group, self._ws.notify)
        records, skipped, started = [], set(), datetime.now(UTC).isoformat(timespec="seconds")
        for players, rows in groups.items():
            if len(rows) > MOST_STEPS:
                raise CardforgeError(f"{path}: past the limit of {MOST_STEPS:,} rows a group")
            earlier = stored[key := group_key(players)]
            if new := _new(rows, earlier):
                self._warn_of_repeats(new, earlier)
                actions = [[NOTED, *row] for row in new]
                uid = blake2b(json.dumps([sorted(key), actions]).encode(), digest_size=16)
                setup = GameConfig("activity", players, decks=(deck.name,), paper=True).to_json()
                records.append(SavedGame(uid.hexdigest(), "activity", started, setup, actions))
            else:
                skipped |= {number for number, _ in earlier}
        merged = MergedGames(store.merge(records).added, skipped=sorted(skipped))
        taken = sum(len(record.actions) for record in records)
        known = sum(map(len, groups.values())) - taken
        whose = f" of {counted(len(merged.added), 'group')}" if merged.added else ""
        rest = f"; {known:,} here already" if known else ""
        figures = asdict(merged) | {"rows": taken, "known_rows": known}
        return Output(figures, [f"Imported {counted(taken, 'row')}{whose}{rest}."])

    def _stored(self) -> dict[frozenset[str], list[_StoredRow]]:
        """Lists the rows that each group has handed in."""
        rows: dict[frozenset[str], list[_StoredRow]] = defaultdict(list)
        for game in stored_games(self._ws, "activity"):
            if game.config.paper:
                own = ((game.number, SheetRow(*step.action.values)) for step in game.match.steps)
                rows[group_key(game.config.players)].extend(own)
        return rows

    def _warn_of_repeats(self, new: list[SheetRow], earlier: list[_StoredRow]) -> None:
        terms = {row.term.id for row in new}
        if again := [(number, row) for number, row in earlier if row.term.id in terms]:
            number, row = again[0]
            how_many = counted(len({row.term.id for _, row in again}), "term")
            self._ws.notify(
                f"warning: this group has handed in {how_many} before, such as "
                f"{quoted(spelled(row.term.split))}, and only a first time counts. To correct a "
                f"sheet, run `cardforge playtests delete {number}`, and import it again"
            )

    def _print(
        self, deck: Deck, cards: Sequence[PlayedCard], order: SheetOrder, path: Path
    ) -> None:
        from cardforge.actions.printing.settings import print_options
        from cardforge.games.activity.sheets.pages import SheetPages
        from cardforge.kit.artwork import Artwork
        from cardforge.printing.pdf.document import write_pdf

        ws, language = self._ws, deck.spec.language or ENGLISH
        folders = [ws.templates_dir, bundled_folder() / "templates"]
        art = Artwork(folders, ws.declared().game(deck.spec.game), language, low_ink=True)
        say = Wording("cardforge.games.activity", language, folders[0].parent / "content/activity")
        paper = print_options(ws, deck.name, paper=order.paper).paper
        pages = SheetPages(art, say, paper).pages(deck.spec.printed_name, cards, order.group)
        write_pdf(path, pages, f"{deck.spec.printed_name}: {say('sheet.title')}", language=language)


def _new(rows: list[SheetRow], earlier: list[_StoredRow]) -> list[SheetRow]:
    """Tells new rows by what was noted, since their cards and points may have changed."""
    known = {row.noted for _, row in earlier}
    return [row for row in rows if row.noted not in known]


def _tabulate(deck: Deck, cards: Sequence[PlayedCard], group: str, path: Path) -> None:
    from cardforge.tables.export import write_cells

    if path.suffix.lower() not in (".xlsx", ".csv", ".tsv"):
        raise CardforgeError(f"{path}: end the name in .pdf, .xlsx or .csv")
    to_fill = [None] * 4
    rows = [
        [group or None, card.number, spelled(term.split), term.mode, term.points or None, *to_fill]
        for card in cards
        for term in card.terms
    ]
    write_cells(path, deck.name, _COLUMNS, rows)


def _is_blank_pdf(data: bytes, path: Path) -> bool:
    """Tells our own from a scan, from one with a viewer's notes, and from the record of a box."""
    from cardforge.printing.pdf.manifest import read_manifests

    if b"/Creator (cardforge)" not in data or b"/Annots" in data or data.count(b"%%EOF") != 1:
        return False
    with suppress(CardforgeError):
        return not read_manifests(path)
    return True
