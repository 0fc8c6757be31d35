"""What every game's rules share."""

from collections.abc import Sequence

from cardforge.model.errors import CardforgeError


class IllegalAction(CardforgeError):
    """A well-formed action that the rules forbid now. `rule` is its id in docs/rules.md."""

    def __init__(self, rule: str, cause: str) -> None:
        super().__init__(f"{cause} (rule {rule})")
        self.rule = rule


def is_reordering(cards: Sequence[int], of: Sequence[int]) -> bool:
    """Whether a shuffle neither made nor lost a card."""
    return sorted(cards) == sorted(of)
