"""A build that works without `run` is the same under it, and no cure gives a false or stale result."""

import os
import stat

import pytest
from sandbox import SHIM, build, need, need_path, notes

SYSCTL = "#include <sys/sysctl.h>\nint main(void) { return 0; }\n"
XLOCALE = "#include <xlocale.h>\nint x;\n"
WRITE_PROBE = "printf '#include <sys/sysctl.h>\\nint main(void) { return 0; }\\n'"


@pytest.mark.parametrize(
    "probe",
    [
        f"{WRITE_PROBE} > t.c; cc -c t.c 2>/dev/null",
        f"{WRITE_PROBE} > t.c; (cc t.c -o t) >>config.log 2>&1",
        f"{WRITE_PROBE} > t.c; ccache cc -c t.c 2>/dev/null",
        f"{WRITE_PROBE} > $TMPDIR/t.c; cc -c $TMPDIR/t.c -o $TMPDIR/t.o",
        "cc shipped.c -o /dev/null 2>/dev/null",
    ],
)
def test_a_scripts_probe_gets_the_true_answer(box, probe):
    need("ccache")
    box.write("shipped.c", SYSCTL)
    box.write("configure", f"if {probe}; then echo yes; else echo no; fi\ncc -c shipped.c\n")
    assert build(box, "sh -e configure").stdout == "no\n"


def test_cmakes_probe_of_a_whole_project_gets_the_true_answer(box):
    box.write("check/c.c", SYSCTL)
    box.write("check/CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(c C)\nadd_library(c c.c)\n")
    box.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.20)\nproject(p C)\n"
        'try_compile(HAS ${CMAKE_BINARY_DIR}/check ${CMAKE_SOURCE_DIR}/check c)\nmessage("has: ${HAS}")\n',
    )
    assert "has: FALSE" in box.run("nvcc-shim run -- cmake -B out").stderr


@pytest.mark.parametrize(
    "line", ["cp old.c new.c; cc -c new.c", "cc -c old.c 2>log", "cp old.c conftest.c; cc -c conftest.c"]
)
def test_a_real_compile_is_cured_whatever_its_name_or_log(box, line):
    box.write("old.c", XLOCALE)
    build(box, line)


@pytest.mark.parametrize(
    ("flags", "source"),
    [
        (
            "-O2 -Werror -Wall -Werror=format-overflow",
            '#include <cstdio>\nchar b[4];\nvoid f() { sprintf(b, "%s", "too long"); }',
        ),
        ("-Werror=narrowing", "unsigned char level[] = {300};"),
        ("-Werror", "#include <memory>\n[[deprecated]] int cuda_own();\nstd::auto_ptr<int> p(new int(cuda_own()));"),
        ("-std=c++17", "enum { kMask = -1 << 5 };\nint* f(long number) { return number; }"),
    ],
)
def test_a_cure_opens_no_gate_of_the_projects(box, flags, source):
    box.write("a.cpp", source + "\n")
    result = box.run(f"nvcc-shim run -- g++ {flags} -c a.cpp", status=1)
    assert "needed cures" not in result.stderr


def test_only_the_variables_that_the_linker_names_are_merged(box):
    box.write("main.c", "int level = 0;\nint shared;\nint work(void);\nint main(void) { return work() + level; }\n")
    box.write("work.c", "int shared;\nint work(void) { return shared; }\n")
    box.write("unused.c", "int level = 5;\n")
    link = "gcc main.o -L. -lw -Wl,-M,--dependency-file=app.d -o app"
    result = build(box, f"gcc -c main.c work.c unused.c; ar rc libw.a work.o unused.o; {link}")
    box.run("./app")
    assert result.stdout.count("Linker script and memory map") == 1
    assert "./libw.a" in (box.work / "app.d").read_text()
    assert "overlays" not in (box.work / "app.d").read_text()


@pytest.mark.parametrize(
    ("flag", "env"), [("-fdiagnostics-format=json", {}), ("-fmessage-length=20", {}), ("", {"LANGUAGE": "de"})]
)
def test_a_failure_is_read_in_any_shape_and_shown_in_the_builds(box, flag, env):
    box.write("old.c", XLOCALE)
    box.run(f"nvcc-shim run -- gcc {flag} -c old.c", env=env)
    box.write("bad.c", "int x = ;\n")
    stock = box.run(f"gcc {flag} -c bad.c", env=env, status=1).stderr
    assert box.run(f"nvcc-shim run -- gcc {flag} -c bad.c", env=env, status=1).stderr.startswith(stock)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.c", "typedef int bool;\nint step();\nbool run(void) { return step(1); }\n"),
        ("a.cpp", "#include <memory>\nstd::allocator<int>::pointer first;\n"),
        ("a.cpp", "template <class T> struct Box { int f() { return this->size; } };\n"),
    ],
)
def test_the_new_defaults_of_gcc_15_and_16_are_cured(box, name, source):
    box.write(name, source)
    line = [need_path("TEST_GXX16"), "-x", "c" if name == "a.c" else "c++", "-c", name]
    box.run(line, status=1)
    box.run(["nvcc-shim", "run", "--", *line])


def test_a_doomed_attempt_is_not_run_to_its_end(box):
    endless = "constexpr long sum() { long s = 0; for (long i = 0; i < 2000000000; ++i) s += i; return s; }"
    error = "#error C++17 or later compatible compiler is required to use PyTorch."
    box.write("a.cpp", f'#if __cplusplus < 201703L\n{error}\n{endless}\nstatic_assert(sum() > 0, "");\n#endif\n')
    limits = "-fconstexpr-loop-limit=2147483647 -fconstexpr-ops-limit=99999999999"
    box.run(f"nvcc-shim run -- g++ -std=c++14 {limits} -c a.cpp", timeout=60)


def test_a_policys_own_cure_brings_its_header_and_spreads(box):
    box.write(
        "policy/p.yaml", "cures: [{name: sizes, note: 'defining {}', names: [SIZE], include: [size.h], spreads: true}]"
    )
    box.write("policy/sizes/size.h", "#define SIZE 3\n")
    box.write("a.c", "int a = SIZE;\n")
    box.write("b.c", "#ifdef SIZE\nsize_is SIZE\n#endif\n")
    box.write("c.c", "#ifndef SIZE\n#error\n#endif\n")
    assert "defining SIZE" in notes(build(box, "gcc -c a.c; gcc -c c.c", "--policy policy/p.yaml"))
    build(box, "gcc -c b.c", "--policy policy/p.yaml")
    (box.work / "policy/sizes/size.h").unlink()
    assert "sizes/size.h" in box.run("nvcc-shim policy --check policy/p.yaml", status=2).stderr


@pytest.mark.parametrize("flags", ["", "-MMD"])
def test_a_first_policy_rebuilds_the_objects_of_a_tree(box, flags):
    size = "#ifndef SIZE\n#define SIZE 7\n#endif\n"
    box.write("a.c", size + "int a(void) { return SIZE; }\n")
    box.write("m.c", size + "int a(void);\nint main(void) { return a() + SIZE; }\n")
    box.write("Makefile", f"CFLAGS = {flags}\nm: m.o a.o\n-include *.d\n")
    box.run("nvcc-shim run -- make")
    built = (box.work / "a.o").stat().st_mtime_ns
    box.run("nvcc-shim run --set defines=SIZE=1 -- true")
    assert (box.work / "a.o").stat().st_mtime_ns == built
    for _ in range(2):
        last = box.run("nvcc-shim run --set defines=SIZE=1 -- make")
        box.run("./m", status=2)
    assert "up to date" in last.stdout


def test_a_list_of_dependencies_outlives_the_headers_of_its_cure(box):
    box.write("x.c", XLOCALE)
    box.write("Makefile", "x.o: x.c\n\tgcc -c x.c\nx.d: x.c\n\tgcc -M x.c > x.d\n-include x.d\n")
    box.run("nvcc-shim run -- make")
    box.run(["rm", "-r", box.home / ".local/state/nvcc-shim/overlays"])
    box.run("nvcc-shim run -- make")


def test_a_mirror_keeps_the_users_links_and_secrets(box):
    box.write("p.yaml", "defines: [KEY=secret]\n").chmod(0o600)
    box.run("nvcc-shim mirror --policy p.yaml cuda")
    (box.work / "cuda/mine").mkdir()
    for link in ("mine/own.h", "bin/own"):
        (box.work / "cuda" / link).symlink_to(box.work / "k.cu")
    box.run("nvcc-shim mirror --policy p.yaml --set compat=off cuda")
    assert (box.work / "cuda/mine/own.h").exists()
    assert (box.work / "cuda/bin/own").exists()
    assert [stat.S_IMODE(copy.stat().st_mode) for copy in (box.work / "cuda/.nvcc-shim/policies").iterdir()] == [0o600]


def test_no_library_is_loaded_from_a_directory_that_others_can_write(box):
    shared = box.home / ".local/state/nvcc-shim/libraries"
    shared.mkdir(parents=True)
    shared.chmod(0o777)
    assert str(shared) not in build(box, "echo $LD_PRELOAD").stdout


def test_a_full_home_stops_no_compile(box):
    if box.run([need("unshare"), "-rm", "true"], status=None).returncode:
        pytest.skip("needs user namespaces")
    box.write("a.c", XLOCALE)
    lines = 'mount -t tmpfs -o size=2m home "$HOME"; nvcc-shim run -- true; cat /dev/zero > "$HOME/fill" || true'
    box.run(["unshare", "-rm", "sh", "-ec", f"{lines}; nvcc-shim run -- gcc -MD -c a.c"])


def test_the_last_lines_say_each_thing_once(box):
    assert notes(box.run("nvcc-shim run -- false", status=1)) == []
    nested = box.run(["nvcc-shim", "run", "--", "env", SHIM, "run", "--", "nvcc", "-E", "k.cu", "-o", os.devnull])
    assert "no nvcc call" not in nested.stderr
    assert len(notes(box.run("nvcc-shim run --set report_version=99.0 -- nvcc --version", status=None))) <= 1
    box.write("p.cpp", "bool f(int* p) { return p > 0; }\n")
    failed = box.run("nvcc-shim run -- g++ -c p.cpp", status=1)
    assert failed.stderr.count("pointer != 0") == 1
    assert "pointer != 0" in notes(failed)[-1]


def test_another_folders_makefile_takes_no_variable_away(box):
    box.write("Makefile", "all:\n\ttest -n '$(NVCC)'\n")
    box.write("docs/Makefile", "NVCC ?= nvcc\n")
    box.run("nvcc-shim run -- make")


def test_cmakes_old_nvtx_target_is_there(cuda13):
    project = "cmake_minimum_required(VERSION 3.20)\nproject(p C)\nfind_package(CUDAToolkit REQUIRED)\n"
    project += "option(GAME_LAUNCHER x)\n"
    cuda13.write("CMakeLists.txt", project + "add_executable(a a.c)\ntarget_link_libraries(a CUDA::nvToolsExt)\n")
    cuda13.write("a.c", XLOCALE + '#include <nvToolsExt.h>\nint main(void) { nvtxMarkA("x"); return 0; }\n')
    cuda13.run(["nvcc-shim", "run", "--", need_path("TEST_CMAKE_NEW"), "-B", "out"])
    cuda13.run([need_path("TEST_CMAKE_NEW"), "--build", "out"])
