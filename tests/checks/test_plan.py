"""What `balance` advises: its plan, and what to write next."""

import shlex
from itertools import count
from random import Random

import pytest

MODES = ("draw", "explain", "pantomime")
OF_BALANCE = {
    *("card-total", "point-range", "mode-mix", "shared-part", "card-size"),
    *("shortage", "mode-share", "mode-points", "overused-part"),
}


def declare(forge, deck, lines):
    game_file = forge.root / "content/activity/game.toml"
    header = f"[decks.{deck}]\n"
    game_file.write_text(game_file.read_text("utf-8").replace(header, header + lines), "utf-8")


def faults(forge, deck):
    findings = forge.json("check", deck, exit_code=None)["findings"]
    return {each["code"] for each in findings} & OF_BALANCE


def follow(forge, deck):
    """Runs the plan's commands as an editor would, and gives its steps."""
    summary, numbers = forge.json("balance", deck), count()
    for line in summary["advice"] or [f"cardforge balance {deck} --apply"]:
        forge(*shlex.split(line.replace("=NEW", f"=fresh{next(numbers)}"))[1:])
    return summary["plan"]


def lopsided(chance, cards):
    modes, points = ([chance.randint(1, 5) for _ in range(size)] for size in (3, 5))
    return [
        (
            number // 4 + 1,
            f"{'snow' if chance.random() < 0.27 else f'a{number}'}|b{number}",
            *chance.choices(MODES, modes),
            *chance.choices(range(1, 6), points),
        )
        for number in range(4 * cards)
    ]


@pytest.mark.parametrize("seed", range(12))
def test_following_the_plan_clears_every_finding_of_balance(forge, seed):
    chance, cards = Random(seed), (30, 3, 26, 8)[seed % 4]
    forge.write_terms("party", lopsided(chance, cards), language="xx")
    declare(forge, "party", f"cards = {cards}\n" + "card_total = [11, 13]\n" * (seed % 3 > 0))
    if seed % 5 < 2:
        forge("set", "party", "not:card:2", "suggested=mode+points", "--yes")
    if seed % 5 == 2:
        forge("remove", "party", "id:t1", "or:id:t6", "--yes")
    assert faults(forge, "party")

    follow(forge, "party")

    assert faults(forge, "party") == set()
    assert len(forge.json("list", "party", "not:card:")) == 4 * cards
    assert forge.json("balance", "party")["plan"] == []


def test_the_plan_is_tried_on_a_deck_whose_cards_are_all_unfair(forge):
    terms = [(n // 4 + 1, f"qz{n}", MODES[n % 3], (1, 5)[n % 2]) for n in range(420)]
    forge.write_terms("party", terms, language="xx")
    declare(forge, "party", "card_total = [11, 11]\n")
    forge("set", "party", "not:id:", "suggested=points", "--yes")
    follow(forge, "party")
    assert faults(forge, "party") == set()


def too_many_drawings(forge, language="xx", first=()):
    """Thirty fair cards with 46 drawings, 37 terms to explain and 37 pantomimes."""
    extras, names = ["draw"] * 16 + ["explain", "pantomime"] * 7, iter(first)
    terms = []
    for card, extra in enumerate(extras, 1):
        for place, mode in enumerate((*MODES, extra)):
            name = next(names, None) if place == 3 else None
            points = 3 if place == 3 else (2, 3, 4)[(card + place) % 3]
            terms.append((card, name or f"qz{card}x{place}", mode, points))
    forge.write_terms("party", terms, language)
    declare(forge, "party", "card_total = [11, 13]\n")


def test_unconfirmed_modes_go_first_and_only_from_the_common_mode(forge):
    too_many_drawings(forge)
    forge("set", "party", "card:1..8", "suggested=mode", "--yes")
    before = {row["id"]: row for row in forge.json("list", "party")}

    steps = follow(forge, "party")

    assert len(steps) == 5 and faults(forge, "party") == set()
    for step in steps:
        assert (before[step["id"]]["mode"], before[step["id"]]["suggested"]) == ("draw", "mode")
        assert not step["needs_new_term"] and step["values"]["mode"] != "draw"


def test_terms_that_suit_the_other_mode_change_unless_an_editor_has_overruled_that(forge):
    actions = ["sneezing", "yawning", "juggling"]
    too_many_drawings(forge, "en", ["house", "tree", *actions, "castle", "ladder"])
    forge("set", "party", "mode:draw", "not:qz", "suggested=mode", "--yes")

    def made_pantomimes():
        steps = forge.json("balance", "party")["plan"]
        changes = (step for step in steps if not step["needs_new_term"])
        return {step["term"] for step in changes if step["values"] == {"mode": "pantomime"}}

    assert {"sneezing", "yawning"} <= made_pantomimes() <= set(actions)
    forge("set", "party", "mode:draw", "suggested=", "--yes")
    assert made_pantomimes().isdisjoint(actions)


def test_a_waived_finding_gets_no_plan(forge):
    too_many_drawings(forge)
    assert "shares by mode differ" in forge("balance", "party").stdout
    forge("waive", "party", "mode-share", "--reason", "We like drawing")
    assert forge.json("balance", "party")["advice"] == []


@pytest.fixture
def topics(forge):
    """Two categories with every mode and points four times, but no easy pantomime of food."""
    terms = [
        ("", f"{topic}{mode}{points}x{number}", mode, points, topic)
        for topic in ("food", "sea")
        for mode in MODES
        for points in range(1, 6)
        for number in range(4)
        if not (topic == "food" and mode == "pantomime" and points <= 2)
    ]
    forge.write_terms("party", terms, language="xx")
    return forge


def test_balance_says_what_to_write_next(topics):
    told = topics("balance", "party").stdout
    assert "6 easy pantomimes about food" in told and "about sea" not in told
    assert "food    4 4 4 4 4  4 4 4 4 4  · · 4 4 4   52" in told


def test_balance_of_a_query_keeps_to_what_the_query_allows(topics):
    part = topics.json("balance", "party", "category:food", "points:2..3")
    assert (part["terms"], part["plan"]) == (20, [])
    assert part["coverage"]["terms"] == {"food": [4, 4, 4, 4, 0, 4]}
    assert part["coverage"]["thin_spots"] == ["3 easy pantomimes about food"]
    assert "--apply" in topics.refused("balance", "party", "category:food", "--apply")


def test_the_report_has_the_heat_map(topics):
    topics("report", "--games", 0, "-o", page := topics.root / "report.html")
    html = page.read_text("utf-8")
    assert "6 easy pantomimes about food" in html and html.count('<td class="shade-0">0') >= 2


def test_only_a_printed_deck_is_told_how_to_print_the_mended_cards(forge):
    forge("swap", "small", "snowman", "stage fright")
    assert "--cards" not in forge("balance", "small", "--apply").stderr
    forge("print", "small")
    forge("undo")
    assert "cardforge print small --cards 1," in forge("balance", "small", "--apply").stderr
