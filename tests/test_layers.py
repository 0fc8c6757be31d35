"""Imports point down only, and quick commands load nothing slow."""

import ast
import sys
from collections import Counter
from functools import cache
from graphlib import TopologicalSorter

import pytest

from tests.conftest import CHECKOUT

LAYERS = [
    {"cli", "api"},
    {"games"},
    {"actions"},
    {"plugins"},
    {"workspace"},
    {"report"},
    {"kit", "play"},
    {"checks"},
    {"balance"},
    {"printing", "store"},
    {"tables", "terminal"},
    {"words"},
    {"system"},
    {"model"},
]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer}
MODULES = {
    ".".join(file.relative_to(CHECKOUT).with_suffix("").parts).removesuffix(".__init__"): file
    for file in (CHECKOUT / "cardforge").glob("**/*.py")
    if file.parent.name != "cardforge" or not file.name.startswith("__")
}


@cache
def imports_of(module):
    """Also those inside functions, and those for typing alone."""
    found = set()
    for node in ast.walk(ast.parse(MODULES[module].read_bytes())):
        if isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{name.name}" for name in node.names)
            found |= {name if name in MODULES else node.module for name in names}
        elif isinstance(node, ast.Import):
            found |= {name.name for name in node.names}
    return found


def own_imports():
    return [(one, other) for one in MODULES for other in imports_of(one) if other in MODULES]


def room_of(module):
    return module.split(".")[1]


def test_every_room_is_in_a_layer():
    assert set(map(room_of, MODULES)) == set(DEPTH)


def test_imports_point_down():
    assert not [
        (one, other)
        for one, other in own_imports()
        if room_of(one) != room_of(other) and DEPTH[room_of(one)] >= DEPTH[room_of(other)]
    ]


def test_no_import_runs_in_a_circle():
    TopologicalSorter({module: imports_of(module) for module in MODULES}).prepare()


def test_no_game_is_imported_from_outside_its_folder():
    assert not [
        (one, other)
        for one, other in own_imports()
        if room_of(other) == "games" and one.split(".")[:3] != other.split(".")[:3]
    ]


def test_a_class_name_means_one_thing():
    names = Counter(
        node.name
        for module, file in MODULES.items()
        for node in ast.parse(file.read_bytes()).body
        if isinstance(node, ast.ClassDef) and node.name[0] != "_" and module != "cardforge.api"
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_the_model_needs_only_the_standard_library():
    model = (module for module in MODULES if room_of(module) == "model")
    packages = {name.split(".")[0] for module in model for name in imports_of(module)}
    assert packages - sys.stdlib_module_names == {"cardforge"}


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        (["--help"], {"sqlalchemy", "reportlab", "cardforge.model"}),
        (["print", "small"], {"sqlalchemy", "wordfreq"}),
        (["list", "small"], {"reportlab", "wordfreq"}),
    ],
)
def test_a_command_loads_only_what_it_needs(forge, command, unwanted):
    tell = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    loaded = set(forge.start(*command, prelude=tell).communicate()[1].split())
    assert "click" in loaded
    assert not loaded & unwanted
