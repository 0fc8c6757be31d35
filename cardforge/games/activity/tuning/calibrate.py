"""The command `calibrate`: stores the proposed points, and words what `calibration` finds."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from cardforge.actions.playtesting.playtests import stored_games
from cardforge.balance.targets import Targets
from cardforge.games.activity.referee.cards import among, cards_of
from cardforge.games.activity.tuning.calibration import (
    TOO_LITTLE,
    Assessment,
    Calibration,
    calibrate,
)
from cardforge.games.activity.tuning.evidence import TermHistory, gather, has_timed_terms
from cardforge.games.activity.tuning.focus import CLEARED, TURNS_AN_EVENING, Outlook, outlook
from cardforge.games.activity.tuning.seen_terms import SeenTerms
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, counted, listed
from cardforge.model.fields import JOINER, Row, members
from cardforge.terminal.columns import emphasised, table
from cardforge.terminal.output import Json, Output, paragraph, shortest
from cardforge.workspace import Workspace

_TIMES_SHOWN, _SUSPECTS_SHOWN = 40, 15
_TIMES_LEGEND = "After a > the term was not yet guessed: abandoned, cut off or violated."


def calibrated(
    ws: Workspace, deck: Deck, apply: bool, all_times: bool, ranges: str
) -> Output | None:
    if not has_timed_terms(deck):
        return None
    found = calibrate(gather(deck, SeenTerms.of(stored_games(ws, "activity"))))
    outlooks = _outlooks(found, ranges)
    change = _apply(ws, found) if apply else None
    reprint, rebalance = _cards_affected(found)

    def text() -> Iterator[str]:
        yield from _summary_text(found)
        yield from _proposals_text(found)
        yield from _suspects_text(found, None if all_times else _SUSPECTS_SHOWN)
        in_doubt = any(each.chance > CLEARED for each in found.suspects)
        if found.evidence.timed and (all_times or not in_doubt):
            yield from _times_text(found, None if all_times else _TIMES_SHOWN)
        yield from _remarks_text(found)
        yield from _outlooks_text(deck, outlooks, ranges)
        if found.proposals:
            yield from _next_steps(ws, found, change, reprint, rebalance)

    figures = _as_json(found) | {
        "applied": change,
        "reprint": reprint,
        "rebalance": rebalance,
        "terms": [_record_json(deck, record) for record in found.evidence.records],
        "evenings_needed": next((each.evenings for each in outlooks.values()), 0),
        "outlook": {name: each._asdict() for name, each in outlooks.items()},
    }
    return Output(figures, text())


def _apply(ws: Workspace, found: Calibration) -> int | None:
    """Makes the proposed changes as one, and gives its number in the log if there is one."""
    with ws.change(f"calibrate {found.evidence.deck.name}") as draft:
        deck = draft.deck(found.evidence.deck.name)
        for row in (each.record.row for each in found.proposals):
            if deck.by_id.get(deck.id_of(row)) != row:
                edited = f"'{deck.label_of(row)}' was edited just now"
                raise CardforgeError(f"{edited}, so nothing was changed; calibrate again")
        draft.put(_with_proposals(deck, found))
    return draft.change.number if draft.change else None


def _with_proposals(deck: Deck, found: Calibration) -> Deck:
    changes: dict[str, Row] = {}
    for each in found.proposals:
        values: dict[str, Any] = {"points": each.proposed}
        if column := deck.kind.role("suggested"):  # Points from playtests are no mere suggestion.
            others = [name for name in members(each.record.row[column]) if name != "points"]
            values[column] = JOINER.join(others) or None
        changes[deck.id_of(each.record.row)] = values
    return deck.updated(changes)


def _cards_affected(found: Calibration) -> tuple[list[int], list[int]]:
    """Numbers the cards that the proposals outdate, and those of them that turn unfair."""
    deck = _with_proposals(found.evidence.deck, found)
    ids = {deck.id_of(proposal.record.row) for proposal in found.proposals}
    cards = [card for card in deck.cards if any(deck.id_of(row) in ids for row in card.rows)]
    targets = Targets.of(deck)
    unfair = [card for card in cards if targets and targets.faults_of(card.rows).weight]
    return [card.number for card in cards], [card.number for card in unfair]


def _outlooks(found: Calibration, ranges: str) -> dict[str, Outlook]:
    """Estimates the evenings needed: for the cards asked about or played, and for all."""
    deck = found.evidence.deck
    if not (deck.kind.role("card") and (cards := cards_of(deck))):
        return {}
    played = {deck.id_of(record.row) for record in found.evidence.records if record.signs}
    some = [card for card in cards if any(term.id in played for term in card.terms)]
    sets = {"chosen": among(cards, ranges)} if ranges else {"played": some}
    sets = {name: own for name, own in sets.items() if 0 < len(own) < len(cards)} | {"deck": cards}
    return {name: outlook(found, own) for name, own in sets.items()}


def _as_json(found: Calibration) -> Json:
    evidence, model = found.evidence, found.model
    return {
        "deck": evidence.deck.name,
        "games": evidence.games,
        "groups": evidence.groups,
        "performances": evidence.performances,
        "remembered": evidence.remembered,
        "enough_evidence": model is not None,
        "model": model
        and {
            **model.figures,
            "modes": {mode: round(math.exp(pace), 2) for mode, pace in model.mode_pace.items()},
        },
        "changes": [_change_json(evidence.deck, proposal) for proposal in found.proposals],
        "suspects": [_change_json(evidence.deck, suspect) for suspect in found.suspects],
    }


def _change_json(deck: Deck, proposal: Assessment) -> Json:
    return {
        **_record_json(deck, proposal.record),
        "proposed": proposal.proposed,
        "likelihood_ratio": round(proposal.likelihood_ratio, 1),
        "chance": round(proposal.chance, 3),
        "usual_seconds": round(proposal.usual_seconds, 1),
    }


def _record_json(deck: Deck, record: TermHistory) -> Json:
    card, term, mode, points = _cells(deck, record)
    return {
        "id": deck.id_of(record.row),
        "card": card,
        "term": term,
        "mode": mode,
        "points": points,
        "times": [{"seconds": p.seconds, "guessed": p.guessed} for p in record.performances],
        "untimed": [{"guessed": guessed} for guessed in record.untimed],
        "ratings": record.ratings,
        "flags": [flag._asdict() for flag in record.flags],
    }


def _cells(deck: Deck, record: TermHistory) -> list[object]:
    row = record.row
    return [row.get(deck.kind.role("card") or ""), deck.label_of(row), row["mode"], row["points"]]


def _summary_text(found: Calibration) -> Iterator[str]:
    evidence, model = found.evidence, found.model
    yield emphasised(f"{evidence.deck.name}: ") + evidence.extent
    if evidence.remembered:
        again = counted(evidence.remembered, "performance")
        yield paragraph(f"Not counted: {again} by people who had seen the term before.")
    if model is None:
        yield paragraph(f"{TOO_LITTLE} Scripted and bot games never count.")
        return
    yield paragraph(
        f"A 3-point term usually takes {model.median:.0f} s, and the time doubles every "
        f"{model.points_to_double:.2g} points. Each group's and mode's own pace is allowed for."
    )
    if not found.proposals:
        yield paragraph("No term has enough evidence against its points for a change yet.")


def _assessment_row(found: Calibration, term: Assessment, mark: str, strength: str) -> list[object]:
    change, usual = f"{term.points} → {term.proposed}{mark}", f"{term.usual_seconds:3.0f} s"
    cells = _cells(found.evidence.deck, term.record)[:3]
    return [*cells, change, strength, usual, term.record.known]


def _proposals_text(found: Calibration) -> Iterator[str]:
    if not found.proposals:
        return
    yield "\n" + table(
        ["Card", "Term", "Mode", "Points", "Odds", "Usual", "Seconds"],
        [_assessment_row(found, each, "", each.odds) for each in found.proposals],
    )
    yield paragraph(
        "Odds: how much better the new points explain the evidence than the old. "
        f"Usual: what the old points lead one to expect. {_TIMES_LEGEND}"
    )


def _suspects_text(found: Calibration, most: int | None) -> Iterator[str]:
    suspects = found.unproven
    shown = [each for each in suspects if each.chance > CLEARED][:most] if most else suspects
    if not shown:
        return
    yield "\n" + table(
        ["Card", "Suspect", "Mode", "Points", "Chance", "Usual", "Seconds"],
        [_assessment_row(found, each, "?", each.percent.rjust(6)) for each in shown],
    )
    more = len(suspects) - len(shown)
    rest = f" --times lists {more:,} more, and every term's times." if more else ""
    legend = "" if found.proposals else f" {_TIMES_LEGEND}"
    yield paragraph(
        "Suspects need more games before a change. Chance: that the term is two points off, "
        f"or more.{legend}{rest}"
    )


def _remarks_text(found: Calibration) -> Iterator[str]:
    deck, records = found.evidence.deck, found.evidence.remarked
    if rated := [(*_cells(deck, r), ", ".join(r.verdicts)) for r in records if r.verdicts]:
        yield "\n" + table(["Card", "Rated term", "Mode", "Points", "Ratings"], rated)
    if flags := [(*_cells(deck, each)[:2], *flag) for each in records for flag in each.flags]:
        yield "\n" + table(["Card", "Flagged term", "Game", "Note"], flags)


def _outlooks_text(deck: Deck, outlooks: Mapping[str, Outlook], ranges: str) -> Iterator[str]:
    if not outlooks:
        return
    names = {"chosen": f"Cards {ranges}", "played": "Played so far", "deck": "The whole deck"}
    yield "\n" + table(
        ["", "Cards", "Terms", "Settled", "More evenings"],
        [(names[name], *each) for name, each in outlooks.items()],
    )
    yield paragraph(
        f"Evenings: an estimate, with {TURNS_AN_EVENING} turns and new people each, until four "
        f"terms in five are settled. `cardforge play activity --deck {deck.name} --focus` deals "
        "the cards that teach most."
    )


def _times_text(found: Calibration, most: int | None) -> Iterator[str]:
    deck = found.evidence.deck
    records = sorted(found.evidence.timed, key=lambda record: -len(record.performances))
    yield "\n" + table(
        ["Card", "Term", "Mode", "Points", "Seconds"],
        [(*_cells(deck, record), record.known) for record in records[:most]],
    )
    more = len(records) - len(records[:most])
    rest = f" --times lists the other {counted(more, 'term')} too." if more else ""
    yield paragraph(_TIMES_LEGEND + rest)


def _next_steps(
    ws: Workspace, found: Calibration, change: int | None, reprint: list[int], rebalance: list[int]
) -> Iterator[str]:
    name, terms = found.evidence.deck.name, counted(len(found.proposals), "term")
    if change is None:
        yield paragraph(f"Nothing is changed yet. `cardforge calibrate {name} --apply` does that.")
        return
    yield f"\nChanged the points of {terms}; `cardforge undo {change}` takes that back."
    if rebalance:
        yield paragraph(f"Cards to rebalance: {listed(rebalance, '', len(rebalance))}.")
        yield f"  cardforge balance {name} --apply"
    if reprint:
        swaps = ", and those that rebalancing changes" if rebalance else ""
        yield paragraph(f"Cards to reprint: {listed(reprint, '', len(reprint))}{swaps}.")
        path = ws.output_dir / found.evidence.deck.spec.game / f"{name}.pdf"
        printed = str(shortest(path)) if path.is_file() else "LAST-PRINT.pdf"
        printed = f'"{printed}"' if " " in printed else printed
        yield f"  cardforge print {name} --since {printed} -o reprint.pdf"
