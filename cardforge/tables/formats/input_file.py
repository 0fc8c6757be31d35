"""What a format's reader is given."""

import re
from dataclasses import dataclass
from functools import cached_property

from cardforge.model.settings import refuse_conflict_markers
from cardforge.tables.encoding import decode
from cardforge.tables.formats.size_guard import refuse_oversized_text
from cardforge.tables.grid import ReadOptions
from cardforge.tables.readings.column_matcher import ColumnMatcher

_CODE_FENCE = re.compile(r"^```\w*(?=\s*$)", re.MULTILINE)


@dataclass
class InputFile:
    """An editor's file, with the titles to look for in it and the options that came with it."""

    data: bytes
    source: str
    titles: ColumnMatcher
    options: ReadOptions
    guessed_encoding: str | None = None

    @cached_property
    def text(self) -> str:
        refuse_oversized_text(self.data, self.source)
        language, encoding = self.options.language, self.options.encoding
        text, self.guessed_encoding = decode(self.data, self.source, language, encoding)
        refuse_conflict_markers(text, self.source)
        is_fenced = text[:100].lstrip().startswith("```")  # Pasted from a chat or a README.
        return _CODE_FENCE.sub("", text) if is_fenced else text

    def ends_in(self, *endings: str) -> bool:
        return self.source.lower().endswith(endings)
