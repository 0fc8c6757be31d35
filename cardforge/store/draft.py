"""The decks as one change will leave them."""

from cardforge.model.catalog import Catalog
from cardforge.model.change import Change, Sheet, SheetEdit, revert
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.fields import Row
from cardforge.model.game import DeckSpec, Kind
from cardforge.model.game_file import GAME_FILE, NAME_RULE, is_language, is_name, parse_game
from cardforge.store import sections
from cardforge.store.session import Session


def rows_of(spec: DeckSpec, sheet: Sheet | None) -> list[Row]:
    if sheet is None:
        return []
    if sheet.columns == spec.kind.columns:
        return list(sheet.rows.values())
    return [{name: row.get(name) for name in spec.kind.columns} for row in sheet.rows.values()]


class Draft(Catalog):
    def __init__(self, session: Session, summary: str) -> None:
        super().__init__(session.games, lambda spec: rows_of(spec, self._sheet(spec.path)))
        self.history = session.history
        self.summary = summary
        self.undoes: int | None = None
        self.new_sheets: dict[str, Sheet | None] = {}
        self.edits: list[SheetEdit] = []
        """Once the draft is closed: what it changed, or in a dry run would change."""
        self.change: Change | None = None
        """Once the draft is closed: its entry in the log, if there is one."""
        self._stored = session.sheets

    def put(self, deck: Deck) -> None:
        """Gives a deck these rows."""
        rows = deck.by_id
        if len(rows) != len(deck.rows):
            twice = next(row for row in deck.rows if rows[deck.id_of(row)] is not row)
            raise CardforgeError(
                f"{deck.name} would have two rows with the {deck.kind.key} {deck.id_of(twice)}"
            )
        if rows or self._sheet(deck.spec.path) or not deck.spec.is_table:
            self.new_sheets[deck.spec.path] = Sheet(deck.kind.columns, rows)
        self._decks[deck.name] = deck

    def create_deck(self, name: str, game: str, kind: Kind, language: str) -> Deck:
        self._refuse_name(name)
        _refuse_language(language)
        self._declare(game, sections.with_deck(self._declarations(game), name, kind.name, language))
        deck = Deck(self.spec(name), [])
        self.put(deck)
        return deck

    def set_language(self, spec: DeckSpec, language: str) -> None:
        _refuse_language(language)
        declarations = sections.with_language(self._declarations(spec.game), spec, language)
        self._declare(spec.game, declarations)

    def delete_deck(self, spec: DeckSpec) -> None:
        self._declare(spec.game, sections.without_deck(self._declarations(spec.game), spec))
        self.new_sheets[spec.path] = None

    def rename_deck(self, spec: DeckSpec, new_name: str) -> None:
        self._refuse_name(new_name)
        rows = self.deck(spec.name).rows
        declarations = sections.with_deck_renamed(self._declarations(spec.game), spec, new_name)
        self._declare(spec.game, declarations)
        self.new_sheets[spec.path] = None
        self.put(Deck(self.spec(new_name), rows))

    def take_back(self, number: int) -> None:
        """Makes this draft the inverse of a logged change."""
        self.undoes = number
        for edit in self.history.edits(number):
            sheet = self.new_sheets[edit.path] = revert(self._sheet(edit.path), edit)
            if sheet and sections.is_game_file(edit.path):
                self._declare(edit.path.partition("/")[0], sheet)

    def _sheet(self, path: str) -> Sheet | None:
        return self.new_sheets[path] if path in self.new_sheets else self._stored.get(path)

    def _declarations(self, game: str) -> Sheet:
        return self._sheet(f"{game}/{GAME_FILE}") or sections.to_sheet("")

    def _declare(self, game: str, declarations: Sheet) -> None:
        self.games = {**self.games, game: parse_game(game, sections.to_text(declarations))}
        self.new_sheets[f"{game}/{GAME_FILE}"] = declarations
        self._decks.clear()

    def _refuse_name(self, name: str) -> None:
        if not is_name(name):
            raise CardforgeError(f"{quoted(name)} cannot be a deck's name; {NAME_RULE}")
        for taken in self.specs:
            if taken.casefold() == name.casefold():
                raise CardforgeError(f"there is a deck '{taken}' already")


def _refuse_language(language: str) -> None:
    if not is_language(language):
        raise CardforgeError(f"{quoted(language)} is not a language code such as en, de or pt-BR")
