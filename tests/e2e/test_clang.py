"""Clang's CUDA mode, and hipcc. The quick cases only ask the machine's Clang what it would do."""

import json
import re
import shlex

import pytest
from sandbox import need, notes

BARE_HIP = "-x hip -nogpuinc -nogpulib -c v.hip"
HARDENING = "-O2 -fcf-protection -fstack-protector-strong -fstack-clash-protection -Wp,-D_GLIBCXX_ASSERTIONS"
HIP_KERNEL = """#include <hip/hip_runtime.h>
#include <array>
__global__ void add(float* x) {
  float copy[64];
  for (int i = 0; i < 64; ++i) copy[i] = x[i];
  x[0] = copy[threadIdx.x] + std::array<float, 2>{1, 2}[blockIdx.x];
}
"""
OLD_PROGRAM = """#include <cstdio>
__global__ void fill(int* x) { x[threadIdx.x] = mul24(FACTOR, threadIdx.x); }
int main() {
  int* x = nullptr;
  cudaDeviceProp properties;
  if (cudaMallocManaged(&x, 32 * sizeof(int)) != cudaSuccess) return 1;
  fill<<<1, 32>>>(x);
  cudaThreadSynchronize();
  cudaGetDeviceProperties(&properties, 0);
  std::printf("%d %d\\n", x[7], properties.clockRate > 0);
}
"""


def steps_of(box, arguments, options=""):
    """What Clang would run for the command that the shim makes."""
    plan = json.loads(box.run(f"nvcc-shim --explain --json {options} -- {need('clang++')} {arguments}").stdout)
    return box.run([*plan["argv"], "-###"]).stderr


def targets_in(box, name):
    return json.loads(box.run(f"nvcc-shim audit --json {name}").stdout)["files"][0]["images"]


def test_clang_gets_targets_and_headers_of_the_toolkit_in_force(each):
    steps = steps_of(each, "-c k.cu --cuda-gpu-arch=sm_35 --cuda-path=/usr/local/cuda-8.0", "--set written_for=now")
    assert "error:" not in steps
    assert set(re.findall(r'"-target-cpu" "sm_(\d+)"', steps)) == {str(each.toolkit.lowest)}
    include = re.findall(r'"-internal-isystem" "([^"]*)"', steps.splitlines()[-1])
    version = "{}0{}0".format(*each.toolkit.version)
    headers = [each.work / folder / "cuda.h" for folder in include if not folder.startswith("/usr/local/include")]
    assert any(f"CUDA_VERSION {version}" in header.read_text() for header in headers if header.exists())


def test_lock_step_cannot_be_given(cuda13):
    result = cuda13.run(f"nvcc-shim --explain -- {need('clang++')} -c k.cu --cuda-gpu-arch=sm_35", status=2)
    assert "Clang cannot keep that" in result.stderr


def test_hip_gets_a_list_and_flags_that_clang_takes(box):
    box.write("v.hip", "")
    steps = steps_of(
        box, f"{BARE_HIP} '--offload-arch=gfx906;gfx1999' --amdgpu-target=gfx908 -parallel-jobs=2 {HARDENING}"
    )
    assert "error:" not in steps
    device, host = (
        [line for line in steps.splitlines() if f'"-cc1" "-triple" "{start}' in line] for start in ("amd", "")
    )
    assert sorted(re.search(r'"-target-cpu" "(\w+)"', line)[1] for line in device) == ["gfx906", "gfx908"]
    assert not re.search("cf-protection|stack-protector", "".join(device))
    assert re.search("stack-protector.*cf-protection", host[-1])


def test_hip_keeps_its_own_thrust(cuda13):
    cuda13.write("rocm/thrust/version.h", "#define THRUST_VERSION 12345\n")
    cuda13.write("v.hip", "#include <thrust/version.h>\nthrust THRUST_VERSION\n")
    command = f"{need('clang++')} {BARE_HIP} --cuda-host-only -idirafter rocm -E"
    assert "thrust 12345" in cuda13.run(f"nvcc-shim run --policy cuda13-compat -- {command}").stdout


def test_hip_needs_no_cuda_toolkit(bare):
    bare.write("v.hip", "MACRO\n")
    script = f'echo "<$CUDA_HOME>"; {need("clang++")} {BARE_HIP} --cuda-host-only -E -P; nvcc --version'
    result = bare.run(
        ["nvcc-shim", "run", "--toolkit", "none", "--set", "defines=MACRO=7", "--", "sh", "-c", script], 127
    )
    assert result.stdout.split() == ["<>", "7"] and "has no toolkit" in result.stderr


@pytest.fixture
def hip(box):
    need("hipcc")
    box.write("v.hip", HIP_KERNEL)
    box.write("main.hip", "int main() {}\n")
    box.env["HCC_AMDGPU_TARGET"] = "gfx000"  # what hipcc finds with no GPU, after it has waited for one
    return box


@pytest.mark.slow
@pytest.mark.parametrize("rdc", ["", "-fgpu-rdc"])
def test_hipcc_builds_for_the_policy_under_a_distros_flags(hip, rdc):
    rdc += " -B/usr/lib/llvm-15/bin" if rdc else ""  # or it links with the lld of another release
    compile_it = f"hipcc -std=c++17 {rdc} {HARDENING} -c v.hip"
    hip.run(compile_it, status=1)
    script = f"{compile_it} && ar r v.a v.o && hipcc {rdc} -c main.hip && hipcc {rdc} v.o main.o -o app && ./app"
    result = hip.run(["nvcc-shim", "run", "--set", "targets.only=gfx1030,gfx90a:xnack+", "--", "sh", "-c", script])
    assert "no nvcc call" not in result.stderr
    for name in ("v.o", "v.a", "app"):
        assert targets_in(hip, name) == ["gfx1030", "gfx90a:xnack+"]
    assert "no code for gfx90a" in hip.run("nvcc-shim audit --require gfx90a,gfx1030 app", status=1).stderr
    compiles = json.loads(hip.run("nvcc-shim report --json").stdout)["compiles"]
    assert sorted(call["file"] for call in compiles) == ["main.hip", "v.hip"]


@pytest.mark.slow
def test_hipcc_with_no_target_warns(hip):
    assert "builds for gfx803 alone" in notes(hip.run("nvcc-shim run -- hipcc -std=c++17 -c v.hip"))[0]


@pytest.mark.slow
def test_clang_alone_finds_rocm_and_leaves_out_what_its_libraries_lack(hip):
    command = "clang++-15 -std=c++17 -c v.hip --offload-arch=gfx906,gfx1100"
    assert "cannot find" in hip.run(command, status=1).stderr
    assert "warning: no code is left for gfx1100" in notes(hip.run(f"nvcc-shim run -- {command}"))
    assert targets_in(hip, "v.o") == ["gfx906"]


@pytest.mark.slow
def test_ccache_in_front_gives_no_object_for_other_targets(hip):
    command = f"{need('ccache')} clang++-15 -std=c++17 -x hip -c v.hip -o v.o"
    for target in ("gfx906", "gfx90a"):
        hip.run(f"nvcc-shim run --set targets.only={target} -- {command}")
        assert targets_in(hip, "v.o") == [target]


@pytest.mark.slow
def test_doctor_tries_the_policys_targets(hip):
    doctor = hip.run("nvcc-shim doctor --set targets.only=gfx906,gfx1201 --set 'rules=[{add: --no-compile}]'", status=1)
    assert re.findall(r"^fault +hip +hipcc cannot build for (\w+)", doctor.stdout, re.MULTILINE) == ["gfx1201"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", ["--offload-compress", "--cuda-device-only", "--cuda-device-only --no-gpu-bundle-output"]
)
def test_audit_reads_what_a_new_clang_makes(bare, options):
    bare.write("v.hip", "__attribute__((device)) int x = 1;\n")
    bare.run(f"{need('clang++-22')} {BARE_HIP} {options} --offload-arch=gfx90a:sramecc+:xnack- -o v.o")
    assert (b"CCOB" in (bare.work / "v.o").read_bytes()) == ("compress" in options)
    assert targets_in(bare, "v.o") == ["gfx90a:sramecc+:xnack-"]


def build_old_program(box):
    box.write("old.cu", OLD_PROGRAM)
    clang = f"{need('clang++-22')} {HARDENING} --cuda-gpu-arch=sm_35 --cuda-gpu-arch=sm_75 --cuda-include-ptx=sm_75"
    script = f"{clang} -c old.cu && clang++-22 old.o -o old -L$CUDA_HOME/lib64 -lcudart_static -ldl -lrt -pthread"
    box.run(f"nvcc-shim run --set defines=FACTOR=6 -- sh -c {shlex.quote(script)}")


@pytest.mark.slow
def test_clang_builds_an_old_program(each):
    build_old_program(each)
    assert {"sm_75", "compute_75"} <= set(targets_in(each, "old"))


@pytest.mark.slow
def test_clangs_program_is_right(gpu):
    build_old_program(gpu)
    assert gpu.run("./old").stdout == "42 1\n"


@pytest.mark.slow
def test_clang_shows_the_source_the_architecture_that_it_named(cuda12):
    cuda12.write("a.cu", "#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ != 350\n#error another\n#endif\n")
    cuda12.run(f"nvcc-shim run -- {need('clang++-22')} -c a.cu --cuda-gpu-arch=sm_35")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "said"),
    [("texture<float> values;", "their cure needs nvcc"),
     ("__global__ void k(int* x) { *x = __shfl_down(*x, 1); }", "build it with nvcc")],
)  # fmt: skip
def test_a_cure_that_needs_nvcc_is_named(cuda13, source, said):
    cuda13.write("a.cu", source)
    result = cuda13.run(f"nvcc-shim run -- {need('clang++-22')} -c a.cu --cuda-gpu-arch=sm_80", status=None)
    assert result.returncode != 0 and said in result.stderr, result.stderr


@pytest.mark.slow
def test_a_clang_that_is_too_old_for_the_toolkit_is_named(cuda13):
    result = cuda13.run(f"nvcc-shim run -- {need('clang++')} -c k.cu --cuda-gpu-arch=sm_80", status=None)
    assert result.returncode == 0 or "this Clang is too old" in notes(result)[-1]
