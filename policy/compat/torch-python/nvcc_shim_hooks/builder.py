"""Has torch.utils.cpp_extension do what old projects count on."""

from __future__ import annotations

import functools
import importlib.util
import os
import re
import shlex
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from .gpus import supply_targets


def register_module(real: Callable[..., Any]) -> Callable[..., Any]:
    """What load() had built could once be imported by its name."""

    @functools.wraps(real)
    def import_module(module_name: str, *arguments: object, **keywords: object) -> Any:
        module = real(module_name, *arguments, **keywords)
        is_free = module_name.isidentifier() and module_name not in sys.modules
        if isinstance(module, ModuleType) and is_free and not importlib.util.find_spec(module_name):
            sys.modules[module_name] = module
        return module

    return import_module


def search_project(real: Callable[..., Any]) -> Callable[..., Any]:
    """A relative -I led from the project until ninja came, which works elsewhere. It now does so as a last resort."""

    @functools.wraps(real)
    def compile_objects(*arguments: object, **keywords: Any) -> Any:
        for before, after in (("cflags", "post_cflags"), ("cuda_cflags", "cuda_post_cflags")):
            flags = " ".join([*(keywords.get(before) or []), *(keywords.get(after) or [])])
            for name in re.findall(r"(?:^| )-I ?([\w.][^\s'\"]*)", flags):
                path = os.path.abspath(name)
                if not os.path.isdir(path):
                    continue
                if before == "cflags":
                    flag = f"-idirafter{path}"
                else:  # nvcc splits what it hands on
                    flag = f"-I{path}" if re.search(r"[^\w/.+-]", path) else f"-Xcompiler=-idirafter{path}"
                keywords[after] = [*(keywords.get(after) or []), shlex.quote(flag).replace("$", "$$")]
        return real(*arguments, **keywords)

    return compile_objects


def guide(builder: ModuleType) -> None:
    wrappers = {
        "_get_cuda_arch_flags": supply_targets,
        "_import_module_from_library": register_module,
        "_write_ninja_file_and_compile_objects": search_project,
    }
    for name, wrap in wrappers.items():
        if hasattr(builder, name):
            setattr(builder, name, wrap(getattr(builder, name)))
