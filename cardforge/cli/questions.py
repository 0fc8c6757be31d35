"""Puts a question to a person at a terminal, or tells a script the options that answer it."""

import sys
from collections.abc import Iterator

import click

from cardforge.cli.common import say
from cardforge.model.errors import CardforgeError, listed, quoted
from cardforge.model.questions import Answer, OpenQuestion, as_typed
from cardforge.terminal.output import Output, print_output
from cardforge.terminal.safe import one_line, styled


def ask(question: OpenQuestion) -> Answer:
    """Gives the options of the choice that one key picks. Without a terminal, exits."""
    output_format = click.get_current_context().params["output_format"]
    if output_format == "json" or not sys.stdin.isatty():
        choices = [{"options": each.options, "sample": each.sample} for each in question.choices]
        lines = [*_lines(question, with_options=True), "Add the options of one to the command."]
        asked = {"question": question.text, "choices": choices}
        print_output(Output(asked, (), lines, CardforgeError.exit_code), output_format)
    say("\n".join(_lines(question, with_options=False)))
    keys = [str(number) for number, _ in enumerate(question.choices, 1)]
    click.echo(f"Press {listed(keys, 'or')}, or q to stop: ", nl=False, err=True)
    try:
        while (key := click.getchar()) not in keys:
            if key in ("q", "\x1b", ""):
                raise click.Abort
    except EOFError:
        raise click.Abort from None
    say(key)
    return question.choices[keys.index(key)].options


def _lines(question: OpenQuestion, with_options: bool) -> Iterator[str]:
    yield one_line(question.text)
    for number, choice in enumerate(question.choices, 1):
        more = f" … {choice.size:,} in all" if choice.size > len(choice.sample) else ""
        sample = ", ".join(map(quoted, choice.sample))
        yield styled(one_line(f"  {number}. {sample}{more}"), bold=True)
        yield one_line(f"     {choice.meaning}" + f": {as_typed(choice.options)}" * with_options)
