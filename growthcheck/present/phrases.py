"""What the pages of all answers say alike: the inputs as read, a rate, a limit."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar, cast

from growthcheck.answer import Answer
from growthcheck.asymptotics import Growth, chain
from growthcheck.formula.conditions import ALWAYS, Comparison, Condition, Domain
from growthcheck.formula.prose import Given, Sentence
from growthcheck.formula.tree import INFINITY, ZERO, Formula, is_whole, symbol
from growthcheck.formula.variables import SAMPLE_SIZE, Variable
from growthcheck.present.constants import evaluated
from growthcheck.present.document import (
    Block,
    Fact,
    Facts,
    Heading,
    Line,
    Math,
    Part,
    Working,
    facts,
    joined,
    line,
    math,
)
from growthcheck.present.glyphs import GAP

A = TypeVar("A", bound=Answer)

_RELATIONS = {"=": "=", "<=": "≤", ">=": "≥"}
_SUBSCRIPTED = {"M": "M_n", "K": "K_{n,m}", "m": "m_n", "delta": "delta_n", "weights": "w_m"}
_WORDED = {
    "vc": ("VC dimension ", "d"),
    "rademacher": ("Rademacher complexity ", "R"),
    "log_cover": ("log covering number ", "H"),
    "deviation": ("deviation ", "b"),
    "approx": ("approximation error ", "A_m"),
}
_NO_VALUE = {
    "none": "does not exist",
    "inconclusive": "the bounds allow more than one",
    "depends": "depends on the parameters",
    "unknown": "unknown",
}


def reading(answer: Answer, *, of_schedule: bool = True) -> Facts | None:
    """The inputs as they were read, every parameter with its range, and where the answer applies."""
    inputs = joined(GAP, (as_read(given, of_schedule=of_schedule) for given in answer.given))
    return facts(
        Fact("Read as", inputs) if inputs else None,
        _variable(answer.domain.variable),
        Fact("Parameters", _ranges(answer.domain)) if answer.domain.parameters else None,
        Fact("Valid when", line(answer.valid_region)) if answer.valid_region != ALWAYS else None,
        Fact("Case", line(answer.region)) if answer.region else None,
    )


def _variable(variable: Variable) -> Fact | None:
    if variable == SAMPLE_SIZE:
        return None
    end, values = (INFINITY, "whole numbers") if variable.is_whole else (ZERO, "positive reals")
    return Fact("Variable", line(math(symbol(variable.name), "→", end), f" through the {values}"))


def letter(kind: str) -> Formula:
    """The letter that stands for a replacement of K."""
    return symbol(_WORDED[kind][1] if kind in _WORDED else kind)


def as_read(given: Given, *, of_schedule: bool = True) -> Line:
    words, name = "", given.name
    if of_schedule:
        words, name = _WORDED.get(name, ("", _SUBSCRIPTED.get(name, name)))
    if given.formula.op == "fixed":
        return line(math("δ"), " fixed in ", math("(0, 1)"))
    return line(words, math(symbol(name), _RELATIONS[given.relation], given.formula))


def _ranges(domain: Domain) -> Line:
    ranges: list[Part] = []
    for name in domain.parameters:
        own = [c for c in domain.assumptions if c.names == {name}]
        if name not in domain.real and not any(map(_bounds_below, own)):
            own.insert(0, Comparison(symbol(name), ">", ZERO))
        real = line(symbol(name), " real") if name in domain.real else None
        ranges.append(joined(" and ", (real, Condition((tuple(own),)) if own else None)))
    ranges += [Condition(((c,),)) for c in domain.assumptions if len(c.names) > 1]
    return joined(GAP, ranges)


def _bounds_below(c: Comparison) -> bool:
    """Whether a comparison shows at a glance that its parameter is positive."""
    low, high = (c.right, c.left) if c.relation in (">", ">=", "=") else (c.left, c.right)
    if c.relation == "!=" or low.op != "number" or high.op != "symbol":
        return False
    return bool(low.value > 0 or (low.value == 0 and c.relation in "<>"))


def derivation(answer: Answer) -> tuple[Block, ...]:
    steps = tuple((line(step.rule), Math(step.chain)) for step in answer.steps)
    return (Heading(line("Derivation")), Working(steps)) if steps else ()


def split(answer: A) -> tuple[A, ...]:
    """The cases of an answer, if it takes a table to show them."""
    return cast("tuple[A, ...]", answer.cases if len(answer.cases) > 1 else ())


def regions(cases: Sequence[Answer]) -> tuple[Part, list[Part]]:
    """The first column of a table of cases."""
    return "When", [case.region for case in cases]


def about(constant: Formula) -> tuple[str, ...]:
    """The links that add a decimal to a constant that does not show its size."""
    if constant.names or is_whole(constant):
        return ()
    value = evaluated(constant)
    if value is None or not 1e-4 <= abs(value) < 1e4:
        return ()
    digits = f"{value:.4g}"
    return () if constant.op == "number" and float(digits) == float(constant.value) else ("≈", digits)


def rate(name: Formula, found: Growth, *, with_limit: bool = False) -> Line:
    """The growth of a quantity. Its limit is given if asked for, or if it is the whole story."""
    if found.relation == "depends":
        return line("the order of ", name, " depends on the parameters")
    limit = found.tends_to
    if isinstance(limit, Formula) and found.relation == "~" and found.term == limit:
        return line(math(name, "→", limit, *about(limit)))
    links = chain(name, found if with_limit else replace(found, tends_to="unknown"))
    if isinstance(limit, Formula) and links[-2:] == ("→", limit):
        links += about(limit)
    said = line(Math(links)) if links[1:] else ()
    if found.relation == "unknown":
        return joined("; ", (said, line("the order of ", name, " is unknown")))
    if found.relation in ("Theta", "O", "o") and found.term:
        sign = "~" if found.domain.variable.name in found.term.names else "→"
        return line(said, ", and ", math(sign, found.term, *about(found.term)), " at the bounds")
    return said


def limit(value: Formula | str, reason: Sentence | None) -> Line:
    """A limit, or why there is none to give."""
    if isinstance(value, Formula):
        return line(math(value, *about(value)))
    return joined(": ", (_NO_VALUE[value], reason if value in ("none", "unknown") else None))


def doubts(quantities: Iterable[tuple[str, Growth | None]], said: Sequence[Sentence]) -> list[Line]:
    """Witnesses for each limit that does not exist and reasons for each unknown, unless `said` has them."""
    found, told = [], " ".join(map(str, said))
    for name, growth in quantities:
        if growth and growth.reason and str(growth.reason) not in told:
            if growth.tends_to == "none":
                found.append(line(f"{name} has no limit: ", growth.reason, "."))
            elif growth.relation == "unknown":
                found.append(line(f"{name} is of unknown order: ", growth.reason, "."))
            else:
                continue
            told += str(growth.reason)
    return found
