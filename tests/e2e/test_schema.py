"""The JSON Schema gives the same verdict on a policy as the program."""

import json

import pytest
from sandbox import PROJECT

jsonschema = pytest.importorskip("jsonschema")
yaml = pytest.importorskip("yaml")

SCHEMA = json.loads((PROJECT / "policy/policy.schema.json").read_text())
SECTIONS = ("targets", "host", "steps")

# For each key: values that are valid, then values that are not.
# To a schema, 12 and 12.0 are one number, so it checks a target's spelling only in a string.
VALUES = {
    "version": (["1", "'1'", "1.0"], ["2", "0", "one", "[1]", ""]),
    "extends": (["apex", "[apex, cupy]", "[]", ""], ["{apex: 1}", "[[apex]]"]),
    "toolkit": (["/opt/cuda", "~/cuda", "12.8", "13", "''", ""], ["[/opt/cuda]"]),
    "targets": (["{only: 8.6, ptx: none}", "{}", ""], ["8.6", "[8.6]", "{onyl: 8.6}"]),
    "targets.unsupported": (["migrate", "drop", "Error"], ["skip", "true", ""]),
    "targets.only": (
        ["8.0", "86", "[7.5, 9.0a, 12.0+PTX]", "SM_80", "'7.5;8.0, 9.0 100f'", "[80-real, 90-virtual, compute_75]", ""],
        ["sm_7x", "8.6b", "'8.66'", "[8.6, amper]", "860", "sm_85", "8.6+", "[[8.6]]", "{8.6: yes}", "true", "'12'"],
    ),
    "targets.require": (["all", "all-major", "[local, sm86]", "[Ampere, volta+tegra]", "sm_13"], ["everything"]),
    "targets.native": (["[8.6]", "[]", "[gfx90a:xnack+, GFX11-generic]"], ["[8.6, '9,x']", "gfx9", "gfx90a:ecc+"]),
    "targets.ptx": (["keep", "highest", "NONE"], ["lowest", "no"]),
    "targets.compact": (["true", "no", "'Yes'", "'off'", "1"], ["maybe", "2", ""]),
    "targets.share": (["none", "Generation"], ["family", "true", ""]),
    "steps": (["{launcher: [srun], jobs: 8}", ""], ["srun", "{nodes: 2}"]),
    "steps.launcher": (["[srun, -p, build]", "srun --quiet", "none", "[]", ""], ["{srun: 1}", "[[srun]]"]),
    "steps.jobs": (["64", "'8'"], ["0", "many", ""]),
    "steps.directory": (["/shared/tmp", "''", ""], ["[/shared]"]),
    "steps.huge_pages": (["true", "'off'"], ["always", ""]),
    "steps.prune": (["on", "'off'", "false", "Check"], ["auto", ""]),
    "compat": (["auto", "off", "'Off'", "[]"], ["{auto: 1}", ""]),
    "written_for": (["auto", "Now", "8.0", "'11.8'", "10"], ["old", "8.x", ""]),
    "install": (["ask", "Always", "never"], ["yes", ""]),
    "cures": (["[{name: a, note: n, when: {not: {torch: '<2'}}}]", ""], ["[a]", "[{name: a, note: n, when: {x: 1}}]"]),
    "advice": (["[{cause: c, step: s, messages: [m]}]", ""], ["[a]"]),
    "intercept": (["auto", "on", "'off'", "false"], ["always", ""]),
    "host": (["{compiler: g++-12, flags: keep}"], ["g++-12", "{cc: gcc}"]),
    "host.compiler": (["auto", "keep", "/usr/bin/clang++"], ["''", "", "[g++]"]),
    "host.flags": (["translate", "Keep"], ["drop"]),
    "host.cccl_headers": (["true", "off"], ["cub"]),
    "defines": (
        ["A", "A B", "[A, B=1, -DC, 'F(x)=x + 1']", "{A: 1, B: , C: text}", "[{A: 1}, B]", ""],
        ["1A", "[A-B]", "['=1']", "{A: [1]}", "{A-B: 1}", "[[A]]"],
    ),
    "threads": (["auto", "KEEP", "8", "0", "'4'"], ["-1", "2.5", "many", "[2]", ""]),
    "memory": (["80%", "100 %", "24G", "24GB", "24 GiB", "1.5t", "512Mi"], ["0%", "101%", "24", "24X", "0G", ""]),
    "launcher": (["none", "ccache", "SCCACHE", "/opt/bin/cache", "off", "false", ""], ["distcc", "true", "[ccache]"]),
    "report_version": (["'13.0'", "12.8", "13", "off", "'off'", ""], ["latest", "'13.0.1'", "true"]),
    "reproducible": (["true", "off"], ["always"]),
    "quiet": (["yes", "false"], ["very"]),
    "rules": (
        [
            "[{name: a, when: {cuda: '>=13', phase: compile, file: '*.cu', has: -G}, replace: {-G: -lineinfo}}]",
            "{when: {cuda: '>= 12.8, <13', phase: [link, device-link], lacks: [-G, -g]}, add: [-O2], remove: -O3}",
            "[{when: {cuda: 13}, replace: {-G: , -g: [-O1, -DA]}}]",
            "[]",
        ],
        [
            "[-O2]",
            "[{append: -O2}]",
            "[{when: {cuda: '~13'}}]",
            "[{when: {cuda: '>='}}]",
            "[{when: {phase: assemble}}]",
            "[{when: {os: linux}}]",
            "[{replace: [-G, -g]}]",
            "[{add: {-O: 2}}]",
        ],
    ),
    "x-anchors": (["{anything: [1]}"], []),
    "thread": ([], ["8"]),
}


def schema_accepts(text):
    return jsonschema.Draft7Validator(SCHEMA).is_valid(yaml.safe_load(text))


def program_accepts(box, text):
    status = box.run(["nvcc-shim", "policy", "--check", box.write("p.yaml", text)], status=None).returncode
    assert status in (0, 2)
    return status == 0


def spellings(key, value):
    section, _, inner = key.partition(".")
    return [f"{key}: {value}\n", *([f"{section}:\n  {inner}: {value}\n"] if inner else [])]


def test_the_schema_is_one():
    jsonschema.Draft7Validator.check_schema(SCHEMA)


@pytest.mark.parametrize(
    "file", [*sorted(PROJECT.glob("policy/*.yaml")), PROJECT / "kernels/policy.yaml"], ids=lambda file: file.stem
)
def test_every_preset_is_valid(file):
    jsonschema.validate(yaml.safe_load(file.read_text()), SCHEMA)


@pytest.mark.parametrize("key", VALUES)
def test_schema_and_program_agree(bare, key):
    for is_valid, values in zip((True, False), VALUES[key], strict=True):
        for text in (text for value in values for text in spellings(key, value)):
            assert (schema_accepts(text), program_accepts(bare, text)) == (is_valid, is_valid), text


@pytest.mark.parametrize(("text", "is_valid"), [("", True), ("# nothing\n", True), ("- a\n", False), ("a\n", False)])
def test_whole_documents(bare, text, is_valid):
    assert (schema_accepts(text), program_accepts(bare, text)) == (is_valid, is_valid)


def test_the_schema_has_the_programs_keys_and_defaults(bare):
    shown = yaml.safe_load(bare.run("nvcc-shim policy").stdout)
    jsonschema.validate(shown, SCHEMA)
    inner = {f"{section}.{key}" for section in SECTIONS for key in shown[section]}
    assert set(SCHEMA["properties"]) == {*shown, *inner, "extends"} == set(VALUES) - {"x-anchors", "thread"}

    for properties, values in [(SCHEMA, shown), *((SCHEMA["properties"][s], shown[s]) for s in SECTIONS)]:
        for key, entry in properties["properties"].items():
            if "default" in entry:
                assert yaml.safe_load(str(entry["default"])) == values[key], key


def test_a_list_of_cures_may_hold_auto(bare):
    shown = yaml.safe_load(bare.run("nvcc-shim --set 'compat=[lock-step, Auto]' policy").stdout)
    assert shown["compat"] == ["auto", "lock-step"]
