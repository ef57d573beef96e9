"""`audit` on what real toolkits make, with cuobjdump as the oracle."""

import json
import re
import shutil
import struct
import zipfile

import pytest
from sandbox import PROGRAM, need, notes, toolkits


def gencode(*targets):
    return " ".join(f"-gencode arch=compute_{target.split('_')[1]},code={target}" for target in targets)


def audit(box, arguments, status=0):
    """The report's files by name. The toolkit is not on PATH."""
    result = box.run(f"nvcc-shim audit --json {arguments}", status, env={"PATH": box.bin})
    return {file["file"]: file for file in json.loads(result.stdout)["files"]}


def dumped_images(box, name):
    tools = [toolkit.programs / "cuobjdump" for toolkit in [box.toolkit, *toolkits()]]
    tool = next((tool for tool in tools if tool.exists()), None) or need("cuobjdump")
    found = re.findall(r"Fatbin (\w+) code:\n=+\narch = sm_(\w+)", box.run([tool, "-all", name]).stdout)
    return {dict(elf="sm_", ptx="compute_", nvvm="lto_")[kind] + arch for kind, arch in found}


def wheel(box, name, members):
    with zipfile.ZipFile(box.work / name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("pkg/__init__.py", "")
        for member in members:
            archive.write(box.work / member, f"pkg/{member}")


@pytest.mark.parametrize("flags", ["-c", "-c -Xfatbin -compress-all", "-dc", "-fatbin"])
def test_images_are_those_that_cuobjdump_lists(each, flags):
    targets = {f"sm_{each.toolkit.lowest}", "compute_80", "sm_90a", "compute_90a"}
    if each.toolkit.version >= (12, 9):
        targets |= {"sm_100f", "compute_100f", "sm_120a"}
    if flags == "-dc":
        targets.add("lto_80")
    each.stock(f"{flags} k.cu -o out {gencode(*sorted(targets))}")
    assert set(audit(each, "out")["out"]["images"]) == targets
    dumped = dumped_images(each, "out")
    assert dumped == targets or each.toolkit.version < (12, 8) and dumped < targets  # it lists no LTO code of 12.0


def test_bare_cubins_and_ptx(each):
    for arch in ["80", "90a"] + ["100", "120a"] * (each.toolkit.version >= (12, 8)):
        each.stock(f"-ptx k.cu -arch=compute_{arch}")
        each.stock(f"-cubin k.ptx -arch=sm_{arch}")
        files = audit(each, "k.cubin k.ptx")
        assert (files["k.cubin"]["images"], files["k.ptx"]["images"]) == ([f"sm_{arch}"], [f"compute_{arch}"])


@pytest.mark.parametrize("flags", ["", "-Xfatbin -compress-all"])
def test_the_link_stub_for_the_default_target_serves_nothing(each, flags):
    each.stock(f"-c main.cu {gencode('sm_80')} {flags}")
    each.stock(f"main.o -o app {flags}")
    served = audit(each, "--require 7.5,8.0,8.6,9.0 app", 1)["app"]["serves"]
    assert served == {"7.5": "none", "8.0": "native", "8.6": "native", "9.0": "none"}


def test_separate_compilation_is_judged_by_the_device_link(each):
    each.stock(f"-dc main.cu {gencode('sm_75', 'sm_80', 'compute_80')}")
    each.stock("-dlink main.o -arch=sm_80 -o link.o")
    each.stock("main.o -arch=sm_80 -o app")
    each.run("ar rc linked.a main.o link.o")
    files = audit(each, "--require 7.5,8.0,9.0 main.o app linked.a", 1)
    assert files["main.o"]["serves"] == {"7.5": "native", "8.0": "native", "9.0": "jit"}
    assert files["app"]["serves"] == files["linked.a"]["serves"] == {"7.5": "none", "8.0": "native", "9.0": "jit"}


def test_libraries_wheels_and_directories(box):
    """As in Apex: one extension has no code for 7.5."""
    box.write("hopper.cu", "__global__ void h() {}\n")
    for source, targets in ("k", ["sm_75", "sm_80", "sm_90"]), ("main", ["sm_80", "sm_90"]), ("hopper", ["sm_90a"]):
        box.stock(f"-c -Xcompiler -fPIC {source}.cu {gencode(*targets)}")
    box.run("g++ -shared -s k.o hopper.o -o sound.so")
    box.run("g++ -shared main.o -o stale.so")
    box.run("g++ -shared k.o main.o -o mixed.so")

    wheel(box, "sound.whl", ["sound.so"])
    passed = box.run("nvcc-shim audit --require 7.5,8.6,9.0 sound.whl")
    assert re.search(r"sound.whl/pkg/sound.so +partial +partial +native", passed.stdout)
    assert "only some kernels serve 7.5, 8.6" in passed.stderr
    box.run("nvcc-shim audit --require 7.5 --partial fail sound.whl", 1)

    wheel(box, "apex.whl", ["sound.so", "stale.so"])
    failed = box.run("nvcc-shim audit --require '7.5;8.0' --partial allow apex.whl", 1)
    assert notes(failed) == ["apex.whl/pkg/stale.so: no code for 7.5"]
    shutil.unpack_archive(box.work / "apex.whl", box.work / "site é", "zip")
    files = audit(box, "--require sm_75 'site é'", 1)
    assert {name: file["missing"] for name, file in files.items()} == {
        "site é/pkg/sound.so": [],
        "site é/pkg/stale.so": ["7.5"],
    }
    assert not list((box.root / "tmp").iterdir())

    assert "no code for 7.5 in 1 of 2 fat binaries" in box.run("nvcc-shim audit --require 7.5 mixed.so", 1).stderr
    box.run("nvcc-shim audit --require 7.5 --partial allow mixed.so")
    box.run("ar rc fat.a k.o main.o")
    box.run("ar rcT thin.a k.o main.o")
    box.run("ar rcT nested.a fat.a")
    for library, member in ("fat.a", "main.o"), ("thin.a", "main.o"), ("nested.a", "fat.a"):
        assert f"1 of 2 fat binaries ({member})" in box.run(f"nvcc-shim audit --require 7.5 {library}", 1).stderr

    box.run("objcopy --only-keep-debug mixed.so mixed.debug")
    assert audit(box, "mixed.debug")["mixed.debug"]["images"] == []


def test_lists_that_need_ptx_or_the_toolkit(box):
    box.stock(f"-fatbin k.cu -o ptx.fatbin -arch=compute_{box.toolkit.lowest}")
    box.stock(f"-fatbin k.cu -o cubin.fatbin {gencode('sm_90')}")
    box.run("nvcc-shim audit --require all --require 9.0+PTX ptx.fatbin")
    box.run("nvcc-shim audit --require all-major cubin.fatbin", 1)
    assert notes(box.run("nvcc-shim audit --require 9.0+PTX cubin.fatbin", 1)) == ["cubin.fatbin: no code for 9.0+PTX"]


def test_bad_files_are_named_and_the_rest_is_read(box):
    box.stock("-c k.cu -arch=sm_80")
    box.write("cut.o", (box.work / "k.o").read_bytes()[:2000])
    box.write("notes.txt", PROGRAM)
    result = box.run("nvcc-shim audit --require 8.0 cut.o notes.txt gone.o k.o", 2)
    assert [note.split(": ")[0] for note in notes(result)] == ["cut.o", "notes.txt", "gone.o"]
    assert "truncated" in notes(result)[0]
    assert re.search(r"^k.o +native", result.stdout, re.MULTILINE)
    report = json.loads(box.run("nvcc-shim --json audit cut.o k.o", 2).stdout)
    assert [file["file"] for file in report["unreadable"] + report["files"]] == ["cut.o", "k.o"]


def test_host_lto_does_not_pass_for_no_device_code(box):
    box.stock("-c k.cu -Xcompiler -flto")
    assert "host LTO hides" in box.run("nvcc-shim audit k.o", 2).stderr


def test_no_device_code_fails_a_requirement_even_with_a_broken_policy(bare):
    bare.policy("nonsense: [")
    assert "no device code" in bare.run("nvcc-shim audit /bin/sh").stdout
    assert "no device code at all" in bare.run("nvcc-shim audit --require 8.0 /bin/sh", 1).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "an argument is missing"),
        ("--require '' x", "is empty"),
        ("--require 8.x x", "'8.x' is not a GPU target"),
        ("--partial maybe x", "choose auto, allow or fail"),
    ],
)
def test_bad_arguments(bare, arguments, message):
    assert message in bare.run(f"nvcc-shim audit {arguments}", 2).stderr


def test_a_zip_bomb_is_refused_by_its_directory(bare):
    with zipfile.ZipFile(bare.work / "bomb.whl", "w") as archive:
        for number in range(9):
            archive.writestr(f"{number}.so", b"x" * 77)
    honest = (bare.work / "bomb.whl").read_bytes()
    bare.write("bomb.whl", honest.replace(struct.pack("<II", 77, 77), struct.pack("<II", 77, 0xF0000000)))
    assert "unpacks to more than 32 GiB" in bare.run("nvcc-shim audit bomb.whl", 2).stderr


def test_a_wheel_with_more_members_than_plain_zip_counts(bare):
    with zipfile.ZipFile(bare.work / "big.whl", "w") as archive:
        for number in range(0x10001):
            archive.writestr(str(number), "")
        with archive.open("k.ptx", "w", force_zip64=True) as member:
            member.write(b".version 8.0\n.target sm_80\n")
    assert audit(bare, "big.whl")["big.whl/k.ptx"]["images"] == ["compute_80"]


def test_cublas_passes(box):
    libraries = sorted(box.toolkit.nvcc.parents[1].glob("lib*/libcublas.so.*")) or pytest.skip("needs cuBLAS")
    box.run(["nvcc-shim", "audit", "--require", "7.5,8.0,8.6,8.9,9.0", libraries[0]])
