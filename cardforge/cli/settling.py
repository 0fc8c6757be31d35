"""Asks a person at a terminal whose value stays, conflict by conflict."""

from collections.abc import Callable
from functools import cache

import click


def asker(rival: str) -> Callable[[str], bool]:
    """Makes a question that tells whether the file wins against the deck or the database."""
    for_the_rest: list[bool] = []

    @cache  # A merge is repeated if someone writes meanwhile.
    def ask(conflict: str) -> bool:
        if for_the_rest:
            return for_the_rest[0]
        click.echo(conflict, err=True)
        question = f"Keep the (f)ile's or the (d){rival[1:]}'s? F or D: for all the rest too"
        answer = click.prompt(question, type=click.Choice([*"fdFD"]), show_choices=False, err=True)
        if answer.isupper():
            for_the_rest.append(answer == "F")
        return answer in ("f", "F")

    return ask
