"""The manual is true: its commands do what it shows, its links lead somewhere, and none is missing.

A page's `console` blocks run in order in a copy of the shipped games. A command exits 0 unless it
ends with `# exits N`. The lines below it are in its output, in that order; `…` stands for any text.
A block that opens with `file=NAME` after its language is written to that file.
"""

import os
import re
import shlex

import pytest

from cardforge.cli import COMMANDS
from tests.conftest import CHECKOUT, copy_of_the_shipped_games
from tools import write_commands

PAGES = {file.name: file for file in [CHECKOUT / "README.md", *(CHECKOUT / "docs").glob("*.md")]}
NAMES = [name for section in COMMANDS.values() for name in section]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page].read_text("utf-8"), re.M | re.S)


def follow(text, forge):
    for language, file, block in re.findall(
        r"^```(\w*)(?: file=(\S+))?\n(.*?)^```", text, re.M | re.S
    ):
        if file:
            (forge.root / file).parent.mkdir(parents=True, exist_ok=True)
            (forge.root / file).write_text(block, "utf-8")
        elif language == "console":
            for step in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.M)[1:]:
                run_as_shown(forge, *step.splitlines())


def run_as_shown(forge, command, *shown):
    program, *arguments = shlex.split(command, comments=True)
    assert program == "cardforge", command
    result = forge(*arguments, exit_code=None)
    story = f"$ {command}\n{result.output}"
    exits = re.search(r"# exits (\d)", command)
    assert result.exit_code == (int(exits[1]) if exits else 0), f"another exit code:\n{story}"
    lines = (" ".join(line.split()) for line in result.output.replace(os.sep, "/").splitlines())
    for line in shown:
        if line.strip(" …"):
            pattern = ".*".join(re.escape(" ".join(piece.split())) for piece in line.split("…"))
            assert any(re.fullmatch(pattern, each) for each in lines), f"no {line!r} in:\n{story}"


@pytest.mark.parametrize("page", [page for page in sorted(PAGES) if blocks(page, "console")])
def test_the_commands_of_a_page_do_what_it_shows(page, tmp_path):
    follow(PAGES[page].read_text("utf-8"), copy_of_the_shipped_games(tmp_path))


@pytest.mark.parametrize(
    "step",
    [
        "split --lang en earworm\nearworm",
        "split --lang en earworm snowman\nsnow|man\near|worm",
        "split --lang en earworm  # exits 1",
        "split earworm",
    ],
)
def test_a_page_that_is_wrong_fails(step, forge):
    with pytest.raises(AssertionError):
        follow(f"```console\n$ cardforge {step}\n```", forge)


@pytest.mark.parametrize("page", sorted(PAGES))
def test_links_lead_somewhere(page):
    text = re.sub(r"```.*?```|`.*?`", "", PAGES[page].read_text("utf-8"), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = PAGES[page].parent / path if path else PAGES[page]
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_reference_has_every_command_and_option():
    assert PAGES["commands.md"].read_text("utf-8") == write_commands.page(), (
        "run python tools/write_commands.py"
    )


def test_every_command_is_shown_in_the_manual_and_its_help_has_an_example(forge):
    manual = "".join(PAGES[page].read_text("utf-8") for page in PAGES if page != "commands.md")
    assert [name for name in NAMES if f"cardforge {name}" not in manual] == []
    assert [name for name in NAMES if "Example: " not in forge(name, "--help").stdout] == []


def test_the_python_example_runs(tmp_path):
    (example,) = blocks("architecture.md", "python")
    exec(example, {})
    assert (tmp_path / "my-games/content/activity/party.csv").exists()
