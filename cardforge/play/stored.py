"""The types of what a stored game holds, and the check of JSON against them."""

from types import GenericAlias
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from cardforge.model.errors import CardforgeError

_ONE_LINE = r"^[^\x00-\x1f\x7f-\x9f\ud800-\udfff]*\Z"
Text = Annotated[str, Meta(pattern=_ONE_LINE)]
Whole = Annotated[int, Meta(gt=-(10**18), lt=10**18)]
Seconds = Annotated[float, Meta(gt=-1e18, lt=1e18)]


def any_number_below(limit: int) -> Any:
    """Makes the type of a list of seats, cards or the like."""
    return GenericAlias(tuple, (Annotated[int, Meta(ge=0, lt=limit)], ...))


def checked(value: object, kind: Any, name: str) -> Any:
    """Gives the value as that type, without keys that the type does not know."""
    try:
        return msgspec.convert(value, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        cause, _, place = str(error).partition(" - at `$")
        cause = "must be text on one line" if "regex" in cause else cause[0].lower() + cause[1:]
        raise CardforgeError(f"{name}{place[:-1]}: {cause}") from None
