"""The section on stored games."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from cardforge.model.errors import counted
from cardforge.play.config import BOTS, SCRIPT, are_numbered
from cardforge.play.playtest import AnyPlaytest
from cardforge.report.contents import GameReport, Report
from cardforge.report.markup import Content, badge, command, note, own_words, panel, table, tag

_SOURCES = {SCRIPT: "scripted", BOTS: "with bots"}


def section(report: Report, games: Iterable[GameReport]) -> Iterator[Content]:
    if not report.games:
        how = command("play activity"), " referees a game, and keeps its times and notes."
        yield panel("No games yet", note(how))
        return
    yield (each.playtest_panels for each in games)
    rows = (_game(report, game) for game in report.games)
    yield panel(
        "Games",
        table(["Game", "Date|quiet", "Players", "Result|wide"], rows, shown=5),
        note(
            "Scripted games and games with bots never count towards times, points or the mountain."
        )
        if not all(game.by_people for game in report.games)
        else None,
        aside=tag("span.quiet", f"{len(report.games):,} stored"),
    )


def _game(report: Report, game: AnyPlaytest) -> list[Content]:
    config, match = game.config, game.match
    started = datetime.fromisoformat(game.started).astimezone()
    return [
        [
            tag("b", str(game.number)),
            " ",
            " ".join((config.game, *config.variants)),
            source_badge(game),
        ],
        started.date().isoformat(),
        _players(report, game),
        report.discreet(game, match.referee.standing(match.state)),
    ]


def _players(report: Report, game: AnyPlaytest) -> Content:
    players = game.config.players
    if report.shows_names:
        return [[", " if seat else "", own_words(name)] for seat, name in enumerate(players)]
    if are_numbered(players):
        return counted(len(players), "player")
    size = f", {len(players)} players" if len(players) > 1 else ""
    return report.group_of(game) + size


def source_badge(game: AnyPlaytest) -> Content:
    return None if game.by_people else [" ", badge("plain", _SOURCES[game.config.source])]
