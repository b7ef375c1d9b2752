"""The rules of validity for large n.

An input that provably leaves its range is refused. One that may or may not is assumed to stay, with a
remark. It is then clamped, which changes no valid sequence and so is safe in proofs, and it leaves a
premise in the prover, so that no invalid sequence can serve as a witness.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from growthcheck.answers.base import Verdict
from growthcheck.asymptotics import FAST, Expander, Prover, Range, box_over, explicit, predicates, varies
from growthcheck.errors import InputError
from growthcheck.formula import shape
from growthcheck.formula.prose import Sentence
from growthcheck.formula.tree import MODEL, NATURALS, ONE, Formula, call, nodes, substitute, upper_bound
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.penalties.record import EPS, ETA
from growthcheck.srm.slots import COMPARATOR, DELTA, MODELS, RADIUS, WEIGHTS, Slot
from growthcheck.srm.validity.audit import Audit, models
from growthcheck.srm.validity.rules import among_the_models, lower_end, total_weight, upper_end
from growthcheck.srm.validity.weights import extreme_weights, sum_is_at_most_one

RADII = Range(EPS.value, 1 / FAST, ONE, whole=False)


class Validated(NamedTuple):
    """The inputs written out and clamped, remarks on what was assumed, and the formulas `beside` them."""

    inputs: Inputs
    remarks: tuple[Sentence, ...]
    beside: tuple[Formula, ...]


def validated(
    prover: Prover, inputs: Inputs, beside: Sequence[Formula] = (), *, all_models: bool = False
) -> Validated:
    """The valid inputs, and other formulas that name them.

    With `all_models` a comparator only has to be one of the models, and the result has none.
    """
    audit = Audit(prover, inputs, beside)
    for slot in (MODELS, COMPARATOR):
        if slot in audit.typed:
            _count(audit, slot)
    if inputs.M and inputs.comparator:
        _order(audit)
    _probability(audit)
    if all_models:
        audit.typed.pop(COMPARATOR, None)
    if inputs.weights:
        _weights(audit)
    if inputs.eps:
        _radius(audit)
    if inputs.complexity:
        _complexity(audit)
    return Validated(audit.valid, tuple(audit.remarks), tuple(audit.beside))


def _count(audit: Audit, slot: Slot) -> None:
    f = audit.typed[slot]
    if not audit.holds(lower_end(slot, audit.admitted(_top(f))), quiet=f.op == "at_least"):
        audit.require(lower_end(slot, _extreme("max", audit.clamp(slot, _at_least(f, slot.least)))))


def _order(audit: Audit) -> None:
    """m ≤ M, by lowering m if it can go as low as 1 or M cannot rise, and else by raising M."""
    m, M = audit.typed[COMPARATOR], audit.typed[MODELS]

    def lowered_to(top: Formula) -> Formula:
        return _extreme("min", audit.clamp(COMPARATOR, call("min", m, top)))

    if audit.holds(among_the_models(explicit(m), explicit(M))):
        return
    if not M.is_free or audit.inputs.filled[COMPARATOR].op in ("at_most", "O", "o"):
        audit.require(among_the_models(lowered_to(M), explicit(M)))
        return
    if M.op == "at_most" and m.is_free and not M.args[0].is_free:
        audit.require(among_the_models(lowered_to(M.args[0]), M.args[0]))
    lowered = audit.typed[COMPARATOR]
    raised = _extreme("max", audit.clamp(MODELS, call("max", M, lowered)))
    audit.require(among_the_models(explicit(lowered), raised))


def _probability(audit: Audit) -> None:
    delta = audit.typed[DELTA]
    bound = written = explicit(delta)
    if delta.op == "at_least":
        bound = audit.admitted(explicit(delta.args[0]))
        if audit.prover.sign(bound) != 1:
            audit.clamp(DELTA, call("max", delta, DELTA.least))
    else:
        audit.holds(lower_end(DELTA, audit.admitted(_top(delta))), by=_is_above_zero, quiet=varies(written))
    if not audit.holds(upper_end(DELTA, bound), quiet=delta.op == "at_most"):
        audit.clamp(DELTA, call("min", audit.typed[DELTA], DELTA.most))
    audit.premise(_is_probability, written)


def _is_above_zero(expander: Expander, zero: Formula, f: Formula) -> bool | None:
    return predicates.is_positive(expander, f)


def _is_probability(expander: Expander, delta: Formula) -> bool:
    return bool(predicates.is_positive(expander, delta) and predicates.is_less(expander, delta, ONE))


def _weights(audit: Audit) -> None:
    if any(g.op in ("at_least", "Omega", "omega") for g in nodes(audit.typed[WEIGHTS])):
        raise InputError("weights cannot be bounded from below only, since their sum must be at most 1")
    valid = replace(audit.valid, comparator=None)
    w, over, domain = valid.filled[WEIGHTS], models(valid), valid.domain
    least, greatest = extreme_weights(audit.prover, w, over)
    is_plain = shape.is_positive(greatest, NATURALS.union(domain.parameters) - domain.real)
    if not is_plain and not audit.holds_for_models(lower_end(WEIGHTS, greatest), valid):
        raise InputError("the weights could not be shown to be positive for every m")
    audit.require_for_models(lower_end(WEIGHTS, w), valid)
    verdict = sum_is_at_most_one(audit.prover, greatest, over)
    if verdict is Verdict.YES:
        return
    at_best = verdict if least == greatest else sum_is_at_most_one(audit.prover, least, over)
    if at_best in (Verdict.NO, Verdict.UNKNOWN):
        cause = "is more than 1" if at_best is Verdict.NO else "could not be shown to be at most 1"
        raise InputError(f"the sum of the weights {cause}; 2^-m, 1/(m(m+1)) and 6/(pi^2 m^2) each sum to 1")
    rule = total_weight(w, over.high)
    audit.assume(rule, verdict)
    audit.require(rule)


def _radius(audit: Audit) -> None:
    rule, valid = lower_end(RADIUS, explicit(audit.typed[RADIUS])), audit.valid
    audit.holds_for_models(rule, valid)
    audit.require_for_models(rule, valid)


def _complexity(audit: Audit) -> None:
    valid, slot = audit.valid, audit.inputs.record
    f = audit.typed[slot]
    # A formula in η is checked as the penalty that it becomes. A cover must make sense for fine radii.
    own = {slot.variable.value: valid.eta if slot.variable == ETA else RADII.low} if slot.variable else {}
    if not audit.holds_for_models(lower_end(slot, substitute(_top(f), own)), valid):
        options = [substitute(g, own) for g in audit.clamp(slot, _at_least(f, slot.least))]
        audit.require_for_models(lower_end(slot, _extreme("max", options)), valid)
    elif slot.variable == EPS and f.holds(EPS) and not _is_log_count(audit.prover, _top(f), valid):
        audit.clamp(slot, _at_least(f, slot.least))


def _is_log_count(prover: Prover, H: Formula, valid: Inputs) -> bool:
    """Whether H ≥ 0 at coarse radii too. Where it is not, the cover has one member."""
    over, H = (None, H.at(MODEL, valid.comparator)) if valid.comparator else (models(valid), H)
    with prover.tentative() as trial:
        return box_over(trial, over, RADII).sign(H, 1) in (0, 1)


def _extreme(op: str, options: list[Formula]) -> Formula:
    return call(op, *options) if options[1:] else options[0]


def _top(f: Formula) -> Formula:
    """An input written out, or its upper bound if it is one: the bound alone decides whether it is valid."""
    return explicit(upper_bound(f))


def _at_least(f: Formula, least: Formula) -> Formula:
    if f.op == "at_most":
        return Formula(f.op, (call("max", f.args[0], least), least), f.value)
    return call("max", f, least)
