"""The option table against what each installed nvcc says and does."""

import re

from sandbox import PROJECT

ROW = re.compile(r'\{"([^"]+)",\s*"([^"]*)",\s*Arity::(\w+)([^}]*)\}')
TABLE = {row[0]: row[1:] for row in ROW.findall((PROJECT / "shim/command/nvcc_option_table.hpp").read_text())}


def test_every_documented_option_has_its_row(each):
    options = re.findall(r"^--([\w-]+).*?\(-([\w-]+)\)", each.stock("--help").stdout, re.MULTILINE)
    assert len(options) > 100
    for long_name, short_name in options:
        assert long_name in TABLE, f"add --{long_name} to the option table"
        alias = re.search(r'"(.+)"', TABLE[long_name][2])
        assert short_name in (TABLE[long_name][0], alias and TABLE[alias[1]][0])


def test_an_option_takes_a_value_where_the_table_says_so(each):
    """Asked of nvcc itself, since --help shows no value for some options that take one, such as -MF."""
    answers = {name: each.stock(f"--dryrun --{name}", status=None).stderr for name in TABLE}
    known = {name: answer for name, answer in answers.items() if "Unknown option" not in answer}
    assert len(known) > 130
    wanting = {name for name, answer in known.items() if "argument expected" in answer}
    assert wanting == {name for name in known if TABLE[name][1] in ("value", "list")}
