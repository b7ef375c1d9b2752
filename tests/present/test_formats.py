"""What holds for every kind of answer, in every format."""

import json
import pickle
import re
import shutil
import subprocess
import sys
from functools import cache

import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import growthcheck as gc
from growthcheck.answers.base import render
from growthcheck.cli import main
from growthcheck.present.text import Console, wrapped
from tests.answers.samples import NASTY, SAMPLES


@cache
def sample(name):
    return SAMPLES[name]()


@pytest.fixture(params=SAMPLES)
def answer(request):
    return sample(request.param)


@pytest.mark.parametrize("width", [100, 80, 50, 30])
def test_text_fits_the_width(answer, width):
    for console in (Console(width=width), Console(unicode=False, width=width)):
        rows = render([answer], "text", steps=True, console=console).split("\n")
        assert all(len(row) <= width and row == row.rstrip() for row in rows)
        assert not re.search("[\x00-\x1f]", "".join(rows))


def test_cases_become_blocks_before_a_formula_is_broken():
    report = sample("parameters")
    for width in range(45, 101, 5):
        text = report.to_text(width=width)
        assert "2t ~ √(2c·log n)·n^((b − 1)/2) → ∞" in text
        assert "a ≤ b and b ≥ 1" in text
    assert "  When a ≤ b < 1\n    Remainder   vanishes\n" in report.to_text(width=60)


def test_wide_cases_are_a_list_in_latex_and_markdown():
    long = " + ".join(f"c_{k}^2" for k in range(1, 25))
    growth = gc.order(f"({long}) n^a + n")
    assert "tabular" not in growth.to_latex()
    assert all("- When: $a < 1$" in text for text in (growth.to_markdown(), growth._repr_markdown_()))


def test_a_width_must_hold_something():
    with pytest.raises(gc.InputError, match="width"):
        sample("report").to_text(width=5)


def test_the_command_fits_the_terminal():
    arguments = ["analyze", "-M", "exp(n^a)", "-K", "1", "-d", "1/n"]
    for columns, most in (("50", 50), ("0", 100), ("wide", 100), ("500", 100), ("3", 30)):
        rows = CliRunner().invoke(main, arguments, env={"COLUMNS": columns}).output.split("\n")
        assert most - 15 < max(map(len, rows)) <= most


def test_ascii_has_a_spelling_for_all_our_words(answer):
    text = render([answer], "text", steps=True, console=Console(unicode=False))
    assert text.isascii()
    assert not re.search(r"\\[ux](?!4e2d|1b)", text)


def test_colour_changes_nothing_else(answer):
    coloured = render([answer], "text", console=Console(colour=True))
    assert re.sub("\x1b\\[\\d+m", "", coloured) == answer.to_text() == str(answer)


def test_repr_is_one_short_line(answer):
    assert re.fullmatch(rf"<{type(answer).__name__}: .{{5,140}}>", repr(answer))


def test_markdown_closes_its_mathematics(answer):
    assert all(row.count("$") % 2 == 0 for row in answer.to_markdown(steps=True).split("\n"))


def test_pickling_keeps_everything(answer):
    copy = pickle.loads(pickle.dumps(answer))
    assert copy == answer
    assert copy.to_text(steps=True) == answer.to_text(steps=True)
    assert json.dumps(copy.to_dict()) == json.dumps(answer.to_dict())


def test_an_unpickled_answer_prints_in_a_fresh_process():
    code = "import pickle, sys; print(ascii(pickle.load(sys.stdin.buffer)))"
    result = subprocess.run(
        [sys.executable, "-c", code], input=pickle.dumps(gc.order("3n")), capture_output=True
    )
    assert result.stdout.startswith(b"<Growth: f ~ 3")


def test_latex_is_ascii(answer):
    assert answer.to_latex(steps=True).isascii()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_with_amsmath_alone(tmp_path):
    every_character = "".join(map(chr, [*range(1, 0x250), *range(0x370, 0x3D0), *range(0x2010, 0x20A0)]))
    sheet = tmp_path / "sheet.toml"
    sheet.write_text(
        f"[[exercise]]\nname = {json.dumps(NASTY)}\ndelta = '\\oops{{%'\nclaims = ['#']", "utf-8"
    )
    answers = [*map(sample, SAMPLES), gc.verify(sheet), gc.select({every_character: [[0]], "[": [[1]]}, 0.1)]
    body = "\n\n".join(answer.to_latex(steps=True) for answer in answers)
    document = (
        rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}" + "\n\\end{document}"
    )
    (tmp_path / "page.tex").write_text(document, "ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "page.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert result.returncode == 0, result.stdout[-2000:]


def test_a_name_is_never_markup():
    choice = sample("selection")
    assert "\x1b" not in choice.to_text() + choice.to_markdown() + choice.to_latex() + repr(choice)
    assert r"50\% \& \$x\_1\$ \#\{a\}" in choice.to_latex()
    assert r"\input" not in choice.to_latex()
    for markdown in (choice.to_markdown(), choice._repr_markdown_()):
        assert r"&lt;b&gt;\|\*c\*\[d\](e) \`Gödel\`" in markdown
        assert "$x" not in markdown


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("Erdo\u030bs", r"Erd\H{o}s"),
        ("Żāğạ", r"\.{Z}\={a}\u{g}\d{a}"),
        ("x\u0304", r"\={x}"),
        ("ą", r"\textbackslash{}u0105"),
        ("ế", r"\textbackslash{}u1ebf"),
        ("й", r"\textbackslash{}u0439"),
        ("ά", r"\textbackslash{}u03ac"),
        ("≮", r"\textbackslash{}u226e"),
        ("θ\u0302", r"$\theta$\textbackslash{}u0302"),
    ],
)
def test_latex_drops_no_accent(name, written):
    assert f"model {written}, predictor" in gc.select({name: [[0]]}, 0.1).to_latex()


def test_ascii_drops_accents_from_latin_letters_alone():
    text = render([gc.select({"ế й ≮": [[0]]}, 0.1)], "text", console=Console(unicode=False))
    assert r"e \u0439 \u226e" in text


def test_a_notebook_shows_the_verdicts_first():
    assert sample("report")._repr_markdown_().startswith("**Remainder:** **vanishes**")
    assert sample("report").to_markdown().startswith("**Read as:**")


def test_answers_make_a_table():
    frame = pd.json_normalize([gc.analyze(M=M, K=1, delta="1/n").to_dict() for M in ("n", "2^n")])
    assert list(frame["inputs.M"]) == ["n", "2**n"]
    assert list(frame["vanishes"]) == ["yes", "no"]
    assert list(frame["numerator.order"]) == ["log(n)", "n"]


@given(st.text("ab( )·+\x01\x02", max_size=80), st.integers(1, 30))
def test_wrapping_loses_nothing(text, width):
    rows = wrapped(text, width)
    assert max(map(len, rows)) <= width
    assert "".join(rows).replace(" ", "") == re.sub("[ \x01\x02]", "", text)
