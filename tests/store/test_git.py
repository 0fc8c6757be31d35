"""Two branches, merged by git with the driver that `git-setup` names."""

import re

import pytest

from tests.conftest import Forge
from tests.store.git import clone, commit, git, needs_git, repository

pytestmark = needs_git


def merged(forge, work):
    """Does `work` on two branches, and merges them."""
    git(repository(forge), "branch", "other")
    for branch in ("other", "main"):
        git(forge, "switch", branch)
        work(branch == "main")
        commit(forge)
    return git(forge, "merge", "other", check=False)


def test_rows_fields_cards_and_decks_of_both_branches_are_kept(forge, tmp_path):
    def work(is_main):
        name = "ours" if is_main else "theirs"
        file = tmp_path / f"{name}.csv"
        lines = (f"4,{name}{n},{name}{n},draw,{n}\n" for n in range(1, 5))
        file.write_text("card,term,split,mode,points\n" + "".join(lines))
        forge("import", "small", file)
        forge("import", name, file, "--lang", "en")
        forge("set", "small", "earworm", "points=5" if is_main else "mode=draw", f"tags={name}")
        forge("add", "activity-waivers", f"deck={name}", "code=duplicate", "reason=none")

    done = merged(forge, work)
    assert done.returncode == 0 and "their new card 4 is now 5" in done.stderr
    assert forge.column("small", "card")[12:] == [4] * 4 + [5] * 4
    (row,) = forge.json("list", "small", "earworm")
    assert (row["mode"], row["points"], row["tags"]) == ("draw", 5, "ours+theirs")
    assert [deck["name"] for deck in forge.json("decks")][:3] == ["small", "ours", "theirs"]
    assert forge.column("activity-waivers", "deck") == ["ours", "theirs"]
    assert forge.file("small").read_bytes().startswith(b"\xef\xbb\xbfid,")


def test_only_a_true_conflict_gets_markers(forge):
    game_file = forge.root / "content/activity/game.toml"

    def work(is_main):
        forge("set", "small", "earworm", *(["points=5"] if is_main else ["points=1", "mode=draw"]))
        forge("set", "small", "juggler" if is_main else "cake", "category=new")
        old, new = ("easy = 2", "easy = 1") if is_main else ("hard = 4", "hard = 5")
        text = game_file.read_text("utf-8").replace(old, new)
        game_file.write_text(text.replace("uses = 25", f"uses = {int(is_main)}"), "utf-8")

    assert merged(forge, work).returncode == 1
    row = "t3,1,earworm,ear|worm,draw,{},music,,,,\n".format
    text = forge.file("small").read_text("utf-8")
    assert f"new,,,,\n<<<<<<< ours\n{row(5)}=======\n{row(1)}>>>>>>> theirs\nt4," in text
    assert text.count(",new,") == 2
    text = game_file.read_text("utf-8")
    assert "easy = 1\nhard = 5\n" in text and text.count("<<<<<<<") == 1
    assert "ours\nmax_part_uses = 1\n=======\nmax_part_uses = 0\n>>>" in text


def test_setting_up_needs_a_repository_and_can_be_repeated(forge):
    assert "git init" in forge.refused("git-setup")
    repository(forge)("git-setup")
    assert git(forge, "status", "--porcelain").stdout == ""


PICTURE = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\r\n"


def committed_size(forge):
    (forge.root / "content/activity/map.png").write_bytes(PICTURE)
    commit(forge)
    return int(git(forge, "cat-file", "-s", "HEAD:content/activity/map.png").stdout)


def test_a_new_workspace_commits_pictures_whole(forge, tmp_path):
    forge("init", tmp_path / "new")
    assert committed_size(repository(Forge(tmp_path / "new"))) == len(PICTURE)


@pytest.mark.parametrize("command", [("git-setup",), ("upgrade",), ("remove", "small", "juggler")])
def test_the_settings_of_an_older_release_are_mended(forge, command):
    driver = git(repository(forge), "config", "merge.cardforge.driver").stdout
    git(forge, "config", "merge.cardforge.driver", driver.partition(";")[0])
    (forge.root / ".gitattributes").write_bytes(b"*.md text\r\ncontent/** text eol=lf\r\n")
    assert "mended .gitattributes" in forge(*command).stderr
    assert committed_size(forge) == len(PICTURE)
    assert git(forge, "config", "merge.cardforge.driver").stdout == driver


def test_without_git_the_attributes_are_mended_in_silence(forge):
    (file := forge.root / ".gitattributes").write_bytes(b"content/** text eol=lf\n")
    assert ".gitattributes" not in forge("remove", "small", "juggler").stderr
    assert b"text=auto" in file.read_bytes()


@pytest.mark.parametrize("damage", [(" -P -m", "-moved -P -m"), ("-m cardforge", "-m removed")])
def test_a_driver_that_cannot_start_leaves_an_ordinary_conflict(forge, damage):
    def work(is_main):
        forge("set", "small", "earworm", "category=ours" if is_main else "note=theirs")
        if is_main:
            driver = git(forge, "config", "merge.cardforge.driver").stdout.strip()
            git(forge, "config", "merge.cardforge.driver", driver.replace(*damage))

    assert merged(forge, work).returncode == 1
    assert re.search(
        r"<<<< ours\n.*ours.*\n=+\n.*theirs\n>>>>", forge.file("small").read_text("utf-8")
    )


@pytest.mark.parametrize("is_same", [True, False])
def test_an_edition_that_both_branches_name_stays_whole(forge, is_same):
    def work(is_main):
        if not (is_main or is_same):
            forge("set", "small", "earworm", "points=5")
        forge("edition", "small", "spring")

    assert merged(forge, work).returncode == 0
    names = [each["edition"] for each in forge.json("edition", "small")]
    assert names == (["spring"] if is_same else ["spring", "spring-2"])
    since = [forge("diff", "small", "--since", name).stdout for name in names]
    assert ["earworm" in each for each in since] == ([False] if is_same else [True, False])


def test_a_branch_in_the_older_format_merges_its_edit_of_a_cell_that_is_escaped_since(forge):
    game_file = forge.root / "content/activity/game.toml"
    game_file.write_text(game_file.read_text("utf-8").replace("format = 3", "format = 2"), "utf-8")
    forge.retype("small", "music", "Apollo 13")

    def work(is_main):
        if is_main:
            forge("set", "small", "penguin", "points=2")
        else:
            forge.retype("small", "Apollo 13", "Apollo 11")

    assert merged(forge, work).returncode == 0
    assert forge.column("small", "category")[2] == "Apollo 11"


def test_both_branches_derive(forge):
    forge("derive", "easy", "--from", "small", "points:1..2")

    def work(is_main):
        forge("set", "small", "juggler" if is_main else "penguin", "category=new")
        forge("derive", "easy")

    assert merged(forge, work).returncode == 0
    forge("set", "small", "snowman", "category=new")
    forge("set", "small", "juggler", "category=circus")
    forge("set", "small", "penguin", "category=animals")
    forge("derive", "easy")
    assert [row["term"] for row in forge.json("list", "easy", "category:new")] == ["snowman"]
    assert forge.file("_editions").read_text("utf-8").count("(derived)") == 1


def add_term(forge, term, card):
    forge("add", "small", f"term={term}", f"split={term}", "mode=draw", "points=1", f"card={card}")
    commit(forge)


def terms_by_card(forge):
    cards = {}
    for row in forge.json("list", "small")[12:]:
        cards.setdefault(row["card"], set()).add(row["term"])
    return cards


def test_later_commits_follow_a_card_that_a_rebase_has_renumbered(forge):
    git(repository(forge), "branch", "mine")
    add_term(forge, "owl", 4)
    git(forge, "switch", "mine")
    for term, card in (("kite", 4), ("lamp", 4), ("drum", 5), ("tent", 4), ("sled", 5)):
        add_term(forge, term, card)
    git(forge, "rebase", "main")
    assert terms_by_card(forge) == {4: {"owl"}, 5: {"kite", "lamp", "tent"}, 6: {"drum", "sled"}}


def test_a_term_follows_its_card_when_the_renumbering_comes_back(forge):
    git(repository(forge), "branch", "mine")
    add_term(forge, "owl", 4)
    git(forge, "switch", "mine")
    add_term(forge, "kite", 4)
    git(forge, "switch", "main")
    git(forge, "merge", "mine")
    git(forge, "switch", "mine")
    add_term(forge, "lamp", 4)
    git(forge, "merge", "main")
    assert terms_by_card(forge) == {4: {"owl"}, 5: {"kite", "lamp"}}


@pytest.mark.parametrize("is_edited", [False, True])
@pytest.mark.parametrize("way", [("switch", "old"), ("stash",), ("revert", "--no-edit", "HEAD")])
def test_what_git_takes_away_meets_no_question(forge, way, is_edited):
    git(repository(forge), "branch", "old")
    forge("set", "small", "earworm", "points=5")
    with forge.file("small").open("a", encoding="utf-8") as file:
        file.writelines(f",,kite {n}\n" for n in range(30))
    forge("decks")
    if way != ("stash",):
        commit(forge)
    git(forge, *way)
    if is_edited:
        forge.retype("small", "music", "tunes")
    assert is_edited or "warning" not in forge("list", "small").stderr
    assert forge.column("small", "points")[2:] == [4, 5, 1, 2, 4, 5, 1, 2, 4, 5]


def test_a_branch_without_a_game_meets_no_question(forge):
    repository(forge)("decks")
    git(forge, "switch", "--create", "lean")
    git(forge, "rm", "-r", "content/everest")
    commit(forge)
    assert "not taken in" not in forge("decks").stderr and len(forge.json("decks")) == 1
    git(forge, "switch", "main")
    assert len(forge.json("decks")) == 3


def test_a_cut_file_is_meant_once_it_is_committed(forge):
    repository(forge)("decks")
    forge.file("small").write_bytes(forge.file("small").read_bytes().partition(b"t5,")[0])
    forge.refused("list", "small")
    commit(forge)
    assert len(forge.json("list", "small")) == 4


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_stale_buffer_is_asked_about_in_a_repository_too(forge, is_committed):
    buffer = repository(forge).file("small").read_bytes()
    forge("set", "small", "earworm", "points=5")
    if is_committed:
        commit(forge)
    forge.file("small").write_bytes(buffer.replace(b"weather", b"winter"))
    assert "points of 'earworm'" in forge.refused("list", "small")


def test_a_file_that_waits_excuses_no_stale_buffer_of_another(forge):
    buffer = repository(forge).file("small").read_bytes()
    forge("set", "small", "earworm", "points=5")
    git(forge, "stash")
    forge.file("everest-movers", "everest").write_bytes(b"")
    forge("set", "small", "earworm", "points=5")
    forge.file("small").write_bytes(buffer.replace(b"weather", b"winter"))
    assert "points of 'earworm'" in forge.refused("list", "small")


def test_pulled_edits_are_credited_to_their_authors(forge, tmp_path, monkeypatch):
    mine = clone(repository(forge), tmp_path / "mine")
    monkeypatch.setenv("CARDFORGE_AUTHOR", "Cy")
    mine("set", "small", "earworm", "note=mine")
    commit(mine)
    for author, edit in (("Ann", "points=5"), ("Ben Ó", "mode=draw")):
        forge("set", "small", "earworm", edit)
        git(forge, "commit", "--all", "--message", "work", f"--author={author} <a@example.org>")
    git(mine, "pull", "--no-rebase")
    mine.retype("small", "weather", "winter")
    found = {
        (entry["author"], *difference["after"])
        for entry in mine.json("log")
        for difference in entry["differences"]
    }
    assert found == {("Ann", "points"), ("Ben Ó", "mode"), ("Cy", "category"), ("Cy", "note")}


def test_check_finds_and_parts_two_editions_that_a_merge_by_lines_has_mixed(forge):
    for name, points in (("spring", 4), ("summer", 5)):
        forge("set", "small", "earworm", f"points={points}")
        forge("edition", "small", name)
    forge.retype("_editions", "summer", "spring")
    assert "damaged-edition" in forge("check", exit_code=1).stdout
    forge("check", "small", "--fix")
    assert "earworm" in forge("diff", "small", "--since", "spring").stdout
    assert "earworm" not in forge("diff", "small", "--since", "spring-2").stdout
    forge.retype("_editions", ",1,z", ",1,zAAAA")
    assert "'spring' of small is damaged" in forge("check", "small").stdout
    forge("edition", "small", "spring", "--delete")
    assert "damaged" not in forge("check", "activity", exit_code=None).stdout
