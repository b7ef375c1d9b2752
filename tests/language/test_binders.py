"""Products, series and integrals as they are written, printed, and passed to and from SymPy."""

import re

import pytest
import sympy

import growthcheck as gc
from growthcheck.formula.notation import ascii_text, latex, python, text
from growthcheck.formula.tree import FREE, N, nodes, substitute, symbol
from growthcheck.language.names import tagged
from growthcheck.language.reader import read

SPELLINGS = {
    "integral(1/x, (x, 1, n))": [
        r"\int_1^n \frac{1}{x} \, dx",
        r"\int\limits_{1}^{n} \frac{dx}{x}",
        r"\int^n_1 \frac{\mathrm{d}x}x",
        r"\int_1^n 1/x \mathrm{dx}",
        r"\int_1^n dx/x",
        r"\int_1^n \frac1x \cdot {\rm d}x",
        r"\int_{1}^{n} \frac{1}{x} d x",
        "∫₁ⁿ 1/x dx",
        "integrate(1/x, (x, 1, n))",
        "Integrate[1/x, {x, 1, n}]",
    ],
    "integral(x/(1 + x), (x, 0, 1)) + 1": [r"\int_0^1 \frac{x\,dx}{1+x} + 1", r"\int_0^1x dx/(1+x) + 1"],
    "integral(x, (x, 0, 1))/n": [r"\frac{\int_0^1 x dx}{n}", r"\int_0^1 x dx/n"],
    "integral(x + 1, (x, -oo, oo))": [r"\int_{-\infty}^{+\infty} x + 1 \dd x", "∫_-∞^∞ (x + 1) dx"],
    "integral(d*x^d, (x, 0, d))": [r"\int_0^d d x^d dx", r"\int_0^{d} d x^{d} \mathrm{d} x"],
    "integral(sqrt(d*n/ε), (ε, a, 1))": [r"\int_a^1 \sqrt{dn/\varepsilon}\,d\epsilon", "∫_a^1 √(d n/eps) dε"],
    "integral(integral(x, (x, 0, y)), (y, 0, 1))": [r"\int_0^1\int_0^y xdxdy"],
    "product(1 + 1/k, (k, 1, n))": [r"\prod_{k=1}^n (1 + 1/k)", "∏_{1≤k≤n} (1+1/k)", "Π_{k=1}^n (1+1/k)"],
    "sum(2^-k, (k, 1, oo))": [
        r"\sum_{k=1}^\infty 2^{-k}",
        r"\sum_{k \ge 1} 2^{-k}",
        r"\sum_{k>0} 2^{-k}",
        r"\sum_{0 < k < \infty} 2^{-k}",
    ],
    "sum(2^-k, (k, floor(a) + 1, oo))": [r"\sum_{k > a} 2^{-k}"],
    "sum(k, (k, 1, ceil(a) - 1))": [r"\sum_{1 \le k < a} k"],
}


@pytest.mark.parametrize(("plain", "pasted"), [(a, b) for a, others in SPELLINGS.items() for b in others])
def test_spellings(plain, pasted):
    assert read(pasted) == read(plain)


@pytest.mark.parametrize("plain", SPELLINGS)
@pytest.mark.parametrize("printer", [text, latex, ascii_text, python])
def test_what_is_printed_reads_back(plain, printer):
    assert gc.parse(printer(2 * read(plain) ** 2, as_typed=True)) == 2 * gc.parse(plain) ** 2


@pytest.mark.parametrize(
    ("written", "words"),
    [
        (r"\int x dx", "both its ends"),
        (r"\int_0^1 x", "both its ends"),
        ("integral(x, x)", "both its ends"),
        (r"\int_0^1 \frac{1 + x dx}{x}", "both its ends"),
        (r"\int_0^1 d x d x", "which d"),
        (r"\int_0^1 x d x \cdot d\epsilon", "which d"),
        (r"\int_0^1 dx x^2", "whole integrand"),
        (r"\int_1^n dm \, 2 m", "whole integrand"),
        (r"\int_1^n dx/x \log x", "whole integrand"),
        (r"\int_1^n x + 1 dx/x", "whole integrand"),
        (r"\int_0^1 x dx + x", "outside its integral"),
        (r"\int_0^2n x dx", "braces"),
        (r"\int_0^n-1 x dx", "braces"),
        (r"\int_0^x x dx", "limits of its own integral"),
        (r"\int_\infty^0 x dx", "only an upper end"),
        (r"\sum_{k=-\infty}^0 2^k", "only an upper end"),
        (r"\sum_{k<n} k", "an end is missing"),
        ("prod(k)", "product(f, (k, a, b))"),
        ("integral(oo, (x, 0, n))", "infinite"),
        ("sum(k, (k, n, oo + 1))", "infinite"),
    ],
)
def test_refusals(written, words):
    with pytest.raises(gc.InputError, match=re.escape(words)):
        gc.order(written)


def test_a_declared_name_goes_before_the_new_words():
    assert gc.order("product*n", let={"product": "n"}).leading == gc.parse("n^2")
    assert gc.compare("n^integral", "n", assume="integral < 1").relation == "o"


@pytest.mark.parametrize("op", ["sum", "product", "integral"])
def test_a_bound_name_is_not_free_and_never_captured(op):
    f = read(f"{op}(a x, (x, 1, n))")
    assert f.names == {"a", "n"}
    assert substitute(f, {"a": symbol("x"), "x": N}).names == {"x", "n"}


@pytest.mark.parametrize("op", ["sum", "product", "integral"])
def test_an_o_term_under_a_binder_may_vary_with_its_name(op):
    f = tagged(read(f"O(1) {op}(O(x), (x, 1, O(n)))"), "f")
    assert [g.value.per_index for g in nodes(f) if g.op in FREE] == [False, True, False]


k, x = sympy.symbols("k x")
n = sympy.Symbol("n", integer=True, positive=True)


@pytest.mark.parametrize(
    "expression",
    [
        sympy.Product(1 + 1 / k, (k, 1, n)),
        sympy.Sum(k**-2, (k, n, sympy.oo)),
        sympy.Integral(sympy.exp(-(x**2)), (x, -sympy.oo, n)),
        sympy.Integral(x * k, (x, 0, k), (k, n, 1)),
    ],
)
def test_sympy_both_ways(expression):
    assert gc.parse(expression) == expression


@pytest.mark.parametrize("size", [1, 3, 4, 7])
def test_a_reversed_product_keeps_its_value_in_each_direction(size):
    theirs = sympy.Product(k + 1, (k, 5, n))
    assert gc.parse(theirs).subs(n, size).doit() == theirs.subs(n, size).doit()
    assert gc.parse("product(k + 1, (k, 5, n))").subs(n, size).doit() == (6 * 7 * 8 if size == 7 else 1)


def test_a_series_of_sympy_steps_from_its_first_end():
    assert gc.parse(sympy.Sum(2**-k, (k, sympy.S.Half, sympy.oo))).doit() == sympy.sqrt(2)


def test_the_variable_of_an_integral_is_real():
    assert gc.parse("integral(sqrt(n^2), (n, -1, 0))").evalf() == pytest.approx(0.5)
    assert gc.parse("integral(floor(n), (n, 0, 1))").function.has(sympy.floor)


def test_sympy_does_not_round_a_constant_by_its_own_numerics():
    assert gc.parse("floor(integral(exp(-(x - 1000)^2), (x, 0, oo)))").func is sympy.floor


def test_an_indefinite_integral_of_sympy_is_refused():
    with pytest.raises(gc.InputError, match="indefinite"):
        gc.order(sympy.Integral(x, x) * n)


@pytest.mark.parametrize("free", [None, "p"])
def test_a_divergent_constant_gives_no_order(free):
    try:
        found = gc.order("p sum(1/k, (k, 1, oo)) + n p", free=free)
    except gc.InputError as refusal:
        assert "diverge" in str(refusal)
    else:
        assert found.relation == "unknown"
