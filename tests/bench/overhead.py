#!/usr/bin/env python3
"""Measures what a warm call adds to an nvcc that does nothing, and what `run` adds to builds with no CUDA in them.

The do-nothing nvcc is a static program that hands the shim's probes to a real nvcc. The peer is the usual bash
wrapper, which deletes old targets. Contenders take turns, so that a busy machine slows them alike.
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

IDLE_NVCC = r"""
#include <string.h>
#include <unistd.h>
int main(int argc, char** argv) {
  if (argc > 1 && (!strcmp(argv[1], "--help") || !strcmp(argv[1], "--dryrun") || !strcmp(argv[1], "--version"))) {
    argv[0] = REAL;
    return execv(REAL, argv);
  }
  return 0;
}
"""

# A child's peak memory starts at its parent's, so the parent has to be small.
PEAK_MEMORY = r"""
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
int main(int argc, char** argv) {
  struct rusage usage;
  if (fork() == 0) return execv(argv[1], argv + 1);
  wait4(-1, 0, 0, &usage);
  printf("%ld\n", usage.ru_maxrss);
}
"""

BASH_WRAPPER = """#!/bin/bash
kept=()
for word; do [[ $word == -gencode=arch=compute_[67]0* ]] || kept+=("$word"); done
exec "$(dirname "$0")/../idle/nvcc" "${kept[@]}"
"""

OBJECTS = 193
EXECS = 2000
SMALL_FILES = 200

CONFIGURE_AC = """AC_INIT([p], [1])
AC_PROG_CC
AC_CHECK_HEADERS([fcntl.h limits.h locale.h poll.h pthread.h signal.h stddef.h time.h wchar.h sys/mman.h sys/wait.h])
AC_CHECK_FUNCS([getcwd memmove mmap pipe2 posix_spawn realpath setenv strdup strerror strtol])
AC_OUTPUT
"""

SMALL_FILE = """#include <stdio.h>
#include <stdlib.h>
#include <string.h>
char* join{n}(const char* a, const char* b) {{
  char* both = malloc(strlen(a) + strlen(b) + 1);
  if (both) sprintf(both, "%s%s", a, b);
  return both;
}}
"""

BUILDS = {
    f"{EXECS:,} execs of `true`": f"for i in $(seq {EXECS}); do /bin/true; done",
    "a `configure` script": "./configure",
    f"{SMALL_FILES} small C files": "make -B",
}

STALE_TARGETS = [f"-gencode=arch=compute_{arch},code=sm_{arch}" for arch in (60, 70, 80, 86, 90)]
CURRENT_TARGETS = [f"-gencode=arch=compute_{arch},code=sm_{arch}" for arch in (75, 80, 86, 89, 90)]
OBJECT_NAMES = [f"object{n}.o" for n in range(OBJECTS)]


def compile_line(words: int, targets: list[str]) -> list[str]:
    line = ["-c", "k.cu", "-o", "k.o", "-O3", *targets]
    return line + [f"-I/usr/include/library{n}" if n % 2 else f"-DMACRO{n}=1" for n in range(words - len(line))]


CALLS = {
    "query": ["--list-gpu-arch"],
    "link, 200 arguments": ["-o", "app", *CURRENT_TARGETS, *OBJECT_NAMES],
    **{f"compile, {words:,} arguments": compile_line(words, CURRENT_TARGETS) for words in (10, 200, 2_000, 20_000)},
    # Last, since they mark the directory as an old project's.
    "old link, 200 arguments": ["-o", "app", *STALE_TARGETS, *OBJECT_NAMES],
    **{f"old compile, {words:,} arguments": compile_line(words, STALE_TARGETS) for words in (10, 2_000)},
}


def build_static(source: str, output: Path, *options: str) -> Path:
    output.parent.mkdir(exist_ok=True)
    subprocess.run(["cc", "-O2", "-static", "-x", "c", "-", "-o", output, *options], input=source.encode(), check=True)
    return output


def lay_out(root: Path, shim: Path, nvcc: Path) -> dict[str, Path]:
    contenders = {name: root / name / "nvcc" for name in ("idle", "shim", "bash")}
    for path in contenders.values():
        path.parent.mkdir()
    build_static(IDLE_NVCC, contenders["idle"], f'-DREAL="{nvcc}"')
    (root / "idle/nvcc.profile").touch()
    contenders["shim"].symlink_to(shim)
    contenders["bash"].write_text(BASH_WRAPPER)
    contenders["bash"].chmod(0o755)
    (root / "k.cu").touch()
    for name in OBJECT_NAMES:  # an old project's link reads them
        (root / name).write_bytes(bytes(16384))
    return contenders


def milliseconds(program: Path, words: list[str], env: dict[str, str]) -> float:
    silence = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(program, [str(program), *words], env, file_actions=silence), 0)
    elapsed = time.perf_counter() - start
    if status != 0:
        raise SystemExit(f"{program} {' '.join(words[:10])} failed")
    return elapsed * 1000


def measure_calls(root: Path, shim: Path, nvcc: Path, most_runs: int) -> None:
    contenders = lay_out(root, shim, nvcc)
    peak_memory = build_static(PEAK_MEMORY, root / "peak-memory")
    env = {"PATH": f"{root}/shim:{root}/idle:/usr/bin:/bin", "HOME": str(root)}
    print("| Call | Idle nvcc, ms | Shim adds, ms | Shim adds, MiB | Bash wrapper adds, ms |\n|---|--:|--:|--:|--:|")
    for title, words in CALLS.items():
        milliseconds(contenders["shim"], words, env)  # warms its cache
        runs = max(most_runs * 200 // max(len(words), 200), 15)
        rounds = [[milliseconds(program, words, env) for program in contenders.values()] for _ in range(runs)]
        idle, shimmed, bash = (statistics.median(times) for times in zip(*rounds, strict=True))
        idle_kib, shim_kib = (
            int(subprocess.check_output([peak_memory, contenders[name], *words], env=env, stderr=subprocess.DEVNULL))
            for name in ("idle", "shim")
        )
        added_mib = (shim_kib - idle_kib) / 1024
        print(f"| {title} | {idle:.2f} | {shimmed - idle:.2f} | {added_mib:.1f} | {bash - idle:.2f} |")


def measure_builds(root: Path, shim: Path, nvcc: Path, runs: int) -> None:
    (root / "configure.ac").write_text(CONFIGURE_AC)
    subprocess.run(["autoconf"], check=True)
    for n in range(SMALL_FILES):
        (root / f"{n}.c").write_text(SMALL_FILE.format(n=n))
    (root / "Makefile").write_text(f"CFLAGS = -O2\nall: {' '.join(f'{n}.o' for n in range(SMALL_FILES))}\n")

    env = {"PATH": "/usr/bin:/bin", "HOME": str(root), "NVCC_SHIM_TOOLKIT": str(nvcc)}
    milliseconds(shim, ["run", "true"], env)  # makes its mirror
    print("\n| Build | Alone, ms | `run` adds | Middle half of the runs |\n|---|--:|--:|--:|")
    for title, line in BUILDS.items():
        contenders = [(Path("/bin/sh"), ["-c", line]), (shim, ["run", "sh", "-c", line])]
        rounds = [[milliseconds(program, words, env) for program, words in contenders] for _ in range(runs)]
        alone = statistics.median(plain for plain, _ in rounds)
        # Of each pair, since the machine's speed drifts by more than is being measured.
        low, added, high = statistics.quantiles([under_run / plain - 1 for plain, under_run in rounds], n=4)
        print(f"| {title} | {alone:.0f} | {added:.1%} | {low:.1%} to {high:.1%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shim", type=Path, default=Path(__file__).parents[2] / "build/bin/nvcc-shim")
    parser.add_argument("--nvcc", type=Path, default=Path("/usr/local/cuda/bin/nvcc"), help="a real one, for probes")
    parser.add_argument("--runs", type=int, default=500, help="of each call")
    parser.add_argument("--builds", type=int, default=7, help="runs of each build")
    options = parser.parse_args()
    shim, nvcc = options.shim.absolute(), options.nvcc.absolute()

    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        measure_calls(Path(folder), shim, nvcc, options.runs)
        measure_builds(Path(folder), shim, nvcc, options.builds)


if __name__ == "__main__":
    main()
