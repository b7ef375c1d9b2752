"""What stands around every answer: the inputs as they were read, and the derivation."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from growthcheck.formula.conditions import ALWAYS, Comparison, Condition, Domain, GrowthCondition, Span
from growthcheck.formula.prose import Given, Step
from growthcheck.formula.tree import INFINITY, ZERO, Formula, N, call, number, symbol
from growthcheck.formula.variables import SAMPLE_SIZE, Variable
from growthcheck.present import document
from growthcheck.present.document import Fact, Facts, Line, Math, Page, Part, facts, joined, line, math, typed
from growthcheck.present.glyphs import GAP
from growthcheck.present.text import Console

SIGNS = {"=": "=", "<=": "≤", ">=": "≥", "<": "<", ">": ">"}


def echo(
    inputs: Iterable[Line], asked: Iterable[Fact], domain: Domain, valid: Condition, case: Condition | None
) -> Facts | None:
    """The inputs, what was asked, the role of every letter, and where the answer applies."""
    row = joined(GAP, inputs)
    return facts(
        Fact("Read as", row) if row else None,
        *asked,
        _variable(domain.variable),
        Fact("Parameters", line(_ranges(domain), " (held fixed)")) if domain.parameters else None,
        *_free(domain),
        Fact("Valid when", line(valid)) if valid != ALWAYS else None,
        Fact("Case", line(case)) if case else None,
    )


def equation(letter: str, given: Given) -> Math:
    return typed(symbol(letter), SIGNS[given.relation], given.formula)


def order_statement(condition: GrowthCondition) -> Math:
    return math(condition.left, "=", call(condition.relation, condition.right))


def ranges(spans: Sequence[Span]) -> Line:
    return joined(GAP, map(_range, spans))


def _range(span: Span) -> Line:
    letter, is_bounded = symbol(span.name), span.high != INFINITY
    chain: tuple[Formula | str, ...] = (letter, "≥" if span.has_low else ">", span.low)
    if is_bounded:
        chain = (span.low, "≤" if span.has_low else "<", letter, "≤" if span.has_high else "<", span.high)
    return line("whole " if span.whole else None, typed(*chain))


def _free(domain: Domain) -> tuple[Fact, ...]:
    if not domain.free:
        return ()
    letters = line(joined(", ", map(symbol, domain.free)), " (positive, and not held fixed)")
    said: list[Part] = [Condition(((c,),)) for c in domain.bounds]
    assumed = joined(GAP, [*said, *map(order_statement, domain.orders)])
    return (Fact("Free", letters), Fact("Assumed", assumed)) if assumed else (Fact("Free", letters),)


def _variable(variable: Variable) -> Fact | None:
    if variable == SAMPLE_SIZE:
        return None
    end, values = (INFINITY, "whole numbers") if variable.is_whole else (ZERO, "positive reals")
    return Fact("Variable", line(math(symbol(variable.name), "→", end), f" through the {values}"))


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


def for_all(n0: int) -> Line:
    return line("for all ", math(N, "≥", number(n0)))


def statement(step: Step) -> str:
    """The mathematics of a step as one line of the statement language."""
    return Console().line(joined(" ", (Math(step.chain), for_all(step.since) if step.since else None)))


def derivation(steps: Sequence[Step]) -> Page:
    """A common range of n is announced at the top, and stated again where it is last used."""
    ranged = [step for step in steps if step.since]
    starts = {step.since for step in steps if step.since}
    silent = ranged[:-1] if len(starts) == 1 else []
    title = line("Proof, for ", math(N, "≥", number(*starts))) if len(starts) == 1 else line("Derivation")
    blocks: list[document.Block] = [document.Heading(title)] if steps else []
    first = 1
    for region, group in groupby(steps, lambda step: step.region):
        rows = tuple(_worked(step, is_silent=step in silent) for step in group)
        if region or first > 1:
            blocks.append(
                document.Paragraph(line("When ", region, ":") if region else line("In every case:"))
            )
        blocks.append(document.Working(rows, first))
        first += len(rows)
    return tuple(blocks)


def _worked(step: Step, *, is_silent: bool) -> document.Worked:
    scope = for_all(step.since) if step.since and not is_silent else ()
    return document.Worked(line(step.rule), Math(step.chain), scope)
