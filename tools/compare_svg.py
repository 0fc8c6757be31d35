"""Compares how SVG files print with how Chromium shows them.

    python tools/compare_svg.py OUTPUT_FOLDER FILES_A_FOLDER FOLDER...

Takes a seeded sample from each folder, prints one file a card, and rasterises the PDF with Poppler.
A file matches if under 0.5% of its area is visibly off. Those that do not are saved side by side.

Of 350 icons, 50 each from Twemoji, OpenMoji, Fluent Emoji, Lucide, Bootstrap Icons, Devicon and
flag-icons, 347 match; three differ along edges.
"""

import random
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image, ImageChops

from cardforge.model.errors import CardforgeError
from cardforge.printing.graphics.drawing import Box, Page, Picture
from cardforge.printing.pdf.document import write_pdf
from cardforge.printing.templates.assets import Assets

SIDE, COLUMNS = 240, 20
MILLIMETRES = SIDE / 300 * 25.4


def in_chromium(files: list[Path], folder: Path) -> list[Image.Image]:
    look = f"width:{SIDE}px;height:{SIDE}px;object-fit:contain;float:left"
    images = "".join(f'<img src="{file.as_uri()}" style="{look}">' for file in files)
    (folder / "all.html").write_text(f'<body style="margin:0;width:{SIDE * COLUMNS}px">{images}')
    window = f"--window-size={SIDE * COLUMNS},{SIDE * (len(files) // COLUMNS + 2)}"
    options = ["--headless", "--no-sandbox", "--disable-background-networking", window]
    shot = folder / "chromium.png"
    command = ["chromium", *options, f"--screenshot={shot}", (folder / "all.html").as_uri()]
    subprocess.run(command, check=True, capture_output=True)
    whole = Image.open(shot).convert("RGB")
    corners = ((at % COLUMNS * SIDE, at // COLUMNS * SIDE) for at in range(len(files)))
    return [whole.crop((x, y, x + SIDE, y + SIDE)) for x, y in corners]


def printed(files: list[Path], folder: Path) -> list[Image.Image]:
    assets, pages, pictures = Assets(folder / "templates"), [], 0
    for file in files:
        try:
            items = (assets.icon(file.stem).draw(Box(0, 0, MILLIMETRES, MILLIMETRES)),)
            pictures += isinstance(items[0].items[0].items[0], Picture)
        except CardforgeError as error:
            print("refused:", error)
            items = ()
        pages.append(Page(MILLIMETRES, MILLIMETRES, items))
    print(f"{pictures} of {len(files)} are rasterised")
    write_pdf(folder / "all.pdf", pages, "")
    size = ["-scale-to", str(2 * SIDE)]
    subprocess.run(["pdftoppm", *size, folder / "all.pdf", folder / "page"], check=True)
    return [Image.open(page).reduce(2) for page in sorted(folder.glob("page-*.ppm"))]


def share_off(one: Image.Image, other: Image.Image) -> float:
    difference = ImageChops.difference(one.reduce(4), other.reduce(4))
    worst = list(map(max, *(band.tobytes() for band in difference.split())))
    return sum(each > 48 for each in worst) / len(worst)


def main(output: str, count: str, *sources: str) -> None:
    folder = Path(output).resolve()
    (icons := folder / "templates/icons").mkdir(parents=True)
    files = []
    for source in sources:
        found = sorted(Path(source).rglob("*.svg"))
        for file in random.Random(1).sample(found, min(len(found), int(count))):
            files.append(shutil.copy(file, icons / f"{len(files)}-{file.name}"))
    matches = 0
    pairs = zip(files, printed(files, folder), in_chromium(files, folder), strict=True)
    for file, ours, right in pairs:
        if (off := share_off(ours, right)) < 0.005:
            matches += 1
            continue
        print(f"{file.name}: {off:.1%} off")
        both = Image.new("RGB", (2 * SIDE, SIDE))
        both.paste(ours)
        both.paste(right, (SIDE, 0))
        both.save(folder / f"off-{file.stem}.png")
    print(f"{matches} of {len(files)} match")


if __name__ == "__main__":
    main(*sys.argv[1:])
