"""Random schedules whose answers are known by construction.

Each input is drawn together with the leading term of its logarithm, c·n^a·(log n)^b·(log log n)^d, so
the numerator's leading term is a maximum of three, and owes nothing to any of the systems compared.
"""

from dataclasses import dataclass
from random import Random

import sympy as sp
from sympy import Rational, log

n = sp.Symbol("n", positive=True, integer=True)
EXPONENTS = [Rational(p, q) for p, q in ((1, 5), (1, 4), (1, 3), (2, 5), (1, 2), (2, 3), (3, 4), (4, 5))]


@dataclass(frozen=True)
class Term:
    c: sp.Expr
    powers: tuple = (0, 0, 0)

    def __mul__(self, other):
        return Term(self.c * other.c, tuple(map(sum, zip(self.powers, other.powers, strict=True))))

    @property
    def order(self):
        a, b, d = self.powers
        return n**a * log(n) ** b * log(log(n)) ** d


@dataclass(frozen=True)
class Schedule:
    inputs: dict
    numerator: Term
    delta_limit: sp.Expr

    @property
    def ratio_limit(self):
        powers = self.numerator.powers
        return 0 if powers < (1, 0, 0) else self.numerator.c if powers == (1, 0, 0) else sp.oo


def logs(k):
    return Term(sp.S(k), (0, 1, 0))


def comparator(rng):
    """The text, the leading term, and the leading term of the logarithm."""
    a, k, rounding = rng.choice(EXPONENTS), rng.randint(2, 6), rng.choice(["floor", "ceiling", ""])
    text, size, its_log = rng.choice(
        [
            (f"n**({a})", Term(1, (a, 0, 0)), logs(a)),
            (f"{k}*n**({a})", Term(k, (a, 0, 0)), logs(a)),
            (f"(n/log(n))**({a})", Term(1, (a, -a, 0)), logs(a)),
            (f"log(n)**{k}", Term(1, (0, k, 0)), Term(k, (0, 0, 1))),
            (f"n/log(n)**{k}", Term(1, (1, -k, 0)), logs(1)),
        ]
    )
    return f"{rounding}({text})", size, its_log


def models(rng):
    a, k, rounding = rng.choice(EXPONENTS), rng.randint(2, 7), rng.choice(["floor", "ceiling"])
    return rng.choice(
        [
            ("n", logs(1)),
            (f"n**{k}", logs(k)),
            (f"{k}*n**3 + n", logs(3)),
            (f"{rounding}(n**{k}*log(n))", logs(k)),
            (f"Min(2**n, n**{k})", logs(k)),
            ("n**log(n)", Term(1, (0, 2, 0))),
            (f"exp({k}*n**({a}))", Term(k, (a, 0, 0))),
            (f"{rounding}(exp(n**({a})))", Term(1, (a, 0, 0))),
            (f"{k}**{rounding}(n**({a}))", Term(log(k), (a, 0, 0))),
            (f"(1 + {k}/sqrt(n))**n", Term(k, (Rational(1, 2), 0, 0))),
            (f"exp(n/log(n)**{k})", Term(1, (1, -k, 0))),
            (f"{rounding}(exp(n/{k}))", Term(Rational(1, k), (1, 0, 0))),
            (f"{k}**n", Term(log(k), (1, 0, 0))),
            ("factorial(n)", Term(1, (1, 1, 0))),
            (f"factorial({rounding}(n**({a})))", Term(a, (a, 1, 0))),
            (f"binomial({k}*n, n)", Term(k * log(k) - (k - 1) * log(k - 1), (1, 0, 0))),
            (f"binomial(n**{k}, {rounding}(n**({a})))", Term(k - a, (a, 1, 0))),
        ]
    )


def predictors(rng, size, its_log):
    k = rng.randint(2, 7)
    share = its_log.c if its_log.powers == (0, 1, 0) else 0
    return rng.choice(
        [
            (f"{k}", Term(log(k))),
            (f"n**{k}", logs(k)),
            (f"{k}**m", size * Term(log(k))),
            ("2**(m**2)", size * size * Term(log(2))),
            (f"exp({k}*m*log(n))", size * logs(k)),
            ("(n + 1)**m", size * logs(1)),
            ("m**m", size * its_log),
            ("factorial(m)", size * its_log),
            (f"binomial(n**{k}, m)", size * logs(k - share)),
        ]
    )


def confidence(rng):
    """The text of δ, the leading term of log(1/δ) if that is unbounded, and the limit of δ."""
    a, k = rng.choice(EXPONENTS), rng.randint(2, 7)
    bounded = Term(1)
    return rng.choice(
        [
            ("1/20", bounded, Rational(1, 20)),
            ("1 - 1/n", bounded, 1),
            (f"1/{k} + 1/n", bounded, Rational(1, k)),
            (f"(1 - 1/n)**({k}*n)", bounded, sp.exp(-k)),
            ("1/log(n)", Term(1, (0, 0, 1)), 0),
            (f"n**(-{k})", logs(k), 0),
            (f"Min(1/20, {k}/n)", logs(1), 0),
            (f"exp(-n**({a}))", Term(1, (a, 0, 0)), 0),
            (f"2**(-floor(n**({a})))", Term(log(2), (a, 0, 0)), 0),
            (f"{k}**(-n)", Term(log(k), (1, 0, 0)), 0),
        ]
    )


def draw(rng: Random) -> Schedule:
    m, size, its_log = comparator(rng)
    (M, log_M), (K, log_K), (delta, log_delta, limit) = (
        models(rng),
        predictors(rng, size, its_log),
        confidence(rng),
    )
    top = max(term.powers for term in (log_M, log_K, log_delta))
    c = sum(term.c for term in (log_M, log_K, log_delta) if term.powers == top)
    inputs = {"M": M, "K": K, "delta": delta} | ({"m": m} if "m" in K else {})
    return Schedule(inputs, Term(sp.S(c), top), sp.S(limit))


def distinct(seed: int, count: int) -> list[Schedule]:
    rng, found = Random(seed), {}
    while len(found) < count:
        schedule = draw(rng)
        found[str(schedule.inputs)] = schedule
    return list(found.values())
