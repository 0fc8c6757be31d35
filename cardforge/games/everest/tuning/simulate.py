"""`simulate everest`: the games that it plays, and what it prints."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardforge.actions.playtesting import simulating
from cardforge.games.everest.bots import bot_named
from cardforge.games.everest.referee.referee import EverestReferee
from cardforge.games.everest.referee.route import route_of
from cardforge.games.everest.referee.rules import MOVER_LIMIT
from cardforge.games.everest.referee.setup import Setup, from_route
from cardforge.games.everest.referee.state import LOST, RESCUED, WON
from cardforge.games.everest.tuning.measures import METHOD, Measures, measure
from cardforge.games.everest.tuning.simulation import EverestTrial
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, counted
from cardforge.model.fields import Row, tidy
from cardforge.play.config import GameConfig
from cardforge.play.simulation import (
    GAMES_A_ROW,
    Estimate,
    Request,
    Simulation,
    against_heading,
    difference_json,
    estimated,
    in_points,
    mean,
    paired_difference,
    rules_name,
    tables_json,
    verdict,
    with_interval,
)
from cardforge.terminal.columns import emphasised, table
from cardforge.terminal.output import Json, Output, paragraph
from cardforge.workspace import Workspace

_CARDS_SHOWN = 3
_GIVING_UP = "Bots never give up sooner than rule E20 would end the game."


class CardWorth(NamedTuple):
    deck: Deck
    row: Row
    copies: int
    without: Measures
    worth: Estimate

    @property
    def name(self) -> str:
        row = self.row
        if "steps" in row:
            return f"mover {row['steps']}"
        return f"{row['items']} (starter)" if row.get("starter") == "yes" else str(row["items"])

    def as_json(self) -> Json:
        return {
            "deck": self.deck.name,
            "id": self.deck.id_of(self.row),
            "card": self.name,
            "copies": self.copies,
            **estimated("win_rate_without", self.without.rate()),
            **estimated("worth", self.worth),
            "significant": self.worth.excludes_zero,
        }


def simulate(ws: Workspace, request: Request) -> Output:
    configs, run = request.configs(EverestReferee, what_if=True), request.run
    if request.changes and run.against:
        raise CardforgeError("--set compares with the unchanged game, so leave out --against")
    if request.each_card and (run.against or request.sweep):
        raise CardforgeError("--each-card studies one game, so leave out --against and --sweep")
    bot_named(bot := request.bot or "greedy")
    unchanged = ws.read_for_printing()
    route = route_of(unchanged, request.decks)
    catalog, changes = simulating.with_changes(unchanged, request.changes, route.names)
    simulating.warn_of_findings(ws, catalog, map(catalog.deck, route.names))
    usual = _setup(catalog if request.each_card else unchanged, configs[0])

    def trials_of(each: Catalog) -> list[EverestTrial]:
        setups = (_setup(each, config) for config in configs)
        return [EverestTrial(setup, bot, run.seed, request.hidden, usual) for setup in setups]

    worths: list[CardWorth] = []
    if request.each_card:
        kinds = [*_kinds_of_card(route_of(catalog, request.decks).decks)]
        fewer = (simulating.with_deck(catalog, _less_one(deck, row)) for deck, row, _ in kinds)
        trials = [trial for each in (catalog, *fewer) for trial in trials_of(each)]
        whole, *others = measure(trials, run.games or GAMES_A_ROW, run)
        for kind, without in zip(kinds, others, strict=True):
            worths.append(CardWorth(*kind, without, _more_wins(whole, without)))
        worths.sort(key=lambda card: -card.worth.value)
        simulation = Simulation([whole], [])
    else:
        compared = unchanged if changes else None
        simulation = simulating.run_trials(catalog, trials_of, Measures, run, compared)
    json: Json = {"game": "everest", "route": route.board.name, "seed": run.seed}
    json |= tables_json(simulation, Measures.as_json, _differences, giving_up=_GIVING_UP)
    if changes:
        json["changes"] = [{"set": typed, "rows": rows} for typed, rows in changes]
    if request.each_card:
        json["each_card"] = [card.as_json() for card in worths]
    return Output(json, _as_text(route.title or "Everest", simulation, changes, worths))


def _setup(catalog: Catalog, config: GameConfig) -> Setup:
    route = route_of(catalog, config.decks, config.rules)
    return from_route(route, len(config.players), config.variants)


def _kinds_of_card(decks: Sequence[Deck]) -> Iterator[tuple[Deck, Row, int]]:
    """Yields the first of the rows that differ only in id and copies, with their count."""
    for deck in decks:
        first = {card.fingerprint: card.rows[0] for card in reversed(deck.cards)}
        copies = Counter(card.fingerprint for card in deck.cards)
        yield from ((deck, first[kind], count) for kind, count in copies.items())


def _less_one(deck: Deck, row: Row) -> Deck:
    if copies := deck.kind.role("copies"):
        return deck.updated({deck.id_of(row): {copies: deck.copies_of(row) - 1}})
    return deck.without([deck.id_of(row)])


def _more_wins(ours: Measures, theirs: Measures) -> Estimate:
    return paired_difference(*([game.outcome == WON for game in m.games] for m in (ours, theirs)))


def _more_movers(ours: Measures, theirs: Measures) -> Estimate:
    return mean([a.movers - b.movers for a, b in zip(ours.games, theirs.games, strict=True)])


def _differences(ours: Measures, theirs: Measures) -> Json:
    wins, movers = _more_wins(ours, theirs), _more_movers(ours, theirs)
    return difference_json(wins) | difference_json(movers, "movers_")


def _as_text(
    title: str,
    simulation: Simulation[Measures],
    changes: list[simulating.TriedChange],
    worths: list[CardWorth],
) -> Iterator[str]:
    first, trial = simulation.ours[0], simulation.ours[0].trial
    is_sweep = len(simulation.ours) > 1
    setting = " a row:" if is_sweep else ": {}, {} players,".format(*_setting(first))
    how = f"{trial.bot} bot, {'hidden' if trial.hidden else 'open'} hands, seed {trial.seed}"
    yield emphasised(f"{title}, {counted(len(first.games), 'game')}{setting} {how}")
    for typed, rows in changes:
        yield f"What if: {tidy(typed)} ({counted(rows, 'row')} changed, for this run only)"
    yield ""
    if is_sweep:
        yield from _sweep_text(simulation.ours)
    else:
        yield from _outcomes_text(first)
        yield from _worths_text(worths) if worths else [*first.defeats_table(), _cards_text(first)]
    if pairs := simulation.pairs:
        yield against_heading(simulation.against)
        here, there = ("Changed", "Unchanged") if changes else ("Here", "There")
        if is_sweep:
            header = ["Rules", "Players", f"Won {there.lower()}", "Difference", ""]
            yield table(header, (_compared(*pair) for pair in pairs))
        else:
            yield table(["", here, there, "Difference", ""], _comparison(*pairs[0]))
    yield paragraph(METHOD)


def _outcomes_text(row: Measures) -> Iterator[str]:
    for outcome in (WON, RESCUED, LOST):
        yield f"{outcome.capitalize():12}{with_interval(row.rate(outcome))}"
    if unfinished := row.outcomes[None]:
        yield f"Unfinished  {counted(unfinished, 'game')}, stopped after {MOVER_LIMIT} movers"
    shortest, longest = row.usual_movers
    yield (
        f"Length      {row.movers.value:.1f} movers, about {counted(round(row.minutes), 'minute')}"
        f"; 8 games of 10 take {shortest} to {longest} movers"
    )


def _cards_text(row: Measures) -> str:
    used = [f"{card.text} ({use:.0%})" for card, use in row.card_use if use][:_CARDS_SHOWN]
    return paragraph(
        f"Cards never used: {', '.join(row.never_used) or 'none'}."
        + (f" Paid in the fewest games: {', '.join(used)}." if used else "")
    )


def _worths_text(cards: Sequence[CardWorth]) -> Iterator[str]:
    yield "\n" + emphasised("What one card of each kind is worth in wins, on the same seeds")
    yield table(
        ["Card", "Copies", "Worth", ""],
        [(card.name, card.copies, in_points(card.worth), verdict(card.worth)) for card in cards],
    )
    yield paragraph(
        "A card's worth is how far the win rate falls when one copy is taken out; below zero, the "
        "team does better without it. One row in twenty may pass for more than noise by chance, "
        "and more --games narrow the intervals."
    )


def _sweep_text(rows: list[Measures]) -> Iterator[str]:
    def worst_star(row: Measures) -> str:
        at, count = next(iter(row.fatal_stars.items()), (0, 0))
        return f"{row.trial.setup.board[at].star} ({count / len(row.defeats):.0%})" if at else ""

    yield table(
        ["Rules", "Players", "Won", "Rescued", "Lost", "Unfinished", "Movers", "Worst star"],
        [
            (
                *_setting(row),
                with_interval(row.rate(), ".0%"),
                f"{row.rate(RESCUED).value:7.0%}",
                f"{row.rate(LOST).value:4.0%}",
                row.outcomes[None],
                round(row.movers.value),
                worst_star(row),
            )
            for row in rows
        ],
    )
    never = set.intersection(*(set(row.never_used) for row in rows))
    yield paragraph(f"Cards never used: {', '.join(sorted(never)) or 'none'}.")


def _comparison(ours: Measures, theirs: Measures) -> list[tuple[str, ...]]:
    wins, longer = _more_wins(ours, theirs), _more_movers(ours, theirs)
    rates = (f"{each.rate().value:.1%}" for each in (ours, theirs))
    lengths = (f"{each.movers.value:.1f}" for each in (ours, theirs))
    return [
        ("Won", *rates, in_points(wins), verdict(wins)),
        ("Movers", *lengths, with_interval(longer, "+.1f"), verdict(longer)),
    ]


def _compared(ours: Measures, theirs: Measures) -> list[object]:
    wins = _more_wins(ours, theirs)
    return [*_setting(theirs), f"{theirs.rate().value:9.0%}", in_points(wins), verdict(wins)]


def _setting(row: Measures) -> tuple[str, int]:
    return rules_name(row.trial.setup.variants), row.trial.setup.seats
