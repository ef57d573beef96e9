"""Real build systems, by each way into the shim."""

import signal
from pathlib import Path

import pytest
from building import (
    WAYS_IN,
    Build,
    assert_runs_without_mirrors,
    assert_second_build_does_nothing,
    build_with_cmake,
    build_with_meson,
    cmake_of,
    runpath,
)
from sandbox import need, notes

slow = pytest.mark.slow
RESPONSE_FILES = ["-DCMAKE_NINJA_FORCE_RESPONSE_FILE=ON", "-DCMAKE_CUDA_USE_RESPONSE_FILE_FOR_OBJECTS=ON"]


def toolkit_root(box):
    """What a user of this toolkit has in CUDA_HOME already."""
    root = box.toolkit.nvcc.parents[1]
    return next((target for target in root.glob("targets/*") if not (root / "include/cuda.h").exists()), root)


def test_stock_nvcc_refuses_the_projects(box):
    build = Build(box, "run")
    refusal = box.run("make -C make kernel.o", status=2)
    assert "Unsupported gpu architecture" in refusal.stderr
    build("make", "-C", "make", "kernel.o")


@pytest.mark.sampled
@pytest.mark.parametrize("way", WAYS_IN)
def test_make(box, way):
    build = Build(box, way)
    box.env.setdefault("CUDA_HOME", toolkit_root(box))
    build("make", "-C", "make")
    assert_second_build_does_nothing(box.work / "make", lambda: build("make", "-C", "make"))
    build("make", "-C", "make", "install", f"PREFIX={box.work}/installed")
    assert "host define" not in assert_runs_without_mirrors(box, box.work / "installed/bin/app")


QUICK = [("system", "Ninja", "PATH"), ("old", "Unix Makefiles", "CUDA_HOME"), ("new", "Ninja", "run")]


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("release", "generator", "way"),
    [
        pytest.param(release, generator, way, marks=[] if (release, generator, way) in QUICK else slow)
        for release in ("old", "system", "new")
        for generator in ("Ninja", "Unix Makefiles")
        for way in WAYS_IN
    ],
)
def test_cmake(box, release, generator, way):
    build_with_cmake(Build(box, way), "cmake", cmake_of(release), "-G", generator, *RESPONSE_FILES)


@pytest.mark.slow
def test_cmake_keeps_the_policy_for_host_files_and_the_mirror_out_of_its_build_tree(box):
    output = build_with_cmake(Build(box, "run", "--policy", "apex"), "cmake", need("cmake"))
    assert "host define" in output
    assert (str(box.root) in runpath(box, "out/app")) == box.toolkit.is_from_wheels


@pytest.mark.slow
@pytest.mark.parametrize("release", ["old", pytest.param("system", marks=slow), pytest.param("new", marks=slow)])
def test_cmake_does_not_take_the_policys_targets_for_its_own_default(box, release):
    box.write(
        "p/CMakeLists.txt",
        'cmake_minimum_required(VERSION 3.20)\nproject(p CUDA)\nmessage("is ${CMAKE_CUDA_ARCHITECTURES}.")',
    )
    configured = box.run(["nvcc-shim", "run", "--set", "targets.only=8.6", "--", cmake_of(release), "-Sp", "-Bout"])
    assert f"is {75 if box.toolkit.version >= (13, 0) else 52}." in configured.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("release", "way"),
    [
        pytest.param(release, way, marks=[] if (release, way) == ("system", "run") else slow)
        for release in ("old", "system", "new")
        for way in WAYS_IN
    ],
)
def test_legacy_find_cuda(box, release, way):
    build = Build(box, way)
    # FindCUDA runs the nvcc under the root that nvcc reports, unless it is told of another.
    told = {"PATH": f"-DCUDA_NVCC_EXECUTABLE={box.bin}/nvcc", "CUDA_HOME": f"-DCUDA_TOOLKIT_ROOT_DIR={box.root}/mirror"}
    build_with_cmake(build, "find_cuda", cmake_of(release), told.get(way, "-Wno-dev"))


@pytest.mark.slow
@pytest.mark.parametrize("way", [pytest.param(way, marks=[] if way == "run" else slow) for way in WAYS_IN])
def test_meson(box, way):
    build = Build(box, way, "--policy", "apex")
    box.env.setdefault("CUDA_PATH", toolkit_root(box))
    output = build_with_meson(build, need("meson"))
    assert ("host define" in output) == (way == "run")


def test_run_warns_when_the_build_goes_round_the_shim(box):
    build = Build(box, "run", "--set", "intercept=off")
    result = build("make", "-C", "make", "kernel.o", f"NVCC={box.toolkit.nvcc}", "TARGETS=")
    assert any("no nvcc call came through" in note for note in notes(result))


@pytest.mark.parametrize(
    ("makefile", "value"),
    [
        ("NVCC ?= nvcc -DOWN\nX = $(NVCC)", "nvcc -DOWN"),
        ("ifndef NVCC\r\nNVCC := nvcc -DOWN\nendif\nX = $(NVCC)", "nvcc -DOWN"),
        ("include common/defaults.mk\nX = $(NVCC)", "nvcc -DCOMMON"),
        ("CUDA_PATH ?= common\nX = $(CUDA_PATH)", "common"),
        ("CPPFLAGS ?= -DOWN\nCXXFLAGS ?= -O2\nX = $(CPPFLAGS) $(CXXFLAGS)", "-DOWN -O2"),
        ("X = $(CUDA_DIR)$(CUDA_ROOT)$(CUDA_INSTALL_PATH)", ""),
        ("CUDA_HOME ?= /usr/local/cuda-8.0\nX = $(CUDA_HOME)", "MIRROR"),
        ("X = $(NVCC)", "MIRROR/bin/nvcc"),
    ],
)
def test_a_makefile_keeps_a_default_that_works(box, makefile, value):
    box.write("Makefile", f"{makefile}\nall:\n\t@echo $(X)\n\t@echo $(NVCC_SHIM_MIRROR)\n")
    if "common" in makefile:
        box.write("common/defaults.mk", "NVCC ?= nvcc -DCOMMON\n")
    shown, mirror = box.run("nvcc-shim run --policy apex -- make").stdout.splitlines()
    assert shown == value.replace("MIRROR", mirror)


def test_the_users_nvcc_keeps_its_flags(box):
    shown = box.run("nvcc-shim run -- printenv NVCC CUDA_HOME", env={"NVCC": "ccache /old/bin/nvcc -DOWN"})
    nvcc, mirror = shown.stdout.splitlines()
    assert nvcc == f"ccache {mirror}/bin/nvcc -DOWN"


@pytest.mark.parametrize(
    "link",
    [
        "gcc -Wl,-L$CUDA_HOME/lib64,-rpath,$CUDA_HOME/lib64 -lcudart",
        "nvcc -arch=sm_80 -L$CUDA_HOME/lib64 -cudart shared -Xlinker -rpath -Xlinker $CUDA_HOME/lib64",
    ],
)
def test_the_mirror_is_in_no_program(box, link):
    box.write("m.c", "const char* home = HOME;\nint main(void) { return 0; }\n")
    box.run(["nvcc-shim", "run", "--", "sh", "-ec", f'gcc -g -c m.c -DHOME=\\"$CUDA_HOME\\"; {link} m.o -o app'])
    assert list(Path(runpath(box, "app")).glob("libcudart*"))
    assert b"/mirrors/" not in (box.work / "app").read_bytes()


def test_the_mirror_shows_what_cuda_13_moved(cuda13):
    cuda13.write("h.cpp", "#include <thrust/version.h>\n#include <nvToolsExt.h>\nint main() { nvtxRangePop(); }\n")
    cuda13.run("nvcc-shim mirror m")
    cuda13.run("g++ -Im/include h.cpp -Lm/lib64 -lnvToolsExt -ldl")
    cuda13.run("nvcc-shim mirror --set compat=off m")
    assert not any((cuda13.work / "m" / name).exists() for name in ("include/thrust", "lib64/libnvToolsExt.so"))


def test_run_passes_a_signal_on_to_the_build(box):
    script = "trap 'echo stopped; exit 9' TERM; echo ready; while :; do sleep 0.05; done"
    with box.start(["nvcc-shim", "run", "--", "sh", "-c", script]) as process:
        assert process.stdout.readline() == "ready\n"
        process.send_signal(signal.SIGTERM)
        assert process.communicate(timeout=60)[0] == "stopped\n"
    assert process.returncode == 9


def test_a_fault_that_flags_cannot_cure_keeps_nvccs_message_and_status(box):
    box.write("gone.cu", "#include <removed_header.h>\n")
    stock = box.stock("-c gone.cu -arch=sm_80", status=None)
    through = box.run("nvcc-shim run --set quiet=true -- nvcc -c gone.cu -arch=sm_80", status=stock.returncode)
    assert stock.returncode != 0
    assert through.stderr.startswith(stock.stderr)
