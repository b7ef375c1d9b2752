"""The rules of validity at one n, or on a range of n, in ball arithmetic."""

from contextlib import suppress

from flint import arb

from growthcheck.certified.box import Box
from growthcheck.certified.extremum import from_one_to, integer_peak
from growthcheck.certified.intervals import NEG_INF, Interval
from growthcheck.certified.order import is_at_most, is_below
from growthcheck.certified.values import Exponential
from growthcheck.certified.work import Unable, Undefined
from growthcheck.certified.worst_ends import BOUNDS, ends, replace, worst_choices
from growthcheck.errors import InputError
from growthcheck.formula.tree import CLASSES, INFINITY, MODEL, ONE, Formula, call, difference, nodes
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.penalties.record import EPS, ETA
from growthcheck.srm.slots import COMPARATOR, DELTA, MODELS, RADIUS, WEIGHTS
from growthcheck.srm.validity.rules import Rule, among_the_models, lower_end, total_weight, upper_end
from growthcheck.srm.validity.weights import fit_any_count

# A log cover counts as 0 where it is negative, and is refused only if it is so at all of these radii.
FINE_RADII = Exponential(1, Interval(NEG_INF, arb(-4096)))


def requirements(inputs: Inputs, m: Formula | None, penalty: Formula) -> list[Rule]:
    """Rules, each of which may rely on those before it. One that holds m is about every model."""
    assert inputs.complexity is not None

    def at_model(f: Formula) -> Formula:
        return f.at(MODEL, m) if m else f

    found = [lower_end(DELTA, inputs.delta), upper_end(DELTA, inputs.delta)]
    found += [lower_end(slot, f) for slot, f in ((MODELS, inputs.M), (COMPARATOR, m)) if f]
    if m and inputs.M:
        found.append(among_the_models(m, inputs.M))
    if inputs.weights:
        found += _on_all_weights(inputs.weights, inputs.M) or [lower_end(WEIGHTS, at_model(inputs.weights))]
    complexity = inputs.complexity.at(ETA, inputs.eta)
    if inputs.eps:
        found.append(lower_end(RADIUS, at_model(inputs.eps)))
        complexity = complexity.at(EPS, inputs.eps)
    found.append(lower_end(inputs.record, at_model(complexity)))
    bounds = dict.fromkeys(node for node in nodes(penalty) if node.op in BOUNDS and INFINITY not in node.args)
    return found + [Rule("a bound", "wide enough to hold a sequence", *ends(b)) for b in bounds]


def _on_all_weights(w: Formula, M: Formula | None) -> list[Rule]:
    """The analysis checks them for large n, which covers every n only if they never change."""
    if w.names <= MODEL.names and (M is None or not (M.names or M.is_free) or fit_any_count(w)):
        return []
    if M is None:
        raise InputError("weights: they change with n, so give M, for their sum to be checked at each n")
    rule = total_weight(w, M)
    if not w.holds(MODEL):
        rule = rule._replace(smaller=w, larger=1 / (M if w == 1 / M else call("floor", M)))
    return [lower_end(WEIGHTS, w), rule]


def last_model(box: Box, M: Formula | None) -> Formula:
    assert M is not None
    return replace(M, worst_choices(box, M))


def all_models(box: Box, M: Formula | None) -> Box:
    last = last_model(box, M)
    return from_one_to(box, MODEL.value, box(last), None if last.is_free else last)


def meets(box: Box, rule: Rule, M: Formula | None) -> bool | None:
    """Whether a rule holds throughout the box, for each of M models; or fails; or neither is shown.

    It is enough that some sequence within the bounds meets it. Raises Unable if it has no value.
    """
    smaller, larger = rule.smaller, rule.larger
    if larger.holds(EPS):
        return not _fails_at_fine_radii(box, rule, M)
    varies_by_model = smaller.holds(MODEL) or larger.holds(MODEL)
    models = all_models(box, M) if varies_by_model else box
    if smaller.is_free or larger.is_free:
        choices = worst_choices(models, larger - smaller)
        smaller, larger = replace(smaller, choices), replace(larger, choices)
    if larger == INFINITY:
        return True
    holds, fails = (is_below, is_at_most) if rule.strict else (is_at_most, is_below)
    if not varies_by_model:
        return True if holds(box, smaller, larger) else False if fails(box, larger, smaller) else None
    with suppress(Unable):
        if holds(models, smaller, larger):
            return True
    peak = integer_peak(box, difference(smaller, larger), MODEL.value, last_model(box, M), _sign_is_known)
    excess = peak.height
    if excess.hi < 0 or (excess.hi <= 0 and not rule.strict):
        return True
    return False if excess.lo > 0 or (excess.lo >= 0 and rule.strict) else None


def _fails_at_fine_radii(box: Box, rule: Rule, M: Formula | None) -> bool:
    """Whether that is proved of the first model or the last."""
    fine = box.where(EPS.value, FINE_RADII, whole=False)
    for model in (ONE, call("floor", last_model(box, M))) if rule.larger.holds(MODEL) else (ONE,):
        try:
            if is_below(fine, rule.larger.at(MODEL, model), rule.smaller):
                return True
        except Undefined:
            raise
        except Unable:
            continue
    return False


def _sign_is_known(at: Interval, top: arb) -> bool:
    return bool(top < 0 or at.hi > 0)


def refuse_symbolic(inputs: Inputs, unknowns: frozenset[str] = frozenset()) -> None:
    """Refuse inputs that have no value in numbers."""
    if inputs.complexity is None:
        raise InputError("only delta is given, so there is no penalty to compute; give M and K as well")
    for slot, f in inputs.filled.items():
        name = slot.keyword
        for p in sorted(f.names - inputs.variables - unknowns):
            raise InputError(f"{name}: the parameter {p} has no value; give it one with let, as in {p}=2")
        for node in nodes(f) if f.is_free else ():
            if node.op == "fixed":
                raise InputError(
                    f"{name}: 'fixed' stands for any constant, so it has no value; give one, such as 0.05"
                )
            if node.op in CLASSES:
                symbol = node.op.removeprefix("signed_")
                raise InputError(
                    f"{name}: {symbol}(·) hides a constant, so it has no value at any n; "
                    "give a formula, or <= a bound"
                )
