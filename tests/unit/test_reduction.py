"""SIR and SAVE against R's dr package, their slicing rules, and their invariances."""

import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx

from condind import datasets, save, sir
from tests.audit.model_checks import dimension_pvalues, rates

both = pytest.mark.parametrize("method", [sir, save])


@pytest.fixture
def notes():
    data = datasets.banknotes()
    return data.drop(columns="Status"), data["Status"]


@pytest.fixture
def athletes():
    """The predictors and the eight slices of lean body mass in the dr package's vignette."""
    data = datasets.athletes()
    X = np.log(data[["SSF", "Wt", "Hg", "Ht", "WCC", "RCC", "Hc", "Ferr"]])
    return X, np.searchsorted([51.75, 54.78, 58, 63.04, 68, 75, 82], data["LBM"])


def normal(n, p):
    return np.random.default_rng(0).normal(size=(n, p))


def test_save_on_the_banknotes_agrees_with_r(notes):
    fit = save(*notes)
    assert fit.eigenvalues == approx(
        [0.872394, 0.4228835, 0.1279212, 0.03771284, 0.01621833, 0.0004999272]
    )
    assert fit.directions["dir2"].tolist() == approx(
        [-0.2841728, -0.05472057, -0.1573181, 0.5060684, 0.3340489, 0.7237462]
    )
    tests = fit.dimension_tests
    assert tests["statistic"][:4].tolist() == approx([147.763, 57.20959, 17.02173, 4.622063])
    assert tests["df"].tolist() == [21, 15, 10, 6, 3, 1]
    assert tests["pvalue_normal"][1:4].tolist() == approx([7.561197e-07, 0.07388464, 0.5931156])


def test_sir_on_the_banknotes_agrees_with_r_in_any_row_order(notes):
    X, y = notes
    fit, order = sir(X, y), np.random.default_rng(0).permutation(200)
    assert fit.eigenvalues[0] == approx(0.924151) and not fit.eigenvalues[1:].any()
    assert fit.directions["dir1"].tolist() == approx(
        [0.001969353, 0.3271436, -0.3336519, -0.4391097, -0.4632982, 0.6117083], abs=1e-6
    )
    assert fit.dimension_tests[["statistic", "df"]].to_numpy() == approx(np.array([[184.8302, 6]]))
    shuffled = sir(X.iloc[order], y.iloc[order])
    assert shuffled.directions.to_numpy() == approx(fit.directions.to_numpy())


def test_sir_on_the_athletes_agrees_with_r(athletes):
    fit = sir(*athletes)
    assert fit.slice_sizes == (26, 26, 25, 25, 25, 27, 30, 18)
    assert fit.eigenvalues == approx(
        [0.9380295, 0.2045863, 0.09289623, 0.06664842, 0.02246478, 0.008376066, 0.001161269, 0]
    )
    assert (-fit.directions["dir1"]).tolist() == approx(
        [0.158016, -0.970701, -0.139764, -0.087587, 0.006682, -0.010892, 0.073437, -0.003117],
        abs=1e-6,
    )
    tests = fit.dimension_tests[:4]
    assert tests["statistic"].tolist() == approx([269.5008, 80.01888, 38.69245, 19.92741])
    assert tests["df"].tolist() == [56, 42, 30, 20]
    assert tests["pvalue_normal"][1:].tolist() == approx([0.0003664925, 0.1327694, 0.4624789])


def test_save_on_the_athletes_agrees_with_r(athletes):
    fit = save(*athletes)
    assert fit.eigenvalues[:4] == approx([0.9174633, 0.4865571, 0.4328318, 0.3690741])
    assert (-fit.directions["dir1"]).tolist() == approx(
        [0.150208, -0.974926, -0.071376, 0.069427, 0.022249, 0.055098, -0.116228, 0.001187],
        abs=1e-6,
    )
    tests = fit.dimension_tests[:4]
    assert tests["statistic"].tolist() == approx([309.3644, 213.2697, 132.7202, 82.29023])
    assert tests["df"].tolist() == [252, 196, 147, 105]
    assert tests["pvalue_normal"].tolist() == approx([0.007915898, 0.1890743, 0.7945189, 0.95053])


def test_only_save_sees_a_symmetric_response():
    X = normal(20_000, 3)
    y = np.abs(X[:, 1]) > 1
    assert save(X, y).directions[:, 0] == approx([0, 1, 0], abs=0.03)
    assert sir(X, y).eigenvalues[0] < 0.002
    Z = (X - X.mean(axis=0)) @ np.linalg.inv(np.linalg.cholesky(np.cov(X.T, bias=True))).T
    gaps = [(rows.mean(), np.eye(3) - np.cov(Z[rows].T, bias=True)) for rows in (y, ~y)]
    matrix = sum(weight * gap @ gap for weight, gap in gaps)
    assert save(X, y).eigenvalues == approx(np.linalg.eigvalsh(matrix)[::-1])


@both
def test_units_origin_and_column_order_do_not_matter(method):
    X = np.round(normal(300, 3) * 64)
    y, units = X[:, 0] - X[:, 1] ** 2 / 50, np.array([1e-8, 1e8, 1])
    fit, moved = method(X, y), method((X * units + [0, 0, 1e9])[:, ::-1], 3 * y + 1e9)
    assert moved.eigenvalues == approx(fit.eigenvalues)
    assert moved.dimension_tests.to_numpy() == approx(fit.dimension_tests.to_numpy(), rel=1e-5)
    back = moved.directions[::-1] * units[:, None]
    assert back / np.linalg.norm(back, axis=0) == approx(fit.directions, abs=1e-6)


@pytest.mark.parametrize(
    ("y", "p", "slices", "sizes"),
    [
        (np.arange(1000), 2, None, (100,) * 10),
        (np.arange(200), 2, None, (20,) * 10),
        (np.arange(79), 2, None, (26, 27, 26)),
        (np.arange(90), 15, None, (30, 30, 30)),
        (np.arange(8), 2, None, (4, 4)),
        (np.arange(12), 2, 4, (3, 3, 3, 3)),
        (np.arange(600) // 2, 2, 300, (2,) * 300),
        (np.repeat(range(10), 3), 2, None, (3,) * 10),
        (np.repeat(range(11), 2), 2, None, (10, 12)),
        (np.repeat([5, 1, 3], [2, 20, 3]), 2, 3, (20, 3, 2)),
        (np.repeat([5, 1, 3], [2, 20, 3]), 2, 2, (20, 5)),
        (np.maximum(np.arange(100), 69), 2, None, (70, 30)),
        (np.repeat(list("abcdefghijkl"), 2), 2, 3, (2,) * 12),
        (pd.Categorical(list("aabbb"), list("bza")), 1, None, (3, 2)),
    ],
)
def test_slices(y, p, slices, sizes):
    assert save(normal(len(y), p), y, slices=slices).slice_sizes == sizes


@both
def test_incomplete_rows_are_dropped_and_shown(method, notes):
    X, y = notes
    expected = method(X[2:], y[2:]).eigenvalues
    X.iloc[0, 3], y = np.nan, y.mask(y.index == 1)
    for fit in method(X, y), method(X.to_numpy(), list(y)), method(X.add_prefix("y"), y.to_frame()):
        assert fit.eigenvalues == approx(expected)
        assert (fit.n, fit.dropped) == (198, 2)
        assert "n = 198 (2 incomplete rows dropped)" in repr(fit)


def test_a_predictor_may_be_named_y():
    X = normal(50, 2)
    named = sir(pd.DataFrame(X, columns=["x", "y"]), X.sum(axis=1))
    assert named.directions.to_numpy() == approx(sir(X, X.sum(axis=1)).directions)


def test_a_long_display_is_shortened():
    lines = repr(sir(normal(131, 11), np.arange(131), slices=13)).splitlines()
    assert lines[1] == "13 slices of sizes 10 to 11"
    assert len(lines[2].split()) == 12 and lines[2].endswith("…")


def test_transform(notes):
    X, y = notes
    fit = save(X, y)
    expected = ((X - X.mean()) @ fit.directions).to_numpy()
    assert fit.transform(X.to_numpy(), 6) == approx(expected)
    new = X.iloc[[7, 3], ::-1].copy()
    new.iloc[1, 0] = np.nan
    scores = fit.transform(new, 1)
    assert scores.loc[7, "dir1"] == approx(expected[7, 0]) and np.isnan(scores.loc[3, "dir1"])
    for dim in (0, 7, 1.5):
        with pytest.raises(ValueError, match="from 1 to 6"):
            fit.transform(X, dim)
    with pytest.raises(ValueError, match="5 columns, but the fit has 6"):
        fit.transform(X.to_numpy()[:, :5], 1)


@both
@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda X, y: (X.eval("Sum = Left + Top"), y), "'Left', 'Top', 'Sum' are collinear"),
        (lambda X, y: (X.assign(Top=0.1), y), "'Top' is constant"),
        (lambda X, y: (X.assign(Top="3,5"), y), "'Top' holds '3,5'"),
        (lambda X, y: (X.assign(Top=np.inf).to_numpy(), y), "4 holds an infinite"),
        (lambda X, y: (X, np.r_[np.inf, 1:200]), "'y' holds an infinite"),
        (lambda X, y: (X, ["Male", "male "] * 100), "'Male' and 'male '"),
        (lambda X, y: (X, np.ones(200)), "y is constant"),
        (lambda X, y: (X, ["a"] * 200), "y is constant"),
        (lambda X, y: (X, pd.Categorical(range(200))), "has one row"),
        (lambda X, y: (X[97:104], y[97:104]), "at least 8 complete rows, but there are 7"),
        (lambda X, y: (X, y[1:]), "each of X's 200 rows"),
        (lambda X, y: (X, y[::-1]), "different orders"),
        (lambda X, y: (X[[]], y), r"shape \(200, 0\)"),
    ],
)
def test_bad_data(method, notes, change, message):
    with pytest.raises(ValueError, match=message):
        method(*change(*notes))


@pytest.mark.parametrize("slices", [1, 2.5, "3"])
def test_bad_slices(notes, slices):
    with pytest.raises(ValueError, match="slices must be a whole number"):
        sir(*notes, slices=slices)


def test_only_save_refuses_a_slice_of_one_row():
    X, y = normal(7, 2), list("aaabbbc")
    assert sir(X, y).slice_sizes == (3, 3, 1)
    with pytest.raises(ValueError, match="y = c has one row"):
        save(X, y)


@both
def test_a_large_fit_takes_less_memory_than_its_data(method):
    X = normal(60_000, 20)
    X.flags.writeable = False
    tracemalloc.start()
    method(X, X[:, 0])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes


@pytest.mark.parametrize(("order", "n"), [("C", 20_001), ("F", 20_001), ("C", 400_001)])
def test_large_slices_follow_the_definition(order, n):
    rng = np.random.default_rng(0)
    X, y = np.asarray(rng.normal(size=(n, 3)), order=order), rng.integers(3, size=n)
    X[:, 0] *= 1 + y
    Z = (X - X.mean(axis=0)) @ np.linalg.inv(np.linalg.cholesky(np.cov(X.T, ddof=0))).T
    gaps = [np.eye(3) - np.cov(Z[y == h].T, ddof=0) for h in range(3)]
    matrix = sum(np.mean(y == h) * gap @ gap for h, gap in enumerate(gaps))
    assert save(X, y).eigenvalues == approx(np.linalg.eigvalsh(matrix)[::-1], abs=1e-8, rel=1e-6)


def test_an_array_with_a_row_of_totals_is_refused_like_a_table():
    table = np.random.default_rng(0).uniform(1, 2, size=(30, 3))
    table = np.vstack([table, table.sum(axis=0)])
    with pytest.raises(ValueError, match="remove the row of totals"):
        sir(table[:, :2], table[:, 2])


def test_one_predictor_may_be_a_vector_and_an_unnamed_response_is_called_y():
    # The slice means are ±1 and the variance is 5/4, so SIR's eigenvalue is 4/5.
    assert sir([0, 1, 2, 3], [0, 0, 1, 1]).eigenvalues == approx([4 / 5])
    with pytest.raises(ValueError, match=r"column 'y' mixes.*'x3'"):
        sir([0, 1, 2, 3], ["0", "1", "2", "x3"])
    for shape in (0,), (4, 0), (4, 1, 1):
        with pytest.raises(ValueError, match="X must be a table"):
            sir(np.zeros(shape), [0, 0, 1, 1])


def test_a_pvalue_too_small_for_floats_is_not_zero():
    x = np.arange(3000)
    assert sir(x, x).dimension_tests.loc[0, ["pvalue", "pvalue_normal"]].tolist() == [0.001, 1e-300]


@both
def test_two_more_rows_than_predictors_are_needed(method):
    name = method.__name__.upper()
    with pytest.raises(ValueError, match=f"^{name} with 3 predictors needs at least 5 complete"):
        method(normal(4, 3), [0, 0, 1, 1])


@pytest.mark.parametrize(
    "setting",
    [
        ("t₅", "noise", 0),
        ("exponential", "noise", 0),
        ("athletes", "noise", 0),
        ("t₅", "x₁²", 1),
        ("shared skew", "x₁", 1),
    ],
)
def test_save_holds_its_level_where_normal_theory_fails(setting):
    # At a level of 5%, five or more rejections in 20 have a chance of 0.003.
    default, normal_theory = rates(partial(dimension_pvalues, save), setting, 20)
    assert default < 0.25 and default < normal_theory


@pytest.mark.parametrize(("method", "response"), [(sir, "a ratio"), (save, "x₁ + x₂²")])
def test_a_second_direction_is_found(method, response):
    assert rates(partial(dimension_pvalues, method), ("normal", response, 1), 5)[0] >= 0.8


@both
def test_the_pvalue_of_dimension_zero_counts_the_arrangements(method):
    # Of the 20 ways to split these six values in threes, two separate them as far.
    fit = method([0, 0, 0, 1, 1, 1], list("aaabbb"))
    assert fit.dimension_tests.pvalue[0] == approx(2 / 20, abs=0.03)


@both
@pytest.mark.parametrize("coarse", [False, True])
def test_pvalues_do_not_depend_on_row_order_or_units(method, coarse):
    rng = np.random.default_rng(0)
    X = rng.integers(3, size=(300, 3)) if coarse else rng.exponential(size=(300, 3))
    y, order = X[:, 0] ** 2 + rng.normal(size=300), rng.permutation(300)
    pvalues = method(X, y).dimension_tests.pvalue
    assert pvalues[0] < 0.05 < pvalues[1] < 1 and pvalues.is_monotonic_increasing
    moved = method(X[order] * [1e-9, 2.54, 1e9] + [0, 1000, 0], y[order])
    assert moved.dimension_tests.pvalue.equals(pvalues)


@both
def test_a_fit_keeps_nothing_that_the_caller_can_change(method):
    X, y = normal(100, 2), np.arange(100.0)
    expected, fit = method(X.copy(), y.copy()).dimension_tests, method(X, y)
    X[:, 0], y[:] = y, 0
    table = fit.dimension_tests
    table.iloc[:, :] = 0
    assert fit.dimension_tests.equals(expected)


def test_a_polars_table_is_never_matched_by_position(notes):
    X, y = notes
    reordered = pl.DataFrame(X.iloc[:, ::-1].to_dict("list"))
    for use in (lambda: save(X, y).transform(reordered, 1), lambda: save(reordered, y)):
        with pytest.raises(ValueError, match=r"polars.*\.to_pandas\(\)"):
            use()


@pytest.mark.parametrize(("dtype", "message"), [(str, "hardly repeats"), ("category", "one row")])
def test_identifiers_are_no_response(dtype, message):
    y = pd.Series([f"id{i}" for i in range(100_000)], dtype=dtype)
    y[0] = y[1]
    with pytest.raises(ValueError, match=message):
        sir(normal(100_000, 2), y)


@both
def test_a_large_fit_keeps_full_precision(method):
    X = normal(60_000, 20)
    y = X[:, 0] + X[:, 1] ** 2
    mixed = X @ normal(20, 20) + 5
    assert method(mixed, y).eigenvalues == approx(method(X, y).eigenvalues, abs=1e-10)


def test_a_large_table_that_was_changed_after_the_fit_is_noticed():
    X = normal(60_000, 20)
    fit = save(X, X[:, 0].copy())
    X[:, 0] **= 2
    with pytest.raises(ValueError, match="X has been changed since the fit"):
        fit.dimension_tests  # noqa: B018


def test_transform_takes_any_rows_that_are_not_infinite():
    fit = sir(np.arange(9.0), np.arange(9) // 3)
    like_totals = [1, 2, 3, 4, 5, 15]
    assert fit.transform(like_totals, 1).ravel() == approx(np.subtract(like_totals, 4))
    assert np.isnan(fit.transform([np.nan], 1)).all()
    with pytest.raises(ValueError, match="infinite"):
        fit.transform([np.inf], 1)


@pytest.mark.parametrize("row", [0, 1])
def test_an_outlier_too_large_to_square_is_named_in_any_row(row):
    X = np.random.default_rng(0).normal(size=(200, 2))
    X[row, 0] = 1e200
    with pytest.raises(ValueError, match="column 0 is too large"):
        sir(X, X[:, 1])
