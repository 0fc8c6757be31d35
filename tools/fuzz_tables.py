"""Fuzzes the parsers of tables, queries and game files: python tools/fuzz_tables.py SECONDS

Anything but a clear refusal is printed, once for each place in the code that raised it.
"""

import io
import random
import sys
import tempfile
import time
import traceback
import zipfile
from collections.abc import Callable
from pathlib import Path

from cardforge.actions.importing.plan import ImportPlanner
from cardforge.actions.new_game.plans import NewOptions, planned
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError
from cardforge.model.query import select
from cardforge.store.content.folder import parse_file, parse_game_file
from cardforge.tables.export import write_table
from cardforge.tables.read import ReadOptions, read_table
from cardforge.tables.readings.shapes import SHAPES
from cardforge.workspace import Workspace

CASES = Path(__file__).parent.parent / "tests/editing/cases"
MAPS = ("1=term", "*=term", "2=tags", "3=tags", "tag=", "2=points", "word=term", "1=")
TOKENS = [
    *(b"- ", b"# ", b"---", b"&a ", b"*a", b"<<: ", b"? ", b"easy", b"draw", b" (3)", b"|-|\n"),
    *(bytes([byte]) for byte in b"\",;\t\r\n|'#[]{}:=.+-~^*()\\ 019\x00\xff\xc3"),
    *(b"sep=", b"term", b"term2", b"word1", b"id", b"card", b"fingerprint", b"points", b"split"),
    *(b"null", b"true", b"1e999", b"9" * 30, b"\\ud800", b"..", b"\xef\xbb\xbf", b"\xff\xfe"),
    *("²٣İß\u2028".encode(), b"[]", b"{}", b'""', b"-1", b"nan", b"\r\n"),
]


def mangled(data: bytes, chance: random.Random) -> bytes:
    if data.startswith(b"PK") and chance.random() < 0.9:  # Inside, past the checksums.
        archive, file = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
        chosen = chance.choice(
            [n for n in archive.namelist() if "sheet" in n or "content" in n or "styles" in n]
        )
        with zipfile.ZipFile(file, "w") as copy:
            for name in archive.namelist():
                copy.writestr(
                    name,
                    mangled(archive.read(name), chance) if name == chosen else archive.read(name),
                )
        return file.getvalue()
    for _ in range(chance.randint(1, 5)):
        start = chance.randint(0, len(data))
        end = start + chance.choice((0, 0, 1, 1, 3, 8, 40, 400))
        borrowed = data[chance.randint(0, len(data)) :][: chance.randint(0, 60)]
        data = data[:start] + chance.choice([*TOKENS, b"", borrowed]) + data[end:]
    return data


def targets(deck: Deck, folder: Path) -> list[tuple[bytes, Callable[[bytes], object]]]:
    def importer(name: str) -> Callable[[bytes], object]:
        def parse(data: bytes) -> object:
            maps = random.sample(MAPS, random.choice((0, 0, 0, 1, 2)))
            shape, header = (
                random.choice((*SHAPES, *[None] * 4)),
                random.choice((None, None, True, False)),
            )
            options = ReadOptions("de", None, None, maps, shape, header)
            if random.random() < 0.2:
                return planned("game", data, name, NewOptions(options))
            table = read_table(data, name, deck.kind, options)
            return ImportPlanner(deck, table).plan(prune=True)

        return parse

    def query(data: bytes) -> object:
        return select(deck, [data.decode(errors="surrogateescape")])

    files = [folder / f"export.{ending}" for ending in ("csv", "tsv", "json", "xlsx")]
    for file in files:
        write_table(deck, file)
    content, game_file = Workspace(None).content_folder, f"{deck.spec.game}/game.toml"
    return [
        *((file.read_bytes(), importer(file.name)) for file in (*files, *CASES.glob("*.*"))),
        (b"cat#h\ndog#h\n1. fish (4)\n", importer("list.txt")),
        (b"term1,mode1,term2,term3,term4\na,draw,b,c,d\n", importer("cards.csv")),
        (b'[{"card": 1, "terms": ["a", {"term": "b"}]}]', importer("cards.json")),
        *((word, query) for word in (b"points:1..3", b"^~worm", b"copies:2", b"term:ear")),
        (files[0].read_bytes().replace(b",fing", b"\n"), lambda d: parse_file(deck.spec, d)),
        ((content.read(deck.spec.path) or b"")[:400], lambda d: parse_file(deck.spec, d)),
        (content.read(game_file) or b"", lambda data: parse_game_file(game_file, data)),
    ]


def main(seconds: float) -> int:
    catalog, chance, places, runs = Workspace(None).declared(), random.Random(), set(), 0
    decks = map(catalog.deck, ("activity-de", "everest-equipment", "everest-board"))
    with tempfile.TemporaryDirectory() as folder:
        every = [each for d in decks for each in targets(d.with_rows(d.rows[:4]), Path(folder))]
    while time.process_time() < seconds:
        sample, parse = chance.choice(every)
        data, runs = mangled(sample, chance), runs + 1
        try:
            parse(data)
        except CardforgeError:
            pass
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            if (place := f"{frame.filename}:{frame.lineno}") not in places:
                places.add(place)
                print(place, repr(error), data[:300])
    print(f"{runs:,} inputs, {len(places)} faults")
    return bool(places)


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1])))
