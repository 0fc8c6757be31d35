"""The two-sided test sheet from which to read a printer's offset.

Each line on the back is moved by the amount written beside it, so the line that falls on its
partner on the front names the offset that undoes the printer's drift.
"""

from collections.abc import Iterator

from cardforge.model.errors import CardforgeError
from cardforge.printing.graphics import outlines
from cardforge.printing.graphics.drawing import BLACK, Box, Group, Item, Page, Shape, rotate
from cardforge.printing.layouts.grid import mirrored
from cardforge.printing.options import PrintOptions
from cardforge.printing.typesetting.text import Style, fit_text, label

_STEPS = [step / 2 for step in range(-8, 9)]
_PITCH = 10.0  # wider than two steps can differ, so that no line meets its neighbour
_LENGTH = 18
_NEEDED = 195, 250
_NUMBER = Style(size=9, align="center")
_AXIS = Style("bold", 14, align="center")
_PROSE = Style(size=11, valign="top", leading=1.6)
_INSTRUCTIONS = (
    "1. Print this sheet two-sided at 100%, flipping on the {flip} edge.\n"
    "2. Hold it up to a light, with this side facing you.\n"
    "3. On scale X, and then on scale Y, find the line that the line on the reverse "
    "covers best, and read its number.\n"
    "4. Print your cards with these two numbers, for example:\n"
    "cardforge print DECK --flip {flip} --offset 0.5,-1 --save"
)


def alignment_pages(options: PrintOptions) -> list[Page]:
    paper = options.paper
    if paper.width < _NEEDED[0] or paper.height < _NEEDED[1]:
        raise CardforgeError(f"the test sheet needs paper of {_NEEDED[0]}x{_NEEDED[1]} mm or more")
    area = Box.around(paper.width / 2, paper.height / 2, 180, 232)
    notes = Box(area.x + 50, area.y + 80, 124, 80)
    front = [
        label("Line up the backs", notes.x, notes.y - 8, Style("bold", 18)),
        fit_text(_INSTRUCTIONS.format(flip=options.flip), notes, _PROSE),
        *_scales(area, options, is_back=False),
    ]
    back = list(_scales(area, options, is_back=True))
    hint = mirrored(notes._replace(y=notes.bottom + 10, height=8), paper, options.flips_sideways)
    words = label("Read the numbers from the other side.", *hint.center, _NUMBER)
    back.append(Group((words,), rotate(0 if options.flips_sideways else 180, *hint.center)))
    return [Page(*paper, tuple(front)), Page(*paper, tuple(back))]


def _scales(area: Box, options: PrintOptions, is_back: bool) -> Iterator[Item]:
    for axis, name in enumerate("XY"):
        for index, step in enumerate(_STEPS):
            along, amount = (index + 1) * _PITCH, options.offset[axis] + step
            if name == "X":
                line = Box(area.x + along, area.y + 14, 0, _LENGTH)
                number_at, shift = (line.x, line.y - 3), (amount, 0.0)
            else:
                line = Box(area.x + 12, area.y + 50 + along, _LENGTH, 0)
                number_at, shift = (line.x - 5, line.y), (0.0, amount)
            if is_back:
                line = mirrored(line, options.paper, options.flips_sideways)
                line = line._replace(x=line.x + shift[0], y=line.y + shift[1])
            else:
                yield label(f"{round(amount, 2):g}", *number_at, _NUMBER)
            ends = outlines.line(line.x, line.y, line.right, line.bottom)
            yield Shape(ends, stroke=BLACK, stroke_width=0.3)
    if not is_back:
        yield label("X", area.center[0], area.y + 4, _AXIS)
        yield label("Y", area.x + 21, area.y + 50, _AXIS)
