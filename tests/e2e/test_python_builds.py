"""What `run` does inside the Python that builds a package, with the real pip and setuptools and a stand-in PyTorch."""

import importlib.util
import json
import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from sandbox import PROJECT, lacking, need, notes

CUDA = """
def is_available(): return False
def device_count(): return 0
def current_device(): raise RuntimeError("no driver")
get_device_capability = get_device_name = get_device_properties = get_arch_list = lambda *_: current_device()
def as_pytorch_sees_it(): return is_available()
"""
BUILDER = """
import os, types
supported_arches = ['7.5', '8.0', '8.6', '9.0',
                    '12.0']
CUDA_HOME = os.environ.get("CUDA_HOME")
def _get_cuda_arch_flags(cflags=None):
    flags = [name for name in os.environ.get("TORCH_CUDA_ARCH_LIST", "").split(";") if name]
    return flags[-1] and flags
def _import_module_from_library(module_name, path, is_python_module): return types.ModuleType(module_name)
"""
REPORT = """
import json, torch
cuda = torch.cuda
gpus = [cuda.get_device_capability(i) for i in range(cuda.device_count())]
print(json.dumps([cuda.is_available(), gpus, cuda.as_pytorch_sees_it()]))
"""
BACKEND = """
import zipfile

def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    import torch, torch.version
    with zipfile.ZipFile(f"{wheel_directory}/ops-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("seen", f"{torch.version.__version__} {torch.cuda.is_available()}")
        wheel.writestr("ops-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: ops\\nVersion: 1\\n")
        wheel.writestr("ops-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
        wheel.writestr("ops-1.dist-info/RECORD", "")
    return "ops-1-py3-none-any.whl"
"""
FRONT_ENDS = {
    "pip": "python -m pip wheel --no-deps -w dist .",
    "build": "python -m build --wheel",
    "uv": "uv build --wheel --no-index --find-links wheels",
}


def torch_files(box, release):
    cuda = "{}.{}".format(*box.toolkit.version)
    return {
        "torch/__init__.py": "import torchs_need\nfrom . import _C, version, cuda\n",
        "torch/_C.py": "def _cuda_getArchFlags(): return 'sm_75 sm_90 sm_120 compute_120'\n",
        "torch/version.py": f"__version__ = '{release}'\ncuda = '{cuda}'\n",
        "torch/cuda.py": CUDA,
        "torch/utils/cpp_extension.py": BUILDER,
        "torchs_need.py": "",
    }


def link_packages(packages, *names):
    for name in names:
        spec = importlib.util.find_spec(name) or lacking(name)
        (packages / name).symlink_to(Path(spec.origin).parent)


@pytest.fixture
def python(box):
    """A sandbox in an active virtual environment that has PyTorch 2.9, on a machine whose GPUs are hidden."""
    environment = box.root / "venv"
    box.run([sys.executable, "-m", "venv", "--without-pip", environment])
    box.packages = next(environment.glob("lib/python3*/site-packages"))
    for name, text in torch_files(box, "2.9.0").items():
        box.write(box.packages / name, text)
    box.env |= {"VIRTUAL_ENV": environment, "PATH": f"{environment}/bin:{box.env['PATH']}", "CUDA_VISIBLE_DEVICES": ""}
    box.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": box.work / "wheels", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
    return box


def seen_by(box, command, options="", **variables):
    return json.loads(box.run(f"nvcc-shim run {options} -- python {command}", env=variables).stdout)


def test_a_setup_script_sees_the_gpus_that_were_named(python):
    python.write("setup.py", REPORT)
    assert seen_by(python, "-B -W ignore setup.py build", "--set targets.native=9.0") == [True, [[9, 0]], False]
    assert seen_by(python, "setup.py build", "--set targets.only=8.6,8.0")[1] == [[8, 0], [8, 6]]
    assert seen_by(python, "setup.py build", TORCH_CUDA_ARCH_LIST="8.6+PTX")[1] == [[8, 6]]
    assert seen_by(python, "setup.py build")[1] == [[7, 5], [9, 0], [12, 0]]


@pytest.mark.parametrize("command", ["train.py", "train.py setup.py", "-m train", "-c 'import train'", "setup.py test"])
def test_what_is_no_build_gets_the_truth(python, command):
    python.write("setup.py", python.write("train.py", REPORT).read_text())
    assert seen_by(python, command, "--set targets.native=9.0") == [False, [], False]


def test_a_real_gpu_is_not_hidden(python):
    python.write("setup.py", REPORT)
    python.write(python.packages / "torch/cuda.py", CUDA.replace("False", "True"))
    assert seen_by(python, "setup.py build", "--set targets.native=9.0") == [True, [], True]


def test_pythons_path_and_the_users_sitecustomize_are_as_without_the_shim(python):
    python.write("own/sitecustomize.py", "print('mine')\n")
    command = "python -c 'import sys, sitecustomize; print(sys.path, sitecustomize.__file__)'"
    python.env["PYTHONPATH"] = python.work / "own"
    stock = python.run(command).stdout
    assert stock.startswith("mine\n")
    assert python.run(f"nvcc-shim run -- nvcc-shim run --set targets.only=9.0 -- {command}").stdout == stock


def test_a_build_without_python_keeps_its_pythonpath(box):
    assert box.run("nvcc-shim run -- printenv PYTHONPATH", status=1).stdout == ""


def test_a_makefile_keeps_its_default_pythonpath(python):
    python.write("Makefile", "PYTHONPATH ?= src\nall:\n\t@echo $(PYTHONPATH)\n")
    assert python.run("nvcc-shim run -- make").stdout == "src\n"


def test_an_empty_list_of_targets_is_filled_for_pytorch_alone(python):
    python.write(
        "jit.py",
        "import os, torch.utils.cpp_extension as builder\nos.environ['TORCH_CUDA_ARCH_LIST'] = ''\n"
        "print(*builder._get_cuda_arch_flags(), repr(os.environ['TORCH_CUDA_ARCH_LIST']))\n",
    )
    assert python.run("nvcc-shim run --set targets.native=8.6 -- python jit.py").stdout == "8.6 ''\n"
    result = python.run("nvcc-shim run -- python jit.py")
    assert result.stdout == "7.5 9.0 12.0+PTX ''\n"
    assert "PyTorch's own list" in notes(result)[0]


def test_the_list_holds_only_what_the_installed_release_knows(python):
    command = "nvcc-shim run --set targets.only=8.6,8.9,9.0 -- printenv TORCH_CUDA_ARCH_LIST"
    assert python.run(command).stdout == "8.6;9.0\n"


def test_what_load_built_can_be_imported_by_name_but_hides_nothing(python):
    code = (
        "from torch.utils.cpp_extension import _import_module_from_library as load\n"
        "built = [load(name, '.', True) for name in ('plugin', 'colorsys')]\n"
        "import plugin, colorsys\nassert plugin is built[0] and colorsys is not built[1]\n"
    )
    python.run(["nvcc-shim", "run", "--", "python", "-c", code])


def isolated_build(box, tool, requires):
    """The release that the backend saw, where the index has PyTorch 3.0, and what `run` said."""
    link_packages(box.packages, "pip", *(["build", "pyproject_hooks", "packaging"] if tool == "build" else []))
    if tool == "uv":
        (box.bin / "uv").symlink_to(need("uv"))
    (box.work / "wheels").mkdir()
    with zipfile.ZipFile(box.work / "wheels/torch-3.0-py3-none-any.whl", "w") as wheel:
        for name, text in torch_files(box, "3.0").items():
            wheel.writestr(name, text)
        wheel.writestr("torch-3.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: torch\nVersion: 3.0\n")
        wheel.writestr("torch-3.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("torch-3.0.dist-info/RECORD", "")
    box.write("backend.py", BACKEND)
    box.write(
        "pyproject.toml", f"[build-system]\nrequires = {requires}\nbuild-backend = 'backend'\nbackend-path = ['.']\n"
    )
    result = box.run(f"nvcc-shim run --set targets.native=9.0 -- {FRONT_ENDS[tool]}")
    with zipfile.ZipFile(box.work / "dist/ops-1-py3-none-any.whl") as wheel:
        return wheel.read("seen").decode(), notes(result)


@pytest.mark.slow
@pytest.mark.parametrize("requires", [[], ["torch>=2"]])
@pytest.mark.parametrize("tool", FRONT_ENDS)
def test_an_isolated_build_finds_the_installed_pytorch(python, tool, requires):
    seen, said = isolated_build(python, tool, requires)
    assert seen == "2.9.0 True"
    assert "uses the installed PyTorch 2.9.0" in said[0]
    assert ("3.0 that it fetched" in said[0]) == (bool(requires) and tool != "pip")


@pytest.mark.slow
@pytest.mark.parametrize("tool", FRONT_ENDS)
def test_a_project_that_excludes_the_installed_pytorch_gets_its_own_and_a_warning(python, tool):
    seen, said = isolated_build(python, tool, ["torch==3.0"])
    assert seen == "3.0 True"
    assert "built with PyTorch 3.0" in said[-1] and "installed 2.9.0" in said[-1]


@pytest.mark.slow
def test_a_build_that_does_not_ask_for_pytorch_stays_isolated(python):
    link_packages(python.packages, "pip")
    python.write("backend.py", "import torchs_need\n")
    python.write("pyproject.toml", "[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']\n")
    result = python.run(f"nvcc-shim run -- {FRONT_ENDS['pip']}", status=None)
    assert result.returncode != 0 and "No module named 'torchs_need'" in result.stderr


def notes_of_build(box, source, setup):
    setuptools = importlib.util.find_spec("setuptools") or lacking("setuptools")
    box.write(box.packages / "tools.pth", str(Path(setuptools.origin).parents[1]))
    box.write(
        "m.cpp", f'#include <Python.h>\n{source}\nextern "C" void* PyInit_m() {{ f(); return PyTuple_New(0); }}\n'
    )
    box.write("setup.py", f"import os, torch\nfrom setuptools import Extension, setup\n{setup}\n")
    return notes(box.run("nvcc-shim run --set targets.native=9.0 -- python setup.py build"))


PLAIN = "setup(name='ops', ext_modules=[Extension('m', ['m.cpp'])])"


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("source", "setup", "parts"),
    [
        ("void launch(float*);\nvoid f() { launch(0); }", PLAIN, ["m cannot be imported", "launch(float*)", "k.cu"]),
        ("namespace c10 { void gone(); }\nvoid f() { c10::gone(); }", PLAIN, ["c10::gone()", "string ABI"]),
        ("void f() {}", f"os.getenv('WITH_CUDA') and CUDAExtension\n{PLAIN}", ["ops has no kernels", "WITH_CUDA"]),
        ("", "False and CUDAExtension\nsetup(name='ops', py_modules=[])", ["ops has no kernels", "k.cu"]),
        ("", "setup(name='ops', ext_modules=[Extension('m', ['k.cu'], optional=True)])", ["m has lost its kernels"]),
        ("void f() {}", PLAIN, ["1 compile"]),
    ],
    ids=["open-symbol", "pytorchs-symbol", "cpu-only", "no-module", "swallowed-failure", "sound"],
)
def test_the_last_line_tells_of_an_extension_that_will_not_work(python, source, setup, parts):
    *earlier, line = notes_of_build(python, source, setup)
    assert all(part in line for part in parts), line
    assert not [note for note in earlier if "error" in note]


@pytest.mark.parametrize(
    ("entry", "libraries", "is_told"),
    [
        ('extern "C" void PyInit_m()', "", True),
        ('extern "C" void PyInit_m()', "-Llib -lk", False),
        ('extern "C" void PyInit_m()', "lib/libk.so", False),
        ("namespace torch { struct Library { Library(); }; }\ntorch::Library ops;\nvoid f()", "", True),
        ("void helper()", "", False),
    ],
    ids=["open-symbol", "library", "path", "operators", "no-module"],
)
def test_a_module_is_checked_whatever_links_it(python, entry, libraries, is_told):
    python.write("lib/k.cpp", "void launch(float*) {}\n")
    python.run("g++ -shared -fPIC lib/k.cpp -o lib/libk.so")
    python.write("m.cpp", f'void launch(float*);\nextern "C" void Py_Later();\n{entry} {{ launch(0); Py_Later(); }}\n')
    python.write("link.sh", f"g++ -shared -fPIC m.cpp {libraries} -o m.so && rm m.so\n")
    line = notes(python.run("nvcc-shim run -- sh link.sh"))[-1]
    assert ("m.so cannot be imported: it needs" in line) == is_told, line


@pytest.mark.slow
def test_a_module_that_cmake_links_is_checked(python):
    need("cmake")
    python.write("m.cpp", 'void launch(float*);\nextern "C" void PyInit_m() { launch(0); }\n')
    python.write(
        "CMakeLists.txt", "cmake_minimum_required(VERSION 3.18)\nproject(m CXX)\nadd_library(m MODULE m.cpp)\n"
    )
    result = python.run("nvcc-shim run -- sh -c 'cmake -B build && cmake --build build'")
    assert "libm.so cannot be imported: it needs launch(float*)" in notes(result)[-1]


def test_a_setup_script_that_needs_pkg_resources_gets_pips(python):
    python.write(python.packages / "pip/_vendor/pkg_resources.py", "owner = 'pip'\n")
    python.write("setup.py", "from pkg_resources import owner\nimport torch\nprint(owner)\n")
    assert python.run("nvcc-shim run -- python setup.py build").stdout == "pip\n"
    python.write("setup.py", "import torch\ntry:\n    import pkg_resources\nexcept ImportError:\n    print('none')\n")
    assert python.run("nvcc-shim run -- python setup.py build").stdout == "none\n"


@pytest.mark.parametrize("first", ["import torch.utils.cpp_extension", ""])
def test_activate_before_or_after_pytorch(python, first):
    shutil.copytree(PROJECT / "python/nvcc_shim", python.packages / "nvcc_shim")
    python.write("d.cpp", "ANSWER\n")
    python.write("own policy.yaml", "defines: [ANSWER=42]\n")
    python.write(
        "notebook.py",
        f"""{first}
import os, subprocess, sys, nvcc_shim
path = sys.path[:]
nvcc_shim.activate(settings={{"targets.native": "8.0"}})
nvcc_shim.activate(policy="own policy.yaml", settings={{"targets.native": "8.6"}})
import torch, torch.utils.cpp_extension as builder
assert sys.path == path and not torch.cuda.is_available()
del os.environ["TORCH_CUDA_ARCH_LIST"]
assert builder._get_cuda_arch_flags() == ["8.6"]
for compiler in ("g++", builder.CUDA_HOME + "/bin/nvcc"):
    assert subprocess.check_output([compiler, "-E", "d.cpp"]).split()[-1] == b"42"
try:
    nvcc_shim.activate(settings={{"thread": "2"}})
except nvcc_shim.Error as error:
    print(error)
""",
    )
    kernel = python.root / "venv/bin/python"
    path = python.env["PATH"].split(os.pathsep, 1)[1]
    assert (
        "did you mean 'threads'" in python.run([kernel, "notebook.py"], env={"VIRTUAL_ENV": None, "PATH": path}).stdout
    )
