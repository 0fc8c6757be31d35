"""Which of a workbook's sheets hold cards, and which its designer's notes and calculations."""

import re
from collections.abc import Mapping, Sequence

from cardforge.model.errors import listed, quoted
from cardforge.model.questions import Offer, OpenQuestion
from cardforge.tables.grid import Grid
from cardforge.tables.readings.card_titles import means
from cardforge.tables.readings.column_matcher import ANY_CARD, ColumnMatcher, plain
from cardforge.tables.readings.header import known_header

_MAIN = re.compile(r"(all)?(cards?|deck|karten|cartes|cartas)(list|data)?")
_SCRATCH = re.compile(
    r"(?<![a-z])(idea|note|scratch|stat(s\b|istic)|playtest|old\b|calc|todo|change|readme|rules"
    r"|balanc)"
)
_DOUBTFUL = re.compile(
    r"econom|count|config|setting|summary|total|analy|pivot|locali[sz]|translat|removed|template"
)
_RESULT = re.compile(r"-?\d+([.,]\d\d+%?|[.,]\d%)")


class _Sheet:
    def __init__(self, name: str, grid: Grid) -> None:
        self.name, self.lines = name, grid.top().lines
        index, self.known_titles = known_header(self.lines, ColumnMatcher(ANY_CARD))
        self.titles = set(map(plain, self.lines[index].cells)) - {""}
        self.known_titles += any(means(title, "name") for title in self.titles)
        self.cells = [cell.strip() for line in self.lines for cell in line.filled.values()]
        self.firsts = {min(line.filled.items())[1].strip() for line in self.lines[index + 1 :]}
        self.letters = sum(sum(map(str.isalpha, cell[:200])) for cell in self.cells[:300])
        self.is_table = len(self.lines) > 7 or sum(len(x.filled) > 1 for x in self.lines) > 2

    def is_like(self, other: "_Sheet") -> bool:
        return len(self.titles & other.titles) * 2 > len(self.titles | other.titles)

    def is_derived(self, sheets: Sequence["_Sheet"]) -> bool:
        """Tells a sheet of results or codes, or one without text whose rows a fuller one names."""
        fuller = (x for x in sheets if x.letters > self.letters and not x.is_like(self))
        known = {cell for each in fuller for cell in each.cells}
        names = {x for x in self.firsts - known if any(map(str.isalpha, x))}
        has_text = sum(x.count(" ") > 2 for x in {*self.cells} - known) * 4 > len(self.lines)
        results = sum(map(bool, map(_RESULT.fullmatch, self.cells))) / len(self.cells)
        is_bare = not has_text and (results > 0.1 or len(names) * 2 < len(self.firsts))
        is_named = bool(_DOUBTFUL.search(self.name.lower()))
        is_lookup = all(len(x.filled) == 2 and x.at(1).isdecimal() for x in self.lines)
        is_lookup &= any(each.known_titles for each in sheets)
        return is_named or (not self.known_titles and (is_bare or is_lookup or results > 0.25))


def only_sheet(grids: Mapping[str, Grid], source: str, may_be_several: bool) -> str | None:
    """Names the one sheet that holds a table of cards, or asks which of several are meant."""
    sheets = [each for name, grid in grids.items() if (each := _Sheet(name, grid)).is_table]
    sheets = [each for each in sheets if not _SCRATCH.search(each.name.lower())] or sheets
    if len(sheets) < 2:
        return sheets[0].name if sheets else None
    derived = [each for each in sheets if each.is_derived(sheets)]
    mains = [each for each in sheets if _MAIN.fullmatch(plain(each.name)) and each not in derived]
    slight = max(each.letters for each in sheets) / 3
    best, *_ = ranked = sorted(
        sheets, key=lambda x: (x not in mains, x in derived, not x.known_titles, x.letters < slight)
    )
    offers = [Offer(("--sheet", x.name), f"the sheet {quoted(x.name)}") for x in ranked]
    decks = [each for each in sheets if each.is_like(best) or each not in derived]
    if decks[1:] and may_be_several:
        # Sheets of one layout with the same cards are versions of one deck.
        alike = [
            {"".join(x.cells[:2]) for x in each.lines[1:]} for each in decks if each.is_like(best)
        ]
        are_versions = len(set().union(*alike)) < 0.8 * sum(map(len, alike))
        every = tuple(word for each in decks for word in ("--sheet", each.name))
        is_second = are_versions or (mains and not alike[1:])
        offers.insert(1 if is_second else 0, Offer(every, "a deck from each of these"))
    names = listed(list(map(quoted, grids)))
    raise OpenQuestion(f"{source}: which of its sheets hold the cards? It has {names}", offers)
