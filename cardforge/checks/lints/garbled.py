"""Text that went through the wrong encoding: `FroschkÃ¶nig`."""

import re
from collections.abc import Iterator

from cardforge.checks.findings import Code, Finding
from cardforge.checks.scope import Scope, lint
from cardforge.model.errors import quoted
from cardforge.model.fields import BadValue, Field

GARBLED_TEXT = Code(
    "garbled-text",
    "error",
    "Text was saved or opened in the wrong encoding. It is fixed unless letters were lost.",
    "`set` the text anew",
    fixable=True,
)
_LOST = "\N{REPLACEMENT CHARACTER}"
# A garbled í ends in a soft hyphen and a garbled à in a no-break space. Both are tidied away when
# a value is read, and ftfy needs them back.
_TIDIED_I, _TIDIED_A = re.compile("(?<=[A-Za-z]Ã)(?=[a-z])"), re.compile("(?<=[a-z]Ã)$")
# ftfy is slow to load, and finds nothing in ASCII with Western letters and signs that stand alone.
_SUSPECT = re.compile(rf"[ÂÃ{_LOST}\x80-\x9f]|[^\0-\x7f][^\0-\x7fÀ-ÿ]|[^\0-\x7fÀ-ÿ][^\0-\x7f]")


@lint(GARBLED_TEXT)
def find(scope: Scope) -> Iterator[Finding]:
    deck = scope.deck
    for row in scope.rows:
        texts = {name: x for name, x in row.items() if isinstance(x, str) and not x.isascii()}
        if not texts:
            continue
        meant = {name: ungarbled(x, deck.kind.fields.get(name)) for name, x in texts.items()}
        garbled = {name: text for name, text in meant.items() if text != texts[name]}
        if not garbled:
            continue
        name = min(garbled, key=lambda name: garbled[name] is not None)
        cause = f"should be {quoted(garbled[name])}" if garbled[name] else "has lost letters"
        fix = {deck.id_of(row): garbled} if garbled[name] else None
        yield GARBLED_TEXT.finding(deck, [row], f"{name} {quoted(texts[name])} {cause}", fix=fix)


def ungarbled(text: str, field: Field | None) -> str | None:
    """Gives the text as it was before, or None if that cannot be told."""
    if field is None or field.type == "choice" or not _SUSPECT.search(text):
        return text
    from ftfy import fix_encoding

    untidied = _TIDIED_I.sub("\xad", _TIDIED_A.sub("\xa0", text))
    if _LOST in (meant := fix_encoding(untidied)):
        return None
    try:
        return text if meant == untidied else str(field.parse(meant))
    except BadValue:
        return None
