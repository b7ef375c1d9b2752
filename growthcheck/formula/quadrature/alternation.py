"""Powers of negative numbers, whose signs are settled on the even and on the odd values of an index."""

from growthcheck.formula.tree import BINDERS, MINUS_ONE, ONE, Formula, is_whole, nodes, rebuild


def _is_sign(f: Formula, name: str) -> bool:
    return f.op == "pow" and f.args[0].op == "number" and f.args[0].value < 0 and name in f.args[1].names


def alternates(term: Formula, name: str) -> bool:
    return any(_is_sign(g, name) for g in nodes(term))


def with_signs_settled(f: Formula, k: Formula, parity: int) -> Formula:
    """f on the integers k of one parity.

    >>> from growthcheck.formula.tree import N
    >>> with_signs_settled((-2) ** (N + 1), N, parity=0)
    mul(-1, pow(2, add(n, 1)))
    """
    if f.op in BINDERS or not f.holds(k):
        return f
    if _is_sign(f, k.value) and (is_odd := _parity(f.args[1], k, parity)) is not None:
        size = ONE if f.args[0] == MINUS_ONE else (-f.args[0]) ** f.args[1]
        return -size if is_odd else size
    return rebuild(f, tuple([with_signs_settled(arg, k, parity) for arg in f.args]))


def _parity(f: Formula, k: Formula, of_k: int) -> int | None:
    """The parity of a polynomial in k with whole coefficients."""
    if f == k or is_whole(f):
        return int(of_k if f == k else f.value) % 2
    parities = [parity for arg in f.args if (parity := _parity(arg, k, of_k)) is not None]
    if f.op not in ("add", "mul") or len(parities) < len(f.args):
        return None
    return sum(parities) % 2 if f.op == "add" else min(parities)
