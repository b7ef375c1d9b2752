"""The package's edge: formulas to SymPy expressions, and back.

Importing SymPy takes longer than any command, so this module is imported only where it is needed.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import cmp_to_key, lru_cache
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.core.logic import fuzzy_and

from growthcheck.errors import InputError
from growthcheck.formula import tree
from growthcheck.formula.conditions import Comparison, Condition, Domain, Symbols
from growthcheck.formula.functions import FUNCTIONS, definition
from growthcheck.formula.literals import LARGEST_GUESSED_DENOMINATOR, from_decimal, from_float
from growthcheck.formula.notation import text
from growthcheck.formula.opaque import LARGEST_BITS, Opaque, bits, is_oversized, is_oversized_power
from growthcheck.formula.tree import Formula

n: Any = sympy.Symbol("n", positive=True, integer=True)  # type: ignore[no-untyped-call]
m: Any = sympy.Symbol("m", positive=True, integer=True)  # type: ignore[no-untyped-call]

_CONSTANTS = {tree.PI: sympy.pi, tree.EULER: sympy.EulerGamma, tree.INFINITY: sympy.oo, tree.E: sympy.E}
_FUNCTIONS: dict[str, Any] = {
    "add": sympy.Add,
    "mul": sympy.Mul,
    "pow": sympy.Pow,
    **{op: getattr(sympy, f.sympy) for op, f in FUNCTIONS.items() if f.sympy and hasattr(sympy, f.sympy)},
}
_BINDERS: dict[str, Any] = {"sum": sympy.Sum, "product": sympy.Product, "integral": sympy.Integral}
_RELATIONS: dict[str, Any] = {
    "<": sympy.Lt,
    "<=": sympy.Le,
    "=": sympy.Eq,
    "!=": sympy.Ne,
    ">=": sympy.Ge,
    ">": sympy.Gt,
}
_OPS = {function: op for op, function in _FUNCTIONS.items()}
_FORMULAS = {value: formula for formula, value in _CONSTANTS.items()} | {-sympy.oo: -tree.INFINITY}
_GENERALISED_HARMONIC = Formula(
    "sum", (tree.symbol("k") ** -tree.symbol("s"), tree.ONE, tree.symbol("x")), "k"
)
_CANONICAL_ORDER = cmp_to_key(sympy.Basic.compare)
# SymPy's evaluation takes time exponential in the nesting of some functions.
_EVALUATED_NESTING = 6


_IN_N = Domain()


def any_number(**facts: bool | None) -> Any:
    """A number of which SymPy knows these facts, and nothing else."""
    return sympy.Dummy(**facts)  # type: ignore[no-untyped-call]


def fits(symbol: Any, value: Any) -> bool | None:
    """Whether a value meets the assumptions of a symbol, if SymPy can tell."""
    found = ((getattr(value, f"is_{fact}", None), wanted) for fact, wanted in symbol.assumptions0.items())
    return fuzzy_and(None if truth is None else truth == wanted for truth, wanted in found)  # type: ignore[no-any-return, no-untyped-call]


def to_sympy(x: Formula | Condition, domain: Domain = _IN_N) -> Any:
    """The SymPy expression or Boolean for x. A sequence known by bounds is an undefined function.

    A name is the domain's symbol if it has one, and otherwise `n`, `m` or a plain symbol.

    >>> to_sympy(3 * tree.sqrt(tree.N) * tree.log(tree.N))
    3*sqrt(n)*log(n)
    """
    symbols = _symbols(domain)

    def expression(f: Formula) -> Any:
        return _expression(_resummed(f, _known(domain), _as_sympy_sums) if _has_sum(f) else f, symbols)

    def relation(c: Comparison) -> Any:
        if c.guards:
            gap = expression(c.left - c.right), sympy.And(*map(relation, c.guards))
            return _RELATIONS[c.relation](sympy.Piecewise(gap, (c.failing_gap, True)), 0)  # type: ignore[no-untyped-call]
        return _RELATIONS[c.relation](expression(c.left), expression(c.right))

    try:
        if isinstance(x, Condition):
            return sympy.Or(*(sympy.And(*map(relation, region)) for region in x.regions))
        return expression(x)
    except RecursionError:
        raise InputError("the formula is nested too deeply for SymPy") from None


def _symbols(domain: Domain) -> Symbols:
    variable = domain.variable
    ours = {own.name: own for own in (n, m) if variable.is_whole and own.name in variable.letters}
    return tuple((ours | dict(domain.symbols)).items())


@lru_cache(maxsize=1024)
def _expression(f: Formula, symbols: Symbols) -> Any:
    if f.op == "number":
        is_modest = tree.height_bits(f.value) <= LARGEST_BITS
        return sympy.Rational(*f.value.as_integer_ratio()) if is_modest else Opaque(f)
    if f.op == "symbol":
        return _symbol(f.value, symbols)
    if f in _CONSTANTS:
        return _CONSTANTS[f]
    if f.op == "mul" and (term := _monomial(f, symbols)) is not None:
        return term
    if f.op in tree.BINDERS:
        return _binder(f, symbols)
    if f.op not in _FUNCTIONS and (inner := definition(f)):
        return _expression(inner, symbols)
    args = [_expression(arg, symbols) for arg in f.args]
    if f.op not in _FUNCTIONS:
        return sympy.Function(f.op.removeprefix("signed_"), op=f.op, tag=f.value)(*args)
    if f.op == "pow" and _scale(f):
        return sympy.Pow(*args, evaluate=False)
    if f.op not in ("add", "mul") and any(map(_is_numerical, tree.nodes(f))):
        is_product = f.op == "pow" and f.args[1] in (tree.MINUS_ONE, tree.TWO)
        return _FUNCTIONS[f.op](*args, evaluate=is_product)
    if all(arg.is_number for arg in args) and is_oversized(f.op, args):
        return Opaque(f)
    if f.op not in ("add", "mul") and f.size > _EVALUATED_NESTING and _nesting(f) > _EVALUATED_NESTING:
        return _FUNCTIONS[f.op](*args, evaluate=False)
    return _evaluated(f, _guarded(f.op, args))


def _is_numerical(f: Formula) -> bool:
    """Whether f is a constant that SymPy would round or compare by a numerical method without proof."""
    return f.op in tree.BINDERS and not f.names and not tree.is_finite_sum(f)


def _evaluated(f: Formula, args: list[Any]) -> Any:
    try:
        value = _FUNCTIONS[f.op](*args)
    except ValueError:
        raise InputError(f"{text(f, as_typed=True)} is not a real number") from None
    if value is sympy.nan or value is sympy.zoo:
        raise InputError(f"{text(f, as_typed=True)} is undefined, as a division by zero is")
    return value


def _symbol(name: str, symbols: Symbols) -> Any:
    return dict(symbols).get(name, sympy.Symbol(name))  # type: ignore[no-untyped-call]


def _binder(f: Formula, symbols: Symbols) -> Any:
    """A sum, product or integral whose index has no assumption that one of its values breaks."""
    first, last = (_expression(end, symbols) for end in f.args[1:])
    values = _real_between(first, last) if f.op == "integral" else _index_from(first)
    if not fits(_symbol(f.value, symbols), values):
        symbols = tuple(item for item in symbols if item[0] != f.value)
    return _BINDERS[f.op](_expression(f.args[0], symbols), (_symbol(f.value, symbols), first, last))


def _nesting(f: Formula) -> int:
    is_light = f.op in ("add", "mul") or (f.op == "pow" and f.args[0].op != "add" and not f.args[1].args)
    return (not is_light) + max(map(_nesting, f.args)) if f.args else 0


def _guarded(op: str, args: list[Any]) -> list[Any]:
    """The arguments, hiding numbers that SymPy would make oversized: (2n)^(10^9), exp(n + 10^9·log 2)."""
    if op == "pow" and any(_grows_oversized(factor, args[1]) for factor in sympy.Mul.make_args(args[0])):
        constant, rest = args[1].as_independent(*args[1].free_symbols, as_Add=False)
        return [args[0], Opaque(from_sympy(constant)) * rest]
    if op == "exp" and any(bits(log) for log in args[0].atoms(sympy.log)):
        large = (r for r in args[0].atoms(sympy.Rational) if abs(r.p) > LARGEST_BITS)
        return [args[0].xreplace({r: Opaque(from_sympy(r)) for r in large})]
    if op == "mul" and sum(bits(arg) for arg in args if arg.is_Rational) > LARGEST_BITS:
        return [Opaque(from_sympy(arg)) if arg.is_Rational else arg for arg in args]
    return args


def _grows_oversized(factor: Any, exponent: Any) -> bool:
    base, inner = factor.as_base_exp()
    return bool(
        base.is_number and (inner * exponent).is_number and is_oversized_power(base, inner * exponent)
    )


def _scale(f: Formula) -> Formula | None:
    """n, log n, log log n, … if f is a non-zero rational power of that."""
    if f.op == "pow" and f.args[1].op == "number" and f.args[1].value:
        f = f.args[0]
    inner = f
    while inner.op == "log":
        inner = inner.args[0]
    return f if inner == tree.N else None


def _monomial(f: Formula, symbols: Symbols) -> Any:
    """A constant times powers of distinct scales, which SymPy would only sort; None for other products."""
    varying = [factor for factor in f.args if factor.names]
    scales = set(map(_scale, varying))
    if not varying or None in scales or len(scales) < len(varying):
        return None
    constant = _expression(tree.mul(*[factor for factor in f.args if not factor.names]), symbols)
    coefficient, rest = constant.as_coeff_mul()
    if not coefficient or constant.is_Add or not constant.is_finite:
        return None
    factors = sorted([*rest, *(_expression(factor, symbols) for factor in varying)], key=_CANONICAL_ORDER)
    return sympy.Mul(*(factors if coefficient == 1 else [coefficient, *factors]), evaluate=False)


def from_sympy(expression: Any) -> Formula:
    """The formula for a SymPy expression, its symbols matched by name. Its sums need `with_our_sums`.

    >>> from_sympy(n ** (1 / 3))
    pow(n, 1/3)
    """
    try:
        return _formula(expression, {})
    except RecursionError:
        raise InputError("the expression is nested too deeply") from None


def _formula(x: Any, seen: dict[int, tuple[Any, Formula]]) -> Formula:
    """An expression that is shared is converted once, since sharing can hide an exponential size."""
    if id(x) not in seen:
        seen[id(x)] = x, _compound(x, seen) if x.args or isinstance(x, AppliedUndef) else _atom(x)
    return seen[id(x)][1]


def _atom(x: Any) -> Formula:
    if isinstance(x, sympy.Symbol):
        return tree.symbol(x.name)
    if isinstance(x, sympy.Rational):
        return tree.number(Fraction(x.p, x.q))
    if isinstance(x, sympy.Float):
        is_double = x._prec == 53 and 1e-300 < abs(x) < 1e300
        return from_float(float(x)) if is_double else _long_float(x)
    if isinstance(x, Opaque):
        return x.formula
    if x in _FORMULAS:
        return _FORMULAS[x]
    if x is sympy.zoo:
        raise InputError("the expression holds zoo, SymPy's result of a division by zero")
    if x.is_NumberSymbol and (rewritten := _rewriting(x.func, ())):
        return rewritten
    raise InputError(f"{x} is not a real number of the formula language")


def _long_float(x: Any) -> Formula:
    if 1e-4 < abs(x) < 1e15:
        exact = _atom(sympy.Rational(x)).value
        guess = exact.limit_denominator(LARGEST_GUESSED_DENOMINATOR)
        if abs(guess - exact) <= 2 * Fraction(2) ** (x._mpf_[2] + x._mpf_[3] - x._prec):
            return tree.number(guess)
    return from_decimal(Decimal(str(x)))


def _compound(x: Any, seen: dict[int, tuple[Any, Formula]]) -> Formula:
    if isinstance(x, sympy.Order):
        # SymPy's O takes either sign: it makes exp(O(n)) of exp(-O(n)).
        return tree.call("signed_O", _formula(x.expr, seen))
    for binder, kind in _BINDERS.items():
        if type(x) is kind:
            return _nested(binder, x, seen)
    if isinstance(x, sympy.UnevaluatedExpr | sympy.Poly):
        return _formula(x.args[0], seen)
    if isinstance(x, sympy.FallingFactorial | sympy.RisingFactorial):
        base, k = (_formula(arg, seen) for arg in x.args)
        top = base if isinstance(x, sympy.FallingFactorial) else base + k - 1
        return _falling(top, k, is_negative=bool(x.args[1].is_negative or x.args[1].as_coeff_Mul()[0] < 0))
    op = _op(x)
    if op is None and not isinstance(x, AppliedUndef):
        return _rewritten(x, seen)
    args = tuple([_formula(arg, seen) for arg in x.args])
    if op is None:
        return _undefined(x, args)
    if op == "log" and len(args) == 2:
        return tree.log(args[0]) / tree.log(args[1])
    if op == "harmonic" and len(args) == 2:
        return tree.substitute(_GENERALISED_HARMONIC, dict(zip("xs", args, strict=True)))
    return tree.rebuild(Formula(op), (*args, tree.ONE) if op == "zeta" and len(args) == 1 else args)


def _op(x: Any) -> str | None:
    """Our name for the function. With one more argument, SymPy's LambertW and fibonacci are other ones."""
    op = _OPS.get(x.func)
    is_other = op in FUNCTIONS and op not in ("log", "harmonic") and len(x.args) > FUNCTIONS[op].arity[1]
    return None if is_other else op


def _falling(x: Formula, k: Formula, *, is_negative: bool) -> Formula:
    """x(x − 1)⋯(x − k + 1). SymPy's quotient of gammas has poles where this is 0, and k! has for k < 0."""
    if is_negative:
        return tree.call("gamma", x + 1) / tree.call("gamma", x - k + 1)
    return tree.call("binomial", x, k) * tree.call("factorial", k)


def _rewritten(x: Any, seen: dict[int, tuple[Any, Formula]]) -> Formula:
    """A function that the language lacks, in terms of those that it has."""
    places = tuple(f"x{place}" for place in range(len(x.args)))
    is_plain = x.is_Function and all(isinstance(arg, sympy.Expr) for arg in x.args)
    if not (is_plain and (rewritten := _rewriting(x.func, places))):
        arguments = f" of {len(x.args)} arguments" if x.func in _OPS else ""
        raise InputError(f"{type(x).__name__}{arguments} is not in the formula language")
    return tree.substitute(rewritten, {p: _formula(arg, seen) for p, arg in zip(places, x.args, strict=True)})


@lru_cache(maxsize=256)
def _rewriting(function: Any, places: tuple[str, ...]) -> Formula | None:
    """The shortest of SymPy's rewritings of a function that lies within the language.

    Nothing is assumed of the arguments, so it is an identity for all of them, and no large number is ever
    evaluated. The longer ones are detours, with poles and roots that the function does not have.

    >>> _rewriting(sympy.sec, ("x",))
    pow(cos(x), -1)
    """
    found = []
    for target in (*_OPS, sympy.sqrt):
        with suppress(TypeError, ValueError, InputError):
            rewritten = function(*map(sympy.Symbol, places)).rewrite(target, deep=False)
            if _is_ours(rewritten):
                found.append(from_sympy(rewritten))
    return min(found, key=lambda f: f.size, default=None)


def _is_ours(x: Any) -> bool:
    if x.args:
        return _op(x) is not None and all(map(_is_ours, x.args))
    return bool(x.is_Symbol or x.is_Rational or x in _FORMULAS)


def _nested(op: str, x: Any, seen: dict[int, tuple[Any, Formula]]) -> Formula:
    total = _formula(x.function, seen)
    for index, *ends in x.limits:
        if len(ends) < 2:
            raise InputError(f"an indefinite integral has no value; write Integral(f, ({index}, a, b))")
        total = Formula(op, (total, *[_formula(end, seen) for end in ends]), index.name)
    return total


def _undefined(x: Any, args: tuple[Formula, ...]) -> Formula:
    """A sequence known by bounds, as `to_sympy` made it, or one such as p(n) that `let` may define."""
    if hasattr(x, "tag"):
        return Formula(x.op, args, x.tag)
    if args and set(args) <= {tree.N, tree.MODEL}:
        return tree.symbol(f"{x.name}({','.join(arg.value for arg in args)})")
    raise InputError(f"the function {x.name} is not in the formula language")


# Our sum runs over the whole numbers between its ends, and is 0 if there are none. SymPy's steps by one
# from its first end, and where the ends are reversed it is minus the sum over the gap (Karr's convention).
# Products differ likewise, and integrals agree.
Known = Mapping[str, Any]
"""For some names, a SymPy expression that has the properties which are known of them."""


def with_our_sums(f: Formula, domain: Domain) -> Formula:
    """A formula that came from SymPy, its sums rewritten to keep the values that they have there."""
    return _resummed(f, _known(domain), _as_our_sums) if _has_sum(f) else f


def _has_sum(f: Formula) -> bool:
    return any(node.op in ("sum", "product") for node in tree.nodes(f))


def _known(domain: Domain) -> Known:
    """The caller's symbols, but for a variable that is known to be as whole as `n` is."""
    known = dict(domain.symbols)
    whole = domain.variable.letters if domain.variable.is_whole else ()
    return known | {
        name: any_number(integer=True, positive=True)
        for name in whole
        if fits(_symbol(name, domain.symbols), n)
    }


def _index_from(first: Any) -> Any:
    return first + any_number(integer=True, nonnegative=True)


def _real_between(first: Any, last: Any) -> Any:
    """A number strictly between the ends of an integral."""
    are_nonnegative = first.is_extended_nonnegative and last.is_extended_nonnegative
    return any_number(positive=True) if are_nonnegative else any_number(real=True)


def _resummed(f: Formula, known: Known, rewrite: Callable[[Formula, Known], Formula]) -> Formula:
    if f.op == "integral":
        term, *ends = f.args
        inside = _resummed(term, {**known, f.value: any_number(real=True)}, rewrite)
        return tree.rebuild(f, (inside, *(_resummed(end, known, rewrite) for end in ends)))
    if f.op in tree.BINDERS:
        return rewrite(tree.with_own_index(f), known)
    return tree.rebuild(f, tuple([_resummed(arg, known, rewrite) for arg in f.args]))


def _facts(f: Formula, known: Known) -> Any:
    return _expression(f, tuple(known.items()))


def _is_forward(first: Formula, last: Formula, known: Known) -> bool:
    """Whether last ≥ first − 1 is sure, which is where the two kinds of sum agree."""
    ends = last.args if last.op == "max" else (last,)
    return last == tree.INFINITY or any(
        _facts(end - first + 1, known).is_extended_nonnegative for end in ends
    )


def _as_sympy_sums(f: Formula, known: Known) -> Formula:
    first, last = (_resummed(end, known, _as_sympy_sums) for end in f.args[1:])
    first = first if _facts(first, known).is_integer else tree.call("ceil", first)
    last = last if _is_whole_end(last, known) else tree.call("floor", last)
    if not _is_forward(first, last, known):
        last = tree.call("max", last, first - 1)
    term = _resummed(f.args[0], {**known, f.value: _index_from(_facts(first, known))}, _as_sympy_sums)
    return Formula(f.op, (term, first, last), f.value)


def _as_our_sums(f: Formula, known: Known) -> Formula:
    first, last = (_resummed(end, known, _as_our_sums) for end in f.args[1:])
    term, index = f.args[0], f.value
    if not all(_is_whole_end(end, known) for end in (first, last)):
        length = last if last == tree.INFINITY else last - first
        if not _is_whole_end(length, known):
            raise InputError(
                f"SymPy's {f.op.title()} needs ends that differ by a whole number, and {text(first)} and "
                f"{text(last)} may not; round them with ceiling and floor"
            )
        term = tree.substitute(term, {index: tree.symbol(index) + first})
        first, last = tree.ZERO, length
    is_forward = _is_forward(first, last, known)
    values = _index_from(_facts(first, known)) if is_forward else any_number(integer=True)
    term = _resummed(term, {**known, index: values}, _as_our_sums)
    total, gap = (Formula(f.op, (term, *ends), index) for ends in ((first, last), (last + 1, first - 1)))
    return total if is_forward else total - gap if f.op == "sum" else total / gap


def _is_whole_end(end: Formula, known: Known) -> bool:
    value = _facts(end, known)
    return bool(value.is_integer or value.is_infinite)
