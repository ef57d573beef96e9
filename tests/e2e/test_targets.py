"""Target migration, judged by the real nvcc."""

import json
import random
import re

import pytest
from sandbox import images, notes

STALE = "-gencode arch=compute_35,code=sm_35 -gencode arch=compute_70,code=sm_70 -gencode arch=compute_80,code=sm_80"
ARCHS = "35 50 52 60 61 70 72 75 80 86 87 89 90 90a 100 100a 100f 101 103 110a 120 120f 121 130".split()  # noqa: SIM905
POLICIES = ["", "targets: {ptx: highest}", "targets: {require: 8.6, compact: true}", "targets: {unsupported: drop}"]


def random_targets(dice):
    words = [f"-arch={dice.choice(['sm', 'compute'])}_{dice.choice(ARCHS)}"] if dice.random() < 0.4 else []
    for arch in dice.sample(ARCHS, dice.randint(1, 3)):
        code = dice.choice([f"sm_{arch}", f"compute_{arch}", f"[sm_{arch},compute_{arch}]"])
        source = "35" if code.startswith("sm") and arch.isdigit() and dice.random() < 0.2 else arch
        words.append(f"-gencode arch=compute_{source},code={code}")
    return " ".join(words)


def check_random_lists(box, count, option):
    dice = random.Random(2026)
    built = 0
    for _ in range(count):
        box.policy(dice.choice(POLICIES))
        result = box.run(f"nvcc {option} k.cu {random_targets(dice)}", status=None)
        assert result.returncode == 0 or "no target is left" in result.stderr, (result.args, result.stderr)
        built += result.returncode == 0
    assert built > count * 0.7


@pytest.mark.slow
def test_nvcc_accepts_what_becomes_of_random_lists(each):
    check_random_lists(each, 80, "--dryrun -c")


@pytest.mark.sampled
@pytest.mark.parametrize("count", [4, pytest.param(60, marks=pytest.mark.slow)])
def test_ptxas_accepts_it_too(each, count):
    check_random_lists(each, count, "-fatbin")


@pytest.mark.slow
def test_a_stale_separable_build_compiles_links_and_runs(cuda13):
    box = cuda13
    assert "Unsupported gpu architecture" in box.stock(f"-dc k.cu {STALE}", status=1).stderr
    box.write("targets.rsp", STALE)
    result = box.run(f"nvcc -dc k.cu {STALE}")
    targets, era = notes(result)
    assert targets.startswith("targets 3.5 7.0 8.0 -> 7.5 8.0:") and "written for CUDA 11.8 or earlier," in era
    box.run("nvcc -dc main.cu --options-file targets.rsp")
    box.run("nvcc -dlink k.o main.o -o link.o", env={"NVCC_APPEND_FLAGS": STALE})
    box.run(f"nvcc k.o main.o link.o -o app -nodlink {STALE}")
    box.run("./app")
    # Each cubin records the ptxas or nvlink call that made it.
    assert set(re.findall(rb"-arch (sm_\d+)", (box.work / "link.o").read_bytes())) == {b"sm_75", b"sm_80"}
    assert (box.work / "targets.rsp").read_text() == STALE


def test_cuobjdump_finds_the_migrated_code(cuda12):
    cuobjdump = cuda12.toolkit.nvcc.with_name("cuobjdump")
    if not cuobjdump.exists():
        pytest.skip("needs cuobjdump")
    cuda12.run("nvcc -c k.cu -arch=sm_35 -gencode arch=compute_37,code=sm_80")
    listing = cuda12.run([cuobjdump, "--list-elf", "--list-ptx", "k.o"]).stdout
    assert sorted(re.findall(r"sm_\d+\.\w+", listing)) == ["sm_50.cubin", "sm_50.ptx", "sm_80.cubin"]


@pytest.mark.sampled
@pytest.mark.parametrize(
    "call",
    ["-cubin k.cu -arch=sm_35", "-ptx k.cu -arch=compute_35", "-E k.cu -arch=sm_35", "-c h.cpp -arch=sm_35",
     "-dc k.cu -dlto -arch=sm_35", "-c k.cu -arch=compute_35 -code=sm_35,sm_80", "-optix-ir k.cu -arch=sm_35",
     "-cubin k.cu -code=sm_13", "-ptx k.cu -arch compute_10"],
)  # fmt: skip
def test_each_kind_of_output_is_cured(box, call):
    box.write("h.cpp", "int h;\n")
    box.stock(f"--dryrun {call}", status=1)
    box.run(f"nvcc {call} -o out")
    assert (box.work / "out").stat().st_size > 0


@pytest.mark.parametrize(
    "targets", ["-arch sm_20", "-arch=sm_11 -code=sm_11", "-arch=compute_13 -code=compute_13,sm_21", "-code sm_30"]
)
def test_the_oldest_spellings_build_the_lowest_target(each, targets):
    lowest = min(int(gpu) for gpu in re.findall(r"sm_(\d+)", each.stock("--list-gpu-code").stdout))
    assert images(each.run(f"nvcc --dryrun -c k.cu {targets}").stderr) == {f"sm_{lowest}", f"compute_{lowest}"}


@pytest.mark.parametrize(("folder", "spelling"), [("a\\b", "a\\b/x.rsp"), ("a,b", '"a,b/x.rsp"')])
def test_an_options_file_is_found_as_nvcc_finds_it(each, folder, spelling):
    each.write(f"{folder}/x.rsp", "-arch=sm_20")
    assert "sm_20" in each.stock(["--dryrun", "-c", "k.cu", "-optf", spelling], status=1).stderr
    assert images(each.run(["nvcc", "--dryrun", "-c", "k.cu", "-optf", spelling]).stderr)


def test_a_long_options_file_stays_off_the_command_line(box):
    objects = " ".join(f"-L/some/long/directory/{number}" for number in range(2000))
    box.write("long.rsp", f"{objects} -arch=sm_35")
    assert len(json.dumps(box.explain("-c k.cu -optf long.rsp")["argv"])) < len(objects) / 10
    lowest = box.toolkit.lowest
    assert images(box.run("nvcc --dryrun -c k.cu -optf long.rsp").stderr) == {f"sm_{lowest}", f"compute_{lowest}"}


@pytest.mark.parametrize(
    ("options", "answer"),
    [("'7.0 8.0 9.0+PTX'", "7.5;8.0;9.0+PTX"), ("--format cmake 7.0+PTX 8.6", "75;86-real"),
     ("--format nvte 7.5,8.0", "75;80"), ("--format cupy 6.0 8.0", "arch=compute_80,code=sm_80"),
     ("--set targets.ptx=highest 8.0 9.0", "8.0;9.0+PTX"), ("--set targets.native=8.9 local", "8.9"),
     ("--format cmake '80-real;90'", "80-real;90"), ("--format cmake '70;80'", "75;80"),
     ("'80-real;90'", "8.0;9.0+PTX"),
     ("Volta Ampere", "7.5+PTX;8.0;8.6+PTX"), ("8.6 8.8", "8.6+PTX"), ("--format nvte 10.3 12.1a", "100;120"),
     ("--format paddle 7.0 8.0 9.0a 12.1+PTX", "7.5;8.0;9.0;12.1"), ("gfx90a:xnack+ gfx1030", "gfx90a:xnack+;gfx1030"),
     ("--format hip --set targets.require=gfx906 8.0 gfx1030", "gfx1030,gfx906")],
)  # fmt: skip
def test_the_targets_command_fits_a_list(cuda13, options, answer):
    assert cuda13.run(f"nvcc-shim targets {options}", env={"CUDA_VISIBLE_DEVICES": ""}).stdout == answer + "\n"


def test_a_list_for_transformer_engine_tells_only_of_real_losses(cuda13):
    assert cuda13.run("nvcc-shim targets --format nvte 10.0 10.3 12.0 12.1").stderr == ""
    assert "later GPUs" in cuda13.run("nvcc-shim targets --format nvte 9.0+PTX").stderr
    assert cuda13.run("nvcc-shim targets --policy transformer-engine --format nvte 8.0 9.0").stderr == ""


def test_all_targets_are_those_of_nvcc(each):
    gencodes = each.run("nvcc-shim targets --format gencode all").stdout
    assert images(each.stock(f"--dryrun -c k.cu {gencodes}").stderr) == images(
        each.stock("--dryrun -c k.cu -arch=all").stderr
    )
