"""The rules of validity, as inequalities between formulas."""

from typing import NamedTuple

from growthcheck.formula.tree import MODEL, ONE, Formula
from growthcheck.srm.slots import COMPARATOR, Slot


class Rule(NamedTuple):
    """`smaller ≤ larger`, or < if strict, which says that `name` is as `words` say."""

    name: str
    words: str
    smaller: Formula
    larger: Formula
    strict: bool = False
    keyword: str = ""
    way_out: str = ""


def _rule(slot: Slot, words: str, smaller: Formula, larger: Formula, way_out: str = "") -> Rule:
    name = slot.title or slot.keyword
    return Rule(name, words, smaller, larger, slot.is_open, slot.keyword, slot.way_out or way_out)


def lower_end(slot: Slot, f: Formula) -> Rule:
    way_out = "max(1, …) keeps it so" if slot.least == ONE else ""
    return _rule(
        slot, f"{'above' if slot.is_open else 'at least'} {slot.least.value}", slot.least, f, way_out
    )


def upper_end(slot: Slot, f: Formula) -> Rule:
    return _rule(slot, f"{'below' if slot.is_open else 'at most'} {slot.most.value}", f, slot.most)


def among_the_models(m: Formula, M: Formula) -> Rule:
    return _rule(COMPARATOR, "at most M", m, M, "min(M, …) keeps it so")


def total_weight(w: Formula, last: Formula) -> Rule:
    return Rule("the sum of the weights", "at most 1", Formula("sum", (w, ONE, last), MODEL.value), ONE)
