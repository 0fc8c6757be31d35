"""What people's games say about each term of a deck."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from cardforge.games.activity.referee.state import EASY, GUESSED, HARD, UNTRIED, Attempt
from cardforge.games.activity.tuning.guess_times import Opinion, Performance
from cardforge.games.activity.tuning.seen_terms import SeenTerms, word_of
from cardforge.model.deck import Deck
from cardforge.model.errors import counted
from cardforge.model.fields import Row, as_text


class Flag(NamedTuple):
    playtest: int
    note: str


@dataclass
class TermHistory:
    """One row's life at the table."""

    row: Row
    performances: list[Performance] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    played_points: int = 0
    """What the card said at the latest performance."""
    untimed: list[bool] = field(default_factory=list)
    """From score sheets: whether it was guessed, where no time is given."""
    opinions: list[Opinion] = field(default_factory=list)
    ratings: dict[str, int] = field(default_factory=lambda: {EASY: 0, HARD: 0})
    """All of them, also those that are no evidence, as by people who had seen the term."""
    showings: int = 0
    """How often fresh players had it on their card, tried or not."""

    @property
    def signs(self) -> int:
        """How many things are known of its difficulty."""
        return len(self.performances) + len(self.untimed) + len(self.opinions)

    @property
    def share_tried(self) -> float:
        """How likely a performer is to get to it."""
        return (len(self.performances) + len(self.untimed) + 2) / (self.showings + 2.5)

    @property
    def verdicts(self) -> list[str]:
        return [f"{count}× too {how}" for how, count in self.ratings.items() if count]

    @property
    def said(self) -> str:
        """'2× hard, 1× missed': what is known besides the times."""
        guessed = sum(self.untimed)
        counts = {**self.ratings, "guessed": guessed, "missed": len(self.untimed) - guessed}
        return ", ".join(f"{count}× {what}" for what, count in counts.items() if count)

    @property
    def known(self) -> str:
        return "; ".join(filter(None, (self.times, self.said)))

    @property
    def guessed(self) -> int:
        return sum(each.guessed for each in self.performances)

    @property
    def score(self) -> str:
        return f"guessed {self.guessed} of {len(self.performances)}"

    @property
    def times(self) -> str:
        """'4, 12, >30': after a > the term was still not guessed."""
        ordered = sorted(self.performances, key=lambda each: (not each.guessed, each.seconds))
        return ", ".join(f"{'' if each.guessed else '>'}{each.seconds:.0f}" for each in ordered)


@dataclass(frozen=True)
class Evidence:
    deck: Deck
    games: int
    records: list[TermHistory]
    """Of the rows that were performed, rated or flagged, in file order."""
    remembered: int = 0
    """The performances that do not count, since their players had seen the term."""

    @property
    def performances(self) -> int:
        return sum(len(record.performances) for record in self.records)

    @property
    def groups(self) -> int:
        return len({each.group for record in self.records for each in record.performances})

    @cached_property
    def longest(self) -> float:
        return max(each.seconds for record in self.records for each in record.performances)

    @property
    def extent(self) -> str:
        if not self.games:
            return "no playtests by people yet"
        return (
            f"{counted(self.performances, 'performance')} of {counted(len(self.timed), 'term')}, "
            f"in {counted(self.games, 'game')} by {counted(self.groups, 'group')} of people"
        )

    @property
    def timed(self) -> list[TermHistory]:
        return [record for record in self.records if record.performances]

    @property
    def remarked(self) -> list[TermHistory]:
        return [record for record in self.records if record.flags or record.verdicts]


def gather(deck: Deck, seen: SeenTerms) -> Evidence:
    """Collects each term's history. A time counts while the term keeps its wording and mode."""
    ids_by_word = defaultdict(list)
    for row_id, row in deck.unrejected.by_id.items():
        ids_by_word[deck.label_of(row).casefold()].append(row_id)
    records: dict[str, TermHistory] = {}
    counted_games, remembered = set(), 0
    for game, group, attempt, is_fresh in seen.showings:
        ids = ids_by_word.get(word_of(attempt.term), [])
        # An id outlives a deck's renaming, and a deck's name a list that was imported anew.
        if attempt.term.id in ids:
            row_id = attempt.term.id
        elif len(ids) == 1 and deck.name in game.config.decks:
            row_id = ids[0]
        else:
            continue
        record = records.setdefault(row_id, TermHistory(deck.by_id[row_id]))
        record.flags += [Flag(game.number, note) for note in attempt.flags]
        if attempt.rating:
            record.ratings[attempt.rating] += 1
        signs = record.signs
        if not is_fresh:
            remembered += attempt.seconds > 0
        elif attempt.term.mode == as_text(record.row["mode"]):
            _take_in(record, attempt, group, game.config.paper)
        if attempt.flags or attempt.rating or record.signs > signs:
            counted_games.add(game.number)
    known = (records[row_id] for row_id in deck.by_id if row_id in records)
    noted = [record for record in known if record.signs or record.flags or record.verdicts]
    return Evidence(deck, len(counted_games), noted, remembered)


def _take_in(record: TermHistory, attempt: Attempt, group: Hashable, on_paper: bool) -> None:
    record.showings += 1
    if attempt.seconds > 0 and not attempt.is_spoilt:
        record.performances.append(Performance(group, attempt.seconds, attempt.ending == GUESSED))
        record.played_points = attempt.term.points
    elif on_paper and attempt.ending != UNTRIED:
        record.untimed.append(attempt.ending == GUESSED)
    if attempt.rating:
        record.opinions.append(Opinion(attempt.term.points, attempt.rating == HARD))


def has_timed_terms(deck: Deck) -> bool:
    fields = deck.kind.fields
    return "mode" in fields and "points" in fields and fields["points"].type == "integer"
