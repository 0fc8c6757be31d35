"""Which equipment pays which star (E12 to E14)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

Cards = tuple[int, ...]

TEAM = "team"
WHISTLE = "whistle"


class Lack(NamedTuple):
    """Any `number` of these items: with a wild among the cards, not all of them."""

    number: int
    items: list[str]


class Payments:
    """Finds payments, and remembers them.

    A *tally* is a heap of cards as one integer, with a field of bits that counts each design.
    Masked to the designs that a star can use, it is a small key that many hands share.
    """

    def __init__(
        self,
        designs: Sequence[Sequence[str]],
        copies: Mapping[int, int],
        needs_by_position: Sequence[Sequence[str]],
    ) -> None:
        self.items = [_counted(items) for items in designs]
        self._listed = [tuple(items.elements()) for items in self.items]
        self._needs = [_counted(needs) for needs in needs_by_position]
        self._asked = [tuple(needs.elements()) for needs in self._needs]
        self._width = max(copies.values(), default=1).bit_length()
        self.unit = [1 << card * self._width for card in range(len(designs))]
        """What one card of each design adds to a tally."""
        self._whistles = self._mask({WHISTLE})
        self._useful = [self._mask({*needs, TEAM}) if needs else 0 for needs in self._needs]
        self._payable: dict[tuple[int, int], bool] = {}
        self._ways: dict[tuple[int, int], list[Cards]] = {}
        self._exact: dict[tuple[int, Cards], bool] = {}

    def tally(self, cards: Iterable[int]) -> int:
        return sum(map(self.unit.__getitem__, cards))

    def has_whistle(self, tally: int) -> bool:
        return bool(tally & self._whistles)

    def can_pay(self, position: int, tally: int) -> bool:
        key = position, tally & self._useful[position]
        if key not in self._payable:
            self._payable[key] = not self.shortfall(position, self._cards(key[1]))
        return self._payable[key]

    def ways(self, position: int, tally: int) -> list[Cards]:
        """Lists every set that pays the star with no card to spare, the cheapest first."""
        key = position, tally & self._useful[position]
        if (ways := self._ways.get(key)) is None:
            ways = self._ways[key] = self._find_ways(position, self._cards(key[1]))
        return ways

    def is_exact(self, position: int, cards: Cards) -> bool:
        """Tells whether the cards pay in full, with none to spare."""
        if (key := (position, cards)) not in self._exact:
            self._exact[key] = not self.shortfall(*key) and self.spare_card(*key) is None
        return self._exact[key]

    def cost(self, cards: Cards) -> tuple[int, int, int, int]:
        """Whistles, then team cards, then cards, then items."""
        items = [item for card in cards for item in self._listed[card]]
        return items.count(WHISTLE), items.count(TEAM), len(cards), len(items)

    def shortfall(self, position: int, cards: Iterable[int]) -> int:
        """Counts how many needs stay open once each team card has filled one."""
        unfilled = [*self._asked[position]]
        wilds = 0
        for card in cards:
            for item in self._listed[card]:
                if item == TEAM:
                    wilds += 1
                elif item in unfilled:
                    unfilled.remove(item)
        return len(unfilled) - wilds if len(unfilled) > wilds else 0

    def lack(self, position: int, cards: Cards) -> Lack:
        """Says what the cards leave open."""
        supplied = Counter(item for card in cards for item in self._listed[card])
        unnamed = (self._needs[position] - supplied).elements()
        return Lack(self.shortfall(position, cards), list(unnamed))

    def spare_card(self, position: int, cards: Cards) -> int | None:
        """Finds a card without which the others would pay too."""
        for index, card in enumerate(cards):
            if not self.shortfall(position, cards[:index] + cards[index + 1 :]):
                return card
        return None

    def _find_ways(self, position: int, held: Cards) -> list[Cards]:
        # Copies that no payment could use are left out, so that most hands share one search.
        needs = self._needs[position]
        usable: Cards = ()
        for card in dict.fromkeys(held):
            items = self.items[card]
            most = needs.total() if TEAM in items else max(needs[item] for item in items)
            usable += (card,) * min(held.count(card), most)
        key = position, self.tally(usable)
        if key not in self._ways:
            covers = self._covers(position, (), needs.total(), usable)
            exact = (cards for cards in covers if self.is_exact(position, cards))
            self._ways[key] = sorted(exact, key=self.cost)
        return self._ways[key]

    def _covers(self, position: int, chosen: Cards, lacking: int, rest: Cards) -> Iterator[Cards]:
        """Finds the payments that add cards of `rest` to `chosen`, whose shortfall is `lacking`."""
        if not lacking:
            yield chosen
        elif rest and not self.shortfall(position, chosen + rest):
            for card in dict.fromkeys(rest):
                more = (*chosen, card)
                if (left := self.shortfall(position, more)) < lacking:
                    yield from self._covers(position, more, left, rest[rest.index(card) + 1 :])

    def _mask(self, wanted: set[str]) -> int:
        field = (1 << self._width) - 1
        designs = zip(self.unit, self.items, strict=True)
        return sum(unit * field for unit, items in designs if not wanted.isdisjoint(items))

    def _cards(self, tally: int) -> Cards:
        field = (1 << self._width) - 1
        counts = [tally // unit & field for unit in self.unit]
        return tuple([card for card, count in enumerate(counts) if count for _ in range(count)])


def _counted(items: Iterable[str]) -> Counter[str]:
    return Counter(item.casefold() for item in items)
