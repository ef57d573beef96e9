"""The shape of shim/, which docs/architecture.md describes."""

import functools
import re

import pytest
from sandbox import PROJECT

SHIM = PROJECT / "shim"
# Each may include only those before it.
FOLDERS = """base prune hook os targets object command policy facts cures passes plan
    gather journal store scheduler project execute audit doctor cli"""
PURE = ["prune", "command", "facts", "cures", "passes", "plan"]
IMPURE_HEADERS = re.compile(
    r"(os|gather)/|policy/(layers|document_cache)|object/symbols|sys/|unistd|fcntl|fstream|cstdio"
)
IMPURE_CALLS = re.compile(r"\bfs::(?!path\b)\w+|\bgetenv\b|\bunix_time\b")


def files(folder):
    return sorted((SHIM / folder).glob("*.[ch]pp"))


def includes(path):
    return re.findall(r'^#include ["<](.*)[">]', path.read_text(), re.MULTILINE)


@functools.cache
def all_includes(path):
    direct = includes(path)
    return set(direct).union(*(all_includes(SHIM / name) for name in direct if (SHIM / name).exists()))


def test_dependencies_point_one_way():
    order = FOLDERS.split()
    assert sorted(order) == sorted(path.name for path in SHIM.iterdir() if path.is_dir())
    for level, folder in enumerate(order):
        for path in files(folder):
            assert not [name for name in includes(path) if name.split("/")[0] in order[level + 1 :]], path


@pytest.mark.parametrize("folder", PURE)
def test_the_pure_folders_neither_read_nor_write(folder):
    for path in files(folder):
        assert not list(filter(IMPURE_HEADERS.match, all_includes(path))), path
        assert not IMPURE_CALLS.findall(path.read_text()), path


def test_a_folder_keeps_to_its_namespace():
    """A folder is also one translation unit, so no name can have two definitions that the compiler does not see."""
    for folder in FOLDERS.split():
        for path in files(folder):
            opened = set(re.findall(r"^namespace (\w.*) \{", path.read_text(), re.MULTILINE))
            assert opened <= {f"shim::{folder}", f"shim::inline {folder}"}, path
