#!/usr/bin/env python3
"""Writes the generated parts of docs/troubleshooting.md and docs/old-source.md from policy/compat/*.yaml."""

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
    text = text.replace("|", "\\|")
    return f"`` {text} ``" if "`" in text else f"`{text}`"


def sentence(text: str) -> str:
    """Programs that are spelled in lower case stay so."""
    text = text.replace("-{}", "that option").replace("the target {}", "that target")
    text = re.sub(r"(macro|no) \{\}", r"\1 of that name", text).replace("{}", "it")
    return (text if re.match(r"nvcc|glibc|glog", text) else text[0].upper() + text[1:]) + "."


def troubleshooting() -> str:
    page = "\n## Cured by default\n\nBuild under `nvcc-shim run`.\n\n| Message | Cure |\n|---|---|\n"
    for cure in rows("cures"):
        if "example" in cure:
            page += f"| {code(cure['example'])} | [`{cure['name']}`](old-source.md#{cure['name']}) |\n"
    for topic in TOPICS:
        page += f"\n## {topic}\n\n| Message | Cause | What to do |\n|---|---|---|\n"
        for row in rows("advice"):
            if TOPICS.index(row["topic"]) == TOPICS.index(topic):
                page += f"| {code(row['example'])} | {sentence(row['cause'])} | {sentence(row['step'])} |\n"
    return page


def cures() -> str:
    page = "\n## The cures, and the port that makes each needless\n"
    for cure in sorted(rows("cures"), key=lambda cure: str(cure["name"])):
        cuda = cure.get("when", {}).get("cuda", "")
        releases = f" From CUDA {cuda.removeprefix('>=')} on." if cuda else ""
        details = f"\n{cure['details'].strip()}\n" if "details" in cure else ""
        page += f"\n### {cure['name']}\n\n{cure['summary']}.{releases}\n{details}\n```diff\n{cure['port']}```\n"
    return page


def pages() -> dict[Path, str]:
    """Each page as it should be: what is written by hand, the mark, and the rest."""
    parts = {PROJECT / "docs/troubleshooting.md": troubleshooting(), PROJECT / "docs/old-source.md": cures()}
    return {path: path.read_text().partition(MARK)[0] + MARK + rest for path, rest in parts.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)
