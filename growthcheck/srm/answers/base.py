"""What the answers about a schedule share: their inputs go by the letters of the theory."""

from growthcheck.answers.base import Answer
from growthcheck.answers.echo import equation
from growthcheck.formula.prose import Given
from growthcheck.formula.tree import Formula, symbol
from growthcheck.present.document import Line, line, math

_SUBSCRIPTED = {"M": "M_n", "K": "K_{n,m}", "m": "m_n", "delta": "delta_n", "weights": "w_m"}


_WORDED = {
    "vc": ("VC dimension ", "d"),
    "rademacher": ("Rademacher complexity ", "R"),
    "log_cover": ("log covering number ", "H"),
    "deviation": ("deviation ", "b"),
    "approx": ("approximation error ", "A_m"),
}


def letter(kind: str) -> Formula:
    """The letter that stands for a replacement of K."""
    return symbol(_WORDED[kind][1] if kind in _WORDED else kind)


class ScheduleAnswer(Answer):
    @staticmethod
    def as_read(given: Given) -> Line:
        if given.formula.op == "fixed":
            return line(math("δ"), " fixed in ", math("(0, 1)"))
        words, name = _WORDED.get(given.name, ("", _SUBSCRIPTED.get(given.name, given.name)))
        return line(words, equation(name, given))
