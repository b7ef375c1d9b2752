"""`order` and `compare` on random formulas, against their values at huge n."""

import pytest

import growthcheck as gc
from tests.properties.generator import formula
from tests.properties.numerics import growth_holds, relation_holds, sequence
from tests.properties.survey import outcome, survey

SHARES = [("exp-log", 0.95, 0.7), ("discrete", 0.9, 0.7), ("oscillating", 0.85, 0.7)]


def check_order(f):
    growth = gc.order(f).to_dict()
    return outcome(growth["relation"] != "unknown", growth_holds(growth, sequence(f)))


def check_comparison(pair):
    relation = gc.compare(*pair).relation
    return outcome(relation != "unknown", relation_holds(relation, *map(sequence, pair)))


@pytest.mark.parametrize(("family", "decided", "confirmed"), SHARES)
def test_order_agrees_with_the_numbers(family, decided, confirmed):
    survey(
        f"order {family}",
        40,
        lambda rng: formula(rng, family),
        check_order,
        decided=decided,
        confirmed=confirmed,
    )


@pytest.mark.parametrize(("family", "decided", "confirmed"), SHARES)
def test_compare_agrees_with_the_numbers(family, decided, confirmed):
    def draw(rng):
        return [formula(rng, family, "positive", 2) for _ in range(2)]

    survey(f"compare {family}", 20, draw, check_comparison, decided=decided, confirmed=confirmed)
