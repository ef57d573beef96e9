"""Fakes of nvcc and its steps that show when they run and with what, and helpers to watch them."""

import contextlib
import json
import os
import re
import signal
import sys
import time
from pathlib import Path

TWO_TARGETS = "-gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90"

# Keeps each step busy for long enough to be caught, even by a test that gets little of the processor.
SLOW_KERNEL = """
#include <cuda_fp16.h>
#include <vector>
__global__ void k(float* x) {
#pragma unroll
  for (int i = 0; i < 50; ++i) x[i * i] = sinf(x[i]);
}
"""

# $FIRST: shell text. $HOLD: the mebibytes to take. $FOR: seconds to stay. $UNTIL: a file to wait for.
OBSERVED = f"""
echo "start $NAME $*" >> events
trap 'echo "end $NAME" >> events' EXIT
trap 'exit 143' TERM
eval "$FIRST"
[ -z "$HOLD" ] || {sys.executable} -Sc "import time; held = b'x' * ($HOLD << 20); time.sleep(${{FOR:-0}})"
[ -n "$HOLD" ] || sleep "${{FOR:-0}}"
while [ -n "$UNTIL" ] && [ ! -e "$UNTIL" ]; do sleep 0.05; done
"""

# Runs a cudafe++ that takes no time, and then an observed cicc for each of $TARGETS, side by side.
STEPPING_NVCC = """
tools/cudafe++ || exit
for target in ${TARGETS:-80}; do
  NAME=$NAME.$target tools/cicc -arch compute_$target -o "$TMPDIR/$$.$target.ptx" & steps="$steps $!"
done
for step in $steps; do wait $step || exit; done
"""


def with_fake_steps(box, cores):
    box.script("tools/cudafe++", "true")
    box.script("tools/cicc", OBSERVED)
    box.fake_nvcc(STEPPING_NVCC)
    box.env["NVCC_SHIM_CORES"] = cores
    box.run("nvcc --version")  # probes once for all
    return box


def with_one_fake_step(box, cores):
    """For a call whose steps the shim does not get to see."""
    box.fake_nvcc(OBSERVED)
    box.env["NVCC_SHIM_CORES"] = cores
    box.run("nvcc --version")
    return box


def start_compile(box, name, options="", **env):
    return box.start(f"nvcc -c {name}.cu {options}", env={"NAME": name, **env})


def finish(processes, status=0):
    """What the processes wrote to stderr."""
    errors = "".join(process.communicate(timeout=120)[1] for process in processes)
    assert [process.returncode for process in processes] == [status] * len(processes), errors
    return errors


def compile_together(box, names, options="", **env):
    (box.work / "events").unlink(missing_ok=True)
    return finish([start_compile(box, name, options, **env) for name in names])


def events(box):
    path = box.work / "events"
    return path.read_text().splitlines() if path.exists() else []


def started(box):
    return [event.split()[1] for event in events(box) if event.startswith("start")]


def most_at_once(box):
    running, most = 0, 0
    for event in events(box):
        running += 1 if event.startswith("start") else -1
        most = max(most, running)
    return most


def threads_in(event):
    count = re.search(r"(?:--threads[ =]| -t)(\d+)", event)
    return int(count[1]) if count else 1


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)
    return result


def processes_in(box):
    """The names, by ID, of the living processes that work in the sandbox."""
    found = {}
    for entry in Path("/proc").glob("[0-9]*"):
        try:
            if (entry / "cwd").readlink() == box.work:
                found[int(entry.name)] = (entry / "comm").read_text().strip()
        except OSError:
            continue
    return found


def find_process(box, name):
    return next((pid for pid, other in processes_in(box).items() if other == name), None)


def sleepers(box):
    """The IDs of the shim's processes that wait for their turn."""
    found = []
    for process in processes_in(box):
        with contextlib.suppress(OSError):
            if "futex" in Path(f"/proc/{process}/wchan").read_text():
                found.append(process)
    return found


def suspend(box, name):
    """Stops such a process and gives its ID. None if there is none, or if it ends before the signal lands."""
    process = find_process(box, name)
    if process is None:
        return None
    status = Path(f"/proc/{process}/status")
    try:
        os.kill(process, signal.SIGSTOP)
        state = wait_until(lambda: re.search(r"^State:\s+([TZ])", status.read_text(), re.MULTILINE))[1]
    except (ProcessLookupError, FileNotFoundError):
        return None
    return process if state == "T" else None


def report(box, options=""):
    return json.loads(box.run(f"nvcc-shim report --json {options}").stdout)
