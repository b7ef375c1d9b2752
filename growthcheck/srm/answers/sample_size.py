"""The n from which on the remainder stays small."""

from dataclasses import dataclass, field
from typing import Any

from growthcheck.answers.base import Verdict, symbolic
from growthcheck.answers.phrases import about
from growthcheck.formula.prose import Sentence
from growthcheck.formula.tree import Formula
from growthcheck.present.document import Fact, Line, Mark, Math, Page, facts, line, math, page
from growthcheck.srm.answers.base import ScheduleAnswer


@dataclass(frozen=True, kw_only=True, repr=False)
class SampleSize(ScheduleAnswer):
    """From which n on the inputs are valid and the remainder stays at most `eps`.

    With the verdict yes, the least such n lies between 10 to the two powers in `log10_n0`, and `n0` is
    a proved one, or None if that is too large to write out. `least` says that n0 − 1 is proved to fail.
    With the verdict no, `tends_to` is the remainder's limit, if it has one. `reason` explains every
    answer other than a least n0.
    """

    eps: Formula
    verdict: Verdict
    n0: int | None = None
    least: bool | None = None
    log10_n0: tuple[str, str] | None = None
    tends_to: Formula | None = None
    reason: Sentence | None = field(default=None, compare=False)

    @property
    def limit(self) -> Any:
        return symbolic(self.tends_to, self.domain)

    @property
    def is_unknown(self) -> bool:
        return self.verdict is Verdict.UNKNOWN

    def fields(self) -> dict[str, Any]:
        data = {name: getattr(self, name) for name in ("inputs", "eps", "verdict", "n0", "least", "log10_n0")}
        return data | {"limit": self.tends_to, "reason": self.reason}

    def summary(self) -> Line:
        found = _size(self) or ("none" if self.verdict is Verdict.NO else "unknown")
        return line(found, " for ", math(2 * self.letter("t"), "≤", self.eps))

    def page(self) -> Page:
        goal = math(2 * self.letter("t"), "≤", self.eps)
        if size := _size(self):
            proved = Fact("Proved", line("the remainder ", goal, " for every ", math("n", "≥", "n₀")))
            least = line("no smaller ", math("n₀"), " will do") if self.least else line(self.reason)
            return page(facts(Fact("Sample size", line(size)), proved, Fact("Sharpness", least)))
        verdict = Mark("none", "bad") if self.verdict is Verdict.NO else Mark("unknown", "open")
        decimal = about(self.tends_to) if isinstance(self.tends_to, Formula) else ()
        reason = line(self.reason, line(" ", Math(decimal)) if decimal else None)
        aim = Fact("Goal", line(goal, " for all large ", math("n")))
        return page(facts(aim, Fact("Sample size", reason, verdict)))


def _size(answer: SampleSize) -> Math | None:
    if answer.n0 is not None:
        return math("n₀", "=" if answer.least else "≤", str(answer.n0))
    if answer.log10_n0 is not None:
        return math(answer.log10_n0[0], "≤", "log₁₀ n₀", "≤", answer.log10_n0[1])
    return None
