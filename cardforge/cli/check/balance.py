"""`balance` and `deal`."""

from collections.abc import Sequence
from dataclasses import asdict

import click

from cardforge.actions.checking import balancing
from cardforge.actions.checking.balancing import DealOutcome
from cardforge.balance.modes import ModeFigures
from cardforge.checks.balance_summary import BalanceSummary
from cardforge.cli.common import (
    current_workspace,
    deck_argument,
    dry_run_option,
    echo_json,
    format_option,
    progress_bar,
    say,
    warn,
)
from cardforge.model.errors import CardforgeError, counted, listed, quoted
from cardforge.terminal.columns import echo_table, emphasised, width_of
from cardforge.terminal.safe import styled

_EIGHTHS = " ▏▎▍▌▋▊▉"
_BAR_WIDTH = 36
_MOST_CATEGORIES = 40
_MOST_ADVICE = 8
_MODES_SIDE_BY_SIDE = 3
_MOST_CARDS = 10

_MOST_MOVES_SHOWN = 60

_seed_option = click.option(
    "--seed", type=int, default=0, help="The same seed gives the same cards; the default is 0."
)


def echo_summary(summary: BalanceSummary) -> None:
    sizes = f"{counted(summary.cards, 'card')}, {counted(summary.terms, 'term')}"
    pool = f", {summary.pool:,} of them in the pool" if summary.pool else ""
    lines = [f"{emphasised(summary.deck)}: {sizes}{pool}"]
    target = " to ".join(map(str, dict.fromkeys(summary.target_total)))
    for title, body in {
        f"Card totals (target {target})": _totals(summary),
        f"Terms by {summary.mode_field}": _modes(summary),
        f"Points by {summary.mode_field}": _points_by_mode(summary),
        "Points": [] if summary.modes else _points(summary),
        "Categories": _categories(summary),
        "Furthest off": _furthest_off(summary),
        "What no swap can mend": _first(summary.advice, _MOST_ADVICE),
    }.items():
        if body:
            lines += ["", emphasised(title), *(f"  {line}".rstrip() for line in body)]
    click.echo("\n".join([*lines, "", _verdict(summary)]))


def _totals(summary: BalanceSummary) -> list[str]:
    if not summary.card_totals:
        return []
    lowest, highest = summary.target_total
    totals = sorted({*summary.card_totals, lowest, (lowest + highest) // 2, highest})
    notes = {total: "" if lowest <= total <= highest else "off target" for total in totals}
    bars = [(str(total), summary.card_totals.get(total, 0), notes[total]) for total in totals]
    return _chart(bars, flag_notes=True)


def _modes(summary: BalanceSummary) -> list[str]:
    if not any(mode.terms for mode in summary.modes):
        return []
    return _chart([(mode.name, mode.terms, f"{mode.share:6.1%}") for mode in summary.modes])


def _points(summary: BalanceSummary) -> list[str]:
    return _chart([(str(points), count, "") for points, count in summary.points.items()])


def _points_by_mode(summary: BalanceSummary) -> list[str]:
    """One small chart for each mode, all to one scale."""
    modes = [mode for mode in summary.modes if mode.by_points]
    most = max((count for mode in modes for count in mode.by_points.values()), default=0)
    lines = []
    for start in range(0, len(modes), _MODES_SIDE_BY_SIDE):
        lines += ["", *_side_by_side(modes[start : start + _MODES_SIDE_BY_SIDE], most)]
    return lines[1:]


def _side_by_side(modes: Sequence[ModeFigures], most: int) -> list[str]:
    digits, bar_width = len(f"{most:,}"), 15
    width = max(digits + bar_width + 1, *(width_of(mode.name) for mode in modes))
    lines = ["      " + "  ".join(_padded(mode.name, width) for mode in modes)]
    for points in sorted({points for mode in modes for points in mode.by_points}):
        counts = [mode.by_points.get(points, 0) for mode in modes]
        cells = (f"{n:{digits},} {_bar(n / most, bar_width, width - digits - 1)}" for n in counts)
        lines.append(f"{points:4}  " + "  ".join(cells))
    return [*lines, "mean  " + "  ".join(_padded(f"{mode.mean:.2f}", width) for mode in modes)]


def _categories(summary: BalanceSummary) -> list[str]:
    categories = list(summary.categories.items())
    shown, rest = categories[:_MOST_CATEGORIES], categories[_MOST_CATEGORIES:]
    lines = _chart([(name, count, f"{count / summary.terms:6.1%}") for name, count in shown])
    if rest:
        lines.append(f"... and {len(rest):,} more, with {counted(sum(n for _, n in rest), 'term')}")
    return lines


def _furthest_off(summary: BalanceSummary) -> list[str]:
    lines = []
    for card in summary.off_target:
        terms = styled(f"  {', '.join(card.terms)}", dim=True)
        lines += [f"card {card.card} {'; '.join(card.faults)}", terms]
    return _first(lines, _MOST_CARDS, lines_each=2)


def _first(lines: list[str], most: int, lines_each: int = 1) -> list[str]:
    more = len(lines) // lines_each - most
    return [*lines[: most * lines_each], f"... and {more:,} more"] if more > 0 else lines


def _verdict(summary: BalanceSummary) -> str:
    if not summary.cards:
        return f"No cards yet; `cardforge deal {summary.deck}` makes them from the pool."
    faults = []
    if summary.off_target:
        faults.append(f"Off target: {len(summary.off_target):,} of {summary.cards:,} cards.")
    if summary.incomplete_cards:
        faults.append(f"Too few or too many terms: card {listed(summary.incomplete_cards)}.")
    if not faults:
        return "Every card meets the targets."
    return " ".join([*faults, f"`cardforge balance {summary.deck} --apply` mends what it can."])


def _chart(bars: Sequence[tuple[str, int, str]], flag_notes: bool = False) -> list[str]:
    """A line for each label, count and note. With `flag_notes`, a note colours its bar."""
    most = max((count for _, count, _ in bars), default=0) or 1
    label_width = max((width_of(label) for label, _, _ in bars), default=0)
    lines = []
    for label, count, note in bars:
        color = "yellow" if note and flag_notes else "cyan"
        bar = _bar(count / most, _BAR_WIDTH, _BAR_WIDTH, color)
        lines.append(f"{_padded(label, label_width)}  {bar} {count:{len(f'{most:,}')},}  {note}")
    return lines


def _bar(share: float, length: int, width: int, color: str = "cyan") -> str:
    eighths = max(round(share * length * 8), share > 0)
    bar = ("█" * (eighths // 8) + _EIGHTHS[eighths % 8]).rstrip()
    return styled(bar, fg=color) + " " * (width - len(bar))


def _padded(text: str, width: int) -> str:
    return text + " " * (width - width_of(text))


@click.command(epilog="Example: cardforge balance activity-en --apply")
@deck_argument
@click.option("--apply", is_flag=True, help="Mend the cards that are off target, with few swaps.")
@_seed_option
@dry_run_option
@format_option
def balance(deck_name: str, apply: bool, seed: int, dry_run: bool, output_format: str) -> None:
    """Report a deck's balance against the targets in game.toml, or mend it.

    Mending only moves terms: it changes no points and no modes.
    """
    workspace = current_workspace()
    if not apply:
        if dry_run:
            raise CardforgeError("--dry-run goes with --apply; by itself, balance changes nothing")
        summary = balancing.summary(workspace, deck_name)
        if output_format == "json":
            echo_json(asdict(summary))
        else:
            echo_summary(summary)
        return
    with progress_bar() as progress:
        done = balancing.mend(workspace, deck_name, seed=seed, dry_run=dry_run, progress=progress)
    if output_format == "json":
        echo_json(_as_json(done))
    else:
        _echo_mended(done, dry_run)
    if done.moves:
        say_what_waits(done)
    say_what_remains(done)


@click.command(epilog="Example: cardforge deal activity-en --all --seed 7")
@deck_argument
@click.option("--all", "everything", is_flag=True, help="Deal the whole deck anew.")
@_seed_option
@dry_run_option
@format_option
def deal(deck_name: str, everything: bool, seed: int, dry_run: bool, output_format: str) -> None:
    """Put pool terms on balanced cards, filling holes first.

    Terms that are on a card stay there, unless you give --all.
    """
    with progress_bar() as progress:
        done = balancing.deal(
            current_workspace(),
            deck_name,
            everything=everything,
            seed=seed,
            dry_run=dry_run,
            progress=progress,
        )
    if output_format == "json":
        echo_json(_as_json(done))
    else:
        _echo_dealt(done, everything, dry_run)
    say_what_waits(done)
    say_what_remains(done)
    if done.moves and not everything:
        say_how_to_mend(done)
    if done.new_cards and (declared := done.deck.spec.cards) and done.deck.card_count > declared:
        warn(f"deck-size: that is more than the {declared:,} cards that game.toml declares")


def _as_json(done: DealOutcome) -> dict[str, object]:
    return {
        "deck": done.deck.name,
        "cards": len(done.deck.cards),
        "pool": len(done.deck.pool),
        "new_cards": done.new_cards,
        "changed_cards": done.changed_cards,
        "removed_cards": done.removed_cards,
        "incomplete_cards": done.incomplete_cards,
        "cards_off_target": done.cards_off_target,
        "moves": [
            {"id": move.id, "term": move.term, "from": move.source, "to": move.target}
            for move in done.moves
        ],
        "advice": [shortage.message for shortage in done.shortages],
    }


def _echo_dealt(done: DealOutcome, everything: bool, dry_run: bool) -> None:
    name, cards = done.deck.name, counted(len(done.deck.cards), "card")
    verb = "Would deal" if dry_run else "Dealt"
    if not done.moves and everything and done.deck.cards:
        click.echo(f"This seed gives the cards that {name} has already; try another --seed.")
    elif not done.moves:
        click.echo(f"Nothing to deal; {name} has {cards}.")
    elif everything:
        click.echo(f"{verb} {name} anew: {cards}.")
    else:
        places = [f"the holes in {_cards(done.changed_cards)}"] if done.changed_cards else []
        places += [counted(len(done.new_cards), "new card")] if done.new_cards else []
        terms = counted(len(done.moves), "term")
        click.echo(f"{verb} {terms} to {listed(places)}. That gives {name} {cards}.")


def _echo_mended(done: DealOutcome, dry_run: bool) -> None:
    if not done.moves:
        stuck = done.cards_off_target or done.incomplete_cards
        click.echo("No swap helps." if stuck else "No card needs mending.")
        return
    moves = sorted(done.moves, key=lambda move: int(move.source or 0))
    shown = moves[:_MOST_MOVES_SHOWN]
    echo_table(
        ["term", "from", "to"],
        ([move.term, move.source or "pool", move.target or "pool"] for move in shown),
    )
    if len(moves) > len(shown):
        click.echo(f"... and {len(moves) - len(shown):,} more")
    verb = "Would move" if dry_run else "Moved"
    changed = counted(len(done.changed_cards), "card")
    click.echo(f"{verb} {counted(len(moves), 'term')}, which changes {changed}.")
    if done.removed_cards:
        click.echo(f"Broken up for lack of terms: {_cards(done.removed_cards)}.")
    if not dry_run and 0 < len(done.changed_cards) <= _MOST_MOVES_SHOWN:
        numbers = ",".join(map(str, done.changed_cards))
        say(f"To print just those: cardforge print {done.deck.name} --cards {numbers}")


def say_what_waits(done: DealOutcome) -> None:
    deck = done.deck
    if deck.pool:
        terms = listed([quoted(deck.label_of(row)) for row in deck.pool])
        lacking = deck.kind.rows_per_card - len(deck.pool)
        cure = (
            f"Add {lacking} more for another card." if lacking > 0 else "`deal` makes more cards."
        )
        say(f"Left over in the pool: {terms}. {cure}")


def say_what_remains(done: DealOutcome) -> None:
    if done.incomplete_cards:
        warn(f"the pool has too few terms to fill {_cards(done.incomplete_cards)}")
    if done.cards_off_target:
        warn(f"off target: {_cards(done.cards_off_target)}")
    for shortage in done.shortages:
        warn(shortage.message)
    if done.shortages:
        say(f"After that, `cardforge balance {done.deck.name} --apply` mends the cards.")


def say_how_to_mend(done: DealOutcome) -> None:
    if done.cards_off_target and not done.shortages:
        say(f"`cardforge balance {done.deck.name} --apply` swaps with the other cards.")


def _cards(numbers: Sequence[int]) -> str:
    return f"card{'s' if len(numbers) > 1 else ''} {listed(numbers)}"
