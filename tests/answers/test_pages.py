"""What each page says, and in which order."""

import re

import pytest

import growthcheck as gc
from tests.answers.samples import CONSTANT, DYADIC, FAMILY, GROWING


def words(answer, **options):
    return " ".join(answer.to_text(**options).split())


def in_order(text, *parts):
    return re.search(".*".join(map(re.escape, parts)), text) is not None


def test_the_reading_then_the_verdicts_then_why():
    assert in_order(
        words(GROWING.analyze()),
        "Mₙ = n Kₙ,ₘ ≤ exp(3m·log n) mₙ = ⌊√n⌋ δₙ = n⁻²",
        "Remainder vanishes 2t = O(√(log n) / n^(1/4))",
        "Confidence tends to one",
        "are summable",
        "log(2MK/δ) = O(√n·log n)",
        "All models inconclusive",
        "driven by K",
    )


def test_the_closing_line_gives_the_threshold():
    # 2t = √(2·log(40)/n) is at most 1 from n = 7.38 on.
    assert words(gc.analyze(M=1, K=1, delta=0.05)).endswith("n = 8 on: the remainder then stays at most 1.")
    assert "never stays useful" in words(gc.analyze(M="exp(n)", K=1, delta=0.05))
    assert "useful" not in words(FAMILY.analyze())


def test_a_penalty_that_stays_has_its_decimal():
    assert in_order(words(CONSTANT.analyze()), "does not vanish", "≈ 0.7071", "Penalty", "≈ 0.3536")


def test_the_worst_model_is_named():
    assert "m ~ n/2" in words(gc.analyze(M="n", K="binomial(n, m)", delta="1/n"))


def test_a_replaced_penalty_comes_with_its_hypotheses():
    assert in_order(words(gc.analyze(M=1, vc=3, delta=0.1)), "VC dimension d = 3", "η = δ/M", "0-1 loss")


def test_parameters_lead_with_the_condition():
    text = words(FAMILY.analyze())
    assert in_order(
        text, "Parameters a > 0 b > 0 c > 0", "vanishes when a < 1 and b < 1", "When Remainder Rate"
    )
    assert in_order(text, "b < a < 1 vanishes", "does not vanish")


@pytest.mark.parametrize(
    ("assume", "echo"),
    [
        (["a < 1"], "0 < a < 1"),
        (["a >= 0"], "a > 0"),
        (["a > 2"], "Parameters a > 2 b > 0"),
        (["a real"], "a real b > 0"),
        (["a < b"], "a > 0 b > 0 a < b"),
    ],
)
def test_each_parameter_has_its_range(assume, echo):
    assert echo in words(gc.order("n^a + b", assume=assume))


def test_a_missing_limit_has_witnesses():
    assert in_order(words(gc.order("(-1)^n")), "does not exist", "mod 2")
    assert in_order(words(gc.analyze(delta="(2 + (-1)^n)/4")), "δ has no limit", "3/4")


def test_an_unknown_has_its_reason():
    found = gc.order("1 / (n^3 sin(exp(n)))")
    assert " ".join(str(found.reason).split()) in words(found)


def test_steps_come_only_on_request():
    assert "Stirling" not in words(gc.order("n!"))
    assert "Stirling" in words(gc.order("n!"), steps=True)


def test_a_ranking_claims_no_order_that_fails():
    ranking = gc.rank("n", "n^(1 + (-1)^n)")
    assert "incomparable" in words(ranking)
    assert "≺" not in repr(ranking)
    assert "log n ≺ n ≍ 2n" in repr(gc.rank("n", "2n", "log n"))


def test_balance():
    assert in_order(
        words(DYADIC.balance("1/m")),
        "Best model",
        "(2n / log 2)^(1/3)",
        "Excess risk",
        "m = o(n)",
        "m = ω(n)",
    )


def test_a_trivial_bound_is_marked():
    schedule = gc.Schedule(M=1, K=1, delta=0.05)
    assert "trivial" in words(schedule.at(7))
    assert "trivial" not in words(schedule.at(8))


def test_a_wrong_claim_gets_the_truth_and_the_slip():
    check = gc.Schedule(M="n", K=1, delta="1/n").check("remainder ~ sqrt(log(n)/n)")
    assert in_order(words(check), "wrong", "in fact", "Likely slip", "penalty")


def test_the_closing_line_is_never_that_of_another_model():
    report = GROWING.analyze()
    assert f"useful from n = {report.useful_from.n0}" in report.to_text()
    assert "useful from" not in report.uniform.to_text()


def test_the_ratio_is_shown():
    assert "Ratio L/n ~ log n / n → 0" in words(gc.analyze(M="n", K=1, delta=0.05))
    assert in_order(words(FAMILY.analyze()), "Ratio", "L/n ~ n^(a − 1)", "vanishes exactly when L/n → 0")


@pytest.mark.parametrize(
    ("inputs", "shown", "gone"),
    [
        ({"vc": "m d log m", "m": "log n"}, ["dimension d_VC = m·d·log m", "min(d_VC, n)"], "min(d, n)"),
        ({"vc": "d", "let": {"d": 5}}, ["dimension d_VC = d"], "min(d, n)"),
        ({"K": "n^(L + t)"}, ["2τ ~", "τ = √(Λ/(2n))", "Λ = log(2MK/δ)", "Λ/n ~"], "L ="),
        ({"K": "n^(t + tau)"}, ["2τ′ ~"], "2t ~"),
        ({"rademacher": "eta R sqrt(m/n)", "m": 2}, ["complexity R′ =", "η′ = δ/M"], "η ="),
        ({"K": "n^w", "weights": "2^-m", "m": 2}, ["log(2K/(wₘ·δ))"], "1/w)"),
    ],
)
def test_the_report_s_letters_give_way_to_the_user_s(inputs, shown, gone):
    text = words(gc.analyze(M="n", delta="1/n", **inputs), steps=True)
    assert all(part in text for part in shown) and gone not in text


def test_a_balance_s_letters_give_way_too():
    assert "ρ = Θ(" in words(DYADIC.balance("m^-r"))


@pytest.mark.parametrize(
    ("delta", "ending"),
    [
        (0.05, "the confidence stays at 0.95."),
        ("fixed", "the confidence stays at 1 − δ."),
        ("1/2 + 1/n", "the confidence tends only to 1/2."),
        ("(2 + (-1)^n)/4", "δ does not tend to 0, so the confidence does not tend to one."),
    ],
)
def test_a_confidence_short_of_one_is_told_as_it_is(delta, ending):
    assert f"The remainder vanishes, but {ending}" in gc.analyze(M="n", K=1, delta=delta).notes


def test_a_remainder_that_stays_is_not_called_useful():
    text = words(CONSTANT.analyze())
    assert text.endswith("at most 1 from n = 15 on, but it does not tend to 0.")
    assert "useful" not in text


def test_no_note_speaks_of_a_comparator_that_is_not_there():
    assert "comparator" not in words(gc.analyze(M="n", K=1, delta="1/n"))
