"""The languages that a game can be printed in, and the decks of each."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from cardforge.model.catalog import Catalog
from cardforge.model.deck import Deck
from cardforge.model.errors import CardforgeError
from cardforge.model.game import Game
from cardforge.words.wording import ENGLISH, card_languages, own_languages


def game_languages(
    games: Sequence[Game], content: Path, wanted: str | None, notify: Callable[[str], None]
) -> Iterator[tuple[Game, str]]:
    """Pairs games with languages: by default, those of their decks and own wording files."""
    usual = {game.name: _usual(game, content / game.name) for game in games}
    offered = {name: [*codes, *card_languages(content / name)] for name, codes in usual.items()}
    known = list(dict.fromkeys(code for codes in offered.values() for code in codes))
    if wanted is not None and not _matching(known, wanted):
        raise CardforgeError(
            f"--lang: {', '.join(offered)}: there is no deck or translation in '{wanted}'; "
            f"choose from {', '.join(known)}, or begin one with `cardforge translate`"
        )
    for game in games:
        codes = usual[game.name]
        if wanted is not None:
            codes = _matching(codes, wanted) or _matching(offered[game.name], wanted)[:1]
        if not codes:
            codes = usual[game.name][:1]
            notify(f"{game.name} has no deck in '{wanted}', so its kit is in '{codes[0]}'")
        yield from ((game, code) for code in codes)


def decks_in(catalog: Catalog, game: Game, language: str, content: Path) -> list[Deck]:
    """Picks the decks in a language. A kind that has none lends its first, as play needs one."""
    specs = [spec for spec in game.decks if spec.language in (language, None)]
    lacking = {spec.kind.name for spec in game.decks} - {spec.kind.name for spec in specs}
    firsts = {spec.kind.name: spec.base_name for spec in reversed(game.decks)}
    specs += [s for s in game.decks if s.kind.name in lacking and s.base_name in firsts.values()]
    folder = content / game.name
    decks = [catalog.deck(spec.name) for spec in specs]
    if _matching([*own_languages(folder), *card_languages(folder)], language.partition("-")[0]):
        return [in_language(deck, language) for deck in decks]
    return decks


def in_language(deck: Deck, language: str) -> Deck:
    """Gives the same cards with their template's words translated, unless they hold terms."""
    if deck.spec.language == language or deck.kind.role("term"):
        return deck
    return Deck(deck.spec._replace(language=language), deck.rows)


def _usual(game: Game, folder: Path) -> list[str]:
    codes = [spec.language for spec in game.decks if spec.language] or [ENGLISH]
    own = (code for code in own_languages(folder) if not _matching(codes, code))
    return list(dict.fromkeys([*codes, *own]))


def _matching(languages: Sequence[str], wanted: str) -> list[str]:
    """Picks the languages that `wanted` names: `pt` also stands for `pt-BR`."""
    return [each for each in languages if f"{each}-".lower().startswith(f"{wanted}-".lower())]
