"""Orders of least values with symbolic exponents, against a numerical search at two huge n."""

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


def least(f, low, high):
    """The logarithm of the least value of f(e^u), and that u, by thirds. Each objective has one valley."""
    for _ in range(70):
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
