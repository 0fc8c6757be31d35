"""`images`."""

from pathlib import Path

import click

from cardforge.actions.printing.settings import print_options
from cardforge.cli.common import (
    current_workspace,
    deck_argument,
    echo_json,
    format_option,
    progress_bar,
    say,
    warn,
)
from cardforge.cli.printing.cards import (
    cards_option,
    ink_option,
    language_option,
    query_argument,
    size_option,
    warn_of_the_pool,
)
from cardforge.model.errors import counted
from cardforge.printing.shops import DPI, SHOPS
from cardforge.terminal.output import shortest

_SHOP_NAMES = "; ".join(shop.name for shop in SHOPS.values())


@click.command(epilog="Example: cardforge images everest-movers --for gamecrafter -o movers")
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
@cards_option
@size_option
@ink_option
@language_option
@click.option(
    "--dpi", type=click.IntRange(30, 1200), default=300, help="Pixels an inch. [default: 300]"
)
@click.option("--base-url", metavar="URL", help="Where you will host Tabletop Simulator's sheets.")
@format_option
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
    output_format: str,
) -> None:
    """Write PNG cards and their back, for print shops and online tables.

    The two shops get upright cards with bleed, at their exact pixels: poker cards, unless --size
    names another of theirs. Tabletop Simulator gets sheets of cards, and a saved object that holds
    the deck.
    """
    from cardforge.actions.printing.cards import choose_cards, translated
    from cardforge.actions.printing.images import write_images

    workspace = current_workspace()
    deck = translated(workspace, workspace.read_for_printing(), deck_name, language)
    # Low ink that is kept for the home printer must not reach a shop.
    options = print_options(workspace, deck_name, size=size, ink=ink or "full")
    if target in SHOPS and dpi != DPI:
        raise click.UsageError(f"--for {target} is at {DPI} dpi; drop --dpi")
    if target in SHOPS and not size:  # Nor must a size that is kept for it change an order.
        options = options._replace(size=None)
    if base_url and (target != "tts" or "://" not in base_url):
        raise click.UsageError("--base-url goes with --for tts, and begins like https://")
    cards = choose_cards(deck, query, ranges)
    folder = output or workspace.output_dir / deck.spec.game / f"{deck.name}-{target}"
    with progress_bar() as progress:
        files, leftovers = write_images(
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
    if not (query or ranges):
        warn_of_the_pool(deck)
    if leftovers:
        older = counted(len(leftovers), "older image")
        warn(f"{shortest(folder)} also holds {older} of this deck, such as {leftovers[0].name}")
    if output_format == "json":
        echo_json({"folder": str(folder), "cards": len(cards), "files": list(map(str, files))})
        return
    click.echo(
        f"{shortest(folder)}: {counted(len(cards), 'card')} in {counted(len(files), 'file')}"
    )
    if target == "tts" and not base_url:
        say("Only you will see these cards. For other players, host the PNGs and give --base-url.")
