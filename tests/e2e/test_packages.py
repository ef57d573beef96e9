"""Each package is built from this tree, unpacked elsewhere, and made to cure a build of the corpus."""

import contextlib
import os
import pwd
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from sandbox import PROJECT, Sandbox, need, toolkits

pytestmark = pytest.mark.slow

HOUR = 3600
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

    def cure_corpus(self):
        """Volta alone, which CUDA 13 refuses, is the cheapest build that shows a cure."""
        kernels = self.source / "kernels"
        shim = ["nvcc-shim", "run", "--policy", kernels / "policy.yaml"]
        volta = "-DKERNELS_GENCODE=-gencode arch=compute_70,code=sm_70"
        self.run([*shim, "cmake", "-S", kernels, "-B", "corpus", "-DKERNELS_TESTS=OFF", volta])
        built = self.run([*shim, "cmake", "--build", "corpus", "--target", "rmsnorm_demo"])
        assert "7.0 -> 7.5" in built.stderr
        self.run("nvcc-shim audit --require 7.5 corpus/rmsnorm_demo")


@contextlib.contextmanager
def packager(*programs, with_toolkit=True):
    for program in ("git", "cmake", *programs):
        need(program)
    toolkit = next((toolkit for toolkit in toolkits() if toolkit.version[0] == 13), None)
    if with_toolkit and not toolkit:
        pytest.skip("needs CUDA 13 in $TEST_NVCC")
    with tempfile.TemporaryDirectory() as root:  # pytest's own is closed to other users
        yield Packager(Path(root), toolkit if with_toolkit else None)


def one(folder, pattern):
    (found,) = folder.glob(pattern)
    return found


def check_system_package(box):
    assert [path.name for path in (box.prefix / "bin").iterdir()] == ["nvcc-shim"]
    assert (box.prefix / "lib/nvcc-shim/bin/nvcc").resolve() == box.prefix / "bin/nvcc-shim"
    assert one(box.prefix, "share/man/man1/nvcc-shim.1*").stat().st_size > 0
    assert "libyaml-cpp.so" in box.run(["readelf", "-d", box.prefix / "bin/nvcc-shim"]).stdout
    box.cure_corpus()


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
        # The corpus comes in the archive nvcc-shim-VERSION.
        assert re.findall(rb"nvcc-shim(?!-\d+\.)[ -~]*", file.read_bytes()) == [], file


def test_deb():
    with packager("dh", "lintian", "lowdown") as box:
        dist = box.build("deb")
        assert (
            box.run(["lintian", "--display-info", "--fail-on=error,warning,info", one(dist, "*.changes")]).stdout == ""
        )
        box.install(one(dist, "nvcc-shim_*.deb"))
        check_system_package(box)
        assert (box.prefix / "share/zsh/vendor-completions/_nvcc-shim").is_file()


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
    recipe = arch.work / "recipe"
    arch.run(["mkdir", recipe])
    arch.run(["cp", arch.source / "packaging/examples/PKGBUILD", one(arch.build("source"), "*.tar.gz"), recipe])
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
    places = [f"--define=_topdir {top}", f"--define=_sourcedir {fedora.build('source')}"]
    macros = f"--load={fedora.prefix}/lib/rpm/macros.d/macros.nvcc-shim"
    spec = fedora.source / "packaging/examples/fused-kernels.spec"
    fedora.run(["rpmbuild", "-bb", "--nodeps", "--noclean", macros, *places, *FEDORA_SETTINGS, spec])
    check_example(fedora, one(top, "RPMS/*/fused-kernels-[0-9]*.rpm"), one(top, "BUILD/**/nvcc-shim-*/build"))


@contextlib.contextmanager
def virtual_environment(**options):
    with packager(**options) as box:
        box.env |= {name: value for name, value in os.environ.items() if re.match("PIP_|SSL_|.*_(proxy|PROXY)$", name)}
        box.run([sys.executable, "-m", "venv", "venv"])
        box.env["PATH"] = f"{box.work}/venv/bin:{box.env['PATH']}"
        yield box


def test_wheel_with_a_toolkit_from_wheels():
    with virtual_environment(with_toolkit=False) as box:
        wheel = one(box.build("wheel"), "nvcc_shim-*-py3-none-*.whl")
        box.run(["pip", "install", f"{wheel}[cuda13]"])
        assert "no dynamic section" in box.run("readelf -d venv/bin/nvcc-shim").stdout
        assert not (box.work / "venv/bin/nvcc").exists()
        assert (box.work / "venv/share/nvcc-shim/policy.schema.json").is_file()
        assert box.explain("-c k.cu")["argv"][0].startswith(f"{box.work}/venv/lib/")
        box.cure_corpus()

        box.run("nvcc-shim mirror cuda")
        box.run(["pip", "install", "--force-reinstall", "--no-deps", wheel])
        box.run("cuda/bin/nvcc -arch=sm_70 main.cu")


def test_pip_install_from_git():
    with virtual_environment() as box:
        box.run(["pip", "install", f"git+{box.source.as_uri()}"])
        box.cure_corpus()
