"""Sends what a running Python compiles through nvcc-shim, as in a notebook.

import nvcc_shim
nvcc_shim.activate()
"""
# ruff: noqa: B905 (it runs on Python 3.8)

from __future__ import annotations

import importlib.machinery
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Mapping

__all__ = ["Error", "activate"]

_HOOKS = "nvcc_shim_hooks"


class Error(RuntimeError):
    """The program is missing, or has refused the policy."""


def activate(
    *,
    policy: str | os.PathLike[str] | None = None,
    toolkit: str | os.PathLike[str] | None = None,
    settings: Mapping[str, str] | None = None,
) -> None:
    """Does for this process and its children what `nvcc-shim run` does for a command.

    It may come before or after `import torch`, and a later call takes the place of an earlier one. The arguments are
    those of --policy, --toolkit and --set, as in `settings={"targets.native": "8.6"}`.
    """
    options = [f"--{name}={os.fspath(value)}" for name, value in (("policy", policy), ("toolkit", toolkit)) if value]
    options += [f"--set={key}={value}" for key, value in {"intercept": "on", **(settings or {})}.items()]
    _apply(_ask_for_variables(options))

    # A notebook's kernel is often started without its environment on PATH, where PyTorch looks for ninja.
    if not shutil.which("ninja"):
        os.environ["PATH"] += os.pathsep + sysconfig.get_path("scripts")
    builder = sys.modules.get("torch.utils.cpp_extension")
    if builder and getattr(sys.modules["torch"].version, "cuda", None):
        vars(builder)["CUDA_HOME"] = os.environ["CUDA_HOME"]  # it has read the variable once and for all
    _install_hooks()


def _ask_for_variables(options: list[str]) -> str:
    scripts = [sysconfig.get_path("scripts"), sysconfig.get_path("scripts", "posix_user")]
    program = shutil.which("nvcc-shim", path=os.pathsep.join([scripts[0], os.environ.get("PATH", ""), scripts[1]]))
    if not program:
        raise Error("the program nvcc-shim is neither in this Python environment nor on PATH")
    environment = {**os.environ, "VIRTUAL_ENV": sys.prefix}  # where it looks for PyTorch and for NVIDIA's wheels
    done = subprocess.run([program, "env", *options], env=environment, capture_output=True, check=False)
    if done.returncode != 0:
        raise Error(os.fsdecode(done.stderr).strip())
    sys.stderr.write(done.stderr.decode(errors="replace"))
    return os.fsdecode(done.stdout)


def _apply(script: str) -> None:
    """Its lines are `export NAME=VALUE` and `unset NAME`."""
    words = shlex.split(script)
    for verb, setting in zip(words[::2], words[1::2]):
        name, _, value = setting.partition("=")
        if verb == "export":
            os.environ[name] = value
        else:
            os.environ.pop(name, None)


def _install_hooks() -> None:
    """Those that a Python which starts under `run` gets by way of PYTHONPATH."""
    if _HOOKS in sys.modules:
        return
    spec = importlib.machinery.PathFinder.find_spec(_HOOKS, os.environ.get("PYTHONPATH", "").split(os.pathsep)[:1])
    if spec and spec.loader:
        hooks = sys.modules[_HOOKS] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(hooks)
        hooks.install()
