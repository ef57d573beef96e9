#!/usr/bin/env python3
"""Times whole builds through the shim's scheduler, beside stock nvcc with fixed thread counts.

Each build compiles copies of build_speed.cu for seven targets under ninja. The shim builds twice: with every file
unseen, and again with what it has learned. Memory is the sum of the resident sizes of the build's processes.
"""

from __future__ import annotations

import argparse
import contextlib
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from build_speed_chart import draw

TARGETS = " ".join(f"-gencode arch=compute_{arch},code=sm_{arch}" for arch in (75, 80, 86, 89, 90, 100, 120))
LIGHT, HEAVY = 0, 1


@dataclass(frozen=True)
class Shape:
    weights: tuple[int, ...]  # for each file, in the order in which ninja starts them
    threads: tuple[int, ...] = (1, 2, 8)
    budgets: tuple[str, ...] = ("default",)


SHAPES = {
    "1": Shape((LIGHT,)),
    "4": Shape((LIGHT,) * 4),
    "18": Shape((LIGHT,) * 18),
    "uneven": Shape((*(LIGHT,) * 4, HEAVY, *(LIGHT,) * 3), (1, 2, 4, 8), ("default", "5G")),
}


@dataclass(frozen=True)
class Result:
    shape: str
    contender: str
    seconds: float
    peak_mib: int
    device_code: str


def resident_mib(session: int) -> int:
    pages = 0
    for entry in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError):
            if os.getsid(int(entry)) == session:
                pages += int(Path("/proc", entry, "statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") >> 20


def timed(command: list[str], folder: Path, env: dict[str, str]) -> tuple[float, int]:
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(command, cwd=folder, env=env, stdout=sys.stderr, start_new_session=True) as build:
        while build.poll() is None:
            peak = max(peak, resident_mib(build.pid))
            time.sleep(0.05)
    if build.returncode != 0:
        raise SystemExit(f"{' '.join(command)} failed")
    return time.perf_counter() - start, peak


def device_code(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.glob("*.o")):
        subprocess.run(["objcopy", "-O", "binary", "-j", ".nv_fatbin", path, folder / "fatbin"], check=True)
        digest.update((folder / "fatbin").read_bytes() or sys.exit(f"{path} has no device code"))
    return digest.hexdigest()


class Bench:
    def __init__(self, root: Path, options: argparse.Namespace) -> None:
        self.root, self.options = root, options
        self.state = root / "state"
        self.env = {
            "PATH": f"{options.nvcc.parent}:{os.environ['PATH']}",
            "HOME": str(root),
            "XDG_STATE_HOME": str(self.state),
            "NVCC_SHIM_RUNTIME_DIR": str(root),
        }
        self.results: list[Result] = []

    def lay_out(self, shape: str, flags: str) -> Path:
        folder = self.root / "build"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        lines = ["rule cuda", f"  command = nvcc -O3 {TARGETS} {flags} -DHEAVY=$weight -c $in -o $out"]
        for index, weight in enumerate(SHAPES[shape].weights):
            shutil.copy(Path(__file__).with_suffix(".cu"), folder / f"{index:02}.cu")
            lines += [f"build {index:02}.o: cuda {index:02}.cu", f"  weight = {weight}"]
        (folder / "build.ninja").write_text("\n".join([*lines, ""]))
        return folder

    def build(self, shape: str, contender: str, prefix: list[str], flags: str = "") -> None:
        folder = self.lay_out(shape, flags)
        seconds, peak = timed([*prefix, "ninja", "--quiet", f"-j{self.options.jobs}"], folder, self.env)
        result = Result(shape, contender, round(seconds, 2), peak, device_code(folder))
        first = next((other for other in self.results if other.shape == shape), result)
        self.results.append(result)
        same = "yes" if result.device_code == first.device_code else "NO"
        print(f"| {shape} | {contender} | {seconds:.1f} | {peak / 1024:.1f} | {same} |", flush=True)
        if self.options.json:
            self.options.json.write_text(json.dumps([asdict(each) for each in self.results], indent=1))

    def warm_up(self) -> None:
        """Fills the page cache, and the shim's cache of what the toolkit supports."""
        call = ["nvcc", "-c", "-DHEAVY=0", str(Path(__file__).absolute().with_suffix(".cu"))]
        timed([str(self.options.shim), "--set", "quiet=true", "run", "--", *call], self.root, self.env)

    def measure(self, shape: str) -> None:
        chosen = self.options.contenders
        for threads in SHAPES[shape].threads:
            if not chosen or str(threads) in chosen:
                self.build(shape, f"--threads {threads}", [], f"--threads {threads}" if threads > 1 else "")
        for budget in SHAPES[shape].budgets:
            if chosen and budget not in chosen:
                continue
            shutil.rmtree(self.state, ignore_errors=True)
            name, policy = ("shim", []) if budget == "default" else (f"shim {budget}", ["--set", f"memory={budget}"])
            policy += [f"--set={setting}" for setting in self.options.set]
            for knowledge in ("first build", "later build"):
                self.build(shape, f"{name}, {knowledge}", [str(self.options.shim), *policy, "run", "--"])


def main() -> None:
    def absolute(text: str) -> Path:
        return Path(text).absolute()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shim", type=absolute, default=Path(__file__).absolute().parents[2] / "build/bin/nvcc-shim")
    parser.add_argument("--nvcc", type=absolute, default=Path("/usr/local/cuda/bin/nvcc"), help="12.8 or later")
    parser.add_argument("--jobs", type=int, default=16)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--contenders", nargs="+", help="thread counts and budgets, such as: 2 default 5G")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="for the shim's policy")
    parser.add_argument("--json", type=absolute, help="where to write the results as they come")
    parser.add_argument("--chart", type=absolute, help="where to draw them; needs matplotlib")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options)
        bench.warm_up()
        print("| Files | Contender | Seconds | Peak GiB | Same device code |\n|---|---|--:|--:|---|", flush=True)
        for shape in options.shapes:
            bench.measure(shape)
    if options.chart:
        draw([asdict(result) for result in bench.results], options.chart)
    if len({(result.shape, result.device_code) for result in bench.results}) > len(options.shapes):
        raise SystemExit("the device code differs between contenders")


if __name__ == "__main__":
    main()
