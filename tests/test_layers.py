"""Imports point down only, and quick commands load nothing slow."""

import ast
import sys

import pytest

from tests.conftest import CHECKOUT

LAYERS = [
    {"cli"},
    {"workspace"},
    {"report"},
    {"games"},
    {"kit"},
    {"checks"},
    {"printing", "store"},
    {"words", "tables"},
    {"model"},
]
PACKAGE = CHECKOUT / "cardforge"


def imports_of(folder):
    for file in (PACKAGE / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                yield from ((file, f"{node.module}.{name.name}") for name in node.names)
            elif isinstance(node, ast.Import):
                yield from ((file, name.name) for name in node.names)


def test_every_folder_is_in_a_layer():
    assert {file.parent.name for file in PACKAGE.glob("*/__init__.py")} == set().union(*LAYERS)


@pytest.mark.parametrize("folder", sorted(set().union(*LAYERS)))
def test_imports_point_down(folder):
    depth = next(index for index, layer in enumerate(LAYERS) if folder in layer)
    allowed = {folder}.union(*LAYERS[depth + 1 :])
    assert not [
        (file.name, module)
        for file, module in imports_of(folder)
        if module.startswith("cardforge.") and module.split(".")[1] not in allowed
    ]


def test_the_model_needs_only_the_standard_library():
    packages = {module.split(".")[0] for _, module in imports_of("model")}
    assert packages - sys.stdlib_module_names == {"cardforge"}


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        (["--help"], {"sqlalchemy", "rich", "reportlab", "cardforge.model"}),
        (["print", "small"], {"sqlalchemy", "wordfreq", "rich"}),
        (["list", "small"], {"reportlab", "wordfreq", "rich"}),
    ],
)
def test_a_command_loads_only_what_it_needs(forge, command, unwanted):
    tell = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    loaded = set(forge.start(*command, prelude=tell).communicate()[1].split())
    assert "click" in loaded
    assert not loaded & unwanted
