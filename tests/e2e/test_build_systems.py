"""Real build systems, by each way into the shim."""

import signal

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


@pytest.mark.parametrize("way", WAYS_IN)
def test_make(box, way):
    build = Build(box, way)
    box.env.setdefault("CUDA_HOME", toolkit_root(box))
    build("make", "-C", "make")
    assert_second_build_does_nothing(box.work / "make", lambda: build("make", "-C", "make"))
    build("make", "-C", "make", "install", f"PREFIX={box.work}/installed")
    assert "host define" not in assert_runs_without_mirrors(box, box.work / "installed/bin/app")


QUICK = [("system", "Ninja", "PATH"), ("old", "Unix Makefiles", "CUDA_HOME"), ("new", "Ninja", "run")]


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


def test_cmake_keeps_the_policy_for_host_files_and_the_mirror_out_of_its_build_tree(box):
    output = build_with_cmake(Build(box, "run", "--policy", "apex"), "cmake", need("cmake"))
    assert "host define" in output
    assert (str(box.root) in runpath(box, "out/app")) == box.toolkit.is_from_wheels


@pytest.mark.parametrize("release", ["old", pytest.param("system", marks=slow), pytest.param("new", marks=slow)])
def test_cmake_does_not_take_the_policys_targets_for_its_own_default(box, release):
    box.write(
        "p/CMakeLists.txt",
        'cmake_minimum_required(VERSION 3.20)\nproject(p CUDA)\nmessage("is ${CMAKE_CUDA_ARCHITECTURES}.")',
    )
    configured = box.run(["nvcc-shim", "run", "--set", "targets.only=8.6", "--", cmake_of(release), "-Sp", "-Bout"])
    assert f"is {75 if box.toolkit.version >= (13, 0) else 52}." in configured.stderr


@pytest.mark.parametrize(
    ("release", "way"),
    [
        pytest.param(release, way, marks=[] if release == "system" else slow)
        for release in ("old", "system", "new")
        for way in WAYS_IN
    ],
)
def test_legacy_find_cuda(box, release, way):
    build = Build(box, way)
    # FindCUDA runs the nvcc under the root that nvcc reports, unless it is told of another.
    told = {"PATH": f"-DCUDA_NVCC_EXECUTABLE={box.bin}/nvcc", "CUDA_HOME": f"-DCUDA_TOOLKIT_ROOT_DIR={box.root}/mirror"}
    build_with_cmake(build, "find_cuda", cmake_of(release), told.get(way, "-Wno-dev"))


@pytest.mark.parametrize("way", [pytest.param(way, marks=[] if way == "run" else slow) for way in WAYS_IN])
def test_meson(box, way):
    build = Build(box, way, "--policy", "apex")
    box.env.setdefault("CUDA_PATH", toolkit_root(box))
    output = build_with_meson(build, need("meson"))
    assert ("host define" in output) == (way == "run")


def test_run_warns_when_the_build_goes_round_the_shim(box):
    result = Build(box, "run")("make", "-C", "make", "kernel.o", f"NVCC={box.toolkit.nvcc}", "TARGETS=")
    assert any("no nvcc call came through" in note for note in notes(result))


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
    assert through.stderr == stock.stderr
