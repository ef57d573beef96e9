"""Whatever the toolkit's headers have lost is restored or has advice, and the manual is that of the table."""

import os
import re
import sys
from fnmatch import fnmatchcase

import pytest
from sandbox import PROJECT, lacking, need, notes

sys.path.insert(0, str(PROJECT / "tools"))
import compat_pages  # noqa: E402

LIST = PROJECT / "tests/fixtures/removed-names.tsv"
HEADERS = (
    "cuda.h cudaTypedefs.h cublasLt.h cufftXt.h cusparse.h cusolverDn.h cooperative_groups.h cub/cub.cuh "
    "thrust/functional.h"
)


def listed():
    return [line.split("\t")[:2] for line in LIST.read_text().splitlines()]


def is_answered_by(rows, name):
    patterns = [pattern for row in rows for key in ("names", "mentions", "missing") for pattern in row.get(key, [])]
    spellings = {name, name.rpartition("::")[2]}
    return any(fnmatchcase(one, pattern) for pattern in patterns for one in spellings if pattern != "*")


def use_of(kind, name):
    """Three lines, of which the second fails to compile if the name is absent."""
    if kind == "header":
        return f"#if !__has_include(<{name}>)\nusing ::missing_header;\n#endif\n"
    if kind == "field":
        return f"\nstatic_assert(sizeof({name}) > 0);\n\n"
    return f"#if {1 if '::' in name else f'!defined({name})'}\nusing ::{name};\n#endif\n"


@pytest.mark.slow
def test_each_removed_name_is_restored_or_has_advice(cuda13):
    removed = [entry for entry in listed() if entry[0] != "member"]
    assert len(removed) > 1000
    cures, advice = compat_pages.rows("cures"), compat_pages.rows("advice")
    includes = "".join(f"#include <{header}>\n" for header in HEADERS.split())
    uses = "".join(use_of(*entry) for entry in removed)
    cuda13.write("all.cu", f"{includes}namespace probe {{\n#line 1\n{uses}}}\n")
    cuda13.policy(f"compat: [{', '.join(cure['name'] for cure in cures if 'per_file' not in cure)}]")
    errors = cuda13.run("nvcc -ptx all.cu -w -Xcudafe --error_limit=9999", status=None).stderr
    assert not re.findall(r"^(?!all\.cu).*\): error.*", errors, re.MULTILINE), "all cures must go together"
    absent = {removed[int(line) // 3][1] for line in re.findall(r"^all\.cu\((\d+)\): error", errors, re.MULTILINE)}
    assert "cusparseScsrsv2_solve" in absent

    # The texture cures answer a message about these two, which names no symbol.
    restored = {name for _, name in removed if is_answered_by(cures, name)} | {"texture", "surface"}
    assert [name for _, name in removed if name not in restored - absent and not is_answered_by(advice, name)] == []


@pytest.mark.slow
def test_each_removed_member_of_a_class_has_advice(cuda13):
    members = [name.rpartition("::") for kind, name in listed() if kind == "member"]
    assert len(members) > 30
    scopes = {tuple(owner.split("::")) for owner, _, _ in members}
    # Empty classes of those names draw the same error as the true ones, which need arguments.
    classes = "".join(f"namespace {space} {{ struct {name} {{}}; }}\n" for space, name in scopes)
    uses = "".join(f"static_assert({owner}::{member});\n" for owner, _, member in members)
    cuda13.write("all.cu", classes + uses)
    advice = notes(cuda13.run("nvcc -ptx all.cu -Xcudafe --error_limit=9999", status=None))[-1]
    assert f"and {len({member for _, _, member in members}) - 3} more" in advice


@pytest.mark.slow
def test_the_list_of_removed_names_is_current(bare):
    need("clang")
    releases = os.environ.get("TEST_HEADERS") or lacking("TEST_HEADERS", "the headers of three releases")
    command = [sys.executable, PROJECT / "tools/removed_names.py", *releases.split(":")]
    assert bare.run(command, timeout=1800).stdout == LIST.read_text()


def test_the_manual_is_that_of_the_table():
    for path, text in compat_pages.pages().items():
        assert path.read_text() == text, "run tools/compat_pages.py"
