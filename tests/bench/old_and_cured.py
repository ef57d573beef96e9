"""Builds one source with CUDA 11.8 and through the shim, and runs the two programs in turns."""

from __future__ import annotations

import argparse
import statistics
import subprocess
from collections.abc import Callable
from pathlib import Path

Medians = dict[str, tuple[float, float]]  # of each figure, from the old program and from the cured one


def build(options: argparse.Namespace, source: Path, target_option: str) -> None:
    options.folder.mkdir(parents=True, exist_ok=True)
    common = [str(source), "-O2", "-w", f"{target_option}{options.target}", "-o"]
    subprocess.run([options.old_nvcc, "-ccbin", options.old_ccbin, *common, options.folder / "old"], check=True)
    subprocess.run([options.shim, "run", "--", "nvcc", *common, options.folder / "cured"], check=True)


def measure(program: Path) -> dict[str, float]:
    lines = subprocess.check_output([program.absolute()], text=True).splitlines()
    return {name: float(value) for name, value in map(str.split, lines)}


def run(options: argparse.Namespace) -> Medians:
    rounds = [(measure(options.folder / "old"), measure(options.folder / "cured")) for _ in range(options.rounds)]
    return {
        name: (statistics.median(old[name] for old, _ in rounds), statistics.median(new[name] for _, new in rounds))
        for name in rounds[0][0]
    }


def main(description: str, source: Path, target_option: str, target: str, report: Callable[[Medians], None]) -> None:
    parser = argparse.ArgumentParser(description=description)
    commands = parser.add_subparsers(required=True)
    building, running = commands.add_parser("build"), commands.add_parser("run")
    building.set_defaults(action=lambda options: build(options, source, target_option))
    running.set_defaults(action=lambda options: report(run(options)))
    for command in (building, running):
        command.add_argument("folder", type=Path, help="for the two programs")
    building.add_argument("--old-nvcc", type=Path, required=True, help="that of CUDA 11.8")
    building.add_argument("--old-ccbin", default="g++-11")
    building.add_argument("--shim", type=Path, default=Path(__file__).parents[2] / "build/bin/nvcc-shim")
    building.add_argument("--target", default=target, help="the target that both builds name")
    running.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    options.action(options)
