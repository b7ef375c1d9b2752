"""Leading constants of a minimum, each with its derivation, and inputs aimed at the rules that find them."""

import pytest
from sympy import Rational, Symbol, log, simplify, sqrt

import growthcheck as gc
from growthcheck import n

c, s = Symbol("c"), Symbol("s")
THIRD = Rational(1, 3)


def agree(found, want):
    positive = {x: Symbol(x.name, positive=True) for x in want.free_symbols | found.free_symbols}
    return simplify((found / want).subs(positive)) == 1


@pytest.mark.parametrize(
    ("f", "over", "value", "place"),
    [
        # 2/x + x/n, with one summand written twice.
        ("1/x + 1/x + x/n", "x", 2 * sqrt(2 / n), sqrt(2 * n)),
        ("1/x + x/n + x/n", "x", 2 * sqrt(2 / n), sqrt(n / 2)),
        # The exponential is negligible just past the point at which it is 1/n, up to logarithms.
        ("exp(-x) + x/n", "x", log(n) / n, log(n)),
        ("exp(-3 x^2) + x/n", "x in 1..n", sqrt(log(n) / 3) / n, sqrt(log(n) / 3)),
        ("x^5 2^-x + x^2/n", "x in 1..n", (log(n) / log(2)) ** 2 / n, log(n) / log(2)),
        ("exp(-c x) + x^s/n", "x in 1..n", (log(n) / c) ** s / n, log(n) / c),
        ("1/x + 2^x/n", "x in 1..n", log(2) / log(n), log(n) / log(2)),
        ("exp(-x/sqrt(n)) + x/n", "x", log(n) / (2 * sqrt(n)), sqrt(n) * log(n) / 2),
        # Of two walls on one side the farther counts.
        ("exp(-x) + n exp(-3x) + x/n", "x", log(n) / n, log(n)),
        ("exp(-x) + n^3 exp(-2x) + x/n", "x", 2 * log(n) / n, 2 * log(n)),
        # The powers alone turn at x = log n, which a wall may or may not forbid.
        ("log(n)^2/x + x + sqrt(n) exp(-x)", "x", 2 * log(n), log(n)),
        ("log(n)^2/x + x + n^2 exp(-x)", "x", 5 * log(n) / 2, 2 * log(n)),
        ("log(n)^2/x + x + exp(x)/sqrt(n)", "x", 5 * log(n) / 2, log(n) / 2),
        # They turn at x = √n, which the top of the range may or may not forbid.
        ("1/x + x/n", "1 <= x <= 2 sqrt(n)", 2 / sqrt(n), sqrt(n)),
        ("1/x + x/n", "1 <= x <= sqrt(n)/2", 5 / (2 * sqrt(n)), sqrt(n) / 2),
        ("1/x + 1/x^2 + x/n", "1 <= x <= 3 n^(1/3)", n**-THIRD / 3, 3 * n**THIRD),
        # Two walls meet, and a real x can stand exactly between them.
        ("exp(-x) + exp(x)/n", "x", 2 / sqrt(n), log(n) / 2),
        # A limit that is no power.
        ("exp(-x) + sqrt((x + log n)/n)", "x in 1..n", sqrt(3 * log(n) / (2 * n)), log(n) / 2),
        # The value hardly moves, and the slopes 1/(x·log² x) and 1/n cancel at x ~ n / log² n.
        ("1/log(x + 1) + x/n", "x in 1..n", 1 / log(n), n / log(n) ** 2),
        ("1/log(x + 1) + x/n", "1 <= x <= n/(2 log(n)^2)", 1 / log(n), n / (2 * log(n) ** 2)),
        # The slopes are 1/x² and 1/(2n^(3/2)), under a constant that swamps both summands.
        ("1/x + sqrt(x + n)/n", "x in 1..n", 1 / sqrt(n), sqrt(2) * n ** Rational(3, 4)),
        ("1/x + 1/x + sqrt(x + n)/n", "x in 1..n", 1 / sqrt(n), 2 * n ** Rational(3, 4)),
        # The slope is negative up to the top, though the value hardly moves.
        ("1/log(x + 1) + x/n", "1 <= x <= sqrt(n)", 2 / log(n), sqrt(n)),
    ],
)
def test_the_value_and_the_place(f, over, value, place):
    found = gc.minimize(f, over)
    assert agree(found.value.leading, value)
    assert agree(found.at["x"].leading, place)


def test_a_drop_just_before_the_top_is_not_missed():
    # The first factor is 2 up to one step before the end, and 1 there.
    found = gc.minimize("(1 + min(1, n + sqrt(n) - x))/x + x/n^3", "1 <= x <= n + sqrt(n)").value
    assert found.order == 1 / n
    assert found.leading in (None, 1 / n)


def test_between_two_walls_that_meet_a_whole_variable_has_no_constant():
    # The least value times √n is 2·cosh of the distance from log(n)/2 to an integer.
    found = gc.minimize("exp(-x) + exp(x)/n", "x in 1..n")
    assert (found.value.relation, found.value.order) == ("Theta", 1 / sqrt(n))
    assert found.at["x"].leading == log(n) / 2


@pytest.mark.parametrize(
    ("approx", "inputs", "risk", "model"),
    [
        # 2t ~ 2·√(2m·log n / n), at m ~ log(n)/2.
        ("exp(-m)", {"vc": "m"}, 2 * log(n) / sqrt(n), log(n) / 2),
        # The least of 4ε + √(2m/(nε)) is 3·(2m/n)^(1/3).
        ("1/m", {"log_cover": "m/eps"}, 4 * (2 / n) ** Rational(1, 4), (n / 2) ** Rational(1, 4)),
        # The radius is about n^(−1/3), so 2t ~ √(2m·log n / (3n)).
        ("1/m", {"log_cover": "m log(3/eps)"}, (9 * log(n) / (2 * n)) ** THIRD, (6 * n / log(n)) ** THIRD),
    ],
)
def test_the_constants_of_a_balance(approx, inputs, risk, model):
    found = gc.Schedule(M="n", delta="1/n", **inputs).balance(approx)
    for got, want in ((found.excess_risk, risk), (found.comparator, model)):
        assert float((got.leading / want).subs(n, 100)) == pytest.approx(1)


@pytest.mark.parametrize(
    ("inputs", "model"),
    [
        # The gain is 1/log² m, and the cost is √(m·log(e·n/m)/n), or (m/n)^(1/3).
        ({"vc": "m"}, n / (log(n) ** 4 * log(log(n)))),
        ({"vc": "m", "M": "n^2"}, n / (log(n) ** 4 * log(log(n)))),
        ({"log_cover": "m/eps"}, n / log(n) ** 6),
        ({"log_cover": "m/eps", "M": "ceil(sqrt n)"}, sqrt(n)),
    ],
)
def test_the_best_model_for_an_error_that_falls_slowly(inputs, model):
    found = gc.Schedule(**{"M": "n", "delta": "1/n"} | inputs).balance("1/log(m + 1)")
    assert found.comparator.order == model


@pytest.mark.parametrize(
    ("approx", "inputs", "model"),
    [
        # log M swamps the size of a model, and the slopes are log m / m² and √(log n) / n^(7/8).
        ("log(m + 1)/m", {"M": "floor(n^(3/4))!", "K": "(n + 1)^m"}, (n**7 * log(n) ** 4) ** Rational(1, 16)),
        # 2^(−M) is never needed.
        ("2^-m", {"M": "binomial(n^2, ceil(n^(1/4)))", "rademacher": "sqrt(m/n)"}, log(n)),
    ],
)
def test_the_best_model_of_a_vast_collection(approx, inputs, model):
    assert agree(gc.Schedule(delta="1/n", **inputs).balance(approx).comparator.order, model)
