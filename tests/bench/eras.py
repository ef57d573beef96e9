#!/usr/bin/env python3
"""Times a kernel in lock step, and Thrust under an old __CUDA_ARCH__, beside CUDA 11.8's own.

`build` needs both toolkits and no GPU; `run` needs a GPU and no toolkit. The two programs take turns.
"""

from __future__ import annotations

import argparse
import statistics
import subprocess
from pathlib import Path

from textures import measure

SOURCE = Path(__file__).with_suffix(".cu")
ROWS = {
    "kernel": "A reduction in lock step",
    "sort": "`thrust::sort`",
    "scan": "`thrust::inclusive_scan`",
    "reduce": "`thrust::reduce`",
}


def build(options: argparse.Namespace) -> None:
    options.folder.mkdir(parents=True, exist_ok=True)
    common = [str(SOURCE), "-O2", "-w", f"-arch=sm_{options.target}", "-o"]
    subprocess.run([options.old_nvcc, "-ccbin", options.old_ccbin, *common, options.folder / "old"], check=True)
    subprocess.run([options.shim, "run", "--", "nvcc", *common, options.folder / "cured"], check=True)


def run(options: argparse.Namespace) -> None:
    rounds = [(measure(options.folder / "old"), measure(options.folder / "cured")) for _ in range(options.rounds)]
    print("| | CUDA 11.8, µs | Through the shim, µs | Ratio |\n|---|--:|--:|--:|")
    for name, title in ROWS.items():
        old, cured = (statistics.median(figures[name] for figures in side) for side in zip(*rounds, strict=True))
        print(f"| {title} | {old:.0f} | {cured:.0f} | {cured / old:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    building, running = commands.add_parser("build"), commands.add_parser("run")
    for command, action in ((building, build), (running, run)):
        command.add_argument("folder", type=Path, help="for the two programs")
        command.set_defaults(action=action)
    building.add_argument("--old-nvcc", type=Path, required=True, help="that of CUDA 11.8")
    building.add_argument("--old-ccbin", default="g++-11")
    building.add_argument("--shim", type=Path, default=Path(__file__).parents[2] / "build/bin/nvcc-shim")
    building.add_argument("--target", default="35", help="the old target that both builds name")
    running.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    options.action(options)


if __name__ == "__main__":
    main()
