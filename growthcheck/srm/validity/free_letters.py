"""The rules of validity, where the inputs hold free letters.

A rule on free letters says which sequences are meant: it joins the assumptions, unless they imply it.
Inputs without such letters are audited as in any schedule.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from growthcheck.asymptotics import (
    STEPS_PER_QUESTION,
    Estimator,
    Prover,
    Undecided,
    allowance,
    estimator,
    explicit,
    ranging,
    sole_prover,
    varies,
)
from growthcheck.errors import InputError
from growthcheck.formula.conditions import Comparison, Condition, Domain, Span
from growthcheck.formula.prose import say
from growthcheck.formula.tree import HALF, MODEL, ONE, ZERO, Formula, upper_bound
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.penalties.record import EPS, ETA
from growthcheck.srm.slots import COMPARATOR, DELTA, MODELS, RADIUS, WEIGHTS
from growthcheck.srm.validity.audit import models
from growthcheck.srm.validity.large_n import RADII, Validated, validated
from growthcheck.srm.validity.rules import Rule, among_the_models, lower_end, upper_end

_SUMMABLE = (2**-MODEL, 1 / (MODEL * (MODEL + 1)))
"""Weights that sum to at most 1, however many are used."""


def has_free_letters(inputs: Inputs, *beside: Formula | None) -> bool:
    return _is_lettered(inputs, *inputs.filled.values(), *beside)


def _is_lettered(inputs: Inputs, *formulas: Formula | None) -> bool:
    return any(f and not f.names.isdisjoint(inputs.domain.free) for f in formulas)


def valid_domain(inputs: Inputs, domain: Domain) -> Domain:
    """The domain with what the inputs need in order to be valid. Refuses inputs that then cannot be."""
    with suppress(Undecided), allowance(STEPS_PER_QUESTION):
        e = estimator(sole_prover(domain), domain)
        for rules in (_on_counts(inputs), _on_models(inputs)):
            weakest = (_reduced(e, rule._replace(larger=upper_bound(rule.larger))) for rule in rules)
            shown = (
                r
                for r in weakest
                if _is_lettered(inputs, r.smaller, r.larger) and not (r.larger - r.smaller).is_free
            )
            needed = list(dict.fromkeys(_bound(rule) for rule in shown if not _holds(e, rule)))
            domain = domain.bounded_by(needed)
            if needed and not (e := e.within(*needed)).is_consistent():
                raise InputError(
                    str(
                        say("the inputs are valid only if ", Condition((tuple(needed),)), ", which cannot be")
                    )
                )
    return domain


def _bound(rule: Rule) -> Comparison:
    if rule.smaller.names:
        return Comparison(rule.smaller, "<" if rule.strict else "<=", rule.larger)
    return Comparison(rule.larger, ">" if rule.strict else ">=", rule.smaller)


def _reduced(e: Estimator, rule: Rule) -> Rule:
    """An equivalent rule on a part of the formula, as p ≥ 1 is for √(log p / n) ≥ 0 and for p^m ≥ 1."""
    f, is_nought, is_one = rule.larger, rule.smaller == ZERO, rule.smaller == ONE

    def is_positive(g: Formula) -> bool:
        return e.is_at_most(ZERO, explicit(g), strict=True)

    if is_nought and f.op == "mul" and len(rest := [g for g in f.args if not is_positive(g)]) == 1:
        return _reduced(e, rule._replace(larger=rest[0]))
    if is_nought and f.op == "log":
        return _reduced(e, rule._replace(smaller=ONE, larger=f.args[0]))
    if is_one and f.op == "exp":
        return _reduced(e, rule._replace(smaller=ZERO, larger=f.args[0]))
    is_root = f.op == "pow" and f.args[1].op == "number" and 0 < f.args[1].value < 1
    is_power = f.op == "pow" and all(map(is_positive, f.args))
    if (is_nought and is_root) or (is_one and (is_power or (f.op == "floor" and not rule.strict))):
        return _reduced(e, rule._replace(larger=f.args[0]))
    return rule


def _holds(e: Estimator, rule: Rule) -> bool:
    return e.shows(explicit(rule.smaller), explicit(rule.larger), strict=rule.strict)


def _on_counts(inputs: Inputs) -> Iterator[Rule]:
    M, m, delta = inputs.M, inputs.comparator, inputs.delta
    if m:
        yield lower_end(COMPARATOR, upper_bound(m))
    if M:
        yield among_the_models(m, M) if m else lower_end(MODELS, upper_bound(M))
    yield from (lower_end(DELTA, upper_bound(delta)), upper_end(DELTA, delta))
    if M and inputs.weights and not inputs.weights.holds(MODEL):
        yield Rule("the sum of the weights", "at most 1", M * inputs.weights, ONE)
    if inputs.complexity and inputs.record.is_count:
        for model in _named_models(inputs):
            counts = (f.args for f in _bases(inputs.complexity.at(MODEL, model)) if f.op == "binomial")
            yield from (Rule("a binomial's lower index", "at most its upper", k, N) for N, k in counts)


def rules_at_named_models(inputs: Inputs) -> list[Rule]:
    """Those on the counts, and those at the comparator, or else at the first and the last model."""
    return [*_on_counts(inputs), *_on_models(inputs)]


def _bases(f: Formula) -> Iterator[Formula]:
    """The parts of a count that make it 0 if they are."""
    if f.op in ("mul", "pow"):
        for g in f.args if f.op == "mul" else f.args[:1]:
            yield from _bases(g)
    else:
        yield f


def _named_models(inputs: Inputs) -> list[Formula]:
    return [inputs.comparator] if inputs.comparator else [ONE, *filter(None, [inputs.M])]


def _on_every_model(inputs: Inputs) -> Iterator[Rule]:
    """Rules that may hold m, and the radius where that is optimised."""
    if inputs.weights:
        yield lower_end(WEIGHTS, upper_bound(inputs.weights))
    if inputs.eps:
        yield lower_end(RADIUS, inputs.eps)
    if inputs.complexity:
        f = upper_bound(inputs.complexity)
        f = f.at(ETA, inputs.eta) if inputs.record.variable == ETA else f
        yield lower_end(inputs.record, f.at(EPS, inputs.eps) if inputs.eps else f)


def _on_models(inputs: Inputs) -> Iterator[Rule]:
    for rule in _on_every_model(inputs):
        coarsest = rule.larger.at(EPS, ONE) if inputs.has_free_radius else rule.larger
        yield from (rule._replace(larger=coarsest.at(MODEL, m)) for m in _named_models(inputs))


def audited(prover: Prover, inputs: Inputs) -> Validated:
    """The audit of those inputs whose rules hold no free letter. Of its inputs, only δ means anything."""
    M, m = (None if _is_lettered(inputs, f) else f for f in (inputs.M, inputs.comparator))
    model = inputs.comparator or inputs.M
    is_open = inputs.complexity and _is_lettered(
        inputs, inputs.complexity, inputs.eps, inputs.eta, model if inputs.complexity.holds(MODEL) else None
    )
    if (w := inputs.weights) and not inputs.M and _is_lettered(inputs, w) and not w.holds(MODEL):
        raise InputError("the sum of the weights is more than 1: without M, they must fall with m")
    is_shared = inputs.weights and M != inputs.M and not inputs.weights.holds(MODEL)
    rest = replace(
        inputs,
        M=M,
        comparator=m,
        delta=HALF if _is_lettered(inputs, inputs.delta) else inputs.delta,
        weights=None if is_shared or _is_lettered(inputs, inputs.weights) else inputs.weights,
        complexity=None if is_open else inputs.complexity,
        eps=None if is_open else inputs.eps,
    )
    try:
        return validated(prover, rest)
    except InputError as error:
        if rest.weights and M != inputs.M and "weights" in str(error):
            raise InputError(f"M is free, so the weights must do for any number of models: {error}") from None
        raise


def with_all_rules(e: Estimator, inputs: Inputs) -> Estimator:
    """The estimator once the rules hold in every model that matters. Raises `Undecided` if that is not shown.

    Rules that bounds among the inputs may break are added, so that no witness breaks them.
    """
    rules = rules_at_named_models(inputs)
    loose = [r for r in rules if varies(explicit(r.larger - r.smaller)) and _bound(r) not in e.bounds]
    if loose := [rule for rule in loose if not _holds(e, rule)]:
        e = e.within(*map(_bound, loose))
    everywhere = [model_span(inputs)]
    for rule in _on_every_model(inputs):
        is_uniform = inputs.comparator is None or rule.keyword == WEIGHTS.keyword
        spans = everywhere if is_uniform and rule.larger.holds(MODEL) else []
        rule = rule if is_uniform else rule._replace(larger=rule.larger.at(MODEL, inputs.comparator or ONE))
        spans = spans + [RADII.span] * (inputs.has_free_radius and rule.larger.holds(EPS))
        is_audited = rule.keyword == WEIGHTS.keyword and not _is_lettered(inputs, rule.larger)
        if not is_audited and not _holds(ranging(e, spans) if spans else e, rule):
            raise Undecided(f"{rule.name} was not shown to be {rule.words}", " in every model" * bool(spans))
    if inputs.weights and inputs.weights.holds(MODEL) and _is_lettered(inputs, inputs.weights):
        _require_summable(ranging(e, everywhere), inputs)
    return e


def _require_summable(e: Estimator, inputs: Inputs) -> None:
    w = explicit(upper_bound(inputs.weights or ONE))
    shares = (*_SUMMABLE, *([1 / explicit(inputs.M)] if inputs.M else []))
    if not any(e.is_at_most(w, share) for share in shares):
        raise InputError("the sum of the weights could not be shown to be at most 1 for all the free letters")


def model_span(inputs: Inputs) -> Span:
    span = models(replace(inputs, M=inputs.M and explicit(inputs.M))).span
    return replace(span, has_low=True, has_high=True)
