"""Paper evenings: `playtests sheet`, and `playtests import` of what comes back."""

from datetime import date, time, timedelta

import openpyxl
import pypdfium2
import pytest

HEAD = "group,term,seconds,result,verdict,note\n"
EVENING = HEAD + (
    "Friday,snowman,12,guessed,,\n"
    "Friday,earworm,30,missed,hard,\n"
    "Friday,juggler,,,bad,Nobody laughed\n"
    "Sunday,snowman,7.5,guessed,easy,\n"
)


@pytest.fixture
def hand_in(forge, tmp_path):
    def run(text, *options, exit_code=0, encoding="utf-8"):
        (file := tmp_path / "evening.csv").write_text(text, encoding)
        return forge("playtests", "import", file, "--deck", "small", *options, exit_code=exit_code)

    return run


def evidence(forge):
    terms = forge.json("calibrate", "small")["terms"]
    return {each["term"]: [(t["seconds"], t["guessed"]) for t in each["times"]] for each in terms}


def test_a_sheet_is_peoples_evidence(forge, hand_in):
    assert hand_in(EVENING).stdout == "Imported 4 rows of 2 groups.\n"
    assert evidence(forge) == {
        "snowman": [(12, True), (7.5, True)],
        "juggler": [],
        "earworm": [(30, False)],
    }
    snowman, juggler, earworm = forge.json("calibrate", "small")["terms"]
    assert (snowman["ratings"], earworm["ratings"]) == (
        {"easy": 1, "hard": 0},
        {"easy": 0, "hard": 1},
    )
    assert juggler["flags"] == [{"playtest": 1, "note": "Nobody laughed"}]
    assert {(each["source"], each["paper"]) for each in forge.json("playtests")} == {
        ("people", True)
    }
    assert '"earworm": missed, 30 s, hard' in forge("replay", 1).stdout
    assert "is a score sheet" in forge.refused("play", "--resume", 1)


def test_each_row_is_taken_once_however_the_sheet_is_saved_or_grows(forge, hand_in):
    hand_in(EVENING)
    forge("set", "small", "term:snowman", "points=2")
    head, *rows = EVENING.replace(",", ";").replace("7.5", "7,5").upper().splitlines()
    again = "\n".join([head, *reversed(rows)]).replace("NOBODY LAUGHED", "Nobody laughed")
    assert hand_in(again, encoding="utf-16").stdout == "Imported 0 rows; 4 here already.\n"
    grown = hand_in(EVENING + "Friday,penguin,4,guessed,,\nFriday,snowman,2,guessed,,\n")
    assert grown.stdout == "Imported 2 rows of 1 group; 4 here already.\n"
    assert "only a first time counts" in grown.stderr
    assert evidence(forge)["snowman"] == [(12, True), (7.5, True)]


def test_times_and_ticks_as_people_write_them(forge, hand_in):
    hand_in(
        "Term,Seconds,Guessed,Missed,Hard\nSnow man,0:45,x,,\nearworm,>20,,,x\npenguin,9 s,,x,\n",
        "--group",
        "A",
    )
    assert evidence(forge) == {
        "snowman": [(45, True)],
        "earworm": [(20, False)],
        "penguin": [(9, False)],
    }


def test_what_a_spreadsheet_makes_of_a_typed_time_or_date_is_read_as_meant(forge, tmp_path):
    typed = {"snowman": time(0, 45), "earworm": time(1, 5), "penguin": timedelta(seconds=9)}
    book = openpyxl.Workbook()
    book.active.append(["group", "term", "seconds", "result"])
    for term, cell in typed.items():
        book.active.append([date(2026, 3, 6), term, cell, "guessed"])
    book.save(file := tmp_path / "evening.xlsx")
    forge("playtests", "import", file, "--deck", "small")
    seconds = {term: times[0][0] for term, times in evidence(forge).items()}
    assert seconds == {"snowman": 45, "earworm": 65, "penguin": 9}
    assert forge.json("playtests")[0]["players"] == ["2026-03-06"]


def test_a_cleared_term_is_no_suspect_unless_all_are_asked_for(forge, hand_in):
    forge.write_terms("small", [(n // 4 + 1, f"w{n}", "draw", 3) for n in range(12)])
    rows = (f"G{g},w{n},{18 if n else 23}" for g in range(12) for n in range(12))
    hand_in("\n".join(("group,term,seconds", *rows)))
    assert "3 → 4?" in forge("calibrate", "small", "--times").stdout
    assert "Suspect" not in forge("calibrate", "small").stdout


def test_results_without_times_make_suspects(forge, hand_in):
    hand_in("group,term,result\n" + "".join(f"G{n},snowman,missed\n" for n in range(3)))
    found = forge.json("calibrate", "small")
    assert (found["performances"], [each["id"] for each in found["suspects"]]) == (0, ["t1"])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("A,snowmann,3,guessed,,", "no term 'snowmann'; did you mean 'snowman'?"),
        (",snowman,3,guessed,,", "group is empty"),
        ("A,snowman,-3,guessed,,", "seconds is '-3'"),
        ("A,snowman,900,guessed,,", "past the limit of 600"),
        ("A,snowman,00:01:00,guessed,,", "write 1 or 60"),
        ("A,snowman,3,maybe,,", "result is 'maybe'"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_taken(forge, hand_in, row, cause):
    message = hand_in(f"{EVENING}{row}\n", exit_code=2).stderr
    assert "evening.csv:6: " in message and cause in message
    assert forge.json("playtests") == []


def test_a_written_sheet_comes_back_and_is_then_never_overwritten(forge, tmp_path):
    file = tmp_path / "sheet.csv"
    for _ in range(2):
        made = forge.json(
            "playtests", "sheet", "small", "--cards", "2-3", "--group", "Ann, Ben, Cy", "-o", file
        )
    assert made["cards"] == [2, 3]
    assert "name its deck" in forge.refused("playtests", "import", file)
    file.write_text(
        file.read_text("utf-8").replace("pantomime,1,,", "pantomime,1,6,guessed"), "utf-8"
    )
    assert forge.json("playtests", "import", file, "--deck", "small")["rows"] == 1
    assert forge.json("playtests")[0]["players"] == ["Ann", "Ben", "Cy"]


def test_sheets_travel_in_an_export(forge, hand_in, tmp_path):
    hand_in(EVENING)
    before = evidence(forge)
    forge("playtests", "export", file := tmp_path / "all.json")
    forge("playtests", "delete", 1, 2, "--yes")
    forge("playtests", "import", file, "--deck", "small")
    assert evidence(forge) == before


def test_the_printed_sheet_has_each_cards_number_code_and_terms(forge):
    file = forge.json("playtests", "sheet", "small", "--cards", 1)["file"]
    [page] = pypdfium2.PdfDocument(file)
    text = page.get_textpage().get_text_range()
    code = forge.json("play", "activity", "--in-order", "--script", "-")["code"]
    assert (
        all(word in text for word in (code, "piece of cake", "Seconds")) and "penguin" not in text
    )
    assert "no score sheet" in forge.refused("playtests", "sheet", "everest-movers")


def test_a_note_of_several_lines_is_kept_on_one(forge, hand_in):
    hand_in(f'{HEAD}"Ann,\nBen",snowman,3,guessed,,"too\nwintry"\n')
    assert forge.json("replay", 1)["attempts"][0]["flags"] == ["too wintry"]


def test_only_group_and_term_are_required(forge, hand_in):
    assert "left out 1 row" in hand_in(HEAD + "Friday,snowman\n").stderr
    assert forge.json("playtests") == []
    hand_in("group,term\nFriday,snowman\nFriday,earworm\n")
    assert '"earworm": played' in forge("replay", 1).stdout
    hand_in(HEAD + "Friday,snowman,12,guessed,,\n")
    assert len(forge.json("playtests")) == 2


def test_a_full_stop_makes_no_other_group(forge, tmp_path):
    rows = "group,term,seconds\nFriday,snowman,12\nfriday.,juggler,9\n"
    (sheet := tmp_path / "sheet.csv").write_text(rows, "utf-8")
    assert "2 rows of 1 group" in forge("playtests", "import", sheet, "--deck", "small").stdout
