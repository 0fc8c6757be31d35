"""`calibrate`: what playtests say of each term's points, and the changes that they support."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import click

from cardforge.actions.playtesting.playtests import stored_games
from cardforge.balance.targets import Targets
from cardforge.games.activity.referee.cards import among, cards_of
from cardforge.games.activity.referee.referee import ActivityReferee
from cardforge.games.activity.tuning.calibration import (
    CLEARED,
    ENOUGH_PERFORMANCES,
    Assessment,
    Calibration,
    calibrate,
)
from cardforge.games.activity.tuning.evidence import Evidence, TermHistory, gather
from cardforge.games.activity.tuning.focus import TURNS_AN_EVENING, Outlook, outlook
from cardforge.games.activity.tuning.seen_terms import PeoplesGame
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, counted
from cardforge.model.fields import JOINER, Row, members
from cardforge.play.playtest import AnyPlaytest, refereed_by
from cardforge.terminal.columns import echo_table, emphasised
from cardforge.terminal.output import Json, Output, echo_paragraph, shortest
from cardforge.workspace import Workspace

_TIMES_SHOWN, _SUSPECTS_SHOWN = 40, 15
_TIMES_LEGEND = "After a > the term was not yet guessed: abandoned, cut off or violated."


@dataclass(frozen=True)
class Consequences:
    """What the proposed points mean for the cards, by their numbers."""

    to_reprint: list[int]
    to_rebalance: list[int]


def has_timed_terms(deck: Deck) -> bool:
    fields = deck.kind.fields
    return "mode" in fields and "points" in fields and fields["points"].type == "integer"


def peoples_games(playtests: Iterable[AnyPlaytest]) -> list[PeoplesGame]:
    """What scripts and bots played never counts."""
    games = refereed_by(ActivityReferee, playtests)
    return [game for each in games if (game := each.peoples_part())]


def evidence_for(ws: Workspace, deck: Deck) -> Evidence:
    return gather(deck, peoples_games(stored_games(ws, "activity")))


def apply_proposals(ws: Workspace, found: Calibration) -> int | None:
    """Makes the proposed changes as one, and gives its number in the log if there is one."""
    judged = found.evidence.deck
    with ws.change(f"calibrate {judged.name}") as draft:
        deck = draft.deck(judged.name)
        for proposal in found.proposals:
            row = proposal.record.row
            if deck.by_id.get(judged.id_of(row)) != row:
                raise CardforgeError(
                    f"'{judged.label_of(row)}' was edited just now, so nothing was changed; "
                    "calibrate again"
                )
        draft.put(_with_proposals(deck, found.proposals))
    return draft.change.number if draft.change else None


def consequences(found: Calibration) -> Consequences:
    deck = _with_proposals(found.evidence.deck, found.proposals)
    ids = {deck.id_of(proposal.record.row) for proposal in found.proposals}
    cards = [card for card in deck.cards if any(deck.id_of(row) in ids for row in card.rows)]
    targets = Targets.of(deck)
    unfair = [card for card in cards if targets and targets.faults_of(card.rows).weight]
    return Consequences([card.number for card in cards], [card.number for card in unfair])


def _with_proposals(deck: Deck, proposals: Sequence[Assessment]) -> Deck:
    return deck.updated({deck.id_of(each.record.row): _values(deck, each) for each in proposals})


def _values(deck: Deck, proposal: Assessment) -> Row:
    """Points that playtests have set are no longer a mere suggestion."""
    if not (column := deck.kind.role("suggested")):
        return {"points": proposal.proposed}
    others = [name for name in members(proposal.record.row[column]) if name != "points"]
    return {"points": proposal.proposed, column: JOINER.join(others) or None}


def calibrated(
    ws: Workspace, deck: Deck, apply: bool, all_times: bool, ranges: str
) -> Output | None:
    if not has_timed_terms(deck):
        return None
    found = calibrate(evidence_for(ws, deck))
    outlooks = _outlooks(found, ranges)
    change = apply_proposals(ws, found) if apply else None
    cards = consequences(found)

    def echo() -> None:
        _echo_summary(found)
        if found.proposals:
            _echo_proposals(found)
        _echo_suspects(found, None if all_times else _SUSPECTS_SHOWN)
        in_doubt = any(each.chance > CLEARED for each in found.suspects)
        if found.evidence.timed and (all_times or not in_doubt):
            _echo_times(found, None if all_times else _TIMES_SHOWN)
        _echo_flags(found)
        _echo_outlooks(deck, outlooks, ranges)
        if found.proposals:
            _echo_next_steps(found, cards, change, _last_print(ws, deck))

    sets = {name: each._asdict() for name, each in outlooks.items()}
    needed = next((each.evenings for each in outlooks.values()), 0)
    return Output(
        _as_json(found, cards, change) | {"evenings_needed": needed, "outlook": sets}, echo
    )


def _outlooks(found: Calibration, ranges: str) -> dict[str, Outlook]:
    """For the cards that were asked about or else for those played, and for the whole deck."""
    deck = found.evidence.deck
    if not (deck.kind.role("card") and (cards := cards_of(deck))):
        return {}
    played = {deck.id_of(record.row) for record in found.evidence.records if record.signs}
    some = [card for card in cards if any(term.id in played for term in card.terms)]
    sets = {"chosen": among(cards, ranges)} if ranges else {"played": some}
    sets = {name: own for name, own in sets.items() if 0 < len(own) < len(cards)} | {"deck": cards}
    return {name: outlook(found, own) for name, own in sets.items()}


def _as_json(found: Calibration, cards: Consequences, change: int | None) -> Json:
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
            "median_seconds": round(model.median, 2),
            "points_to_double": round(model.points_to_double, 2),
            "sigma": round(model.sigma, 3),
            "modes": {mode: round(math.exp(pace), 2) for mode, pace in model.mode_pace.items()},
        },
        "changes": [_change_json(evidence.deck, proposal) for proposal in found.proposals],
        "suspects": [_change_json(evidence.deck, suspect) for suspect in found.suspects],
        "applied": change,
        "reprint": cards.to_reprint,
        "rebalance": cards.to_rebalance,
        "terms": [_record_json(evidence.deck, record) for record in evidence.records],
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


def _echo_summary(found: Calibration) -> None:
    evidence, model = found.evidence, found.model
    click.echo(emphasised(f"{evidence.deck.name}: ") + evidence.extent)
    if evidence.remembered:
        again = counted(evidence.remembered, "performance")
        echo_paragraph(f"Not counted: {again} by people who had seen the term before.")
    if model is None:
        echo_paragraph(
            f"Too little evidence to propose a change: that takes at least {ENOUGH_PERFORMANCES} "
            f"performances, and several of one term. Scripted and bot games never count."
        )
        return
    echo_paragraph(
        f"A 3-point term usually takes {model.median:.0f} s, and the time doubles every "
        f"{model.points_to_double:.2g} points. Each group's and mode's own pace is allowed for."
    )
    if not found.proposals:
        echo_paragraph("No term has enough evidence against its points for a change yet.")


def _assessment_row(found: Calibration, term: Assessment, mark: str, strength: str) -> list[object]:
    change, usual = f"{term.points} → {term.proposed}{mark}", f"{term.usual_seconds:3.0f} s"
    cells = _cells(found.evidence.deck, term.record)[:3]
    return [*cells, change, strength, usual, _evidence(term.record)]


def _echo_proposals(found: Calibration) -> None:
    click.echo()
    echo_table(
        ["Card", "Term", "Mode", "Points", "Odds", "Usual", "Seconds"],
        [_assessment_row(found, each, "", each.odds) for each in found.proposals],
    )
    echo_paragraph(
        "Odds: how much better the new points explain the evidence than the old. "
        f"Usual: what the old points lead one to expect. {_TIMES_LEGEND}"
    )


def _echo_suspects(found: Calibration, most: int | None) -> None:
    proposed = {id(each) for each in found.proposals}
    suspects = [each for each in found.suspects if id(each) not in proposed]
    shown = [each for each in suspects if each.chance > CLEARED][:most] if most else suspects
    if not shown:
        return
    click.echo()
    echo_table(
        ["Card", "Suspect", "Mode", "Points", "Chance", "Usual", "Seconds"],
        [_assessment_row(found, each, "?", f"{min(each.chance, 0.99):6.0%}") for each in shown],
    )
    more = len(suspects) - len(shown)
    rest = f" --times lists {more:,} more, and every term's times." if more else ""
    legend = "" if proposed else f" {_TIMES_LEGEND}"
    echo_paragraph(
        "Suspects need more games before a change. Chance: that the term is two points off, "
        f"or more.{legend}{rest}"
    )


def _echo_outlooks(deck: Deck, outlooks: Mapping[str, Outlook], ranges: str) -> None:
    if not outlooks:
        return
    names = {"chosen": f"Cards {ranges}", "played": "Played so far", "deck": "The whole deck"}
    click.echo()
    echo_table(
        ["", "Cards", "Terms", "Settled", "More evenings"],
        [(names[name], *each) for name, each in outlooks.items()],
    )
    echo_paragraph(
        f"Evenings: an estimate, with {TURNS_AN_EVENING} turns and new people each, until four "
        f"terms in five are settled. `cardforge play activity --deck {deck.name} --focus` deals "
        "the cards that teach most."
    )


def _evidence(record: TermHistory) -> str:
    return "; ".join(filter(None, (record.times, record.said)))


def _echo_times(found: Calibration, most: int | None) -> None:
    deck = found.evidence.deck
    records = sorted(found.evidence.timed, key=lambda record: -len(record.performances))
    click.echo()
    echo_table(
        ["Card", "Term", "Mode", "Points", "Seconds"],
        [(*_cells(deck, record), _evidence(record)) for record in records[:most]],
    )
    more = len(records) - len(records[:most])
    rest = f" --times lists the other {counted(more, 'term')} too." if more else ""
    echo_paragraph(_TIMES_LEGEND + rest)


def _echo_flags(found: Calibration) -> None:
    deck = found.evidence.deck
    if flagged := found.evidence.flagged:
        click.echo()
        echo_table(
            ["Card", "Flagged term", "Game", "Note"],
            [(*_cells(deck, record)[:2], *flag) for record in flagged for flag in record.flags],
        )


def _last_print(ws: Workspace, deck: Deck) -> str:
    """Where `print` and `build` put the deck, or else a placeholder."""
    path = ws.output_dir / deck.spec.game / f"{deck.name}.pdf"
    if not path.is_file():
        return "LAST-PRINT.pdf"
    text = str(shortest(path))
    return f'"{text}"' if " " in text else text


def _echo_next_steps(
    found: Calibration, cards: Consequences, change: int | None, last_print: str
) -> None:
    name, terms = found.evidence.deck.name, counted(len(found.proposals), "term")
    if change is None:
        echo_paragraph(f"Nothing is changed yet. `cardforge calibrate {name} --apply` does that.")
        return
    click.echo(f"\nChanged the points of {terms}; `cardforge undo {change}` takes that back.")
    if cards.to_rebalance:
        echo_paragraph(f"Cards to rebalance: {_listed(cards.to_rebalance)}.")
        click.echo(f"  cardforge balance {name} --apply")
    if cards.to_reprint:
        swaps = ", and those that rebalancing changes" if cards.to_rebalance else ""
        echo_paragraph(f"Cards to reprint: {_listed(cards.to_reprint)}{swaps}.")
        click.echo(f"  cardforge print {name} --since {last_print} -o reprint.pdf")


def _listed(numbers: Sequence[int]) -> str:
    return ", ".join(map(str, numbers))
