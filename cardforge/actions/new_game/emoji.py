"""Names for the emoji that this system cannot draw, so that each prints as a word or an icon."""

import re
import unicodedata
from contextlib import suppress
from functools import cache

from cardforge.printing.typesetting.shaping import EMOJI, EMOJI_STYLES, MissingGlyph, built_in


def missing_emoji(text: str) -> dict[str, str]:
    """Gives each one in the text its name, such as `party-popper`."""
    return {each: name for each in re.findall(EMOJI, text) if (name := _name(each))}


def spelled_length(text: str) -> int:
    """Counts the letters that a text takes with those names in it. An ideograph takes two."""
    text = re.sub(EMOJI, lambda found: f"[{name}]" if (name := _name(found[0])) else "x", text)
    return len(text) + sum(unicodedata.east_asian_width(each) in "WF" for each in text)


@cache
def _name(emoji: str) -> str | None:
    with suppress(MissingGlyph):
        built_in("regular").shape(emoji)
        return None
    signs = re.sub(f"[{EMOJI_STYLES}\u200d]", "", emoji) or emoji
    words = " ".join(unicodedata.name(each, f"u{ord(each):x}") for each in signs).lower()
    words = re.sub(r"regional indicator symbol letter (.) .* (.)", r"flag \1\2", words)
    return re.sub(r"^large | (symbol|sign)\b", "", words).replace(" ", "-")
