"""Turns some of a deck's rows into text for an editor, and takes that text back in."""

from collections.abc import Callable
from dataclasses import replace

from cardforge.actions.history.differences import Result
from cardforge.actions.importing.baseline import Baseline
from cardforge.actions.importing.export import part_notes
from cardforge.actions.importing.run import applied
from cardforge.actions.importing.three_way import ThreeWayPlanner
from cardforge.model.deck import Deck
from cardforge.model.fields import as_text
from cardforge.tables.fingerprints import Stamp
from cardforge.tables.formats.delimited import write_delimited
from cardforge.tables.formula_escaping import apostrophe_kept
from cardforge.tables.read import ReadOptions, read_titled
from cardforge.tables.records import read_records
from cardforge.workspace import Workspace


def as_editable(shown: Deck) -> bytes:
    columns = shown.kind.columns
    rows = ([apostrophe_kept(as_text(row[name])) for name in columns] for row in shown.rows)
    return write_delimited([columns, *rows]).encode()


def take_in(
    workspace: Workspace,
    shown: Deck,
    data: bytes,
    source: str,
    summary: str,
    dry_run: bool = False,
    check_removal: Callable[[str], None] | None = None,
) -> Result:
    """Merges the edited text like an export of `shown`; a deleted line removes its row."""
    options = ReadOptions(shown.spec.language)
    table = read_records(read_titled(data, source, shown.kind, options), shown.kind)
    stamp = Stamp.of(shown, is_part=True)
    as_shown = part_notes(shown, shown.rows, stamp)
    table.records = [
        replace(record, fingerprint=as_shown.get(as_text(record.values.get(shown.kind.key))))
        for record in table.records
    ]
    with workspace.change(summary, dry_run) as draft:
        deck = draft.deck(shown.name)
        baseline = Baseline(deck, table.records, draft.history)
        baseline.know_part(stamp, as_shown)
        planner = ThreeWayPlanner(deck, table, baseline, draft.history)
        plan = planner.plan(prune=True)
        planner.settle(None, "take the deck's value, and change it afterwards")
        table.refuse_if_faulty()
        if check_removal and (loss := plan.large_loss(deck, source)):
            check_removal(loss)
        draft.put(applied(deck, plan, draft))
    return Result.of(draft)
