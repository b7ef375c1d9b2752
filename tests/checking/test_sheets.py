"""The exercise file: what it takes, what it refuses, and that a fault stays where it is."""

import pytest
from click.testing import CliRunner

import growthcheck as gc
from growthcheck.cli import main

GOOD = """[[exercise]]
name = "Gödel"
M = "n^2"
K = '\\le n^3'
delta = 0.05
claims = ["remainder vanishes", "confidence -> 19/20"]
"""


@pytest.fixture
def sheet(tmp_path):
    def write(text, encoding="utf-8", name="sheet.toml"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


def outcomes(*files):
    return [result.outcome for result in gc.verify(*files).results]


@pytest.mark.parametrize(
    "text",
    [
        GOOD,
        "version = 1\n" + GOOD,
        "\ufeff" + GOOD.replace("\n", "\r\n"),
        GOOD.replace(" ", "\N{NO-BREAK SPACE}"),
        GOOD.replace("0.05", "5_0e-3"),
        GOOD.replace('"n^2"', "1_000"),
        GOOD.replace('"n^2"', "'''n^2 +\nn'''"),
        GOOD.replace('"n^2"', '"\\\\frac{n^2}{2}"'),
        GOOD.replace('"n^2"', "'p'\nlet = { p = 'n^a', a = 2.5 }"),
        GOOD.replace('"n^2"', "'exp(n^a)'\nassume = 'a < 1'"),
    ],
)
def test_spellings_of_one_sheet(sheet, text):
    assert outcomes(sheet(text)) == ["right", "right"]


def test_a_decimal_below_the_floats_is_kept(sheet):
    assert outcomes(sheet("[[exercise]]\ndelta = 1e-400\nclaims = 'delta ~ 10^-400'")) == ["right"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no exercise"),
        ("version = 2\nnovelty = 1\n" + GOOD, "upgrade"),
        ("version = true\n" + GOOD, "whole number"),
        (GOOD.replace("[[exercise]]", "[exercise]"), "double brackets"),
        (GOOD.replace("[[exercise]]", ""), "outside any exercise"),
        (GOOD.replace("[[exercise]]", "[[exercises]]"), "did you mean exercise?"),
        (GOOD.replace("'\\le n^3'", '"\\le n^3"'), "single quotes"),
        (GOOD.replace('"n^2"', "n^2"), "straight quotes"),
        (GOOD + "M = 1\n", "line 7"),
    ],
)
def test_a_bad_file(sheet, text, cause):
    with pytest.raises(gc.InputError, match=r"sheet\.toml") as caught:
        gc.verify(sheet(text))
    assert cause in str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding(sheet, encoding):
    with pytest.raises(gc.InputError, match="UTF-8"):
        gc.verify(sheet(GOOD, encoding))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("delta =", "detla =", "did you mean delta?"),
        ("K =", "k =", "did you mean K?"),
        ("claims =", "claim =", "did you mean claims?"),
        ("claims =", "# ", "claims is missing"),
        ("0.05", '"\\frac{1}{n}"', "single quotes"),
        ('"n^2"', '"\\binom{n}{2}"', "single quotes"),
        ("-> 19/20", "\\to 19/20", "single quotes"),
        ("'\\le n^3'", "inf", "infinite"),
        ("0.05", "2026-01-01", "delta"),
    ],
)
def test_a_bad_exercise_does_not_stop_the_rest(sheet, old, new, cause):
    verified = gc.verify(sheet(GOOD.replace(old, new).replace("Gödel", "Faulty") + GOOD))
    assert [result.outcome for result in verified.results] == ["error", "right", "right"]
    assert cause in verified.results[0].message
    assert verified.to_text().startswith("Faulty\n  error")


def test_a_bad_claim_or_file_does_not_stop_the_rest(sheet):
    faulty = sheet(GOOD.replace('"remainder vanishes"', '"it works", 3'))
    assert outcomes(faulty, sheet("?", name="other.toml")) == ["error", "error", "right", "error"]


@pytest.mark.parametrize(
    ("claims", "options", "status"),
    [
        (["ratio -> 0", "ratio = O(1)"], [], 0),
        (["ratio -> 0", "ratio = O(1)"], ["--tight"], 1),
        (["ratio -> 1"], [], 1),
        (["ratio -> 1", "nonsense"], [], 2),
    ],
)
def test_exit_status(sheet, claims, options, status):
    file = sheet(f"[[exercise]]\nM = 'n'\nK = 1\ndelta = 0.5\nclaims = {claims}")
    assert CliRunner().invoke(main, ["verify", str(file), *options]).exit_code == status


def test_data_for_scripts(sheet):
    data = gc.verify(sheet(GOOD + "[[exercise]]\ndelta = 0.5\nclaims = ['delta -> 0']")).to_dict()
    assert data["holds"] is False
    assert (data["counts"]["right"], data["counts"]["wrong"]) == (2, 1)
    assert [exercise["name"] for exercise in data["exercises"]] == ["Gödel", "Exercise 2"]
