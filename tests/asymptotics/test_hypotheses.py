"""Inputs aimed at the hypotheses of single rules. Each answer is the true one, or honestly weaker."""

import pytest
from sympy import Rational, Symbol, cos, log, oo, pi

import growthcheck as gc

a, b = Symbol("a"), Symbol("b")


@pytest.mark.parametrize(
    ("f", "limit"),
    [
        ("sum(k^k,(k,2,n)) - sum(k^k,(k,3,n))", 4),
        ("sum(n^k,(k,ceil(n/2),floor(n/2)))", "none"),
        ("ceil(mod(n,2)^n/4^n)", "none"),
        ("ceil(O(1)^e/n^2)", "inconclusive"),
        ("sum(k^k,(k,omega(1),n))", "inconclusive"),
        ("sum(sin(k*mod(n,2))/n,(k,1,n))", 0),
        ("floor(1/(3+Theta(1))) n^2", 0),
        ("n (loggamma(4+cos(n)+1/n) - loggamma(4+cos(n)))", "none"),
        ("zeta(-1/3, abs(cos(n)))", "none"),
        ("sum(abs(n),(n,-600,600))", 360600),
        ("sum((-1)^k Theta(n),(k,1,2))", "inconclusive"),
    ],
)
def test_limits_are_true_or_unknown(f, limit):
    assert gc.order(f).limit in (limit, "unknown")


def test_a_named_sequence_is_the_same_in_every_term_of_a_sum():
    assert gc.order("sum((-1)^k p,(k,1,2))", let={"p": "Theta(n)"}).relation == "zero"


@pytest.mark.parametrize("pole", ["70", "floor(n/3)"])
def test_a_sum_with_an_undefined_term_has_no_order(pole):
    assert gc.order(f"sum(1/(k - {pole})^2,(k,1,n))").relation == "unknown"


def test_a_pole_between_two_indices_does_no_harm():
    assert gc.order("sum(1/(2k - 7),(k,1,n))").leading == log(gc.n) / 2


def test_residue_classes_a_factor_apart_have_no_leading_term():
    assert gc.order("exp((n+(-1)^n)/(1+2/log(n)))").relation != "~"


def at(answer, **point):
    values = {Symbol(name): value for name, value in point.items()}
    (case,) = (case for case in answer.cases if case.when.subs(values))
    return case


def test_boundaries_at_which_a_rule_changes():
    assert at(gc.order("cos(2 pi n log(n)^(a-2))"), a=2).limit == 1
    assert at(gc.order("sum((2-a)^(k-3),(k,4,n))"), a=2).limit.subs(a, 2) == 0


def test_conditions_have_truth_values_at_all_valid_points():
    found = gc.compare("n^log(abs(a-2))", "n^b")
    assert at(found, a=Rational(3, 2), b=1).relation == "o"
    assert at(found, a=100, b=1).relation == "omega"


def test_every_case_occurs():
    assert gc.compare("n^(a^2+2)", "n^(2a)").relation == "omega"
    assert gc.compare("n^exp(a)", "n^(a/2)").relation in ("omega", "unknown")
    assert {case.relation for case in gc.compare("n^(a^3+a)", "n").cases} == {"o", "~", "omega"}


def test_the_pole_of_zeta_is_refused():
    with pytest.raises(gc.InputError, match="pole"):
        gc.order("n zeta(1, n)")


def test_steps_never_turn_an_answer_into_an_error():
    found = gc.compare("n - n", "log(1)")
    assert found.to_text(steps=True).startswith(found.to_text())


def test_a_variable_that_tends_to_zero_is_not_the_inverse_of_a_whole_number():
    assert gc.order("sin(pi/x)", var="x -> 0").limit == "none"
    assert gc.order("1/x - floor(1/x)", var="x -> 0").limit == "none"
    assert gc.order("sum(1/k,(k,1,1/x))", var="x -> 0").limit == oo
    assert gc.order("cos(2 pi k)", var="k").limit == cos(2 * pi)


def test_a_letter_indexed_by_a_sum_is_no_constant():
    with pytest.raises(gc.InputError, match="sequence in the index"):
        gc.order("sum(a_k,(k,1,n))")


def test_a_kink_jumps_in_its_own_variable_only():
    # At m = 1, a radius up to 1/2 costs H = n − 1, and a larger one more than 1.
    report = gc.analyze(M="n-2", log_cover="min(n-m, n^(1/eps-1)) + log(m)", delta="1/n")
    assert report.vanishes.value in ("no", "unknown")


def test_a_wave_under_a_sum_is_not_one_number():
    # At k ≡ 5 (mod 10) the inner sum is 2.
    found = gc.order("sum(n^(3+sum((-1)^j cos(pi j k/5),(j,1,2))),(k,1,2000))")
    assert found.relation not in ("~", "Theta") or found.order == gc.n**5


def test_a_region_without_a_point_is_no_evidence():
    assert gc.order("n^(2^a) + n^a").relation in ("~", "unknown")


def test_an_empty_row_sums_to_nothing():
    assert gc.compare("sum(binomial((-1)^n,k),(k,0,(-1)^n))", "1").relation in ("O", "unknown")


def test_equal_constants_leave_no_room_between_them():
    assert gc.compare("n^a", "n^((1+sqrt(5))/2)", assume="a > 2/(sqrt(5)-1)").relation == "omega"


def test_an_unknown_order_of_polygamma_is_no_crash():
    assert gc.analyze(M="n", K="m + polygamma(a, m)", delta="1/n").vanishes.value == "unknown"


def test_regions_of_a_floor_hold_points():
    assert gc.analyze(M="n", K="ceil(1/a)^3", delta=0.05).vanishes


def cases(found):
    return found.cases or [found]


def test_the_logarithm_of_a_minimum_is_not_dropped():
    # Every branch of the minimum is at least a power of n.
    found = gc.order("log(log(n) min(x, n^a, sqrt n))", free="x", assume="x >= n")
    assert {case.order for case in cases(found)} == {log(gc.n)}
    found = gc.minimize("1/log(2 + log(n)/(1/x + n^-a)) + x/n^2", "0 < x <= n")
    assert {case.value.order for case in cases(found)} == {1 / log(gc.n)}


@pytest.mark.parametrize(
    ("f", "over", "letters"),
    [
        ("1/n + a^(-x)", "x", {"free": "a", "assume": "a >= 1"}),
        ("1/n + 1/log(2 + x log(a))", "x", {"free": "a", "assume": "a >= 1"}),
        ("x log(a)/n + 1/(1 + x log(a))", "x", {"free": "a", "assume": "a >= 1"}),
        ("1/n + 1/(1 + x (a - b)^2)", "x", {"free": "a, b"}),
        ("1/n + exp(-x sin(pi n/2)^2) + x/(1 + x^2)", "x >= 1", {}),
    ],
)
def test_a_rate_that_may_be_zero_does_not_carry_a_term_away(f, over, letters):
    # Each formula is at least 1 for all x where the factor of x is 0.
    found = gc.minimize(f, over, **letters).value
    assert found.limit != 0
    assert found.relation not in ("~", "Theta", "O") or found.order not in (1 / gc.n, gc.n ** Rational(-1, 2))


@pytest.mark.parametrize("over", ["x >= 0", "0 <= x <= 1", "floor(1/n) <= x <= 1"])
def test_a_ceiling_is_0_at_0(over):
    found = gc.minimize("ceil(x) + 1/(n (x + 1))", over).value
    assert found.relation not in ("~", "Theta") or found.order == 1 / gc.n
    assert found.limit in (0, "unknown")


def test_a_range_that_is_the_point_0():
    # At x = 0 the least value is n + 2.
    found = gc.minimize("x + n/(1 + n x) + y + 1/y", ["0 <= x <= 0", "y"]).value
    assert found.relation == "unknown" or found.order == gc.n


@pytest.mark.parametrize("f", ["p + n^floor(log n)", "p + binomial(n, floor(sqrt n))"])
def test_the_scale_of_a_logarithm_is_not_given_as_the_order(f):
    found = gc.order(f, free="p", assume="p <= n")
    assert found.relation != "Theta" or found.order.subs(gc.n, 10**4) > 10**20


def test_an_upper_bound_is_not_given_as_the_order():
    # The formula is at most e wherever sin n < 0.
    found = gc.order("exp(n sin(n) + 1/p)", free="p", assume="p >= 1")
    assert found.relation != "Theta" or found.order.subs(gc.n, 11) < 1


def test_a_binomial_at_0_does_not_prove_everything():
    assert gc.order("binomial(p, 0) n + 1", free="p").order == gc.n
    report = gc.analyze(
        M="p", vc="binomial(p, m - 1) q", m="1", delta="1/n", free="p, q", assume="p <= n, q >= 2"
    )
    assert report.vanishes == "depends"


@pytest.mark.parametrize(
    ("f", "letters", "point"),
    [
        ("sum(q^n, (k, 2, q)) + q^n + n", {"free": "q", "assume": "q >= 1"}, {"q": 1}),
        (
            "sum(q + r - s, (k, 2, q)) + n (q + r - s) + n",
            {"free": "q, r, s", "assume": "q >= 1, s <= r + 1"},
            {"q": 1, "r": 1, "s": 2},
        ),
    ],
)
def test_what_holds_inside_a_sum_is_not_assumed_where_it_is_empty(f, letters, point):
    # At the point the sum is empty, and the formula is about n.
    found = gc.order(f, **letters)
    assert found.relation not in ("Theta", "O") or found.order.subs(point).subs(gc.n, 10**6) > 10**5


@pytest.mark.parametrize(
    ("f", "top", "letters"),
    [
        ("1/n + 1/(1 + x y)", "1 + (-1)^n", {}),
        ("1/n + exp(-x y)", "log(a)", {"free": "a", "assume": "a >= 1"}),
    ],
)
def test_a_variable_that_may_be_held_at_0_is_no_rate(f, top, letters):
    # Where y = 0 the formula is above 1.
    assert gc.minimize(f, ["x", f"0 <= y <= {top}"], **letters).value.limit != 0


def test_a_germ_is_not_used_at_its_pole():
    # For 1 ≤ p < 2 the sum is its first term.
    found = gc.order("sum(exp(k/log(k + 1)), (k, 1, p))", free="p", assume="p >= 1")
    assert found.relation not in ("Theta", "Omega") or found.order.subs("p", 1.001) < 1000


def test_a_factor_that_may_be_0_is_not_cancelled_from_an_assumption():
    # At a = 1 the assumption says nothing of p.
    found = gc.order("p + q", free="p, q, a", assume="a >= 1, p log(1 + log a) <= q log(1 + log a)")
    assert found.order == Symbol("p") + Symbol("q")


def test_a_formula_may_be_0_for_some_sequences():
    assert gc.order("p + 1", free="p", assume="floor(p) = 0").relation == "Theta"
    assert gc.check("log(a) = O(0)", free="a", assume="a >= 1").to_text().count("fails for every") == 0


def test_an_equation_is_not_solved_on_an_empty_range():
    with pytest.raises(gc.InputError, match="cannot all hold"):
        gc.solve("x^2 = p n", "1 <= x <= p", free="p", assume="p <= 1/2")
