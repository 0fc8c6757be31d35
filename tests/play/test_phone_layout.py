"""The phone's page in Chromium at every size, fed with views from a table without a server."""

import shutil

import pytest

from tests.play.sitting import Sitting

SIZES = [(320, 568), (375, 667), (390, 844)]
SIZES += [(height, width) for width, height in SIZES]
NAMES = (
    "Ann,Maximiliane-Theresia von Müller,Maximiliane-Theresia von Meier,Bo,Christabel,"
    "Wolfgang Amadeus,山田太郎,Konstantinopolitanerin,Jo,Hans-Joachim"
)
TERMS = [
    (1, "Donau|dampf|schiff|fahrts|kapitän", "draw", 5),
    (1, "jemandem einen ganz gewaltigen Bären aufbinden", "pantomime", 4),
    (1, "Streichholzschächtelchen", "explain", 3),
    (1, "Ei", "draw", 1),
]
# Gives each control's box, and all that is out of view, covered, cut, tiny or hard to hit.
MEASURE = """(view) => {
  take(view);
  show();
  const boxes = {}, faults = [], isEditing = !editor.hidden;
  const parts = isEditing ? "#editor button, #editor input, #seconds" : "button, .fit, #seconds";
  all(parts).forEach((part, index) => {
    if (!part.checkVisibility({ visibilityProperty: true })) return;
    const { x, y, width, height, right, bottom } = part.getBoundingClientRect();
    const fault = (what) => faults.push(`${what}: ${part.className} ${part.textContent}`);
    if (x < 0 || y < 0 || right > innerWidth || bottom > innerHeight) fault("out of view");
    if (!part.contains(document.elementFromPoint(x + width / 2, y + height / 2))) fault("covered");
    if (!part.matches("button")) return;
    if (part.dataset.fit && part.dataset.fit !== "whole") fault("a word is broken");
    if (Math.min(width, height) < 38) fault("hard to hit");
    const number = part.closest("[data-number]")?.dataset.number;
    boxes[[part.dataset.verb ?? part.className, number]] = [x, y, width, height];
  });
  for (const text of all(".fit").filter((each) => each.checkVisibility())) {
    if (text.scrollWidth > text.clientWidth || text.scrollHeight > text.clientHeight + 2) {
      faults.push(`cut: ${text.textContent}`);
    }
  }
  return { boxes, faults, names: all("#players span").map((each) => each.textContent) };
}"""


def moments(root, seats, language):
    """The views of one turn, and of the pause after it."""
    table = Sitting(root, ",".join(NAMES.split(",")[:seats]), language)
    views = {}

    def note(name, device="first"):
        views[name] = table.page.view(device)

    table.tap("look")
    note("preview")
    table.tap("perform", 3)
    table(12)
    note("term")
    note("watch", "second")
    table.tap("guessed", 1)
    note("tick")
    table.tap("perform", 2)
    table(49)
    note("bell")
    table(4)
    note("between")
    return views


@pytest.fixture
def page(forge):
    api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    forge.write_terms("small", TERMS)
    folder = Sitting(forge.root, "A,B,C").page.folder
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(has_touch=True, is_mobile=True)
        page.route("**/page.*", lambda r: r.fulfill(path=folder / r.request.url.rpartition("/")[2]))
        page.add_init_script("window.fetch = () => new Promise(() => {})")
        page.goto("http://127.0.0.1/page.html")
        yield page
        browser.close()


def test_everything_is_in_view_and_no_control_moves(page, forge):
    tables = [(3, "en"), (5, "de"), (7, "en"), (10, "en"), (10, "de")]
    games = {table: moments(forge.root, *table) for table in tables}
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        for (seats, language), views in games.items():
            found = {name: page.evaluate(MEASURE, view) for name, view in views.items()}
            page.evaluate("openEditor(view.terms[2])")
            found["editor"] = page.evaluate(MEASURE, views["between"])
            page.evaluate("editor.hidden = true")
            where = width, height, seats, language
            for name, each in found.items():
                assert not each["faults"], (*where, name)
            term = found["term"]
            assert len(set(term["names"])) == seats - 1, where
            assert sum(key.startswith("guessed") for key in term["boxes"]) == seats - 1, where
            for name in ("preview", "tick", "bell"):
                assert found[name]["boxes"] == term["boxes"], (*where, name)
            for key in ("undo,", "end,"):
                assert found["between"]["boxes"][key] == term["boxes"][key], where
