#!/usr/bin/env python3
"""Measures the CPU time and object size that the policies for doing less save on files of the kernel corpus.

The build asks for seven targets, each as a cubin and as PTX. CPU time hardly depends on what else the machine does.
"""

from __future__ import annotations

import argparse
import resource
import subprocess
import tempfile
from pathlib import Path

PROJECT = Path(__file__).absolute().parents[2]
KERNELS = PROJECT / "kernels"
SOURCES = ["multi_tensor/adam.cu", "rope.cu", "softmax/backward.cu"]
TARGETS = [f"-gencode=arch=compute_{n},code=[sm_{n},compute_{n}]" for n in (75, 80, 86, 89, 90, 100, 120)]
FLAGS = ["-std=c++17", "-O3", "-DFUSED_FP32_ACCUMULATION", f"-I{KERNELS}/include", f"-I{KERNELS}/src", *TARGETS]


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(shim: Path, settings: list[str]) -> tuple[float, int]:
    run = [str(shim), "run", *(f"--set={setting}" for setting in ["quiet=true", "threads=keep", *settings]), "--"]
    start, size = cpu_seconds(), 0
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "kernel.o")
        for source in SOURCES:
            subprocess.run([*run, "nvcc", *FLAGS, "-c", str(KERNELS / "src" / source), "-o", str(output)], check=True)
            size += output.stat().st_size
    return cpu_seconds() - start, size


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shim", type=Path, default=PROJECT / "build/bin/nvcc-shim")
    parser.add_argument("--gpu", default="local", help="what stands for 'local' on a machine without a GPU")
    options = parser.parse_args()

    highest, compact = "targets.ptx=highest", "targets.compact=true"
    print("| Policy | CPU seconds | Objects, KiB |\n|---|--:|--:|")
    for settings in [[], [highest], [compact], [highest, compact], [f"targets.only={options.gpu}"]]:
        seconds, size = measure(options.shim, settings)
        print(f"| {', '.join(settings) or 'default'} | {seconds:.1f} | {size >> 10} |", flush=True)


if __name__ == "__main__":
    main()
