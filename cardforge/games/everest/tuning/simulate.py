"""`simulate everest`: the games that it plays, and what it prints."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from cardforge.actions.playtesting.simulating import (
    TriedChange,
    run_trials,
    warn_of_findings,
    with_changes,
    with_deck,
)
from cardforge.games.everest.bots import bot_named
from cardforge.games.everest.referee.referee import EverestReferee
from cardforge.games.everest.referee.route import played_decks, route_of
from cardforge.games.everest.referee.rules import MOVER_LIMIT
from cardforge.games.everest.referee.setup import Setup, from_route
from cardforge.games.everest.referee.state import LOST, RESCUED, WON
from cardforge.games.everest.tuning.simulation import TIMING, EverestTrial, Expeditions
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, counted
from cardforge.model.fields import Row, tidy
from cardforge.play.batches import play_many
from cardforge.play.config import GameConfig
from cardforge.play.simulation import (
    GAMES_A_ROW,
    Estimate,
    Request,
    Run,
    Simulation,
    against_heading,
    difference_json,
    estimated,
    in_points,
    rules_name,
    tables_json,
    verdict,
    with_interval,
)
from cardforge.terminal.columns import emphasised, table
from cardforge.terminal.output import Json, Output, paragraph
from cardforge.workspace import Workspace

_STARS_SHOWN = 8
_CARDS_SHOWN = 3
_BAR_WIDTH = 12
_GIVING_UP = "Bots never give up sooner than rule E20 would end the game."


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
    """Plays the whole game, and without one card of each kind; the most valuable comes first."""
    setup, run = whole.setup, request.run
    kinds = list(_kinds_of_card(catalog, request.decks))
    trials = [whole]
    for deck, row, _ in kinds:
        fewer = with_deck(catalog, _less_one(deck, row))
        lesser = from_route(
            route_of(fewer, request.decks, request.rules), setup.seats, setup.variants
        )
        trials.append(replace(whole, setup=lesser, usual=setup))
    results = play_many(trials, run.games or GAMES_A_ROW, run.jobs, run.progress)
    usual, *others = map(Expeditions, trials, results)
    worths = [
        CardWorth(*kind, without, usual.wins_over(without))
        for kind, without in zip(kinds, others, strict=True)
    ]
    return usual, sorted(worths, key=lambda each: -each.worth.value)


def _worth_json(card: CardWorth) -> Json:
    return {
        "deck": card.deck.name,
        "id": card.deck.id_of(card.row),
        "card": card.name,
        "copies": card.copies,
        **estimated("win_rate_without", card.without.rate(WON)),
        **estimated("worth", card.worth),
        "significant": card.worth.excludes_zero,
    }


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


def _kinds_of_card(catalog: Catalog, decks: Sequence[str]) -> Iterator[tuple[Deck, Row, int]]:
    """Yields the first of the rows that differ only in id and copies, with their count."""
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


def simulate(ws: Workspace, request: Request) -> Output:
    configs, run = request.configs(EverestReferee, what_if=True), request.run
    if request.changes and run.against:
        raise CardforgeError("--set compares with the unchanged game, so leave out --against")
    if request.each_card and (run.against or request.sweep):
        raise CardforgeError("--each-card studies one game, so leave out --against and --sweep")
    bot_named(bot := request.bot or "greedy")
    unchanged = ws.read_for_printing()
    played = [deck.name for deck in played_decks(unchanged, request.decks)]
    catalog, changes = with_changes(unchanged, request.changes, played)
    warn_of_findings(ws, catalog, map(catalog.deck, played))
    worths = None
    if request.each_card:
        whole, worths = card_worths(catalog, _trial(catalog, configs[0], bot), request)
        simulation = Simulation([whole], [])
    else:
        simulation = climb(catalog, configs, bot, run, unchanged if changes else None)
    found = simulation, changes, worths
    board = catalog.spec(played[0])
    return Output({"route": board.name} | _as_json(*found), _as_text(board.title, *found))


def climb(
    catalog: Catalog,
    configs: Sequence[GameConfig],
    bot: str,
    run: Run,
    unchanged: Catalog | None = None,
) -> Simulation[Expeditions]:
    usual = _trial(unchanged or catalog, configs[0], bot).setup

    def trials_of(each: Catalog) -> list[EverestTrial]:
        return [_trial(each, config, bot, usual) for config in configs]

    return run_trials(catalog, trials_of, Expeditions, run, unchanged)


def _trial(
    catalog: Catalog, config: GameConfig, bot: str, usual: Setup | None = None
) -> EverestTrial:
    route = route_of(catalog, config.decks, config.rules)
    setup = from_route(route, len(config.players), config.variants)
    return EverestTrial(setup, bot, config.seed, config.hidden, usual)


def _as_json(
    simulation: Simulation[Expeditions], changes: list[TriedChange], worths: list[CardWorth] | None
) -> Json:
    setting = simulation.ours[0].trial
    head = {"game": "everest", "bot": setting.bot, "hidden": setting.hidden, "seed": setting.seed}
    notes: Json = {"rules": setting.setup.rules._asdict(), "giving_up": _GIVING_UP}
    if changes:
        notes["changes"] = [{"set": change.typed, "rows": change.rows} for change in changes]
    if worths is not None:
        notes["each_card"] = [*map(_worth_json, worths)]
    return head | tables_json(simulation, figures_json, _differences, **notes)


def figures_json(summary: Expeditions) -> Json:
    return {
        "players": summary.trial.setup.seats,
        "variants": summary.trial.setup.variants,
        "games": summary.games,
        "won": summary.outcomes[WON],
        "rescued": summary.outcomes[RESCUED],
        "lost": summary.outcomes[LOST],
        "unfinished": summary.outcomes[None],
        **estimated("win_rate", summary.rate(WON)),
        **estimated("rescue_rate", summary.rate(RESCUED)),
        **estimated("loss_rate", summary.rate(LOST)),
        **estimated("movers", summary.movers),
        "usual_movers": summary.usual_movers,
        "minutes": round(summary.minutes, 1),
        "stars": [
            {
                "star": star.space.star,
                "position": star.position,
                "situation": star.space.situation,
                "needs": star.space.needs,
                "defeats": star.defeats,
                "share": round(star.share, 6),
            }
            for star in summary.fatal_stars
        ],
        "out_of_movers": summary.out_of_movers,
        "cards": [
            {"items": card.text, "weight": card.weight, "use": round(use, 6)}
            for card, use in summary.card_use
        ],
        "never_used": [card.text for card in summary.never_used],
    }


def _differences(ours: Expeditions, theirs: Expeditions) -> Json:
    wins, movers = ours.wins_over(theirs), ours.movers_over(theirs)
    return difference_json(wins) | difference_json(movers, "movers_")


def _as_text(
    route: str,
    simulation: Simulation[Expeditions],
    changes: list[TriedChange],
    worths: list[CardWorth] | None,
) -> Iterator[str]:
    first, trial = simulation.ours[0], simulation.ours[0].trial
    how = f"{trial.bot} bot, {'hidden' if trial.hidden else 'open'} hands, seed {trial.seed}"
    games, is_sweep = counted(first.games, "game"), len(simulation.ours) > 1
    setting = f"{rules_name(trial.setup.variants)}, {trial.setup.seats} players"
    title = f"{games} a row: {how}" if is_sweep else f"{games}: {setting}, {how}"
    yield emphasised(f"{route}, {title}")
    for typed, rows in changes:
        yield f"What if: {tidy(typed)} ({counted(rows, 'row')} changed, for this run only)"
    yield ""
    if is_sweep:
        yield from _sweep_text(simulation.ours)
    else:
        yield from _outcomes_text(first)
        if worths is None:
            yield from stars_text(first)
            yield from _cards_text(first)
        else:
            yield from _worths_text(worths)
    if pairs := simulation.pairs:
        yield against_heading(simulation.against)
        here, there = ("Changed", "Unchanged") if changes else ("Here", "There")
        if is_sweep:
            header = ["Rules", "Players", f"Won {there.lower()}", "Difference", ""]
            yield table(header, (_compared(*pair) for pair in pairs))
        else:
            yield table(["", here, there, "Difference", ""], _comparison(*pairs[0]))
    yield paragraph(f"Brackets hold 95% confidence intervals. {TIMING}")


def _outcomes_text(row: Expeditions) -> Iterator[str]:
    for outcome in (WON, RESCUED, LOST):
        yield f"{outcome.capitalize():12}{with_interval(row.rate(outcome))}"
    if unfinished := row.outcomes[None]:
        stopped = f"{counted(unfinished, 'game')}, stopped after {MOVER_LIMIT} movers"
        yield f"{'Unfinished':12}{stopped}"
    shortest, longest = row.usual_movers
    yield (
        f"{'Length':12}{row.movers.value:.1f} movers, about {counted(round(row.minutes), 'minute')}"
        f"; 8 games of 10 take {shortest} to {longest} movers"
    )


def bar(count: int, most: int) -> str:
    return "█" * round(_BAR_WIDTH * count / max(most, 1))


def stars_text(row: Expeditions) -> Iterator[str]:
    if not row.defeats:
        return
    most = max([row.out_of_movers, *(star.defeats for star in row.fatal_stars)])

    def cells(count: int) -> tuple[int, str, str]:
        return count, f"{count / row.defeats:5.0%}", bar(count, most)

    lines: list[tuple[object, ...]] = [
        (space.star, space.situation, "+".join(space.needs), *cells(defeats))
        for _, space, defeats, _ in row.fatal_stars[:_STARS_SHOWN]
    ]
    if rest := row.fatal_stars[_STARS_SHOWN:]:
        count, share, _ = cells(sum(star.defeats for star in rest))
        lines.append((None, counted(len(rest), "other star"), "", count, share, ""))
    if row.out_of_movers:
        lines.append((None, "Out of movers", "", *cells(row.out_of_movers)))
    yield ""
    yield table(["Star", "Expeditions ended by", "Needs", "Defeats", "Share", ""], lines)


def _cards_text(row: Expeditions) -> Iterator[str]:
    used = [f"{card.text} ({use:.0%})" for card, use in row.card_use if use][:_CARDS_SHOWN]
    yield paragraph(
        f"Cards never used: {', '.join(card.text for card in row.never_used) or 'none'}."
        + (f" Paid in the fewest games: {', '.join(used)}." if used else "")
    )


def _comparison(ours: Expeditions, theirs: Expeditions) -> list[tuple[str, ...]]:
    wins, longer = ours.wins_over(theirs), ours.movers_over(theirs)
    rates = (f"{each.rate(WON).value:.1%}" for each in (ours, theirs))
    lengths = (f"{each.movers.value:.1f}" for each in (ours, theirs))
    return [
        ("Won", *rates, in_points(wins), verdict(wins)),
        ("Movers", *lengths, with_interval(longer, "+.1f"), verdict(longer)),
    ]


def _sweep_text(rows: list[Expeditions]) -> Iterator[str]:
    yield table(
        ["Rules", "Players", "Won", "Rescued", "Lost", "Unfinished", "Movers", "Worst star"],
        [
            (
                *_setting(row),
                with_interval(row.rate(WON), ".0%"),
                f"{row.rate(RESCUED).value:7.0%}",
                f"{row.rate(LOST).value:4.0%}",
                row.outcomes[None],
                round(row.movers.value),
                next((f"{star.space.star} ({star.share:.0%})" for star in row.fatal_stars), ""),
            )
            for row in rows
        ],
    )
    never = set.intersection(*({card.text for card in row.never_used} for row in rows))
    yield paragraph(f"Cards never used: {', '.join(sorted(never)) or 'none'}.")


def _compared(ours: Expeditions, theirs: Expeditions) -> list[object]:
    wins = ours.wins_over(theirs)
    return [*_setting(theirs), f"{theirs.rate(WON).value:9.0%}", in_points(wins), verdict(wins)]


def _setting(row: Expeditions) -> tuple[str, int]:
    return rules_name(row.trial.setup.variants), row.trial.setup.seats
