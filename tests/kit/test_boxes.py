"""A box's net, folded in space, and the boxes as they are printed."""

import math
import re
from itertools import combinations, pairwise

import pytest
from PIL import ImageChops

from cardforge.kit.boxes import deepest, tuck_box
from cardforge.printing.sizes import Size
from tests.kit.test_build import add_game

SHAPES = [(65, 90, 35), (65, 90, 10), (43, 65, 50), (90, 65, 22), (72, 123, 19), (22, 22, 60)]


def sides(polygon):
    points = [(round(x, 6), round(y, 6)) for x, y in polygon]
    return {frozenset(pair) for pair in pairwise([*points, points[0]])}


def folded(net):
    """Each panel's corners in space, with every fold made a right angle away from the viewer."""
    panels, folds = net.panels, set(map(frozenset, net.folds))
    place = {"back": lambda point: point}

    def hinged(outer, fold, polygon):
        (ax, ay), (bx, by) = fold
        length = math.hypot(bx - ax, by - ay)
        nx, ny = (ay - by) / length, (bx - ax) / length
        if sum((x - ax) * nx + (y - ay) * ny for x, y in polygon) < 0:
            nx, ny = -nx, -ny

        def turned(point):
            x, y, z = point
            out = (x - ax) * nx + (y - ay) * ny
            return outer((x - (out + z) * nx, y - (out + z) * ny, out))

        return turned

    for name in (queue := ["back"]):
        for other, polygon in panels.items():
            if other not in place and (shared := sides(polygon) & sides(panels[name]) & folds):
                place[other] = hinged(place[name], tuple(*shared), polygon)
                queue.append(other)
    return {
        name: [tuple(round(n, 4) for n in place[name]((x, y, 0))) for x, y in polygon]
        for name, polygon in panels.items()
    }


def extent(points):
    return tuple((min(axis), max(axis)) for axis in zip(*points, strict=True))


@pytest.mark.parametrize(("width", "height", "depth"), SHAPES)
def test_a_net_folds_into_a_closed_box_of_its_size(width, height, depth):
    net = tuck_box(Size(width, height), depth)
    assert len(net.folds) == len(net.panels) - 1
    panels = folded(net)
    box = extent(point for polygon in panels.values() for point in polygon)
    assert [high - low for low, high in box] == [width, height, depth]
    walls = {(*box[:axis], (end, end), *box[axis + 1 :]) for axis in range(3) for end in box[axis]}
    assert {extent(panels[name]) for name in net.faces} == walls
    behind = {"tab": "right", "lid tuck": "front", "bottom tuck": "back"}
    behind |= {f"{side} top": "lid" for side in ("left", "right")}
    behind |= {f"{side} foot": "bottom" for side in ("left", "right")}
    for flap in net.flaps:
        spans = zip(extent(panels[flap]), extent(panels[behind[flap]]), strict=True)
        assert all(low <= start <= end <= high for (start, end), (low, high) in spans), flap
    # The two flaps under the lid do not meet.
    (a, b), (c, d) = sorted(extent(panels[f"{side} top"])[0] for side in ("left", "right"))
    assert a < b < c < d


@pytest.mark.parametrize(("width", "height", "depth"), SHAPES)
def test_a_net_is_one_piece_that_nowhere_overlaps_itself(width, height, depth):
    net = tuck_box(Size(width, height), depth)
    ends = [point for cut in net.cuts for point in cut]
    assert all(ends.count(point) % 2 == 0 for point in ends)
    assert all(0 <= x <= net.size.width and 0 <= y <= net.size.height for x, y in ends)
    assert deepest(Size(width, height), net.size) == pytest.approx(depth)
    for pair in combinations(net.panels.values(), 2):
        (left, right), (top, foot) = extent(pair[0])
        (start, end), (high, low) = extent(pair[1])
        assert min(right, end) <= max(left, start) or min(foot, low) <= max(top, high)


def printed_net(boxes):
    """The width of the first page's net in millimetres, measured halfway down."""
    image = boxes.image(pixels_per_mm=4)
    middle = image.height // 2
    left, _, right, _ = ImageChops.invert(
        image.crop((0, middle, image.width, middle + 1))
    ).getbbox()
    return (right - left) / 4


@pytest.mark.parametrize(("thickness", "count", "each"), [("0.3", 1, 100), ("0,5mm", 2, 50)])
def test_the_printed_box_follows_the_cards_count_and_thickness(
    forge, read_pdf, thickness, count, each
):
    add_game(forge)
    rows = "".join(f"q{number},Why {number}?\n" for number in range(100))
    forge.file("quiz-cards", "quiz").write_text(f"id,question\n{rows}", "utf-8")
    forge("build", "quiz", "--thickness", thickness, "--ink", "low")
    boxes = read_pdf(forge.root / "output/quiz/box-en.pdf")
    assert len(re.findall(r"Box \d of", boxes.text())) == count
    depth = each * float(thickness.removesuffix("mm").replace(",", ".")) + 2
    assert printed_net(boxes) == pytest.approx(10 + 2 * 65 + 2 * depth, abs=0.8)


def test_kept_settings_size_the_box_and_cards_too_large_for_one_get_a_notice(forge, read_pdf):
    add_game(forge)
    settings = forge.root / "cardforge.toml"
    settings.write_text('[build]\nthickness = 0.45\n[print.decks.quiz-cards]\nsize = "tarot"\n')
    forge("build", "quiz")
    assert "0.45 mm thick" in read_pdf(forge.root / "output/quiz/00-start-here-en.pdf").text()
    boxes = read_pdf(forge.root / "output/quiz/box-en.pdf")
    assert printed_net(boxes) == pytest.approx(9 + 2 * 71.85 + 2 * 10, abs=1.5)
    settings.write_text('[print]\nsize = "130x180"\n')
    assert "quiz-cards gets no box" in forge("build", "quiz").stderr
    settings.write_text("[build]\nthickness = 0\n")
    assert "cardforge.toml: build.thickness must be" in forge.refused("build", "quiz")


def test_folded_cards_are_twice_as_thick_unless_measured(forge, read_pdf):
    add_game(forge)
    for options, thickness in (([], "0.6"), (["--thickness", "0.3"], "0.3")):
        forge("build", "quiz", "--layout", "fold", *options)
        first_page = read_pdf(forge.root / "output/quiz/00-start-here-en.pdf").text()
        assert f"{thickness} mm thick" in first_page
