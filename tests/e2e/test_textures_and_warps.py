"""Texture references and warp functions under `run`. The programs are in legacy/textures and legacy/warp."""

import re
import shutil
from pathlib import Path

import pytest
from sandbox import notes

LEGACY = Path(__file__).parent / "legacy"
STRICT = "-Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror"
DECLARATIONS = "textures/declarations.cu textures/declarations_other.cu declarations_host.o declarations_c.o"
OLD = "-arch=sm_35"
SINGLE_FILES = [
    *(f"textures/{name}.cu" for name in ("shapes", "modes", "binding", "surfaces")),
    "warp/intrinsics.cu",
    "warp/inline_ptx.cu",
]


@pytest.fixture(autouse=True)
def programs(request):
    for name in {"box", "each", "cuda11"} & set(request.fixturenames):
        shutil.copytree(LEGACY, request.getfixturevalue(name).work, dirs_exist_ok=True)


def cured(box, command, **options):
    return box.run(f"nvcc-shim run -- {command}", **options)


def include_directory(box):
    return re.search(r'INCLUDES="?-I([^" ]+)', box.stock("--dryrun -c k.cu").stderr)[1]


def compile_host_files(box):
    flags = f"-Wall -Wextra -Werror -I{include_directory(box)} -c"
    cured(box, f"g++ -std=c++11 {flags} textures/declarations_host.cpp")
    cured(box, f"gcc -std=c99 {flags} textures/declarations_c.c")


def ptx_of(box, arguments, **options):
    """The PTX that ptxas accepted and the fat binary holds."""
    (box.work / "kept").mkdir()
    result = cured(box, f"nvcc -fatbin -Xfatbin -compress=false {arguments} -o out --keep --keep-dir kept", **options)
    return (box.work / "out").read_text(errors="replace"), result


@pytest.mark.sampled
def test_the_driver_gets_each_binding_and_mode(each):
    cured(each, f"nvcc {OLD} -std=c++11 -cudart none -w textures/host_side.cu textures/stand_in.cpp -o app")
    assert each.run("./app").stdout == "right\n"


@pytest.mark.sampled
def test_fetches_name_the_reference_itself(each):
    ptx, _ = ptx_of(each, f"-arch=compute_80 -std=c++20 {STRICT} textures/shapes.cu")
    fetches = set(re.findall(r"\btex((?:\.level|\.grad)?)\.(\w+)\.v4\.f32\.f32\s+\{.*?\}, \[(\w+),", ptx))
    shapes = {
        "1d": "line",
        "2d": "plane",
        "3d": "volume",
        "a1d": "lines",
        "a2d": "planes",
        "cube": "cube",
        "acube": "cubes",
    }
    expected = {(level, *shape) for level in ("", ".level", ".grad") for shape in shapes.items()}
    assert fetches == expected - {(".grad", "cube", "cube"), (".grad", "acube", "cubes")}  # which become levels
    assert re.search(r"tld4\.r\.2d.*\[gathered,", ptx)


def test_references_link_across_cuda_cpp_and_c_files(box):
    compile_host_files(box)
    cured(box, f"nvcc {OLD} -rdc=true -std=c++14 {DECLARATIONS} -o app")
    assert b"shared_by_files" in (box.work / "app").read_bytes()


def test_a_surface_element_of_another_size_is_refused(box):
    box.write("t.cu", "surface<void, 1> s;\n__global__ void k() { surf1Dwrite(float3(), s, 0); }\n")
    assert "1, 2, 4, 8 or 16 bytes" in cured(box, "nvcc -ptx t.cu", status=1).stderr


def test_a_variable_named_texture_calls_for_no_cure(box):
    box.write("t.cu", "int f() { return texture; }\n")
    assert not any("texture" in note for note in notes(cured(box, "nvcc -ptx t.cu", status=1)))


@pytest.mark.sampled
@pytest.mark.parametrize("program", ["intrinsics", "inline_ptx"])
def test_maskless_code_keeps_its_lock_step(each, program):
    ptx, result = ptx_of(each, f"-arch=sm_80 {STRICT} warp/{program}.cu")
    assert re.findall(r"^\.target.*", ptx, re.MULTILINE) == [".target sm_60"]
    assert set(re.findall(r"\b(?:shfl|vote)\.(\w+)", re.sub("//.*", "", ptx))) == {"sync"}
    assert "warning" not in result.stderr


def test_code_with_newer_instructions_that_needs_no_lock_step_gets_masks_alone(box):
    ptx, result = ptx_of(box, "-arch=sm_80 -DWITH_NEWER_INSTRUCTION warp/inline_ptx.cu")
    assert ".target sm_80" in ptx
    assert "warning" not in result.stderr


@pytest.mark.slow
def test_a_shuffle_that_would_go_wrong_without_lock_step_fails_the_build(box):
    box.write(
        "t.cu",
        'extern "C" __global__ void spin(int* p) { while (atomicAdd(p, 1) < 9) __nanosleep(1); *p = __shfl(*p, 0); }',
    )
    result = cured(box, "nvcc -arch=sm_80 -c t.cu", status=None)
    assert result.returncode != 0
    assert "spin shuffles or votes with no mask" in result.stderr
    assert not (box.work / "t.o").exists()


def test_relocatable_code_keeps_its_lock_step(box):
    assert ".target sm_60" in ptx_of(box, "-arch=sm_80 -rdc=true warp/intrinsics.cu")[0]


def test_a_new_target_gets_lock_step_only_when_listed_and_the_users_ptx_never(box):
    cured(box, "nvcc -arch=sm_80 -ptx warp/lock_step.cu -o own.ptx")
    box.policy("compat: [lock-step]")
    cured(box, "nvcc -arch=sm_80 -ptx warp/lock_step.cu -o listed.ptx")
    cured(box, "nvcc -arch=sm_80 -cubin own.ptx")
    assert ".target sm_60" in (box.work / "listed.ptx").read_text()
    assert ".target sm_80" in (box.work / "own.ptx").read_text()


@pytest.mark.sampled
def test_the_projects_own_functions_are_the_ones_called(each):
    ptx, _ = ptx_of(each, "-arch=sm_80 -std=c++11 warp/own_functions.cu")
    assert set(re.findall(r"atom\S*\.or\.b32.*, (\d+);", ptx)) == {"1", "2", "4", "8", "16", "32"}
    assert "call.uni" not in ptx
    assert re.findall(r"atom\S*\.add\.(f\d+)", ptx) == ["f32"]


@pytest.mark.parametrize(
    "arguments",
    [
        *SINGLE_FILES,
        "textures/binding.cu --default-stream per-thread",
        "textures/surfaces.cu -G",
        DECLARATIONS,
        f"{DECLARATIONS} -rdc=true",
        f"{DECLARATIONS} -dlto",
        "warp/own_functions.cu",
        "warp/intrinsics.cu -G",
        "warp/inline_ptx.cu -rdc=true",
        "warp/tuning.cu",
        "warp/inline_ptx.cu -DWITH_NEWER_INSTRUCTION",
    ],
)
def test_programs_are_right_on_a_gpu(gpu, arguments):
    if arguments.startswith(DECLARATIONS):
        compile_host_files(gpu)
    cured(gpu, f"nvcc -arch=native {arguments} -o app")
    assert gpu.run("./app").stdout == "right\n"


def test_listed_lock_step_is_right_on_a_gpu(gpu):
    gpu.policy("compat: [lock-step]")
    cured(gpu, "nvcc -arch=compute_75 warp/lock_step.cu -o app")
    assert gpu.run("./app").stdout == "right\n"


def test_the_driver_api_binds_a_cured_module_on_a_gpu(gpu):
    cured(gpu, "nvcc -ptx textures/driver_module.cu")
    cured(gpu, "nvcc -w textures/driver_module.cu -lcuda -o app")
    assert gpu.run("./app driver_module.ptx").stdout == "right\n"


def test_odd_calls_end_as_they_did_in_cuda_11_on_a_gpu(gpu):
    cured(gpu, "nvcc -arch=native textures/edges.cu -o app")
    assert gpu.run("./app").stdout == (LEGACY / "textures/edges.txt").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("program", [*SINGLE_FILES, "warp/lock_step.cu", "textures/edges.cu"])
def test_cuda_11_agrees_on_a_gpu(cuda11, program):
    cuda11.with_gpu().stock(f"-w -arch=compute_60 {program} -o app")
    assert cuda11.run("./app").stdout == (
        (LEGACY / "textures/edges.txt").read_text() if "edges" in program else "right\n"
    )


@pytest.mark.slow
@pytest.mark.parametrize("program", [*SINGLE_FILES, "warp/tuning.cu", "textures/edges.cu"])
def test_programs_build_without_a_gpu(each, program):
    assert "set compat: [" in cured(each, f"nvcc -arch=sm_80 {program} -o app").stderr
