"""An answer with cases, against the answers with values put in for the parameters."""

import random

import pytest
import sympy

import growthcheck as gc
from tests.properties.generator import EXP_LOG, LEAVES, fill, put
from tests.properties.numerics import same_growth
from tests.properties.survey import outcome, survey

FIELDS = ("relation", "order", "leading", "limit")
VALUES = [sympy.Rational(x) for x in ("1/4", "1/3", "1/2", "2/3", "1", "1", "3/2", "2", "3")]
WITH_PARAMETERS = {"constant": ["a", "b", "c", "2"], "power": ["a", "b", "c", "a*b", "2"]}
FORMULAS = (
    LEAVES
    | WITH_PARAMETERS
    | {
        "large": ["n", "n**<power>", "n**<power>", "log(n)**<power>", "<constant>*n", "floor(n**<power>)"],
        "positive": ["<large>", "<small>", "<constant>", "<constant>**n", "n**(<power> - <power>)"],
    }
)
SCHEDULE = {
    "M": ["exp(n**a)", "n**a", "ceil(a*n)", "a**n", "n", "exp(a*n/log(n)**b)"],
    "K": ["exp(c*m*log(n))", "c**m", "exp(m**c)", "m**c", "exp(n**a/m**c)", "exp(m**a + n**c)", "n**(c - 1)"],
    "delta": ["n**-c", "1/n", "exp(-n**c)", "c", "n**(a - b)", "1/(n*log(n)**c)", "b**n"],
    "m": ["floor(n**b)", "n**b", "b*n", "ceil(log(n)**b)", "n/log(n)**b", None, None],
}


def points(conditions, rng):
    """Two random points, and one on each boundary that a condition draws."""
    relations = {r for condition in conditions for r in condition.atoms(sympy.core.relational.Relational)}
    found = [random_point(rng), random_point(rng)]
    for relation in sorted(relations, key=str):
        name, point = rng.choice(sorted(map(str, relation.free_symbols))), random_point(rng)
        gap = at(relation.lhs - relation.rhs, {key: x for key, x in point.items() if key != name})
        found += [point | {name: root} for root in roots(gap) if root.is_positive]
    return found


def roots(gap):
    """The zeros of an expression in one symbol, where they can be written in the formula language."""
    try:
        return [root for root in sympy.solve(gap) if not root.has(sympy.LambertW, sympy.I, sympy.CRootOf)]
    except NotImplementedError:
        return []


def random_point(rng):
    return {name: rng.choice(VALUES) for name in "abc"}


def at(expression, point):
    return expression.subs({s: point[s.name] for s in expression.free_symbols if s.name in point})


def holds(condition, point):
    return bool(sympy.simplify(at(condition, point)))


def growth_at(growth, point):
    return {key: value and put(value, **point) for key, value in growth.to_dict().items() if key in FIELDS}


def substituted(inputs, point):
    return {name: put(text, **point) for name, text in inputs.items()}


def check_refusal(ask, inputs, point):
    """Inputs that are refused with their parameters must be refused at every point."""
    with pytest.raises(gc.InputError):
        ask(**substituted(inputs, point))
    return outcome(decided=True)


def check_cases(ask, inputs, agree, rng):
    """At each point the inputs are valid as `requires` says, and exactly one case applies and agrees."""
    try:
        answer, agreed = ask(**inputs), []
    except gc.InputError as error:
        if "not the variable" in str(error):
            return outcome(decided=False)
        return check_refusal(ask, inputs, random_point(rng))
    for point in points([answer.requires, *(case.when for case in answer.cases)], rng):
        try:
            plain = ask(**substituted(inputs, point))
        except gc.InputError as error:
            assert not holds(answer.requires, point), (point, error)
            continue
        assert holds(answer.requires, point), point
        applying = [case for case in answer.cases if holds(case.when, point)] if answer.cases else [answer]
        assert len(applying) == 1, point
        try:
            agreed.append(agree(answer, applying[0], plain, point))
        except AssertionError as error:
            raise AssertionError(f"at {point}: {error}") from error
    return outcome(all(agreed))


def growths_agree(answer, case, plain, point):
    return same_growth(growth_at(case, point), plain.to_dict())


def words_agree(*words):
    assert len(set(words) - {"unknown"}) <= 1, words
    return "unknown" not in words


def relations_agree(answer, case, plain, point):
    assert answer.relation in ("depends", case.relation)
    return words_agree(case.relation, plain.relation)


def reports_agree(answer, case, plain, point):
    if answer.vanishes_when is not None:
        assert holds(answer.vanishes_when, point) == (case.vanishes == "yes")
    verdicts = ("vanishes", "confidence_tends_to_one", "delta_summable")
    agreed = [words_agree(getattr(case, name), getattr(plain, name)) for name in verdicts]
    for name in ("numerator", "remainder", "delta"):
        agreed.append(growths_agree(answer, getattr(case, name), getattr(plain, name), point))
    return all(agreed)


def survey_cases(name, usual, ask, draw, agree, decided):
    def check(case):
        return check_cases(ask, case, agree, random.Random(str(case)))

    survey(name, usual, draw, check, decided=decided)


def test_the_cases_of_order():
    def draw(rng):
        return {"f": fill(rng, "<real>", FORMULAS, [EXP_LOG], 2)}

    survey_cases("cases of order", 40, gc.order, draw, growths_agree, 0.85)


def test_the_cases_of_compare():
    def draw(rng):
        return {name: fill(rng, "<positive>", FORMULAS, [EXP_LOG], 1.5) for name in "fg"}

    survey_cases("cases of compare", 25, gc.compare, draw, relations_agree, 0.85)


def test_the_cases_of_analyze():
    def draw(rng):
        return {name: text for name, texts in SCHEDULE.items() if (text := rng.choice(texts))}

    survey_cases("cases of analyze", 15, gc.analyze, draw, reports_agree, 0.75)
