"""What Activity's kit holds besides its decks."""

from cardforge.games.activity.kit.board import board
from cardforge.games.activity.kit.pieces import pieces
from cardforge.games.activity.kit.symbols import mode_badge, sample_term
from cardforge.kit.boards import board_documents
from cardforge.kit.edition import Cards, Contents, Edition, Part
from cardforge.kit.rulebook import rulebook
from cardforge.kit.wording import Wording

STARTER_CARDS = 54


def contents(edition: Edition) -> Contents:
    say = Wording("cardforge.games.activity.kit", edition.language)
    parts: list[Part] = [
        *_starter_set(edition, say),
        *board_documents(edition, board(edition.art, say), say.language),
        pieces(edition, say),
        rulebook(edition, say, mode_badge, {"term": sample_term(edition.art, say)}),
    ]
    return Contents(parts, say("also"), say.language)


def _starter_set(edition: Edition, say: Wording) -> list[Cards]:
    title, how = say("starter"), say("starter_how", cards=STARTER_CARDS)
    return [
        Cards(f"{deck.name}-starter", title, how, deck, deck.cards[:STARTER_CARDS], optional=True)
        for deck in edition.decks
        if len(deck.cards) > STARTER_CARDS
    ][:1]
