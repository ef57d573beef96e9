"""Under `run`, the machine's compiler stands in for one that a build pins, and no probe hears of it."""

import sys

import pytest
from sandbox import build, need, notes

MAIN = "int main() { return 0; }\n"
NOTE = "{} is not installed; /usr/bin/{} stands in for it"


@pytest.fixture
def project(box):
    box.write("a.cpp", MAIN)
    box.write("b.c", "int class;\n")
    return box


@pytest.mark.parametrize("before", ["", "true && "], ids=["by-make", "by-shell"])
@pytest.mark.parametrize("name", ["g++-4.8", "/usr/bin/g++-5", "/opt/gcc-4.9/bin/g++"])
def test_make_compiles_and_links_with_it(project, name, before):
    project.write("Makefile", f"CXX = {name}\napp: a.o\n\t{before}$(CXX) a.o -o app\na.o:\n\t{before}$(CXX) -c a.cpp\n")
    assert NOTE.format(name, "g++") in notes(build(project, "make; ./app"))


@pytest.mark.parametrize(
    "command",
    [
        "sh script",
        "bash script",
        "bash -c 'gcc-4.7 -c b.c; true'",
        "env gcc-4.7 -c b.c",
        f"{sys.executable} -c \"import subprocess; subprocess.check_call(['gcc-4.7', '-c', 'b.c'])\"",
    ],
    ids=["dash", "bash", "line", "execvp", "python"],
)
def test_a_script_compiles_with_it(project, command):
    project.write("script", "mkdir sub; cd sub\ngcc-4.7 -c ../b.c -o ../b.o\n")
    assert NOTE.format("gcc-4.7", "gcc") in notes(build(project, command))
    assert (project.work / "b.o").exists()


@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_every_probe_gets_the_truth(project, shell):
    probes = [
        "command -v g++-5",
        "type g++-5",
        "hash g++-5",
        "which g++-5",
        "test -x /usr/bin/g++-5",
        "g++-5 --version",
        "/usr/bin/g++-5 -dumpversion",
        "g++-5 -dM -E a.cpp",
        "touch confdefs.h; cp a.cpp conftest.cpp; g++-5 -c conftest.cpp",
        "sleep 0.05; cp a.cpp try.cpp; /usr/bin/g++-5 try.cpp -o /dev/null 2>/dev/null",
        "aarch64-none-elf-g++-5 -c a.cpp",
        "$PWD/stage/bin/clang -c a.cpp",
    ]
    for probe in probes:
        result = project.run(["nvcc-shim", "run", "--", shell, "-c", probe], status=None)
        assert result.returncode == project.run([shell, "-c", probe], status=None).returncode != 0, probe
        assert "stands in" not in result.stderr


def test_a_makefile_and_python_that_look_for_it_do_not_find_it(project):
    project.write("Makefile", "all:\n\t@echo '[$(wildcard /usr/bin/g++-5)$(shell g++-5 -dumpversion)]'\n")
    assert build(project, "make").stdout == "[]\n"
    project.write("ask.py", "import subprocess\nsubprocess.call(['g++-5', '--version'])\n")
    assert "FileNotFoundError" in build(project, f"{sys.executable} ask.py", status=1).stderr


def test_one_that_the_makefile_puts_on_path_is_used(project):
    project.script("own/g++-5", "echo own")
    project.write(
        "Makefile", "export PATH := /opt/none/bin:$(PATH):$(CURDIR)/own\nall:\n\t@g++-5 -c a.cpp\n\t@gcc -c b.c\n"
    )
    result = build(project, "make")
    assert result.stdout == "own\n" and "stands in" not in result.stderr


def test_the_policy_can_keep_it(project):
    build(project, "/usr/bin/g++-5 -c a.cpp", "--set host.compiler=keep", status=127)


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("before", "after", "command"),
    [
        ("set(CMAKE_CXX_COMPILER g++-4.8)", "", "cmake"),
        ("", "set(CMAKE_CXX_COMPILER g++-4.8)", "cmake"),
        ("", "", "cmake -DCMAKE_CXX_COMPILER=/usr/bin/g++-5"),
        ("", "", "CXX=g++-5 cmake"),
    ],
)
def test_cmake_takes_it_as_its_compiler_and_does_not_find_it(project, before, after, command):
    need("cmake")
    project.write(
        "CMakeLists.txt",
        f"cmake_minimum_required(VERSION 3.10)\n{before}\nproject(p CXX)\n{after}\nadd_executable(app a.cpp)\n"
        'find_program(OLD g++-4.8)\nmessage(STATUS "${OLD}")\n',
    )
    result = build(project, f"{command} -B out; {command} -B out; make -C out; out/app")
    assert "OLD-NOTFOUND" in result.stdout and "stands in for it" in result.stderr
    assert "require your cache to be deleted" not in result.stdout + result.stderr


@pytest.mark.parametrize("name", ["/opt/gcc-4.9/bin", "/opt/gcc-4.9/bin/", "/usr/bin/gcc44"])
def test_nvcc_is_given_another(cuda13, name):
    assert name not in cuda13.explain(f"-c k.cu -ccbin {name}")["argv"]


def test_nvcc_is_led_to_a_library_of_an_absent_toolkit(cuda13):
    words = cuda13.explain("k.o /usr/local/cuda-8.0/lib64/libcudadevrt.a")["argv"]
    (library,) = (word for word in words if word.endswith("libcudadevrt.a"))
    assert (cuda13.work / library).exists()
