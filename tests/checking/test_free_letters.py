"""Claims about all the sequences that free letters may be."""

import pytest

import growthcheck as gc

SEARCH = gc.Schedule(M="free", K="n", delta="1/n")


@pytest.mark.parametrize(
    ("claim", "outcome"),
    [
        ("L = log 2 + log M + 2 log n <= 3 log(n M)", "right"),
        ("L = Theta(log M + log n)", "right"),
        ("L = O(n M)", "loose"),
        ("L = o(log n)", "wrong"),
        ("L = O(log M)", "depends"),
        ("L <= n", "depends"),
        ("remainder does not vanish", "depends"),
        ("confidence -> 1", "right"),
        ("remainder vanishes iff log M = o(n)", "right"),
        ("remainder vanishes when M = o(n)", "right"),
        ("remainder vanishes iff M = o(n)", "wrong"),
        ("remainder vanishes when log M = O(n)", "wrong"),
    ],
)
def test_outcomes(claim, outcome):
    assert SEARCH.check(claim).outcome == outcome


def test_a_target_rate_gives_a_condition():
    found = SEARCH.check("remainder = O(n^(-1/3))").to_dict()
    assert found["conditions"] == [{"left": "log(M)", "relation": "O", "right": "n**(1/3)"}]


def test_a_refutation_names_a_sequence():
    assert "M = " in SEARCH.check("remainder vanishes iff M = o(n)").reason


def test_the_condition_of_a_report_is_accepted_as_it_is_printed():
    schedule = gc.Schedule(M="free", K="free", delta="free")
    assert (
        schedule.check("remainder vanishes iff log K = o(n), log M = o(n) and log(1/δ) = o(n)").outcome
        == "right"
    )
    assert schedule.check("remainder vanishes iff log K = o(n) and log M = o(n)").outcome == "wrong"


def test_a_side_without_a_value_is_not_passed():
    assert gc.check("sqrt(a - 5) >= 0", free="a").outcome != "right"
