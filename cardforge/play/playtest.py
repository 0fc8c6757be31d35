"""A stored game, played through again so that its state can be read."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic

from cardforge.play.config import PEOPLE, GameConfig
from cardforge.play.match import Match
from cardforge.play.referee import PastGame, Referee, S

Overview = dict[str, Any]
"""One game, as `playtests` lists it."""


@dataclass(frozen=True)
class Playtest(Generic[S]):
    number: int
    uid: str
    started: str
    match: Match[S]

    @property
    def config(self) -> GameConfig:
        return self.match.referee.config

    @property
    def by_people(self) -> bool:
        return self.config.source == PEOPLE

    def peoples_part(self) -> PastGame[S] | None:
        """Gives the whole game, or what came before a script; None if people played none of it."""
        steps = self.match.steps[: self.config.peoples_steps]
        if not (self.by_people or steps):
            return None
        state = self.match.state if self.by_people else steps[-1].after
        return PastGame(self.number, datetime.fromisoformat(self.started), self.config, state)

    def overview(self) -> Overview:
        config, match = self.config, self.match
        return {
            "number": self.number,
            "game": config.game,
            "started": self.started,
            "source": config.source,
            "paper": config.paper,
            "players": config.players,
            "variants": config.variants,
            "decks": config.decks,
            "actions": len(match.steps),
            "over": match.is_over,
            "result": match.referee.standing(match.state),
        }


AnyPlaytest = Playtest[Any]
"""For code that serves every game, and so never looks inside a state."""


def refereed_by(referee: type[Referee[S]], playtests: Iterable[AnyPlaytest]) -> list[Playtest[S]]:
    """Picks one game's playtests, with their states' own type."""
    return [each for each in playtests if isinstance(each.match.referee, referee)]
