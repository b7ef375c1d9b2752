"""What a report says in words: which input matters, and the caveats that apply to this schedule."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress
from typing import TypeVar

from growthcheck.answers.base import Verdict
from growthcheck.asymptotics import Place, Precision, Prover, Where, dominant
from growthcheck.formula.prose import Sentence, say
from growthcheck.formula.tree import MODEL, ONE, Formula
from growthcheck.srm.answers.balance import Balance
from growthcheck.srm.answers.report import DELTA, Report
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.penalties import FINITE
from growthcheck.srm.quantities import Quantities

A = TypeVar("A", Report, Balance)
_SYMBOLS = {"M": "M", "K": "K", "delta": "δ", "weights": "the weights"}
# These two are true in every case, and so need no condition.
_ONE_SIDED = say("The risk is compared from above only: it need not converge to the comparator's.")
_THIS_BOUND = say(
    "A remainder that does not vanish says nothing against a sharper bound or another procedure."
)


def drivers(prover: Prover, valid: Inputs, found: Quantities) -> tuple[str, ...]:
    """The inputs whose share of an unbounded numerator can be of its whole order."""
    place = found.model.place if found.model else Place(valid.comparator or ONE)
    if found.numerator is None or place is None or place.precision is Precision.ROUGH or found.obstacle:
        return ()
    parts = {name: share.at(MODEL, place.point) for name, share in valid.shares.items()}
    return tuple(compress(parts, dominant(prover, found.numerator, list(parts.values()))))


def penalty_used(inputs: Inputs) -> tuple[Sentence, ...]:
    """The remark that names a penalty, if it is not the one for finite models."""
    record = inputs.record
    return (
        () if record is FINITE else (say(f"Penalty used: {record.method}. Hypotheses: {record.hypotheses}."),)
    )


def _driven_by(report: Report) -> Sentence:
    """Where the inputs are only bounded, a driver need not be one for every sequence allowed."""
    source, drivers = report.source, report.drivers
    *others, last = (_SYMBOLS[name] for name in drivers)
    listed = f"{', '.join(others)} and {last}" if others else last
    is_bounded = any(f.is_free and f.op != "fixed" for f in source.filled.values())
    relation = report.numerator and report.numerator.relation
    is_sure = not is_bounded or (relation in ("~", "Theta") and not others)
    verb, modal = ("is", "would") if is_sure else ("may be", "could")
    ending = f": counting the models alone {modal} miss it." if drivers == ("K",) else "."
    return say(f"The numerator {verb} driven by {listed}", ending)


def _confidence(report: Report) -> Sentence:
    """What becomes of a confidence that does not tend to one."""
    delta, limit = report.source.delta, report.delta.tends_to
    if delta.op == "fixed":
        return say("the confidence stays at ", 1 - DELTA)
    if not delta.is_free and delta.names <= set(report.source.domain.parameters):
        return say("the confidence stays at ", 1 - delta)
    if isinstance(limit, Formula):
        return say("the confidence tends only to ", 1 - limit)
    return say("δ does not tend to 0, so the confidence does not tend to one")


def remarks(report: Report) -> Iterator[Sentence]:
    yield from penalty_used(report.source)
    if report.drivers:
        yield _driven_by(report)
    vanishes = report.vanishes
    if vanishes is Verdict.YES and report.confidence_tends_to_one is Verdict.NO:
        yield say("The remainder vanishes, but ", _confidence(report), ".")
    if vanishes is Verdict.YES and report.scope == "comparator":
        yield _ONE_SIDED
    if vanishes is Verdict.NO:
        yield _THIS_BOUND
    if vanishes is Verdict.INCONCLUSIVE:
        yield say(
            "The remainder vanishes for some of the sequences that the bounds allow, and not for others."
        )
    for verdict, quantity in ((vanishes, report.remainder), (report.confidence_tends_to_one, report.delta)):
        if verdict is Verdict.UNKNOWN and quantity and quantity.reason:
            yield say("Undecided: ", quantity.reason, ".")


def with_remarks(answer: A, where: Where[A]) -> A:
    """The answer with the remarks of all cases, each once, and with its condition unless all have it."""

    def qualified(remark: Sentence) -> Sentence:
        if remark in (_ONE_SIDED, _THIS_BOUND) or all(remark in case.remarks for case in answer.cases):
            return remark
        first, *rest = remark.parts
        opening = first[0].lower() + first[1:] if isinstance(first, str) and first[1:2].islower() else first
        return say("When ", where(lambda case: remark in case.remarks), ": ", opening, *rest)

    distinct = dict.fromkeys(remark for case in answer.cases for remark in case.remarks)
    ordered = sorted(distinct, key=lambda remark: remark in (_ONE_SIDED, _THIS_BOUND))
    return replace(answer, remarks=tuple(map(qualified, ordered)))
