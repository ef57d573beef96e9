"""steps.huge_pages: compilers ask the kernel for huge pages, and nothing else in the build does."""

import os
import signal
from pathlib import Path

import pytest
from sandbox import build, need
from scheduled import SLOW_KERNEL, TWO_TARGETS, finish, suspend, wait_until, with_fake_steps

SETTINGS = Path("/sys/kernel/mm/transparent_hugepage")

pytestmark = pytest.mark.skipif(
    not SETTINGS.exists()
    or "[madvise]" not in (SETTINGS / "enabled").read_text()
    or int((SETTINGS / "hpage_pmd_size").read_text()) != 2 << 20,
    reason="needs a kernel that gives huge pages of 2 MiB when asked",
)

# Stands in for a compiler, and writes to `seen` which of its mappings have asked, and what it was told.
OBSERVER = r"""
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static int has_asked(void* memory) {
  unsigned long start, end, at = (unsigned long)memory;
  int is_inside = 0;
  char line[4096];
  for (FILE* maps = fopen("/proc/self/smaps", "r"); fgets(line, sizeof line, maps);) {
    if (sscanf(line, "%lx-%lx ", &start, &end) == 2) is_inside = start <= at && at < end;
    if (is_inside && strstr(line, "VmFlags:")) return strstr(line, " hg") != 0;
  }
  abort();
}

int main(int argc, char** argv) {
  const int size = 8 << 20, access = PROT_READ | PROT_WRITE, heap = MAP_PRIVATE | MAP_ANONYMOUS;
  if (mmap(0, size, access, MAP_PRIVATE, -1, 0) != MAP_FAILED || errno != EBADF) abort();
  FILE* seen = fopen("seen", "w");
  if (has_asked(mmap(0, size, access, heap, -1, 0))) fputs("mmap ", seen);
  if (has_asked(mmap64(0, size, access, heap, -1, 0))) fputs("mmap64 ", seen);
  if (has_asked(mmap(0, size, access, heap | MAP_STACK, -1, 0))) fputs("stack ", seen);
  if (has_asked(mmap(0, size, access, MAP_SHARED | MAP_ANONYMOUS, -1, 0))) fputs("shared ", seen);
  for (char** entry = environ; *entry; ++entry) {
    if (strstr(*entry, "GLIBC_TUNABLES=") == *entry) fprintf(seen, "%s ", *entry + 15);
  }
  if (argc > 4) fclose(fopen(argv[4], "w"));
}
"""
ASKED = ["mmap", "mmap64", "glibc.malloc.hugetlb=1"]


def observe_as(box, program, *flags):
    box.write("observer.c", OBSERVER)
    box.write(program, "").unlink()
    box.run([need("gcc"), "observer.c", *flags, "-o", program])


def seen(box):
    return (box.work / "seen").read_text().split()


@pytest.fixture
def fake(box):
    observe_as(with_fake_steps(box, cores=1), "tools/cicc")
    return box


def test_a_step_asks_for_its_heap_unless_the_policy_says_no(fake):
    assert fake.run("nvcc -c k.cu").stderr == ""
    assert seen(fake) == ASKED
    assert "huge pages" in fake.run("nvcc-shim --explain nvcc -c k.cu").stdout

    fake.policy("steps: {huge_pages: false}")
    fake.run("nvcc -c k.cu")
    assert seen(fake) == []
    assert "huge pages" not in fake.run("nvcc-shim --explain nvcc -c k.cu").stdout


def test_the_users_own_tunables_have_the_last_word(fake):
    fake.run("nvcc -c k.cu", env={"GLIBC_TUNABLES": "glibc.malloc.hugetlb=0"})
    assert seen(fake)[-1] == "glibc.malloc.hugetlb=1:glibc.malloc.hugetlb=0"


def test_a_step_on_a_cluster_is_not_sent_a_library_that_its_node_may_lack(fake):
    fake.policy(f"steps: {{launcher: [env], directory: {fake.root / 'shared'}}}")
    assert fake.run("nvcc -c k.cu").stderr == ""
    assert seen(fake) == []


@pytest.mark.parametrize(
    ("program", "flags", "expected"),
    [("tools/g++", [], ASKED), ("tools/g++", ["-static"], []), ("tools/generator", [], [])],
)
def test_under_run_only_a_compiler_that_can_load_the_library_asks(box, program, flags, expected):
    observe_as(box, program, *flags)
    box.write("a.cpp", "")
    build(box, f"{program} -c a.cpp -o a.o")
    assert seen(box) == expected


def test_a_compile_goes_on_where_the_library_cannot_be_written(box):
    observe_as(box, "tools/g++")
    box.write("a.cpp", "")
    build(box, "tools/g++ -c a.cpp -o a.o")
    [library] = (box.home / ".cache/nvcc-shim/libraries").iterdir()
    library.unlink()
    (library / "in the way").mkdir(parents=True)
    assert "cannot" not in build(box, "tools/g++ -c a.cpp -o a.o").stderr
    assert seen(box) == []


@pytest.mark.slow
def test_each_toolkits_cicc_asks_and_gives_the_same_code(each):
    each.write("k.cu", f"int anchor;\n{SLOW_KERNEL}")
    call = each.start(f"nvcc -fatbin k.cu {TWO_TARGETS} -o ours")

    def cicc_has_asked():
        assert call.poll() is None, "no cicc had asked"
        if (cicc := suspend(each, "cicc")) is None:
            return False
        mappings = Path(f"/proc/{cicc}/smaps").read_text()
        os.kill(cicc, signal.SIGCONT)
        return " hg" in mappings

    wait_until(cicc_has_asked)
    assert finish([call]) == ""
    each.stock(f"-fatbin k.cu {TWO_TARGETS} -o stock")
    assert (each.work / "ours").read_bytes() == (each.work / "stock").read_bytes()
