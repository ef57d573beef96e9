"""Under `run`, a compiler comes through however the build starts it, and all else runs as it would."""

import shlex
import shutil
import sys
from pathlib import Path

import pytest
from sandbox import SHIM, need, need_path, notes, toolkits

CALL = "--dryrun -c k.cu -arch=sm_20"  # which no toolkit accepts
ABSENT = "/usr/local/cuda-8.0"
NEEDS_DEFINE = "#ifndef WANTED\n#error the define is missing\n#endif\nint main(void) { return 0; }\n"

# Starts argv[2...] in the way that argv[1] names, with an environment that it has cleared itself.
STARTER = r"""
#define _GNU_SOURCE
#include <fcntl.h>
#include <libgen.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
int main(int argc, char** argv) {
  char **v = argv + 2, *bare[] = {"PATH=/usr/bin:/bin", 0}, line[4096];
  int status = 1, child = 0;
  snprintf(line, sizeof line, "%s '%s' %s", v[0], v[1], v[2]);
#define WAY(name) if (strcmp(argv[1], name) == 0)

  WAY("kept") execv(v[0], v);
  WAY("kept-open") fexecve(open(v[0], O_RDONLY | O_CLOEXEC), v, environ);
  environ = bare;
  WAY("execl") execl(v[0], v[0], v[1], v[2], NULL);
  WAY("execle") execle(v[0], v[0], v[1], v[2], NULL, bare);
  WAY("execlp") execlp("gcc", v[0], v[1], v[2], NULL);
  WAY("execv") execv(v[0], v);
  WAY("execve") execve(v[0], v, bare);
  WAY("execvp") execvp("gcc", v);
  WAY("execvpe") execvpe("gcc", v, bare);
  WAY("fexecve") fexecve(open(v[0], O_RDONLY | O_CLOEXEC), v, bare);
  WAY("execveat") execveat(AT_FDCWD, v[0], v, bare, 0);
  WAY("execveat-file") execveat(open(v[0], O_PATH), "", v, bare, AT_EMPTY_PATH);
  WAY("execveat-folder") execveat(open(dirname(strdup(v[0])), O_PATH), strrchr(v[0], '/') + 1, v, bare, 0);
  WAY("execveat-no-link") execveat(AT_FDCWD, realpath(v[0], 0), v, bare, AT_SYMLINK_NOFOLLOW);
  WAY("vfork") if (vfork() == 0) execve(v[0], v, bare), _exit(1);
  WAY("posix_spawn") posix_spawn(&child, v[0], 0, 0, v, bare);
  WAY("posix_spawnp") posix_spawnp(&child, "gcc", 0, 0, v, bare);
  WAY("system") return system(line) != 0;
  WAY("popen") return pclose(popen(line, "r")) != 0;
  wait(&status);
  return status != 0;
}
"""
WAYS = [
    "execl",
    "execle",
    "execlp",
    "execv",
    "execve",
    "execvp",
    "execvpe",
    "fexecve",
    "execveat",
    "execveat-file",
    "execveat-folder",
    "execveat-no-link",
    "vfork",
    "posix_spawn",
    "posix_spawnp",
    "system",
    "popen",
]


def under_run(box, command, settings="", **options):
    words = shlex.split(command) if isinstance(command, str) else command
    return box.run(["nvcc-shim", "run", *shlex.split(settings), "--", *words], **options)


def migrated(result):
    return any(note.startswith("targets 2.0") for note in notes(result))


def test_every_way_to_start_a_program_is_caught_in_a_cleared_environment(box):
    box.write("starter.c", STARTER)
    box.write("it.c", NEEDS_DEFINE)
    box.run("gcc starter.c -o starter")
    for way in WAYS:
        command = f"./starter {way} {shutil.which('gcc')} -fsyntax-only it.c"
        assert "the define is missing" in box.run(command, status=1).stderr, way
        under_run(box, command, "--set defines=WANTED")


def test_a_program_that_a_descriptor_starts_passes_the_library_on(box):
    box.write("starter.c", STARTER)
    box.write("it.c", NEEDS_DEFINE)
    box.run("gcc starter.c -o starter")
    for way in ("fexecve", "execveat-folder"):
        under_run(box, f"./starter {way} /bin/sh -c 'gcc -c it.c'", "--set defines=WANTED")


def test_a_projects_own_program_with_a_compilers_name_runs_once_as_it_was_called(box):
    box.write("own.c", '#include <stdio.h>\nint main(int n, char** v) { while (*v) printf("%s ", *v++); }\n')
    (box.work / "bin").mkdir()
    box.run("gcc own.c -o own")
    names = ["./cc", "./c++", "./cc-1", "bin/gcc", "bin/foo-cc", "bin/bench-clang", "bin/nvcc", "bin/ptxas"]
    for name in names:
        shutil.copy(box.work / "own", box.work / name)
    script = ["sh", "-ec", "; ".join(f"{name} -c it.c -I{ABSENT}/include" for name in names)]
    assert under_run(box, script, "--set defines=WANTED").stdout == box.run(script).stdout


def test_a_compiler_is_caught_under_a_link_of_any_compilers_name(box):
    box.write("it.c", NEEDS_DEFINE)
    conda = need_path("TEST_GXX16")
    for index, compiler in enumerate([need("gcc"), need("clang"), conda.with_name(conda.name.replace("g++", "cc"))]):
        (box.work / f"cc-{index}").symlink_to(compiler)
        under_run(box, f"sh -c './cc-{index} -E it.c'", "--set defines=WANTED")


def test_a_static_program_cannot_hide_a_compiler_that_is_installed(box):
    box.write("starter.c", STARTER)
    box.run("gcc -static starter.c -o starter")
    assert migrated(under_run(box, f"./starter kept {box.toolkit.programs}/nvcc {CALL}"))
    assert migrated(under_run(box, f"./starter kept-open {box.toolkit.programs}/nvcc {CALL}"))
    said = notes(under_run(box, f"./starter kept {ABSENT}/bin/nvcc {CALL}", status=1))
    assert "cannot be loaded into ./starter" in said[-1]


CLIENTS = {
    "sh": ("build.sh", "{nvcc} {call}", "sh build.sh"),
    "bash": ("build.sh", "PATH=/usr/bin:/bin; exec {nvcc} {call}", "bash build.sh"),
    "env": ("build.sh", "env -i PATH=/usr/bin:/bin sh -c '{nvcc} {call}'", "sh build.sh"),
    "make": ("Makefile", "all:\n\t{nvcc} {call}\n", "make"),
    "ninja": ("build.ninja", "rule cu\n  command = {nvcc} {call}\nbuild k.o: cu k.cu\n", "ninja"),
    "perl": ("build.pl", '$0 = "x" x 9999; %ENV = (PATH => "/usr/bin"); exit(system(qw({nvcc} {call})) != 0);',
             "perl build.pl"),
    "python3": ("build.py", "import subprocess; subprocess.check_call('{nvcc} {call}'.split(), env={{'PATH': '/bin'}})",
                "python3 build.py"),
    "scons": ("SConstruct", "Environment(tools=[]).Command('k.o', 'k.cu', '{nvcc} {call}')", "scons"),
}  # fmt: skip


@pytest.mark.parametrize("client", CLIENTS)
def test_nvcc_comes_through_by_its_path_whether_or_not_it_is_there(box, client):
    need(client)
    name, text, command = CLIENTS[client]
    for nvcc in (box.toolkit.nvcc, f"{ABSENT}/bin/nvcc"):
        box.write(name, text.format(nvcc=nvcc, call=CALL))
        assert box.run(command, status=None).returncode != 0
        assert migrated(under_run(box, command))


@pytest.mark.slow
def test_autoconf_and_meson_reach_nvcc_by_its_path_and_the_host_compiler(box):
    box.write("it.c", NEEDS_DEFINE)
    box.write("configure.ac", "AC_INIT([p], [1])\nAC_PROG_CC\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n")
    box.write("Makefile.in", f"all:\n\t@CC@ -c it.c\n\t{box.toolkit.nvcc} {CALL}\n")
    box.run([need("autoconf")])
    assert migrated(under_run(box, "sh -c './configure && make'", "--set defines=WANTED"))

    command = [str(box.toolkit.nvcc), *CALL.replace("k.cu", "@INPUT@").split()]
    target = f"custom_target(input: 'k.cu', output: 'k.o', command: {command}, build_by_default: true)"
    box.write("meson.build", f"project('p', 'c')\nexecutable('it', 'it.c')\n{target}\n")
    assert migrated(under_run(box, f"sh -c '{need('meson')} setup out && ninja -C out'", "--set defines=WANTED"))


@pytest.mark.sampled
def test_a_toolkit_and_a_compiler_that_are_not_installed_are_replaced_and_said_once(each):
    each.write("h.cpp", "#include <cuda_runtime.h>\nint count() { int n; return cudaGetDeviceCount(&n); }\n")
    each.write(
        "Makefile",
        f"CUDA = {ABSENT}\napp:\n\tg++ -isystem $(CUDA)/include -c h.cpp\n"
        "\t$(CUDA)/bin/nvcc -ccbin g++-4.8 -I$(CUDA)/include -arch=sm_20 -c main.cu\n"
        "\tg++ main.o h.o -L$(CUDA)/lib64 -Wl,-rpath,$(CUDA)/lib64 -lcudart_static -ldl -lpthread -lrt -o app\n",
    )
    said = notes(under_run(each, "make"))
    assert sum(note.startswith(ABSENT) for note in said) == 1
    assert sum("g++-4.8" in note for note in said) == 1
    each.run("./app")
    program = (each.work / "app").read_bytes()
    assert ABSENT.encode() not in program
    assert b"nvcc-shim" not in program


def test_a_distros_nvcc_that_is_not_installed_is_replaced_and_its_neighbours_are_not(box):
    if Path("/usr/bin/nvcc").exists():
        pytest.skip("needs a machine without the distro's toolkit")
    box.write("Makefile", "all:\n\t/usr/bin/nvcc -I/usr/include --dryrun -c k.cu\n")
    result = under_run(box, "make")
    assert "/usr/bin/nvcc is not installed" in notes(result)[0]
    assert '-I"/usr/include"' in result.stderr


@pytest.mark.slow
def test_cmake_may_name_a_compiler_that_is_not_installed(box):
    box.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.18)\nif(EXISTS /usr/local/cuda-7.5/bin/nvcc)\n  message(FATAL_ERROR lied)\n"
        f"endif()\nset(CMAKE_CUDA_COMPILER {ABSENT}/bin/nvcc)\nproject(p CUDA)\nadd_executable(app main.cu)\n",
    )
    under_run(box, f"{need('cmake')} -B out")
    under_run(box, "make -C out")
    box.run("out/app")


def test_a_build_that_looks_for_its_toolkit_is_told_the_truth(box):
    box.write("Makefile", f"all:\n\ttest -z '$(wildcard {ABSENT}/bin/nvcc)' && test ! -x {ABSENT}/bin/nvcc\n")
    under_run(box, "make")
    box.script("own/bin/nvcc", "echo own")
    search = f"import subprocess; subprocess.run(['nvcc'], env={{'PATH': '/absent/bin:{box.work}/own/bin'}})"
    assert under_run(box, [sys.executable, "-c", search]).stdout == "own\n"


def test_a_wrapper_script_has_its_own_flags_rewritten(box):
    box.script("tools/nvcc", f'exec {box.toolkit.nvcc} -arch=sm_20 "$@"')
    assert migrated(under_run(box, "sh -c 'tools/nvcc --dryrun -c k.cu'"))


def test_an_installed_toolkit_is_kept_with_a_warning_if_the_user_chose_another(cuda13):
    older = next((one for one in toolkits() if one.version[0] == 12), None) or pytest.skip(
        "needs CUDA 12 in $TEST_NVCC"
    )
    command = f"{older.nvcc} {CALL}"
    result = under_run(cuda13, command)
    assert "sm_50" in result.stderr
    assert not any("you chose" in note for note in notes(result))
    result = under_run(cuda13, command, f"--toolkit {cuda13.toolkit.nvcc}")
    assert "sm_50" in result.stderr
    assert any(note.startswith("warning: the build calls CUDA 12") for note in notes(result))


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_host_compile_with_nothing_to_change_gives_the_same_bytes(box, compiler):
    box.write("it.c", "int main(void) { int unused; return 0; }\n")
    box.write("flags.rsp", "-g -O1 '-DTEXT=\"a b\"' -Wall")
    command = f"{need(compiler)} @flags.rsp -MD -MF it.d it.c -o it"
    stock = box.run(command)
    expected = [(box.work / name).read_bytes() for name in ("it", "it.d")]
    under_run(box, ["sh", "-c", f"rm it it.d; {command} 2>said"])
    assert [(box.work / name).read_bytes() for name in ("it", "it.d")] == expected
    assert (box.work / "said").read_text() == stock.stderr


@pytest.mark.parametrize("build", ["gcc -fsanitize=address", "gcc -static", "gcc -m32", "musl-gcc"])
def test_programs_that_cannot_take_the_library_run_as_they_would(box, build):
    need(build.split()[0])
    box.write("it.c", 'const char* __asan_default_options(void) { return ""; }\nint main(void) { return 7; }\n')
    box.run(f"{build} it.c -o it")
    for command in ("./it", "sh -c ./it", "env -i ./it"):
        result = under_run(box, command, status=7)
        assert len(result.stderr.splitlines()) == len(notes(result)) <= 1


def test_other_preloaded_libraries_keep_working_and_ldd_does_not_see_ours(box):
    script = f"touch f && chown 12:34 f && stat -c %u:%g f && {box.toolkit.nvcc} {CALL} && ldd /bin/sh"
    fakeroot = need("fakeroot")
    for command in (["nvcc-shim", "run", "--", fakeroot], [fakeroot, "nvcc-shim", "run", "--"]):
        result = box.run([*command, "sh", "-c", script])
        assert result.stdout.startswith("12:34\n")
        assert "nvcc-shim" not in result.stdout
        assert migrated(result)


def test_env_intercepts_only_when_asked_and_off_never_does(box):
    call = f"{box.toolkit.nvcc} {CALL}"
    box.run(["sh", "-c", f'eval "$(nvcc-shim env)"; {call}'], status=1)
    assert migrated(box.run(["sh", "-c", f'eval "$(nvcc-shim env --set intercept=on)"; {call}']))
    assert "Without intercept" in under_run(box, call, "--set intercept=off", status=1).stderr
    under_run(box, f"nvcc-shim run --set intercept=off -- sh -c '{call}'", status=1)
    under_run(box, f"env NVCC_SHIM_DISABLE=1 {call}", status=1)


def test_one_copied_program_is_enough(box):
    copy = shutil.copy(SHIM, box.work / "copied-shim")
    assert migrated(box.run([copy, "run", "--", "sh", "-c", f"{box.toolkit.nvcc} {CALL}"]))


@pytest.mark.sampled
def test_the_mirror_stays_out_of_objects(each):
    each.write("h.cpp", "#include <cuda_runtime.h>\ncudaDeviceProp properties;\n")
    under_run(each, "sh -ec 'g++ -g -I$CUDA_HOME/include -c h.cpp; nvcc -g -lineinfo -I$CUDA_HOME/include -c k.cu'")
    for name in ("h.o", "k.o"):
        assert b"nvcc-shim" not in (each.work / name).read_bytes()


def test_a_build_that_compiles_nothing_is_not_blamed(box):
    box.write("Makefile", "all:\n")
    assert notes(under_run(box, "make")) == ["no nvcc call came through the shim"]
    assert notes(under_run(box, "make absent", status=2)) == []
