"""Makes docs/images/play-*.png from real games in tmux, and report.png.

Usage: python tools/screen_pictures.py DejaVuSansMono.ttf DejaVuSansMono-Bold.ttf
The phone's and the report's pictures need Playwright and Chromium.
"""

import io
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from prompt_toolkit.formatted_text import ANSI, to_formatted_text
from prompt_toolkit.formatted_text.utils import split_lines

IMAGES = Path(__file__).parent.parent / "docs" / "images"
COLUMNS, ROWS = 80, 24
FONT_SIZE, CELL_WIDTH, CELL_HEIGHT, MARGIN = 30, 18, 35, 28
PAPER, INK = (24, 28, 38), (222, 226, 234)
COLORS = {
    "black": (118, 128, 148),
    "red": (255, 116, 116),
    "green": (118, 208, 140),
    "yellow": (244, 202, 98),
    "blue": (116, 170, 255),
    "magenta": (214, 150, 246),
    "cyan": (104, 210, 224),
}

# Each game's options, the script that brings it to the moment, and the keys pressed then.
# A change to the decks or the board may call for another seed and script.
SCENES = {
    "activity": (
        "--players Ann,Ben,Cy,Dee --seed 40",
        "perform 4; guessed Cy; perform 3; guessed Ben; end; perform 2; guessed Dee; perform 4;"
        "guessed Ann; end; perform 1; guessed Ann; perform 3; guessed Ben Dee; end; perform 4;"
        "guessed Ann; perform 2; guessed Cy; end; perform 3; guessed Dee; end;"
        "perform 1; wait 8; guessed Cy; perform 3; wait 12; guessed Ann Dee; perform 4; wait 3",
        ["p"],
    ),
    "everest": (
        "--players Ann,Ben,Cy --seed 57",
        "move 3; draw; move 1; pass; pass; move 2; pay; move 1; move 1; pay; move 1; pay; move 2;"
        "pass; move 3; pass; move 1; draw; move 2; pay; pass; move 2; move 3; pass; pass; move 4",
        ["Down", "Up"],
    ),
}
_TERM, _PLAYER = '.term[data-number="{}"] button', '#players [data-number="{}"]'
PHONE_TAPS = (
    ["#look"],
    [_TERM.format(1), _PLAYER.format(2), _TERM.format(3)],
    [_PLAYER.format(0), "[data-verb=end]", "[data-verb=end]", f"{_TERM.format(3)}[data-verb=easy]"],
)


@contextmanager
def resumed(game: str, options: str, script: str, *more: str) -> Iterator[Callable[..., str]]:
    """The game on a screen, after the script. Gives the way to talk to its tmux."""
    with tempfile.TemporaryDirectory() as folder:
        cardforge = [sys.executable, "-m", "cardforge", "-C", folder]
        subprocess.run([*cardforge, "init", folder], check=True)
        play = [*cardforge, "play", game, *options.split(), "--script", "-"]
        subprocess.run(play, input=script.replace(";", "\n"), text=True, check=True)

        def tmux(*arguments: str) -> str:
            command = ["tmux", "-u", "-f", "/dev/null", "-S", f"{folder}/tmux", *arguments]
            return subprocess.run(command, capture_output=True, text=True, check=True).stdout

        tmux(
            "new", "-d", "-x", str(COLUMNS), "-y", str(ROWS), *cardforge, "play", "--resume", *more
        )
        try:
            while "undo" not in tmux("capture-pane", "-p"):
                time.sleep(0.2)
            yield tmux
        finally:
            tmux("kill-session")


def capture(game: str, options: str, script: str, keys: list[str]) -> str:
    with resumed(game, options, script) as tmux:
        for key in keys:
            tmux("send-keys", key)
            time.sleep(0.5)
        return tmux("capture-pane", "-p", "-e")


def phone() -> Image.Image:
    """Three moments side by side."""
    from playwright.sync_api import sync_playwright

    options, script, _ = SCENES["activity"]
    script = script.rpartition("end;")[0] + "end"
    with (
        resumed("activity", options, script, "--phone", "--host", "127.0.0.1") as tmux,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 390, "height": 760}, device_scale_factor=1.2)
        page.goto(re.findall(r"http://\S+", tmux("capture-pane", "-p"))[0])
        shots = []
        for taps in PHONE_TAPS:
            for selector in taps:
                page.click(selector)
                page.wait_for_timeout(2_000)
            shots.append(Image.open(io.BytesIO(page.screenshot())))
    width, height = shots[0].size
    image = Image.new("RGB", (len(shots) * (width + MARGIN) - MARGIN, height), "white")
    for index, shot in enumerate(shots):
        image.paste(shot, (index * (width + MARGIN), 0))
    return image


def report() -> Image.Image:
    """The report's panel of the standard mountain."""
    from playwright.sync_api import sync_playwright

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        file = Path(folder, "report.html")
        cardforge = [sys.executable, "-m", "cardforge", "-C", folder]
        subprocess.run([*cardforge, "init", folder, "--games", "everest"], check=True)
        subprocess.run([*cardforge, "report", "--deck", "everest-board", "-o", file], check=True)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 1000})
        page.goto(file.as_uri())
        return Image.open(io.BytesIO(page.locator("#mountain .panel").first.screenshot()))


def draw(screen: str, font_files: list[str]) -> Image.Image:
    regular, bold = (ImageFont.truetype(file, FONT_SIZE) for file in font_files)
    size = COLUMNS * CELL_WIDTH + 2 * MARGIN, ROWS * CELL_HEIGHT + 2 * MARGIN
    image = Image.new("RGB", size, PAPER)
    pen = ImageDraw.Draw(image)
    for row, line in enumerate(split_lines(to_formatted_text(ANSI(screen)))):
        cells = ((style, letter) for style, text in line for letter in text)
        for column, (style, letter) in enumerate(cells):
            color = next((color for name, color in COLORS.items() if name in style), INK)
            x, y = MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT
            if "reverse" in style:
                pen.rectangle((x, y, x + CELL_WIDTH, y + CELL_HEIGHT), color)
                color = PAPER
            # The bold face lacks the box-drawing letters.
            pen.text((x, y), letter, color, bold if "bold" in style and letter < "─" else regular)
    return image


if __name__ == "__main__":
    for name, scene in SCENES.items():
        picture = draw(capture(name, *scene), sys.argv[1:3])
        picture.quantize(128).save(IMAGES / f"play-{name}.png", optimize=True)
    phone().quantize(256, Image.Quantize.FASTOCTREE).save(IMAGES / "play-phone.png", optimize=True)
    report().quantize(256, Image.Quantize.FASTOCTREE).save(IMAGES / "report.png", optimize=True)
