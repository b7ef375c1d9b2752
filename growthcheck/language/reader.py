"""What a user gives, as a formula whose names are not yet resolved. Nothing is ever executed."""

import math
import numbers
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any

from lark import Lark, UnexpectedToken
from lark.lexer import Lexer

from growthcheck.errors import InputError
from growthcheck.formula.conditions import Comparison, Domain
from growthcheck.formula.literals import from_decimal, from_float
from growthcheck.formula.tree import Formula, nodes, number, substitute
from growthcheck.formula.variables import Variable
from growthcheck.language import ambiguity, builder, limits
from growthcheck.language.lexer import tokens
from growthcheck.language.pieces import Lexicon, Misread, Piece, brief
from growthcheck.language.spelling import tidied
from growthcheck.language.subscripts import parts
from growthcheck.language.vocabulary import BINDER_FORMS, NO_RECURRENCE, RELATIONS

NO_NAMES, ANY_NAME = Lexicon(), Lexicon(is_open=True)
_COMMA = "a comma parts the arguments of a function; write numbers as 10000 and 0.05"
_ESCAPES = {"\a": "a", "\b": "b", "\f": "f", "\v": "v", "\t": "t", "\r": "r", "\n": "n"}
# What LaTeX commands turn into in a string that reads backslashes as escapes.
_ESCAPED = re.compile(
    "[\a\b\f\v]|\t(?:frac|imes|ext|heta|au|o\\b)|\r(?:ight|ceil|floor|ho|vert)|\n(?:eq|u\\b)"
)
# A letter at an index, a relation, and the same letter at an index in the same variable.
_RECURRENCE = re.compile(
    r"""[\s$]*+(?:\\[(\[]\s*+)?(?P<name>[^\W\d_OoΘΩω]|\\[a-z]++)(?:\\left)?[_(\[][{(\s\d]*+(?P<index>[a-z])\b
        [^=<≤]{0,30}?(?:=|<|≤|\\leq?\b).{0,200}?
        (?<![A-Za-z\\])(?P=name)\s*+(?:\\left)?[_(\[](?:\\[A-Za-z]++|[^A-Za-z)\]}]|floor|ceil|sqrt){0,20}(?P=index)\b
    """,
    re.VERBOSE | re.DOTALL,
)


class _Tokens(Lexer):
    """Tokens are fed to the parser one by one, so Lark has no lexer to build."""

    def __init__(self, configuration: Any) -> None: ...

    def lex(self, *_: Any) -> Iterator[Any]:
        return iter(())


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    # The tables take a tenth of a command to build. They are kept beside the bytecode, and trusted as it is.
    tables = Path(cache_from_source(__file__)).with_suffix(".lark")
    is_kept = tables.parent.is_dir() and not sys.dont_write_bytecode
    return Lark(grammar, parser="lalr", lexer=_Tokens, transformer=builder, cache=is_kept and str(tables))


def read(value: object, name: str = "the formula", lexicon: Lexicon = NO_NAMES) -> Formula:
    """Text, a Python number or a SymPy expression as a formula. `name` is what messages call it.

    >>> read("3 m log n"), read(r"\\frac12"), read(0.05)
    (mul(3, m, log(n)), 1/2, 1/20)
    """
    if isinstance(value, str):
        return read_text(value, name, lexicon)
    with naming(name):
        f = _converted(value, lexicon)
        for node in nodes(f):
            if node.op == "number":
                limits.check_digits(math.log10(max(abs(node.value.numerator), node.value.denominator)))
        return f


@lru_cache(maxsize=512)
def read_text(text: str, name: str, lexicon: Lexicon, start: int = 0) -> Formula:
    """The one formula that the text holds from `start` on."""
    formula, *others = read_items(text, name, lexicon, start)
    if others:
        sign = others[0]
        cause = _COMMA if sign.type == "COMMA" else f"expected one formula, but found '{sign.text}'"
        raise _refusal(Misread(sign.start, cause), name, text)
    assert isinstance(formula, Formula)
    return formula


def read_items(text: str, name: str, lexicon: Lexicon, start: int = 0) -> list[Any]:
    """Formulas, with the tokens of the relations and connectives between them."""
    source = " " * start + prepared(text, name)[start:]
    try:
        pieces = tokens(source, lexicon)
        items = _parse(pieces)
        formulas = [limits.checked(item) for item in items if isinstance(item, Formula)]
        ambiguity.check_variables((piece for piece in pieces if piece.type == "DIFFERENTIAL"), formulas)
    except Misread as error:
        raise _refusal(error, name, text) from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return items


def _refusal(error: Misread, name: str, text: str) -> InputError:
    """The error for a text that cannot be read. If it is a recurrence, that is the cause to name."""
    if recurrence := _RECURRENCE.match(text):
        error = Misread(recurrence.start("name"), NO_RECURRENCE)
    return error.pointing(name, text)


def prepared(text: str, name: str) -> str:
    """The text tidied, with its columns kept, if it is fit to be read at all."""
    if len(text) > limits.CHARACTERS:
        raise InputError(f"{name} is too long: the limit is {limits.CHARACTERS:,} characters")
    if lost := _ESCAPED.search(text):
        cause = (
            f"a backslash was taken for the escape \\{_ESCAPES[lost[0][0]]}: write LaTeX in a raw string "
            "r'…' in Python, and in single quotes in TOML"
        )
        raise Misread(lost.start(), cause).pointing(name, text)
    return tidied(text)


def _parse(pieces: list[Piece]) -> list[Any]:
    if len(pieces) == 1:
        raise InputError("the formula is empty")
    state: Any = _parser().parse_interactive().parser_state
    try:
        for piece in pieces[:-1]:
            state.feed_token(piece)
        items: list[Any] = state.feed_token(pieces[-1], True)
    except UnexpectedToken as error:
        found: Any = error.token
        raise _unexpected(pieces, pieces.index(found), error.expected) from None
    return items


def _unexpected(pieces: list[Piece], place: int, expected: set[str]) -> Misread:
    found, before = pieces[place], pieces[max(place - 2, 0) : place]
    follows_log = any(piece.type == "FUNCTION" and piece.value.name == "log" for piece in before)
    if found.type == "TIMES" and follows_log:
        way_out = "as in log(2)*n; the iterated logarithm is written log* n or lg* n"
        return Misread(found.start, f"expected an argument, {way_out}")
    if any(piece.type == "INTERVAL" for piece in pieces[:place]) and found.type in ("COMMA", "CLOSE"):
        return Misread(found.start, "an interval has two ends, as in (0, 0.5]")
    if found.type == "COMMA" and "CLOSE" in expected:
        return Misread(found.start, _COMMA)
    seen = "the end" if found.type == "$END" else f"'{brief(found.text) or found.source[found.start :][:1]}'"
    return Misread(found.start, f"expected {_wanted(pieces[:place], expected)}, but found {seen}")


def _wanted(earlier: list[Piece], expected: set[str]) -> str:
    if earlier and earlier[-1].type == "FUNCTION":
        return f"the argument of {earlier[-1].text}, as in {earlier[-1].text}(n)"
    binders = [piece.value for piece in earlier if piece.type in ("BINDER", "INTEGRAL")]
    if binders and not expected >= {"ATOM", "FUNCTION"}:
        return BINDER_FORMS[binders[-1]]
    return "an operator" if "TIMES" in expected or "ATOM" not in expected else "a number, a name or a bracket"


def read_name(text: str) -> Formula:
    """The symbol or constant that a name stands for, however it is spelled: δ_n, \\delta_{n}, δₙ."""
    try:
        first, *others = tokens(tidied(text[: limits.CHARACTERS]), ANY_NAME)
    except InputError:
        raise InputError(f"'{brief(text)}' is not a name") from None
    if first.type != "ATOM" or len(others) != 1 or first.is_number:
        raise InputError(f"'{brief(text)}' is not a name, or is a word of the formula language")
    formula: Formula = first.value
    return formula


def read_comparisons(value: Any) -> list[Comparison]:
    """The comparisons that a SymPy relation, or a conjunction of them, states."""
    if _is_sympy(value, "And"):
        return [comparison for part in value.args for comparison in read_comparisons(part)]
    if _is_sympy(value, "Basic") and value.is_Boolean and value.is_Atom and not value.free_symbols:
        if value:
            return []
        raise InputError(
            "SymPy has found the comparison false: it contradicts the assumptions of its symbols"
        )
    if not _is_sympy(value, "Rel"):
        raise InputError(f"expected text or a SymPy comparison such as a < 1, not {type(value).__name__}")
    left, right = (read(side, "a side of the comparison") for side in value.args)
    if any(node.op == "infinity" for side in (left, right) for node in nodes(side)):
        raise InputError("a parameter is finite; leave out the comparison with infinity")
    return [Comparison(left, RELATIONS[value.rel_op], right)]


def symbols_in(*values: Any) -> dict[str, Any]:
    """The SymPy symbols in values that have been read, by the names that they are read as."""
    found: dict[str, Any] = {}
    owners: dict[str, Any] = {}
    for value in values:
        for own in (
            sorted(value.atoms(sys.modules["sympy"].Symbol), key=str) if _is_sympy(value, "Basic") else ()
        ):
            name = read_name(own.name).value or own.name
            key, arguments = parts(name)
            if owners.setdefault(name if arguments else key, own) != own:
                raise InputError(
                    f"two different SymPy symbols are named {name}; use one of them throughout, "
                    "since symbols with different assumptions are not equal"
                )
            found[name] = own
    return found


def _is_sympy(value: object, kind: str) -> bool:
    # Whoever holds a SymPy expression has imported SymPy.
    return "sympy" in sys.modules and isinstance(value, getattr(sys.modules["sympy"], kind))


def _check_order(order: Any, variable: Variable) -> None:
    """Refuse a SymPy O-term that speaks of another limit than the question does."""
    name, point = variable.name, "0" if variable.tends_to_zero else "oo"
    for own, at in order.args[1:]:
        if parts(read_name(own.name).value or own.name)[0] != parts(name)[0] or str(at) != point:
            raise InputError(
                f"this sympy.Order holds as {own} -> {at}, but here {name} -> {point}; "
                f"write O(f, ({name}, {point})), or name the variable with var"
            )


def _converted(value: Any, lexicon: Lexicon) -> Formula:
    if _is_sympy(value, "Basic"):
        from growthcheck.formula.symbolic import from_sympy, with_our_sums

        for order in value.atoms(sys.modules["sympy"].Order):
            _check_order(order, lexicon.variable)
        f = limits.checked(from_sympy(value))
        if value.is_Order:
            f = Formula("O", f.args)
        f = substitute(f, {name: read_name(name) for name in f.names - {"n", "m"}})
        own = tuple(symbols_in(value).items())
        return limits.checked(with_our_sums(f, Domain(variable=lexicon.variable, symbols=own)))
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return number(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, float):
        return from_float(float(value))
    if isinstance(value, Decimal):
        limits.check_digits(len(value.as_tuple().digits))
        return from_decimal(value)
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        # By way of its shortest decimal, so that a single-precision 0.05 is 1/20.
        return from_float(float(str(value)))
    raise InputError(f"expected text, a real number or a SymPy expression, not {type(value).__name__}")


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put the name of the input before the message of any refusal."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
