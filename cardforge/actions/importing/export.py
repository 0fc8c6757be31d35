"""Writes a deck, or some of its rows, for an editor."""

from collections.abc import Sequence
from pathlib import Path

from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError
from cardforge.model.fields import Row
from cardforge.tables.export import write_table
from cardforge.tables.fingerprints import Stamp, fingerprint
from cardforge.workspace import Workspace


def export(workspace: Workspace, deck: Deck, rows: Sequence[Row], path: Path) -> None:
    """Writes these rows of the whole `deck` in their order, each with its fingerprint."""
    specs = workspace.declared().specs.values()
    own = (workspace.content_folder.path / spec.path for spec in specs)
    if path.exists() and any(file.exists() and path.samefile(file) for file in own):
        raise CardforgeError(f"{path}: is a deck's own file; export to another place")
    stamp = Stamp.of(deck, is_part=len(rows) < len(deck.rows))
    write_table(deck.with_rows(rows), path, stamp)
    if stamp.is_part and workspace.has_store():
        # Only by this can `--prune` tell a deleted row from one that was never exported.
        from cardforge.store.database import exports

        note = exports.SpreadsheetNote(str(stamp), "", part_notes(deck, rows, stamp))
        try:
            with workspace.store.database.transaction() as connection:
                exports.add(connection, note)
        except CardforgeError as error:
            workspace.notify(f"warning: {error}; `import --prune` will remove none of these rows")


def part_notes(deck: Deck, rows: Sequence[Row], stamp: Stamp) -> dict[str, str]:
    return {deck.id_of(row): fingerprint(stamp, row, deck.kind.columns) for row in rows}
