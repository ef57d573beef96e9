"""Mirrors of each way to lay out a toolkit. Two layouts are rebuilt here from the parts of the first toolkit."""

import re
import shutil
from pathlib import Path

import pytest
from building import Build, build_with_cmake, build_with_meson
from sandbox import SHIM, Sandbox, Toolkit, need, steps


def parts(box):
    """The directories of the toolkit's programs, headers, libraries and NVVM."""
    settings = box.stock("--dryrun -c k.cu").stderr
    patterns = [r'INCLUDES="-I(.*?)"', r'LIBRARIES=.*"-L(.*)"', r"NVVMIR_LIBRARY_DIR=(.*)/libdevice"]
    return [box.toolkit.programs, *(Path(re.search(pattern, settings)[1]).resolve() for pattern in patterns)]


def lay_out_tools(tools, folder, profile):
    folder.mkdir(parents=True)
    shutil.copy(tools / "nvcc", folder)
    for name in ("crt", "cudafe++", "fatbinary", "nvlink", "ptxas"):
        (folder / name).symlink_to(tools / name)
    (folder / "nvcc.profile").write_text("\n".join(profile) + "\n")


def as_wheel(box):
    """No libcudart.so, and no lib64, where the nvcc of the first such wheels looks."""
    tools, include, libraries, nvvm = parts(box)
    root = box.root.with_name(box.root.name + "-wheel")
    profile = [
        "TOP = $(_HERE_)/..",
        "CICC_PATH = $(TOP)/nvvm/bin",
        "NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice",
        "PATH += $(TOP)/nvvm/bin:$(_HERE_):",
        'INCLUDES += "-I$(TOP)/include" $(_SPACE_)',
        'LIBRARIES =+ $(_SPACE_) "-L$(TOP)/lib64"',
    ]
    lay_out_tools(tools, root / "bin", profile)
    (root / "include").symlink_to(include)
    (root / "nvvm").symlink_to(nvvm)
    (root / "lib").mkdir()
    for name in ("libcudadevrt.a", "libcudart_static.a", f"libcudart.so.{box.toolkit.version[0]}"):
        (root / "lib" / name).symlink_to(libraries / name)
    return root / "bin/nvcc"


def as_debian(box):
    """A script for nvcc, no TOP, and no directory that has everything."""
    if box.toolkit.is_from_wheels:
        pytest.skip("needs a toolkit with a libcudart.so")
    tools, include, libraries, nvvm = parts(box)
    usr = box.root.with_name(box.root.name + "-usr")
    private = usr / "lib/nvidia-cuda-toolkit/bin"
    profile = [
        f"CICC_PATH = {private}",
        f"NVVMIR_LIBRARY_DIR = {nvvm}/libdevice",
        f"PATH += {private}:",
        f'INCLUDES += "-I{include}" $(_SPACE_)',
        f"LIBRARIES =+ $(_SPACE_) -L{libraries}/stubs -L{libraries}",
    ]
    lay_out_tools(tools, private, profile)
    (private / "cicc").symlink_to(nvvm / "bin/cicc")
    return box.script(usr / "bin/nvcc", f'exec {private}/nvcc "$@"')


def relaid(box, lay_out):
    return Sandbox(box.root / "relaid", Toolkit(lay_out(box), box.toolkit.version))


def assert_is_a_whole_cuda_home(box):
    box.run("nvcc-shim mirror m")
    for path in (
        "include/cuda_runtime.h",
        "lib64/libcudart.so",
        "lib64/libcudart_static.a",
        "bin/ptxas",
        "version.txt",
    ):
        assert (box.work / "m" / path).is_file()
    assert list(box.work.glob("m/targets/*/lib/libcudart_static.a"))  # for a current Meson
    assert list((box.work / "m/nvvm/libdevice").glob("*.bc"))
    box.write("host.cpp", "#include <cuda_runtime_api.h>\n#include <cstdlib>\nint main() { cudaGetLastError(); }\n")
    box.run("g++ -isystem m/include host.cpp -Lm/lib64 -lcudart")  # as PyTorch does
    assert box.run("m/bin/nvcc --version").stdout == box.stock("--version").stdout


def test_each_toolkit_gets_a_whole_cuda_home(each):
    assert_is_a_whole_cuda_home(each)


@pytest.mark.parametrize("lay_out", [as_wheel, as_debian])
def test_each_layout_gets_a_whole_cuda_home(box, lay_out):
    assert_is_a_whole_cuda_home(relaid(box, lay_out))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lay_out", "way"),
    [
        (as_wheel, "run"),
        pytest.param(as_debian, "run", marks=pytest.mark.slow),
        pytest.param(as_wheel, "PATH", marks=pytest.mark.slow),
        pytest.param(as_wheel, "CUDA_HOME", marks=pytest.mark.slow),
        pytest.param(as_debian, "CUDA_HOME", marks=pytest.mark.slow),
    ],
)
def test_cmake_accepts_each_layout(box, lay_out, way):
    build_with_cmake(Build(relaid(box, lay_out), way), "cmake", need("cmake"))


@pytest.mark.slow
@pytest.mark.parametrize("lay_out", [as_wheel, as_debian])
def test_meson_accepts_each_layout(box, lay_out):
    build_with_meson(Build(relaid(box, lay_out), "CUDA_HOME"), need("meson"))


@pytest.mark.slow
def test_cmake_accepts_the_mirror_of_each_toolkit(each):
    build_with_cmake(Build(each, "CUDA_HOME"), "cmake", need("cmake"))


@pytest.mark.slow
def test_meson_accepts_the_mirror_of_each_toolkit(each):
    build_with_meson(Build(each, "CUDA_HOME"), need("meson"))


def test_a_wheel_is_left_alone_until_a_link_would_miss_its_libraries(box):
    wheel = relaid(box, as_wheel)
    wheel.policy("threads: keep")
    assert steps(wheel.run("nvcc --dryrun -c k.cu").stderr) == steps(wheel.stock("--dryrun -c k.cu").stderr)
    # Without it, the linker fails or takes the library of another toolkit.
    linked = wheel.run("nvcc main.cu -arch=sm_80 -cudart shared -Xlinker --trace").stdout
    assert Path(re.search(r"/.*/libcudart\.so", linked)[0]).is_relative_to(wheel.home)


def test_a_wheel_that_is_rooted_at_its_mirror_keeps_that_out_of_objects(box):
    wheel = relaid(box, as_wheel)
    wheel.write("m.cu", "#include <cuda_runtime.h>\nint main() { void** p = 0; return cudaMalloc((int**)p, 0); }\n")
    wheel.run("nvcc-shim run -- nvcc -g m.cu -arch=sm_80 -cudart shared -o app")
    program = (wheel.work / "app").read_bytes()
    assert b"cuda_runtime.h" in program and b"/mirrors/" not in program


def test_a_deleted_python_environment_takes_only_its_own_mirror_along(box):
    def nvcc_of(environment):
        box.write(f"{environment}/pyvenv.cfg", "")
        shim = shutil.copy(SHIM, box.write(f"{environment}/bin/nvcc-shim", ""))
        return box.run([shim, "run", "--", "printenv", "NVCC"]).stdout.strip()

    kept = nvcc_of("kept")
    nvcc_of("deleted")
    shutil.rmtree(box.work / "deleted")
    box.run([kept, "--version"])
