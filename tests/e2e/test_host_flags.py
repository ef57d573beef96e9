"""host.flags: what distros put in CXXFLAGS and LDFLAGS, handed straight to nvcc."""

import re
import shlex

import pytest
from building import Build, build_with_cmake, build_with_meson
from sandbox import need, notes

FRAME_POINTERS = "-fno-omit-frame-pointer -mno-omit-leaf-frame-pointer"
DISTROS = {
    "arch": (
        "-march=x86-64 -mtune=generic -O2 -pipe -fno-plt -fexceptions -Wp,-D_FORTIFY_SOURCE=3 -Wformat"
        f" -Werror=format-security -fstack-clash-protection -fcf-protection {FRAME_POINTERS}"
        " -Wp,-D_GLIBCXX_ASSERTIONS -g -ffile-prefix-map=/build=/usr/src/debug/p -flto=auto",
        "-Wl,-O1 -Wl,--sort-common -Wl,--as-needed -Wl,-z,relro -Wl,-z,now -Wl,-z,pack-relative-relocs -flto=auto",
    ),
    "fedora": (
        "-O2 -flto=auto -ffat-lto-objects -fexceptions -g -grecord-gcc-switches -pipe -Wall -Werror=format-security"
        " -Wp,-U_FORTIFY_SOURCE,-D_FORTIFY_SOURCE=3 -Wp,-D_GLIBCXX_ASSERTIONS -specs=hardened-cc1"
        " -fstack-protector-strong -m64 -march=x86-64 -mtune=generic -fasynchronous-unwind-tables"
        f" -fstack-clash-protection -fcf-protection -mtls-dialect=gnu2 {FRAME_POINTERS}",
        "-Wl,-z,relro -Wl,--as-needed -Wl,-z,pack-relative-relocs -Wl,-z,now -specs=hardened-ld -Wl,--build-id=sha1",
    ),
    "debian": (
        "-g -O2 -ffile-prefix-map=/build=. -fstack-protector-strong -fstack-clash-protection -Wformat"
        " -Werror=format-security -fcf-protection -Wdate-time -D_FORTIFY_SOURCE=2",
        "-Wl,-z,relro -Wl,-z,now",
    ),
    "conda": (
        "-fvisibility-inlines-hidden -fmessage-length=0 -march=nocona -mtune=haswell -ftree-vectorize -fPIC"
        " -fstack-protector-strong -fno-plt -O2 -ffunction-sections -pipe -isystem prefix/include"
        " -fdebug-prefix-map=/build=/usr/local/src/conda/p -DNDEBUG -D_FORTIFY_SOURCE=2",
        "-Wl,-O2 -Wl,--sort-common -Wl,--as-needed -Wl,-z,relro -Wl,-z,now -Wl,--disable-new-dtags -Wl,--gc-sections"
        " -Wl,--allow-shlib-undefined -Wl,-rpath,/prefix/lib -Wl,-rpath-link,/prefix/lib -L/prefix/lib",
    ),
}
GREETER = """
#include <cstdio>
#include <cstring>
__global__ void g() {}
int main(int, char** argv) {
  char name[64];
  std::strcpy(name, argv[0]);
  std::puts(name);
}
"""


def readelf(box, options, file):
    return box.run([need("readelf"), "-W", *options.split(), file]).stdout


def spell(flags, habit):
    words = flags.split()
    return {
        "bare": words,
        "forwarded": ["-forward-unknown-to-host-compiler", *words],
        "wrapped": ["-Xcompiler", flags],
    }[habit]


def build_hardened(box, distro, habit):
    compile_flags, link_flags = DISTROS[distro]
    box.write("greeter.cu", GREETER)
    box.write("hardened-cc1", "*cc1_options:\n+ %{!fPIC:-fPIE}\n")
    box.write("hardened-ld", "*self_spec:\n+ %{!shared:-pie}\n")
    compiled = box.run(["nvcc", "-arch=sm_80", "-c", "greeter.cu", "k.cu", *spell(compile_flags, habit)])
    linked = box.run(
        ["nvcc", "-arch=sm_80", "greeter.o", "k.o", "-o", "app", *spell(f"{compile_flags} {link_flags}", habit)]
    )
    assert compiled.stderr + linked.stderr == ""
    assert box.run("./app").stdout == "./app\n"

    assert "GNU_RELRO" in readelf(box, "-l", "app")
    assert re.search(r"FLAGS.*NOW", readelf(box, "-d", "app"))
    symbols = readelf(box, "-s", "greeter.o")
    assert "__strcpy_chk" in symbols
    assert ("__stack_chk_fail" in symbols) == ("-fstack-protector" in compile_flags)
    assert ("SHSTK" in readelf(box, "-n", "greeter.o")) == ("-fcf-protection" in compile_flags)


@pytest.mark.sampled
@pytest.mark.parametrize("distro", DISTROS)
def test_a_distros_flags_work_and_its_hardening_stays(each, distro):
    build_hardened(each, distro, "bare")


@pytest.mark.sampled
@pytest.mark.parametrize("habit", ["forwarded", "wrapped"])
@pytest.mark.parametrize(
    "distro", [pytest.param(name, marks=[] if name == "fedora" else pytest.mark.slow) for name in DISTROS]
)
def test_so_they_do_when_the_build_tries_to_pass_them_on(box, distro, habit):
    build_hardened(box, distro, habit)


@pytest.mark.slow
@pytest.mark.parametrize("distro", ["arch", "conda"])
@pytest.mark.parametrize("project", ["cmake", "find_cuda", "meson"])
def test_so_they_do_in_a_packagers_environment(box, project, distro):
    compile_flags, link_flags = DISTROS[distro]
    box.env |= {"CXXFLAGS": compile_flags, "CUDAFLAGS": compile_flags, "LDFLAGS": link_flags}
    build = Build(box, "run")
    if project == "meson":
        build_with_meson(build, need("meson"))
    else:
        build_with_cmake(build, project, need("cmake"))
    assert re.search(r"FLAGS.*NOW", readelf(box, "-d", "installed/bin/app"))


@pytest.mark.parametrize(
    "flags",
    [
        "'-Wl,-rpath,$ORIGIN/my lib'",
        "-forward-unknown-to-host-compiler '-Wl,-rpath,$ORIGIN/my lib'",
        "-Wl,-rpath '-Wl,$ORIGIN/my lib'",
    ],
)
def test_origin_arrives_intact(box, flags):
    box.run(f"nvcc -x c++ --shared /dev/null -o lib.so {flags}")
    assert "[$ORIGIN/my lib]" in readelf(box, "-d", "lib.so")


@pytest.mark.parametrize("option", ["-Xlinker", "-Xcompiler"])
def test_ldflags_put_whole_into_an_option(box, option):
    box.run(f"nvcc -x c++ --shared /dev/null -o lib.so {option} '-Wl,-z,now -Wl,-rpath,${{ORIGIN}}'")
    assert re.search(r"\[\$\{ORIGIN\}\].*NOW", readelf(box, "-d", "lib.so"), re.DOTALL)


@pytest.mark.slow
def test_host_lto_links(box):
    call = "k.cu main.cu -o app -arch=sm_80 -Xcompiler -flto"
    assert "fatbinData" in box.stock(call, status=None).stderr
    assert not notes(box.run(f"nvcc {call}"))
    box.run("./app")


def test_libraries_stay_between_their_flags(box):
    box.write("announce.cpp", '#include <cstdio>\nstatic int announced = std::puts("announced");\n')
    box.write("answer.cpp", "int answer() { return 0; }\n")
    box.write("ask.cpp", "int answer();\nint main() { return answer(); }\n")
    for command in (
        "g++ -c announce.cpp",
        "ar rc libannounce.a announce.o",
        "g++ -shared answer.cpp -o libanswer.so.1.2",
    ):
        box.run(command)
    for library in ("libannounce.a", "-L. -lannounce"):
        flags = (
            f"-Wl,--as-needed -Wl,--start-group -Wl,--whole-archive {library} -Wl,--no-whole-archive -Wl,--end-group"
        )
        box.run(["nvcc", "-arch=sm_80", "ask.cpp", *shlex.split(flags), "./libanswer.so.1.2", "-o", "app"])
        assert box.run("./app").stdout == "announced\n"


def test_a_gnu_standard_keeps_its_extensions(box):
    box.write("gnu.cu", '#if defined __STRICT_ANSI__ || __cplusplus != 201402\n#error "not gnu++14"\n#endif\n')
    box.run("nvcc -c gnu.cu -arch=sm_80 -std=gnu++14 -Os -Wall -Werror")


def test_a_word_that_is_nobodys_is_left_for_nvcc_to_refuse(box):
    assert (
        box.run("nvcc -c k.cu --no-such-flag", status=1).stderr == box.stock("-c k.cu --no-such-flag", status=1).stderr
    )
    box.policy("host: {flags: keep}")
    assert "nvcc-shim: nvcc does not know -fPIC" in box.run("nvcc -c k.cu -fPIC", status=1).stderr


@pytest.mark.parametrize("query", ["--version", "--list-gpu-arch"])
def test_a_query_survives_flags_in_nvccs_variables(each, query):
    env = {
        "NVCC_PREPEND_FLAGS": "-fPIC -Os -Wl,-z,now -arch=sm_20",
        "NVCC_APPEND_FLAGS": "-Werror=format-security -std=gnu++17",
    }
    each.stock(query, env=env, status=1)
    result = each.run(f"nvcc {query}", env=env)
    assert (result.stdout, result.stderr) == (each.stock(query).stdout, "")
