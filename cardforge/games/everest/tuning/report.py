"""The section on Everest: how bots and people fare, and where they fail."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import starmap
from typing import cast

from cardforge.games.everest.kit.board import HEIGHT, MOST_SPACES, WIDTH, lay_out, scenery
from cardforge.games.everest.referee.referee import EverestReferee
from cardforge.games.everest.referee.route import board_names, route_of
from cardforge.games.everest.referee.rules import MOVER_LIMIT
from cardforge.games.everest.referee.setup import SAFE, SLIDE, SUPPLY, VARIANTS, Space, from_route
from cardforge.games.everest.referee.state import LOST, RESCUED, WON, EverestState, Remark
from cardforge.games.everest.tuning.measures import Measures, measure
from cardforge.games.everest.tuning.simulation import EverestTrial
from cardforge.kit.artwork import Artwork
from cardforge.kit.trail import around
from cardforge.model.errors import CardforgeError, counted, did_you_mean, quoted
from cardforge.play.config import USUAL_PLAYERS
from cardforge.play.playtest import Playtest, refereed_by
from cardforge.play.simulation import Run, rules_name
from cardforge.printing.graphics.drawing import WHITE, Box, Point, Shape
from cardforge.printing.graphics.outlines import polygon, polyline, rectangle, star
from cardforge.report import charts
from cardforge.report.contents import GameReport, Report, Tile
from cardforge.report.gallery import Gallery, path_data, view_box
from cardforge.report.markup import (
    Content,
    Markup,
    badge,
    figure,
    note,
    own_words,
    panel,
    table,
    tag,
)
from cardforge.report.playtests import source_badge
from cardforge.workspace import Workspace

_VIEW = Box(0, 0, WIDTH, HEIGHT)
_HEATS = 5
_STARS_LISTED = 7


def heat(count: int, most: int) -> str:
    """Names the class that colours a star; only one that stopped nobody is `heat-0`."""
    return f"heat-{-(-_HEATS * count // most) if count else 0}"


class Mountain:
    def __init__(self, board: Sequence[Space], art: Artwork, gallery: Gallery) -> None:
        self._board = board
        self._layout = lay_out(len(board)) if len(board) <= MOST_SPACES else None
        # Mist over the printed board's scenery leaves the strong colours to the stars.
        mist = Shape(rectangle(_VIEW), WHITE, opacity=0.45)
        self._backdrop = gallery.backdrop([*scenery(art), mist], _VIEW)

    def coloured(self, failures: Mapping[int, int], noun: str) -> Content:
        """Draws `failures`, which are counts by position. None for a track too long to draw."""
        if (layout := self._layout) is None:
            return None
        most, radius = max(failures.values(), default=0), layout.pitch / 2
        trail = path_data(polyline(layout.trail.points))
        places = enumerate(zip(self._board, layout.spaces, strict=True))
        spaces = (
            _star(space, centre, radius, failures.get(position, 0), most, noun)
            if space.star
            else _spot(space, centre, radius)
            for position, (space, centre) in places
        )
        picture = tag(
            f"svg.mountain.{self._backdrop}",
            tag("path.trail", d=trail, stroke_width=radius * 0.3),
            spaces,
            viewBox=view_box(_VIEW),
            role="img",
            aria_label=f"The mountain, each star coloured by its {noun}",
        )
        return tag("figure", picture, _key(most, noun))


def _star(space: Space, centre: Point, radius: float, count: int, most: int, noun: str) -> Markup:
    x, y = centre
    detail = f"needs {' + '.join(space.needs)}; {noun}: {count:,}"
    title = f"{space.star}. {space.situation} ({SLIDE if space.kind == SLIDE else detail})"
    return tag(
        f"g.star.{SLIDE if space.kind == SLIDE else heat(count, most)}",
        tag("title", title),
        tag("path", d=path_data(star(x, y, radius * 1.12, inner=0.64))),
        tag("text", str(space.star), x=x, y=y + radius * 0.34, font_size=radius * 0.92),
    )


def _spot(space: Space, centre: Point, radius: float) -> Iterator[Markup]:
    x, y = centre
    if space.kind == SUPPLY:
        corners = (around((x, y + radius * 0.12), radius * 0.8, turn) for turn in (30, 150, 270))
        yield tag("path.supply", d=path_data(polygon(corners)))
    elif space.kind == SAFE:
        yield tag("circle.safe", cx=x, cy=y, r=radius * 0.36)
    else:
        yield tag("rect.end", x=x - 23, y=y - 10, width=46, height=20, rx=10)
        yield tag("text.end-name", space.kind.capitalize(), x=x, y=y + 3.6)


def _key(most: int, noun: str) -> Markup:
    scale = [tag(f"i.heat-{level}") for level in range(1, _HEATS + 1)]
    ramp = tag("span.ramp", scale), f"up to {most:,}"
    entries: list[tuple[str, Content]] = [("heat-0", [f"no {noun}", ramp if most else None])]
    spots = [(f"key-{kind}", kind) for kind in (SLIDE, SUPPLY, SAFE)]
    return charts.legend([*entries, *spots])


def game_report(ws: Workspace, report: Report, run: Run) -> GameReport:
    games = refereed_by(EverestReferee, report.games)
    remarks = [
        (game, remark._replace(text=report.discreet(game, remark.text)))
        for game in games
        for remark in game.match.state.remarks
    ]
    flags = sum(remark.is_flag for _, remark in remarks)
    news = [f"{counted(len(remarks), 'remark')} on Everest"] if remarks else []
    part = GameReport(playtest_panels=_remarks(remarks), playtest_news=news, flags=flags)
    if "everest" not in report.catalog.games:
        return part
    names = board_names(report.catalog)
    if report.board not in (None, *names):
        hint = did_you_mean(str(report.board), names)
        raise CardforgeError(f"--deck: there is no route {quoted(report.board)}; {hint}")
    views: dict[str, Content] = {}
    tiles: list[Tile] = []
    section: dict[str, Content] = {}
    for name in [report.board] if report.board else names:
        try:
            board = from_route(route := route_of(report.catalog, [name]), USUAL_PLAYERS).board
        except CardforgeError as error:  # No reason to withhold the findings, which say why.
            ws.notify(f"warning: the report has no mountain for {name}: {error}")
            continue
        mountain = Mountain(board, report.art["everest"], report.gallery)
        prefix = route.title and f"{route.title} · "
        variants = [[], *([each] for each in VARIANTS if not section)]
        setups = (from_route(route, USUAL_PLAYERS, each) for each in variants)
        trials = [EverestTrial(setup, "greedy", run.seed) for setup in setups]
        for play in measure(trials, run.games, run) if run.games else ():
            views[f"{prefix}Bots: {rules_name(play.trial.setup.variants)}"] = _bots(play, mountain)
            wins = f"{play.rate().value:.0%}"
            tiles = tiles or [Tile("mountain", wins, "of expeditions won", "by the greedy bot")]
        if own := [g for g in games if g.peoples_part() and _route_of_game(g, names) == name]:
            views[f"{prefix}People"] = _people(own, board, mountain)
        section = {"Mountain": _section(views)}
    return replace(part, sections=section, tiles=tiles)


def _route_of_game(game: Playtest[EverestState], names: Sequence[str]) -> str:
    """Names a game's route. One that is gone leaves its games to the first."""
    return next((name for name in game.config.decks if name in names), names[0])


def _remarks(remarks: Sequence[tuple[Playtest[EverestState], Remark]]) -> Content:
    """Lists the remarks, of scripted games too: a note is worth reading, whoever played."""
    if not remarks:
        return None
    rows = table(["Place", "Note|wide", "Game|quiet"], starmap(_remark, remarks))
    return panel("Flags and notes on Everest", rows)


def _remark(game: Playtest[EverestState], remark: Remark) -> list[Content]:
    space = _board(game)[remark.position]
    place = f"Star {space.star}" if space.star else f"Space {remark.position}"
    detail = own_words(space.situation) if space.star else space.kind
    return [
        [tag("b", place), tag("small", detail)],
        [
            [badge("hint", "flagged"), " "] if remark.is_flag else None,
            tag("q", own_words(remark.text)) if remark.text else None,
        ],
        [f"game {game.number}, after {counted(remark.moves, 'mover')}", source_badge(game)],
    ]


def _board(game: Playtest[EverestState]) -> Sequence[Space]:
    """Gives the board as it was played."""
    return cast(EverestReferee, game.match.referee).setup.board


def _section(views: Mapping[str, Content]) -> Iterator[Content]:
    if not views:
        yield panel("No expeditions yet", note("Neither people nor bots have played."))
        return
    buttons = (tag("button", name, type="button") for name in views)
    yield tag(
        "div.panel.tabs",
        tag("div.tab-bar", buttons, role="group", aria_label="Whose games"),
        (tag("div.tab", tag("h3", name), view) for name, view in views.items()),
    )


def _bots(summary: Measures, mountain: Mountain) -> Content:
    trial, wins, defeats = summary.trial, summary.rate(), len(summary.defeats)
    unused, stars = ", ".join(summary.never_used), summary.fatal_stars
    facts = [
        tag("p.headline", tag("b", f"{wins.value:.0%}"), " won"),
        note(
            f"95% interval {100 * wins.low:.0f} to {wins.high:.0%}. A game takes "
            f"{summary.movers.value:.0f} movers, about {summary.minutes:.0f} minutes."
        ),
        _outcomes(summary.outcomes),
        _worst("Share of the defeats", trial.setup.board, stars, defeats),
        note(f"Running out of movers caused {summary.out_of_movers / defeats:.0%}.")
        if summary.out_of_movers
        else None,
        note("Cards never used: ", own_words(unused), ".") if unused else None,
    ]
    stopped = f" A game stops unfinished after {MOVER_LIMIT} movers."
    return [
        tag("div.expedition", mountain.coloured(stars, "defeats"), tag("div", facts)),
        note(
            f"{counted(len(summary.games), 'game')} of {trial.setup.seats} players by the "
            f"{trial.bot} bot, with open hands and seed {trial.seed}.",
            stopped if summary.outcomes[None] else None,
        ),
    ]


def _people(
    games: Sequence[Playtest[EverestState]], board: Sequence[Space], mountain: Mountain
) -> Content:
    # A stored game has its own board: a star is still the same while it needs the same.
    places = {(space.star, space.needs): position for position, space in enumerate(board)}
    stars = [star for game in games for star in _unpaid_stars(game)]
    retreats = Counter(places[key] for star in stars if (key := (star.star, star.needs)) in places)
    outcomes = Counter(part.state.outcome for game in games if (part := game.peoples_part()))
    outdated = len(stars) - retreats.total()
    left_out = f"Left out: {counted(outdated, 'retreat')} from stars that have since changed."
    facts = [
        tag("p.headline", tag("b", outcomes[WON]), f" won, of {counted(len(games), 'game')}"),
        _outcomes(outcomes),
        _worst("Share of the retreats", board, retreats, retreats.total()),
    ]
    return [
        tag("div.expedition", mountain.coloured(retreats, "retreats"), tag("div", facts)),
        note("Every star that a team could not pay counts here. ", left_out if outdated else None),
    ]


def _unpaid_stars(game: Playtest[EverestState]) -> Iterator[Space]:
    board = _board(game)
    steps = game.match.steps
    for before, action, after in steps if game.by_people else steps[: game.config.peoples_steps]:
        has_failed = after.target is not None or after.is_stranded
        if action.verb == "move" and before.target is None and has_failed:
            yield board[after.position]


def _outcomes(outcomes: Counter[str | None]) -> Content:
    counts = {each or "unfinished": outcomes[each] for each in (WON, RESCUED, LOST, None)}
    return [
        charts.meter([(name, count / outcomes.total()) for name, count in counts.items()]),
        charts.legend([(name, f"{count:,} {name}") for name, count in counts.items() if count]),
    ]


def _worst(title: str, board: Sequence[Space], failures: Mapping[int, int], total: int) -> Markup:
    if not failures:
        return note("No star stopped a team.")
    most = max(failures.values())
    ranked = sorted(failures.items(), key=lambda entry: -entry[1])[:_STARS_LISTED]
    lines = (
        tag(
            "li",
            tag(f"span.star-number.{heat(count, most)}", str(board[at].star)),
            tag("span", own_words(board[at].situation), tag("small", " + ".join(board[at].needs))),
            tag("b", f"{count / total:.0%}"),
        )
        for at, count in ranked
    )
    return figure(title, tag("ol.worst", lines))
