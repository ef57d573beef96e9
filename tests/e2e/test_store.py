"""Toolkits on demand: choosing, consent, and a store that is whole whatever happens."""

import importlib.util
import json
import os
import pty
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from channel import SUBDIR, TARGET, Channel, answering_nvcc
from sandbox import PROJECT, Sandbox, lacking, need, notes

INSTALL = "nvcc-shim toolkit install 12.7 --yes"
HIDE = 'for kit in /usr/local/cuda* /opt/cuda* /opt/nvidia; do [ ! -d "$kit" ] || mount -t tmpfs none "$kit/"; done'


def with_engine(box):
    if not importlib.util.find_spec("rattler"):
        lacking("py-rattler")
    box.script("../bin/python3", f'exec {sys.executable} "$@"')
    box.store = box.home / ".local/share/nvcc-shim"
    return box


@pytest.fixture
def channel():
    with Channel().served() as served:
        yield served


@pytest.fixture
def user(bare, channel):
    bare.env["NVCC_SHIM_CHANNEL"] = f"{channel.host}/own"
    bare.script("../bin/nvidia-smi", "exit 9")
    return with_engine(bare)


def in_namespace(box, script, **options):
    """Runs shell text with mounts of its own, and with the machine's toolkits out of sight."""
    if box.run([need("unshare"), "-rm", "true"], status=None).returncode or Path("/usr/bin/nvcc").exists():
        pytest.skip("needs user namespaces, and no toolkit in /usr")
    return box.run(["unshare", "-rm", "sh", "-ec", f"{HIDE}\n{script}"], **options)


def prefixes(box):
    return sorted(path.name for path in box.store.glob("*-*"))


def lock_of(box, name="cuda-12.7"):
    return json.loads((box.store / name / "nvcc-shim.lock").read_text())


def assert_whole(box, name="cuda-12.7"):
    assert (box.store / name / "bin/ptxas").stat().st_size == 150_000
    assert (box.store / name / TARGET / "include/cuda_runtime.h").exists()
    assert f"release {name[5:]}" in box.run(f"nvcc-shim run --toolkit {name[5:]} nvcc --version").stdout


def system_toolkit(box, release):
    box.write(f"cuda-{release}/{TARGET}/include/cuda_runtime.h", "")
    nvcc = box.write(f"cuda-{release}/bin/nvcc", answering_nvcc(release))
    nvcc.chmod(0o755)
    box.env["PATH"] += f":{nvcc.parent}"
    return nvcc


def fake_torch(box, cuda):
    box.write("site/torch/version.py", f"__version__ = '2.9.0'\ncuda = '{cuda}'\n")
    box.write("setup.py", "import torch\n")
    box.env["PYTHONPATH"] = box.work / "site"


def release_in(result):
    return re.search(r"release (\S+),", result.stdout)[1]


def test_install_list_and_remove(user, channel):
    assert user.run("nvcc-shim toolkit install 12 nccl --yes").stdout == f"{user.store}/cuda-12.7\n"
    assert_whole(user)
    assert (user.store / "cuda-12.7" / TARGET / "include/nccl.h").exists()
    assert not list(user.store.rglob("libstdc++*"))
    listed = json.loads(user.run("nvcc-shim toolkit list --json").stdout)["toolkits"]
    assert [(one["release"], one["libraries"]) for one in listed if one["lock"]] == [("12.7", ["nccl"])]

    channel.requests.clear()
    user.run("nvcc-shim toolkit install 12.7 nccl")
    assert channel.requests == []
    user.run("nvcc-shim toolkit remove 12.7")
    assert sorted(path.name for path in user.store.rglob("*")) == ["format", "packages"]
    assert "has not installed '12.7'" in user.run("nvcc-shim toolkit remove 12.7", status=2).stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("install 11.8 --yes", "name a release of CUDA 12 or 13"),
        ("install 12.7 blas --yes", "no library called 'blas'"),
        ("install 12.5 --yes", "cannot install CUDA 12.5"),
        ("install", "write 'list'"),
        ("remove ../..", "has not installed"),
    ],
)
def test_bad_requests(user, words, message):
    assert message in user.run(f"nvcc-shim toolkit {words}", status=2).stderr
    assert prefixes(user) == []


def test_without_a_terminal_nothing_is_fetched_and_the_last_line_does_it(user, channel):
    for command in ["--explain --toolkit 12.7 -c k.cu", "doctor --toolkit 12.7 --set install=always"]:
        result = user.run(f"nvcc-shim {command}", status=None)
        assert re.search(rf"CUDA 12.7 \(about \d+ MB\).*licence.*\n.*{INSTALL}", result.stdout + result.stderr)
    user.run("nvcc-shim toolkit install 12.7", status=2)
    refused = user.run("nvcc-shim run --toolkit 12.7 -- sh -c 'nvcc --version'", status=127)
    assert channel.requests == []
    assert not user.store.exists()
    assert release_in(user.run(notes(refused)[-1].partition("run: ")[2])) == "12.7"


@pytest.mark.parametrize(("answer", "policy", "status"), [("y", "ask", 0), ("", "ask", 127), ("y", "never", 127)])
def test_a_terminal_is_asked_once(user, channel, answer, policy, status):
    user.write("t.cpp", "#include <cupti_made_up.h>\n")
    ours, theirs = pty.openpty()
    os.write(ours, f"{answer}\n".encode())
    command = f"nvcc-shim run --toolkit 12.7 --set install={policy} -- sh -c 'nvcc -c t.cpp </dev/null 2>log'"
    user.run(command, status=status, stdin=theirs, stderr=theirs, timeout=60)
    os.set_blocking(ours, False)
    screen = b"".join(iter(os.fdopen(ours, "rb", 0).read, None)).decode()
    os.close(theirs)
    assert len(re.findall(r"about \d+ MB\), under NVIDIA's licence.*\n.*\[y/N\]", screen)) == (policy == "ask")
    assert bool(channel.requests) == (status == 0) == (user.work / "t.o").exists()


def test_a_missing_header_brings_its_library_at_the_toolkits_release(user, channel):
    user.run("nvcc-shim toolkit install 12.3 --yes")
    before = lock_of(user, "cuda-12.3")["packages"]
    channel.add_toolkit("12.3", "12.3.1")
    shutil.rmtree(user.home / ".cache/nvcc-shim/channels")
    channel.requests.clear()
    user.write("t.cpp", "#include <cupti_made_up.h>\n")
    refused = user.run("nvcc-shim run --toolkit 12.3 nvcc -c t.cpp", status=1)
    assert notes(refused)[-1].endswith("nvcc-shim toolkit install 12.3 cupti --yes")
    assert channel.requests == []

    user.write("Makefile", "all: 1 2 3 4\n1 2 3 4:\n\tnvcc -c t.cpp -o $@.o\n")
    user.run("nvcc-shim run --toolkit 12.3 --install make -j4")
    assert channel.downloads() == ["cuda-cupti-dev-12.3.1-0.tar.bz2"]
    assert all(package in lock_of(user, "cuda-12.3")["packages"] for package in before)


def test_cmake_finds_the_libraries_that_it_names(user):
    user.write("CMakeLists.txt", "add_subdirectory(a)\n# CUDA::cublas\n")
    user.write("a/CMakeLists.txt", "target_link_libraries(a CUDA::cudart CUDA::cupti)\n")
    user.write("cmake/FindCUDAToolkit.cmake", "CUDA::cufft\n")
    user.run("nvcc-shim run --toolkit 12.7 --install true")
    assert lock_of(user)["libraries"] == ["cupti"]


def test_only_a_link_with_a_shared_library_gets_an_rpath(user):
    user.run(INSTALL)
    user.env["NVCC_SHIM_TOOLKIT"] = "12.7"
    rpath = f"-rpath={user.store}/cuda-12.7/{TARGET}/lib"
    for call, gets_it in [("a.o -lcublas", True), ("g++ a.o -lcublas", True), ("a.o -cudart shared", True),
                          ("a.o -lz -lcublas_static", False), ("-c a.cpp -lcublas", False)]:  # fmt: skip
        assert (rpath in " ".join(user.explain(call)["argv"])) == gets_it, call


def test_a_toolkit_that_is_not_ours_gets_advice_and_nothing_else(user, channel):
    nvcc = system_toolkit(user, "12.7")
    nvcc.write_text(answering_nvcc("12.7", 'exec g++ "$@"'))
    user.write("t.cpp", "#include <cupti_made_up.h>\n")
    assert notes(user.run("nvcc-shim run --install nvcc -c t.cpp", status=1))[-1].endswith("install 12.7 cupti --yes")
    assert channel.requests == []


@pytest.mark.parametrize(
    ("flags", "driver", "gpu", "torch", "release"),
    [
        ("", None, None, None, "13.0"),
        ("", "13.9", "8.6", None, "13.9"),
        ("--set targets.only=6.1", None, None, None, "12.7"),
        ("", "13.9", "7.0", None, "12.7"),
        ("", "12.4", "8.6", None, "12.3"),
        ("", "13.9", "8.6", "12.3", "12.3"),
    ],
)
def test_the_newest_release_that_fits_is_installed(user, flags, driver, gpu, torch, release):
    if driver:
        user.script("../bin/nvidia-smi", f'[ $# = 0 ] && echo "| CUDA Version: {driver}  |" || echo {gpu}')
    if torch:
        fake_torch(user, torch)
    result = in_namespace(user, f"nvcc-shim run --install {flags} -- sh -c 'nvcc --version'")
    assert release_in(result) == release
    assert all(reason in result.stderr for reason in [f"using CUDA {release}", driver or "", gpu or "", torch or ""])


def test_an_installed_toolkit_that_fits_is_preferred_unless_one_is_named(user, channel):
    usual = system_toolkit(user, "13.9")
    system_toolkit(user, "12.3")
    system_toolkit(user, "12.7")
    fake_torch(user, "12.3")
    build = "-- sh -c 'nvcc --version'"
    assert release_in(user.run(f"nvcc-shim run --install {build}")) == "12.3"
    assert release_in(user.run(f"nvcc-shim run --install --toolkit {usual} {build}")) == "13.9"
    user.write("setup.py", "import numpy\n")
    assert release_in(user.run(f"nvcc-shim run --install {build}")) == "13.9"
    assert release_in(user.run(f"nvcc-shim run --install --set targets.only=6.1 {build}")).startswith("12.")
    assert channel.requests == []


def test_named_gpus_that_cannot_be_served_are_an_error(cuda13):
    for command, variables in [
        (f"nvcc-shim run --toolkit {cuda13.toolkit.nvcc} --set targets.only=6.1,7.0 true", {}),
        ("nvcc -c k.cu", {"NVCC_SHIM_TARGETS": "6.1"}),
        ("nvcc-shim --set targets.native=6.1 --explain -c k.cu -arch=native", {"CUDA_VISIBLE_DEVICES": ""}),
    ]:
        assert notes(cuda13.run(command, status=2, env=variables))[-1].endswith("nvcc-shim toolkit install 12 --yes")
    cuda13.run("nvcc --dryrun -c k.cu", env={"NVCC_SHIM_TARGETS": "6.1,8.6"})


def test_a_later_toolkits_name_is_told_its_release(cuda12):
    cuda12.write("t.cu", "void f() { cudaLogsDumpToFile(0, 0, 0); }\n")
    assert "cudaLogsDumpToFile came with CUDA 13.0" in notes(cuda12.run("nvcc -c t.cu", status=None))[-1]


def test_pytorchs_wheels_serve_as_libraries(user, channel):
    fake_torch(user, "12.7")
    user.write("site/nvidia/cuda_cupti/include/cupti_made_up.h", "")
    user.write("site/nvidia/cuda_cupti/lib/libcupti.so.12", "INPUT(-lm)\n")
    user.write("t.cpp", "#include <cupti_made_up.h>\nint main() {}\n")
    user.run("nvcc-shim run --install --toolkit 12.7 -- sh -c 'g++ t.cpp -lcupti'")
    assert lock_of(user)["libraries"] == []


def test_a_gcc_is_fetched_for_nvcc_alone(user, channel):
    nvcc = system_toolkit(user, "12.7")
    nvcc.write_text(answering_nvcc("12.7", 'echo "$@"'))
    user.write(f"cuda-12.7/{TARGET}/include/crt/host_config.h",
               "#if __GNUC__ > 4\n#if (__clang_major__ >= 4)\n#error -- unsupported clang version\n")  # fmt: skip
    compiler = '#!/bin/sh\necho "#define __GNUC__ 4" | if [ "$4" = -dM ]; then cat; else exec g++ "$@"; fi\n'
    channel.add(f"gxx_impl_{SUBDIR}", "4.9", {f"bin/{os.uname().machine}-conda-linux-gnu-g++": compiler})
    assert notes(user.run("nvcc-shim run nvcc -c k.cu", status=2))[-1].endswith("nvcc-shim toolkit install gcc-4 --yes")
    result = user.run("nvcc-shim run --install -- sh -c 'nvcc -c k.cu; command -v g++'")
    assert re.search(rf"-ccbin.{user.store}/gcc-4/for-nvcc/g\+\+.*\n/usr/bin/g\+\+\n", result.stdout)


def test_the_lock_file_gives_another_machine_the_same_toolkit(user, channel, tmp_path):
    user.run("nvcc-shim toolkit install 12.7 nccl --yes")
    lock = user.store / "cuda-12.7/nvcc-shim.lock"
    assert "127.0.0.1" not in lock.read_text()
    channel.add_toolkit("12.7", "12.7.1")
    other = with_engine(Sandbox(tmp_path / "other"))
    (other.home / ".condarc").write_text(f"channel_alias: {channel.host}/mirror\n")
    channel.requests.clear()
    other.run(f"nvcc-shim toolkit install --lock {lock} --yes")
    assert lock_of(other) == lock_of(user)
    assert_whole(other)
    assert all(path.startswith("/mirror/conda-forge/") for path in channel.requests)


def test_a_proxy_is_used(user, channel):
    with Channel().served() as proxy:
        user.run(INSTALL, env={"http_proxy": proxy.host})
    assert proxy.downloads()
    assert channel.requests == []


def test_a_store_of_the_first_format_opens(user):
    shutil.copytree(PROJECT / "tests/fixtures/store-v1", user.store)
    user.script(user.store / "cuda-12.9/bin/nvcc", answering_nvcc("12.9"))
    assert "with curand" in user.run("nvcc-shim toolkit list").stdout
    user.run("nvcc-shim toolkit install 12.9 curand")
    (user.store / "format").write_text("nvcc-shim store 2\n")
    for command in [INSTALL, "nvcc-shim toolkit remove 12.9"]:
        assert "needs a newer nvcc-shim" in user.run(command, status=2).stderr
    assert prefixes(user) == ["cuda-12.9"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [('"format": 1', '"format": 2', "newer"), ('"file": "', '"file": "../', "bad 'file'"), ("{", "[" * 99, "deeply")],
)
def test_a_bad_lock_file_is_refused(user, old, new, message):
    text = (PROJECT / "tests/fixtures/store-v1/cuda-12.9/nvcc-shim.lock").read_text()
    user.write("lock", text.replace('":"', '": "').replace(old, new, 1))
    assert message in user.run("nvcc-shim toolkit install --lock lock --yes", status=2).stderr


def test_a_wrong_hash_leaves_nothing(user, channel):
    name = "cuda-nvcc-impl-12.7.0-0.tar.bz2"
    right, channel.files[name] = channel.files[name], channel.files["cuda-nvcc-impl-12.3.0-0.tar.bz2"]
    assert re.search("cannot install CUDA 12.7(?s:.*)hash", user.run(INSTALL, status=2).stderr)
    assert prefixes(user) == []
    channel.files[name] = right
    user.run(INSTALL)
    assert_whole(user)


@pytest.mark.slow
def test_no_network_is_an_error_that_keeps_the_password(user):
    with Channel().served() as gone:
        user.env["NVCC_SHIM_CHANNEL"] = gone.host.replace("//", "//me:secret@") + "/own"
    error = user.run(INSTALL, status=2).stderr
    assert "cannot install CUDA 12.7" in error
    assert "secret" not in error
    assert prefixes(user) == []


def test_no_engine_is_an_error_that_names_it(user):
    user.script("../bin/python3", f'exec {sys.executable} -S "$@"')
    assert re.search(r"pip install py-rattler==\d", user.run(INSTALL, status=2, env={"PATH": user.bin}).stderr)


def test_a_full_disk_leaves_nothing(user):
    user.store.mkdir(parents=True)
    script = f"""mount -t tmpfs -o size=128k none {user.store}
        {INSTALL} && exit 1; ls {user.store}
        mount -o remount,size=9m {user.store}; {INSTALL}; wc -c < {user.store}/cuda-12.7/bin/ptxas"""
    result = in_namespace(user, script)
    assert "No space left" in result.stderr
    assert result.stdout.split() == ["format", "packages", f"{user.store}/cuda-12.7", "150000"]


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_kill_during_a_download_leaves_nothing(user, channel, ending):
    channel.may_go_on.clear()
    with user.start(INSTALL) as process:
        assert channel.stalled.wait(60)
        process.send_signal(ending)
        assert process.wait(60) == -ending
    assert prefixes(user) == []
    channel.may_go_on.set()
    user.run(INSTALL)
    assert_whole(user)


@pytest.mark.slow
def test_a_kill_at_any_moment_leaves_a_whole_toolkit_or_none(user):
    start = time.monotonic()
    user.run(INSTALL)
    span = time.monotonic() - start
    for step in range(20):
        user.run("nvcc-shim toolkit remove 12.7", status=None)
        for command in [INSTALL, INSTALL + " nccl"]:
            with user.start(command) as process:
                time.sleep(span * (0.4 + step / 25))
                process.kill()
            if prefixes(user):
                assert_whole(user)
                assert (user.store / "cuda-12.7/include/nccl.h").exists() == bool(lock_of(user)["libraries"])
    user.run(INSTALL + " nccl")
    assert_whole(user)


def test_sixteen_at_once_download_once(user, channel):
    processes = [user.start("nvcc-shim run --toolkit 12.7 --install nvcc --version") for _ in range(16)]
    assert all("release 12.7" in process.communicate(timeout=120)[0] for process in processes)
    assert sorted(channel.downloads()) == sorted(package["file"] for package in lock_of(user)["packages"])


def test_remove_spares_a_toolkit_that_a_tree_uses(user):
    user.run(INSTALL)
    configure = "mkdir -p b/CMakeFiles/CMakeTmp; echo $CUDACXX > b/CMakeCache.txt; cd b/CMakeFiles/CMakeTmp"
    user.run(["nvcc-shim", "run", "--toolkit", "12.7", "sh", "-ec", f"{configure}; : > src.cpp; nvcc -c $PWD/src.cpp"])
    assert f"{user.work}/b; delete them" in user.run("nvcc-shim toolkit remove 12", status=2).stderr
    assert_whole(user)
    user.run("nvcc-shim toolkit remove 12 --force")
    assert prefixes(user) == []


@pytest.mark.slow
def test_a_real_install_builds_a_program_that_finds_its_library(bare):
    box = with_engine(bare)
    box.env |= {name: value for name, value in os.environ.items() if re.search("(?i)proxy|^ssl_cert|condarc", name)}
    box.write(
        "r.cu", '#include <curand.h>\n#include <stdio.h>\nint main() { int v; curandGetVersion(&v); printf("%d", v); }'
    )
    hide_headers = "[ ! -d /usr/local/include ] || mount -t tmpfs none /usr/local/include"
    build = "nvcc-shim run --install --set targets.only=6.1 nvcc r.cu k.cu -lcurand"
    assert int(in_namespace(box, f"{hide_headers}; {build}; ./a.out").stdout) > 10000
    box.run("nvcc-shim audit --require 6.1 a.out")
    assert str(box.store) in subprocess.check_output(["ldd", box.work / "a.out"], text=True)
