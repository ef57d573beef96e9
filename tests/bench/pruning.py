#!/usr/bin/env python3
"""Measures the CPU time and memory of stock nvcc, and of the shim with steps.prune, on files with large headers.

The shim's own time counts, and huge pages are off.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

PROJECT = Path(__file__).absolute().parents[2]
TARGETS = (90, 80, 86, 75, 89, 100, 120)
KERNEL = "template <class T> __global__ void twice(T* x) { x[threadIdx.x] = x[threadIdx.x] * T(2); }\n"
SOURCES = {
    "torch": f"""#include <torch/extension.h>
#include <ATen/cuda/CUDAContext.h>
{KERNEL}void run(torch::Tensor x) {{
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "twice", [&] {{
    twice<<<1, x.numel(), 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<scalar_t>());
  }});
}}""",
    "thrust": """#include <thrust/device_vector.h>
#include <thrust/sort.h>
void run(thrust::device_vector<int>& x) { thrust::sort(x.begin(), x.end()); }""",
    "small": f"#include <vector>\n{KERNEL}void run(float* x) {{ twice<<<1, 32>>>(x); }}",
}
ASK_FOR_INCLUDES = """import sysconfig, torch.utils.cpp_extension as e
print(*e.include_paths(), sysconfig.get_path("include"), sep="\\n")"""


def measure(command: list[str]) -> tuple[float, int]:
    """CPU seconds, and the MiB of the largest process."""
    child = subprocess.Popen(command)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"{command[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss >> 10


def compare(shim: Path, source: str, flags: list[str]) -> str:
    settings = ["quiet=true", "steps.huge_pages=false", "threads=1"]
    run = [str(shim), "run", *(f"--set={setting}" for setting in settings), "--"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.cu").write_text(source)
        call = ["nvcc", *flags, f"{folder}/a.cu", "-o", f"{folder}/a.out"]
        (stock, stock_peak), (ours, our_peak) = measure(call), measure([*run, *call])
    return f"{stock:.1f} | {ours:.1f} | {ours / stock:.2f} | {stock_peak} | {our_peak}"


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures steps.prune beside stock nvcc.")
    parser.add_argument("--shim", type=Path, default=PROJECT / "build/bin/nvcc-shim")
    parser.add_argument("--python", default="python3", help="one that has PyTorch")
    parser.add_argument("--standard", default="c++17", help="that this PyTorch needs")
    parser.add_argument(
        "cases",
        nargs="*",
        default=["torch:ptx", "torch:3", "torch:7", "thrust:1", "small:1"],
        help="a source, and a number of targets or 'ptx' for the preprocessor and cicc alone",
    )
    options = parser.parse_args()

    includes = subprocess.check_output([options.python, "-c", ASK_FOR_INCLUDES], text=True).splitlines()
    common = [f"-std={options.standard}", "--expt-relaxed-constexpr", *(f"-isystem={path}" for path in includes)]
    print("| Case | Stock, CPU s | Shim, CPU s | Ratio | Stock, MiB | Shim, MiB |\n|---|--:|--:|--:|--:|--:|")
    for case in options.cases:
        name, count = case.split(":")
        targets = TARGETS[: 1 if count == "ptx" else int(count)]
        flags = ["-ptx" if count == "ptx" else "-c", *(f"-gencode=arch=compute_{n},code=sm_{n}" for n in targets)]
        print(f"| {case} | {compare(options.shim, SOURCES[name], common + flags)} |", flush=True)


if __name__ == "__main__":
    main()
