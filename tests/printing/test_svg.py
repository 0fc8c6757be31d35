"""SVG files print as a browser shows them, and reach nothing outside the workspace."""

# ruff: noqa: E501
import base64
import socket

import pytest
from PIL import Image

from tests.printing.reading import WHITE

RED, BLUE, PINK = (255, 0, 0), (0, 0, 255), (255, 127, 127)
BOX = '<rect width="100" height="100" {}/>'
GRADIENT = (
    '<linearGradient id="g"><stop offset=".3" stop-color="red"/>'
    '<stop offset=".7" stop-color="currentColor"/></linearGradient>' + BOX.format('fill="url(#g)"')
)


def icon(probe, inside, keys="", name="a"):
    xmlns = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    probe.write("templates/icons/a.svg", f'<svg {xmlns} viewBox="0 0 100 100">{inside}</svg>')
    probe.draw(f'type="icon", icon="{name}", left=0, top=0, width=20, height=20{keys}')


def printed(probe):
    """The colour at a place of the view box, and whether the icon is vector art."""
    pdf = probe.pdf("--layout", "shop")
    color = pdf[0].colors(8)
    return lambda x, y: color(3.175 + x / 5, 3.175 + y / 5), b"/Image" not in pdf.data


@pytest.mark.parametrize(
    ("inside", "place", "expected", "is_vector"),
    [
        ("<style>/**/.a{fill:red}.b{fill:blue}</style>" + BOX.format('class="b a"'), (50, 50), BLUE, True),
        ('<g color="red">' + BOX.format('fill="currentColor"') + "</g>", (50, 50), RED, True),
        (BOX.format('style="fill:var(--a, red)"'), (50, 50), RED, True),
        ('<rect width="100%" height="100%" fill="rgb(100%,0%,0%)"/>', (90, 90), RED, True),
        ('<rect x="90" width="90" height="99" fill="red"/>', (130, 50), WHITE, True),
        ('<path d="M35 95L50 35L65 95" fill="none" stroke="red" stroke-width="12"/>', (50, 27), WHITE, True),
        ('<path d="M0 50H99" stroke="red" stroke-width="20" stroke-dasharray="50" stroke-dashoffset="50"/>', (25, 50), WHITE, True),
        (BOX.format('fill="red" stroke="blue" stroke-width="40" paint-order="stroke"'), (10, 50), RED, True),
        ('<svg x="50" y="50" width="50" height="50" viewBox="0 0 100 100">' + BOX.format('fill="red"') + "</svg>", (75, 75), RED, True),
        (BOX.format('clip-path="url(#c)"') + '<clipPath id="c"><circle r="50"/></clipPath>', (75, 75), WHITE, True),
        (BOX.format('fill="red"') + "<text><tspan/></text><script>a()</script>", (50, 50), RED, True),
        ('<g opacity=".5" fill="red">' + BOX.format("") * 2 + "</g>", (50, 50), PINK, False),
        (BOX.format('fill="blue" stroke="red" stroke-width="40" opacity=".5"'), (10, 50), PINK, False),
        (BOX.format('style="transform:translate(50px,0)"'), (25, 50), WHITE, True),
        ("<style>rect:nth-child(2){fill:red}</style>" + BOX.format(""), (50, 50), RED, True),
        ("<style>:root{FILL:RED}@media (prefers-color-scheme:dark){*{fill:blue}}</style>" + BOX.format(""), (50, 50), RED, True),
        ("<style>@media screen{[id^=a]{fill:red!important}}</style>" + BOX.format('id="ab" style="fill:blue"'), (50, 50), RED, True),
        ('<g style="--a:red">' + BOX.format('fill="var(--a)"') + '</g><g style="--a:blue"/>', (50, 50), RED, True),
        ("<defs>" + BOX.format('id="b" fill="var(--a)"') + '</defs><use href="#b" style="--a:red"/>', (50, 50), RED, True),
        (BOX.format('fill="hsl(0deg 100% 50% / 50%)"'), (50, 50), PINK, True),
        (BOX.format('fill="red" style="fill:color(display-p3 1 0 0)"'), (50, 50), RED, True),
        ('<circle style="r:50px;fill:red;transform:translateX(99px)"/>', (90, 10), RED, True),
        (GRADIENT, (10, 50), RED, False),
        ('<text y="99" font-size="140" font-weight="bold" fill="red">█I</text>', (30, 50), RED, False),
    ],
)  # fmt: skip
def test_it_looks_as_in_a_browser(probe, inside, place, expected, is_vector):
    icon(probe, inside)
    color, stayed_vector = printed(probe)
    assert color(*place) == pytest.approx(expected, abs=2) and stayed_vector == is_vector


def test_a_rasterised_icon_is_recoloured_and_held_once(probe):
    probe.cards(12)
    icon(probe, GRADIENT, ', color="red", recolor={"#f00"="blue"}')
    color, _ = printed(probe)
    assert (color(10, 50), color(90, 50)) == (BLUE, RED)
    assert probe.pdf().data.count(b"/Image") == 1


@pytest.mark.parametrize(
    "sheet",
    [
        '<symbol id="coin" viewBox="5 5 2 2"><rect x="5" y="5" width="2" height="2"/></symbol>',
        '<g fill="red" transform="translate(130)" display="none"><rect id="coin" width="4" height="4"/></g>',
        '<defs><rect id="r" width="4" height="4" fill="red"/></defs><use id="coin" href="#r" x="9"/>',
    ],
)  # fmt: skip
def test_one_element_fills_the_box(probe, sheet):
    icon(probe, sheet + BOX.format('fill="blue"'), ', color="red"', "a#coin")
    color, is_vector = printed(probe)
    assert color(3, 3) == color(97, 97) == RED and is_vector
    icon(probe, sheet, name="a#coim")
    assert "did you mean 'coin'" in probe.refusal()


def test_a_picture_in_the_workspace_may_be_linked(probe):
    icon(probe, '<image width="100" height="100" xlink:href="../my%20art.png"/>')
    Image.new("RGB", (9, 9), "red").save(probe.root / "templates/my art.png")
    assert printed(probe)[0](50, 50) == RED


@pytest.mark.parametrize("tag", ["image", "feImage", "use"])
def test_no_file_outside_is_read(probe, tmp_path, tag):
    Image.new("RGB", (9, 9), "red").save(secret := tmp_path / "secret.png")
    for link in (secret, secret.as_uri(), "../../../secret.png", "..%2F..%2F..%2Fsecret.png"):
        icon(probe, f'<{tag} width="100" height="100" xlink:href="{link}"/>')
        line = probe.refusal()
        assert "outside the workspace" in line or "another file" in line


def test_nor_by_a_link_that_only_begins_like_an_inner_one(probe, tmp_path):
    (tmp_path / "#").mkdir()
    Image.new("RGB", (9, 9), "red").save(tmp_path / "secret.png")
    for link in ("#/../secret.png", "data:/../secret.png"):
        icon(probe, f'<image width="100" height="100" href="{link}"/>')
        assert "bad-art" in probe.refusal()


def test_nor_by_an_svg_within_an_svg(probe, tmp_path):
    Image.new("RGB", (9, 9), "red").save(secret := tmp_path / "secret.png")
    inner = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><rect width="9" height="9" '
        f'fill="blue"/><image width="9" height="9" href="{secret}"/></svg>'
    )
    link = f"data:image/svg+xml;base64,{base64.b64encode(inner.encode()).decode()}"
    icon(probe, f'<image width="100" height="100" href="{link}"/>')
    assert printed(probe)[0](50, 50) == BLUE


def test_nothing_is_fetched(probe):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a"
        icon(probe, f'<image width="9" height="9" href="{url}"/>')
        assert "outside the workspace" in probe.refusal()
        icon(probe, f"<style>@import url({url});</style>" + BOX.format('fill="red"'))
        assert printed(probe)[0](50, 50) == RED
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("css", ["@media all{" * 3000, "g " * 500 + "{fill:red}"], ids=len)
def test_endless_css_is_refused(probe, css):
    icon(probe, f"<style>{css}</style>")
    assert "a.svg: its CSS is nested too deeply" in probe.refusal()


def test_a_path_of_megabytes_prints_as_a_picture(probe):
    icon(probe, '<path fill="red" d="M0 0' + " h0.0005000" * 100_000 + 'V100H0z"/>')
    color, is_vector = printed(probe)
    assert (color(25, 50), color(75, 50), is_vector) == (RED, WHITE, False)


def test_a_path_that_would_take_hours_is_refused(probe, monkeypatch):
    monkeypatch.setattr("cardforge.printing.svg.painting._MOST_SECONDS", 0.1)
    icon(probe, '<path d="M0 0' + "L0 0L99 99L99 0L0 99" * 100_000 + '"/>')
    assert "a.svg: cannot be drawn: its paths are past the limit" in probe.refusal()


def test_copies_of_copies_are_refused_uncounted(probe):
    levels = "".join(f'<g id="g{n + 1}">' + f'<use href="#g{n}"/>' * 10 + "</g>" for n in range(9))
    icon(probe, '<rect id="g0" width="1" height="1"/>' + levels)
    assert "past the limit of 200,000 elements" in probe.refusal()


@pytest.mark.parametrize(
    ("inside", "warning"),
    [
        ('<text y="50" font-family="Papyrus">Hi</text>', "has text in Papyrus"),
        ('<text y="50" style="font:bold 9px \'Old Oak\'">Hi</text>', "has text in Old Oak"),
        ('<text y="50">aሀ</text>', "has 'ሀ', which prints as boxes"),
        (BOX.format('style="clip-path:circle(9px)"'), "uses 'clip-path:circle(9px)'"),
        ('<rect width="9" height="9"><set attributeName="x" to="9"/></rect>', "uses animation"),
        ("<style>@import 'a.css';</style><foreignObject/>", "uses @import"),
    ],
)
def test_what_may_look_different_is_named(probe, inside, warning):
    icon(probe, inside)
    assert warning in probe("print", "probe").stderr
    assert warning in probe("check", "probe").stdout


def test_a_damaged_cache_only_costs_time(probe, tmp_path, monkeypatch):
    monkeypatch.setenv("CARDFORGE_CACHE", str(cache := tmp_path / "cache"))
    icon(probe, BOX.format('fill="red"'))
    before = probe.pdf().data
    [file] = cache.glob("svg/*")
    file.write_bytes(file.read_bytes().replace(b"ff0000", b"00ff00"))
    assert probe.pdf().data == before
