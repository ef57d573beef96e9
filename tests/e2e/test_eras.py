"""written_for: an old project gets the meaning of its era, and no other does. The programs are in legacy/era."""

import os
import re
import shutil
import struct
from pathlib import Path

import pytest
from sandbox import build, need, need_path, notes

LEGACY = Path(__file__).parent / "legacy"
# It gives 0 if pointers of different types may alias, and 1 if the optimiser has assumed that they do not.
REREAD = "__attribute__((noinline)) int reread(int* i, float* f) { *i = 1; *f = 0; return *i; }\n"
CALLER = "int reread(int*, float*);\nint main() { int i; return reread(&i, (float*)&i); }\n"
# The quickest evidence there is: a host compile that names a toolkit from before CUDA 9.
OLD = "-I/opt/no-such/cuda-7.5/include"
EXCHANGE = """__global__ void sum(int* out) {
  __shared__ volatile int part[64];
  part[threadIdx.x] = out[threadIdx.x];
  BARRIER;
  if (threadIdx.x < 16) out[threadIdx.x] = part[threadIdx.x + 16];
}
"""
# After this loop, threads of the new scheduling do not wait for each other.
WAITS = EXCHANGE.replace(
    "  part[threadIdx.x] =", "  while (atomicAdd(out + threadIdx.x, 1) < 9) {}\n  part[threadIdx.x] ="
)


@pytest.fixture
def project(box):
    box.write("reread.cpp", REREAD)
    box.write("caller.cpp", CALLER)
    return box


def is_loose(box, program="./app"):
    return box.run(program, status=None).returncode == 0


def target_of(box, name):
    return re.search(r"^\.target (\w+)", (box.work / name).read_text(), re.MULTILINE)[1]


def stored(box, kind):
    return [path for path in (box.home / ".local/state/nvcc-shim" / kind).glob("*") if path.name != "pruned"]


@pytest.mark.parametrize(
    ("flags", "policy", "expected"),
    [
        ("-arch=sm_35", "", "350 350"),
        ("-arch=sm_20", "", "200 200"),
        ("-gencode arch=compute_20,code=sm_20 -gencode arch=compute_30,code=sm_30", "", "300 300"),
        ("-arch=sm_52", "targets.only=9.0", "520 520"),
        ("-arch=sm_80", "written_for=8.0", "800 800"),
        ("-arch=sm_35", "written_for=now", None),
        ("-arch=sm_35", "compat=off", None),
    ],
)
def test_device_code_sees_the_architecture_that_was_named(each, flags, policy, expected):
    each.write("t.cu", "SEEN __CUDA_ARCH__ __CUDA_ARCH_LIST__\n")
    text = build(each, f"nvcc -E {flags} t.cu", policy and f"--set {policy}").stdout
    lowest = each.toolkit.lowest * 10
    assert " ".join(re.search(r"SEEN(.*)", re.sub(r"\n#.*|\n", " ", text))[1].split()) == (
        expected or f"{lowest} {lowest}"
    )


def test_old_targets_keep_lock_step_and_say_so_once(cuda13):
    cuda13.write("t.cu", EXCHANGE.replace("BARRIER", "out[1] = __ballot(*out) + tanhf(out[2])"))
    result = build(cuda13, "nvcc -arch=sm_35 --use_fast_math -ptx t.cu; nvcc -arch=sm_30 -ptx k.cu")
    assert target_of(cuda13, "t.ptx") == "sm_60"
    assert "vote.sync.ballot" in (cuda13.work / "t.ptx").read_text()
    assert ".maxnreg 63" in (cuda13.work / "k.ptx").read_text()
    assert [note for note in notes(result) if "was written for" in note] == [
        "this project was written for CUDA 11.8 or earlier and for warps in lock step, since it names the target 3.5; "
        "it gets the defaults of that time, unless written_for is 'now'"
    ]
    assert "warning" not in result.stderr


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("barrier", "flags", "target"),
    [
        ("", "", "sm_60"),
        ("__syncwarp()", "", "sm_75"),
        ("", "-arch=sm_75", "sm_75"),
        ("__nanosleep(1)", "", "sm_75"),
        ("", "-G", "sm_60"),
        ("__syncwarp()", "-G", "sm_75"),
    ],
)
def test_a_build_with_no_target_gets_lock_step_for_an_exchange_with_no_barrier(cuda13, barrier, flags, target):
    cuda13.write("t.cu", EXCHANGE.replace("BARRIER", barrier))
    assert "error" not in build(cuda13, f"nvcc {flags} -ptx t.cu").stderr
    assert target_of(cuda13, "t.ptx") == target


def test_a_vote_in_a_ptx_file_gets_its_mask(cuda13):
    cuda13.write("t.cu", "__global__ void k(int* p) { *p = __ballot(*p); }\n")
    build(cuda13, "nvcc -arch=sm_80 -ptx t.cu && nvcc -arch=sm_80 -cubin t.ptx")


def yields_in(cubin):
    """An instruction has 16 bytes, and the low 12 bits are its opcode."""
    data = cubin.read_bytes()
    (table,), (count,) = struct.unpack_from("<Q", data, 40), struct.unpack_from("<H", data, 60)
    sections = [struct.unpack_from("<8xQ8xQQ", data, table + 64 * i) for i in range(count)]
    places = [at for flags, start, size in sections if flags & 4 for at in range(start, start + size, 16)]
    return sum(struct.unpack_from("<H", data, at)[0] & 0xFFF == 0x946 for at in places)


@pytest.mark.parametrize(
    ("targets", "yields"), [("-arch=sm_35", False), ("-arch=sm_35 -gencode arch=compute_75,code=sm_75", True)]
)
def test_the_linked_cubin_is_in_lock_step_unless_the_list_is_for_both_eras(cuda13, targets, yields):
    cuda13.write("t.cu", WAITS.replace("BARRIER", ""))
    build(cuda13, f"nvcc {targets} -dc t.cu; nvcc -arch=sm_75 -dlink -cubin t.o -o all.cubin")
    assert bool(yields_in(cuda13.work / "all.cubin")) == yields


@pytest.mark.slow
@pytest.mark.parametrize(
    ("barrier", "link", "status"),
    [
        ("", "-arch=sm_35 t.o foreign.o main.cu", 1),
        ("", "-arch=sm_35 -dlink t.o foreign.o", 1),
        ("", "-arch=sm_35 -rdc=true t.cu launch.cu", 1),
        ("", "-gencode arch=compute_35,code=compute_35 -rdc=true t.cu launch.cu", 1),
        ("", "-arch=sm_35 t.o main.cu", 0),
        ("__syncwarp()", "-arch=sm_35 -rdc=true t.cu launch.cu foreign.o", 0),
    ],
)
def test_a_device_link_that_loses_lock_step_fails_if_a_kernel_relies_on_it(cuda13, barrier, link, status):
    cuda13.write("t.cu", WAITS.replace("BARRIER", barrier))
    cuda13.write("launch.cu", "__global__ void a() {}\n__global__ void b() { a<<<1, 1>>>(); }\nint main() {}\n")
    if "foreign" in link:
        cuda13.stock("-arch=sm_75 -dc k.cu -o foreign.o")
    first = "nvcc -arch=sm_35 -dc t.cu; " if "t.o" in link else ""
    result = build(cuda13, f"{first}nvcc {link} -o app", status=status)
    assert ("_Z3sumPi relies on warps in lock step" in result.stderr) == bool(status)
    assert (cuda13.work / "app").exists() != bool(status)


def test_a_prefetch_of_a_short_address_still_assembles(cuda13):
    cuda13.write("t.cu", '__global__ void k(int* p) { asm("prefetch.global.L2 [%0];" :: "r"(*p)); }\n')
    build(cuda13, "nvcc -arch=sm_52 -cubin t.cu")


@pytest.mark.slow
def test_relocatable_code_of_two_eras_is_not_linked(cuda13):
    result = build(cuda13, "nvcc -arch=sm_35 -dc k.cu; nvcc -arch=sm_75 -dc main.cu; nvcc k.o main.o", status=1)
    assert "k.o was written for warps in lock step" in result.stderr


def test_a_source_that_needs_more_than_its_target_had_still_builds(cuda13):
    cuda13.write("t.cu", "__global__ void k(double* p) { if (*p > 0) atomicAdd(p, 1.0); }\n")
    build(cuda13, "nvcc -arch=sm_35 -ptx t.cu")
    assert target_of(cuda13, "t.ptx") == "sm_60"


def test_a_dropped_target_keeps_the_linkage_of_kernel_templates(cuda13):
    flag = "-static-global-template-stub=false"
    assert flag in cuda13.explain("-c k.cu -arch=sm_70")["argv"]
    assert flag not in cuda13.explain("-c k.cu -arch=sm_75")["argv"]


@pytest.mark.slow
def test_a_kernel_template_of_another_file_is_linked_with_no_preset(cuda13):
    cuda13.write("a.cu", "template <class T> __global__ void z(T*) {}\ntemplate __global__ void z(int*);\n")
    cuda13.write("b.cu", "template <class T> __global__ void z(T*);\nint main() { z<int><<<1, 1>>>(0); }\n")
    build(cuda13, "nvcc -c a.cu b.cu; nvcc a.o b.o -o app")


@pytest.mark.slow
def test_macros_of_thrust_and_cub_choose_the_branch_that_they_did(each):
    each.write(
        "t.cu",
        "#include <cub/config.cuh>\n#include <thrust/detail/config.h>\n#include <cub/util_arch.cuh>\n"
        "#if THRUST_IS_DEVICE_CODE && CUB_IS_DEVICE_CODE && THRUST_DEVICE_COMPILER == THRUST_DEVICE_COMPILER_NVCC\n"
        "#if THRUST_HOST_COMPILER != THRUST_HOST_COMPILER_MSVC && !defined(CUB_RUNTIME_ENABLED)\n"
        "AS_IT_WAS\n#endif\n#endif\n",
    )
    assert "AS_IT_WAS" in build(each, "nvcc -arch=sm_35 -E t.cu").stdout


@pytest.mark.parametrize(
    "link",
    [
        "g++ reread.o caller.o -o app",
        "ar rc libr.a reread.o; rm reread.o; g++ caller.o -L. -lr -o app",
        "ar rcT libr.a reread.o; g++ caller.o libr.a -o app",
        "ar rc libr.a reread.o; g++ -Wl,--whole-archive,libr.a,--no-whole-archive caller.o -o app",
        "g++ -r reread.o -o part.o; g++ part.o caller.o -o app",
        "g++ -shared reread.o -o libr.so; g++ caller.o ./libr.so -o app",
    ],
)
def test_a_file_that_came_before_the_evidence_gets_the_meaning_of_its_link(project, link):
    build(project, f"g++ -O2 -fPIC -c reread.cpp; g++ {OLD} -c caller.cpp; {link}")
    assert is_loose(project)


@pytest.mark.parametrize(
    "bind",
    [
        "ar rcs libr.a reread.o caller.o",
        "ld -r reread.o caller.o -o all.o; ar rc libr.a all.o",
        "ar rc libs.a reread.o; ld -r caller.o -L . -ls -o all.o; ar rc libr.a all.o",
    ],
)
def test_what_is_bound_without_a_compiler_has_one_meaning_outside_the_shim(project, bind):
    build(project, f"g++ -O2 -c reread.cpp; g++ {OLD} -c caller.cpp; {bind}")
    project.run("g++ libr.a -o app")
    assert is_loose(project)


def test_a_library_with_no_evidence_is_as_ar_makes_it(project):
    build(project, f"g++ {OLD} -c caller.cpp; g++ -O2 -c reread.cpp; ar rcD libr.a reread.o")
    project.run("ar rcD stock.a reread.o")
    assert (project.work / "libr.a").read_bytes() == (project.work / "stock.a").read_bytes()


@pytest.mark.parametrize(("place", "loose"), [(".", True), ("../other", False)])
def test_a_shared_library_of_an_earlier_run_gets_the_meaning_only_in_its_own_project(project, place, loose):
    build(project, f"mkdir own other; cd own/{place}; g++ -O2 -fPIC -shared ../reread.cpp -o libr.so")
    build(project, f"cd own; g++ {OLD} ../caller.cpp $PWD/{place}/libr.so -o ../app")
    assert is_loose(project) == loose


def test_a_partial_build_keeps_the_meaning_and_the_projects_objects_stay(project):
    build(project, f"g++ {OLD} -c caller.cpp")
    build(project, "g++ -O2 -MD -c reread.cpp")
    before = [(project.work / name).read_bytes() for name in ("reread.o", "reread.d")]
    build(project, "g++ reread.o caller.o -o app")
    assert is_loose(project)
    assert [(project.work / name).read_bytes() for name in ("reread.o", "reread.d")] == before


def test_links_side_by_side_share_one_stand_in(project):
    links = "".join(f"g++ reread.o caller.o -o app{n} & " for n in range(3))
    build(project, f"g++ -O2 -c reread.cpp; g++ {OLD} -c caller.cpp; {links} wait")
    assert all(is_loose(project, f"./app{n}") for n in range(3))
    assert len(stored(project, "stand-ins")) == 1


def test_evidence_does_not_reach_another_program_of_the_same_run_and_directory(project):
    script = "g++ -O2 -c reread.cpp; g++ -c caller.cpp; g++ reread.o caller.o -o"
    project.run(["sh", "-ec", f"{script} stock"])
    build(project, f"g++ -O2 -c reread.cpp; g++ {OLD} caller.cpp reread.o -o old; {script} app")
    assert is_loose(project, "./old")
    assert (project.work / "app").read_bytes() == (project.work / "stock").read_bytes()


def test_the_link_of_another_project_reads_no_object(project):
    build(project, f"mkdir old new; cd old; g++ {OLD} -c ../caller.cpp")
    build(project, "cd new; g++ -c ../reread.cpp ../caller.cpp")
    for record in stored(project, "products"):
        os.utime(record, (1e9, 1e9))  # a look at an object's record would renew it
    build(project, "cd new; g++ reread.o caller.o")
    assert {record.stat().st_mtime for record in stored(project, "products")} == {1e9}


def test_a_probe_gives_no_evidence(project):
    project.write("confdefs.h", "")
    project.write("conftest.cpp", CALLER)
    result = build(project, f"g++ -O2 -c reread.cpp; g++ {OLD} -c conftest.cpp -o c.o; g++ c.o reread.o -o app")
    assert not is_loose(project) and "written for" not in result.stderr


@pytest.mark.parametrize("change", ["rm reread.cpp", "echo 'int x;' >> reread.cpp", "sleep 0.1; echo 'int x;' > own.h"])
def test_a_link_that_cannot_have_one_meaning_fails_with_advice_that_works(project, change):
    project.write("own.h", "")
    script = f"g++ -O2 -include own.h -c reread.cpp; {change}; g++ {OLD} caller.cpp reread.o -o app"
    failure = build(project, script, status=1).stderr
    assert "reread.o was not built in the meaning" in failure and not (project.work / "app").exists()
    project.write("reread.cpp", REREAD)
    build(project, script, re.search(r"--set \S+", failure)[0])
    assert is_loose(project)


def test_a_tree_that_has_moved_is_compiled_where_it_is_now(project):
    build(project, f"mkdir a; cp *.cpp a; cd a; g++ -O2 -c reread.cpp; g++ {OLD} -c caller.cpp")
    build(project, f"mv a b; cd b; g++ {OLD} reread.o caller.o -o ../app")
    assert is_loose(project)


def test_an_object_from_a_cache_in_front_gets_the_meaning_too(project):
    need("ccache")
    for name in ("reread.cpp", "caller.cpp"):
        os.utime(project.work / name, (1e9, 1e9))
    for flags, expected in [("", False), (OLD, True), (OLD, True)]:
        build(
            project,
            f"ccache g++ -O2 -c reread.cpp; ccache g++ {flags} -c caller.cpp; g++ reread.o caller.o -o app; rm *.o",
        )
        assert is_loose(project) == expected


def test_files_that_test_the_dialect_agree_on_it(box):
    box.write("width.h", "#if __cplusplus >= 201103L\ntypedef long Width;\n#else\ntypedef char Width;\n#endif\n")
    box.write("a.cpp", '#include "width.h"\nint* none() { return false; }\nint width() { return sizeof(Width); }\n')
    box.write("b.cpp", '#include "width.h"\nint width();\nint main() { return width() != sizeof(Width); }\n')
    box.write("c.cpp", "auto needs_cxx11 = nullptr;\n")
    build(box, "g++ -c b.cpp c.cpp; g++ -c a.cpp; g++ a.o b.o c.o -o app; ./app")


def test_the_policys_defines_agree_after_a_partial_build(box):
    box.write("a.c", "#ifndef SIZE\n#define SIZE 7\n#endif\nint size(void) { return SIZE; }\n")
    box.write("b.c", "int size(void);\nint main(void) { return size() != SIZE; }\n")
    build(box, "gcc -c a.c")
    build(box, "gcc -c b.c; gcc a.o b.o -o app; ./app", "--set defines=SIZE=1")


def test_a_raised_standard_keeps_the_order_of_evaluation(cuda13):
    cuda13.write(
        "t.cpp",
        "#include <cuda/std/cstddef>\nint n, a[2];\nint& left() { return a[n++]; }\nint right() { return ++n; }\n"
        "int main() { left() = right(); return a[0] != 2; }\n",
    )
    build(cuda13, "nvcc -std=c++11 -c t.cpp; g++ t.o -o app; ./app")


def test_a_common_variable_draws_its_value_out_of_a_library(box):
    box.write("use.c", "int steps;\nint main(void) { return steps != 100; }\n")
    box.write("value.c", "int steps = 100;\n")
    build(box, f"gcc -c use.c; gcc {OLD} -c value.c; ar rc libv.a value.o; gcc use.o libv.a -o app; ./app")


@pytest.mark.parametrize("cast", ["", "(float*)"])
def test_no_cure_cuts_a_pointer_to_an_int(box, cast):
    box.write("t.c", f"float* grid(void) {{ return {cast}new_grid(100); }}\n")
    assert "pointer" in build(box, f"{need_path('TEST_GXX16')} -x c -c t.c", status=1).stderr


def test_a_shared_library_leaves_no_removed_function_open(cuda13):
    cuda13.write("gone.c", "int cudaThreadExit(void);\nint f(void) { return cudaThreadExit(); }\n")
    cuda13.write("lost.c", "int cudaLaunch(void*);\nint f(void) { return cudaLaunch(0); }\n")
    build(cuda13, "gcc -fPIC -c gone.c; gcc -shared gone.o -o gone.so")
    assert "cudaThreadExit" not in cuda13.run("nm -u gone.so").stdout
    assert "cudaLaunchKernel" in build(cuda13, "gcc -fPIC -shared lost.c -o lost.so", status=1).stderr
    assert not (cuda13.work / "lost.so").exists()


def test_records_are_private_hold_no_secret_and_go_when_unused(project):
    build(project, "g++ -c reread.cpp", env={"API_TOKEN": "s3cret"})
    (record,) = stored(project, "products")
    assert record.stat().st_mode & 0o077 == 0 and b"s3cret" not in record.read_bytes()
    for path in record.parent.iterdir():
        os.utime(path, (1e9, 1e9))
    build(project, "g++ -c caller.cpp")
    assert not record.exists()


def test_only_an_old_compile_needs_room_for_its_record(project):
    build(project, "true")
    compile_with = "ulimit -f 20000; g++ -c caller.cpp"  # under which the shim writes no private file
    project.run(["nvcc-shim", "run", "--", "bash", "-ec", compile_with])
    failure = project.run(["nvcc-shim", "run", "--", "bash", "-ec", f"{compile_with} {OLD}"], status=2)
    assert "cannot record the era" in failure.stderr and not (project.work / "caller.o").exists()


PROGRAMS = {
    "algorithms": "nvcc -O2 -arch=sm_20 era/algorithms.cu -o app",
    "libraries": "nvcc -arch=sm_35 -shared -Xcompiler -fPIC era/library.cu -o libera.so; "
    "g++ -I$CUDA_HOME/include -c era/library_user.cpp; nvcc library_user.o ./libera.so -o app",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", PROGRAMS)
def test_programs_build_without_a_gpu(each, name):
    shutil.copytree(LEGACY, each.work, dirs_exist_ok=True)
    build(each, PROGRAMS[name])


@pytest.mark.parametrize("name", PROGRAMS)
def test_programs_are_right_on_a_gpu(gpu, name):
    shutil.copytree(LEGACY, gpu.work, dirs_exist_ok=True)
    build(gpu, PROGRAMS[name])
    assert gpu.run("./app").stdout == "right\n"
