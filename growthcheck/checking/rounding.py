"""Decimals in a claim that may stand for rounded values, as 0.354 does for √(1/8).

One does so only if it has two significant digits or more, stands neither in an exponent nor under one that
varies, and the true value is not itself a short decimal. So 0.9 is no rounding of 0.95: whoever writes it
has not rounded, but erred.
"""

import re
from collections.abc import Callable, Iterator
from decimal import MAX_PREC, Context, Decimal
from fractions import Fraction
from functools import partial
from itertools import product

from growthcheck.answers.base import Verdict
from growthcheck.asymptotics import MINUS_INFINITY, Prover, growth, predicates
from growthcheck.formula.tree import CLASSES, INFINITY, Formula, number, substitute, symbol, transform
from growthcheck.language.pieces import Lexicon
from growthcheck.language.reader import read_text

SHORT_DIGITS = 6
MOST_DECIMALS = 3
LONGEST_FIGURES = 12

_EXACT = Context(prec=MAX_PREC)
_DECIMAL = re.compile(
    r"(?<![\w.])([0-9]*\.[0-9]+(?:[eE][-+]?[0-9]{1,3}(?![0-9]))?)(?![0-9_]|\\,[0-9])(\s?\\?%)?"
)
_FIGURES = re.compile(r"(-?(?:[0-9]+|[0-9]*\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?)(\s?\\?%)?")

Gap = Callable[[Formula], Formula]
"""From a right side to what tends to zero if the claim holds with that right side."""


def decimal(written: Decimal) -> Formula:
    """A decimal with its last place, if it can be a rounded value, and otherwise the plain number."""
    _, digits, place = written.as_tuple()
    value = number(Fraction(written))
    return Formula("decimal", (value,), place) if len(digits) > 1 and written not in (0, 1) else value


def as_rounded(value: Fraction) -> Formula:
    """A number as the shortest decimal that it is, if it has a point and could be a rounded value."""
    written = _as_decimal(value)
    return decimal(written) if written == value and value.denominator > 1 else number(value)


def _written(found: re.Match[str]) -> Decimal:
    return Decimal(found[1]).scaleb(-2, _EXACT) if found[2] else Decimal(found[1])


def as_figures(written: Decimal) -> Formula:
    """A decimal to be shown as it was typed. It takes part in no arithmetic."""
    return symbol(f"{written:f}") if abs(written.adjusted()) <= LONGEST_FIGURES else number(Fraction(written))


def with_decimals(
    text: str, name: str, lexicon: Lexicon, node: Callable[[Decimal], Formula]
) -> Formula | None:
    """The formula with a node for each decimal, which arithmetic does not fold away; None if it has none."""
    decimals: dict[str, Formula] = {}

    def named(found: re.Match[str]) -> str:
        letter = f"decimal{len(decimals)}"
        decimals[letter] = node(_written(found))
        return f"{{{letter}}}"

    text = _DECIMAL.sub(named, text)
    lexicon = lexicon._replace(known=lexicon.known.union(decimals))
    return substitute(read_text(text, name, lexicon), decimals) if decimals else None


def is_decimal(text: str) -> bool:
    return bool(_FIGURES.fullmatch(text.strip()))


def read_decimal(text: str) -> Formula:
    """What stands after ≈, with its last place. The final zeros of a whole number may only fill places."""
    found = _FIGURES.fullmatch(text.strip())
    assert found is not None
    written = _written(found)
    last = written if "." in found[1] or not written else written.normalize(_EXACT)
    return Formula("decimal", (number(Fraction(written)),), last.as_tuple().exponent)


def rounds_to(prover: Prover, f: Formula, d: Formula) -> Verdict:
    """Whether the limit of f rounds to a decimal. A tie is rounded away from zero, or to an even digit."""
    limit, (low, high), value = growth(prover, f).tends_to, rounding_interval(d), d.args[0].value
    if isinstance(limit, str):
        return _outside(prover, f, low, high) if limit != "none" else Verdict.NO
    if limit in (INFINITY, MINUS_INFINITY):
        return Verdict.NO
    is_even = value / Fraction(10) ** d.value % 2 == 0
    tests = [
        predicates.is_at_most if is_even or inner else predicates.is_less for inner in (value > 0, value < 0)
    ]
    found = {prover.decide(tests[0], number(low), limit), prover.decide(tests[1], limit, number(high))}
    return Verdict.NO if Verdict.NO in found else Verdict.YES if found == {Verdict.YES} else Verdict.UNKNOWN


def _outside(prover: Prover, f: Formula, low: Fraction, high: Fraction) -> Verdict:
    """No, for a sequence of unknown limit that keeps leaving the neighbourhood of an interval."""
    margin = (high - low) / 10**SHORT_DIGITS
    pairs = ((number(low - margin), f), (f, number(high + margin)))
    leaves = any(prover.decide(predicates.is_at_most, *pair) is Verdict.NO for pair in pairs)
    return Verdict.NO if leaves else Verdict.UNKNOWN


def exactly(f: Formula, values: dict[Formula, Fraction] | None = None) -> Formula:
    """f with its decimals taken at their word, or at these values."""
    given = values or {}
    return transform(f, lambda g: number(given.get(g, g.args[0].value)) if g.op == "decimal" else g)


def _roundable(f: Formula) -> Iterator[Formula]:
    if f.op == "decimal":
        yield f
    elif f.op == "pow":
        yield from _roundable(f.args[0]) if Prover.is_constant(f.args[1]) else ()
    elif f.op != "exp" and f.op not in CLASSES:
        for arg in f.args:
            yield from _roundable(arg)


def rounding_interval(d: Formula) -> tuple[Fraction, Fraction]:
    half = Fraction(10) ** d.value / 2
    return d.args[0].value - half, d.args[0].value + half


def up_to_rounding(prover: Prover, right: Formula, gap: Gap, exact: Verdict) -> Verdict:
    """The verdict on a claim whose decimals may be rounded, given the one for exact decimals."""
    decimals = list(dict.fromkeys(_roundable(right)))
    if exact is not Verdict.NO or not decimals:
        return exact
    if len(decimals) > MOST_DECIMALS:
        return Verdict.UNKNOWN

    def side(prover: Prover, d: Formula, value: Fraction) -> int | None:
        """The sign of the limit of the gap, if that is finite, with this value for one decimal."""
        limit = growth(prover, gap(exactly(right, {d: value}))).tends_to
        return None if isinstance(limit, str) or limit in (INFINITY, MINUS_INFINITY) else prover.sign(limit)

    corners = [dict(zip(decimals, ends, strict=True)) for ends in product(*map(rounding_interval, decimals))]
    if growth(prover, gap(exactly(right))).tends_to == "none":
        return Verdict.NO
    signs = {prover.signs(gap(exactly(right, corner))) for corner in corners}
    if signs in ({(1, 1)}, {(-1, -1)}):  # No rounding closes the gap.
        return Verdict.NO
    with prover.tentative() as closed:
        found = {_rounds(partial(side, closed, d), *rounding_interval(d)) for d in decimals}
    if Verdict.YES in found:
        return Verdict.YES
    return found.pop() if len(decimals) == 1 else Verdict.UNKNOWN


def _rounds(side: Callable[[Fraction], int | None], low: Fraction, high: Fraction) -> Verdict:
    """Whether the side changes between two ends, and not at a short decimal; by bisection over those."""
    before, after = side(low), side(high)
    if before is None or after is None:
        return Verdict.UNKNOWN
    if before == after:
        return Verdict.NO
    root = low if before == 0 else high if after == 0 else None
    unit = Fraction(10) ** (_as_decimal(low).adjusted() + 1 - SHORT_DIGITS)
    while root is None and high - low > unit:
        middle = (low + high) / 2 // unit * unit
        sign = side(middle)
        if sign is None:
            return Verdict.UNKNOWN
        if sign == 0:
            root = middle
        low, high = (middle, high) if sign == before else (low, middle)
    is_short = root is not None and len(_as_decimal(root).normalize().as_tuple().digits) <= SHORT_DIGITS
    return Verdict.NO if is_short else Verdict.YES


def _as_decimal(q: Fraction) -> Decimal:
    return Decimal(q.numerator) / Decimal(q.denominator)
