"""The games and decks of a workspace at one moment, wherever they are read from."""

from collections.abc import Callable, Mapping, Sequence

from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, did_you_mean
from cardforge.model.fields import Row
from cardforge.model.game import EDITIONS, WAIVERS, DeckSpec, Game, editions_name, waivers_name


class Catalog:
    def __init__(
        self,
        games: Mapping[str, Game],
        load: Callable[[DeckSpec], Sequence[Row]],
        broken: Mapping[str, CardforgeError] | None = None,
    ) -> None:
        self.games = games
        self.broken = broken or {}
        """The games that cannot be read, and so are not among `games`."""
        self._load = load
        self._decks: dict[str, Deck] = {}

    @property
    def specs(self) -> dict[str, DeckSpec]:
        """Every deck and table by name."""
        return {name: spec for game in self.games.values() for name, spec in game.specs.items()}

    @property
    def deck_names(self) -> list[str]:
        """The decks of cards, without the tables."""
        return [name for name, spec in self.specs.items() if not spec.is_table]

    def require_whole(self) -> None:
        """Refuses to go on while a game is broken, for it may have the deck that is looked for."""
        if self.broken:
            raise CardforgeError(*(line for each in self.broken.values() for line in each.lines))

    def game(self, name: str) -> Game:
        if name in self.broken:
            raise self.broken[name]
        if name not in self.games:
            raise CardforgeError(f"there is no game '{name}'; {did_you_mean(name, self.games)}")
        return self.games[name]

    def spec(self, name: str) -> DeckSpec:
        specs = self.specs
        if name not in specs:
            self.require_whole()
            if own := [each for each in self.deck_names if specs[each].game == name]:
                raise CardforgeError(f"{name} is a game; name a deck of it: {', '.join(own)}")
            known = (each for each, spec in specs.items() if spec.kind not in (EDITIONS, WAIVERS))
            raise CardforgeError(f"there is no deck '{name}'; {did_you_mean(name, known)}")
        return specs[name]

    def deck(self, name: str) -> Deck:
        if name not in self._decks:
            spec = self.spec(name)
            self._decks[name] = Deck(spec, self._load(spec))
        return self._decks[name]

    def waivers(self, game: str) -> Deck:
        return self.deck(waivers_name(game))

    def editions(self, game: str) -> Deck:
        return self.deck(editions_name(game))

    def family(self, name: str) -> list[Deck]:
        """Lists the other decks that are shuffled with this one: the base and its expansions."""
        spec = self.spec(name)
        others = (each for each in self.games[spec.game].decks if each is not spec)
        return [self.deck(each.name) for each in others if each.base_name == spec.base_name]

    def taken_numbers(self, name: str) -> set[int]:
        """Collects the card numbers of the deck's family."""
        return {card.number for deck in self.family(name) for card in deck.cards}

    def next_card(self, base: str) -> int:
        """Finds a new expansion's first number: after the cards that the family has or plans."""
        last = 0
        for deck in (self.deck(base), *self.family(base)):
            planned = deck.spec.cards or len(deck.in_play.rows) // deck.kind.rows_per_card
            first = deck.spec.first_card or 1
            last = max([last, first + planned - 1, *(card.number for card in deck.cards[-1:])])
        return last + 1
