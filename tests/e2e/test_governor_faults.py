"""Kills, damaged state and full disks cost no share, and never a compile."""

import os
import random
import signal
import subprocess
import time

import pytest
from governed import (
    OBSERVED_NVCC,
    TWO_TARGETS,
    events,
    finish,
    most_at_once,
    processes_in,
    report,
    start_compile,
    suspend,
    wait_until,
)
from sandbox import need


@pytest.fixture
def fake(box):
    box.fake_nvcc(OBSERVED_NVCC)
    finish([start_compile(box, "first")])
    (box.work / "events").unlink()
    return box


def state_files(box):
    folders = [box.home / ".local/state", box.root / "runtime"]
    return [path for folder in folders for path in folder.rglob("*") if path.is_file()]


def assert_compiles_quietly(box, prefix="", **options):
    assert box.run(["sh", "-c", f"{prefix} nvcc -c k.cu {TWO_TARGETS}"], timeout=60, **options).stderr == ""
    assert events(box)[-1].startswith("end")


def test_two_hundred_calls_killed_at_random(fake):
    dice = random.Random(4)
    fake.policy("{memory: 8G, quiet: true}")
    silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    calls = [fake.start(f"nvcc -c {n}.cu {TWO_TARGETS}", env={"FOR": dice.random()}, **silent) for n in range(200)]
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
    (fake.work / "events").unlink()
    fresh = [start_compile(fake, name, UNTIL="go") for name in "abcd"]
    wait_until(lambda: most_at_once(fake) == 4)
    fake.write("go", "")
    finish(fresh)
    assert [call["waited_seconds"] for call in report(fake)["compiles"] if call["file"][0] in "abcd"] == [0] * 4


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
def test_a_suspended_call_does_not_hold_up_the_rest(fake):
    fake.policy("{memory: 64M, quiet: true}")
    suspended = start_compile(fake, "suspended", UNTIL="go")
    wait_until(lambda: events(fake))
    suspended.send_signal(signal.SIGSTOP)
    finish([start_compile(fake, "next")])
    suspended.send_signal(signal.SIGCONT)
    fake.write("go", "")
    finish([suspended])


def test_corrupt_state_is_harmless(fake):
    dice = random.Random(1)
    files = state_files(fake)
    assert len(files) == 3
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
