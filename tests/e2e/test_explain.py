import os
import pty

from sandbox import notes, steps


def test_a_change_has_its_rule_its_line_and_its_origin(cuda13):
    cuda13.policy("# mine\ndefines: [A]\n")
    cuda13.write("t.rsp", "-gencode arch=compute_70,code=sm_70")
    call = "-c k.cu -optf t.rsp -gencode arch=compute_80,code=sm_80"
    text = cuda13.run(f"nvcc-shim --explain nvcc {call}").stdout
    assert "- -gencode arch=compute_70,code=sm_70 (options file t.rsp)" in text
    assert f"({cuda13.work}/policy.yaml:2)\n  + -DA" in text
    assert not (cuda13.work / "k.o").exists()

    answer = cuda13.explain(call)
    assert answer["argv"][0] == str(cuda13.toolkit.nvcc)
    assert [change["rule"] for change in answer["changes"]][:2] == ["targets.unsupported", "defines"]
    assert answer["changes"][0]["removed"][0]["origin"] == "options file t.rsp"
    assert answer["serves"]["after"] == dict.fromkeys(["7.5", "8.0", "8.6", "8.9"], "native")
    assert "7.0" in answer["serves"]["before"]


def test_the_pasted_command_does_what_the_shim_does(each):
    each.policy("""defines: ['TEXT="a, b $HOME"']""")
    each.write("my k.cu", "")
    each.write("long.rsp", " ".join(f"-Idirectory{number}" for number in range(400)) + " -Xcompiler -fPIC")
    env = {"NVCC_APPEND_FLAGS": "-arch=sm_35", "NVCC_PREPEND_FLAGS": "-DKEPT"}
    call = """--dryrun -c 'my k.cu' "-DQ=it's" -optf long.rsp"""
    command = each.run(f"nvcc-shim --explain {call}", env=env).stdout.splitlines()[-1]
    shimmed = [line for line in steps(each.run(f"nvcc {call}", env=env).stderr) if not line.startswith("nvcc-shim:")]
    assert steps(each.run(["sh", "-c", command], env=env).stderr) == shimmed


def test_a_define_reaches_the_compiler_as_it_was_written(each):
    text = '"a, b $HOME `id` \\\\ it\'s é"'
    each.policy("defines:\n  - |-\n    TEXT=" + text)
    each.write("t.cu", "TEXT\n")
    assert each.run("nvcc -E t.cu").stdout.splitlines()[-1] == text


def test_colour_is_for_a_terminal_without_no_color(box):
    def shown_on_terminal(env):
        ours, theirs = pty.openpty()
        box.run("nvcc-shim --explain -c k.cu -arch=sm_35", env={"TERM": "xterm"} | env, stdout=theirs)
        os.close(theirs)
        with open(ours, "rb", buffering=0) as terminal:
            return terminal.read(4096)

    assert b"\x1b[" in shown_on_terminal({})
    assert b"\x1b[" not in shown_on_terminal({"NO_COLOR": "1"})
    assert "\x1b[" not in box.run("nvcc-shim --explain -c k.cu -arch=sm_35").stdout


def test_json_carries_any_bytes(box):
    name = os.fsdecode(b'q"\\\n\xff.o')
    assert box.explain(f"'{name}'")["argv"][1:] == [name]


def test_a_call_that_makes_no_sense_is_explained_too(box):
    assert "absent.rsp" in box.explain("-c k.cu -optf absent.rsp")["unchanged_because"]


def test_the_log_explains_real_calls(box):
    box.policy("quiet: true")
    assert notes(box.run("nvcc --dryrun -c k.cu -arch=sm_35", env={"NVCC_SHIM_LOG": "log"})) == []
    assert "does not support sm_35" in (box.work / "log").read_text()
