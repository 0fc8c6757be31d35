"""`print` and `align`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cardforge.actions.printing.settings import keep_options, print_options, settings_file
from cardforge.cli.common import (
    current_workspace,
    deck_argument,
    echo_json,
    format_option,
    progress_bar,
    say,
    warn,
)
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, counted
from cardforge.printing.options import CHOICES
from cardforge.printing.sizes import CARD_SIZES, PAPER_SIZES
from cardforge.terminal.output import shortest

if TYPE_CHECKING:
    from cardforge.actions.printing.cards import PrintOutcome

Command = Callable[..., None]

_MOST_LISTED = 12


def _choice_option(name: str, text: str) -> Callable[[Command], Command]:
    choices = click.Choice(CHOICES[name], case_sensitive=False)
    return click.option(f"--{name}", type=choices, help=f"{text} [default: {CHOICES[name][0]}]")


query_argument = click.argument("query", nargs=-1)
cards_option = click.option("--cards", "ranges", metavar="1-9,17", help="Only these card numbers.")
size_option = click.option(
    "--size",
    metavar="SIZE",
    help=f"{', '.join(CARD_SIZES)}, or 63x88 (mm), or 2.5x3.5in. [default: the template's]",
)
ink_option = _choice_option("ink", "Low leaves out the large areas of colour.")
language_option = click.option(
    "--lang",
    "language",
    metavar="CODE",
    help="The language of the template's words. [default: the deck's]",
)
paper_option = click.option(
    "--paper", metavar="SIZE", help=f"{', '.join(PAPER_SIZES)}, or 210x297 (mm). [default: a4]"
)
_flip_option = _choice_option("flip", "The edge on which the printer turns a sheet over.")
_offset_option = click.option(
    "--offset", metavar="X,Y", help="Move the backs right and down, in mm; `align` tells how far."
)
_PDF = click.Path(dir_okay=False, path_type=Path)


@click.command("print", epilog="Example: cardforge print activity-en --cards 1-54 --paper letter")
@deck_argument
@query_argument
@click.option("-o", "--output", type=_PDF, help="The PDF. [default: output/GAME/DECK.pdf]")
@click.option(
    "--deck", "others", multiple=True, metavar="DECK", help="Another deck for the same file."
)
@cards_option
@size_option
@paper_option
@_choice_option(
    "layout",
    "Fronts and backs in turn; either alone; side by side, to fold; "
    "or a card side a page, with bleed, for a print shop.",
)
@_flip_option
@_offset_option
@click.option("--gap", metavar="MM", help="Space between cards, so that each has its own bleed.")
@click.option("--back-first/--front-first", default=None, help="The order of a card's two pages.")
@ink_option
@language_option
@click.option("--cmyk/--rgb", default=None, help="The colour space. [default: rgb]")
@click.option("--profile", metavar="FILE.icc", help="CMYK for the shop's press. [default: SWOP]")
@click.option(
    "--pdfx/--no-pdfx", default=None, help="PDF/X-1a in CMYK; the layout is then shop by default."
)
@click.option(
    "--since",
    metavar="EDITION|OLD.pdf",
    help="Only the cards that are new or changed since then, and a slip for the box's owner.",
)
@click.option("--watch", is_flag=True, help="Print again whenever a card or template is saved.")
@click.option("--save", is_flag=True, help="Keep the given options in cardforge.toml.")
@format_option
def print_deck(
    deck_name: str,
    query: tuple[str, ...],
    output: Path | None,
    others: tuple[str, ...],
    ranges: str | None,
    language: str | None,
    since: str | None,
    watch: bool,
    save: bool,
    output_format: str,
    **given: Any,
) -> None:
    """Write a deck's card sheets as a PDF.

    With a QUERY, only the cards that have a matching row. Options that are not given come from
    the workspace's cardforge.toml.
    """
    from cardforge.actions.printing.cards import (
        choose_cards,
        print_cards,
        print_together,
        translated,
    )

    if others and (query or ranges or since):
        raise click.UsageError("--deck prints whole decks; drop the query, --cards and --since")
    if len({deck_name, *others}) <= len(others):
        raise click.UsageError("--deck names a deck twice; for two sets, order the file twice")
    workspace = current_workspace()
    if save:
        settings_file(workspace)

    def print_once() -> None:
        nonlocal save
        catalog = workspace.read_for_printing()
        deck, *_ = decks = [
            translated(workspace, catalog, name, language) for name in (deck_name, *others)
        ]
        options = print_options(workspace, deck_name, **given)
        if given["offset"] and options.layout not in ("duplex", "backs"):
            warn(f"--offset moves pages of backs, and --layout {options.layout} has none")
        if given["gap"] and options.layout == "shop":
            warn("--gap parts the cards on a sheet, and --layout shop has one a page")
        if given["back_first"] and options.layout not in ("duplex", "shop"):
            warn(f"--back-first orders two pages, and --layout {options.layout} has one")
        cards = choose_cards(deck, query, ranges)
        with progress_bar() as progress:
            if others:
                outcome = print_together(workspace, decks, options, output, progress)
            elif since is None:
                outcome = print_cards(workspace, deck, cards, options, output, progress)
            else:
                from cardforge.actions.printing.reprint import reprint

                wanted = cards if query or ranges else None
                outcome = reprint(
                    workspace, catalog, deck, since, wanted, options, output, progress
                )
        if save:
            say(f"Kept the options in {shortest(keep_options(workspace, deck_name, given))}")
            save = False  # or --watch would take each saving for a change
        for each in () if query or ranges else decks:
            warn_of_the_pool(each)
        _report(outcome, output_format)

    if not watch:
        print_once()
        return
    from cardforge.actions.printing.watching import saves

    print_options(workspace, deck_name, **given)
    workspace.declared().spec(deck_name)
    say("Watching content/ and templates/; press Ctrl-C to stop.")
    for _ in saves(workspace):
        try:
            print_once()
        except CardforgeError as error:
            say("\n".join(f"error: {line}" for line in error.lines))


def _report(outcome: "PrintOutcome", output_format: str) -> None:
    printed, cards, take_out, slip, restyled = outcome
    if output_format == "json":
        echo_json(
            {
                "file": printed and str(printed.path),
                "cards": [card.number for card in cards],
                "sheets": printed.sheets if printed else 0,
                "pages": printed.pages if printed else 0,
                "take_out": [
                    {"card": each.number, "code": each.code, "label": each.label}
                    for each in take_out
                ],
                "slip": slip and str(slip),
                "restyled": restyled,
            }
        )
        return
    if printed:
        extent = f"{counted(printed.cards, 'card')} on {counted(printed.pages, 'page')}"
        if printed.sheets not in (printed.pages, printed.cards):
            extent += f" ({counted(printed.sheets, 'sheet')})"
        click.echo(f"{shortest(printed.path)}: {extent}")
    else:
        click.echo("No card is new or changed, so none was printed.")
    if slip:
        click.echo(f"{shortest(slip)}: the slip for the box's owner")
    if take_out:
        click.echo(f"Take {counted(len(take_out), 'card')} out of the box:")
        click.echo("\n".join(f"{e.number:6}  {e.code}  {e.label}" for e in take_out[:_MOST_LISTED]))
    if (more := len(take_out) - _MOST_LISTED) > 0:
        click.echo(f"… and {more:,} more; the slip has them all")


def warn_of_the_pool(deck: Deck) -> None:
    if deck.pool:
        lacking = deck.kind.rows_per_card - len(deck.pool)
        cure = f"`cardforge deal {deck.name}` makes cards"
        cure = f"{lacking} more would make a card" if lacking > 0 else cure
        warn(f"{counted(len(deck.pool), 'row')} on no card yet, and so left out; {cure}")


@click.command(epilog="Example: cardforge align --paper letter --flip short")
@click.option("-o", "--output", type=_PDF, help="The PDF. [default: output/align.pdf]")
@paper_option
@_flip_option
@_offset_option
@format_option
def align(output: Path | None, output_format: str, **given: str | None) -> None:
    """Write a two-sided test sheet from which to read --offset.

    Its scales reach 4 mm to either side of the offset that is given or kept.
    """
    from cardforge.actions.printing.cards import write_alignment_sheet

    workspace = current_workspace()
    path = write_alignment_sheet(workspace, print_options(workspace, None, **given), output)
    if output_format == "json":
        echo_json({"file": str(path)})
    else:
        click.echo(f"{shortest(path)}: print it two-sided, and follow the steps on it")
