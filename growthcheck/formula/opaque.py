"""Constants that SymPy must not work out.

SymPy evaluates as it builds, and again whenever an expression is multiplied, substituted into,
printed or unpickled. So a constant such as 2^(32·7e9) enters it as an atom with no inside.
"""

from typing import Any, Self

import sympy

from growthcheck.formula.notation import latex, python, text
from growthcheck.formula.shape import is_positive
from growthcheck.formula.tree import Formula

# Just below the 4,300 digits that Python is willing to print.
LARGEST_BITS = 14_000
LARGEST_FACTORIAL = 1000
_FACTORIAL_LIKE = frozenset({"factorial", "gamma", "loggamma", "harmonic", "polygamma", "zeta"})


class Opaque(sympy.AtomicExpr):
    """A real constant that SymPy treats as a symbol, and prints as its `formula`."""

    __slots__ = ("formula",)
    formula: Formula
    is_commutative = True
    is_real = True

    def __new__(cls, formula: Formula) -> Self:
        self: Self = super().__new__(cls)  # type: ignore[no-untyped-call]
        self.formula = formula
        return self

    def __getnewargs__(self) -> tuple[Formula]:
        return (self.formula,)

    def _hashable_content(self) -> tuple[str]:
        return (python(self.formula, as_typed=True),)

    def _eval_is_positive(self) -> bool | None:
        return is_positive(self.formula, frozenset()) or None

    @property
    def precedence(self) -> int:
        """Below that of a power, so that it is bracketed as a base or an exponent."""
        return 55

    def _sympystr(self, printer: Any) -> str:
        op, written = self.formula.op, python(self.formula, as_typed=True)
        is_loose = (
            op in ("add", "mul") or written.startswith("-") or (op in ("number", "pow") and "/" in written)
        )
        return f"({written})" if is_loose else written

    def _latex(self, printer: Any) -> str:
        return rf"\left({latex(self.formula, as_typed=True)}\right)"

    def _pretty(self, printer: Any) -> Any:
        return printer._print(f"({text(self.formula, as_typed=True)})")


def bits(x: sympy.Expr) -> int:
    """The length of the rationals in x, all told."""
    return sum(max(abs(r.p), r.q).bit_length() for r in x.atoms(sympy.Rational))


def _bulk(x: sympy.Expr) -> Any:
    """The size of a constant as an exponent or a count. SymPy raises to the power p on the way to p/q."""
    if isinstance(x, sympy.Rational):
        return abs(x.p)
    size = abs(x.evalf(5))
    return size if size.is_Float else 0


def is_oversized_power(base: sympy.Expr, exponent: sympy.Expr) -> bool:
    if base in (0, 1, -1):
        return False
    length = max(bits(base), 2, int(_bulk(base)).bit_length())
    return bool(length * _bulk(exponent) > LARGEST_BITS or (length > 2000 and not exponent.is_Integer))


def is_oversized(op: str, args: list[sympy.Expr]) -> bool:
    """Whether a function of constants, each of modest size, is too large or too slow to work out."""
    if op == "pow":
        return is_oversized_power(*args)
    if op == "exp":
        return bool(max(bits(args[0]) if args[0].has(sympy.log) else 0, 2) * _bulk(args[0]) > LARGEST_BITS)
    if op == "binomial" and all(arg.is_Integer for arg in args):
        top, k = args
        steps = min(abs(k), abs(top - k)) if top >= 0 else abs(k)
        return bool(steps * bits(abs(top) + abs(k)) > LARGEST_BITS)
    if op == "binomial" or op in _FACTORIAL_LIKE:
        return any(_bulk(arg) > LARGEST_FACTORIAL for arg in args)
    return False
