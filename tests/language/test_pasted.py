"""Formulas as they stand in the sources of papers and lecture notes."""

import re

import pytest

import growthcheck as gc
from growthcheck.errors import InputError
from growthcheck.language.assumptions import read_assumptions
from growthcheck.language.reader import read

SPELLINGS = {
    "O(n polylog(n))": [
        "Õ(n)",
        "O\u0303(n)",
        "O~(n)",
        r"\tilde O(n)",
        r"{\tilde O}(n)",
        r"\widetilde{\mathcal{O}}\bigl(n\bigr)",
        r"\tilde{\cal O}(n)",
        r"\mathcal{\tilde{O}}(n)",
    ],
    "n - O(m polylog(n))": ["n - Õ(m)"],
    "min(2m, n/3)": ["2m ∧ n/3", r"2m \wedge \frac n3", r"\min\l\{2m, n/3\r\}"],
    "max(log(n), -a, 1)": ["log n ∨ -a ∨ 1", r"\log n \vee -a \lor 1"],
    "max(min(a, b + 1), c)": ["(a ∧ (b + 1)) ∨ c"],
    "min(O(n), m)": ["O(n) ∧ m"],
    "sum(k, (k, 1, min(n, m)))": [r"\sum_{k=1}^{n \wedge m} k", "∑_{1 ≤ k ≤ n ∧ m} k"],
    "(n + 1)^2": [r"\l(n + 1\r)^2", r"\l [n + 1 \r ]^2", r"\mleft(n + 1\mright)^2"],
    "abs(a abs(b) c)": [r"\l|a\l|b\r|c\r|", r"\abs{a \abs*{b} c}"],
    "gamma(n)": [r"\Gamma\l(n\r)"],
    "floor(x)^2": [r"\floor{x}^2", r"\floor*{x}^2", r"\floor[\Big]{x}^2", r"\floor{\rm x}^2"],
    "poly(n)": [r"{\rm poly}(n)", r"\rm{poly}(n)", r"\mathop{\rm poly}(n)", r"\mathop{\mathrm{poly}}(n)"],
    "log(exp(n))": [r"\log{\rm e}^n", r"\log({\rm e^n})", r"\mbox{log}\,\mathrm e^n"],
    "d_{VC}": [r"d_{\rm VC}"],
    "sqrt(n)": [
        r"\sqrt{n}%",
        r"\sqrt n. \qedhere %",
        r"\sqrt n, \label{eq:a=b} \\",
        r"\sqrt n \,. \nonumber\\[2pt]",
        r"\[ \sqrt n \tag{\ref{a}} \] %",
        r"\begin{equation*} \sqrt n \end{equation*}",
    ],
    "0.07": ["7%", r"7 \%", r"7\,\%", r"7% \qedhere", "$0.07$ %"],
    "b^2 * c^2 / 3": [r"\frac{b^2c^2}{3}", r"b^2c^2 \cdot \frac13", "{b^2c^2/3}^{1}"],
    "2^k * k! / n": [r"\frac{2^kk!}{n}"],
    "2^12 * m / n": [r"\frac{2^12m}{n}"],
    "exp(-n * epsilon^2 / 3)": [r"\exp(-n\epsilon^2/3)"],
    "exp(-t^2 * n)": ["e^{-t^2n}"],
    "2^(n!) / 3": [r"\frac{2^n!}{3}"],
    "factorial2(2n - 1)": ["(2n-1)!!", r"\left(2n - 1\right)!!"],
    "factorial(factorial(n))": ["(n!)!"],
    "n logstar(n^2)": [
        "n log* n^2",
        "n*ln*(n^2)",
        "n log∗ n²",
        r"n\log^* n^2",
        r"n\log^\star n^2",
        r"n\log^{\ast}(n^2)",
    ],
    "lgstar(n)": ["lg* n", "lg*n", r"\lg^{*} n", "log_2^* n", r"\log^*_{2} n", "log2^*(n)"],
    "tan(x)^2": ["tan^2 x", r"\tan^2 x", r"\tan^{2}(x)", "Tan[x]^2"],
    "atan(n) erf(m)": [r"\arctan n \operatorname{erf}(m)", r"{\rm arctan}(n)\,\mathrm{erf}(m)"],
    "max(floor(n/2), log(pi n))": ["Max[Floor[n/2], Log[Pi n]]"],
}


@pytest.mark.parametrize(("written", "plain"), [(s, plain) for plain, ss in SPELLINGS.items() for s in ss])
def test_spellings(written, plain):
    assert read(written) == read(plain)


@pytest.mark.parametrize(
    ("written", "one", "other"),
    [
        ("a + b ∧ c", "min(a + b, c)", "a + min(b, c)"),
        ("a ∨ 2b - c", "max(a, 2b) - c", "max(a, 2b - c)"),
        (r"a \wedge b \vee c", "max(min(a, b), c)", "min(a, max(b, c))"),
        ("-a b ∨ 0", "max(-a b, 0)", "-max(a b, 0)"),
        (r"\sum_{k=1}^n k ∧ m", "min(sum(k, (k, 1, n)), m)", "sum(min(k, m), (k, 1, n))"),
        ("n^2m", "n^(2m)", "n^2 m"),
        (r"3^2m \log n", "3^(2m)", "9m"),
        (r"n^2/3 + \log n", "n^(2/3)", "n^2 / 3"),
        (r"\frac{n^1/3}{m}", "n^(1/3)", "n/3"),
        (r"\frac{e^-nt}{m}", "exp(-n t)", "exp(-n) t"),
    ],
)
def test_an_ambiguity_is_refused_with_both_readings(written, one, other):
    with pytest.raises(InputError, match="ambiguous") as refusal:
        read(written)
    readings = re.search(r"write (.*) or (.*)", str(refusal.value)).groups()
    assert tuple(map(read, readings)) == (read(one), read(other))


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("7 %", "per cent"),
        (r"n + 7\,% \qedhere", "per cent"),
        ("n % m", "mod(n, k)"),
        (r"n \\ m", "not in the formula language"),
        (r"n\%", "not in the formula language"),
        (r"\l(n)", "as a pair"),
        (r"(2\r)", "as a pair"),
        (r"\l + 1", "unknown command"),
        (r"f\l(n + 1\r)", "not a function"),
        (r"{\rm f}(n + 1)", "not a function"),
        (r"\tilde\Omega(n)", "only O takes a tilde"),
        ("Õ(n−1/2)", "flattened"),
        ("n! !", "(n!)!"),
        ("n^2!!", "(n^2)!! or n^(2!!)"),
        ("log2*n", "log(2)*n"),
        ("log_3^* n", "base e or 2"),
        (r"\log^*_b n", "base e or 2"),
        ("log* 2n", "ambiguous"),
        ("log* (n + 1)^2", "ambiguous"),
        ("sin^* n", "takes no star"),
        (r"\tan^{-1} n", "ambiguous"),
        ("tan a n", "ambiguous"),
        (r"\sinh a n", "ambiguous"),
        ("beta(a, n)", "the function 'beta' is not"),
        ("B(1/2, n)", "the function 'B' is not"),
        ("S(n) = 3S(n/4) + 1", "a recurrence is not"),
        (r"u_{k+1} = \sin(u_k)", "a recurrence is not"),
        (r"S(n) \le S(\lceil n/2 \rceil) + 1", "a recurrence is not"),
        ("RSolve[u[n] == 3 u[n - 1], u[n], n]", "the function 'RSolve' is not"),
    ],
)
def test_a_refusal_says_why(written, words):
    with pytest.raises(InputError, match=re.escape(words)):
        read(written)


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("0 < a ∧ b < 1", "0 < a and b < 1"),
        ("a ∧ b < 1", "a < 1 and b < 1"),
        (r"a < 1 \wedge b real", "a < 1 and b real"),
        ("a < 1 ∧ b ∈ (0, 2)", "a < 1 and b > 0 and b < 2"),
        ("(a ∧ b) < 1", "min(a, b) < 1"),
        ("a < 2 ∧ c < a ∧ b", "a < 2 and c < min(a, b)"),
    ],
)
def test_a_wedge_before_a_statement_is_and(written, plain):
    assert read_assumptions(written) == read_assumptions(plain)


def test_a_vee_between_comparisons_is_no_maximum():
    with pytest.raises(InputError, match="'and' only"):
        read_assumptions("a < 1 ∨ a > 2")


@pytest.mark.parametrize(("var", "size"), [("n", "n"), ("k", "k"), ("eps -> 0", "(1/eps)")])
def test_soft_o_hides_logarithms_of_the_variable(var, size):
    assert gc.compare(f"Õ({size})", f"{size}^1.01", var=var).relation == "o"
    assert gc.compare(f"Õ({size})", f"{size} log({size})^9", var=var).relation != "o"


def test_soft_o_in_another_letter_asks_for_the_variable():
    with pytest.raises(InputError, match="var='k'"):
        gc.compare("Õ(k)", "k^2")


def test_a_declared_name_goes_before_a_function():
    assert gc.order("entropy/n", let={"entropy": "3n"}).limit == 3
    assert gc.order("fibonacci(n)/n", let={"fibonacci": "2n"}).limit == 2
    assert gc.order("n^entropy / n", assume="entropy < 1").limit == 0


@pytest.mark.parametrize("word", ["tan", "erf", "arcsin", "digamma", "LambertW", "tan_1", "erf2"])
def test_a_word_of_a_new_function_may_be_declared(word):
    assert gc.order(f"{word}/n", let={word: "3n"}).limit == 3
    for assume in (
        f"{word} < 1",
        f"0 < {word} < 1",
        f"2*{word} <= 1",
        f"{word} - 1 < 0",
        f"{word} in (0, 1)",
    ):
        assert gc.order(f"n^{word} / n", assume=assume).limit == 0


@pytest.mark.parametrize("bound", ["tan 1", "tan(1)", r"\tan 1", "tan^2 1", "erf 9"])
def test_an_assumption_does_not_declare_a_function_with_an_argument(bound):
    assert gc.order("n^a tan(1/n)^3", assume=f"a < {bound}").limit == 0


def test_a_command_is_the_function_even_beside_a_name():
    assert gc.order(r"tan n \tan(1/n)", let={"tan": 2}).limit == 2


def test_the_error_functions_need_no_brackets():
    assert gc.order("erf n + erfc n").limit == 1
