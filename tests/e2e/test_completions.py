"""The completions, in the real shells, against what --help says."""

import os
import pty
import re
import select
import shlex
import shutil
from pathlib import Path

import pytest
from sandbox import PROJECT, lacking, need

COMPLETIONS = PROJECT / "packaging/completions"
BASH_COMPLETION = Path("/usr/share/bash-completion/bash_completion")

# Each prints the matches where the shell would show a menu, and then a line that says END.
BASH_SETUP = f"""
source {BASH_COMPLETION}; source {shlex.quote(str(COMPLETIONS))}/nvcc-shim.bash
report() {{ _nvcc_shim "$@"; printf '\\nMATCH %s\\n' "${{COMPREPLY[@]}}"; echo END; COMPREPLY=(); }}
complete -F report nvcc-shim
echo END
"""
ZSH_SETUP = """
fpath=($PWD/../functions $fpath); autoload -U compinit; compinit -D -u
compadd() {
  if (( ${@[1,(i)(-|--)][(I)-[OAD]*]} )); then builtin compadd "$@"; return; fi
  local -a found; builtin compadd -O found "$@"; matches+=($found); builtin compadd "$@"
}
report() {
  local -a matches; _main_complete; compstate[insert]= compstate[list]=
  printf '\\nMATCH %s\\n' $matches; echo END
}
zle -C report complete-word report; bindkey -e; bindkey '^I' report
echo END
"""


class Terminal:
    """An interactive shell, in which a line is typed and Tab is pressed."""

    def __init__(self, box, shell, setup):
        self.keyboard, screen = pty.openpty()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), screen)
        self.shell = box.start(shell, env={"TERM": "dumb"}, start_new_session=True, **streams)
        os.close(screen)
        (box.root / "setup").write_text(setup)
        self.type("source ../setup\n")

    def type(self, keys):
        os.write(self.keyboard, keys.encode())
        shown = b""
        while not re.search(rb"END\r?\n", shown):
            assert select.select([self.keyboard], [], [], 60)[0], shown
            shown += os.read(self.keyboard, 65536)
        return shown.decode()

    def complete(self, line):
        return re.findall(r"^MATCH (\S+)", self.type(f"\x15{line}\t"), re.MULTILINE)

    def close(self):
        self.shell.kill()
        self.shell.wait()
        os.close(self.keyboard)


@pytest.fixture(params=["bash", "zsh", "fish"])
def offers(request, bare):
    """What the shell offers at the end of `nvcc-shim LINE`."""
    shell = need(request.param)
    terminal = None
    if request.param == "bash":
        if not BASH_COMPLETION.exists():
            lacking("bash-completion")
        terminal = Terminal(bare, [shell, "--norc", "-i"], BASH_SETUP)
    elif request.param == "zsh":
        (bare.root / "functions").mkdir()
        shutil.copy(COMPLETIONS / "nvcc-shim.zsh", bare.root / "functions/_nvcc-shim")
        terminal = Terminal(bare, [shell, "-f", "-i"], ZSH_SETUP)

    def in_fish(line):
        script = "source $argv[1]; complete -C $argv[2]"
        result = bare.run([shell, "--no-config", "-c", script, COMPLETIONS / "nvcc-shim.fish", line])
        assert result.stderr == ""
        return [row.split("\t")[0] for row in result.stdout.splitlines()]

    complete = terminal.complete if terminal else in_fish
    yield lambda line: {word.rstrip("=/") for word in complete(f"nvcc-shim {line}")}
    if terminal:
        terminal.close()


def commands_in_help(box):
    rows = box.run("nvcc-shim --help").stdout.partition("Commands")[2].partition("\n\n")[0]
    return set(re.findall(r"^  (\S+)", rows, re.MULTILINE)) - {"--version"}


def options_in_help(box, command):
    rows = box.run(f"nvcc-shim {command} --help").stdout.partition("Options:")[2]
    return set(re.findall(r"^  (?:-\w \[ )?(--[\w-]+)", rows, re.MULTILINE))


def test_commands_and_options_are_those_of_help(bare, offers):
    commands = commands_in_help(bare)
    assert offers("") | {"--explain"} == commands | {"help"}
    assert offers("help ") | {"--explain"} == commands
    assert offers("--") == options_in_help(bare, "") | {"--explain", "--version"}
    for command in commands:
        assert offers(f"{command} --") == options_in_help(bare, command), command


def test_values(bare, offers):
    presets = {row.split()[0] for row in bare.run("nvcc-shim policy --presets").stdout.splitlines()}
    bare.write("mine.yaml", "")
    assert offers("--policy ") >= presets | {"mine.yaml"}
    assert offers("--policy apex --set quiet=yes do") == {"doctor"}

    refusal = bare.run("nvcc-shim targets --format none", status=2).stderr
    assert offers("targets --format ") == set(re.search(r"choose one of (.*)", refusal)[1].split(", "))
    assert offers("audit --partial a") == {"auto", "allow"}
    assert offers("policy ap") == {"apex"}
    assert offers("env --shell f") == {"fish"}
    assert {word.removeprefix("--shell=") for word in offers("env --shell=gi")} == {"github"}

    keys, section = {"extends"}, ""
    for indent, key, value in re.findall(r"^( *)(\w+):( .*)?$", bare.run("nvcc-shim policy").stdout, re.MULTILINE):
        section = section if indent else "" if value.strip() else f"{key}."
        if value.strip() and key != "version":
            keys.add(section + key)
    assert offers("run --set ") == keys


def test_operands(bare, offers):
    bare.write("library.so", "")
    (bare.work / "links").mkdir()
    assert offers("audit li") == {"library.so", "links"}
    assert {word.removeprefix("--trace=") for word in offers("report --trace=lib")} == {"library.so"}
    assert offers("mirror li") == {"links"}
    assert offers("--explain nvcc -c k") >= {"k.cu"}
    for before in ("run", "run --", "--set quiet=yes run --policy apex --"):
        assert offers(f"{before} nvcc-sh") == {"nvcc-shim"}, before
        assert offers(f"{before} cat k.") == {"k.cu"}, before
