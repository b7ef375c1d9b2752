"""The calls that users make. Each reads its inputs and asks one question of the layers below."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from growthcheck import asymptotics
from growthcheck.answers.base import Answer, symbolic
from growthcheck.answers.formulas import Growth, Ranking, Relation
from growthcheck.answers.optima import Extremum
from growthcheck.answers.restating import in_own_letters
from growthcheck.answers.solutions import Solution
from growthcheck.checking.answers import Check, Verification
from growthcheck.errors import InputError
from growthcheck.formula.conditions import Domain
from growthcheck.formula.prose import Given
from growthcheck.formula.tree import Formula
from growthcheck.language import problems
from growthcheck.language.names import read_formulas, read_plain
from growthcheck.language.reader import symbols_in
from growthcheck.srm.answers.balance import Balance
from growthcheck.srm.answers.bound import Bound
from growthcheck.srm.answers.report import Report
from growthcheck.srm.answers.sample_size import SampleSize
from growthcheck.srm.answers.solution import ScheduleSolution
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.questions import analysis, best_at, best_model, evaluation, least_size
from growthcheck.srm.reading import read_approximation_error, read_inputs

if TYPE_CHECKING:
    from fractions import Fraction

    import sympy
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from growthcheck.checking.setting import Setting
    from growthcheck.grading.gradebook import Gradebook
    from growthcheck.grading.homework import Homework

Input: TypeAlias = "str | int | float | Fraction | sympy.Basic"
Lets: TypeAlias = "Mapping[Any, Input] | None"  # Names or SymPy symbols; a key type is invariant.
Assumptions: TypeAlias = "str | sympy.Basic | Sequence[str | sympy.Basic] | None"
Letters: TypeAlias = "str | sympy.Symbol | Sequence[str | sympy.Symbol] | None"
Keyword: TypeAlias = "Input | Lets | Assumptions"
Span: TypeAlias = "tuple[float, float] | None"
Var: TypeAlias = "str | sympy.Symbol | None"
A = TypeVar("A", bound=Answer)
MOST_TERMS = 20
_GIVE_VALUES = "give formulas in place of the free letters"


class Schedule:
    """M models of K predictors each, a failure probability delta and a comparator m, as formulas in n.

    Without `m` every answer is about the worst model. `weights` replace the equal shares 1/M, and one of
    `vc`, `rademacher`, `log_cover` and `deviation` may replace `K`. `let` names sequences or fixes
    parameters, `free` names letters that stand for any sequence, and `assume` restricts both kinds. M, K,
    delta and m may each be given as "free".

    >>> schedule = Schedule(M="n", K="2^m", delta="1/n", m="floor(sqrt n)")
    >>> schedule.analyze().numerator.leading
    sqrt(n)*log(2)
    >>> schedule.replace(m="n").analyze().vanishes
    <Verdict.NO: 'no'>
    """

    __slots__ = ("_inputs", "_keywords")

    def __init__(self, **inputs: Keyword) -> None:
        self._inputs = read_inputs(**inputs)
        self._keywords = {name: _copied(value) for name, value in inputs.items() if value is not None}

    @property
    def inputs(self) -> Inputs:
        """The inputs as they were read."""
        return self._inputs

    def replace(self, **changes: Keyword) -> Schedule:
        """A schedule with some inputs changed. None removes one."""
        return Schedule(**self._keywords | changes)

    def analyze(self) -> Report:
        """Whether the remainder vanishes and confidence tends to one, and at what rate."""
        return in_own_letters(self._inputs.domain, lambda: analysis.analyze(self._inputs))

    def at(self, n: Input) -> Bound:
        """The bound at one sample size, in certified decimals."""
        self._inputs.refuse_free("at", f"{_GIVE_VALUES}, or use solve with n to find the values that will do")
        return evaluation.at(self._inputs, n)

    def sample_size(self, eps: Input) -> SampleSize:
        """The least n0 from which on the remainder stays at most eps."""
        self._inputs.refuse_free("sample_size", f"{_GIVE_VALUES}, or solve 'remainder <= eps' for n")
        return in_own_letters(self._inputs.domain, lambda: least_size.sample_size(self._inputs, eps))

    def balance(self, approx: Input, n: Input | None = None) -> Balance:
        """The comparator that minimises approx(m) + 2t, and its excess risk; with `n`, in numbers as well."""
        error, domain = read_approximation_error(self._inputs, approx)
        if n is not None:
            replace(self._inputs, domain=domain).refuse_free("balance at one n", _GIVE_VALUES)
        at = None if n is None else best_at.best_at(self._inputs, error, n)
        found = in_own_letters(domain, lambda: best_model.balance(self._inputs, error, domain))
        return replace(found, at=at)

    def check(self, claim: str, *, key: str | None = None) -> Check:
        """Whether a claim such as "remainder = O(n^(-1/3))" holds, or each link of a whole derivation.

        With a `key` the claim is a student's answer, which may be bare, and `earns` says if it earns the key.
        """
        from growthcheck.checking.setting import Setting

        return _checked(Setting.of(self._inputs), claim, key)

    def solve(self, statement: Input, unknown: Input, n: Input | None = None) -> Solution:
        """Where a statement such as "remainder <= 0.1" holds, at the sample size `n` if that is given.

        The unknown is n, m, a letter, or an input that is given as "free".
        """
        from growthcheck.checking import equations
        from growthcheck.srm.questions import solving

        typed, said, span, domain = equations.read_equation(self._inputs, statement, unknown)
        if n is not None and span.name == "n":
            raise InputError("n is the unknown, and cannot be given as well")
        size = None if n is None else evaluation.read_number(self._inputs, n, "n")
        found = in_own_letters(
            domain,
            lambda: solving.solve(self._inputs, said.left, said.relation, said.right, span, size, domain),
        )
        given = self._inputs.given + ((Given("n", "=", size),) if size else ())
        return ScheduleSolution.beside(given, found.of(typed, span))

    def plot(self, *, eps: Input | None = None, n: Span = None, ax: Axes | None = None) -> Figure:
        """The remainder over a range of n, with the sample size for `eps`; with parameters, the phases."""
        if self._inputs.domain.parameters and eps is None and n is None:
            return self.plot_phases(ax=ax)
        return plot(self, eps=eps, n=n, ax=ax)

    def plot_shares(self, *, n: Span = None, ax: Axes | None = None) -> Figure:
        """The shares of M, K and δ in the numerator, over a range of n."""
        from growthcheck.plots import curves

        return curves.shares(_drawable(self), n, ax)

    def plot_phases(
        self, *, ranges: Mapping[str, tuple[float, float]] | None = None, ax: Axes | None = None
    ) -> Figure:
        """The regions of one or two parameters, each with its rate. `ranges` maps a name to its axis."""
        from growthcheck.plots import phases

        _drawable(self)
        return phases.phases(self.analyze(), ranges or {}, ax)

    def plot_balance(self, approx: Input, *, n: Input = 10_000, ax: Axes | None = None) -> Figure:
        """The approximation error, the remainder and their sum against m, at one sample size."""
        from growthcheck.plots import tradeoff

        _drawable(self)
        return tradeoff.tradeoff(self.balance(approx), n, ax)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Schedule) and self._inputs == other._inputs

    def __hash__(self) -> int:
        return hash(self._inputs)

    def __repr__(self) -> str:
        return f"Schedule({', '.join(f'{name}={value!r}' for name, value in self._keywords.items())})"


def _drawable(schedule: Schedule) -> Inputs:
    schedule.inputs.refuse_free("a plot", f"{_GIVE_VALUES}, or use analyze for the rate in them")
    return schedule.inputs


def _copied(value: Keyword) -> Keyword:
    """A value that the caller's later changes cannot reach."""
    return dict(value) if isinstance(value, Mapping) else list(value) if isinstance(value, list) else value


def analyze(**inputs: Keyword) -> Report:
    """`Schedule(**inputs).analyze()`.

    >>> analyze(M="ceil(exp(n^(1/3)))", K="<= 5", delta="n^-2").remainder.leading
    sqrt(2)/n**(1/3)
    """
    return Schedule(**inputs).analyze()


def _asked(
    question: Callable[[list[Formula], Domain], A],
    formulas: Sequence[Formula],
    given: tuple[Given, ...],
    domain: Domain,
) -> A:
    """The answer to a question about bare formulas, which is put to the engine in n."""
    inward = domain.variable.inward
    answer = in_own_letters(
        domain, lambda: question([inward(f) for f in formulas], domain.translated(inward))
    )
    return replace(answer, given=given)


def order(
    f: Input,
    *,
    terms: int | None = None,
    var: Var = None,
    let: Lets = None,
    assume: Assumptions = None,
    free: Letters = None,
) -> Growth:
    """How a formula grows as n tends to infinity, or in another variable: `var="k"`, `var="eps -> 0"`.

    With `terms`, the answer also has an `expansion` of that many terms.

    >>> order("binomial(2n, n) / 4^n").leading
    1/(sqrt(pi)*sqrt(n))
    >>> order("1 - cos(x)", var="x -> 0").leading
    x**2/2
    """
    if terms is not None and (type(terms) is not int or not 1 <= terms <= MOST_TERMS):
        raise InputError(f"terms must be a whole number from 1 to {MOST_TERMS}")
    read = read_formulas([f], let, assume, var, free)
    return _asked(lambda fs, domain: asymptotics.order(fs[0], domain, terms), *read)


def compare(
    f: Input, g: Input, *, var: Var = None, let: Lets = None, assume: Assumptions = None, free: Letters = None
) -> Relation:
    """How f compares with g.

    >>> compare("n^log(n)", "2^sqrt(n)").relation
    'o'
    """
    read = read_formulas([f, g], let, assume, var, free)
    return _asked(lambda fs, domain: asymptotics.compare(fs[0], fs[1], domain), *read)


def rank(
    *formulas: Input, var: Var = None, let: Lets = None, assume: Assumptions = None, free: Letters = None
) -> Ranking:
    """Formulas in classes of equal growth, slowest first.

    >>> rank("n!", "n log n", "log(n!)").to_dict()["classes"]
    [['n*log(n)', 'log(factorial(n))'], ['factorial(n)']]
    """
    if len(formulas) < 2:
        raise InputError(
            "rank takes two or more formulas, as in rank(f, g, h); for the growth of one, use order"
        )
    resolved, given, domain = read_formulas(formulas, let, assume, var, free)
    if domain.free:
        raise InputError(
            f"formulas with free letters ({', '.join(domain.free)}) have no one ranking; "
            f"compare them two at a time, or {_GIVE_VALUES}"
        )
    labels = [domain.variable.shielded(g.formula) for g in given[: len(resolved)]]
    return _asked(lambda fs, inner: asymptotics.rank(fs, labels, inner), resolved, given, domain)


def minimize(
    f: Input,
    over: Letters,
    *,
    var: Var = None,
    let: Lets = None,
    assume: Assumptions = None,
    free: Letters = None,
) -> Extremum:
    """The least value of a formula, and where it is taken.

    `over` is a range or a list of up to three: "h" for the positive reals, "0 < h <= 1/n", or "k in 1..n".
    """
    return _optimised(-1, problems.read_objective(f, over, let, assume, var, free))


def maximize(
    f: Input,
    over: Letters,
    *,
    var: Var = None,
    let: Lets = None,
    assume: Assumptions = None,
    free: Letters = None,
) -> Extremum:
    """The greatest value of a formula, and where it is taken. `over` is as in `minimize`."""
    return _optimised(1, problems.read_objective(f, over, let, assume, var, free))


def _optimised(sense: int, problem: problems.Problem) -> Extremum:
    formulas, spans, given, domain = problem
    inner = [span.translated(domain.variable.inward) for span in spans]
    found = _asked(
        lambda fs, within: asymptotics.optimise(fs[0], inner, sense, within), formulas, given, domain
    )
    return found.over(spans)


def solve(
    statement: Input,
    unknown: Input,
    *,
    var: Var = None,
    let: Lets = None,
    assume: Assumptions = None,
    free: Letters = None,
) -> Solution:
    """Where an equation or inequality holds: in certified numbers, or else as the growth of its solution.

    The unknown is a letter or a range, as in `minimize`.
    """
    from growthcheck.srm.questions import solving

    typed, (sides, (span,), given, domain) = problems.read_equation(
        statement, unknown, let, assume, var, free
    )
    inner = span.translated(domain.variable.inward)
    found = _asked(
        lambda fs, within: solving.solve_bare(fs[0], typed.relation, fs[1], inner, within),
        sides,
        given,
        domain,
    )
    return found.of(typed, span)


def check(
    claim: str,
    *,
    key: str | None = None,
    var: Var = None,
    let: Lets = None,
    assume: Assumptions = None,
    free: Letters = None,
) -> Check:
    """Whether a statement holds, or each link of a whole derivation.

    >>> check("log(n!) <= n log n = O(n)").first_bad
    2
    >>> check("3^n > n^3").holds_from
    4
    """
    from growthcheck.checking.setting import Setting

    return _checked(Setting.bare(let, assume, var, free), claim, key)


def _checked(setting: Setting, claim: str, key: str | None) -> Check:
    if key is None:
        from growthcheck.checking import derivations

        return derivations.check(setting, claim)
    from growthcheck.grading import keys, marking

    return marking.marked([keys.Key.of(setting, key)], claim)[0]


def sheet(
    file: str | os.PathLike[str],
    *,
    key: bool = False,
    let: Lets = None,
    assume: Assumptions = None,
    free: Letters = None,
) -> Homework:
    """The hand-out for a file of exercises, or its key with the proofs. The names hold in every exercise."""
    from growthcheck.grading.homework import Homework

    return Homework.read(str(file), with_key=key, let=let, assume=assume, free=free)


def grade(
    file: str | os.PathLike[str],
    answers: str | os.PathLike[str],
    *,
    let: Lets = None,
    assume: Assumptions = None,
    free: Letters = None,
) -> Gradebook:
    """The grades of a class, from a file of exercises and a CSV file with a row for each student."""
    from growthcheck.grading import gradebook

    return gradebook.grade(str(file), str(answers), let=let, assume=assume, free=free)


def verify(*files: str | os.PathLike[str], tight: bool = False) -> Verification:
    """Whether the claims in exercise files hold. With `tight`, a loose claim does not."""
    from growthcheck.checking import sheets

    return sheets.verify(sheets.read_sheets(files), tight=tight)


def plot(
    *schedules: Schedule,
    labels: Sequence[str] | None = None,
    eps: Input | None = None,
    n: Span = None,
    ax: Axes | None = None,
) -> Figure:
    """The remainders of several schedules in one plot, named by what differs unless labelled."""
    if not schedules or not all(isinstance(schedule, Schedule) for schedule in schedules):
        raise InputError("plot takes one or more schedules, as in plot(first, second)")
    if labels is not None and (isinstance(labels, str) or len(labels) != len(schedules)):
        raise InputError(f"labels must be a list of {len(schedules)}, one for each schedule")
    from growthcheck.plots import curves

    return curves.remainders(list(map(_drawable, schedules)), labels, eps, n, ax)


def parse(text: Input) -> Any:
    """A formula as a SymPy expression.

    >>> parse("3 m log n")
    3*m*log(n)
    """
    return symbolic(read_plain(text), Domain(symbols=tuple(symbols_in(text).items())), as_typed=True)
