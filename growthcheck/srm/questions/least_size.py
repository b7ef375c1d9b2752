"""From which n on the inputs are valid and the remainder stays at most eps."""

from contextlib import suppress
from dataclasses import replace

from flint import arb

from growthcheck.answers.base import Verdict
from growthcheck.asymptotics import Undecided, allowance
from growthcheck.certified.box import Box
from growthcheck.certified.decimals import log10
from growthcheck.certified.ladders import EXACT_BITS
from growthcheck.certified.order import sign
from growthcheck.certified.signs import EXTRA_BITS, GUARD_BITS, HOLDING, Axis, Sides, SignClaim
from growthcheck.certified.threshold import Threshold, threshold
from growthcheck.certified.work import LIMITS, Unable, Work
from growthcheck.errors import InputError
from growthcheck.formula.notation import text
from growthcheck.formula.precision import working_precision
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import ONE, Formula, N
from growthcheck.srm.answers.report import Report
from growthcheck.srm.answers.sample_size import SampleSize
from growthcheck.srm.gauges import WORST, AtWorst, WhereValid
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.questions.evaluation import read_number
from growthcheck.srm.questions.verdicts import stays_above, verdicts
from growthcheck.srm.worst_case import Guarantee

STEPS = 500_000
STEPS_IN_PASSING = 12_000
ANALYSIS_STEPS_IN_PASSING = 5_000


def sample_size(inputs: Inputs, eps: object) -> SampleSize:
    guarantee, level = Guarantee(inputs), _read_eps(inputs, eps)
    return _answer(guarantee, verdicts(inputs), level, STEPS)


def sample_size_for(inputs: Inputs, eps: Formula) -> SampleSize:
    """For an eps that has been read already."""
    return _answer(Guarantee(inputs), verdicts(inputs), _positive(eps), STEPS)


def first_useful(inputs: Inputs, report: Report | None = None) -> SampleSize | None:
    """The sample size for eps = 1, or that there is none, if little work settles it. A report saves some."""
    with suppress(InputError, Undecided), allowance(ANALYSIS_STEPS_IN_PASSING):
        guarantee = Guarantee(inputs)
        if not guarantee.unbounded():
            answer = _answer(guarantee, report or verdicts(inputs), ONE, STEPS_IN_PASSING)
            return answer if answer.least or answer.verdict is Verdict.NO else None
    return None


def _read_eps(inputs: Inputs, value: object) -> Formula:
    return _positive(read_number(inputs, value, "eps"))


def _positive(eps: Formula) -> Formula:
    with suppress(Unable, *LIMITS), working_precision(GUARD_BITS + EXTRA_BITS[-1]):
        if sign(Box.at(1, Work(STEPS)), eps).sign > 0:
            return eps
    raise InputError(f"eps must be a positive number, such as 0.1, not {text(eps)}")


def _answer(guarantee: Guarantee, report: Report, eps: Formula, steps: int) -> SampleSize:
    inputs = guarantee.inputs
    answer = SampleSize(given=inputs.given, eps=eps, verdict=Verdict.NO)
    if cause := guarantee.unbounded():
        return replace(answer, reason=say(f"the worst case is unbounded: {cause}"))
    above = Verdict.NO if report.vanishes is Verdict.YES else stays_above(inputs, eps)
    if above is Verdict.YES:
        return _never(answer, report, guarantee.attained())
    excess = WhereValid(guarantee, AtWorst(guarantee, Sides(2 * WORST, eps), guarantee.penalty))
    found = threshold(SignClaim(Axis(N, True, Work(steps)), excess, HOLDING["<="]))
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
    size = log10((failed + 1).lower(), up=False), log10(proved, up=True)
    n0 = int(proved.fmpz()) if proved <= 1 << EXACT_BITS else None
    least = bool(proved == failed + 1)
    if least:
        reason = None
    elif n0 is None:
        reason = say(f"n₀ is too large to find exactly: the limit is 2^{EXACT_BITS}")
    else:
        reason = say("the search reached its work limit before it could prove or refute a smaller n₀")
    return replace(answer, verdict=Verdict.YES, n0=n0, least=least, log10_n0=size, reason=reason)


def _why_unknown(found: Threshold, eps: Formula, *, eventually: bool) -> Sentence:
    reason = say("no n₀ was proved within the limits on size and work")
    if eventually:
        reason = say("the remainder does end up at most ", eps, ", but ", reason)
    if found.failed > 0:
        reason = say(reason, f"; any n₀ lies beyond 10^({log10(found.failed, up=False)})")
    return reason
