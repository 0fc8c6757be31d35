"""Reading a kit's PDFs back."""

import re

import pypdfium2
import pytest
from PIL import ImageStat

MM_PER_POINT = 25.4 / 72


class Pdf:
    def __init__(self, path):
        self.pages = pypdfium2.PdfDocument(path.read_bytes())

    def text(self, page=None):
        """Of one page or of all, with single spaces."""
        pages = self.pages if page is None else [self.pages[page]]
        return " ".join(" ".join(each.get_textpage().get_text_range() for each in pages).split())

    def numbers(self):
        words = re.sub(r"About \d+ minutes", "", self.text()).split()
        return {int(word) for word in words if word.isdecimal()}

    def sizes(self):
        """The pages' sizes in whole millimetres, shorter side first."""
        sizes = map(self.pages.get_page_size, range(len(self.pages)))
        return {tuple(sorted(round(side * MM_PER_POINT) for side in size)) for size in sizes}

    def image(self, page=0, pixels_per_mm=1):
        return self.pages[page].render(pixels_per_mm * MM_PER_POINT).to_pil().convert("RGB")

    def scenes(self):
        """The pictures on Everest's strips, from A4 paper."""
        places = [(28 + 63 * column, 19 + 97 * row) for row in range(2) for column in range(4)]
        images = map(self.image, range(len(self.pages)))
        return [image.crop((x, y, x + 58, y + 57)) for image in images for x, y in places]

    def cut_words(self, columns, rows):
        """Of a board in one piece: the words that the joins of so many sheets would cross."""
        page, border = self.pages[0], 10 / MM_PER_POINT
        texts, (width, height) = (
            page.get_textpage(),
            (side - 2 * border for side in page.get_size()),
        )
        xs = [border + width * n / columns for n in range(1, columns)]
        ys = [border + height * n / rows for n in range(1, rows)]
        boxes = (texts.get_rect(index) for index in range(texts.count_rects()))
        return [
            texts.get_text_bounded(left, bottom, right, top)
            for left, bottom, right, top in boxes
            if any(left < x < right for x in xs) or any(bottom < y < top for y in ys)
        ]

    def ink(self):
        """How dark the first two pages are, from 0 to 1."""
        greys = [self.image(page).convert("L") for page in range(min(2, len(self.pages)))]
        return 1 - sum(ImageStat.Stat(grey).mean[0] for grey in greys) / 255 / len(greys)


@pytest.fixture(scope="session")
def read_pdf():
    return Pdf
