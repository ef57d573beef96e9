#!/usr/bin/env python3
"""Writes the advice that tells source which uses a later toolkit's names the release that has them.

    tools/later_names.py 11.8=INCLUDE 12.0=INCLUDE ... > policy/compat/toolkits.yaml

Give every release, in order. The runtime's wheels have the headers that are read.
"""

import argparse
import re
import textwrap
from pathlib import Path

HEADERS = "cuda.h cuda_*api.h cuda_runtime.h driver_types.h library_types.h vector_types.h cuda_fp?.h cuda_?f*16.h"
NOT_CODE = re.compile(r'/\*.*?\*/|//[^\n]*|"[^"\n]*"', re.DOTALL)
NAME = re.compile(r"\b(?:cu(?:da)?[A-Z]|CU[a-z]|__nv_(?:fp|cvt_)|u?(?:double|long|longlong)4_)\w+")
# Tags of structures, and the names behind macros. The driver's constants come with a function or a type.
UNSPOKEN = re.compile(r"_(st|enum|ptsz|ptds|v\d)$|Reserved")


def names_in(include: Path) -> set[str]:
    files = [file for pattern in HEADERS.split() for file in include.glob(pattern)]
    text = NOT_CODE.sub(" ", "\n".join(file.read_text(errors="replace") for file in files))
    return {name for name in NAME.findall(text) if not UNSPOKEN.search(name)}


def listing(key: str, names: set[str]) -> str:
    line = f"{key}: [{', '.join(sorted(names))}]"
    return textwrap.fill(line, 120, initial_indent="    ", subsequent_indent="      ") + "\n" if names else ""


def row(release: str, names: set[str], headers: set[str]) -> str:
    example = min(names, key=lambda name: (not name.startswith("cuda"), len(name), name))
    return (
        f'  - topic: Projects and toolkits\n    when: {{cuda: "<{release}"}}\n'
        + listing("names", names)
        + listing("missing", headers)
        + f"    example: 'identifier \"{example}\" is undefined'\n"
        + f'    cause: "{{}} came with CUDA {release}"\n'
        + f'    step: "build with that release or a later one, as by `nvcc-shim run --install --toolkit {release}`"\n'
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("releases", nargs="+", metavar="RELEASE=INCLUDE")
    print("# What each release of CUDA added. tools/later_names.py writes this file.\nversion: 1\n\nadvice:", end="")
    seen: set[str] = set()
    for release, _, folder in (word.partition("=") for word in parser.parse_args().releases):
        names = names_in(Path(folder))
        headers = {file.name for file in Path(folder).glob("cuda_*.h")}
        if seen and names - seen:
            print("\n" + row(release, names - seen, headers - seen), end="")
        seen |= names | headers


if __name__ == "__main__":
    main()
