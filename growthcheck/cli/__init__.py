"""The command line: options in, one call, print. The engine is loaded only once a command runs."""

from __future__ import annotations

import glob
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

import growthcheck as gc
from growthcheck.cli import options
from growthcheck.cli.process import Program, Status, fail, hyphenated, show

if TYPE_CHECKING:
    from matplotlib.figure import Figure

T = TypeVar("T")
_LONG_SHEET = 50
_DERIVATIONS = (".txt", ".tex", ".md")
_SETTINGS = {
    "help_option_names": ["-h", "--help"],
    "max_content_width": 100,
    "token_normalize_func": hyphenated,
}


@click.group(cls=Program, context_settings=_SETTINGS)
@click.version_option(gc.__version__, message="growthcheck %(version)s")
def main() -> None:
    """Does the remainder of structural risk minimisation vanish, and at what rate?

    Among M models of K predictors each, the selected predictor's risk exceeds the best in model m by at
    most the remainder 2t, where t = sqrt(log(2MK/delta) / 2n), with probability at least 1 - delta. Give M,
    K and delta as formulas in n: plain text, LaTeX or Unicode, in single quotes (in cmd.exe, double).

    \b
    Examples:
      growthcheck analyze -M 'ceil(exp(n^(1/3)))' -K '<= 5' -d 'n^-2'
      growthcheck sample-size 0.1 -M 'n^2' -K '<= n^3' -d '1/n'
      growthcheck order 'log binomial(2n, n)'

    Exit status: 0 answered, 1 a claim does not hold, 2 bad input, 3 a main answer is unknown.
    """


def _answer(
    answers: Sequence[gc.Answer],
    format: str,
    steps: bool = False,
    plot: Path | None = None,
    figure: Callable[[], Figure] | None = None,
) -> None:
    """Print before drawing, so that a picture which fails does not cost the answer."""
    show(answers, format, steps)
    if plot and figure:
        # A file needs no backend, and Matplotlib fails to load on one that it lacks, such as Jupyter's.
        os.environ.pop("MPLBACKEND", None)
        try:
            figure().savefig(plot, dpi=150)
        except (ImportError, gc.InputError) as error:
            raise gc.InputError(f"--plot: {error}") from None
        except OSError as error:
            raise gc.InputError(f"--plot: cannot write {plot}: {error.strerror}") from None
    if any(answer.is_unknown for answer in answers):
        click.get_current_context().exit(Status.UNKNOWN)


@main.command()
@options.schedule
@options.format
@options.steps
@options.plot("the remainder, or with parameters the phase diagram")
def analyze(format: str, steps: bool, plot: Path | None, **inputs: Any) -> None:
    """Whether the remainder vanishes, and at what rate.

    Also whether confidence tends to one, and what drives the bound. An input may be a bound ('<= n^3'), hold
    O-terms ('2^O(m)') or hold parameters.

    \b
    Examples:
      growthcheck analyze -M n -K '<= exp(3 m log n)' -m 'floor(sqrt n)' -d 'n^-2'
      growthcheck analyze -M 'floor(exp(n/4))' -K 1 -d 0.05 --steps
      growthcheck analyze -M 'exp(n^a)' -K 'n^m' -m 'floor(n^b)' -d '1/n'
      growthcheck analyze --weights '2^-m' --vc 'm + 1' -m 'log n' -d fixed
    """
    schedule = gc.Schedule(**inputs)
    _answer([schedule.analyze()], format, steps, plot=plot, figure=schedule.plot)


@main.command()
@click.argument("sizes", metavar="N...", nargs=-1, required=True)
@options.schedule
@options.format
@options.plot("the shares of M, K and delta in the numerator")
def at(sizes: tuple[str, ...], format: str, plot: Path | None, **inputs: Any) -> None:
    """The bound at each sample size N, in certified decimals.

    \b
    Example:
      growthcheck at 100 1e4 1e12 -M 'floor(exp(n/4))' -K 1 -d 0.05
    """
    schedule = gc.Schedule(**inputs)
    bounds = [schedule.at(n) for n in sizes]
    first, last = min(bound.n for bound in bounds), max(bound.n for bound in bounds)
    span = (first, last) if first < last else None
    _answer(bounds, format, plot=plot, figure=lambda: schedule.plot_shares(n=span))


@main.command("sample-size")
@click.argument("eps")
@options.schedule
@options.format
@options.plot("the remainder, with the sample size")
def sample_size(eps: str, format: str, plot: Path | None, **inputs: Any) -> None:
    """From which n on the remainder stays at most EPS, proved.

    \b
    Example:
      growthcheck sample-size 0.1 -M n -K '<= exp(3 m log n)' -m 'floor(sqrt n)' -d 'n^-2'
    """
    schedule = gc.Schedule(**inputs)
    _answer([schedule.sample_size(eps)], format, plot=plot, figure=lambda: schedule.plot(eps=eps))


@main.command()
@click.argument("approx")
@options.single("--at", metavar="N", help="Also the best whole m at this sample size, in certified numbers.")
@options.schedule
@options.format
@options.steps
@options.plot("both errors against m")
@click.option("--plot-at", metavar="N", default="10000", show_default=True, help="The sample size to draw.")
def balance(
    approx: str, at: str | None, format: str, steps: bool, plot: Path | None, plot_at: str, **inputs: Any
) -> None:
    """The best comparator, if model m has the error APPROX.

    That is the m which minimises APPROX + 2t. The answer gives its order, the excess risk that it leaves, and
    how fast m may grow at all while the remainder still vanishes.

    \b
    Example:
      growthcheck balance 'm^-s' -M n -K '2^m' -d '1/n'
    """
    schedule = gc.Schedule(**inputs)
    best = schedule.balance(approx, n=at)
    _answer([best], format, steps, plot=plot, figure=lambda: schedule.plot_balance(approx, n=plot_at))


@main.command()
@click.argument("files", metavar="[FILE]...", nargs=-1, type=click.Path(readable=False))
@click.option("--claim", "claims", metavar="TEXT", multiple=True, help="A claim or a derivation. Repeatable.")
@click.option("--tight", is_flag=True, help="Fail a true O or Omega that is not sharp.")
@click.option("--hints", is_flag=True, help="Name the bad links and the slips, but not the true answer.")
@options.schedule
@options.var
@options.format
@options.steps
def verify(
    files: tuple[str, ...],
    claims: tuple[str, ...],
    tight: bool,
    hints: bool,
    var: str | None,
    format: str,
    steps: bool,
    **inputs: Any,
) -> None:
    """Check claims and derivations link by link, or files of exercises.

    A link is two formulas and a relation, as in 'f <= g for all n >= 3', 'f = O(g)', 'f ~ g' or 'f -> 0'.
    With a schedule it may name M, K, delta, the numerator L, the penalty t, the remainder and the confidence.
    The text comes from --claim, from a FILE.txt, .tex or .md, or from standard input. A FILE.toml holds
    exercises.

    \b
    Examples:
      growthcheck verify -M 'n^2' -K '<= n^3' -d '1/n' --claim 'L <= log(2 n^6) = O(log n)'
      growthcheck verify --claim '3^n > n^3 for all n >= 4'
      growthcheck verify examples/basics.toml
    """
    from growthcheck.checking import derivations
    from growthcheck.checking.answers import shortfalls
    from growthcheck.checking.setting import Setting

    if hints and steps:
        raise gc.InputError("--steps gives the answer, which --hints keeps back; give one of them")
    has_options = bool(claims) or any(value is not None for value in (var, *inputs.values()))
    if any(_is_sheet(file, has_options=has_options) for file in files):
        if has_options or not all(_is_sheet(file, has_options=False) for file in files):
            raise gc.InputError(
                "a file of exercises holds its own schedules and claims; give either files, or --claim"
            )
        sheet = _verified(files, tight)
        show([sheet.as_hints() if hints else sheet], format, steps)
        failing = shortfalls(sheet.results, tight=tight)
    else:
        setting = Setting.given_by(inputs, var)
        checks = derivations.check_each(setting, _texts(files, claims))
        show([check.as_hints() for check in checks] if hints else checks, format, steps)
        failing = shortfalls(checks, tight=tight)
    click.get_current_context().exit(_status(failing))


def _is_sheet(file: str, *, has_options: bool) -> bool:
    """A file of any other name holds exercises, unless the command gives what those would."""
    suffix = Path(file).suffix.lower()
    return suffix == ".toml" or not (has_options or file == "-" or suffix in _DERIVATIONS)


def _texts(files: Sequence[str], claims: Sequence[str]) -> list[str]:
    from growthcheck.checking.sheets import read_derivation

    if files or claims:
        return [*(read_derivation(file) for pattern in files for file in _matching(pattern)), *claims]
    text = "" if sys.stdin is None or sys.stdin.isatty() else read_derivation("-")
    if not text.strip():
        raise gc.InputError("nothing to verify: give --claim, a file, or a text on standard input")
    return [text]


def _verified(files: Sequence[str], tight: bool) -> gc.Verification:
    from growthcheck.checking import sheets

    entries = sheets.read_sheets([file for pattern in files for file in _matching(pattern)])
    hidden = len(entries) < _LONG_SHEET or not sys.stderr.isatty()
    with click.progressbar(entries, label="Verifying", file=sys.stderr, hidden=hidden) as progress:
        return sheets.verify(progress, tight=tight)


def _matching(pattern: str) -> list[str]:
    """The file of that name, or else those that match it: the shells of Windows expand no pattern."""
    if os.path.exists(pattern):
        return [pattern]
    return sorted(glob.glob(os.path.expanduser(pattern), recursive=True)) or [pattern]


def _status(failing: set[str]) -> Status:
    if "error" in failing:
        return Status.BAD_INPUT
    if failing - {"unknown"}:
        return Status.DOES_NOT_HOLD
    return Status.UNKNOWN if failing else Status.ANSWERED


@main.command()
@click.argument("file", metavar="FILE.toml", type=click.Path(readable=False))
@click.option("--key", is_flag=True, help="Add the claims and their proofs.")
@options.names
@options.format
def sheet(file: str, key: bool, format: str, **names: Any) -> None:
    """The hand-out for a file of exercises, or its key.

    \b
    Examples:
      growthcheck sheet examples/homework.toml --format latex
      growthcheck sheet examples/homework.toml --key
    """
    with _key_verified():
        show([gc.sheet(file, key=key, **names)], format)


@main.command()
@click.argument("file", metavar="FILE.toml", type=click.Path(readable=False))
@click.argument("answers", metavar="ANSWERS.csv", type=click.Path(readable=False))
@click.option(
    "--feedback", metavar="DIR", type=click.Path(path_type=Path), help="A new folder for a page per student."
)
@options.names
def grade(file: str, answers: str, feedback: Path | None, **names: Any) -> None:
    """Grade a class: the gradebook as CSV, and a summary on standard error.

    The answers have a row for each student, and a column for each exercise, headed by its name or its number.
    What cannot be read or decided scores 0, and is listed under review.

    \b
    Example:
      growthcheck grade examples/homework.toml examples/answers.csv
    """
    from growthcheck.grading import gradebook
    from growthcheck.grading.feedback import require_room, write_pages

    if feedback:
        require_room(feedback)
    with _key_verified():
        book = gradebook.grade(file, answers, _with_progress, **names)
    # As bytes, so that no name is lost to the encoding of a console.
    click.echo(book.to_csv().encode(), nl=False)
    show([book], "text", stream=sys.stderr)
    if feedback:
        write_pages(book, feedback)


@contextmanager
def _key_verified() -> Iterator[None]:
    """A key that does not hold ends the command with the status that verify would give."""
    from growthcheck.grading.keys import UnprovedKey

    try:
        yield
    except UnprovedKey as error:
        fail(str(error), _status(error.failing))


def _with_progress(rows: Sequence[T]) -> Iterator[T]:
    with click.progressbar(
        rows, label="Grading", file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as progress:
        yield from progress


@main.command()
@click.argument("formula")
@click.option(
    "--terms", type=int, metavar="K", help="Add an expansion of K terms, with the order of the rest."
)
@options.var
@options.names
@options.format
@options.steps
def order(formula: str, format: str, steps: bool, **names: Any) -> None:
    """How any formula in n grows.

    \b
    Examples:
      growthcheck order 'binomial(2n, n) / 4^n' --steps
      growthcheck order 'log(n!)' --terms 3
      growthcheck order '-log(1 - n^-a)' --assume 'a < 1'
    """
    _answer([gc.order(formula, **names)], format, steps)


@main.command()
@click.argument("formulas", metavar="F G...", nargs=-1, required=True)
@options.var
@options.names
@options.format
@options.steps
def compare(formulas: tuple[str, ...], format: str, steps: bool, **names: Any) -> None:
    """How two formulas compare, or how three or more rank.

    \b
    Examples:
      growthcheck compare 'n^log(n)' '2^sqrt(n)'
      growthcheck compare 'n!' 'n log n' '2^n' 'log(n!)' 'n^n'
    """
    if len(formulas) < 2:
        raise gc.InputError("compare needs at least two formulas; for the growth of one, use order")
    question = gc.compare if len(formulas) == 2 else gc.rank
    _answer([question(*formulas, **names)], format, steps)


@main.command()
@click.argument("formula")
@options.over
@options.var
@options.names
@options.format
@options.steps
def minimize(formula: str, format: str, steps: bool, **names: Any) -> None:
    """The least value of a formula, and where it is taken.

    \b
    Examples:
      growthcheck minimize 'h^(2s) + log(n)/(n h^d)' --over h
      growthcheck minimize '(k/n)^2 + 1/k' --over 'k in 1..n'
    """
    _answer([gc.minimize(formula, **names)], format, steps)


@main.command()
@click.argument("formula")
@options.over
@options.var
@options.names
@options.format
@options.steps
def maximize(formula: str, format: str, steps: bool, **names: Any) -> None:
    """The greatest value of a formula, and where it is taken.

    \b
    Example:
      growthcheck maximize 'min(n g, log(n)/g)' --over '0 < g <= 1'
    """
    _answer([gc.maximize(formula, **names)], format, steps)


@main.command()
@click.argument("statement")
@options.single(
    "--for", "unknown", metavar="X", required=True, help="The unknown: x, '0 < x <= 1', 'k in 1..n'."
)
@options.single("--at", metavar="N", help="With a schedule: the sample size.")
@options.schedule
@options.var
@options.format
@options.steps
def solve(
    statement: str, unknown: str, at: str | None, var: str | None, format: str, steps: bool, **inputs: Any
) -> None:
    """Where an equation or inequality holds.

    In numbers the answer is certified, and otherwise it is the growth of the solution. With a schedule the
    statement may name its quantities, and the unknown is n, m, a letter or an input given as 'free'.

    \b
    Examples:
      growthcheck solve 'x log x = n' --for x
      growthcheck solve 'remainder <= 0.1' --for m --at 1e5 -M 10000 -K 'binomial(10000, m)' -d 0.05
      growthcheck solve 'penalty <= 0.05' --for delta --at 5000 -M 10 -K 100 -d free
    """
    names = {name: inputs.pop(name) for name in ("let", "assume", "free")}
    if all(value is None for value in inputs.values()):
        if at is not None:
            raise gc.InputError("--at is the sample size of a schedule; without one, write the number for n")
        found = gc.solve(statement, unknown, var=var, **names)
    elif var is not None:
        raise gc.InputError("--var cannot go with a schedule, whose variable is n")
    else:
        found = gc.Schedule(**inputs, **names).solve(statement, unknown, n=at)
    _answer([found], format, steps)
