#!/usr/bin/env python3
"""Lists what the public headers of each CUDA release have lost since the one before.

    tools/removed_names.py 11.8=INCLUDE 12.9=INCLUDE 13.5=INCLUDE > tests/fixtures/removed-names.tsv

Each line has a kind, a name, and the last of the given releases that has it. Needs `pip install libclang`.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from clang.cindex import AccessSpecifier, Cursor, CursorKind, Index, TranslationUnit, Type

# Each group is parsed on its own, since some exclude others.
API_HEADERS = [
    "cuda.h cudaTypedefs.h cuda_fp16.h cuda_bf16.h cuda_occupancy.h cuda_awbarrier.h cuda_pipeline.h mma.h "
    "cooperative_groups.h cooperative_groups/memcpy_async.h cooperative_groups/reduce.h",
    "cublas_v2.h cublasLt.h cublasXt.h cufft.h cufftXt.h curand.h curand_kernel.h cusparse.h cusolverDn.h "
    "cusolverSp.h cusolverRf.h nvtx3/nvToolsExt.h nvtx3/nvToolsExtCudaRt.h nvtx3/nvToolsExtSync.h",
    "cublas.h",
]
PUBLIC_FOLDERS = ["thrust", "thrust/iterator", "cub", "cub/block", "cub/device", "cub/grid", "cub/host"]
PUBLIC_FOLDERS += ["cub/iterator", "cub/thread", "cub/warp", "thrust/mr", "thrust/random", "thrust/system/cuda"]
# The profiler's headers are a package of their own.
TOP_LEVEL_HEADER = re.compile(
    r"(?!.*rofiler)(cu|nvTools|device_|math_|surface_|texture_|sm_|host_|vector_|driver_)\w*\.h"
)
PUBLIC_NAMESPACES = {"thrust", "cub", "cooperative_groups"}
INLINE_NAMESPACE = re.compile(r"(THRUST|CUB|_V)_\d|__v\d")
INTERNAL = re.compile(
    r"^(_[A-Z]|__(cu|nv|cccl|internal|[A-Z])|reserved|operator\b|THRUST_PP_)|\W|_DETAIL_|_impl_|(_H|_CUH|_ptsz|_st)_*$"
)
RECORDS = (CursorKind.STRUCT_DECL, CursorKind.CLASS_DECL, CursorKind.UNION_DECL)
DEEPEST_BASE = 8  # a template may derive from itself
UNKNOWN_MEMBERS = "..."  # of a base that only an instance of the template would tell
CLASSES = (*RECORDS, CursorKind.CLASS_TEMPLATE)
MEMBERS = (
    CursorKind.CXX_METHOD,
    CursorKind.ENUM_CONSTANT_DECL,
    CursorKind.FIELD_DECL,
    CursorKind.FUNCTION_TEMPLATE,
    CursorKind.TYPE_ALIAS_DECL,
    CursorKind.TYPEDEF_DECL,
    CursorKind.VAR_DECL,
)


@dataclass
class Api:
    """Names by kind, and the parameter lists of each C function."""

    kinds: dict[str, str] = field(default_factory=dict)
    signatures: dict[str, set[str]] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    classes: set[str] = field(default_factory=set)

    def parameters(self, name: str) -> set[str]:
        """Those that a call reaches, which may be through a macro such as cuCtxCreate."""
        return self.signatures.get(self.aliases.get(name, name), set())


def public_headers(include: Path) -> Iterator[str]:
    yield from (path.name for path in include.iterdir() if TOP_LEVEL_HEADER.fullmatch(path.name))
    root = include / "cccl" if (include / "cccl").is_dir() else include
    for folder in PUBLIC_FOLDERS:
        yield from (f"{folder}/{path.name}" for path in (root / folder).glob("*.*h"))


def parse_as_host(source: str, flags: list[str], include: Path) -> Cursor:
    """As the host side of a CUDA compile sees it. Clang knows less than nvcc, so errors are passed over."""
    builtins = subprocess.check_output(["clang", "-print-resource-dir"], text=True).strip()
    common = ["-xcuda", "--cuda-host-only", "-nocudainc", "-nocudalib", "-ferror-limit=0", "-w", "-D__CUDACC__"]
    common += ["-D__NV_NO_HOST_COMPILER_CHECK", f"-I{include}", f"-isystem{builtins}/include"]
    options = TranslationUnit.PARSE_SKIP_FUNCTION_BODIES | TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
    unit = Index.create().parse("api.cu", common + flags, [("api.cu", source)], options)
    for diagnostic in unit.diagnostics:
        if diagnostic.severity == diagnostic.Fatal:
            sys.exit(f"{include} is not whole: {diagnostic}")
    return unit.cursor


def parse(include: Path, headers: list[str]) -> Cursor:
    source = "".join(f"#include <{header}>\n" for header in ["cuda_runtime.h", *headers])
    return parse_as_host(source, ["-std=c++17", "-D_ALLOW_UNSUPPORTED_LIBCPP", f"-I{include}/cccl"], include)


def kind_of(cursor: Cursor) -> CursorKind | None:
    try:
        return cursor.kind
    except ValueError:  # The bindings lack some that the library has.
        return None


def read_macro(cursor: Cursor, api: Api) -> None:
    if not cursor.spelling.startswith("_") and not INTERNAL.search(cursor.spelling):
        api.kinds.setdefault(cursor.spelling, "macro")
    if cursor.spelling.startswith("cu"):
        for token in cursor.get_tokens():
            if re.fullmatch(rf"{cursor.spelling}_v\d+", token.spelling):
                api.aliases[cursor.spelling] = token.spelling


def fields_of(record: Type) -> Iterator[str]:
    for member in record.get_fields():
        if not member.spelling.isidentifier():  # an anonymous union
            yield from fields_of(member.type)
        elif not INTERNAL.search(member.spelling):
            yield member.spelling


def members_of(record: Cursor, depth: int = 0) -> Iterator[str]:
    """The public ones, with those of its bases and of its plain enums."""
    for member in record.get_children():
        kind = kind_of(member)
        if member.access_specifier != AccessSpecifier.PUBLIC:
            continue
        if kind == CursorKind.ENUM_DECL:
            yield from members_of(member, depth)
        elif kind == CursorKind.CXX_BASE_SPECIFIER and depth < DEEPEST_BASE:
            named = (part.get_definition() for part in member.get_children())
            base = next((one for one in named if one and kind_of(one) in CLASSES), None)
            is_computed = base is None or member.type.spelling.startswith("typename") or "make_" in member.type.spelling
            yield from [UNKNOWN_MEMBERS] if is_computed else members_of(base, depth + 1)
        elif kind in MEMBERS and member.spelling != record.spelling and not INTERNAL.search(member.spelling):
            yield member.spelling


def read_declaration(cursor: Cursor, scope: str, api: Api) -> None:
    kind, name = kind_of(cursor), cursor.spelling
    if kind == CursorKind.NAMESPACE:
        if INLINE_NAMESPACE.match(name) if scope else name in PUBLIC_NAMESPACES:
            read_children(cursor, scope or f"{name}::", api)
    elif kind in (CursorKind.LINKAGE_SPEC, CursorKind.UNEXPOSED_DECL):
        read_children(cursor, scope, api)
    elif kind == CursorKind.MACRO_DEFINITION:
        read_macro(cursor, api)
    elif kind is not None and kind.is_declaration() and kind != CursorKind.CXX_METHOD:
        if kind == CursorKind.ENUM_DECL and not cursor.is_scoped_enum():
            read_children(cursor, scope, api)
        if not name or INTERNAL.search(name) or cursor.semantic_parent.kind in CLASSES:
            return
        api.kinds[scope + name] = "name"
        if kind == CursorKind.FUNCTION_DECL and cursor.mangled_name == name:
            types = (argument.type.spelling for argument in cursor.get_arguments())
            api.signatures.setdefault(name, set()).add(re.sub(r"\b(const|struct|enum) |Const", "", ", ".join(types)))
        if kind in RECORDS and not scope:
            api.kinds.update((f"{name}::{member}", "field") for member in fields_of(cursor.type))
        elif kind in CLASSES and scope:
            members = set(members_of(cursor))
            if UNKNOWN_MEMBERS not in members and cursor.is_definition():
                api.classes.add(scope + name)
            api.kinds.update((f"{scope}{name}::{member}", "member") for member in members - {UNKNOWN_MEMBERS})


def read_children(cursor: Cursor, scope: str, api: Api) -> None:
    for child in cursor.get_children():
        read_declaration(child, scope, api)


def read_api(include: Path) -> Api:
    headers = sorted(public_headers(include))
    api = Api(dict.fromkeys(headers, "header"))
    for group in [*map(str.split, API_HEADERS), [header for header in headers if "/" in header]]:
        for cursor in parse(include, group).get_children():
            if cursor.location.file and cursor.location.file.name.startswith(str(include)):
                read_declaration(cursor, "", api)
    return api


def losses(old: Api, new: Api) -> Iterator[tuple[str, str]]:
    for name, kind in old.kinds.items():
        if name not in new.kinds:
            # A class that has gone takes its members along, and one that became an alias hides them.
            owner = name.rpartition("::")[0]
            if {"field": owner in new.kinds, "member": owner in new.classes}.get(kind, True):
                yield kind, name
        elif new.parameters(name) and old.parameters(name) - new.parameters(name):
            yield "signature", name


def print_losses(apis: dict[str, Api]) -> None:
    """Each with the last of the releases that has it."""
    *older, (_, newest) = apis.items()
    last: dict[tuple[str, str], str] = {}
    for release, api in older:
        last.update(dict.fromkeys(losses(api, newest), release))
    for (kind, name), release in sorted(last.items()):
        print(kind, name, release, sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("releases", nargs="+", metavar="RELEASE=INCLUDE", help="oldest first")
    releases = dict(word.split("=", 1) for word in parser.parse_args().releases)
    print_losses({release: read_api(Path(path).resolve()) for release, path in releases.items()})


if __name__ == "__main__":
    main()
