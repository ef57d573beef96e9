"""A link on PATH, a mirror, `run` and `env`."""

import shutil

import pytest
from sandbox import PROJECT, SHIM, need, notes

CALL = "--dryrun -c k.cu -arch=sm_35"  # which no toolkit accepts


def without_links(box):
    """Leaves only `nvcc-shim` of the shim on PATH."""
    (box.bin / "nvcc").unlink()
    box.run(f"nvcc {CALL}", status=1)


def test_a_mirror_keeps_its_toolkit_and_policy_in_an_empty_environment(each):
    policy = each.write("p.yaml", "defines: FROM_POLICY")
    each.run("nvcc-shim mirror --policy p.yaml m")
    assert (each.work / "m/include/cuda_runtime.h").is_file()
    call = f"env -i PATH=/usr/bin:/bin m/bin/nvcc {CALL}"
    assert "FROM_POLICY" in each.run(call).stderr
    assert each.run("env -i m/bin/nvcc --version").stdout == each.stock("--version").stdout
    policy.write_text("defines: EDITED")
    assert "EDITED" in each.run(call).stderr
    policy.unlink()
    assert "FROM_POLICY" in each.run(call).stderr


def test_mirrors_can_race(box):
    racers = [box.start("nvcc-shim mirror m") for _ in range(12)]
    assert [racer.communicate()[1] for racer in racers] == [""] * 12
    box.run(f"m/bin/nvcc {CALL}")


def test_a_mirror_refuses_a_strangers_directory(box):
    box.write("mine/notes.txt", "keep")
    assert "is not a mirror" in box.run("nvcc-shim mirror mine", status=2).stderr
    assert [path.name for path in (box.work / "mine").iterdir()] == ["notes.txt"]


def test_two_shims_a_mirror_of_a_mirror_and_a_wrapper_do_not_loop(box):
    (box.work / "copy").mkdir()
    shutil.copy(SHIM, box.work / "copy/nvcc")
    box.run("nvcc-shim mirror first")
    box.run("nvcc-shim --toolkit first mirror second")
    box.script("wrapper/nvcc", f'exec {box.bin}/nvcc "$@"')
    folders = ":".join(str(box.work / name) for name in ("copy", "wrapper", "second/bin", "first/bin"))
    said = notes(box.run(f"nvcc {CALL}", env={"PATH": f"{folders}:{box.env['PATH']}"}, timeout=30))
    assert len(said) == len(set(said))
    box.run(f"second/bin/nvcc {CALL}", env={"NVCC_SHIM_TOOLKIT": box.work / "second"}, timeout=30)


def test_a_ccache_link_named_nvcc_does_not_loop(box):
    (box.work / "links").mkdir()
    (box.work / "links/nvcc").symlink_to(need("ccache"))
    rest = box.env["PATH"].split(":", 1)[1]
    for first in (f"{box.bin}:{box.work}/links", f"{box.work}/links:{box.bin}"):
        box.run(f"nvcc {CALL}", env={"PATH": f"{first}:{rest}"}, timeout=30)


def test_run_covers_every_name_for_nvcc_and_shows_a_note_once(box):
    without_links(box)
    names = ["nvcc", "$CUDA_HOME/bin/nvcc", "$CUDA_PATH/bin/nvcc", "$CUDACXX", "$NVCC"]
    result = box.run(["nvcc-shim", "run", "--", "sh", "-ec", "\n".join(f"{name} {CALL}" for name in names)])
    assert sum(note.startswith("targets 3.5") for note in notes(result)) == 1


def test_run_exits_as_its_command_and_says_when_no_call_came(box):
    assert "no nvcc call came through" in box.run("nvcc-shim run true").stderr
    box.run("nvcc-shim run sh -c 'exit 7'", status=7)
    assert "cannot run 'absent'" in box.run("nvcc-shim run absent", status=127).stderr


def test_the_mirror_of_run_is_stable(box):
    def home(prefix):
        return box.run(f"{prefix} printenv CUDA_HOME").stdout

    assert home("nvcc-shim run") == home("nvcc-shim run") == home("nvcc-shim run nvcc-shim run")
    assert home("nvcc-shim run") != home("nvcc-shim run --set targets.only=8.6")


@pytest.mark.parametrize(
    ("shell", "line"), [("sh", 'eval "$(nvcc-shim env)"'), ("fish", "nvcc-shim env --shell fish | source")]
)
def test_env_sets_up_a_shell_and_keeps_text_as_text(box, shell, line):
    without_links(box)
    odd = box.work / "it's $(touch pwned) \\ é"
    path = f"{odd}:{box.env['PATH']}"
    result = box.run([need(shell), "-c", f"{line}; nvcc {CALL} && printenv PATH"], env={"PATH": path})
    assert result.stdout.strip().partition(":")[2].startswith(path)
    assert not (box.work / "pwned").exists()


def test_env_for_github_gives_what_run_gives(box):
    settings = dict(line.split("=", 1) for line in box.run("nvcc-shim env --shell github").stdout.splitlines())
    assert settings["CUDACXX"] == box.run("nvcc-shim run printenv CUDACXX").stdout.strip()


def test_the_toolkit_is_the_named_one_then_paths_then_cuda_homes(bare):
    for name in ("named", "listed", "home"):
        bare.script(f"{name}/bin/nvcc", f"echo {name}")
    env = {"PATH": f"{bare.bin}:{bare.work}/listed/bin", "CUDA_HOME": bare.work / "home"}
    assert bare.run("nvcc a.o", env=env | {"NVCC_SHIM_TOOLKIT": "named"}).stdout == "named\n"
    assert bare.run("nvcc a.o", env=env).stdout == "listed\n"
    assert bare.run("nvcc a.o", env=env | {"PATH": bare.bin}).stdout == "home\n"


def test_paths_with_spaces_and_accents(box):
    (box.work / "my toolkit é").symlink_to(box.toolkit.nvcc.parents[1])
    box.write("my policy é.yaml", "defines: FROM_POLICY")
    box.write("my source é/k é.cu", "#ifndef FROM_POLICY\n#error\n#endif\nint main() {}\n")
    options = "--toolkit 'my toolkit é' --policy 'my policy é.yaml'"
    box.run(f"nvcc-shim {options} mirror 'my mirror é'")
    box.run("'my mirror é/bin/nvcc' 'my source é/k é.cu' -arch=sm_35 -o 'my app é'")
    box.run("'./my app é'")
    box.run("nvcc -ptx k.cu -arch=sm_35", env={"NVCC_SHIM_TOOLKIT": "my toolkit é"})


def test_a_policy_and_a_mirror_of_version_1_still_open(box):
    fixtures = PROJECT / "tests/fixtures"
    mirror = shutil.copytree(fixtures / "mirror-v1", box.work / "m")
    (mirror / "bin").mkdir()
    (mirror / "bin/nvcc").symlink_to(SHIM)
    (mirror / ".nvcc-shim/nvcc").symlink_to(box.toolkit.nvcc)
    argv = box.explain("m/bin/nvcc -c k.cu")["argv"]
    assert argv[1:] == ["-c", "k.cu", "-gencode", "arch=compute_86,code=sm_86", "-DFROM_THE_COPY", "--threads", "3"]

    shown = box.run(f"nvcc-shim policy {fixtures}/policy-v1.yaml").stdout
    values = [line.split("#")[0].rstrip() for line in shown.splitlines()]
    assert set((fixtures / "policy-v1.expected").read_text().splitlines()) <= set(values)
