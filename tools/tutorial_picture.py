"""Makes the tutorial's picture by following the tutorial: python tools/tutorial_picture.py"""

import re
import shlex
import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from readme_pictures import CHECKOUT, TABLE, card, cardforge, on_the_table, save

with TemporaryDirectory() as folder, chdir(folder):
    workspace = Path(folder)
    for name in ("content", "templates"):
        shutil.copytree(CHECKOUT / name, workspace / name)
    tutorial = (CHECKOUT / "docs/tutorial.md").read_text("utf-8")
    for name, content in re.findall(r"^```csv file=(\S+)\n(.*?)```", tutorial, re.M | re.S):
        (workspace / name).write_text(content, "utf-8")
    for command in re.findall(r"^\$ cardforge ((?:new|set) .*)", tutorial, re.M):
        cardforge(workspace, *shlex.split(command))
    cards = on_the_table([[card(workspace, "camp", n, "front") for n in (1, 15, 19)]], radius=14)
    cardforge(workspace, "images", "tokens", "--cards", "1,25", "--dpi", "122", "-o", "tokens")
    picture = Image.new("RGB", (cards.width + 152, cards.height), TABLE)
    picture.paste(cards)
    for number, y in (("001", 107), ("025", 259)):
        with Image.open(f"tokens/tokens-{number}.png") as token:
            picture.paste(token, (cards.width, y), token)
    save(picture, "camp.png")
