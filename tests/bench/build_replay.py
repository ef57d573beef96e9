#!/usr/bin/env python3
"""Replays the recorded steps of a large build on a pretended machine, through the real nvcc and the real scheduler.

Only the steps are stand-ins. Each takes its recorded CPU time on cores that all running steps share evenly, and grows
steadily to its recorded memory in the first 70% of that. Times and sizes are scaled down to run, and back up to print.
Whatever the real processes cost is magnified with them, so the figures need an idle machine.
"""

from __future__ import annotations

import argparse
import contextlib
import csv
import json
import os
import re
import select
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path

HERE = Path(__file__).absolute().parent
MEMORY_SCALE = 8
GROWTH_ENDS, GROWTH_STEPS = 0.7, 8
LAUNCH_SECONDS = 0.1
EXTENSIONS_AT_ONCE = 8


@dataclass(frozen=True)
class Cost:
    seconds: float = 0.05  # for a step that was too short to be recorded
    mib: int = 30


@dataclass(frozen=True)
class Result:
    shape: str
    contender: str
    seconds: float
    peak_mib: int
    restarts: int


class Recording:
    """A table with a row for each file and kind of step, and in it a word for each target; `-` is the host."""

    def __init__(self, path: Path) -> None:
        self.extensions: dict[str, list[str]] = defaultdict(list)
        self.targets: dict[str, list[str]] = {}
        self.costs: dict[tuple[str, str, str], Cost] = {}
        lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
        for row in csv.DictReader(lines, delimiter="\t"):
            files = self.extensions[row["extension"]]
            name = f"replayed_{list(self.extensions).index(row['extension'])}_{Path(row['file']).stem}_"
            if name + Path(row["file"]).suffix not in files:
                files.append(name + Path(row["file"]).suffix)
            for target, seconds in zip(row["targets"].split(), row["cpu_seconds"].split(), strict=True):
                self.costs[name, row["step"], target] = Cost(float(seconds) or Cost.seconds, int(row["peak_mib"]))
            if row["step"] == "cicc":
                self.targets[name] = row["targets"].split()

    def cost_of(self, command: str) -> Cost:
        step = command.split()[1]
        if step == "g++":
            step = "preprocess" if " -E " in command else "host" if ".cudafe1." in command else "g++"
        pattern = r"-D__CUDA_ARCH__=(\d+)0 " if step == "preprocess" else r"-arch[ =](?:compute|sm)_(\d+)"
        target = re.search(pattern, command)
        name = re.findall(r"replayed_\w+_(?=\.)", command)[0]
        return self.costs.get((name, step, target[1] if target else "-"), Cost())


@dataclass
class Step:
    cost: Cost
    is_remote: bool
    seconds_done: float = 0
    mib: int = 0

    def seconds_to_next_event(self) -> float:
        piece = self.cost.seconds * GROWTH_ENDS / GROWTH_STEPS
        left = self.cost.seconds - self.seconds_done
        return left if self.mib == self.cost.mib else min(left, piece - self.seconds_done % piece + 1e-6)

    def mib_due(self) -> int:
        pieces = int(self.seconds_done / (self.cost.seconds * GROWTH_ENDS) * GROWTH_STEPS) + 1
        return self.cost.mib * min(max(pieces, 0), GROWTH_STEPS) // GROWTH_STEPS


class PretendedMachine:
    """Tells each stand-in when to grow and when to end."""

    def __init__(self, address: Path, recording: Recording, cores: int, speed: float) -> None:
        self.recording, self.cores, self.speed = recording, cores, speed
        address.unlink(missing_ok=True)
        self.listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self.listener.bind(str(address))
        self.listener.listen(1024)
        self.steps: dict[socket.socket, Step] = {}
        self.peak_mib = self.restarts = 0

    def rates(self) -> dict[socket.socket, float]:
        share = min(1, self.cores / max(1, sum(not step.is_remote for step in self.steps.values())))
        return {link: self.speed * (1 if step.is_remote else share) for link, step in self.steps.items()}

    def serve(self, build: subprocess.Popen[bytes]) -> None:
        last = time.perf_counter()
        while build.poll() is None:
            rates = self.rates()
            pause = min([0.02, *(self.steps[link].seconds_to_next_event() / rate for link, rate in rates.items())])
            ready = select.select([self.listener, *self.steps], [], [], max(pause, 0))[0]
            now = time.perf_counter()
            for link, rate in rates.items():
                self.advance(link, (now - last) * rate, was_stopped=link in ready)
            last = now
            if self.listener in ready:
                self.admit()
            self.peak_mib = max(self.peak_mib, sum(step.mib for step in self.steps.values() if not step.is_remote))

    def release_steps(self) -> None:
        for link in self.steps:
            link.close()
        self.listener.close()

    def admit(self) -> None:
        link = self.listener.accept()[0]
        command = link.recv(1 << 16).decode()
        is_remote = command.startswith("node")
        if command:
            self.steps[link] = Step(self.recording.cost_of(command), is_remote, -LAUNCH_SECONDS if is_remote else 0)

    def advance(self, link: socket.socket, seconds: float, was_stopped: bool) -> None:
        step = self.steps[link]
        step.seconds_done += seconds
        if (more := step.mib_due() - step.mib) > 0 and not step.is_remote:
            with contextlib.suppress(OSError):
                link.send(struct.pack("Q", (more << 20) // MEMORY_SCALE))
        step.mib += more
        self.restarts += was_stopped
        if was_stopped or step.seconds_done >= step.cost.seconds:
            del self.steps[link]
            link.close()


class Replay:
    def __init__(self, root: Path, options: argparse.Namespace) -> None:
        self.root, self.options = root, options
        self.recording = Recording(options.steps)
        self.env = {
            "PATH": f"{root}/cuda/bin:{os.environ['PATH']}",
            "HOME": str(root),
            "TMPDIR": str(root),
            "NVCC_SHIM_RUNTIME_DIR": str(root),
            "NVCC_SHIM_CORES": str(options.cores),
        }
        self.make_toolkit()

    def make_toolkit(self) -> None:
        """The real nvcc, with stand-ins for all that it runs."""
        real, ours = self.options.nvcc.resolve().parents[1], self.root / "cuda"
        for folder in (ours / "bin", ours / "nvvm/bin", self.root / "real"):
            folder.mkdir(parents=True)
        stand_in = self.root / "stand-in"
        flags = ["-O2", "-static", f'-DREPLAY_ROOT="{self.root}"']
        subprocess.run(["g++", *flags, HERE / "build_replay.cpp", "-o", stand_in], check=True)
        (self.root / "ballast").write_bytes(bytes(16 << 20))
        for name in ("bin/nvcc", "bin/nvcc.profile"):
            shutil.copy(real / name, ours / name)
        for name in ("bin/cudafe++", "bin/ptxas", "bin/fatbinary", "nvvm/bin/cicc", "bin/g++"):
            os.link(stand_in, ours / name)
            (self.root / "real" / Path(name).name).symlink_to(shutil.which(real / name) or str(shutil.which("g++")))
        for entry in (*real.iterdir(), *real.glob("bin/*"), *real.glob("nvvm/*")):
            with contextlib.suppress(FileExistsError):
                (ours / entry.relative_to(real)).symlink_to(entry)

    def lay_out(self, flags: str) -> Path:
        top = self.root / "build"
        shutil.rmtree(top, ignore_errors=True)
        for extension, files in self.recording.extensions.items():
            (top / extension).mkdir(parents=True)
            lines = ["rule cu", f"  command = nvcc -ccbin g++ {flags} $targets -c $in -o $out"]
            lines += ["rule cpp", "  command = g++ -c $in -o $out"]
            for file in map(Path, files):
                (top / extension / file).touch()
                targets = (f"-gencode arch=compute_{n},code=sm_{n}" for n in self.recording.targets.get(file.stem, []))
                lines += [f"build {file}.o: {file.suffix[1:]} {file}", f"  targets = {' '.join(targets)}"]
            (top / extension / "build.ninja").write_text("\n".join([*lines, ""]))
        (top / "extensions").write_text("\n".join(self.recording.extensions))
        return top

    def build(self, contender: str, prefix: list[str], flags: str = "") -> Result:
        ninjas = ["xargs", "-a", "extensions", f"-P{EXTENSIONS_AT_ONCE}", "-n1", "ninja", "--quiet", "-j16", "-C"]
        machine = PretendedMachine(self.root / "socket", self.recording, self.options.cores, self.options.speed)
        folder, start = self.lay_out(flags), time.perf_counter()
        with subprocess.Popen([*prefix, *ninjas], cwd=folder, env=self.env, stdout=sys.stderr) as build:
            try:
                machine.serve(build)
            finally:  # after an error here, the stand-ins would wait for ever
                machine.release_steps()
        if build.returncode != 0:
            raise SystemExit(f"the build of '{contender}' failed")
        seconds = (time.perf_counter() - start) * self.options.speed
        return Result("replay", contender, round(seconds, 1), machine.peak_mib, machine.restarts)

    def build_with_shim(self, contender: str, *settings: str, is_first: bool) -> Result:
        if is_first:
            for history in self.root.glob(".local/state/nvcc-shim/history.*"):
                history.unlink()
        budget = f"memory={self.options.memory * 1024 // MEMORY_SCALE}M"
        shim = [str(self.options.shim), *(f"--set={setting}" for setting in ("quiet=true", budget, *settings))]
        result = self.build(f"{contender}, {'first' if is_first else 'later'} build", [*shim, "run", "--"])
        if self.options.report:
            subprocess.run([self.options.shim, "report"], env=self.env, stdout=sys.stderr, check=True)
        return result

    def warm_up(self) -> None:
        """Fills the shim's cache of what the toolkit supports."""
        call = ["--set=quiet=true", "run", "--", "nvcc", "-ccbin", "g++", "-c", "-x", "cu", os.devnull, "-o", "empty.o"]
        subprocess.run([self.options.shim, *call], cwd=self.root, env=self.env, check=True)


SETTINGS = {
    "shim": (),
    "share": ("targets.share=generation",),
    "cluster": ("steps.launcher=[env, REPLAY_NODE=1]", "steps.jobs=64"),
}


def main() -> None:
    def absolute(text: str) -> Path:
        return Path(text).absolute()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shim", type=absolute, default=HERE.parents[1] / "build/bin/nvcc-shim")
    parser.add_argument("--nvcc", type=absolute, default=Path("/usr/local/cuda/bin/nvcc"), help="12.8 or later")
    parser.add_argument("--steps", type=absolute, default=HERE / "build_replay.tsv")
    parser.add_argument("--cores", type=int, default=16)
    parser.add_argument("--memory", type=int, default=32, help="the shim's budget, in GiB")
    parser.add_argument("--speed", type=float, default=10, help="how many times faster than life")
    parser.add_argument("--threads", type=int, nargs="*", default=[2], help="for stock nvcc; ratios are to the first")
    parser.add_argument("--contenders", nargs="*", choices=SETTINGS, default=list(SETTINGS))
    parser.add_argument("--report", action="store_true", help="show the shim's report of each build, unscaled")
    parser.add_argument("--json", type=absolute, help="where to write the results as they come")
    options = parser.parse_args()

    results: list[Result] = []

    def show(result: Result) -> None:
        results.append(result)
        figures = f"{result.seconds:.0f} | {result.seconds / results[0].seconds:.2f} | {result.peak_mib / 1024:.1f}"
        print(f"| {result.contender} | {figures} | {result.restarts} |", flush=True)
        if options.json:
            options.json.write_text(json.dumps([asdict(each) for each in results], indent=1))

    with tempfile.TemporaryDirectory() as folder:
        replay = Replay(Path(folder), options)
        replay.warm_up()
        print("| Contender | Seconds | Ratio | Peak GiB | Restarts |\n|---|--:|--:|--:|--:|", flush=True)
        for threads in options.threads:
            show(replay.build(f"--threads {threads}", [], f"--threads {threads}"))
        for name in options.contenders:
            for is_first in (True, False):
                show(replay.build_with_shim(name, *SETTINGS[name], is_first=is_first))


if __name__ == "__main__":
    main()
