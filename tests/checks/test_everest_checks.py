"""Everest's own checks, on a small game that is sound until a test spoils it."""

import re

import pytest

FILES = {
    "board": """position,kind,star,situation,needs
0,base,,,
1,trouble,1,Stream,rope+team
2,supply,,,
3,slide,2,Ice,
4,trouble,3,Night,tent+lamp
5,safe,,,
6,summit,,,
""",
    "everest-movers": "id,steps,copies\none,1,10\ntwo,2,20\n",
    "everest-equipment": """id,items,weight,starter,copies
a,whistle,0,yes,1
b,rope+lamp,1,yes,4
c,tent,2,no,17
d,team,0,no,8
""",
}


def findings(forge, name="board", old="", new="", deck="everest"):
    assert old in FILES[name]
    declared = forge.root / "content/everest/game.toml"
    other_routes = r"\[tables.everest-(?!board).*?\n\n"
    declared.write_text(re.sub(other_routes, "", declared.read_text("utf-8"), flags=re.S), "utf-8")
    for file in declared.parent.glob("everest-[fn]*.csv"):
        file.unlink()
    for each, text in FILES.items():
        forge.file(each, "everest").write_text(
            text.replace(old, new) if each == name else text, "utf-8"
        )
    found = forge.json("check", deck, exit_code=None)["findings"]
    return [f"{finding['code']}: {finding['message']}" for finding in found]


def test_the_small_game_is_sound(forge):
    assert findings(forge) == []


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("everest-movers", "two,2,20", "two,2,21", "component-count: 31 cards, but"),
        ("everest-movers", "one,1,10", "one,1,0\nthree,3,10", "no-single-step"),
        ("everest-equipment", "yes,4", "no,4", "component-count: 1 card with starter:yes"),
        ("everest-equipment", "rope+lamp", "rope+lamp+axe", "unneeded-item: no star of"),
        ("everest-equipment", "rope+lamp", "rope", "missing-item: star 3 needs tent+lamp"),
        ("everest-equipment", "whistle", "rope", "missing-item: no card has the whistle"),
        ("everest-equipment", "c,tent", "c,tent+lamp", "missing-item: no card but the starters"),
        ("board", "rope+team", "rope" + "+team" * 9, "unpayable-star: star 1"),
        ("board", "rope+team", "rope+rope+" * 2 + "rope" + "+team" * 8, "unpayable-star: star 1"),
        ("board", "2,supply,", "2,slide,4", "slide-off-track: the slide at position 2"),
        ("board", "5,safe,", "5,slide,4", "slide-off-track: the slide at position 5"),
        ("board", "2,supply,,,\n", "", "bad-board: position 3 follows a gap"),
        ("board", "6,summit", "6,safe", "bad-board: position 6 is an end"),
        ("board", "5,safe", "5,base", "bad-board: position 5 is a base"),
        ("board", "4,trouble,3", "4,trouble,1", "bad-board: position 4 has star 1"),
        ("board", "4,trouble,3", "4,trouble,", "bad-board: position 4 is a trouble space without"),
        ("board", "5,safe,", "5,trouble,4", "bad-board: position 5 is a trouble space that needs"),
        ("board", "5,safe,,,", "5,safe,,,rope", "bad-board: position 5 is a safe space"),
    ],
)
def test_each_fault_is_found_once(forge, name, old, new, expected):
    (finding,) = findings(forge, name, old, new)
    assert finding.startswith(expected)


def test_the_equipment_answers_to_every_route(forge):
    forge("set", "everest-north-face", "star:1", "needs=radio")
    (lacking,) = forge.json("check", "everest-equipment")["findings"]
    assert (lacking["code"], lacking["deck"]) == ("missing-item", "everest-north-face")
    forge("set", "everest-equipment", "items:ladder", "items=ladder+radio")
    assert forge.json("check", "everest")["findings"] == []


def test_checking_the_equipment_alone_finds_the_star_that_it_cannot_pay(forge):
    found = findings(forge, "everest-equipment", "d,team", "d,rope", deck="everest-equipment")
    assert any(finding.startswith("unpayable-star: star 1 needs rope+team") for finding in found)
