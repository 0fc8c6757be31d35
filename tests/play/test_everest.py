"""Everest's rules, through scripts on the test track of conftest.py."""

import pytest

TO_SUMMIT = "move 12"
QUICK, CHALLENGE, BACKPACK = (("--variant", name) for name in ("quick", "challenge", "backpack"))


def held(state):
    return sorted(card for hand in state["equipment"] for card in hand if card != "pebble")


def pick(state, *keys):
    return tuple(state[key] for key in keys)


def test_scenario_8_set_up(forge):
    state = forge.json("play", "everest", "--players", 4, "--script", "-")
    assert [len(hand) for hand in state["equipment"]] == [3, 3, 2, 2]
    assert [len(hand) for hand in state["movers"]] == [2, 2, 1, 1]
    assert pick(state, "equipment_pile", "mover_pile") == (20, 24)
    assert state["equipment"][1][1] == "tent"


def test_scenario_9_when_all_pass_the_first_must_play(everest):
    everest.players = "4"
    everest.movers(*[20] * 6)
    only_0_and_2 = "move 20; move 20; pass; pass; pass; move 20; pass; move 20"
    assert pick(everest(only_0_and_2), "movers", "seat") == ([[20], [], [20], []], 0)
    assert everest(f"{only_0_and_2}; pass")["seat"] == 2
    assert everest(f"{only_0_and_2}; pass; pass")["seat"] == 0
    assert everest.refused(f"{only_0_and_2}; pass; pass; pass") == "E8"


def test_scenario_10_one_card_pays_with_all_its_items(everest):
    everest.equip("rope+axe")
    assert everest("move 1; move 3")["phase"] == "pay"
    state = everest("move 1; move 3; pay")
    assert (held(state), state["paid"], state["stacks"]) == ([], [1], {"1": ["rope+axe"]})
    again = everest("move 1; move 3; pay; move 8; move 8")
    assert pick(again, "position", "phase", "retreating") == (4, "move", False)


def test_scenario_11_a_team_card_fills_one_need(everest):
    everest.equip("tent", "team")
    assert everest("move 1; move 4; pay")["stacks"] == {"2": ["tent", "team"]}
    everest.equip("team")
    state = everest("move 1; move 4")
    assert (state["position"], state["retreating"], held(state)) == (5, True, ["team"])


def test_scenario_12_a_retreat_walks_back_to_the_supply_spot(everest):
    everest.equip("rope")
    steps = ["move 2; decline; move 3", "move 1", "move 5"]
    states = [everest(";".join(steps[: n + 1])) for n in range(3)]
    assert [pick(state, "position", "retreating", "phase") for state in states] == [
        (5, True, "move"),
        (4, True, "move"),
        (2, False, "supply"),
    ]


def test_scenario_13_a_slide_ends_the_turn(everest):
    everest.equip("tent", "team")
    state = everest("move 6; move 2")
    assert pick(state, "position", "phase", "retreating", "seat") == (5, "move", False, 0)


def test_scenario_14_on_the_descent_a_slide_goes_uphill(everest):
    assert pick(everest(f"{TO_SUMMIT}; move 3; move 1"), "position", "leg") == (11, "down")


def test_scenario_15_the_summit_is_hit_exactly(everest):
    steps = ["move 11; move 3", "move 1", "move 1"]
    states = [everest(";".join(steps[: n + 1])) for n in range(3)]
    assert [pick(state, "position", "leg") for state in states] == [
        (11, "up"),
        (12, "down"),
        (11, "down"),
    ]


def test_scenario_16_only_flanking_stars_give_their_cards_back(everest):
    everest.equip("tent", "team", "rope")
    at_7 = "move 5; pay; move 5; pay; move 2; move 3; move 2"
    state = everest(f"{at_7}; pickup 2")
    assert (held(state), state["paid"]) == (["team", "tent"], [13])
    assert everest(f"{at_7}; pickup 2; move 2")["phase"] == "pay"
    for star in (13, 12, 99):
        assert everest.refused(f"{at_7}; pickup {star}") == "E10"
    assert everest.refused("move 5; pay; move 2; pickup 2") == "E10"


def test_scenario_17_a_short_pile_gives_what_it_has(everest):
    everest.equip(pile=["map", "lamp"])
    state = everest("move 2; draw")
    assert (held(state), state["equipment_pile"]) == (["lamp", "map"], 0)


@pytest.mark.parametrize(
    ("card", "outcome"), [("whistle", "rescued"), ("map+whistle", "rescued"), ("team", "lost")]
)
def test_scenario_18_only_the_whistle_rescues(everest, card, outcome):
    everest.equip(card, pile=[])
    assert pick(everest("move 1; move 3"), "outcome", "position") == (outcome, 4)
    assert "no supplies to go back for" in everest.run("move 1; move 3").stdout
    assert everest("stuck")["outcome"] == outcome


def test_a_stack_to_pick_up_keeps_a_team_from_being_stuck(everest):
    everest.equip("tent", "team", pile=[])
    paid_5 = "move 5; pay; move 7"
    assert everest(f"{paid_5}; move 5; decline; move 3")["target"] == 7
    assert everest(f"{paid_5}; move 8")["outcome"] == "lost"


def test_scenario_23_the_retreat_leads_to_the_last_stop(everest):
    state = everest("move 2; decline; move 4; move 4")
    assert pick(state, "position", "retreating", "target") == (10, True, 2)
    assert everest("move 10")["target"] == 0
    assert everest("move 2; decline; move 5; decline; move 3")["target"] == 7


def test_scenario_19_the_quick_game_ends_on_the_summit(everest):
    assert pick(everest("move 11; move 1", *QUICK), "outcome", "flight") == ("won", False)
    everest.equip("whistle")
    assert pick(everest("move 11; move 1", *QUICK), "outcome", "flight") == ("won", True)


@pytest.mark.parametrize(("last", "outcome"), [(3, "won"), (2, "lost")])
def test_scenario_20_the_challenge_ends_with_the_last_mover(everest, last, outcome):
    everest.board(f"position,kind,star,situation,needs\n0,base,,,\n{last + 3},summit,,,\n")
    everest.movers(last + 3, last)
    # Up and down to 3, which spends the deck; after the reshuffle the first card overshoots.
    at_3 = f"move {last + 3}; move {last}; move {last + 3}"
    state = everest(at_3, *CHALLENGE)
    assert pick(state, "position", "leg", "movers", "outcome") == (3, "down", [[], [last]], None)
    assert everest(f"{at_3}; move {last}", *CHALLENGE)["outcome"] == outcome


def test_scenario_21_the_backpack_trades_movers_for_weight(everest):
    everest.equip("rope:4", pile=["stove:2", "ladder:3"])
    drawn = "move 20;" * 5 + "move 2; draw"
    assert everest(drawn, *BACKPACK)["phase"] == "backpack"
    state = everest(f"{drawn}; backpack yes", *BACKPACK)
    assert pick(state, "weight", "backpack", "movers") == (9, True, [[1, 1], [1, 1]])
    assert everest(f"{drawn}; backpack no; drop ladder", *BACKPACK)["phase"] == "drop"
    for rest in ("backpack no; drop ladder; drop stove", "drop stove ladder; backpack no"):
        state = everest(f"{drawn}; {rest}", *BACKPACK)
        assert pick(state, "weight", "backpack", "movers") == (4, False, [[1, 1, 1], [1, 1, 1]])


def test_scenario_22_the_end_of_the_track_serves_as_a_supply_spot(everest):
    stopped = f"{TO_SUMMIT}; move 1; move 1"
    assert pick(everest(stopped), "position", "retreating") == (10, True)
    state = everest(f"{stopped}; move 4")
    assert pick(state, "position", "phase", "leg", "retreating") == (12, "supply", "down", False)


def test_base_camp_wins_only_on_the_descent(everest):
    assert everest(f"{TO_SUMMIT}; move 13; move 12")["outcome"] == "won"
    everest.board(
        "position,kind,star,situation,needs\n1,trouble,1,,axe\n2,slide,2,,\n4,summit,,,\n"
    )
    assert pick(everest("move 1; move 3"), "position", "phase", "outcome") == (0, "supply", None)
    assert pick(everest("move 2"), "position", "phase", "outcome") == (0, "move", None)


def test_an_overshoot_does_not_make_the_space_act_again(everest):
    assert pick(everest("move 2; decline; move 11"), "position", "phase") == (2, "move")


def test_in_order_deals_copies_together_and_the_first_plain_tent(everest):
    everest.movers()
    everest.write("everest-movers", "steps,copies", ["3,2", "9,0", "1,3", "3,1", "2,1"])
    cards = ["tent+stove,0,no,1", "map,0,yes,2", "rope,0,no,4", "tent,0,no,1", "axe,0,yes,1"]
    everest.write("everest-equipment", "items,weight,starter,copies", cards)
    state = everest("")
    assert state["movers"] == [[3, 1, 1], [3, 1, 3]]
    assert state["equipment"] == [
        ["map", "axe", "tent+stove", "rope"],
        ["map", "tent", "rope", "rope"],
    ]


def test_a_deal_begins_after_the_player_and_reuses_spent_movers_as_played(everest):
    everest.players = "3"
    everest.movers(21, 22, 23, 24, 25, 26, 27)
    state = everest("move 24; move 22; move 26; pass; move 25; move 23; move 21")
    assert pick(state, "movers", "seat") == ([[22, 23], [27, 26], [24, 25]], 1)


def test_equipment_goes_to_the_fewest_with_ties_from_the_acting_seat(everest):
    everest.players = "3"
    everest.equip(pile=["a", "b", "c", "d"])
    hands = everest("move 20; move 20; move 2; draw")["equipment"]
    assert [[card for card in hand if card != "pebble"] for hand in hands] == [
        ["d"],
        ["b"],
        ["a", "c"],
    ]


@pytest.mark.parametrize(
    ("cards", "paid"),
    [
        (["rope+axe+whistle", "team", "team"], ["team", "team"]),
        (["team", "rope", "axe"], ["rope", "axe"]),
        (["rope", "axe", "axe+rope+map"], ["axe+rope+map"]),
        (["rope+whistle", "axe"], ["rope+whistle", "axe"]),
    ],
)
def test_bare_pay_spares_the_whistle_then_team_cards_then_cards(everest, cards, paid):
    everest.equip(*cards)
    assert everest("move 4; pay")["stacks"] == {"1": paid}


def test_a_card_comes_from_its_first_holder_clockwise(everest):
    everest.equip("rope:1", "rope:2")
    assert everest("move 10; pay rope")["weight"] == 2
    assert everest("move 1; move 9; pay rope")["weight"] == 1


def test_cards_are_named_in_any_case_and_order_and_may_hold_spaces(everest):
    everest.board("position,kind,star,situation,needs\n1,trouble,1,,ice axe+rope\n4,summit,,,\n")
    everest.equip("ice axe", "rope+Seil, lang", "ice")
    for typed in ("ice axe rope+Seil, lang", '"seil, lang + rope", ICE AXE'):
        assert held(everest(f"move 1; pay {typed}")) == ["ice"]


@pytest.mark.parametrize(
    ("script", "rule"),
    [
        ("move 0", "E7"),
        ("draw", "E9"),
        ("move 2; move 1", "E9"),
        ("pay", "E12"),
        ("move 4; pay ladder", "E12"),
        ("move 4; pay team team", "E12"),
        ("move 4; pay rope", "E14"),
        ("move 4; pay rope axe team", "E14"),
        ("move 4; stuck", "E14"),
        ("move 4; move 1", "E14"),
        ("stuck; move 1", "E19"),
        ("move 2; decline; backpack yes", "E24"),
        ("drop rope", "E24"),
    ],
)
def test_an_illegal_action_names_its_line_and_rule(everest, script, rule):
    everest.movers(2, 1, 4, 1, 1, 1)
    everest.equip("rope", "axe", "team")
    assert everest.refused(script) == rule


def test_an_overweight_team_drops_before_the_first_turn(everest):
    everest.equip("rope:3", "axe:3", "map:1")
    assert everest.refused("move 1", *BACKPACK) == "E24"
    assert everest("drop map", *BACKPACK)["phase"] == "drop"
    assert pick(everest("drop axe", *BACKPACK), "phase", "seat") == ("move", 0)


def test_undo_takes_back_a_line_with_the_deal_that_followed(everest):
    everest.movers(1, 2)
    assert everest("move 1; move 2; undo") == everest("move 1")


def test_a_deck_that_cannot_finish_is_played_with_a_warning(everest):
    everest.movers(2, 2)
    assert "no mover shows 1" in everest.run("move 2").stderr


def test_bots_play_their_seats_between_the_lines(everest):
    everest.movers(*[1] * 6)
    state = everest("move 1", "--bot", "Ben=greedy")
    assert pick(state, "position", "seat", "equipment_pile") == (2, 0, 4)
    assert everest("move 1; undo", "--bot", "Ben=greedy")["position"] == 0


def test_a_bot_leaves_giving_up_to_the_people(everest):
    everest.equip(pile=[])
    everest.movers(4, 4, 4, 4)
    assert everest("move 4", "--bot", "Ben", "--rule", "stuck=declared")["outcome"] is None
    assert everest("", "--bot", "Ann,Ben", "--rule", "stuck=declared")["outcome"] == "lost"


def test_bots_alone_stop_after_500_movers(everest):
    everest.movers(20)
    assert pick(everest("", "--bot", "Ann,Ben=random"), "outcome", "movers_played") == (None, 500)
