"""The cures of old source, other than textures and warps. The programs are in legacy/api."""

import re
import shutil
import signal
from pathlib import Path

import pytest
from sandbox import build, need, need_path, notes

LEGACY = Path(__file__).parent / "legacy"
STRICT = "-Wall -Wextra -Wpedantic -Wshadow -Werror"
STRICT_NVCC = "-Werror all-warnings -Xcompiler -Wall,-Werror"
COMPILERS = ["gcc -std=c99", "clang -std=c11", "g++ -std=c++11 -x c++", "clang++ -std=c++20 -x c++"]
HALF_A_MATRIX = "#include <cusparse.h>\nvoid* f = (void*)cusparseScsrmv;\nint type = CUSPARSE_MATRIX_TYPE_SYMMETRIC;"
LINKERS = ["bfd", "gold", "lld", "mold"]


@pytest.fixture
def old(cuda13):
    """CUDA 13, the programs, and $INCLUDE. The stand-in for the runtime is built."""
    shutil.copytree(LEGACY / "api", cuda13.work, dirs_exist_ok=True)
    cuda13.env["INCLUDE"] = include_of(cuda13)
    cuda13.run("gcc -c -fPIC stand_in.c -o cudart.o")
    cuda13.run("ar rc libcudart_stand_in.a cudart.o")
    return cuda13


def include_of(box):
    return str(Path(re.search(r'INCLUDES="?-I([^" ]+)', box.stock("--dryrun -c k.cu").stderr)[1]).resolve())


def cures_of(result):
    """From the list that `run` ends with, which has `auto` for those that are not for every file."""
    listed = re.search(r"compat: \[(.*?)\]", result.stderr)
    return set(listed[1].split(", ")) if listed else set()


@pytest.mark.sampled
@pytest.mark.parametrize("streams", ["", "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"], ids=["legacy", "per-thread"])
@pytest.mark.parametrize("compiler", COMPILERS)
def test_old_calls_reach_the_new_functions(old, compiler, streams):
    need(compiler.split()[0])
    flags = f"{STRICT} -Wno-unused-command-line-argument" if "clang" in compiler else STRICT
    result = build(old, f"{compiler} {flags} {streams} -MD -I$INCLUDE calls.c -x none cudart.o -o app")
    assert cures_of(result) - {"toolkit-warnings"} == {"thread-functions", "new-arguments"}  # its headers are not C99
    assert "warning:" not in result.stderr
    seen = old.run("./app").stdout
    assert ("_ptsz" in seen) == bool(streams)
    expected = re.findall(r"; /\* (.*) \*/", (old.work / "calls.c").read_text())
    assert re.sub(r"_v\d|_ptsz", "", seen).splitlines() == expected


def test_what_cuda_12_changed_is_cured_there(cuda12):
    cuda12.write(
        "t.c",
        "#include <cuda.h>\n#include <cuda_runtime.h>\nint f(cudaGraphExec_t e, cudaGraph_t g, void** p) {\n"
        "  return cudaGraphExecUpdate(e, g, 0, 0) + cudaGraphInstantiate(&e, g, 0, 0, 0) + CU_TARGET_COMPUTE_20 +\n"
        '    cuGetProcAddress("cuInit", p, 11080, 0) +\n'
        "    cudaStreamGetCaptureInfo(0, 0, 0) + cuStreamGetCaptureInfo(0, 0, 0);\n}\n",
    )
    assert cures_of(build(cuda12, "nvcc -c t.c && nvcc -x cu -c t.c")) == {"new-arguments", "renamed-names"}


@pytest.mark.sampled
@pytest.mark.parametrize("compiler", COMPILERS)
def test_properties_are_true_in_the_file_that_fills_them(old, compiler):
    need(compiler.split()[0])
    result = build(old, f"{compiler} {STRICT} -O2 -DALONE -I$INCLUDE -c properties.c")
    assert any("cudaDeviceProp::clockRate" in note for note in notes(result))
    old.run("gcc properties.o cudart.o -o app")  # the shim has no part in this link
    assert old.run("./app 2").stdout == "right\n"


@pytest.mark.sampled
@pytest.mark.parametrize("fills", ["", "-DFILLS"])
@pytest.mark.parametrize("link", [f"-fuse-ld={name}" for name in LINKERS] + ["-flto -O2", "-Wl,--gc-sections"])
def test_properties_are_true_where_an_uncured_file_fills_them(old, link, fills):
    if link.startswith("-fuse-ld="):
        need(f"ld.{link[9:]}")
    flags = f"{link if 'lto' in link else ''} -ffunction-sections -I$INCLUDE"
    objects = f"gcc {flags} -c describe.c; gcc {flags} {fills} -c properties.c; gcc-ar rc libdescribe.a describe.o"
    build(old, f"{objects}; gcc {STRICT} {link} properties.o -L. -ldescribe -lcudart_stand_in -o app")
    assert old.run("./app 3").stdout == "right\n"


@pytest.mark.slow
def test_properties_are_true_through_a_bare_nvcc(old):
    old.run(["sh", "-ec", "gcc -I$INCLUDE -c describe.c"])
    old.run(f"nvcc {STRICT_NVCC} -x cu -dc properties.c")
    old.run(f"nvcc {STRICT_NVCC} -std=c++14 properties.o describe.o -o app")
    assert "__wrap_cudaGetDeviceProperties" in old.run("nm app").stdout


@pytest.mark.parametrize("link", ["gcc properties.o describe.o cudart.o", "nvcc-shim run -- gcc -shared properties.o"])
def test_properties_that_would_stay_unfilled_fail_the_link(old, link):
    build(old, "gcc -fPIC -I$INCLUDE -c describe.c; gcc -fPIC -I$INCLUDE -c properties.c")
    failure = old.run(link, status=1)
    assert "nvcc_shim_run_must_link_readers_of_cudaDeviceProp" in failure.stderr
    assert ("compat=device-properties" in failure.stderr) == link.startswith("nvcc-shim")


def test_one_cured_caller_does_not_vouch_for_another_in_a_link_outside_the_shim(old):
    helper = "int rate(void) { struct cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); return p.clockRate; }"
    old.write("rate.c", f"#include <cuda_runtime.h>\n{helper}\n")
    build(old, "gcc -I$INCLUDE -c describe.c properties.c rate.c")
    assert "readers_of_cudaDeviceProp" in old.run("gcc properties.o describe.o rate.o cudart.o", status=1).stderr


@pytest.mark.parametrize("runtime", ["./libcudart_stand_in.so", "-L$CUDA_HOME/lib64 -lcudart_static"])
def test_a_library_that_would_hand_over_zeros_fails_the_link(old, runtime):
    old.run("gcc -shared cudart.o -o libcudart_stand_in.so")
    old.write("count.c", "#include <cuda_runtime.h>\nint f(void* p) { return cudaGetDeviceProperties(p, 0); }")
    build(old, f"gcc -fPIC -shared -I$INCLUDE describe.c {runtime} -o libdescribe.so")
    link = f"gcc -I$INCLUDE $FILLS -c count.c properties.c; gcc properties.o count.o -L. -ldescribe {runtime}"
    for fills in ("", "-DFILLS"):
        failure = build(old, link, env={"FILLS": fills}, status=1).stderr
        assert "comes from ./libdescribe.so" in failure
    assert "warning: in a cudaDeviceProp" in build(old, link, re.search(r"--set \S+", failure)[0]).stderr


def test_a_library_that_hands_over_no_struct_does_not_fail_the_link(old):
    old.run(["sh", "-ec", "gcc -fPIC -shared -I$INCLUDE describe.c -o libopencv_core.so"])
    build(old, "gcc -DALONE -I$INCLUDE -c properties.c; gcc properties.o cudart.o -L. -lopencv_core -o app")


def test_a_library_that_reads_the_properties_is_not_linked_with_an_uncured_one(old):
    old.run(["sh", "-ec", "gcc -shared cudart.o -o runtime.so; gcc -fPIC -shared -I$INCLUDE describe.c -o describe.so"])
    build(old, "gcc -fPIC -DFILLS -I$INCLUDE -c properties.c; gcc -shared -s properties.o ./runtime.so -o main.so")
    assert "comes from ./describe.so" in build(old, "gcc ./main.so ./describe.so ./runtime.so", status=1).stderr


def test_the_choice_of_a_cudnn_algorithm_keeps_to_its_limit(box):
    shutil.copytree(LEGACY / "cudnn", box.work, dirs_exist_ok=True)
    assert cures_of(build(box, "g++ -Wall -Werror -I. choice.cpp -o app")) == {"cudnn-algorithms"}
    assert box.run("./app").stdout == "1 2 3 1 2 3 1 2 3 \n"


def test_a_program_fills_the_properties_that_its_library_reads(old):
    old.run("gcc -shared cudart.o -o runtime.so")
    build(old, "gcc -fPIC -DFILLS -I$INCLUDE -c properties.c; gcc -shared -s properties.o ./runtime.so -o main.so")
    result = build(old, "gcc -I$INCLUDE -c describe.c; gcc describe.o ./main.so ./runtime.so -o app")
    assert "warning" not in result.stderr
    assert old.run("./app 2").stdout == "right\n"


@pytest.mark.sampled
@pytest.mark.parametrize("compiler", ["g++", "clang++", "nvcc -x cu"])
def test_a_helper_that_nobody_calls_needs_no_help_in_the_link(old, compiler):
    helper = "inline int rate() { cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); return p.clockRate; }"
    old.write("t.cpp", f"#include <cuda_runtime.h>\n{helper}\nint main() {{}}\n")
    build(old, f"{compiler} -O2 -I$INCLUDE t.cpp -o app")
    old.run("./app")


def test_a_listed_cure_fills_the_properties_in_another_library(old):
    old.run("gcc -shared cudart.o -o cudart.so")
    script = "gcc -fPIC -shared -I$INCLUDE describe.c -o d.so; gcc -I$INCLUDE properties.c ./d.so ./cudart.so -o app"
    build(old, script, "--set compat=device-properties")
    assert old.run("./app 1").stdout == "right\n"


@pytest.mark.parametrize("linker", LINKERS)
def test_an_undeclared_thread_function_is_cured_in_the_link(old, linker):
    need(f"ld.{linker}")
    old.write("w.c", "int cudaThreadSetLimit(int, long);\nint main(void) { return cudaThreadSetLimit(1, 9); }\n")
    result = build(old, f"gcc -c w.c; g++ -std=c++11 -Werror -fuse-ld={linker} w.o -L. -lcudart_stand_in -o app")
    assert "cudaThreadSetLimit" in notes(result)[0]
    assert old.run("./app").stdout == "cudaDeviceSetLimit 1 9\n"


def header_of(name):
    """A source in legacy/api/cured begins with the cures that it needs, and how it is compiled."""
    cures, compiler = (LEGACY / "api/cured" / name).read_text().splitlines()[0].removeprefix("// ").split(": ")
    return cures.split(), compiler


def case_of(path):
    """A few of the toolkit's headers take seconds to read, in each attempt."""
    is_heavy = re.search(r"#include [<\"](thrust|cub|cuda/|cooperative)", path.read_text())
    return pytest.param(path.name, marks=[pytest.mark.slow] if is_heavy else [])


@pytest.mark.parametrize("name", [case_of(path) for path in sorted((LEGACY / "api/cured").iterdir())])
def test_a_source_gets_the_cures_that_it_needs(old, name):
    cures, compiler = header_of(name)
    result = build(old, f"{compiler} -I$INCLUDE -c cured/{name}")
    assert cures_of(result) == set(cures)
    assert not re.search(r"error:|warning(:| #)", result.stderr)
    if name.endswith(".cpp"):
        build(old, f"{compiler} -I$INCLUDE -c cured/{name}", f"--set compat={','.join(cures)}")


@pytest.mark.parametrize(
    ("source", "flags"),
    [
        ("#include <string>\n#include <cstdint>\nstd::string f(uint32_t* p) { return p; }", ""),
        ("struct Mine {};\nint f(Mine m) { return m.clockRate + m.read(); }", ""),
        ("void f() { int unused; }", "-Wall -Werror"),
        ("[[deprecated]] void mine();\nvoid f() { mine(); }", "-Werror"),
        ("#include <thrust/no_such_header.h>", ""),
        ("auto f() -> int* { return false; }", ""),
        ("int f() { auto wanted = 300; unsigned char level{300}; return level == wanted; }", ""),
    ],
)
def test_the_users_own_error_draws_no_cure(old, source, flags):
    old.write("t.cpp", source + "\n")
    assert cures_of(build(old, f"g++ {flags} -I$INCLUDE -c t.cpp", status=1)) == set()


@pytest.mark.sampled
@pytest.mark.parametrize("compiler", ["g++", "nvcc -x cu"])
def test_cxx03_is_for_the_file_that_needs_it(old, compiler):
    result = build(old, f"{compiler} -c cxx03.cpp")
    assert "C++03" in notes(result)[0] and cures_of(result) == set()


def test_a_guess_that_fails_leaves_the_first_errors(old):
    old.write("t.cpp", "#include <memory>\nstd::unique_ptr<int> p;\nint* f() { return false; }\n")
    assert build(old, "g++ -c t.cpp", status=1).stderr.startswith(old.run("g++ -c t.cpp", status=1).stderr)


def test_pointer_attributes_are_those_of_cuda_10(old):
    build(old, "g++ -I$INCLUDE pointers.cpp cudart.o -o app")
    assert old.run("./app").stdout.splitlines() == [
        "error 1",
        "type 1 managed 0",
        "type 2 managed 0",
        "type 2 managed 1",
    ]


@pytest.mark.sampled
@pytest.mark.parametrize("compiler", ["g++ -std=c++03 -Wall -Werror", "clang++ -std=c++17", "nvcc -x cu"])
def test_the_helpers_of_the_samples_work(old, compiler):
    need("clang++")
    script = f"{compiler} -I$INCLUDE -c helpers.cpp; nvcc helpers.o -lcutil_x86_64 -o app"
    assert cures_of(build(old, script)) == {"sdk-utilities"}
    result = old.run("./app", status=1)
    assert result.stdout == ""
    assert re.fullmatch(
        r'CUDA error at helpers.cpp:\d+ code=600\(cudaErrorNotReady\) "cudaErrorNotReady" \n', result.stderr
    )


def test_a_projects_copy_of_a_helper_comes_before_the_shims(old):
    old.write("common/helper_math.h", "const int kOwn = 1;\n")
    old.write("t.cpp", "#include <helper_timer.h>\n#include <helper_math.h>\nint own = kOwn;\n")
    assert cures_of(build(old, "g++ -I$INCLUDE -Icommon -c t.cpp")) == {"sample-helpers"}


def test_the_bits_of_a_half_are_never_taken_for_its_value(old):
    old.write("t.cu", "__global__ void k(float* x) { *x = __float2half_rn(*x); }\n")
    assert "nvcc_shim_half_bits" in build(old, "nvcc -c t.cu", status=None).stderr
    assert not (old.work / "t.o").exists()


@pytest.mark.slow
def test_cubs_debug_flag_is_dropped_and_nothing_else(old):
    assert cures_of(build(old, "nvcc -ptx debug_flag.cu -o cured.ptx")) == {"cub-debug-flag"}
    old.write("ported.cu", re.sub(r", (false|true)\)", ")", (old.work / "debug_flag.cu").read_text()))
    old.stock("-ptx ported.cu")
    kernels = [set(re.findall(r"\.entry (\w+)", (old.work / name).read_text())) for name in ("cured.ptx", "ported.ptx")]
    assert kernels[0] == kernels[1] and len(kernels[0]) > 3


@pytest.mark.slow
def test_a_project_keeps_the_names_that_the_toolkit_has_taken(old):
    build(old, "nvcc own_names.cu -o app; nvcc -ptx own_half.cu", timeout=600)
    assert old.run("./app").stdout == "4 8 own\n"


def test_the_toolkits_thrust_gets_its_own_cub(old):
    old.write("bundled/cub/version.cuh", "#define CUB_VERSION 100800\n")
    old.write("t.cu", "#include <cub/version.cuh>\n#include <thrust/system/cuda/config.h>\n")
    assert cures_of(build(old, "nvcc -Ibundled -E t.cu -o t.ii")) == {"toolkit-cub"}


def test_links_that_older_linkers_allowed(old):
    old.write("fixed.c", 'const char* name(void) { return "x"; }\n')
    old.write("root.c", "double cbrt(double);\ndouble root(double x) { return cbrt(x); }\n")
    old.write("w.c", "double root(double), cos(double);\nint main(int n, char** v) { return cos(root(n - 1)) != 1; }\n")
    old.run(["sh", "-ec", "gcc -fno-pic -c fixed.c; gcc -c w.c; gcc -shared -fPIC root.c -lm -o libroot.so"])
    assert cures_of(build(old, "gcc w.o -L. -lroot -Wl,-rpath,. -o app && ./app")) == {"indirect-libraries"}
    assert "-no-pie" in notes(build(old, "gcc w.o fixed.o ./libroot.so -lm -o app && ./app"))[0]


def test_cmake_4_takes_a_project_of_cmake_2(old):
    old.write("CMakeLists.txt", "cmake_minimum_required(VERSION 2.8)\nproject(old NONE)\n")
    configure = f"{need_path('TEST_CMAKE_NEW')} -S . -B out"
    build(old, configure, "--set compat=off", status=1)
    build(old, configure)


def test_old_c_builds_with_a_new_compiler(old):
    old.write("t.c", "long* f(int* p) { report(1); return p; }\n")
    result = build(old, f"{need_path('TEST_GXX16')} -x c -c t.c")
    assert cures_of(result) == {"old-c"}
    assert "warning: implicit declaration" in result.stderr


def test_a_throw_statement_is_never_taken_for_a_list(old):
    old.write("t.cpp", "void f() throw(int);\nvoid g() { throw (1); }\n")
    assert "t.cpp:2" in build(old, "g++ -std=c++17 -c t.cpp", status=1).stderr


def test_an_older_warning_stays_an_error(old):
    old.write("t.cpp", (old.work / "cured/indentation.cpp").read_text() + "void g() { int unused; }\n")
    assert "unused" in build(old, "g++ -Wall -Werror -c t.cpp", status=1).stderr


@pytest.mark.sampled
@pytest.mark.parametrize("compiler", ["g++", "nvcc -x cu"])
def test_the_toolkits_cub_comes_before_a_bundled_one(old, compiler):
    old.write("bundled/cub/version.cuh", "#error bundled\n")
    old.write("t.cpp", "#include <cub/version.cuh>\n")
    assert cures_of(build(old, f"{compiler} -I$INCLUDE -Ibundled -g -c t.cpp")) == {"cccl-first"}
    assert "overlays" not in old.run("readelf --debug-dump t.o").stdout
    assert cures_of(build(old, f"{compiler} -Ibundled -I$INCLUDE -c t.cpp", status=1)) == set()


@pytest.mark.slow
def test_libraries_that_are_gone_are_replaced(old):
    for part in ["al", "cc", "dei", "f", "g", "m", "st", "su", "tc"]:
        old.run(f"ar rc libnppi{part}.a" + (" cudart.o" if part == "g" else ""))
    old.write("w.c", "int cudaDeviceReset(void);\nint main(void) { return cudaDeviceReset(); }\n")
    result = build(old, "gcc w.c -L. -L$CUDA_HOME/lib64 -lnppi -lcublas_device -o app")
    assert cures_of(result) == {"retired-libraries"}
    assert old.run("./app").stdout == "cudaDeviceReset\n"
    old.run("nvcc main.cu -lm,nvToolsExt -o app")


def test_a_library_before_its_user_is_named_again(old):
    old.write("w.c", "int cudaDeviceReset(void);\nint main(void) { return cudaDeviceReset(); }\n")
    assert cures_of(build(old, "gcc -L. -lcudart_stand_in w.c -o app")) == {"link-order"}
    assert cures_of(build(old, "gcc w.c -lm -o app", status=1)) == set()


@pytest.mark.slow
def test_a_c_compiler_links_cuda_objects(old):
    build(old, "nvcc -c main.cu; gcc main.o -L$CUDA_HOME/lib64 -lcudart_static -o app")
    assert cures_of(build(old, "g++ main.o -o app")) == {"runtime-library"}
    old.run("./app")
    assert cures_of(build(old, "g++ -L$CUDA_HOME/lib64 -lcudart main.o -o app")) == {"link-order"}


def test_a_cure_gets_past_a_precompiled_header(old):
    old.write("all.h", "#include <cuda_runtime.h>\n")
    old.write("t.cpp", "int f(cudaGraph_t g) { return cudaGraphGetEdges(g, 0, 0, 0); }\n")
    build(old, "g++ -I$INCLUDE -x c++-header all.h; g++ -I$INCLUDE -include all.h -c t.cpp")


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("source", "flags", "words"),
    [
        ("void* f = (void*)cusparseScsrsv2_solve;", "", ["cusparseScsrsv2_solve", "cusparseSpSV", "11.8"]),
        ('#include "/opt/cuda-5.5/include/cuda.h"', "", ["whole path", "a link"]),
        (HALF_A_MATRIX, "", ["one triangle", "10.2"]),
        ("#include <helper_string.h>", "-x c", ["helper_string.h", "cuda-samples"]),
        ("#include <cutil_math_extra.h>", "", ["cutil_math_extra.h", "SDK of CUDA 4"]),
        ('#include "cured/children.cu"', "-rdc=true -arch=sm_90", ["cudaStreamTailLaunch"]),
        ("#if __CUDA_ARCH__ > 700\n#error too new\n#endif", "-arch=sm_70", ["__CUDA_ARCH__", "--toolkit"]),
        ("#include <helper_cuda.h>\nchar* f = sdkFindFilePath(0, 0);", "", ["sdkFindFilePath", "cuda-samples"]),
    ],
)
def test_what_has_no_cure_gets_advice(old, source, flags, words):
    old.write("t.cu", source + "\n")
    advice = notes(old.run(f"nvcc -c t.cu {flags}", status=None))[-1]
    assert all(word in advice for word in words), advice


@pytest.mark.slow
@pytest.mark.parametrize("linker", ["bfd", "lld"])
def test_a_kernel_of_another_file_gets_advice(old, linker):
    need(f"ld.{linker}")
    old.write("t.cu", "template <class T> __global__ void z(T*);\nint main() { z<int><<<1, 1>>>(0); }\n")
    assert "cuda13-compat" in notes(old.run(f"nvcc t.cu -Xcompiler -fuse-ld={linker}", status=1))[-1]


def test_the_preset_raises_the_standard_only_where_it_must(old):
    old.policy("extends: cuda13-compat\ncompat: off")
    old.write("plain.cpp", "#if __cplusplus != 201103L\n#error raised\n#endif\n")
    old.write("t.cpp", "#include <cuda/std/cstddef>\n")
    old.write("gone.cpp", "#include <cuda_runtime.h>\nint a = cudaThreadExit();\n")
    old.run("nvcc -std=c++11 -c plain.cpp")
    old.run("nvcc -std=c++11 -c t.cpp")
    assert "thread-functions" in notes(old.run("nvcc -std=c++11 -c gone.cpp", status=1))[-1]


def test_cures_are_listed_and_a_wrong_name_is_refused(old):
    assert re.search(
        r"^thread-functions +>=13 +cudaThreadSynchronize", old.run("nvcc-shim policy --cures").stdout, re.M
    )
    old.policy("compat: [thread-function]")
    for command in ["nvcc-shim policy --check policy.yaml", "nvcc -c k.cu"]:
        assert re.search(r"policy.yaml:1: .*did you mean 'thread-functions'", old.run(command, status=2).stderr)


@pytest.mark.slow
@pytest.mark.parametrize("program", ["runtime", "cccl"])
def test_the_gpu_programs_build(each, program):
    shutil.copytree(LEGACY, each.work, dirs_exist_ok=True)
    build(each, f"nvcc -std=c++14 -arch=sm_60 -c api/{program}.cu")


@pytest.mark.slow
@pytest.mark.parametrize("program", ["halves", "sparse", "staging"])
def test_the_gpu_programs_for_a_whole_toolkit_build(cuda13, program):
    shutil.copytree(LEGACY, cuda13.work, dirs_exist_ok=True)
    build(cuda13, f"nvcc -c api/{program}.cu")


@pytest.mark.parametrize("program", ["runtime.cu -lcuda", "cccl.cu", "halves.cu", "staging.cu -lcublas"])
def test_programs_are_right_on_a_gpu(cuda13, program):
    shutil.copytree(LEGACY, cuda13.with_gpu().work, dirs_exist_ok=True)
    build(cuda13, f"nvcc -arch=native api/{program} -o app")
    assert cuda13.run("./app").stdout == "right\n"


def test_sparse_routines_are_right_on_a_gpu_or_end_the_program(cuda13):
    shutil.copytree(LEGACY, cuda13.with_gpu().work, dirs_exist_ok=True)
    build(cuda13, "nvcc api/sparse.cu -lcusparse -o app")
    assert cuda13.run("./app").stdout == "right\n"
    assert "does not start at its first value" in cuda13.run("./app slice", status=-signal.SIGABRT).stderr


def test_an_undeclared_sparse_routine_in_c_gets_advice_that_works(old):
    old.write("t.c", "#include <cusparse.h>\nint main(void) { return cusparseDgthr(0, 0, 0, 0, 0, 0) != 1; }\n")
    script = "gcc -std=c99 -O2 $FLAGS -I$INCLUDE -c t.c; gcc t.o -o app; ./app"
    assert "[auto, sparse-routines]" in notes(build(old, script, status=1))[-1]
    build(old, script, "--set compat=[auto,sparse-routines]", env={"FLAGS": STRICT})


@pytest.mark.slow
@pytest.mark.parametrize("copy", ["#error bundled", "#define CUB_VERSION 100800"], ids=["cccl-first", "toolkit-cub"])
def test_a_sort_keeps_its_input_apart_where_the_toolkits_cub_replaces_a_bundled_one(old, copy):
    old.write("bundled/cub/version.cuh", f"{copy}\n")
    old.write("t.cu", "#include <cub/version.cuh>\n#include <cub/device/device_radix_sort.cuh>\n")
    flags = "-I$INCLUDE" if "error" in copy else ""
    assert "DeviceRadixSortInPlace" in build(old, f"nvcc {flags} -Ibundled -E t.cu").stdout


OLD_CUB = """#define CUB_NS_PREFIX
#define CUB_NS_POSTFIX
#include <thrust/version.h>
#if THRUST_VERSION >= 100700
#include <thrust/iterator/iterator_facade.h>
#endif
namespace cub { enum { kIsOwn = 1 }; }
"""


@pytest.mark.slow
def test_a_cub_that_is_included_by_its_path_is_kept_unless_the_file_uses_thrust(each):
    each.write("bundled/cub/cub.cuh", OLD_CUB)
    each.write("t.cu", '#include "bundled/cub/cub.cuh"\nstatic_assert(cub::kIsOwn, "");\n')
    assert cures_of(build(each, "nvcc -std=c++11 -c t.cu")) >= {"own-cub"}
    each.write("t.cu", '#include "bundled/cub/cub.cuh"\n#include <thrust/sort.h>\n')
    assert "a copy of its own" in notes(build(each, "nvcc -c t.cu", status=1))[-1]


POOL = """#include <cub/util_allocator.cuh>
struct Pool : cub::CachingDeviceAllocator {
  Pool() : CachingDeviceAllocator(2, 3, 9, 77, true, true) {}
};
cub::CachingDeviceAllocator plain(true);
int main() {
  Pool pool;
  pool.mutex.Lock();
  const bool was_held = !pool.mutex.try_lock();
  pool.mutex.Unlock();
  printf("%d %d %d %zu %zu %d", was_held, pool.mutex.try_lock(), pool.debug, pool.max_bin_bytes, pool.max_cached_bytes,
         plain.skip_cleanup);
}
"""


@pytest.mark.slow
def test_cubs_allocator_has_its_flag_and_its_mutex(each):
    each.write("t.cu", POOL)
    assert "cub-allocator" in cures_of(build(each, "nvcc t.cu -o app"))
    assert each.run("./app").stdout == "1 1 1 512 77 1"


def build_sorts_in_place(box):
    shutil.copytree(LEGACY, box.work, dirs_exist_ok=True)
    build(box, "nvcc -O2 api/sort_in_place.cu -o app", "--set compat=[auto,sorts-in-place]", timeout=600)


@pytest.mark.slow
def test_sorts_in_place_build_with_the_debug_flag(each):
    build_sorts_in_place(each)
    assert "SortInputs" in each.run("nm app").stdout


def test_sorts_in_place_are_right_on_a_gpu(gpu):
    build_sorts_in_place(gpu)
    assert gpu.run("./app").stdout == "right\n"
