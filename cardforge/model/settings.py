"""Strict reading of TOML: a wrong type or an unknown key is an error that names it."""

import tomllib
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar, overload

from cardforge.model.errors import CardforgeError, did_you_mean, quoted

T = TypeVar("T")
D = TypeVar("D")

_REQUIRED: Any = object()
_TYPE_NAMES: dict[type, str] = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}


class Settings:
    """One table of a TOML file, which knows its place for messages."""

    def __init__(self, values: Mapping[str, Any], source: str, path: str = "") -> None:
        self.values = values
        self.source = source
        self.path = path

    @classmethod
    def parse(cls, text: str, source: str) -> "Settings":
        refuse_conflict_markers(text, source)
        try:
            return cls(tomllib.loads(text), source)
        except ValueError as error:
            raise CardforgeError(f"{source}: not valid TOML: {error}") from None
        except RecursionError:
            raise CardforgeError(f"{source}: not valid TOML: nested too deeply") from None

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def error(self, key: str, cause: str) -> CardforgeError:
        return CardforgeError(f"{self.source}: {self.path}{key} {cause}")

    def allow(self, *keys: str) -> None:
        """Refuses every key but these."""
        for key in self.values:
            if key not in keys:
                raise self.error(key, f"is an unknown key; {did_you_mean(key, keys)}")

    @overload
    def get(self, key: str, expected: type[T]) -> T: ...
    @overload
    def get(self, key: str, expected: type[T], default: D) -> T | D: ...
    def get(self, key: str, expected: type[Any], default: Any = _REQUIRED) -> Any:
        if key not in self.values:
            if default is _REQUIRED:
                raise self.error(key, "is missing")
            return default
        return self._checked(key, self.values[key], expected)

    def get_list(self, key: str, expected: type[T]) -> tuple[T, ...]:
        return tuple(self._checked(key, entry, expected) for entry in self.get(key, list, ()))

    def table(self, key: str) -> "Settings":
        return Settings(self.get(key, dict, {}), self.source, f"{self.path}{key}.")

    def tables(self, key: str) -> Iterator[tuple[str, "Settings"]]:
        """Yields the named tables under `key`, in file order."""
        outer = self.table(key)
        return ((name, outer.table(name)) for name in outer.values)

    def _checked(self, key: str, value: Any, expected: type[Any]) -> Any:
        if expected is float and type(value) is int and abs(value) < 1e15:
            return float(value)
        if type(value) is not expected or (expected is float and not abs(value) < 1e15):
            raise self.error(key, f"must be {_TYPE_NAMES[expected]}, not {quoted(value)}")
        return value


def refuse_conflict_markers(text: str, source: str) -> None:
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return
    for number, line in enumerate(text.split("\n"), 1):
        if line[:8].rstrip() in ("<<<<<<<", ">>>>>>>"):
            raise CardforgeError(
                f"{source}:{number}: a git conflict marker; "
                "keep the lines you want and delete the <<<<<<<, ======= and >>>>>>> lines"
            )
