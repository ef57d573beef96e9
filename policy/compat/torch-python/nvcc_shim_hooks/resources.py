"""Gives an old setup.py the pkg_resources that setuptools has dropped, and of which pip keeps a copy."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec

from . import TYPE_CHECKING
from .isolation import INSTALLED, Neighbours

if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType


def script_needs_it() -> bool:
    """An import that is indented may have an alternative."""
    try:
        with open("setup.py", "rb") as file:
            script = b"\n" + file.read()
    except OSError:
        return False
    return b"torch" in script and (b"\nfrom pkg_resources " in script or b"\nimport pkg_resources" in script)


class PipsResources:
    """A finder for after Python's own."""

    copy: ModuleType

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != "pkg_resources" or not script_needs_it():
            return None
        installed = Neighbours(os.path.dirname(os.environ.get(INSTALLED) or __file__))  # an isolated build has no pip
        sys.meta_path.append(installed)
        try:
            self.copy = import_module("pip._vendor.pkg_resources")
        except ImportError:
            return None
        finally:
            sys.meta_path.remove(installed)
        return ModuleSpec(name, self)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = self.copy
