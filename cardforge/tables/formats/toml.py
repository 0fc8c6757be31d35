"""Spells TOML as the shipped files do, for tomlkit to write."""

import tomlkit
from tomlkit.items import Item


def toml_item(value: object) -> Item:
    """Makes a value that stays on its key's line: a dictionary becomes `{ one = 1, two = 2 }`."""
    if not isinstance(value, dict):
        return tomlkit.item(value)
    # tomlkit's own inline tables have no spaces inside their braces.
    pairs = (tomlkit.dumps({key: toml_item(each)}).strip() for key, each in value.items())
    return tomlkit.value(f"{{ {', '.join(pairs)} }}" if value else "{}")


def toml_key(*path: str) -> str:
    """Joins names by dots, in quotes where they need them."""
    return tomlkit.key(path).as_string()
