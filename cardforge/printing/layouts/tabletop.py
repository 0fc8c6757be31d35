"""Tabletop Simulator's sheets of cards, and the objects of its saves."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from cardforge.printing.graphics import outlines
from cardforge.printing.graphics.drawing import Box, Group, Item, Page, Point, rotate, translate
from cardforge.printing.sizes import Size
from cardforge.printing.tokens import Token

CARDS_A_SHEET = 70
_MOST_COLUMNS = 10
_MOST_PIXELS = 4096
_TABLE_TOP = 1.0
_CARD_HEIGHT = 88.0
_MM_PER_UNIT = _CARD_HEIGHT / 3.1
"""A card of scale 1 is about 3.1 of the game's units long."""
_TILE_TYPES = {"hexagon": 1, "circle": 2}
_TILE_THICKNESS = 0.1
_TALLEST_PILE = 25
_PILES_A_ROW = 10

State = dict[str, Any]
"""One object of a save."""


class SheetGrid(NamedTuple):
    columns: int
    rows: int

    @classmethod
    def holding(cls, cards: int) -> "SheetGrid":
        """Chooses a grid. The game takes a lone card as a whole image, else 2 by 2 at least."""
        if cards == 1:
            return cls(1, 1)
        columns = min(_MOST_COLUMNS, math.ceil(math.sqrt(cards * 10 / 7)))
        return cls(columns, max(2, math.ceil(cards / columns)))

    def cell(self, card: Size, dpi: int) -> tuple[int, int]:
        """Gives a card's whole pixels."""
        longest = max(self.columns * card.width, self.rows * card.height)
        per_mm = min(dpi / 25.4, _MOST_PIXELS / longest)
        return int(card.width * per_mm), int(card.height * per_mm)

    def page(self, faces: Sequence[Sequence[Item]], card: Size) -> Page:
        trim = outlines.rectangle(Box(0, 0, *card))
        places = (divmod(slot, self.columns) for slot in range(len(faces)))
        cards = tuple(
            Group(tuple(face), translate(column * card.width, row * card.height), trim)
            for face, (row, column) in zip(faces, places, strict=True)
        )
        return Page(self.columns * card.width, self.rows * card.height, cards)


class ImageSheet(NamedTuple):
    grid: SheetGrid
    face_url: str
    back_url: str
    unique_back: bool
    nicknames: Sequence[str]


def address(path: Path, base_url: str | None) -> str:
    """Gives a file's address. The game reads a local one as a path, so it is not escaped."""
    if base_url:
        return f"{base_url.rstrip('/')}/{quote(path.name)}"
    return "file:///" + str(path.resolve()).removeprefix("/")


def saved_file(title: str, states: Sequence[State]) -> bytes:
    saved = {"SaveName": title, "ObjectStates": states}
    return json.dumps(saved, ensure_ascii=False, indent=2).encode()


def deck(
    title: str,
    sheets: Sequence[ImageSheet],
    first_sheet: int = 1,
    place: Point = (0, 0),
    height: float = _CARD_HEIGHT,
) -> State:
    """Makes a deck, face down. Those of one saved object must not share a sheet's number."""
    images = {
        str(number): {
            "FaceURL": sheet.face_url,
            "BackURL": sheet.back_url,
            "NumWidth": sheet.grid.columns,
            "NumHeight": sheet.grid.rows,
            "BackIsHidden": True,
            "UniqueBack": sheet.unique_back,
        }
        for number, sheet in enumerate(sheets, first_sheet)
    }
    # A deck's place is that of its middle, and each card adds about a hundredth to its height.
    lift = 0.3 + sum(len(sheet.nicknames) for sheet in sheets) / 200
    lying = _transform(place, height / _CARD_HEIGHT, lift) | {"rotZ": 180}
    cards = [
        {
            "Name": "Card",
            "CardID": 100 * number + slot,
            "Nickname": nickname,
            "Transform": lying,
            "CustomDeck": {str(number): images[str(number)]},
        }
        for number, sheet in enumerate(sheets, first_sheet)
        for slot, nickname in enumerate(sheet.nicknames)
    ]
    if len(cards) == 1:
        return cards[0] | {"Name": "CardCustom"}
    return {
        "Name": "DeckCustom",
        "Nickname": title,
        "Transform": lying,
        "DeckIDs": [card["CardID"] for card in cards],
        "CustomDeck": images,
        "ContainedObjects": cards,
    }


def tile(name: str, url: str, place: Point, height: float, *, locked: bool) -> State:
    """Makes a tile, which keeps its picture's proportions and is twice as high as its scale."""
    shape = {"Type": 0, "Thickness": _TILE_THICKNESS, "Stackable": False, "Stretch": True}
    lying = _transform(place, height / _MM_PER_UNIT / 2, 0 if locked else 0.3)
    image = _image(url) | {"CustomTile": shape}
    return _state("Custom_Tile", name, lying) | {"Locked": locked, "CustomImage": image}


class TokenImages(NamedTuple):
    name: str
    face_url: str
    back_url: str


def token_page(face: Sequence[Item], token: Token) -> Page:
    """Draws a token on the square that the game cuts it from. A hexagon stands on a side."""
    middle = token.widest / 2
    centred = translate(-token.size.width / 2, -token.size.height / 2)
    drawn = Group(tuple(face), translate(middle, middle) @ rotate(_turn(token)) @ centred)
    return Page(token.widest, token.widest, (drawn,))


def _turn(token: Token) -> int:
    return 30 if token.shape == "hexagon" and token.is_pointed else 0


def token_piles(token: Token, copies: Counter[TokenImages], corner: Point) -> list[State]:
    """Makes a tile of each copy, and piles those that are alike, in rows from `corner`."""
    shape = {"Type": _TILE_TYPES[token.shape], "Thickness": _TILE_THICKNESS}
    shape |= {"Stackable": True, "Stretch": True}
    piles = [
        (images, min(_TALLEST_PILE, count - start))
        for images, count in copies.items()
        for start in range(0, count, _TALLEST_PILE)
    ]
    states, step = [], 1.2 * token.widest
    for index, ((name, face, back), count) in enumerate(piles):
        row, column = divmod(index, _PILES_A_ROW)
        place = corner[0] + (column + 0.5) * step, corner[1] + (row + 0.5) * step
        image = _image(face) | {"ImageSecondaryURL": back, "CustomTile": shape}
        for level in range(count):
            lift = 1.1 * _TILE_THICKNESS * level
            lying = _transform(place, token.widest / _MM_PER_UNIT / 2, lift)
            lying["rotY"] -= _turn(token)
            states.append(_state("Custom_Tile", name, lying) | {"CustomImage": image})
    return states


def lowest(states: Sequence[State]) -> float:
    """Tells how far down the table these tiles reach, in millimetres."""
    return float(
        max(s["Transform"]["scaleZ"] - s["Transform"]["posZ"] for s in states) * _MM_PER_UNIT
    )


def figurine(name: str, url: str, place: Point) -> State:
    standing = _transform(place, 0.6, 0.3) | {"scaleY": 0.6}
    return _state("Figurine_Custom", name, standing) | {"CustomImage": _image(url)}


def booklet(name: str, url: str, place: Point) -> State:
    pdf = {"PDFUrl": url, "PDFPassword": "", "PDFPage": 0, "PDFPageOffset": 0}
    return _state("Custom_PDF", name, _transform(place, 2, 0.3)) | {"CustomPDF": pdf}


def _state(kind: str, name: str, transform: State) -> State:
    untinted = {"r": 1, "g": 1, "b": 1}
    return {"Name": kind, "Nickname": name, "Transform": transform, "ColorDiffuse": untinted}


def _image(url: str) -> State:
    return {"ImageURL": url, "ImageSecondaryURL": url, "ImageScalar": 1, "WidthScale": 0}


def _transform(place: Point, size: float, lift: float) -> State:
    """Places an object, in millimetres right and down, turned to face the nearest seat."""
    x, y = (round(each / _MM_PER_UNIT, 3) for each in place)
    position = {"posX": x, "posY": round(_TABLE_TOP + lift, 3), "posZ": 0 - y}
    scale = {"scaleX": round(size, 3), "scaleY": 1, "scaleZ": round(size, 3)}
    return position | {"rotX": 0, "rotY": 180, "rotZ": 0} | scale
