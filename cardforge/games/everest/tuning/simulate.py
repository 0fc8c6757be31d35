"""`simulate everest`: the games that it plays, and what it prints."""

from collections.abc import Sequence
from functools import partial

import click

from cardforge.actions.playtesting.simulating import (
    TriedChange,
    run_trials,
    warn_of_findings,
    with_changes,
)
from cardforge.games.everest.bots import bot_named, giving_up
from cardforge.games.everest.referee.referee import EverestReferee
from cardforge.games.everest.referee.rules import MOVER_LIMIT
from cardforge.games.everest.referee.setup import Setup, from_catalog, played_decks
from cardforge.games.everest.referee.state import LOST, RESCUED, WON
from cardforge.games.everest.tuning.card_worth import (
    CardWorth,
    card_worths,
    echo_worths,
    worth_json,
)
from cardforge.games.everest.tuning.simulation import TIMING, EverestTrial, Expeditions
from cardforge.model.catalog import Catalog
from cardforge.model.errors import CardforgeError, counted
from cardforge.model.fields import tidy
from cardforge.play.config import GameConfig
from cardforge.play.estimates import (
    difference_json,
    echo_against,
    estimated,
    in_points,
    rules_name,
    tables_json,
    verdict,
    with_interval,
)
from cardforge.play.simulation import Request, Run, Simulation
from cardforge.terminal.columns import echo_table, emphasised
from cardforge.terminal.output import Json, Output, echo_paragraph
from cardforge.workspace import Workspace

_STARS_SHOWN = 8
_CARDS_SHOWN = 3
_BAR_WIDTH = 12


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
    return Output(_as_json(*found), partial(_echo, *found))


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
    setup = from_catalog(catalog, len(config.players), config.variants, config.decks)
    return EverestTrial(setup, bot, config.seed, config.hidden, usual)


def _as_json(
    simulation: Simulation[Expeditions], changes: list[TriedChange], worths: list[CardWorth] | None
) -> Json:
    setting = simulation.ours[0].trial
    head = {"game": "everest", "bot": setting.bot, "hidden": setting.hidden, "seed": setting.seed}
    notes: Json = {"giving_up": _giving_up(simulation)}
    if changes:
        notes["changes"] = [{"set": change.typed, "rows": change.rows} for change in changes]
    if worths is not None:
        notes["each_card"] = [*map(worth_json, worths)]
    return head | tables_json(simulation, _figures, _differences, **notes)


def _giving_up(simulation: Simulation[Expeditions]) -> str:
    return giving_up(*(row.trial.setup for row in simulation.ours))


def _figures(summary: Expeditions) -> Json:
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


def _echo(
    simulation: Simulation[Expeditions], changes: list[TriedChange], worths: list[CardWorth] | None
) -> None:
    first, trial = simulation.ours[0], simulation.ours[0].trial
    how = f"{trial.bot} bot, {'hidden' if trial.hidden else 'open'} hands, seed {trial.seed}"
    games, is_sweep = counted(first.games, "game"), len(simulation.ours) > 1
    setting = f"{rules_name(trial.setup.variants)}, {trial.setup.seats} players"
    title = f"{games} a row: {how}" if is_sweep else f"{games}: {setting}, {how}"
    click.echo(emphasised(f"Everest, {title}"))
    for typed, rows in changes:
        click.echo(f"What if: {tidy(typed)} ({counted(rows, 'row')} changed, for this run only)")
    click.echo()
    if is_sweep:
        _echo_sweep(simulation.ours)
    else:
        _echo_outcomes(first)
        if worths is None:
            _echo_stars(first)
            _echo_cards(first)
        else:
            echo_worths(worths)
    if pairs := simulation.pairs:
        echo_against(simulation.against)
        here, there = ("Changed", "Unchanged") if changes else ("Here", "There")
        if is_sweep:
            header = ["Rules", "Players", f"Won {there.lower()}", "Difference", ""]
            echo_table(header, (_compared(*pair) for pair in pairs))
        else:
            echo_table(["", here, there, "Difference", ""], _comparison(*pairs[0]))
    echo_paragraph(f"Brackets hold 95% confidence intervals. {TIMING} {_giving_up(simulation)}")


def _echo_outcomes(row: Expeditions) -> None:
    for outcome in (WON, RESCUED, LOST):
        click.echo(f"{outcome.capitalize():12}{with_interval(row.rate(outcome))}")
    if unfinished := row.outcomes[None]:
        stopped = f"{counted(unfinished, 'game')}, stopped after {MOVER_LIMIT} movers"
        click.echo(f"{'Unfinished':12}{stopped}")
    shortest, longest = row.usual_movers
    click.echo(
        f"{'Length':12}{row.movers.value:.1f} movers, about {counted(round(row.minutes), 'minute')}"
        f"; 8 games of 10 take {shortest} to {longest} movers"
    )


def _echo_stars(row: Expeditions) -> None:
    if not row.defeats:
        return
    most = max([row.out_of_movers, *(star.defeats for star in row.fatal_stars)])

    def cells(count: int) -> tuple[int, str, str]:
        return count, f"{count / row.defeats:5.0%}", "█" * round(_BAR_WIDTH * count / most)

    lines: list[tuple[object, ...]] = [
        (space.star, space.situation, "+".join(space.needs), *cells(defeats))
        for _, space, defeats, _ in row.fatal_stars[:_STARS_SHOWN]
    ]
    if rest := row.fatal_stars[_STARS_SHOWN:]:
        count, share, _ = cells(sum(star.defeats for star in rest))
        lines.append((None, counted(len(rest), "other star"), "", count, share, ""))
    if row.out_of_movers:
        lines.append((None, "Out of movers", "", *cells(row.out_of_movers)))
    click.echo()
    echo_table(["Star", "Expeditions ended by", "Needs", "Defeats", "Share", ""], lines)


def _echo_cards(row: Expeditions) -> None:
    used = [f"{card.text} ({use:.0%})" for card, use in row.card_use if use][:_CARDS_SHOWN]
    echo_paragraph(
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


def _echo_sweep(rows: list[Expeditions]) -> None:
    echo_table(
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
    echo_paragraph(f"Cards never used: {', '.join(sorted(never)) or 'none'}.")


def _compared(ours: Expeditions, theirs: Expeditions) -> list[object]:
    wins = ours.wins_over(theirs)
    return [*_setting(theirs), f"{theirs.rate(WON).value:9.0%}", in_points(wins), verdict(wins)]


def _setting(row: Expeditions) -> tuple[str, int]:
    return rules_name(row.trial.setup.variants), row.trial.setup.seats
