"""Schedules with free letters, and the later statements about them, as they are read."""

import re

import pytest

import growthcheck as gc
from growthcheck.checking.equations import read_equation
from growthcheck.formula.notation import python
from growthcheck.formula.tree import FREE_COMPARATOR, symbol
from growthcheck.srm.reading import read_approximation_error, read_inputs
from tests.checking.reading import read_claim

PLAIN = {"M": "n", "K": "2^m", "delta": "1/n"}


def inputs(**changes):
    return read_inputs(**PLAIN | changes)


@pytest.mark.parametrize(
    ("keyword", "written"),
    [
        *((keyword, "free") for keyword in ("M", "K", "delta", "m")),
        ("M", "M_n"),
        ("M", "M_n = free"),
        ("K", "K_{n,m}"),
        ("delta", "δₙ"),
        ("m", "m_n"),
        ("m", "m"),
    ],
)
def test_an_input_left_free(keyword, written):
    found, letter = inputs(**{keyword: written}), FREE_COMPARATOR if keyword == "m" else symbol(keyword)
    assert letter in found.filled.values()
    assert (found.domain.free, found.domain.parameters) == ((letter.value,), ())


def test_a_free_input_may_be_declared_as_well():
    found = inputs(M="free", m="free", free="M, m")
    assert found.domain.free == ("M", "m_n")


def test_a_name_of_the_users_own_goes_before_the_word():
    assert inputs(M="free", let={"free": "n^2"}).domain.free == ()
    assert inputs(M="free", assume="free > 1").domain.parameters == ("free",)


def test_assumptions_may_name_the_inputs():
    (bound,) = inputs(M="p_n", m="free", assume="m <= M/2").domain.bounds
    assert (bound.left, python(bound.right)) == (FREE_COMPARATOR, "p/2")


def test_later_statements_know_the_free_letters():
    schedule = inputs(M="p", free="p, B", assume="B >= 1")
    _, domain = read_approximation_error(schedule, "B q_n/m^s")
    assert (domain.free, domain.parameters, len(domain.bounds)) == (("B", "p", "q"), ("s",), 1)
    assert read_claim(schedule, "remainder = O(p_n/n)").domain.free == ("B", "p")


def test_a_claim_means_the_free_comparator_by_m():
    schedule = inputs(m="free")
    for written in ("m", "m_n"):
        assert read_claim(schedule, f"numerator ~ {written}").right == FREE_COMPARATOR


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"free": "M"}, "give that input as 'free'"),
        ({"free": "m"}, "give that input as 'free'"),
        ({"K": None, "vc": "free"}, "only M, K, delta and m"),
        ({"K": None, "log_cover": "1/eps", "free": "eps"}, "own variable"),
        ({"M": "2 M_n"}, "cycle"),
        ({"M": "p_n", "assume": "m <= p"}, "not of m"),
        ({"M": "<= n", "m": "s_n", "assume": "s <= M"}, "known by bounds"),
    ],
)
def test_refused_inputs(changes, words):
    with pytest.raises(gc.InputError, match=re.escape(words)):
        inputs(**changes)


def test_a_parameter_does_not_turn_free_later():
    with pytest.raises(gc.InputError, match="held fixed"):
        read_claim(inputs(M="n^a"), "remainder = O(a_n)")


def test_a_limit_is_not_free():
    with pytest.raises(gc.InputError, match="a limit is a constant"):
        read_claim(inputs(M="p_n"), "remainder -> p")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda s: s.at(100), "solve"),
        (lambda s: s.sample_size(0.1), "solve 'remainder <= eps' for n"),
        (lambda s: s.plot(), "analyze"),
        (lambda s: s.plot_shares(), "analyze"),
        (lambda s: s.plot_phases(), "analyze"),
        (lambda s: s.plot_balance("1/m"), "analyze"),
        (lambda s: gc.select([[[0, 1]]], "free"), "as a number"),
        (lambda s: gc.select([[[0, 1]]], 0.1, "w_n"), "list them"),
        (lambda s: gc.rank("p_n", "n", "1"), "two at a time"),
    ],
)
def test_calls_that_need_numbers_say_what_to_use(call, words):
    with pytest.raises(gc.InputError, match=re.escape(words)):
        call(gc.Schedule(**PLAIN, m="free"))


@pytest.mark.parametrize(
    ("statement", "names"),
    [
        ("remainder <= 0.1", {"remainder"}),
        ("2t <= L", {"penalty", "numerator"}),
        ("confidence >= 1 - δ_n q", {"confidence", "delta", "n"}),
        ("log(M K) <= m_n", {"M", "K", "m"}),
    ],
)
def test_a_statement_keeps_the_schedules_names(statement, names):
    assert read_equation(inputs(let={"q": "n^2"}), statement, "m").resolved.names == names


@pytest.mark.parametrize(
    ("changes", "unknown", "low", "high"),
    [
        ({"M": "free", "assume": "M >= 2"}, "M", "2", "oo"),
        ({"m": "free", "assume": "m <= sqrt(n)"}, "m", "1", "sqrt(n)"),
        ({"M": "n^a", "assume": "a < 3"}, "a", "0", "3"),
        ({"delta": "eps", "free": "eps"}, "0 < ε <= 1/2", "0", "1/2"),
    ],
)
def test_the_unknown_leaves_the_domain_with_its_bounds(changes, unknown, low, high):
    _, _, span, domain = read_equation(inputs(**changes), "remainder <= 1", unknown)
    assert (python(span.low), python(span.high)) == (low, high)
    assert domain.free == domain.parameters == domain.bounds == domain.assumptions == ()


@pytest.mark.parametrize(
    ("changes", "statement", "unknown", "words"),
    [
        ({}, "remainder <= 1", "M", "give it as 'free'"),
        ({}, "remainder <= 1", "x", "does not hold x"),
        ({}, "remainder <= 1", "remainder", "none of them"),
        ({}, "remainder <= m", "n", "give the comparator"),
        ({"M": "p", "let": {"p": "n"}}, "remainder <= 1", "p", "given with let"),
        ({"M": "free"}, "remainder <= 1", "1 <= M <= 9", "whole number"),
        ({"K": None, "log_cover": "1/eps"}, "remainder <= eps", "n", "own variable"),
    ],
)
def test_refused_statements(changes, statement, unknown, words):
    with pytest.raises(gc.InputError, match=re.escape(words)):
        read_equation(inputs(**changes), statement, unknown)
