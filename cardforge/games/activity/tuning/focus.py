"""Which cards teach most about their points, and how many evenings some cards still need."""

import math
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from cardforge.games.activity.referee.cards import PlayedCard
from cardforge.games.activity.tuning.calibration import Assessment, Calibration, calibrate
from cardforge.games.activity.tuning.evidence import gather
from cardforge.games.activity.tuning.guess_times import ASSUMED, MIDDLE_POINTS
from cardforge.games.activity.tuning.seen_terms import SeenTerms, word_of
from cardforge.model.deck import Deck

TURNS_AN_EVENING = 80
CLEARED, _CONVICTED = 0.03, 0.9
"""Outside these chances of being wrong, a term is settled."""
_MOST_NEEDED = 15
"""A term that is still in doubt after so many performances lies between two levels."""

# Of a term that nobody has played: its chance of being wrong, and of being tried in a turn.
_UNTESTED_CHANCE, _UNTESTED_TRIED = 0.1, 0.8
# A term in doubt is nearer to a verdict than an untested one that is as likely to be wrong.
# With this weight a card stays until about half of its terms' first doubt is gone.
_HEAD_START = 2.0
# Fitted to synthetic evenings: the share of a time's information that is left after cut-off
# attempts, and after the doubt between neighbouring points.
_YIELD = 0.36
_SETTLED_SHARE = 0.8


class Outlook(NamedTuple):
    cards: int
    terms: int
    settled: int
    evenings: int
    """Each with new people, until four terms in five are settled."""


def by_what_they_teach(
    pile: Sequence[PlayedCard], decks: Iterable[Deck], past: SeenTerms, players: Sequence[str]
) -> list[PlayedCard]:
    """Sorts cards: first the likeliest to hold a wrong term still in doubt, seen ones last."""
    known = _by_id(*(calibrate(gather(deck, past)) for deck in decks))
    shares = past.shares_seen(players, datetime.now(UTC))

    def rank(card: PlayedCard) -> tuple[float, ...]:
        seen = [shares.get(word_of(term), 0.0) for term in card.terms]
        worth = [_worth(known.get(term.id)) for term in card.terms]
        # From half of the table on, a term counts for nothing.
        fresh = sum(w * (1 - share) for w, share in zip(worth, seen, strict=True) if share < 0.5)
        # A term far from the middle can be wrong in only one direction, which shows sooner.
        spread = sum(abs(term.points - MIDDLE_POINTS) for term in card.terms if term.points)
        return -fresh, max(seen), -sum(worth), -spread

    return sorted(pile, key=rank)


def outlook(found: Calibration, cards: Sequence[PlayedCard]) -> Outlook:
    """Estimates the evenings needed. A group sees a card once, so a few need as many as one."""
    known, model = _by_id(found), found.model or ASSUMED
    # What one performance tells between two levels that are two points apart.
    gain = _YIELD * (2 * model.slope / model.sigma) ** 2 / 2
    needs = [[_showings_needed(known.get(term.id), gain) for term in card.terms] for card in cards]
    terms = sorted(need for card in needs for need in card)
    enough = terms[math.ceil(_SETTLED_SHARE * len(terms)) - 1] if terms else 0
    turns = sum(min(max(card), enough) for card in needs)
    evenings = math.ceil(max(enough, turns / TURNS_AN_EVENING))
    return Outlook(len(cards), len(terms), terms.count(0), evenings)


def _by_id(*found: Calibration) -> dict[str, Assessment]:
    return {c.evidence.deck.id_of(each.record.row): each for c in found for each in c.assessments}


def _is_settled(term: Assessment) -> bool:
    return not CLEARED < term.chance < _CONVICTED or term.record.signs >= _MOST_NEEDED


def _worth(term: Assessment | None) -> float:
    if term is None:
        return _UNTESTED_CHANCE * _UNTESTED_TRIED
    return 0.0 if _is_settled(term) else _HEAD_START * term.chance * term.record.share_tried


def _showings_needed(term: Assessment | None, gain: float) -> float:
    """Divides the log-odds still to go to either verdict by one step's gain (after Wald)."""
    if term and _is_settled(term):
        return 0
    chance = term.chance if term else _UNTESTED_CHANCE
    way = chance * (_log_odds(_CONVICTED) - _log_odds(chance))
    way += (1 - chance) * (_log_odds(chance) - _log_odds(CLEARED))
    performances = min(1 + way / gain, _MOST_NEEDED - (term.record.signs if term else 0))
    return performances / (term.record.share_tried if term else _UNTESTED_TRIED)


def _log_odds(chance: float) -> float:
    return math.log(chance / (1 - chance))
