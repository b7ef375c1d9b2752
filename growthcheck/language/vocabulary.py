"""The words and signs of the language, in all their spellings."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from growthcheck.errors import InputError
from growthcheck.formula import functions, tree
from growthcheck.formula.alphabet import GREEK
from growthcheck.formula.functions.record import Function
from growthcheck.formula.tree import Formula, call, log
from growthcheck.formula.variables import Variable


class Operator(NamedTuple):
    """A function as it is read: the least and most arguments that it takes, and whether it needs no brackets.

    It may be written with an `exponent`, as log² is, and a logarithm with a `base`.
    """

    name: str
    build: Callable[..., Formula]
    least: int = 1
    most: int = 1
    may_be_bare: bool = False
    exponent: Formula | None = None
    base: Formula = tree.E


def logarithm(x: Formula, base: Formula = tree.E) -> Formula:
    if base == tree.ONE:
        raise InputError("division by zero: 1 cannot be the base of a logarithm")
    return log(x) if base == tree.E else log(x) / log(base)


def logarithm_to(base: Formula) -> Operator:
    return Operator("log", partial(logarithm, base=base), may_be_bare=True, base=base)


def root(x: Formula, degree: Formula) -> Formula:
    return x ** (1 / degree)


def radical(degree: Formula) -> Operator:
    return Operator("√", partial(root, degree=degree), may_be_bare=True)


def _declared(f: Function) -> Operator:
    """An abbreviation is spelled out as it is read."""
    build = f.definition if f.definition and not f.sympy else partial(call, f.name)
    return Operator(f.name, build, *f.arity, f.may_be_bare)


def soft_o(variable: Variable) -> Operator:
    return Operator("O", lambda f: call("O", f * hidden_logarithms(variable)))


def hidden_logarithms(variable: Variable) -> Formula:
    """The factor that Õ hides: polylog of the variable, or of its reciprocal if it tends to 0."""
    x = tree.symbol(variable.name)
    return FUNCTIONS["polylog"].build(1 / x if variable.tends_to_zero else x)


def _by_spelling(table: dict[str, Any]) -> dict[str, Any]:
    return {spelling: meaning for spellings, meaning in table.items() for spelling in spellings.split()}


LOG = Operator("log", logarithm, 1, 2, may_be_bare=True)
BINOMIAL = _declared(functions.FUNCTIONS["binomial"])
_DIVIDE = Operator("frac", Formula.__truediv__, 2, 2)

FUNCTIONS: dict[str, Operator] = _by_spelling(
    {
        "log ln Log Ln": LOG,
        "lg log2 Log2": logarithm_to(tree.TWO),
        "log10 Log10": logarithm_to(tree.number(10)),
        "sqrt Sqrt": Operator("sqrt", tree.sqrt, may_be_bare=True),
        "cbrt": radical(tree.number(3)),
        "root": Operator("root", root, 2, 2),
        "pow Pow power": Operator("pow", tree.power, 2, 2),
        "Rational Fraction": _DIVIDE,
        "zeta": Operator("zeta", lambda s, x=tree.ONE: call("zeta", s, x), 1, 2),
        **{f.spellings: _declared(f) for f in functions.FUNCTIONS.values()},
        "poly": Operator("poly", lambda f: f ** call("Theta", 1)),
        "polylog": Operator("polylog", lambda f: log(f) ** call("Theta", 1)),
        **{op: Operator(op, partial(call, op)) for op in ("O", "o", "Theta", "Omega", "omega")},
    }
)
# These are parameters unless a bracket follows.
ALSO_PARAMETERS = frozenset({"gamma", "omega", "zeta"})
# The words of any other record give way to `let` and `assume`, so a new function breaks no one's names.
_RESERVED = (
    *("exp", "exp2", "expm1", "log1p", "sin", "cos", "sinh", "cosh", "tanh", "floor", "ceil", "mod", "abs"),
    *("min", "max", "gamma", "loggamma", "polygamma", "factorial", "binomial", "harmonic"),
)
ALSO_NAMES = frozenset(
    word for op, f in functions.FUNCTIONS.items() if op not in _RESERVED for word in f.spellings.split()
)

CONSTANTS: dict[str, Formula] = _by_spelling(
    {
        "e E": tree.E,
        "pi Pi": tree.PI,
        "EulerGamma gamma_E": tree.EULER,
        "oo inf infty infinity Inf Infinity": tree.INFINITY,
    }
)

# Each spelling of a Greek letter, and the name of that letter.
LETTERS = {
    **{name: name for name in [*GREEK, "eps"]},
    **{letter: name for name, letter in GREEK.items()},
    **{"var" + name: name for name in ("epsilon", "theta", "phi", "rho", "kappa")},
    **{"ϵ": "epsilon", "ϑ": "theta", "ϕ": "phi", "lamda": "lambda"},
}

RELATIONS: dict[str, str] = _by_spelling(
    {
        r"< \lt": "<",
        r"> \gt": ">",
        r"<= =< ≤ ⩽ ≦ \le \leq \leqslant \leqq": "<=",
        r">= ≥ ⩾ ≧ \ge \geq \geqslant \geqq": ">=",
        r"= == := ≔ ≡ \equiv \coloneqq": "=",
        r"!= <> ≠ \ne \neq": "!=",
        r"-> --> → ⟶ \to \rightarrow \longrightarrow": "->",
        r"~ ∼ \sim": "~",
        r"∈ \in": "in",
        r"≍ \asymp": "≍",
        r"≲ \lesssim": "≲",
        r"≳ \gtrsim": "≳",
        r"≪ \ll": "≪",
        r"≫ \gg": "≫",
        r"≈ \approx": "≈",
    }
)

# For each sign or word, its terminal and its value. That of a bracket names the pair it belongs to.
SIGNS: dict[str, tuple[str, Any]] = _by_spelling(
    {
        "+": ("SIGN", "+"),
        "-": ("SIGN", "-"),
        r"* · × \cdot \times \ast": ("TIMES", None),
        r"/ ÷ \div": ("OVER", "/"),
        "//": ("OVER", "//"),
        "^": ("POWER", "^"),
        "**": ("POWER", "**"),
        "_": ("UNDER", None),
        "!": ("BANG", "factorial"),
        "!!": ("BANG", "double_factorial"),
        ",": ("COMMA", ","),
        r"∧ \wedge \land": ("WEDGE", "min"),
        r"∨ \vee \lor": ("WEDGE", "max"),
        "and & && ;": ("JOIN", "and"),
        "in": ("RELATION", "in"),
        r"( \(": ("OPEN", "()"),
        r") \)": ("CLOSE", "()"),
        r"[ \lbrack": ("OPEN", "[]"),
        r"] \rbrack": ("CLOSE", "[]"),
        r"{ \{ \lbrace": ("OPEN", "{}"),
        r"} \} \rbrace": ("CLOSE", "{}"),
        r"⌊ \lfloor": ("FENCE", "⌊⌋"),
        r"⌋ \rfloor": ("CLOSE", "⌊⌋"),
        r"⌈ \lceil": ("FENCE", "⌈⌉"),
        r"⌉ \rceil": ("CLOSE", "⌈⌉"),
        r"\lvert": ("FENCE", "||"),
        r"\rvert": ("CLOSE", "||"),
        r"| \vert": ("BAR", "||"),
        r"√ \sqrt": ("FUNCTION", Operator("√", tree.sqrt, may_be_bare=True)),
        "∛": ("FUNCTION", radical(tree.number(3))),
        "∜": ("FUNCTION", radical(tree.number(4))),
        r"\frac \tfrac \dfrac \cfrac \nicefrac": ("STACK", _DIVIDE),
        r"\binom \tbinom \dbinom": ("STACK", BINOMIAL),
        r"\over": ("INFIX", _DIVIDE),
        r"\choose choose": ("INFIX", BINOMIAL),
        r"sum Sum summation \sum ∑": ("BINDER", "sum"),
        r"product Product prod \prod ∏": ("BINDER", "product"),
        "integral Integral integrate Integrate": ("BINDER", "integral"),
        r"\int ∫": ("INTEGRAL", "integral"),
        "∞": ("ATOM", tree.INFINITY),
        **{
            sign: ("ATOM", tree.number(Fraction(value)))
            for sign, value in {"½": "1/2", "⅓": "1/3", "⅔": "2/3", "¼": "1/4", "¾": "3/4"}.items()
        },
    }
) | {spelling: ("RELATION", relation) for spelling, relation in RELATIONS.items()}

# How each property relates a parameter to 0.
PROPERTIES: dict[str, str] = _by_spelling(
    {"real": "real", "positive": ">", "negative": "<", "nonnegative non-negative": ">="}
)

FENCES = {"⌊⌋": "floor", "⌈⌉": "ceil", "||": "abs"}

# The names, in lower case, of well-known functions that the language lacks. None is a misspelling.
FOREIGN_FUNCTIONS = "|".join(
    (
        r"coth|(sec|csc)h?|(a|ar|arc)(cot|sec|csc)h?|(a|arc)tan2|sinc|hypot",
        r"inverseerfc?|erf(i|cx|inv|cinv|2)|dawso?n|fresnel[sc]?|ndtri?|probit|logit|expit|sigmoid|softplus",
        r"ei|e1|expi|expn|exp1|expint(egral(e|ei)?)?|li|li2|si|ci|shi|chi|(log|sin|cos|sinh|cosh)integral",
        r"(spherical)?(bessel|hankel|struve)[a-z]?[012]?|[jyik][01v]|airy([ab]i)?(prime)?|ai|bi",
        r"hyper|hypergeom(etric)?([012]f1|u|pfq)?|hyp[012]f[01]|meijerg|elliptic[a-z]{0,2}|ellip[ek]",
        r"(tri|lower|upper|multi)gamma|gammaincc?|beta(ln|inc)?|dilog|lerchphi",
        r"rsolve(value)?|recurrencetable",
        r"legendre[pq]?|hermiteh?|laguerrel?|chebyshev[tu]?|jacobip?|gegenbauerc?",
        r"tribonacci|lucasl?|bellb?|bernoullib?|stirling(s?[12])?|subfactorial",
        r"(rising|falling)factorial|rf|ff|pochhammer|primepi|totient|eulerphi|gcd|lcm",
        r"sign|sgn|heaviside|piecewise|trunc",
    )
)

BINDER_FORMS = {
    "sum": r"a sum as sum(f, (k, a, b)) or \sum_{k=a}^{b} f",
    "product": r"a product as product(f, (k, a, b)) or \prod_{k=a}^{b} f",
    "integral": r"an integral with both its ends, as integral(f, (x, a, b)) or \int_{a}^{b} f \, dx",
}

NO_RECURRENCE = "a recurrence is not in the formula language: write its solution, or its order as Theta(…)"

ADVICE: dict[str, str] = _by_spelling(
    {
        "fixed": "it can only be the whole of delta",
        "tilde widetilde": "only O takes a tilde; write the logarithms out, as in Omega(n/polylog(n))",
        "beta": "for Euler's beta function write gamma(a)*gamma(b)/gamma(a + b)",
        "rsolve rsolvevalue recurrencetable": "write the recurrence's solution, or its order as Theta(…)",
        "round int": "use floor or ceil",
        "coth": "write 1/tanh(x)",
        "fib": "write fibonacci(n)",
        "sec": "write 1/cos(x)",
        "csc": "write 1/sin(x)",
        "trigamma": "write polygamma(1, x)",
        "bmod pmod %": "write mod(n, k) for a remainder, and 5% for 0.05",
        "or": "assumptions are joined by 'and' only",
        "integer integers": "a parameter ranges over real numbers; write floor(k) for an integer",
    }
)
