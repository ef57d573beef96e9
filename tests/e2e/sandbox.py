"""A scratch machine for one test: its own home, PATH and working directory."""

from __future__ import annotations

import functools
import json
import os
import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
SHIM = Path(os.environ.get("TEST_SHIM") or PROJECT / "build/bin/nvcc-shim").absolute()
USUAL_NVCC = Path("/usr/local/cuda/bin/nvcc")

KERNEL = "__global__ void k(float* x) { x[threadIdx.x] += 1; }\n"
PROGRAM = "__global__ void m() {}\nint main(int n, char**) { if (n > 9) m<<<1, 1>>>(); }\n"


@dataclass(frozen=True)
class Toolkit:
    nvcc: Path
    version: tuple[int, int]

    @classmethod
    def at(cls, nvcc):
        release = re.search(r"release (\d+)\.(\d+)", subprocess.check_output([nvcc, "--version"], text=True))
        return cls(Path(nvcc).absolute(), (int(release[1]), int(release[2])))

    def __str__(self):
        return f"cuda{self.version[0]}.{self.version[1]}"

    @functools.cached_property
    def programs(self):
        """The directory of the real nvcc, which the one on PATH may be only a script for."""
        dry_run = [self.nvcc, "--dryrun", "-E", "-x", "cu", os.devnull]
        settings = subprocess.check_output(dry_run, stderr=subprocess.STDOUT, text=True)
        return Path(re.search(r"_HERE_=(.*)", settings)[1]).resolve()

    @property
    def is_from_wheels(self):
        """Such a toolkit has no libcudart.so, so only its mirror satisfies CMake."""
        libraries = self.programs.parent / "lib"
        return (libraries / "libcudart_static.a").exists() and not (libraries / "libcudart.so").exists()

    @property
    def lowest(self):
        return 75 if self.version >= (13, 0) else 50


@functools.cache
def toolkits():
    """The real toolkits under test: TEST_NVCC, a list like PATH, or else the usual one."""
    if named := os.environ.get("TEST_NVCC"):
        return [Toolkit.at(nvcc) for nvcc in named.split(":")]
    return [Toolkit.at(USUAL_NVCC)] if USUAL_NVCC.exists() else []


def lacking(name, description=None):
    """Ends a test that lacks a tool. `./dev test` lists what it has not installed; the lack of another is a failure."""
    excused = os.environ.get("TEST_MAY_LACK")
    if excused is None or name in excused.split():
        pytest.skip(f"needs {description or name}")
    pytest.fail(f"needs {description or name}, which tools/setup.sh should have installed", pytrace=False)


def need(program):
    """The path of a program, without which the test cannot run."""
    return shutil.which(program) or lacking(program)


def need_path(variable):
    """A path that `./dev test` provides in a variable."""
    value = os.environ.get(variable, "")
    return Path(value) if value and Path(value).exists() else lacking(variable, f"${variable}")


def need_toolkit(major=None):
    """The first toolkit under test, or the first of a major release."""
    found = next((toolkit for toolkit in toolkits() if major in (None, toolkit.version[0])), None)
    return found or lacking(f"cuda{major or ''}", f"CUDA {major or 'of any release'} in $TEST_NVCC")


def images(dry_run):
    """What the fatbinary step of a dry run packs, as {"sm_80", "compute_80", "lto_80"}."""
    prefixes = {"elf": "sm", "ptx": "compute", "nvvm": "lto"}
    return {f"{prefixes[kind]}_{arch}" for kind, arch in re.findall(r"--image3=kind=(\w+),sm=(\w+)", dry_run)}


def steps(dry_run):
    """The lines of a dry run, less its temporary names."""
    return re.sub(r"tmpxft_\w{8}", "tmp", dry_run).splitlines()


def build(box, script, policy="", **options):
    return box.run(["nvcc-shim", "run", *policy.split(), "--", "sh", "-ec", script], **options)


def notes(result):
    """The shim's own lines on stderr."""
    return re.findall(r"^nvcc-shim: (.*)", result.stderr, re.MULTILINE)


class Sandbox:
    """`nvcc` and `nvcc-shim` on PATH are the shim, and the toolkit comes next."""

    def __init__(self, root, toolkit=None):
        self.root, self.toolkit = root, toolkit
        self.bin, self.home, self.work = root / "bin", root / "home", root / "work"
        for folder in (self.bin, self.home, self.work, root / "tmp"):
            folder.mkdir(parents=True)
        for name in ("nvcc", "nvcc-shim"):
            (self.bin / name).symlink_to(SHIM)
        path = [self.bin, *([toolkit.nvcc.parent] if toolkit else []), "/usr/bin", "/bin"]
        self.env = {
            "PATH": ":".join(map(str, path)),
            "HOME": str(self.home),
            "TMPDIR": str(root / "tmp"),
            "NVCC_SHIM_RUNTIME_DIR": str(root / "runtime"),
            "LC_ALL": "C.UTF-8",
        }
        self.write("k.cu", KERNEL)
        self.write("main.cu", PROGRAM)

    def write(self, name, content):
        path = self.work / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(os.fsencode(content))
        return path

    def script(self, name, body):
        path = self.write(name, f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path

    def policy(self, text):
        self.env["NVCC_SHIM_POLICY"] = str(self.write("policy.yaml", text))

    def with_gpu(self):
        listing = shutil.which("nvidia-smi") and subprocess.run(["nvidia-smi", "-L"], capture_output=True, check=False)
        if not listing or listing.returncode:
            pytest.skip("needs a GPU")
        self.env["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH")
        return self

    def fake_nvcc(self, body, name="fake"):
        """Selects an nvcc that runs the shell text `body`. The real toolkit, if any, answers the shim's probes."""
        answer = f'exec {shlex.quote(str(self.toolkit.nvcc))} "$@"' if self.toolkit else "exit 1"
        questions = '*" --help "* | *" --version "* | *" --list-gpu-"* | *" --dryrun "* | *" cu /dev/null "*'
        probes = f'case " $* " in {questions}) {answer};; esac'
        path = self.script(f"{name}/bin/nvcc", f"{probes}\n{body}")
        self.env["NVCC_SHIM_TOOLKIT"] = str(path)
        return path

    def start(self, command, env=None, **options):
        """`command` is a list, or a string to split as a shell would. A variable set to None is unset."""
        words = shlex.split(command) if isinstance(command, str) else command
        merged = {name: str(value) for name, value in (self.env | (env or {})).items() if value is not None}
        defaults = {"cwd": self.work, "stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(words, env=merged, encoding="utf-8", errors="surrogateescape", **defaults | options)

    def run(self, command, status=0, env=None, timeout=600, **options):
        """Runs a command to its end, and asserts its exit status unless that is None."""
        with self.start(command, env, **options) as process:
            try:
                stdout, stderr = process.communicate(timeout=timeout)
            finally:
                process.kill()
        assert status in (None, process.returncode), f"{command} gave {process.returncode}:\n{stdout}\n{stderr}"
        return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)

    def stock(self, arguments, **options):
        """Runs the real nvcc alone."""
        words = shlex.split(arguments) if isinstance(arguments, str) else arguments
        return self.run([self.toolkit.nvcc, *words], **options)

    def explain(self, arguments, **options):
        return json.loads(self.run(f"nvcc-shim --explain --json -- {arguments}", **options).stdout)
