"""The commands under "Look": `decks`, `list`, `show` and `similar`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click

from cardforge.cli.common import (
    command,
    complete_query,
    confirm,
    current_workspace,
    deck_argument,
    note,
    query_argument,
    sort_option,
    thesaurus_option,
    warning,
    yes_option,
)
from cardforge.cli.results import row_table
from cardforge.cli.settling import with_broken_games
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Card, Deck
from cardforge.model.errors import CardforgeError, counted, listed, quoted
from cardforge.model.fields import Field, Row, as_text
from cardforge.model.query import no_match, ordered, select
from cardforge.tables.formats.delimited import write_delimited
from cardforge.tables.formula_escaping import guarded
from cardforge.terminal.columns import emphasised, table, width_of
from cardforge.terminal.output import Aside, Json, Output
from cardforge.terminal.safe import one_line, styled

_COLUMNS = ("name", "game", "language", "cards", "rows", "pool")
_MODE_LOOKS = {"draw": ("✎", "blue"), "explain": ("❝", "yellow"), "pantomime": ("♟", "magenta")}
_NARROWEST_CARD = 32
_TERM = Field("the term", "term", required=True)


@command("decks", example="rename party birthday", has_subcommands=True)
def decks() -> Output:
    """List the decks; rename or delete one."""
    catalog = current_workspace().read()
    overviews, waiting = [], []
    for spec in map(catalog.spec, catalog.deck_names):
        try:
            deck = catalog.deck(spec.name)
            counts: Sequence[int | None] = deck.card_count, len(deck.rows), len(deck.pool)
        except CardforgeError as problem:
            counts = None, None, None
            waiting.append(warning(one_line(problem.lines[-1])))
        overviews.append((spec.name, spec.game, spec.language, *counts))
    objects = [dict(zip(_COLUMNS, each, strict=True)) for each in overviews]
    tables = [spec.name for game in catalog.games.values() for spec in game.tables]
    boards = [Aside(f"Boards and other tables: {', '.join(tables)}.")] if tables else []
    listing = Output(objects, [table(_COLUMNS, overviews), *boards], dict.fromkeys(waiting))
    return with_broken_games(listing, catalog)


@command("rename", example="party birthday", parent=decks)
@deck_argument
@click.argument("new_name", metavar="NAME")
def rename(deck_name: str, new_name: str) -> Output:
    """Give a deck, and its file, another name."""
    from cardforge.actions.editing.decks import rename_deck

    change = rename_deck(current_workspace(), deck_name, new_name).change
    return Output({"change": change}, [f"Change {change}: renamed {deck_name} to {new_name}."])


@command("delete", example="party --yes", parent=decks)
@deck_argument
@yes_option
def delete(deck_name: str, yes: bool) -> Output:
    """Delete a deck. `undo` brings it back."""
    from cardforge.actions.editing.decks import delete_deck

    workspace = current_workspace()
    rows = counted(len(workspace.store.read().deck(deck_name).rows), "row")
    if not yes:
        confirm(f"Delete {deck_name} ({rows})?", f"{deck_name} has {rows}; add --yes to delete it")
    change = delete_deck(workspace, deck_name).change
    return Output({"change": change}, [f"Change {change}: deleted {deck_name}."])


@command("list", example="activity-en worm points:4..5", has_csv=True)
@deck_argument
@query_argument
@sort_option
def list_rows(deck_name: str, query: tuple[str, ...], sort: tuple[str, ...]) -> Output:
    """List a deck's rows, or those that match a query.

    To search a base and its expansions at once, name their game, or join decks with commas.
    """
    catalog = current_workspace().read()
    is_one = deck_name in catalog.specs
    deck = catalog.deck(deck_name) if is_one else _joined(catalog, deck_name)
    rows = ordered(deck, select(deck, query), sort)
    messages = []
    if not rows:
        messages.append(note(no_match(deck, query) if deck.rows else f"{deck_name} has no rows"))
    if query and is_one:
        messages += _in_family(catalog, deck_name, query)
    lines = (row_table(deck, each) for each in [rows] if each)  # Only for text: it takes long.
    return Output(rows, lines, messages, csv=lambda: _as_csv(deck, rows))


def _joined(catalog: Catalog, names: str) -> Deck:
    """Joins a game's decks, or those between commas, into one. The column `deck` says whose."""
    game = catalog.games.get(names)
    specs = (game and game.decks) or [catalog.spec(name) for name in names.split(",")]
    if len({(spec.game, spec.kind.name) for spec in specs}) > 1:
        choices = listed([spec.name for spec in specs])
        raise CardforgeError(f"{choices} have different columns; list one at a time")
    kind = replace(specs[0].kind, fields={"deck": Field("deck"), **specs[0].kind.fields})
    rows = [{"deck": spec.name, **row} for spec in specs for row in catalog.deck(spec.name).rows]
    return Deck(specs[0]._replace(name=names, kind=kind), rows)


def _in_family(catalog: Catalog, deck_name: str, query: Sequence[str]) -> Iterator[str]:
    with suppress(CardforgeError):  # A fault in one deck does not stop work on another.
        for deck in catalog.family(deck_name):
            if terms := [quoted(deck.label_of(row)) for row in select(deck, query)]:
                yield note(f"{deck.name} has {listed(terms)}")


def _as_csv(deck: Deck, rows: Sequence[Row]) -> str:
    cells = (
        [guarded(v) if isinstance(v, str) else v for v in map(row.get, deck.kind.columns)]
        for row in rows
    )
    return write_delimited([deck.kind.columns, *cells])


@command("show", example="activity-en 17")
@deck_argument
@click.argument(
    "query", metavar="CARD | QUERY...", nargs=-1, required=True, shell_complete=complete_query
)
def show(deck_name: str, query: tuple[str, ...]) -> Output:
    """Draw a card in the terminal, by its number; or the cards that hold the matching rows."""
    deck = current_workspace().read().deck(deck_name)
    if deck.spec.is_table:
        raise CardforgeError(f"{deck_name} has no cards; `cardforge list {deck_name}` shows it")
    if len(query) == 1 and re.fullmatch(r"\d{1,18}", query[0]):
        card = deck.card(int(query[0]))
        return Output(_card_as_json(deck, card), _framed(deck, card))
    if not (rows := {deck.id_of(row): row for row in select(deck, query)}):
        raise CardforgeError(no_match(deck, query))
    cards = [card for card in deck.cards if any(deck.id_of(row) in rows for row in card.rows)]
    shown = {deck.id_of(row) for card in cards for row in card.rows}
    rest = [quoted(deck.label_of(row)) for id, row in rows.items() if id not in shown]
    return Output(
        (_card_as_json(deck, card) for card in cards),
        (line for card in cards for line in _framed(deck, card)),
        [note(f"on no card: {listed(rest)}")] if rest else [],
    )


def _card_as_json(deck: Deck, card: Card) -> Json:
    return {"deck": deck.name, "card": card.number, "code": card.code, "rows": card.rows}


def _framed(deck: Deck, card: Card) -> Iterator[str]:
    describe = _term_lines if {"term", "mode", "points"} <= {*deck.kind.fields} else _field_lines
    lines = [("", "")]
    for row in card.rows:
        lines += [*describe(deck, row), ("", "")]
    title, corner = (
        f" {one_line(deck.spec.title)} ",
        f" {' · '.join(filter(None, (deck.spec.mark, str(card.number), card.code)))} ",
    )
    widths = [width_of(click.unstyle(left + right)) for left, right in lines]
    inner = max(_NARROWEST_CARD, width_of(title), max(widths) + 2)
    yield f"╭─{title}{'─' * (inner - width_of(title) + 1)}╮"
    for (left, right), width in zip(lines, widths, strict=True):
        yield f"│ {left}{' ' * (inner - width)}{right} │"
    yield f"╰{'─' * (inner - len(corner) + 1)}{corner}─╯"


def _term_lines(deck: Deck, row: Row) -> list[tuple[str, str]]:
    mode, term, split = as_text(row["mode"]), deck.label_of(row), deck.split_of(row)
    symbol, color = _MODE_LOOKS.get(mode, ("•", None))
    below = " · ".join(filter(None, (mode, split if split != term else "")))
    return [
        (f"{styled(symbol, fg=color)} {emphasised(term)}", emphasised(as_text(row["points"]))),
        (f"  {styled(below, fg=color)}", ""),
    ]


def _field_lines(deck: Deck, row: Row) -> list[tuple[str, str]]:
    printed = [name for name in deck.kind.printed if row[name] is not None]
    return [(name, emphasised(one_line(as_text(row[name])))) for name in printed]


@command("similar", example='activity-en "teddy bear" snowball')
@deck_argument
@click.argument("terms", metavar="TERM...", nargs=-1, required=True)
@click.option(
    "--limit", "-n", type=click.IntRange(1, 1000), default=8, help="For each term. [default: 8]"
)
@thesaurus_option
def similar(deck_name: str, terms: tuple[str, ...], limit: int, thesaurus: Path | None) -> Output:
    """List the nearest terms of a deck and its expansions: by parts, spelling and meaning."""
    from cardforge.actions.checking.nearest import Neighbours

    workspace = current_workspace()
    catalog = workspace.read()
    decks = [catalog.deck(deck_name), *catalog.family(deck_name)]
    neighbours, nearest, places = Neighbours(workspace, decks, thesaurus), {}, []
    for term in terms:
        itself, nearest[term] = neighbours.of_term(str(_TERM.parse(term)), limit)
        if itself:
            place = f" ({itself.place})" if itself.place else ""
            places.append(f"{quoted(itself.term)} itself is in {itself.deck}{place}.")
    found = [(term, each) for term in nearest for each in nearest[term]]
    rows = [[term, each.term, each.deck, each.place, each.why] for term, each in found]
    lines = [table(["for", "term", "deck", "place", "why"], rows)] if rows else []
    alone = (term for term in nearest if not nearest[term])
    lines += (Aside(f"Nothing in {deck_name} is near {quoted(term)}.") for term in alone)
    return Output([{"for": term, **each._asdict()} for term, each in found], lines, places)
