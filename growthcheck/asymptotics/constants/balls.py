"""The sign of a constant without parameters: by balls if it is not zero, by proof if it is."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from math import lcm, log2, prod

from flint import arb, ctx, fmpq

from growthcheck.asymptotics.constants.atoms import PI, evident_sign, positive_log, positive_power, sole_atom
from growthcheck.asymptotics.constants.normal import cleared, linearised
from growthcheck.asymptotics.ring import Atom, Element, content, product, term
from growthcheck.asymptotics.work import spend
from growthcheck.formula.functions import FUNCTIONS
from growthcheck.formula.precision import working_precision
from growthcheck.formula.tree import BINDERS, Formula

PRECISIONS = (64, 512, 4096, 16384)

_VALUES: dict[str, Callable[..., arb]] = {
    "pi": arb.pi,
    "euler": arb.const_euler,
    "radical": arb,
    "base": arb,
    "digamma": arb.digamma,
    "zeta": lambda s, x: s.zeta(x) if ctx.prec <= PRECISIONS[1] and abs(s) < 2**16 else arb.nan(),
    **{name: getattr(arb, function.arb) for name, function in FUNCTIONS.items() if function.arb},
}


def ball(c: Element, box: Mapping[Atom, arb] | None = None) -> arb:
    """An enclosure of c at the working precision, its bounded symbols ranging over the box."""
    known = dict(box or {})

    def of_atom(atom: Atom) -> arb:
        if atom not in known:
            function = _VALUES.get(atom.kind)
            known[atom] = function(*map(of_element, atom.args)) if function else _by_quadrature(atom)
        return known[atom]

    def of_element(f: Element) -> arb:
        spend(len(f.terms))
        return sum((prod((of_atom(a) ** k for a, k in monomial), start=arb(q)) for monomial, q in f), arb(0))

    return of_element(c)


def _by_quadrature(atom: Atom) -> arb:
    """A series or an integral without a closed form. More precision would cost too much."""
    is_number = atom.kind == "formula" and atom.value.op in BINDERS and not atom.value.names
    found = _enclosed(atom.value) if is_number else None
    return arb.nan() if found is None else found


@lru_cache(maxsize=256)
def _enclosed(f: Formula) -> arb | None:
    from growthcheck.formula import quadrature

    return quadrature.ball(f)


def numeric_sign(c: Element) -> int | None:
    """The sign of c, or None. A constant that is merely tiny is never taken for zero."""
    if (sign := evident_sign(c)) is not None:
        return sign
    for bits in PRECISIONS:
        spend(bits // 16)
        with working_precision(bits):
            value = ball(c)
            if value > 0 or value < 0:
                return 1 if value > 0 else -1
            gap = _separation(c)
            if gap is not None and abs(value) < arb(2) ** -gap:
                return 0
        if bits == PRECISIONS[0] and not cleared(linearised(c))[1]:
            return 0
    return None


def exponentiated(c: Element) -> Element | None:
    """For c = Σ qᵢ·log xᵢ, a difference of products of the xᵢ that has the sign of c."""
    unit = content(c)
    logs = [(sole_atom(monomial), fmpq(q) / unit) for monomial, q in c]
    powers = [
        (atom.args[0], k) for atom, k in logs if atom is not None and atom.kind == "log" and abs(k) <= 64
    ]
    if len(powers) < len(logs):
        return None
    above = product(positive_power(x, k) for x, k in powers if k > 0)
    return above - product(positive_power(x, -k) for x, k in powers if k < 0)


def logarithmic(c: Element) -> Element | None:
    """For c = x − y with x and y positive terms, log x − log y."""
    if len(c.terms) != 2 or not all(atom.positive for atom in c.atoms()):
        return None
    (x, p), (y, q) = sorted(c, key=lambda t: -t[1])
    return positive_log(term(x, p)) - positive_log(term(y, -q)) if p > 0 > q else None


def _separation(c: Element) -> int | None:
    """For algebraic c, a number of bits b such that c = 0 or |c| ≥ 2^−b.

    This is the bound of Burnikel, Funke, Mehlhorn, Schirra and Schmitt: c is a quotient of algebraic
    integers with conjugates at most u and l, of degree at most D, so its norm gives |c| ≥ 1/(l·u^(D−1)).
    """
    degrees: dict[Atom, int] = {}

    def of_atom(atom: Atom, k: fmpq) -> tuple[float, float]:
        if atom.kind in ("sin", "cos") and (turn := (atom.args[0] * _OVER_PI).rational) is not None:
            upper, lower, degree = 1.0, 1.0, 4 * int(turn.denominator)
        elif atom.kind in ("radical", "base"):
            (upper, lower), degree = of_element(atom.args[0]), int(k.q)
            upper = (upper + (degree - 1) * lower) / degree
        else:
            raise ArithmeticError
        degrees[atom] = lcm(degrees.get(atom, 1), degree)
        times = abs(int(k.p))
        return (times * upper, times * lower) if k > 0 else (times * lower, times * upper)

    def of_element(f: Element) -> tuple[float, float]:
        sizes = []
        for monomial, q in f:
            parts = [(log2(abs(int(q.numerator))), log2(int(q.denominator)))]
            parts += [of_atom(atom, fmpq(k)) for atom, k in monomial]
            sizes.append((sum(u for u, _ in parts), sum(v for _, v in parts)))
        lower = sum(v for _, v in sizes)
        return max(u + lower - v for u, v in sizes) + log2(len(sizes)), lower

    try:
        upper, lower = of_element(c)
        return int(1.01 * (upper * (prod(degrees.values()) - 1) + lower)) + 2
    except ArithmeticError:
        return None


_OVER_PI = positive_power(PI, -1)
