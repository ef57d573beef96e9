"""The cures for PyTorch's removed C++ API, against the headers and libraries of the PyTorch in $TEST_PYTHON."""

import os
import re
import sys
from pathlib import Path

import pytest
from sandbox import PROJECT, need, notes
from test_frameworks import ask_python, need_gpu, need_torch
from test_removed_names import compat_pages, is_answered_by, use_of

LIST = PROJECT / "tests/fixtures/removed-torch-names.tsv"
PROGRAMS = Path(__file__).parent / "legacy/torch"
# All that well-known extensions take from the list.
IN_USE = (
    "TH/TH.h THC/THC.h THC/THCGeneral.h THC/THCNumerics.cuh THC/THCThrustAllocator.cuh AT_CHECK AT_WARN THArgCheck "
    "THError THAssert THCState THCCeilDiv THCudaCheck THCudaMalloc THCudaFree THCState_getCurrentStream THCNumerics "
    "THFloatBlas_gemm THFloatBlas_gemv THCudaBlas_Sgemm THCudaBlas_Sgemv THCudaBlas_SgemmBatched c10::string_view "
    "AT_DISPATCH_ALL_TYPES_AND_HALF"
)


def listed():
    return [line.split("\t")[:2] for line in LIST.read_text().splitlines()]


def torch_flags(box, *libraries):
    need_torch(box)
    torch = ask_python("import torch; print(torch.__path__[0])")
    linked = f" -L{torch}/lib -Xlinker -rpath={torch}/lib -l{' -l'.join(libraries)}" if libraries else ""
    return f"-I{torch}/include{linked}"


def test_each_removed_name_has_advice():
    advice = [row for row in compat_pages.rows("advice") if "torch" in row.get("when", {})]
    assert len(listed()) > 4000
    unanswered = [name for _, name in listed() if not is_answered_by(advice, "::".join(name.split("::")[-2:]))]
    assert unanswered == []


@pytest.mark.slow
def test_the_names_that_cures_claim_or_extensions_use_are_restored(cuda13):
    cures = [cure for cure in compat_pages.rows("cures") if cure["name"].startswith("torch-")]
    claimed = [entry for entry in listed() if entry[1] in IN_USE.split() or is_answered_by(cures, entry[1])]
    assert {name for _, name in claimed} >= set(IN_USE.split())
    includes = "".join(f"#include <{name}>\n" for kind, name in claimed if kind == "header")
    uses = "".join(use_of(kind, name) for kind, name in claimed if kind != "member")
    members = "THCState* f(at::Tensor t) { return t.is_variable() ? at::globalContext().getTHCState() : nullptr; }\n"
    numerics = "".join(f"template struct THCNumerics<{name}>;\n" for name in ("float", "double", "at::Half"))
    cuda13.write("all.cu", f"{includes}namespace probe {{\n{uses}}}\n{members}{numerics}")
    cuda13.policy(f"compat: [{', '.join(cure['name'] for cure in cures if 'torch-cxx' not in cure['name'])}]")
    cuda13.run(f"nvcc -ptx all.cu -std=c++17 --expt-relaxed-constexpr {torch_flags(cuda13)}")


@pytest.mark.slow
def test_ths_blas_and_checks(box):
    flags = torch_flags(box, "torch_cpu", "c10")
    box.run(f"nvcc-shim run -- g++ -std=c++11 {PROGRAMS}/host.cpp {flags} -o host")
    box.run("./host")
    assert b"nvcc-shim" not in (box.work / "host").read_bytes()


@pytest.mark.slow
def test_thcs_blas_allocator_and_streams(box):
    flags = torch_flags(box, "torch_cuda", "torch_cpu", "c10_cuda", "c10", "cublas")
    box.run(
        f"nvcc-shim run -- nvcc -std=c++14 {PROGRAMS}/device.cpp {flags} -Xlinker --allow-shlib-undefined -o device"
    )
    need_gpu()
    box.with_gpu().run("./device")


@pytest.mark.slow
def test_work_on_the_default_stream_keeps_its_place(box):
    libraries = ("torch_cuda", "torch_cpu", "c10_cuda", "c10")
    flags = f"-cudart shared -Xlinker --no-as-needed,--allow-shlib-undefined {torch_flags(box, *libraries)}"
    box.run(f"nvcc-shim run -- nvcc -arch=sm_75 -c {PROGRAMS}/slow_digits.cu")
    box.run(f"nvcc-shim run -- nvcc -std=c++14 {PROGRAMS}/default_stream.cpp slow_digits.o {flags} -o digits")
    assert not re.search("cudaLaunchKernel|cudaMemcpy|cudaMemset", box.run("nm -u digits").stdout)
    runtime = {"LD_LIBRARY_PATH": box.toolkit.programs / "../lib64"}
    assert box.run("./digits", env=runtime | {"CUDA_VISIBLE_DEVICES": ""}).stdout == "no GPU\n"
    need_gpu()
    assert box.with_gpu().run("./digits", env=runtime).stdout == "123 045\n"


@pytest.mark.slow
def test_new_tensors_are_contiguous_in_a_module_for_pytorch_1_4(box):
    flags = f"-std=c++20 {torch_flags(box, 'torch_cpu', 'c10')}"
    box.run(f"g++ -c {PROGRAMS}/strides.cpp {flags}")
    box.write("old.cpp", '#include <ATen/core/TensorBody.h>\nvoid check(int n) { AT_CHECK(n > 0, "got ", n); }\n')
    for files, expected in (("strides.o", "s"), ("strides.o old.cpp", "c")):
        box.run(f"nvcc-shim run -- g++ {files} {flags} -o strides")
        assert box.run("./strides").stdout == expected * 14
    assert b"nvcc-shim" not in (box.work / "strides").read_bytes()


@pytest.mark.slow
def test_the_string_abi_is_that_of_the_libraries(box):
    box.write("a.cpp", '#include <c10/util/Exception.h>\nint main(int n, char**) { AT_CHECK(n > 0, "got ", n); }\n')
    call = f"g++ -std=c++17 -D_GLIBCXX_USE_CXX11_ABI=0 a.cpp {torch_flags(box, 'c10')}"
    stock = box.run(f"nvcc-shim run --set compat=off -- {call} -DAT_CHECK=TORCH_CHECK", status=1)
    assert "undefined reference" in stock.stderr
    for compat in ("auto", "torch-names"):
        assert "_GLIBCXX_USE_CXX11_ABI=1" in box.run(f"nvcc-shim run --set compat={compat} -- {call}").stderr


@pytest.mark.parametrize(
    ("source", "word"),
    [
        ("THCudaTensor* t;", "at::Tensor"),
        ("#include <THC/THCDeviceTensor.cuh>", "packed_accessor32"),
        ("namespace at {}\nint n = at::rfft();", "view_as_complex"),
        ("namespace at {}\nint n = at::prod_intlist();", "the release that the project names"),
    ],
)
def test_advice_is_only_for_a_call_that_has_pytorch(box, source, word):
    box.write("torch/torch/headeronly/version.h", "#define TORCH_VERSION_MAJOR 2\n#define TORCH_VERSION_MINOR 11\n")
    box.write("a.cpp", source + "\n")
    assert any(word in note for note in notes(box.run("nvcc-shim run -- g++ -Itorch -c a.cpp", status=1)))
    assert not re.search("PyTorch", box.run("nvcc-shim run -- g++ -c a.cpp", status=1).stderr)


@pytest.mark.slow
def test_the_list_of_removed_names_is_current(cuda13):
    need("clang")
    releases = os.environ.get("TEST_TORCH_HEADERS") or pytest.skip("needs three releases in $TEST_TORCH_HEADERS")
    tool = [sys.executable, PROJECT / "tools/removed_torch_names.py", "--cuda", cuda13.toolkit.programs / "../include"]
    assert cuda13.run([*tool, *releases.split(":")]).stdout == LIST.read_text()
