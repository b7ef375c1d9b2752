"""Normal forms, which find the zeros that the ring does not see: denominators, factors, angles."""

from math import lcm

from flint import fmpq, fmpq_mpoly_ctx

from growthcheck.asymptotics.constants.atoms import sine
from growthcheck.asymptotics.ring import (
    ONE,
    Atom,
    Element,
    Monomial,
    Rational,
    collect,
    floor,
    primitive,
    product,
    raised,
    term,
    tidy,
    total,
)
from growthcheck.asymptotics.work import spend

LARGEST_DEGREE = 64
MOST_FACTORED_TERMS = 200
MOST_DENOMINATORS = 8


def _common_monomial(f: Element) -> Monomial:
    """The greatest monomial that divides every term, negative exponents allowed. Radicals stay."""
    rows = [dict(monomial) for monomial in f.terms]
    least = {atom: min(row.get(atom, 0) for row in rows) for atom in f.atoms() if not atom.radicand}
    return frozenset((atom, k) for atom, k in least.items() if k)


def _multiplied_out(monomial: Monomial) -> Element:
    """The monomial with whole powers of sums written out."""
    wholes = [(a, floor(k)) for a, k in monomial if a.kind == "base" and 1 <= k <= LARGEST_DEGREE]
    return product([term(monomial), *(a**-k * a.args[0] ** k for a, k in wholes)])


def cleared(f: Element) -> tuple[Element, Element]:
    """f as monomial × polynomial, the polynomial without denominators or whole powers of sums."""
    outside = ONE
    while f:
        common = _common_monomial(f)
        if common:
            outside, f = outside * term(common), f * raised(common, -1)
        if not any(a.kind == "base" and 1 <= k <= LARGEST_DEGREE for m in f.terms for a, k in m):
            break
        f = total(_multiplied_out(monomial) * q for monomial, q in f)
    return outside, f


def factorise(f: Element) -> tuple[Element, list[tuple[Element, int]]]:
    """f as a single term times powers of irreducible, primitive sums; zero is (0, [])."""
    if len(f.terms) <= 1:
        return f, []
    if sum(atom.kind == "base" for atom in f.atoms()) > MOST_DENOMINATORS:
        q, whole = primitive(f)
        return ONE * q, [(whole, 1)]
    outside, polynomial = cleared(f)
    if len(polynomial.terms) <= 1:
        return outside * polynomial, []
    unit, factors = _irreducible_factors(polynomial)
    parts = [(*primitive(factor), k) for factor, k in factors]
    for q, _, k in parts:
        unit *= q**k
    return outside * tidy(unit), [(factor, k) for _, factor, k in parts]


def _irreducible_factors(f: Element) -> tuple[Rational, list[tuple[Element, int]]]:
    """Factor over the rationals, taking the atoms, or suitable roots of them, for independent."""
    if all(len(m) <= 1 and all(k == 1 for _, k in m) for m in f.terms):
        return 1, [(f, 1)]
    atoms = sorted(f.atoms(), key=lambda atom: atom.label)
    rows = [dict(monomial) for monomial in f.terms]
    roots = [lcm(*(int(row.get(atom, 0).denominator) for row in rows)) for atom in atoms]
    degrees = [tuple(int(row.get(a, 0) * r) for a, r in zip(atoms, roots, strict=True)) for row in rows]
    if len(rows) > MOST_FACTORED_TERMS or max(map(max, degrees)) > LARGEST_DEGREE:
        return 1, [(f, 1)]
    spend(10 * len(rows) * len(atoms))
    ring = fmpq_mpoly_ctx.get(("x", len(atoms)), "lex")
    unit, factors = ring.from_dict(dict(zip(degrees, f.terms.values(), strict=True))).factor()

    def monomial(degree: tuple[int, ...]) -> Element:
        return product(a ** tidy(fmpq(d, r)) for a, d, r in zip(atoms, degree, roots, strict=True))

    return unit, [(total(monomial(d) * tidy(q) for d, q in g.to_dict().items()), k) for g, k in factors]


def simplified(c: Element) -> Element:
    """c with the factors that it shares with its own denominators cancelled."""
    if not any(atom.kind == "base" for atom in c.atoms()):
        return c
    outside, factors = factorise(c)
    if not outside:
        return outside
    ((monomial, _),) = outside
    bases = {primitive(atom.args[0])[1].key: atom for atom, _ in monomial if atom.kind == "base"}
    for factor, k in factors:
        atom = bases.get(factor.key)
        outside *= factor**k if atom is None else atom**k * fmpq(primitive(atom.args[0])[0]) ** -k
    return total(_multiplied_out(monomial) * q for monomial, q in outside)


def _is_wave(atom: Atom) -> bool:
    return atom.kind in ("sin", "cos") and atom.scale is None


def linearised(c: Element) -> Element:
    """c with products of sines and cosines turned to sums, which are unique."""
    groups = collect(c, _is_wave)
    if any(not 0 < k <= LARGEST_DEGREE for waves in groups for _, k in waves):
        return c
    result = []
    for waves, cofactor in groups.items():
        for atom, k in waves:
            for _ in range(int(k)):
                cofactor = total(
                    rest * _wave_product(w, atom) for w, rest in collect(cofactor, _is_wave).items()
                )
        result.append(cofactor)
    return total(result)


def _wave_product(wave: Monomial, other: Atom) -> Element:
    """Werner's formula: 2·sin x·sin y = cos(x − y) − cos(x + y)."""
    if not wave:
        return other**1
    ((atom, _),) = wave
    (x,), (y,), i, j = atom.args, other.args, int(atom.kind == "cos"), int(other.kind == "cos")
    return (sine(x - y, i - j + 1) - sine(x + y, i + j + 1)) * fmpq(1, 2)
