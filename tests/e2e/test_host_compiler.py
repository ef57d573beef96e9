"""host.compiler, with a real GCC 16 and the toolkit's own limits."""

import re
import shutil
from pathlib import Path

import pytest
from building import Build, build_with_cmake, cmake_of
from sandbox import need, need_path, notes


def host_of(dry_run):
    return re.search(r"#\$ (\S+) .*-c -x c\+\+", dry_run.stderr)[1].replace('"', "")


def gcc16_by_default(box):
    """As on a rolling distro."""
    if box.toolkit.version >= (13, 4):
        pytest.skip("this toolkit accepts GCC 16")
    gxx = need_path("TEST_GXX16")
    for name, driver in {"gcc": "gcc", "cc": "gcc", "g++": "g++", "c++": "g++"}.items():
        (box.bin / name).symlink_to(gxx.with_name(gxx.name.replace("g++", driver)))


def posing_as(box, name, macro, major):
    """A real compiler that claims another release, for those that cannot be installed."""
    real = need("clang++" if "clang" in macro else "g++")
    return box.script(name, f'exec {real} -w -U{macro} -D{macro}={major} "$@"')


@pytest.mark.slow
def test_a_default_that_is_too_new_gives_way(box):
    gcc16_by_default(box)
    assert "unsupported GNU version" in box.stock("-c k.cu", status=1).stderr
    (note,) = notes(box.run("nvcc k.cu main.cu -o app -arch=sm_80"))
    assert re.search(r"GCC 16 .* -> GCC \d+ .* accepts GCC up to \d+ .*libstdc\+\+", note)
    box.run("./app")


@pytest.mark.slow
@pytest.mark.parametrize("release", ["system", *(pytest.param(one, marks=pytest.mark.slow) for one in ("old", "new"))])
def test_cmake_links_with_the_libstdcxx_of_a_default_that_is_too_new(box, release):
    gcc16_by_default(box)
    build = Build(box, "run")
    with (box.work / "sources/main.cpp").open("a") as source:  # from GCC 13 on, it needs a new symbol
        source.write("#include <iostream>\n")
    box.env["LDFLAGS"] = f"-Wl,-rpath,{need_path('TEST_GXX16').parents[1]}/lib"
    build_with_cmake(build, "cmake", cmake_of(release))


@pytest.mark.slow
def test_allowing_an_unsupported_compiler_does_not_save_one_that_fails(cuda13):
    if cuda13.toolkit.version != (13, 0):
        pytest.skip("GCC 16 is known to fail on CUDA 13.0")
    gcc16_by_default(cuda13)
    assert notes(cuda13.run("nvcc -c k.cu -allow-unsupported-compiler"))


def test_pytorch_is_told_not_to_refuse_the_compiler_that_nvcc_will_not_get(box):
    question = ["sh", "-c", "echo $TORCH_DONT_CHECK_COMPILER_ABI"]
    assert box.run(["nvcc-shim", "run", "--", *question]).stdout == "\n"
    gcc16_by_default(box)
    assert box.run(["nvcc-shim", "run", "--", *question]).stdout == "1\n"
    assert box.run(["nvcc-shim", "run", "--set", "host.compiler=keep", "--", *question]).stdout == "\n"


def limit_of(box, family):
    gxx = posing_as(box, "future/g++", "__GNUC__", 99)
    (note,) = notes(box.run(f"nvcc --dryrun -c k.cu -arch=sm_80 -ccbin {gxx}"))
    return int(re.search(rf"{family} up to (\d+)", note)[1])


@pytest.mark.sampled
@pytest.mark.parametrize(("family", "macro"), [("GCC", "__GNUC__"), ("Clang", "__clang_major__")])
def test_the_limit_is_the_one_that_the_toolkit_enforces(each, family, macro):
    limit = limit_of(each, family)
    for major, is_refused in ((limit, False), (limit + 1, True)):
        compiler = posing_as(each, f"v{major}/{'g++' if family == 'GCC' else 'clang++'}", macro, major)
        call = f"-E k.cu -o k.ii -arch=sm_80 -ccbin {compiler}"
        assert ("-- unsupported" in each.stock(call, status=None).stderr) == is_refused
        assert bool(notes(each.run(f"nvcc --dryrun {call}"))) == is_refused


@pytest.mark.sampled
@pytest.mark.parametrize(
    "name", ["g++-{}", "g++{}", "cuda-g++", "x86_64-redhat-linux-g++-{}", "x86_64-conda-linux-gnu-g++"]
)
def test_the_newest_accepted_is_found_under_each_distros_name(cuda13, name):
    limit = limit_of(cuda13, "GCC")
    best = posing_as(cuda13, "more/" + name.format(limit), "__GNUC__", limit)
    posing_as(cuda13, f"more/g++-{limit + 1}", "__GNUC__", limit + 1)
    cuda13.env["PATH"] += f":{best.parent}"
    assert host_of(cuda13.run("nvcc --dryrun -c k.cu -ccbin future/g++")) == str(best)


def test_a_clang_that_is_too_new_gives_way_to_a_clang(box):
    clang = posing_as(box, "future/clang++", "__clang_major__", 99)
    assert "clang" in Path(host_of(box.run(f"nvcc --dryrun -c k.cu -ccbin {clang}"))).name


def test_condas_activation_is_overruled_without_a_warning(box):
    gxx = posing_as(box, "future/x86_64-conda-linux-gnu-c++", "__GNUC__", 99)
    result = box.run("nvcc --dryrun -c k.cu", env={"NVCC_PREPEND_FLAGS": f" -ccbin={gxx}"})
    assert host_of(result) != str(gxx)
    assert "redefinition" not in result.stderr


def test_with_no_accepted_compiler_it_says_what_would_do_and_what_it_found(box):
    # No installed compiler generates code for this processor.
    real = posing_as(box, "future/g++", "__GNUC__", 99)
    cross = box.script(
        "cross/riscv64-linux-gnu-g++", f'test "$1" = -dumpmachine && exec echo riscv64-linux-gnu\nexec {real} "$@"'
    )
    (message,) = notes(box.run(f"nvcc -c k.cu -ccbin {cross}", status=2))
    assert re.search(
        r"accepts GCC up to \d+ or Clang up to \d+; the build uses GCC 99 .*found were: .*GCC \d+", message
    )


def test_keep_leaves_the_refusal_to_nvcc(box):
    gcc16_by_default(box)
    box.policy("host: {compiler: keep}")
    assert "unsupported GNU version" in box.run("nvcc -c k.cu", status=1).stderr


def test_a_machine_whose_only_compiler_has_a_versioned_name(cuda13):
    tools = cuda13.script("tools/g++-12", f'PATH=/usr/bin:/bin exec {need("g++")} "$@"').parent
    cuda13.env["PATH"] = f"{cuda13.bin}:{cuda13.toolkit.nvcc.parent}:{tools}"
    assert "gcc: No such file" in cuda13.stock("-c k.cu", status=1).stderr
    (note,) = notes(cuda13.run("nvcc --dryrun -c k.cu"))
    assert re.search(r"host compiler gcc -> GCC \d+ .* it is not installed", note)


def test_a_call_with_no_cuda_source_keeps_a_compiler_that_is_too_new(box):
    gcc16_by_default(box)
    box.write("h.cpp", "static_assert(__GNUC__ == 16);\nint main() {}\n")
    assert notes(box.run("nvcc h.cpp -o app -arch=sm_80")) == []


@pytest.mark.parametrize("chooser", ["profile", "script"])
def test_a_toolkit_that_chooses_its_own_compiler_keeps_it(cuda13, chooser):
    box, programs = cuda13, cuda13.toolkit.programs
    posing_as(box, box.bin / "gcc", "__GNUC__", 99)
    own = posing_as(box, "own/gcc", "__GNUC__", 9)
    if chooser == "script":
        box.script("kit/bin/nvcc", f'exec {programs}/nvcc -ccbin {own} "$@"')
    else:
        profile = (programs / "nvcc.profile").read_text().replace("$(_HERE_)", str(programs))
        box.write("kit/bin/nvcc.profile", f"{profile}\ncompiler-bindir = {own.parent}\n")
        shutil.copy(programs / "nvcc", box.work / "kit/bin")
    result = box.run("nvcc --dryrun -c k.cu", env={"NVCC_SHIM_TOOLKIT": "kit"})
    assert (host_of(result), notes(result)) == (str(own), [])
