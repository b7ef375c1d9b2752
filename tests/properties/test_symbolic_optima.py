"""Least values against a numerical search at huge n: orders with symbolic exponents, and constants."""

import mpmath as mp
import sympy

import growthcheck as gc
from tests.properties.generator import fill
from tests.properties.survey import outcome, survey

LOG_SIZES = (10**4, 10**8)
"""A missing factor (log n)^(1/20) would move a logarithm of the ratio by more than the tolerance."""
TOLERANCE = 0.4
LEAVES = {
    "up": ["s", "2*s", "s/d", "1/2", "2"],
    "down": ["d", "1/d", "d/2", "1", "2*d + 1"],
    "cost": ["1/n", "log(n)/n", "1/sqrt(n)", "log(n)**2/n", "n**(-s)"],
    "bias": ["h**<up>", "h**<up>*log(E + 1/h)", "h**<up> + h**<up>", "log(n)*h**<up>"],
    "variance": [
        "<cost>/h**<down>",
        "sqrt(<cost>/h**<down>)",
        "<cost>*log(E + 1/h)/h**<down>",
        "sqrt(<cost1>/h**<down1>) + <cost1>/h**<down1>",
    ],
}
RANGES = {
    "h": (-100, 100),
    "0 < h <= 1": (-100, 0),
    "0 < h <= n**(-1/4)": (-100, -1 / 4),
    "1/n <= h <= 1": (-1, 0),
}
"""With their ends as powers of n."""
VALUES = [sympy.Rational(text) for text in ("1/3", "1/2", "1", "3/2", "2", "3")]
n, h, s, d = sympy.symbols("n h s d")


def numeric(text, point):
    return sympy.lambdify([n, h], sympy.sympify(text).subs(point), "mpmath")


def least(f, low, high, rounds=70):
    """The logarithm of the least value of f(e^u), and that u, by thirds. Each objective has one valley."""
    for _ in range(rounds):
        left, right = (2 * low + high) / 3, (low + 2 * high) / 3
        low, high = (low, right) if f(mp.exp(left)) <= f(mp.exp(right)) else (left, high)
    return mp.log(f(mp.exp(low))), low


def draw(rng):
    return fill(rng, "<bias> + <variance>", LEAVES), rng.choice(list(RANGES)), rng.choices(VALUES, k=2)


def check(case):
    text, over, values = case
    point, answer = dict(zip((s, d), values, strict=True)), gc.minimize(text, over).to_dict()
    cases = answer.get("cases") or [answer]
    (found,) = [c for c in cases if sympy.S(sympy.sympify(c.get("when", "True"))).subs(point)]
    if found["value"]["relation"] not in ("~", "Theta"):
        return outcome(False)
    f, gaps = numeric(text, point), []
    orders = [found["value"]["order"], *([found["at"]["h"]["order"]] if found["at"]["h"] else [])]
    with mp.workdps(40):
        for size in LOG_SIZES:
            at = mp.exp(size)
            best = least(lambda x, at=at: f(at, x), *(mp.mpf(end) * size for end in RANGES[over]))
            gaps.append(
                [true - mp.log(numeric(g, point)(at, 1)) for true, g in zip(best, orders, strict=False)]
            )
    assert all(abs(far - near) < TOLERANCE for near, far in zip(*gaps, strict=True)), (orders, gaps)
    return outcome(True)


def test_the_least_value_and_its_place_keep_pace_with_their_orders():
    survey("symbolic optimum", 25, draw, check, decided=0.8, confirmed=0.8)


SUMMANDS = {
    "weight": ["1", "3", "1/2", "log(n)", "1/log(n)"],
    "rate": ["1", "2", "1/3"],
    "shape": ["h", "h", "sqrt(h)", "h**2"],
    "falling": [
        "<weight>/<shape>",
        "<weight>*exp(-<rate>*<shape>)",
        "n**<rate>*<shape>*2**(-h)",
        "<weight>/(h + log(n))",
    ],
    "rising": [
        "<weight>*<shape>/n",
        "sqrt((<shape> + log(n))/n)",
        "<rate>*h/n**(1/3)",
        "exp(<rate>*h)/n**2",
    ],
    "top": ["n", "<rate>*sqrt(n)", "<rate>*n**(1/3)", "<rate>*log(n)"],
}
HUGE = 10**12
"""The logarithm of an n at which log log n / log n is far below the tolerance, even under a root."""


def draw_constants(rng):
    parts = ["<falling>", "<rising>", *rng.choices(["<falling>", "<rising>"], k=rng.randrange(2))]
    return " + ".join(fill(rng, part, SUMMANDS) for part in parts), fill(rng, "<top>", SUMMANDS)


def check_constants(case):
    text, top = case
    answer = gc.minimize(text, f"1 <= h <= {top}").to_dict()
    claims = [answer["value"]["leading"], answer["at"]["h"] and answer["at"]["h"]["leading"]]
    if answer["value"]["relation"] != "~":
        return outcome(False)
    with mp.workdps(60):
        at, f = mp.exp(HUGE), numeric(text, {})
        # An exponential is out of reach for a larger h. A minimum at that limit confirms nothing.
        high = min(
            mp.log(numeric(top, {})(at, 1)), mp.log(HUGE) * 5 if "exp" in text or "2**" in text else mp.inf
        )
        best = least(lambda x: f(at, x), mp.mpf(0), high, rounds=140)
        if best[1] > high - 1 and high != mp.log(numeric(top, {})(at, 1)):
            return outcome(True, confirmed=False)
        gaps = [true - mp.log(numeric(g, {})(at, 1)) for true, g in zip(best, claims, strict=True) if g]
    assert all(abs(gap) < 0.01 for gap in gaps), (claims, gaps)
    return outcome(True)


def test_the_leading_constants_are_those_of_the_numerical_minimum():
    survey("constants", 30, draw_constants, check_constants, decided=0.6, confirmed=0.5)
