"""From which n on the inputs are valid and the remainder stays at most eps."""

from contextlib import suppress
from dataclasses import replace

from flint import arb

from growthcheck.answers.base import Verdict
from growthcheck.asymptotics import Undecided, allowance
from growthcheck.certified.box import Box
from growthcheck.certified.decimals import decimal
from growthcheck.certified.intervals import INF, ZERO, Interval, around
from growthcheck.certified.order import sign
from growthcheck.certified.threshold import EXACT_BITS, Probe, Threshold, threshold
from growthcheck.certified.values import Value, range_of
from growthcheck.certified.work import LIMITS, Unable, Undefined, Work
from growthcheck.errors import InputError
from growthcheck.formula.notation import text
from growthcheck.formula.precision import working_precision
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import MINUS_ONE, ONE, Formula, nodes
from growthcheck.srm.answers.report import Report
from growthcheck.srm.answers.sample_size import SampleSize
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.penalties.record import EPS
from growthcheck.srm.questions.evaluation import read_number
from growthcheck.srm.questions.verdicts import stays_above, verdicts
from growthcheck.srm.worst_case import Guarantee

STEPS = 500_000
STEPS_IN_PASSING = 12_000
ANALYSIS_STEPS_IN_PASSING = 5_000
GUARD_BITS = 64
EXTRA_BITS = (0, 256, 2048)


def sample_size(inputs: Inputs, eps: object) -> SampleSize:
    return _answer(Guarantee(inputs), _read_eps(inputs, eps), STEPS)


def first_useful(inputs: Inputs) -> SampleSize | None:
    """The sample size for eps = 1, or that there is none, if little work settles it."""
    with suppress(InputError, Undecided), allowance(ANALYSIS_STEPS_IN_PASSING):
        guarantee = Guarantee(inputs)
        if not guarantee.unbounded():
            answer = _answer(guarantee, ONE, STEPS_IN_PASSING)
            return answer if answer.least or answer.verdict is Verdict.NO else None
    return None


def _read_eps(inputs: Inputs, value: object) -> Formula:
    eps = read_number(inputs, value, "eps")
    with suppress(Unable, *LIMITS), working_precision(GUARD_BITS + EXTRA_BITS[-1]):
        if sign(Box.at(1, Work(STEPS)), eps).sign > 0:
            return eps
    raise InputError(f"eps must be a positive number, such as 0.1, not {text(eps)}")


def _answer(guarantee: Guarantee, eps: Formula, steps: int) -> SampleSize:
    inputs = guarantee.inputs
    report, answer = verdicts(inputs), SampleSize(given=inputs.given, eps=eps, verdict=Verdict.NO)
    if cause := guarantee.unbounded():
        return replace(answer, reason=say(f"the worst case is unbounded: {cause}"))
    above = Verdict.NO if report.vanishes is Verdict.YES else stays_above(inputs, eps)
    if above is Verdict.YES:
        return _never(answer, report, guarantee.attained())
    found = threshold(_StaysBelow(guarantee, eps, Work(steps)))
    with working_precision(GUARD_BITS + EXACT_BITS):
        if found.proved is None:
            reason = _why_unknown(found, eps, eventually=above is Verdict.NO)
            return replace(answer, verdict=Verdict.UNKNOWN, reason=reason)
        return _proved(answer, found.failed, found.proved)


def _never(answer: SampleSize, report: Report, worst: Inputs) -> SampleSize:
    """The limit is that of the worst schedule, unless that is not valid."""
    reason = say("the remainder exceeds ", answer.eps, " for infinitely many n")
    with suppress(InputError):
        report = report if worst == report.source else verdicts(worst)
    if report.remainder and isinstance(limit := report.remainder.tends_to, Formula):
        return replace(answer, tends_to=limit, reason=say(reason, ": it tends to ", limit))
    return replace(answer, reason=reason)


def _proved(answer: SampleSize, failed: arb, proved: arb) -> SampleSize:
    size = _log10((failed + 1).lower(), up=False), _log10(proved, up=True)
    n0 = int(proved.fmpz()) if proved <= 1 << EXACT_BITS else None
    least = bool(proved == failed + 1)
    if least:
        reason = None
    elif n0 is None:
        reason = say(f"n₀ is too large to find exactly: the limit is 2^{EXACT_BITS}")
    else:
        reason = say("the search reached its work limit before it could prove or refute a smaller n₀")
    return replace(answer, verdict=Verdict.YES, n0=n0, least=least, log10_n0=size, reason=reason)


def _log10(n: arb, *, up: bool) -> str:
    with working_precision(GUARD_BITS):
        return decimal(around(n.log() / arb.const_log10()).max(ZERO), up=up)


def _why_unknown(found: Threshold, eps: Formula, *, eventually: bool) -> Sentence:
    reason = say("no n₀ was proved within the limits on size and work")
    if eventually:
        reason = say("the remainder does end up at most ", eps, ", but ", reason)
    if found.failed > 0:
        reason = say(reason, f"; any n₀ lies beyond 10^({_log10(found.failed, up=False)})")
    return reason


def _is_decided(at: Interval, top: arb) -> bool:
    """The sign of the maximum is known, and enough of its digits to aim the next probe."""
    return Interval(at.lo, top).is_narrow(10)


def _is_settled(at: Interval, top: arb) -> bool:
    return bool(top <= 0 or at.hi > 0)


class _StaysBelow:
    """The claim that the inputs are valid and the remainder is at most eps."""

    def __init__(self, guarantee: Guarantee, eps: Formula, work: Work) -> None:
        self.guarantee, self.eps, self.work = guarantee, eps, work
        self.excess = 2 * guarantee.penalty - eps
        involved = (*nodes(self.excess), *nodes(guarantee.inputs.M or ONE))
        alternates = any(f.op == "pow" and f.args[0] == MINUS_ONE for f in involved)
        self.parities = (0, 1) if alternates else (None,)
        self.radii: list[tuple[arb, Value]] = []
        self.valid_from = INF

    def probe(self, n: arb) -> Probe:
        for extra in EXTRA_BITS:
            with working_precision(_bits_for(n) + extra):
                try:
                    probe = self._probe(n)
                except Undefined:
                    return Probe(False)
                except Unable:
                    continue
            if probe.holds is not None:
                return probe
        return Probe(None)

    def _probe(self, n: arb) -> Probe:
        box = Box.at(int(n.fmpz()), self.work) if n <= 1 << EXACT_BITS else Box.over(around(n), self.work)
        if n < self.valid_from and not (valid := self.guarantee.is_valid(box)):
            return Probe(valid)
        peak = self.guarantee.worst(box, self.excess, _is_decided).peak
        if self.guarantee.inputs.has_free_radius:
            self.radii.append((n, peak.box(EPS)))
        margin = (peak.height.hi / range_of(box(self.eps)).ball).log1p().mid()
        holds = True if peak.height.hi <= 0 else False if peak.height.lo > 0 else None
        return Probe(holds, margin if margin.is_finite() else None)

    def holds_on(self, first: arb, last: arb) -> bool:
        # Any radius gives a true bound, and the one that is best where the range starts gives a close one.
        radius = next((eps for n, eps in reversed(self.radii) if n == first), None)
        with working_precision(_bits_for(first)), suppress(Unable):
            boxes = [Box.over(Interval(first, last), self.work, parity) for parity in self.parities]
            if first < self.valid_from and not all(map(self.guarantee.is_valid, boxes)):
                return False
            if last + 1 >= self.valid_from:
                self.valid_from = min(self.valid_from, first)
            worst = (self.guarantee.worst(box, self.excess, _is_settled, radius) for box in boxes)
            return all(peak.height.hi <= 0 for peak, _ in worst)
        return False


def _bits_for(n: arb) -> int:
    """Enough precision to tell n from n + 1, or for a vast n, to take its powers."""
    mantissa, exponent = n.man_exp()
    length = int(exponent) + int(mantissa.bit_length())
    return GUARD_BITS + (length if length <= EXACT_BITS + 1 else GUARD_BITS + length.bit_length())
