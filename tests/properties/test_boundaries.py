"""An answer with a parameter, against the answers at the values where its rules change.

Every input here is valid at every positive value of the parameter.
"""

from itertools import pairwise

import sympy

import growthcheck as gc
from tests.properties.agreement import agree, has_limit, same_limit, verdict_carries_over, with_values
from tests.properties.generator import fill, put
from tests.properties.survey import outcome, survey

# A `gap` is zero where a is `edge`. A `square` often stays above a `line` for every a.
LEAVES = {
    "gap": ["a - edge", "edge - a", "2*(a - edge)", "a/edge - 1"],
    "slow": ["log(n)", "log(n)", "log(log(n))", "log(n + 1)"],
    "whole": ["2", "3", "4"],
    "square": ["a**2 + <whole>", "a**2 - a + <whole>", "a**2 + a", "a**3 + 1", "2*a", "a + 1/a"],
    "line": ["a", "a + 1", "2*a", "1"],
}
EDGES = ["1/2", "1", "2", "3"]
FORMULAS = [
    "cos(2*pi*n*<slow>**<gap>)",
    "sin(pi*<whole>*n*<slow>**<gap>) + 1/n",
    "ceil(<whole1>*n*<slow1>**<gap1>) - <whole1>*n*<slow1>**<gap1>",
    "(-1)**floor(2*n*<slow>**<gap>)",
    "sum(<gap>**k, (k, <whole>, n))",
    "sum(<gap>**(k - 1), (k, <whole>, 2*n)) + 1/n",
    "sum(k**(<gap> - 1), (k, 1, n))",
    "sum((k + <whole>)**(<gap1> - 1) - k**(<gap1> - 1), (k, 1, n))",
    "<gap>*n + <slow>",
    "(1 + <gap>/n)**n - 1",
    "floor(n**<gap>)",
    "abs(<gap>)**n*n**<whole>",
    "n**<square> - n**<line>",
    "log(n**<square> + n**<line>)",
]
PAIRS = [
    ("n**<square>", "n**<line>*<slow>"),
    ("<square>**n", "<line>**n"),
    ("n**<gap>*<slow>", "<slow>**<line>"),
    ("exp(n**<gap>)", "n**<line>"),
    ("ceil(n**<gap>)", "<whole>"),
]
SCHEDULES = [
    {"M": "ceil(exp(n**(<gap> + 1)))", "K": "<whole>", "delta": "1/n", "m": "1"},
    {"M": "n", "K": "exp(m**<square>)", "delta": "1/20", "m": "ceil(sqrt(n))"},
    {"M": "n", "K": "exp(n*<slow>**<gap>/m)", "delta": "1/n"},
    {"M": "n", "K": "(1 + abs(<gap>))**m", "delta": "n**-abs(<gap>)/2"},
]


def drawn_from(families):
    """Inputs with a parameter, and three values for it: its edge, and one on either side."""

    def draw(rng):
        edge = rng.choice(EDGES)
        inputs = {
            name: put(fill(rng, text, LEAVES), edge=edge) for name, text in rng.choice(families).items()
        }
        return inputs, [sympy.Rational(edge) * factor / 2 for factor in (1, 2, 4)]

    return draw


def holds(condition, a):
    return bool(sympy.simplify(condition.subs(dict.fromkeys(condition.free_symbols, a))))


def is_empty(condition):
    """Whether a condition on one parameter is proved to hold at no positive value.

    A rational function keeps its sign between its zeros and poles, so a few values stand for all.
    """
    roots = {sympy.S.Zero}
    for relation in condition.atoms(sympy.core.relational.Relational):
        for part in sympy.together(relation.lhs - relation.rhs).as_numer_denom():
            if not part.free_symbols:
                continue
            polynomial = part.as_poly(*part.free_symbols)
            if polynomial is None or polynomial.domain not in (sympy.ZZ, sympy.QQ):
                return False
            roots |= {root for root in polynomial.real_roots() if root > 0}
    if not all(root.is_Rational for root in roots):
        return False
    ends = sorted({*roots, max(roots) + 1})
    return not any(holds(condition, a) for low, high in pairwise(ends) for a in ((low + high) / 2, high))


def case_at(answer, a):
    assert holds(answer.requires, a), f"a = {a} is valid, but {answer.requires} is required"
    covering = [case for case in answer.cases if holds(case.when, a)] if answer.cases else [answer]
    assert len(covering) == 1, f"{len(covering)} cases cover a = {a}"
    return covering[0]


def survey_boundaries(name, usual, ask, families, answers_agree):
    def check(drawn):
        inputs, values = drawn
        answer = ask(**inputs)
        for case in answer.cases:
            assert case.is_unknown or not is_empty(case.when & answer.requires), f"no value has {case.when}"
        decided = [
            answers_agree(case_at(answer, a).to_dict(), ask(**inputs, let={"a": str(a)}).to_dict(), a)
            for a in values
        ]
        return outcome(any(decided))

    survey(name, usual, drawn_from(families), check, decided=0.4)


def growths_agree(case, plain, a):
    return agree(with_values(case, a=a), plain)


def relations_agree(case, plain, a):
    relations = {case["relation"], plain["relation"]}
    for strict, weak in (("o", "O"), ("omega", "Omega")):
        assert strict not in relations or relations <= {strict, weak, "unknown"}, (a, case, plain)
    if has_limit(case) and has_limit(plain):
        assert same_limit(put(case["limit"], a=a), plain["limit"]), (a, case, plain)
    return "unknown" not in relations


def reports_agree(case, plain, a):
    for name in ("vanishes", "confidence_tends_to_one", "delta_summable"):
        verdict_carries_over(case[name], plain[name])
        verdict_carries_over(plain[name], case[name])
    return growths_agree(case["numerator"], plain["numerator"], a)


def test_the_cases_of_order_at_their_boundaries():
    """Each value lies in one case, which agrees with the answer under `let`, and no case is empty."""
    survey_boundaries("boundaries of order", 30, gc.order, [{"f": f} for f in FORMULAS], growths_agree)


def test_the_cases_of_compare_at_their_boundaries():
    """Each value lies in one case, whose relation and quotient are those under `let`."""
    pairs = [{"f": f, "g": g} for f, g in PAIRS]
    survey_boundaries("boundaries of compare", 12, gc.compare, pairs, relations_agree)


def test_the_cases_of_analyze_at_their_boundaries():
    """Each value lies in one case, whose verdicts and numerator are those under `let`."""
    survey_boundaries("boundaries of analyze", 5, gc.analyze, SCHEDULES, reports_agree)
