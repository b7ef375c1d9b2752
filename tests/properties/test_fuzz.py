"""Whatever the grammar allows ends in an answer that can be shown, or in an InputError."""

import json
import os
from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import growthcheck as gc

CONSTANTS = ["0", "1", "2", "-1", "1/2", "3/2", "e", "pi", "0.05", "10^30", "9^9^9", "a", "b"]
UNARY = "exp log sqrt floor ceil abs sin cos gamma loggamma harmonic factorial O o Theta Omega omega poly -"
BINARY = ["({})+({})", "({})-({})", "({})*({})", "({})/({})", "({})^({})", "min({},{})", "max({},{})"]
BINARY += ["binomial({},{})", "sum(k*({}),(k,1,{}))", "sum(({})^k,(k,{},n))", "sum(1/(k+({})),(k,0,{}))"]

DRAWS = os.environ.get("GROWTHCHECK_DRAWS")
fuzz = settings(
    max_examples=int(DRAWS or 25),
    derandomize=DRAWS is None,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)


def formulas(*variables):
    def grow(parts):
        unary = st.builds("{}({})".format, st.sampled_from(UNARY.split()), parts)
        return unary | st.builds(str.format, st.sampled_from(BINARY), parts, parts)

    return st.recursive(st.sampled_from(variables) | st.sampled_from(CONSTANTS), grow, max_leaves=5)


def counts(*variables):
    shapes = st.sampled_from(["{}", "exp(abs({}))", "1+({})^2", "<= 2+abs({})", ">= {}"])
    return st.builds(str.format, shapes, formulas(*variables))


@st.composite
def schedules(draw):
    kind = draw(st.sampled_from(["K", "K", "K", "vc", "rademacher", "log_cover"]))
    return {
        "M": draw(st.just("n") | counts("n")),
        kind: draw(counts("n", "m", "eps" if kind == "log_cover" else "m")),
        "delta": draw(st.sampled_from(["1/n", "0.05", "fixed"]) | formulas("n").map("1/(2+abs({}))".format)),
        "m": draw(st.sampled_from([None, "1"]) | counts("n").map(lambda f: f if "=" in f else f"min(M,{f})")),
    }


def assert_presentable(ask):
    with suppress(gc.InputError):
        answer = ask()
        assert json.loads(json.dumps(answer.to_dict()))
        assert answer.to_text(steps=True)
        assert answer.to_latex().isascii()


@fuzz
@given(formulas("n"), formulas("n"))
def test_formulas(f, g):
    assert_presentable(lambda: gc.order(f))
    assert_presentable(lambda: gc.compare(f, g))


@fuzz
@given(
    schedules(),
    st.sampled_from(["analyze", "analyze", "at", "sample_size", "balance", "check"]),
    formulas("n"),
)
def test_schedules(inputs, call, f):
    arguments = {"at": [1000], "sample_size": [0.5], "balance": ["1/m"], "check": [f"remainder ~ {f}"]}
    assert_presentable(lambda: getattr(gc.Schedule(**inputs), call)(*arguments.get(call, [])))


def test_a_region_that_is_found_empty_late():
    assert_presentable(lambda: gc.compare("n", "sum(1/(k + 0.05 - 9^9^9), (k, 0, 9^9^9 b - a))"))
