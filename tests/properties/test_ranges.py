"""Comparisons with a range, against a scan in high precision. The formulas are made to tie."""

import operator

import mpmath as mp

import growthcheck as gc
from tests.properties.survey import outcome, survey

LAST = 60
TESTS = {"<": operator.lt, "<=": operator.le, ">=": operator.ge, ">": operator.gt, "=": operator.eq}
LEAVES = [
    "n",
    "n",
    "2*n",
    "n**2",
    "(n - 3)",
    "(5 - n)",
    "(n + 1)",
    "(n - 4)**2",
    "2",
    "3",
    "sqrt(n)",
    "log(n)",
]
# Each pair is equal, or ordered, under some condition that the leaves may break.
LAWS = [
    ("log({a}*{b})", "log({a}) + log({b})"),
    ("log({a}/{b})", "log({a}) - log({b})"),
    ("log(({a})**2)", "2*log({a})"),
    ("sqrt({a}*{b})", "sqrt({a})*sqrt({b})"),
    ("sqrt(({a})**2)", "{a}"),
    ("sqrt({a}/{b})", "sqrt({a}*{b})/{b}"),
    ("exp(2*log({a}))", "({a})**2"),
    ("({a})**n*({b})**n", "({a}*{b})**n"),
    ("{a}/{b} + 1", "({a} + {b})/{b}"),
    ("floor({a}/2)", "{a}/2"),
    ("ceil({a}/3)", "{a}/3 + 1"),
    ("log(floor({a}))", "log({a})"),
    ("{b}*ceil({a})", "{b}*{a}"),
    ("sqrt({a} + {b})", "sqrt({a}) + sqrt({b})"),
    ("log({a})", "{b}"),
    ("{a}", "{b}"),
]
IN_SCHEDULES = [
    ("L", "log(2*M*n) + log(K)"),
    ("L", "{c}*log(n)"),
    ("L", "log(K) + {c}*log(n)"),
    ("t", "sqrt({c}*log(n)/n)"),
    ("log(K)", "{c}*log(n)/2"),
    ("K*M", "n**{c}"),
    ("K*(n - 4)", "n**{c}"),
    ("L - log(K)/2", "{c}"),
]


def snapped(x):
    """Exactly whole where only rounding keeps it from being so."""
    return mp.nint(x) if abs(x - mp.nint(x)) < 1e-150 else x


def real(function):
    def checked(x):
        if isinstance(y := function(snapped(x)), mp.mpc) or not mp.isfinite(y):
            raise ZeroDivisionError
        return y

    return checked


FUNCTIONS = {name: real(getattr(mp, name)) for name in ("log", "sqrt", "exp", "floor", "ceil")}


def holds(left, relation, right, **values):
    """A link fails where a side has no value."""
    try:
        a, b = (eval(side, FUNCTIONS | values) for side in (left, right))
    except ZeroDivisionError:
        return False
    return TESTS[relation](0 if abs(a - b) <= 1e-150 * max(abs(a), abs(b), 1e-20) else a - b, 0)


def compared(check, start, truth):
    """The outcome of a link with a range, against its truth at each n."""
    with mp.workdps(200):
        failures = [n for n in range(1, LAST) if not truth(mp.mpf(n))]
    in_range = [n for n in failures if n >= start]
    assert check.outcome != "right" or not in_range, (check.reason, failures)
    if check.counterexample is not None:
        assert in_range[:1] == [check.counterexample] * (check.counterexample < LAST), (
            check.reason,
            failures,
        )
    if check.holds_from is not None and check.holds_from < LAST:
        assert check.holds_from == max(failures, default=0) + 1, (check.reason, failures)
    return outcome(check.outcome != "unknown", check.outcome == "right" or bool(in_range))


def link(rng, laws):
    holes = {"a": rng.choice(LEAVES), "b": rng.choice(LEAVES), "c": rng.randint(1, 7)}
    left, right = rng.sample([side.format(**holes) for side in rng.choice(laws)], 2)
    return left, rng.choice(list(TESTS)), right, rng.choice([1, 1, 2, 4, 7])


def test_bare_links():
    def check(case):
        left, relation, right, start = case
        try:
            found = gc.check(f"{left} {relation} {right} for all n >= {start}")
        except gc.InputError:
            return outcome(decided=True, confirmed=False)
        # A quotient of two Python integers would be a float.
        exact = [side.replace("/", "*one/") for side in (left, right)]
        return compared(found, start, lambda n: holds(exact[0], relation, exact[1], n=n, one=mp.mpf(1)))

    survey("bare ranges", 60, lambda rng: link(rng, LAWS), check, decided=0.8, confirmed=0.5)


def test_links_about_a_bounded_schedule():
    schedule = gc.Schedule(M="n", K="<= n^2", delta="1/n")

    def check(case):
        left, relation, right, start = case

        def truth(n):
            numerators = {K: mp.log(2 * n * K * n) for K in (mp.mpf(1), n, n**2)}
            return all(
                holds(left, relation, right, n=n, M=n, K=K, L=L, t=mp.sqrt(L / (2 * n)))
                for K, L in numerators.items()
            )

        return compared(schedule.check(f"{left} {relation} {right} for all n >= {start}"), start, truth)

    survey("bounded ranges", 40, lambda rng: link(rng, IN_SCHEDULES), check, decided=0.8, confirmed=0.5)
