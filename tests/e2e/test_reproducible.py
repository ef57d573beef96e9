"""`reproducible: true`: the same call gives the same bytes."""

import re

import pytest
from sandbox import need, notes

# With no external definition to name the module after, nvcc takes its process ID.
HIDDEN = """
namespace { __device__ int count; __global__ void add(int* x) { *x = count++; } }
static struct Start { ~Start() { if (false) add<<<1, 1>>>(nullptr); } } start;
"""
ON = {"NVCC_SHIM_POLICY": "on.yaml"}


def outputs_of_two_runs(box, arguments, env=ON):
    box.write("on.yaml", "reproducible: true\n")
    outputs = []
    for _ in range(2):
        box.run(f"nvcc {arguments} -o out", env=env)
        outputs.append((box.work / "out").read_bytes())
    return outputs


def planned(box, arguments):
    box.policy("reproducible: true\n")
    return box.explain(arguments)["argv"][1:]


def value_of(option, argv):
    words = " ".join(argv).replace(f"{option}=", f"{option} ").split()
    return words[words.index(option) + 1]


@pytest.mark.sampled
def test_an_object_is_the_same_twice_and_nothing_is_left_beside_it(each):
    first, second = outputs_of_two_runs(each, "-c -g k.cu")
    assert first == second
    assert sorted(path.name for path in each.work.iterdir()) == ["k.cu", "main.cu", "on.yaml", "out"]


@pytest.mark.slow
def test_a_device_link_differs_by_default_and_not_under_the_policy(box):
    box.run("nvcc -dc k.cu")
    first, second = outputs_of_two_runs(box, "-dlink -g k.o", env=None)
    assert first != second
    first, second = outputs_of_two_runs(box, "-dlink -g k.o")
    assert first == second


@pytest.mark.slow
def test_compiling_and_linking_in_one_call(cuda13):
    cuda13.write("hidden.cu", HIDDEN)
    first, second = outputs_of_two_runs(cuda13, "-g -rdc=true -shared -Xcompiler -fPIC hidden.cu")
    assert first == second
    assert b"nvcc-shim" not in first
    assert sorted(path.name for path in cuda13.work.iterdir()) == ["hidden.cu", "k.cu", "main.cu", "on.yaml", "out"]


def test_concurrent_calls_on_one_source_and_directory_keep_apart(box):
    box.policy("reproducible: true\n")
    box.write("named.cu", 'extern "C" __global__ void NAME() {}\n')
    names = ["alpha_kernel", "omega_kernel"]
    calls = [box.start(f"nvcc -ptx named.cu -DNAME={name} -o {name}.ptx") for name in names]
    for name, call in zip(names, calls, strict=True):
        _, errors = call.communicate()
        assert call.returncode == 0, errors
        assert f".entry {name}" in (box.work / f"{name}.ptx").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("arguments", ["-dc -G", "-lib", "-fatbin -lineinfo", "-cubin -G", "-ptx", "-g -G main.cu"])
def test_other_outputs(each, arguments):
    first, second = outputs_of_two_runs(each, f"{arguments} k.cu")
    assert first == second


@pytest.mark.slow
def test_outputs_with_default_names_land_where_nvcc_puts_them(box):
    box.policy("reproducible: true\n")
    (box.work / "objects").mkdir()
    box.run("nvcc -c -MD k.cu main.cu -odir objects")
    assert sorted(path.name for path in (box.work / "objects").iterdir()) == ["k.d", "k.o", "main.d", "main.o"]


def test_each_object_of_one_source_has_its_own_seed(cuda13):
    calls = ["-dc k.cu -o a.o", "-dc k.cu -o b.o", "-dc k.cu -o a.o -DWIDE", "-dc k.cu -o a.o --threads 1"]
    plain, renamed, defined, threaded = (value_of("-frandom-seed", planned(cuda13, call)) for call in calls)
    assert len({plain, renamed, defined}) == 3
    assert threaded == plain


@pytest.mark.parametrize(
    "arguments",
    ["-E k.cu", "-c k.cu -o /dev/null", "-c host.cpp -o host.o", "-c k.cu -o k.o -frandom-seed=7 --save-temps"],
)
def test_calls_that_need_nothing_are_left_alone(cuda13, arguments):
    assert planned(cuda13, arguments) == arguments.split()


def test_sources_of_one_name_do_not_overwrite_each_other(box):
    box.policy("reproducible: true\n")
    result = box.run("nvcc --dryrun a/k.cu b/k.cu")
    assert any("two sources of one name" in note for note in notes(result))
    assert "tmpxft" in result.stderr


def test_a_toolkit_without_a_seed_says_what_stays_random(each):
    each.policy("reproducible: true\n")
    said = any("no --frandom-seed" in note for note in notes(each.run("nvcc --dryrun -c k.cu -o k.o")))
    assert said == (each.toolkit.version < (12, 9))


@pytest.mark.slow
def test_a_compiler_cache_still_hits(box):
    need("ccache")
    box.env |= {"CCACHE_DIR": box.root / "ccache"}
    box.policy("reproducible: true\nlauncher: ccache\n")
    first, second = outputs_of_two_runs(box, "-c k.cu", env=None)
    assert first == second
    assert re.search(r"^(direct|preprocessed)_cache_hit\t1$", box.run("ccache --print-stats").stdout, re.MULTILINE)
