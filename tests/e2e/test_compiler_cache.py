"""Real compiler caches behind the shim and in front of it: hits where they are right, and never a stale object."""

import json
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest
from sandbox import need, notes, toolkits
from scheduled import TWO_TARGETS, wait_until

# Each name is seen by the host compiler alone, and so not by a cache that goes by `nvcc -E`.
NAMED = '#ifndef __CUDA_ARCH__\nextern "C" void NAME() {}\n#endif\n'
COMPILE = "nvcc -c n.cu -o n.o -arch=sm_80"


def install(box, program):
    named = os.environ.get(f"TEST_{program.upper()}")
    (box.bin / program).symlink_to(named if named and Path(named).exists() else need(program))
    box.write("n.cu", NAMED)
    return box


@pytest.fixture
def front(box):
    return install(box, "ccache")


@pytest.fixture
def ccache(front):
    front.policy("launcher: ccache")
    return front


@pytest.fixture
def sccache(box):
    install(box, "sccache").policy("launcher: sccache")
    box.env |= {"SCCACHE_SERVER_PORT": str(free_port()), "SCCACHE_IDLE_TIMEOUT": "120"}
    yield box
    box.run("sccache --stop-server", status=None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def statistics(box):
    return {name: int(count) for name, count in map(str.split, box.run("ccache --print-stats").stdout.splitlines())}


def hits(box):
    counts = statistics(box)
    return counts["direct_cache_hit"] + counts["preprocessed_cache_hit"]


def symbols(box):
    return box.run("nm n.o").stdout.split()


def is_relocatable(box):
    return "relfatbin" in box.run("readelf -SW n.o").stdout


def test_a_rebuild_hits_whatever_the_thread_count(ccache):
    for threads, flag in [("auto", ""), ("1", ""), ("2", "-t8"), ("keep", "--threads=3")]:
        (ccache.work / "n.o").unlink(missing_ok=True)
        result = ccache.run(f"nvcc -c n.cu -o n.o {TWO_TARGETS} {flag}", env={"NVCC_SHIM_THREADS": threads})
        assert result.stderr == "" and "NAME" in symbols(ccache)
    assert hits(ccache) == 3
    assert not list(ccache.root.rglob("*.d"))


@pytest.mark.slow
def test_policy_variables_and_options_files_are_in_the_key(ccache):
    ccache.write("outer.rsp", "-optf inner.rsp")
    for name in ("first", "second"):
        ccache.write("inner.rsp", f"-DNAME={name}")
        ccache.run(COMPILE, env={"NVCC_PREPEND_FLAGS": "-optf outer.rsp"})
        assert name in symbols(ccache)
    ccache.policy("{launcher: ccache, defines: [NAME=third]}")
    ccache.run(COMPILE)
    assert "third" in symbols(ccache)


@pytest.mark.slow
def test_an_edit_that_only_one_target_sees_is_no_hit(ccache):
    ccache.write("n.cu", '#if __CUDA_ARCH__ == 900\n#include "hopper.h"\n#endif\n')
    ccache.write("hopper.h", "")
    for path in ("n.cu", "hopper.h"):
        os.utime(ccache.work / path, (1, 1))
    ccache.run(f"nvcc -c n.cu {TWO_TARGETS}")
    ccache.write("hopper.h", "#error edited\n")
    assert "edited" in ccache.run(f"nvcc -c n.cu {TWO_TARGETS}", status=None).stderr


@pytest.mark.slow
@pytest.mark.parametrize("way", ["behind", "in front"])
def test_dc_does_not_get_the_object_of_c(front, way):
    prefix = "ccache " if way == "in front" else "env NVCC_SHIM_POLICY=p.yaml "
    front.write("p.yaml", "launcher: ccache")
    for phase in ("-c", "-dc", "-c", "-dc"):
        front.run(prefix + COMPILE.replace("-c", phase, 1))
        assert is_relocatable(front) == (phase == "-dc")
    assert hits(front) == 2


@pytest.mark.slow
def test_pytorchs_spelling_hits_and_keeps_its_dependency_file(ccache):
    call = f"{COMPILE} --generate-dependencies-with-compile --dependency-output n.o.d -ccbin=gcc"
    call += " --compiler-options \"'-fPIC'\" -Xcompiler -Werror -Xptxas -O3 --expt-relaxed-constexpr"
    ccache.stock(call.removeprefix("nvcc "))
    expected = (ccache.work / "n.o.d").read_text().replace(" :", ":").split()
    for _ in range(2):
        (ccache.work / "n.o.d").unlink()
        ccache.run(call)
        assert (ccache.work / "n.o.d").read_text().replace(" :", ":").split() == expected
    assert hits(ccache) == 1


@pytest.mark.slow
@pytest.mark.parametrize("way", ["behind", "in front"])
def test_another_toolkit_is_no_hit_even_if_ccache_checks_no_compiler(front, way):
    if len({toolkit.version for toolkit in toolkits()}) < 2:
        pytest.skip("needs two toolkits in $TEST_NVCC")
    front.write("n.cu", '#define GLUE(a, b) v##a##_##b\n#define V(a, b) GLUE(a, b)\n'
                'extern "C" void V(__CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__)() {}\n')  # fmt: skip
    front.policy("launcher: ccache" if way == "behind" else "launcher: none")
    front.env["CCACHE_COMPILERCHECK"] = "none"
    for toolkit in toolkits()[:2]:
        front.run(COMPILE if way == "behind" else f"ccache {COMPILE}", env={"NVCC_SHIM_TOOLKIT": toolkit.nvcc})
        assert "v{}_{}".format(*toolkit.version) in symbols(front)


@pytest.mark.sampled
@pytest.mark.parametrize("way", ["run", "mirror", "link"])
def test_ccache_in_front_follows_the_policy_and_the_variables(front, way):
    front.policy("")
    command = {
        "run": f"env CCACHE_DEPEND=1 nvcc-shim run -- ccache {COMPILE} -MD",
        "mirror": f"env -u NVCC_SHIM_POLICY ccache mirror/bin/{COMPILE}",
        "link": f"ccache {COMPILE}",
    }[way]
    front.run("nvcc-shim mirror mirror")
    for name, policy, flags in [("a", "defines: [NAME=a]", ""), ("b", "defines: [NAME=b]", ""), ("c", "", "-DNAME=c"),
                                ("a", "{defines: [NAME=a], threads: 2}", "")]:  # fmt: skip
        front.policy(policy)
        front.run(command, env={"NVCC_APPEND_FLAGS": flags})
        assert name in symbols(front)
    assert hits(front) == 1


@pytest.mark.slow
@pytest.mark.parametrize("policy", ["", "launcher: ccache"])
def test_ccache_in_front_sees_what_only_the_host_or_one_target_reads(front, policy):
    """PyTorch and Paddle put it there unasked."""
    front.policy(policy)
    front.write("n.cu", '#if __CUDA_ARCH__ != 800\n#include "rest.h"\n#endif\n')
    for header, flag, name in [
        ("NAME", "-DNAME=a", "a"),
        ("NAME", "-DNAME=b", "b"),
        ("c", "-DNAME=b", "c"),
        ("c", "-DNAME=b", "c"),
    ]:
        front.write("rest.h", f'extern "C" void {header}() {{}}\n')
        front.run(f"nvcc-shim run -- ccache {COMPILE} {flag}")
        assert name in symbols(front)
    assert hits(front) == 1


def compile_under_policies(box, cache, compiler):
    """With the cache before a compiler that is caught, and an entry that was made without the shim."""
    os.utime(box.write("n.c", "void NAME(void) {}\n"), (1, 1))
    time.sleep(1.1)  # a cache does not trust a file that has just changed
    call = f"{cache} {compiler} -c n.c -o n.o"
    box.run(call)
    for name in ("first", "second", "first"):
        box.run(f"nvcc-shim run --set defines=NAME={name} -- {call}")
        assert name in symbols(box)


@pytest.mark.parametrize("compiler", ["gcc", "nvcc by its path"])
def test_ccache_in_front_of_a_caught_compiler_follows_the_policy(front, compiler):
    compile_under_policies(front, "ccache", compiler if compiler == "gcc" else front.toolkit.nvcc)
    assert hits(front) == 1


def test_the_users_extra_files_stay_in_ccaches_key(front):
    front.write(front.home / ".config/ccache/ccache.conf", "extra_files_to_hash = /own")
    files = front.run("nvcc-shim run -- nvcc-shim run --policy apex -- printenv CCACHE_EXTRAFILES").stdout
    assert files.startswith("/own:") and files.count(":") == 1


@pytest.mark.parametrize("compiler", ["g++", "nvcc"])
def test_a_cured_object_is_no_hit_without_its_cure(cuda13, compiler):
    install(cuda13, "ccache").write("n.cpp", "#include <cuda_runtime_api.h>\nint f() { return cudaThreadExit(); }\n")
    call = f"ccache {compiler} -I{cuda13.toolkit.nvcc.parents[1]}/include -c n.cpp"
    cuda13.run(f"nvcc-shim run -- {call}")
    assert "cudaThreadExit" in cuda13.run(f"nvcc-shim run --set compat=off -- {call}", status=1).stderr


def test_a_rule_may_take_the_name_of_a_built_in_change(front):
    front.write("n.c", "void NAME(void) {}\n")
    for name in ("first", "second"):
        rules = (f"{{name: {rule}, add: [-DNAME={name}]}}" for rule in ("threads", "launcher", "host.compiler"))
        front.policy(f"rules: [{', '.join(rules)}]")
        front.run("ccache nvcc -c n.c -o n.o")
        assert name in symbols(front)


@pytest.mark.slow
def test_a_ccache_link_named_nvcc_makes_no_loop(ccache):
    (ccache.work / "links").mkdir()
    (ccache.work / "links/nvcc").symlink_to(need("ccache"))
    for _ in range(2):
        ccache.run(COMPILE, env={"PATH": f"{ccache.work}/links:{ccache.env['PATH']}"}, timeout=120)
    assert hits(ccache) == 1


@pytest.mark.slow
def test_the_explained_command_fills_the_cache_for_the_real_call(ccache):
    explained = ccache.run(f"nvcc-shim --explain -- {COMPILE}").stdout
    assert "launcher: " in explained
    ccache.run(["sh", "-c", explained.splitlines()[-1]])
    ccache.run(COMPILE)
    assert hits(ccache) == 1


@pytest.mark.parametrize("call", ["a.o -o app", "-c k.cu --keep", "-ptx k.cu", "-c k.cu main.cu", "-c k.cu --dryrun"])
def test_what_a_cache_cannot_serve_goes_straight_to_nvcc(ccache, call):
    assert "ccache" not in Path(ccache.explain(call)["argv"][0]).name


def test_an_error_is_shown_once(ccache):
    ccache.write("n.cu", "#error broken\n")
    result = ccache.run(COMPILE, status=None)
    assert result.returncode != 0 and result.stderr.count("error: #error broken") == 1 and notes(result) == []


def test_an_unusable_cache_directory_gives_a_plain_compile(ccache):
    ccache.run(COMPILE, env={"CCACHE_DIR": "/dev/null/nowhere"})
    assert "NAME" in symbols(ccache)


def test_a_missing_launcher_gives_a_plain_compile_and_a_warning(box):
    if shutil.which("sccache", path=box.env["PATH"]):
        pytest.skip("needs a machine without sccache in /usr/bin")
    box.policy("launcher: sccache")
    (note,) = notes(box.run("nvcc -c k.cu"))
    assert "'sccache'" in note and "not installed" in note and (box.work / "k.o").exists()


@pytest.mark.slow
def test_machines_share_through_redis_and_do_without_it(ccache):
    port = free_port()
    ccache.env["CCACHE_REMOTE_STORAGE"] = f"redis://127.0.0.1:{port}"
    command = [need("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with ccache.start(command, stderr=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: "Ready to accept" in server.stdout.readline())
            for machine in ("one", "two"):
                ccache.env |= {"HOME": str(ccache.work / machine), "NVCC_SHIM_RUNTIME_DIR": str(ccache.work / machine)}
                ccache.run(COMPILE)
            assert hits(ccache) == 1 and statistics(ccache)["remote_storage_hit"] > 0
        finally:
            server.kill()
    shutil.rmtree(ccache.work / "two")
    (ccache.work / "n.o").unlink()
    ccache.run(COMPILE)
    assert "NAME" in symbols(ccache) and statistics(ccache)["remote_storage_error"] > 0


def sccache_counts(box):
    counts = json.loads(box.run("sccache --show-stats --stats-format json").stdout)["stats"]
    return [sum(counts[kind]["counts"].values()) for kind in ("cache_hits", "cache_misses")]


@pytest.mark.slow
def test_sccache_hits_whatever_the_thread_count_and_follows_the_variables(sccache):
    call = f"nvcc -c n.cu -o n.o {TWO_TARGETS}"
    sccache.run(call)
    _, misses = sccache_counts(sccache)
    sccache.run(call, env={"NVCC_SHIM_THREADS": 1})
    assert sccache_counts(sccache)[0] > 0 and sccache_counts(sccache)[1] == misses > 0
    sccache.run(call.replace("-c", "-dc", 1), env={"NVCC_APPEND_FLAGS": "-DNAME=other"})
    assert "other" in symbols(sccache) and is_relocatable(sccache)


@pytest.mark.slow
def test_sccache_in_front_follows_the_policy(sccache):
    for name in ("first", "second"):
        sccache.policy(f"defines: [NAME={name}]")
        sccache.run(f"nvcc-shim run -- sccache {COMPILE}")
        assert name in symbols(sccache)


def test_sccache_in_front_of_a_caught_host_compiler_follows_the_policy(sccache):
    compile_under_policies(sccache, "sccache", "gcc")
    assert sccache_counts(sccache)[0] == 1


@pytest.mark.sampled
@pytest.mark.parametrize("way", ["nvcc-shim run --", ""])
def test_sccache_in_front_lets_the_warning_of_lost_gpus_through(sccache, way):
    sccache.policy("targets: {unsupported: drop}")
    targets = "-gencode arch=compute_35,code=compute_35 -gencode arch=compute_80,code=sm_80"
    assert "warning: no code is left for" in sccache.run(f"{way} sccache nvcc -c n.cu -o n.o {targets}").stderr


def test_sccache_in_front_does_not_skip_a_cures_edits_in_silence(sccache):
    sccache.policy("compat: [lock-step]")
    result = sccache.run("sccache nvcc -c k.cu -o k.o -arch=sm_60", status=None)
    assert result.returncode != 0 and "set 'launcher: sccache'" in result.stderr


@pytest.mark.parametrize(("release", "is_used"), [("0.4.0-pre.6", False), ("0.9.0", False), ("0.10.0", True)])
def test_an_sccache_that_returns_stale_objects_is_passed_over(box, release, is_used):
    box.policy(f"launcher: {box.script('sccache', f'echo sccache {release}')}")
    plan = box.explain("-c k.cu")
    assert plan["argv"][0].endswith("sccache") == is_used
    assert ("stale objects" in str(plan["notes"])) != is_used


@pytest.mark.slow
def test_sccache_whose_storage_is_down_gives_a_plain_compile(sccache):
    sccache.env["SCCACHE_REDIS_ENDPOINT"] = f"tcp://127.0.0.1:{free_port()}"
    assert any("out of order" in note for note in notes(sccache.run(COMPILE, timeout=200)))
    assert "NAME" in symbols(sccache)


def test_a_broken_server_is_not_asked_by_every_call(box):
    box.policy(f"launcher: {box.script('sccache', '[ $1 = --version ] || echo >> asked; exit 2')}")
    box.fake_nvcc("true")
    for _ in range(3):
        assert "out of order" in box.run("nvcc -c k.cu").stderr
    assert (box.work / "asked").read_text() == "\n" * 2  # for the first compile, and for the check after it
