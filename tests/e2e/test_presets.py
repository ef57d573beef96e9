"""Each preset, on the faults of the workflow that it is for."""

import re

import pytest
from sandbox import PROJECT, images, need, notes

PRESETS = ["apex", "cuda13-compat", "cupy", "paddle", "torch-extension", "transformer-engine"]
NEEDS_DEFINE = "#ifndef GLOG_USE_GLOG_EXPORT\n#error no define\n#endif\n"
THRUST = "#include <thrust/version.h>\n#include <cuda/std/cstddef>\n"


def gencodes(*archs, ptx=False):
    return " ".join(f"-gencode arch=compute_{a},code=[sm_{a}{f',compute_{a}' if ptx else ''}]" for a in archs)


def dry_run(box, preset, arguments):
    return box.run(f"nvcc --dryrun {arguments}", env={"NVCC_SHIM_POLICY": preset}).stderr


def test_every_preset_is_listed_and_tested(bare):
    assert sorted(path.stem for path in PROJECT.glob("policy/*.yaml") if path.stem != "default") == PRESETS
    listing = bare.run("nvcc-shim policy --presets").stdout
    assert all(re.search(rf"^{name} +\w", listing, re.MULTILINE) for name in PRESETS)


def test_apex_keeps_code_for_turing(cuda13):
    assert images(dry_run(cuda13, "apex", f"-c k.cu {gencodes(60, 70, 80, 90)}")) == {"sm_75", "sm_80", "sm_90"}


@pytest.mark.parametrize(
    "command",
    [
        "nvcc -ptx -x cu h.cpp",
        "make h.o",
        "make h.o CPPFLAGS=-I.",
        "g++ -c h.cpp -Wall -pedantic -Werror",
        "gcc -x c -c h.cpp",
    ],
)
def test_apexs_define_reaches_every_compiler(box, command):
    box.write("h.cpp", NEEDS_DEFINE)
    box.run(f"nvcc-shim run --policy apex -- {command}")


def test_host_defines_keep_their_text_and_give_way_to_the_builds(box):
    box.policy("""defines: ['TEXT="a b $c"', 'TWICE(x)=x x', LEVEL=1, GONE]""")
    box.write("h.cpp", "TEXT TWICE(2) LEVEL GONE\n")
    assert box.run("nvcc-shim run -- g++ -E -P -Werror -DLEVEL=3 h.cpp").stdout.strip() == '"a b $c" 2 2 3 1'
    assert box.run("nvcc-shim run -- nvcc -E -UGONE h.cpp").stdout.rstrip().endswith("1 GONE")


def test_report_version_passes_a_check_like_apexs(box):
    major, minor = box.toolkit.version
    wanted = f"{major}.{minor + 1}"
    ask = ["sh", "-c", '"$CUDA_HOME/bin/nvcc" -V; cat "$CUDA_HOME/version.txt"']
    answer = box.run(["nvcc-shim", "run", "--policy", "apex", "--set", f"report_version={wanted}", "--", *ask]).stdout
    assert set(re.findall(rf"(?<![\d.]){major}\.\d+", answer)) == {wanted}
    assert f"release {major}.{minor}," in box.run("nvcc-shim run --policy apex -- nvcc -V").stdout


def test_report_version_refuses_another_major(box):
    box.policy('report_version: "99.0"')
    assert "only the minor version may differ" in notes(box.run("nvcc --version", status=2))[0]


def test_transformer_engine_has_ptx_for_the_highest_only(box):
    built = images(dry_run(box, "transformer-engine", f"-c k.cu {gencodes(75, 80, 90, ptx=True)}"))
    assert built == {"sm_75", "sm_80", "sm_90", "compute_90"}


def test_torch_extension_migrates_the_fallback_and_leaves_the_standard_to_pytorchs_headers(each):
    steps = dry_run(each, "torch-extension", f"-c k.cu -std=c++14 {gencodes(70, ptx=True)}")
    lowest = max(70, each.toolkit.lowest)
    assert images(steps) == {f"sm_{lowest}", f"compute_{lowest}"}
    assert set(re.findall(r"-std=(\S+)", steps)) == {"c++14"}
    assert "GLOG_USE_GLOG_EXPORT" in steps


def test_cupy_compiles_a_run_time_kernel_with_cccl(cuda13):
    cuda13.write("t.cu", THRUST)
    cuda13.run(
        "nvcc --cubin --std=c++14 -t2 -gencode=arch=compute_70,code=sm_70 t.cu", env={"NVCC_SHIM_POLICY": "cupy"}
    )
    assert (cuda13.work / "t.cubin").stat().st_size > 0


def test_paddle_serves_its_gpus_on_every_toolkit(each):
    newest = {"compute_90"} if each.toolkit.version < (12, 8) else {"sm_100"}
    assert images(dry_run(each, "paddle", f"-c k.cu {gencodes(90, 100, 103)}")) >= {"sm_90"} | newest


def variable(box, name, options="", **env):
    return box.run(f"nvcc-shim run {options} -- printenv {name}", status=None, env=env).stdout.strip()


def test_paddle_gets_the_policys_list_unless_the_user_has_one(box):
    name, only = "PADDLE_CUDA_ARCH_LIST", "--set targets.only=8.0,9.0a+PTX"
    assert variable(box, name, only) == "8.0;9.0"
    assert variable(box, name, only, **{name: "8.6"}) == "8.6"
    assert variable(box, name) == ""


@pytest.mark.parametrize("name", ["DG_JIT_CACHE_DIR", "CUPY_CACHE_DIR"])
def test_a_cache_of_run_time_kernels_has_a_directory_for_each_policy_that_can_change_them(box, name):
    one, other = (variable(box, name, f"--set defines={define}", **{name: "/kernels"}) for define in "AB")
    assert one != other and one.startswith("/kernels/")
    assert variable(box, name, "--set defines=B", **{name: one}) == other
    assert variable(box, name, "--set targets.only=9.0", **{name: one}) == "/kernels"
    assert variable(box, name) == ""


def test_a_setup_script_does_not_see_that_directory_since_deepgemm_would_install_it(box):
    box.write("setup.py", "import os\nprint(os.environ.get('DG_JIT_CACHE_DIR'))\n")
    build = f"nvcc-shim run --set defines=A -- {need('python3')} setup.py bdist_wheel"
    assert box.run(build).stdout == "None\n"
    assert box.run(build, env={"DG_JIT_CACHE_DIR": "/kernels"}).stdout == "/kernels\n"


def test_cupy_does_not_keep_an_object_of_another_policy(box):
    kept = box.write("build/temp.device_objects/a.o", "")
    box.write("a.c", "")
    box.run(f"nvcc-shim run -- gcc -c a.c -o {kept}")
    box.run("nvcc-shim run -- true")
    assert kept.exists()
    box.run("nvcc-shim run --set defines=A -- true")
    assert not kept.exists()


def test_cuda13_compat_does_nothing_on_cuda_12(cuda12):
    cuda12.policy("extends: cuda13-compat\nthreads: keep")
    assert cuda12.explain("-c k.cu -std=c++14")["changes"] == []


@pytest.mark.parametrize("standard", ["-std=c++11", "--std c++14", "-std=gnu++14", "-Xcompiler -std=c++14"])
def test_cuda13_compat_raises_the_standard_for_cccl(cuda13, standard):
    cuda13.write("t.cu", THRUST)
    uncured = {"NVCC_SHIM_POLICY": cuda13.write("off.yaml", "compat: off")}
    assert "C++17" in cuda13.run(f"nvcc -E t.cu -o t.ii {standard}", status=1, env=uncured).stderr
    cuda13.run(f"nvcc -E t.cu -o t.ii {standard}", env={"NVCC_SHIM_POLICY": "cuda13-compat"})


def test_cuda13_compat_shows_cccl_to_host_files_that_the_shim_does_not_see(cuda13):
    cuda13.write("h.cpp", THRUST)
    host = f"g++ -E -I{cuda13.toolkit.nvcc.parents[1]}/include h.cpp"
    assert "thrust/version.h" in cuda13.run(f"nvcc-shim run --set intercept=off -- {host}", status=1).stderr
    cuda13.run(f"nvcc-shim run --set intercept=off --policy cuda13-compat -- {host}")


@pytest.mark.slow
def test_cuda13_compat_restores_the_linkage_of_kernels(cuda13):
    cuda13.write(
        "defines.cu",
        "template <int> __global__ void t() {}\ntemplate __global__ void t<1>();\n__global__ void plain() {}\n",
    )
    cuda13.write(
        "launches.cu",
        "template <int> __global__ void t();\n__global__ void plain();\n"
        "int main(int n, char**) { if (n > 9) { t<1><<<1, 1>>>(); plain<<<1, 1>>>(); } }\n",
    )
    build = "nvcc --shared -Xcompiler -fPIC defines.cu -o lib.so && nvcc launches.cu ./lib.so -o app && ./app"
    stock = {"NVCC_SHIM_DISABLE": "1"}
    assert "undefined reference" in cuda13.run(["sh", "-c", build], status=None, env=stock).stderr
    cuda13.run(["sh", "-c", build], env={"NVCC_SHIM_POLICY": "cuda13-compat"})


def test_cuda13_compat_yields_to_the_builds_own_linkage(cuda13):
    cuda13.policy("extends: cuda13-compat")
    argv = cuda13.explain("-c k.cu -static-global-template-stub=true")["argv"]
    assert [word for word in argv if "template-stub" in word] == ["-static-global-template-stub=true"]
