"""Fixtures that run cardforge as its users do: through the command line, in a real workspace."""

import gc
import getpass
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from subprocess import PIPE

import pytest
from click.testing import CliRunner
from hypothesis import settings

from cardforge.cli import cli
from cardforge.model.change import StoredFile
from cardforge.model.game_file import parse_game
from cardforge.store.content.folder import format_file

CHECKOUT = Path(__file__).parent.parent

# Apart from the user's own, but lasting: the German lexicon takes seconds to build.
_CACHE = Path(tempfile.gettempdir(), f"cardforge-tests-{getpass.getuser()}")
os.environ.setdefault("CARDFORGE_CACHE", str(_CACHE))
os.environ["CARDFORGE_THESAURI"] = str(CHECKOUT / "tests")  # The system's would change results.
os.environ["CARDFORGE_EMOJI_FONT"] = "none"  # So would its emoji.

gc.set_threshold(200_000)  # As in the real command, whose `main` these tests bypass.

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Three balanced cards: card, split, mode, points, category.
SMALL_DECK = [
    (1, "snow|man", "draw", 1, "weather"),
    (1, "juggler", "pantomime", 2, "circus"),
    (1, "ear|worm", "explain", 4, "music"),
    (1, "piece of cake", "draw", 5, "sayings"),
    (2, "birth|day", "explain", 1, "family"),
    (2, "light|house", "draw", 2, "sea"),
    (2, "sleep|walker", "pantomime", 4, "home"),
    (2, "time travel", "explain", 5, "science"),
    (3, "penguin", "pantomime", 1, "animals"),
    (3, "home|work", "explain", 2, "school"),
    (3, "couch potato", "draw", 4, "sayings"),
    (3, "stage fright", "pantomime", 5, "circus"),
]


class Forge:
    """A workspace, and the command line pointed at it."""

    def __init__(self, root):
        self.root = root

    def __call__(self, *arguments, exit_code=0, input=None):
        """Runs a command in this process. Pass exit_code=None to accept any."""
        arguments = ["-C", str(self.root), *map(str, arguments)]
        result = CliRunner().invoke(
            cli, arguments, input=input, catch_exceptions=False, prog_name="cardforge"
        )
        assert exit_code in (None, result.exit_code), result.output
        return result

    def json(self, *arguments, exit_code=0):
        return json.loads(self(*arguments, "--format", "json", exit_code=exit_code).stdout)

    def refused(self, *arguments):
        """The message of a command that must exit 2."""
        return self(*arguments, exit_code=2).stderr

    def column(self, deck, name):
        return [row[name] for row in self.json("list", deck)]

    def files(self):
        """The bytes of everything under content/."""
        found = sorted((self.root / "content").rglob("*"))
        return {file.relative_to(self.root): file.read_bytes() for file in found if file.is_file()}

    def start(self, *arguments, prelude="", **options):
        """Starts a command in a process of its own, after the Python code `prelude`."""
        program = f"{prelude}\nfrom cardforge.cli import main; main()"
        command = [sys.executable, "-c", program, "-C", self.root, *map(str, arguments)]
        return subprocess.Popen(command, stdout=PIPE, stderr=PIPE, encoding="utf-8", **options)

    def file(self, deck, game="activity"):
        return self.root / "content" / game / f"{deck}.csv"

    def retype(self, deck, old, new):
        """Edits a deck's file from outside."""
        text = self.file(deck).read_text("utf-8")
        assert old in text
        self.file(deck).write_text(text.replace(old, new, 1), "utf-8", newline="\n")

    def write_terms(self, deck, terms, language="en"):
        """Makes or replaces a four-term deck from (card, split, mode, points[, category])."""
        game_file = self.root / "content/activity/game.toml"
        if f"[decks.{deck}]" not in game_file.read_text("utf-8"):
            with game_file.open("a", encoding="utf-8", newline="\n") as file:
                file.write(f'\n[decks.{deck}]\nkind = "terms"\nlanguage = "{language}"\n')
        spec = parse_game("activity", game_file.read_text("utf-8")).specs[deck]
        rows = {}
        for number, values in enumerate(terms, 1):
            row = dict(zip(("card", "split", "mode", "points", "category"), values, strict=False))
            rows[number] = {"id": f"t{number}", "term": row["split"].replace("|", ""), **row}
        data = format_file(spec.path, StoredFile(spec.kind.columns, rows))
        self.file(deck).write_bytes(data)


def copy_of_the_shipped_games(root):
    for folder in ("content", "templates"):
        shutil.copytree(CHECKOUT / folder, root / folder, copy_function=shutil.copyfile)
    return Forge(root)


def small_workspace(root):
    forge = copy_of_the_shipped_games(root)
    game_file = root / "content/activity/game.toml"
    game_file.write_text(game_file.read_text("utf-8").split("\n[decks.")[0], "utf-8", newline="\n")
    for file in game_file.parent.glob("*.csv"):
        file.unlink()
    forge.write_terms("small", SMALL_DECK)
    return forge


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path):
    monkeypatch.delenv("CARDFORGE_DB", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def shipped(tmp_path):
    """A workspace with both games whole."""
    return copy_of_the_shipped_games(tmp_path / "shipped")


@pytest.fixture
def forge(tmp_path):
    """A quick workspace: Everest, and Activity with only the three cards of the deck `small`."""
    return small_workspace(tmp_path / "workspace")
