"""What all answers share: verdicts, cases, and the way to plain data and to each format."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from growthcheck.answers.echo import derivation, echo, equation
from growthcheck.answers.letters import own_letter, taken_letters
from growthcheck.formula.conditions import ALWAYS, Condition, Domain, GrowthCondition
from growthcheck.formula.notation import python, within
from growthcheck.formula.notation.tidy import gathered
from growthcheck.formula.prose import Given, Sentence, Step
from growthcheck.formula.tree import Formula, symbol
from growthcheck.formula.variables import SAMPLE_SIZE
from growthcheck.present import latex, markdown
from growthcheck.present.document import Fact, Facts, Heading, Line, Page, Paragraph, line, page
from growthcheck.present.text import WIDTH, Console

if TYPE_CHECKING:
    import sympy

_LONGEST_SUMMARY = 140


class Verdict(StrEnum):
    """`yes` and `no` are proved for every sequence that the inputs allow. Only they have a truth value."""

    YES = "yes"
    NO = "no"
    INCONCLUSIVE = "inconclusive"
    DEPENDS = "depends"
    UNKNOWN = "unknown"

    def __bool__(self) -> bool:
        if self is Verdict.YES or self is Verdict.NO:
            return self is Verdict.YES
        raise TypeError(f"the verdict is '{self.value}', which is neither true nor false")


def symbolic(value: Formula | Condition | str | None, domain: Domain, *, as_typed: bool = False) -> Any:
    """A formula or condition as SymPy's, in the domain's symbols; a word or None as it is."""
    if value is None or isinstance(value, str):
        return value
    # Importing SymPy takes longer than any command, and no command needs it.
    from growthcheck.formula.symbolic import to_sympy

    return to_sympy(value if as_typed or isinstance(value, Condition) else gathered(value), domain)


def plain(value: Any) -> Any:
    """A value as JSON holds it: formulas in SymPy's syntax, verdicts as words."""
    match value:
        case Formula() | Condition():
            return python(value)
        case Verdict() | Sentence():
            return str(value)
        case GrowthCondition():
            return {"left": python(value.left), "relation": value.relation, "right": python(value.right)}
        case Answer():
            return value.to_dict()
        case tuple() | list():
            return [plain(item) for item in value]
        case dict():
            return {key: plain(item) for key, item in value.items()}
    return value


@dataclass(frozen=True, kw_only=True, repr=False)
class Answer:
    """An immutable answer. With parameters it has `cases`, each valid in its own `region`.

    A kind of answer adds its data, and defines `fields`, `summary` and `page`.
    """

    given: tuple[Given, ...] = field(default=(), compare=False)
    domain: Domain = field(default=Domain(), compare=False)
    cases: tuple[Self, ...] = ()
    region: Condition | None = None
    valid_region: Condition = ALWAYS
    derive: Callable[[], tuple[Step, ...]] | None = field(default=None, compare=False)

    @property
    def when(self) -> sympy.logic.boolalg.Boolean | None:
        """For a case: the parameter values that it covers."""
        return symbolic(self.region, self.domain)  # type: ignore[no-any-return]

    @property
    def requires(self) -> sympy.logic.boolalg.Boolean:
        """The parameter values for which the inputs are valid."""
        return symbolic(self.valid_region, self.domain)  # type: ignore[no-any-return]

    @property
    def inputs(self) -> dict[str, str]:
        """Each input as it was read."""
        return {
            g.name: f"{g.relation} {python(g.formula, as_typed=True)}".removeprefix("= ") for g in self.given
        }

    @property
    def steps(self) -> tuple[Step, ...]:
        """The derivation, worked out on request."""
        return self.derive() if self.derive else ()

    @property
    def each_case(self) -> tuple[Self, ...]:
        """The cases, or else the answer itself."""
        return self.cases or (self,)

    @property
    def is_split(self) -> bool:
        """Whether it takes a table to show the cases."""
        return len(self.cases) > 1

    @property
    def is_unknown(self) -> bool:
        """Whether the main answer could not be decided, in any case."""
        return False

    def completed(self, given: tuple[Given, ...], derive: Callable[[Self], tuple[Step, ...]]) -> Self:
        """The answer and each case with their inputs, and the way to its derivation."""
        answer = replace(self, given=given, cases=tuple(replace(case, given=given) for case in self.cases))
        return replace(answer, derive=partial(derive, answer))

    def letter(self, usual: str) -> Formula:
        """What this answer calls a quantity of its own, such as the penalty t."""
        return own_letter(usual, taken_letters(self.given, self.domain))

    def fields(self) -> dict[str, Any]:
        """The answer's own fields, under the names that `to_dict` gives them."""
        raise NotImplementedError

    def summary(self) -> Line:
        """The answer in one line."""
        raise NotImplementedError

    def page(self) -> Page:
        """The answer in full, without the echo of its inputs."""
        raise NotImplementedError

    @classmethod
    def joint_page(cls, answers: Sequence[Self], *, steps: bool) -> Page:
        """Several answers about the same inputs, and with `steps` their derivation."""
        blocks = tuple(block for answer in answers for block in answer.page())
        return blocks + derivation(answers[0].steps) if steps else blocks

    def problem(self) -> Line:
        """The question in words, for a page that is read away from the command that made it."""
        return ()

    def asked(self) -> tuple[Fact, ...]:
        """What the echo says of the question, beyond its inputs."""
        return ()

    @staticmethod
    def as_read(given: Given, taken: frozenset[str]) -> Line:
        """One input in the echo, under a letter that is not among the user's."""
        return line(equation(given.name, given))

    def to_dict(self) -> dict[str, Any]:
        """The answer as plain data, which is what `--format json` prints."""
        data = self.fields()
        if self.region is not None:
            data = {"when": self.region, **data}
        elif self.domain.parameters:
            data |= {"requires": self.valid_region, "cases": self.cases}
        if self.region is None and (variable := self.domain.variable) != SAMPLE_SIZE:
            data["variable"] = f"{python(symbol(variable.name))} -> {'oo' if variable.is_whole else 0}"
        return {key: plain(value) for key, value in data.items()}

    def to_text(self, *, steps: bool = False, width: int = WIDTH) -> str:
        """The answer as the command line prints it in `width` columns, and with `steps` its derivation."""
        return render([self], "text", steps=steps, console=Console(width=width))

    def to_markdown(self, *, steps: bool = False) -> str:
        """The answer as Markdown, with the mathematics between dollar signs."""
        return render([self], "markdown", steps=steps)

    def to_latex(self, *, steps: bool = False) -> str:
        """The answer as LaTeX, to paste into a document that loads amsmath."""
        return render([self], "latex", steps=steps)

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        with within(self.domain):
            summary = textwrap.shorten(Console().line(self.summary()), _LONGEST_SUMMARY, placeholder=" …")
        return f"<{type(self).__name__}: {summary}>"

    def _repr_markdown_(self) -> str:
        # In a notebook the inputs stand in the cell just above, so the verdicts lead.
        blocks = page(*self.page(), self.echo())
        with within(self.domain):
            return markdown.notebook_page(blocks)

    def echo(self) -> Facts | None:
        """The inputs as they were read, with the role of each letter."""
        taken = taken_letters(self.given, self.domain)
        inputs = (self.as_read(g, taken) for g in self.given)
        return echo(inputs, self.asked(), self.domain, self.valid_region, self.region)


def render(
    answers: Sequence[Answer], format: str, *, steps: bool = False, console: Console | None = None
) -> str:
    """Answers of one kind, about the same inputs, as text, markdown or latex."""
    first = answers[0]
    setters = {"text": (console or Console()).page, "markdown": markdown.page, "latex": latex.page}
    question = page(first.echo())
    if format == "latex" and (problem := first.problem()):
        question = page(Heading(line("Problem")), Paragraph(problem), *question, Heading(line("Answer")))
    blocks = question + first.joint_page(answers, steps=steps)
    with within(first.domain):
        return setters[format](blocks)


def data(answer: Answer, *, steps: bool = False) -> dict[str, Any]:
    """What JSON holds of an answer."""
    if not steps:
        return answer.to_dict()
    chains = [{"rule": s.rule, "chain": s.chain, "from": s.since, "when": s.region} for s in answer.steps]
    return answer.to_dict() | {"steps": plain(chains)}
