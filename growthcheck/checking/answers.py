"""The outcome of one text, link by link, and of whole sheets of exercises."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

from growthcheck.answers.base import Answer
from growthcheck.answers.conditions import all_of, condition_fields, connective
from growthcheck.answers.echo import derivation
from growthcheck.answers.phrases import deciders, regions
from growthcheck.formula.conditions import ALWAYS, Domain, GrowthCondition
from growthcheck.formula.notation import within
from growthcheck.formula.prose import Sentence, say
from growthcheck.present import document
from growthcheck.present.document import Fact, Line, Mark, Page, facts, joined, line, page, quoted, table
from growthcheck.srm.answers.base import ScheduleAnswer

OUTCOMES = ("right", "loose", "wrong", "inconclusive", "depends", "unknown", "error")
HOLDING = ("right", "loose")
_WORST_FIRST = ("error", "wrong", "inconclusive", "unknown", "depends", "loose", "right")
_SHORTFALLS = {
    "error": "could not be read",
    "wrong": "is wrong",
    "inconclusive": "does not follow",
    "unknown": "could not be decided",
    "depends": "holds only under a condition",
}
_HINTS = {
    "right": "it holds",
    "loose": "true, but not sharp",
    "wrong": "it does not hold",
    "inconclusive": "it does not follow from what is given",
    "depends": "it is right only under a condition",
    "unknown": "it could not be decided",
}
_MARKS = {"right": Mark("right", "good"), "wrong": Mark("wrong", "bad"), "error": Mark("error", "bad")}


@dataclass(frozen=True)
class Refusal:
    """Why a `claim` could not be checked, or without one, why a whole exercise or file could not."""

    message: str
    claim: str | None = None
    outcome: ClassVar[str] = "error"
    slip: ClassVar[None] = None
    holds_from: ClassVar[None] = None
    counterexample: ClassVar[None] = None

    @property
    def statement(self) -> str | None:
        return self.claim

    @property
    def reason(self) -> str:
        return self.message

    def as_hints(self) -> Self:
        return self

    def to_dict(self) -> dict[str, Any]:
        return {"claim": self.claim, "outcome": self.outcome, "reason": self.message, "slip": None}


@dataclass(frozen=True, kw_only=True, repr=False)
class Check(ScheduleAnswer):
    """Whether a text holds: `outcome` is the worst among those of its `links`, each of which is a check too.

    A true comparison in numbers `holds_from` some least n, and one that is false in its stated range has a
    least `counterexample`. Where a link depends on free letters, it holds under the `conditions`, which are
    exact or sufficient. A text of one link is its own link, and has no `parts`.

    Against a key it says whether the text `earns` that, in a `remark` why, and if it `needs_review`.
    """

    claim: Sentence = field(compare=False)
    outcome: str
    explanation: Sentence
    likely_slip: Sentence | None = None
    holds_from: int | None = None
    counterexample: int | None = None
    conditions: tuple[GrowthCondition, ...] = ()
    conditions_are: str | None = None
    parts: tuple["Check | Refusal", ...] = ()
    earns: bool | None = None
    needs_review: bool = False
    remark: str | None = None

    @classmethod
    def of_links(cls, links: Sequence["Check | Refusal"]) -> Self:
        """The check of a text, whose reason and slip are those of its first bad link."""
        judged = [link for link in links if isinstance(link, Check)]
        place, bad = next(((i, x) for i, x in enumerate(links, 1) if x.outcome not in HOLDING), (0, None))
        reason = f"link {place}: {bad.reason}" if bad else "every link holds"
        return cls(
            claim=say("; ".join(link.statement or "" for link in links)),
            outcome=min((link.outcome for link in links), key=_WORST_FIRST.index),
            explanation=say(reason if links[1:] else links[0].reason),
            likely_slip=bad.likely_slip if isinstance(bad, Check) else None,
            parts=tuple(links),
            domain=_joint_domain([link.domain for link in judged]),
            valid_region=judged[0].valid_region if judged else ALWAYS,
        )

    @property
    def links(self) -> tuple["Check | Refusal", ...]:
        return self.parts or (self,)

    @property
    def marks(self) -> tuple[Mark, ...]:
        """The outcome of each link, as a page shows it."""
        return tuple(_mark(link.outcome) for link in self.links)

    @property
    def first_bad(self) -> int | None:
        """The number, from 1, of the first link that is neither right nor loose."""
        return next((i for i, link in enumerate(self.links, 1) if link.outcome not in HOLDING), None)

    @property
    def statement(self) -> str:
        with within(self.domain):
            return str(self.claim)

    @property
    def reason(self) -> str:
        return str(self.explanation)

    @property
    def slip(self) -> str | None:
        return str(self.likely_slip) if self.likely_slip else None

    @property
    def is_unknown(self) -> bool:
        return "unknown" in shortfalls([self], tight=False)

    def as_hints(self) -> Self:
        """The outcomes and slips alone. Reasons, thresholds, cases and steps would give the answer away."""
        if self.parts:
            hints = self.of_links([link.as_hints() for link in self.parts])
        else:
            slips = {case.likely_slip for case in self.each_case if case.outcome not in HOLDING}
            hints = type(self)(
                claim=self.claim,
                outcome=self.outcome,
                explanation=say(_HINTS[self.outcome]),
                likely_slip=None if len(slips) != 1 else slips.pop(),
            )
        hints = replace(hints, earns=self.earns, needs_review=self.needs_review, remark=self.remark)
        return replace(hints, given=self.given, domain=self.domain, valid_region=self.valid_region)

    def fields(self) -> dict[str, Any]:
        data = {"claim": self.claim} | _link_fields(self)
        if self.region is not None:
            return data
        links = [
            {"statement": link.statement} | _link_fields(link) | _case_fields(link) for link in self.links
        ]
        if self.earns is not None:
            data |= {"earns": self.earns, "needs_review": self.needs_review, "remark": self.remark}
        return data | {"first_bad": self.first_bad, "links": links}

    def summary(self) -> Line:
        if self.parts:
            return line(_verdict_on_links(self))
        if self.conditions:
            return line(self.claim, " ", _holds(self))
        words = f" depends on {deciders(self)}" if self.outcome == "depends" else f" is {self.outcome}"
        return line(self.claim, words)

    @property
    def credit(self) -> Fact | None:
        """The row that says what the text earns."""
        if self.earns is None:
            return None
        mark = Mark("review", "open") if self.needs_review else Mark("not earned", "bad")
        return Fact("Credit", line(self.remark), Mark("earned", "good") if self.earns else mark)

    def page(self) -> Page:
        return page(*self._links_page(), facts(self.credit))

    def _links_page(self) -> Page:
        if len(self.parts) == 1:
            claim = Fact("Claim", line(quoted(self.parts[0].statement)))
            return page(facts(claim, replace(_row(Refusal(self.parts[0].reason)), label="Outcome")))
        if self.parts:
            return page(
                facts(*link_rows(self)), document.Paragraph(line(_verdict_on_links(self).capitalize(), "."))
            )
        # Cases that agree on the outcome may differ in the reason, and then only the table has it right.
        reason = line(self.explanation) if not self.is_split or self.outcome == "depends" else ()
        slip = Fact("Likely slip", line(self.likely_slip)) if self.likely_slip else None
        outcome = Fact("Outcome", reason, _mark(self.outcome))
        condition = Fact("Condition", line("it ", _holds(self))) if self.conditions else None
        head = facts(Fact("Claim", line(self.claim)), outcome, condition, slip)
        if not self.is_split:
            return page(head)
        outcomes = [_mark(case.outcome) for case in self.cases]
        return page(head, table([regions(self.cases), ("Outcome", outcomes), ("Why", map(_why, self.cases))]))


def unknown(claim: Sentence, reason: Sentence) -> Check:
    return Check(claim=claim, outcome="unknown", explanation=say("it could not be decided: ", reason))


def _joint_domain(domains: list[Domain]) -> Domain:
    parameters, free = (
        {name for d in domains for name in getattr(d, kind)} for kind in ("parameters", "free")
    )
    return replace(
        domains[0] if domains else Domain(), parameters=tuple(sorted(parameters)), free=tuple(sorted(free))
    )


def _link_fields(link: Check | Refusal) -> dict[str, Any]:
    data = {
        name: getattr(link, name) for name in ("outcome", "reason", "slip", "holds_from", "counterexample")
    }
    if isinstance(link, Check) and link.domain.free:
        data |= condition_fields(link.conditions, link.conditions_are)
    return data


def _case_fields(link: Check | Refusal) -> dict[str, Any]:
    return {"cases": link.cases} if isinstance(link, Check) and link.cases else {}


def _verdict_on_links(check: Check) -> str:
    count, bad = len(check.links), check.first_bad
    if count == 1:
        return "the claim could not be read"
    if bad is None:
        return f"all {count} links hold" if count > 2 else "both links hold"
    outcome = check.links[bad - 1].outcome
    return f"link {bad} of {count} is the first that {_SHORTFALLS[outcome]}"


def link_rows(result: Check | Refusal) -> list[Fact]:
    """A row for each link. Those of a derivation are numbered."""
    if isinstance(result, Refusal) or not result.parts[1:]:
        return [_row(result if isinstance(result, Refusal) else result.links[0])]
    return [replace(_row(link), label=f"Link {place}") for place, link in enumerate(result.links, 1)]


def _mark(outcome: str) -> Mark:
    return _MARKS.get(outcome, Mark(outcome, "open"))


def _holds(check: Check) -> Line:
    return line(f"holds {connective(check.conditions_are)} ", all_of(check.conditions))


def _why(check: Check) -> Line:
    condition = line("It ", _holds(check)) if check.conditions else None
    slip = line("Likely slip: ", check.likely_slip) if check.likely_slip else None
    return joined(". ", (check.explanation, condition, slip))


@dataclass(frozen=True)
class Exercise:
    """An exercise as it was checked."""

    file: str
    name: str
    results: tuple[Check | Refusal, ...]


@dataclass(frozen=True, kw_only=True, repr=False)
class Verification(Answer):
    """The outcome of every claim on some sheets. A loose claim holds unless the check is `tight`."""

    exercises: tuple[Exercise, ...]
    tight: bool = False

    @property
    def results(self) -> list[Check | Refusal]:
        return [result for exercise in self.exercises for result in exercise.results]

    @property
    def counts(self) -> dict[str, int]:
        outcomes = [result.outcome for result in self.results]
        return {outcome: outcomes.count(outcome) for outcome in OUTCOMES}

    @property
    def holds(self) -> bool:
        return not shortfalls(self.results, tight=self.tight)

    @property
    def is_unknown(self) -> bool:
        return "unknown" in shortfalls(self.results, tight=self.tight)

    def as_hints(self) -> Self:
        hinted = (replace(x, results=tuple(r.as_hints() for r in x.results)) for x in self.exercises)
        return replace(self, exercises=tuple(hinted))

    def fields(self) -> dict[str, Any]:
        exercises = [
            {"file": each.file, "name": each.name, "claims": [result.to_dict() for result in each.results]}
            for each in self.exercises
        ]
        return {"holds": self.holds, "counts": self.counts, "exercises": exercises}

    def summary(self) -> Line:
        counts = ", ".join(f"{count} {outcome}" for outcome, count in self.counts.items() if count)
        total = len(self.exercises)
        return line(f"{total} exercise{'s' * (total != 1)}: {counts}")

    def page(self, *, steps: bool = False) -> Page:
        has_several_files = len({exercise.file for exercise in self.exercises}) > 1
        blocks: Page = ()
        for exercise in self.exercises:
            title = [exercise.file] * has_several_files + [exercise.name] * (exercise.name != exercise.file)
            heading = document.Heading(joined(": ", map(quoted, title)))
            blocks += page(heading, facts(*(row for result in exercise.results for row in link_rows(result))))
            checks = [result for result in exercise.results if isinstance(result, Check)]
            blocks += derivation(checks[0].steps) if steps and checks else ()
        return (*blocks, document.Paragraph(line(self.summary(), ". ", _closing(self))))

    @classmethod
    def joint_page(cls, answers: Sequence[Self], *, steps: bool) -> Page:
        return tuple(block for sheet in answers for block in sheet.page(steps=steps))


def shortfalls(results: Iterable[Check | Refusal], *, tight: bool) -> set[str]:
    """The outcomes, for any value of the parameters, that keep these claims from holding."""
    links = (link for r in results for link in (r.links if isinstance(r, Check) else (r,)))
    cases = (case for link in links for case in (link.each_case if isinstance(link, Check) else (link,)))
    return {case.outcome for case in cases} - ({"right"} if tight else set(HOLDING))


def _closing(sheet: Verification) -> str:
    if sheet.counts["error"]:
        return "Not everything could be read."
    if sheet.holds:
        return "Every claim holds."
    is_strict = sheet.tight and sheet.counts["loose"]
    return "Not every claim holds; loose ones count as failures." if is_strict else "Not every claim holds."


def _row(result: Check | Refusal) -> Fact:
    if isinstance(result, Refusal):
        # The lines after the first repeat the text with a caret, which needs a fixed-width font.
        cause = quoted(result.message.partition("\n")[0])
        is_quoted = not result.claim or result.claim in cause.text
        detail = joined(": ", (None if is_quoted else quoted(result.claim), cause))
    else:
        is_plain = result.outcome == "right" and (
            (result.holds_from or 1) == 1 or result.statement.endswith(f" ≥ {result.holds_from}")
        )
        detail = joined("; ", (result.claim, None if is_plain else _why(result)))
    return Fact("", detail, _mark(result.outcome))
