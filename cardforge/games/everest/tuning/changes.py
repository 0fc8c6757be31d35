"""The single changes that a search may make to a route, and the route that they give."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle, islice
from random import Random
from typing import Any, NamedTuple

from cardforge.actions.editing.tracks import with_stars_numbered
from cardforge.actions.history.differences import Difference, net_differences
from cardforge.games.everest.kit.board import MOST_SPACES
from cardforge.games.everest.referee.payments import WHISTLE
from cardforge.games.everest.referee.route import ENDLESS, RULE_VALUES, Route
from cardforge.games.everest.referee.setup import SAFE, SLIDE, SUPPLY, TROUBLE
from cardforge.model.deck import Deck
from cardforge.model.fields import JOINER, Row, members
from cardforge.model.game_file import game_file_of

HARDER, EASIER = 1, -1
_MOST_NEEDS = 4
_BARE = {"star": None, "situation": None, "needs": None}


class RouteChange(NamedTuple):
    text: str
    effect: int = 0
    """HARDER or EASIER, where that can be told without playing."""
    spaces: Mapping[int, Sequence[Row]] = {}
    """What stands in place of the space at each position: none, one or several."""
    rules: Mapping[str, Any] = {}

    def clashes_with(self, other: "RouteChange") -> bool:
        """Tells whether both change one space, one rule, or the length."""
        shared = self.spaces.keys() & other.spaces or self.rules.keys() & other.rules
        return bool(shared or (self.growth and other.growth))

    @property
    def growth(self) -> int:
        return sum(len(rows) - 1 for rows in self.spaces.values())


def rule_changes(route: Route) -> Iterator[RouteChange]:
    for key in ("supply", "deal", "slide", "reshuffles"):
        old = getattr(route.rules, key)
        values = [0, 1, 2, 3, None] if key == "reshuffles" else range(old - 2, old + 3)
        for new in values:
            if new != old and (new is None or new in RULE_VALUES[key]):
                was, becomes = (ENDLESS if each is None else each for each in (old, new))
                yield RouteChange(f"Rule {key}: {becomes} in place of {was}", rules={key: new})


def space_changes(route: Route, random: Random) -> Iterator[RouteChange]:
    """Yields changes of single spaces. A new star is like a near one, so it has a picture."""
    rows = spaces_of(route.board)
    stars = [at for at, row in enumerate(rows) if row["kind"] == TROUBLE and row["needs"]]
    stock = {item for card in route.pieces("equipment") for item in members(card["items"])}

    def change(at: int, effect: int, text: str, **values: Any) -> RouteChange:
        place = f"Space {at}" + (f", star {rows[at]['star']}" if rows[at]["star"] else "")
        return RouteChange(f"{place}: {text}", effect, {at: [{**rows[at], **values}]})

    for at, row in enumerate(rows):
        kind, needs = row["kind"], members(row["needs"])
        if kind in (SAFE, SUPPLY) and stars:
            like = rows[random.choice(sorted(stars, key=lambda star: abs(star - at))[:5])]
            text = f"trouble that needs {like['needs']}, in place of a {kind} spot"
            values = {name: like[name] for name in ("kind", "situation", "needs")}
            yield change(at, HARDER, text, **values)
        if kind == SAFE:
            yield change(at, EASIER, "a supply spot in place of a safe one", kind=SUPPLY)
        if kind in (SUPPLY, TROUBLE, SLIDE):
            effect = HARDER if kind == SUPPLY else EASIER
            yield change(at, effect, f"safe in place of {kind}", kind=SAFE, **_BARE)
        if kind == TROUBLE and len(needs) > 1:
            spared = needs.pop(random.randrange(len(needs)))
            yield change(at, EASIER, f"needs no {spared}", needs=JOINER.join(needs))
        others = sorted(stock - {WHISTLE, *members(row["needs"])})
        if at in stars and others and len(members(row["needs"])) < _MOST_NEEDS:
            more = random.choice(others)
            yield change(at, HARDER, f"needs {more} too", needs=f"{row['needs']}{JOINER}{more}")


def length_changes(route: Route, spaces: int) -> Iterator[RouteChange]:
    """Yields every way to add so many spaces by repeating some or, below zero, to cut them out."""
    rows = spaces_of(route.board)
    spaces = min(spaces, max(0, MOST_SPACES - len(rows)))
    size = min(abs(spaces), len(rows) - 3)
    for first in range(1, len(rows) - size if size > 0 else 0):
        last = first + size - 1
        place = f"Spaces {first} to {last}" if size > 1 else f"Space {first}"
        if spaces < 0:
            cut = dict.fromkeys(range(first, last + 1), ())
            yield RouteChange(f"{place}: taken out", spaces=cut)
        else:
            stretch = islice(cycle(rows[first : last + 1]), spaces)
            copies = (
                {**row, "position": f"{last}+{number}", "star": None}
                for number, row in enumerate(stretch, 1)
            )
            yield RouteChange(
                f"{place}: repeated, for {spaces} more", spaces={last: [rows[last], *copies]}
            )


def changed(route: Route, changes: Sequence[RouteChange]) -> Route:
    rows = _with_old_positions(route.board, changes).rows
    board = route.board.with_rows({**row, "position": at} for at, row in enumerate(rows))
    return route._replace(board=board, rules=route.rules._replace(**changed_rules(changes)))


def changed_rules(changes: Sequence[RouteChange]) -> dict[str, Any]:
    return {key: value for change in changes for key, value in change.rules.items()}


def differences(route: Route, changes: Sequence[RouteChange]) -> list[Difference]:
    """Lists the rules and spaces that differ, but not those spaces that only move up or down."""
    file, section = game_file_of(route.board.spec.game), ".".join(route.board.spec.section)
    rules = [
        Difference(
            file, f"[{section}]", "rules", "changed", {key: getattr(route.rules, key)}, {key: new}
        )
        for key, new in changed_rules(changes).items()
    ]
    return rules + net_differences(route.board, _with_old_positions(route.board, changes))


def spaces_of(board: Deck) -> list[Row]:
    return sorted(board.rows, key=lambda row: int(row["position"] or 0))


def _with_old_positions(board: Deck, changes: Sequence[RouteChange]) -> Deck:
    spaces = {at: rows for change in changes for at, rows in change.spaces.items()}
    rows = (new for at, old in enumerate(spaces_of(board)) for new in spaces.get(at, [old]))
    return with_stars_numbered(board, board.with_rows(rows))
