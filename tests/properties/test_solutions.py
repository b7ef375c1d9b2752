"""Solutions in numbers, against a scan in floating point."""

import operator
from decimal import Context, Decimal
from fractions import Fraction

import mpmath as mp
import numpy as np
import pytest

import growthcheck as gc
from growthcheck.formula.conditions import Domain, Span
from growthcheck.formula.tree import INFINITY, number
from growthcheck.srm.questions.solving import solve_bare
from tests.certified.random_formulas import NoReference, formula, value
from tests.properties.generator import draws
from tests.srm.random_schedules import FEW_MODELS, LOG_K, draw, hoeffding, schedule

TESTS = {"<": operator.lt, "<=": operator.le, ">=": operator.ge, ">": operator.gt, "=": operator.eq}
LAST = 120
SEVEN_DIGITS = Context(prec=7)


def statement(rng):
    left = formula(rng, rng.randint(1, 3))
    right = formula(rng, rng.randint(0, 2))
    return left, rng.choice(list(TESTS)), right


def gap(left, right, x):
    """left − right, or None where a side has no value. A near tie cannot be judged."""
    a, b = value(left, n=x), value(right, n=x)
    if a is None or b is None:
        return None
    if (a != b and mp.almosteq(a, b, 1e-14, 0)) or (a != b and abs(a) + abs(b) < 1e-100 and not a * b):
        raise NoReference
    return a - b


def truths(left, relation, right, points):
    for x in points:
        try:
            difference = gap(left, right, x)
        except (NoReference, OverflowError):
            continue
        yield x, difference is not None and TESTS[relation](difference, 0)


def assert_fits_the_scan(found, scanned):
    """`scanned` holds consecutive whole numbers from the start of the range, but for some left out."""
    up_to, onward, holds = found.holds_up_to, found.holds_from, dict(scanned)
    first = found.span.low.value
    assert all(truth for k, truth in scanned if first <= k <= (up_to or 0) or k >= (onward or np.inf))
    assert not holds.get(onward - 1) if onward else True
    assert not holds.get(up_to + 1) if up_to else onward == first or not holds.get(first)


@pytest.mark.parametrize("rng", draws("whole solutions", 40))
def test_whole_numbers(rng):
    left, relation, right = statement(rng)
    last = rng.choice([number(LAST), INFINITY])
    span = Span("n", number(1), last, whole=True, has_low=True, has_high=last != INFINITY)
    found = solve_bare(left, relation, right, span, Domain())
    scanned = list(truths(left, relation, right, range(1, LAST + 1)))
    if found.is_unknown:
        return
    if relation == "=":
        assert not any(truth for k, truth in scanned if k > (found.root or 0))
        assert dict(scanned).get(found.root, True)
    else:
        assert_fits_the_scan(found, scanned)
        assert found.holds_from or last == INFINITY or not dict(scanned).get(LAST)


@pytest.mark.parametrize("rng", draws("real solutions", 30))
def test_reals(rng):
    left, relation, right = statement(rng)
    span = rng.choice([Span("n"), Span("n", number(Fraction(1, 7)), number(30), has_low=True, has_high=True)])
    found = solve_bare(left, relation, right, span, Domain())
    if found.is_unknown:
        return
    points = sorted(x for _ in range(150) if 1 / 7 < (x := 2 ** rng.uniform(-6, 6)) < 30 or not span.has_low)
    with mp.workdps(120):
        if relation == "=":
            assert_is_the_last_root(left, right, found.root and mp.mpf(found.root))
            return
        up_to, onward = (mp.mpf(x or far) for x, far in ((found.holds_up_to, 0), (found.holds_from, "inf")))
        assert all(truth for x, truth in truths(left, relation, right, points) if not up_to < x < onward)
        for edge, way in ((found.holds_up_to, 1), (found.holds_from, -1)):
            if edge and edge not in ("0", "0.1428572") and abs(mp.log(edge)) < 100:
                beyond = next_decimals(Decimal(edge), way)
                judged = [truth for _, truth in truths(left, relation, right, beyond)]
                assert len(judged) < len(beyond) or not all(judged)


def next_decimals(x, way):
    step = SEVEN_DIGITS.next_plus if way > 0 else SEVEN_DIGITS.next_minus
    return [str(x := step(x)) for _ in range(5)]


def assert_is_the_last_root(left, right, root):
    if root and abs(mp.log(root)) < 100:
        try:
            below, at, above = (gap(left, right, root * (1 + k * mp.mpf(1e-6))) for k in (-1, 0, 1))
        except NoReference:
            return
        assert at == 0 or below * above <= 0


@pytest.mark.parametrize("rng", draws("solutions for schedules", 12))
def test_sample_sizes(rng):
    keywords, remainder = schedule(rng)
    relation, level = rng.choice(["<=", "<", ">=", ">"]), rng.choice([1, 0.5, 0.3])
    sizes = np.arange(1, 2001)
    values = remainder(sizes)
    try:
        found = gc.Schedule(**keywords).solve(
            f"remainder {relation} {level}", rng.choice(["n", "n in 1..2000"])
        )
    except gc.InputError:
        assert np.isnan(values).all() or "weights" in keywords
        return
    if not found.is_unknown:
        scanned = [(int(k), TESTS[relation](x, level)) for k, x in zip(sizes, values, strict=True)]
        assert np.isnan(values[: int(found.span.low.value) - 1]).all()
        assert_fits_the_scan(found, [row for row in scanned if not abs(values[row[0] - 1] - level) < 1e-9])


@pytest.mark.parametrize("rng", draws("solutions for m and M", 10))
def test_models_and_their_number(rng):
    (K, log_K), n, unknown = draw(rng, LOG_K), rng.choice([200, 3000, 10**5]), rng.choice("mM")
    models = np.arange(1.0, LAST + 1)
    sizes = log_K(np.float64(n), models) + 0 * models
    if not (sizes > -1e-9).all():
        return
    sizes, counts = (sizes, LAST) if unknown == "m" else (np.maximum.accumulate(sizes), models)
    values = 2 * hoeffding(n, sizes, np.log(0.05 / counts))
    relation, level = rng.choice(["<=", ">"]), f"{rng.choice(values) * 1.001:.6f}"
    given = gc.Schedule(M=LAST if unknown == "m" else "free", K=K, delta=0.05)
    found = given.solve(f"remainder {relation} {level}", f"{unknown} in 1..{LAST}", n=n)
    if not found.is_unknown:
        assert_fits_the_scan(found, [(k, TESTS[relation](x, float(level))) for k, x in enumerate(values, 1)])
        assert bool(found.holds_from) == TESTS[relation](values[-1], float(level))


@pytest.mark.parametrize("rng", draws("best models", 8))
def test_best_model(rng):
    (K, log_K), (M, count), n = draw(rng, LOG_K), draw(rng, FEW_MODELS), rng.choice([10**3, 10**5, 10**7])
    power, models = rng.choice([1, 2, 3]), np.arange(1.0, int(count(n) + 1e-9) + 1)
    sizes = log_K(np.float64(n), models)
    if not (sizes > -1e-9).all():
        return
    risks = models**-power + 2 * hoeffding(n, sizes, np.log(0.05 / count(n)))
    try:
        best = gc.Schedule(M=M, K=K, delta=0.05).balance(f"m^-{power}", n=n).at
    except gc.InputError as refusal:
        assert "this n" not in str(refusal)
        return
    assert risks.min() * (1 - 1e-9) <= float(best.excess_risk) <= risks.min() * (1 + 2e-6)
    assert best.m in (None, int(models[risks.argmin()]))
