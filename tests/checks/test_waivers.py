"""`waive`, and how waivers lapse."""

import pytest


def codes(forge, *arguments):
    findings = forge.json("check", *arguments, exit_code=None)["findings"]
    return [finding["code"] for finding in findings]


def write(forge, *words):
    forge.write_terms("party", [("", word, "draw", 1) for word in words], language="xx")


@pytest.fixture
def waived(forge):
    write(forge, "US", "us", "owl")
    forge("waive", "party", "duplicate", "us", "--reason", "A country, and a pronoun")
    return forge


def test_a_waiver_is_kept_in_content_and_outlives_the_database(waived):
    assert "US | us" in waived.file("waivers").read_text("utf-8")
    (waived.root / "cardforge.db").unlink()
    assert codes(waived, "party") == []


def test_a_waiver_follows_the_text_and_not_the_row(waived):
    write(waived, "owl", "us", "US")
    assert codes(waived, "party") == []


@pytest.mark.parametrize("words", [("U.S.", "us"), ("US", "us", "u-s")])
def test_a_waiver_lapses_when_its_terms_change(waived, words):
    write(waived, *words)
    assert sorted(codes(waived, "party")) == ["duplicate", "stale-waiver"]


def test_a_waived_total_lapses_when_it_changes(forge):
    forge("set", "small", "juggler", "points=5")
    forge("waive", "small", "card-total", "card:1", "--reason", "The boss card")
    assert codes(forge, "small") == []
    forge("set", "small", "earworm", "points=5")
    assert codes(forge, "small") == ["card-total", "stale-waiver"]


def test_a_stale_waiver_is_reported_with_its_line_and_fixed(waived):
    write(waived, "us", "owl")
    assert codes(waived, "small") == []
    text = waived("check", "party", "--strict", exit_code=1).stdout
    assert text.startswith("content/activity/waivers.csv:2: warning stale-waiver")
    waived("check", "party", "--fix", "--strict")
    assert waived.json("list", "activity-waivers") == []


def test_waiving_again_replaces_the_reason(waived):
    waived("waive", "party", "duplicate", "us", "--reason", "Two words")
    assert [row["reason"] for row in waived.json("list", "activity-waivers")] == ["Two words"]


def test_only_the_matching_finding_is_waived(forge):
    write(forge, "US", "us", "OWL", "owl")
    assert "pick with a query" in forge.refused("waive", "party", "duplicate", "--reason", "x")
    forge("waive", "party", "duplicate", "us", "--reason", "Two words")
    (finding,) = forge.json("check", "party", exit_code=1)["findings"]
    assert finding["terms"] == ["OWL", "owl"]


def test_a_duplicate_between_decks_is_waived_and_is_not_stale_without_against(forge):
    write(forge, "penguin")
    forge("waive", "party", "duplicate", "penguin", "--reason", "A reprint")
    assert codes(forge, "party", "--against", "small") == codes(forge, "party") == []


def test_a_finding_about_a_whole_deck_needs_no_query(forge):
    with forge.file("everest-movers", "everest").open("a") as file:
        file.write("extra,2,1\n")
    forge("waive", "everest-movers", "component-count", "--reason", "A spare")
    assert codes(forge, "everest") == []


@pytest.mark.parametrize(
    ("code", "query", "reason", "message"),
    [
        ("duplicat", "us", "x", "did you mean 'duplicate'"),
        ("duplicate", "owl", "x", "party has no duplicate for 'owl'"),
        ("duplicate", "us", " ", "--reason is empty"),
        ("overflow", "us", "x", "cannot be waived"),
    ],
)
def test_what_cannot_be_waived_is_refused(forge, code, query, reason, message):
    write(forge, "US", "us", "owl")
    assert message in forge.refused("waive", "party", code, query, "--reason", reason)
    assert not forge.file("waivers").exists()


def test_a_waived_duplicate_stays_waived_as_a_near_duplicate(waived):
    waived.retype("waivers", "US | us", "Us | us")
    write(waived, "Us", "us")
    assert codes(waived, "party") == []
