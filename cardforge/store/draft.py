"""The decks as one change will leave them."""

import re
from collections.abc import Iterable, Mapping, Sequence

from cardforge.model.catalog import Catalog
from cardforge.model.change import Change, FileEdit, StoredFile, revert
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.fields import Row
from cardforge.model.game import DeckSpec, Kind
from cardforge.model.game_file import (
    NAME_RULE,
    game_file_of,
    game_of,
    is_game_file,
    is_language,
    is_name,
    parse_game,
)
from cardforge.store.content import sections
from cardforge.store.database.exports import SpreadsheetNote
from cardforge.store.session import Session

_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", re.IGNORECASE)


def rows_of(spec: DeckSpec, content: StoredFile | None) -> list[Row]:
    if content is None:
        return []
    if content.columns == spec.kind.columns:
        return list(content.rows.values())
    return [{name: row.get(name) for name in spec.kind.columns} for row in content.rows.values()]


class Draft(Catalog):
    def __init__(self, session: Session, summary: str) -> None:
        super().__init__(session.games, self._rows, session.broken)
        self.history = session.history
        self.summary = summary
        self.undoes: int | None = None
        self.author: str | None = None
        """Whose change it is, if not the user's."""
        self.new_content: dict[str, StoredFile | None] = {}
        self.new_files: dict[str, bytes | None] = {}
        self.spreadsheet: SpreadsheetNote | None = None
        """Stored with the change, and also if there turns out to be none."""
        self.edits: list[FileEdit] = []
        """Once the draft is closed: what it changed, or in a dry run would change."""
        self.change: Change | None = None
        """Once the draft is closed: its entry in the log, if there is one."""
        self._session = session

    def put(self, deck: Deck) -> None:
        """Gives a deck these rows."""
        rows = deck.by_id
        if len(rows) != len(deck.rows):
            twice = next(row for row in deck.rows if rows[deck.id_of(row)] is not row)
            raise CardforgeError(
                f"{deck.name} would have two rows with the {deck.kind.key} {deck.id_of(twice)}"
            )
        if rows or self._content(deck.spec.path) or not deck.spec.is_table:
            self.new_content[deck.spec.path] = StoredFile(deck.kind.columns, rows)
        self._decks[deck.name] = deck

    def declare_decks(self, game: str, declarations: str) -> None:
        """Adds text to a game's `game.toml`, making the game if need be, and the decks in it."""
        others = list(self.specs)
        earlier = sections.to_text(self._declarations(game))
        known = set(self.games[game].specs) if game in self.games else set()
        self._declare(game, sections.from_text(earlier + declarations))
        for spec in self.games[game].decks:
            if spec.name not in known:
                refuse_name(spec.name, "deck", others)
                self.put(Deck(spec, []))

    def create_deck(
        self, name: str, game: str, kind: Kind, language: str | None, **keys: object
    ) -> Deck:
        """Makes an empty deck. `keys` are further keys of its section in `game.toml`."""
        for broken, problem in self.broken.items():
            if self._content(f"{broken}/{name}.csv"):
                raise problem
        refuse_name(name, "deck", self.specs)
        refuse_language(language)
        keys = {"kind": kind.name, "language": language, **keys}
        self._declare(game, sections.with_section(self._declarations(game), ("decks", name), keys))
        deck = Deck(self.spec(name), [])
        self.put(deck)
        return deck

    def copy_table(self, name: str, table: Deck, title: str | None = None) -> None:
        """Makes a table with the rows, the decks and the rules of another."""
        refuse_name(name, "deck", self.specs)
        spec, declarations = table.spec, self._declarations(table.spec.game)
        keys = {"title": title, "decks": [*spec.decks] or None, "rules": {**spec.rules} or None}
        section = ("tables", name), {"kind": spec.kind.name, **keys}
        self._declare(spec.game, sections.with_section(declarations, *section))
        self.put(Deck(self.spec(name), table.rows))

    def set_keys(self, spec: DeckSpec, **keys: object) -> None:
        """Sets keys of a deck in `game.toml`; None removes one."""
        refuse_language(keys.get("language"))
        self.configure(spec.game, spec.section, keys)

    def configure(self, game: str, table: Sequence[str], keys: Mapping[str, object]) -> None:
        """Sets keys of any table in a `game.toml`, such as `("kinds", "terms")`."""
        self._declare(game, sections.with_keys(self._declarations(game), table, keys))

    def write_file(self, path: str, data: bytes | None) -> None:
        """Writes a file that is no deck, such as a template, at `path` under the workspace."""
        self.new_files[path] = data

    def delete_deck(self, spec: DeckSpec) -> None:
        for other in self.games[spec.game].decks:
            if other.extends == spec.name:
                raise CardforgeError(f"{other.name} extends {spec.name}; delete {other.name} first")
        declarations = self._naming_instead(spec, [])
        self._declare(spec.game, sections.without_deck(declarations, spec))
        self.new_content[spec.path] = None
        for table in self._tables_about_decks(spec.game):
            self.put(table.with_rows(row for row in table.rows if row["deck"] != spec.name))

    def rename_deck(self, spec: DeckSpec, new_name: str) -> None:
        refuse_name(new_name, "deck", self.specs)
        rows, declarations = self.deck(spec.name).rows, self._naming_instead(spec, [new_name])
        self._declare(spec.game, sections.with_deck_renamed(declarations, spec, new_name))
        self.new_content[spec.path] = None
        self.put(Deck(self.spec(new_name), rows))
        for table in self._tables_about_decks(spec.game):
            own = (id for id, row in table.by_id.items() if row["deck"] == spec.name)
            self.put(table.updated({id: {"deck": new_name} for id in own}))

    def take_back(self, number: int) -> None:
        """Makes this draft the inverse of a logged change."""
        self.undoes = number
        self.new_files |= self._session.files_before(number)
        labels = {spec.path: spec.kind.label for spec in self.specs.values()}
        for edit in self.history.edits(number):
            content = revert(self._content(edit.path), edit, labels.get(edit.path, ""))
            self.new_content[edit.path] = content
            if content and is_game_file(edit.path):
                self._declare(game_of(edit.path), content)
        for spec in self.specs.values():
            if game_file_of(spec.game) in self.new_content:
                self._follow_columns(spec)

    def _naming_instead(self, spec: DeckSpec, instead: list[str]) -> StoredFile:
        """Gives the declarations with other decks in place of one, wherever another names it."""
        declarations = self._declarations(spec.game)
        for board in self.games[spec.game].tables:
            if spec.name in board.decks:
                decks = [name for name in board.decks if name != spec.name] + instead
                declarations = sections.with_keys(declarations, board.section, {"decks": decks})
        for deck in self.games[spec.game].decks:
            keys: dict[str, object] = {"extends": instead[0]} if deck.extends == spec.name else {}
            if spec.name in deck.derived_from:
                lists = (instead if name == spec.name else [name] for name in deck.derived_from)
                sources = [name for names in lists for name in names]
                # Without a source, a derived deck lives on as a deck of its own.
                keys |= source_keys(sources, deck.query if sources else None)
            if keys:
                declarations = sections.with_keys(declarations, deck.section, keys)
        return declarations

    def _follow_columns(self, spec: DeckSpec) -> None:
        """Takes a column that an undo removes from newer decks too, but never with values."""
        content, stored = self._content(spec.path), self._session.stored.get(spec.path)
        if not (content and stored):
            return
        for name in stored.columns:
            if name not in spec.kind.fields and any(row.get(name) for row in content.rows.values()):
                raise CardforgeError(f"{spec.source}: the column {name} has been filled in since")
        if content.columns != spec.kind.columns:
            self.put(self.deck(spec.name))

    def _rows(self, spec: DeckSpec) -> list[Row]:
        if self.undoes is None:  # An undo needs only the database, and may be what settles a file.
            self._session.require_settled(spec.path)
        return rows_of(spec, self._content(spec.path))

    def _content(self, path: str) -> StoredFile | None:
        return (
            self.new_content[path] if path in self.new_content else self._session.stored.get(path)
        )

    def _tables_about_decks(self, game: str) -> list[Deck]:
        """Gives the waivers and the editions: the tables that no game declares."""
        kinds, specs = self.games[game].kinds.values(), self.games[game].specs.values()
        return [self.deck(spec.name) for spec in specs if spec.kind not in kinds]

    def _declarations(self, game: str) -> StoredFile:
        return self._content(game_file_of(game)) or sections.from_text("")

    def _declare(self, game: str, declarations: StoredFile) -> None:
        self.games = {**self.games, game: parse_game(game, sections.to_text(declarations))}
        self.new_content[game_file_of(game)] = declarations
        self._decks.clear()


def source_keys(sources: Sequence[str], query: Sequence[str] | None) -> dict[str, object]:
    """Gives the keys that declare a derived deck."""
    source = sources[0] if len(sources) == 1 else list(sources) or None
    return {"source": source, "query": None if query is None else list(query)}


def refuse_name(name: str, what: str, taken: Iterable[str]) -> None:
    """Refuses a name that is taken, or that some system does not allow for a file."""
    if not is_name(name):
        raise CardforgeError(f"{quoted(name)} cannot be a {what}'s name; {NAME_RULE}")
    if _WINDOWS_DEVICE.fullmatch(name):
        raise CardforgeError(f"'{name}' cannot be a {what}'s name; Windows allows no such file")
    for other in taken:
        if other.casefold() == name.casefold():
            raise CardforgeError(f"there is a {what} '{other}' already")


def refuse_language(language: object) -> None:
    if language is not None and not is_language(str(language)):
        raise CardforgeError(f"{quoted(language)} is not a language code such as en, de or pt-BR")
