"""Times whole processes side by side, and prints the tables of docs/benchmarks.md.

Needs Linux or macOS, and `pip install -e ".[bench]"`.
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
from pathlib import Path
from statistics import median
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
CARDFORGE = Path(sys.executable).with_name("cardforge")
TYPST = (sys.executable, HERE / "peers/typst_deck.py")
DECK = "bench"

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
            pdfs = [self.folder / f"{name}.pdf" for name in ("ours", "typst", "protograf")]
            commands = (*cardforge, "print", DECK, "-o", pdfs[0]), (*TYPST, terms, pdfs[1])
            ours, typst = costs = side_by_side(commands, self.options.runs)
            if cards == 550 and self.options.protograf:
                peer = self.options.protograf, HERE / "peers/protograf_deck.py"
                costs.append(measure((*peer, terms, pdfs[2])))
            for tool, cost, pdf in zip(
                ("cardforge", "Typst", "protograf"), costs, pdfs, strict=False
            ):
                yield f"{cards:,}", tool, *cost.cells(), f"{pdf.stat().st_size / 1e6:.2f}"
            ratio = ours.cpu / typst.cpu
            self.targets.append(
                (
                    f"`print`, {cards:,} cards",
                    f"{target:.0%} of Typst's CPU time" + "; under 150 MB" * (cards > 550),
                    f"{ratio:.0%}",
                    verdict(ratio, target, ours.memory, most_memory),
                )
            )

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
            size = sum(path.stat().st_size for path in folder.iterdir())
            yield "550", tool, *cost.cells(), f"{size / 1e6:.0f}"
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
    "images": ("PNG cards at 300 dpi", Bench.images),
    "start": ("Starting", Bench.start),
    "edit": ("Importing, dealing and checking", Bench.editing),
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
        "--protograf",
        metavar="PYTHON",
        default=sys.executable if installed("protograf") else None,
        help="a Python that has protograf, if not this one",
    )
    options = parser.parse_args()
    options.parts = options.parts or list(PARTS)
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}; choose from {', '.join(PARTS)}")
    if {"print", "images"} & set(options.parts) and not installed("typst"):
        parser.error('Typst is missing; run pip install -e ".[bench]"')
    return options


def installed(package: str) -> str | None:
    try:
        return version(package)
    except PackageNotFoundError:
        return None


def main() -> None:
    options = parse_options()
    # As pip does on installing; with PYTHONDONTWRITEBYTECODE a checkout is compiled at every start.
    measure((sys.executable, "-m", "compileall", "-q", HERE.parent / "cardforge"))
    print(
        f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores; "
        f"Python {platform.python_version()}, Typst {installed('typst')}; "
        f"medians of {options.runs} runs."
    )
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options)
        for title, part in map(PARTS.__getitem__, options.parts):
            print_table(title, part(bench))
    if bench.targets:
        print_table("Targets", iter([("Work", "At most", "Measured", ""), *bench.targets]))


if __name__ == "__main__":
    main()
