"""Names for the emoji that no built-in font has, so that each can print as a word or an icon."""

import re
import unicodedata
from functools import cache

from cardforge.printing.typesetting.shaping import built_in

_SIGN = "[\u2190-\u2bff\U0001f000-\U0001faff]"
_STYLES = "\ufe0f\U0001f3fb-\U0001f3ff"  # The coloured form, and the tones of skin.
_EMOJI = re.compile(
    f"[\U0001f1e6-\U0001f1ff]{{2}}|{_SIGN}[{_STYLES}]*(?:\u200d{_SIGN}[{_STYLES}]*)*"
)


def missing_emoji(text: str) -> dict[str, str]:
    """Gives each one in the text its name, such as `party-popper`."""
    return {each: name for each in _EMOJI.findall(text) if (name := _name(each))}


def spelled_length(text: str) -> int:
    """Counts the letters that a text takes with those names in it. An ideograph takes two."""
    text = _EMOJI.sub(lambda found: f"[{name}]" if (name := _name(found[0])) else "x", text)
    return len(text) + sum(unicodedata.east_asian_width(each) in "WF" for each in text)


@cache
def _name(emoji: str) -> str | None:
    letters = emoji.replace("\ufe0f", "").replace("\u200d", "")
    if all(any(font.has(each) for font in built_in("regular").fonts) for each in letters):
        return None
    signs = re.sub(f"[{_STYLES}]", "", letters) or letters
    words = " ".join(unicodedata.name(each, f"u{ord(each):x}") for each in signs).lower()
    words = re.sub(r"regional indicator symbol letter (.) .* (.)", r"flag \1\2", words)
    return re.sub(r"^large | (symbol|sign)\b", "", words).replace(" ", "-")
