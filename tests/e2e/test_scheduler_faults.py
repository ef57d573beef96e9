"""Kills, damaged state and full disks cost no share, and never a compile."""

import os
import random
import signal
import subprocess
import time

import pytest
from sandbox import need
from scheduled import (
    TWO_TARGETS,
    events,
    finish,
    most_at_once,
    processes_in,
    report,
    sleepers,
    start_compile,
    started,
    suspend,
    wait_until,
    with_fake_steps,
)


@pytest.fixture
def fake(box):
    with_fake_steps(box, cores=8)
    finish([start_compile(box, "first")])
    (box.work / "events").unlink()
    return box


def state_files(box):
    folders = [box.home / ".local/state", box.root / "runtime"]
    return [path for folder in folders for path in folder.rglob("*") if path.is_file()]


def assert_compiles_quietly(box, prefix="", **options):
    assert box.run(["sh", "-c", f"{prefix} nvcc -c k.cu {TWO_TARGETS}"], timeout=60, **options).stderr == ""
    assert events(box)[-1].startswith("end")


@pytest.mark.slow
def test_two_hundred_calls_killed_at_random(fake):
    dice = random.Random(4)
    fake.policy("{memory: 8G, quiet: true}")
    silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    calls = [fake.start(f"nvcc -c {n}.cu {TWO_TARGETS}", env={"FOR": dice.random() / 2}, **silent) for n in range(200)]
    doomed = dice.sample(calls, 170)
    for call in doomed:
        call.send_signal(dice.choice([signal.SIGKILL, signal.SIGTERM, signal.SIGINT]))
        time.sleep(dice.random() / 50)
    for call in calls:
        assert call.wait(timeout=120) == 0 or call in doomed
    assert len({call.returncode for call in calls}) >= 3
    wait_until(lambda: not processes_in(fake))

    result = fake.run("nvcc-shim report --all --json")
    assert result.stderr == ""
    recorded = {call["file"] for call in report(fake)["compiles"] if call["status"] == 0}
    assert recorded >= {f"{n}.cu" for n, call in enumerate(calls) if call.returncode == 0}

    # The whole budget is to be had again.
    fake.policy("memory: 4G")
    fake.env["NVCC_SHIM_CORES"] = 4
    (fake.work / "events").unlink()
    fresh = [start_compile(fake, name, UNTIL="go") for name in "abcd"]
    wait_until(lambda: most_at_once(fake) == 4)
    fake.write("go", "")
    finish(fresh)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_no_step_of_the_real_nvcc_outlives_a_signal(box, ending):
    box.run("nvcc --dryrun -c k.cu")  # the shim's probes run the host compiler too
    call = box.start(f"nvcc -c k.cu {TWO_TARGETS}")
    wait_until(lambda: suspend(box, "cc1plus"))  # it will not end by itself
    call.send_signal(ending)
    assert call.wait(timeout=60) != 0
    assert processes_in(box) == {}
    assert "retrying" not in call.communicate()[1]


def test_the_callers_own_processes_survive_a_failed_compile(fake):
    script = "exec nvcc -c k.cu 2> >(sleep 0.3; cat > log)"
    fake.run(["bash", "-c", script], env={"FIRST": "echo broken >&2; exit 1"}, status=1)
    assert (fake.work / "log").read_text() == "broken\n"


@pytest.mark.slow
def test_a_stopped_or_blocked_step_holds_nobody_up(fake):
    fake.policy("{memory: 64M, quiet: true}")
    fake.env["NVCC_SHIM_CORES"] = 1
    os.mkfifo(fake.work / "pipe")
    (fake.root / "apart").mkdir()
    apart = {"NVCC_SHIM_RUNTIME_DIR": fake.root / "apart"}  # so that both are waited out at once
    blocked = start_compile(fake, "blocked", FIRST="read line < pipe")
    stopped = fake.start("nvcc -c stopped.cu", env={"NAME": "stopped", "UNTIL": "go", **apart}, start_new_session=True)
    wait_until(lambda: len(started(fake)) == 2)
    os.killpg(stopped.pid, signal.SIGSTOP)
    try:
        finish([start_compile(fake, "next"), start_compile(fake, "next", **apart)])
    finally:
        os.killpg(stopped.pid, signal.SIGCONT)
        fake.write("go", "")
        fake.write("pipe", "line\n")
    finish([blocked, stopped])


def test_a_killed_build_holds_nobody_up(fake):
    fake.env["NVCC_SHIM_CORES"] = 1
    doomed = fake.start("nvcc -c doomed.cu", env={"UNTIL": "never", "TARGETS": "80 90"}, start_new_session=True)
    wait_until(lambda: events(fake))
    heir = start_compile(fake, "heir")
    wait_until(lambda: len(sleepers(fake)) == 2)
    os.killpg(doomed.pid, signal.SIGKILL)
    doomed.communicate()
    finish([heir])


def test_a_compile_whose_stderr_is_not_read_holds_nobody_up(fake):
    fake.env["NVCC_SHIM_CORES"] = 1
    talker = start_compile(fake, "talker", FIRST="head -c 1000000 /dev/zero >&2")
    wait_until(lambda: events(fake))
    finish([start_compile(fake, "next")])
    assert talker.poll() is None
    assert len(finish([talker])) == 1_000_000


@pytest.mark.parametrize("content", [b"", random.Random(2).randbytes(4096)], ids=["emptied", "overwritten"])
def test_a_queue_that_is_damaged_in_use_costs_no_compile(fake, content):
    fake.env["NVCC_SHIM_CORES"] = 1
    calls = [start_compile(fake, name, UNTIL="go", TARGETS="80 90") for name in "ab"]
    wait_until(lambda: events(fake) and len(sleepers(fake)) >= 2)
    next((fake.root / "runtime").rglob("queue.*")).write_bytes(content)
    fake.write("go", "")
    finish(calls)
    assert sorted(started(fake)) == ["a.80", "a.90", "b.80", "b.90"]


def test_corrupt_state_is_harmless(fake):
    dice = random.Random(1)
    files = state_files(fake)
    assert len(files) == 4
    for path in files:
        path.write_bytes(dice.randbytes(1 << 20))
    assert_compiles_quietly(fake)
    assert [call["file"] for call in report(fake)["compiles"]] == ["k.cu"]


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo])
def test_state_that_is_no_file_is_harmless(fake, make):
    for path in state_files(fake):
        path.unlink()
        make(path)
    assert_compiles_quietly(fake)


def test_directories_that_cannot_be_made_are_harmless(fake):
    nowhere = "/dev/null/nowhere"
    assert_compiles_quietly(fake, env={"XDG_STATE_HOME": nowhere, "NVCC_SHIM_RUNTIME_DIR": nowhere})


@pytest.mark.sampled
@pytest.mark.parametrize(("outside", "inside"), [("ulimit -t 1;", ""), ("", "ulimit -t 1;"), ("ulimit -St 1;", "")])
def test_a_step_that_meets_its_limit_of_cpu_time_is_not_run_again(fake, outside, inside):
    spin = {"FIRST": f"ulimit -c 0; {inside} while :; do :; done"}
    result = fake.run(["sh", "-c", f"{outside} nvcc -c k.cu"], env=spin, status=None)
    assert result.returncode != 0 and "memory" not in result.stderr
    assert len(started(fake)) == 1


def test_a_step_that_is_killed_far_from_its_limit_of_cpu_time_is_run_again(fake):
    result = fake.run(["sh", "-c", "ulimit -t 100; nvcc -c k.cu"], env={"FIRST": "mkdir once && kill -9 $$"})
    assert "lack of memory" in result.stderr


def test_a_file_size_limit_is_harmless(fake):
    assert_compiles_quietly(fake, "ulimit -f 1;")


@pytest.mark.parametrize("variable", ["XDG_STATE_HOME", "NVCC_SHIM_RUNTIME_DIR"])
def test_a_full_disk_is_harmless(fake, variable):
    fill = "mkdir -p full && mount -t tmpfs -o size=4k none full && head -c 4096 /dev/zero > full/filler"
    private = [need("unshare"), "--map-root-user", "--mount", "sh", "-c"]
    if fake.run([*private, fill], status=None).returncode != 0:
        pytest.skip("needs to mount a tmpfs")
    result = fake.run([*private, f"{fill} && nvcc -c k.cu"], env={variable: fake.work / "full"})
    assert result.stderr == "" and len(events(fake)) == 2


def test_state_is_private(fake):
    fake.run(["sh", "-c", "rm -r $HOME/.local $NVCC_SHIM_RUNTIME_DIR; umask 0; nvcc -c k.cu"])
    files = state_files(fake)
    assert files and all(path.stat().st_mode & 0o077 == 0 for path in [*files, *(file.parent for file in files)])


def test_planted_links_are_not_followed(fake):
    precious = fake.write("elsewhere/precious", "precious")
    for path in state_files(fake):
        path.unlink()
        path.symlink_to(precious)
    assert_compiles_quietly(fake)

    shared = fake.work / "shared"
    shared.mkdir(mode=0o1777)
    precious.parent.chmod(0o700)
    (shared / f"nvcc-shim-{os.geteuid()}").symlink_to(precious.parent)
    assert_compiles_quietly(fake, env={"NVCC_SHIM_RUNTIME_DIR": shared})
    assert list(precious.parent.iterdir()) == [precious] and precious.read_text() == "precious"
