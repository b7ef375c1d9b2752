import contextlib
import re
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from growthcheck.errors import InputError
from growthcheck.formula.notation import latex, python, text
from growthcheck.formula.tree import MODEL as m
from growthcheck.formula.tree import E, Formula, call, exp, log, number, sqrt, symbol
from growthcheck.formula.tree import N as n
from growthcheck.language.reader import read
from growthcheck.language.vocabulary import FUNCTIONS, SIGNS

a, b, c, k = map(symbol, "abck")
LOG_2 = log(number(2))

SPELLINGS = [
    (5 * m * log(n), ["5*m*log(n)", "5 m ln n", "5mlogn", r"5\,m\log n", "5·m·log\u00a0n", r"$5m\log(n)$."]),
    (n * k**2, ["nk^2"]),
    (call("binomial", n, k), ["choose(n, k)", "nCr(n, k)", "(n choose k)"]),
    (n - 3 * call("floor", n / 3), ["mod(n, 3)", sympy.Mod(sympy.Symbol("n"), 3)]),
    (log(1 + n), ["np.log1p(n)"]),
    (exp(n) - 1, ["math.expm1(n)"]),
    (
        Formula("sum", (k, number(0), m), "k"),
        [r"\sum^{m}_{k=0} k", r"\sum_{0 \le k \le m} k", "Σ_{k=0}^m k", "∑_{0≤k≤m} k"],
    ),
    (m * n, ["mn", "m n", "m × n", r"\(m \cdot n\)", "𝑚𝑛"]),
    (n ** Fraction(2, 3), ["n^(2/3)", "n**(2/3)", "n^{2/3}", r"n^\frac23", "n^[2/3]", "n²ᐟ³"]),
    (n**-3, ["n^-3", "n⁻³", "n^{−3}", "pow(n, -3)"]),
    (log(n) ** 3, ["log^3 n", r"\log^3n", "log³n", "log(n)^3", r"\log^{3}\left(n\right)"]),
    (log(n) / LOG_2, ["lg n", "log2(n)", r"\log_2n", "log₂n", "math.log(n, 2)", r"\operatorname{log}_{2} n"]),
    ((log(n) / LOG_2) ** 3, [r"\log_2^3 n", r"\log^3_2 n"]),
    (log(number(100)) / LOG_2, [r"\log_2\,100"]),
    (log(n) / log(b), ["log_b(n)", r"\log_b n"]),
    (log(n**3), ["log n^3", "log n³"]),
    (log(n) * log(log(n)), ["log n log log n", r"\log n\log\log n"]),
    (call("binomial", n, m), ["C(n, m)", "C(n,m)", r"\binom nm", r"{n \choose m}", "math.comb(n, m)"]),
    (call("abs", call("abs", n) - 1), ["||n| - 1|", r"\left|\lvert n\rvert - 1\right|"]),
    (call("floor", n / 3), ["n//3", "⌊n/3⌋", r"\Big\lfloor \frac n3 \Big\rfloor"]),
    (Formula("sum", (1 / k, number(1), n), "k"), ["sum(1/k, (k, 1, n))", r"\sum\limits_{k=1}^n \frac1k"]),
    (number(Fraction(1, 40)), ["0.025", ".025", "2.5%", r"2.5\%", "25e-3"]),
    (number(25000), ["25_000", r"25\,000", "2.5E4"]),
    (exp(sqrt(n)), [r"\mathrm{e}^{\sqrt n}", "e^√n", "np.exp(n**.5)"]),
    ((E * n / m) ** m, ["(en/m)^m", r"\left(\frac{en}{m}\right)^m"]),
    (symbol("c_1") * n, ["c_1 n", "c_{1}n", "c₁n", "c_1n"]),
    (symbol("gamma") * (n + 1), ["γ(n+1)", r"\gamma(n+1)", "gamma*(n+1)"]),
    (call("gamma", n + 1), ["Γ(n+1)", r"\Gamma(n+1)", "gamma(n+1)"]),
    (c * log(n) ** 2, ["c(log n)^2"]),
    (2**m * n, ["2ᵐ(n)", "2^m n", "2^{m}n"]),
    (n**3 / 3, ["n^3/3", "n^3 / 3"]),
    (n / 3, ["n**1/3"]),
    (n**2 * log(n), [r"n^2\log n", "n^2 log n"]),
    (2 ** (2**n), ["2^2^n"]),
    (-(n**2), ["-n^2"]),
]


@pytest.mark.parametrize(("written", "meant"), [(s, f) for f, spellings in SPELLINGS for s in spellings])
def test_spellings(written, meant):
    assert read(written) == meant


@pytest.mark.parametrize(
    ("written", "one", "other"),
    [
        ("1/3m", 1 / (3 * m), m / 3),
        ("n/m log n", n / (m * log(n)), n / m * log(n)),
        ("3^2m", 3 ** (2 * m), 9 * m),
        ("2^mn", 2 ** (m * n), 2**m * n),
        ("m^3/4", m ** Fraction(3, 4), m**3 / 4),
        ("m^-1/3", m ** Fraction(-1, 3), m**-1 / 3),
        ("ln 3m", log(3 * m), log(number(3)) * m),
        ("log 2/a", log(2 / a), LOG_2 / a),
        ("log2m", log(m) / LOG_2, log(2 * m)),
        ("√3n", sqrt(3 * n), sqrt(number(3)) * n),
        ("log (2n)!", log(call("factorial", 2 * n)), call("factorial", log(2 * n))),
        ("3 x 10^4", number(30000), 30000 * symbol("x")),
    ],
)
def test_an_ambiguity_is_refused_with_both_readings(written, one, other):
    with pytest.raises(InputError, match="ambiguous") as refusal:
        read(written)
    readings = re.search(r"write (.*) or (.*)", str(refusal.value)).groups()
    assert tuple(map(read, readings)) == (one, other)


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("n + sqr(n)", "column 5: unknown name 'sqr'. Did you mean sqrt?"),
        (r"\lfoor n", r"Did you mean \lfloor?"),
        ("n * / 2", "column 5: expected a number"),
        ("(n + 1]", "expected ')'"),
        ("n + 1)", "closes nothing"),
        ("  ", "empty"),
        ("foo(n)", "unknown name"),
        ("n^2 % m", "mod(n, k)"),
        ("n mod 2", "mod(n, k)"),
        (r"\sum_{n \ge k \ge 1} k", "write the range as"),
        ("n2", "n^2"),
        ("n 2", "operator is missing"),
        (r"2\frac12", "operator is missing"),
        ("min(n, 1,500)", "1500"),
        ("max(n, 10,000)", "separators"),
        ("1,5", "comma"),
        ("n!!!", "only n! and n!!"),
        ("log^{(2)} n", "repetition"),
        ("sin^-1 n", "inverse"),
        ("Log[2, n]", "base"),
        ("S(2n)", "not a function"),
        ("f(n + 1)", "not a function"),
        ("δn", "δ_n"),
        (r"\sum_{k=1}^n k + k^2", "summand"),
        ("max(n)", "2 or more arguments"),
        ("n/(2 - 2)", "division by zero"),
        ("\frac{1}{n}", "raw string"),
        ("n.real", "'.'"),
    ],
)
def test_a_refusal_says_why(written, words):
    with pytest.raises(InputError, match=re.escape(words)):
        read(written)


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("besselk(1, n)", "besselk"),
        ("AiryBi[n]", "AiryBi"),
        ("hyp1f1(1, 2, n)", "hyp1f1"),
        ("Si n", "Si"),
        ("li(n)", "li"),
        (r"\sec(1/n)", "sec"),
        (r"\operatorname{erfi} n", "erfi"),
        ("np.sinc(n)", "sinc"),
    ],
)
def test_a_function_outside_the_language_is_named(written, name):
    with pytest.raises(InputError, match=f"the function '{name}' is not"):
        read(written)


def test_no_function_of_sympy_is_taken_for_a_misspelling():
    for name in sympy.functions.__all__:
        try:
            read(f"{name}(n)")
        except InputError as error:
            assert "Did you mean" not in str(error)


@pytest.mark.parametrize(
    "written",
    ["O(n−2/3)", "o(n - 0.25)", "Θ(m n−1)", "O(1/n + n−α)", "Ω(e−n)", "O((n/m)−1/2)", r"O{\left(n-2\right)}"],
)
def test_a_flattened_exponent_is_refused(written):
    with pytest.raises(InputError, match="flattened"):
        read(written)


@pytest.mark.parametrize(
    "written", ["n−1/2", "O(n - 1)", "O(n-m)", "O(2^n-1)", "O(1/(n-1))", "O(1-1/n)", "O(n/(2n+1) - 1/2)"]
)
def test_a_difference_is_no_flattened_exponent(written):
    assert read(written).names


def test_pi_spelled_out_is_the_constant_and_the_capital_letter_is_not():
    assert read("2Pi n") == read("2 pi n")
    assert read("Π") == read(r"\Pi") == symbol("Pi")
    with pytest.raises(InputError, match="not a function"):
        read("Pi(2n)")


def test_an_error_names_the_input_and_points_at_the_place():
    with pytest.raises(InputError) as refusal:
        read("n + ?", "M")
    first, shown, caret = str(refusal.value).splitlines()
    assert first.startswith("M, column 5")
    assert shown[caret.index("^")] == "?"


@pytest.mark.parametrize(
    ("value", "exact"),
    [
        (7, 7),
        (np.int64(7), 7),
        (1 / 7, Fraction(1, 7)),
        (0.1 + 0.2, Fraction(3, 10)),
        (1e23, 10**23),
        (1e-20, Fraction(1, 10**20)),
        (np.float32(0.05), Fraction(1, 20)),
        (np.float64(0.0005), Fraction(1, 2000)),
        (Decimal("0.3333"), Fraction(3333, 10000)),
        (Fraction(2, 9), Fraction(2, 9)),
    ],
)
def test_python_numbers(value, exact):
    assert read(value) == number(exact)


@pytest.mark.parametrize("value", [True, None, 1j, float("nan"), [1], b"n", Decimal("sNaN"), sympy.true])
def test_other_values_are_refused(value):
    with pytest.raises(InputError, match=r"^K: "):
        read(value, "K")


def test_sympy_symbols_are_spelled_as_in_text():
    assert read(sympy.Symbol("α") ** sympy.Symbol("d_{m}")) == read("alpha^d_m")


@pytest.mark.parametrize(
    ("written", "limit"),
    [
        ("n+" * 30_000 + "n", "50,000 characters"),
        ("7" * 30_000, "20,000 digits"),
        (7**30_000, "20,000 digits"),
        ("(" * 101 + "n" + ")" * 101, "100 deep"),
        ("log " * 1000 + "n", "210 deep"),
        ("n^" * 1000 + "n", "210 deep"),
        ("+".join(f"1/{q}^400" for q in range(300, 1000)), "20,000 operations"),
    ],
    ids=lambda x: x if isinstance(x, str) and len(x) < 20 else "",
)
def test_a_limit_is_refused_by_name(written, limit):
    with pytest.raises(InputError, match=limit):
        read(written)


def test_large_formulas_inside_the_limits():
    assert len(read(" + ".join(f"n^(1/{q}) log(n)^{q}" for q in range(2, 502))).args) == 500
    deep = read("log(1 + " * 100 + "n" + ")" * 100)
    assert [written(deep).count("log") for written in (python, text, latex)] == [100] * 3
    assert read("1e999999999") == Formula("pow", (number(10), number(999999999)))


def test_threads_do_not_disturb_one_another():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, [f"{q} n log n" for q in range(500)])) == [
            q * n * log(n) for q in range(500)
        ]


FRAGMENTS = [*SIGNS, *FUNCTIONS, *"nmaCe012 .'%$²ⁿ₂ₙ\\", "_{", "^{", r"\left", "1e9", "(n)", "(k,1,n)"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.sampled_from("n2() ^"), max_size=10).map("".join) | st.text())
def test_any_text_is_read_or_refused(written):
    with contextlib.suppress(InputError):
        assert latex(read(written)).isascii()


@pytest.mark.parametrize("name", ["sinh", "cosh", "tanh"])
def test_hyperbolic_functions(name):
    function = getattr(sympy, name)
    for written in (f"{name}(n)", function(sympy.Symbol("n"))):
        value = sympy.sympify(python(read(written))).subs("n", 2)
        assert float(value) == pytest.approx(float(function(2)))
