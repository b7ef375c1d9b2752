"""What the inputs must satisfy at an n for the bound to mean anything there."""

from typing import NamedTuple

from growthcheck.certified.worst_ends import BOUNDS, ends
from growthcheck.errors import InputError
from growthcheck.formula.tree import (
    CLASSES,
    INFINITY,
    MODEL,
    ONE,
    ZERO,
    Formula,
    N,
    call,
    nodes,
    substitute,
)
from growthcheck.srm.inputs import Inputs
from growthcheck.srm.weights import fit_any_count


class Requirement(NamedTuple):
    """`smaller ≤ larger`, or < if strict, which the input `name` must meet as `words` say."""

    name: str
    words: str
    smaller: Formula
    larger: Formula
    strict: bool = False


def requirements(inputs: Inputs, m: Formula | None, penalty: Formula) -> list[Requirement]:
    """Formulas in n and m, in an order in which each may rely on those before it."""
    found = [
        Requirement("delta", "above 0", ZERO, inputs.delta, strict=True),
        Requirement("delta", "below 1", inputs.delta, ONE, strict=True),
    ]
    if inputs.M is not None:
        found.append(Requirement("M", "at least 1", ONE, inputs.M))
    if m is not None:
        found.append(Requirement("the comparator m", "at least 1", ONE, m))
    if m is not None and inputs.M is not None:
        found.append(Requirement("the comparator m", "at most M", m, inputs.M))
    if inputs.weights is not None:
        found += _on_weights(inputs.weights, inputs.M)
    if inputs.eps is not None:
        found.append(Requirement("eps", "above 0", ZERO, inputs.eps, strict=True))
    found.append(_on_complexity(inputs, penalty))
    bounds = dict.fromkeys(node for node in nodes(penalty) if node.op in BOUNDS and INFINITY not in node.args)
    return found + [Requirement("a bound", "wide enough to hold a sequence", *ends(b)) for b in bounds]


def _on_complexity(inputs: Inputs, penalty: Formula) -> Requirement:
    assert inputs.kind is not None and inputs.complexity is not None
    complexity = penalty if inputs.kind == "deviation" else inputs.complexity
    if inputs.eps is not None:
        complexity = substitute(complexity, {"eps": inputs.eps})
    least = ONE if inputs.kind == "K" else ZERO
    return Requirement(inputs.kind, f"at least {least.value}", least, complexity)


def _on_weights(w: Formula, M: Formula | None) -> list[Requirement]:
    """The analysis checks the sum for large n, which covers every n only if the sum never changes."""
    positive = Requirement("weights", "above 0", ZERO, w, strict=True)
    if not w.holds(N) and (M is None or not M.holds(N) or fit_any_count(w)):
        return [positive]
    if M is None:
        raise InputError("weights: they change with n, so give M, for their sum to be checked at each n")
    if w.holds(MODEL):
        return [positive, Requirement("weights", "at most 1 in sum", Formula("sum", (w, ONE, M), "m"), ONE)]
    return [
        positive,
        Requirement("weights", "at most 1 in sum", w, 1 / (M if w == 1 / M else call("floor", M))),
    ]


def refuse_symbolic(inputs: Inputs) -> None:
    """Refuse inputs that have no value in numbers."""
    if inputs.complexity is None:
        raise InputError("only delta is given, so there is no penalty to compute; give M and K as well")
    named = {
        "delta": inputs.delta,
        "M": inputs.M,
        "m": inputs.comparator,
        "weights": inputs.weights,
        inputs.kind: inputs.complexity,
        "eps": inputs.eps,
    }
    for name, f in named.items():
        if f is None:
            continue
        if parameters := sorted(f.names - {"n", "m", "eps", "eta"}):
            p = parameters[0]
            raise InputError(f"{name}: the parameter {p} has no value; give it one with let, as in {p}=2")
        for node in nodes(f) if f.is_free else ():
            if node.op == "fixed":
                raise InputError(
                    f"{name}: 'fixed' stands for any constant, so it has no value; give one, such as 0.05"
                )
            if node.op in CLASSES:
                symbol = node.op.removeprefix("signed_")
                raise InputError(
                    f"{name}: {symbol}(·) hides a constant, so it has no value at any n; "
                    "give a formula, or <= a bound"
                )
