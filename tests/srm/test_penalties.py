"""Every penalty record, through every call. A new record needs one line in SAMPLES."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

import growthcheck as gc
from growthcheck.cli import main
from growthcheck.srm.penalties import FINITE, PENALTIES

# For each penalty, an input that rises with m and whose remainder vanishes at m = log n.
SAMPLES = {
    "K": "2^m",
    "vc": "m + 1",
    "rademacher": "sqrt(m/n)",
    "log_cover": "m log(3/eps)",
    "deviation": "sqrt((m + log(2/eta))/n)",
}
REST = {"M": "n", "delta": "1/n", "m": "ceil(log n)"}

each_penalty = pytest.mark.parametrize("penalty", PENALTIES.values(), ids=PENALTIES)


def schedule(penalty, before=""):
    return gc.Schedule(**REST, **{penalty.keyword: f"{before}({SAMPLES[penalty.keyword]})"})


@each_penalty
def test_every_question(penalty):
    asked = schedule(penalty)
    assert asked.analyze().vanishes == "yes"
    assert asked.check("remainder vanishes").outcome == "right"
    assert not asked.balance("1/m").is_unknown
    n0 = asked.sample_size("1/2").n0
    assert float(asked.at(n0).remainder) <= 0.5 < float(asked.at(n0 - 1).remainder)
    assert asked.plot(n=(100, 1000)).axes


@each_penalty
def test_the_report_names_it(penalty):
    report = schedule(penalty).analyze()
    assert penalty.keyword in report.inputs
    assert penalty.label in report.to_text(steps=True)
    assert (penalty is FINITE) != any(penalty.hypotheses in note for note in report.notes)
    assert (report.numerator is not None) == penalty.is_count == bool(schedule(penalty).at(100).shares)


@each_penalty
def test_its_option_and_its_key_in_a_sheet(penalty, tmp_path):
    option = ("-" if len(penalty.keyword) == 1 else "--") + penalty.keyword.replace("_", "-")
    rest = ["-M", REST["M"], "-d", REST["delta"], "-m", REST["m"], "--format", "json"]
    printed = CliRunner().invoke(main, ["analyze", option, SAMPLES[penalty.keyword], *rest]).stdout
    assert json.loads(printed) == schedule(penalty).analyze().to_dict()
    assert penalty.help in " ".join(CliRunner().invoke(main, ["analyze", "--help"]).stdout.split())
    keys = {**REST, penalty.keyword: SAMPLES[penalty.keyword], "claims": "remainder vanishes"}
    sheet = tmp_path / "sheet.toml"
    sheet.write_text("[[exercise]]\n" + "".join(f"{key} = '{value}'\n" for key, value in keys.items()))
    assert gc.verify(sheet).holds


@each_penalty
def test_its_letter_is_a_left_side(penalty):
    assert schedule(penalty, f"{penalty.letter} = ") == schedule(penalty)


@each_penalty
def test_an_upper_bound_is_taken_at_its_worst(penalty):
    assert schedule(penalty, "<= ").at(1000).remainder == schedule(penalty).at(1000).remainder


@each_penalty
def test_both_engines_keep_to_its_range(penalty):
    negative = schedule(penalty, "-")
    for ask in (negative.analyze, lambda: negative.at(1000)):
        with pytest.raises(gc.InputError, match=f"{penalty.keyword} must be at least {penalty.least}"):
            ask()


@pytest.mark.parametrize("letter", ["eps", "eta"])
def test_the_variable_of_another_penalty_is_a_parameter(letter):
    with pytest.raises(gc.InputError, match=f"the parameter {letter} has no value"):
        gc.Schedule(M="n", K=f"n^{letter}", delta=0.1).at(100)


def test_the_records_load_no_engine():
    code = "import sys, growthcheck.srm.inputs; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"flint", "lark", "sympy"} & set(loaded.split())
