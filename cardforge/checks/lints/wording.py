"""What a game's wording files leave untranslated, and keys in them that nothing reads."""

from collections.abc import Iterator
from dataclasses import replace

from cardforge.checks.findings import Code, Finding
from cardforge.checks.scope import Scope, lint
from cardforge.model.errors import counted, listed, nearest
from cardforge.words.wording import CARDS, FOLDER, own_keys, own_languages

UNTRANSLATED = Code(
    "untranslated",
    "hint",
    "A wording file leaves texts untranslated, which fall back to the original.",
)
UNKNOWN_WORDING = Code("unknown-wording", "warning", "A wording file has a key that nothing reads.")


@lint(UNTRANSLATED, UNKNOWN_WORDING)
def find(scope: Scope) -> Iterator[Finding]:
    """Checks the wording once for a game, under its first deck."""
    game = scope.catalog.game(scope.deck.spec.game)
    if not scope.is_whole or [spec.name for spec in game.decks[:1]] != [scope.deck.name]:
        return
    folder = scope.templates_dir.parent / "content" / game.name
    for code in own_languages(folder):
        from cardforge.checks.translations import phrase_tables

        file = f"content/{game.name}/{FOLDER}/{code}.toml"
        tables = phrase_tables(scope.catalog, game, code, scope.templates_dir)
        known = [f"{table.name}.{key}" for table in tables for key in table.original]
        if lacking := [f"{table.name}.{key}" for table in tables for key in table.untranslated]:
            message = (
                f"{len(lacking)} of {counted(len(known), 'text')} not translated into '{code}': "
                f"{listed(lacking, most=3)}"
            )
            found = UNTRANSLATED.finding(scope.deck, [], message, subject=code)
            cure = f"fill them in; `translate {game.name} --lang {code}` adds missing keys"
            yield replace(found, file=file, cure=cure)
        for key in own_keys(folder, code):
            # A word for cards may wait for a card that uses it.
            if key not in known and not key.startswith(f"{CARDS}."):
                hint = f"; did you mean '{near}'?" if (near := nearest(key, known, 0.8)) else ""
                message = f"nothing reads {key} in '{code}'{hint}"
                found = UNKNOWN_WORDING.finding(scope.deck, [], message, subject=f"{code} {key}")
                yield replace(found, file=file)
