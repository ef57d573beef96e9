"""Each package is built from this tree, unpacked elsewhere, and made to build an old project. So is each recipe."""

import contextlib
import os
import pwd
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
import yaml
from sandbox import PROJECT, Sandbox, need, need_path, need_toolkit
from test_guides import GUIDES, follow, follow_with_pytorch, network_settings

pytestmark = pytest.mark.slow

HOUR = 3600
EXAMPLES = PROJECT / "packaging/examples"
PROMISED = "7.5 8.0 8.6 8.9 9.0 10.0 12.0"

# The distributions' defaults for x86-64. Fedora's -specs= files and annobin plugin exist only there.
ARCH_SETTINGS = """
source /etc/makepkg.conf
CFLAGS="-march=x86-64 -mtune=generic -O2 -pipe -fno-plt -fexceptions -Wp,-D_FORTIFY_SOURCE=3 -Wformat \
-Werror=format-security -fstack-clash-protection -fcf-protection -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer"
CXXFLAGS="$CFLAGS -Wp,-D_GLIBCXX_ASSERTIONS"
LDFLAGS="-Wl,-O1 -Wl,--sort-common -Wl,--as-needed -Wl,-z,relro -Wl,-z,now -Wl,-z,pack-relative-relocs"
LTOFLAGS=-flto=auto
DEBUG_CFLAGS=-g
DEBUG_CXXFLAGS=-g
OPTIONS=(strip docs !libtool !staticlibs emptydirs zipman purge debug lto)
PKGEXT=.pkg.tar.zst
"""
FEDORA_SETTINGS = [
    "--define=optflags -O2 -flto=auto -ffat-lto-objects -fexceptions -g -grecord-gcc-switches -pipe -Wall "
    "-Werror=format-security -Wp,-U_FORTIFY_SOURCE,-D_FORTIFY_SOURCE=3 -Wp,-D_GLIBCXX_ASSERTIONS "
    "-fstack-protector-strong -m64 -march=x86-64 -mtune=generic -fasynchronous-unwind-tables -fstack-clash-protection "
    "-fcf-protection -mtls-dialect=gnu2 -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer",
    "--define=build_ldflags -Wl,-z,relro -Wl,--as-needed -Wl,-z,pack-relative-relocs -Wl,-z,now -Wl,--build-id=sha1",
]


class Packager(Sandbox):
    """A sandbox with no shim installed, and this tree, as it is now, committed in `source`."""

    def __init__(self, root, toolkit):
        super().__init__(root, toolkit)
        self.user = {}
        for link in self.bin.iterdir():
            link.unlink()
        self.source = self.work / "source"
        names = subprocess.check_output(["git", "ls-files", "-coz", "--exclude-standard"], cwd=PROJECT, text=True)
        for name in filter(lambda name: (PROJECT / name).is_file(), names.split("\0")):
            (self.source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PROJECT / name, self.source / name)
        (self.home / ".gitconfig").write_text("[user]\nname = Test Packager\nemail = packager@example.org\n")
        self.run(["sh", "-c", "git init -q && git add -A && git commit -qm Snapshot"], cwd=self.source)

    def run(self, command, **options):
        return super().run(command, timeout=HOUR, **self.user | options)

    def leave_root(self):
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            self.run(["chown", "-R", f"{nobody.pw_uid}:{nobody.pw_gid}", self.root])
            self.user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def build(self, *arguments):
        self.run([self.source / "packaging/build", *arguments])
        return self.source / "dist"

    def install(self, *packages):
        """Unpacks into a root of its own, and puts that on PATH."""
        self.run("mkdir root")
        for package in packages:
            is_deb = package.suffix == ".deb"
            self.run(["dpkg-deb", "-x", package, "root"] if is_deb else [need("bsdtar"), "-xf", package, "-C", "root"])
        self.prefix = self.work / "root/usr"
        self.env["PATH"] = f"{self.prefix}/bin:{self.env['PATH']}"

    def build_old_project(self, *prefix, name="old"):
        project = old_project(self, name)
        self.run([*prefix, "nvcc-shim", "run", "make"], cwd=project)
        self.run([*prefix, "nvcc-shim", "audit", "--require", "7.5", "blur"], cwd=project)


def old_project(box, name):
    """It names a toolkit that is gone and uses removed APIs, so it builds only if execs are caught and source cured."""
    box.run(["cp", "-r", box.source / "examples/blur2014", name])
    return box.work / name


@contextlib.contextmanager
def packager(*programs, with_toolkit=True):
    for program in ("git", "cmake", *programs):
        need(program)
    with tempfile.TemporaryDirectory() as root:  # pytest's own is closed to other users
        yield Packager(Path(root), need_toolkit(13) if with_toolkit else None)


def one(folder, pattern):
    (found,) = folder.glob(pattern)
    return found


def check_system_package(box):
    assert [path.name for path in (box.prefix / "bin").iterdir()] == ["nvcc-shim"]
    assert (box.prefix / "lib/nvcc-shim/bin/nvcc").resolve() == box.prefix / "bin/nvcc-shim"
    assert one(box.prefix, "share/man/man1/nvcc-shim.1*").stat().st_size > 0
    assert "libyaml-cpp.so" in box.run(["readelf", "-d", box.prefix / "bin/nvcc-shim"]).stdout
    # The distro's linker flags must not keep the preloaded library out of programs with an older glibc.
    preloaded = box.run(["nvcc-shim", "run", "sh", "-c", 'readelf -d "$LD_PRELOAD"']).stdout
    assert "libdl.so" in preloaded and "(RELR)" not in preloaded
    box.build_old_project()


def mentions_of_the_shim(file):
    return re.findall(rb"nvcc-shim[ -~]*", file.read_bytes())


def archive_kernels(box, folder):
    """The source that the example recipes take."""
    box.run(["mkdir", folder])
    options = ["--prefix=fused-kernels-1.0/", f"--output={folder}/fused-kernels-1.0.tar.gz"]
    box.run(["git", "archive", *options, "HEAD", "kernels", "LICENSE"], cwd=box.source)
    return folder


def check_example(box, package, build):
    """The package serves the promised GPUs, and neither it nor the debug information tells of the shim."""
    unpacked = box.work / "example"
    box.run(["mkdir", unpacked])
    # makepkg's records list the build dependencies.
    box.run(["bsdtar", "-xf", package, "-C", unpacked, "--exclude=.*INFO"])
    binaries = [
        one(unpacked, "usr/bin/*"),
        *(one(unpacked, f"usr/lib*/libfused_{n}.a") for n in ("kernels", "reductions")),
    ]
    box.run(["nvcc-shim", "audit", "--partial=fail", "--require", PROMISED, *binaries])
    assert "BIND_NOW" in box.run(["readelf", "-d", binaries[0]]).stdout
    assert b"-fstack-clash-protection" in one(build, "**/adam.cu.o").read_bytes()  # as GCC recorded it
    for file in [*filter(Path.is_file, unpacked.rglob("*")), *(build / binary.name for binary in binaries)]:
        assert mentions_of_the_shim(file) == [], file


@pytest.fixture(scope="module")
def debian():
    with packager("dh", "lowdown") as box:
        box.install(one(box.build("deb"), "nvcc-shim_*.deb"))
        yield box


def test_deb(debian):
    changes = one(debian.source, "dist/*.changes")
    assert debian.run([need("lintian"), "--display-info", "--fail-on=error,warning,info", changes]).stdout == ""
    check_system_package(debian)
    assert (debian.prefix / "share/zsh/vendor-completions/_nvcc-shim").is_file()


def test_debian_rules_example(debian):
    project = old_project(debian, "blur-1")
    shutil.copytree(EXAMPLES / "debian", project / "debian")
    maintainer = "Test Packager <packager@example.org>"
    debian.write(
        "blur-1/debian/control",
        f"Source: blur\nMaintainer: {maintainer}\nBuild-Depends: debhelper-compat (= 13)\nRules-Requires-Root: no\n\n"
        "Package: blur\nArchitecture: any\nDescription: blurs\n",
    )
    entry = f"blur (1) unstable; urgency=low\n\n  * Release.\n\n -- {maintainer}  Tue, 14 Nov 2023 22:13:20 +0000\n"
    debian.write("blur-1/debian/changelog", entry)
    debian.write("blur-1/debian/install", "blur usr/bin\n")
    built = debian.run("dpkg-buildpackage --no-sign --build=binary", cwd=project, env={"HOME": "/nonexistent"})
    assert re.search(r"^debian/blur/usr/bin/blur +native", built.stdout, re.MULTILINE)
    debian.run(["nvcc-shim", "audit", "--require", "7.5,8.0,9.0", one(debian.work, "blur_1_*.deb")])
    assert mentions_of_the_shim(project / "blur") == []


@pytest.fixture(scope="module")
def arch():
    with packager("makepkg", "fakeroot", "debugedit", "zstd", "ninja", "lowdown") as box:
        box.env["MAKEPKG_CONF"] = box.write("makepkg.conf", ARCH_SETTINGS)
        box.leave_root()  # makepkg refuses root
        box.install(one(box.build("arch", "--nodeps"), "nvcc-shim-[0-9]*.pkg.tar.zst"))
        yield box


def test_arch(arch):
    check_system_package(arch)


def test_arch_example_is_the_same_twice(arch):
    recipe = archive_kernels(arch, arch.work / "recipe")
    arch.run(["cp", arch.source / "packaging/examples/PKGBUILD", recipe])
    builds = []
    for _ in range(2):
        arch.run("makepkg --nodeps --cleanbuild --force", cwd=recipe, env={"SOURCE_DATE_EPOCH": 1_700_000_000})
        builds.append({package.name: package.read_bytes() for package in recipe.glob("*.pkg.tar.zst")})
    check_example(arch, one(recipe, "fused-kernels-[0-9]*.pkg.tar.zst"), recipe / "src/build")
    assert [name for name in builds[0] if builds[0][name] != builds[1][name]] == []


@pytest.fixture(scope="module")
def fedora():
    with packager("rpmbuild", "lowdown") as box:
        box.install(*box.build("rpm", "--nodeps", *FEDORA_SETTINGS).glob("*.rpm"))
        yield box


def test_rpm(fedora):
    check_system_package(fedora)


def test_rpm_example(fedora):
    top = fedora.work / "rpmbuild"
    places = [f"--define=_topdir {top}", f"--define=_sourcedir {archive_kernels(fedora, fedora.work / 'sources')}"]
    macros = f"--load={fedora.prefix}/lib/rpm/macros.d/macros.nvcc-shim"
    spec = fedora.source / "packaging/examples/fused-kernels.spec"
    fedora.run(["rpmbuild", "-bb", "--nodeps", "--noclean", macros, *places, *FEDORA_SETTINGS, spec])
    check_example(fedora, one(top, "RPMS/*/fused-kernels-[0-9]*.rpm"), one(top, "BUILD/**/fused-kernels-1.0/build"))


@contextlib.contextmanager
def virtual_environment(**options):
    with packager(**options) as box:
        box.env |= network_settings()
        box.run([sys.executable, "-m", "venv", "venv"])
        box.env["PATH"] = f"{box.work}/venv/bin:{box.env['PATH']}"
        yield box


@pytest.fixture(scope="module")
def pip_user():
    """A machine with no toolkit, and the wheel installed with NVIDIA's."""
    with virtual_environment(with_toolkit=False) as box:
        box.wheel = one(box.build("wheel"), "nvcc_shim-*-py3-none-*manylinux_2_17_*.whl")
        box.run(["pip", "install", f"{box.wheel}[cuda13]"])
        yield box


def test_wheel_with_a_toolkit_from_wheels(pip_user):
    box = pip_user
    assert "no dynamic section" in box.run("readelf -d venv/bin/nvcc-shim").stdout
    assert not (box.work / "venv/bin/nvcc").exists()
    assert (box.work / "venv/share/nvcc-shim/policy.schema.json").is_file()
    assert box.explain("-c k.cu")["argv"][0].startswith(f"{box.work}/venv/lib")
    box.build_old_project()

    box.run("nvcc-shim mirror cuda")
    box.run(["pip", "install", "--force-reinstall", "--no-deps", box.wheel])
    box.run("cuda/bin/nvcc -arch=sm_70 main.cu")


def test_wheel_carries_the_licences_of_its_libraries(pip_user):
    with zipfile.ZipFile(pip_user.wheel) as wheel:
        licences = " ".join(name for name in wheel.namelist() if ".dist-info/licenses/" in name)
    for library in ("libarchive", "boost", "json", "libc6", "lz4", "stdc++", "xxhash", "yaml-cpp", "zstd", "LGPL"):
        assert library in licences


@pytest.mark.parametrize("guide", GUIDES)
def test_wheel_runs_each_guide(pip_user, guide):
    follow(pip_user, guide)


def follow_pytorch_guide_with(installer):
    """On a machine that has PyTorch and a toolkit, and the shim only as `installer` has it."""
    box = Sandbox(Path(tempfile.mkdtemp(dir=installer.root)), need_toolkit(13))
    (box.bin / "nvcc").unlink()
    (box.bin / "nvcc-shim").unlink()
    (box.bin / "nvcc-shim").symlink_to(installer.work / "venv/bin/nvcc-shim")
    follow_with_pytorch(box)


def test_wheel_runs_the_pytorch_guide(pip_user):
    follow_pytorch_guide_with(pip_user)


def on_old_system(box):
    """The start of a command that sees glibc 2.17, conda-forge's GCC and Make, and nothing of this machine's /usr."""
    system = need_path("TEST_OLD_SYSTEM")
    mounts = [
        *("--ro-bind", system, system, "--bind", box.root, box.root, "--proc", "/proc", "--dev", "/dev"),
        *("--symlink", system / "bin/bash", "/bin/sh", "--symlink", one(system, "*/sysroot/lib64"), "/lib64"),
    ]
    command = [need("bwrap"), "--tmpfs", "/tmp", *mounts, "--setenv", "PATH", f"{box.work}/venv/bin:{system}/bin"]
    assert "version 2.17" in box.run([*command, "/lib64/libc.so.6"]).stdout
    return command


def test_wheel_on_the_oldest_glibc_of_its_tag(pip_user):
    pip_user.build_old_project(*on_old_system(pip_user), name="on-old-system")


def test_dockerfile_example(pip_user):
    """No engine runs it: this does its COPY lines itself, and gives its RUN lines to a shell."""
    project = old_project(pip_user, "docker")
    shutil.copy(pip_user.wheel, project)
    recipe = (EXAMPLES / "Dockerfile").read_text()
    arguments = dict(re.findall(r'^ARG (\w+)="(.*)"', recipe, re.MULTILINE))
    for line in re.findall(r"^RUN (.*)", recipe, re.MULTILINE):
        last = pip_user.run(["sh", "-c", line], cwd=project, env=arguments)
    assert re.search(r"^./blur +native +native", last.stdout, re.MULTILINE)


def test_workflow_example_fails_when_a_gpu_is_lost(pip_user):
    project = old_project(pip_user, "workflow")
    (project / "tools").mkdir()
    shutil.copy(pip_user.wheel, project / "tools")
    workflow = yaml.safe_load((EXAMPLES / "gpus.yml").read_text())
    steps = [["bash", "-ec", step["run"]] for step in workflow["jobs"]["audit"]["steps"] if "run" in step]
    for step in steps:
        pip_user.run(step, cwd=project, env=workflow["env"])
    pip_user.run("nvcc-shim run nvcc -c ../k.cu -arch=sm_80", cwd=project)
    failed = pip_user.run(steps[-1], status=1, cwd=project, env=workflow["env"])
    assert "k.o: no code for 7.5" in failed.stderr
    assert "k.o: no cubin, only PTX, for 9.0" in failed.stderr


def test_pip_install_from_git():
    with virtual_environment(with_toolkit=False) as box:
        box.run(["pip", "install", f"git+{box.source.as_uri()}"])
        box.run("pip install nvcc-shim[cuda13]")  # the shim is there, so this adds only the toolkit
        box.build_old_project(*on_old_system(box))
        for guide in GUIDES:
            follow(box, guide)
        follow_pytorch_guide_with(box)


def test_unit_tests_pass_on_aarch64(bare):
    root = need_path("TEST_AARCH64_ROOT")
    settings = {
        "SYSTEM_NAME": "Linux",
        "SYSTEM_PROCESSOR": "aarch64",
        "SYSROOT": root,
        "CXX_COMPILER": need("clang++"),
        "CXX_COMPILER_TARGET": "aarch64-linux-gnu",
        "CROSSCOMPILING_EMULATOR": need("qemu-aarch64"),
        "EXE_LINKER_FLAGS": "-static",
        "CXX_STANDARD_LIBRARIES": "-licuuc -licudata -llzma -lz",  # for libxml2, which the tests bring in
        "BUILD_TYPE": "None",
        "UNITY_BUILD": "ON",
    }
    libraries = {"PKG_CONFIG_SYSROOT_DIR": root, "PKG_CONFIG_LIBDIR": root / "usr/lib/aarch64-linux-gnu/pkgconfig"}
    definitions = [f"-DCMAKE_{name}={value}" for name, value in settings.items()]
    bare.run([need("cmake"), "-S", PROJECT, "-B", "out", *definitions], env=libraries)
    bare.run(f"cmake --build out --parallel {os.cpu_count()}", timeout=HOUR)
    assert bare.run("qemu-aarch64 out/bin/nvcc-shim --version").stdout == bare.run("nvcc-shim --version").stdout
    bare.run("ctest --test-dir out --output-on-failure --no-tests=error", timeout=HOUR)
