"""The whole page: its head, the figures at a glance, and the sections."""

from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from importlib.resources import files

from cardforge.checks.findings import SEVERITIES
from cardforge.model.errors import counted, listed
from cardforge.report import balance, cards, findings, playtests
from cardforge.report.contents import GameReport, Report, Tile
from cardforge.report.gallery import font_rules
from cardforge.report.markup import Markup, joined, tag


def render(report: Report, games: Sequence[GameReport]) -> str:
    title = listed([game.title for game in report.catalog.games.values()]) or "No games"
    sections = {
        "Findings": joined(findings.section(report)),
        "Balance": joined(balance.section(report)),
        "Playtests": joined(playtests.section(report, games)),
        **{name: joined(part) for game in games for name, part in game.sections.items()},
        "Cards": joined(cards.section(report, games)),
    }
    shown = {name: content for name, content in sections.items() if content}
    body = tag(
        "body",
        _header(report, games, title),
        tag("nav", tag("div.page", (tag("a", name, href=f"#{name.lower()}") for name in shown))),
        tag(
            "main.page",
            (tag("section", tag("h2", name), shown[name], id=name.lower()) for name in shown),
        ),
    )
    style = "\n".join([*font_rules(set(body)), _resource("page.css"), report.gallery.rules])
    return f"<!doctype html>\n{tag('html', _head(title, style), body, lang='en')}\n"


def _head(title: str, style: str) -> Markup:
    script = _resource("page.js")
    digest = b64encode(sha256(script.encode()).digest()).decode()
    # Even if some text slipped through unescaped, the browser would run and fetch nothing.
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
        "img-src data:; font-src data:; form-action 'none'; base-uri 'none'"
    )
    return tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"{title}: cardforge report"),
        tag("style", Markup(style)),
        tag("script", Markup(script)),
    )


def _header(report: Report, games: Sequence[GameReport], title: str) -> Markup:
    made = f"{report.made.day} {report.made:%B %Y}"
    tiles = (
        tag("a.tile", tag("b", figure), tag("span", name), tag("small", detail), href=f"#{target}")
        for target, figure, name, detail in _glance(report, games)
    )
    heading = tag("p", f"cardforge report, {made}"), tag("h1", title)
    return tag("header", tag("div.page", heading, tag("div.tiles", tiles)))


def _glance(report: Report, games: Sequence[GameReport]) -> Iterator[Tile]:
    found = Counter(finding.severity for finding in report.findings)
    lesser = ", ".join(counted(found[severity], severity) for severity in SEVERITIES[1:])
    yield Tile("findings", *_counted(found["error"], "error"), lesser)
    decks = report.balances.values()
    if total := sum(deck.cards for deck in decks):
        fair = total - sum(len(deck.off_target) + len(deck.incomplete_cards) for deck in decks)
        number, noun = _counted(fair, "card")
        yield Tile("balance", number, f"{noun} on target", f"of {total:,}")
    number, noun = _counted(sum(game.by_people for game in report.games), "game")
    news = ", ".join(words for game in games for words in game.playtest_news)
    yield Tile("playtests", number, f"{noun} by people", news)
    yield from (tile for game in games for tile in game.tiles)


def _counted(number: int, noun: str) -> tuple[str, str]:
    figure, _, words = counted(number, noun).partition(" ")
    return figure, words


def _resource(name: str) -> str:
    return files("cardforge.report").joinpath(name).read_text("utf-8")
