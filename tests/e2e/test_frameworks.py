"""PyTorch and CuPy, from the Python in $TEST_PYTHON or else this one. Only running a kernel needs a GPU."""

import functools
import os
import subprocess
import sys
from pathlib import Path

import pytest
from building import Build, runpath, stamps

PYTHON = os.environ.get("TEST_PYTHON") or sys.executable
# PyTorch takes the directory above nvcc for the toolkit, so what goes on PATH is a mirror's bin.
WAYS_IN = ["run", "mirror on PATH", "CUDA_HOME"]

DOUBLE = """
x = torch.arange(4.0, device="cuda")
print(stale.double_in_place(x.data_ptr(), 4), x.tolist())
"""
LOAD = """
import torch
from torch.utils.cpp_extension import load
stale = load("stale", ["binding.cpp", "doubling.cu"], extra_cflags={cflags}, extra_cuda_cflags=["--threads=16"])
"""
RAW_KERNEL = """
import cupy
source = 'extern "C" __global__ void double_all(float* x) { x[threadIdx.x] *= FACTOR; }'
x = cupy.arange(4, dtype="float32")
cupy.RawKernel(source, "double_all", options=("-fPIC",), backend="nvcc")((1,), (4,), (x,))
print(x.tolist())
"""


@functools.cache
def ask_python(code):
    answer = subprocess.run([PYTHON, "-c", code], capture_output=True, text=True, check=False)
    return answer.stdout.strip() if answer.returncode == 0 else ""


def need_torch(box):
    if ask_python("import torch; print(torch.version.cuda)").split(".")[0] != str(box.toolkit.version[0]):
        pytest.skip(f"needs a PyTorch for CUDA {box.toolkit.version[0]}")


def need_gpu():
    if ask_python("import torch; print(torch.cuda.is_available())") != "True":
        pytest.skip("it was built, but needs a GPU to run")


def start(box, way, *options):
    build = Build(box, "run" if way == "run" else "CUDA_HOME", *options)
    if way == "mirror on PATH":
        del box.env["CUDA_HOME"], box.env["CUDA_PATH"]
    elif way == "CUDA_HOME":
        box.env["PATH"] = box.env["PATH"].split(":", 1)[1]
    box.env["PATH"] += f":{Path(PYTHON).parent}"  # for ninja
    box.env["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH")  # for the driver
    return build


@pytest.mark.parametrize("way", WAYS_IN)
def test_cuda_extension(box, way):
    need_torch(box)
    build = start(box, way, "--policy", "torch-extension")
    if way != "run":
        box.env["CPPFLAGS"] = "-DGLOG_USE_GLOG_EXPORT"
    project = box.work / "torch_extension"
    build(PYTHON, "setup.py", "build_ext", "--inplace", cwd=project)
    built = stamps(project)
    build(PYTHON, "setup.py", "build_ext", "--inplace", cwd=project)
    assert len(built) == 2
    assert stamps(project) == built
    assert str(box.root) not in runpath(box, next(project.glob("stale*.so")))

    need_gpu()
    result = box.run([PYTHON, "-c", "import torch, stale" + DOUBLE], cwd=project)
    assert result.stdout == "cudaSuccess [0.0, 2.0, 4.0, 6.0]\n"


@pytest.mark.parametrize("way", WAYS_IN)
def test_jit_load(box, way):
    need_torch(box)
    build = start(box, way, "--policy", "torch-extension")
    box.env["TORCH_CUDA_ARCH_LIST"] = "3.5+PTX"
    load = LOAD.format(cflags=[] if way == "run" else ["-DGLOG_USE_GLOG_EXPORT"])
    project = box.work / "torch_extension"
    build(PYTHON, "-c", load, cwd=project)
    built = stamps(box.home)
    assert len(built) == 2

    need_gpu()
    assert build(PYTHON, "-c", load + DOUBLE, cwd=project).stdout == "cudaSuccess [0.0, 2.0, 4.0, 6.0]\n"
    assert stamps(box.home) == built


@pytest.mark.parametrize("way", WAYS_IN)
def test_cupy_nvcc_backend(box, way):
    if ask_python("import cupy; print(cupy.cuda.runtime.getDeviceCount() > 0)") != "True":
        pytest.skip("needs CuPy and a GPU")
    if way == "mirror on PATH":
        box.env["NVCC"] = "nvcc"  # CuPy does not search PATH unless it is told to
    policy = box.write("p.yaml", "extends: cupy\ndefines: [FACTOR=2]\n")
    assert start(box, way, "--policy", policy)(PYTHON, "-c", RAW_KERNEL).stdout == "[0.0, 2.0, 4.0, 6.0]\n"
