"""A range of n, with an enclosure of each other variable, on which any formula can be evaluated."""

from growthcheck.certified.binders import integral, product, series
from growthcheck.certified.evaluator import Evaluator
from growthcheck.certified.sums import summation
from growthcheck.certified.values import Value
from growthcheck.formula.tree import Formula, is_endless


class Box(Evaluator):
    """An evaluator that takes sums, products and integrals too.

    >>> from growthcheck.certified.work import Work
    >>> from growthcheck.formula.tree import N, ONE, symbol
    >>> Box.at(100, Work(1000)).exactly(Formula("sum", (symbol("k"), ONE, N), "k"))
    Fraction(5050, 1)
    """

    def _evaluate(self, f: Formula) -> Value:
        match f.op:
            case "sum":
                return series(self, f) if is_endless(f) else summation(self, f)
            case "product":
                return product(self, f)
            case "integral":
                return integral(self, f)
        return super()._evaluate(f)
