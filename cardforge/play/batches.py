"""Playing many numbered games on all cores. A game's number seeds it, so the cores do not show."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice, product
from random import Random
from typing import TypeVar

from cardforge.model.progress import Progress, silent
from cardforge.system.parallel import parallel_map

Result = TypeVar("Result")

_BATCH_SIZE = 50
_FEW_GAMES = 100
"""So many are played before other processes could start."""


def generator(seed: int, game: int, purpose: str) -> Random:
    """Seeds numbers for one purpose alone, so that a bot's choice never changes a shuffle."""
    return Random(f"{seed}/{game}/{purpose}")


def play_many(
    trials: Sequence[Callable[[int], Result]],
    games: int,
    jobs: int = 1,
    progress: Progress = silent,
) -> list[list[Result]]:
    """Plays games 0 to `games` - 1 of each trial. Trials must be fit for pickling."""
    total, results = games * len(trials), list[Result]()
    jobs = min(jobs, -(-total // _BATCH_SIZE)) if total > _FEW_GAMES else 1
    tasks = product(range(len(trials)), range(games))
    played = parallel_map(partial(_play, trials), tasks, jobs, _BATCH_SIZE)
    while batch := list(islice(played, _BATCH_SIZE)):
        results += batch
        progress("Playing", len(results), total)
    return [results[index * games : (index + 1) * games] for index in range(len(trials))]


def _play(trials: Sequence[Callable[[int], Result]], task: tuple[int, int]) -> Result:
    trial, game = task
    return trials[trial](game)
