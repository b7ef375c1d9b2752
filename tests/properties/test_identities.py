"""Laws that the answers must obey among themselves, also for towers that no number reaches."""

from itertools import permutations

import pytest

import growthcheck as gc
from tests.properties.generator import FAMILIES, formula, put
from tests.properties.numerics import same_growth
from tests.properties.survey import outcome, survey

CONVERSE = {"o": "omega", "omega": "o", "O": "Omega", "Omega": "O"}
AT_MOST = {"o", "O", "Theta", "~"}
DISGUISES = [
    "(f + g) - g",
    "exp(log(f))",
    "(f*g + g)/g - 1",
    "sqrt(f**2 + 2*f*g + g**2) - g",
    "log(exp(f + g)) - g",
    "min(f, g) + max(f, g) - g",
]


def order(f):
    return gc.order(f).to_dict()


def positive_formulas(count, depth=3):
    def draw(rng):
        family = rng.choice(list(FAMILIES))
        return [formula(rng, family, "positive", depth) for _ in range(count)]

    return draw


def check_leading_term(f, term):
    """f must be equivalent to the term."""
    relation = gc.compare(f, term).relation
    assert relation in ("~", "unknown")
    return outcome(relation == "~" and same_growth(order(f), order(term)))


@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_disguise_does_not_change_the_growth(disguise):
    def check(pair):
        f, g = pair
        return outcome(same_growth(order(f), order(put(disguise, f=f, g=g))))

    survey(disguise, 12, positive_formulas(2, depth=2), check, decided=0.6)


def test_leading_terms_multiply():
    def check(pair):
        growths = [order(f) for f in pair]
        if any(growth["relation"] != "~" for growth in growths):
            return outcome(decided=False)
        return check_leading_term("*".join(pair), "*".join(f"({growth['leading']})" for growth in growths))

    survey("products", 30, positive_formulas(2), check, decided=0.6)


@pytest.mark.parametrize("subsequence", ["n + 1", "2*n", "n**2"])
def test_a_subsequence_inherits_the_leading_term(subsequence):
    def check(formulas):
        growth = order(formulas[0])
        if growth["relation"] != "~":
            return outcome(decided=False)
        return check_leading_term(*(put(f, n=subsequence) for f in (formulas[0], growth["leading"])))

    survey(subsequence, 30, positive_formulas(1), check, decided=0.6)


def check_partial_order(formulas):
    word = {(f, g): gc.compare(f, g).relation for f, g in permutations(formulas, 2)}
    known = {pair: relation for pair, relation in word.items() if relation != "unknown"}
    for (f, g), relation in known.items():
        assert word[g, f] in (CONVERSE.get(relation, relation), "unknown"), word
    for f, g, h in permutations(formulas):
        steps = {word[f, g], word[g, h]}
        if steps <= AT_MOST and (f, h) in known:
            assert known[f, h] in implied(steps), word
    return outcome(known == word)


def implied(steps):
    """The relations that remain possible at the end of two steps, neither of which goes down."""
    if "o" in steps:
        return {"o"}
    if "O" in steps:
        return AT_MOST
    return {"~"} if steps == {"~"} else {"Theta"} if "~" in steps else {"~", "Theta"}


def test_compare_is_antisymmetric_and_transitive():
    survey("partial order", 20, positive_formulas(3, depth=2), check_partial_order, decided=0.75)
