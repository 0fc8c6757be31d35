"""How the cards of a deck of single rows spread over the values of each field."""

from collections import Counter

from cardforge.model.deck import Deck, sort_key
from cardforge.model.fields import Value, as_text, members

_MOST_TYPES = 12
_MOST_NUMBERS = 40
_NONE = "none"


def type_field(deck: Deck) -> str | None:
    """Names the field that sorts the cards into types: one so called, or else the first choice."""
    kind = deck.kind
    names = [name for name in kind.fields if "typ" in name.lower() or name.lower() == "kind"]
    names += [name for name, field in kind.fields.items() if field.type == "choice"]
    return next((n for n in names if 1 < len({row[n] for row in deck.rows}) <= _MOST_TYPES), None)


def cost_curve(deck: Deck) -> dict[str, dict[str, int]]:
    """Counts the cards of each type at each cost that the deck has. Without types, one is `all`."""
    if not (pricing := deck.kind.pricing):
        return {}
    by, counts = type_field(deck), Counter[tuple[str, Value]]()
    for row in deck.in_play.rows:
        counts[_named(row[by]) if by else "all", row[pricing.cost]] += deck.copies_of(row)
    costs = sorted({cost for _, cost in +counts}, key=_numbers_first)
    return {type: {_named(cost): counts[type, cost] for cost in costs} for type, _ in +counts}


def spreads(deck: Deck) -> dict[str, dict[str, int]]:
    """Counts the cards by each field of numbers or of lists, but the cost."""
    found, cost = {}, deck.kind.pricing and deck.kind.pricing.cost
    for name, field in deck.kind.fields.items():
        counts = Counter[Value]()
        for row in deck.in_play.rows:
            values = members(row[name]) if field.type == "list" else [row[name]]
            counts.update({value: deck.copies_of(row) for value in values if value is not None})
        is_number = field.type in ("integer", "number") and name != cost
        if field.type == "list" and +counts:
            found[name] = {str(value): count for value, count in (+counts).most_common()}
        elif is_number and 1 < len(+counts) <= _MOST_NUMBERS:
            found[name] = {str(n): counts[n] for n in sorted(+counts, key=_numbers_first)}
    return found


def _named(value: Value) -> str:
    return as_text(value) or _NONE


def _numbers_first(value: Value) -> tuple[object, ...]:
    return isinstance(value, str), sort_key(value)
