"""Free letters, optima and crossings: textbook results, and inputs aimed at the rules' hypotheses."""

import pytest
import sympy

import growthcheck as gc


def same(found, text):
    names = {
        name: sympy.Symbol(name, positive=True)
        for name in ["n", "p", "s", "d", "h", "M", "K", "eps", "delta", "a", "b"]
    }
    found, wanted = (sympy.sympify(f, names) for f in (found, text))
    return sympy.simplify(sympy.expand_log(found / wanted)) == 1


def conditions(answer):
    return [(c["left"], c["relation"], c["right"]) for c in answer.to_dict()["conditions"]]


def test_with_everything_free_the_condition_is_the_union_bound_term_by_term():
    report = gc.analyze(M="free", K="free", delta="free")
    assert set(conditions(report)) == {(f"log({x})", "o", "n") for x in ("M", "K", "1/delta")}
    assert (report.vanishes, report.conditions_are) == ("depends", "exact")


def test_a_constant_survives_where_every_logarithm_may_be_zero():
    assert same(gc.analyze(M="free", K=1, delta=0.5).to_dict()["numerator"]["order"], "1 + log(M)")


def test_a_binomial_near_the_end_of_its_row_is_only_bounded():
    report = gc.analyze(M=1, K="binomial(p, s)", delta=0.1, free="p, s")
    assert (report.numerator.relation, report.conditions_are) == ("O", "sufficient")


def test_the_worst_subset_size_is_half_way():
    report = gc.analyze(M="p", K="binomial(p, m)", delta=0.1, free="p")
    assert (conditions(report), report.conditions_are) == ([("p", "o", "n")], "exact")


def test_a_saturating_penalty_stays_bounded_inside_a_maximum():
    order = gc.analyze(M="q", vc="m log(1 + p)", delta=0.1, free="p, q").to_dict()["remainder"]["order"]
    assert gc.compare(order, "1", let={"p": "n", "q": "n^2"}).relation in ("~", "Theta")


def test_conditions_are_shown_even_without_witnesses():
    text = gc.analyze(M="p", K=2, delta="1/n", free="p", assume="log(p) = O(n^a)").to_text(width=200)
    assert "log p = o(n)" in text and "iff   2t" not in text


def test_validity_is_assumed_and_shown_or_else_refused():
    assert "p ≥ 1" in gc.analyze(M=1, rademacher="sqrt(log(p)/n)", delta=0.1, free="p").to_text()
    with pytest.raises(gc.InputError, match="valid only if"):
        gc.analyze(M="p", K=1, delta=0.1, free="p", assume="p <= 1/2")


@pytest.mark.parametrize(
    ("f", "keywords", "let"),
    [
        ("max(-p, -s) n", {"free": "p, s"}, {"p": "1", "s": "1"}),
        ("max(n/p - 2, 1)", {"free": "p", "assume": "p >= 1 - n"}, {"p": "1"}),
        (
            "n log(2 + s p^(a - b))",
            {"free": "p, s", "assume": "a = b"},
            {"p": "n", "s": "n", "a": "1", "b": "1"},
        ),
        ("n log(p) + 1", {"free": "p", "assume": "p >= 1"}, {"p": "1 + 1/n"}),
        ("n floor(p) + 1", {"free": "p"}, {"p": "1/2"}),
    ],
)
def test_no_order_is_broken_by_the_sequence_at_its_edge(f, keywords, let):
    found = gc.order(f, **keywords).to_dict()
    assert found["relation"] != "zero"
    if found["relation"] == "Theta":
        assert gc.compare(f, found["order"], let=let).relation in ("~", "Theta")


def test_no_hidden_constant_is_named():
    assert "#" not in gc.order("p^O(1)", free="p", assume="p >= 2").to_text()


def test_an_exponential_that_does_not_move_is_kept():
    found = gc.minimize("exp(p h^(a - 1)) + h", "1 <= h <= 2", free="p", assume="a = 1").to_dict()["value"]
    assert found["relation"] == "unknown" or same(found["order"], "exp(p)")


def test_a_closed_end_at_zero_counts():
    assert gc.minimize("p ceil(h) + 1/n", "0 <= h <= 1", free="p").value.relation == "unknown"


def test_whole_ranges_are_rounded_under_a_real_variable():
    assert gc.minimize("exp(-m)", "m in 1..1/eps", var="eps -> 0").value.relation == "Theta"


def test_no_place_is_named_for_a_term_that_is_only_bounded():
    assert gc.minimize("Omega(h) + 1/(n h)", "h").at["h"] is None


def test_an_optimum_that_is_only_approached():
    assert gc.minimize("1/(n h)", "h").value.relation == "zero"
    with pytest.raises(gc.InputError, match="no upper bound"):
        gc.maximize("n h", "h")
    with pytest.raises(gc.InputError, match="is empty"):
        gc.minimize("k + n/k", "k in n..3")


@pytest.mark.parametrize(
    ("statement", "leading"),
    [("x^2 = n x + 1", "n"), ("exp(-n x^2) <= 1/n", "sqrt(log(n)/n)"), ("x/n + 1/x = 1", "n")],
)
def test_the_last_crossing(statement, leading):
    assert same(gc.solve(statement, "x").to_dict()["solution"]["leading"], leading)


def test_sides_that_never_meet_have_no_solution():
    found = gc.solve("h = 1/(n h)", "0 < h <= 1/n")
    assert (found.outcome, found.solution) == ("solved", None)


@pytest.mark.parametrize(
    ("statement", "order"),
    [
        ("2 exp(-2 n eps^2) <= delta", "log(1/delta)/eps**2"),
        ("(1 - eps)^n <= delta", "log(1/delta)/eps"),
        ("log(n/delta)/n <= eps", "(log(1/eps) + log(1/delta))/eps"),
    ],
)
def test_sample_complexities(statement, order):
    found = gc.solve(statement, "n", free="eps, delta", assume="eps, delta <= 1/4").to_dict()["solution"]
    assert found["relation"] == "Theta" and same(found["order"], order)


def test_an_expansion_stops_at_what_is_not_known():
    found = gc.order("n^2 + n sin(n)", terms=3).to_dict()["expansion"]
    assert found == {"terms": ["n**2"], "error": "n"}
