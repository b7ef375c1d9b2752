"""What the pages of several answers say alike."""

from collections.abc import Sequence

from growthcheck.answers.base import Answer
from growthcheck.answers.floats import evaluated
from growthcheck.formula.prose import Sentence
from growthcheck.formula.tree import Formula, is_whole
from growthcheck.present.document import Column, Line, joined, line, math

_NO_VALUE = {
    "none": "does not exist",
    "inconclusive": "the bounds allow more than one",
    "unknown": "unknown",
}


def regions(cases: Sequence[Answer]) -> Column:
    """The first column of a table of cases."""
    return "When", [case.region for case in cases]


def about(constant: Formula) -> tuple[str, ...]:
    """The links that add a decimal to a constant that does not show its size."""
    if constant.names or is_whole(constant):
        return ()
    value = evaluated(constant)
    if value is None or not 1e-4 <= abs(value) < 1e4:
        return ()
    digits = f"{value:.4g}"
    return () if constant.op == "number" and float(digits) == float(constant.value) else ("≈", digits)


def deciders(answer: Answer) -> str:
    """The letters on which a verdict or a limit of this answer may depend."""
    if not answer.domain.free:
        return "the parameters"
    return "the parameters or the free letters" if answer.is_split else "the free letters"


def limit(value: Formula | str, answer: Answer, reason: Sentence | None) -> Line:
    """A limit in an answer, or why there is none to give."""
    if value == "depends":
        return line(f"depends on {deciders(answer)}")
    if isinstance(value, Formula):
        return line(math(value, *about(value)))
    return joined(": ", (_NO_VALUE[value], reason if value in ("none", "unknown") else None))
