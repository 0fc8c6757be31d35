"""Stored games on each kind of database."""

import pytest

from cardforge.actions.playtesting.playing import resumed_game
from cardforge.model.errors import CardforgeError
from cardforge.play.referee import Action
from cardforge.workspace import Workspace


def test_games_are_kept_resumed_exchanged_and_deleted(any_database, forge):
    forge("play", "activity", "--in-order", "--script", "-", input="flag 1 zu süß 🙂\nend")
    assert forge.json("playtests")[0]["actions"] == 4
    forge("play", "--resume", "--script", "-", input="undo\nperform 3\nguessed P2\nend")
    assert forge.json("playtests")[0]["actions"] == 6
    game = forge.json("replay", 1)
    assert (game["scores"]["P2"], game["attempts"][0]["flags"]) == (4, ["zu süß 🙂"])

    forge("playtests", "export", "games.json")
    assert forge.json("playtests", "import", "games.json")["skipped"] == [1]
    assert "no stored game" in forge.refused("playtests", "delete", 10**30)
    forge("playtests", "delete", 1, "--yes")
    assert forge.json("playtests", "import", "games.json")["added"] == [2]
    assert forge.json("replay", 2)["steps"] == game["steps"]


def test_one_game_cannot_be_played_on_in_two_places(any_database, forge):
    forge("play", "activity", "--script", "-", input="end")
    table = resumed_game(Workspace(forge.root), None, 1, by_script=False)
    forge("play", "--resume", "--script", "-", input="perform 1")
    table.match.do(Action("end"))
    with pytest.raises(CardforgeError, match="played on elsewhere"):
        table.save()
    assert forge.json("replay", 1)["performing"] == 1
