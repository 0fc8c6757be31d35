"""Goes on in spite of files in doubt: by asking whose value stays, or with the other games."""

from collections.abc import Callable
from functools import cache
from itertools import chain

import click

from cardforge.model.catalog import Catalog
from cardforge.terminal.output import Output
from cardforge.terminal.safe import one_line


def asker(rival: str, own: str = "file") -> Callable[[str], bool]:
    """Makes a question that tells whether `own` wins against the deck or the database."""
    keys = f"{own[0]}d{own[0].upper()}D"
    for_the_rest: list[bool] = []

    @cache  # A merge is repeated if someone writes meanwhile.
    def ask(conflict: str) -> bool:
        if for_the_rest:
            return for_the_rest[0]
        click.echo(conflict, err=True)
        question = (
            f"Keep the ({own[0]}){own[1:]}'s or the (d){rival[1:]}'s? "
            f"{keys[2]} or D: for all the rest too"
        )
        answer = click.prompt(question, type=click.Choice([*keys]), show_choices=False, err=True)
        if answer.isupper():
            for_the_rest.append(answer != "D")
        return answer not in "dD"

    return ask


def with_broken_games(output: Output, catalog: Catalog) -> Output:
    """Ends the output of a command for all games with the faults of those that it passed over."""
    if not catalog.broken:
        return output
    errors = (f"error: {one_line(line)}" for each in catalog.broken.values() for line in each.lines)
    return output._replace(messages=chain(output.messages, errors), exit_code=2)
