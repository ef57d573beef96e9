"""The overlay for a glibc whose math declarations clash with the toolkit's."""

import shutil

import pytest
from sandbox import need_path

CLASH = "exception specification is incompatible"
MATH = """
#include <cmath>
__global__ void k(float* x) { x[0] = sinpif(x[0]) + cospif(x[1]) + rsqrtf(x[2]) + sinpi(double(x[3])); }
"""


def newer_glibc(box):
    """A directory that gives the installed glibc the functions of 2.41 and 2.42, by glibc's own macros."""
    calls = "".join(f"__MATHCALL ({name},, (_Mdouble_ __x));\n" for name in ("sinpi", "cospi", "rsqrt"))
    box.write("glibc/bits/mathcalls.h", f"#include_next <bits/mathcalls.h>\n{calls}")
    return box.work / "glibc"


def overlays(box, arguments, **options):
    return [change for change in box.explain(arguments, **options)["changes"] if "glibc" in change["reason"]]


@pytest.mark.sampled
@pytest.mark.parametrize("way", ["-isystem", "-Xcompiler -isystem -Xcompiler", "CPLUS_INCLUDE_PATH", "compiler"])
def test_the_clash_is_cured_however_the_headers_are_reached(box, way):
    glibc = newer_glibc(box)
    box.write("math.cu", MATH)
    flags = f"{way} {glibc}" if way.startswith("-") else ""
    if way == "CPLUS_INCLUDE_PATH":
        box.env[way] = glibc
    if way == "compiler":
        flags = "-ccbin " + str(box.script("new/g++", f'exec g++ "$@" -isystem {glibc}'))
    if CLASH not in box.stock(f"-c math.cu -arch=sm_80 {flags}", status=None).stderr:
        pytest.skip("this toolkit expects the functions")
    assert box.run(f"nvcc -c math.cu -arch=sm_80 {flags}").stderr == ""


@pytest.mark.sampled
def test_real_headers_get_an_overlay_exactly_where_stock_nvcc_fails(each):
    headers = need_path("TEST_GLIBC") / "usr/include"
    flags = f"-arch=sm_80 -ccbin /usr/bin/g++ -isystem {next(headers.glob('*-linux-gnu'))} -isystem {headers}"
    each.write("math.cu", MATH + "long double untouched(long double x) { return cospil(x) + tanpi(x); }\n")
    clashes = CLASH in each.stock(f"-c math.cu {flags}", status=None).stderr
    assert bool(overlays(each, f"-c math.cu {flags}")) == clashes
    each.run(f"nvcc -c math.cu {flags}")


def test_only_cuda_files_with_a_clash_get_it(cuda12):
    flags = f"-isystem {newer_glibc(cuda12)}"
    assert overlays(cuda12, f"-c k.cu {flags}")
    assert not overlays(cuda12, f"-c host.cpp {flags}")
    cuda12.write("glibc/bits/mathcalls.h", "#include_next <bits/mathcalls.h>\n")
    assert bool(overlays(cuda12, f"-c k.cu {flags}")) == (CLASH in cuda12.stock("-ptx k.cu", status=None).stderr)


def test_a_deleted_overlay_comes_back_and_keep_turns_it_off(cuda12):
    call = f"-ptx k.cu -isystem {newer_glibc(cuda12)}"
    assert overlays(cuda12, call)
    cuda12.run(f"nvcc {call}")
    shutil.rmtree(cuda12.home / ".local")
    cuda12.run(f"nvcc {call}")
    cuda12.policy("host: {flags: keep}")
    assert CLASH in cuda12.run(f"nvcc {call}", status=None).stderr
