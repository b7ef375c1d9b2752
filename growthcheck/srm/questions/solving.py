"""An equation or inequality in one unknown: in certified numbers if only numbers remain, else its growth."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from growthcheck import asymptotics
from growthcheck.answers.base import Verdict
from growthcheck.answers.solutions import Solution
from growthcheck.asymptotics import (
    STEPS_PER_QUESTION,
    Undecided,
    allowance,
    is_quotable,
    predicates,
    sole_prover,
)
from growthcheck.certified.signs import Axis, Gauge, Sides
from growthcheck.certified.work import Work
from growthcheck.errors import InputError
from growthcheck.formula.conditions import ALWAYS, Comparison, Condition, Domain, Span
from growthcheck.formula.prose import say
from growthcheck.formula.shape import is_positive
from growthcheck.formula.tree import (
    FREE,
    FREE_COMPARATOR,
    INFINITY,
    MODEL,
    NATURALS,
    ONE,
    ZERO,
    Formula,
    N,
    Tag,
    call,
    mul,
    nodes,
    substitute,
    symbol,
)
from growthcheck.srm.gauges import WORST, WhereValid, X, at_worst, guarantee_in, plainly_worst_model
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.penalties import FINITE
from growthcheck.srm.quantities import Quantities, quantities
from growthcheck.srm.questions.evaluation import as_sample_size, refuse_heavy_weights
from growthcheck.srm.questions.free_letters import order_at_any_size
from growthcheck.srm.questions.in_numbers import STEPS, solved
from growthcheck.srm.questions.verdicts import verdicts
from growthcheck.srm.slots import COMPARATOR, DELTA, MODELS
from growthcheck.srm.validity.free_letters import rules_at_named_models, valid_domain
from growthcheck.srm.validity.large_n import validated
from growthcheck.srm.validity.rules import Rule
from growthcheck.srm.worst_case import Guarantee

_COUNTED = frozenset({"numerator", "ratio"})
_OF_THE_BOUND = _COUNTED | {"penalty", "remainder"}
_ONLY_BOUNDED = "an input is only bounded, and {}; give its value"


def solve_bare(left: Formula, relation: str, right: Formula, span: Span, domain: Domain) -> Solution:
    """The solution of a statement that names no schedule."""
    if _letters(span, left, right):
        return asymptotics.solve(left, right, span, domain)
    blank = _blank(span, domain)
    if left.is_free or right.is_free:
        return replace(
            blank, reason=say("an O-term hides a constant, so the statement has no value in numbers")
        )
    x = N if span.whole and span.low.op == "number" and span.low.value >= 1 else X
    sides = Sides(*(f.at(symbol(span.name), x) for f in (left, right)))
    recurs = partial(_fails_for_ever, sides, relation, x, span)
    return solved(blank, Axis(x, span.whole, Work(STEPS)), sides, relation, fails_for_ever=recurs)


def solve(
    inputs: Inputs,
    left: Formula,
    relation: str,
    right: Formula,
    span: Span,
    n: Formula | None,
    domain: Domain,
) -> Solution:
    """The solution of a statement whose sides hold the schedule's quantities and inputs as symbols.

    Without a comparator the quantities are those of the worst model. With bounds among the inputs, the
    statement holds where it does so for every sequence that they allow.
    """
    is_model = span.name == MODEL.value
    inputs = replace(inputs, comparator=FREE_COMPARATOR) if is_model else inputs
    span, names = _valid_span(inputs, span), (left.names | right.names) - {*domain.parameters, *domain.free}
    named, meanings = names & _OF_THE_BOUND, _meanings(inputs, names)
    as_unknown = {FREE_COMPARATOR.value: MODEL} if is_model else {}
    left, right = (substitute(substitute(f, meanings), as_unknown) for f in (left, right))
    quantity = _quantity(inputs, named)
    letters = _letters(span, left, right, quantity, *inputs.filled.values()) - {WORST.value, *as_unknown}
    letters -= inputs.variables if n else inputs.variables - N.names
    if not letters:
        size = None if n is None else as_sample_size(n)
        return _in_numbers(inputs, Sides(left, right), relation, named, _blank(span, domain), size)
    if n is not None:
        letter = min(letters)
        raise InputError(f"at one n, {letter} needs a value as well; give it one, or leave n out")
    return _in_letters(inputs, Comparison(left, relation, right), quantity, span, domain)


def _in_letters(inputs: Inputs, said: Comparison, quantity: Formula, span: Span, domain: Domain) -> Solution:
    """The growth of the solution, for valid inputs. WORST stands for the quantity."""
    if any(f.op in FREE - {"fixed"} for given in inputs.filled.values() for f in nodes(given)):
        reason = say(_ONLY_BOUNDED.format("then the solution is found in numbers only"))
        return replace(_blank(span, domain), reason=reason)
    regions = _valid_region(inputs, span, domain).regions
    if len(regions) != 1:
        reason = say("the inputs are valid in several regions of the parameters; choose one with assume")
        return replace(_blank(span, domain), reason=reason)
    domain = replace(domain, assumptions=tuple(dict.fromkeys((*domain.assumptions, *regions[0]))))
    span = _within_rules(inputs, span)
    quantity = _for_large_samples(inputs, quantity, span, domain)
    if span.name == MODEL.value:
        quantity = quantity.at(FREE_COMPARATOR, MODEL)
    left, right = (f.at(WORST, quantity) for f in said.sides)
    found = asymptotics.solve(left, right, span, _with_validity(inputs, span, domain), _needs(inputs, span))
    return replace(found, span=span)


def _blank(span: Span, domain: Domain) -> Solution:
    return Solution(unknown=span.name, outcome="unknown", span=span, domain=domain)


def _letters(span: Span, *formulas: Formula) -> frozenset[str]:
    """Those beside the unknown."""
    return frozenset().union(*(f.names for f in (*formulas, span.low, span.high))) - {span.name}


def _valid_span(inputs: Inputs, span: Span) -> Span:
    """An end that was not given is that of the valid values."""
    M, m = inputs.M, inputs.comparator
    if span.name in NATURALS and not is_positive(span.low, frozenset()):
        span = replace(span, low=ONE if span.low == ZERO else call("max", span.low, ONE))
    if (
        span.high == INFINITY
        and span.name == MODEL.value
        and M
        and not (M.is_free or M.holds(FREE_COMPARATOR))
    ):
        return replace(span, high=M, has_high=True)
    if span.high == INFINITY and inputs.delta == symbol(span.name):
        return replace(span, high=DELTA.most, has_high=False)
    if span.low == ONE and symbol(span.name) == M and m and not m.is_free and span.name not in m.names:
        return replace(span, low=m)
    return span


def _rules_on(inputs: Inputs, span: Span) -> list[Rule]:
    """The rules of validity that hold the unknown. On n alone they cost a sample size only a constant."""
    x = symbol(span.name)
    rules = [
        rule._replace(smaller=rule.smaller.at(FREE_COMPARATOR, x), larger=rule.larger.at(FREE_COMPARATOR, x))
        if x == MODEL
        else rule
        for rule in rules_at_named_models(inputs)
    ]
    held = [(rule, rule.smaller.names | rule.larger.names) for rule in rules]
    return [r for r, names in held if span.name in names and (x != N or names & set(inputs.domain.free))]


def _needs(inputs: Inputs, span: Span) -> list[Comparison]:
    return [Comparison(r.smaller, "<" if r.strict else "<=", r.larger) for r in _rules_on(inputs, span)]


def _within_rules(inputs: Inputs, span: Span) -> Span:
    """An end that was not given is set by a rule on a plain multiple of the unknown."""
    x = symbol(span.name)

    def end(own: Formula, other: Formula) -> Formula | None:
        rest = mul(*(g for g in own.factors if g != x))
        is_plain = own.factors.count(x) == 1 and not (rest.holds(x) or other.holds(x) or other.is_free)
        return other / rest if is_plain and other != ZERO and is_positive(rest, N.names) else None

    for rule in _rules_on(inputs, span) if span.name not in NATURALS else ():
        if span.high == INFINITY and (high := end(rule.smaller, rule.larger)):
            span = replace(span, high=high, has_high=not rule.strict)
        if span.low == ZERO and (low := end(rule.larger, rule.smaller)):
            span = replace(span, low=low, has_low=not rule.strict)
    return span


def _meanings(inputs: Inputs, names: frozenset[str]) -> dict[str, Formula]:
    """The formula of each quantity and input among the names, with WORST for the numerator or penalty."""
    found = Quantities(inputs.delta)
    if inputs.kind:
        found = replace(found, numerator=inputs.numerator if names & _COUNTED else None).with_first(WORST)
    meanings = {name: found.named(name) for name in sorted(names & {*_OF_THE_BOUND, "delta", "confidence"})}
    given = {MODELS.keyword: inputs.M, COMPARATOR.keyword: inputs.comparator}
    if FINITE.keyword in names and inputs.kind == FINITE.keyword and inputs.complexity:
        if inputs.comparator is None and inputs.complexity.holds(MODEL):
            raise InputError(
                "the statement holds K, which differs from model to model; give the comparator m"
            )
        given[FINITE.keyword] = inputs.complexity.at(MODEL, inputs.comparator or ONE)
    return meanings | {name: f for name, f in given.items() if f}


def _quantity(inputs: Inputs, named: frozenset[str]) -> Formula:
    """What WORST stands for, in n and m."""
    if not named:
        return ONE
    return inputs.numerator if named & _COUNTED and inputs.numerator else inputs.penalty


def _in_numbers(
    inputs: Inputs, sides: Sides, relation: str, named: frozenset[str], blank: Solution, n: int | None
) -> Solution:
    span = blank.span
    assert span is not None
    x = N if span.name == N.value else X
    values = {span.name: x}
    sides = Sides(*(substitute(f, values) for f in sides.formulas))
    if inputs.kind is None:
        inputs = replace(inputs, M=ONE, kind=FINITE.keyword, complexity=ONE)
    guarantee = guarantee_in(inputs, span, x)
    if not any(f.holds(X) for f in (guarantee.inputs.weights, guarantee.inputs.M) if f):
        refuse_heavy_weights(guarantee.inputs)
    if obstacle := _obstacle(guarantee, sides, relation, named, span):
        return replace(blank, reason=say(obstacle))
    if n is not None:
        blank = replace(blank, span=replace(span, low=span.low.at(N, n), high=span.high.at(N, n)))
    gauge = _gauge(guarantee, sides, relation, named, span)
    found = solved(
        blank,
        Axis(x, span.whole, Work(STEPS), n),
        WhereValid(guarantee, gauge),
        relation,
        validity=WhereValid(guarantee, Sides(ZERO, ONE)),
        fails_for_ever=partial(_fails_for_ever, gauge, relation, x, span),
    )
    if found.is_unknown and found.reason and inputs.has_bounds:
        hint = ". With bounds among the inputs, only upper limits on the penalty are solved"
        return replace(found, reason=say(found.reason, hint))
    return found


def _obstacle(
    guarantee: Guarantee, sides: Sides, relation: str, named: frozenset[str], span: Span
) -> str | None:
    if named and (cause := guarantee.unbounded()):
        raise InputError(f"the worst case is unbounded: {cause}")
    if any(f.is_free for f in (*sides.formulas, span.low, span.high)):
        return "the statement holds an O-term or an input that is only bounded, which has no one value"
    if relation == "=" and named and guarantee.inputs.has_bounds:
        return _ONLY_BOUNDED.format("an equation would have a solution for each sequence")
    if relation == "=" and named and guarantee.inputs.has_free_radius and not span.whole:
        return "at the best radius the penalty is not known to be continuous; solve an inequality"
    return None


def _gauge(guarantee: Guarantee, sides: Sides, relation: str, named: frozenset[str], span: Span) -> Gauge:
    if not named:
        return sides
    counted = guarantee.inputs.numerator if named & _COUNTED else None
    quantity = guarantee.at_comparator(counted) if counted else guarantee.penalty
    model = plainly_worst_model(guarantee.inputs, replace(span, name=X.value))
    return at_worst(guarantee, sides, quantity.at(MODEL, model or MODEL), relation)


def _fails_for_ever(gauge: Gauge, relation: str, x: Formula, span: Span) -> bool:
    """Whether the analysis shows a failure at infinitely many whole numbers, as of a wave."""
    if (
        not isinstance(gauge, Sides)
        or span.high != INFINITY
        or any(f.names - x.names for f in gauge.formulas)
    ):
        return False
    left, right = (f.at(x, N) for f in gauge.formulas)
    test = predicates.is_at_most if relation.endswith("=") else predicates.is_less
    ordered = (left, right) if relation.startswith("<") else (right, left)
    with suppress(Undecided, InputError), allowance(STEPS_PER_QUESTION):
        return sole_prover().decide(test, *ordered) is Verdict.NO
    return False


def _for_large_samples(inputs: Inputs, quantity: Formula, span: Span, domain: Domain) -> Formula:
    """The quantity at the comparator, or at the worst model and the best radius as they are for large n."""
    if inputs.comparator is None and quantity != ONE:
        inputs.require_a_model()
    model = inputs.comparator or plainly_worst_model(inputs, span, domain.real)
    is_over_models = model is None and quantity.holds(MODEL)
    if not is_over_models and not (inputs.has_free_radius and quantity != ONE):
        return quantity.at(MODEL, model or ONE)
    varies = span.name in NATURALS or any(span.name in f.names for f in inputs.filled.values())
    if not domain.free and not varies:
        with suppress(Undecided), allowance(2 * STEPS_PER_QUESTION):
            prover = sole_prover(domain)
            found = quantities(prover, validated(prover, inputs)[0])
            worst = found.named("numerator" if quantity == inputs.numerator else "penalty")
            if found.obstacle is None and is_quotable(worst):
                return worst
    with suppress(Undecided), allowance(2 * STEPS_PER_QUESTION):
        if order := order_at_any_size(
            replace(inputs, domain=_with_validity(inputs, span, domain)), quantity, span
        ):
            return Formula("Theta", (order,), Tag(span.name, 0))
    if is_over_models:
        raise InputError("the worst model is not known for every value of the letters; give the comparator m")
    raise InputError("the best radius is not known for every value of the letters; give eps one with let")


def _valid_region(inputs: Inputs, span: Span, domain: Domain) -> Condition:
    """The parameter values at which the inputs are valid for large n. Refuses inputs that never are.

    The analysis has no word on inputs that hold the unknown or a free letter.
    """
    if span.name == MODEL.value:
        inputs = replace(inputs, comparator=None if inputs.M else ONE)
    if any(f.names - inputs.variables - set(domain.parameters) for f in inputs.filled.values()):
        return ALWAYS
    return verdicts(replace(inputs, domain=replace(domain, free=(), bounds=(), orders=()))).valid_region


def _with_validity(inputs: Inputs, span: Span, domain: Domain) -> Domain:
    """The domain with what the free letters need in order to be valid, whatever the unknown is."""
    moving = {span.name, *(FREE_COMPARATOR.names if span.name == MODEL.value else ())}
    # The unknown has been taken out of the domain, and must not pass for a constant in the rules.
    whole = replace(domain, free=tuple(dict.fromkeys((*domain.free, *inputs.domain.free))))
    return domain.bounded_by(c for c in valid_domain(inputs, whole).bounds if c.names.isdisjoint(moving))
