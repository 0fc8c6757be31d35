"""Every word that a game's kit, cards and referee use, and how much of it is translated."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from cardforge.model.catalog import Catalog
from cardforge.model.deck import deck_title, is_addition
from cardforge.model.fields import as_text, members
from cardforge.model.game import Game
from cardforge.model.settings import Settings
from cardforge.printing.templates.assets import Assets, Unavailable
from cardforge.printing.templates.template import with_ancestors
from cardforge.words.wording import CARDS, Forms, Wording, card_words, section_of, shipped_folder


class PhraseTable(NamedTuple):
    """One table of a wording file."""

    name: str
    package: str | None
    original: Mapping[str, Forms]
    translated: Mapping[str, Forms]

    @property
    def untranslated(self) -> list[str]:
        return [key for key in self.original if key not in self.translated]


def phrase_tables(
    catalog: Catalog, game: Game, language: str, templates: Path
) -> list[PhraseTable]:
    folder = templates.parent / "content" / game.name
    in_templates = _template_words(game, templates)
    original = dict(next(iter(in_templates.values()), {}))
    original |= {text: text for text in _cells(catalog, game, templates) if text not in original}
    # The empty table keeps the first language from standing in for what is missing.
    translated = card_words(folder, language, {"": {}, **in_templates})
    if language in [spec.language for spec in game.decks[:1]]:
        translated = original | translated
    tables = [PhraseTable(CARDS, None, _as_forms(original), _as_forms(translated))]
    for package in _packages(game.name):
        words = Wording(package, language, folder)
        done = words.english if language.lower().partition("-")[0] == "en" else {}
        tables.append(
            PhraseTable(section_of(package), package, words.english, done | words.translated)
        )
    return [table for table in tables if table.original]


def _packages(game: str) -> Iterator[str]:
    """Names the packages with words: those that all games share, and the game's own."""
    names, own = (
        ["cardforge.printing", "cardforge.actions", "cardforge.kit"],
        f"cardforge.games.{game}",
    )
    if game.isidentifier() and find_spec(own):
        names += [*([f"{own}.kit"] if find_spec(f"{own}.kit") else []), "cardforge.play", own]
    return (name for name in names if (shipped_folder(name) / "en.toml").is_file())


def _templates(game: Game, folder: Path) -> Iterator[Settings]:
    assets = Assets(folder)
    for name in (side for kind in game.kinds.values() for side in (kind.front, kind.back) if side):
        with suppress(Unavailable):
            yield with_ancestors(assets.template(name), assets)


def _template_words(game: Game, folder: Path) -> dict[str, dict[str, str]]:
    words: dict[str, dict[str, str]] = {}
    for template in _templates(game, folder):
        for code, table in template.tables("words"):
            words.setdefault(code, {}).update({key: table.get(key, str) for key in table.values})
    return words


def _cells(catalog: Catalog, game: Game, templates: Path) -> Iterator[str]:
    """Yields decks' titles, a board's text, and the cells that a card shows as `{FIELD:words}`."""
    shown = str([template.values for template in _templates(game, templates)])
    decks = [catalog.deck(spec.name) for spec in game.decks]
    for deck in decks:
        peers = [each for each in decks if each.spec.language in (deck.spec.language, None)]
        unnamed = None if deck.spec.has_title or not is_addition(deck) else deck.spec.printed_name
        if (title := deck_title(game, peers, deck)) not in (game.title, unnamed):
            yield title
    yield from (spec.title for spec in game.tables if spec.title != game.title)
    for spec in game.specs.values():
        if spec.kind.name not in game.kinds or spec.kind.role("term"):
            continue
        for name in spec.kind.printed:
            field = spec.kind.fields[name]
            is_plain = spec.kind.front is None and field.type in ("text", "list")
            is_plain = is_plain and (spec.is_table or name != spec.kind.label)
            if is_plain or f"{{{name}:words}}" in shown:
                for row in catalog.deck(spec.name).rows:
                    cell = as_text(row[name])
                    yield from filter(None, members(cell) if field.type == "list" else [cell])


def _as_forms(words: Mapping[str, str]) -> dict[str, Forms]:
    return {key: {"other": text} for key, text in words.items()}
