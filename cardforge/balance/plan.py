"""Plans the few changes of terms after which swaps can meet every target.

The deck keeps its size. Each step is the one that does most for what it costs the editor: little
for a value that nobody has confirmed, most for a term that must be written.
"""

import operator
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import product

from cardforge.balance.dealing import Costs, card_column
from cardforge.balance.mending import mend
from cardforge.balance.shortages import of_mix, of_parts
from cardforge.balance.targets import Rating, Targets, word_parts
from cardforge.model.deck import Deck, new_row
from cardforge.model.errors import counted, listed
from cardforge.model.fields import Row, Value, as_text
from cardforge.words.suggestions.traits import MODES, Traits, traits_of

_FREE, _UNCONFIRMED, _CONFIRMED, _NEW_TERM = 0.1, 1, 5, 12
_WORST_MISFIT = 0.3
"""A term suits another mode if it fits at most this much worse than its own..."""
_GOOD_FIT = 0.5
"""...and, to overrule an editor, at least this well."""
_ROUNDS = 8
_TERMS_A_STRIDE = 1_500
"""For so many terms of a deck, one more gets a change before all are weighed again."""
_MOST_CARDS_TRIED = 600
"""Swapping among more unfair cards takes too long for a report; a second plan mends the rest."""
_MOST_POINTS_TRIED = 8
_MOST_TERMS_READ = 2_500
_TERMS_A_COMMAND = 6
_PLAIN = re.compile(r"\w[\w '’,.-]*")
"""What every shell takes as it is between double quotes."""


@dataclass(frozen=True)
class PlannedEdit:
    id: str | None
    """None for a term to add."""
    term: str | None
    values: Row
    needs_new_term: bool


def plan(
    deck: Deck, accepted: Collection[int] = (), waived: Collection[str] = ()
) -> list[PlannedEdit]:
    """Plans by counting, tries the swaps, and plans on for the cards that they leave unfair.

    The `accepted` cards stay as they are, and shortages with a `waived` code too.
    """
    planner = _Planner(deck.in_play, accepted, waived)
    for _ in range(_ROUNDS):
        planner.even_out()
        if not planner.mend_unfair_cards():
            break
    return list(planner.steps())


def plan_title(steps: Sequence[PlannedEdit]) -> str:
    new = sum(step.needs_new_term for step in steps)
    tasks = [f"change {counted(len(steps) - new, 'term')}"] if len(steps) > new else []
    tasks += [f"write {new:,} in place of NEW"] if new else []
    return f"A plan: {listed(tasks)}"


def commands(deck: Deck, steps: Sequence[PlannedEdit]) -> list[str]:
    """Spells a plan as commands, in which NEW stands for a term to write."""
    label, uses = deck.kind.label, Counter(map(str.lower, map(deck.label_of, deck.rows)))
    rows_by_values: defaultdict[str, list[str]] = defaultdict(list)
    to_write = []
    for step in steps:
        values = " ".join(
            _as_word(f"{name}={as_text(value)}") for name, value in step.values.items()
        )
        is_plain = step.term and uses[step.term.lower()] == 1 and _PLAIN.fullmatch(step.term)
        row = f"{label}:{step.term}" if is_plain else f"{deck.kind.key}:{step.id}"
        if step.id is None:
            to_write.append(f"add {deck.name} {label}=NEW {values}")
        elif step.needs_new_term:
            to_write.append(f"set {deck.name} {_as_word(row)} {label}=NEW {values}")
        else:
            rows_by_values[values].append(row)
    changes = []
    for values, rows in sorted(rows_by_values.items()):
        for start in range(0, len(rows), _TERMS_A_COMMAND):
            first, *others = rows[start : start + _TERMS_A_COMMAND]
            query = " ".join(map(_as_word, [first, *(f"or:{row}" for row in others)]))
            changes.append(f"set {deck.name} {query} {values}{' --yes' if others else ''}")
    last = [f"balance {deck.name} --apply"] if steps and deck.cards else []
    return [f"cardforge {line}" for line in (*changes, *to_write, *last)]


def _as_word(text: str) -> str:
    return text if re.fullmatch(r"[\w:=-]+", text) else f'"{text}"'


class _Planner:
    """Holds the mode and points planned for each term, and which terms are to be replaced."""

    def __init__(self, deck: Deck, accepted: Collection[int], waived: Collection[str]) -> None:
        self._accepted, self._waived = accepted, waived
        self._targets = targets = Targets.required(deck)
        self._costs = Costs(targets)
        self._lacking = _rows_for_holes(deck, accepted)
        self._deck = deck = deck.with_rows([*deck.rows, *self._lacking.values()])
        self._card = card = card_column(deck)
        self._open = {id: row for id, row in deck.by_id.items() if row[card] not in accepted}
        self._old = {id: targets.rating_of(row) for id, row in deck.by_id.items()}
        self._planned, self._mix = dict(self._old), Counter(self._old.values())
        self._replaced = set(self._lacking)
        least, most = targets.points
        scale = {*range(least, most, 1 + (most - least) // _MOST_POINTS_TRIED), most}
        nearest_first = sorted(scale, key=lambda points: abs(2 * points - least - most))
        self._ratings = [Rating(m, p) for p, m in product(nearest_first, targets.modes or [None])]
        self._modes = Counter(rating.mode for rating in self._old.values())
        self._read = set(list(deck.by_id)[:: len(deck.rows) // _MOST_TERMS_READ + 1])
        self._tallies: dict[Value, int] = {
            each.number: sum(map(targets.tally, each.rows)) for each in deck.cards
        }
        for id in self._lacking:
            self._set(id, min(self._ratings, key=partial(self._size, self._old[id])))
        for shortage in of_parts(deck, targets):
            ids = [id for id in map(deck.id_of, shortage.rows) if id in self._open]
            ids.sort(key=lambda id: id not in self._replaced)
            self._replaced.update(ids[: int(shortage.size)] if shortage.code not in waived else ())

    def even_out(self) -> None:
        """Changes terms until counting finds no shortage, or no change lessens them."""
        while self._size():
            if not (self._make_changes(self._is_sensible) or self._make_changes(operator.ne)):
                return

    def _make_changes(self, is_allowed: Callable[[Rating, Rating], bool]) -> bool:
        """Makes the best change again and again, each term once. Tells whether there was any."""
        ids = defaultdict(list)
        for id in self._open:
            ids[self._planned[id]].append(id)

        @cache
        def offers(old: Rating, new: Rating) -> list[tuple[float, str]]:
            costs = ((self._cost(id, new), id) for id in ids[old])
            return sorted(costs, key=lambda offer: offer[0])[::-1]

        moves = [(a, b) for a, b in product(ids, self._ratings) if is_allowed(a, b)]
        taken: set[str] = set()
        while size := self._size():
            best = None
            for old, new in moves:
                gain = size - self._size(old, new) if self._mix[old] else 0
                queue = offers(old, new) if gain > 1e-9 else []
                while queue and queue[-1][1] in taken:
                    queue.pop()
                if queue and (best is None or gain / queue[-1][0] > best[0]):
                    best = gain / queue[-1][0], queue, old, new
            if best is None:
                break
            _, queue, old, new = best
            for _, id in reversed(queue[-1 - len(self._old) // _TERMS_A_STRIDE :]):
                if id not in taken and (smaller := self._size(old, new)) < size:
                    size = smaller
                    taken.add(id)
                    self._set(id, new)
        return bool(taken)

    def mend_unfair_cards(self) -> bool:
        """Changes terms of the cards that swaps leave unfair. Tells whether there is more to do."""
        values = {id: self._targets.values_of(rating) for id, rating in self._planned.items()}
        # A term yet to be written shares no part with any other.
        unwritten = {id: {self._deck.kind.label: id} for id in self._replaced}
        deck = self._deck.updated(values).updated(unwritten)
        targets, self._targets = self._targets, Targets.required(deck)
        self._costs = Costs(self._targets)
        if self._targets != targets and self._size():  # They follow the deck's mean.
            return True
        if sum(targets.faults_of(card.rows).weight > 0 for card in deck.cards) > _MOST_CARDS_TRIED:
            return False
        before = dict(self._planned), set(self._replaced)
        for card in mend(deck, accepted=self._accepted).cards:
            if len(card.rows) == targets.size and card.number not in self._accepted:
                self._mend_card(card.rows)
        return before != (self._planned, self._replaced)

    def _mend_card(self, rows: Sequence[Row]) -> None:
        ids, planned, targets = list(map(self._deck.id_of, rows)), self._planned, self._targets
        seen: set[str] = set()
        for id, row in zip(ids, rows, strict=True):
            if not seen.isdisjoint(parts := word_parts(self._deck, row)):
                self._replaced.add(id)
            seen.update(parts)

        def faults(changed: str = "", new: Rating | None = None) -> int:
            ratings = (new if new and id == changed else planned[id] for id in ids)
            return self._costs[sum(targets.tally_for(*each) for each in ratings)]

        while weight := faults():
            better = [
                (self._size(planned[id], new), faults(id, new), self._cost(id, new), id, new)
                for id, new in product(ids, self._ratings)
                if faults(id, new) < weight
            ]
            if not better:
                return
            self._set(*min(better, key=lambda change: change[:3])[3:])

    def steps(self) -> Iterator[PlannedEdit]:
        for id, row in self._deck.by_id.items():
            values, is_new = self._targets.values_of(self._planned[id]), id in self._replaced
            if id in self._lacking:
                yield PlannedEdit(None, None, values, is_new)
            elif changed := {name: v for name, v in values.items() if is_new or v != row[name]}:
                yield PlannedEdit(id, self._deck.label_of(row), changed, is_new)

    def _set(self, id: str, new: Rating) -> None:
        if self._cost_of_values(id, new) >= _NEW_TERM:
            self._replaced.add(id)
        self._mix[self._planned[id]] -= 1
        self._mix[new] += 1
        self._planned[id] = new

    def _size(self, old: Rating | None = None, new: Rating | None = None) -> float:
        """Adds up the shortages as they are, or would be if one term went from `old` to `new`."""
        mix = self._mix.copy()
        if old and new:
            mix[old] -= 1
            mix[new] += 1
        found = of_mix(self._deck, self._targets, mix)
        return sum(each.size for each in found if each.code not in self._waived)

    def _is_sensible(self, old: Rating, new: Rating) -> bool:
        """Lets terms go only from a common mode to a rare one, so that no step undoes another."""
        even = len(self._old) / (len(self._targets.modes) or 1)
        return old.mode == new.mode or self._modes[old.mode] > even > self._modes[new.mode]

    def _cost(self, id: str, new: Rating) -> float:
        """Rates a change, which is cheaper where it makes the term's own card fairer."""
        if id in self._replaced:
            return _FREE
        row, targets, harm = self._open[id], self._targets, 0
        if tally := self._tallies.get(row[self._card]):
            after = tally - targets.tally_for(*self._old[id]) + targets.tally_for(*new)
            harm = bool(self._costs[after]) - bool(self._costs[tally])
        to_write = _NEW_TERM + (not self._deck.suggested_in(row))
        return min(self._cost_of_values(id, new), to_write) * (1 + harm / 5)

    def _cost_of_values(self, id: str, new: Rating) -> float:
        """Rates giving the term itself these values. Those that do not suit it cost too much."""
        (mode, points), targets, never = self._old[id], self._targets, 2 * _NEW_TERM
        unconfirmed, cost = self._deck.suggested_in(self._deck.by_id[id]), _FREE
        if new.points != points:
            wanted = new.points or 0
            if targets.points_field not in unconfirmed or abs(wanted - (points or 0)) > 1:
                return never
            cost += _UNCONFIRMED + abs(self._traits(id).hardness - wanted)
        if new.mode != mode:
            was, would = (self._traits(id).fit(m) if m in MODES else 0 for m in (mode, new.mode))
            # An editor who chose the mode that fits worse has overruled this very change.
            is_open = targets.mode_field in unconfirmed
            if was - would > _WORST_MISFIT or not (is_open or was >= would >= _GOOD_FIT):
                return never
            cost += (_UNCONFIRMED if is_open else _CONFIRMED) + 8 * max(was - would, -0.1)
        return cost

    def _traits(self, id: str) -> Traits:
        if id not in self._read:
            return Traits(3, 0, 0, 0)
        return _traits_of(self._deck.split_of(self._deck.by_id[id]), self._deck.spec.language)


_traits_of = cache(traits_of)


def _rows_for_holes(deck: Deck, accepted: Collection[int]) -> Mapping[str, Row]:
    """Makes a blank row for each term that the cards lack, if none may be broken up."""
    cards = [card for card in deck.cards if card.number not in accepted and deck.spec.cards]
    holes = sum(deck.kind.rows_per_card - len(card.rows) for card in cards) - len(deck.pool)
    return deck.with_rows(new_row(deck.kind, {}) for _ in range(holes)).by_id
