"""Activity in the report: flags and notes, and what the times say."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardforge.checks.findings import card_of
from cardforge.games.activity.referee.cards import Term
from cardforge.games.activity.referee.referee import ActivityReferee
from cardforge.games.activity.tuning.calibration import (
    TOO_LITTLE,
    Assessment,
    Calibration,
    calibrate,
)
from cardforge.games.activity.tuning.evidence import Evidence, TermHistory, gather, has_timed_terms
from cardforge.games.activity.tuning.seen_terms import SeenTerms
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, counted
from cardforge.model.fields import as_text
from cardforge.model.terms import spelled
from cardforge.play.playtest import AnyPlaytest, refereed_by
from cardforge.report import charts
from cardforge.report.charts import Bar
from cardforge.report.contents import GameReport, Report
from cardforge.report.markup import (
    Content,
    Markup,
    badge,
    card_link,
    command,
    figure,
    note,
    own_words,
    panel,
    table,
    tag,
)
from cardforge.report.playtests import source_badge
from cardforge.workspace import Workspace

_COVERAGE = {"never": 0, "once or twice": 2, "3 to 9 times": 9, "10 times or more": math.inf}
_TERM, _RESULTS = ("Term", "Card"), ("Result|quiet", "Seconds|wide")
_MOST_TIMED, _MOST_SUSPECTS = 100, 30
_HALF_A_MINUTE = 30


class FlaggedTerm(NamedTuple):
    game: AnyPlaytest
    term: Term
    """As it was played; the deck may have changed since."""
    note: str


def game_report(ws: Workspace, report: Report) -> GameReport:
    # Those of scripted games too: a note is worth reading, though a time does not count.
    flags = [
        FlaggedTerm(game, attempt.term, report.discreet(game, text))
        for game in refereed_by(ActivityReferee, report.games)
        for turn in game.match.state.turns
        for attempt in turn.noteworthy
        for text in attempt.flags
    ]
    calibrations = list(_calibrations(ws, report))
    flagged = [(f.term.id, f"flagged: {f.note}" if f.note else "flagged") for f in flags]
    remarks = {deck.name: [*flagged] for deck in report.decks}
    flagged_ids, results = {flag.term.id for flag in flags}, {}
    for found in calibrations:
        deck = found.evidence.deck
        results[deck.name] = {deck.id_of(each.row): each.score for each in found.evidence.timed}
        for record in found.evidence.remarked:
            row_id = deck.id_of(record.row)
            is_unlisted = record.flags and row_id not in flagged_ids
            words = [*record.verdicts, *(["flagged"] if is_unlisted else [])]
            remarks[deck.name] += [(row_id, each) for each in words]
        remarks[deck.name] += [
            (deck.id_of(each.record.row), f"plays like {each.proposed}") for each in found.proposals
        ]
    return GameReport(
        playtest_panels=[_flags(report, flags), map(_calibration, calibrations)],
        playtest_news=[
            counted(len(flagged_ids), "flagged term"),
            counted(sum(len(each.proposals) for each in calibrations), "proposed point change"),
        ],
        flags=len(flags),
        remarks=remarks,
        results=results,
    )


def _calibrations(ws: Workspace, report: Report) -> Iterator[Calibration]:
    """Calibrates the decks that people have played."""
    seen = SeenTerms.of(report.games)
    for deck in filter(has_timed_terms, report.decks):
        if (evidence := gather(deck, seen)).games:
            try:
                yield calibrate(evidence)
            except CardforgeError as error:
                ws.notify(f"warning: the report has no times: {error}")


def _flags(report: Report, flags: Sequence[FlaggedTerm]) -> Content:
    rows = table(["Term", "Card", "Note|wide", "Game|quiet"], (_flag(report, f) for f in flags))
    count = tag("span.quiet", counted(len(flags), "flag"))
    return panel("Flagged terms", rows, aside=count) if flags else None


def _flag(report: Report, flag: FlaggedTerm) -> list[Content]:
    term = spelled(flag.term.split)
    played = flag.game.config.decks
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
        [f"game {flag.game.number}", source_badge(flag.game)],
    ]


def _calibration(found: Calibration) -> Content:
    evidence = found.evidence
    if not evidence.timed:
        return None
    return panel(
        evidence.deck.name,
        tag("div.figures", _guessed_by_points(evidence), _coverage(evidence)),
        _proposals(found),
        _suspects(found),
        _times(evidence, unfolded=not found.suspects),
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
    seen += [0] * (len(evidence.deck.unrejected.rows) - len(seen))
    counts = Counter(next(band for band, most in _COVERAGE.items() if n <= most) for n in seen)
    return figure(
        "Terms by how often they were performed",
        charts.ranking(
            [Bar(band, counts[band], "idle" if band == "never" else "") for band in _COVERAGE]
        ),
        note(command("play activity --focus"), " deals the cards that teach most."),
    )


def _proposals(found: Calibration) -> Markup:
    if not found.proposals:
        return note(
            "No term has strong evidence against its points." if found.model else TOO_LITTLE
        )
    rows = (_assessed(found, each, "", f"odds {each.odds}") for each in found.proposals)
    return figure(
        f"Point changes that the times support: {len(found.proposals):,}",
        table([*_TERM, "Points|number", "Evidence|number", *_RESULTS], rows, shown=6),
        _key(("key-usual", "usual for the old points")),
        note(
            "Odds: how much better the new points explain the times than the old. ",
            command(f"calibrate {found.evidence.deck.name} --apply"),
            " makes these changes.",
        ),
    )


def _suspects(found: Calibration) -> Content:
    rows = [_assessed(found, each, "?", each.percent) for each in found.unproven[:_MOST_SUSPECTS]]
    return rows and figure(
        "Suspects, which need more games",
        table([*_TERM, "Points|number", "Chance|number", *_RESULTS], rows, shown=6),
        _key(("key-usual", "usual for its points")),
        note("Chance: that the term is two points off, or more."),
    )


def _assessed(found: Calibration, term: Assessment, mark: str, strength: str) -> list[Content]:
    return [
        *_term(found.evidence.deck, term.record),
        tag("b", f"{term.points} → {term.proposed}{mark}"),
        strength,
        [term.record.score, tag("small", term.record.said)],
        _chart(found.evidence, term.record, term.usual_seconds),
    ]


def _times(evidence: Evidence, unfolded: bool) -> Markup:
    records = sorted(evidence.timed, key=lambda r: (r.guessed - len(r.performances), -r.guessed))
    rows = (
        [*_term(evidence.deck, record), record.score, _chart(evidence, record)]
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


def _term(deck: Deck, record: TermHistory) -> list[Content]:
    row = record.row
    details = tag("small", f"{as_text(row['mode'])} {as_text(row['points'])}")
    return [
        [tag("b", own_words(deck.label_of(row))), details],
        card_link(deck.name, card_of(deck, row)),
    ]


def _chart(evidence: Evidence, record: TermHistory, usual: float | None = None) -> Markup:
    attempts = [(each.seconds, each.guessed) for each in record.performances]
    longest = math.ceil(evidence.longest / _HALF_A_MINUTE) * _HALF_A_MINUTE
    return charts.times(attempts, longest, record.times, usual)


def _key(*more: tuple[str, str]) -> Markup:
    return charts.legend([("key-guessed", "guessed"), ("key-unguessed", "not yet guessed"), *more])
