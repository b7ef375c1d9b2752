"""A formula or a condition in several notations, which share one layout.

A formula is tidied first, unless it is to appear `as_typed`. A condition never is.

>>> from growthcheck.formula.tree import N, log, sqrt
>>> rate = sqrt(log(N)) / sqrt(N)
>>> print(python(rate), text(rate), ascii_text(rate), latex(rate), sep="    ")
sqrt(log(n))/sqrt(n)    √(log n / n)    sqrt(log(n)/n)    \\sqrt{\\frac{\\log n}{n}}
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from growthcheck.formula.conditions import Condition, Domain
from growthcheck.formula.notation.code import Ascii, Python
from growthcheck.formula.notation.signs import Letters
from growthcheck.formula.notation.tex import FlatLatex, Latex
from growthcheck.formula.notation.tidy import gathered, tidied
from growthcheck.formula.notation.unicode import Text
from growthcheck.formula.tree import Formula

_PYTHON, _ASCII, _TEXT, _LATEX, _FLAT = Python(), Ascii(), Text(), Latex(), FlatLatex()
_IN_N = Letters.of(Domain())
_LETTERS = ContextVar("what is known of the letters that are printed", default=_IN_N)


@contextmanager
def within(domain: Domain) -> Iterator[None]:
    """Let the printers use the signs of a domain's letters. Elsewhere only n and m count as positive."""
    token = _LETTERS.set(Letters.of(domain))
    try:
        yield
    finally:
        _LETTERS.reset(token)


def python(x: Formula | Condition, *, as_typed: bool = False) -> str:
    """SymPy's `str` syntax. Equal bases are gathered, and no more: SymPy would not undo the rest."""
    return _PYTHON.write(x if as_typed or isinstance(x, Condition) else gathered(x))


def text(x: Formula | Condition, *, as_typed: bool = False) -> str:
    """Textbook Unicode, which the formula language reads back."""
    return _TEXT.write(_shown(x, as_typed))


def ascii_text(f: Formula, *, as_typed: bool = False) -> str:
    """As tidy as `text`, for a console without Unicode."""
    return _ASCII.write(_shown(f, as_typed))


def latex(x: Formula | Condition, *, as_typed: bool = False, flat: bool = False) -> str:
    """LaTeX for math mode, in ASCII, needing amsmath alone. A `flat` one has slashes for fractions."""
    return (_FLAT if flat else _LATEX).write(_shown(x, as_typed))


def _shown(x: Formula | Condition, as_typed: bool) -> Formula | Condition:
    return x if as_typed or isinstance(x, Condition) else tidied(x, _LETTERS.get())
