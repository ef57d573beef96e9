"""The journal, `report`, and the line that `run` ends with."""

import json
import os
import re
import shutil

import pytest
from sandbox import PROJECT, notes
from scheduled import report


@pytest.fixture
def recorded(bare):
    """A journal as the first release wrote it."""
    folder = bare.home / ".local/state/nvcc-shim/journal"
    folder.mkdir(parents=True)
    shutil.copy(PROJECT / "tests/fixtures/journal-version-1", folder / "current")
    return bare


def files(box, options=""):
    return sorted(call["file"] for call in report(box, options)["compiles"])


def test_a_version_1_journal_is_reported(recorded):
    assert recorded.run("nvcc-shim report").stdout == (
        "Last run: ninja -C build (exit status 1)\n"
        "3 compiles in 1 min 20 s, 1 other call, 1 failed, 3 changed, 1 restart; "
        "peak memory 7 GiB, 6.5 s spent waiting; the command took 1 min 21 s\n"
        "\n"
        "Slowest files\n"
        "time        waited  CPU         threads  peak memory  file\n"
        "1 min 13 s  6.5 s   3 min 20 s  3        5 GiB        src/attention.cu (1 restart)\n"
        "12.0 s      0.0 s   40.0 s      4        2 GiB        src/norm.cu\n"
        "3.0 s       0.0 s   3.0 s       1        300 MiB      src/rope.cu (exit status 2)\n"
        "\n"
        "The most memory, 5 GiB, went to src/attention.cu.\n"
        "\n"
        "Changes\n"
        "calls  rule                 reason\n"
        "2      targets.unsupported  CUDA 13.0 lacks 7.0\n"
        "1      host.flags           nvcc refuses -Wl,-z,now\n"
    )


def test_the_trace_puts_calls_that_overlap_on_tracks_of_their_own(recorded):
    recorded.run("nvcc-shim report --trace trace.json")
    events = json.loads((recorded.work / "trace.json").read_text())["traceEvents"]
    assert [(event["name"], event["tid"], event["ts"], event["dur"]) for event in events if event["ph"] == "X"] == [
        ("src/norm.cu", 1, 100_000, 12_000_000),
        ("waiting for memory", 2, 200_000, 6_500_000),
        ("src/attention.cu", 2, 6_700_000, 73_500_000),
        ("src/rope.cu", 1, 12_200_000, 3_000_000),
    ]


def test_a_real_build_is_summed_up_and_reported(box):
    box.write("build.sh", "nvcc -c main.cu -arch=sm_35 && nvcc -lib main.o -o main.a")
    result = box.run("nvcc-shim run -- sh build.sh")
    assert re.fullmatch(r"1 compile in .*, 1 other call, 1 changed; peak memory .*report'", notes(result)[-1])
    build = report(box)
    (call,) = build["compiles"]
    assert (build["command"], build["status"], call["file"]) == ("sh build.sh", 0, "main.cu")
    assert 0 < call["seconds"] <= build["seconds"] and call["cpu_seconds"] > 0
    assert 30 << 20 < call["peak_bytes"] <= build["peak_bytes"] < 2 << 30
    assert {change["rule"] for change in build["changes"]} == {"targets.unsupported", "compat"}

    kinds = [step["step"] for step in build["longest_chain"]["steps"]]
    assert sorted(kinds) == ["cicc", "cudafe++", "host", "preprocess", "ptxas"]
    assert build["longest_chain"]["seconds"] <= call["seconds"] and build["cores"]["busy_seconds"] > 0
    assert re.search(r"\ncicc +1 .*\nThe longest chain, .* main.cu", box.run("nvcc-shim report").stdout, re.DOTALL)
    events = json.loads(box.run("nvcc-shim report --trace -").stdout)["traceEvents"]
    assert len([event for event in events if event.get("cat") == "step"]) == len(call["steps"]) >= 6


def test_a_cure_is_counted_once_for_each_call_that_needed_it(cuda13):
    cuda13.write("old.cpp", "#include <cuda_runtime_api.h>\nvoid wait() { cudaThreadSynchronize(); }\n")
    cuda13.write("new.cpp", "int x;\n")
    cuda13.run("nvcc-shim run -- sh -c 'nvcc -c old.cpp && nvcc -c new.cpp'")
    (change,) = report(cuda13)["changes"]
    assert (change["rule"], change["calls"]) == ("compat", 1) and change["reason"].startswith("thread-functions ")


def test_a_long_run_is_counted_whole(box):
    box.fake_nvcc('[ "$2" != first.cu ]')
    box.run("nvcc -c model.cu")
    journal = box.home / ".local/state/nvcc-shim/journal/current"
    # Others fill the journal three times over while the run lasts.
    box.write("filler", journal.read_text().replace("model.cu", "x" * 500) * 8000)
    box.write("build.sh", f"nvcc -c first.cu; for n in 1 2 3; do cat filler >> {journal}; nvcc -c $n.cu; done")
    assert re.match(r"4 compiles in .*, 1 failed;", notes(box.run("nvcc-shim run -- sh build.sh"))[-1])
    assert files(box) == ["1.cu", "2.cu", "3.cu", "first.cu"]


def test_the_report_is_of_the_last_run_unless_all_is_asked_for(box):
    box.fake_nvcc("true")
    box.run("nvcc -c outside.cu")
    assert files(box) == ["outside.cu"]
    box.run("nvcc-shim run -- nvcc -c first.cu")
    assert notes(box.run("nvcc-shim run --set quiet=true -- nvcc -c second.cu")) == []
    assert files(box) == ["second.cu"]
    assert files(box, "--all") == ["first.cu", "outside.cu", "second.cu"]


def test_calls_count_though_the_build_clears_its_environment(box):
    box.fake_nvcc("true")
    box.write("build.sh", 'env -i PATH="$PATH" nvcc -c cleared.cu; HOME=$PWD nvcc -c moved.cu')
    box.run("nvcc-shim run -- sh build.sh")
    assert files(box) == ["cleared.cu", "moved.cu"]


def test_a_query_alone_does_not_count_as_coming_through(box):
    (note,) = notes(box.run("nvcc-shim run -- nvcc --version"))
    assert note.startswith("no nvcc call came through the shim")


def test_odd_names_stay_text(box):
    box.fake_nvcc("true")
    name = os.fsdecode(b'a"\\\t\n\x1b[31m\xff.cu')
    box.run(["nvcc-shim", "run", "--", "nvcc", "-c", name])
    assert files(box) == [name]
    assert name in [event["name"] for event in json.loads(box.run("nvcc-shim report --trace -").stdout)["traceEvents"]]
    assert "\x1b" not in box.run("nvcc-shim report").stdout


def test_a_newer_journal_is_not_misread(recorded):
    with (recorded.home / ".local/state/nvcc-shim/journal/current").open("a") as journal:
        journal.write("\n2\trun\tid=x\tstart=1898200000000000\t.")
    result = recorded.run("nvcc-shim report")
    assert "ninja" in result.stdout and "newer nvcc-shim" in result.stderr


def test_bad_requests_get_a_cure(bare):
    assert "build something first" in bare.run("nvcc-shim report", status=1).stderr
    assert "exclude each other" in bare.run("nvcc-shim report --json --trace t", status=2).stderr


def test_an_unwritable_trace_is_an_error(recorded):
    assert "cannot write no/t.json" in recorded.run("nvcc-shim report --trace no/t.json", status=2).stderr
