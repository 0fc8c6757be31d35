"""`simulate everest --each-card`: the wins that are lost when one card of a kind is taken out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import click

from cardforge.actions.playtesting.simulating import with_deck
from cardforge.games.everest.referee.setup import from_catalog, played_decks
from cardforge.games.everest.referee.state import WON
from cardforge.games.everest.tuning.simulation import EverestTrial, Expeditions
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck
from cardforge.model.fields import Row
from cardforge.play.batches import play_many
from cardforge.play.estimates import Estimate, estimated, in_points, verdict
from cardforge.play.simulation import GAMES_A_ROW, Request
from cardforge.terminal.columns import echo_table, emphasised
from cardforge.terminal.output import Json, echo_paragraph


class CardWorth(NamedTuple):
    deck: Deck
    row: Row
    copies: int
    without: Expeditions
    worth: Estimate

    @property
    def name(self) -> str:
        row = self.row
        if "steps" in row:
            return f"mover {row['steps']}"
        return f"{row['items']} (starter)" if row.get("starter") == "yes" else str(row["items"])


def card_worths(
    catalog: Catalog, whole: EverestTrial, request: Request
) -> tuple[Expeditions, list[CardWorth]]:
    """The whole game's results, and each kind of card, the most valuable first."""
    setup, run = whole.setup, request.run
    kinds = list(_kinds_of_card(catalog, request.decks))
    trials = [whole]
    for deck, row, _ in kinds:
        fewer = with_deck(catalog, _less_one(deck, row))
        lesser = from_catalog(fewer, setup.seats, setup.variants, request.decks)
        trials.append(replace(whole, setup=lesser, usual=setup))
    results = play_many(trials, run.games or GAMES_A_ROW, run.jobs, run.progress)
    usual, *others = map(Expeditions, trials, results)
    worths = [
        CardWorth(*kind, without, usual.wins_over(without))
        for kind, without in zip(kinds, others, strict=True)
    ]
    return usual, sorted(worths, key=lambda each: -each.worth.value)


def worth_json(card: CardWorth) -> Json:
    return {
        "deck": card.deck.name,
        "id": card.deck.id_of(card.row),
        "card": card.name,
        "copies": card.copies,
        **estimated("win_rate_without", card.without.rate(WON)),
        **estimated("worth", card.worth),
        "significant": card.worth.excludes_zero,
    }


def echo_worths(cards: Sequence[CardWorth]) -> None:
    click.echo("\n" + emphasised("What one card of each kind is worth in wins, on the same seeds"))
    echo_table(
        ["Card", "Copies", "Worth", ""],
        [(card.name, card.copies, in_points(card.worth), verdict(card.worth)) for card in cards],
    )
    echo_paragraph(
        "A card's worth is how far the win rate falls when one copy is taken out; below zero, the "
        "team does better without it. One row in twenty may pass for more than noise by chance, "
        "and more --games narrow the intervals."
    )


def _kinds_of_card(catalog: Catalog, decks: Sequence[str]) -> Iterator[tuple[Deck, Row, int]]:
    """Rows that differ only in their ids and copies are one kind, which the first stands for."""
    _board, *of_cards = played_decks(catalog, decks)
    for deck in of_cards:
        alike = defaultdict(list)
        for card in deck.cards:
            alike[card.fingerprint].append(card.rows[0])
        yield from ((deck, rows[0], len(rows)) for rows in alike.values())


def _less_one(deck: Deck, row: Row) -> Deck:
    if copies := deck.kind.role("copies"):
        return deck.updated({deck.id_of(row): {copies: deck.copies_of(row) - 1}})
    return deck.without([deck.id_of(row)])
