"""A tree that was configured under `run`: later builds with and without it, policy edits, and a lost mirror."""

import json
import os
import re
import shutil
import time
from pathlib import Path

import pytest
from building import cmake_of, runpath
from sandbox import need, need_toolkit, notes

slow = pytest.mark.slow
PROJECT = "cmake_minimum_required(VERSION 3.20)\nproject(p {})\n"
PRESETS = {
    "version": 3,
    "configurePresets": [
        {
            "name": "dev",
            "generator": "Ninja",
            "binaryDir": "build/dev",
            "cacheVariables": {"CMAKE_CXX_FLAGS": "-std=c++17", "CMAKE_EXPORT_COMPILE_COMMANDS": "ON"},
        }
    ],
}
TWO_OBJECTS = """\
all: device.o host.o
device.o: device.c
\tnvcc -MD -MF device.d -c $< -o $@
host.o: host.c
\t$(CC) -MMD -c $< -o $@
-include *.d
"""


def mirror_of(box, options=""):
    return Path(box.run(f"nvcc-shim run {options} -- printenv CUDA_HOME").stdout.strip())


def compiled(result):
    """The stems of the sources that a build compiled."""
    return sorted(re.findall(r"(?:Building .*/|-c )(device|host)\.", result.stdout))


def edit_policy(box, text):
    time.sleep(0.02)  # for a file system with coarse times
    box.write("p.yaml", text)


def widths(box):
    """The program's status has the device's WIDTH in its tens, and the host's in its ones."""
    return box.run("out/app", status=None).returncode


@pytest.mark.slow
@pytest.mark.parametrize(
    ("release", "generator"),
    [("system", "Ninja"), *(pytest.param(name, "Unix Makefiles", marks=slow) for name in ("old", "new"))],
)
def test_a_cmake_tree_rebuilds_what_a_policy_changes_and_nothing_else(box, release, generator):
    cmake = cmake_of(release)
    box.write("CMakeLists.txt", PROJECT.format("CXX CUDA") + "add_executable(app device.cu host.cpp)\n")
    box.write("device.cu", "__global__ void k() {}\nint width() { return WIDTH; }\n")
    box.write("host.cpp", "int width();\nint main() { return width() * 10 + WIDTH; }\n")
    box.write("p.yaml", "defines: [WIDTH=1]")
    build = f"{cmake} --build out"
    box.run(f"nvcc-shim run --policy p.yaml -- {cmake} -G '{generator}' -B out -DCMAKE_CXX_FLAGS=-O1")
    assert compiled(box.run(build)) == ["device", "host"] and widths(box) == 11

    edit_policy(box, "defines: [WIDTH=1]\nmemory: 50%  # changes no output")
    assert compiled(box.run(build)) == []
    assert compiled(box.run(f"nvcc-shim run --policy p.yaml --set threads=1 -- {build}")) == []
    box.run("nvcc-shim run --set targets.only=9.0 -- true")  # not meant for the tree
    assert compiled(box.run(build)) == []

    edit_policy(box, "defines: [WIDTH=2]")
    assert compiled(box.run(build)) == ["device", "host"] and widths(box) == 22

    another_mirror = f"nvcc-shim run --set targets.only=9.0 -- {build}"
    assert compiled(box.run(another_mirror)) == ["device"] and widths(box) == 22
    assert "sm_90" in box.run("nvcc-shim audit --json out/app").stdout
    assert compiled(box.run(another_mirror)) == []


@pytest.mark.sampled
@pytest.mark.parametrize("release", ["old", "system", "new"])
def test_cmakes_makefiles_follow_both_headers_and_the_policy(box, release):
    cmake = cmake_of(release)
    box.write("CMakeLists.txt", PROJECT.format("C") + "add_library(h host.c)")
    box.write("host.c", '#include "h.h"\nint width = WIDTH;\n')
    box.write("h.h", "")
    box.write("p.yaml", "defines: [WIDTH=1]")
    box.run(f"nvcc-shim run --policy p.yaml -- {cmake} -B out")
    for name, text, rebuilt in [
        ("h.h", "", ["host"]),
        ("other", "", []),
        ("h.h", "\n", ["host"]),
        ("p.yaml", "defines: [WIDTH=2]", ["host"]),
    ]:
        box.write(name, text)
        assert compiled(box.run(f"{cmake} --build out")) == rebuilt


@slow
def test_a_tree_of_legacy_find_cuda_follows_the_policy(box):
    box.write("CMakeLists.txt", PROJECT.format("CXX") + "find_package(CUDA REQUIRED)\ncuda_add_executable(app main.cu)")
    box.run(["nvcc-shim", "run", "--", "sh", "-c", "cmake -B out && cmake --build out && cmake --build out"])
    box.run("nvcc-shim run --set targets.only=9.0 -- cmake --build out")
    assert "sm_90" in box.run("nvcc-shim audit --json out/app").stdout


def test_a_makefile_with_dependency_files_follows_the_policy_and_outlives_the_shims_state(box):
    box.write("Makefile", TWO_OBJECTS)
    for name in ("device.c", "host.c"):
        box.write(name, "int width = WIDTH;\n")
    make = "nvcc-shim run --policy p.yaml -- make"
    for policy, rebuilt in [
        ("defines: [WIDTH=1]", ["device", "host"]),
        ("{defines: [WIDTH=1], quiet: true}", []),
        ("{defines: [WIDTH=1], targets: {only: 9.0}}", ["device"]),
        ("defines: [WIDTH=2]", ["device", "host"]),
    ]:
        edit_policy(box, policy)
        assert compiled(box.run(make)) == rebuilt
    shutil.rmtree(box.home)
    assert compiled(box.run(make)) == ["device", "host"]


def test_with_no_policy_a_makefiles_dependency_file_is_the_compilers_own(box):
    box.write("host.c", "int x;\n")
    box.run("nvcc-shim run -- gcc -MMD -c host.c")
    assert (box.work / "host.d").read_text() == "host.o: host.c\n"


@pytest.mark.parametrize("setting", ["memory=55%", "threads=3", "quiet=true", "launcher=ccache", "steps.jobs=4"])
def test_a_setting_that_changes_no_output_keeps_the_mirror_and_ends_with_its_run(box, setting):
    mirror = mirror_of(box)
    assert mirror_of(box, f"--set {setting}") == mirror
    key, value = setting.split(".")[-1].split("=")
    shown = rf"{key}: {value}\S* +# the mirror"
    assert re.search(shown, box.run(f"nvcc-shim run --set {setting} -- nvcc-shim policy").stdout)
    assert not re.search(shown, box.run("nvcc-shim policy", env={"NVCC_SHIM_MIRROR": mirror}).stdout)


def test_presets_and_clangd_see_the_policy_without_run(cuda13):
    """The recipe in docs/build-systems.md."""
    box = cuda13
    box.write("CMakePresets.json", json.dumps(PRESETS))
    links = "find_package(CUDAToolkit REQUIRED)\nadd_library(h host.cpp)\ntarget_link_libraries(h CUDA::toolkit)\n"
    box.write("CMakeLists.txt", PROJECT.format("CXX") + links)
    box.write("host.cpp", "#include <thrust/version.h>\nstatic_assert(WIDTH == 4 && THRUST_VERSION > 0);\n")
    box.write("policy.yaml", "extends: cuda13-compat\ndefines: [WIDTH=4]\n")
    box.run("nvcc-shim run --policy policy.yaml -- cmake --preset dev")
    box.run("cmake --build build/dev")
    checked = box.run([need("clangd"), "--compile-commands-dir=build/dev", "--check=host.cpp"])
    assert "0 errors" in checked.stderr


def test_host_files_are_cured_without_run_and_a_lost_mirror_comes_back(cuda13):
    box = cuda13
    links = "find_package(CUDAToolkit REQUIRED)\nadd_library(h host.cpp)\ntarget_link_libraries(h CUDA::toolkit)\n"
    box.write("CMakeLists.txt", PROJECT.format("CXX") + links)
    box.write("host.cpp", "#include <thrust/version.h>\nstatic_assert(WIDTH == 4);\n")
    box.run("nvcc-shim run --set defines=WIDTH=4 -- cmake -G Ninja -B build")
    box.run("cmake --build build")

    shutil.rmtree(box.home)
    assert box.run("cmake --build build", status=None).returncode != 0
    assert "has been made again" in notes(box.run("nvcc-shim run -- true"))[0]
    box.run("cmake --build build --clean-first")


def test_a_toolkit_that_the_tree_ignores_is_said_also_with_nothing_to_compile(cuda13):
    cuda13.write("CMakeLists.txt", PROJECT.format("C"))
    cuda13.run("nvcc-shim run -- cmake -B out")
    for toolkit, is_ignored in [(need_toolkit(12), True), (cuda13.toolkit, False)]:
        said = cuda13.run(f"nvcc-shim run --toolkit {toolkit.nvcc} -- cmake --build out").stderr
        assert ("configure it afresh" in said) == is_ignored


def test_a_project_keeps_its_own_toolchain_file(box):
    own = 'set(CMAKE_TOOLCHAIN_FILE ${CMAKE_SOURCE_DIR}/own.cmake CACHE FILEPATH "")\n'
    box.write("CMakeLists.txt", own + PROJECT.format("NONE"))
    box.write("own.cmake", 'message("the own toolchain")')
    assert "the own toolchain" in box.run("nvcc-shim run --policy apex -- cmake -B out").stderr


@pytest.mark.parametrize("release", ["system", pytest.param("new", marks=slow)])
def test_cmake_finds_thrust_and_nvtx_where_they_were(cuda13, release):
    box = cuda13
    finds = """find_package(CUDAToolkit REQUIRED)
        find_path(THRUST thrust/version.h HINTS ${CUDAToolkit_INCLUDE_DIRS} REQUIRED)
        find_path(CUB cub/cub.cuh HINTS own REQUIRED)
        find_path(NVTX nvToolsExt.h HINTS ${CUDAToolkit_INCLUDE_DIRS} REQUIRED)
        find_library(NVTX_LIBRARY nvToolsExt HINTS ${CUDAToolkit_LIBRARY_DIR} REQUIRED)
        add_executable(app host.c)
        target_include_directories(app PRIVATE ${NVTX})
        target_link_libraries(app ${NVTX_LIBRARY} ${CMAKE_DL_LIBS})
        message("${THRUST} ${CUB}")"""
    box.write("CMakeLists.txt", PROJECT.format("C") + finds)
    box.write("own/cub/cub.cuh", "")
    box.write("host.c", '#include <nvToolsExt.h>\nint main(void) { nvtxMarkA("x"); return 0; }\n')
    found = box.run(["nvcc-shim", "run", "--", cmake_of(release), "-B", "out"]).stderr
    assert f"/include/cccl {box.work}/own\n" in found
    box.run([cmake_of(release), "--build", "out"])
    box.run("out/app")
    assert runpath(box, "out/app") == ""


@pytest.mark.slow
@pytest.mark.parametrize("release", ["system", pytest.param("new", marks=slow)])
def test_cmakes_native_is_the_policys_where_there_is_no_gpu(box, release):
    if shutil.which("nvidia-smi"):
        pytest.skip("needs a machine with no GPU")
    native = "set(CMAKE_CUDA_ARCHITECTURES native)\nset(CMAKE_EXPORT_COMPILE_COMMANDS ON)\n"
    box.write("CMakeLists.txt", native + PROJECT.format("CUDA") + "add_executable(app main.cu)")
    box.run(["nvcc-shim", "run", "--set", "targets.native=8.6,9.0", "--", cmake_of(release), "-B", "out"])
    box.run([cmake_of(release), "--build", "out"])
    assert set(re.findall(r"sm_\d+", box.run("nvcc-shim audit --json out/app").stdout)) == {"sm_86", "sm_90"}


def test_the_long_unused_goes_and_what_a_tree_needs_stays(box):
    box.write("CMakeLists.txt", PROJECT.format("C"))
    box.run("nvcc-shim run --set defines=HELD -- cmake -B out")
    held, idle, first_release = (mirror_of(box, f"--set defines={name}") for name in ("HELD", "IDLE", "OLD"))
    (first_release / ".nvcc-shim/defines").unlink()
    state = held.parents[1]
    leftovers = [box.write(state / name, "") for name in ("overlays/old/x.h", "libraries/libnvcc-shim-old.so")]
    for path in state.rglob("*"):
        os.utime(path, (1, 1), follow_symlinks=False)

    current = mirror_of(box)
    assert set(held.parent.iterdir()) == {held, first_release, current}
    assert not any(path.exists() for path in [idle, *leftovers])
    assert len(list(state.glob("libraries/*"))) == 1 and box.toolkit.nvcc.exists()
    shutil.rmtree(box.work / "out")
    mirror_of(box)
    assert not held.exists()


@pytest.mark.parametrize("name", ["John Smith", "Smith,John", "a:b", "DOMAIN\\user"])
def test_any_home_serves(box, name):
    box.write("Makefile", "all:\n\t$(NVCC) $(CPPFLAGS) -I$(CUDA_HOME)/include -MD -c host.c\n\t$(CC) -c host.c\n")
    box.write("host.c", "int width = WIDTH;\n")
    box.env["HOME"] = box.root / name
    for way in ("nvcc-shim run --set defines=WIDTH=1 --", 'eval "$(nvcc-shim env --set defines=WIDTH=1)";'):
        box.run(["sh", "-ec", f"{way} make"])
    mirror = mirror_of(box, "--set defines=WIDTH=1")
    assert name not in str(mirror)
    shutil.rmtree(mirror)  # it lies outside the sandbox


def test_root_leaves_nothing_in_a_users_home(box):
    if os.geteuid() != 0:
        pytest.skip("needs root")
    os.chown(box.home, 4321, 4321)
    box.write("host.c", "int width = WIDTH;\n")
    box.run("nvcc-shim run --set defines=WIDTH=1 -- nvcc -MD -c host.c")
    assert list(box.home.iterdir()) == []
