"""steps.prune: cicc parses less, and writes the same PTX."""

import json
import re
import shutil

import pytest
from sandbox import PROJECT

FLAGS = "-std=c++17 --expt-relaxed-constexpr -isystem library"
# Enough host code for pruning to pay, and cheap to compile.
LARGE_HEADER = "".join(f'inline const char* padding{n}() {{ return "{"x" * 4096}"; }}\n' for n in range(1024))
LAUNCH = """#include <large.h>
template <int N> __global__ void kernel(int* out) { *out = N; }
void launch() { kernel<1><<<1, 1>>>(nullptr); }
"""
# It defines nothing external, so the names in its PTX differ from run to run.
MOODY_KERNEL = """#include <moody.h>
namespace {
template <int> __global__ void kernel(int* out) { *out = kIsComplete<Late>; }
template __global__ void kernel<1>(int*);
}
"""


def with_library(box):
    shutil.copytree(PROJECT / "tests/e2e/projects/pruning", box.work, dirs_exist_ok=True)
    box.write("library/large.h", LARGE_HEADER)
    box.write("large.cu", LAUNCH)
    return box


def pruning(box):
    """Of the last run: the number of pruned steps, and the kinds of those that ran again whole."""
    report = json.loads(box.run("nvcc-shim report --json").stdout)["pruning"]
    return report["steps"], [fallback["step"] for fallback in report["fallbacks"]]


def compile_both_ways(box, arguments, mode="check"):
    """Gives the PTX, once it is the same as that of the real nvcc, and so are the messages."""
    ours = box.run(f"nvcc-shim run --set steps.prune={mode} --set quiet=true -- nvcc {FLAGS} -ptx {arguments} -o a.ptx")
    stock = box.stock(f"{FLAGS} -ptx {arguments} -o b.ptx")
    assert re.sub(r"(?m)^nvcc-shim: .*\n", "", ours.stderr) == stock.stderr
    assert (box.work / "a.ptx").read_text() == (box.work / "b.ptx").read_text()
    return (box.work / "a.ptx").read_text()


@pytest.mark.sampled
@pytest.mark.parametrize("flags", ["-lineinfo", "-rdc=true", "-std=c++20"])
def test_what_lookup_finds_unasked_is_kept(each, flags):
    box = with_library(each)
    box.write("both.cu", '#include <large.h>\n#include "lookup.cu"\n')
    compile_both_ways(box, f"-arch=sm_80 {flags} both.cu", "on")
    assert pruning(box) == (1, [])


@pytest.mark.sampled
@pytest.mark.parametrize(("flags", "last"), [("", 10), ("-DWITH_OPERATOR", 11)])
def test_kernels_that_only_a_header_launches_are_kept(each, flags, last):
    box = with_library(each)
    ptx = compile_both_ways(box, f"-arch=sm_80 {flags} launches.cu")
    assert pruning(box) == (1, [])
    assert sorted(set(map(int, re.findall(r"(?:numbered|device_variable)ILi(\d+)E", ptx)))) == list(range(1, last + 1))


def test_a_pruned_step_that_fails_runs_again_whole(box):
    # A parameter's type is declared in the namespace too, which pruning does not foresee.
    with_library(box).write("library/late.h", "void unused(struct Late* late);\n")
    box.write("late.cu", "#include <late.h>\n__global__ void kernel(Late** out) { *out = nullptr; }\n")
    compile_both_ways(box, "-arch=sm_80 late.cu")
    assert pruning(box) == (0, ["cicc"])
    assert "The cicc step of late.cu for 80 failed after pruning" in box.run("nvcc-shim report").stdout


@pytest.mark.sampled
def test_a_kernel_that_the_host_launches_and_cicc_lacks_sends_the_call_round_again(each):
    box = with_library(each)
    box.write("lost.cu", LAUNCH + "#ifndef __CUDA_ARCH__\nvoid more() { kernel<2><<<1, 1>>>(nullptr); }\n#endif\n")
    assert "missing" not in box.run(f"nvcc-shim run -- nvcc {FLAGS} -arch=sm_80 -c lost.cu").stderr
    assert pruning(box) == (1, ["host"])
    assert (box.work / "lost.o").exists()
    assert not list((box.root / "tmp").iterdir())


@pytest.mark.slow
def test_wrappers_in_an_unknown_spelling_send_the_call_round_again(box):
    with_library(box).write("odd.cu", "#include <large.h>\ntemplate <class T> void __wrapper__device_stub_k(T) {}\n")
    box.run(f"nvcc-shim run -- nvcc {FLAGS} -arch=sm_80 -c odd.cu")
    assert pruning(box) == (1, ["host"])


@pytest.mark.slow
def test_a_failure_after_pruning_does_not_cost_the_users_gpu(box):
    with_library(box).policy("targets: {native: [7.5]}")
    box.env["CUDA_VISIBLE_DEVICES"] = ""
    box.write("lost.cu", LAUNCH + "#ifndef __CUDA_ARCH__\nvoid more() { kernel<2><<<1, 1>>>(nullptr); }\n#endif\n")
    box.run(f"nvcc {FLAGS} -gencode arch=compute_80,code=sm_80 -c lost.cu")
    box.run("nvcc-shim audit --require 7.5 lost.o")


def test_check_fails_on_a_difference(box):
    # Which of two meanings it has depends on where it is first instantiated, so it is no valid C++.
    with_library(box).write(
        "library/moody.h",
        """template <class T, class = void> constexpr bool kIsComplete = false;
        template <class T> constexpr bool kIsComplete<T, decltype(void(sizeof(T)))> = true;
        struct Late;
        inline bool early() { return kIsComplete<Late>; }
        struct Late {};""",
    )
    box.write("moody.cu", MOODY_KERNEL)
    result = box.run(f"nvcc-shim run --set steps.prune=check -- nvcc {FLAGS} -arch=sm_80 -ptx moody.cu", status=1)
    assert "pruning changes the PTX of moody.cu for 80" in result.stderr
    assert not (box.work / "moody.ptx").exists()


@pytest.mark.slow
@pytest.mark.parametrize(("flags", "pruned"), [("", 2), ("-g", 1), ("-Xcompiler -O2,-g3", 1), ("-dc -lineinfo", 2)])
def test_the_object_is_the_same(each, flags, pruned):
    box = with_library(each)
    box.write("both.cu", '#include "lookup.cu"\n#include "large.cu"\n#include <launches.h>\n')
    targets = "-gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90"
    objects = []
    for mode in ("off", "on"):
        box.policy(f"{{steps.prune: '{mode}', reproducible: true}}")
        box.run(f"nvcc-shim run -- nvcc {FLAGS} {targets} {flags} -c both.cu")
        objects.append((box.work / "both.o").read_bytes())
    assert pruning(box) == (pruned, [])
    assert objects[0] == objects[1]


@pytest.mark.slow
@pytest.mark.parametrize("arguments", ["k.cu", "-G large.cu", "--keep large.cu", "-dlto large.cu"])
def test_small_inputs_and_modes_that_would_differ_are_left_alone(box, arguments):
    with_library(box).run(f"nvcc-shim run -- nvcc {FLAGS} -arch=sm_80 -dc {arguments}")
    assert pruning(box) == (0, [])
