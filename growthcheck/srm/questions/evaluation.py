"""The guarantee at one n, in certified decimals."""

from contextlib import suppress
from fractions import Fraction
from functools import partial

from flint import arb

from growthcheck.certified.box import Box
from growthcheck.certified.decimals import SURE_BITS, decimal, is_sure, rounded
from growthcheck.certified.intervals import Interval
from growthcheck.certified.values import Value, mul, range_of
from growthcheck.certified.work import LIMITS, Unable, Undefined, Work
from growthcheck.certified.worst_ends import replace, worst_choices
from growthcheck.errors import InputError
from growthcheck.formula.notation import text
from growthcheck.formula.precision import working_precision
from growthcheck.formula.tree import HALF, MODEL, ONE, Formula, difference, number
from growthcheck.srm.answers.bound import Bound
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.penalties import FINITE
from growthcheck.srm.penalties.record import EPS
from growthcheck.srm.questions.verdicts import verdicts
from growthcheck.srm.reading import read_beside
from growthcheck.srm.slots import COMPARATOR, DELTA, WEIGHTS
from growthcheck.srm.worst_case import Guarantee

LARGEST_N_DIGITS = 4000
WRITTEN_OUT = 10**20
STEPS = 400_000
FIRST_PRECISION = 96
MOST_PRECISION = 1 << 15


class Uncertified(InputError):
    """The schedule may well be valid at n, but its bound was not found within the limits."""


def at(inputs: Inputs, n: object, model: object = None, *, work: Work | None = None) -> Bound:
    """The bound at n: for `model` if that is given, else for the comparator or the worst model."""
    guarantee = Guarantee(inputs, None if model is None else read_number(inputs, model, COMPARATOR.keyword))
    if reason := guarantee.unbounded():
        raise InputError(f"the worst case is unbounded: {reason}")
    refuse_heavy_weights(inputs)
    return _bound(guarantee, read_n(inputs, n), work or Work(STEPS))


def refuse_heavy_weights(inputs: Inputs) -> None:
    """The analysis refuses weights that sum to more than 1. The other inputs need be valid at n only."""
    if inputs.weights is not None:
        bare = Inputs(delta=HALF, M=inputs.M, comparator=ONE, kind=FINITE.keyword, complexity=ONE)
        verdicts(bare.refilled({WEIGHTS: inputs.weights}))


def read_number(inputs: Inputs, value: object, name: str) -> Formula:
    """A constant given as text or as a number."""
    f, _ = read_beside(inputs, value, name, frozenset())
    if f.names or f.is_free:
        raise InputError(f"{name} must be a number, not {text(f)}")
    return f


def read_n(inputs: Inputs, value: object) -> int:
    """A sample size given as text or as a number."""
    return as_sample_size(number(value) if type(value) is int else read_number(inputs, value, "n"))


def as_sample_size(f: Formula) -> int:
    n = f.value if f.op == "number" else _exactly(f)
    if n is None or n.denominator > 1 or not 1 <= n < 10**LARGEST_N_DIGITS:
        shown = f", not {n}" if n is not None and abs(n.numerator) + n.denominator < 10**30 else ""
        raise InputError(f"n must be a positive integer of at most {LARGEST_N_DIGITS} digits{shown}")
    return int(n)


def _exactly(f: Formula) -> Fraction | None:
    with suppress(Unable, *LIMITS), working_precision(FIRST_PRECISION):
        return Box.at(1, Work(STEPS)).exactly(f)
    return None


def _bound(guarantee: Guarantee, n: int, work: Work) -> Bound:
    """Raises the precision until every digit is sure."""
    steps, bits = work.left, FIRST_PRECISION + n.bit_length()
    where = f"n = {n if n < WRITTEN_OUT else rounded(Fraction(n), up=False)}"
    with suppress(*LIMITS):
        while bits <= MOST_PRECISION:
            try:
                with working_precision(bits):
                    box = Box.at(n, work)
                    require_valid(guarantee, box, where)
                    return _read_off(guarantee, box, n, insist=4 * bits <= MOST_PRECISION)
            except Undefined as error:
                raise InputError(f"the penalty has no value at {where}: {error}") from None
            except Unable:
                bits *= 4
    if guarantee.penalty.is_free:
        raise Uncertified(
            f"no worst case was found at {where}: the penalty may be unbounded, or not monotone, in an input "
            "that is only bounded; give that input's value"
        )
    hint = "a log cover with a value at every eps in (0, 1]" if guarantee.inputs.has_free_radius else ""
    raise Uncertified(
        f"the bound at {where} could not be certified within the limits of {MOST_PRECISION} bits and "
        f"{steps} steps; try a smaller n, or {hint or 'simpler formulas'}"
    )


def require_valid(guarantee: Guarantee, box: Box, where: str) -> None:
    for rule in guarantee.requirements:
        try:
            verdict = guarantee.meets(box, rule)
            fault = f"{rule.name} must be {rule.words}, but at {where} it is not"
        except Undefined as error:
            verdict, fault = False, f"{rule.name} has no value at {where}: {error}"
        if verdict is None:
            raise Unable
        if not verdict and guarantee.none_meets(box, rule):
            raise InputError(f"{fault}; try another n")
        if not verdict:
            raise InputError(f"with as many models as M allows, {fault}; give M's value, or a smaller bound")


def _is_enough(n: int, at: Interval, top: arb) -> bool:
    """A smooth peak is flat, so to find the very model takes twice its digits."""
    bits = 2 * n.bit_length() + 8 if n < WRITTEN_OUT else 0
    return Interval(at.lo, top).is_narrow(max(bits, SURE_BITS + 8))


def _read_off(guarantee: Guarantee, box: Box, n: int, *, insist: bool) -> Bound:
    """Raises Unable if a number is not sure, or, if told to insist, whether the remainder reaches 1."""
    inputs = guarantee.inputs
    remainder = 2 * guarantee.penalty
    peak, choices = guarantee.worst(box, remainder, partial(_is_enough, n))

    def shown(f: Formula, *, up: bool = True) -> str:
        f = replace(guarantee.at_comparator(f), choices)
        return rounded_value(peak.box, replace(f, worst_choices(peak.box, f)), up=up)

    worst = replace(remainder, choices)
    height = peak.box.settled(worst) if peak.is_sharp else peak.height
    if not is_sure(height) or (insist and peak.is_sharp and range_of(height).lo < 1 <= range_of(height).hi):
        raise Unable
    shares = inputs.refilled({DELTA: inputs.delta / 2}).shares  # The log 2 goes with δ.
    delta = replace(inputs.delta, worst_choices(box, inputs.delta))
    return Bound(
        given=inputs.given,
        n=n,
        scope="uniform" if guarantee.comparator is None else "comparator",
        m=_whole(peak.box, replace(guarantee.at_comparator(MODEL), choices)) or shown(MODEL),
        numerator=shown(inputs.numerator) if inputs.numerator else None,
        shares=tuple((name, shown(share)) for name, share in shares.items()),
        penalty=decimal(mul(box(HALF), height), up=True),
        remainder=decimal(height, up=True),
        delta=rounded_value(box, delta, up=True),
        confidence=rounded_value(box, difference(ONE, delta), up=False),
        trivial=not range_of(height).hi < 1,
        eps=shown(EPS) if inputs.has_free_radius else None,
    )


def rounded_value(box: Box, f: Formula, *, up: bool) -> str:
    value: Value = box.settled(f)
    if not is_sure(value):
        raise Unable
    digits = decimal(value, up=up)
    # A short decimal such as 0.05 lies inside its enclosure, whose end would round past it.
    if (
        isinstance(value, Interval)
        and f.op != "log"
        and digits != decimal(value, up=not up)
        and (exact := box.exactly(f)) is not None
    ):
        return rounded(exact, up=up)
    return digits


def _whole(box: Box, f: Formula) -> str | None:
    """All the digits of an integer of modest length."""
    value = box.settled(f)
    if isinstance(value, Interval) and value.is_point and value.lo.is_integer() and value.lo < WRITTEN_OUT:
        return str(value.lo.fmpz())
    return None
