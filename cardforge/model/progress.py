"""How long work tells its caller how far it has come."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how much of it is done, and the total."""


def silent(activity: str, done: int, total: int) -> None:
    """Ignores the progress of work that nobody watches."""
