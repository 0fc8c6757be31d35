"""Turns a file's bytes into text."""

from cardforge.model.errors import CardforgeError

_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32"]


def decode(
    data: bytes,
    source: str,
    language: str | None = None,
    encoding: str | None = None,
    wanted: str = "CSV or XLSX",
) -> tuple[str, str | None]:
    """Gives the text, and the name of its encoding if that is a guess."""
    name = encoding or _detect(data, language)
    try:
        text = data.decode(name or "utf-8")  # chardet names none for text with control characters.
    except LookupError:
        raise CardforgeError(f"there is no encoding '{name}'; try utf-8 or cp1252") from None
    except UnicodeError as error:
        if name is None:
            raise CardforgeError(f"{source}: not a text file; save it as {wanted}") from None
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise CardforgeError(f"{source}:{line}: not {name} text; save the file as UTF-8") from None
    if (nul := text.find("\0")) >= 0:
        line = text.count("\n", 0, nul) + 1
        raise CardforgeError(f"{source}:{line}: a NUL byte, which is not text; save it as {wanted}")
    return text.lstrip("\ufeff").rstrip("\x1a"), None if encoding or name in _UNICODE else name


def _detect(data: bytes, language: str | None) -> str | None:
    """Asks chardet, which may choose among Unicode and the language's code pages."""
    from chardet import EncodingEra, detect
    from chardet.registry import REGISTRY

    code = (language or "").partition("-")[0]
    eras = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_MAC | EncodingEra.DOS
    own = [name for name, page in REGISTRY.items() if page.era & eras and code in page.languages]
    modern = [name for name, page in REGISTRY.items() if page.era == EncodingEra.MODERN_WEB]
    # No spreadsheet writes KOI8, in which Windows' Cyrillic capitals look like small letters.
    allowed = [*_UNICODE, "utf-16-le", "utf-16-be", *(x for x in own or modern if "koi" not in x)]
    data = data.rstrip(b"\x1a")  # DOS ends a file so, and chardet would take it for binary.
    found = detect(data, max_bytes=len(data) + 1, include_encodings=allowed, compat_names=False)
    return found["encoding"]
