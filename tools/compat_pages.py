#!/usr/bin/env python3
"""Writes the generated parts of docs/troubleshooting.md and docs/cures.md from policy/compat/*.yaml."""

import re
from pathlib import Path
from typing import Any

import yaml

PROJECT = Path(__file__).resolve().parents[1]
MARK = "<!-- tools/compat_pages.py writes the rest of this page from policy/compat/. -->\n"
TOPICS = ["Removed for good", "Linking", "Targets", "Host compiler and C library", "Flags", "Projects and toolkits"]

Row = dict[str, Any]


def rows(kind: str) -> list[Row]:
    files = sorted(PROJECT.glob("policy/compat/*.yaml"))
    return [row for file in files for row in yaml.safe_load(file.read_text()).get(kind, [])]


def code(text: str) -> str:
    return f"`` {text} ``" if "`" in text else f"`{text}`"


def sentence(text: str, row: Row) -> str:
    """`{}` stands for what the row's message names. Programs that are spelled in lower case stay so."""
    text = text.replace("-{}", "this option").replace("the target {}", "this target")
    text = text.replace("macro {}", "macro of this name").replace("no {}", "nothing of this name")
    subject = "this file" if "No such file" in row["example"] else "this name"
    text = text.replace("{}", subject)
    return (text if re.match(r"nvcc|glibc|glog|cu[A-Z]", text) else text[0].upper() + text[1:]) + "."


def troubleshooting() -> str:
    page = ""
    for topic in TOPICS:
        page += f"\n## {topic}\n\n| Message | Cause | What to do |\n|---|---|---|\n"
        for row in rows("advice"):
            if TOPICS.index(row["topic"]) == TOPICS.index(topic):
                cells = [
                    code(row["example"]).replace("|", "\\|"),
                    sentence(row["cause"], row),
                    sentence(row["step"], row),
                ]
                page += f"| {' | '.join(cells)} |\n"
    return page


def cures() -> str:
    page = ""
    for cure in sorted(rows("cures"), key=lambda cure: str(cure["name"])):
        cuda = cure.get("when", {}).get("cuda", "")
        first = re.fullmatch(r">=([\d.]+)", cuda)
        releases = f" It applies from CUDA {first[1]} on." if first else ""
        example = f"\n> {code(cure['example'])}\n" if "example" in cure else ""
        details = f"\n{cure['details'].strip()}\n" if "details" in cure else ""
        page += f"\n## {cure['name']}\n\n{cure['summary']}.{releases}\n{example}{details}\n```diff\n{cure['port']}```\n"
    return page


def pages() -> dict[Path, str]:
    """Each page as it should be: what is written by hand, the mark, and the rest."""
    parts = {PROJECT / "docs/troubleshooting.md": troubleshooting(), PROJECT / "docs/cures.md": cures()}
    return {path: path.read_text().partition(MARK)[0] + MARK + rest for path, rest in parts.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)
