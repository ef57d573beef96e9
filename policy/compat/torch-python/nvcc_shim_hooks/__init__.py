"""What nvcc-shim does inside Python. Every Python under `run` imports this, so the rest is loaded when it is needed."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType

DIRECTORY = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def tell(text: str, tag: str = "note") -> None:
    """`run` says a note at once, and advice at its end. pip would swallow stderr."""
    line = " ".join(text.splitlines())
    try:
        channel = os.open(os.environ["NVCC_SHIM_RUN"], os.O_WRONLY | os.O_APPEND | os.O_NOFOLLOW)
    except (KeyError, OSError):
        print("nvcc-shim:", line, file=sys.stderr)
        return
    with open(channel, "wb") as file:
        file.write(os.fsencode(f"{tag}\t{line}\n"))


def builds_package(arguments: Sequence[str]) -> bool:
    """Whether Python with these arguments runs a setup script, or a build backend for pip, build or uv."""
    words = iter(arguments)
    for word in words:
        if word in ("-W", "-X", "--check-hash-based-pycs"):
            next(words, "")
        elif not word.startswith("-"):
            name = os.path.basename(word)
            is_setup = name == "setup.py" or (name.startswith("setup_") and any(map(is_build_command, arguments)))
            return name == "_in_process.py" or (is_setup and not {"test", "pytest"} & set(words))
        elif word[1:2] not in "-WX" and word.endswith(("c", "m")):
            code = next(words, "")
            hooks = ("build_wheel", "build_editable", "build_sdist", "get_requires_for_build", "prepare_metadata_for")
            return "pip-setuptools-caller" in code or ("backend" in code and any(hook in code for hook in hooks))
    return False


def is_build_command(word: str) -> bool:
    return word in ("build", "build_ext", "bdist_wheel", "develop", "editable_wheel", "install")


class AfterImport:
    """A finder that calls a function once a module has run."""

    def __init__(self) -> None:
        self.waiting: dict[str, Callable[[ModuleType], None]] = {}

    def add(self, name: str, part: str, function: str) -> None:
        def act(module: ModuleType) -> None:
            getattr(__import__(f"{__name__}.{part}", fromlist=[function]), function)(module)

        if name in sys.modules:
            act(sys.modules[name])
        else:
            self.waiting[name] = act

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in self.waiting:
            return None
        later = [finder for finder in sys.meta_path[sys.meta_path.index(self) + 1 :] if hasattr(finder, "find_spec")]
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in later)), None)
        # A loader of files serves one module, and any other may serve many.
        if spec and spec.loader and getattr(spec.loader, "name", None) == name:
            execute = spec.loader.exec_module

            def execute_and_act(module: ModuleType) -> None:
                execute(module)
                if name in self.waiting:
                    self.waiting.pop(name)(module)

            spec.loader.exec_module = execute_and_act  # type: ignore[method-assign]
        return spec


def own_arguments() -> list[str]:
    """sys.argv lacks the text after -c."""
    try:
        with open("/proc/self/cmdline", "rb") as file:
            return os.fsdecode(file.read()).split("\0")[1:-1]
    except OSError:
        return sys.argv


def install() -> None:
    if any(isinstance(finder, AfterImport) for finder in sys.meta_path):
        return
    hooks = AfterImport()
    hooks.add("subprocess", "isolation", "follow_builds")
    hooks.add("torch.utils.cpp_extension", "builder", "guide")
    if builds_package(own_arguments()):
        from . import isolation, resources

        isolation.offer_installed_torch()
        sys.meta_path.append(resources.PipsResources())
        hooks.add("torch.cuda", "gpus", "show_gpus")
        hooks.add("setuptools.dist", "verdict", "check_builds")
    sys.meta_path.insert(0, hooks)
