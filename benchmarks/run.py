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
import time
from collections.abc import Callable, Iterator, Sequence
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import NamedTuple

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

Command = Sequence[object]
Row = Sequence[str]


class Cost(NamedTuple):
    cpu: float
    """Seconds, with those of its child processes."""
    wall: float
    memory: float
    """Megabytes at the peak, in its largest process."""

    def cells(self) -> Row:
        return f"{self.cpu:.2f}", f"{self.wall:.2f}", f"{self.memory:.0f}"


def measure(command: Command, accepted: Sequence[int] = (0,)) -> Cost:
    # A child starts with its parent's peak memory, so this script imports nothing large.
    with tempfile.TemporaryFile() as messages:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdout=subprocess.DEVNULL, stderr=messages
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in accepted:
            messages.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{messages.read().decode()}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss * unit / 1e6)


def middle(costs: Sequence[Cost]) -> Cost:
    return Cost(*map(median, zip(*costs, strict=True)))


def side_by_side(commands: Sequence[Command], runs: int) -> list[Cost]:
    """In turns, so that a busy moment slows both."""
    rounds = [[measure(command) for command in commands] for _ in range(runs)]
    return [middle(costs) for costs in zip(*rounds, strict=True)]


def megabytes(*files: Path) -> str:
    return f"{sum(file.stat().st_size for file in files) / 1e6:.2f}"


def verdict(ratio: float, target: float, memory: float = 0, most_memory: float = 1) -> str:
    return "met" if ratio <= target and memory < most_memory else "**missed**"


class Bench:
    def __init__(self, folder: Path, options: argparse.Namespace) -> None:
        self.folder = folder
        self.options = options
        self.targets: list[Row] = []

    def printing(self) -> Iterator[Row]:
        yield "Cards", "Tool", "CPU s", "Wall s", "Peak MB", "PDF MB"
        for cards, target, most_memory in ((550, 1, 10_000), (5_500, 1 / 3, 150)):
            cardforge, terms = self._dealt_deck(cards)
            pdfs = [self.folder / f"{name}.pdf" for name in ("ours", "typst")]
            commands = (*cardforge, "print", DECK, "-o", pdfs[0]), (*TYPST, terms, pdfs[1])
            ours, typst = costs = side_by_side(commands, self.options.runs)
            for tool, cost, pdf in zip(("cardforge", "Typst"), costs, pdfs, strict=True):
                yield f"{cards:,}", tool, *cost.cells(), megabytes(pdf)
            ratio = ours.cpu / typst.cpu
            self.targets.append(
                (
                    f"`print`, {cards:,} cards",
                    f"{target:.0%} of Typst's CPU time" + "; under 150 MB" * (cards > 550),
                    f"{ratio:.0%}",
                    verdict(ratio, target, ours.memory, most_memory),
                )
            )

    def protograf(self) -> Iterator[Row]:
        yield "Cards", "Tool", "CPU s", "Wall s", "Peak MB", "PDF MB"
        if not (python := self.options.protograf or self._install_protograf()):
            print("protograf needs Python 3.13 and did not install; skipped", file=sys.stderr)
            return
        (_, terms), pdf = self._dealt_deck(550), self.folder / "protograf.pdf"
        cost = measure((python, HERE / "peers/protograf_deck.py", terms, pdf))
        yield "550", "protograf", *cost.cells(), megabytes(pdf)

    def images(self) -> Iterator[Row]:
        yield "Cards", "Tool", "CPU s", "Wall s", "Peak MB", "PNGs MB"
        cardforge, terms = self._dealt_deck(550)
        folders = [Path(tempfile.mkdtemp(dir=self.folder)) for _ in range(2)]
        commands = (
            (*cardforge, "images", DECK, "-o", folders[0]),
            (*TYPST, terms, folders[1] / "{0p}.png"),
        )
        ours, typst = costs = side_by_side(commands, self.options.runs)
        for tool, cost, folder in zip(("cardforge", "Typst"), costs, folders, strict=True):
            yield "550", tool, *cost.cells(), megabytes(*folder.iterdir())
        ratio = ours.wall / typst.wall
        target = "60% of Typst's wall time; under 200 MB"
        result = verdict(ratio, 0.6, ours.memory, 200)
        self.targets.append(("`images`, 550 cards", target, f"{ratio:.0%}", result))

    def start(self) -> Iterator[Row]:
        yield "Command", "CPU ms", "Wall ms"
        commands = (CARDFORGE, "--help"), (sys.executable, "-c", "import click")
        ours, click = costs = side_by_side(commands, 5 * self.options.runs)
        for name, cost in zip(("cardforge --help", 'python -c "import click"'), costs, strict=True):
            yield f"`{name}`", f"{cost.cpu * 1000:.0f}", f"{cost.wall * 1000:.0f}"
        ratio = ours.wall / click.wall
        target = "150% of importing click, in wall time"
        self.targets.append(("`--help`", target, f"{ratio:.0%}", verdict(ratio, 1.5)))

    def editing(self) -> Iterator[Row]:
        yield "Terms", "Command", "CPU s", "Wall s", "Peak MB"
        for count in self.options.terms:
            terms = self._terms(count, self.folder / "pool.csv")
            steps = ("import", DECK, terms, "--lang", "en"), ("deal", DECK), ("check", DECK)
            rounds = []
            for _ in range(self.options.runs if count < 100_000 else 1):
                cardforge = CARDFORGE, "-C", self._workspace()
                measure((*cardforge, "decks"))
                # Made-up terms have look-alikes, for which `check` exits with 1.
                rounds.append([measure((*cardforge, *step), accepted=(0, 1)) for step in steps])
            for step, costs in zip(steps, zip(*rounds, strict=True), strict=True):
                yield f"{count:,}", f"`{step[0]}`", *middle(costs).cells()

    def simulating(self) -> Iterator[Row]:
        yield "Game", "Bot", "Games", "Cores", "CPU s", "Wall s", "Games a second"
        cardforge = CARDFORGE, "-C", self._workspace()
        measure((*cardforge, "decks"))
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
    "protograf": ("The same PDF from protograf", Bench.protograf),
    "images": ("PNG cards at 300 dpi", Bench.images),
    "start": ("Starting", Bench.start),
    "edit": ("Importing, dealing and checking", Bench.editing),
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
    if bench.targets:
        print_table("Targets", iter([("Work", "At most", "Measured", "Verdict"), *bench.targets]))


if __name__ == "__main__":
    main()
