"""Fourier-Motzkin against a search of a grid that is fine enough to meet every cell."""

from fractions import Fraction
from itertools import product
from random import Random

from growthcheck.asymptotics.constants.atoms import parameter
from growthcheck.asymptotics.constants.linear import Fact, feasible

SIGNS = [{-1}, {0}, {1}, {-1, 0}, {0, 1}]
# Lines with coefficients in {−1, 0, 1} meet at half-integers in [−2, 2].
GRID = [Fraction(k, 6) for k in range(-24, 25)]


def test_feasibility():
    rng, a, b = Random(1), parameter("a", real=True), parameter("b", real=True)
    outcomes = set()
    for _ in range(60):
        rows = [([rng.randint(-1, 1) for _ in range(3)], rng.choice(SIGNS)) for _ in range(3)]
        rows = [((p, q, r), signs) for (p, q, r), signs in rows if p or q]
        inhabited = any(
            all(((v := p * x + q * y + r) > 0) - (v < 0) in signs for (p, q, r), signs in rows)
            for x, y in product(GRID, GRID)
        )
        assert feasible(Fact(a * p + b * q + r, frozenset(signs)) for (p, q, r), signs in rows) == inhabited
        outcomes.add(inhabited)
    assert outcomes == {True, False}
