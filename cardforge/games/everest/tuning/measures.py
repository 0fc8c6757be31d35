"""What many games of Everest add up to, for `simulate`, `balance`, the report and the kit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import fmean, median_low
from typing import NamedTuple

from cardforge.games.everest.referee.setup import Equipment
from cardforge.games.everest.referee.state import LOST, RESCUED, WON
from cardforge.games.everest.tuning.simulation import EverestTrial, Expedition
from cardforge.model.errors import counted
from cardforge.play.batches import play_many
from cardforge.play.simulation import Estimate, Run, estimated, mean, share, usual_range
from cardforge.terminal.columns import table
from cardforge.terminal.output import Json

_SECONDS_A_MOVER, _SECONDS_A_PASS = 20, 4
METHOD = (
    "Brackets hold 95% confidence intervals. "
    f"Minutes assume {_SECONDS_A_MOVER} s a mover and {_SECONDS_A_PASS} s a pass."
)
_FEW_MOVERS, _FEW_STEPS = 3, 10
CLOSE = (
    f"An ending is close if within {_FEW_STEPS} steps of home the team lost or held a mover that "
    f"would have lost, or if it won with at most {_FEW_MOVERS} movers left."
)
_STRETCHES, _STARS_SHOWN, _BAR_WIDTH = 4, 8, 12


class Ending(NamedTuple):
    """How close games end: the share that is CLOSE, two medians of the wins, one of the defeats."""

    close_rate: float
    cards_left: int | None
    movers_left: int | None
    steps_to_go: int | None


class Stretch(NamedTuple):
    leg: str
    first: int
    last: int
    retreats: int
    defeats: int


@dataclass(frozen=True)
class Measures:
    trial: EverestTrial
    games: Sequence[Expedition]

    @cached_property
    def outcomes(self) -> Counter[str | None]:
        return Counter(game.outcome for game in self.games)

    def rate(self, outcome: str = WON) -> Estimate:
        return share(self.outcomes[outcome], len(self.games))

    @cached_property
    def defeats(self) -> list[Expedition]:
        return [game for game in self.games if game.outcome in (RESCUED, LOST)]

    @cached_property
    def fatal_stars(self) -> dict[int, int]:
        """The defeats by the position of their star, the worst first."""
        places = sorted(game.failed_at for game in self.defeats if game.failed_at)
        return dict(Counter(places).most_common())

    @property
    def out_of_movers(self) -> int:
        return sum(not game.failed_at for game in self.defeats)

    @property
    def movers(self) -> Estimate:
        return mean([game.movers for game in self.games])

    @property
    def usual_movers(self) -> list[float]:
        return usual_range([game.movers for game in self.games])

    @property
    def minutes(self) -> float:
        seconds = (g.movers * _SECONDS_A_MOVER + g.passes * _SECONDS_A_PASS for g in self.games)
        return fmean(seconds) / 60

    @property
    def retreats(self) -> float:
        return fmean(len(game.retreats) for game in self.games)

    @property
    def choice_rate(self) -> float:
        return fmean(game.choices for game in self.games) / (self.movers.value or 1)

    @cached_property
    def ending(self) -> Ending:
        wins = [game for game in self.games if game.outcome == WON]
        cards = [game.cards_left for game in wins]
        movers = [game.movers_left for game in wins if game.movers_left is not None]
        home = 2 * self.trial.setup.summit
        steps = [home - game.reached for game in self.defeats]
        close = sum(each <= _FEW_STEPS for each in steps) + sum(
            0 < game.last_peril >= home - _FEW_STEPS or game.movers_left in range(_FEW_MOVERS + 1)
            for game in wins
        )
        medians = (median_low(each) if each else None for each in (cards, movers, steps))
        return Ending(round(close / len(self.games), 6), *medians)

    def danger(self) -> Iterator[Stretch]:
        """Cuts the way up and down into stretches, and counts the retreats and defeats of each."""
        summit = self.trial.setup.summit
        retreats = [at for game in self.games for at in game.retreats]
        defeats = [game.reached for game in self.defeats]
        ends = sorted({summit * part // _STRETCHES for part in range(2 * _STRETCHES + 1)})
        for begin, end in pairwise(ends):
            first, last = (min(at, 2 * summit - at) for at in (begin + 1, end))
            counts = (sum(begin < at <= end for at in places) for places in (retreats, defeats))
            yield Stretch("up" if end <= summit else "down", first, last, *counts)

    @cached_property
    def card_use(self) -> list[tuple[Equipment, float]]:
        """Each design of equipment, with the share of games in which it paid; the least first."""
        counts = Counter(card for game in self.games for card in game.paid)
        designs = enumerate(self.trial.setup.equipment)
        uses = [(card, counts[index] / len(self.games)) for index, card in designs]
        return sorted(uses, key=lambda pair: pair[1])

    @property
    def never_used(self) -> list[str]:
        return [card.text for card, use in self.card_use if not use]

    def as_json(self) -> Json:
        trial, setup = self.trial, self.trial.setup
        figures: Json = {
            "bot": trial.bot,
            "hidden": trial.hidden,
            "players": setup.seats,
            "variants": setup.variants,
            "rules": setup.rules._asdict(),
            "games": len(self.games),
            **{each or "unfinished": self.outcomes[each] for each in (WON, RESCUED, LOST, None)},
            **estimated("win_rate", self.rate()),
            **estimated("rescue_rate", self.rate(RESCUED)),
            **estimated("loss_rate", self.rate(LOST)),
            **estimated("movers", self.movers),
            "usual_movers": self.usual_movers,
            "minutes": round(self.minutes, 1),
            "retreats": round(self.retreats, 3),
            "danger": [stretch._asdict() for stretch in self.danger()],
            "stars": [
                {
                    "star": setup.board[at].star,
                    "position": at,
                    "situation": setup.board[at].situation,
                    "needs": setup.board[at].needs,
                    "defeats": count,
                    "share": round(count / len(self.defeats), 6),
                }
                for at, count in self.fatal_stars.items()
            ],
            "out_of_movers": self.out_of_movers,
            "cards": [
                {"items": card.text, "weight": card.weight, "use": round(use, 6)}
                for card, use in self.card_use
            ],
            "never_used": self.never_used,
        }
        if trial.is_watched:
            figures |= {"choice_rate": round(self.choice_rate, 6), "ending": self.ending._asdict()}
        return figures

    def defeats_table(self) -> Iterator[str]:
        """Lists what ended the most expeditions, if any failed."""
        board, stars = self.trial.setup.board, [*self.fatal_stars.items()]
        causes: list[tuple[int | None, str, str, int]] = [
            (board[at].star, board[at].situation, "+".join(board[at].needs), count)
            for at, count in stars[:_STARS_SHOWN]
        ]
        rest = [count for _, count in stars[_STARS_SHOWN:]]
        causes.append((None, counted(len(rest), "other star"), "", sum(rest)))
        causes.append((None, "Out of movers", "", self.out_of_movers))
        most, total = max(count for *_, count in causes), len(self.defeats)
        if rows := [(*cause, n, f"{n / total:5.0%}", bar(n, most)) for *cause, n in causes if n]:
            header = ["Star", "Expeditions ended by", "Needs", "Defeats", "Share", ""]
            yield "\n" + table(header, rows)


def measure(trials: Sequence[EverestTrial], games: int, run: Run) -> list[Measures]:
    """Plays so many games of each trial, on the cores that `run` allows."""
    return [*map(Measures, trials, play_many(trials, games, run.jobs, run.progress))]


def bar(count: int, most: int) -> str:
    return "█" * round(_BAR_WIDTH * count / max(most, 1))
