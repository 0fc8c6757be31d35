"""The section on stored games: flags and notes, what the times say, and the games themselves."""

import math
from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from cardforge.checks.findings import card_of
from cardforge.games.activity.calibration import ENOUGH_PERFORMANCES, Calibration
from cardforge.games.activity.evidence import Evidence, Record
from cardforge.games.sitting import BOTS, SCRIPT
from cardforge.model.deck import Deck
from cardforge.model.errors import counted
from cardforge.model.fields import as_text
from cardforge.model.terms import spelled
from cardforge.report import charts
from cardforge.report.charts import Bar
from cardforge.report.contents import Flag, Report, StoredGame
from cardforge.report.markup import Content, Markup, tag
from cardforge.report.parts import badge, card_link, command, figure, note, own_words, panel, table

_SOURCES = {SCRIPT: "scripted", BOTS: "with bots"}
_COVERAGE = {"never": 0, "once or twice": 2, "3 to 9 times": 9, "10 times or more": math.inf}
_TERM, _RESULTS = ("Term", "Card"), ("Result|quiet", "Seconds|wide")
_MOST_TIMED = 100
_HALF_A_MINUTE = 30


def section(report: Report) -> Iterator[Content]:
    if not report.games:
        how = command("play activity"), " referees a game, and keeps its times and notes."
        yield panel("No games yet", note(how))
        return
    if report.flags:
        rows = (_flag(report, flag) for flag in report.flags)
        columns = ["Term", "Card", "Note|wide", "Game|quiet"]
        size = tag("span.quiet", counted(len(report.flags), "flag"))
        yield panel("Flagged terms", table(columns, rows), aside=size)
    yield map(_calibration, report.calibrations)
    yield panel(
        "Games",
        table(["Game", "Date|quiet", "Players", "Result|wide"], map(_game, report.games), shown=5),
        note(
            "Scripted games and games with bots never count towards times, points or the mountain."
        )
        if not all(game.by_people for game in report.games)
        else None,
        aside=tag("span.quiet", f"{len(report.games):,} stored"),
    )


def _flag(report: Report, flag: Flag) -> list[Content]:
    term = spelled(flag.term.split)
    played = flag.game.sitting.decks
    holders = [deck for deck in report.decks if flag.term.id in deck.by_id]
    place: Content = badge("plain", "since removed")
    if deck := min(holders, key=lambda each: each.name not in played, default=None):
        row = deck.by_id[flag.term.id]
        now = deck.label_of(row)
        renamed = tag("small", "now ", own_words(now)) if now != term else None
        place = [card_link(deck.name, card_of(deck, row)), renamed]
    return [
        [tag("b", own_words(term)), tag("small", f"{flag.term.mode} {flag.term.points}")],
        place,
        tag("q", own_words(flag.note)) if flag.note else tag("span.quiet", "no note"),
        [f"game {flag.game.number}", _source(flag.game)],
    ]


def _game(game: StoredGame) -> list[Content]:
    sitting, match = game.sitting, game.match
    started = datetime.fromisoformat(game.started).astimezone()
    return [
        [
            tag("b", str(game.number)),
            " ",
            " ".join((sitting.game, *sitting.variants)),
            _source(game),
        ],
        started.date().isoformat(),
        [[", " * bool(seat), own_words(name)] for seat, name in enumerate(sitting.players)],
        match.referee.standing(match.state),
    ]


def _source(game: StoredGame) -> Content:
    return None if game.by_people else [" ", badge("plain", _SOURCES[game.sitting.source])]


def _calibration(found: Calibration) -> Content:
    evidence = found.evidence
    if not evidence.timed:
        return None
    return panel(
        evidence.deck.name,
        tag("div.figures", _guessed_by_points(evidence), _coverage(evidence)),
        _proposals(found) if found.proposals else _no_proposals(found),
        _times(evidence, unfolded=not found.proposals),
        aside=tag("span.quiet", evidence.extent),
    )


def _guessed_by_points(evidence: Evidence) -> Content:
    tried: Counter[int] = Counter()
    guessed: Counter[int] = Counter()
    for record in evidence.timed:
        if isinstance(points := record.row["points"], int):
            tried[points] += len(record.performances)
            guessed[points] += record.guessed
    shares = {points: guessed[points] / tried[points] for points in sorted(tried)}
    bars = [Bar(str(points), share, text=f"{share:.0%}") for points, share in shares.items()]
    title = "Performances that were guessed, by points"
    return figure(title, charts.histogram(title, bars)) if bars else None


def _coverage(evidence: Evidence) -> Markup:
    seen = [len(record.performances) for record in evidence.timed]
    seen += [0] * (len(evidence.deck.rows) - len(seen))
    counts = Counter(next(band for band, most in _COVERAGE.items() if n <= most) for n in seen)
    return figure(
        "Terms by how often they were performed",
        charts.ranking([Bar(band, counts[band], "idle" * (band == "never")) for band in _COVERAGE]),
        note(command("play activity --focus"), " deals the least tested first."),
    )


def _proposals(found: Calibration) -> Markup:
    deck, longest = found.evidence.deck, _longest(found.evidence)
    rows = (
        [
            *_term(deck, each.record),
            tag("b", f"{each.points} → {each.proposed}"),
            f"odds {each.odds}",
            each.record.score,
            charts.times(each.record.performances, longest, each.record.times, each.usual_seconds),
        ]
        for each in found.proposals
    )
    return figure(
        f"Point changes that the times support: {len(found.proposals):,}",
        table([*_TERM, "Points|number", "Evidence|number", *_RESULTS], rows, shown=6),
        _key(("key-usual", "usual for the old points")),
        note(
            "Odds: how much better the new points explain the times than the old. ",
            command(f"calibrate {deck.name} --apply"),
            " makes these changes.",
        ),
    )


def _no_proposals(found: Calibration) -> Markup:
    if found.model:
        return note("No term has strong evidence against its points.")
    return note(
        "Too little evidence to propose a change of points: that takes at least "
        f"{ENOUGH_PERFORMANCES} performances, and several of one term."
    )


def _times(evidence: Evidence, unfolded: bool) -> Markup:
    deck, longest = evidence.deck, _longest(evidence)
    records = sorted(evidence.timed, key=lambda r: (r.guessed - len(r.performances), -r.guessed))
    rows = (
        [
            *_term(deck, record),
            record.score,
            charts.times(record.performances, longest, record.times),
        ]
        for record in records[:_MOST_TIMED]
    )
    which = f"The {_MOST_TIMED} terms that" if len(records) > _MOST_TIMED else "First those that"
    return tag(
        "details",
        tag("summary", tag("b", "Times"), tag("span.quiet", f"{which} most often went unguessed.")),
        table([*_TERM, *_RESULTS], rows, shown=6),
        _key(),
        open=unfolded,
    )


def _term(deck: Deck, record: Record) -> list[Content]:
    row = record.row
    details = tag("small", f"{as_text(row['mode'])} {as_text(row['points'])}")
    return [
        [tag("b", own_words(deck.label_of(row))), details],
        card_link(deck.name, card_of(deck, row)),
    ]


def _longest(evidence: Evidence) -> int:
    seconds = max(each.seconds for record in evidence.timed for each in record.performances)
    return math.ceil(seconds / _HALF_A_MINUTE) * _HALF_A_MINUTE


def _key(*more: tuple[str, str]) -> Markup:
    return charts.legend([("key-guessed", "guessed"), ("key-unguessed", "not yet guessed"), *more])
