"""`audit` on what real toolkits make, with cuobjdump as the oracle."""

import json
import re
import shutil
import struct
import zipapp
import zipfile

import pytest
from sandbox import PROGRAM, Sandbox, Toolkit, need, need_path, notes, toolkits

PTX = ".version 7.0\n.target sm_80\n.address_size 64\n.entry k() { ret; }\n"


def gencode(*targets):
    return " ".join(f"-gencode arch=compute_{target.split('_')[1]},code={target}" for target in targets)


def audit(box, arguments, status=0):
    """The report's files by name. The toolkit is not on PATH."""
    result = box.run(f"nvcc-shim audit --json {arguments}", status, env={"PATH": box.bin})
    return {file["file"]: file for file in json.loads(result.stdout)["files"]}


def dumped_images(box, name):
    tools = [toolkit.programs / "cuobjdump" for toolkit in [box.toolkit, *toolkits()]]
    tool = next((tool for tool in tools if tool.exists()), None) or need("cuobjdump")
    found = re.findall(r"Fatbin (\w+)(?: ir)? code:\s+=+\s+arch = sm_(\w+)", box.run([tool, "-all", name]).stdout)
    return {dict(elf="sm_", ptx="compute_", tile="compute_", nvvm="lto_")[kind] + arch for kind, arch in found}


def wheel(box, name, members):
    with zipfile.ZipFile(box.work / name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("pkg/__init__.py", "")
        for member in members:
            archive.write(box.work / member, f"pkg/{member}")


@pytest.mark.sampled
@pytest.mark.parametrize(
    "flags",
    ["-c -Xfatbin -compress-all", "-dc", *(pytest.param(flag, marks=pytest.mark.slow) for flag in ("-c", "-fatbin"))],
)
def test_images_are_those_that_cuobjdump_lists(each, flags):
    targets = {f"sm_{each.toolkit.lowest}", "compute_80"}
    if each.toolkit.version >= (12, 0):
        targets |= {"sm_90a", "compute_90a"}
    if each.toolkit.version >= (12, 9):
        targets |= {"sm_100f", "compute_100f", "sm_120a"}
    if flags == "-dc":
        targets.add("lto_80")
    each.stock(f"{flags} k.cu -o out {gencode(*sorted(targets))}")
    assert set(audit(each, "out")["out"]["images"]) == targets
    dumped = dumped_images(each, "out")
    assert dumped == targets or each.toolkit.version < (12, 8) and dumped < targets  # it lists no LTO code of 12.0


@pytest.mark.sampled
def test_bare_cubins_and_ptx(each):
    since = {"80": (11, 0), "90a": (12, 0), "100": (12, 8), "120a": (12, 8)}
    for arch in (arch for arch in since if each.toolkit.version >= since[arch]):
        each.stock(f"-ptx k.cu -arch=compute_{arch}")
        each.stock(f"-cubin k.ptx -arch=sm_{arch}")
        files = audit(each, "k.cubin k.ptx")
        assert (files["k.cubin"]["images"], files["k.ptx"]["images"]) == ([f"sm_{arch}"], [f"compute_{arch}"])


@pytest.mark.sampled
@pytest.mark.parametrize("flags", ["", "-Xfatbin -compress-all"])
def test_the_link_stub_for_the_default_target_serves_nothing(each, flags):
    each.stock(f"-c main.cu {gencode('sm_80')} {flags}")
    each.stock(f"main.o -o app {flags}")
    served = audit(each, "--require 7.5,8.0,8.6,9.0 app", 1)["app"]["serves"]
    assert served == {"7.5": "none", "8.0": "native", "8.6": "native", "9.0": "none"}


@pytest.mark.slow
def test_separate_compilation_is_judged_by_the_device_link(each):
    each.stock(f"-dc main.cu {gencode('sm_75', 'sm_80', 'compute_80')}")
    each.stock("-dlink main.o -arch=sm_80 -o link.o")
    each.stock("main.o -arch=sm_80 -o app")
    each.run("ar rc linked.a main.o link.o")
    files = audit(each, "--require 7.5,8.0,9.0 main.o app linked.a", 1)
    assert files["main.o"]["serves"] == {"7.5": "native", "8.0": "native", "9.0": "jit"}
    assert files["app"]["serves"] == files["linked.a"]["serves"] == {"7.5": "none", "8.0": "native", "9.0": "jit"}


@pytest.mark.slow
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


def test_no_device_code_fails_a_requirement(bare):
    assert "no device code" in bare.run("nvcc-shim audit /bin/sh").stdout
    assert "no device code at all" in bare.run("nvcc-shim audit --require 8.0 /bin/sh", 1).stderr


def test_the_requirement_comes_from_the_policy_unless_it_is_given(bare):
    bare.write("k.ptx", PTX)
    bare.policy("targets: {require: [7.5]}")
    assert notes(bare.run("nvcc-shim audit k.ptx", 1)) == ["k.ptx: no code for 7.5"]
    bare.run("nvcc-shim audit --set targets.require=8.6 k.ptx")
    bare.policy("targets: {require: [7.5")
    assert "policy.yaml" in bare.run("nvcc-shim audit k.ptx", 2).stderr
    bare.run("nvcc-shim audit --require 8.6 k.ptx")


def test_no_jit_demands_a_cubin(box):
    box.stock("-fatbin k.cu -arch=sm_80")
    box.run("nvcc-shim audit --require 8.6,9.0 k.fatbin")
    box.run("nvcc-shim audit --no-jit --require 8.6,8.0+PTX k.fatbin")
    failed = box.run("nvcc-shim audit --no-jit --require 8.6,9.0 k.fatbin", 1)
    assert notes(failed) == ["k.fatbin: no cubin, only PTX, for 9.0 in 1 of 1 fat binaries"]


@pytest.mark.slow
def test_truncated_files_of_each_kind(box):
    box.stock("-c k.cu -arch=sm_80 -lineinfo --keep")
    box.stock("-c main.cu -arch=sm_80")
    box.run("g++ -r k.o main.o -o both.o")
    box.run("ar rcs whole.a k.o main.o")
    names = ["k.ptx", "k.sm_80.cubin", "k.fatbin", "both.o", "whole.a"]
    box.run(["nvcc-shim", "audit", "--require", "8.0", *names])
    library = (box.work / "whole.a").read_bytes()
    cuts = {"between.a": library[: library.rindex(b"main.o/")]}
    for name in names:
        whole = (box.work / name).read_bytes()
        cuts |= {f"{size}.{name}": whole[:size] for size in (3, len(whole) * 3 // 4, len(whole) - 9)}
    for name, content in cuts.items():
        box.write(f"cut/{name}", content)
    report = json.loads(box.run("nvcc-shim audit --json cut", 2).stdout)
    assert {file["file"] for file in report["unreadable"]} == {f"cut/{name}" for name in cuts}


def pack_deb(box, compression):
    box.write("tree/DEBIAN/control", "Package: p\nVersion: 1\nArchitecture: all\nMaintainer: m\nDescription: d\n")
    box.run([need("dpkg-deb"), f"-Z{compression}", "--build", "tree", "package"])


def pack_rpm(box, payload):
    tags = "Name: p\nVersion: 1\nRelease: 1\nSummary: s\nLicense: MIT\n%description\nd"
    box.write("p.spec", f"{tags}\n%install\ncp -a '{box.work}/tree/usr' %{{buildroot}}\n%files\n/usr/*\n")
    settings = [f"_topdir {box.work}", "_rpmfilename ../package", f"_binary_payload {payload}", "__os_install_post :"]
    box.run([need("rpmbuild"), "-bb", *(f"--define={setting}" for setting in settings), "p.spec"])


def pack_tar(box, compressor):
    box.run(["tar", "-C", "tree", "--format=pax", "-I", need(compressor), "-cf", "package", "usr"])


@pytest.mark.parametrize(
    ("pack", "way"),
    [
        *((pack_deb, compression) for compression in ("xz", "zstd", "none")),
        *((pack_rpm, payload) for payload in ("w9.gzdio", "w3.zstdio")),
        *((pack_tar, compressor) for compressor in ("zstd", "gzip", "xz", "bzip2")),
    ],
)
def test_packages_are_read_whole_or_refused(bare, pack, way):
    kernel = bare.write("tree/usr/lib/é.ptx", PTX)
    kernel.with_name("z.o").symlink_to(kernel.name)
    bare.write("tree/usr/doc/README", "text")
    bare.run("gzip tree/usr/doc/README")
    pack(bare, way)
    assert notes(bare.run("nvcc-shim audit --require 7.5 package", 1)) == ["package/usr/lib/é.ptx: no code for 7.5"]
    bare.run("nvcc-shim audit --require 8.0 package")
    bare.write("package", (bare.work / "package").read_bytes()[:-4])
    assert "truncated" in bare.run("nvcc-shim audit --require 8.0 package", 2).stderr


@pytest.mark.parametrize(
    ("tool", "command"),
    [
        ("pzstd", "tar c k.ptx | pzstd"),
        ("xz", "tar c k.ptx | xz --format=lzma -1"),
        ("tar", "tar c --format=v7 k.ptx"),
    ],
)
def test_archives_of_real_tools_are_found_by_their_content(bare, tool, command):
    need(tool)
    bare.write("k.ptx", PTX)
    bare.run(["sh", "-c", f"mkdir d && ({command}) > d/p"])
    wheel(bare, "d/w.whl", ["d/p"])
    assert list(audit(bare, "d")) == ["d/p/k.ptx", "d/w.whl/pkg/d/p/k.ptx"]


def test_a_zip64_file_after_a_program(bare, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 0)
    bare.write("k.ptx", PTX)
    wheel(bare, "w.whl", ["k.ptx"])
    bare.run(["sh", "-c", "mkdir d && cat /bin/sh w.whl > d/app"])
    assert list(audit(bare, "d")) == ["d/app/pkg/k.ptx"]


def test_a_zipapp_is_read_and_an_installer_is_refused(bare):
    bare.write("app/k.ptx", PTX)
    bare.write("d/setup.run", "#!/bin/sh\nexit\n")
    zipapp.create_archive(bare.work / "app", bare.work / "d/app", "/usr/bin/env python3", main="a:b")
    assert list(audit(bare, "d")) == ["d/app/k.ptx"]
    bare.run(["sh", "-c", "tar cz app >> d/setup.run"])
    assert "d/setup.run: it carries an archive" in bare.run("nvcc-shim audit d", 2).stderr


def test_a_wheel_keeps_names_that_are_not_ascii(bare):
    bare.write("é.ptx", PTX)
    wheel(bare, "w.whl", ["é.ptx"])
    assert list(audit(bare, "w.whl")) == ["w.whl/pkg/é.ptx"]


def test_a_damaged_hip_bundle_is_refused(bare):
    bare.write("gfx.hipfb", "__CLANG_OFFLOAD_BUNDLE__")
    bare.write("k.hip", 'extern "C" int hipLaunchKernel(...);\n__attribute__((device)) int x;\n')
    include = "-Xclang -fcuda-include-gpubinary -Xclang gfx.hipfb"
    bare.run(f"{need('clang++')} -c -nogpuinc -nogpulib --cuda-host-only {include} k.hip")
    bare.write("k.ptx", PTX)
    assert "HIP" in bare.run("nvcc-shim audit --require 8.0 k.ptx k.o", 2).stderr


@pytest.fixture
def newest(tmp_path):
    return Sandbox(tmp_path, Toolkit.at(need_path("TEST_WHEEL_NVCC")))


@pytest.mark.slow
@pytest.mark.parametrize("flags", ["", "-lineinfo -Xptxas -O1"])
def test_concatenated_images(newest, flags):
    targets = {"sm_80", "sm_90a", "sm_100f", "sm_120", "compute_80", "compute_90"}
    newest.stock(f"-c --concat k.cu {gencode(*targets)} {flags}")
    assert set(audit(newest, "k.o")["k.o"]["images"]) == targets == dumped_images(newest, "k.o")
    newest.write("host.cu", "int main() {}\n")
    newest.stock(f"-fatbin --concat host.cu {gencode(*targets)} {flags}")
    assert audit(newest, "host.fatbin")["host.fatbin"]["images"] == []


@pytest.mark.slow
def test_tile_kernels_count_and_their_placeholder_does_not(newest):
    newest.write("tile.cu", "__tile_global__ void t(float* x) { *x = 1; }\n")
    newest.stock(f"-c -std=c++20 --enable-tile tile.cu k.cu {gencode('sm_75', 'sm_80', 'compute_90')}")
    files = audit(newest, "--require 7.5,8.0,12.0 tile.o k.o", 1)
    assert files["tile.o"]["serves"] == {"7.5": "none", "8.0": "native", "12.0": "jit"}
    assert files["k.o"]["serves"] == {"7.5": "native", "8.0": "native", "12.0": "jit"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "an argument is missing"),
        ("--require '' x", "is empty"),
        ("--require 8.x x", "'8.x' is not a GPU target"),
        ("--no-jit x", "--no-jit needs GPUs"),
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


@pytest.mark.slow
def test_a_wheel_with_more_members_than_plain_zip_counts(bare):
    with zipfile.ZipFile(bare.work / "big.whl", "w") as archive:
        for number in range(0x10001):
            archive.writestr(str(number), "")
        with archive.open("k.ptx", "w", force_zip64=True) as member:
            member.write(b".version 8.0\n.target sm_80\n")
    assert audit(bare, "big.whl")["big.whl/k.ptx"]["images"] == ["compute_80"]


@pytest.mark.parametrize("name", ["cublas", "cudnn_cnn"])
def test_nvidias_libraries_that_pick_kernels_by_gpu_pass(box, name):
    libraries = sorted(box.toolkit.nvcc.parents[1].glob(f"lib*/lib{name}.so.*")) or pytest.skip(f"needs lib{name}")
    box.run(["nvcc-shim", "audit", "--require", "7.5,8.0,8.6,8.9,9.0", libraries[0]])
