"""Statuses, expansions, derived decks and the everyday handles."""

import csv
import io
import json
import shutil

import pytest

from cardforge.games.everest.referee.referee import EverestReferee
from cardforge.play.config import GameConfig
from cardforge.workspace import Workspace
from tests.conftest import CHECKOUT, Forge

MORE = [
    ("", "owl", "draw", 1),
    ("", "yawn", "pantomime", 2),
    ("", "deadline", "explain", 4),
    ("", "black hole", "draw", 5),
]


def terms(forge, deck, *query):
    return [row["term"] for row in forge.json("list", deck, *query)]


def findings(forge, code, *arguments):
    found = json.loads(forge("check", *arguments, "--format", "json", exit_code=None).stdout)
    return [each for each in found["findings"] if each["code"] == code]


def expansion(forge, name, rows, keys='extends = "small"'):
    forge.write_terms(name, rows)
    with (forge.root / "content/activity/game.toml").open("a", encoding="utf-8") as file:
        file.write(f"{keys}\n")


class TestStatus:
    def test_held_and_rejected_terms_stay_off_the_cards(self, forge):
        said = forge("reject", "small", "term:penguin", "--reason", "Overused").stdout
        assert "penguin: rejected (was on card 3): Overused" in said
        forge("set", "small", "term:juggler", "status=held")
        forge("deal", "small")
        forge("balance", "small", "--apply")
        assert {"penguin", "juggler"} <= set(terms(forge, "small", "card:"))
        assert "is held" in forge.refused("swap", "small", "juggler", "snowman")
        assert "is held" in forge.refused("set", "small", "term:juggler", "card=1")
        assert "back in the pool" in forge("set", "small", "term:juggler", "status=").stderr

    def test_a_status_typed_into_the_file_takes_the_term_off_its_card(self, forge):
        forge("set", "small", "term:penguin", "status=approved")
        forge.retype("small", "approved", "rejected")
        assert len(forge.json("show", "small", 3)["rows"]) == 3
        assert terms(forge, "small", "card:") == ["penguin"]

    @pytest.mark.parametrize("again", ["earworm", "Ear-Worm", "earworms"])
    def test_a_rejected_term_that_returns_is_reported_with_the_reason(self, forge, again):
        forge("reject", "small", "term:earworm", "--reason", "Unknown in the UK")
        said = forge("add", "small", f"term={again}", "mode=draw", "points=2").stderr
        assert "rejected-term" in said and "Unknown in the UK" in said
        assert "duplicate" not in said

    def test_a_term_whose_duplicate_is_rejected_has_not_returned(self, forge):
        forge("add", "small", "term=Ear-Worm", "mode=draw", "points=2")
        said = forge("reject", "small", "term:Ear-Worm", "--reason", "Twice")
        assert "1 changed." in said.stdout and "'earworm' is much the same" in said.stderr
        assert not findings(forge, "rejected-term", "small")
        forge("add", "small", "term=ear worm", "mode=draw", "points=2")
        assert [f["terms"] for f in findings(forge, "rejected-term", "small")] == [["ear worm"]]

    def test_an_old_workspace_is_told_to_upgrade(self, tmp_path):
        shutil.unpack_archive(min((CHECKOUT / "tests/released").glob("*.zip")), tmp_path)
        old, command = Forge(tmp_path), ("reject", "small", "term:penguin", "--reason", "Dull")
        assert "cardforge upgrade" in old.refused(*command)
        assert "cardforge upgrade" in old.refused("list", "small", "tags:kids")
        old("upgrade")
        old(*command)

    @pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
    def test_avoided_words_are_found_as_parts_and_plurals(self, forge, encoding):
        text = "# ours\r\nWorms  # squeamish\r\n\r\n couch potato\t\r\npen\r\n"
        (forge.root / "content/activity/avoid.txt").write_bytes(text.encode(encoding))
        found = findings(forge, "avoided-word", "small")
        assert [each["terms"] for each in found] == [["earworm"], ["couch potato"]]
        assert "squeamish" in found[0]["message"]


class TestExpansions:
    def test_cards_are_numbered_after_the_family(self, forge):
        expansion(forge, "one", MORE)
        expansion(forge, "two", [("", f"{term}s", *rest) for _, term, *rest in MORE])
        assert [forge.json("deal", name)["new_cards"] for name in ("one", "two")] == [[4], [5]]
        forge("set", "two", "card:5", "card=3", "--yes")
        assert "small has cards numbered 3" in findings(forge, "shared-number", "two")[0]["message"]

    def test_repeats_are_found_unasked_and_the_later_deck_loses_them(self, forge):
        expansion(forge, "one", [*MORE, ("", "Penguin", "draw", 1)])
        expansion(forge, "two", [("", "owl", "draw", 1)])
        assert len(findings(forge, "duplicate", "one")) == 2
        assert "in one, 'yawn'" in forge("add", "two", "term=yawn", "mode=draw", "points=1").stderr
        forge("check", "activity", "--drop-duplicates")
        assert [len(terms(forge, name)) for name in ("small", "one", "two")] == [12, 4, 0]

    def test_a_repeat_that_an_expansion_rejects_stays_good_in_the_base(self, forge):
        expansion(forge, "one", [("", "penguin", "draw", 1), ("", "juggler", "draw", 1)])
        forge("reject", "one", "term:penguin", "--reason", "In the base")
        forge("reject", "small", "term:juggler", "--reason", "Dated")
        assert [each["terms"] for each in findings(forge, "rejected-term", "activity")] == [
            ["juggler"]
        ]
        forge("waive", "one", "rejected-term", "term:juggler", "--reason", "Fits the theme")
        assert not findings(forge, "rejected-term", "activity")

    def test_an_expansion_of_everest_is_judged_and_played_with_its_base(self, forge):
        file = forge.root / "gear.csv"
        file.write_text("items,weight,copies\nrope,1,2\nskis,2,1\n")
        forge("import", "gear", file, "--extends", "everest-equipment", "--mark", "G")
        assert [each["code"] for each in forge.json("check", "gear")["findings"]] == [
            "unneeded-item"
        ]
        catalog = Workspace(forge.root).read()
        for decks in (("gear",), ("everest-equipment", "gear")):
            config = GameConfig("everest", ("Ann", "Ben"), decks=decks)
            assert len(EverestReferee.configure(config, catalog).components["equipment"]) == 33

    @pytest.mark.parametrize(
        ("keys", "cause"),
        [
            ('extends = "smal"', "has no such deck"),
            ('extends = "one"', "in a circle"),
            ("first_card = 0", "first_card must be"),
        ],
    )
    def test_bad_keys_are_named(self, forge, keys, cause):
        expansion(forge, "one", MORE, keys)
        assert cause in forge.refused("list", "one")


def test_similar_finds_a_shared_part_and_a_kept_thesaurus_a_meaning(forge):
    assert forge.json("similar", "small", "snow")[0]["term"] == "snowman"
    (forge.root / "th.dat").write_text(
        "UTF-8\nbeacon|1\n(noun)|lighthouse\nlighthouse|1\n(noun)|beacon\n"
    )
    (forge.root / "cardforge.toml").write_text('[thesaurus]\nen = "th.dat"\n')
    said = forge("add", "small", "term=beacon", "mode=draw", "points=2").stderr
    assert "nearest are lighthouse" in said
    assert findings(forge, "synonym", "small")
    forge("waive", "small", "synonym", "beacon", "--reason", "They differ")
    assert not findings(forge, "synonym", "small")
    (forge.root / "cardforge.toml").unlink()
    assert not findings(forge, "stale-waiver", "small")


class TestDerive:
    def test_an_update_follows_the_source_and_keeps_the_decks_own_edits(self, forge):
        forge("derive", "most", "--from", "small", "not:category:sayings")
        assert len(terms(forge, "most")) == 10
        assert forge.json("derive", "most")["change"] is None
        forge("set", "most", "term:snowman", "note=ours")
        forge("remove", "most", "term:juggler")
        forge("set", "small", "term:snowman", "category=winter")
        forge("reject", "small", "term:penguin", "--reason", "Overused")
        forge("add", "small", "term=owl", "mode=draw", "points=1")
        forge("derive", "most")
        [snowman] = forge.json("list", "most", "term:snowman")
        assert (snowman["note"], snowman["category"]) == ("ours", "winter")
        assert {"juggler", "penguin", "owl"} & set(terms(forge, "most")) == {"owl"}

    def test_a_draw_only_deck_lacks_no_mode_and_an_update_changes_few_cards(self, shipped):
        shipped("derive", "sketches", "--from", "activity-en", "mode:draw")
        assert not [
            each for each in shipped.json("balance", "sketches")["advice"] if "mode" in each
        ]
        first = shipped.json("list", "sketches", "card:1")[0]
        shipped("remove", "activity-en", f"id:{first['id']}")
        shipped("add", "activity-en", "term=zzz", "mode=draw", f"points={first['points']}")
        assert 1 <= shipped.json("derive", "sketches")["cards_changed"] <= 2

    def test_another_deck_is_never_overwritten(self, forge):
        forge.write_terms("mine", MORE)
        assert "already" in forge.refused("derive", "mine", "--from", "small")
        assert "no derived deck" in forge.refused("derive", "mine")


class TestHandles:
    def test_prefixes(self, forge):
        assert terms(forge, "small", "near:erworm") == ["earworm"]
        either = terms(forge, "small", "not:points:1", "category:circus", "or:term:snowman")
        assert either == ["juggler", "stage fright"]
        assert "there is none" in forge.refused("list", "small", "or:term:cat")

    def test_lists_and_numbers_take_plus_and_minus(self, forge):
        forge("set", "small", "term:penguin", "tags=uk, zoo")
        forge("set", "small", "term:penguin", "tags+=kids+zoo", "tags-=UK", "points+=1")
        [row] = forge.json("list", "small", "tags:kids")
        assert (row["tags"], row["points"]) == ("zoo+kids", 2)
        assert "points is 6, but" in forge.refused("set", "small", "term:penguin", "points+=4")

    def test_a_part_is_listed_sorted_as_csv(self, forge):
        text = forge("list", "small", "card:1", "--sort", "-points", "--format", "csv").stdout
        assert [row["points"] for row in csv.DictReader(io.StringIO(text))] == ["5", "4", "2", "1"]

    def test_pruning_by_an_exported_part_spares_the_rest(self, forge):
        assert forge.json("export", "small", "part.csv", "card:1", "--sort", "term")["rows"] == 4
        assert forge.json("import", "small", "part.csv", "--prune")["removed"] == 0

    def test_the_log_of_a_term_follows_it_through_a_new_name_and_its_removal(self, forge):
        forge("set", "small", "term:penguin", "term=puffin")
        forge("set", "small", "term:juggler", "points=3")
        forge("remove", "small", "term:puffin")
        forge("set", "everest-movers", "steps:1", "copies+=1")
        assert [each["number"] for each in forge.json("log", "small", "term:penguin")] == [3, 1]
        assert [each["number"] for each in forge.json("log", "small", "-n", 2)] == [3, 2]

    def test_the_board_closes_ranks(self, forge):
        before = forge.json("list", "everest-board")
        forge("add", "everest-board", "position=3", "kind=trouble", "star=1", "needs=rope")
        assert forge.json("list", "everest-board", "star:2")[0]["position"] == 6
        assert forge.column("everest-board", "position") == list(range(len(before) + 1))
        assert forge.column("everest-board", "kind")[4] == before[3]["kind"]
        forge("remove", "everest-board", "position:3")
        assert forge.json("list", "everest-board") == before

    def test_a_broken_count_warns_at_once(self, forge):
        assert "cards = 30" in forge("remove", "everest-movers", "steps:4").stderr
