"""A failure is understood whichever compiler or linker words it, and shown whole however long it is."""

import pytest
from sandbox import build, need, need_path, notes
from scheduled import with_fake_steps

LINK_SOURCES = {
    "one.c": "int count;\nint one(void) { return count; }\n",
    "two.c": "int count;\nint one(void);\nint main(void) { return one(); }\n",
    "text.c": '#include <stdio.h>\nint main(void) { return puts("x") < 0; }\n',
    "runtime.c": "int cudaGetDeviceCount(int*);\nint main(int n, char** v) { return !v && cudaGetDeviceCount(&n); }\n",
    "guard.c": "void __cxa_guard_abort(void*);\nint main(int n, char** v) { if (n > 9) __cxa_guard_abort(v); }\n",
    "threads.c": "int cudaThreadExit(void);\nint main(int n, char** v) { return n > 9 && cudaThreadExit(); }\n",
}
LINKS = {  # the words of the link, and what its note names
    "common-variables": ("one.o two.o", "definitions of count;"),
    "fixed-address": ("fixed.o", "position-independent"),
    "runtime-library": ("runtime.o", "no cudaGetDeviceCount;"),
    "cxx-runtime": ("guard.o -L$CUDA_HOME/lib64 -lcudart", "__cxa_guard_abort;"),
    "toolkit-libraries": ("runtime.o -lcudart_static -ldl -lrt -lpthread", "-lcudart_static;"),
    "thread-functions": ("threads.o -L$CUDA_HOME/lib64 -lcudart", "cudaThreadExit"),
}


@pytest.mark.sampled
@pytest.mark.parametrize("linker", ["gold", "lld", "mold"])
def test_a_link_is_cured_with_every_linker(cuda13, linker):
    need(f"ld.{linker}")
    for name, text in LINK_SOURCES.items():
        cuda13.write(name, text)
    cuda13.run(["gcc", "-fno-common", "-c", *LINK_SOURCES])
    cuda13.run("gcc -fno-pie -c text.c -o fixed.o")
    for cure, (words, named) in LINKS.items():
        said = notes(build(cuda13, f"gcc -fuse-ld={linker} {words} -o app"))
        assert any(named in note for note in said), (cure, said)


@pytest.mark.parametrize("linker", ["bfd", "gold", "lld", "mold"])
def test_a_shared_library_is_not_cured_into_a_program(box, linker):
    need(f"ld.{linker}")
    box.write("text.c", LINK_SOURCES["text.c"])
    box.run("gcc -fno-pie -c text.c")
    assert "-no-pie" not in build(box, f"gcc -fuse-ld={linker} -shared text.o -o libtext.so", status=1).stderr


def test_a_library_before_its_user_is_cured_with_gold(box):
    need("ld.gold")
    box.write("f.cpp", "int f(int) { return 0; }\n")
    box.write("main.cpp", "int f(int);\nint main() { return f(1); }\n")
    box.run(["sh", "-c", "g++ -c f.cpp main.cpp && ar rc libf.a f.o"])
    assert "missed f(int);" in build(box, "g++ -fuse-ld=gold -Wl,--no-demangle -L. -lf main.o -o app").stderr


STREAMS = "#include <iosfwd>\n#include <istream>\nusing namespace std;\n"
COMPILES = {  # flags, and a source that fails with them
    "register": ("", "int f() { register int x = 0; return x; }\nvoid g() throw(int);"),
    "static-double": ("", "struct S { static const double d = 1.0; };"),
    "false-pointer": ("", "int* f() { return false; }"),
    "stream-compared": ("", STREAMS + "bool f(istream& s) { return s != 0; }"),
    "stream-as-bool": ("", STREAMS + "bool f(istream& s) { return s; }"),
    "make-pair": ("", "#include <utility>\nvoid f(int a) { std::make_pair<int, int>(a, a); }"),
    "narrowing": ("", "signed char mask[] = {0xff};"),
    "exception-lists": ("-std=c++17", "void f() throw(int);"),
    "new-warnings": ("-Wextra -Werror", "struct A { A(const A&); };\nvoid f(A& a, A& b) { a = b; }"),
    "deprecations": ("-std=c++14 -Werror", "#include <memory>\nstd::auto_ptr<int> p;"),
    "c-headers": ("", "uint32_t x;"),
    "in-a-template": ("", "template <class T> int f() { return getpid(); }\nint x = f<int>();"),
    "cxx-headers": ("", "int x = std::numeric_limits<int>::max();"),
    "declared-only": ("", "#include <iosfwd>\nvoid f() { std::stringstream text; }"),
    "glibc-headers": ("", "#include <xlocale.h>"),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", COMPILES)
@pytest.mark.parametrize("compiler", ["clang++", "gcc16"])
def test_a_compile_is_cured_with_every_compiler(box, compiler, case):
    program = need_path("TEST_GXX16") if compiler == "gcc16" else need(compiler)
    flags, source = COMPILES[case]
    box.write("old.cpp", f"{source}\n")
    command = f"{program} {flags} -c old.cpp"
    box.env["CCC_OVERRIDE_OPTIONS"] = "#^-std=gnu++17"  # the default from Clang 16 on
    box.run(command, status=1)
    build(box, command)


LINE = "big.cu(1): error: identifier 'name' is undefined"


@pytest.mark.parametrize(
    ("limit", "lines"), [("ulimit -v 150000", 2_000_000), ("ulimit -f 4096", 200_000)], ids=["memory", "file size"]
)
def test_many_errors_are_all_shown_under_a_limit(box, limit, lines):
    with_fake_steps(box, cores=1)
    talk = {"FIRST": f'yes "{LINE}" | head -n {lines} >&2; exit 1'}
    result = box.run(["sh", "-c", f"({limit}; nvcc -c k.cu; echo status $?) 2>&1 | uniq -c"], env=talk)
    assert result.stdout.split() == f"{lines} {LINE} 1 status 1".split()
    assert not list((box.root / "tmp").iterdir())
