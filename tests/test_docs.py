"""The manual is true: its commands run, its links lead somewhere, and it names every command."""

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


def commands(page):
    lines = "".join(blocks(page, "console")).replace("\\\n", "").splitlines()
    return [line.removeprefix("$ ") for line in lines if line.startswith("$ ")]


@pytest.mark.parametrize("page", sorted(filter(commands, PAGES)))
def test_the_commands_of_a_page_run(page, tmp_path):
    forge = copy_of_the_shipped_games(tmp_path)
    for command in commands(page):
        program, *arguments = shlex.split(command, comments=True)
        assert program == "cardforge", command
        result = forge(*arguments, exit_code=None)
        assert result.exit_code in (0, 1), f"{command}\n{result.output}"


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
