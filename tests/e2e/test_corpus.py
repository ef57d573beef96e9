"""The fused-kernel corpus: stock CUDA 13 rejects its build, and what the shim makes of it runs."""

import importlib.util
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import sandbox_with
from sandbox import PROJECT, need, notes

SOURCE = PROJECT / "kernels"
THROUGH_SHIM = ["nvcc-shim", "run", "--policy", SOURCE / "policy.yaml", "--"]
SKIPPED = 77
OPERATIONS = ["norm", "softmax", "rope", "multi_tensor", "weight_gradient"]
DEVICE_CODE = ["libfused_kernels.a", "libfused_reductions.a", "rmsnorm_demo", "tests/test_multi_tensor"]
CUDA13_GPUS = "7.5,8.0,8.6,8.7,8.9,9.0,10.0,10.3,11.0,12.0,12.1"

CONSUMER = """\
cmake_minimum_required(VERSION 3.22)
project(consumer CXX)
find_package(fused REQUIRED)
add_executable(consumer consumer.cpp)
target_link_libraries(consumer fused::kernels)
"""


class Corpus:
    """A configured build of kernels/, whose commands all run under `wrapper`."""

    def __init__(self, box, *options, wrapper=THROUGH_SHIM):
        self.box, self.wrapper, self.folder = box, wrapper, box.work / "build"
        # What a GPU machine may need for its driver to be found.
        box.env |= {
            name: os.environ[name] for name in ("LD_LIBRARY_PATH", "CUDA_VISIBLE_DEVICES") if name in os.environ
        }
        generator = ["-GNinja", f"-DCMAKE_MAKE_PROGRAM={need('ninja')}"]
        self.cmake("-S", SOURCE, "-B", self.folder, *generator, "-DKERNELS_WERROR=ON", *options)

    def cmake(self, *arguments, status=0):
        return self.box.run([*self.wrapper, need("cmake"), *arguments], status, timeout=1800)

    def build(self, target="all", status=0):
        return self.cmake("--build", self.folder, "--target", target, status=status)

    def ctest(self, pattern, **options):
        """Each test's outcome by name."""
        command = [need("ctest"), "-R", pattern, "--no-tests=error", "--output-on-failure", "-j8"]
        report = self.box.run(command, cwd=self.folder, timeout=1800, **options).stdout
        return dict(re.findall(r"Test +#\d+: (\S+) \.+[ *]*(\w+)", report))

    def audit(self, gpus, files, status=0):
        command = ["nvcc-shim", "audit", "--partial", "fail", "--require", gpus, *files]
        self.box.run(command, status, cwd=self.folder)

    def need_gpu(self):
        demo = self.box.run([self.folder / "rmsnorm_demo"], status=None)
        if demo.returncode == SKIPPED:
            pytest.skip("needs a GPU")
        assert demo.returncode == 0, demo.stdout + demo.stderr

    def benchmark(self, *options):
        self.need_gpu()
        if not importlib.util.find_spec("torch"):
            pytest.skip("needs PyTorch")
        command = [sys.executable, PROJECT / "tests/bench/kernels.py", self.folder, *options]
        result = self.box.run(command, None, timeout=1800)
        if result.returncode == SKIPPED:
            pytest.skip("needs a PyTorch with CUDA")
        assert result.returncode == 0, result.stderr
        return result.stdout


def build_on_cuda13(tmp_path_factory, *options):
    box = sandbox_with(tmp_path_factory.mktemp("corpus"), lambda toolkit: toolkit.version[0] == 13)
    built = Corpus(box, "-DKERNELS_BENCH=ON", *options)
    built.log = built.build()
    return built


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Everything, as a user builds it. That takes minutes, so the tests that use it are slow ones."""
    return build_on_cuda13(tmp_path_factory)


@pytest.fixture(scope="module")
def unoptimised(tmp_path_factory):
    """Every source and every warning, for the one target that has all the code."""
    options = ["-DCMAKE_BUILD_TYPE=None", "-DCMAKE_CUDA_FLAGS=-Xcicc -O0 -Xptxas -O0"]
    return build_on_cuda13(tmp_path_factory, "-DKERNELS_GENCODE=-gencode arch=compute_90,code=sm_90", *options)


@pytest.mark.slow
def test_stock_cuda13_rejects_the_targets(cuda13):
    if cuda13.toolkit.is_from_wheels:
        pytest.skip("needs a toolkit that CMake accepts without the shim")
    stock = Corpus(cuda13, f"-DCMAKE_CUDA_COMPILER={cuda13.toolkit.nvcc}", wrapper=[])
    assert "Unsupported gpu architecture 'compute_60'" in stock.build("rms_norm_forward", status=1).stdout


@pytest.mark.slow
def test_the_headers_need_the_policys_define(cuda13):
    no_policy = Corpus(cuda13, wrapper=["nvcc-shim", "run", "--"])
    assert "FUSED_FP32_ACCUMULATION is not defined" in no_policy.build("rms_norm_forward", status=1).stdout


@pytest.mark.slow
def test_the_shim_says_once_what_it_migrated(corpus):
    said = [note for note in notes(corpus.log) if note.startswith("targets")]
    assert len(said) == 1
    assert "6.0 6.1 7.0+PTX 8.0 9.0+PTX -> 7.5+PTX 8.0 9.0+PTX" in said[0]


@pytest.mark.slow
def test_the_result_serves_every_gpu_of_cuda13(corpus):
    corpus.audit(CUDA13_GPUS, DEVICE_CODE)
    corpus.audit("7.0", DEVICE_CODE, status=1)


def test_references_and_argument_checks(unoptimised):
    assert unoptimised.ctest("^host") == {"host.reference": "Passed", "host.arguments": "Passed"}


def test_gpu_tests_say_skipped_without_a_gpu(unoptimised):
    assert set(unoptimised.ctest("^gpu", env={"CUDA_VISIBLE_DEVICES": ""}).values()) == {"Skipped"}


def test_a_host_compiler_alone_links_the_installed_package(unoptimised):
    box = unoptimised.box
    unoptimised.cmake("--install", unoptimised.folder, "--prefix", box.work / "prefix")
    box.write("consumer/CMakeLists.txt", CONSUMER)
    box.write(
        "consumer/consumer.cpp",
        "#include <cstdio>\n#include <fused/multi_tensor.hpp>\n"
        "int main() { std::puts(fused::l2_norm<float>({}, nullptr).message); }\n",
    )
    unoptimised.cmake("-S", "consumer", "-B", "consumer/build", f"-DCMAKE_PREFIX_PATH={box.work / 'prefix'}")
    unoptimised.cmake("--build", "consumer/build")
    assert box.run("consumer/build/consumer").stdout == "total must not be null\n"


@pytest.mark.parametrize("pattern", [r"^gpu\.[a-z_]+$", "huge"], ids=["ordinary", "huge"])
@pytest.mark.slow
def test_kernels_agree_with_the_cpu(corpus, pattern):
    corpus.need_gpu()
    if "Skipped" in corpus.ctest(pattern).values():
        pytest.skip("needs more GPU memory")


@pytest.mark.slow
def test_kernels_agree_with_pytorch(corpus):
    assert "comparisons agree" in corpus.benchmark("--check-only")


@pytest.mark.slow
def test_the_benchmark_times_every_operation_at_a_given_shape(corpus):
    report = corpus.benchmark("--shapes", "8192x4097", "--peers", "eager")
    assert re.search(r"^softmax forward +bf16 +8192x4097 ", report, re.MULTILINE)
    assert re.search(r"^adamw +fp32 +192x1572864 ", report, re.MULTILINE)


@pytest.mark.parametrize("tool", ["memcheck", "racecheck"])
@pytest.mark.slow
def test_compute_sanitizer_is_clean(corpus, tool):
    corpus.need_gpu()
    command = [need("compute-sanitizer"), "--tool", tool, "--error-exitcode=1"]
    programs = [path for name in OPERATIONS if (path := corpus.folder / f"tests/test_{name}").exists()]
    with ThreadPoolExecutor() as pool:
        for result in pool.map(lambda program: corpus.box.run([*command, program], timeout=1800), programs):
            assert re.search("SUMMARY: 0 (errors|hazards)", result.stdout), result.stdout


@pytest.mark.slow
def test_migrated_ptx_alone_runs_by_jit(cuda13):
    jit = Corpus(cuda13, "-DKERNELS_GENCODE=-gencode arch=compute_70,code=compute_70")
    jit.build("rmsnorm_demo")
    jit.audit("7.5+PTX,12.0", ["rmsnorm_demo"])
    jit.need_gpu()
    jit.build()
    assert set(jit.ctest(r"^gpu\.[a-z_]+$").values()) == {"Passed"}


@pytest.mark.slow
def test_the_path_of_gpus_without_clusters(corpus, cuda13):
    corpus.need_gpu()
    ampere = Corpus(cuda13, "-DKERNELS_GENCODE=-gencode arch=compute_80,code=compute_80")
    ampere.build()
    assert ampere.ctest(r"^gpu\.(norm|softmax)$") == {"gpu.norm": "Passed", "gpu.softmax": "Passed"}


@pytest.mark.slow
def test_cuda12_builds_it_with_pascal_and_volta(cuda12):
    old = Corpus(cuda12)
    assert not [note for note in notes(old.build()) if note.startswith("targets")]
    old.audit(f"6.0,6.1,7.0,{CUDA13_GPUS}", DEVICE_CODE)
    assert set(old.ctest("^host").values()) == {"Passed"}
