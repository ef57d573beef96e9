"""What the shim does for PyTorch's extension builder, with a stand-in for the files that it reads of PyTorch."""

import json
import shutil

import pytest
from sandbox import need_toolkit, notes

HARDENING = "-march=x86-64 -O2 -fno-plt -Wp,-D_FORTIFY_SOURCE=2,-D_GLIBCXX_ASSERTIONS -fstack-protector-strong -flto"
EXTENSION = "-DTORCH_EXTENSION_NAME=e -std=c++17 --expt-relaxed-constexpr -arch=sm_80"


def install_torch(box, cuda):
    """Into a virtual environment that is not active."""
    box.write("venv/pyvenv.cfg", "include-system-site-packages = false\n")
    box.script("venv/bin/pip", 'exec "$@"')
    version = f"__version__ = '2.9.0+cu'\ncuda: Optional[str] = '{cuda}'\nhip: Optional[str] = None\n"
    box.write("venv/lib/python3.11/site-packages/torch/version.py", version)


def arch_list(box, options, **variables):
    return box.run(f"nvcc-shim run {options} -- printenv TORCH_CUDA_ARCH_LIST", None, variables).stdout.strip()


def needs_no_gpu():
    if shutil.which("nvidia-smi"):
        pytest.skip("needs a machine with no GPU")


def test_the_policys_targets_reach_pytorch_unless_the_user_has_a_list(cuda13):
    assert arch_list(cuda13, "") == ""
    assert arch_list(cuda13, "--set targets.only=7.0,8.6+PTX") == "7.5;8.6+PTX"
    assert "8.8" not in arch_list(cuda13, "--set targets.only=all")
    assert arch_list(cuda13, "--set targets.only=8.6", TORCH_CUDA_ARCH_LIST="Ampere") == "Ampere"
    assert arch_list(cuda13, "--set targets.only=8.6 -- nvcc-shim run --set targets.only=9.0") == "9.0"


def test_with_no_gpu_pytorch_gets_the_native_targets_or_the_user_gets_advice(box):
    needs_no_gpu()
    install_torch(box, "{}.{}".format(*box.toolkit.version))
    assert arch_list(box, "--set targets.native=8.9") == "8.9"
    for options, command, is_advised in [
        ("", "false", False),
        ("--set compat=off", "false", True),
        ("--set compat=off", "true", False),
        ("--set compat=off --set targets.native=8.9", "false", False),
    ]:
        result = box.run(f"nvcc-shim run {options} -- venv/bin/pip {command}", status=None)
        assert ("--set targets.native=" in result.stderr) == is_advised


def test_a_toolkit_of_another_major_is_said_and_a_matching_one_named(cuda13):
    older = need_toolkit(12)
    install_torch(cuda13, "12.6")
    cuda13.env["PATH"] += f":{older.nvcc.parent}"
    assert notes(cuda13.run("nvcc-shim run -- venv/bin/pip true"))[0].startswith("using CUDA 12")
    warning = notes(cuda13.run(f"nvcc-shim run --toolkit {cuda13.toolkit.nvcc} -- venv/bin/pip true"))[0]
    assert "PyTorch 2.9.0" in warning and "built for CUDA 12.6" in warning
    named = warning.split("--toolkit ")[1]
    assert "PyTorch" not in cuda13.run(f"nvcc-shim run --toolkit {named} -- venv/bin/pip true").stderr

    cuda13.env["VIRTUAL_ENV"] = cuda13.work / "venv"
    assert "PyTorch" not in cuda13.run("nvcc-shim run -- make --version").stderr
    cuda13.fake_nvcc("exit 1")  # doctor's trial compile is beside the point
    assert f"--toolkit {named}" in json.dumps(json.loads(cuda13.run("nvcc-shim doctor --json", status=None).stdout))


def test_report_version_follows_pytorch(box):
    major, minor = box.toolkit.version
    box.policy("report_version: torch")
    box.env["VIRTUAL_ENV"] = box.work / "venv"
    box.write("venv/pyvenv.cfg", "")
    assert "no PyTorch for CUDA is installed" in box.run("nvcc --version", status=2).stderr
    install_torch(box, f"{major}.{minor + 1}")
    assert f"release {major}.{minor + 1}," in box.run("nvcc-shim run -- nvcc --version").stdout


@pytest.mark.parametrize(("needed", "value"), [(17, "201703L"), (20, "202002L")])
@pytest.mark.parametrize("compiler", ["g++", "nvcc -x cu"])
def test_the_dialect_follows_the_headers(box, compiler, needed, value):
    refusal = f"#error C++{needed} or later compatible compiler is required to use PyTorch."
    box.write("e.cpp", f"#if __cplusplus < {value}\n{refusal}\n#endif\nis __cplusplus\n")
    assert f"is {value}" in box.run(f"nvcc-shim run -- {compiler} -std=c++14 -E e.cpp").stdout


@pytest.mark.slow
def test_a_distros_hardening_reaches_the_host_code_of_an_extension(box):
    box.write(
        "e.cu",
        "#include <array>\n#include <cstdio>\n"
        "__global__ void k(std::array<int, 4> a, int* i) { *i = a[*i]; }\n"
        'int f(std::array<int, 4> a, int i) { char b[8]; sprintf(b, "%d", a[i]); return puts(b); }\n',
    )
    box.run(f"nvcc-shim run -- nvcc -c e.cu {EXTENSION}", env={"CXXFLAGS": HARDENING})
    symbols = box.run("nm -u e.o").stdout
    assert all(name in symbols for name in ("__stack_chk_fail", "__sprintf_chk", "assert_fail"))


def test_hardening_yields_to_the_build_and_leaves_other_compiles_alone(box):
    box.env["CXXFLAGS"] = HARDENING
    own = " ".join(box.explain(f"-c k.cu {EXTENSION} -O0 -Xcompiler -fno-stack-protector")["argv"])
    assert "-fno-plt" in own and not any(flag in own for flag in ("protector-strong", "-O2", "-march", "-flto"))
    assert "-fno-plt" not in " ".join(box.explain("-c k.cu")["argv"])
