"""`translate`."""

import click

from cardforge.cli.common import current_workspace, echo_json, format_option, say
from cardforge.cli.start.build import complete_game
from cardforge.model.errors import counted
from cardforge.terminal.output import shortest


@click.command(epilog="Example: cardforge translate everest --lang es")
@click.argument("game_name", metavar="GAME", shell_complete=complete_game)
@click.option("--lang", metavar="CODE", required=True, help="The language, such as es or pt-BR.")
@format_option
def translate(game_name: str, lang: str, output_format: str) -> None:
    """Write content/GAME/wording/CODE.toml, with every word of a game's kit, cards and referee.

    Fill it in with any text editor; `build` and `play` then use it. Run again, the command keeps
    what is in the file and adds the texts that are new.
    """
    from cardforge.actions.printing import translating

    done = translating.translate(current_workspace(), game_name, lang)
    if output_format == "json":
        values = done._asdict()
        echo_json({"file": str(values.pop("path")), **values})
        return
    added = f", {done.added:,} of them new" if 0 < done.added < done.texts else ""
    texts = counted(done.texts, "text")
    click.echo(f"{shortest(done.path)}: {texts}{added}; {done.untranslated:,} to translate.")
    step = "Fill it in" if done.untranslated else "Reword what you like"
    say(f"{step}, then run `cardforge build {game_name} --lang {done.path.stem}`.")
