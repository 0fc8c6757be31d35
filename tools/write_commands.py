"""Writes docs/commands.md from the commands themselves: python tools/write_commands.py"""

import inspect
from collections.abc import Iterator
from pathlib import Path

import click

from cardforge.cli import COMMANDS, cli

PAGE = Path(__file__).resolve().parent.parent / "docs" / "commands.md"
INTRODUCTION = """# Commands

`cardforge [-C DIR] COMMAND`, where `-C` names the [workspace](formats.md#the-workspace).

Results go to standard output; progress and messages go to standard error. Exit 0 is success, 1
means that a check found errors, and 2 means bad usage or bad input. Nothing prompts unless standard
input is a terminal.
`--format json` gives a command's result [as JSON](scripts.md#json). A `QUERY` is
[words that must all hold](editing.md#finding-rows).

Commands, options, decks, fields, values and editions complete in the shell after one of these:

```sh
eval "$(_CARDFORGE_COMPLETE=bash_source cardforge)"
eval "$(_CARDFORGE_COMPLETE=zsh_source cardforge)"
_CARDFORGE_COMPLETE=fish_source cardforge | source
```
"""


def page() -> str:
    lines, root = [INTRODUCTION], click.Context(cli, info_name="cardforge")
    for title, section in COMMANDS.items():
        lines.append(f"## {title}\n")
        for name in section:
            lines += _described(root, name)
    return "\n".join(lines)


def _described(parent: click.Context, name: str) -> Iterator[str]:
    command = parent.command.get_command(parent, name)
    ctx = click.Context(command, parent, info_name=name)
    arguments = [_metavar(each) for each in command.params if isinstance(each, click.Argument)]
    yield f"### `{' '.join([ctx.command_path.removeprefix('cardforge '), *arguments])}`\n"
    yield inspect.cleandoc(command.help).replace("\b\n", "") + "\n"
    options = [each for each in command.params if isinstance(each, click.Option)]
    if rows := [_row(each) for each in options if not each.hidden and each.name != "output_format"]:
        yield "\n".join(["| Option | Meaning |", "|---|---|", *rows, ""])
    yield f"```sh\n{command.epilog.rpartition('Example: ')[2].strip()}\n```\n"
    for subcommand in getattr(command, "commands", ()):
        yield from _described(ctx, subcommand)


def _row(option: click.Option) -> str:
    usage = ", ".join([*option.opts, *option.secondary_opts])
    usage += "" if option.is_flag else f" {_metavar(option)}"
    return (
        "| " + " | ".join(c.replace("|", "\\|") for c in (f"`{usage}`", option.help or "")) + " |"
    )


def _metavar(parameter: click.Parameter) -> str:
    """Spelled here, since each version of click spells its own."""
    if parameter.metavar:
        return parameter.metavar
    name = "|".join(getattr(parameter.type, "choices", ())) or parameter.name.upper()
    if isinstance(parameter, click.Option):
        return "N" if isinstance(parameter.type, click.types.IntParamType) else name
    return (name if parameter.required else f"[{name}]") + ("..." if parameter.nargs < 0 else "")


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
