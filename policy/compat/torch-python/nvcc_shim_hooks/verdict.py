"""Tells of an extension that has been built, and that will fail when it is used."""
# ruff: noqa: B905 (it runs on Python 3.8)

from __future__ import annotations

import contextlib
import ctypes
import os
import re
import subprocess
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from . import is_build_command, tell
from .isolation import INSTALLED

MOST_DIRECTORIES = 5000


def output_of(command: list[str], **variables: str) -> str:
    environment = {**os.environ, "LC_ALL": "C", **variables}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace", check=False)
    return done.stdout + done.stderr


def missing_symbols(module: Path, library_directories: list[str]) -> list[str]:
    """Those that neither its libraries nor this process have. None of the module's code runs."""
    loaded = re.findall(r" (/.*)/[^/]*\.so[.\d]*$", Path("/proc/self/maps").read_text(errors="replace"), re.MULTILINE)
    search = dict.fromkeys(filter(None, [os.environ.get("LD_LIBRARY_PATH"), *loaded, *library_directories]))
    listing = output_of(["ldd", "-r", str(module)], LD_LIBRARY_PATH=":".join(search), LD_PRELOAD="")
    absent = set(re.findall(r"(\S+) => not found", listing))
    if absent - {"libcuda.so.1"}:
        return []  # any symbol may be theirs
    names = re.findall(rf"^undefined symbol: ([^\s,]+).*\t\({re.escape(str(module))}\)$", listing, re.MULTILINE)
    process = ctypes.CDLL(None)
    return [name for name in dict.fromkeys(names) if not (absent and name.startswith("cu")) and not has(process, name)]


def has(library: ctypes.CDLL, name: str) -> bool:
    try:
        return library[name] is not None
    except AttributeError:
        return False


def cause_of(symbol: str, cuda_file_left_out: str) -> str:
    if re.match(r"(at|c10|torch|caffe2)::", symbol):
        return "its headers or its string ABI are not this PyTorch's, or it does not link one of PyTorch's libraries"
    if symbol == "state" or re.match(r"TH[A-Z]", symbol):
        return "that was part of TH, which PyTorch 1.11 removed"
    if cuda_file_left_out:
        return f"it was built without CUDA files, such as {cuda_file_left_out}"
    return "a source file or a library is missing from the extension, or a declaration differs from its definition"


def has_cuda_sources(extension: Any) -> bool:
    return any(str(source).endswith(".cu") for source in extension.sources)


def first_cuda_file() -> str:
    for _, (directory, folders, files) in zip(range(MOST_DIRECTORIES), os.walk(".")):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "site-packages")
        for name in sorted(files):
            if name.endswith(".cu"):
                return os.path.normpath(os.path.join(directory, name))
    return ""


def tell_of_symbols(name: str, symbols: list[str], cuda_file_left_out: str = "") -> None:
    first = symbols[0]
    with contextlib.suppress(OSError):
        first = output_of(["c++filt", first]).strip()
    more = f" and {len(symbols) - 1} more" if symbols[1:] else ""
    tell(
        f"error: {name} cannot be imported: it needs {first}{more}, which neither it, Python nor PyTorch has; "
        + cause_of(first, cuda_file_left_out),
        "advice",
    )


def check_link(module: str, *library_directories: str) -> None:
    """For a module that CMake, Meson or make has linked. This Python may be another than the one that it is for."""
    directories = list(library_directories)
    if torch := os.environ.get(INSTALLED):
        directories.append(f"{torch}/lib")
        with contextlib.suppress(OSError):  # what `import torch` shares with later modules
            ctypes.CDLL(f"{torch}/lib/libtorch_global_deps.so", ctypes.RTLD_GLOBAL)
    missing = missing_symbols(Path(module).absolute(), list(map(os.path.abspath, directories)))
    if symbols := [name for name in missing if not name.startswith(("Py", "_Py"))]:
        tell_of_symbols(os.path.basename(module), symbols)


def check_module(extension: Any, module: Path) -> None:
    if not module.exists():
        if has_cuda_sources(extension):
            tell(f"error: {extension.name} has lost its kernels: it failed to build, and setup.py went on", "advice")
    elif extension.sources and (symbols := missing_symbols(module, list(map(str, extension.library_dirs)))):
        tell_of_symbols(extension.name, symbols, "" if has_cuda_sources(extension) else first_cuda_file())


def check_kernels(distribution: Any, modules: list[Path]) -> None:
    """For a script that can build a CUDAExtension, and has chosen not to."""
    if any(map(has_cuda_sources, distribution.ext_modules or [])) or "torch" not in sys.modules:
        return
    if any("nvrtc" in getattr(extension, "libraries", []) for extension in distribution.ext_modules or []):
        return  # it compiles its kernels at run time, as DeepGEMM does
    script = Path(distribution.script_name).read_text(errors="replace")
    if "CUDAExtension" not in script or any(b".nv_fatbin" in path.read_bytes() for path in modules if path.exists()):
        return
    if source := first_cuda_file():
        switches = dict.fromkeys(re.findall(r"(?:getenv|environ)\W+(?:get\W+)?(\w*(?:CUDA|GPU|EXT|OPS)\w*)", script))
        cause = f"it reads {', '.join(switches)}" if switches else "see what it tests before CUDAExtension"
        if not sys.modules["torch"].version.cuda:
            cause = "this PyTorch is built without CUDA"
        tell(
            f"error: {distribution.get_name()} has no kernels: "
            f"setup.py left out its CUDA files, such as {source}; {cause}",
            "advice",
        )


def check_builds(dist: ModuleType) -> None:
    run = dist.Distribution.run_command
    checked: set[str] = set()

    def run_and_check(distribution: Any, command: str) -> None:
        if command == "build_ext":
            # One with no sources is left to a tool such as CMake, and is checked when that links it.
            own = [each.name for each in distribution.ext_modules or [] if getattr(each, "sources", None)]
            os.environ["NVCC_SHIM_CHECKED_MODULES"] = " ".join(name.rpartition(".")[2] for name in own)
        run(distribution, command)
        if not is_build_command(command) or distribution.get_name() in checked:
            return
        checked.add(distribution.get_name())
        # A check that cannot be made, for lack of ldd or in a project's own command, must not fail the build.
        with contextlib.suppress(Exception):
            builder = distribution.get_command_obj("build_ext")
            extensions = (distribution.ext_modules or []) if distribution.have_run.get("build_ext") else []
            modules = [Path(builder.get_ext_fullpath(extension.name)).absolute() for extension in extensions]
            with contextlib.suppress(OSError):
                check_kernels(distribution, modules)
            for extension, module in zip(extensions, modules):
                check_module(extension, module)

    dist.Distribution.run_command = run_and_check
