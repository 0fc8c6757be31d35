"""Reads the files of formats 1 and 2, which releases 1.0 and 1.1 wrote.

Format 1 has no byte-order mark and no escaped cell; 2 escapes only English and German dates.

The format belongs to the files alone. The first write respells them and raises the number in
`game.toml`, but logs nothing and leaves the database's text of `game.toml` as it is. So the
migration stands in the way of no `undo`, and no `undo` takes it back.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from cardforge.model.change import StoredFile
from cardforge.model.errors import CardforgeError
from cardforge.model.fields import Row, as_text
from cardforge.model.game import FORMAT, DeckSpec
from cardforge.model.game_file import game_of, is_game_file
from cardforge.store.content import sections
from cardforge.store.content.journal import STATE_FOLDER
from cardforge.tables.formula_escaping import failed_formula, is_error_word

SET_ASIDE = STATE_FOLDER + "/set-aside/format-{}"


def with_current_format(path: str, game_file: StoredFile) -> StoredFile:
    """Gives the database's `game.toml` as it is written to disk."""
    if sections.to_game(path, game_file).format == FORMAT:
        return game_file
    return sections.with_keys(game_file, (), {"format": FORMAT})


def with_stored_format(path: str, game_file: StoredFile, stored: StoredFile) -> StoredFile:
    """Takes what `with_current_format` did, which is no edit, out of a `game.toml` from disk."""
    if game_file.rows["top"] != with_current_format(path, stored).rows.get("top"):
        return game_file
    return game_file._replace(rows={**game_file.rows, "top": stored.rows["top"]})


def games_to_migrate(
    new: Mapping[str, StoredFile | None],
    specs: Iterable[DeckSpec],
    unsettled: Mapping[str, CardforgeError],
) -> dict[str, int]:
    """Names the games whose files are rewritten when `new` is written, each with its format.

    A game with an unsettled file waits, and a write to it is refused.
    """
    formats = {
        game_of(path): sections.to_game(path, content).format
        for path, content in new.items()
        if content and is_game_file(path)
    }
    formats |= {spec.game: spec.format for spec in specs}
    for path, problem in unsettled.items():
        if formats.pop(game_of(path), FORMAT) < FORMAT and game_of(path) in map(game_of, new):
            raise problem
    return {game: format for game, format in formats.items() if format < FORMAT and new}


def notices(formats: Mapping[str, int], old_files: Iterable[str]) -> list[str]:
    return [
        f"content/{game} now has format {FORMAT}; "
        f"the old files are in {SET_ASIDE.format(formats[game])}"
        for game in dict.fromkeys(map(game_of, old_files))
    ]


def copies(root: Path, formats: Mapping[str, int], files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Gives the old files by the paths at which they are set aside. An earlier copy stays."""
    kept = {f"{SET_ASIDE.format(formats[game_of(path)])}/{path}": files[path] for path in files}
    return {path: data for path, data in kept.items() if not (root / path).exists()}


def refuse_failed_formulas(
    spec: DeckSpec, rows: Sequence[tuple[int, Row]], stored: StoredFile
) -> None:
    """Refuses a new `#N/A`. Unescaped, only the past tells a term from a spreadsheet's error."""
    problems = [
        f"{spec.source}:{line}: {failed_formula(name, value)}; mend it, or if it is text accept "
        "it with `cardforge sync --prefer files`"
        for line, row in rows
        if row != (old := stored.rows.get(as_text(row[spec.kind.key]), {}))
        for name, value in row.items()
        if value != old.get(name) and is_error_word(as_text(value))
    ]
    if problems:
        raise CardforgeError(*problems)
