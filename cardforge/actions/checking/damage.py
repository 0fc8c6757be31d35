"""Finds what cannot be read at all: a game that is broken, or an edition that is damaged."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import count

from cardforge.actions.history.editions import read_edition
from cardforge.checks.findings import Code, Finding
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.fields import Row
from cardforge.workspace import Workspace

DAMAGED_EDITION = Code(
    "damaged-edition",
    "error",
    "An edition is unreadable, or mixed with another.",
    cure="take its rows from git or a backup, or `cardforge edition DECK NAME --delete`",
    fixable=True,
    waivable=False,
)


def without_broken_games(workspace: Workspace, catalog: Catalog) -> Catalog:
    """Counts a game as broken if a deck or template of it cannot be read, so that others go on."""
    from cardforge.printing.templates.faces import Layout

    broken = dict(catalog.broken)
    for spec in catalog.specs.values():
        try:
            deck = catalog.deck(spec.name)
            if spec.kind.front and not spec.is_table:
                Layout(deck, workspace.templates_dir)
        except CardforgeError as problem:
            broken.setdefault(spec.game, problem)
    games = {name: game for name, game in catalog.games.items() if name not in broken}
    sound = Catalog(games, lambda spec: catalog.deck(spec.name).rows, broken)
    if not games:
        sound.require_whole()
    return sound


def damaged_editions(catalog: Catalog, names: Collection[str]) -> Iterator[Finding]:
    """Yields those of the named decks. They are errors only in a check of their whole game."""
    for game in dict.fromkeys(catalog.spec(name).game for name in names):
        table = catalog.editions(game)
        editions = {(str(row["deck"]), str(row["edition"])): row for row in reversed(table.rows)}
        for (deck, name), first in editions.items():
            if deck not in names:
                continue
            parts = [row for row in table.rows if (row["deck"], row["edition"]) == (deck, name)]
            fix = dict(_parted(table, parts))
            if fix or not _is_readable(catalog, deck, name):
                message = f"the edition {quoted(name)} of {deck} is damaged"
                finding = DAMAGED_EDITION.finding(table, [first], message, fix=fix)
                yield finding if table.name in names else replace(finding, severity="warning")


def _is_readable(catalog: Catalog, deck: str, name: str) -> bool:
    try:
        return bool(read_edition(catalog, deck, name))
    except CardforgeError:
        return False


def _parted(table: Deck, parts: list[Row]) -> Iterator[tuple[str, Row]]:
    """Gives a name of its own to each further edition among the parts, where they start again."""
    taken = {row["edition"] for row in table.rows}
    free = (name for n in count(2) if (name := f"{parts[0]['edition']}-{n}") not in taken)
    name = ""
    for row in parts[1:]:
        name = next(free) if row["part"] == 1 else name
        if name:
            yield table.id_of(row), {"edition": name}
