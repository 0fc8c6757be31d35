"""The journal never overwrites what another program has saved."""

import pytest

from cardforge.store.content.journal import Journal


class Killed(BaseException):
    pass


def test_a_save_made_during_a_command_is_kept(forge, monkeypatch):
    forge("decks")
    write = Journal.write

    def write_after_a_save(*arguments):
        forge.retype("small", "music", "jazz")
        write(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Journal, "write", write_after_a_save)
        assert "has just saved it" in forge.refused("set", "small", "earworm", "points=1")
    assert "jazz" in forge.column("small", "category")
    assert [change["origin"] for change in forge.json("log")] == ["outside"]


def test_an_edit_made_after_a_kill_is_kept(tmp_path, monkeypatch):
    files = [tmp_path / name for name in "abc"]
    for file in files:
        file.write_text("old")
    apply = Journal._apply

    def die_after_one_file(*arguments):
        apply(*arguments)
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Journal, "_apply", die_after_one_file)
        patch.setattr(Journal, "recover", lambda self: None)
        Journal(tmp_path).write({file.name: b"new" for file in files}, {})
    files[1].write_text("edited")
    Journal(tmp_path).recover()
    assert [file.read_text("utf-8") for file in files] == ["new", "edited", "new"]
