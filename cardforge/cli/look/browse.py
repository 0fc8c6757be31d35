"""`list`, `show` and `similar`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from cardforge.cli.common import current_workspace, deck_argument, echo_json, format_option, say
from cardforge.model.deck import Card, Deck
from cardforge.model.errors import CardforgeError, quoted
from cardforge.model.fields import Field, Row, as_text
from cardforge.model.query import ordered, select
from cardforge.tables.formats.delimited import write_delimited
from cardforge.tables.formula_escaping import guarded
from cardforge.terminal.columns import echo_table, emphasised, table_lines, width_of
from cardforge.terminal.safe import one_line, styled

_MODE_LOOKS = {"draw": ("✎", "blue"), "explain": ("❝", "yellow"), "pantomime": ("♟", "magenta")}
_NARROWEST_CARD = 32

QUERY_HELP = """\b
A query is words that must all hold:
  worm           anywhere in the term, whatever the case or accents
  term:ear       the whole field; `card:` is an empty one, `not:card:` any value
  points:4..5    a range
  near:erworm    close to
  not:mode:draw  not
  cat or:dog     this word, or the one before it"""

sort_option = click.option(
    "--sort", metavar="FIELD", multiple=True, help="Sort by this; -FIELD downwards. Repeatable."
)

_TERM = Field("the term", "term", required=True)

thesaurus_option = click.option(
    "--thesaurus",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A MyThes .dat file, to compare meanings too. [default: from cardforge.toml]",
)


@click.command(
    "list", epilog=f"{QUERY_HELP}\n\nExample: cardforge list activity-en worm points:4..5"
)
@deck_argument
@click.argument("query", nargs=-1)
@sort_option
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json", "csv"]),
    default="text",
    help="Text for people, JSON for programs, CSV for spreadsheets.",
)
def list_rows(
    deck_name: str, query: tuple[str, ...], sort: tuple[str, ...], output_format: str
) -> None:
    """List a deck's rows, or those that match a query."""
    deck = current_workspace().read().deck(deck_name)
    rows = ordered(deck, select(deck, query), sort)
    if output_format == "json":
        echo_json(rows)
    elif output_format == "csv":
        cells = (
            [guarded(v) if isinstance(v, str) else v for v in map(row.get, deck.kind.columns)]
            for row in rows
        )
        click.echo(write_delimited([deck.kind.columns, *cells]).encode(), nl=False)
    elif rows:
        click.echo("\n".join(row_lines(deck, rows)))
    else:
        say(f"No row of {deck_name} matches." if deck.rows else f"{deck_name} has no rows.")


def row_lines(deck: Deck, rows: Sequence[Row]) -> list[str]:
    """The rows as a table, without the columns that all of them leave empty."""
    columns = [name for name in deck.kind.columns if any(row[name] is not None for row in rows)]
    return table_lines(columns, ([row[name] for name in columns] for row in rows))


@click.command(epilog="Example: cardforge show activity-en 17")
@deck_argument
@click.argument("number", metavar="CARD", type=int)
@format_option
def show(deck_name: str, number: int, output_format: str) -> None:
    """Draw one card in the terminal."""
    deck = current_workspace().read().deck(deck_name)
    if deck.spec.is_table:
        raise CardforgeError(f"{deck_name} has no cards; `cardforge list {deck_name}` shows it")
    card = deck.card(number)
    if output_format == "json":
        echo_json({"deck": deck.name, "card": card.number, "code": card.code, "rows": card.rows})
    else:
        click.echo("\n".join(_framed(deck, card)))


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


@click.command(epilog='Example: cardforge similar activity-en "teddy bear" snowball')
@deck_argument
@click.argument("terms", metavar="TERM...", nargs=-1, required=True)
@click.option(
    "--limit", "-n", type=click.IntRange(1, 1000), default=8, help="For each term. [default: 8]"
)
@thesaurus_option
@format_option
def similar(
    deck_name: str, terms: tuple[str, ...], limit: int, thesaurus: Path | None, output_format: str
) -> None:
    """List the nearest terms of a deck and its expansions: by parts, spelling and meaning."""
    from cardforge.actions.checking.nearest import Neighbours

    workspace = current_workspace()
    neighbours = Neighbours(workspace, workspace.read(), deck_name, thesaurus)
    nearest = {term: neighbours.of(str(_TERM.parse(term)), limit) for term in terms}
    found = [(term, each) for term in nearest for each in nearest[term]]
    if output_format == "json":
        echo_json([{"for": term, **each._asdict()} for term, each in found])
        return
    if found:
        rows = ([term, each.term, each.deck, each.place, each.why] for term, each in found)
        echo_table(["for", "term", "deck", "place", "why"], rows)
    for term in nearest:
        if not nearest[term]:
            say(f"Nothing in {deck_name} is near {quoted(term)}.")
