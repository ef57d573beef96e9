"""Which GPUs an extension is built for on a machine that has none."""
# ruff: noqa: UP033 (it runs on Python 3.8)

from __future__ import annotations

import functools
import os
import re
import sys
from collections.abc import Callable
from types import ModuleType, SimpleNamespace

from . import tell

ARCH_LIST = "TORCH_CUDA_ARCH_LIST"
POLICYS_LIST = "NVCC_SHIM_TORCH_GPUS"


def pytorchs_list() -> str:
    """The GPUs that PyTorch itself was built for, and PTX for later ones."""
    flags = sys.modules["torch"]._C._cuda_getArchFlags() or ""
    gpus = sorted({int(number) for number in re.findall(r"_(\d+)", flags)})
    names = ";".join(f"{gpu // 10}.{gpu % 10}" for gpu in gpus) + "+PTX"
    tell(
        f"there is no GPU here, so building for PyTorch's own list, {names}; "
        "it is quicker to name yours, as in --set targets.native=8.6"
    )
    return names


@functools.lru_cache(maxsize=None)
def capabilities() -> list[tuple[int, int]]:
    """Oldest first: a script that asks only about the first then builds what the others can run too."""

    def listed_in(names: str) -> list[tuple[int, int]]:
        return sorted({(int(major), int(minor)) for major, minor in re.findall(r"(\d+)\.(\d)", names)})

    named = listed_in(os.environ.get(POLICYS_LIST, "")) or listed_in(os.environ.get(ARCH_LIST, ""))
    return named or listed_in(pytorchs_list())


def capability(device: object = None) -> tuple[int, int]:
    index = re.search(r"\d+", str(device))
    return capabilities()[int(index[0]) if index else 0]


def device_name(device: object = None) -> str:
    return "NVIDIA sm_{}{}".format(*capability(device))


def properties(device: object = None) -> SimpleNamespace:
    major, minor = capability(device)
    return SimpleNamespace(name=device_name(device), major=major, minor=minor)


def show_gpus(cuda: ModuleType) -> None:
    """To the build script alone. PyTorch and Triton would go on to use them."""
    has_gpu = functools.lru_cache(maxsize=None)(cuda.is_available)

    def answer(name: str, stand_in: Callable[..., object]) -> None:
        real = getattr(cuda, name)

        @functools.wraps(real)
        def either(*arguments: object, **keywords: object) -> object:
            asker = sys._getframe(1).f_globals.get("__name__", "").partition(".")[0]
            tells_truth = (
                asker in ("torch", "triton", __package__) or not sys.modules["torch"].version.cuda or has_gpu()
            )
            return (real if tells_truth else stand_in)(*arguments, **keywords)

        setattr(cuda, name, either)

    answer("is_available", lambda: True)
    answer("device_count", lambda: len(capabilities()))
    answer("current_device", lambda: 0)
    answer("get_device_capability", capability)
    answer("get_device_name", device_name)
    answer("get_device_properties", properties)
    answer("get_arch_list", lambda: sys.modules["torch"]._C._cuda_getArchFlags().split())


def supply_targets(real: Callable[..., list[str]]) -> Callable[..., list[str]]:
    """PyTorch stops with an IndexError where it has neither a list nor a GPU, also if the project emptied the list."""

    @functools.wraps(real)
    def arch_flags(*arguments: object, **keywords: object) -> list[str]:
        try:
            return real(*arguments, **keywords)
        except IndexError:
            before = os.environ.get(ARCH_LIST)
        os.environ[ARCH_LIST] = os.environ.get(POLICYS_LIST) or pytorchs_list()
        try:
            return real(*arguments, **keywords)
        finally:
            del os.environ[ARCH_LIST]
            os.environ.update({} if before is None else {ARCH_LIST: before})

    return arch_flags
