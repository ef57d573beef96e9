"""`cmake --install` of the build under test, and the recipes that wrap it."""

import re
import shutil

import pytest
from sandbox import PROJECT, SHIM, images, need
from test_completions import commands_in_help, options_in_help

BUILD = SHIM.parents[1]


def install(box, prefix):
    if not (BUILD / "cmake_install.cmake").exists():
        pytest.skip("needs $TEST_SHIM to be in a build tree")
    for link in box.bin.iterdir():
        link.unlink()
    box.run([need("cmake"), "--install", BUILD, "--prefix", "/" + prefix], env={"DESTDIR": box.root / "stage"})
    return box.root / "stage" / prefix


def man_page(box, name):
    need("lowdown")
    page = install(box, "usr") / "share/man" / name
    box.run([need("mandoc"), "-Tlint", "-Werror", page])
    return re.sub(".\b", "", box.run(["mandoc", "-Tascii", "-Owidth=200", page]).stdout)


def test_layout(bare):
    prefix = install(bare, "usr")
    for name in [
        "share/nvcc-shim/policy.schema.json",
        "share/bash-completion/completions/nvcc-shim",
        "share/zsh/site-functions/_nvcc-shim",
        "share/fish/vendor_completions.d/nvcc-shim.fish",
        "share/doc/nvcc-shim/docs/packaging.md",
    ]:
        assert (prefix / name).is_file(), name
    assert [path.name for path in (prefix / "bin").iterdir()] == ["nvcc-shim"]  # the system's nvcc is not shadowed
    presets = bare.run([prefix / "bin/nvcc-shim", "policy", "--presets"]).stdout.splitlines()
    assert {path.stem for path in (prefix / "share/nvcc-shim/presets").iterdir()} == {row.split()[0] for row in presets}


def test_the_link_is_the_shim_wherever_the_tree_is_moved(cuda13):
    prefix = install(cuda13, "usr").rename(cuda13.root / "moved à côté")
    path = f"{prefix}/lib/nvcc-shim/bin:{cuda13.env['PATH']}"
    cuda13.run("nvcc --dryrun -arch=sm_70 -c k.cu", status=1)
    assert "sm_75" in images(cuda13.run("nvcc --dryrun -arch=sm_70 -c k.cu", env={"PATH": path}).stderr)


def test_a_mirror_outlives_an_upgrade_in_place(cuda13):
    prefix = install(cuda13, "usr")
    cuda13.run([prefix / "bin/nvcc-shim", "mirror", "cuda"])
    shutil.rmtree(prefix)
    install(cuda13, "usr")
    assert "sm_75" in images(cuda13.run("cuda/bin/nvcc --dryrun -arch=sm_70 -c k.cu").stderr)


def test_run_mends_a_build_tree_whose_shim_has_moved(cuda13):
    old = install(cuda13, "opt/old")
    nvcc = cuda13.run([old / "bin/nvcc-shim", "run", "printenv", "CUDACXX"]).stdout.strip()
    new = old.rename(old.with_name("new"))
    cuda13.run([new / "bin/nvcc-shim", "run", nvcc, "--dryrun", "-arch=sm_70", "-c", "k.cu"])


def test_the_man_page_has_every_command_and_option(bare):
    commands = commands_in_help(bare)
    options = {option for command in commands for option in options_in_help(bare, command)}
    words = set(re.findall(r"[\w-]+", man_page(bare, "man1/nvcc-shim.1")))
    assert (commands | options) - words == set()


def test_the_policy_man_page_has_every_key(bare):
    keys = set(re.findall(r"^ *(\w+):", bare.run("nvcc-shim policy").stdout, re.MULTILINE))
    assert keys - set(re.findall(r"\w+", man_page(bare, "man5/nvcc-shim-policy.5"))) == set()


def project_version():
    return re.search(r"project\(nvcc-shim VERSION (\S+)", (PROJECT / "CMakeLists.txt").read_text())[1]


def test_the_program_and_the_changelog_have_the_projects_version(bare):
    assert re.search(r"^## (\S+)", (PROJECT / "CHANGELOG.md").read_text(), re.MULTILINE)[1] == project_version()
    assert bare.run("nvcc-shim --version").stdout == f"nvcc-shim {project_version()}\n"


def test_the_recipes_take_the_projects_version(bare):
    shutil.copytree(PROJECT / "packaging", bare.work / "packaging")
    bare.write("CMakeLists.txt", "project(nvcc-shim VERSION 7.8.9 LANGUAGES CXX)\n")
    git = f"{need('git')} -c user.name=Tester -c user.email=tester@example.org"
    bare.run(["sh", "-ec", f"{git} init -q; {git} add -A; {git} commit -qm Snapshot; packaging/build source"])
    assert "\npkgver=7.8.9\n" in (bare.work / "dist/PKGBUILD").read_text()
    assert "\nVersion:        7.8.9\n" in (bare.work / "dist/nvcc-shim.spec").read_text()
    assert (bare.work / "dist/nvcc-shim-7.8.9.tar.gz").is_file()


def test_one_message_names_every_missing_library(bare):
    hidden = [f"-DCMAKE_FIND_ROOT_PATH_MODE_{kind}=ONLY" for kind in ("INCLUDE", "LIBRARY", "PACKAGE")]
    command = [need("cmake"), "-S", PROJECT, "-B", "out", f"-DCMAKE_FIND_ROOT_PATH={bare.home}", *hidden]
    errors = bare.run(command, status=1, env={"PKG_CONFIG_LIBDIR": bare.home}).stderr
    assert errors.count("CMake Error") == 1
    assert (
        "libarchive, liblz4, libzstd, yaml-cpp, zlib, Boost.Program_options 1.74, nlohmann/json 3.9, xxHash" in errors
    )
    assert re.findall(r"^ +sudo (\w+) .* \S*yaml-cpp", errors, re.MULTILINE) == ["apt", "dnf", "pacman"]


@pytest.mark.parametrize(
    ("excused", "outcome"),
    [(None, pytest.skip.Exception), ("other no-such-tool", pytest.skip.Exception), ("other", pytest.fail.Exception)],
)
def test_a_missing_tool_fails_where_it_should_have_been_installed(monkeypatch, excused, outcome):
    monkeypatch.delenv("TEST_MAY_LACK", raising=False)
    if excused:
        monkeypatch.setenv("TEST_MAY_LACK", excused)
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception), match="needs no-such-tool") as raised:
        need("no-such-tool")
    assert raised.type is outcome
