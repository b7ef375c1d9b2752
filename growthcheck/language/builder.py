"""One function for each rule of the grammar, called as the parser reduces.

A factor is a `Piece`. A term and a sum stay lists while they grow, so that a long one is read in
linear time, and become formulas once they are complete. Nothing here keeps state.
"""

import re
from typing import Any, NamedTuple, cast

from growthcheck.formula import tree
from growthcheck.formula.functions.record import MANY
from growthcheck.formula.notation import text
from growthcheck.formula.tree import Formula
from growthcheck.language import ambiguity, limits
from growthcheck.language.pieces import Misread, Piece, brief
from growthcheck.language.subscripts import parts
from growthcheck.language.vocabulary import (
    BINDER_FORMS,
    FENCES,
    FUNCTIONS,
    LOG,
    Operator,
    logarithm_to,
    radical,
)

Children = list[Any]
# The index of a sum, and its first and last values.
Span = tuple[Piece, Formula, Formula]
_EXTREMES = frozenset({"min", "max"})
_SUM_FORMS = r"write the range as in \sum_{k=1}^{n}, \sum_{1 \le k \le n} or \sum_{k \ge 1}"


class Term(NamedTuple):
    """The factors so far, and how they were written: pieces, and the signs between them."""

    factors: list[Formula]
    written: list[Piece]


class Sum(NamedTuple):
    """The terms so far, and each minus sign with what is written before and after it.

    The `sign` before the last term is + or -, or else min or max, which then stands between all the terms.
    """

    start: int
    earlier: list[Formula]
    sign: str
    last: Term
    minuses: list[tuple[list[Piece], Piece, Piece, Formula]]


def _product(term: Term) -> Formula:
    return term.factors[0] if len(term.factors) == 1 else tree.mul(*term.factors)


def _summand(s: Sum) -> Formula:
    """The last term of a sum of several, in which O and o take either sign."""
    f = _product(s.last)
    is_negative = s.sign == "-"
    if f.op == "mul" and len(f.args) == 2 and f.args[0] == tree.MINUS_ONE and f.args[1].op in ("O", "o"):
        f, is_negative = f.args[1], not is_negative
    if f.op in ("O", "o"):
        f = Formula(f"signed_{f.op}", f.args)
    return -f if is_negative else f


def _total(s: Sum) -> Formula:
    if not s.earlier:
        return _product(s.last)
    if s.sign in _EXTREMES:
        return tree.call(s.sign, *s.earlier, _product(s.last))
    terms = [*s.earlier, _summand(s)]
    ends = [term.args[-1] if term.op == "add" else term for term in terms]
    # Rationals are added at once, and their denominators multiply.
    if len(rationals := [end for end in ends if end.op == "number"]) > 1:
        limits.check_size(sum(map(limits.weight, rationals)))
    return tree.add(*terms)


def _span(type: str, value: Any, children: Children, head: Any = None, tail: Any = None) -> Piece:
    first = children[0]
    return Piece(type, value, first.lexicon, first.source, first.start, children[-1].end, head, tail)


def first_item(children: Children) -> list[Formula | Piece]:
    return [_total(children[0])]


def next_items(children: Children) -> list[Formula | Piece]:
    items: list[Formula | Piece] = children[0]
    items += [children[1], *map(_total, children[2:])]
    return items


def within(children: Children) -> list[Formula | Piece]:
    """∈ (a, b], as one piece that holds how its subject relates to each end."""
    items, relation, opening, lower, _, upper, closing = children
    ends = (
        (">" if opening.value == "()" else ">=", _total(lower)),
        ("<" if closing.value == "()" else "<=", _total(upper)),
    )
    return [*items, _span("INTERVAL", ends, [relation, closing])]


def first_term(children: Children) -> Sum:
    return Sum(children[0].written[0].start, [], "+", children[0], [])


def next_term(children: Children) -> Sum:
    s, sign, term = children
    if s.earlier and s.sign != sign.value and not _EXTREMES.isdisjoint((s.sign, sign.value)):
        raise ambiguity.unbracketed(s.start, s.last.written, term.written[-1])
    if sign.type == "WEDGE":
        ambiguity.check_before_wedge(s.last.written, term.written[-1], is_first=not s.earlier)
    elif s.last.written[-1].type == "sigma":
        ambiguity.check_after_sigma(s.last.written[-1], _product(term), term.written[-1].end)
    s.earlier.append(_product(s.last) if sign.type == "WEDGE" else _summand(s))
    if sign.value == "-":
        s.minuses.append((s.last.written, sign, term.written[0], _product(term)))
    return Sum(s.start, s.earlier, sign.value, term, s.minuses)


def first_factor(children: Children) -> Term:
    return Term([children[0].value], children)


def juxtapose(children: Children) -> Term:
    term: Term = children[0]
    written, right = term.written, children[1]
    if len(written) > 1:
        if written[-2].type == "OVER":
            raise ambiguity.reach(written[-3], written[-1], right, "*")
        ambiguity.check_times_sign(written[-2], written[-1], right)
    ambiguity.check_after_differential(written[-1], right)
    ambiguity.check_unknown_function(written[-1], right)
    ambiguity.check_juxtaposition(written[-1], right)
    term.factors.append(right.value)
    written.append(right)
    return term


def multiply(children: Children) -> Term:
    term: Term = children[0]
    ambiguity.check_after_differential(term.written[-1], children[2])
    term.factors.append(children[2].value)
    term.written.extend(children[1:])
    return term


def divide(children: Children) -> Term:
    term: Term = children[0]
    _, slash, divisor = children
    if term.written[-1].tail is not None:
        ambiguity.check_division(term.written[-1], slash, divisor)
    if slash.value == "/" and _goes_under_integral(term, divisor):
        return _with_divided_integrand(term, divisor)
    ambiguity.check_after_differential(term.written[-1], divisor)
    term.factors.append(tree.power(divisor.value, tree.MINUS_ONE))
    if slash.value == "//":
        term.factors[:] = [tree.call("floor", _product(term))]
    term.written.extend(children[1:])
    return term


def _goes_under_integral(term: Term, divisor: Piece) -> bool:
    """∫ dx/2, and ∫ f dx/x, where the divisor holds the variable and f is one term."""
    last = term.written[-1]
    if last.type != "integral" or term.factors[-1] is not last.value:
        return False
    if last.head is None or last.tail is not None:
        return True
    x, integrand = last.value.value, cast(Sum, last.head)
    return x in divisor.value.names - last.lexicon.variable.letters and not integrand.earlier


def _with_divided_integrand(term: Term, divisor: Piece) -> Term:
    last = term.written[-1]
    integrand, *ends = last.value.args
    term.factors[-1] = f = tree.rebuild(last.value, (integrand / divisor.value, *ends))
    term.written[-1] = _span("integral", f, [last, divisor], last.head, divisor)
    return term


def negated(children: Children) -> Piece:
    sign, operand = children
    return _span("negated", -operand.value if sign.value == "-" else operand.value, children, tail=operand)


def power(children: Children) -> Piece:
    base, sign, exponent = children
    if sign.value == "^":
        ambiguity.check_exponent(base, exponent)
        ambiguity.check_postfix(base, exponent.end)
    return _span(sign.value, tree.power(base.value, exponent.value), children, base, exponent)


def superscript(children: Children) -> Piece:
    base, _, exponent, close = children
    ambiguity.check_postfix(base, close.end)
    return _span("superscript", tree.power(base.value, _total(exponent)), children)


def factorial(children: Children) -> Piece:
    operand, bang = children
    if operand.type == "factorial":
        repeated = f"({brief(operand.text)}){bang.text}"
        raise Misread(bang.start, f"only n! and n!! are read; to take one after another write {repeated}")
    ambiguity.check_postfix(operand, bang.end)
    return _span("factorial", tree.call(bang.value, operand.value), children, operand)


def group(children: Children) -> Piece:
    return _span("group", _total(children[1]), children, children[1])


def fence(children: Children) -> Piece:
    return _span("fence", tree.call(FENCES[children[0].value], _total(children[1])), children)


def infix(children: Children) -> Piece:
    _, left, function, right, _ = children
    return _span("group", function.value.build(_total(left), _total(right)), children)


def stack(children: Children) -> Piece:
    function, top, bottom = children
    return _span("stack", function.value.build(top.value, bottom.value), children)


def series(children: Children) -> Piece:
    term, index, first, last = children[2], children[5], children[7], children[9]
    return _span(
        "series", _binder(children[0].value, _total(term), index, _total(first), _total(last)), children
    )


def sigma(children: Children) -> Piece:
    sign, span, term = children
    if sign.value == "integral":
        raise Misread(sign.start, f"expected {BINDER_FORMS[sign.value]}")
    f = _binder(sign.value, _product(term), *span)
    return _span("sigma", f, [sign, term.written[-1]], term.written[0])


def integral(children: Children) -> Piece:
    _, (first, last), integrand, variable = children
    ambiguity.check_after_end(max(first, last, key=lambda end: end.start), variable)
    term = _total(integrand) if integrand else tree.ONE
    return _span(
        "integral", _binder("integral", term, variable, first.value, last.value), children, integrand
    )


def lower_upper(children: Children) -> tuple[Piece, Piece]:
    return children[1], children[3]


def lower_raised(children: Children) -> tuple[Piece, Piece]:
    return children[1], group(children[2:])


def upper_lower(children: Children) -> tuple[Piece, Piece]:
    return children[3], children[1]


def below_above(children: Children) -> Span:
    _, _, index, relation, first, _, _, last = children
    if relation.value != "=":
        raise Misread(relation.start, f"expected '=': {_SUM_FORMS}")
    return index, _total(first), last.value


def above_below(children: Children) -> Span:
    return below_above([*children[2:], *children[:2]])


def between(children: Children) -> Span:
    _, _, first, above, middle, below, last, _ = children
    index, *others = middle.last.written
    if others or middle.earlier or not {above.value, below.value} <= {"<", "<="}:
        raise Misread(first.start, _SUM_FORMS)
    low = first.value if above.value == "<=" else _next_above(first.value)
    return index, low, _total(last) if below.value == "<=" else _next_below(_total(last))


def from_on(children: Children) -> Span:
    """k ≥ a and k > a, which have no last index."""
    _, _, index, relation, bound, _ = children
    if relation.value not in (">=", ">"):
        raise Misread(relation.start, f"an end is missing: {_SUM_FORMS}")
    return index, _total(bound) if relation.value == ">=" else _next_above(_total(bound)), tree.INFINITY


def _next_above(x: Formula) -> Formula:
    return (x if tree.is_whole(x) else tree.call("floor", x)) + 1


def _next_below(x: Formula) -> Formula:
    return x if x == tree.INFINITY else (x if tree.is_whole(x) else tree.call("ceil", x)) - 1


def _binder(op: str, term: Formula, index: Piece, first: Formula, last: Formula) -> Formula:
    role = "variable" if op == "integral" else "index"
    if index.value.op != "symbol":
        raise Misread(index.start, f"expected a letter for the {role} of the {op}, not '{brief(index.text)}'")
    for name in term.names:
        # eps and ε are one letter.
        if parts(name) == parts(index.value.value):
            term = term.at(tree.symbol(name), index.value)
    if index.value.value in first.names | last.names:
        written = text(index.value) if index.type == "DIFFERENTIAL" else index.text
        raise Misread(index.start, f"the {role} '{written}' occurs in the limits of its own {op}")
    if tree.INFINITY in (first, -last) or (op != "integral" and -first == tree.INFINITY):
        ends = "only an upper end may be oo, and only the lower end of an integral -oo"
        raise Misread(index.start, f"{ends}; split the range, or turn it round")
    for name in sorted(term.names):
        if index.value.value in re.split("[{},+_-]", name)[1:] and not parts(name)[1]:
            raise Misread(
                index.start, f"{name} is a sequence in the {role}, not a constant; write its formula out"
            )
    return Formula(op, (term, first, last), index.value.value)


def call(children: Children) -> Piece:
    head = children[0]
    if len(children) == 2:
        if head.value.name in tree.CLASSES:
            _check_scale(children[1].head)
        return _span("call", _applied(head, [children[1].value]), children, head)
    if head.value.name == "log" and children[1].value == "[]":
        raise Misread(head.start, "with square brackets it is unclear which is the base: write log(x, base)")
    if head.value.name != "binomial":
        ambiguity.check_commas(children[3::2][:-1])
    return _span("call", _applied(head, list(map(_total, children[2::2]))), children, head)


def _check_scale(inside: Any) -> None:
    """Look for lost exponents in the argument of an O-term, within any brackets that merely wrap it."""
    if isinstance(inside, Sum):
        for minus in inside.minuses:
            ambiguity.check_flattened(*minus)
        first, *others = inside.last.written
        if first.type == "group" and not others and not inside.earlier:
            _check_scale(first.head)


def apply(children: Children) -> Piece:
    head, operand = children
    if not head.value.may_be_bare:
        arguments = "argument" if head.value.least == 1 else f"arguments, as in {brief(head.text)}(n, k)"
        raise Misread(
            operand.start, f"expected '(': {brief(head.text)} needs brackets around its {arguments}"
        )
    return _span("bare", _applied(head, [operand.value]), children, head, operand)


def _applied(head: Piece, arguments: list[Formula]) -> Formula:
    function: Operator = head.value
    if not function.least <= len(arguments) <= function.most:
        more = (
            " or more" if function.most == MANY else f" or {function.most}" * (function.most > function.least)
        )
        wanted = f"{function.least}{more} argument{'s' * (function.most > 1)}"
        raise Misread(head.start, f"{brief(head.text)} takes {wanted}, not {len(arguments)}")
    value = function.build(*arguments)
    return value if function.exponent is None else value**function.exponent


def with_base(children: Children) -> Piece:
    head, under, base = children
    if head.value.name == "logstar":
        return _iterated(children, base.value)
    if head.value.build is not LOG.build:
        raise Misread(under.start, f"{brief(head.text)} takes no subscript")
    return _span("head", logarithm_to(base.value)._replace(exponent=head.value.exponent), children)


def with_star(children: Children) -> Piece:
    head, star = children
    if head.value.name != "log":
        raise Misread(star.start, f"{brief(head.text)} takes no star")
    return _iterated(children, head.value.base)


def _iterated(children: Children, base: Formula) -> Piece:
    head = children[0]
    if head.value.exponent is not None:
        raise Misread(head.start, "write a power of the iterated logarithm as (log* n)^2")
    if base not in (tree.E, tree.TWO):
        raise Misread(head.start, "the iterated logarithm has the base e or 2: write log* n or lg* n")
    return _span("head", FUNCTIONS["logstar" if base == tree.E else "lgstar"], children)


def with_degree(children: Children) -> Piece:
    return _span("head", radical(_total(children[2])), children)


def with_power(children: Children) -> Piece:
    exponent = children[2]
    written = exponent.text.strip("{ }")
    is_count = tree.is_whole(exponent.value) or exponent.value.op == "symbol"
    return _raised_function(children, exponent.value, may_be_iterated=is_count and written.startswith("("))


def with_superscript(children: Children) -> Piece:
    opening = children[1]
    return _raised_function(
        children, _total(children[2]), may_be_iterated=opening.source[opening.start] == "⁽"
    )


def _raised_function(children: Children, exponent: Formula, *, may_be_iterated: bool) -> Piece:
    head = children[0]
    raised = _span("head", head.value._replace(exponent=exponent), children)
    if head.value.exponent is not None or head.value.name == "exp":
        raise Misread(
            children[1].start, f"expected the argument of {brief(head.text)}, as in {head.value.name}(n)"
        )
    if exponent == tree.MINUS_ONE:
        raise ambiguity.ambiguous(head.start, raised.text, f"1/{head.text}(…)", "the inverse by its own name")
    if may_be_iterated:
        readings = f"{head.text}(…)^k for a power", f"{head.text}({head.text}(…)) for repetition"
        raise ambiguity.ambiguous(head.start, raised.text, *readings)
    return raised
