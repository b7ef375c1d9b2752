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
