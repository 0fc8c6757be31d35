"""The commands under "Print": `print`, `align`, `images`, `proof` and `translate`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from cardforge.actions.printing.settings import keep_options, print_options, settings_file
from cardforge.cli.common import (
    Decorator,
    command,
    complete_edition,
    complete_game,
    current_workspace,
    deck_argument,
    edition_option,
    error_lines,
    output_option,
    progress_bar,
    query_argument,
    say,
    warning,
)
from cardforge.model.deck import Deck, how_to_get_cards
from cardforge.model.errors import CardforgeError, and_more, counted
from cardforge.printing.options import CHOICES
from cardforge.printing.shops import DPI, SHOPS
from cardforge.printing.sizes import CARD_SIZES, PAPER_SIZES
from cardforge.terminal.output import Aside, Json, Output, shortest

if TYPE_CHECKING:
    from cardforge.actions.printing.cards import PrintOutcome

HOSTING = "For other players, choose Upload All in the game's Cloud Manager, or give --base-url."
_MOST_LISTED = 12
_SHOP_NAMES = "; ".join(shop.name for shop in SHOPS.values())


def _choice_option(name: str, text: str) -> Decorator:
    choices = click.Choice(CHOICES[name], case_sensitive=False)
    return click.option(f"--{name}", type=choices, help=f"{text} [default: {CHOICES[name][0]}]")


def _complete_since(ctx: click.Context, param: click.Parameter, start: str) -> list[Any]:
    """Offers editions or, where none begins so, files."""
    return complete_edition(ctx, param, start) or click.Path().shell_complete(ctx, param, start)


_cards_option = click.option("--cards", "ranges", metavar="1-9,17", help="Only these card numbers.")
_size_option = click.option(
    "--size",
    metavar="SIZE",
    help=f"{', '.join(CARD_SIZES)}, or 63x88 (mm), or 2.5x3.5in. [default: the template's]",
)
ink_option = _choice_option("ink", "Low leaves out the large areas of colour.")
_language_option = click.option(
    "--lang",
    "language",
    metavar="CODE",
    help="The language of the template's words. [default: the deck's]",
)
paper_option = click.option(
    "--paper", metavar="SIZE", help=f"{', '.join(PAPER_SIZES)}, or 210x297 (mm). [default: a4]"
)
draft_option = click.option(
    "--draft", is_flag=True, help="Go on in spite of errors, and mark what is drawn as a draft."
)
_flip_option = _choice_option("flip", "The edge on which the printer turns a sheet over.")
_offset_option = click.option(
    "--offset", metavar="X,Y", help="Move the backs right and down, in mm; `align` tells how far."
)


@command("print", example="activity-en --cards 1-54 --paper letter")
@deck_argument
@query_argument
@output_option("The PDF.", "output/GAME/DECK.pdf")
@click.option(
    "--deck", "others", multiple=True, metavar="DECK", help="Another deck for the same file."
)
@_cards_option
@_size_option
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
@_language_option
@click.option("--cmyk/--rgb", default=None, help="The colour space. [default: rgb]")
@click.option("--profile", metavar="FILE.icc", help="CMYK for the shop's press. [default: SWOP]")
@click.option(
    "--pdfx/--no-pdfx", default=None, help="PDF/X-1a in CMYK; the layout is then shop by default."
)
@click.option(
    "--since",
    metavar="EDITION|OLD.pdf",
    shell_complete=_complete_since,
    help="Only the cards that are new or changed since then, and a slip for the box's owner.",
)
@draft_option
@edition_option("--edition", "The cards of this edition, in place of today's.")
@click.option("--watch", is_flag=True, help="Print again whenever a card or template is saved.")
@click.option("--save", is_flag=True, help="Keep the given options in cardforge.toml.")
def print_deck(
    deck_name: str,
    query: tuple[str, ...],
    output: Path | None,
    others: tuple[str, ...],
    ranges: str | None,
    language: str | None,
    since: str | None,
    edition: str | None,
    draft: bool,
    watch: bool,
    save: bool,
    **given: Any,
) -> Iterator[Output]:
    """Write a deck's card sheets as a PDF.

    With a QUERY, only the cards that have a matching row. Options that are not given come from
    the workspace's cardforge.toml. Exits 1 and writes nothing if the cards have errors. A PDF of
    other cards that is in the way is kept in output/GAME/earlier/.
    """
    from cardforge.actions.printing.cards import (
        choose_cards,
        print_cards,
        print_together,
        translated,
        usual_path,
    )
    from cardforge.actions.printing.preflight import preflight

    if others and (query or ranges or since or edition):
        raise click.UsageError(
            "--deck prints whole decks; drop the query, --cards, --since and --edition"
        )
    if len({deck_name, *others}) <= len(others):
        raise click.UsageError("--deck names a deck twice; for two sets, order the file twice")
    workspace = current_workspace()
    if save:
        settings_file(workspace)

    keeps_earlier = True

    def print_once() -> Output:
        nonlocal save, keeps_earlier
        catalog = workspace.read_for_printing()
        deck, *_ = decks = [
            translated(workspace, catalog, name, language) for name in (deck_name, *others)
        ]
        path = output
        if edition:
            from cardforge.actions.history.editions import earlier

            name, _, then, _ = earlier(workspace, catalog, deck_name, edition)
            decks = [deck := Deck(then.spec._replace(language=deck.spec.language), then.rows)]
            part = "-update" if since else "-selection" if query or ranges else ""
            path = output or usual_path(workspace, deck, f"-edition-{name.replace(' ', '-')}{part}")
        options = print_options(workspace, deck_name, **given)
        options = options._replace(draft=draft, keeps_earlier=keeps_earlier)
        for idle in _idle_options(options.layout, given):
            say(warning(idle))
        cards = choose_cards(deck, query, ranges)
        for each in decks if since is None else ():
            preflight(workspace, catalog, each, cards if each is deck else each.cards, draft)
        with progress_bar() as progress:
            if others:
                outcome = print_together(workspace, decks, options, output, progress)
            elif since is None:
                outcome = print_cards(workspace, deck, cards, options, path, progress)
            else:
                from cardforge.actions.printing.reprint import reprint

                wanted = cards if query or ranges else None
                outcome = reprint(workspace, catalog, deck, since, wanted, options, path, progress)
        if outcome.printed and outcome.printed.earlier:
            keeps_earlier = False  # What --watch writes after it has never been a box.
        if save:
            say(f"Kept the options in {shortest(keep_options(workspace, deck_name, given))}")
            save = False  # or --watch would take each saving for a change
        return _sheets_output(outcome, left_in_the_pool([] if query or ranges else decks))

    if not watch:
        yield print_once()
        return
    from cardforge.actions.printing.watching import saves

    print_options(workspace, deck_name, **given)
    workspace.declared().spec(deck_name)
    say("Watching content/ and templates/; press Ctrl-C to stop.")
    for _ in saves(workspace):
        try:
            yield print_once()
        except CardforgeError as error:
            say(error_lines(error))


def _idle_options(layout: str, given: dict[str, Any]) -> Iterator[str]:
    """Names the given options that do nothing in this layout."""
    if given["offset"] and layout not in ("duplex", "backs"):
        yield f"--offset moves pages of backs, and --layout {layout} has none"
    if given["gap"] and layout == "shop":
        yield "--gap parts the cards on a sheet, and --layout shop has one a page"
    if given["back_first"] and layout not in ("duplex", "shop"):
        yield f"--back-first orders two pages, and --layout {layout} has one"


def _sheets_output(outcome: "PrintOutcome", messages: Iterable[str]) -> Output:
    printed, cards, take_out, slip, restyled = outcome
    json = {
        "file": printed and str(printed.path),
        "cards": [card.number for card in cards],
        "sheets": printed.sheets if printed else 0,
        "pages": printed.pages if printed else 0,
        "take_out": [
            {"card": old.number, "code": old.code, "label": old.label} for old in take_out
        ],
        "slip": slip and str(slip),
        "restyled": restyled,
        "earlier": printed and printed.earlier and str(printed.earlier),
    }
    lines = ["No card is new or changed, so none was printed."]
    if printed:
        extent = f"{counted(printed.cards, printed.noun)} on {counted(printed.pages, 'page')}"
        if printed.sheets not in (printed.pages, printed.cards):
            extent += f" ({counted(printed.sheets, 'sheet')})"
        lines = [f"{shortest(printed.path)}: {extent}"]
    if slip:
        lines.append(f"{shortest(slip)}: the slip for the box's owner")
    if take_out:
        lines.append(f"Take {counted(len(take_out), 'card')} out of the box:")
        lines += (f"{old.number:6}  {old.code}  {old.label}" for old in take_out[:_MOST_LISTED])
        lines += and_more(len(take_out), _MOST_LISTED, hint="; the slip has them all")
    return Output(json, lines, messages)


def left_in_the_pool(decks: Iterable[Deck]) -> Iterator[str]:
    for deck in filter(lambda deck: deck.pool, decks):
        cure = how_to_get_cards(deck)
        yield warning(f"{counted(len(deck.pool), 'row')} on no card yet, and so left out; {cure}")


@command("align", example="--paper letter --flip short")
@output_option("The PDF.", "output/align.pdf")
@paper_option
@_flip_option
@_offset_option
def align(output: Path | None, **given: str | None) -> Output:
    """Write a two-sided test sheet from which to read --offset.

    Its scales reach 4 mm to either side of the offset that is given or kept.
    """
    from cardforge.actions.printing.cards import write_alignment_sheet

    workspace = current_workspace()
    path = write_alignment_sheet(workspace, print_options(workspace, None, **given), output)
    return Output(
        {"file": str(path)}, [f"{shortest(path)}: print it two-sided, and follow the steps on it"]
    )


@command("images", example="everest-movers --for gamecrafter -o movers")
@deck_argument
@query_argument
@click.option(
    "--for",
    "target",
    type=click.Choice(["plain", *SHOPS, "tts"], case_sensitive=False),
    default="plain",
    show_default=True,
    help=f"Cards as cut; {_SHOP_NAMES}; or Tabletop Simulator.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder. [default: output/GAME/DECK-TARGET]",
)
@_cards_option
@_size_option
@ink_option
@_language_option
@click.option(
    "--dpi", type=click.IntRange(30, 1200), default=300, help="Pixels an inch. [default: 300]"
)
@click.option("--base-url", metavar="URL", help="Where you will host Tabletop Simulator's sheets.")
@draft_option
def images(
    deck_name: str,
    query: tuple[str, ...],
    target: str,
    output: Path | None,
    ranges: str | None,
    size: str | None,
    ink: str | None,
    language: str | None,
    dpi: int,
    base_url: str | None,
    draft: bool,
) -> Output:
    """Write PNG cards and their back, for print shops and online tables.

    The two shops get upright cards with bleed, at their exact pixels: poker cards, unless --size
    names another of theirs. Tabletop Simulator gets sheets of cards, and a saved object that holds
    the deck.
    """
    from cardforge.actions.printing.cards import choose_cards, translated
    from cardforge.actions.printing.images import write_images
    from cardforge.actions.printing.preflight import preflight

    workspace = current_workspace()
    catalog = workspace.read_for_printing()
    deck = translated(workspace, catalog, deck_name, language)
    # Low ink that is kept for the home printer must not reach a shop.
    options = print_options(workspace, deck_name, size=size, ink=ink or "full", draft=draft)
    if target in SHOPS and dpi != DPI:
        raise click.UsageError(f"--for {target} is at {DPI} dpi; drop --dpi")
    if target in SHOPS and not size:  # Nor must a size that is kept for it change an order.
        options = options._replace(size=None)
    if base_url and (target != "tts" or "://" not in base_url):
        raise click.UsageError("--base-url goes with --for tts, and begins like https://")
    cards = choose_cards(deck, query, ranges)
    preflight(workspace, catalog, deck, cards, draft)
    folder = output or workspace.output_dir / deck.spec.game / f"{deck.name}-{target}"
    with progress_bar() as progress:
        files, leftovers, noun = write_images(
            workspace,
            deck,
            cards,
            options,
            folder,
            target,
            dpi=dpi,
            base_url=base_url,
            progress=progress,
        )
    place, warnings = shortest(folder), list(left_in_the_pool([] if query or ranges else [deck]))
    if leftovers:
        older = f"{counted(len(leftovers), 'older image')} of this deck"
        warnings.append(warning(f"{place} also holds {older}, such as {leftovers[0].name}"))
    lines = [f"{place}: {counted(len(cards), noun)} in {counted(len(files), 'file')}"]
    if target == "tts" and not base_url:
        lines.append(Aside(HOSTING))
    json = {"folder": str(folder), "cards": len(cards), "files": map(str, files)}
    return Output(json, lines, warnings)


@command("proof", example="activity-en card:1..54")
@deck_argument
@query_argument
@output_option("The PDF.", "output/GAME/DECK-proof.pdf")
@paper_option
def proof(deck_name: str, query: tuple[str, ...], output: Path | None, paper: str | None) -> Output:
    """Write a compact list for a proof-reader, card by card, with room for marks."""
    from cardforge.actions.printing.lists import write_proof

    workspace = current_workspace()
    deck = workspace.read_for_printing().deck(deck_name)
    size = print_options(workspace, deck_name, paper=paper).paper
    path, rows, pages = write_proof(workspace, deck, query, size, output)
    return Output(
        {"file": str(path), "rows": rows, "pages": pages},
        [f"{shortest(path)}: {counted(rows, 'row')} on {counted(pages, 'page')}"],
    )


@command("translate", example="everest --lang es")
@click.argument("game_name", metavar="GAME", shell_complete=complete_game)
@click.option("--lang", metavar="CODE", required=True, help="The language, such as es or pt-BR.")
def translate(game_name: str, lang: str) -> Output:
    """Write content/GAME/wording/CODE.toml, with every word of a game's kit, cards and referee.

    Fill it in with any text editor; `build` and `play` then use it. Run again, the command keeps
    what is in the file and adds the texts that are new.
    """
    from cardforge.actions.printing import translating

    done = translating.translate(current_workspace(), game_name, lang)
    added = f", {done.added:,} of them new" if 0 < done.added < done.texts else ""
    texts = counted(done.texts, "text")
    step = "Fill it in" if done.untranslated else "Reword what you like"
    lines = [
        f"{shortest(done.path)}: {texts}{added}; {done.untranslated:,} to translate.",
        Aside(f"{step}, then run `cardforge build {game_name} --lang {done.path.stem}`."),
    ]
    return Output(file_as_json(done), lines)


def file_as_json(written: NamedTuple) -> Json:
    """Gives the fields of a written file, its `path` first and as "file"."""
    values = written._asdict()
    return {"file": str(values.pop("path")), **values}
