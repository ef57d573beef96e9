"""Each guide's commands run as they stand on the page, and the manual's links lead somewhere."""

import os
import re
import shutil
import tempfile
from pathlib import Path

import pytest
from sandbox import PROJECT, need
from test_frameworks import PYTHON, need_torch, python_environment

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
# The other one needs PyTorch.
GUIDES = ["old-project", "distro-package", "faster-builds"]


def without_release(text):
    return re.sub(r"CUDA 13\.\d+", "CUDA 13", text)


def follow_page(box, page, directory):
    """A block whose first line names a file is written, `sh` is run, and the lines of `text` must be in the output."""
    commands, shown = "", []
    for language, block in BLOCK.findall(page.read_text()):
        if language == "sh":
            commands += block
        elif language == "text":
            shown += without_release(block).splitlines()
        elif name := re.match(r"(?:#|//) (\S+)\n", block):
            box.write(directory / name[1], block)
    assert commands
    output = without_release(box.run(["sh", "-ec", commands], cwd=directory).stderr).splitlines()
    assert [line for line in shown if line not in output] == []


def follow(box, guide):
    """In a new copy of the project that the guide links to."""
    page = PROJECT / f"docs/guides/{guide}.md"
    example = re.search(r"\]\(\.\./\.\./([^)]+)\)", page.read_text())[1]
    directory = Path(tempfile.mkdtemp(dir=box.work))
    shutil.copytree(PROJECT / example, directory, dirs_exist_ok=True)
    follow_page(box, page, directory)
    return directory


def network_settings():
    return {name: value for name, value in os.environ.items() if re.match("PIP_|SSL_|.*_(proxy|PROXY)$", name)}


def follow_with_pytorch(box):
    """pip fetches setuptools for its isolated build."""
    need_torch(box)
    python_environment(box)
    del box.env["PIP_NO_INDEX"]
    box.env |= network_settings()
    box.env["PATH"] += f":{Path(PYTHON).parent}"  # for ninja
    follow(box, "pytorch-extension")


@pytest.mark.slow
@pytest.mark.parametrize("guide", GUIDES)
def test_a_guide(cuda13, guide):
    need("ccache")
    assert (follow(cuda13, guide) / "blur").is_file()


@pytest.mark.slow
def test_the_pytorch_guide(box):
    follow_with_pytorch(box)


def test_every_guide_is_run():
    assert {page.stem for page in PROJECT.glob("docs/guides/*.md")} == {*GUIDES, "pytorch-extension"}


def test_the_cure_of_the_contributors_guide(box):
    follow_page(box, PROJECT / "CONTRIBUTING.md", box.work)
    assert "SIGUNUSED" in box.run("gcc old.c", status=1).stderr


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in [*PROJECT.glob("*.md"), *PROJECT.glob("docs/**/*.md")]:
        prose = re.sub(r"`.*?`", "", BLOCK.sub("", page.read_text()))
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
