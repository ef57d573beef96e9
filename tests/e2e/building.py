"""Builds the small projects in projects/, whose only target, 3.5, is too old for every toolkit."""

import re
import shutil
from pathlib import Path

from sandbox import SHIM, need, need_path

PROJECTS = Path(__file__).parent / "projects"
WAYS_IN = ["run", "PATH", "CUDA_HOME"]


class Build:
    """One way into the shim, and no other: `run`, a link on PATH, or a mirror as CUDA_HOME."""

    def __init__(self, box, way, *options):
        self.box, self.prefix = box, []
        shutil.copytree(PROJECTS, box.work, dirs_exist_ok=True)
        if way == "run":
            self.prefix = [SHIM, "run", *options, "--"]
        elif way == "CUDA_HOME":
            mirror = box.root / "mirror"
            box.run([SHIM, "mirror", *options, mirror])
            box.env |= {"CUDA_HOME": mirror, "CUDA_PATH": mirror, "PATH": f"{mirror}/bin:{box.env['PATH']}"}
        if way != "PATH":
            (box.bin / "nvcc").unlink()

    def __call__(self, *command, **options):
        return self.box.run([*self.prefix, *command], **options)


def cmake_of(release):
    return need("cmake") if release == "system" else need_path(f"TEST_CMAKE_{release.upper()}")


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.suffix == ".o" or path.name == "app"}


def assert_second_build_does_nothing(folder, build):
    before = stamps(folder)
    build()
    assert len(before) >= 4
    assert stamps(folder) == before


def runpath(box, program):
    return "".join(re.findall(r"R(?:UN)?PATH.*\[(.*)\]", box.run([need("readelf"), "-d", program]).stdout))


def assert_runs_without_mirrors(box, program):
    """Removes every mirror, and returns what the program prints."""
    assert str(box.root) not in runpath(box, program)
    for mirrors in (box.root / "mirror", box.home):
        shutil.rmtree(mirrors, ignore_errors=True)
    settings = box.stock("--dryrun -c k.cu").stderr
    libraries = [Path(folder) for folder in re.findall(r'-L([^" \n]+)', settings) if not folder.endswith("stubs")]
    path = ":".join(f"{folder}:{folder.parent}/lib" for folder in libraries)
    output = box.run([program], env={"LD_LIBRARY_PATH": path}).stdout
    assert "targets 350\nruntime cudaSuccess\n" in output  # the source sees the target that it was written for
    box.run([SHIM, "audit", "--require", f"sm_{box.toolkit.lowest}", program])
    return output


def build_with_cmake(build, project, cmake, *options):
    """Configures through the shim's way in, and does the rest as a user would tomorrow: with plain commands."""
    box = build.box
    build(cmake, "-S", project, "-B", "out", f"-DCMAKE_INSTALL_PREFIX={box.work}/installed", *options)
    box.run([cmake, "--build", "out"])
    if project == "find_cuda":  # it takes in its dependency files now, and links once more; with stock nvcc too
        assert "Building" not in box.run([cmake, "--build", "out"]).stdout
    assert_second_build_does_nothing(box.work / "out", lambda: box.run([cmake, "--build", "out"]))
    box.run([cmake, "--install", "out"])
    return assert_runs_without_mirrors(box, box.work / "installed/bin/app")


def build_with_meson(build, meson):
    box = build.box
    build(meson, "setup", "out", "meson", f"--prefix={box.work}/installed")
    build(meson, "compile", "-C", "out")
    assert_second_build_does_nothing(box.work / "out", lambda: build(meson, "compile", "-C", "out"))
    build(meson, "install", "-C", "out")
    return assert_runs_without_mirrors(box, box.work / "installed/bin/app")
