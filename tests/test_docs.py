"""Every example in the README, the manual and `--help` is run, and must print what it shows.

A `pycon` block is a doctest. In a `console` block, the commands that start with `growthcheck` are run by
the shell, without a `pip install` before them. `...` stands for any output. A `toml` block whose first
line is `# name.toml` is that file.
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from growthcheck.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("README.md"), *ROOT.glob("CONTRIBUTING.md"), *sorted(ROOT.glob("docs/*.md"))]
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def commands(page):
    found = (example for block in blocks(page, "console") for example in COMMAND.findall(block))
    installed = ((re.sub(r"^pip install .* && ", "", command), output) for command, output in found)
    return [(command, output) for command, output in installed if command.startswith("growthcheck")]


def prepare(folder, page=None):
    """The files that examples may speak of, in a place where they may also write."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    for block in blocks(page, "toml") if page else ():
        if name := re.match(r"# (\w+\.toml)\n", block):
            (folder / name[1]).write_text(block, "utf-8")


@pytest.mark.parametrize(
    ("page", "command", "expected"),
    [
        pytest.param(page, *example, id=f"{page.name}-{place}")
        for page in PAGES
        for place, example in enumerate(commands(page), 1)
    ],
)
def test_console_example(page, command, expected, tmp_path):
    prepare(tmp_path, page)
    output = subprocess.run(
        f"{shlex.quote(sys.executable)} -m {command}",
        shell=True,
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": "utf-8", "PYTHONPATH": str(ROOT)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ).stdout
    pattern = ".*".join(map(re.escape, expected.strip().split("...")))
    assert "Traceback" not in output
    assert re.fullmatch(pattern, output.strip(), re.DOTALL), f"$ {command}\n{output}"


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")], ids=lambda p: p.name)
def test_python_examples(page, tmp_path, monkeypatch):
    prepare(tmp_path, page)
    monkeypatch.chdir(tmp_path)
    session = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, None, 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session)
    assert result.attempted and not result.failed


@pytest.mark.parametrize("name", ["", *main.commands])
def test_examples_in_help(name, tmp_path, monkeypatch):
    prepare(tmp_path)
    monkeypatch.chdir(tmp_path)
    shown = CliRunner().invoke(main, [*name.split(), "--help"]).output
    examples = re.findall(r"^ +growthcheck (.*)", shown, re.MULTILINE)
    assert examples
    for example in examples:
        result = CliRunner().invoke(main, shlex.split(example))
        assert result.exit_code == 0, result.output
