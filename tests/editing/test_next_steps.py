"""Help and hints lead a newcomer to a step that works."""

import shlex

import pytest


@pytest.mark.parametrize("name", ["set", "remove", "export", "print", "log", "waive", "play"])
def test_a_command_that_takes_a_query_explains_it(forge, name):
    assert "A query is words" in forge(name, "--help").stdout


def test_a_command_without_a_query_does_not_explain_one(forge):
    assert "A query is words" not in forge("swap", "--help").stdout


def test_deal_is_suggested_only_when_it_would_make_a_card(forge):
    said = [forge("add", "small", f"term={each}").stderr for each in ("owl", "moon", "kite", "tea")]
    assert "3 more would make a card" in said[0]
    assert "1 more would make a card" in said[2]
    assert "`cardforge deal small` makes cards" in said[3]
    assert forge.json("deal", "small")["cards"] == 4


def test_a_term_that_could_fill_a_hole_is_sent_there(forge):
    forge("remove", "small", "term:juggler")
    assert "`cardforge balance small --apply` closes" in forge("add", "small", "term=owl").stderr


def test_a_game_in_place_of_a_deck_gets_its_decks(forge):
    message = forge.refused("print", "everest")
    assert "everest is a game; name a deck of it: everest-movers, everest-equipment" in message


def test_a_board_in_place_of_a_deck_is_sent_to_build(forge):
    assert "`cardforge build`" in forge.refused("print", "everest-board")


def test_print_gives_a_cure_once(forge):
    forge("set", "small", "term:juggler", "term=penguin")
    forge("set", "small", "term:birthday", "term=snowman")
    said = forge("print", "small", exit_code=1).stderr
    assert (said.count(": duplicate: "), said.count("--drop-duplicates")) == (2, 1)


def test_the_example_of_add_brings_no_error_into_a_new_workspace(forge, tmp_path):
    fresh = type(forge)(tmp_path / "fresh")
    forge("init", fresh.root)
    example = forge("add", "--help").stdout.partition("Example: cardforge")[2]
    assert "warning" not in fresh(*shlex.split(example)).stderr


def test_an_import_leads_to_review_if_values_were_suggested(forge):
    bare = forge("import", "bare", "-", "--lang", "en", input="owl\nkite\n")
    assert "`cardforge review bare`" in bare.stderr
    table = "term,split,mode,points\nowl,owl,draw,1\n"
    assert "review" not in forge("import", "full", "-", "--lang", "en", input=table).stderr
