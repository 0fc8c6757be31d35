"""`report`: the page as a parser reads it and, where Chromium is installed, as a browser does."""

import json
import os
import re
import shutil
import subprocess
from base64 import b64encode
from hashlib import sha256
from html.parser import HTMLParser

import pytest

from tests.conftest import SMALL_DECK

MARKUP = "</style><img src=x onerror=\"f('1')\">&amp;"
CHROMIUM = shutil.which("chromium")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.source = path.read_text("utf-8")
        self.elements, self.texts, self._section = [], {}, None
        self.feed(self.source)

    def handle_starttag(self, name, attributes):
        self.elements.append((name, dict(attributes)))
        if name == "section":
            self._section = dict(attributes)["id"]

    def handle_data(self, data):
        self.texts[self._section] = self.texts.get(self._section, "") + data

    def values(self, attribute):
        return [found[attribute] for _, found in self.elements if attribute in found]

    def heats(self):
        """For each mountain, the heat of each star."""
        stars = r'<g class="star heat-(\d)"><title>(\d+)\.'
        mountains = self.source.split('<svg class="mountain')[1:]
        return [{int(n): int(heat) for heat, n in re.findall(stars, each)} for each in mountains]


def report(forge, games=0):
    forge("report", "--games", games)
    return Page(forge.root / "output/report.html")


def test_the_page_has_findings_charts_and_every_card_and_needs_no_other_file(forge):
    forge.write_terms(
        "small", [*SMALL_DECK[:-1], (3, "Penguin", "draw", 1), (None, "kite", "", "")]
    )
    page = report(forge, games=2)
    assert "duplicate" in page.texts["findings"] and "Penguin" in page.texts["findings"]
    assert "1 card off target" in page.texts["balance"]
    assert any(
        re.match(r"Cards by total points.* 8: 1,.* 12: 2", s) for s in page.values("aria-label")
    )
    for term in ("snowman", "couch potato", "kite", "rope + pitons"):
        assert term in page.texts["cards"]
    assert {link.removeprefix("#") for link in page.values("href")} <= set(page.values("id"))
    assert not page.values("src") and "://" not in page.source
    assert set(re.findall(r"url\((.{5})", page.source)) == {"data:"}


def test_users_text_stays_text(forge):
    forge.write_terms("small", [(1, MARKUP, "draw", 1, MARKUP), (1, MARKUP, "explain", 2)])
    board = forge.file("board", "everest")
    board.write_text(board.read_text("utf-8").replace("Lost trail", "<i>Lost</i>"), "utf-8")
    game_file = forge.root / "content/everest/game.toml"
    game_file.write_text(game_file.read_text("utf-8").replace("Everest", "</title><i>"), "utf-8")
    forge("play", "activity", "--players", "<i>,B,C", "--script", "-", input=f"flag 1 !{MARKUP}")
    page = report(forge, games=1)
    for section in ("findings", "balance", "playtests", "cards"):
        assert "<img src=x onerror=" in page.texts[section]
    assert f"!{MARKUP}" in page.texts["playtests"] and "<i>Lost</i>" in page.texts["mountain"]
    names = [name for name, _ in page.elements]
    assert "img" not in names and names.count("script") == 1 and "<i>" not in page.source


def test_playtests_show_notes_and_proposals_and_outlive_their_terms(forge, people_play, evening):
    people_play(evening({(1, 1): 18}), groups=10)
    people_play("flag 2 Too easy\nflag 3 Unknown here")
    forge("remove", "small", "juggler")
    forge("set", "small", "earworm", "term=bookworm")
    text = report(forge).texts["playtests"]
    assert re.search("juggler.*since removed.*Too easy.*earworm.*now bookworm.*Unknown here", text)
    assert re.search("snowman[^→]*1 → [345]", text)


def test_every_rating_and_flag_is_on_its_card_and_in_calibrate(forge, people_play):
    # The second game's people have seen the card, so their rating is no evidence.
    for _ in range(2):
        people_play("rate 1 easy\nflag 2 Too odd\nend", players="Ann,Ben,Cy")
    assert re.search(
        "snowman.*2× too easy.*juggler.*flagged: Too odd", report(forge).texts["cards"]
    )
    assert re.search("snowman.*2× too easy", forge("calibrate", "small").stdout)


def test_players_are_numbered_unless_names_are_asked_for(forge, tmp_path):
    script = "join Zelda\nadjust Zelda 60\nflag 1 quentin never heard of it\n"
    script += "flag 2 Yvonnes Wort, sagt Vogt\nend\nend\nend\nend"
    forge(
        "play", "activity", "--players", "Xaver Vogt,Quentin,Yvonne", "--script", "-", input=script
    )
    (sheet := tmp_path / "sheet.csv").write_text("group,term,note\nThe Vogts,snowman,x\n", "utf-8")
    forge("playtests", "import", sheet, "--deck", "small")
    page = report(forge)
    assert not re.search(
        "xaver|quentin|yvonne|zelda|vogt", re.sub(r"url\(.*?\)", "", page.source), re.I
    )
    for words in ("group 1, 3 players", "seat\xa04 wins", "seat\xa02 never heard", "group 2"):
        assert words in page.texts["playtests"]
    forge("report", "--games", 0, "--names")
    assert (
        "Xaver Vogt, Quentin, Yvonne" in Page(forge.root / "output/report.html").texts["playtests"]
    )


def test_a_waived_card_is_no_more_off_target_than_in_balance(forge):
    forge.write_terms("small", [*SMALL_DECK[:-1], (3, "kite", "draw", 1)])
    assert "1 card off target" in report(forge).texts["balance"]
    forge("waive", "small", "card-total", "card:3", "--reason", "An easy card")
    assert forge.json("balance", "small")["off_target"] == []
    assert "card off target" not in report(forge).texts["balance"]


def test_the_mountain_is_hottest_where_simulate_says_that_teams_fail(forge):
    stars = forge.json("simulate", "everest", "--games", 20)["stars"]
    standard, *variants = report(forge, games=20).heats()
    assert {star for star, heat in standard.items() if heat} == {each["star"] for each in stars}
    assert standard[stars[0]["star"]] == 5
    assert [len(stars) for stars in variants] == [22, 22, 22, 22, 10, 22]


def test_the_report_can_be_of_one_route(forge):
    forge(
        "report", "--deck", "everest-foothills", "--games", 2, "-o", file := forge.root / "a.html"
    )
    assert file.read_text("utf-8").count("<h3>Foothills · Bots: ") == 5
    assert "did you mean" in forge("report", "--deck", "everest-foothill", exit_code=2).stderr


def test_the_mountain_shows_where_people_turned_back(forge, people_play):
    board = "0,base,,,\n1,trouble,1,Gap,yak\n2,trouble,2,Cold,tent\n3,summit,,,\n"
    forge.file("board", "everest").write_text(
        f"position,kind,star,situation,needs\n{board}", "utf-8"
    )
    forge.file("everest-equipment", "everest").write_text("id,items,weight,starter,copies\n")
    people_play("move 1", game="everest")
    assert report(forge).heats() == [{1: 5, 2: 0}]


def test_a_board_that_cannot_be_played_costs_only_the_mountain(forge):
    forge.file("board", "everest").write_text("position,kind,star,situation,needs\n")
    page = report(forge, games=5)
    assert "bad-board" in page.texts["findings"] and len(page.heats()) == 6


def test_it_writes_where_it_is_told_but_not_over_another_kind_of_file(forge, tmp_path):
    path = tmp_path / "sent/friday.html"
    assert forge.json("report", "--games", 0, "-o", path)["file"] == str(path)
    assert path.read_text("utf-8").startswith("<!doctype html>")
    assert "must end in .html" in forge.refused("report", "-o", forge.file("small"))


SEARCHES = """
addEventListener("load", () => {
  const words = document.querySelector("[name=words]");
  const seen = () => [...document.querySelectorAll(".card li:not(.aside) b")]
    .filter((term) => term.offsetParent).map((term) => term.textContent);
  const code = document.querySelector('[data-number="4"]').dataset.code.toLowerCase();
  const queries = ["STRASSE", "cafe", "draw sayings", "#2 house", "yeti"];
  const found = [...queries, "Card 2 house", `code ${code} cafe`, "traeger"].map((query) => {
    words.value = query;
    words.dispatchEvent(new Event("input", { bubbles: true }));
    return seen();
  });
  const { scrollWidth, clientWidth } = document.documentElement;
  document.body.textContent = JSON.stringify({ found, overflow: scrollWidth - clientWidth });
});
"""


@pytest.mark.skipif(not CHROMIUM, reason="needs chromium")
def test_a_browser_searches_the_cards_and_fits_them_to_a_narrow_window(forge, tmp_path):
    more = [(4, "Straßen|café", "draw", 1), (4, "W" * 200, "draw", 2, "M" * 200)]
    more.append((4, "Brief|träger", "draw", 3))
    forge.write_terms("small", SMALL_DECK + more)
    digest = b64encode(sha256(SEARCHES.encode()).digest()).decode()
    source = report(forge, games=2).source.replace("script-src", f"script-src 'sha256-{digest}'")
    path = tmp_path / "driven.html"
    path.write_text(source.replace("</head>", f"<script>{SEARCHES}</script></head>"), "utf-8")
    flags = [
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update"),
        *(f"--user-data-dir={tmp_path / 'profile'}", "--window-size=500,800", "--dump-dom"),
        *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
    ]
    run = subprocess.run([CHROMIUM, *flags, path.as_uri()], capture_output=True, timeout=120)
    assert json.loads(re.search(rb"<body>(.*)</body>", run.stdout, re.S)[1]) == {
        "found": [
            ["Straßencafé"],
            ["Straßencafé"],
            ["piece of cake", "couch potato"],
            ["lighthouse"],
            [],
            ["lighthouse"],
            ["Straßencafé"],
            ["Briefträger"],
        ],
        "overflow": 0,
    }
