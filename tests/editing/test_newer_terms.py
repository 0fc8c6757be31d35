"""`upgrade --terms`, from each edition that a release has shipped."""

from collections import Counter

import pytest

from cardforge.actions.history.editions import edition_dates, read_edition
from cardforge.model.change import StoredFile
from cardforge.store.content.folder import format_file
from cardforge.workspace import Workspace

SHIPPED, DECK = Workspace(None).declared(), "activity-en"
TODAY = SHIPPED.deck(DECK)
FIRST = read_edition(SHIPPED, DECK, "1.0").deck
GONE = [row for id, row in FIRST.by_id.items() if TODAY.is_rejected(TODAY.by_id[id])]
NEW = TODAY.in_play.without(FIRST.by_id).rows
RATED_ANEW = [
    row
    for id, row in TODAY.in_play.by_id.items()
    if (old := FIRST.by_id.get(id))
    and old["points"] != row["points"]
    and old["term"] == row["term"]
]


def as_released(shipped, edition="1.0"):
    old = read_edition(SHIPPED, DECK, edition).deck
    shipped.file(DECK).write_bytes(
        format_file(old.spec.path, StoredFile(old.kind.columns, old.by_id))
    )
    shipped.file("_editions").unlink()
    return shipped


def rows(forge, deck=DECK):
    return {row["id"]: row for row in forge.json("list", deck)}


def has_whole_cards(rows):
    return Counter(row["card"] for row in rows.values() if row["card"]) == dict.fromkeys(
        range(1, 551), 4
    )


@pytest.mark.parametrize("edition", edition_dates(SHIPPED, DECK))
def test_an_unedited_deck_becomes_the_shipped_one(shipped, edition):
    old = as_released(shipped, edition)
    before = rows(old)
    assert f"began as the edition {edition}, and newer terms exist" in old("upgrade").stdout
    assert rows(old) == before

    news = old.json("upgrade", "--terms")["terms"]

    assert list(news) == [DECK] and rows(old) == TODAY.by_id
    pack = old.json("print", DECK, "--since", news[DECK]["before"])
    assert len(pack["cards"]) == len(pack["take_out"]) == news[DECK]["cards"] > 0
    assert old("upgrade", "--terms").stdout == "The workspace is up to date.\n"
    old("undo")
    assert rows(old) == before


def test_the_owners_edits_additions_and_removals_stay(shipped):
    old = as_released(shipped)
    reworded, tagged, removed, swapped = (row["id"] for row in GONE[:4])
    rated = RATED_ANEW[0]
    own_points = min({1, 2, 3} - {rated["points"], FIRST.by_id[rated["id"]]["points"]})
    old("set", DECK, f"id:{reworded}", "term=moon|bounce")
    old("set", DECK, f"id:{tagged}", "tags+=kids")
    old("set", DECK, f"id:{rated['id']}", f"points={own_points}")
    old("remove", DECK, f"id:{removed}")
    old("add", DECK, f"term={NEW[-1]['term']}", f"card={GONE[2]['card']}")
    old("add", DECK, "term=zorbing")
    old("swap", DECK, swapped, "spider")
    old("decks", "rename", DECK, "ours")

    assert len(old.json("upgrade", "--terms")["terms"]["ours"]["conflicts"]) == 2

    now = rows(old, "ours")
    assert has_whole_cards(now) and removed not in now and NEW[-1]["id"] not in now
    assert (now[reworded]["term"], now[reworded]["status"]) == ("moonbounce", None)
    assert (now[tagged]["tags"], now[tagged]["status"]) == ("kids", "rejected")
    assert now[rated["id"]]["points"] == own_points
    assert [row["card"] for row in now.values() if row["term"] == "zorbing"] == [None]
    assert all(row["id"] in now for row in NEW[:-1])
    old("undo")
    old("upgrade", "--terms", "--prefer", "shipped")
    now = rows(old, "ours")
    assert (now[reworded]["status"], now[rated["id"]]["points"]) == ("rejected", rated["points"])


def test_a_deck_that_was_dealt_anew_keeps_whole_and_fair_cards(shipped):
    old = as_released(shipped)
    old("deal", DECK, "--all")
    assert old.json("upgrade", "--terms")["terms"][DECK]["conflicts"] == []
    assert has_whole_cards(rows(old)) and old.json("balance", DECK)["off_target"] == []
