"""`play`, which referees a game at the table or from a script."""

import re
import secrets
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from cardforge.actions.playtesting.playing import LiveGame, new_game, resumed_game
from cardforge.cli.common import at_terminal, command, current_workspace, read_file
from cardforge.cli.playtest import options
from cardforge.model.errors import CardforgeError
from cardforge.play.config import BOTS, PEOPLE, SCRIPT, USUAL_PLAYERS, GameConfig, player_names
from cardforge.play.script import named, whole_number
from cardforge.plugins import plugin_of, referee_of, refereed_games
from cardforge.tables.encoding import decode
from cardforge.terminal.output import Aside, Output
from cardforge.words.wording import ENGLISH

_LATEST = "latest"
_SEEDS = 10**9


@command("play", example="activity --players Ann,Ben,Cy")
@click.argument("game", required=False, shell_complete=options.complete_refereed)
@click.option(
    "--players", metavar="NAMES|N", help=f"Names joined by commas, or a count ({USUAL_PLAYERS})."
)
@options.variant
@options.deck
@options.rule
@click.option(
    "--bot",
    "bots",
    multiple=True,
    metavar="NAME[=KIND]",
    help="Everest: a bot plays this seat: random, greedy or planner (the default). Repeatable.",
)
@options.hidden
@options.cards
@options.only
@options.focus
@click.option("--phone", is_flag=True, help="Activity: a phone on the same network is the card.")
@click.option(
    "--host", metavar="ADDRESS", help="For --phone. [default: this machine's on a private network]"
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="For --phone. [default: any free one]",
)
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same shuffles.")
@click.option("--in-order", is_flag=True, help="Shuffle nothing: deal from the first row on.")
@click.option(
    "--script",
    type=click.Path(allow_dash=True, path_type=Path),
    metavar="FILE",
    help="Read one action a line in place of the keyboard; - is standard input.",
)
@click.option(
    "--resume",
    is_flag=False,
    flag_value=_LATEST,
    metavar="[N]",
    help="Go on with the latest unfinished game, or with stored game N.",
)
@options.language
def play(
    game: str | None,
    script: Path | None,
    resume: str | None,
    language: str | None,
    phone: bool,
    host: str | None,
    port: int | None,
    **terms: Any,
) -> Output:
    """Referee a game of activity or everest, and keep it as a playtest.

    At the table, ? shows the keys. A script has one of these on each line, or undo:

    \b
      activity  perform N, wait SECONDS, guessed NAME..., violation, end,
                card N, redraw, join NAME, leave NAME, adjust NAME POINTS,
                flag N NOTE, unflag N, rate N easy|hard|none, correct N [NAME...]
                (these four with -last for the previous card)
      everest   move STEPS, pass, draw, decline, pickup STAR, pay [CARD...],
                backpack yes|no, drop CARD..., turn, stuck,
                flag STAR [NOTE], note TEXT
    """
    if phone and script:
        raise click.UsageError("--phone is for a game at the table, not for a --script")
    if not phone and (host, port) != (None, None):
        raise click.UsageError("--host and --port go with --phone")
    data, source = read_file(script) if script else (b"", "")
    if data.startswith(rb"{\rtf"):  # As TextEdit saves by default.
        raise CardforgeError(f"{source}: is rich text; save it as plain text")
    text = decode(data, source, wanted="plain text")[0] if script else None
    live = _live_game(game, resume, text is not None, language, terms)
    match, referee = live.match, live.match.referee
    if text is not None:
        live.play_script(text, source)
    elif at_terminal() and (screen := plugin_of(referee.config.game).screen(match)):
        if phone:
            screen.serve_phone(host, port or 0, live.uid)
        live.save()
        screen.run(live.save, live.warnings)
    elif phone:
        raise CardforgeError("--phone needs a terminal, which shows the QR code and the track")
    elif len(referee.config.bots) == len(referee.players):
        match.run_bots()
        live.save()
    elif at_terminal():
        raise CardforgeError(f"{referee.config.game} has no screen; give it --script FILE")
    else:
        raise CardforgeError("play needs a terminal; without one, give it --script FILE")
    lines = [*(match.story() if script else []), *referee.describe(match.state)]
    if live.number:
        kept = "kept_finished" if match.is_over else "kept"
        lines.append(Aside(referee.say_frame(kept, number=live.number)))
    referee.speak(ENGLISH, None)  # The JSON is in one language.
    return Output(referee.summary(match.state), lines)


def _live_game(
    game: str | None,
    resume: str | None,
    by_script: bool,
    language: str | None,
    terms: dict[str, Any],
) -> LiveGame:
    workspace = current_workspace()
    if resume in refereed_games() and game is None:
        game, resume = resume, _LATEST
    if game is not None:
        referee_of(game)
    if resume is not None:
        number = None if resume == _LATEST else whole_number(resume, "the game to resume")
        live = resumed_game(workspace, game, number, by_script, language)
        _refuse_other_terms(live.match.referee.config, terms)
        return live
    if game is None:
        raise click.UsageError(f"name a game ({' or '.join(refereed_games())}), or give --resume")
    usual = GameConfig(game, player_names(str(USUAL_PLAYERS)), seed=secrets.randbelow(_SEEDS))
    config = _with_terms(usual, terms)
    config = replace(config, source=SCRIPT if by_script else BOTS if config.bots else PEOPLE)
    return new_game(workspace, config, language)


def _with_terms(config: GameConfig, terms: dict[str, Any]) -> GameConfig:
    """Overrides the config with whatever options were given."""
    # `--seed 0` is given, though 0 == False.
    given = {k: v for k, v in terms.items() if v is not False and v not in (None, ())}
    if "players" in given:
        given["players"] = player_names(given["players"])
    if "bots" in given:
        given["bots"] = _bots(given["bots"], given.get("players", config.players))
    return replace(config, **given)


def _bots(typed: tuple[str, ...], players: tuple[str, ...]) -> tuple[tuple[int, str], ...]:
    kinds: dict[int, str] = {}
    # `Ann,Ben=greedy,Cy=random`: a kind holds for the names before it.
    for names, kind in (pair for each in typed for pair in re.findall("([^=]+)=?([^,]*),?", each)):
        try:
            seats = [players.index(name) for name in named(names, players, "player")]
        except CardforgeError as error:
            raise CardforgeError(f"--bot takes NAME or NAME=KIND, and {error}") from None
        kinds |= dict.fromkeys(seats, kind.strip().lower() or "planner")
    return tuple(sorted(kinds.items()))


def _refuse_other_terms(stored: GameConfig, terms: dict[str, Any]) -> None:
    asked = _with_terms(stored, terms)
    if replace(asked, decks=stored.decks) != stored or not set(asked.decks) <= set(stored.decks):
        raise click.UsageError("a resumed game keeps its players and options; leave them out")
