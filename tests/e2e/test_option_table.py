"""The option table against what each installed nvcc says and does."""

import re

from sandbox import PROJECT

ROW = re.compile(r'\{"([^"]+)",\s*"([^"]*)",\s*Arity::(\w+)([^}]*)\}')
TABLE = {row[0]: row[1:] for row in ROW.findall((PROJECT / "shim/nvcc/option_table.hpp").read_text())}


def documented_options(box):
    """(long name, short name, what --help shows for the value) of each option."""
    return re.findall(r"^--([\w-]+)(.*?)\s+\(-([\w-]+)\)", box.stock("--help").stdout, re.MULTILINE)


def test_every_documented_option_has_its_row(each):
    options = documented_options(each)
    assert len(options) > 100
    for long_name, value, short_name in options:
        assert long_name in TABLE, f"add --{long_name} to the option table"
        alias = re.search(r'"(.+)"', TABLE[long_name][2])
        table_short, arity, _ = TABLE[alias[1] if alias else long_name]
        assert table_short == short_name
        if arity != "optional_value":
            assert (arity != "flag") == bool(value.strip()), f"--{long_name}{value}"


def test_undocumented_options_take_a_value_where_the_table_says_so(box):
    known = 0
    for long_name, (_, arity, traits) in TABLE.items():
        answer = box.stock(f"--dryrun --{long_name}", status=None).stderr if "kUndocumented" in traits else None
        if answer is not None and "Unknown option" not in answer:
            known += 1
            assert ("argument expected" in answer) == (arity in ("value", "list")), f"--{long_name}: {answer}"
    assert known > 20
