"""A range of n, with an enclosure of each other variable, on which any formula can be evaluated."""

from growthcheck.certified.evaluator import Evaluator
from growthcheck.certified.sums import summation
from growthcheck.certified.values import Value
from growthcheck.formula.tree import Formula


class Box(Evaluator):
    """An evaluator that takes sums too.

    >>> from growthcheck.certified.work import Work
    >>> from growthcheck.formula.tree import N, ONE, symbol
    >>> Box.at(100, Work(1000)).exactly(Formula("sum", (symbol("k"), ONE, N), "k"))
    Fraction(5050, 1)
    """

    def _evaluate(self, f: Formula) -> Value:
        return summation(self, f) if f.op == "sum" else super()._evaluate(f)
