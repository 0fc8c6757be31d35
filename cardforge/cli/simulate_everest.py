"""What `simulate everest` prints. The text is made from the JSON, so the two always agree."""

from pathlib import Path

import click

from cardforge.cli.columns import echo_table, emphasised
from cardforge.cli.figures import (
    Json,
    echo_against,
    echo_paragraph,
    estimated,
    rules_name,
    usual_table,
    verdict,
    with_interval,
)
from cardforge.games.everest.bots import GIVING_UP
from cardforge.games.everest.rules import MOVER_LIMIT
from cardforge.games.everest.simulation import SECONDS_A_MOVER, SECONDS_A_PASS, Summary
from cardforge.games.everest.state import LOST, RESCUED, WON
from cardforge.model.errors import counted
from cardforge.workspace.simulating import Simulation

_STARS_SHOWN = 8
_CARDS_SHOWN = 3
_BAR_WIDTH = 12


def as_json(simulation: Simulation[Summary], against: Path | None) -> Json:
    tables = [_figures(summary) for summary in simulation.ours]
    for table, ours, theirs in zip(tables, simulation.ours, simulation.theirs, strict=False):
        table["against"] = {"workspace": str(against), **_comparison(ours, theirs)}
    setting = simulation.ours[0].table
    head = {"game": "everest", "bot": setting.bot, "hidden": setting.hidden, "seed": setting.seed}
    return {**head, **usual_table(tables), "giving_up": GIVING_UP, "tables": tables}


def _figures(summary: Summary) -> Json:
    return {
        "players": summary.table.setup.seats,
        "variants": summary.table.variants,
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


def _comparison(ours: Summary, theirs: Summary) -> Json:
    wins, movers = ours.wins_over(theirs), ours.movers_over(theirs)
    return {
        **_figures(theirs),
        **estimated("difference", wins),
        "significant": wins.excludes_zero,
        **estimated("movers_difference", movers),
        "movers_significant": movers.excludes_zero,
    }


def echo(result: Json) -> None:
    hands = "hidden" if result["hidden"] else "open"
    how = f"{result['bot']} bot, {hands} hands, seed {result['seed']}"
    games = counted(result["games"], "game")
    if len(result["tables"]) > 1:
        click.echo(emphasised(f"Everest, {games} a row: {how}") + "\n")
        _echo_sweep(result["tables"])
    else:
        setting = f"{rules_name(result['variants'])}, {result['players']} players"
        click.echo(emphasised(f"Everest, {games}: {setting}, {how}") + "\n")
        _echo_outcomes(result)
        _echo_stars(result)
        _echo_cards(result)
        if "against" in result:
            _echo_comparison(result)
    echo_paragraph(
        f"Brackets hold 95% confidence intervals. Minutes assume {SECONDS_A_MOVER} s a mover and "
        f"{SECONDS_A_PASS} s a pass. {result['giving_up']}"
    )


def _echo_outcomes(result: Json) -> None:
    for label, name in (("Won", "win_rate"), ("Rescued", "rescue_rate"), ("Lost", "loss_rate")):
        click.echo(f"{label:12}{with_interval(result, name)}")
    if result["unfinished"]:
        stopped = f"{counted(result['unfinished'], 'game')}, stopped after {MOVER_LIMIT} movers"
        click.echo(f"{'Unfinished':12}{stopped}")
    shortest, longest = result["usual_movers"]
    minutes = counted(round(result["minutes"]), "minute")
    click.echo(
        f"{'Length':12}{result['movers']:.1f} movers, about {minutes}; "
        f"8 games of 10 take {shortest} to {longest} movers"
    )


def _echo_stars(result: Json) -> None:
    defeats, stars = result["rescued"] + result["lost"], result["stars"]
    if not defeats:
        return
    most = max([result["out_of_movers"], *(star["defeats"] for star in stars)])

    def figures(count: int) -> tuple[int, str, str]:
        return count, f"{count / defeats:5.0%}", "█" * round(_BAR_WIDTH * count / most)

    rows: list[tuple[object, ...]] = [
        (star["star"], star["situation"], "+".join(star["needs"]), *figures(star["defeats"]))
        for star in stars[:_STARS_SHOWN]
    ]
    if rest := stars[_STARS_SHOWN:]:
        count, share, _ = figures(sum(star["defeats"] for star in rest))
        rows.append((None, counted(len(rest), "other star"), "", count, share, ""))
    if result["out_of_movers"]:
        rows.append((None, "Out of movers", "", *figures(result["out_of_movers"])))
    click.echo()
    echo_table(["Star", "Expeditions ended by", "Needs", "Defeats", "Share", ""], rows)


def _echo_cards(result: Json) -> None:
    used = [card for card in result["cards"] if card["use"]][:_CARDS_SHOWN]
    least = ", ".join(f"{card['items']} ({card['use']:.0%})" for card in used)
    echo_paragraph(
        f"Cards never used: {', '.join(result['never_used']) or 'none'}."
        + (f" Paid in the fewest games: {least}." if used else "")
    )


def _echo_comparison(result: Json) -> None:
    other = result["against"]
    echo_against(result)
    wins = f"{result['win_rate']:.1%}", f"{other['win_rate']:.1%}", _points(other)
    lengths = f"{result['movers']:.1f}", f"{other['movers']:.1f}"
    longer = with_interval(other, "movers_difference", "+.1f")
    echo_table(
        ["", "Here", "There", "Difference", ""],
        [
            ("Won", *wins, verdict(other["significant"])),
            ("Movers", *lengths, longer, verdict(other["movers_significant"])),
        ],
    )


def _points(other: Json) -> str:
    low, high = other["difference_interval"]
    return f"{100 * other['difference']:+.1f} points ({100 * low:+.1f} to {100 * high:+.1f})"


def _echo_sweep(tables: list[Json]) -> None:
    header = ["Rules", "Players", "Won", "Rescued", "Lost", "Unfinished", "Movers", "Worst star"]
    echo_table(
        header,
        [
            (
                rules_name(table["variants"]),
                table["players"],
                with_interval(table, "win_rate", ".0%"),
                f"{table['rescue_rate']:7.0%}",
                f"{table['loss_rate']:4.0%}",
                table["unfinished"],
                round(table["movers"]),
                next((f"{star['star']} ({star['share']:.0%})" for star in table["stars"]), ""),
            )
            for table in tables
        ],
    )
    never = set.intersection(*(set(table["never_used"]) for table in tables))
    echo_paragraph(f"Cards never used: {', '.join(sorted(never)) or 'none'}.")
    if "against" in tables[0]:
        _echo_sweep_comparison(tables)


def _echo_sweep_comparison(tables: list[Json]) -> None:
    echo_against(tables[0])
    echo_table(
        ["Rules", "Players", "Won there", "Difference", ""],
        [
            (
                rules_name(other["variants"]),
                other["players"],
                f"{other['win_rate']:9.0%}",
                _points(other),
                verdict(other["significant"]),
            )
            for other in (table["against"] for table in tables)
        ],
    )
