"""Activity's score sheets, out and in."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cardforge.actions.playtesting.playtests import stored_games
from cardforge.games.activity.referee.cards import PlayedCard, cards_in_play, chosen_deck
from cardforge.games.activity.sheets import reading
from cardforge.games.activity.sheets.referee import SheetRow
from cardforge.games.activity.tuning.evidence import has_timed_terms, peoples_games
from cardforge.games.activity.tuning.focus import TURNS_AN_EVENING, by_what_they_teach
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, counted, quoted
from cardforge.model.fields import Field
from cardforge.model.files import read_bytes
from cardforge.model.terms import spelled
from cardforge.play.playtest import AnyPlaytest
from cardforge.play.referee import Action
from cardforge.play.sheets import ScoreSheets, SheetOrder, group_key, members_of
from cardforge.tables.formats.workbook import sheet_grids
from cardforge.tables.read import ReadOptions
from cardforge.words.wording import ENGLISH, Wording
from cardforge.workspace import Workspace, bundled_folder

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
    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    def suits(self, deck: Deck) -> bool:
        return has_timed_terms(deck)

    def write(self, deck: Deck, order: SheetOrder, path: Path) -> list[int]:
        cards = cards_in_play([chosen_deck(self._ws.read(), deck.name)], order.cards, order.only)
        if order.focus:
            games = peoples_games(stored_games(self._ws, "activity"))
            cards = by_what_they_teach(cards, [deck], games, members_of(order.group))
            cards = cards[:TURNS_AN_EVENING]
        cards.sort(key=lambda card: card.number)
        if path.suffix.lower() == ".pdf":
            self._print(deck, cards, order, path)
        else:
            _tabulate(deck, cards, order.group, path)
        return [card.number for card in cards]

    def unsaved(self, deck: Deck, path: Path) -> str | None:
        with suppress(CardforgeError):
            data, options = read_bytes(path), ReadOptions(deck.spec.language)
            if _is_blank_pdf(data, path):
                return None
            table = reading.sheet_table(data, str(path), deck, options)
            rows = [record.values for record in table.records]
            if table.problems or table.unused_columns or len(sheet_grids(data, str(path))) > 1:
                return "more than a score sheet's import takes"
            if all("result" in row and reading.is_bare(row) for row in rows):
                return None
            groups = reading.read_sheet(data, str(path), deck, options, _ANY, lambda _: None)
            known = {
                (key, SheetRow(*step.action.values).noted)
                for game in stored_games(self._ws, "activity")
                for step in (game.match.steps if game.config.paper else ())
                for key in (group_key(game.config.players), group_key([_ANY]))
            }
            noted = {
                (group_key(members_of(group)), SheetRow(*row.values).noted)
                for group, rows in groups.items()
                for row in rows
            }
            return None if noted <= known else "rows that `playtests import` has not taken in"
        return "something other than a blank or imported score sheet"

    def read(
        self, deck: Deck, path: Path, options: ReadOptions, group: str
    ) -> dict[str, list[Action]]:
        return reading.read_sheet(
            read_bytes(path), str(path), deck, options, group, self._ws.notify
        )

    def new_rows(self, rows: list[Action], earlier: list[AnyPlaytest]) -> list[Action]:
        """Tells new rows by what was noted, since their cards and points may have changed."""
        stored = [
            (each.number, SheetRow(*s.action.values)) for each in earlier for s in each.match.steps
        ]
        known = {row.noted for _, row in stored}
        new = [each for each in rows if SheetRow(*each.values).noted not in known]
        terms = {SheetRow(*each.values).term.id for each in new}
        if again := [(number, row) for number, row in stored if row.term.id in terms]:
            number, row = again[0]
            how_many = counted(len({row.term.id for _, row in again}), "term")
            self._ws.notify(
                f"warning: this group has handed in {how_many} before, such as "
                f"{quoted(spelled(row.term.split))}, and only a first time counts. To correct a "
                f"sheet, run `cardforge playtests delete {number}`, and import it again"
            )
        return new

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
