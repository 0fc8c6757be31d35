"""`balance` and `deal`."""

import click

from cardforge.cli.common import current_workspace, deck_argument, progress_bar, warn
from cardforge.workspace import balancing


@click.command(epilog="Example: cardforge deal activity-en --all --seed 7")
@deck_argument
@click.option("--all", "everything", is_flag=True, help="Deal the whole deck anew.")
@click.option("--seed", type=int, default=0, help="Another seed gives other cards.")
def deal(deck_name: str, everything: bool, seed: int) -> None:
    """Put pool terms on balanced cards, filling holes first."""
    with progress_bar() as progress:
        done = balancing.deal(
            current_workspace(), deck_name, everything=everything, seed=seed, progress=progress
        )
    click.echo(
        f"{len(done.new_cards)} new cards, {len(done.changed_cards)} changed, "
        f"{len(done.cards_off_target)} off target; {len(done.deck.pool)} terms in the pool."
    )
    for shortage in done.shortages:
        warn(shortage.message)
