"""`doctor` against each fault that it claims to find."""

import json
import os
import re
import shlex
import shutil

import pytest
from sandbox import PROJECT, SHIM, need, need_path, toolkits

# nvcc refuses this at once, which spares the tests of the other checks a compile.
NO_COMPILE = "--set 'rules=[{add: --no-compile}]'"

DRIVER = """
#include <stdlib.h>
static int from(const char* name) { return atoi(getenv(name)); }
int cuInit(unsigned flags) { return from("STATUS"); }
int cuDriverGetVersion(int* version) { *version = from("VERSION"); return 0; }
int cuDeviceGetCount(int* count) { *count = from("STATUS") == 0; return 0; }
int cuDeviceGet(int* device, int index) { *device = index; return 0; }
int cuDeviceGetAttribute(int* value, int name, int device) {
  *value = name == 75 ? from("GPU") / 10 : name == 76 ? from("GPU") % 10 : -1;
  return 0;
}
"""


def doctor(box, arguments=NO_COMPILE, **env):
    """Each check's observations, as lines of "status: finding => cure"."""
    result = box.run(f"nvcc-shim doctor --json {arguments}", status=None, env=env)
    report = json.loads(result.stdout)
    assert result.returncode == (1 if report["faults"] else 0)
    checks = {}
    for item in report["checks"]:
        assert bool(item["cure"]) == (item["status"] in ("warning", "fault"))
        checks[item["check"]] = checks.get(item["check"], "") + "{status}: {finding} => {cure}\n".format(**item)
    return checks


def assert_says(observations, pattern):
    assert re.match(pattern, observations, re.DOTALL), observations


def copy_of_toolkit(box):
    """Links to the toolkit's files, for a test to break. nvcc takes its own place for the root."""
    original = box.toolkit.programs.parent
    if not (original / "include/cuda_runtime_api.h").exists():
        pytest.skip("needs a toolkit laid out by NVIDIA's installer")
    root = box.work / "cuda"
    # Every directory is a real one, so that nothing is removed through a link.
    shutil.copytree(original, root, copy_function=os.symlink, ignore=shutil.ignore_patterns("nsight*"))
    (root / "bin/nvcc").unlink()
    shutil.copy(original / "bin/nvcc", root / "bin")
    box.env["NVCC_SHIM_TOOLKIT"] = str(root)
    return root


@pytest.mark.sampled
def test_a_sound_machine(each):
    result = each.run("nvcc-shim doctor")
    assert re.search(r"^ok +toolkit +CUDA {}\.{} ".format(*each.toolkit.version), result.stdout, re.MULTILINE)
    assert re.search(r"^ok +compile ", result.stdout, re.MULTILINE)
    assert re.search(r"^0 faults, \d warnings?\n\Z", result.stdout, re.MULTILINE)
    assert result.stderr == ""
    assert sorted(path.name for path in each.work.iterdir()) == ["k.cu", "main.cu"]


def test_each_broken_layer_of_policy_is_named_and_the_rest_still_counts(box):
    box.policy("quiet: true\nthread: 4\n")
    checks = doctor(box, f"{NO_COMPILE} --set memory=lots --set targets.only=8.6")
    assert_says(checks["policy"], r"fault: \S*policy.yaml:2: .*'threads'.*fault: --set.*lots")
    assert_says(checks["targets"], r"ok: .* 8\.6 =>")


def test_a_damaged_mirror(box):
    box.run("nvcc-shim mirror m")
    box.write("m/.nvcc-shim/mirror", "junk")
    assert_says(doctor(box, PATH=f"{box.work}/m/bin:{box.env['PATH']}")["policy"], "fault: .*is damaged")


def test_no_toolkit(bare):
    checks = doctor(bare, "--toolkit nowhere")
    assert_says(checks["toolkit"], "fault: .*no real nvcc at .*nowhere")
    assert [checks[name][:7] for name in ("compiler", "compile", "driver")] == ["skipped"] * 3
    assert_says(checks["caches"], "ok")
    assert re.search(r"^ +cure: install a CUDA", bare.run("nvcc-shim doctor --toolkit nowhere", 1).stdout, re.MULTILINE)


def test_an_nvcc_that_does_not_start(bare):
    bare.script("broken/nvcc", "echo 'libfoo.so: cannot open' >&2; exit 127")
    assert_says(doctor(bare, "--toolkit broken/nvcc")["toolkit"], "fault: .*does not answer.*libfoo")


@pytest.mark.slow
def test_a_toolkit_with_missing_or_mixed_parts(box):
    root = copy_of_toolkit(box)
    (root / "nvvm/bin/cicc").unlink()
    assert_says(doctor(box, "")["compile"], "fault: .*cicc.*=> a part of the toolkit is missing")
    box.script(root / "nvvm/bin/cicc", 'for last; do :; done; printf ".version 99.0\\n.target sm_75\\n" > "$last"')
    assert_says(doctor(box, "")["compile"], "fault: .*=> .*different releases")
    for header in (headers := list(root.rglob("cuda_runtime_api.h"))):
        header.unlink()
    assert_says(doctor(box)["toolkit"], "fault: .*no cuda_runtime_api.h")
    for number, expected in (11080, r"fault: .*CUDA 11\.8"), (f"{box.toolkit.version[0]}990", r"warning: .*\.99"):
        for header in headers:
            header.write_text(f"#define CUDART_VERSION  {number}\n")
        assert_says(doctor(box)["toolkit"], expected)


def test_a_toolkit_with_a_broken_runtime_library(box):
    for library in list(copy_of_toolkit(box).rglob("libcudart_static.a")):
        library.unlink()
        library.write_text("junk")  # were it only missing, the linker might find the system's
    assert_says(doctor(box, "")["compile"], "fault: .*=> install the toolkit's runtime libraries")


def test_two_toolkits_mixed(box):
    other = toolkits()[1:] or pytest.skip("needs a second toolkit in $TEST_NVCC")
    root, name = other[0].nvcc.parents[1], "CUDA {}.{}".format(*other[0].version)
    checks = doctor(box, CUDA_HOME=root, CUDACXX=other[0].nvcc)
    assert_says(checks["environment"], f"warning: CUDA_HOME names {name}.*warning: CUDACXX names {name}")
    (box.bin / "nvcc").unlink()
    assert_says(doctor(box, f"{NO_COMPILE} --toolkit {root}")["path"], "warning: .*not the chosen toolkit")


def test_variables_that_mislead(box):
    box.write("old/cuda_runtime_api.h", "#define CUDART_VERSION 11020\n")
    checks = doctor(box, CUDA_PATH="/gone", CPATH="/usr/include:old", NVCC_SHIM_DISABLE=1)
    assert_says(checks["environment"], r"warning: CUDA_PATH.*no nvcc.*CPATH.*CUDA 11\.2.*NVCC_SHIM_DISABLE")
    sound = doctor(box, CUDA_HOME=box.toolkit.nvcc.parents[1], NVCC="nvcc", CUDACXX=box.toolkit.nvcc)
    assert_says(sound["environment"], "ok")


def test_run_leaves_nothing_to_warn_of(box):
    report = box.run(
        f"nvcc-shim run {shlex.quote(str(SHIM))} doctor {NO_COMPILE}", 1, env={"CUDA_HOME": "/gone"}
    ).stdout
    assert re.search(r"^ok +environment .*\nok +path .*is the shim", report, re.MULTILINE), report


def test_a_real_nvcc_before_the_shim(box):
    checks = doctor(box, PATH=f"{box.toolkit.nvcc.parent}:{box.env['PATH']}")
    assert_says(checks["path"], f"warning: .*before the shim.*=> put {box.bin} first")


def test_a_host_compiler_that_is_too_new(box):
    gxx = need_path("TEST_GXX16")
    if box.toolkit.version >= (13, 4):
        pytest.skip("needs a toolkit that refuses GCC 16")
    (box.bin / "gcc").symlink_to(gxx)
    assert_says(doctor(box)["compiler"], r"cured: GCC \d+ .*accepts GCC up to")
    assert_says(doctor(box, "--set host.compiler=keep")["compiler"], r"fault: GCC 16 .*too new.*=> .*g\+\+-\d+")
    forced = doctor(box, f"{NO_COMPILE} --set host.compiler={gxx}", NVCC_APPEND_FLAGS="-allow-unsupported-compiler")
    assert_says(forced["compiler"], "warning: GCC 16")


def test_a_host_compiler_that_is_missing(box):
    box.env["NVCC_SHIM_TOOLKIT"] = box.toolkit.nvcc
    assert_says(doctor(box, "--set host.compiler=keep", PATH=box.bin)["compiler"], "fault: .*'gcc' is not installed")
    assert_says(
        doctor(box, "--set host.compiler=g++-99", PATH=box.bin)["compiler"], r"fault: .*g\+\+-99.*not installed"
    )


def test_gcc_without_its_cxx_part(box):
    box.script(box.bin / "gcc", "echo \"gcc: fatal error: cannot execute 'cc1plus'\" >&2; exit 1")
    assert_says(doctor(box, "--set host.compiler=keep")["compiler"], r"fault: .*cc1plus.*=> install g\+\+")


@pytest.mark.slow
def test_a_glibc_whose_math_clashes(box):
    if box.toolkit.version >= (13, 2):
        pytest.skip("needs a toolkit that does not expect glibc's rsqrt")
    declare = '#ifndef NEW_MATH\n#define NEW_MATH\nextern "C" double rsqrt(double) noexcept;\n#endif\n'
    box.write("glibc/bits/mathcalls.h", f"#include_next <bits/mathcalls.h>\n{declare}")
    checks = doctor(box, "", CPLUS_INCLUDE_PATH=box.work / "glibc")
    assert_says(checks["glibc"] + checks["compile"], "cured: .*rsqrt.*\nok")
    checks = doctor(box, "--set host.flags=keep", CPLUS_INCLUDE_PATH=box.work / "glibc")
    assert_says(checks["glibc"], "fault: .*rsqrt.*=> set host.flags to translate")


def test_targets_that_the_toolkit_lacks(box):
    assert_says(doctor(box, TORCH_CUDA_ARCH_LIST="3.5 8.0")["targets"], r"cured: TORCH\w+ asks for 3\.5,")
    assert_says(doctor(box, TORCH_CUDA_ARCH_LIST="Ampere")["targets"], "ok")
    assert_says(doctor(box, f"{NO_COMPILE} --set targets.unsupported=drop", CUDAARCHS="35")["targets"], "warning")
    assert_says(doctor(box, "--set targets.require=3.5")["targets"], r"fault: .*cannot build for 3\.5")


def test_directories_that_cannot_be_written(box):
    checks = doctor(box, XDG_CACHE_HOME="/proc/none", XDG_STATE_HOME="/proc/none", NVCC_SHIM_RUNTIME_DIR="/proc/none")
    assert_says(checks["caches"], "warning: .*not writable.*XDG_CACHE_HOME.*warning: .*XDG_STATE_HOME")
    assert_says(checks["memory"], "warning: .*=> set NVCC_SHIM_RUNTIME_DIR")


def test_launchers(box):
    assert_says(doctor(box, f"{NO_COMPILE} --set launcher=/gone/ccache")["caches"], "warning: .*not installed")
    need("ccache")
    assert_says(doctor(box, f"{NO_COMPILE} --set launcher=ccache")["caches"], "ok: .*behind the shim")
    broken = doctor(box, f"{NO_COMPILE} --set launcher={box.script('broken/ccache', 'exit 1')}")
    assert_says(broken["caches"], "warning: .*fails where nvcc alone works")


def test_ccache_in_front(box):
    (box.work / "nvcc").symlink_to(need("ccache"))
    checks = doctor(box, PATH=f"{box.work}:{box.env['PATH']}")
    assert_says(checks["caches"] + checks["path"], "ok: .*nvcc puts ccache before.*is the shim")
    checks = doctor(box, CMAKE_CUDA_COMPILER_LAUNCHER="ccache", CCACHE_DEPEND=1)
    assert_says(checks["caches"], "warning: CMAKE_CUDA_COMPILER_LAUNCHER .*depend mode")


@pytest.mark.parametrize(("budget", "finding"), [("1G", "heavy kernel"), ("900000G", "OOM killer")])
def test_memory(bare, budget, finding):
    assert_says(doctor(bare, f"--toolkit nowhere --set memory={budget}")["memory"], f"warning: .*{finding}")


def test_the_cores_are_those_that_affinity_allows(bare):
    core = min(os.sched_getaffinity(0))
    result = bare.run(f"{need('taskset')} -c {core} nvcc-shim doctor --toolkit nowhere", status=1)
    assert re.search(r"memory .* for 1 core\b", result.stdout)


def test_what_only_the_compile_shows(box):
    assert_says(doctor(box, "", NVCC_APPEND_FLAGS="--no-such-flag")["compile"], "fault: .*no-such-flag.*=> .*APPEND")
    assert_says(doctor(box, "", TMPDIR="/gone")["compile"], "fault: .*=> set TMPDIR")


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("status", "version", "gpu", "arguments", "expected"),
    [
        (0, 13990, 86, "--set targets.only=8.0", r"ok: for CUDA 13\.99, with GPU 8\.6 =>"),
        (0, 12040, 61, "", r"fault: .*CUDA 12\.4.*cannot run.*fault: .*cannot build for .* 6\.1"),
        (0, 13990, 990, "", "warning: .*only through PTX"),
        (0, 13990, 75, "--set targets.only=8.0", r"warning: the policy's targets leave out .* 7\.5"),
        (100, 13990, 0, "", "warning: no GPU is visible.*=> set targets.native"),
        (100, 13990, 0, "--set targets.native=8.6", "ok: no GPU is visible"),
        (803, 13990, 0, "", "fault: .*different drivers.*=> reboot"),
        (999, 13990, 0, "", "fault: .*error 999"),
    ],
)
def test_drivers(cuda13, status, version, gpu, arguments, expected):
    checks = doctor(cuda13, arguments, **fake_driver(cuda13, status, version, gpu))
    assert_says(checks["driver"], expected)


def fake_driver(box, status, version, gpu):
    box.run(["gcc", "-shared", "-fPIC", box.write("driver.c", DRIVER), "-o", "libcuda.so.1"])
    return {"LD_LIBRARY_PATH": box.work, "STATUS": status, "VERSION": version, "GPU": gpu}


def test_a_driver_of_an_older_minor_release(cuda12):
    if cuda12.toolkit.version == (12, 0):
        pytest.skip("needs a toolkit later than 12.0")
    assert_says(doctor(cuda12, "", **fake_driver(cuda12, 0, 12000, 86))["driver"], "warning: .*cannot JIT")


def test_the_stub_driver(box):
    stubs = list(box.toolkit.nvcc.parents[1].glob("**/stubs/libcuda.so")) or pytest.skip("needs the toolkit's stubs")
    (box.work / "libcuda.so.1").symlink_to(stubs[0])
    assert_says(doctor(box, "", LD_LIBRARY_PATH=box.work)["driver"], "warning: .*stub.*=> .*LD_LIBRARY_PATH")


def test_a_mistyped_variable(box):
    found = doctor(box, NVCC_SHIM_TARGET="8.6", NVCC_SHIM_MEMORY="4G")["environment"]
    assert re.search(r"warning: NVCC_SHIM_TARGET is set.* => did you mean NVCC_SHIM_TARGETS", found)
    assert re.search(r"warning: NVCC_SHIM_MEMORY is set.* => set 'memory' in a policy", found)


def test_every_variable_in_the_source_is_known(box):
    source = "".join(file.read_text() for file in (PROJECT / "shim").rglob("*.[ch]pp"))
    names = set(re.findall(r'(?<!Meaning::define, )(?<!Macro = )"(NVCC_SHIM_[A-Z_]*[A-Z])["=]', source))
    assert "NVCC_SHIM_POLICY" in names
    assert "no such variable" not in doctor(box, **dict.fromkeys(names, ""))["environment"]
