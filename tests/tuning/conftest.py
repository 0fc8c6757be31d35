"""People's games, which reach a workspace as they would from another table: through a file."""

import json
from itertools import count

import pytest


@pytest.fixture
def people_play(forge, tmp_path):
    """Stores a script's game as played by people, once by each of so many groups."""
    numbers = count()

    def play(script, groups=1, game="activity", players=3):
        forge("play", game, "--players", players, "--in-order", "--script", "-", input=script)
        path = tmp_path / "table.json"
        scripted = forge.json("playtests")[-1]["number"]
        forge("playtests", "export", path, scripted)
        forge("playtests", "delete", scripted, "--yes")
        exported = json.loads(path.read_text("utf-8"))
        [stored] = exported["games"]
        stored["setup"]["source"] = "people"
        exported["games"] = [{**stored, "uid": f"people-{next(numbers)}"} for _ in range(groups)]
        path.write_text(json.dumps(exported), "utf-8")
        forge("playtests", "import", path)

    return play


@pytest.fixture
def evening():
    """A script for the deck `small`: each term takes the time usual for its points, or as given.

    Times are given by card and place on it; one that is negative ends without a guess.
    """
    usual = {1: 5, 2: 7, 3: 14, 4: 20}

    def script(times=()):
        lines = []
        for card in (1, 2, 3):
            endings = []
            for place in usual:
                seconds = dict(times).get((card, place), usual[place])
                lines += [f"perform {place}", f"wait {abs(seconds)}"]
                lines += [f"guessed P{card % 3 + 1}"] * (seconds > 0)
                endings += ["end"] * (seconds < 0)
            lines += endings[:1]
        return "\n".join(lines)

    return script
