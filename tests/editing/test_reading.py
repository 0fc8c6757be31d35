"""Files as people save them give the same deck as a clean one; bad ones are named, row by row."""

import datetime
import io
import json
import unicodedata
import zipfile
from pathlib import Path

import pytest
from xlsxwriter import Workbook

FIELDS = ("term", "split", "mode", "points")
CLEAN = [
    ("Ohrwurm", "Ohr|wurm", "explain", 4),
    ("Fußballplatz", "Fuß|ball|platz", "draw", 2),
    ("Löwe", "Löwe", "pantomime", 1),
    ("Ende gut, alles gut", "Ende gut, alles gut", "explain", 5),
]
TERMS = [term for term, *_ in CLEAN]


def lines(separator=",", header=FIELDS, rows=CLEAN):
    def cell(value):
        return f'"{value}"' if separator in str(value) else str(value)

    return [separator.join(map(cell, row)) for row in (header, *rows)]


def text(separator=",", end="\n", **table):
    return end.join(lines(separator, **table)) + end


def xlsx(*sheets):
    file = io.BytesIO()
    with Workbook(file, {"default_date_format": "d/m"}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


def patched(workbook, *replacements):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            xml = old.read(name)
            for before, after in replacements:
                xml = xml.replace(before, after)
            new.writestr(name, xml)
    return file.getvalue()


def ods(rows):
    def cell(value):
        kind = f'"float" office:value="{value}"' if isinstance(value, int) else '"string"'
        shown = f"<text:p>{value}</text:p>"
        return f"<table:table-cell office:value-type={kind}>{shown}</table:table-cell>"

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest></manifest:manifest>")
        archive.writestr(
            "content.xml",
            "<office:document-content><office:body><office:spreadsheet>"
            f'<table:table table:name="Terms">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return file.getvalue()


def packed(member):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(member, "text")
    return file.getvalue()


def saved(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def imported(forge, name, content, *options, fields=FIELDS):
    forge("import", "new", saved(name, content), "--lang", "de", *options)
    return [tuple(row[field] for field in fields) for row in forge.json("list", "new")]


def refusal(forge, name, content, *options):
    before = forge.files()
    message = forge.refused("import", "new", saved(name, content), *options)
    assert forge.files() == before
    return message


GERMAN_MODES = {"explain": "Erklären", "draw": "ZEICHNEN", "pantomime": "mime"}
SAME_DECK = {
    "clean.csv": text(),
    "mark.csv": text().encode("utf-8-sig"),
    "utf16.txt": text("\t", "\r\n").encode("utf-16"),
    "utf16-without-mark.csv": text().encode("utf-16-le"),
    "windows.csv": text(";", "\r\n").encode("cp1252"),
    "old-mac.csv": text(end="\r").encode("mac_roman"),
    "sep.csv": "sep=;\r\n" + text(";"),
    "tabs.tsv": text("\t"),
    "no-ending": text(";"),
    "title.csv": "Spieleabend 2026;;;\n\n" + text(";"),
    "blank-rows.csv": text(";", "\n;;;\n\n"),
    "spaces.csv": text(" ; ").replace("Löwe", "\u00a0Löwe  "),
    "decomposed.csv": unicodedata.normalize("NFD", text()),
    "german.csv": text(
        ";",
        header=("PUNKTE", "Modus", "Begriff"),
        rows=[(f"{points},0", GERMAN_MODES[mode], split) for _, split, mode, points in CLEAN],
    ),
    "floats.csv": text(rows=[(*row[:3], f"{row[3]}.0") for row in CLEAN]),
    "card-a-row.csv": text(
        header=[f"{name}{n}" for n in range(1, 5) for name in ("term", "mode", "points")],
        rows=[[value for row in CLEAN for value in row[1:]]],
    ),
    "book.xlsx": xlsx([FIELDS, *CLEAN]),
    "second-sheet.xlsx": xlsx([["Notes"], ["buy paper"]], [["Our terms"], [], FIELDS, *CLEAN]),
    "fenced.csv": f"```csv\n{text()}```\n",
    "strict.xlsx": patched(
        xlsx([FIELDS, *CLEAN]),
        (b"schemas.openxmlformats.org/spreadsheetml/2006", b"purl.oclc.org/ooxml/spreadsheetml"),
        (b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml/officeDocument"),
    ),
    "odd-styles-and-merged-columns.xlsx": patched(
        xlsx([FIELDS, *CLEAN]),
        (b"</fills>", b"<fill/></fills>"),
        (b"</sheetData>", b'</sheetData><mergeCells><mergeCell ref="G1:Z1048576"/></mergeCells>'),
    ),
    "book-called.csv": xlsx([FIELDS, *CLEAN]),
    "book.ods": ods([FIELDS, *CLEAN]),
    "objects.json": json.dumps([dict(zip(FIELDS, row, strict=True)) for row in CLEAN], indent=1),
    "no-header.csv": "\n".join(lines()[1:]),
    "row-numbers.tsv": "\n".join(f"{n}\t{line}" for n, line in enumerate(lines("\t")[1:], 1)),
    "by-term.json": json.dumps(
        {term: dict(zip(FIELDS[1:], rest, strict=True)) for term, *rest in CLEAN}
    ),
    "nested.json": json.dumps({"deck": {"tags": ["x"], "rows": [FIELDS, *CLEAN]}}),
    "wrapped.json": json.dumps({"name": "x", "rows": [FIELDS, *CLEAN]}),
}


@pytest.mark.parametrize("name", SAME_DECK)
def test_a_file_as_people_save_it_gives_the_clean_deck(forge, name):
    assert imported(forge, name, SAME_DECK[name]) == CLEAN


SAME_TERMS = {
    "lines.txt": "\n".join(TERMS),
    "trailing-tabs.txt": "".join(f"{term}\t\r\n" for term in TERMS),
    "one-line.txt": "; ".join(TERMS),
    "tags.txt": "".join(f"{term}#h\n" for term in TERMS),
    "counts.txt": "".join(f"{term} (4)\n" for term in TERMS),
    "numbered.txt": "".join(f"{n}. {term}\n" for n, term in enumerate(TERMS, 1)),
    "heading.csv": "Wort\n" + "".join(f'"{term}"\n' for term in TERMS),
    "words.csv": text(header=[f"word{n}" for n in range(1, 5)], rows=[TERMS]),
    "table.md": "| Wort | Punkte |\n|---|---:|\n" + "".join(f"| {term} | 1 |\n" for term in TERMS),
    "letters.csv": text(header=[f"Term {letter}" for letter in "ABCD"], rows=[TERMS]),
    "quoted-line.txt": lines(rows=[TERMS])[1],
    "sections.txt": "# Spieleabend\nLeicht:\n" + "\n".join(TERMS),
    "levels.txt": "".join(f"{term} - leicht\n" for term in TERMS),
    "stars.txt": "".join(f"{term} **\n" for term in TERMS),
    "level-column.tsv": "".join(f"{term}\tleicht\n" for term in TERMS),
    "tags-in-a-table.csv": text(header=["term", "points"], rows=[[f"{t}#h", 1] for t in TERMS]),
    "groups.json": json.dumps({"one": TERMS[:1], "other": TERMS[1:]}),
    "array.json": json.dumps(TERMS),
    "column.xlsx": xlsx([[term] for term in TERMS]),
}


@pytest.mark.parametrize("name", SAME_TERMS)
def test_a_bare_list_gives_its_terms(forge, name):
    assert imported(forge, name, SAME_TERMS[name], fields=["term"]) == [(t,) for t in TERMS]


@pytest.mark.parametrize(
    ("name", "content", "terms"),
    [
        ("l.txt", "Karte\nHund\n\nArt\n", ["Karte", "Hund", "Art"]),
        ("l.csv", "split\nHund\n", ["split", "Hund"]),
        ("l.csv", "Wort,draw,1\nHund,mime,2\n", ["Wort", "Hund"]),
        ("l.json", '["Wort", "Hund"]', ["Wort", "Hund"]),
        ("l.txt", "term\nja, nein\nhin, her\n", ["ja, nein", "hin, her"]),
        ("l.txt", "Gleis #1\nGleis #2\nGleis #3\n", ["Gleis #1", "Gleis #2", "Gleis #3"]),
    ],
)
def test_a_term_is_not_taken_for_a_header_a_column_or_a_tag(forge, name, content, terms):
    assert imported(forge, name, content, fields=["term"]) == [(term,) for term in terms]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("m.csv", "Zeichnen;Erklären\nHund;\n;Mut\n"),
        ("m.json", '{"draw": ["Hund"], "explain": ["Mut"]}'),
    ],
)
def test_terms_under_a_mode_have_that_mode(forge, name, content):
    rows = imported(forge, name, content, fields=["term", "mode"])
    assert rows == [("Hund", "draw"), ("Mut", "explain")]
    assert forge.json("list", "new", "suggested:mode") == []


def merged_card_number():
    file = io.BytesIO()
    with Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Karte", "Begriff"])
        sheet.merge_range(1, 0, 4, 0, 7)
        sheet.write_column(1, 1, TERMS)
    return file.getvalue()


CARD_SEVEN = {
    "merged.xlsx": merged_card_number(),
    "nr.csv": text(";", header=["Nr.", *(f"Wort {n}" for n in range(1, 5))], rows=[[7, *TERMS]]),
    "no-header.csv": "".join(f"7;{term}\n" for term in TERMS),
}


@pytest.mark.parametrize("name", CARD_SEVEN)
def test_a_cards_number_is_kept_however_it_is_written(forge, name):
    assert imported(forge, name, CARD_SEVEN[name], fields=["card"]) == [(7,)] * 4


def test_map_names_numbered_columns_or_all_at_once(forge):
    saved("grid.txt", "ant, bee, cow,\ndog, elk\n")
    forge("import", "all", "grid.txt", "--map", "*=term", "--lang", "xx")
    assert forge.column("all", "term") == ["ant", "bee", "cow", "dog", "elk"]
    file = saved("t.csv", "text1,text2\na,b\n")
    forge("import", "two", file, "--map", "text=term", "--lang", "xx")
    assert forge.column("two", "term") == ["a", "b"]


def test_an_export_of_another_kind_of_deck_is_one_mistake(forge):
    forge("export", "everest-movers", "movers.csv")
    (line,) = forge.refused("import", "new", "movers.csv", "--lang", "en").splitlines()
    assert "has no column term" in line and "--game" in line


def test_a_list_on_one_line_divides_at_commas(forge):
    assert imported(forge, "l.txt", "Hund, Katze,Maus", fields=["term"]) == [
        ("Hund",),
        ("Katze",),
        ("Maus",),
    ]


def test_a_tag_is_taken_off_only_if_most_terms_have_one_and_the_user_is_told(forge):
    told = forge("import", "a", saved("a.txt", "Abend#h\nAffe#e\nAmpel\n"), "--lang", "de").stderr
    assert "tag such as '#h'" in told
    forge("import", "b", saved("b.txt", "bat (animal)\ndrum\nkite\n"), "--lang", "en")
    assert forge.column("b", "term") == ["bat (animal)", "drum", "kite"]


@pytest.mark.parametrize(
    ("language", "encoding", "terms"),
    [
        ("pl", "cp1250", ["żółw", "łódź"]),
        ("ru", "cp1251", ["кошка", "ёжик"]),
        ("ru", "cp1251", ["ЧАЙНИК", "ФОНАРЬ", "ВЫДРА", "ЦАПЛЯ", "БАРСУК", "ЛЕСТНИЦА"]),
    ],
)
def test_the_language_tells_the_code_page(forge, language, encoding, terms):
    forge("import", "new", saved("l.txt", "\n".join(terms).encode(encoding)), "--lang", language)
    assert forge.column("new", "term") == terms


def test_the_language_of_a_new_deck_is_guessed_and_named(forge):
    told = forge("import", "new", saved("l.txt", "\n".join(TERMS))).stderr
    assert "language to be de" in told
    assert forge.column("new", "split")[0] == "Ohr|wurm"


def test_map_names_a_column_and_unused_ones_are_reported(forge):
    file = saved("t.csv", "Stichwort;Wert;Autor\nOhrwurm;4;Kim\nLöwe;1;Kim\n")
    told = forge("import", "new", file, "--map", "Stichwort=term", "--map", "Wert=points").stderr
    assert "unused: 'Autor'" in told
    assert forge.column("new", "points") == [4, 1]


def test_one_run_lists_every_bad_row_with_its_real_line(forge):
    content = (
        'My list\n\nterm,mode,points\n"two\nlines",draw,1\n\ncat,drwa,2\ndog,draw,9\n,draw,3\n'
    )
    first, second, third = refusal(forge, "bad.csv", content).splitlines()
    assert first == "error: bad.csv:7: mode is 'drwa'; did you mean 'draw'?"
    assert second == "error: bad.csv:8: points is 9, but must be at most 5"
    assert third == "error: bad.csv:9: term is empty"


REFUSED = {
    "half.csv": ("term,points\ncat,2.5\n", "half.csv:2: points is '2.5'"),
    "unquoted.csv": ("term,points\nready, steady,2\n", "unquoted.csv:2: '2' stands under no"),
    "open-quote.csv": ('term,points\ncat,1\n"dog,2\n', "open-quote.csv:3: a quotation mark"),
    "bare.csv": ("cat,draw,1\ndog,mime,9\nsun,draw,2\n", "bare.csv:2: points is 9"),
    "header.csv": ("term,notes\n", "header.csv: has a header but no rows"),
    "tagged.xlsx": (xlsx([["a (1)"], ["b (2)"], [datetime.date(2026, 7, 24)]]), "row 3: term is"),
    "twice.csv": ("term,pts,points\na,1,1\n", "columns 2 and 3 both mean points"),
    "letter.docx": (packed("word/document.xml"), "is a Word document; save it as plain text"),
    "list.numbers": (packed("Index/Document.iwa"), "is a Numbers document; in Numbers, choose"),
    "dashes.txt": ("-\n?\n", "dashes.txt: holds nothing that looks like a term"),
    "no-terms.csv": ("points,category\n1,pets\n2,food\n", "no-terms.csv: has no column term"),
    "failed.csv": ("term,points\n#NAME?,1\n", "failed.csv:2: term is #NAME?"),
    "conflict.csv": ("term\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n", "conflict.csv:2: a git"),
    "date.xlsx": (xlsx([["term"], [datetime.date(2026, 7, 24)]]), "row 2: term is '2026-07-24'"),
    "python.txt": ("['otter', 'heron']", "python.txt:1: not valid JSON"),
    "uncalculated.xlsx": (
        patched(xlsx([["term"], ["=A3"]]), (b"<v>0</v>", b"")),
        "row 2: term is '=A3'",
    ),
    "text.xlsx": ("term\ncat\n", "text.xlsx: not a workbook"),
    "cut.xlsx": (xlsx([FIELDS, *CLEAN])[:900], "cut.xlsx: not a readable workbook"),
    "picture.csv": (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x01", "picture.csv"),
    "page.csv": ("<!DOCTYPE html><p>Sign in</p>", "page.csv: holds HTML"),
    "broken.json": ('[\n{"term": "cat"},\n{"term" "dog"}]', "broken.json:3: not valid JSON"),
    "deep.json": ("[" * 100_000, "deep.json: nested too deeply"),
    "empty.txt": ("\n\n", "empty.txt: is empty"),
    "long.txt": ("cat\n" + "x" * 201, "long.txt:2: term has 201 characters, past the limit of 200"),
    "many.txt": ("x\n" * 250_100, "many.txt: past the limit of 250,000 rows"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_wrong_file_is_refused_with_its_place_and_cause(forge, name):
    content, message = REFUSED[name]
    assert message in refusal(forge, name, content)


def test_a_failed_formula_in_a_workbook_is_not_read_as_empty(forge):
    file = io.BytesIO()
    with Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["term", "points", "category"])
        sheet.write_row(1, 0, ["cat", None, "pets"])
        sheet.write_formula(1, 1, "=1/0", None, "#DIV/0!")
    assert "f.xlsx: row 2: points is '#DIV/0!'" in refusal(forge, "f.xlsx", file.getvalue())


def test_files_past_the_size_limit_are_refused(forge):
    with Path("huge.csv").open("wb") as file:
        file.truncate(51 * 1024 * 1024)
    assert "limit of 50 MB" in forge.refused("import", "new", "huge.csv")
    with zipfile.ZipFile("packed.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.write("huge.csv", "xl/sharedStrings.xml")
    assert "unpacks to more than the limit" in forge.refused("import", "new", "packed.xlsx")


def test_an_id_column_is_no_quantity_and_a_blank_quantity_is_one(forge):
    file = saved("m.csv", "id,steps,qty\n1000000,1,\n1000001,2,3\n")
    forge("import", "extra", file, "--game", "everest")
    assert forge.column("extra", "copies") == [1, 3]
    too_many = saved("m.csv", "steps,copies\n1,1001\n")
    assert "limit of 1,000 copies" in forge.refused("import", "extra", too_many)


def test_the_columns_tell_which_kind_of_deck_a_game_gets(forge):
    file = saved("e.csv", "Item;kg\nrope + axe;3\n")
    forge("import", "extra", file, "--game", "everest")
    (row,) = forge.json("list", "extra")
    assert (row["items"], row["weight"], row["starter"]) == ("rope+axe", 3, "no")


def test_a_bare_list_is_dealt_with_suggestions_and_the_rest_waits(forge):
    words = "snowman\ncat\ncat\nCat\njuggling\nfreedom\nrainbow\n"
    result = forge("import", "party", "-", "--lang", "en", input=words)
    rows = forge.json("list", "party")
    assert sorted(row["card"] or 0 for row in rows) == [0, 0, 1, 1, 1, 1]
    assert rows[0]["split"] == "snow|man"
    assert all(row["mode"] and row["points"] for row in rows)
    assert len(forge.json("list", "party", "suggested:points")) == 6
    assert "1 repeated row taken once" in result.stderr
    assert "2 terms left in the pool" in result.stderr
    assert "warning: duplicate" in result.stderr


def test_rows_of_four_stay_cards_and_rows_of_five_are_dealt_anew(forge):
    def rows_of(width):
        header = ["card", *(f"word{n}" for n in range(1, width + 1))]
        rows = [[7 + row, *(f"{'abcde'[n] * 3}{row}" for n in range(width))] for row in range(4)]
        return saved("wide.csv", text(header=header, rows=rows))

    forge("import", "four", rows_of(4), "--lang", "xx")
    assert forge.column("four", "card") == [7] * 4 + [8] * 4 + [9] * 4 + [10] * 4
    forge("import", "five", rows_of(5), "--lang", "xx")
    assert sorted(forge.column("five", "card")) == sorted([1, 2, 3, 4, 5] * 4)


@pytest.mark.parametrize("name", ["../escape", "a/b", ".hidden", "game.toml", "SMALL", ""])
def test_a_deck_name_cannot_reach_another_file(forge, name):
    before = forge.files()
    forge.refused("import", name, saved("l.txt", "cat\ndog\n"), "--lang", "xx")
    assert forge.files() == before


@pytest.mark.parametrize(
    ("encoding", "terms"),
    [
        ("cp1250", ["żółw", "łódź", "książka", "źdźbło", "pięść"]),
        ("cp1250", ["esőkabát", "hóember", "tűzoltó", "mézeskalács", "fűnyíró"]),
        ("cp1254", ["ışık", "çaydanlık", "ağaç", "şemsiye", "öğretmen"]),
    ],
)
def test_a_code_page_is_told_and_named_without_the_language(forge, encoding, terms):
    file = saved("l.txt", "\n".join(terms).encode(encoding))
    assert f"read it as {encoding}" in forge("import", "new", file, "--lang", "xx").stderr
    assert forge.column("new", "term") == terms


@pytest.mark.parametrize("damage", [b"x\0y", "Möwe".encode("cp1252")])
def test_a_damaged_line_in_a_file_marked_as_utf8_is_named(forge, damage):
    assert "l.csv:6: " in refusal(forge, "l.csv", text().encode("utf-8-sig") + damage)


def test_a_file_in_two_encodings_is_reported_and_can_be_mended(forge):
    file = saved("l.csv", text().encode() + "Möwe".encode("cp1252"))
    assert "should be 'Löwe'" in forge("import", "new", file, "--lang", "de").stderr
    forge("check", "new", "--fix", exit_code=None)
    assert forge.column("new", "term") == [*TERMS, "Möwe"]
