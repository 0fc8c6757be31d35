"""Turns a file's bytes into text."""

import codecs
import re

from cardforge.model.errors import CardforgeError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
# A word list is too short for statistics alone, so the deck's language narrows the choice.
_LANGUAGES_BY_CODE_PAGE = {
    "cp1252": "ca da de en es fi fr is it nb nl no pt sv",
    "cp1250": "cs hr hu pl ro sk sl",
    "cp1251": "be bg mk ru sr uk",
    "cp1253": "el",
    "cp1254": "tr",
    "cp1255": "he",
    "cp1256": "ar fa ur",
    "cp1257": "et lt lv",
    "cp932": "ja",
    "gb18030": "zh",
    "cp949": "ko",
    "cp874": "th",
}
_WESTERN_PAGES = ("cp1252", "mac_roman", "cp850")
_UTF8_ACCENT = re.compile(rb"[A-Za-z]\xc3[\x80-\xbf]")
_BINARY = re.compile("[\x00-\x08\x0e-\x19]")
_NOT_IN_WESTERN_WORDS = re.compile(r"[A-Za-z][\x80-\xac\xb5-\xbe‚„†‡ˆ‰‹˜™šŸžŠŽ][a-z]|[À-ÿ]{4}")


def decode(
    data: bytes,
    source: str,
    language: str | None = None,
    encoding: str | None = None,
    wanted: str = "CSV or XLSX",
) -> tuple[str, str | None]:
    """The text, and the name of its encoding if that had to be guessed."""
    known = encoding or next((name for mark, name in _MARKS if data.startswith(mark)), None)
    guessed = None if known else _guess(data, language)
    name = known or guessed or "utf-8"
    try:
        text = data.decode(name)
    except LookupError:
        raise CardforgeError(f"there is no encoding '{name}'; try utf-8 or cp1252") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise CardforgeError(f"{source}:{line}: not {name} text; save the file as UTF-8") from None
    if _BINARY.search(text, 0, 4096) or text.startswith(("%PDF-", "{\\rtf")):
        raise CardforgeError(f"{source}: not a text file; save it as {wanted}")
    return text.lstrip("\ufeff").rstrip("\x1a"), guessed


def _guess(data: bytes, language: str | None) -> str | None:
    """None for UTF-8, also when it is damaged: a code page would garble its accents."""
    if b"\x00" in data[:4096]:
        candidates = ["utf_16_le", "utf_16_be"]
    elif data.decode(errors="ignore").encode() == data or _UTF8_ACCENT.search(data):
        return None
    else:
        code = (language or "").partition("-")[0]
        pages = _LANGUAGES_BY_CODE_PAGE
        candidates = [page for page in pages if code in pages[page].split()]
        if candidates in ([], ["cp1252"]):
            if _reads_as_western(data):
                return "cp1252"
            if candidates:
                return max(_WESTERN_PAGES, key=lambda page: _western_letters(data, page))
            candidates = [*_WESTERN_PAGES, *pages]
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=candidates, threshold=1.0).best()
    return best.encoding if best else None


def _western_letters(data: bytes, page: str) -> int:
    return sum(map(data.decode(page, errors="replace").count, "äöüßéèêàâçñáíóúåøæ"))


def _reads_as_western(data: bytes) -> bool:
    text = data.decode("cp1252", errors="replace")
    return "\ufffd" not in text and not _NOT_IN_WESTERN_WORDS.search(text)
