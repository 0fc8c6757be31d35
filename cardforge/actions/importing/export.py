"""Writes a deck, or some of its rows, for an editor, and knows what an old export is worth."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError
from cardforge.model.fields import Row
from cardforge.model.files import read_bytes
from cardforge.model.game import DeckSpec
from cardforge.tables.export import write_table
from cardforge.tables.fingerprints import Stamp, deck_hash, fingerprint, is_untouched, short_hash
from cardforge.tables.formats.workbook import sheet_grids
from cardforge.tables.read import ReadOptions, read_titled
from cardforge.tables.records import Table, read_records
from cardforge.workspace import Workspace


def export(workspace: Workspace, deck: Deck, rows: Sequence[Row], path: Path) -> None:
    """Writes these rows of the whole `deck` in their order, each with its fingerprint."""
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


def unsaved_edits(workspace: Workspace, deck: Deck, path: Path) -> str | None:
    """Words what a file holds beyond an export, of any deck, whose edits were imported."""
    catalog = workspace.read()
    kinds = {
        (spec.game, spec.kind.name): spec.kind for spec in (deck.spec, *catalog.specs.values())
    }
    for kind in kinds.values():
        with suppress(CardforgeError):
            data = read_bytes(path)
            reading = read_titled(data, str(path), kind, ReadOptions(deck.spec.language))
            table = read_records(reading, kind)
            if "fingerprint" not in reading.titles:
                break
            if (source := exported_from(catalog, table) or deck.spec).kind == kind:
                has_more = table.unused_columns or (reading.header_line or 0) > 1
                if has_more or table.warnings or len(sheet_grids(data, str(path))) > 1:
                    return "columns, sheets or comments that no import takes"
                return _unimported(workspace, catalog.deck(source.name), table)
    return "something other than an export"


def _unimported(workspace: Workspace, deck: Deck, table: Table) -> str | None:
    if workspace.has_store():
        from cardforge.actions.importing.three_way import plan_export

        plan = plan_export(workspace, deck, table, prune=False, settle=None)
        edited = len(plan.updates) + len(plan.additions) + plan.newly_deleted
    else:
        edited = sum(not is_untouched(each.fingerprint, each.values) for each in table.records)
    if edited or table.problems:
        return f"edits that `cardforge import {deck.name}` has not taken in"
    return None


def exported_from(catalog: Catalog, table: Table) -> DeckSpec | None:
    """Finds the deck whose name is in a file's fingerprints."""
    hashes = {deck_hash(each.fingerprint) for each in table.records if each.fingerprint}
    return next((spec for name, spec in catalog.specs.items() if short_hash(name) in hashes), None)
