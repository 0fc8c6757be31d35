"""A rule sheet from a Markdown file."""

import pytest
from PIL import Image, ImageChops

from tests.kit.test_build import add_game

RULES = """\
# Pub rules
<!-- a note to myself -->
##\xa0Setting up
Deal **five** cards *each*; café &amp; {braces} <Jerry>.

3. Third
4. Fourth
   - inner

| Players | Cards |
|---|---|
| two | seven |

> Be kind.

![The table](my%20table.png)

## Long
"""


@pytest.fixture
def rules(forge, read_pdf):
    add_game(forge)

    def built(text, name="rules.md", encoding="utf-8"):
        (forge.root / "content/quiz" / name).write_bytes(text.encode(encoding))
        forge("build", "quiz")
        return read_pdf(forge.root / "output/quiz/rules-en.pdf")

    return built


def test_markdown_is_set_in_full_and_flows_over_pages(forge, rules):
    Image.new("RGB", (200, 100), "#ff00ff").save(forge.root / "content/quiz/my table.png")
    words = " ".join(f"word{number}" for number in range(1500))
    sheet = rules(f"{RULES}{words}\n\nhttps://example.org/{'long/' * 40}\n")
    text = (
        sheet.text().replace("Quiz night · Rules · 1 ", "").replace("Quiz night · Rules · 2 ", "")
    )
    assert "Pub rules Rules Contents Quiz night: 1 card" in text and "Choking hazard" in text
    assert (
        "hazard. Setting up Deal five cards each; café & {braces} <Jerry>. 3 Third 4 Fourth inner"
        in text
    )
    assert "Players Cards two seven Be kind." in text and words in text and "myself" not in text
    assert (255, 0, 255) in {color for _, color in sheet.image().getcolors(100_000)}
    for page in range(len(sheet.pages)):
        left, top, right, bottom = ImageChops.invert(sheet.image(page)).getbbox()
        assert left >= 11 and right <= 199 and top >= 18 and bottom <= 279


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_of_the_kits_language_wins_however_it_is_saved(forge, rules, encoding):
    (forge.root / "content/quiz/rules.md").write_text("General", "utf-8")
    text = rules("## Café\r\nIt’s your turn.\r\n", "Rules-EN.md", encoding).text()
    assert "Café It’s your turn." in text and "General" not in text


def test_front_matter_is_not_printed_but_text_between_two_rules_is(rules):
    text = rules("---\r\ntags:\r\n  - draft\r\n---\r\n# Pub rules\r\nDeal.").text()
    assert "Pub rules Rules Deal. Contents" in text and "draft" not in text
    assert "Goal: win." in rules("---\nGoal: win.\n\nDeal.\n\n---\n").text()


def test_a_file_in_a_code_page_is_refused_and_not_garbled(forge):
    add_game(forge)
    (forge.root / "content/quiz/rules.md").write_text("Fine.\nCafé", "cp1252")
    assert "content/quiz/rules.md:2" in forge.refused("build", "quiz")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("![x](gone.png)", "'gone.png'"),
        ("![x](../../../outside.png)", "outside.png"),
        ("ሀለ", "ሀ"),
    ],
)
def test_what_cannot_be_set_is_refused_with_its_line(forge, line, cause):
    add_game(forge)
    Image.new("RGB", (9, 9)).save(forge.root.parent / "outside.png")
    (forge.root / "content/quiz/rules.md").write_text(f"Fine.\n\n{line}\n", "utf-8")
    message = forge.refused("build", "quiz")
    assert "content/quiz/rules.md:3:" in message and cause in message
