"""A letter that a report prints means the same in a claim."""

import pytest

import growthcheck as gc

# The comparator has the weight 3^−n.
AT_COMPARATOR = gc.Schedule(weights="3^-m", K="n", m="n", delta="1/n")
# Both K and 1/w rise with m, so the last model, m = n, is the worst.
LAST_IS_WORST = gc.Schedule(M="n", weights="3^-m", K="2^m", delta="1/n")
# K falls with m and 1/w rises.
OPPOSED = gc.Schedule(M="n", weights="3^-m", K="exp(n/m)", delta="1/n")
VC = gc.Schedule(M="n", vc="m", delta="1/n")


@pytest.mark.parametrize(
    ("schedule", "claim", "outcome"),
    [
        (AT_COMPARATOR, "log(1/w) = n log 3", "right"),
        (AT_COMPARATOR, "log(1/w_m) = n log 3", "right"),
        (AT_COMPARATOR, "log(1/w) = O(1)", "wrong"),
        (AT_COMPARATOR, "L = log(2K/(w δ))", "right"),
        (LAST_IS_WORST, "log(1/w) = n log 3", "right"),
        (LAST_IS_WORST, "log(1/w) = m log 3", "right"),
        (LAST_IS_WORST, "w_m <= 1/9", "inconclusive"),
        (OPPOSED, "L = log(1/w_m) + log K + log(1/δ) + log 2", "right"),
        (VC, "d/n -> 1", "right"),
        (VC, "d/n -> 0", "wrong"),
        (VC, "d_VC = n", "right"),
        (VC, "log(2/η) = log(2n^2)", "right"),
        (VC.replace(vc="2d"), "d_VC = 2d", "right"),
        (VC.replace(vc="2d"), "d/n -> 0", "right"),
        (gc.Schedule(M=1, rademacher="1/n", delta=0.5), "t = 2R + sqrt(log(4)/(2n))", "right"),
        (gc.Schedule(M=1, log_cover="1/eps", delta=0.5, let={"eps": "1/n"}), "H/n -> 1", "right"),
        (gc.Schedule(M="n", deviation="log(1/eta)/n", delta="1/n"), "t = b = 2 log(n)/n", "right"),
        (AT_COMPARATOR.replace(weights="3^-m/(1 + w)"), "w/n -> 0", "right"),
    ],
)
def test_a_printed_letter_is_no_parameter(schedule, claim, outcome):
    assert schedule.check(claim).outcome == outcome


def test_a_letter_of_a_worst_model_that_is_not_plain_is_refused():
    with pytest.raises(gc.InputError, match="write w_m for every model"):
        OPPOSED.check("log(1/w) = n log 3")


@pytest.mark.parametrize("term", ["w_m", "K_{n,m}", "t_{n,m}"])
@pytest.mark.parametrize("schedule", [LAST_IS_WORST, LAST_IS_WORST.replace(m=1)])
def test_a_sum_over_the_models_does_not_hold_one_of_them_fixed(schedule, term):
    with pytest.raises(gc.InputError, match="index of a sum"):
        schedule.check(rf"\sum_{{m=1}}^{{n}} {term} <= 2^(n + 1)")
