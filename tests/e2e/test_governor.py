"""Concurrent calls share the cores and the memory."""

import os
import platform
import re
import signal

import pytest
from governed import (
    OBSERVED_NVCC,
    SLOW_KERNEL,
    TWO_TARGETS,
    compile_together,
    events,
    find_process,
    finish,
    most_at_once,
    report,
    start_compile,
    suspend,
    threads_in,
    wait_until,
)
from sandbox import need, notes


@pytest.fixture
def fake(box):
    box.fake_nvcc(OBSERVED_NVCC)
    box.run("nvcc --version")  # probes once for all
    return box


@pytest.fixture
def two_cores():
    cores = os.sched_getaffinity(0)
    if len(cores) < 2:
        pytest.skip("needs two cores")
    os.sched_setaffinity(0, sorted(cores)[:2])
    yield
    os.sched_setaffinity(0, cores)


def test_unseen_files_start_with_care_and_light_ones_are_remembered(fake):
    fake.policy("memory: 2G")
    compile_together(fake, "abcd", FOR=0.4)
    assert most_at_once(fake) == 2
    (fake.work / "events").unlink()
    calls = [start_compile(fake, name, UNTIL="go") for name in "abcd"]
    wait_until(lambda: most_at_once(fake) == 4)
    fake.write("go", "")
    finish(calls)


def test_a_heavy_file_is_remembered_in_another_checkout(fake):
    fake.policy("memory: 400M")
    names = [f"one/src/{name}" for name in "abc"]
    compile_together(fake, names, HOLD=140)
    compile_together(fake, [name.replace("one", "two") for name in names], HOLD=140, FOR=0.7)
    assert most_at_once(fake) == 2


def test_calls_that_outgrow_the_budget_make_way_and_start_again(fake):
    fake.policy("memory: 400M")
    compile_together(fake, "abc")
    said = compile_together(fake, "abc", HOLD=150, FOR=1.5)
    assert re.search(r"memory is running out, and \w.cu has grown to 1\d\d", said)
    assert sum(call["restarts"] for call in report(fake)["compiles"]) >= 1


def test_a_call_that_waits_long_says_why_and_is_reported(fake):
    fake.policy("memory: 1500M")
    first = start_compile(fake, "first", UNTIL="go")
    wait_until(lambda: events(fake))
    second = start_compile(fake, "second")
    assert second.stderr.readline() == (
        "nvcc-shim: second.cu is waiting for 1 GiB of memory: "
        "1 GiB of the budget of 1.5 GiB is reserved for 1 running call\n"
    )
    fake.write("go", "")
    finish([first, second])
    waits = {call["file"]: call["waited_seconds"] for call in report(fake)["compiles"]}
    assert waits["first.cu"] == 0 and waits["second.cu"] >= 5


def test_keep_leaves_the_count_alone_and_never_waits(fake):
    fake.policy("{threads: keep, memory: 64M}")
    calls = [start_compile(fake, name, "-t 64", UNTIL="go") for name in "ab"]
    wait_until(lambda: most_at_once(fake) == 2)
    fake.write("go", "")
    finish(calls)
    assert "start a -c a.cu -t 64" in events(fake)


def test_a_fixed_count_is_passed_on_and_waits_for_its_memory(fake):
    fake.policy("{threads: 3, memory: 5G}")
    compile_together(fake, "ab", TWO_TARGETS, FOR=0.3)
    assert [threads_in(event) for event in events(fake) if "start" in event] == [3, 3]
    assert most_at_once(fake) == 1


def test_affinity_caps_the_builds_own_count(fake):
    core = min(os.sched_getaffinity(0))
    fake.run(f"{need('taskset')} -c {core} nvcc -c k.cu {TWO_TARGETS} --threads=16")
    assert threads_in(events(fake)[0]) == 1


def test_without_a_jobserver_later_calls_get_fewer_threads(cuda12, two_cores):
    cuda12.fake_nvcc(OBSERVED_NVCC)
    cuda12.policy("memory: 6G")
    compile_together(cuda12, "abcd", TWO_TARGETS)
    (cuda12.work / "events").unlink()
    calls = []
    for name in "abcd":
        calls.append(start_compile(cuda12, name, TWO_TARGETS, UNTIL="go"))
        wait_until(lambda: len(events(cuda12)) == len(calls))
    assert [threads_in(event) for event in events(cuda12)] == [2, 2, 2, 1]
    cuda12.write("go", "")
    finish(calls)


@pytest.mark.parametrize(("others_end", "threads"), [(False, 1), (True, 2)])
def test_a_call_on_a_busy_machine_speeds_up_when_the_others_end(cuda13, two_cores, others_end, threads):
    cuda13.stock("-cubin k.cu -jobserver")
    if b" -jobserver " in (cuda13.work / "k.cubin").read_bytes():
        pytest.skip("needs a toolkit whose --jobserver leaves the output alone")
    cuda13.fake_nvcc(OBSERVED_NVCC)
    compile_together(cuda13, "abc")  # so that they take little memory
    others = [start_compile(cuda13, name, UNTIL="go") for name in "abc"]
    wait_until(lambda: len(events(cuda13)) == 9)
    cuda13.write("k.cu", SLOW_KERNEL)
    real = cuda13.start(f"nvcc -c k.cu {TWO_TARGETS}", env={"NVCC_SHIM_TOOLKIT": cuda13.toolkit.nvcc})
    if others_end:
        wait_until(lambda: find_process(cuda13, "cc1plus"))
        cuda13.write("go", "")
    assert finish([real]) == ""
    cuda13.write("go", "")
    finish(others)
    assert [call["threads"] for call in report(cuda13)["compiles"] if call["file"] == "k.cu"] == [threads]


def test_makes_jobserver_is_neither_needed_nor_drained(cuda13):
    # Stock nvcc fails on --jobserver in a recipe without '+', and make complains of tokens that do not come back.
    recipe = f"nvcc -c k.cu -o $@.o {TWO_TARGETS} --jobserver"
    cuda13.write("Makefile", f"all: plain plus\nplain:\n\t{recipe}\nplus:\n\t+{recipe}\n")
    assert cuda13.run([need("make"), "-j2"], timeout=200).stderr == ""


def test_a_compile_that_calls_nvcc_does_not_wait_for_itself(fake):
    fake.policy("memory: 64M")
    finish([start_compile(fake, "outer", FIRST="FIRST= NVCC_SHIM_WRAPPERS= NAME=inner nvcc -c inner.cu")])
    assert most_at_once(fake) == 2


@pytest.mark.parametrize("death", ["kill -KILL $$", "exit 137"])
def test_a_killed_compile_runs_again_alone_with_one_thread(fake, death):
    other = start_compile(fake, "other", UNTIL="go")
    wait_until(lambda: events(fake))
    once = f"[ -e killed ] || {{ trap - EXIT; touch killed; {death}; }}"
    victim = start_compile(fake, "victim", f"{TWO_TARGETS} -t8", FIRST=once, FOR=0.3)
    assert "victim.cu was killed, probably for lack of memory; retrying it once, alone" in victim.stderr.readline()
    late = start_compile(fake, "late")
    fake.write("go", "")
    finish([other, victim, late])
    order = [" ".join(event.split()[:2]) for event in events(fake)]
    assert order[2:] == ["end other", "start victim", "end victim", "start late", "end late"]
    assert events(fake)[3].endswith("--threads 1")


def test_a_compile_is_retried_only_once_and_only_for_a_kill(fake):
    finish([start_compile(fake, "a", FIRST="kill -KILL $$")], status=-signal.SIGKILL)
    assert finish([start_compile(fake, "b", FIRST="exit 1")], status=1) == ""
    assert [event.split()[1] for event in events(fake) if "start" in event] == ["a", "a", "b"]


@pytest.mark.parametrize("targets", ["-arch=sm_80", TWO_TARGETS])
def test_the_real_nvcc_recovers_from_a_killed_step(box, targets):
    if targets == TWO_TARGETS and tuple(map(int, re.findall(r"\d+", platform.release())[:2])) < (6, 15):
        pytest.skip("with threads, only Linux 6.15 shows a kill that is not the kernel's own")
    box.run("nvcc --dryrun -c k.cu")  # the shim's probes may run cicc too
    box.write("k.cu", SLOW_KERNEL)
    call = box.start(f"nvcc -c k.cu {targets}")
    step = wait_until(lambda: suspend(box, "cicc"))
    box.run("sleep 0.5")  # a real victim has been growing for longer
    os.kill(step, signal.SIGKILL)
    assert "retrying it once" in finish([call])
    assert (box.work / "k.o").stat().st_size > 0


@pytest.mark.parametrize(
    ("call", "is_exec"),
    [("a.o -o app", True), ("-dlink a.o", True), ("-E k.cu", True), ("-c host.cpp", True), ("-c -x cu -", True),
     ("-run k.cu", True), ("-c CMakeCUDACompilerABI.cu", True), ("-c k.cu", False)],
)  # fmt: skip
def test_only_a_compile_of_cuda_files_gets_a_process_between(box, call, is_exec):
    box.fake_nvcc("echo $$")
    process = box.start(f"nvcc {call}")
    assert (int(process.communicate()[0]) == process.pid) == is_exec


def test_a_governed_compile_has_the_callers_input_and_signal_settings(box):
    nvcc = box.fake_nvcc("cat; exec grep -E '^Sig(Blk|Ign)' /proc/self/status")
    shimmed, stock = (
        box.run(["bash", "-c", f"trap '' HUP CHLD; echo text | {program} -c k.cu"]) for program in ("nvcc", nvcc)
    )
    assert shimmed.stdout == stock.stdout and shimmed.stdout.startswith("text\n")
    assert notes(shimmed) == []


def test_explain_neither_waits_nor_takes_a_share(fake):
    fake.policy("memory: 64M")
    holder = start_compile(fake, "holder", UNTIL="go")
    wait_until(lambda: events(fake))
    assert fake.explain(f"-c k.cu {TWO_TARGETS} -t16", timeout=30)["argv"][-2:] == ["--threads", "1"]
    fake.write("go", "")
    finish([holder])
    assert [call["file"] for call in report(fake)["compiles"]] == ["holder.cu"]
