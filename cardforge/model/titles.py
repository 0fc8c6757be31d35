"""What a deck is called in a kit."""

from collections.abc import Sequence

from cardforge.model.deck import Deck
from cardforge.model.game import Game


def deck_title(game: Game, decks: Sequence[Deck], deck: Deck) -> str:
    """Gives a deck's own title, or else whatever tells it from the other decks."""
    rivals = [each for each in decks if each.name != deck.name and not is_addition(each)]
    if deck.spec.title != game.title or not (rivals or is_addition(deck)):
        return deck.spec.title
    is_one_of_a_kind = all(each.kind.name != deck.kind.name for each in rivals)
    return deck.kind.name.capitalize() if is_one_of_a_kind and rivals else deck.name


def is_addition(deck: Deck) -> bool:
    """Tells whether a deck is an expansion of another, or a selection from one."""
    return bool(deck.spec.extends or deck.spec.derived_from)
