"""`balance` and `deal`."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import chain
from typing import Any

import click

from cardforge.actions.checking import balancing
from cardforge.actions.checking.balancing import DealOutcome
from cardforge.cli.check.charts import summary_lines
from cardforge.cli.check.cost_curve import cost_report
from cardforge.cli.common import (
    command,
    current_workspace,
    deck_argument,
    dry_run_option,
    progress_bar,
    query_argument,
    warning,
)
from cardforge.model.deck import how_to_get_cards
from cardforge.model.errors import CardforgeError, and_more, counted, listed, quoted
from cardforge.play.simulation import MOST_GAMES, BalanceRequest, Run, Span
from cardforge.plugins import plugin_of
from cardforge.printing.templates.faces import noun_of
from cardforge.system.parallel import all_cores
from cardforge.terminal.columns import table
from cardforge.terminal.output import Aside, Json, Output

_MOST_MOVES_SHOWN = 60
_SPAN = re.compile(r"(\d+(?:\.\d+)?)?(?:\.\.|-|–)(\d+(?:\.\d+)?)?")

_seed_option = click.option(
    "--seed", type=int, default=0, help="The same seed gives the same result; the default is 0."
)


def _span(_ctx: click.Context, param: click.Parameter, typed: str | None) -> Span | None:
    """Reads `40..50`; either end may be left out."""
    if typed is None:
        return None
    most = 100 if param.name == "wins" else math.inf
    found = _SPAN.fullmatch(re.sub(r"[\s%]", "", typed).replace(",", "."))
    if found and any(found.groups()):
        low, high = float(found[1] or 0), float(found[2] or most)
        if low < high <= most:
            return Span(low, high)
    unit = "percent" if param.name == "wins" else "minutes"
    raise click.BadParameter(f"{quoted(typed)} is no range of {unit}, such as 20..30 or ..25")


@command("balance", example="activity-en category:food")
@deck_argument
@query_argument
@click.option(
    "--apply", is_flag=True, help="Mend the cards that are off target; or change the route."
)
@click.option(
    "--wins", metavar="40..50", callback=_span, help="A route: search for these wins, in percent."
)
@click.option("--minutes", metavar="18..22", callback=_span, help="A route: and for this length.")
@click.option("--bot", metavar="KIND", help="A route: random, greedy (the default) or planner.")
@click.option(
    "--games", type=click.IntRange(1, MOST_GAMES), metavar="N", help="A route: games a figure."
)
@_seed_option
@dry_run_option
def balance(
    deck_name: str,
    query: tuple[str, ...],
    apply: bool,
    games: int | None,
    seed: int,
    dry_run: bool,
    **sought: Any,
) -> Output:
    """Report on the balance of a deck, its matching terms or a route, or mend it.

    Cards of one row get their cost curve. Mending only moves terms.
    """
    workspace = current_workspace()
    if dry_run and not apply:
        raise CardforgeError("--dry-run goes with --apply; by itself, balance changes nothing")
    deck = (catalog := workspace.read()).deck(deck_name)
    if query and (apply or deck.spec.is_table):
        raise CardforgeError("a query picks terms to report on; --apply and routes take none")
    if not deck.spec.is_table and (games or any(sought.values())):
        raise CardforgeError(
            f"--wins, --minutes, --bot and --games are for a route; {deck_name} is a deck"
        )
    with progress_bar() as progress:
        run = Run(games, seed, jobs=all_cores(), progress=progress)
        request = BalanceRequest(run, **sought, apply=apply, dry_run=dry_run)
        own = plugin_of(deck.spec.game).balance(workspace, deck, request)
    if deck.kind.rows_per_card == 1 and not (deck.kind.balance or deck.spec.is_table):
        if apply:
            raise CardforgeError(f"--apply swaps terms; change the cards of {deck_name} with `set`")
        noun = noun_of(deck, workspace.templates_dir)
        return cost_report(catalog, deck, noun, query, None if query else own)
    if own:
        return own
    if not apply:
        summary = balancing.summary(workspace, deck_name, query)
        return Output(asdict(summary), summary_lines(summary))
    with progress_bar() as progress:
        done = balancing.mend(workspace, deck_name, seed=seed, dry_run=dry_run, progress=progress)
    messages = chain(pool_messages(done), fault_messages(done))
    lines = list(_mended_lines(done, dry_run))
    is_few = 0 < len(done.changed_cards) <= _MOST_MOVES_SHOWN
    if is_few and not dry_run and balancing.was_printed(workspace, deck):
        numbers = ",".join(map(str, done.changed_cards))
        lines.append(Aside(f"To print just those: cardforge print {deck_name} --cards {numbers}"))
    return Output(_as_json(done), lines, messages)


@command("deal", example="activity-en --all --seed 7")
@deck_argument
@click.option("--all", "everything", is_flag=True, help="Deal the whole deck anew.")
@_seed_option
@dry_run_option
def deal(deck_name: str, everything: bool, seed: int, dry_run: bool) -> Output:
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
    messages = [*pool_messages(done), *fault_messages(done, may_swap=not everything)]
    if done.new_cards and (declared := done.deck.spec.cards) and done.deck.card_count > declared:
        excess = f"that is more than the {declared:,} cards that game.toml declares"
        messages.append(warning(f"deck-size: {excess}"))
    return Output(_as_json(done), _dealt_lines(done, everything, dry_run), messages)


def _as_json(done: DealOutcome) -> Json:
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
        "advice": [*done.shortages, *_next_step(done)],
    }


def _dealt_lines(done: DealOutcome, everything: bool, dry_run: bool) -> Iterator[str]:
    name, cards = done.deck.name, counted(len(done.deck.cards), "card")
    verb = "Would deal" if dry_run else "Dealt"
    if not done.moves and everything and done.deck.cards:
        yield f"This seed gives the cards that {name} has already; try another --seed."
    elif not done.moves:
        yield f"Nothing to deal; {name} has {cards}."
    elif everything:
        yield f"{verb} {name} anew: {cards}."
    else:
        places = [f"the holes in {_cards(done.changed_cards)}"] if done.changed_cards else []
        places += [counted(len(done.new_cards), "new card")] if done.new_cards else []
        terms = counted(len(done.moves), "term")
        yield f"{verb} {terms} to {listed(places)}. That gives {name} {cards}."


def _mended_lines(done: DealOutcome, dry_run: bool) -> Iterator[str]:
    if not done.moves:
        stuck = done.cards_off_target or done.incomplete_cards
        yield "No swap helps." if stuck else "No card needs mending."
        return
    moves = sorted(done.moves, key=lambda move: int(move.source or 0))
    rows = [[move.term, move.source or "pool", move.target or "pool"] for move in moves]
    verb = "Would move" if dry_run else "Moved"
    changed = counted(len(done.changed_cards), "card")
    yield f"{verb} {counted(len(moves), 'term')}, which changes {changed}."
    if done.removed_cards:
        yield f"Broken up for lack of terms: {_cards(done.removed_cards)}."
    yield table(["term", "from", "to"], rows[:_MOST_MOVES_SHOWN])
    yield from and_more(len(rows), _MOST_MOVES_SHOWN)


def pool_messages(done: DealOutcome) -> Iterator[str]:
    deck = done.deck
    if deck.pool:
        terms = listed([quoted(deck.label_of(row)) for row in deck.pool])
        yield f"Left over in the pool: {terms}; {how_to_get_cards(deck)}."


def fault_messages(done: DealOutcome, may_swap: bool = False) -> Iterator[str]:
    if done.incomplete_cards:
        yield warning(f"the pool has too few terms to fill {_cards(done.incomplete_cards)}")
    if done.cards_off_target:
        yield warning(f"off target: {_cards(done.cards_off_target)}")
    yield from map(warning, done.shortages)
    yield from _next_step(done, may_swap)


def _next_step(done: DealOutcome, may_swap: bool = False) -> Iterator[str]:
    if may_swap and not done.shortages and (done.cards_off_target or done.incomplete_cards):
        yield f"`cardforge balance {done.deck.name} --apply` swaps with the other cards."
    elif done.cards_off_target or done.incomplete_cards:
        yield f"`cardforge balance {done.deck.name}` plans which terms to change."


def _cards(numbers: Sequence[int]) -> str:
    return f"card{'s' if len(numbers) > 1 else ''} {listed(numbers)}"
