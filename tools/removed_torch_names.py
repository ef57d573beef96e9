#!/usr/bin/env python3
"""Lists what the headers that PyTorch's extensions include have lost.

    tools/removed_torch_names.py --cuda INCLUDE 1.4=INCLUDE 1.13=INCLUDE 2.16=INCLUDE \\
        > tests/fixtures/removed-torch-names.tsv

Each line has a kind, a name, and the last of the given releases that has it. Needs `pip install libclang`.
"""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

from clang.cindex import Cursor, CursorKind
from removed_names import CLASSES, Api, kind_of, members_of, parse_as_host, print_losses

# A release has only some of them.
HEADERS = (
    "torch/types.h ATen/ATen.h ATen/AccumulateType.h ATen/Parallel.h ATen/TensorUtils.h ATen/cuda/CUDAContext.h "
    "ATen/cuda/CUDAEvent.h ATen/cuda/CUDAApplyUtils.cuh c10/cuda/CUDAGuard.h c10/cuda/CUDACachingAllocator.h "
    "ATen/CPUApplyUtils.h ATen/DynamicLibrary.h ATen/core/DistributionsHelper.h ATen/cuda/NumericLimits.cuh "
    "TH/TH.h THC/THC.h THC/THCAtomics.cuh THC/THCDeviceUtils.cuh THC/THCNumerics.cuh THC/THCThrustAllocator.cuh"
)
PUBLIC_FOLDERS = ["TH", "THC", "THCUNN", "ATen", "ATen/cuda", "c10/cuda", "c10/util", "torch"]
# Each namespace, and those whose names it shows as its own.
NAMESPACES = {
    "torch::": ["at::", "c10::"],
    "at::": ["c10::"],
    "at::cuda::": ["c10::cuda::"],
    "c10::": [],
    "c10::cuda::": [],
    "c10::cuda::CUDACachingAllocator::": [],
}
PUBLIC_CLASSES = {"Tensor", "Context", "TensorOptions", "Scalar", "Storage", "DeprecatedTypeProperties", "CUDAStream"}
PUBLIC_MACRO = re.compile(r"(AT_|TORCH_|C10_|TH)\w+")
INTERNAL = re.compile(r"^_|\W|_(INC|H|CUH)_*$|^operator\b|_(out|outf|symint)$|_backward|_forward|PRIVATE")


def parse(include: Path, cuda: Path, release: str) -> Cursor:
    flags = ["-std=c++14" if release.startswith("1.") else "-std=c++20", "-includecuda_runtime.h"]
    flags += [f"-I{include}/torch/csrc/api/include", f"-I{cuda}", f"-I{cuda}/cccl"]
    source = "".join(f"#if __has_include(<{name}>)\n#include <{name}>\n#endif\n" for name in HEADERS.split())
    return parse_as_host(source, flags, include)


def declared_in(cursor: Cursor, scope: str, api: Api) -> Iterator[tuple[str, str]]:
    kind, name = kind_of(cursor), cursor.spelling
    if kind in (CursorKind.NAMESPACE, CursorKind.LINKAGE_SPEC, CursorKind.UNEXPOSED_DECL):
        inner = f"{scope}{name}::" if kind == CursorKind.NAMESPACE and name else scope
        for child in cursor.get_children() if not inner or inner in NAMESPACES else ():
            yield from declared_in(child, inner, api)
    elif kind is None or not name or INTERNAL.search(name):
        return
    elif kind == CursorKind.MACRO_DEFINITION:
        if PUBLIC_MACRO.fullmatch(name):
            yield name, "macro"
    elif kind.is_declaration() and kind_of(cursor.semantic_parent) not in CLASSES:
        if scope or name.startswith("TH"):
            yield scope + name, "name"
        if kind in CLASSES and name in PUBLIC_CLASSES:
            api.classes.add(name)
            yield from ((f"{name}::{member}", "member") for member in members_of(cursor) if not INTERNAL.search(member))


def read_api(include: Path, cuda: Path, release: str) -> Api:
    paths = (path for folder in PUBLIC_FOLDERS for path in (include / folder).glob("*.*h*"))
    api = Api({str(path.relative_to(include)): "header" for path in paths})
    for cursor in parse(include, cuda, release).get_children():
        if cursor.location.file and cursor.location.file.name.startswith(str(include)):
            api.kinds.update(declared_in(cursor, "", api))
    return api


def add_shown_names(api: Api) -> None:
    for name in list(api.kinds):
        scope, colons, bare = name.rpartition("::")
        api.kinds.update((shows + bare, "name") for shows, others in NAMESPACES.items() if scope + colons in others)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cuda", type=Path, required=True, metavar="INCLUDE", help="a toolkit's headers")
    parser.add_argument("releases", nargs="+", metavar="RELEASE=INCLUDE", help="oldest first")
    arguments = parser.parse_args()
    releases = dict(word.split("=", 1) for word in arguments.releases)
    apis = {name: read_api(Path(path).resolve(), arguments.cuda, name) for name, path in releases.items()}
    add_shown_names(list(apis.values())[-1])
    print_losses(apis)


if __name__ == "__main__":
    main()
