"""Variables that several C files define, which compilers used to merge."""

import platform

import pytest
from sandbox import build, need, notes

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="objects are cured on x86-64 alone")

HEADER = "int count; int limit; float wide[3] __attribute__((aligned(16))); void work(void);\n"
MAIN = """#include <stdio.h>
#include "shared.h"
static char own;
char small[2];
int main(void) {
  count = 1, own = 5;
  work();
  printf("%d %d %d %d %d\\n", count, limit, own, small[1], (int)((unsigned long)wide % 16));
  return 0;
}
"""
WORK = """#include "shared.h"
int limit = 7;
char small[4096];
void work(void) { count += 2; for (int i = 0; i < 4096; ++i) small[i] = 9; }
"""
MERGED = "3 7 5 9 0\n"


@pytest.fixture
def project(box):
    for name, text in {"shared.h": HEADER, "main.c": MAIN, "work.c": WORK}.items():
        box.write(name, text)
    return box


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("flags", "link"),
    [
        ("", "gcc main.o work.o"),
        ("-O2 -g -fdata-sections", "gcc -Wl,--gc-sections work.o main.o"),
        ("-O2 -fPIC -fvisibility=hidden", "gcc main.o libwork.a"),
        ("-O2 -fPIC -fno-semantic-interposition", "gcc main.o -L. -lwork -lwork"),
        ("", "gcc main.c work.c"),
        ("", "nvcc main.o -L. -lm,work"),
        ("", "gcc -fuse-ld=gold main.o work.o"),
        ("", "gcc -fuse-ld=lld main.o work.o"),
        ("", "gcc -fuse-ld=mold main.o work.o"),
    ],
)
def test_the_link_merges_them_as_it_did(project, flags, link):
    if "-fuse-ld=" in link:
        need(f"ld.{link.split()[1][9:]}")
    build(project, f"gcc {flags} -c main.c work.c; ar rc libwork.a work.o")
    before = (project.work / "main.o").read_bytes()
    result = build(project, f"{link} -o app")
    assert "compat: [common-variables]" in result.stderr
    assert "warning" not in result.stderr
    assert project.run("./app").stdout == MERGED
    assert (project.work / "main.o").read_bytes() == before


def test_a_header_may_define_one_for_c_and_for_cuda(project):
    project.write("k.cu", 'int count;\nextern "C" void work() { count += 2; }\n')
    build(project, "gcc -c main.c; nvcc -c k.cu; nvcc main.o k.o -o app")
    assert project.run("./app").stdout == "3 0 5 0 0\n"


@pytest.mark.parametrize("mistake", ["int limit = 8;", "void work(void) {}"])
def test_two_values_or_two_functions_stay_an_error(project, mistake):
    project.write("more.c", mistake + "\n")
    result = build(project, "gcc -c main.c work.c more.c; gcc main.o work.o more.o -o app", status=1)
    assert "multiple definition" in result.stderr


def test_two_definitions_in_cxx_stay_an_error_with_no_note(project):
    for name in ("a", "b"):
        project.write(f"{name}.cpp", "int count;\n")
    result = build(project, "g++ -fPIC -c a.cpp b.cpp; g++ -shared a.o b.o -o both.so", status=1)
    assert "no longer merge" not in result.stderr


@pytest.mark.parametrize("flags", ["", "-gdwarf-4"])
def test_the_objects_of_clang_get_advice_that_works(project, flags):
    need("clang")
    script = f"clang {flags} -c main.c work.c; gcc main.o work.o -o app"
    assert "[auto, common-variables]" in notes(build(project, script, status=1))[-1]
    build(project, script, "--set compat=[auto,common-variables]")
    assert project.run("./app").stdout == MERGED
