"""`balance` for Everest: a route's measures, the result of a search, and the two decks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean, pstdev

from cardforge.actions.playtesting.simulating import warn_of_findings
from cardforge.games.everest.bots import bot_named
from cardforge.games.everest.referee.payments import TEAM
from cardforge.games.everest.referee.route import Route, items_in, route_of, routes_for
from cardforge.games.everest.referee.setup import from_route
from cardforge.games.everest.tuning import changes as single
from cardforge.games.everest.tuning.measures import CLOSE, METHOD, Measures, bar, measure
from cardforge.games.everest.tuning.search import Proposal, RouteSearch, is_on_target
from cardforge.games.everest.tuning.simulation import EverestTrial
from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError, counted
from cardforge.play.config import USUAL_PLAYERS
from cardforge.play.simulation import BalanceRequest, Run, with_interval
from cardforge.terminal.columns import emphasised, table
from cardforge.terminal.output import Aside, Output, paragraph
from cardforge.workspace import Workspace

# By bot, with open and with hidden hands: the slower a game, the fewer are played.
_GAMES: dict[str, tuple[int, ...]] = {
    "random": (200,),
    "greedy": (1_000, 400),
    "planner": (400, 100),
}
_PLAY = {"random": "aimless", "greedy": "careless", "planner": "careful"}


def balance(ws: Workspace, deck: Deck, request: BalanceRequest) -> Output | None:
    catalog, kind = ws.read(), deck.kind.name
    if kind != "board":
        reports = {"movers": _spread, "equipment": _supply_and_demand}
        is_reported = kind in reports and deck.cards and not request.apply
        return reports[kind](catalog, deck) if is_reported else None
    bot_named(bot := request.bot or "greedy")
    route = route_of(catalog, [deck.name])
    warn_of_findings(ws, catalog, [route.board, *route.decks])
    if request.wins or request.minutes:
        return _search(ws, route, bot, request)
    if request.apply:
        raise CardforgeError(f"{deck.name} is a route; give --apply a range of --wins or --minutes")
    return _measures(route, bot, request.run)


def _played(route: Route, bot: str, run: Run, games: int, hidden: bool = False) -> Measures:
    trial = EverestTrial(from_route(route, USUAL_PLAYERS), bot, run.seed, hidden, is_watched=True)
    return measure([trial], run.games or games, run)[0]


def _measures(route: Route, bot: str, run: Run) -> Output:
    plays = [
        _played(route, kind, run, games, hidden)
        for kind in _GAMES
        for hidden, games in zip((False, True), _GAMES[kind], strict=False)
    ]
    main = next(play for play in plays if play.trial.bot == bot)
    json = {"route": route.board.name, "seed": run.seed, "plays": map(Measures.as_json, plays)}
    return Output(main.as_json() | json, _measures_text(route, plays, main))


def _measures_text(route: Route, plays: Sequence[Measures], main: Measures) -> Iterator[str]:
    setup = main.trial.setup
    rules = ", ".join(f"{key} {value}" for key, value in route.rules.as_table().items())
    stars = counted(sum(bool(space.star) for space in setup.board), "star")
    yield emphasised(
        f"{route.board.name}: {counted(setup.summit, 'step')}, {stars}, {setup.seats} players"
    )
    yield f"Rules: {rules}\n"
    yield table(
        ["Play", "Hands", "Won", "Minutes", "Retreats", "Choices", "Close"],
        [
            (
                f"{_PLAY[play.trial.bot]} ({play.trial.bot})",
                "hidden" if play.trial.hidden else "open",
                with_interval(play.rate(), ".0%"),
                round(play.minutes),
                round(play.retreats, 1),
                f"{play.choice_rate:7.0%}",
                f"{play.ending.close_rate:5.0%}",
            )
            for play in plays
        ],
    )
    _, cards, movers, steps = main.ending
    won = f"wins with {cards} equipment cards" + (f" and {movers} movers" * (movers is not None))
    endings = [f"{won} left"] * (cards is not None)
    endings += [f"loses {steps} steps from home"] * (steps is not None)
    if endings:
        yield paragraph(
            f"With open hands the {main.trial.bot} bot typically {', and '.join(endings)}."
        )
    most = max(stretch.retreats for stretch in main.danger())
    yield "\n" + table(
        ["Leg", "Spaces", "Defeats", "Retreats", ""],
        [
            (leg, f"{first} to {last}", defeats, retreats, bar(retreats, most))
            for leg, first, last, retreats, defeats in main.danger()
        ],
    )
    yield from main.defeats_table()
    yield paragraph(
        f"Defeats and retreats on the mountain are of {counted(len(main.games), 'game')}. A turn "
        "is a choice if the team's movers lead to different things, such as a payment and a safe "
        f"spot. {CLOSE} {METHOD}"
    )


def _search(ws: Workspace, route: Route, bot: str, request: BalanceRequest) -> Output:
    name, run = route.board.name, request.run
    if any(row["position"] != at for at, row in enumerate(single.spaces_of(route.board))):
        raise CardforgeError(f"{route.board.spec.source}: the track has a gap; mend it first")
    before = after = _played(route, bot, run, 2 * _GAMES[bot][0])
    proposal = [] if is_on_target(before, request) else RouteSearch(route, bot, request).best()
    if proposal:
        after = _played(single.changed(route, proposal), bot, run, len(before.games))
    is_reached = is_on_target(after, request)
    lines = [change.text for change in proposal]
    lines += [
        f"{title:10}{with_interval(play.rate())} won, in {play.minutes:.1f} minutes"
        for title, play in {"As it is": before, "Changed": after}.items()
        if proposal or title != "Changed"
    ]
    games = counted(len(after.games), "game")
    lines.append(f"That is of {games} by the {bot} bot, on seeds that the search never saw.")
    number = None
    if not is_reached:
        lines.append("The target is out of reach: that is as near as the search came.")
        lines.append(Aside("Nothing was changed. Try a wider range, or another --seed."))
    elif not proposal:
        lines.append(f"{name} is on target, and needs no change.")
    elif request.apply and not request.dry_run:
        number = _apply(ws, route, proposal)
        lines.append(f"Change {number}: {name} is on target; `cardforge undo` takes it back.")
    else:
        lines += "That is on target.", Aside("Nothing was written; --apply makes these changes.")
    json = {
        "route": name,
        "reached": is_reached,
        "change": number,
        "changes": [change.text for change in proposal],
        "differences": [each._asdict() for each in single.differences(route, proposal)],
        "before": before.as_json(),
    }
    return Output(json | after.as_json(), lines, exit_code=int(not is_reached))


def _apply(ws: Workspace, route: Route, proposal: Proposal) -> int | None:
    spec = route.board.spec
    with ws.change(f"balance {spec.name} --apply") as draft:
        if route_of(draft, [spec.name]) != route:
            raise CardforgeError(f"someone has changed {spec.name} meanwhile; search again")
        draft.put(single.changed(route, proposal).board)
        if (rules := single.changed_rules(proposal)) and spec.rules:
            draft.configure(spec.game, (*spec.section, "rules"), rules)
        elif rules:
            draft.set_keys(spec, rules=rules)
    return draft.change and draft.change.number


def _supply_and_demand(catalog: Catalog, equipment: Deck) -> Output:
    """Counts the cards that have each item, and on each route the stars that need it."""
    supply = items_in(equipment)
    demand = {board.name: items_in(board) for board, *_ in routes_for(catalog, equipment)}
    first = next(iter(demand.values()))
    items = sorted(
        {*supply}.union(*demand.values()),
        key=lambda item: (-first[item] / max(supply[item], 0.1), item),
    )

    def cell(item: str, stars: int) -> str:
        return f"{stars:2}  {stars / supply[item]:.1f} a card" if supply[item] else f"{stars:2}"

    rows = [
        (item, supply[item], *(cell(item, on[item]) for on in demand.values())) for item in items
    ]
    json = [
        {"item": item, "supply": supply[item], "demand": {n: on[item] for n, on in demand.items()}}
        for item in items
    ]
    lines = [
        emphasised("The cards that have each item, and the stars that need it"),
        table(["Item", "Cards", *demand], rows),
        paragraph(f"The scarcest comes first. A {TEAM} card also stands in for any other item."),
    ]
    return Output({"items": json}, lines)


def _spread(_catalog: Catalog, movers: Deck) -> Output:
    steps = [int(card.rows[0]["steps"] or 0) for card in movers.cards]
    counts, mean, deviation = sorted(Counter(steps).items()), fmean(steps), pstdev(steps)
    most = max(cards for _, cards in counts)
    rows = [(each, cards, f"{cards / len(steps):5.0%}", bar(cards, most)) for each, cards in counts]
    json = {
        "steps": [{"steps": each, "cards": cards} for each, cards in counts],
        "mean": round(mean, 3),
        "deviation": round(deviation, 3),
        "total": sum(steps),
    }
    lines = [
        table(["Steps", "Cards", "Share", ""], rows),
        paragraph(
            f"A mover takes the pawn {mean:.1f} steps, give or take {deviation:.1f}, and the "
            f"whole deck {sum(steps)}."
        ),
    ]
    return Output({"spread": json}, lines)
