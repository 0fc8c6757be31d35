"""Times whole processes side by side, and prints the tables of docs/benchmarks.md.

Needs Linux or macOS, and `pip install ".[bench]"`.
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path

import refusals
from measuring import Command, Row, measure, megabytes, middle, side_by_side

HERE = Path(__file__).resolve().parent
CARDFORGE = Path(sys.executable).with_name("cardforge")
TYPST = (sys.executable, HERE / "peers/typst_deck.py")
PROTOGRAF = "protograf==0.6.0"
DECK = "bench"
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
# Game, bot, games and cores.
SIMULATIONS = (
    ("everest", "random", 5_000, 1),
    ("everest", "greedy", 5_000, 1),
    ("everest", "greedy", 20_000, CORES),
    ("everest", "planner", 100, 1),
    ("activity", "", 2_000, 1),
)


class Bench:
    def __init__(self, folder: Path, options: argparse.Namespace) -> None:
        self.folder = folder
        self.options = options

    def printing(self) -> Iterator[Row]:
        yield "Cards", "Tool", "CPU s", "Wall s", "Peak MB", "PDF MB", "Speed, CPU", "Speed, wall"
        for cards in (550, 5_500):
            cardforge, terms = self._dealt_deck(cards)
            pdfs = [self.folder / f"{name}.pdf" for name in ("ours", "typst")]
            commands = (*cardforge, "print", DECK, "-o", pdfs[0]), (*TYPST, terms, pdfs[1])
            costs = side_by_side(commands, self.options.runs)
            for tool, cost, pdf in zip(("cardforge", "Typst"), costs, pdfs, strict=True):
                yield f"{cards:,}", tool, *cost.cells(), megabytes(pdf), *cost.speeds(costs[1])

    def rules_text(self) -> Iterator[Row]:
        yield "Cards", "CPU s", "Wall s", "Peak MB", "PDF MB"
        for cards in (550, 5_500):
            root, pdf = self._workspace(), self.folder / "rules.pdf"
            measure((sys.executable, HERE / "make_spells.py", cards, root))
            command = CARDFORGE, "-C", root, "print", "spells", "-o", pdf
            [cost] = side_by_side([command], self.options.runs)
            yield f"{cards:,}", *cost.cells(), megabytes(pdf)

    def protograf(self) -> Iterator[Row]:
        yield "Cards", "Tool", "CPU s", "Wall s", "Peak MB", "PDF MB"
        if not (python := self.options.protograf or self._install_protograf()):
            print("protograf needs Python 3.13 and did not install; skipped", file=sys.stderr)
            return
        (_, terms), pdf = self._dealt_deck(550), self.folder / "protograf.pdf"
        cost = measure((python, HERE / "peers/protograf_deck.py", terms, pdf))
        yield "550", "protograf", *cost.cells(), megabytes(pdf)

    def images(self) -> Iterator[Row]:
        yield "Cards", "Tool", "CPU s", "Wall s", "Peak MB", "PNGs MB", "Speed, CPU", "Speed, wall"
        cardforge, terms = self._dealt_deck(550)
        folders = [Path(tempfile.mkdtemp(dir=self.folder)) for _ in range(2)]
        commands = (
            (*cardforge, "images", DECK, "-o", folders[0]),
            (*TYPST, terms, folders[1] / "{0p}.png"),
        )
        costs = side_by_side(commands, self.options.runs)
        for tool, cost, folder in zip(("cardforge", "Typst"), costs, folders, strict=True):
            yield "550", tool, *cost.cells(), megabytes(*folder.iterdir()), *cost.speeds(costs[1])

    def start(self) -> Iterator[Row]:
        yield "Command", "CPU ms", "Wall ms"
        commands = (CARDFORGE, "--help"), (sys.executable, "-c", "import click")
        costs = side_by_side(commands, 5 * self.options.runs)
        for name, cost in zip(("cardforge --help", 'python -c "import click"'), costs, strict=True):
            yield f"`{name}`", f"{cost.cpu * 1000:.0f}", f"{cost.wall * 1000:.0f}"

    def editing(self) -> Iterator[Row]:
        yield "Terms", "Command", "CPU s", "Wall s", "Peak MB"
        for count in self.options.terms:
            terms = self._terms(count, self.folder / "pool.csv", "--pool")
            steps = ("import", DECK, terms, "--lang", "en"), ("deal", DECK), ("check", DECK)
            rounds = []
            for _ in range(self.options.runs if count < 100_000 else 1):
                cardforge = self._ready()
                # Made-up terms have look-alikes, for which `check` exits with 1.
                rounds.append([measure((*cardforge, *step), accepted=(0, 1)) for step in steps])
            for step, costs in zip(steps, zip(*rounds, strict=True), strict=True):
                yield f"{count:,}", f"`{step[0]}`", *middle(costs).cells()

    def german(self) -> Iterator[Row]:
        yield "Terms", "The list has", "Ends", "CPU s", "Wall s", "Peak MB"
        lists = {
            ("every field", "in the pool"): ("--pool",),
            ("every field", "on cards"): (),
            ("bare words", "on cards"): ("--bare",),
        }
        for count in (200, *self.options.terms[-2:]):  # The first only fills the lexicon's cache.
            files = [
                self._terms(count, self.folder / f"german-{place}.csv", "--german", *flags)
                for place, flags in enumerate(lists.values())
            ]
            rounds = [
                [measure((*self._ready(), "import", DECK, file, "--lang", "de")) for file in files]
                for _ in range(self.options.runs if 200 < count < 100_000 else 1)
            ]
            if count > 200:
                for names, costs in zip(lists, zip(*rounds, strict=True), strict=True):
                    yield f"{count:,}", *names, *middle(costs).cells()

    def one_row(self) -> Iterator[Row]:
        yield "Command", "CPU s", "Wall s", "Peak MB"
        cardforge, _ = self._dealt_deck(5_500)
        listing = *cardforge, "list", DECK, "id:t7"
        # Two values in turn, so that each run has something to change.
        settings = [(*cardforge, "set", DECK, "id:t7", f"points={each}") for each in (1, 2)]
        listed, *changed = side_by_side([listing, *settings], self.options.runs)
        yield "`list`", *listed.cells()
        yield "`set`", *middle(changed).cells()

    def stored_games(self) -> Iterator[Row]:
        yield "Command", "CPU s", "Against", "CPU s", "Times as long"
        cardforge, file = self._ready(), self.folder / "games.json"
        measure((sys.executable, HERE / "make_games.py", 2_000, file))
        measure((*cardforge, "playtests", "import", file))
        start = "activity", "--script", os.devnull
        for names, more in ((("playtests", "decks"), ()), (("play --focus", "play"), start)):
            commands = [(*cardforge, *name.split(), *more) for name in names]
            slow, quick = side_by_side(commands, self.options.runs)
            cells = f"`{names[0]}`", f"{slow.cpu:.2f}", f"`{names[1]}`", f"{quick.cpu:.2f}"
            yield *cells, f"{slow.cpu / quick.cpu:.1f}"

    def refusing(self) -> Iterator[Row]:
        yield "The worst by", "Files", "File", "CPU s", "Wall s", "Peak MB"
        cardforge, costs = self._ready(), {}
        for file in refusals.write_all(Path(tempfile.mkdtemp(dir=self.folder))):
            command = *cardforge, "import", DECK, file, "--lang", "en"
            costs[file.name] = measure(command, accepted=(2,))
            file.unlink()
        for name, root, words in refusals.workspace_cases(Path(tempfile.mkdtemp(dir=self.folder))):
            costs[name] = measure((CARDFORGE, "-C", root, *words), accepted=(1, 2))
        for measured in ("wall", "memory"):
            name = max(costs, key=lambda each: getattr(costs[each], measured))
            yield measured, str(len(costs)), name, *costs[name].cells()

    def simulating(self) -> Iterator[Row]:
        yield "Game", "Bot", "Games", "Cores", "CPU s", "Wall s", "Games a second"
        cardforge = self._ready()
        for game, bot, games, cores in SIMULATIONS:
            flags = (
                "--games",
                games,
                "--players",
                4,
                "--jobs",
                cores,
                *(("--bot", bot) if bot else ()),
            )
            [cost] = side_by_side([(*cardforge, "simulate", game, *flags)], self.options.runs)
            cpu, wall, _ = cost.cells()
            yield game, bot, f"{games:,}", str(cores), cpu, wall, f"{games / cost.wall:,.0f}"

    def _install_protograf(self) -> Path | None:
        """In an environment of its own: it pins many packages, one of them under the AGPL."""
        base = sys.executable if sys.version_info >= (3, 13) else shutil.which("python3.13")
        python = self.folder / "protograf/bin/python"
        steps: list[Command] = [
            (base, "-m", "venv", python.parent.parent),
            (python, "-m", "pip", "install", PROTOGRAF),
        ]
        runs = (subprocess.run(list(map(str, step)), capture_output=True) for step in steps)
        return python if base and not any(run.returncode for run in runs) else None

    def _workspace(self) -> Path:
        root = Path(tempfile.mkdtemp(dir=self.folder))
        for name in ("content", "templates"):
            shutil.copytree(HERE.parent / name, root / name)
        return root

    def _ready(self) -> Command:
        """cardforge in a new workspace whose database is made."""
        cardforge = CARDFORGE, "-C", self._workspace()
        measure((*cardforge, "decks"))
        return cardforge

    def _terms(self, count: int, path: Path, *flags: str) -> Path:
        measure((sys.executable, HERE / "make_terms.py", count, path, *flags))
        return path

    def _dealt_deck(self, cards: int) -> tuple[Command, Path]:
        root = self._workspace()
        with (root / "content/activity/game.toml").open("a", encoding="utf-8") as file:
            file.write(f'\n[decks.{DECK}]\nkind = "terms"\nlanguage = "en"\n')
        terms = self._terms(4 * cards, root / f"content/activity/{DECK}.csv", "--dealt")
        return (CARDFORGE, "-C", root), terms


PARTS: dict[str, tuple[str, Callable[[Bench], Iterator[Row]]]] = {
    "print": ("A PDF of fronts and backs", Bench.printing),
    "rules": ("Cards with rules text and inline icons", Bench.rules_text),
    "protograf": ("The same PDF from protograf", Bench.protograf),
    "images": ("PNG cards at 300 dpi", Bench.images),
    "start": ("Starting", Bench.start),
    "edit": ("Importing, dealing and checking", Bench.editing),
    "german": ("Importing German", Bench.german),
    "row": ("One row among 22,000", Bench.one_row),
    "games": ("With 2,000 stored games of three turns", Bench.stored_games),
    "refuse": ("Refusing files past the limits", Bench.refusing),
    "simulate": ("Bot games", Bench.simulating),
}


def print_table(title: str, rows: Iterator[Row]) -> None:
    header = next(rows)
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--runs", type=int, default=5, help="runs to take the median of")
    parser.add_argument(
        "--terms", type=int, nargs="+", default=[2_200, 22_000, 220_000], help="sizes for `edit`"
    )
    parser.add_argument(
        "--protograf", metavar="PYTHON", help="a Python that has protograf, to spare installing it"
    )
    options = parser.parse_args()
    options.parts = options.parts or list(PARTS)
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}; choose from {', '.join(PARTS)}")
    if {"print", "images"} & set(options.parts) and not installed("typst"):
        parser.error('Typst is missing; run pip install ".[bench]"')
    return options


def installed(package: str) -> str | None:
    try:
        return version(package)
    except PackageNotFoundError:
        return None


def main() -> None:
    options = parse_options()
    # As pip does on installing; with PYTHONDONTWRITEBYTECODE a checkout is compiled at every start.
    package = find_spec("cardforge") or sys.exit('cardforge is missing; run pip install ".[bench]"')
    measure((sys.executable, "-m", "compileall", "-q", Path(str(package.origin)).parent))
    print(
        f"{platform.system()} on {platform.machine()}, {CORES} cores; "
        f"Python {platform.python_version()}, Typst {installed('typst')}; "
        f"medians of {options.runs} runs."
    )
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options)
        for title, part in map(PARTS.__getitem__, options.parts):
            print_table(title, part(bench))


if __name__ == "__main__":
    main()
