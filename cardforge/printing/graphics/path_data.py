"""SVG's path syntax (`M0 0 h10 a5 5 0 0 1 ...`), read into an outline."""

import json
import re
from contextlib import suppress

from cardforge.model.errors import quoted
from cardforge.printing.graphics.drawing import Outline
from cardforge.printing.graphics.outlines import (
    from_lists,
)
from cardforge.system.cache import disk_cached

# svgelements stops at any other character without a word.
_PATH = re.compile(r"\s*(m[\s\d,.+\-emlhvcsqtaz]*)?", re.IGNORECASE | re.ASCII)


def parse_path(data: str) -> Outline:
    """Raises ValueError with the cause."""

    def read() -> bytes:
        from svgelements import Path

        from cardforge.printing.svg.vectors import outline_of

        return json.dumps(outline_of(Path(data))).encode()

    if data.strip()[:1] not in ("M", "m", ""):
        raise ValueError(f"the path {quoted(data)} does not begin with M")
    with suppress(ValueError, TypeError, ArithmeticError):
        if _PATH.fullmatch(data):
            return from_lists(json.loads(disk_cached("printing/svg", data.encode(), read)))
    raise ValueError(f"the path cannot be read: {quoted(data)}")
