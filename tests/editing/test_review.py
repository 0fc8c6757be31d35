"""`review`, in a real terminal."""

import time

from tests.play.terminal import ENTER, RIGHT, Terminal


def test_a_sitting_is_one_change(forge):
    before = forge.json("list", "small")
    terminal = Terminal(forge.root, "review", "small", "card:1")
    terminal.press("", "1 of 4", "snow|man", "Card 1", "Nearest terms")
    terminal.press(f"{RIGHT}p5", "snowm|an", "card-total")
    terminal.press("9", "at most 5")
    terminal.press(f"{ENTER}r", "Why is it rejected?")
    terminal.press(f"Dated{ENTER}hu", "3 of 4")
    terminal.press(f"nAsk Ida{ENTER}h", "4 of 4")
    assert terminal.leave() == 0
    first, second, third, fourth = forge.json("list", "small")[:4]
    assert [first[name] for name in ("split", "mode", "points", "status")] == [
        "snowm|an",
        "pantomime",
        5,
        "approved",
    ]
    assert (second["status"], second["note"], second["card"]) == ("rejected", "Dated", None)
    assert (third["status"], third["note"], fourth) == ("held", "Ask Ida", before[3])
    forge("undo")
    assert forge.json("list", "small") == before


def test_a_killed_sitting_is_saved_by_the_next(forge):
    forge("add", "small", "term=owl")
    forge("add", "small", "term=penguins")
    assert [row["term"] for row in forge.json("review", "small")] == ["penguins", "owl"]
    terminal = Terminal(forge.root, "review", "small")
    terminal.press("", "near-duplicate")
    terminal.press(ENTER, "2 of 2")
    terminal.kill()
    assert [row["term"] for row in forge.json("review", "small")] == ["owl"]
    assert "needs a terminal" in forge.refused("review", "small")


def test_a_guessed_mode_takes_one_key_a_term(forge):
    forge("import", "fiesta", "-", "--lang", "es", input="gato\nnadar\nlibertad\nsol\n")
    queue = [row["term"] for row in forge.json("review", "fiesta")]
    terminal = Terminal(forge.root, "review", "fiesta")
    terminal.press("", "1 of 4", "accept as draw")
    terminal.press("dep5d", "That was the last term")
    assert terminal.leave() == 0
    rows = {row["term"]: row for row in forge.json("list", "fiesta")}
    assert [rows[term]["mode"] for term in queue] == ["draw", "explain", "pantomime", "draw"]
    assert rows[queue[3]]["points"] == 5
    assert not any(row["suggested"] for row in rows.values())


def test_a_conflict_is_asked_about_on_leaving(forge):
    terminal = Terminal(forge.root, "review", "small", "juggler")
    terminal.press("5", "5 points")
    forge("set", "small", "juggler", "points=1")
    terminal.press("q")
    while "Keep the (s)itting's or the (d)eck's?" not in terminal.output:
        assert terminal.process.poll() is None, terminal.output
        time.sleep(0.1)
    assert terminal.leave(f"s{ENTER}") == 0
    assert forge.column("small", "points")[1] == 5
