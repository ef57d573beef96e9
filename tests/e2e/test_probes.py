"""Finding toolkits, and what is remembered about them and about compilers."""

import re

import pytest
from sandbox import images, need, need_toolkit, notes


def release_in(result):
    return tuple(map(int, re.search(r"release (\d+)\.(\d+)", result.stdout).groups()))


def lowest_built(box, prefix="", **env):
    built = images(box.run(f"{prefix} nvcc --dryrun -c k.cu -arch=sm_35", env=env).stderr)
    return min(int(image.split("_")[1]) for image in built)


def root_of(toolkit):
    return toolkit.nvcc.parent.parent


@pytest.mark.parametrize("variable", ["CUDA_HOME", "SITE_CUDA"])
@pytest.mark.parametrize("prefix", ["", "nvcc-shim run --"], ids=["link", "run"])
def test_a_script_is_the_toolkit_that_its_variable_names(cuda13, variable, prefix):
    script = cuda13.script("site/nvcc", f'exec "${variable}/bin/nvcc" "$@"')
    cuda13.env["PATH"] = cuda13.env["PATH"].replace(":", f":{script.parent}:", 1)
    for toolkit in (need_toolkit(12), cuda13.toolkit, need_toolkit(12)):
        env = {variable: root_of(toolkit)}
        assert lowest_built(cuda13, prefix, **env) == toolkit.lowest
        assert release_in(cuda13.run(f"{prefix} nvcc --version", env=env)) == toolkit.version


@pytest.mark.parametrize("where", ["$PWD/current", "$(cat {}/choice)"], ids=["link", "file"])
def test_a_script_is_the_toolkit_that_a_link_or_a_file_names(cuda13, where):
    cuda13.env["NVCC_SHIM_TOOLKIT"] = cuda13.script("site/nvcc", f'exec "{where.format(cuda13.work)}/bin/nvcc" "$@"')
    for toolkit in (need_toolkit(12), cuda13.toolkit):
        (cuda13.work / "current").unlink(missing_ok=True)
        (cuda13.work / "current").symlink_to(root_of(toolkit))
        cuda13.write("choice", str(root_of(toolkit)))
        assert lowest_built(cuda13) == toolkit.lowest


def test_a_script_is_asked_once_while_nothing_changes(box):
    log = box.write("log", "")
    box.env["NVCC_SHIM_TOOLKIT"] = box.script("site/nvcc", f'echo "$1" >> {log}\nexec {box.toolkit.nvcc} "$@"')
    for level in (1, 2):
        lowest_built(box, MAKELEVEL=level)
    assert log.read_text().count("--help") == 1


def test_a_compiler_script_is_the_one_that_its_variable_names(box):
    gxx = box.script("site/g++", f'exec {need("g++")} -w -U__GNUC__ -D__GNUC__=$MAJOR "$@"')
    call = f"nvcc --dryrun -c k.cu -arch=sm_80 -ccbin {gxx}"
    assert [len(notes(box.run(call, env={"MAJOR": major}))) for major in (99, 9, 99)] == [1, 0, 1]


def failing_while_broken(box, name, program, question, failure):
    """Runs `failure` in place of the program when asked `question`, for as long as the file `broken` exists."""
    box.write("broken", "")
    return box.script(
        name, f'case "$*" in *"{question}"*) test -e broken && {{ {failure}; }};; esac\nexec {program} "$@"'
    )


@pytest.mark.parametrize("question", ["--help", "--dryrun -E"])
def test_a_toolkit_that_failed_to_answer_is_asked_again(box, question):
    box.env["NVCC_SHIM_TOOLKIT"] = failing_while_broken(box, "site/nvcc", box.toolkit.nvcc, question, "exit 1")
    gxx = box.script("future/g++", f'exec {need("g++")} -w -U__GNUC__ -D__GNUC__=99 "$@"')
    box.run("nvcc --version")
    (box.work / "broken").unlink()
    assert "GCC 99" in box.run(f"nvcc --dryrun -c k.cu -ccbin {gxx}").stderr


@pytest.mark.parametrize("question", ["-dM", "-dumpmachine"])
def test_a_compiler_that_failed_to_answer_is_asked_again(box, question):
    future = f"{need('g++')} -w -U__GNUC__ -D__GNUC__=99"
    gxx = failing_while_broken(box, "future/g++", future, question, "echo out of memory; exit 1")
    box.run(f"nvcc --dryrun -c k.cu -ccbin {gxx}", status=None)
    (box.work / "broken").unlink()
    assert re.search(r"GCC 99 .* -> GCC", box.run(f"nvcc --dryrun -c k.cu -ccbin {gxx}").stderr)


@pytest.mark.sampled
@pytest.mark.parametrize(
    "failure", ["kill -KILL $$", "echo cc1plus: out of memory >&2; exit 1"], ids=["killed", "status"]
)
def test_a_trial_that_ran_short_does_not_condemn_a_compiler(box, failure):
    # Too new by its own account, and only when it is asked for that.
    newer = box.script("newer", f'test "$1" = -dM && exec echo "#define __GNUC__ 99"\nexec {need("g++")} "$@"')
    gxx = failing_while_broken(box, "future/g++", newer, "cuda_runtime.h", failure)
    call = f"nvcc --dryrun -c k.cu -arch=sm_80 -allow-unsupported-compiler -ccbin {gxx}"
    assert notes(box.run(call)) == []
    (box.work / "broken").unlink()
    assert notes(box.run(call)) == []


@pytest.mark.parametrize("limit", ["-n 3", "-n 5", "-n 7", "-f 0"])
def test_a_tight_limit_neither_hangs_nor_leaves_a_wrong_answer(box, limit):
    box.run(["bash", "-c", f"ulimit {limit}; exec nvcc --version"], status=None if "-n" in limit else 0, timeout=60)
    assert lowest_built(box) == box.toolkit.lowest


@pytest.mark.parametrize("place", ["PATH", "CONDA_PREFIX", "conda's list", "wheel"])
def test_a_toolkit_is_found_by_its_release(cuda13, place):
    box = cuda13
    root = "venv/lib/python3.12/site-packages/nvidia/cu99" if place == "wheel" else "kit"
    banner = 'test "$1" = --version && exec echo "Cuda compilation tools, release 99.1, V99.1.5"'
    nvcc = box.script(f"{root}/bin/nvcc", f'{banner}\nexec {box.toolkit.nvcc} "$@"')
    box.run("nvcc-shim --toolkit 99.1 --explain -c k.cu", status=127)
    if place == "conda's list":
        box.write(box.home / ".conda/environments.txt", f"/gone\n{box.work}/kit\n")
    box.env |= {
        "PATH": {"PATH": f"{box.env['PATH']}:{nvcc.parent}"},
        "CONDA_PREFIX": {"CONDA_PREFIX": box.work / "kit"},
        "wheel": {"VIRTUAL_ENV": box.work / "venv"},
    }.get(place, {})
    for release in ("99.1", "99"):
        assert release_in(box.run(f"nvcc-shim run --toolkit {release} -- nvcc --version")) == (99, 1)
    box.policy("toolkit: 99.1")
    assert release_in(box.run("nvcc --version")) == (99, 1)
    assert "only 13." in box.run("nvcc-shim --toolkit 99.10 --explain -c k.cu", status=127).stderr
