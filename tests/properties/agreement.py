"""What two answers, as `to_dict` has them, cannot both say.

Only contradictions are asserted, so an `unknown` or a weaker true answer passes. A check that returns a
value tells whether the answers said enough to be set against one another.
"""

from functools import cache

import sympy

import growthcheck as gc
from tests.properties.generator import put

FROM_ABOVE, FROM_BELOW = {"~", "Theta", "O", "o"}, {"~", "Theta", "Omega", "omega"}
TOLERANCE = sympy.Rational(1, 10**20)


@cache
def order(f):
    return gc.order(f).to_dict()


def holds_a_series(*formulas):
    """An answer may name a constant as an infinite sum, which cannot be given back as an input."""
    return any("oo)" in f for f in formulas)


@cache
def compare(f, g):
    if holds_a_series(f, g):
        return {"relation": "unknown", "limit": "unknown"}
    return gc.compare(f, g).to_dict()


def with_values(growth, **values):
    """A growth with formulas in place of n or of parameters."""
    formulas = {key: growth[key] and put(growth[key], **values) for key in ("order", "leading", "limit")}
    return {"relation": growth["relation"], **formulas}


def has_limit(growth):
    return growth["limit"] not in ("none", "inconclusive", "depends", "unknown")


def value(limit):
    return sympy.sympify(limit) if limit in ("oo", "-oo") else gc.parse(limit).evalf(40)


def limit_is_at_most(first, second):
    if first == second or holds_a_series(first, second):
        return True
    x, y = value(first), value(second)
    return x == y or x - y < TOLERANCE


def same_limit(first, second):
    return limit_is_at_most(first, second) and limit_is_at_most(second, first)


def assert_not_larger(small, large):
    """The lower bound on one sequence must not pass the upper bound on another that is at least as large."""
    if small["relation"] not in FROM_BELOW:
        return
    assert large["relation"] != "zero", (small, large)
    if large["relation"] in FROM_ABOVE:
        is_strict = small["relation"] == "omega" or large["relation"] == "o"
        impossible = {"omega", "incomparable"} | (FROM_BELOW if is_strict else set())
        assert compare(small["order"], large["order"])["relation"] not in impossible, (small, large)


def assert_equivalent(f, g):
    if f != g:
        answer = compare(f, g)
        assert answer["relation"] not in ("o", "omega", "incomparable"), (f, g, answer)
        assert answer["limit"] != "none", (f, g, answer)
        assert not has_limit(answer) or same_limit(answer["limit"], "1"), (f, g, answer)


def inherits(part, whole):
    """What is said of `whole` must hold of `part`, which is a subsequence of it or one that it allows."""
    if has_limit(whole) and part["limit"] != "unknown":
        assert has_limit(part) and same_limit(part["limit"], whole["limit"]), (part, whole)
    assert_not_larger(part, whole)
    assert_not_larger(whole, part)
    if part["relation"] == whole["relation"] and part["relation"] in ("~", "log~"):
        assert_equivalent(part["leading"], whole["leading"])
    return all(growth["relation"] != "unknown" or growth["limit"] != "unknown" for growth in (part, whole))


def agree(first, second):
    """Two growths of one sequence."""
    if has_limit(second):
        first, second = second, first
    return inherits(second, first)


def is_at_most(small, large):
    """The growths of two non-negative sequences, of which the first never exceeds the second."""
    assert_not_larger(small, large)
    if has_limit(small) and has_limit(large):
        assert limit_is_at_most(small["limit"], large["limit"]), (small, large)
    if small["relation"] == large["relation"] == "~":
        quotient = compare(small["leading"], large["leading"])
        assert not has_limit(quotient) or limit_is_at_most(quotient["limit"], "1"), (small, large)
    return "unknown" not in (small["relation"], large["relation"])


def verdict_carries_over(source, target, words=("yes", "no")):
    """If `source` is one of the words, `target` must be the same."""
    assert source not in words or target in (source, "unknown"), (source, target)
    return "unknown" not in (source, target)
