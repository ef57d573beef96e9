"""Lets an isolated build import the PyTorch that is installed, which is the one that will load its extension."""

from __future__ import annotations

import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES, PathFinder

from . import DIRECTORY, TYPE_CHECKING, builds_package, tell

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

INSTALLED = "NVCC_SHIM_TORCH"  # its directory


def torch_on_path() -> str:
    spec = PathFinder.find_spec("torch")
    return os.path.dirname(spec.origin) if spec and spec.origin else ""


def release_of(torch: str) -> str:
    import re

    try:
        with open(os.path.join(torch, "version.py"), encoding="utf-8") as file:
            found = re.search(r"^__version__\b.*?['\"](.+?)['\"]", file.read(), re.MULTILINE)
    except OSError:
        return ""
    return found[1] if found else ""


def admits(requirement: str, release: str) -> bool | None:
    """None unless it is a requirement of PyTorch that holds here."""
    for package in ("pip._vendor.packaging", "packaging", "setuptools._vendor.packaging"):
        try:
            parsed = __import__(f"{package}.requirements", fromlist=["Requirement"]).Requirement(requirement)
        except ImportError:
            continue
        except ValueError:
            break
        if parsed.name.lower() == "torch" and (not parsed.marker or parsed.marker.evaluate()):
            return not parsed.url and parsed.specifier.contains(release, prereleases=True)
        break
    return None


def without_download(command: list[str], release: str) -> list[str]:
    """pip's command that fills a build's environment, less gigabytes of a PyTorch that would not be used."""
    start = command.index("--") + 1
    needed = [requirement for requirement in command[start:] if not admits(requirement, release)]
    return command[:start] + needed if needed else [sys.executable, "-c", ""]


def follow_builds(subprocess: ModuleType) -> None:
    """pip and build replace PYTHONPATH for the processes that they start."""
    start = subprocess.Popen.__init__

    def start_with_hooks(self: object, args: Any, *more: object, **options: Any) -> None:
        if isinstance(args, (list, tuple)) and options.get("env") and all(isinstance(word, str) for word in args):
            is_pip = "pip._internal" in sys.modules
            if builds_package(args[1:]):
                environment = options["env"] = dict(options["env"])
                entries = [DIRECTORY, *environment.get("PYTHONPATH", "").split(":")]
                environment["PYTHONPATH"] = ":".join(dict.fromkeys(filter(None, entries)))
                if not is_isolated() and (is_pip or torch_on_path()):
                    environment[INSTALLED] = torch_on_path()
            elif is_pip and {"install", "--prefix", "--"} <= set(args) and "pip-build-env-" in " ".join(args):
                release = release_of(torch_on_path())
                args = without_download(list(args), release) if release else args
        start(self, args, *more, **options)

    subprocess.Popen.__init__ = start_with_hooks


def is_isolated() -> bool:
    """By the directories that pip, build and uv make."""
    return any("build-env-" in place or "/builds-v" in place for place in (sys.prefix, *sys.path))


def build_requirements() -> list[str]:
    try:
        toml = __import__("tomllib" if sys.hexversion >= 0x030B0000 else "pip._vendor.tomli", fromlist=["load"])
        with open("pyproject.toml", "rb") as file:
            return list(toml.load(file)["build-system"]["requires"])
    except (ImportError, OSError, KeyError, ValueError):
        return []


class Neighbours:
    """The last finder. It has what PyTorch imports, but no plugins for the build's tools."""

    def __init__(self, packages: str) -> None:
        self.path = [packages]

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        return None if path else PathFinder.find_spec(name, self.path)


class InstalledTorch:
    """The first finder. A build that never asks for PyTorch stays as isolated as it was."""

    def __init__(self, directory: str) -> None:
        self.directory = directory
        self.neighbours = Neighbours(os.path.dirname(directory))
        self.is_chosen: bool | None = None

    def choose(self) -> bool:
        if self.is_chosen is None:
            self.is_chosen = False  # while the requirements are read
            self.is_chosen = self.suits_project()
        return self.is_chosen

    def suits_project(self) -> bool:
        sys.meta_path.append(self.neighbours)
        installed, fetched = release_of(self.directory), torch_on_path()
        if fetched and any(admits(requirement, installed) is False for requirement in build_requirements()):
            sys.meta_path.remove(self.neighbours)
            tell(
                f"warning: the project asks to be built with PyTorch {release_of(fetched)}, and will not load in the "
                f"installed {installed}; to build with that, add --no-build-isolation",
                "advice",
            )
            return False
        other = f", and not the {release_of(fetched)} that it fetched" if fetched else ""
        tell(f"the isolated build uses the installed PyTorch {installed} ({self.directory}){other}")
        return True

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        is_torchs = name in ("torch", "torchgen", "functorch")
        return self.neighbours.find_spec(name, path) if is_torchs and self.choose() else None

    def find_distributions(self, context: Any = None) -> Iterable[object]:
        if getattr(context, "name", None) != "torch" or not self.choose():
            return ()
        return PathFinder.find_distributions(type(context)(name="torch", path=self.neighbours.path))


def is_for_this_python(torch: str) -> bool:
    modules = [name for name in os.listdir(torch) if name.startswith("_C.") and name.endswith(".so")]
    return not modules or any(f"_C{suffix}" in modules for suffix in EXTENSION_SUFFIXES)


def offer_installed_torch() -> None:
    directory = os.environ.get(INSTALLED, "")
    if is_isolated() and os.path.isdir(directory) and is_for_this_python(directory):
        sys.meta_path.insert(0, InstalledTorch(directory))
