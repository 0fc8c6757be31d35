"""Three editors work at random, and no edit is lost.

After every command, each cell that changed must have been meant, and each edit that was meant must
be there, unless its editor was asked about that very cell. A warning excuses nothing.
CARDFORGE_TEST_DAYS=N runs N longer days.
"""

import csv
import io
import os
import random
import re
import shutil
from contextlib import contextmanager
from functools import partial
from itertools import count

import click
import pytest
from click.testing import _NamedTextIOWrapper

from cardforge.actions.checking import linting
from cardforge.actions.editing.review import Review
from cardforge.actions.history.editions import edition_dates, read_edition
from cardforge.workspace import Workspace
from tests.conftest import Forge, small_workspace
from tests.store.git import clone, commit, git, needs_git, repository

DAYS = int(os.environ.get("CARDFORGE_TEST_DAYS", 1))
pytestmark = [
    needs_git,
    pytest.mark.parametrize("seed", range(DAYS)),
]

FIELDS = ("category", "note")
FILE = "content/activity/days.csv"
STEPS = 15 if DAYS == 1 else 50
CONFLICT = re.compile(r"<{7} .*\n((?:.*\n)*?)={7}\n((?:.*\n)*?)>{7} .*\n")
QUESTION = re.compile(r"(.*)\nKeep the .*\? (\w)\n")


def cells(rows):
    """By term and field; the field None says that the row is there."""
    found = {(row["term"], name): row.get(name) for row in rows for name in FIELDS}
    return {cell: value for cell, value in found.items() if value} | {
        (row["term"], None): True for row in rows
    }


def changes(before, after):
    return {
        cell: after.get(cell) for cell in {*before, *after} if before.get(cell) != after.get(cell)
    }


def parsed(text):
    return list(csv.DictReader(io.StringIO(text.lstrip("\ufeff"))))


def is_about(question, cell):
    """Tells whether a question is about this very field, or else about its whole row."""
    term, field = cell
    named = re.search(r"conflict: (\w+) of '", question)
    return term in question and (not named or named[1] == field)


class Editor:
    def __init__(self, forge, day):
        self.forge, self.day, self.random = forge, day, day.random
        self.file, self.sheet = forge.root / FILE, forge.root.with_suffix(".csv")
        self.typed = {}
        """Hand edits that no command has seen yet."""
        self.buffer = self.file.read_bytes()
        self.known = self.seen = cells(forge.json("list", "days"))
        self.states = day.states if day.observer else []
        """All that this editor's database has held."""
        self.states.append(self.known)
        self.imported, self.sittings = None, []
        self.export()

    def deck(self):
        return cells((self.day.observer or self.forge).json("list", "days"))

    def on_disk(self, file=None):
        return cells(parsed((file or self.file).read_text("utf-8")))

    def run(self, *command, meant=(), allowed=(), asked=(), action=None):
        """Runs a command at a terminal, and holds its outcome against what was meant."""
        before = self.deck() if self.day.observer else self.known
        meant, allowed, self.typed = self.typed | dict(meant), dict(allowed), {}
        if (file := self.on_disk()) != self.seen and file in self.states:
            # An earlier state is meant, but takes back no colleague's edit unasked.
            back = changes(self.seen, file)
            own = (cell for cell in back if self.day.last_editor.get(cell, self) is self)
            allowed |= {cell: back[cell] for cell in own} if self.day.observer else back
        if action:
            action()
            told, is_done = "", True
        else:
            result = self.forge(*command, exit_code=None)
            told, is_done = result.stderr, result.exit_code == 0
            assert is_done or "nothing in days matches" in told, told
        self.known = after = self.deck()
        self.seen = self.on_disk()
        self.states.append(after)

        asked = [*asked, *(question for question, _ in QUESTION.findall(told))]
        news = changes(before, after)
        for cell, value in news.items():
            is_meant = value in (meant.get(cell, ...), allowed.get(cell, ...))
            comes_with_row = cell[1] and (cell[0], None) in news
            was_asked = any(is_about(question, cell) for question in asked)
            assert is_meant or comes_with_row or was_asked, f"{cell} changed unasked: {told}"
            self.day.last_editor[cell] = self
        for cell, value in meant.items() if is_done else ():
            is_moot = cell[1] and meant.get((cell[0], None), ...) is None
            was_asked = any(is_about(question, cell) for question in asked)
            assert after.get(cell) == value or is_moot or was_asked, f"{cell} lost: {told}"

    def look(self, **expected):
        self.run("list", "days", **expected)

    def any_cell(self):
        terms = [term for term, name in sorted(self.known, key=str) if not name]
        return self.random.choice(terms or ["none"]), self.random.choice(FIELDS)

    def command(self):
        self.look()
        (term, field), choice = self.any_cell(), self.random.random()
        if choice < 0.65:
            value = self.day.value()
            self.run(
                "set", "days", f"term:{term}", f"{field}={value}", meant={(term, field): value}
            )
        elif choice < 0.9:
            term = self.day.term()
            values = (f"term={term}", f"split={term}", "mode=draw", "points=1")
            self.run("add", "days", *values, meant={(term, None): True})
        else:
            self.run("remove", "days", f"term:{term}", meant={(term, None): None})

    def retype(self, file):
        """Changes, adds or deletes a row, and returns the difference."""
        text = file.read_text("utf-8-sig")
        rows, choice = parsed(text), self.random.random()
        if choice < 0.2 or len(rows) < 3:
            term = self.day.term()
            rows.append({"term": term, "split": term, "mode": "draw", "points": 1})
        elif choice < 0.3:
            rows.remove(self.random.choice(rows))
        else:
            self.random.choice(rows)[self.random.choice(FIELDS)] = self.day.value()
        with file.open("w", encoding="utf-8-sig", newline="") as out:
            writer = csv.DictWriter(out, text.partition("\n")[0].split(","), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)
        return changes(cells(parsed(text)), cells(rows))

    def hand_edit(self):
        self.look()
        self.typed = self.retype(self.file)
        if self.random.random() < 0.5:
            self.look()

    def cut(self):
        self.look()
        lines = self.file.read_bytes().splitlines(keepends=True)
        if len(lines) > 7:
            self.file.write_bytes(b"".join(lines[:-5]))
            self.look()

    def open_in_editor(self):
        self.look()
        self.buffer = self.file.read_bytes()

    def stale_save(self):
        self.look()
        self.file.write_bytes(self.buffer)
        if self.random.random() < 0.7:
            self.typed = self.retype(self.file)
        self.look(allowed=self.gits_own())

    def gits_own(self):
        """Gives what the file changes, if it is just as git has committed it."""
        blob = git(self.forge, "hash-object", FILE).stdout.strip()
        found = git(self.forge, "log", "--all", "-m", "-1", f"--find-object={blob}").stdout
        return changes(self.seen, self.on_disk()) if found and not self.day.observer else {}

    def export(self):
        """Exports over the old file, which may hold edits that were never imported."""
        self.look()
        old = self.imported and self.on_disk(self.sheet)
        waiting = changes(self.imported, old) if old else {}
        if self.forge("export", "days", self.sheet, exit_code=None).exit_code:
            assert self.on_disk(self.sheet) == old
            self.forge("export", "days", self.sheet, "--force")
        else:
            lost = {c for c, value in waiting.items() if value and self.known.get(c) != value}
            assert not lost, f"{lost} overwritten"
        self.imported, self.deleted = self.on_disk(self.sheet), {}

    def fill_in(self):
        self.retype(self.sheet)

    def reimport(self):
        self.look()
        for _ in range(2):
            self.fill_in()
        now = self.on_disk(self.sheet)
        edits = changes(self.imported, now)
        self.deleted |= {cell: None for cell in edits if not (cell[1] or edits[cell])}
        meant = {cell: value for cell, value in edits.items() if (cell[0], None) in now}
        if self.random.random() < 0.5:
            self.run("import", "days", self.sheet, meant=meant)
        else:
            self.run("import", "days", self.sheet, "--prune", meant=meant | self.deleted)
            self.deleted = {}
        self.imported = now

    def review(self):
        """Decides on a term in a sitting that stays open, beside any others, while work goes on."""
        self.look()
        workspace, (term, field) = Workspace(self.forge.root), self.any_cell()
        sitting = Review(workspace, workspace.read(), "days", ())
        for id, row in sitting.deck.by_id.items():
            if row["term"] == term and row[field] != (value := self.day.value()):
                sitting.change(id, {field: value})
                self.sittings.append((sitting.sitting, self.known, {(term, field): value}))

    def end_review(self):
        self.look()
        while self.sittings:
            sitting, began, meant = self.sittings.pop()
            questions = []

            def ask(question, questions=questions):
                questions.append(question)
                return self.random.random() < 0.5

            before = self.deck()
            self.run(meant=meant, asked=questions, action=partial(sitting.save, ask))
            # A newer value of the field gives way only to an answer.
            assert questions or all(before.get(c) in (began.get(c), meant[c]) for c in meant)

    def name_edition(self):
        self.look()
        name = self.random.choice(["spring", "autumn"])
        if self.forge("edition", "days", name, exit_code=None).exit_code == 0:
            self.day.editions.append(self.known)
            self.commit()

    def editions(self):
        catalog = Workspace(self.forge.root).read()
        names = edition_dates(catalog, "days")
        return [cells(read_edition(catalog, "days", name).deck.rows) for name in names]

    def derive(self):
        """The derived deck must become just as its source is."""
        self.look()
        self.day.disputed += str(QUESTION.findall(self.forge("derive", "copy").stderr))
        apart = changes(cells(self.forge.json("list", "copy")), self.known)
        assert all(term in self.day.disputed for term, _ in apart)
        self.commit()

    def commit(self):
        self.look()
        commit(self.forge)

    def stash(self):
        self.look()
        with self.moving():
            git(self.forge, "stash")
        self.look(allowed=self.gits_own())

    def pull_and_push(self):
        self.commit()
        git(self.forge, "fetch")
        base = git(self.forge, "merge-base", "HEAD", "origin/main").stdout.strip()
        theirs = changes(self.committed(base), self.committed("origin/main"))
        way, asked = self.random.choice(["merge", "rebase"]), []
        for own in git(self.forge, "rev-list", f"{base}..HEAD").stdout.split():
            made = changes(self.committed(f"{own}^"), self.committed(own))
            # In a rebase, what follows the same edit in one's own commits is the later edit.
            for cell, _ in made.items() & theirs.items() if way == "rebase" else ():
                theirs[cell] = self.known.get(cell)
        with self.moving():
            done = git(self.forge, way, "origin/main", check=False)
            while done.returncode:
                assert "CONFLICT" in done.stdout, done.stderr
                asked += self.resolve()
                done = git(self.forge, "-c", "core.editor=true", way, "--continue", check=False)
        git(self.forge, "push")
        # Through a shared database, their edits have come already.
        self.look(**{"allowed" if self.day.observer else "meant": theirs}, asked=asked)

    @contextmanager
    def moving(self):
        """On a shared database, what git does to the derived deck's file is an edit of it."""
        before = self.on_disk(copy := self.forge.file("copy"))
        yield
        self.day.disputed += str(changes(before, self.on_disk(copy))) if self.day.observer else ""

    def committed(self, revision):
        return cells(parsed(git(self.forge, "show", f"{revision}:{FILE}").stdout))

    def resolve(self):
        """Keeps one side of each conflict, and returns those of the deck."""
        asked = [repr(found[0]) for found in CONFLICT.finditer(self.file.read_text("utf-8"))]
        for file in sorted(self.file.parent.glob("*.csv")):
            side = self.random.choice([r"\1", r"\2"])
            text = file.read_text("utf-8")
            self.day.disputed += str(CONFLICT.findall(text)) if file.stem == "copy" else ""
            file.write_text(CONFLICT.sub(side, text), "utf-8")
        git(self.forge, "add", "--all")
        return asked


class Day:
    def __init__(self, folder, seed, is_shared, monkeypatch):
        self.random, self.numbers = random.Random(seed), count(100)
        self.states, self.last_editor, self.editions = [], {}, []
        self.disputed = ""
        """Names the derived deck's rows that have edits of their own, as answers to conflicts."""
        monkeypatch.setattr(click, "prompt", self.answer)
        first = small_workspace(folder / "first")
        shutil.rmtree(first.root / "content/everest")
        # Without cards to deal, which would take most of the time.
        game_file = first.root / "content/activity/game.toml"
        game_file.write_text(
            '[kinds.terms.fields]\nterm = { type = "term" }\nsplit = { type = "split" }\n'
            'mode = {}\npoints = { type = "integer" }\ncategory = {}\nnote = {}\n',
            "utf-8",
        )
        game_file.write_text("format = 2\n" + game_file.read_text("utf-8"), "utf-8")
        first.file("small").unlink()
        first.write_terms("days", [(None, self.term(), "draw", 1) for _ in range(8)], "xx")
        first("derive", "copy", "--from", "days")
        git(repository(first), "clone", "--bare", ".", folder / "hub")
        self.observer = first if is_shared else None
        hub = Forge(folder / "hub")
        self.editors = [Editor(clone(hub, folder / name), self) for name in ("a", "b", "c")]

    def answer(self, question, **options):
        answer = self.random.choice("fd")
        click.echo(f"{question.partition('?')[0]}? {answer}", err=True)
        return answer

    def term(self):
        letters = "".join(self.random.choices("abcdefghijklmnopqrstuvwxyz", k=9))
        return f"{letters}{next(self.numbers)}"

    def value(self):
        """Half of them come again and again, as points do."""
        return self.random.choice(
            ["one", "two", f"w{next(self.numbers)}", f"w{next(self.numbers)}"]
        )

    def go_by(self):
        steps = {
            Editor.command: 5,
            Editor.hand_edit: 5,
            Editor.cut: 0.5,
            Editor.open_in_editor: 2,
            Editor.stale_save: 2,
            Editor.reimport: 3,
            Editor.fill_in: 1.5,
            Editor.export: 1.5,
            Editor.review: 2,
            Editor.end_review: 1,
            Editor.name_edition: 1,
            Editor.derive: 1.5,
            Editor.commit: 1,
            Editor.stash: 1,
            Editor.pull_and_push: 2,
        }
        chosen = [*steps, *self.random.choices(list(steps), list(steps.values()), k=STEPS)]
        for step in self.random.sample(chosen, len(chosen)):
            step(self.random.choice(self.editors))
        for editor in self.editors:
            editor.end_review()


@pytest.fixture(autouse=True)
def _at_a_terminal(monkeypatch):
    monkeypatch.setattr(_NamedTextIOWrapper, "isatty", lambda self: self.name == "<stdin>")
    monkeypatch.setattr(linting, "run", lambda *arguments: [])  # It is slow, and loses nothing.


def test_on_a_shared_database(tmp_path, shared_database, monkeypatch, seed):
    day = Day(tmp_path, seed, True, monkeypatch)
    day.go_by()
    for editor in day.editors:
        editor.look()
        assert editor.on_disk() == editor.deck()
        assert all(edition in editor.editions() for edition in day.editions)


def test_each_with_a_database_of_their_own(tmp_path, monkeypatch, seed):
    day = Day(tmp_path, seed, False, monkeypatch)
    day.go_by()
    for editor in day.editors * 2:
        editor.pull_and_push()
    assert day.editors[0].known == day.editors[1].known == day.editors[2].known
    assert all(edition in day.editors[0].editions() for edition in day.editions)
    day.editors[0].derive()
