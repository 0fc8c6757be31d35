"""`build --for tts`."""

import json
from itertools import combinations
from pathlib import Path

from PIL import Image

from cardforge.printing.layouts.tabletop import address
from tests.kit.test_build import add_game


def saved_object(forge, *arguments):
    files = [
        Path(each["file"]) for each in forge.json("build", *arguments, "--for", "tts")["files"]
    ]
    return json.loads(files[0].read_text("utf-8"))["ObjectStates"], files[1:]


def addresses(value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from [inner] if key.lower().endswith("url") else addresses(inner)
    elif isinstance(value, list):
        for inner in value:
            yield from addresses(inner)


def test_everest_lies_on_the_table_whole(forge):
    states, files = saved_object(forge, "everest", "--lang", "de")
    assert [state["Name"] for state in states] == [
        *["Custom_Tile"] * 7,
        "Figurine_Custom",
        *["Custom_Tile"] * 24,
        *["DeckCustom"] * 2,
        "Custom_PDF",
    ]
    assert set(addresses(states)) == {address(file, None) for file in files}
    assert {file.parent for file in files} == {forge.root / "output/everest/tts"}
    movers, equipment = states[-3:-1]
    assert (movers["Nickname"], len(movers["DeckIDs"])) == ("Zugkarten", 30)
    assert len({*movers["DeckIDs"], *equipment["DeckIDs"]}) == 60
    assert {str(number // 100) for number in equipment["DeckIDs"]} == set(equipment["CustomDeck"])

    def footprint(state):
        place, half = state["Transform"], (1.1, 1.55)
        if state["Name"] == "Custom_Tile":
            [file] = (f for f in files if state["CustomImage"]["ImageURL"].endswith(f.name))
            with Image.open(file) as image:
                assert max(image.size) <= 4096
                half = place["scaleZ"] * image.width / image.height, place["scaleZ"]
        return list(zip((place["posX"], place["posZ"]), half, strict=True))

    def overlap(one, other):
        pairs = zip(footprint(one), footprint(other), strict=True)
        return all(abs(a - b) < reach + span for (a, reach), (b, span) in pairs)

    touching = [(a["Nickname"], b["Nickname"]) for a, b in combinations(states, 2) if overlap(a, b)]
    assert touching == [("Spielplan", "Spielfigur")]


def test_a_game_of_ones_own_brings_its_rules_and_takes_a_host(forge):
    add_game(forge)
    (forge.root / "content/quiz/rules.md").write_text("Ask.", "utf-8")
    states, files = saved_object(forge, "quiz", "--base-url", "https://example.org/q/")
    assert [state["Name"] for state in states] == ["CardCustom", "Custom_PDF"]
    assert set(addresses(states)) == {f"https://example.org/q/{file.name}" for file in files}


def test_a_local_address_keeps_its_spaces_and_a_hosted_one_escapes_them(tmp_path):
    file = tmp_path / "My Games" / "é 1.png"
    assert address(file, None).startswith("file:///") and "My Games" in address(file, None)
    assert address(file, "https://example.org") == "https://example.org/%C3%A9%201.png"
