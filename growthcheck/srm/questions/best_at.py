"""The best comparator at one sample size.

Branch and bound proposes a model. It is called the best only once the threshold search has proved that
every other model does strictly worse.
"""

from contextlib import suppress
from dataclasses import replace

from flint import arb

from growthcheck.certified.box import Box
from growthcheck.certified.decimals import SURE_BITS
from growthcheck.certified.extremum import integer_peak, unit_peak
from growthcheck.certified.intervals import Interval, rational
from growthcheck.certified.ladders import ladder
from growthcheck.certified.order import sign
from growthcheck.certified.signs import HOLDING, Axis, Sides, SignClaim
from growthcheck.certified.solutions import Uncertified, counterexample
from growthcheck.certified.values import range_of
from growthcheck.certified.work import LIMITS, Unable, Undefined, Work
from growthcheck.errors import InputError
from growthcheck.formula.conditions import Span
from growthcheck.formula.precision import working_precision
from growthcheck.formula.tree import HALF, INFINITY, MODEL, ONE, Formula, N, number, upper_bound
from growthcheck.srm.answers.balance import BestAt
from growthcheck.srm.gauges import WORST, WhereValid, X, at_worst, guarantee_in
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.penalties.record import EPS
from growthcheck.srm.questions.evaluation import (
    FIRST_PRECISION,
    STEPS,
    read_n,
    refuse_heavy_weights,
    require_valid,
    rounded_value,
)
from growthcheck.srm.worst_case import Guarantee

ROUNDS = 8
PROOF_STEPS = 150_000
# With a free radius the proof needs a search for each model near the best, and seldom ends.
PROOF_STEPS_WITH_RADII = 30_000
# Where the models have no end, one is proposed from among this many.
MANY_MODELS = number(2**128)
_WHERE = "this n"


def best_at(inputs: Inputs, approx: Formula, size: object) -> BestAt:
    """The model that minimises approx(m) + 2t at n. Upper bounds among the inputs are taken as attained."""
    inputs, n = replace(inputs, comparator=None), read_n(inputs, size)
    approx = upper_bound(approx)
    guarantee = Guarantee(inputs, None if inputs.M else MODEL)
    _refuse_inexact(guarantee, approx)
    refuse_heavy_weights(inputs)
    work = Work(STEPS)
    with suppress(*LIMITS):
        for bits in (FIRST_PRECISION, 4 * FIRST_PRECISION, 16 * FIRST_PRECISION):
            try:
                with working_precision(bits + 2 * n.bit_length()):
                    return _best(guarantee, approx, Box.at(n, work), n)
            except Undefined as error:
                raise InputError(
                    f"the excess risk has no value for some model at {_WHERE}: {error}"
                ) from None
            except Unable:
                continue
    raise InputError(
        f"the excess risk at {_WHERE} could not be certified; try a smaller n, or simpler formulas"
    )


def _refuse_inexact(guarantee: Guarantee, approx: Formula) -> None:
    M = guarantee.inputs.M
    for name in sorted(approx.names - guarantee.inputs.variables):
        raise InputError(f"the approximation error: the parameter {name} has no value; give it one with let")
    if approx.is_free:
        raise InputError("the approximation error has no value at one n; give a formula, or <= a bound")
    if cause := guarantee.unbounded():
        raise InputError(f"the worst case is unbounded: {cause}")
    if M and M.is_free:
        raise InputError("M is only bounded, so it is open which models there are at one n; give its value")
    if guarantee.penalty.is_free:
        raise InputError("an input is only bounded, and its worst case may differ by model; give its value")


def _best(guarantee: Guarantee, approx: Formula, box: Box, n: int) -> BestAt:
    inputs, risk = guarantee.attained(), approx + 2 * guarantee.penalty
    if inputs.M:
        require_valid(guarantee, box, _WHERE)
    m, is_best = _proposed(box, risk, inputs), False
    require_valid(Guarantee(inputs, number(m)), box, _WHERE)
    with suppress(Uncertified, Unable, *LIMITS):
        axis = Axis(X, True, Work(PROOF_STEPS_WITH_RADII if inputs.has_free_radius else PROOF_STEPS), n)
        for _ in range(ROUNDS):
            rival = _rival(inputs, approx, axis, m, _risk_of(box, risk, m, inputs))
            is_best = rival is None
            if rival is None or not _is_better(box, risk, rival, m, inputs):
                break
            m = rival
    if sign(box, approx.at(MODEL, m)).sign < 0:
        raise InputError(f"the approximation error is negative at {_WHERE}, which a gap in risk cannot be")
    excess_risk = rounded_value(box, _risk_of(box, risk, m, inputs), up=True)
    return BestAt(n=n, m=m if is_best else None, excess_risk=excess_risk, attained_by=m)


def _proposed(box: Box, risk: Formula, inputs: Inputs) -> int:
    """With a free radius, the model and the radius are improved by turns."""
    radius, m = HALF**10, 0
    for _ in range(ROUNDS if inputs.has_free_radius else 1):
        f = risk.at(EPS, radius) if inputs.has_free_radius else risk
        peak = integer_peak(box, -f, MODEL.value, inputs.M or MANY_MODELS, lambda at, top: False)
        found = peak.box.exactly(MODEL)
        if found is None:
            raise Unable
        if found == m:
            break
        m = int(found)
        radius = _best_radius(box, risk.at(MODEL, m)) if inputs.has_free_radius else radius
    return m


def _is_better(box: Box, risk: Formula, rival: int, m: int, inputs: Inputs) -> bool:
    """Whether a model is valid, and does better than another."""
    gain = _risk_of(box, risk, m, inputs) - _risk_of(box, risk, rival, inputs)
    return bool(Guarantee(inputs, number(rival)).is_valid(box)) and sign(box, gain).sign > 0


def _risk_of(box: Box, risk: Formula, m: int, inputs: Inputs) -> Formula:
    f = risk.at(MODEL, m)
    return f.at(EPS, _best_radius(box, f)) if inputs.has_free_radius else f


def _best_radius(box: Box, f: Formula) -> Formula:
    radius = rational(range_of(unit_peak(box, -f, EPS.value, _is_sharp).box(EPS)).hi)
    if radius is None:
        raise Unable
    return number(radius)


def _is_sharp(at: Interval, top: arb) -> bool:
    return Interval(at.lo, top).is_narrow(SURE_BITS + 8)


def _rival(inputs: Inputs, approx: Formula, axis: Axis, m: int, level: Formula) -> int | None:
    """Another model that does at least as well as `level`, or None if there is none."""
    last = inputs.M or INFINITY
    guarantee = guarantee_in(inputs, Span(MODEL.value, ONE, last), X)
    gauge = at_worst(guarantee, Sides(level, approx.at(MODEL, X) + 2 * WORST), guarantee.penalty, "<")
    claim = SignClaim(axis, WhereValid(guarantee, gauge), HOLDING["<"])
    above = ladder(Span(X.value, number(m + 1), last.at(N, axis.n or 1), True, True, True), axis.work)
    below = ladder(Span(X.value, ONE, number(m - 1), True, True, True), axis.work)
    if above and (rung := counterexample(claim, above)) is not None:
        return rung
    rung = counterexample(claim, below.mirrored()) if below else None
    return None if rung is None else -rung
