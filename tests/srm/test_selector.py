import json
import math
import tracemalloc

import numpy as np
import pandas as pd
import pytest

from growthcheck.errors import InputError
from growthcheck.srm.questions.selector import select


def penalty(n, K, eta):
    return math.sqrt(math.log(2 * K / eta) / (2 * n))


def test_the_choice_agrees_with_plain_loops():
    rng = np.random.default_rng(0)
    for _ in range(20):
        losses = [rng.random((K, 30)) ** rng.uniform(1, 1.5) for K in rng.integers(1, 40, size=4)]
        scores = [
            (sum(row) / 30 + penalty(30, len(table), 0.1 / 4), model, predictor)
            for model, table in enumerate(losses)
            for predictor, row in enumerate(table.tolist())
        ]
        score, model, predictor = min(scores)
        choice = select(losses, 0.1)
        assert (choice.model, choice.predictor) == (model, predictor)
        assert choice.risk_bound == pytest.approx(score) == choice.empirical_risk + choice.penalty


def test_ties_go_to_the_first_and_names_are_kept():
    table = [[1, 0], [0, 0], [0, 0]]
    choice = select({"b": table, "a": table, (1, 2): table}, "5%")
    assert (choice.model, choice.predictor) == ("b", 1)
    assert [row["model"] for row in json.loads(json.dumps(choice.to_dict()))["rows"]] == ["b", "a", "(1, 2)"]


@pytest.mark.parametrize(
    "weights",
    [[0.5, 0.25], np.array([0.5, 0.25]), {"y": 0.25, "x": 0.5}, pd.Series({"y": 0.25, "x": 0.5}), "2^-m"],
)
def test_weights_share_out_delta(weights):
    rows = select({"x": np.zeros((3, 50)), "y": np.zeros((1, 50))}, "1/n", weights).rows
    assert [row.penalty for row in rows] == pytest.approx([penalty(50, 3, 0.01), penalty(50, 1, 0.005)])


@pytest.mark.parametrize(
    "dtype", [bool, np.uint8, np.int64, np.float16, np.float32, ">f8", np.longdouble, object]
)
def test_every_real_dtype(dtype):
    table = np.array([[1, 1, -0.0, 1], [1, 0, 0, 0]]).astype(dtype)
    assert select([table], 0.05).empirical_risk == 0.25


def test_single_precision_is_summed_in_double():
    table = np.full((10**6, 2), 0.1, dtype=np.float32).T
    assert select([table], 0.05).empirical_risk == pytest.approx(0.1, rel=1e-7)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_float_array_is_not_copied(dtype):
    table = np.random.default_rng(0).random((10, 400_000)).astype(dtype)[:, ::2]
    select([table[:1, :1]], 0.05)
    tracemalloc.start()
    select([table], 0.05)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < table.size / 2


def test_a_series_goes_by_label():
    losses = pd.Series([np.ones((1, 50)), np.zeros((1, 50))], index=[1, 0])
    choice = select(losses, 0.1, pd.Series([0.5, 0.25]))
    assert (choice.model, choice.penalty) == (0, pytest.approx(penalty(50, 1, 0.05)))


def test_rows_with_an_empty_mask_are_plain_rows():
    assert select([[np.ma.masked_equal([0, 1], 2)]], 0.1).empirical_risk == 0.5


ONE_MODEL = [[[0.5, 0.5]]]


@pytest.mark.parametrize(
    ("losses", "delta", "weights", "words"),
    [
        ([[[0.5, 1.5]]], 0.05, None, "1.5, outside"),
        ([[[0.5, -1e-300]]], 0.05, None, "outside"),
        ([[[0, -1]]], 0.05, None, "outside"),
        ([[[0.5, math.inf]]], 0.05, None, "outside"),
        ({"tree": [[0.5, math.nan]]}, 0.05, None, "'tree' holds NaN"),
        ([np.ma.masked_equal([[0, 1]], 1)], 0.05, None, "masked"),
        ([[np.ma.masked_equal([0, 1], 1)]], 0.05, None, "masked"),
        ([([0, np.ma.array(1, mask=True)],)], 0.05, None, "masked"),
        (pd.DataFrame([[0, 1]]), 0.05, None, "data frame"),
        (pd.Series(ONE_MODEL * 2, index=["a", "a"]), 0.05, None, "twice"),
        (ONE_MODEL, 0.05, pd.Series([0.5, 0.25], index=[0, 0]), "twice"),
        (ONE_MODEL, 0.05, pd.DataFrame([[0.5]], columns=[0.5]), "data frame"),
        ({"x": [[0]]}, 0.05, pd.Series([0.5]), "same models"),
        (ONE_MODEL * 2, 0.05, frozenset({0.25, 0.5}), "weights"),
        (ONE_MODEL, 0.05, "1/(2K)", "K differs"),
        (ONE_MODEL, 0.05, "2^-m / K_{n,m}", "K differs"),
        (ONE_MODEL, "0.1/K", None, "K differs"),
        ([[[0, 1]], [[0, 1, 1]]], 0.05, None, "3 observations"),
        ([[[0, 1], [0]]], 0.05, None, "every row"),
        ([[[0, 1]], []], 0.05, None, "model 1 is empty"),
        ([], 0.05, None, "empty"),
        ([[0, 1]], 0.05, None, "shape"),
        ([[["a"]]], 0.05, None, "real numbers"),
        (0.5, 0.05, None, "list"),
        (ONE_MODEL, 1, None, "delta"),
        (ONE_MODEL, "fixed", None, "delta"),
        (ONE_MODEL * 2, 0.05, [0.7, 0.7], "sum"),
        (ONE_MODEL * 2, 0.05, "1/m", "sum"),
        (ONE_MODEL * 2, 0.05, [1, 0], "positive"),
        (ONE_MODEL * 2, 0.05, [0.5, math.nan], "positive"),
        (ONE_MODEL * 2, 0.05, [1], "1 for 2 models"),
        (ONE_MODEL, 0.05, {"x": 1}, "same models"),
    ],
)
def test_refusals_name_their_cause(losses, delta, weights, words):
    with pytest.raises(InputError, match=words):
        select(losses, delta, weights)


def test_the_oracle_inequality_holds_where_the_bound_for_one_predictor_fails():
    n, delta, trials = 200, 0.1, 150
    rng = np.random.default_rng(0)
    risks = [np.array([0.62]), np.full(20, 0.55), np.append(np.full(999, 0.5), 0.48)]
    oracle = min(risk.min() + 2 * penalty(n, len(risk), delta / 3) for risk in risks)
    within_oracle = within_own_bound = within_naive_bound = 0
    for _ in range(trials):
        choice = select([rng.random((len(risk), n)) < risk[:, None] for risk in risks], delta)
        risk = risks[choice.model][choice.predictor]
        within_oracle += risk <= oracle
        within_own_bound += risk <= choice.risk_bound
        within_naive_bound += risk <= choice.empirical_risk + penalty(n, 1, delta)
    assert min(within_oracle, within_own_bound) >= (1 - delta) * trials
    assert within_naive_bound < (1 - delta) * trials / 2


def test_the_same_losses_in_another_order_are_tied():
    for first, second in ([0.1, 0.2, 0.3], [0.3, 0.2, 0.1]), ([0.3, 0.2, 0.1], [0.1, 0.2, 0.3]):
        assert select([[first, second]], 0.1).predictor == 0
        assert select([[first], [second]], 0.1).model == 0


@pytest.mark.parametrize("dtype", [float, np.float32, bool, np.int8])
@pytest.mark.parametrize("n", [1, 3, 4, 64, 65])
def test_many_short_rows(dtype, n):
    table = np.ones((70_000, n), dtype)
    table[[66_000, 69_999], 0] = 0
    choice = select([table], 0.1)
    assert (choice.predictor, choice.empirical_risk) == (66_000, (n - 1) / n)
    with pytest.raises(InputError, match="outside"):
        select([np.vstack([table, np.full((1, n), 2, np.int8)])], 0.1)


@pytest.mark.parametrize(
    ("losses", "weights"),
    [(np.array(1), None), ([[[10**400]]], None), ([[[0]]], [10**400]), ([[[0]], [[1]]], {0.25, 0.5})],
)
def test_what_is_no_list_of_floats_is_refused(losses, weights):
    with pytest.raises(InputError):
        select(losses, 0.1, weights)
