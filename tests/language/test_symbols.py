import pickle
import subprocess
import sys

import pytest
from sympy import Symbol, exp, oo

import growthcheck as gc

n, m = Symbol("n"), Symbol("m")
b = Symbol("b", negative=True)


@pytest.mark.parametrize(
    ("facts", "limits"),
    [
        ({}, {oo}),
        ({"positive": True}, {oo}),
        ({"negative": True}, {0}),
        ({"zero": True}, {1}),
        ({"nonnegative": True}, {1, oo}),
        ({"nonpositive": True}, {0, 1}),
        ({"nonzero": True}, {0, oo}),
        ({"real": True}, {0, 1, oo}),
    ],
)
def test_a_symbol_brings_its_signs(facts, limits):
    assert {case.limit for case in gc.order(n ** Symbol("a", **facts)).cases} == limits


def test_every_way_in():
    assert gc.compare(n**b, 1).relation == "o"
    assert gc.rank(1, n**b).to_dict()["classes"] == [["n**b"], ["1"]]
    assert gc.order("n^p", let={"p": b}).limit == 0
    assert gc.order("n^b", assume=b > -1).limit == 0
    assert gc.order(n**b, assume=b < 0).limit == 0
    assert gc.analyze(delta=n**b).confidence_tends_to_one
    assert gc.Schedule(M=n, K=2**m, delta=0.1).balance(m**b).excess_risk.limit == 0


def test_assume_cannot_widen_the_range_of_a_symbol():
    assert gc.order(n ** Symbol("a", positive=True), assume="|a| < 1").limit == oo


def test_results_are_in_the_callers_symbols():
    a = Symbol("α", real=True)
    report = pickle.loads(pickle.dumps(gc.analyze(M=exp(n**a) + 1, K=1, m=1, delta=n**b)))
    assert report.vanishes_when == (a < 1)
    assert report.delta.leading == report.uniform.delta.leading == n**b
    for case in report.cases:
        assert case.when.free_symbols | case.remainder.leading.free_symbols <= {n, a, b}
    assert gc.parse(n**b + a) == n**b + a
    k = Symbol("k", integer=True)
    assert gc.order("k^2 + k", var=k).leading == k**2


def test_an_integer_symbol_may_be_given_a_value():
    assert gc.order(n ** Symbol("k", integer=True), let={"k": 3}).leading == n**3


@pytest.mark.parametrize(
    ("f", "names", "words"),
    [
        (n ** Symbol("k", integer=True), {}, r"floor\(k\)"),
        (n ** Symbol("q", rational=True), {}, "intervals of reals"),
        (n ** Symbol("z", imaginary=True), {}, "real=True"),
        (n ** Symbol("z", complex=True), {}, "real=True"),
        (Symbol("n", even=True), {}, "all the whole numbers"),
        (Symbol("x", integer=True), {"var": "x -> 0"}, "all the positive reals"),
        (n + gc.n, {}, "two different"),
        (n**b, {"assume": Symbol("b") < 1}, "two different"),
        (n ** Symbol("eps"), {"let": {"p": Symbol("ε")}}, "two different"),
        (n**b, {"assume": "b > 1"}, "contradicts"),
        (n**b, {"assume": b > 1}, "contradicts"),
        (n**b, {"let": {"b": "c"}}, "contradicts"),
        (n ** Symbol("k", integer=True), {"let": {"k": 0.5}}, "contradicts"),
    ],
)
def test_what_cannot_be_honoured_is_refused(f, names, words):
    with pytest.raises(gc.InputError, match=words):
        gc.order(f, **names)


def test_a_later_symbol_must_agree_with_the_schedule():
    schedule = gc.Schedule(M=n, K="2^m", delta="n^-b")
    with pytest.raises(gc.InputError, match="contradicts"):
        schedule.balance(m**b)
    with pytest.raises(gc.InputError, match="two different"):
        schedule.balance(1 / m + 1 / gc.n)


def test_text_does_not_import_sympy():
    script = "import sys, growthcheck as gc; str(gc.order('x', var='x->0')); sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
