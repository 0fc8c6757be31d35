"""Files past the limits, which cardforge is to refuse within 2 seconds and 200 MB."""

import json
import shutil
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from pathlib import Path

_MEGABYTE = "x" * 1_000_000
_ROW = "bcdfghjkm,17,snowball fight,snow|ball fight,draw,3,weather,,,,\n"
_CELL = '<c r="{}{}" t="inlineStr"><is><t>{}</t></is></c>'
_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_BOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
_ODS_CELL = "<table:table-cell><text:p>x</text:p></table:table-cell>"

# In pieces, so that the process that measures stays small.
_TEXTS: dict[str, tuple[str, str, int, str]] = {
    "600,000 columns.csv": ("term", ",column", 600_000, "\ncat" + ",1" * 600_000 + "\n"),
    "45 MB cell.csv": ("term,points\n", _MEGABYTE, 45, ",1\n"),
    "45 MB cell of lines.csv": ('term,points\n"', ("some wörds " * 9 + "\n") * 9_000, 45, '",1\n'),
    "45 MB cell with an emoji.csv": ("term,points\n💡", _MEGABYTE, 45, ",1\n"),
    "45 MB cell of sentences.csv": ('term,points\n"💡', "Well, well. " * 80_000, 45, '",1\n'),
    "45 MB line.txt": ("", "some words " * 90_000, 45, "\n"),
    "45 MB cell.json": ('[{"term": "', _MEGABYTE, 45, '"}]'),
    "45 MB of blank lines.csv": ("term\n", "\n" * 1_000_000, 45, "cat\n"),
    "60 MB.csv": ("term\n", _MEGABYTE, 60, "\n"),
    "250,001 rows.csv": ("id,card,term,split,mode,points,category,a,b,c,d\n", _ROW, 250_001, ""),
    "5,000,000 rows.txt": ("", "cat\n" * 1000, 5_000, ""),
    "5,000,000 terms on a line.txt": ("", "cat," * 1000, 5_000, ""),
    "5,000,000 terms.json": ("[", '"cat",' * 1000, 5_000, '"dog"]'),
    "5,000,000 terms under a key.json": ('{"words": [', '"cat",' * 1000, 5_000, '"dog"]}'),
    "2,000,000 terms under a key.json": ('{"words": [', '"cat",' * 1000, 2_000, '"dog"]}'),
    "600,000 objects.json": ("[", '{"term": "cat", "mode": "draw", "points": 3},', 600_000, "{}]"),
    "600,000 terms.yaml": ("", "- cat\n", 600_000, ""),
    "300,000 terms.md": ("", "- cat\n", 300_000, ""),
}


def write_all(folder: Path) -> Iterator[Path]:
    for name, (start, piece, times, end) in _TEXTS.items():
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            file.writelines(chain([start], repeat(piece, times), [end]))
        yield folder / name
    with (folder / "45 MB cell in a code page.csv").open("w", encoding="cp1252") as file:
        file.writelines(chain(["term,points\n"], repeat("Käse " * 200_000, 45), [",1\n"]))
    yield Path(file.name)
    before, after = f'<row r="1">{_CELL.format("A", 1, "|")}</row>'.split("|")
    yield _xlsx(folder / "45 MB cell.xlsx", chain([before], repeat(_MEGABYTE, 45), [after]))
    rows = (f'<row r="{n}">{_CELL.format("A", n, "cat")}</row>' for n in range(1, 300_000))
    yield _xlsx(folder / "300,000 rows.xlsx", rows)
    yield _xlsx(
        folder / "far cell.xlsx", [f'<row r="999999">{_CELL.format("XFD", 999999, "x")}</row>']
    )
    row = f'<table:table-row table:number-rows-repeated="999999999">{_ODS_CELL}</table:table-row>'
    yield _zipped(
        folder / "repeated rows.ods", {"content.xml": [f"<table:table>{row}</table:table>"]}
    )


def workspace_cases(folder: Path) -> Iterator[tuple[str, Path, list[str | Path]]]:
    """Yields a name, a workspace, and the command that meets a backup, template or drawing."""
    manifest = {"cardforge-backup.json": [json.dumps({"format": 1, "database": 1})]}
    backups = {
        "backup of 700 MB.zip": {"templates/art.png": repeat(_MEGABYTE, 700)},
        "nested backup.zip": {"database/sheets.jsonl": ["[" * 1_000_000]},
    }
    for name, members in backups.items():
        yield name, folder / "restored", ["restore", _zipped(folder / name, manifest | members)]
    path = '<svg viewBox="0 0 9 9"><path d="M0 0' + "l1 2 -1-2" * 2_200_000 + '"/></svg>'
    templates = {
        "60 KB key.toml": ("activity-front.toml", "a." * 30_000 + "a = 1"),
        "20 MB path.svg": ("icons/shape-draw.svg", path),
    }
    for name, (file, text) in templates.items():
        workspace = folder / Path(name).stem
        for part in ("content", "templates"):
            shutil.copytree(Path(__file__).parent.parent / part, workspace / part)
        (workspace / "templates" / file).write_text(text, "utf-8")
        yield name, workspace, ["print", "activity-en"]


def _xlsx(path: Path, rows: Iterable[str]) -> Path:
    sheet = (
        f'<workbook xmlns="{_MAIN}" xmlns:r="{_LINKS}">'
        '<sheets><sheet name="a" sheetId="1" r:id="a"/></sheets></workbook>'
    )
    link = '<Relationships><Relationship Id="a" Target="{}" Type="{}"/></Relationships>'
    members: dict[str, Iterable[str]] = {
        "[Content_Types].xml": [
            f'<Types><Override PartName="/xl/workbook.xml" ContentType="{_BOOK}"/></Types>'
        ],
        "_rels/.rels": [link.format("xl/workbook.xml", f"{_LINKS}/officeDocument")],
        "xl/workbook.xml": [sheet],
        "xl/_rels/workbook.xml.rels": [link.format("worksheets/a.xml", f"{_LINKS}/worksheet")],
        "xl/worksheets/a.xml": chain(
            [f'<worksheet xmlns="{_MAIN}"><sheetData>'], rows, ["</sheetData></worksheet>"]
        ),
    }
    return _zipped(path, members)


def _zipped(path: Path, members: dict[str, Iterable[str]]) -> Path:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in members.items():
            with archive.open(name, "w") as member:
                member.writelines(map(str.encode, pieces))
    return path
