"""A broken or hostile template, icon or font gets one clear line."""

import pytest

from tests.links import needs_links

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">{}</svg>'
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("", "draw is missing"),
        ("[draw", "not valid TOML"),
        ("<<<<<<< ours", "conflict marker"),
        ('colours.a = "red"', "colours is an unknown key; did you mean 'colors'?"),
        ('extends = "front"', "goes round in a circle"),
        ('extends = "./front.toml"', "goes round in a circle"),
        ('extends = "bak"', "did you mean 'back.toml'?"),
        ('size = [1, 1]\ndraw.a.type = "rect"', "size must be from 10 to 2,000 mm"),
        (f"[draw{'.a' * 50}]", "nested more than 20 deep"),
    ],
)
def test_a_broken_file_is_named(probe, template, cause):
    probe.front(template)
    line = probe.refusal()
    assert "front.toml" in line and cause in line


@pytest.mark.parametrize(
    ("element", "cause"),
    [
        ('type="rect", fil="red"', "fil is an unknown key; did you mean 'fill'?"),
        ('type="rect", fill="#12"', "fill is '#12', which is no colour"),
        ('type="rect", width=nan', "width must be a number"),
        ('type="circle"', "type is 'circle'"),
        ('type="text"', "text is missing"),
        ('type="text", text="{wrod}"', "did you mean 'word'?"),
        ('type="text", text="{word.__class__}"', "names the value 'word.__class__'"),
        ('type="text", text="{7*7}"', "names the value '7*7'"),
        ('type="path", d="M0 0 L"', "the path cannot be read"),
        ('type="icon", icon="{word}"', "'icons/word1.svg', which is not in templates/"),
        ('type="picture", file="https://example.org/a.png"', "which is not in templates/"),
        ('type="group", repeat=1000000000', "past the limit of 20,000"),
        ('type="group", repeat=200, a={type="group", repeat=200}', "makes 40,000 copies"),
        ('type="pattern", tile=[0.01, 0.01]', "past the limit of 20,000"),
    ],
)
def test_a_broken_element_is_named(probe, element, cause):
    probe.draw(element)
    line = probe.refusal()
    assert "templates/front.toml: draw.it." in line and cause in line


def test_an_inherited_mistake_names_the_file_that_holds_it(probe):
    probe.write("templates/base.toml", 'draw.a = {type="rect", fill="nope"}')
    probe.front('extends = "base"\ndraw.a.radius = 2')
    assert "templates/base.toml: draw.a.fill" in probe.refusal()


@pytest.mark.parametrize(
    "template",
    [
        'extends = "../../secret"',
        'fonts.a = "../../secret.toml"\ndraw.a.type = "rect"',
        "draw.a = {type='picture', file='..\\..\\secret.toml'}",
        "draw.a = {type='picture', file='SECRET'}",
        'draw.a = {type="icon", icon="{word}"}',
    ],
)
def test_nothing_outside_the_workspace_is_read(probe, tmp_path, template):
    (tmp_path / "secret.toml").write_text('draw.a.type = "rect"')
    (tmp_path / "secret.svg").write_text(SVG.format(""), "utf-8")
    probe.words("../../../secret")
    probe.front(template.replace("SECRET", str(tmp_path / "secret.toml")))
    assert "outside the workspace" in probe.refusal()


@needs_links
def test_a_link_does_not_lead_outside_either(probe, tmp_path):
    (tmp_path / "secret.toml").write_text('draw.a.type = "rect"')
    (probe.root / "templates/link.toml").symlink_to(tmp_path / "secret.toml")
    probe.front('extends = "link"')
    assert "outside the workspace" in probe.refusal()


@pytest.mark.parametrize(
    ("svg", "cause"),
    [
        ("<svg", "not valid SVG"),
        ("<html/>", "not an SVG drawing"),
        ("<svg/>", "needs a size"),
        (SVG.format('<image href="a.png"/>'), "needs 'icons/a.png'"),
        (SVG.format('<image href="data:image/png;base64,AAAA"/>'), "picture that cannot be read"),
        (SVG.format('<g id="a"><use href="#a"/></g>'), "holds itself"),
        (SVG.format("<foreignObject>Hi</foreignObject>"), "holds HTML"),
        (SVG.format('<rect fill="oklch(0.5 0.1 20)"/>'), "write it as #rrggbb"),
        (SVG.format("<g>" * 2000 + "</g>" * 2000), "nested too deeply"),
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "b.txt">]>' + SVG.format("&e;"), "not valid SVG"),
        (f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]>' + SVG.format("&e9;"), "not valid SVG"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_broken_icon_is_named(probe, svg, cause):
    probe.write("templates/icons/a.svg", svg)
    probe.draw('type="icon", icon="a"')
    line = probe.refusal()
    assert "templates/icons/a.svg: " in line and cause in line


def test_a_file_that_is_no_font_is_named(probe):
    probe.write("templates/a.ttf", "not a font")
    probe.front('fonts.a = "a.ttf"\ndraw.it = {type="text", text="owl", font="a"}')
    assert "templates/a.ttf: not a font" in probe.refusal()
