"""Keeps a used workspace in today's formats: python tools/freeze_release.py tests/released/N.zip

Beside the files it keeps what some commands answered, which every later version must answer too.
"""

import json
import os
import shlex
import shutil
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from cardforge.actions.editing.decks import bundled_files
from cardforge.actions.migrating.upgrade import RELEASED, release_line
from tests.conftest import small_workspace

TURNS = "perform 1\nwait 7.5\nguessed P3\nrate 1 easy\nperform 3\nviolation\nflag 3 too hard\nend\n"
WORK = """
    import klein words.txt --lang de
    set small term:earworm points=1
    waive small card-total earworm --reason 'An easy opener'
    remove small term:penguin
    undo
    decks rename klein Übung
    export small export.csv
    export small export.xlsx
    print small --paper letter --offset 0.5,-1 --save -o printed.pdf
    set small term:juggler category=fairs
    play activity --deck small --players 3 --seed 1 --script turns.txt
    play everest --players 2 --bot P1=greedy,P2=greedy --variant backpack --seed 1
    play everest --players 2 --variant by-the-book --seed 1 --script notes.txt
    play everest --deck everest-foothills --players 2 --bot P1=greedy,P2=greedy --seed 1
    playtests import sheet.csv --deck small
    playtests export playtests.json
    import more more.txt --extends small --mark X1
    edition small first
    set small term:snowman tags+=kids 'note=007'
    reject Übung term:Tanzen --reason 'Too easy'
    derive kids --from small points:1..4
    derive both --from small --from more
    set small term:lighthouse 'note=3 juin'
    import pairs pairs.txt --lang en --separator : --map 1=term
    translate everest --lang sv
    backup backup.zip
"""
QUESTIONS = """
    decks
    log
    list small
    list Übung
    list activity-waivers
    list everest-board
    list everest-equipment
    show small 1
    playtests
    replay 1
    replay 2
    replay 3
    replay 4
    list both
    list pairs
    list more
    list kids
    diff small --since first
"""


def main(archive: Path) -> None:
    os.environ["CARDFORGE_AUTHOR"] = "editor"
    with TemporaryDirectory() as folder, chdir(folder):
        forge = small_workspace(Path(folder))
        Path("words.txt").write_text("Ohrwurm\nLöwe\nFußballplatz\nHeimweh\nTanzen\n", "utf-8")
        Path("turns.txt").write_text(TURNS, "utf-8")
        Path("more.txt").write_text("teapot\ncactus\nwaterfall\nhiccups\n", "utf-8")
        Path("pairs.txt").write_text("kite: wind\nigloo: snow\nanchor: sea\nwand: magic\n", "utf-8")
        Path("notes.txt").write_text("note a slow start\n", "utf-8")
        Path("sheet.csv").write_text("group,term,seconds\nFriday,juggler,12\n", "utf-8")
        forge("decks")
        forge.retype("small", "weather", "winter")
        for command in WORK.strip().splitlines():
            forge(*shlex.split(command))
        answers = {q.strip(): forge.json(*q.split()) for q in QUESTIONS.strip().splitlines()}
        Path("answers.json").write_text(json.dumps(answers), "utf-8")
        shutil.make_archive(str(archive.with_suffix("")), "zip")


def note_shipped_files() -> None:
    """So that a later `upgrade` knows this release's templates and art from a user's own."""
    known = RELEASED.read_text("utf-8")
    art = {path: file for path, file in bundled_files().items() if path.startswith("templates/")}
    lines = (release_line(path, file.read_bytes()) for path, file in art.items())
    if new := [f"{line}\n" for line in lines if line not in known]:
        RELEASED.write_text("".join([known, "\n", *new]), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
    note_shipped_files()
