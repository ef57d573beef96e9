"""Each step of concurrent calls waits for its own core and memory."""

import os
import platform
import re
import signal
import sys
from pathlib import Path

import pytest
from sandbox import need, notes
from scheduled import (
    OBSERVED,
    SLOW_KERNEL,
    TWO_TARGETS,
    compile_together,
    events,
    finish,
    most_at_once,
    report,
    sleepers,
    start_compile,
    started,
    suspend,
    threads_in,
    wait_until,
    with_fake_steps,
    with_one_fake_step,
)


@pytest.fixture
def fake(box):
    return with_fake_steps(box, cores=8)


@pytest.fixture
def opaque(box):
    return with_one_fake_step(box, cores=8)


def times_slept(call):
    return int(re.search(r"\nvoluntary_ctxt_switches:\s+(\d+)", Path(f"/proc/{call.pid}/status").read_text())[1])


def release(box, calls):
    box.write("go", "")
    return finish(calls)


def test_the_steps_of_all_calls_share_the_cores(fake):
    fake.env["NVCC_SHIM_CORES"] = 3
    calls = [start_compile(fake, name, UNTIL="go", TARGETS="75 80 86 90") for name in "ab"]
    wait_until(lambda: len(started(fake)) == 3 and sleepers(fake))
    release(fake, calls)
    assert len(started(fake)) == 8 and most_at_once(fake) == 3


def test_a_call_takes_up_the_cores_that_others_leave(fake):
    fake.env["NVCC_SHIM_CORES"] = 3
    other = start_compile(fake, "other", UNTIL="first", TARGETS="80 90")
    wait_until(lambda: len(started(fake)) == 2)
    call = start_compile(fake, "call", UNTIL="go", TARGETS="75 80 90")
    wait_until(lambda: len(sleepers(fake)) == 2 and len(started(fake)) == 3)
    fake.write("first", "")
    wait_until(lambda: len(started(fake)) == 5)
    release(fake, [other, call])


def test_the_longest_chain_goes_first(fake):
    fake.env["NVCC_SHIM_CORES"] = 1
    compile_together(fake, ["short"])
    compile_together(fake, ["long"], FOR=2)
    (fake.work / "events").unlink()
    calls = [start_compile(fake, "holder", UNTIL="go")]
    wait_until(lambda: events(fake))
    for name in ("short", "long"):
        calls.append(start_compile(fake, name))
        wait_until(lambda: len(sleepers(fake)) == len(calls) - 1)
    release(fake, calls)
    latest = sorted(report(fake)["compiles"], key=lambda call: call["start"])[-2:]
    first_steps = {call["file"]: call["steps"][0]["start"] for call in latest}
    assert first_steps["long.cu"] < first_steps["short.cu"]


@pytest.mark.slow
def test_short_files_go_first_in_the_directory_that_is_nearest_to_its_end(fake):
    fake.env["NVCC_SHIM_CORES"] = 2
    (fake.work / "other").mkdir()
    (fake.work / "other/tools").symlink_to("../tools")
    in_other = ["env", "-C", "other", "nvcc", "-c", "last.cu"]
    learning = [start_compile(fake, "long", FOR=3), start_compile(fake, "crowded", FOR=0.7), fake.start(in_other)]
    finish(learning)
    (fake.work / "events").unlink()

    holders = [start_compile(fake, "long", UNTIL="go"), start_compile(fake, "holder", UNTIL="first")]
    wait_until(lambda: len(started(fake)) == 2)
    calls = [start_compile(fake, "crowded"), fake.start(in_other)]
    wait_until(lambda: all("futex" in Path(f"/proc/{call.pid}/wchan").read_text() for call in calls))
    fake.write("first", "")
    finish(calls)
    release(fake, holders)
    compiles = sorted(report(fake)["compiles"], key=lambda call: call["start"])
    first_steps = {call["file"]: call["steps"][0]["start"] for call in compiles}
    assert first_steps["last.cu"] < first_steps["crowded.cu"]


def test_a_heavy_step_is_remembered_in_another_checkout(fake):
    fake.policy("memory: 400M")
    compile_together(fake, ["one/src/a"], HOLD=140)
    compile_together(fake, ["two/src/a"], HOLD=140, FOR=0.5, TARGETS="75 80 90")
    assert most_at_once(fake) == 2


def test_unseen_files_start_with_care_and_light_ones_are_remembered(opaque):
    opaque.policy("memory: 600M")
    compile_together(opaque, "abcd", FOR=0.4)
    assert most_at_once(opaque) == 2
    (opaque.work / "events").unlink()
    calls = [start_compile(opaque, name, UNTIL="go") for name in "abcd"]
    wait_until(lambda: most_at_once(opaque) == 4)
    release(opaque, calls)


@pytest.mark.slow
def test_steps_that_outgrow_the_budget_make_way_and_start_again(fake):
    fake.policy("memory: 400M")
    said = compile_together(fake, "a", HOLD=150, FOR=1.5, TARGETS="75 80 90", FIRST="echo said >&2")
    assert re.search(r"memory is running out, and the cicc step of a.cu has grown to 1\d\d", said)
    assert said.count("said") == 3
    assert report(fake)["compiles"][0]["restarts"] >= 1


def test_host_compiles_under_run_count(fake):
    fake.env["NVCC_SHIM_CORES"] = 1
    fake.write("host.c", "int x;\n")
    holder = start_compile(fake, "holder", UNTIL="go")
    wait_until(lambda: events(fake))
    fake.write("conftest.c", "")
    fake.write("confdefs.h", "")
    fake.run(f"nvcc-shim run -- {need('gcc')} -c conftest.c")  # a probe never waits
    host = fake.start("nvcc-shim run -- gcc -c host.c")
    wait_until(lambda: sleepers(fake))
    assert not (fake.work / "host.o").exists()
    release(fake, [holder, host])
    (call,) = report(fake)["compiles"]
    assert (call["file"], call["compiler"]) == ("host.c", "host") and call["waited_seconds"] > 0


@pytest.mark.slow
def test_a_call_that_waits_long_for_memory_says_why_and_sleeps_meanwhile(opaque):
    opaque.policy("memory: 100M")
    first = start_compile(opaque, "first", UNTIL="go")
    wait_until(lambda: events(opaque))
    second = start_compile(opaque, "second")
    wait_until(lambda: sleepers(opaque))
    before = times_slept(second)  # on the way to the queue it also waits for the disk
    assert second.stderr.readline() == (
        "nvcc-shim: second.cu is waiting for 256 MiB of memory: "
        "256 MiB of the budget of 100 MiB is reserved for 1 running step\n"
    )
    assert times_slept(second) - before < 100
    release(opaque, [first, second])
    waits = {call["file"]: call["waited_seconds"] for call in report(opaque)["compiles"]}
    assert waits["first.cu"] == 0 and waits["second.cu"] >= 5


def test_keep_leaves_the_count_alone_and_never_waits(fake):
    fake.policy("{threads: keep, memory: 64M}")
    fake.env["NVCC_SHIM_CORES"] = 1
    assert fake.explain("-c a.cu -t 64 --jobserver")["argv"][1:] == ["-c", "a.cu", "-t", "64", "--jobserver"]
    calls = [start_compile(fake, name, "-t 64", UNTIL="go", TARGETS="80 90") for name in "ab"]
    wait_until(lambda: most_at_once(fake) == 4)
    release(fake, calls)


@pytest.mark.parametrize(("policy", "options", "count"), [("3", "-t8", 3), ("auto", "", 3), ("auto", "-t2", 2)])
def test_explain_shows_the_count_that_runs_however_busy_the_machine_is(opaque, policy, options, count):
    opaque.policy(f"{{threads: {policy}, memory: 64M}}")
    holder = start_compile(opaque, "holder", UNTIL="go")
    wait_until(lambda: events(opaque))
    explained = opaque.explain(f"-c k.cu {TWO_TARGETS} {options}", timeout=30)["argv"][1:]
    call = start_compile(opaque, "k", f"{TWO_TARGETS} {options}")
    wait_until(lambda: sleepers(opaque))
    release(opaque, [holder, call])
    assert events(opaque)[2].split()[2:] == explained and threads_in(events(opaque)[2]) == count
    assert sorted(call["file"] for call in report(opaque)["compiles"]) == ["holder.cu", "k.cu"]


def test_affinity_caps_the_builds_own_count(opaque):
    core = min(os.sched_getaffinity(0))
    opaque.run(f"{need('taskset')} -c {core} nvcc -c k.cu {TWO_TARGETS} --threads=16", env={"NVCC_SHIM_CORES": None})
    assert threads_in(events(opaque)[0]) == 1


def test_a_count_of_cores_that_is_none_is_refused(opaque):
    assert "NVCC_SHIM_CORES: expected a count" in opaque.run("nvcc -c k.cu", 2, {"NVCC_SHIM_CORES": "all"}).stderr


def test_makes_jobserver_is_neither_needed_nor_drained(cuda13):
    # Stock nvcc fails on --jobserver in a recipe without '+', and make complains of tokens that do not come back.
    recipe = "nvcc -ptx k.cu -o $@.ptx --jobserver"
    cuda13.write("Makefile", f"all: plain plus\nplain:\n\t{recipe}\nplus:\n\t+{recipe}\n")
    assert cuda13.run([need("make"), "-j2"], timeout=200).stderr == ""


@pytest.mark.parametrize("fixture", ["fake", "opaque"])
def test_a_compile_that_calls_nvcc_does_not_wait_for_itself(request, fixture):
    box = request.getfixturevalue(fixture)
    box.policy("memory: 64M")
    box.env["NVCC_SHIM_CORES"] = 1
    finish([start_compile(box, "outer", FIRST="FIRST= NVCC_SHIM_WRAPPERS= NAME=inner nvcc -c inner.cu")])
    assert most_at_once(box) == 2
    assert [call["waited_seconds"] for call in report(box)["compiles"] if call["file"] == "inner.cu"] == [0]


@pytest.mark.parametrize(
    ("fixture", "death"),
    [
        ("fake", "kill -KILL $$"),
        ("fake", "echo 'g++: fatal error: Killed signal terminated program cc1plus' >&2; exit 1"),
        ("opaque", "exit 137"),
    ],
)
def test_a_killed_step_runs_again_alone(request, fixture, death):
    box = request.getfixturevalue(fixture)
    other = start_compile(box, "other", UNTIL="go")
    wait_until(lambda: events(box))
    once = f"[ -e killed ] || {{ trap - EXIT; touch killed; {death}; }}"
    victim = start_compile(box, "victim", FIRST=once, FOR=0.3)
    wait_until(lambda: (box.work / "killed").exists() and sleepers(box))
    late = start_compile(box, "late")
    wait_until(lambda: len(sleepers(box)) == 2)
    said = release(box, [other, victim, late])
    assert re.fullmatch(
        r"nvcc-shim: .*victim.cu was killed, probably for lack of memory; retrying it once, alone\n", said
    )
    order = [re.match(r"\w+ \w+", event)[0] for event in events(box)]
    assert order[2:] == ["end other", "start victim", "end victim", "start late", "end late"]


def test_a_step_is_retried_only_once_and_only_for_a_kill(fake):
    finish([start_compile(fake, "a", FIRST="kill -KILL $$")], status=128 + signal.SIGKILL)
    assert finish([start_compile(fake, "b", FIRST="exit 1")], status=1) == ""
    assert started(fake) == ["a.80", "a.80", "b.80"]


@pytest.mark.parametrize(("mebibytes", "runs"), [(1, 1), (80, 2)])
def test_only_a_large_process_that_is_killed_within_a_step_counts(fake, mebibytes, runs):
    if tuple(map(int, re.findall(r"\d+", platform.release())[:2])) < (6, 15):
        pytest.skip("only Linux 6.15 tells how another's child has ended")
    victim = f"import os, time; held = b'x' * ({mebibytes} << 20); time.sleep(0.8); os.kill(os.getpid(), 9)"
    finish([start_compile(fake, "a", FIRST=f'{sys.executable} -Sc "{victim}"; exit 2')], status=2)
    assert len(started(fake)) == runs


def test_an_interrupted_call_is_recorded_and_not_retried(fake):
    call = start_compile(fake, "a", UNTIL="never")
    wait_until(lambda: events(fake))
    call.terminate()
    finish([call], status=-signal.SIGTERM)
    assert started(fake) == ["a.80"] and report(fake)["compiles"][0]["status"] == 128 + signal.SIGTERM


def test_a_killed_nvcc_runs_once_more(box):
    box.script("tools/cicc", OBSERVED)
    box.fake_nvcc("tools/cicc; kill -KILL $$")
    assert "a.cu was killed" in finish([start_compile(box, "a")], status=-signal.SIGKILL)
    assert started(box) == ["a", "a"]


@pytest.mark.slow
def test_the_real_nvcc_recovers_from_a_killed_step(box):
    box.run("nvcc --dryrun -c k.cu")  # the shim's probes may run cicc too
    box.write("k.cu", SLOW_KERNEL)
    call = box.start(f"nvcc -c k.cu {TWO_TARGETS}")
    os.kill(wait_until(lambda: suspend(box, "cicc")), signal.SIGKILL)
    assert "the cicc step of k.cu was killed" in finish([call])
    assert (box.work / "k.o").stat().st_size > 0


@pytest.mark.sampled
def test_each_toolkits_steps_come_through_and_give_the_same_device_code(each):
    each.write("k.cu", "int anchor;\n__global__ void k(float* x) { x[threadIdx.x] += 1; }\n")
    each.run(f"nvcc -fatbin k.cu {TWO_TARGETS} -o ours", env={"NVCC_SHIM_CORES": 2})
    each.stock(f"-fatbin k.cu {TWO_TARGETS} -o stock")
    assert (each.work / "ours").read_bytes() == (each.work / "stock").read_bytes()
    steps = {(step["step"], step["target"]) for step in report(each)["compiles"][0]["steps"]}
    assert steps >= {(kind, target) for kind in ("preprocess", "cicc", "ptxas") for target in ("80", "90")}


def test_a_generation_that_shares_its_front_end_keeps_its_cubins_and_is_warned(box):
    box.policy("targets: {share: generation}")
    box.write("k.cu", '#include "fp8.h"\n__global__ void k() {}\n')
    box.write("fp8.h", "#if __CUDA_ARCH__ >= 890\n#endif\n")
    targets = " ".join(f"-gencode arch=compute_{arch},code=sm_{arch}" for arch in (80, 86, 89))
    assert notes(box.run(f"nvcc -fatbin k.cu {targets}")) == [
        "targets 8.0 8.6 8.9: 8.6 shares the front end of 8.0, 8.9 shares the front end of 8.0",
        "warning: fp8.h:1 tests __CUDA_ARCH__ >= 890, and with targets.share the code for 8.9 takes the branch of 8.0; "
        "set targets.share to none if it needs its own",
    ]
    steps = [(step["step"], step["target"]) for step in report(box)["steps"] if step["step"] in ("cicc", "ptxas")]
    assert steps == [("cicc", "80"), ("ptxas", "80"), ("ptxas", "86"), ("ptxas", "89")]


@pytest.mark.parametrize(
    ("call", "is_exec"),
    [("-E k.cu", True), ("-c -x cu -", True), ("-run k.cu", True), ("-c CMakeCUDACompilerABI.cu", True),
     ("a.o -o app", True), ("-dlink a.o", True), ("-c host.cpp", True), ("-c k.cu", False)],
)  # fmt: skip
def test_only_a_compile_of_cuda_files_gets_a_process_between(box, call, is_exec):
    box.policy("compat: off")
    box.fake_nvcc("echo $$")
    process = box.start(f"nvcc {call}")
    assert (int(process.communicate()[0]) == process.pid) == is_exec


def test_a_scheduled_compile_has_the_callers_input_and_signal_settings(box):
    nvcc = box.fake_nvcc("cat; exec grep -E '^Sig(Blk|Ign)' /proc/self/status")
    shimmed, stock = (
        box.run(["bash", "-c", f"trap '' HUP CHLD; echo text | {program} -c k.cu"]) for program in ("nvcc", nvcc)
    )
    assert shimmed.stdout == stock.stdout and shimmed.stdout.startswith("text\n")
    assert notes(shimmed) == []
