"""Nothing to fix, nothing changed."""

import json
import os
import random
import signal
import sys

import pytest
from sandbox import notes, steps

CHOICES = [
    ["-c", "--compile", "-dc", "-E", "-M", "-ptx", "-cubin", "-fatbin", "-lib", "-shared", "-o app"],
    ["-arch=sm_80", "-arch sm_90a", "--gpu-architecture=compute_75", "-arch=compute_80 -code=sm_86"],
    ["-O3", "-O 2", "--optimize=1", "-g", "-G", "-lineinfo"],
    ["-std=c++17", "--std c++14", "-std c++20"],
    ["-DA", "-D B=2", "--define-macro=C,D", "-DFLAG=-arch=sm_35", "-UA", "-DS=é"],
    ["-Ia", "-I b", "--include-path=c,d", "-isystem e", "-isystem=f", "-include k.h"],
    ["-Xcompiler -fPIC", "-Xcompiler=-Wall,-Wextra", "--compiler-options -gencode", "-Xcompiler -Wp\\,-DX"],
    ["-Xptxas -v", "-Xcicc -O2", "-Xcudafe --display_error_number", "-Xfatbin=-compress-all", "-Xnvlink -w"],
    ["-lm", "-l dl", "-Llib", "-Xlinker -z,now", "-cudart none", "--cudart=static"],
    ["--use_fast_math", "-ftz=true", "--fmad false", "-maxrregcount=64", "--expt-relaxed-constexpr"],
    ["-Werror all-warnings", "-Werror=reorder", "-w", "-diag-suppress 177", "-Wno-deprecated-gpu-targets"],
    ["-ccbin g++", "--compiler-bindir=gcc", "-m64", "-odir out", "--default-stream per-thread"],
    ["-forward-unknown-to-host-compiler -fPIC -Wall"],
]


def random_call(box, dice):
    """A valid call, with its options spread over the command line, options files and both variables."""
    chosen = [dice.choice(group) for index, group in enumerate(CHOICES) if index < 2 or dice.random() < 0.5]
    if chosen[0] == "-cubin":
        chosen[1] = "-arch=sm_86"
    dice.shuffle(chosen)
    places = {name: [] for name in ("line", "outer", "inner", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS")}
    for options in chosen:
        places["line" if "\\" in options else dice.choice(list(places))].append(options)
    box.write("inner.rsp", "\r\n".join(places.pop("inner")))
    box.write("outer.rsp", "\n".join([*places.pop("outer"), "-optf inner.rsp"]))
    words = " ".join([*places.pop("line"), "--options-file outer.rsp --dryrun k.cu"]).split()
    return words, {name: " ".join(options) for name, options in places.items()}


@pytest.mark.sampled
def test_random_calls_take_the_same_steps(each):
    dice = random.Random(2026)
    each.write("k.h", "")
    valid = 0
    for _ in range(60):
        words, env = random_call(each, dice)
        stock = each.stock(words, env=env, status=None)
        shimmed = each.run(["nvcc", *words], env=env, status=stock.returncode)
        assert steps(shimmed.stderr) == steps(stock.stderr), (words, env)
        valid += stock.returncode == 0
    assert valid >= 50


@pytest.mark.sampled
def test_the_object_and_its_dependency_file_are_the_same(each):
    # Without the last options, temporary names make any two runs differ.
    call = "-c k.cu -g -MD -MF k.d -arch=sm_80 -gencode arch=compute_90,code=sm_90 --objdir-as-tempdir"
    call += " --frandom-seed=1" if each.toolkit.version >= (12, 9) else ""
    outputs = [each.work / "k.o", each.work / "k.d"]
    each.stock(call)
    expected = [path.read_bytes() for path in outputs]
    outputs[0].unlink()
    assert notes(each.run(f"nvcc {call}")) == []
    assert [path.read_bytes() for path in outputs] == expected


@pytest.mark.sampled
def test_threads_leave_no_trace_in_device_code(each):
    call = "-fatbin k.cu -arch=sm_80 -gencode arch=compute_90,code=sm_90"
    each.stock(f"{call} -o stock")
    each.run(f"nvcc {call} -o shimmed")
    assert (each.work / "shimmed").read_bytes() == (each.work / "stock").read_bytes()


@pytest.mark.parametrize(
    "call",
    ["--version", "--help", "--list-gpu-code", "", "-c k.cu -o", "-c k.cu -optf absent", "--novelty -c k.cu",
     "-c k.cu -arch=sm_7x", "@file", "-c absent.cu", "-c bad.cu -arch=sm_80"],
)  # fmt: skip
def test_answers_and_refusals_are_nvccs_own(box, call):
    box.write("bad.cu", "int broken(\n")
    stock = box.stock(call, status=None)
    shimmed = box.run(f"nvcc {call}", status=stock.returncode)
    assert (shimmed.stdout, shimmed.stderr) == (stock.stdout, stock.stderr)


def test_standard_input_reaches_nvcc(box):
    with box.write("input", "int from_standard_input;\n").open() as source:
        assert "from_standard_input" in box.run("nvcc -E -x c++ -", stdin=source).stdout


def test_an_options_file_that_is_a_pipe_is_not_used_up(box):
    result = box.run(["bash", "-c", "nvcc --dryrun -c k.cu -optf <(echo -DFROM_PIPE)"], status=None)
    stock = box.run(["bash", "-c", f"{box.toolkit.nvcc} --dryrun -c k.cu -optf <(echo -DFROM_PIPE)"], status=None)
    assert steps(result.stderr) == steps(stock.stderr)


def test_odd_arguments_arrive_as_they_came_beside_a_change(box):
    box.fake_nvcc(f'exec {sys.executable} -c "import json, sys; print(json.dumps(sys.argv[1:]))" "$@"')
    box.policy("written_for: now")
    odd = ["", "a b.o", "it's.o", '-DQ="x y"', "$HOME", "`id`", "*", "line\nbreak", os.fsdecode(b"\xff\xe9.o")]
    result = box.run(["nvcc", "-c", "k.cu", "-arch=sm_35", *odd])
    assert json.loads(result.stdout) == ["-c", "k.cu", f"-arch=sm_{box.toolkit.lowest}", *odd]


@pytest.mark.parametrize("call", ["-c k.cu -arch=all-major", "a.o -o app"])
def test_status_and_fatal_signal_are_nvccs(box, call):
    box.fake_nvcc('[ "$FATE" = signal ] && kill -SEGV $$; exit 42')
    box.run(f"nvcc {call}", status=42)
    box.run(f"nvcc {call}", env={"FATE": "signal"}, status=-signal.SIGSEGV)
