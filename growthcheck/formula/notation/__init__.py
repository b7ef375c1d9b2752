"""A formula or a condition in three notations, which share one layout.

>>> from growthcheck.formula.tree import N, log, sqrt
>>> rate = sqrt(log(N)) / N**2
>>> print(python(rate), text(rate), latex(rate), sep="    ")
sqrt(log(n))/n**2    √(log n) / n²    \\frac{\\sqrt{\\log n}}{n^{2}}
"""

from growthcheck.formula.conditions import Condition
from growthcheck.formula.notation.code import Python
from growthcheck.formula.notation.tex import Latex
from growthcheck.formula.notation.unicode import Text
from growthcheck.formula.tree import Formula

_PYTHON, _TEXT, _LATEX = Python(), Text(), Latex()


def python(x: Formula | Condition) -> str:
    """SymPy's `str` syntax."""
    return _PYTHON.write(x)


def text(x: Formula | Condition) -> str:
    """Textbook Unicode, which the formula language reads back."""
    return _TEXT.write(x)


def latex(x: Formula | Condition) -> str:
    """LaTeX for math mode, in ASCII, needing amsmath alone."""
    return _LATEX.write(x)
