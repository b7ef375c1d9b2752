"""A sequence against its even and its odd terms. Every formula here has a value for all large n."""

from tests.properties.agreement import has_limit, inherits, order, same_limit, with_values
from tests.properties.generator import fill, put
from tests.properties.survey import outcome, survey

LEAVES = {
    "whole": ["2", "3", "5"],
    "sign": ["(-1)**n", "cos(pi*n)", "(-1)**(n + 1)"],
    "bit": ["mod(n, 2)", "mod(n + 1, 2)", "(1 + <sign>)/2", "n - 2*floor(n/2)"],
    "small": ["1/n", "1/sqrt(n)", "1/log(n)"],
    "nearly_one": ["1 + 1/log(n)", "log(n)/log(<whole>*n)", "1/(1 + <whole>/log(n))", "1 + 1/n"],
    "nearly_n": ["n + <sign>", "n + <bit>", "2*floor(n/2)", "ceil(n/2)"],
    "centre": ["<whole> + <sign>", "<whole> + <bit>"],
    "smooth": ["loggamma", "gamma", "harmonic", "log", "sqrt", "exp"],
}
FORMULAS = [
    # The two halves differ by a constant factor, under a series that never ends.
    "<whole>**(<nearly_n>*<nearly_one>)",
    "exp(<nearly_n>*<nearly_one>)/n",
    "factorial(<nearly_n>)/factorial(n)",
    # A base, a denominator or a frequency is exactly zero on one half.
    "ceil(<bit>**n/<whole>**n)",
    "floor(1 - <bit>**n*<small>)",
    "ceil(<bit>**pi*<small>)",
    "sum(cos(<whole>*k*<bit>), (k, 1, n))/n",
    "sum(<bit>**k, (k, 1, n))/n",
    # A series is taken around a point that moves.
    "(smooth(<centre1> + <small1>) - smooth(<centre1>))/<small1>",
    "(smooth(<centre1> + <small1>) - smooth(<centre1>))/<small1>",
    "(1 + <sign>*<small1>)**(1/<small1>)",
    "n**<bit> + <whole>*n**(1 - <bit>)",
    "max(<sign>*n, <small>)",
]


def draw(rng):
    return fill(rng, rng.choice(FORMULAS).replace("smooth", rng.choice(LEAVES["smooth"])), LEAVES)


def check_halves(f):
    whole = order(f)
    halves = {n: order(put(f, n=n)) for n in ("2*n", "2*n + 1")}
    decided = [inherits(half, with_values(whole, n=n)) for n, half in halves.items()]
    if whole["limit"] == "none" and all(map(has_limit, halves.values())):
        assert not same_limit(*(half["limit"] for half in halves.values())), (whole, halves)
    return outcome(all(decided))


def test_both_halves_inherit_the_growth():
    """A limit, leading term or bound for n holds at 2n and 2n + 1, and a limit that both share is one."""
    survey("halves", 40, draw, check_halves, decided=0.3)
