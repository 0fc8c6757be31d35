"""Named states of a deck, kept in its game's table of editions, and what has changed since."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Any, NamedTuple

from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck, new_row
from cardforge.model.errors import CardforgeError, did_you_mean, quoted
from cardforge.model.fields import Row, as_text, tidy
from cardforge.model.files import packed, unpacking
from cardforge.model.game import DERIVED, EDITIONS
from cardforge.workspace import Workspace

CHANGE_PREFIX = "change:"
_PART_LENGTH = 1_900
_PART_START = "z"  # Or a spreadsheet might take a part for a formula.
_LONGEST_NAME = 60


class Edition(NamedTuple):
    name: str
    date: str
    deck: Deck
    """As it was, but with today's columns."""
    printing: Mapping[str, Any]
    """What `print --since` needs to know of the templates as they were."""


def edition_dates(catalog: Catalog, deck_name: str) -> dict[str, str]:
    """Gives the date of each of a deck's editions by its name, the oldest first."""
    rows = catalog.editions(catalog.spec(deck_name).game).rows
    own = (row for row in rows if row["deck"] == deck_name and _name_of(row) != DERIVED)
    return {str(row["edition"]): as_text(row["date"]) for row in own}


def derived_records(catalog: Catalog, deck_name: str) -> list[Deck]:
    """Reads what a derived deck last took: one record, or one from each merged branch."""
    rows = catalog.editions(catalog.spec(deck_name).game).rows
    records = []
    for name in dict.fromkeys(str(row["edition"]) for row in rows if _name_of(row) == DERIVED):
        with suppress(CardforgeError):  # The next `derive` replaces a damaged one.
            records += [edition.deck] if (edition := read_edition(catalog, deck_name, name)) else []
    return records


def read_edition(catalog: Catalog, deck_name: str, name: str) -> Edition | None:
    spec = catalog.spec(deck_name)
    table = catalog.editions(spec.game)
    parts = [row for row in table.rows if (row["deck"], row["edition"]) == (deck_name, name)]
    if not parts:
        return None
    parts.sort(key=lambda row: int(row["part"] or 0))
    text = "".join(str(row["data"]).removeprefix(_PART_START) for row in parts)
    refusal = f"{table.spec.source}: the edition {quoted(name)} of {deck_name} is damaged"
    with unpacking(text, f"{refusal}; see `cardforge check`") as kept:
        columns = kept["columns"]
        values = zip(*columns.values(), strict=True)
        rows = [new_row(spec.kind, dict(zip(columns, each, strict=True))) for each in values]
        kind = replace(spec.kind, code=tuple(n for n in kept["code"] if n in spec.kind.fields))
        then = Deck(spec._replace(kind=kind, first_card=kept["first_card"]), rows)
        return Edition(name, as_text(parts[0]["date"]), then, dict(kept["printing"]))


def with_edition(table: Deck, deck: Deck, name: str, printing: Mapping[str, Any]) -> Deck:
    """Adds an edition to the table of them, in place of any of the same name."""
    kept = {
        "columns": {column: [row[column] for row in deck.rows] for column in deck.kind.columns},
        "code": deck.kind.coded,
        "first_card": deck.spec.first_card,
        "printing": printing,
    }
    about: Row = {"deck": deck.name, "edition": name, "date": date.today().isoformat()}
    parts = (
        new_row(EDITIONS, {**about, "part": number, "data": _PART_START + part})
        for number, part in enumerate(packed(kept, _PART_LENGTH, effort=9), 1)
    )
    return table.with_rows([*_without(table, deck.name, name).rows, *parts])


def name_edition(workspace: Workspace, deck_name: str, name: str) -> tuple[Deck, int | None]:
    """Saves the deck as an edition. Returns the deck, and the change's number."""
    from cardforge.actions.printing.record import printing_of

    name = tidy(name)
    is_word = all(letter.isalnum() or letter in " ._-" for letter in name)
    if not (is_word and name[:1].isalnum() and len(name) <= _LONGEST_NAME) or is_pdf(name):
        raise CardforgeError(
            f"{quoted(name)} cannot be an edition's name; use up to {_LONGEST_NAME} letters, "
            "digits, spaces, . - and _, and do not end in .pdf"
        )
    with workspace.change(f"edition {deck_name} {name}") as draft:
        deck = draft.deck(deck_name)
        if deck.kind is EDITIONS:
            raise CardforgeError(f"{deck_name} is the table of editions, and has none itself")
        if made := edition_dates(draft, deck_name).get(name):
            raise CardforgeError(
                f"{deck_name} has had an edition {quoted(name)} since {made}; "
                "choose another name, or --delete it first"
            )
        table = draft.editions(deck.spec.game)
        draft.put(with_edition(table, deck, name, printing_of(workspace, deck)))
    return deck, draft.change.number if draft.change else None


def delete_edition(workspace: Workspace, deck_name: str, name: str) -> int | None:
    with workspace.change(f"edition {deck_name} {name} --delete") as draft:
        if name not in edition_dates(draft, deck_name):
            raise _no_such_edition(draft, deck_name, name)
        draft.put(_without(draft.editions(draft.spec(deck_name).game), deck_name, name))
    return draft.change.number if draft.change else None


def is_pdf(since: str) -> bool:
    return since.lower().endswith(".pdf")


def earlier(workspace: Workspace, catalog: Catalog, deck_name: str, since: str) -> Edition:
    """Finds the edition of this name or else, for a number, the deck just after that change."""
    number = since.removeprefix(CHANGE_PREFIX)
    is_number = number.isdecimal() and len(number) < 10
    if edition := read_edition(catalog, deck_name, tidy(since)):
        if is_number and len(number) < 4:
            workspace.notify(
                f"note: took {since} for the edition; a change is {CHANGE_PREFIX}{since}"
            )
        return edition
    if not is_number:
        shipped = Workspace(None).declared()  # An older workspace lacks the releases' editions.
        if deck_name in shipped.specs and (edition := read_edition(shipped, deck_name, since)):
            today = catalog.deck(deck_name)
            rows = (new_row(today.kind, row) for row in edition.deck.rows)
            return edition._replace(deck=today.with_rows(rows))
        raise _no_such_edition(catalog, deck_name, since)
    deck = _after_change(workspace, workspace.store.read().deck(deck_name), int(number))
    return Edition(f"change {number}", "", deck, {})


def _after_change(workspace: Workspace, deck: Deck, number: int) -> Deck:
    with workspace.store.history() as history:
        if number > (head.number if (head := history.head()) else 0):
            raise CardforgeError(
                f"{deck.name} has no edition {number}, and the log has no such change"
            )
        *_, then = history.states(deck.spec.path, deck.by_id, after=number)
    return deck.with_rows(new_row(deck.kind, then.rows[id]) for id in then.order)


def _without(table: Deck, deck_name: str, name: str) -> Deck:
    return table.with_rows(r for r in table.rows if (r["deck"], _name_of(r)) != (deck_name, name))


def _name_of(part: Row) -> str:
    return DERIVED if (name := str(part["edition"])).startswith(DERIVED) else name


def _no_such_edition(catalog: Catalog, deck_name: str, name: str) -> CardforgeError:
    names = edition_dates(catalog, deck_name)
    hint = did_you_mean(name, names) if names else f"`cardforge edition {deck_name} NAME` makes one"
    return CardforgeError(f"{deck_name} has no edition {quoted(name)}; {hint}")
