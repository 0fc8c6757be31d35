"""Writes short games of the shipped English deck by changing groups, for `playtests import`.

Usage: python benchmarks/make_games.py COUNT FILE
"""

import json
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

from cardforge.games.activity.referee.cards import PlayedCard, cards_of
from cardforge.workspace import Workspace

TURNS, TERMS_A_TURN, PLAYERS, PEOPLE = 3, 3, 4, 400


def game(number: int, cards: list[PlayedCard], random: Random) -> dict[str, object]:
    actions: list[list[object]] = []
    for performer, card in enumerate(random.sample(cards, TURNS)):
        actions.append(["draw", card])
        for term in random.sample(range(1, 5), TERMS_A_TURN):
            seconds = round(random.uniform(3, 19), 2)
            actions += [["perform", term], ["wait", seconds], ["guessed", performer + 1]]
        actions.append(["end"])
    players = [f"Guest {each}" for each in random.sample(range(PEOPLE), PLAYERS)]
    return {
        "uid": f"game-{number}",
        "game": "activity",
        "started": (datetime(2025, 1, 1, tzinfo=UTC) + timedelta(hours=4 * number)).isoformat(),
        "setup": {"source": "people", "players": players, "decks": ["activity-en"]},
        "actions": actions,
    }


if __name__ == "__main__":
    cards, random = cards_of(Workspace(None).declared().deck("activity-en")), Random(1)
    games = [game(number, cards, random) for number in range(int(sys.argv[1]))]
    file = {"format": "cardforge-playtests", "version": 2, "games": games}
    Path(sys.argv[2]).write_text(json.dumps(file), "utf-8")
