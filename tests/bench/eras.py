#!/usr/bin/env python3
"""Times a kernel in lock step, and Thrust under an old __CUDA_ARCH__, beside CUDA 11.8's own.

`build` needs both toolkits and no GPU; `run` needs a GPU and no toolkit. The two programs take turns.
"""

from __future__ import annotations

from pathlib import Path

from old_and_cured import Medians, main

SOURCE = Path(__file__).with_suffix(".cu")
ROWS = {
    "kernel": "A reduction in lock step",
    "sort": "`thrust::sort`",
    "scan": "`thrust::inclusive_scan`",
    "reduce": "`thrust::reduce`",
}


def report(medians: Medians) -> None:
    print("| | CUDA 11.8, µs | Through the shim, µs | Ratio |\n|---|--:|--:|--:|")
    for name, title in ROWS.items():
        old, cured = medians[name]
        print(f"| {title} | {old:.0f} | {cured:.0f} | {cured / old:.2f} |")


if __name__ == "__main__":
    main(__doc__, SOURCE, "-arch=sm_", "35", report)
