#!/usr/bin/env python3
"""Times cured texture references and shuffles beside CUDA 11.8's own.

`build` needs both toolkits and no GPU; `run` needs a GPU and no toolkit. The two programs take turns.
"""

from __future__ import annotations

from pathlib import Path

from old_and_cured import Medians, main

SOURCE = Path(__file__).with_suffix(".cu")
ROWS = {
    "linear": "Kernel of `tex1Dfetch`, µs",
    "filtered": "Kernel of filtered `tex2D`, µs",
    "shuffle": "Kernel of `__shfl_xor`, µs",
    "bind": "Bind, launch and unbind, µs",
    "growth": "Memory gained over 200,000 of those, KiB",
}


def report(medians: Medians) -> None:
    print("| | CUDA 11.8 | Cured | Ratio |\n|---|--:|--:|--:|")
    for name, title in ROWS.items():
        old, cured = medians[name]
        print(f"| {title} | {old:.1f} | {cured:.1f} | {'' if name == 'growth' else f'{cured / old:.2f}'} |")


if __name__ == "__main__":
    main(__doc__, SOURCE, "-gencode=arch=compute_60,code=sm_", "90", report)
