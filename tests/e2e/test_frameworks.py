"""PyTorch and CuPy, from the Python in $TEST_PYTHON or else this one. Only running a kernel needs a GPU."""

import functools
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from building import Build, runpath, stamps
from sandbox import PROJECT, lacking, need

pytestmark = pytest.mark.slow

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
    built = stamps(box.home / ".cache")
    assert len(built) == 2

    need_gpu()
    assert build(PYTHON, "-c", load + DOUBLE, cwd=project).stdout == "cudaSuccess [0.0, 2.0, 4.0, 6.0]\n"
    assert stamps(box.home / ".cache") == built


def recipe(heading):
    """The first block of code under a heading of the manual."""
    section = (PROJECT / "docs/build-systems.md").read_text().split(f"# {heading}\n")[1]
    return re.search(r"```\w+\n(.*?)```", section, re.DOTALL)[1]


def python_environment(box):
    """A new one that sees the packages of PYTHON's, and is active."""
    environment = box.root / "venv"
    box.run([PYTHON, "-m", "venv", "--without-pip", environment])
    packages = Path(ask_python("import torch; print(torch.__path__[0])")).parent
    own = next(environment.glob("lib/python3*/site-packages"))
    for package in packages.iterdir():
        (own / package.name).symlink_to(package)
    box.script(environment / "bin/pip", f'exec {environment}/bin/python -m pip "$@"')
    box.env |= {"VIRTUAL_ENV": environment, "PATH": f"{environment}/bin:{box.env['PATH']}", "PIP_NO_INDEX": "1"}
    return own


def test_an_extension_builds_with_only_pips_toolkit(bare):
    """The manual's recipe, from where NVIDIA's wheels are installed."""
    if not ask_python("import torch; print(torch.version.cuda)").startswith("13."):
        lacking("TEST_PYTHON", "a PyTorch for CUDA 13 in $TEST_PYTHON")
    packages = python_environment(bare)
    if not (packages / "nvidia/cu13/bin/nvcc").exists():
        lacking("TEST_PYTHON", "cuda-toolkit[nvcc,cccl] in $TEST_PYTHON")
    Build(bare, "run")
    build = recipe("With only pip's toolkit").splitlines()[1]
    bare.run(["sh", "-c", build], env={"CPPFLAGS": "-DGLOG_USE_GLOG_EXPORT"}, cwd=bare.work / "torch_extension")
    (module,) = packages.glob("stale*.so")
    assert b"/mirrors/" not in module.read_bytes()
    bare.run("python -c 'import torch, stale'")


GRAM = """
for device in ["cpu", "cuda"][: 1 + torch.cuda.is_available()]:
    x, result = torch.arange(12.0, device=device).view(3, 4), torch.empty(3, 3, device=device)
    gram.gram(x._cdata, result._cdata)
    assert torch.equal(result, x**2 @ (x**2).T)
print(gram.__file__)
"""
NOTEBOOK = """
import torch, nvcc_shim
from torch.utils.cpp_extension import load
nvcc_shim.activate(settings={"targets.native": "9.0"})
gram = load("gram", ["gram.cpp", "gram_cuda.cu"], extra_cflags=["-DWITH_CUDA"], extra_include_paths=["include"])
"""


@pytest.mark.parametrize("way", ["pip", "uv", "load"])
def test_an_extension_of_2019(box, way):
    need_torch(box)
    packages = python_environment(box)
    Build(box, "run")
    project = box.work / "torch_2019"
    box.env["PATH"] += f":{Path(PYTHON).parent}"  # for ninja
    box.env["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH")  # for the driver
    if way == "load":
        shutil.copytree(PROJECT / "python/nvcc_shim", packages / "nvcc_shim")
    else:
        # The build is isolated, and has no index to fetch setuptools from.
        for name in ("setuptools", "_distutils_hack"):
            shutil.copytree(packages / name, project / "tools" / name)
        backend = "requires = []\nbuild-backend = 'setuptools.build_meta'\nbackend-path = ['tools']\n"
        box.write(project / "pyproject.toml", f"[build-system]\n{backend}")
        (metadata,) = packages.glob("setuptools-*.dist-info")
        shutil.copytree(metadata, project / "tools" / metadata.name)
        installer = "pip" if way == "pip" else f"{need('uv')} --offline pip"
        result = box.run(f"nvcc-shim run --set targets.native=9.0 -- {installer} install .", cwd=project)
        assert not re.search("^nvcc-shim: error", result.stderr, re.MULTILINE)
    code = NOTEBOOK if way == "load" else "import torch, gram"
    module = box.run(["python", "-c", code + GRAM], cwd=project).stdout.splitlines()[-1]
    box.run(["nvcc-shim", "audit", "--require", "9.0", module])
    assert str(box.home).encode() not in Path(module).read_bytes() or way == "load"


def test_a_pkgbuild_hardens_an_extension_and_ships_no_mirror(box):
    need_torch(box)
    python_environment(box)
    Build(box, "run")
    shutil.copytree(box.work / "torch_extension", box.work / "src/stale")
    flags = "-g -O2 -fstack-protector-all -Wp,-D_FORTIFY_SOURCE=2 -Wp,-D_GLIBCXX_ASSERTIONS"
    box.write("makepkg.conf", f"source /etc/makepkg.conf\nCFLAGS='{flags}'\nCXXFLAGS=$CFLAGS\nOPTIONS=(!strip)\n")
    box.write("PKGBUILD", "pkgname=python-stale\npkgver=1\npkgrel=1\narch=(x86_64)\n" + recipe("In a PKGBUILD"))
    # makepkg refuses root, and another user may not see the Python.
    as_user = [need("bwrap"), "--dev-bind", "/", "/", "--unshare-user", "--uid", "1000", "--gid", "1000"]
    box.run([*as_user, need("makepkg"), "--nodeps", "--noextract", "--config", "makepkg.conf"], timeout=1800)

    (package,) = box.work.glob("python-stale-1-1-*.pkg.tar*")
    (wheel,) = box.work.glob("src/stale/dist/*.whl")
    box.run(["nvcc-shim", "audit", "--partial=fail", "--require", "7.5 9.0 12.0", package])
    with zipfile.ZipFile(wheel) as archive:
        assert not [name for name in archive.namelist() if b"nvcc-shim" in archive.read(name)]
    assert "__stack_chk_fail" in box.run(["nm", "-u", *box.work.glob("src/**/doubling.o")]).stdout


@pytest.mark.parametrize("source", ["e.cpp", "e.cu"])
def test_the_dialect_follows_the_installed_headers(box, source):
    need_torch(box)
    include = Path(ask_python("import torch; print(torch.__path__[0])")) / "include"
    box.write(source, "#include <ATen/ATen.h>\n")
    call = f"{'nvcc' if source.endswith('.cu') else 'g++'} -std=c++14 -I{include} -E {source} -o e.ii"
    assert "or later compatible compiler" in box.run(f"nvcc-shim run --set compat=off -- {call}", status=1).stderr
    box.run(f"nvcc-shim run -- {call}")


def test_report_version_follows_the_pytorch_that_asks(box):
    need_torch(box)
    ask = "import subprocess, torch; assert f'release {torch.version.cuda},' in subprocess.getoutput('nvcc -V')"
    box.run([PYTHON, "-c", ask], env={"NVCC_SHIM_POLICY": box.write("p.yaml", "report_version: torch")})


@pytest.mark.parametrize("way", WAYS_IN)
def test_cupy_nvcc_backend(box, way):
    if ask_python("import cupy; print(cupy.cuda.runtime.getDeviceCount() > 0)") != "True":
        pytest.skip("needs CuPy and a GPU")
    if way == "mirror on PATH":
        box.env["NVCC"] = "nvcc"  # CuPy does not search PATH unless it is told to
    policy = box.write("p.yaml", "extends: cupy\ndefines: [FACTOR=2]\n")
    assert start(box, way, "--policy", policy)(PYTHON, "-c", RAW_KERNEL).stdout == "[0.0, 2.0, 4.0, 6.0]\n"
