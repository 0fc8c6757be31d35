"""The performer's phone, always on loopback."""

import json
import re
import shutil
from http.client import HTTPConnection
from urllib.parse import urlsplit

import ifaddr
import pytest

from cardforge.model.errors import CardforgeError
from cardforge.play.phone import own_address
from tests.play.terminal import Terminal

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def game(forge):
    """The terminal and the phone's address. Every term is worth 5, so three turns end the game."""
    terms = [f"{word}{card}" for card in (1, 2, 3) for word in ("ant", "bee", "cat", MARKUP)]
    forge.write_terms("small", [(n // 4 + 1, term, "draw", 5) for n, term in enumerate(terms)])
    play = ("play", "activity", "--players", "Ann,<b>Ben,Cy", "--in-order")
    table = Terminal(forge.root, *play, "--phone", "--host", "127.0.0.1")
    yield table, re.search(r"http://\S+", table.press("", "Scan this", "finish", "q quit"))[0]
    table.close()


def ask(address, path, body=None, device="a"):
    url = urlsplit(address)
    connection = HTTPConnection(url.netloc, timeout=60)
    target = path if path.startswith("/") else url.path + path
    connection.request("GET" if body is None else "POST", target, body, {"X-Device": device})
    response = connection.getresponse()
    answer = response.status, response.read().decode()
    connection.close()
    return answer


def test_the_server_wants_its_secret_and_takes_each_tap_once(game):
    table, address = game

    def tap(revision, verb, number=0):
        return ask(
            address, "tap", json.dumps({"revision": revision, "verb": verb, "number": number})
        )

    for path in ("/", "/view", "/page.js", "/wrong/", "/%C3%A4/view", "../", "page.py"):
        assert ask(address, path) == (404, "")
    assert ask(address, "/wrong/tap", '{"revision": 0, "verb": "look"}') == (404, "")
    assert ask(address, "tap", "x" * 2_000)[0] == 413
    assert ask(address, "view?" + "x" * 20_000)[0] in (400, 431)
    assert ask(address, "tap", '{"verb": 1}')[0] == 400
    assert "ant1" not in ask(address, "view")[1]
    assert [tap(0, verb)[0] for verb in ("perform", "quit")] == [422, 422]
    assert "ant1" in tap(0, "look")[1]
    assert "there is no term 9" in tap(1, "perform", 9)[1].lower()
    assert "ant1" not in ask(address, "view", device="b")[1]
    tap(1, "perform", 2)
    assert [tap(2, "guessed", 2)[0] for _ in range(2)] == [200, 409]
    assert "bee1" not in table.press("", "Cy       5", "✓ Cy", gone="Scan this")
    assert table.leave() == 0
    assert "Traceback" not in table.output
    with pytest.raises(ConnectionError):
        ask(address, "view")


def test_a_resumed_game_shows_its_code_and_is_found_at_the_same_address(game, forge):
    table, address = game
    table.press(" 1", "running")
    table.kill()
    table = Terminal(forge.root, "play", "--resume", "--phone", "--host", "127.0.0.1")
    try:
        table.press("", "Scan this", address, "PAUSED", "no phone")
        assert "ant1" not in ask(address, "view")[1]
        assert "ant1" in ask(address, "tap", '{"revision": 0, "verb": "look"}')[1]
        table.press("", "Ann performs", gone="Scan this")
        status, page = ask(address, f"/{'x' * 16}/")
        assert status == 404 and "scan the code anew" in page
    finally:
        table.close()


def test_a_whole_game_in_a_browser_with_the_keyboard_alongside(game, forge):
    api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    table, address = game
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        size = {"width": 360, "height": 640}
        page = browser.new_page(viewport=size, has_touch=True, is_mobile=True)
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.add_init_script("window.tones = 0; OscillatorNode.prototype.stop = () => tones++")
        page.add_init_script("navigator.audioSession = {}")
        page.goto(address)
        other = browser.new_page()
        other.goto(address)
        table.press("", "2 phones")

        def term(number, ending):
            return page.locator(f'.term[data-number="{number}"][data-ending="{ending}"] .face')

        def score(number, seat):
            page.wait_for_timeout(500 if number == 1 else 0)
            term(number, "untried").tap()
            term(number, "performing").wait_for()
            page.locator(f'#players [data-number="{seat}"]').dblclick()

        page.tap("#look")
        for number in (1, 2, 3):
            score(number, 1)
        term(3, "guessed").wait_for()
        other.wait_for_selector("text=bee1")
        assert "cat1" in page.content() and "cat1" not in other.content()
        other.close()
        page.reload()
        assert f"{MARKUP}1" in term(1, "guessed").inner_text()
        assert "<b>Ben" in page.inner_text("#players")
        assert page.evaluate("document.documentElement.scrollHeight") <= size["height"]
        score(4, 1)

        page.wait_for_selector("#look:enabled")
        page.context.set_offline(True)
        page.wait_for_selector("#offline")
        page.tap("#look")
        page.wait_for_selector("text=Your taps are kept")
        page.context.set_offline(False)
        table.press("", "<b>Ben performs")
        assert "cat2" not in table.press("1a2a4a", "Ann     35")
        term(4, "guessed").wait_for()  # A tap on the view before the keys would come too late.
        page.wait_for_timeout(500)
        score(3, 0)

        page.tap("#look")
        for number in (1, 2, 3):
            score(number, 0)
        table.press("", "Ann     55")
        table.press("4:wait 59\r", "Ann wins with 55!")
        page.wait_for_selector('[data-stage="over"]')
        assert page.evaluate("tones") > 0
        assert page.evaluate("navigator.audioSession.type") == "playback"
        page.wait_for_timeout(600)
        page.tap('.term[data-number="4"] [data-verb="hard"]')
        table.press("", "too hard")
        page.tap('.term[data-number="1"] .edit')
        page.fill("#editor input", "too <long>")
        page.tap('#editor [data-seat="1"]')
        page.tap('#editor [data-label="done"]')
        table.press("", "flagged")
        browser.close()
    assert table.leave() == 0
    assert not errors and all(url.startswith(address) for url in requests)
    stored = forge.json("replay", 1)
    assert stored["scores"] == {"Ann": 55, "<b>Ben": 45, "Cy": 15}
    assert (stored["playtest"]["source"], stored["attempts"][-1]["rating"]) == ("people", "hard")
    assert stored["attempts"][-4]["flags"] == ["too <long>"]


def adapters(monkeypatch, **addresses):
    found = [ifaddr.Adapter(n, n, [ifaddr.IP(ip, 24, n)]) for n, ip in addresses.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)


def test_the_default_address_is_the_home_networks(monkeypatch):
    six = ("fe80::1", 0, 2)
    adapters(
        monkeypatch,
        lo="127.0.0.1",
        docker0="172.17.0.1",
        virbr0="192.168.122.1",
        en0=six,
        wlan0="10.0.0.7",
    )
    assert str(own_address()) == "10.0.0.7"


def test_a_public_address_is_never_the_default(monkeypatch):
    adapters(monkeypatch, lo="127.0.0.1", eth0="203.0.113.9")
    with pytest.raises(CardforgeError, match="no private network"):
        own_address()


def test_the_phones_options_are_refused_where_they_mean_nothing(forge):
    assert "go with --phone" in forge.refused("play", "activity", "--port", 8000)
    assert "not for a --script" in forge.refused("play", "activity", "--phone", "--script", "-")
    assert "needs a terminal" in forge.refused("play", "activity", "--phone", "--host", "127.0.0.1")
