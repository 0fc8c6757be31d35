"""`deal`, `balance` and `balance --apply`."""

import json
import re
import shlex
from collections import Counter, defaultdict
from random import Random

import pytest

from cardforge.words.languages import language_of

MODES = ("draw", "explain", "pantomime")
POINTS = (1, 2, 2, 3, 3, 4, 4, 5)


def pool(count, points=POINTS, modes=MODES):
    """Terms of two parts, each part in several terms, in categories that come in runs."""
    return [
        (
            "",
            f"a{n % 29}|b{n // 29}x{n % 3}",
            modes[n % len(modes)],
            points[n % len(points)],
            f"c{n // 20}",
        )
        for n in range(count)
    ]


def cards(forge, deck):
    by_card = defaultdict(list)
    for row in forge.json("list", deck):
        by_card[row["card"]].append(row)
    return by_card


def layout(forge, deck):
    return {number: {row["term"] for row in rows} for number, rows in cards(forge, deck).items()}


def is_fair(rows, totals=(11, 12, 13)):
    points = [row["points"] for row in rows]
    parts = [part for row in rows for part in row["split"].replace(" ", "|").split("|")]
    return (
        len(rows) == 4
        and sum(points) in totals
        and min(points) <= 2 < 4 <= max(points)
        and {row["mode"] for row in rows} == set(MODES)
        and len(parts) == len(set(parts))
    )


def as_terms(rows):
    names = ("card", "split", "mode", "points", "category")
    return [tuple(row[name] or "" for name in names) for row in rows]


def set_targets(forge, deck, lines):
    game_file = forge.root / "content/activity/game.toml"
    header = f"[decks.{deck}]\n"
    game_file.write_text(game_file.read_text("utf-8").replace(header, header + lines), "utf-8")


@pytest.fixture
def dealt(forge):
    forge.write_terms("party", pool(240), language="xx")
    forge("deal", "party")
    return forge


def test_every_dealt_card_is_fair_and_varied(dealt):
    made = cards(dealt, "party")
    assert sorted(made) == list(range(1, 61))
    assert all(map(is_fair, made.values()))
    assert all(len({row["category"] for row in rows}) == 4 for rows in made.values())
    doubled = (Counter(row["mode"] for row in rows).most_common(1)[0][0] for rows in made.values())
    assert Counter(doubled) == dict.fromkeys(MODES, 20)


def test_the_seed_alone_decides_the_cards(dealt):
    first = layout(dealt, "party")
    dealt("deal", "party", "--all", "--seed", 1)
    assert layout(dealt, "party") != first

    file = dealt.file("party")
    lines = file.read_text("utf-8").splitlines()
    without_ids = [lines[0], *("," + line.partition(",")[2] for line in lines[1:])]
    file.write_text("\n".join(without_ids), "utf-8")
    dealt("deal", "party", "--all")
    assert layout(dealt, "party") == first


def test_holes_are_filled_first_with_the_term_that_fits(forge):
    before = layout(forge, "small")
    rows = [row for row in forge.json("list", "small") if row["term"] != "penguin"]
    extra = [("", "owl", "draw", 5), ("", "frog", "draw", 1), ("", "moon", "explain", 5)]
    forge.write_terms("small", as_terms(rows) + extra)

    result = forge("deal", "small")

    after = layout(forge, "small")
    assert after == {**before, 3: before[3] - {"penguin"} | {"frog"}, None: {"owl", "moon"}}
    assert "Left over in the pool: 'owl' and 'moon'; 2 more" in result.stderr


def test_new_cards_take_the_gaps_in_the_numbering(forge):
    forge.write_terms(
        "party",
        [(7, *term[1:]) for term in pool(4)] + [(9, *t[1:]) for t in pool(8)[4:]] + pool(16)[8:],
    )
    assert forge.json("deal", "party")["new_cards"] == [8, 10]


def test_the_total_follows_the_mean_of_a_users_deck(forge):
    forge.write_terms("party", pool(96, points=(1, 1, 2, 4, 1, 2, 1, 4)))
    forge("deal", "party")
    assert all(is_fair(rows, (7, 8, 9)) for rows in cards(forge, "party").values())


def test_impossible_targets_are_neared_and_named(forge):
    terms = pool(40, points=(2, 3, 3, 3, 2, 3, 3, 5), modes=MODES[:2])
    forge.write_terms("party", terms)

    result = forge("deal", "party")

    assert "0 pantomime terms for 10 cards" in result.stderr
    assert "5 hard terms (of at least 4 points) for 10 cards" in result.stderr
    made = cards(forge, "party").values()
    assert sum(max(row["points"] for row in rows) == 5 for rows in made) == 5
    added = [("", f"new{n}", "pantomime", 4 if n < 5 else 2) for n in range(10)]
    forge.write_terms("party", as_terms(forge.json("list", "party")) + added)
    forge("balance", "party", "--apply")
    assert all(is_fair(rows) for number, rows in cards(forge, "party").items() if number)


def test_a_total_out_of_reach_is_missed_evenly(forge):
    forge.write_terms("party", pool(48, points=(1, 1, 2, 4, 1, 2, 1, 4)))
    set_targets(forge, "party", "card_total = [11, 13]\n")
    assert "at most 8.0 points, not 11" in forge("deal", "party").stderr
    assert forge.json("balance", "party")["card_totals"] == {"8": 12}


def test_terms_without_modes_and_points_are_dealt(forge):
    forge.write_terms("party", [("", f"word{n}", "", "") for n in range(9)])
    done = forge.json("deal", "party")
    assert (done["cards"], done["pool"], done["cards_off_target"]) == (2, 1, [])


def test_a_dry_run_changes_nothing(forge):
    forge.write_terms("party", pool(24))
    assert "Would deal 24 terms to 6 new cards" in forge("deal", "party", "--dry-run").stdout
    assert set(cards(forge, "party")) == {None}


def test_decks_without_a_pool_or_targets_are_refused(forge):
    assert "no pool" in forge.refused("deal", "everest-movers")
    assert "--apply swaps terms" in forge.refused("balance", "everest-movers", "--apply")


def test_mending_scrambled_cards_touches_no_other(dealt):
    good = layout(dealt, "party")
    rows = dealt.json("list", "party")
    spoilt = sorted((row for row in rows if row["card"] <= 10), key=lambda row: row["points"])
    for place, row in enumerate(spoilt):
        row["card"] = place // 4 + 1
    dealt.write_terms("party", as_terms(rows))

    dealt("balance", "party", "--apply")

    assert all(map(is_fair, cards(dealt, "party").values()))
    after = layout(dealt, "party")
    assert {number for number in good if after[number] != good[number]} <= set(range(1, 11))


def test_ten_cards_with_new_points_are_mended_within_25(dealt):
    by_card = cards(dealt, "party")
    for number in Random(1).sample(sorted(by_card), 10):
        min(by_card[number], key=lambda row: row["points"])["points"] += 3
    rows = [row for rows in by_card.values() for row in rows]
    dealt.write_terms("party", as_terms(rows))
    before = layout(dealt, "party")

    done = dealt.json("balance", "party", "--apply")

    after = layout(dealt, "party")
    assert all(map(is_fair, cards(dealt, "party").values()))
    assert done["changed_cards"] == sorted(n for n in before if before[n] != after[n])
    assert 10 <= len(done["changed_cards"]) <= 25
    values = [term[1:] for term in as_terms(dealt.json("list", "party"))]
    assert values == [term[1:] for term in as_terms(rows)]
    assert "No card needs mending" in dealt("balance", "party", "--apply").stdout


def test_a_fault_that_needs_two_swaps_at_once_is_mended(forge):
    points = [(3, 3, 3, 3), (2, 2, 4, 4)]
    forge.write_terms(
        "party",
        [
            (card, f"word{card}{place}", MODES[place % 3], value)
            for card, values in enumerate(points, 1)
            for place, value in enumerate(values)
        ],
    )
    set_targets(forge, "party", "card_total = [12, 12]\n")
    forge("balance", "party", "--apply")
    assert all(is_fair(rows, [12]) for rows in cards(forge, "party").values())


def test_a_good_card_never_takes_a_shared_part_to_mend_a_worse_one(forge):
    bad = [("sun|man", 5), ("snow|hat", 3), ("tree|coat", 1), ("tree|boat", 3)]
    good = [
        (2, "star|wood", "pantomime", 4),
        (2, "tree|light", "draw", 1),
        (2, "sun|fish", "explain", 1),
        (2, "fire|house", "explain", 4),
    ]
    forge.write_terms("party", [*((1, split, "pantomime", points) for split, points in bad), *good])

    forge("balance", "party", "--apply")

    parts = [part for row in cards(forge, "party")[2] for part in row["split"].split("|")]
    assert len(set(parts)) == 8


def test_a_term_on_the_wrong_card_goes_back(forge):
    forge.file("small").write_text(
        forge.file("small").read_text("utf-8").replace("t9,3", "t9,1"), "utf-8"
    )
    forge("balance", "small", "--apply")
    assert all(map(is_fair, cards(forge, "small").values()))


def test_mending_spares_a_card_whose_fault_is_waived(dealt):
    rows = dealt.json("list", "party")
    for row in rows:
        row["mode"] = "draw" if row["card"] == 1 else row["mode"]
    dealt.write_terms("party", as_terms(rows), language="xx")
    assert dealt.json("balance", "party", "--apply", "--dry-run")["moves"]
    dealt("waive", "party", "mode-mix", "card:1", "--reason", "A drawing round")
    assert dealt.json("balance", "party", "--apply")["moves"] == []
    assert dealt.json("balance", "party")["off_target"] == []


def test_the_report_charts_the_deck_and_names_the_worst_card_first(forge):
    rows = forge.json("list", "small")
    rows[0]["mode"], rows[1]["mode"], rows[8]["points"], rows[9]["points"] = "draw", "draw", 5, 5
    forge.write_terms("small", as_terms(rows))
    set_targets(forge, "small", "card_total = [11, 13]\n")

    text = forge("balance", "small").stdout
    summary = json.loads(forge("balance", "small", "--format", "json").stdout)

    assert "█" in text
    assert text.index("card 3 totals 19 points") < text.index("card 1 has no pantomime term")
    assert summary["card_totals"] == {"12": 2, "19": 1}
    assert [(mode["name"], mode["terms"]) for mode in summary["modes"]] == [
        ("draw", 5),
        ("explain", 4),
        ("pantomime", 3),
    ]


def on_cards(*hands):
    """Cards from hands such as "d1 e2 p4 d5": each term's mode and points."""
    modes = {mode[0]: mode for mode in MODES}
    return [
        (card, f"word{card}x{place}", modes[term[0]], term[1])
        for card, hand in enumerate(hands, 1)
        for place, term in enumerate(hand.split())
    ]


def test_one_partner_gives_two_terms_so_that_no_third_card_changes(forge):
    forge.write_terms("party", on_cards("d3 e3 p3 d3", *["d2 e2 p4 d4"] * 8))
    done = forge.json("balance", "party", "--apply")
    assert (len(done["changed_cards"]), done["cards_off_target"]) == (2, [])


def test_too_many_dear_terms_are_named_as_the_cause(forge):
    forge.write_terms("party", on_cards(*["d1 e1 p1 d5"] * 3, *["d1 e1 p5 d5"] * 3))
    message = forge("balance", "party", "--apply").stderr
    assert "9 terms of at least 5 points for 6 cards" in message


def test_terms_that_only_fail_in_combination_get_advice_that_works(forge):
    terms = on_cards("e1 p3 p3 e4", "d2 d2 p3 e4")
    forge.write_terms("party", terms)
    set_targets(forge, "party", "card_total = [11, 13]\n")
    assert "`cardforge balance party` plans" in forge("balance", "party", "--apply").stderr
    replacement, _ = forge.json("balance", "party")["advice"]
    forge(*shlex.split(replacement)[1:])
    assert forge.json("balance", "party", "--apply")["cards_off_target"] == []


def test_a_mean_that_tips_over_a_half_does_not_outdate_good_cards(forge):
    forge.write_terms("party", on_cards("d1 e2 p4 d4", *["d2 e2 p4 d5"] * 4))
    summary = forge.json("balance", "party")
    assert (summary["target_total"], summary["off_target"]) == ([11, 13], [])


@pytest.mark.parametrize(
    ("declared", "sizes"), [("", [4, 4, 4, 4]), ("cards = 5\n", [3] * 4 + [4])]
)
def test_holes_close_by_breaking_up_a_card_unless_the_count_is_declared(forge, declared, sizes):
    holed = "d1 e2 p4", "e2 p4 d5", "d1 e2 p5", "e1 p2 d4"
    forge.write_terms("party", on_cards(*holed, "d1 e2 p4 d4"))
    set_targets(forge, "party", declared)
    done = forge.json("balance", "party", "--apply")
    assert [len(rows) for _, rows in sorted(cards(forge, "party").items())] == sizes
    assert 5 not in done["changed_cards"]


@pytest.mark.parametrize("deck", ["activity-en", "activity-de"])
def test_a_shipped_deck_dealt_anew_meets_every_target(shipped, deck):
    shipped("deal", deck, "--all", "--seed", 2025)
    made = cards(shipped, deck)
    assert all(row["status"] in ("held", "rejected") for row in made.pop(None, []))
    assert sorted(made) == list(range(1, 551))
    for rows in made.values():
        for row in rows:
            parts = re.split("[| -]", row["split"].lower())
            row["split"] = "|".join(
                {part for part in parts if not language_of(deck[-2:]).is_function_word(part)}
            )
    assert all(map(is_fair, made.values()))


def test_a_card_without_points_is_not_said_to_meet_the_targets(forge):
    forge("set", "small", "earworm", "points=")
    told = forge("balance", "small").stdout
    assert "has terms without points" in told and "Every card meets" not in told
