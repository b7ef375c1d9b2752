import pytest

import growthcheck as gc

# The numerator is √n + 4·log n + log 2, and the remainder ~ √2·n^(−1/4).
EXACT = gc.Schedule(M="exp(sqrt(n))", K="n^3", delta="1/n")
# The numerator lies between 2·log n and 5·log n, up to log 2.
BOUNDED = gc.Schedule(M="n", K="<= n^3", delta="1/n")
# The ratio tends to 1/2, and so the penalty too.
LASTING = gc.Schedule(M="exp(n/2)", K=1, delta="1/10")


@pytest.mark.parametrize(
    ("schedule", "claim", "outcome"),
    [
        (EXACT, "remainder ~ (4/n)^(1/4)", "right"),
        (EXACT, "numerator = sqrt(n) + 4 log n + log 2", "right"),
        (EXACT, "numerator = sqrt(n) (1 + o(1))", "right"),
        (EXACT, "numerator = n^(1/2 + o(1))", "right"),
        (EXACT, "numerator = sqrt(n) + O(log n) + O(1)", "right"),
        (EXACT, "numerator -> oo", "right"),
        (EXACT, "numerator = sqrt(n) + O(n^(1/4))", "loose"),
        (EXACT, "numerator = Omega(log n)", "loose"),
        (EXACT, "numerator = sqrt(n) + 3 log n + O(1)", "wrong"),
        (EXACT, "remainder does not vanish", "wrong"),
        (BOUNDED, "numerator ~ 3 log n", "inconclusive"),
        (BOUNDED, "numerator ~ log n", "wrong"),
        (LASTING, "penalty -> 0.50", "right"),
        (LASTING, "penalty -> 0.51", "wrong"),
        (LASTING, "confidence -> 1.0", "wrong"),
    ],
)
def test_outcomes(schedule, claim, outcome):
    assert schedule.check(claim).outcome == outcome


@pytest.mark.parametrize(
    ("schedule", "claim", "slip"),
    [
        (LASTING, "remainder -> 1/2", "penalty was given"),
        (EXACT, "numerator ~ 4 log n", "M was left out"),
        (gc.Schedule(M="n", K="2^n", delta="1/n"), "remainder vanishes", "K was left out"),
        (BOUNDED, "remainder = O(1/sqrt(n))", "logarithmic factor"),
        (BOUNDED, "numerator ~ 5 log n", "bound was read as an equality"),
        (BOUNDED.replace(delta="1/10"), "confidence -> 1", "high probability"),
    ],
)
def test_slips(schedule, claim, slip):
    assert slip in schedule.check(claim).slip


def test_a_claim_with_parameters_says_when_it_holds():
    found = gc.Schedule(M="exp(n^a)", K=1, delta="1/n").check("numerator = o(sqrt(n))")
    assert found.outcome == "depends"
    assert "a < 1/2" in found.reason


def test_no_numerator_without_K():
    with pytest.raises(gc.InputError, match="no numerator"):
        gc.Schedule(M="n", vc="m", delta="1/n").check("numerator ~ n")


@pytest.mark.parametrize(
    ("claim", "outcome"),
    [
        ("remainder = 1/poly(n)", "right"),
        ("remainder = poly(n)", "wrong"),
        ("confidence = 1 - Theta(1/n)", "right"),
        ("confidence = 1 + Theta(1/n)", "wrong"),
    ],
)
def test_a_class_other_than_O_and_o_has_a_sign(claim, outcome):
    assert EXACT.check(claim).outcome == outcome


def test_beside_a_comparator_a_claim_may_name_m_and_K():
    schedule = gc.Schedule(M="n", K="3^m", m="floor(sqrt(n))", delta="1/n")
    assert schedule.check("numerator ~ log K").outcome == "right"
    assert schedule.check("ratio = Theta(m/n)").outcome == "right"


# δ is 1/n, and the numerator 2·log n + log 4.
PLAIN = gc.Schedule(M="n", K=2, delta="1/n")


@pytest.mark.parametrize(
    ("claim", "outcome"),
    [
        ("delta = mod(n,2)*Omega(1/n)", "wrong"),  # The right side is 0 at even n.
        ("delta = (1+mod(n,2))^(-omega(1))", "wrong"),  # And here 1.
        ("delta = 1 + sqrt(1 + O(1/n))", "wrong"),
        ("numerator = (1 - Theta(sqrt(log(n))))^2", "right"),
        ("confidence = (-1+o(1))^2", "right"),
        ("numerator = O(polylog(n))", "right"),
        ("numerator = log(n) + O(polylog(n))", "right"),
        ("numerator = log(n) + O(n^o(1))", "right"),
        ("numerator = log(n) + O(n^(o(1) - 1))", "wrong"),
        ("numerator ~ 2 log(n) + o(1)", "right"),
        ("numerator ~ 3 log(n) + O(1)", "wrong"),
        ("numerator ~ Theta(log(n))", "right"),
    ],
)
def test_one_member_of_each_class_has_to_fit(claim, outcome):
    assert PLAIN.check(claim).outcome == outcome


def test_the_error_of_an_expansion_is_that_of_the_quantity():
    assert PLAIN.check("confidence = 1 - (2+o(1))/n").reason == "in fact confidence − (1) ~ −1/n"


@pytest.mark.parametrize(("H", "outcome"), [(5, "right"), ("5 + sqrt(eps)", "right"), (6, "wrong")])
def test_a_radius_that_is_best_at_zero_adds_nothing(H, outcome):
    schedule = gc.Schedule(M=1, log_cover=H, delta=0.05)
    assert schedule.check("penalty = sqrt((5 + log(40))/(2n))").outcome == outcome


@pytest.mark.parametrize("claim", ["delta = 1/Omega(n)", "confidence = 1 - exp(-Omega(log n))"])
def test_a_bounded_delta_is_positive(claim):
    assert gc.Schedule(delta="<= 1/n").check(claim).outcome == "right"


@pytest.mark.parametrize(
    ("delta", "claim"),
    [("n*2^-n", "0.50^n"), ("n^5*exp(-n)", "0.37^n"), ("4*2^-n", "0.50^n + 2*2^-n")],
)
def test_the_base_of_a_growing_power_is_not_rounded(delta, claim):
    assert gc.Schedule(delta=delta).check(f"delta ~ {claim}").outcome == "wrong"
