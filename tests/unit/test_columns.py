"""Data as people save them give the clean result, or an error that names the cause."""

import math
from decimal import Decimal
from fractions import Fraction
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from condind import (
    DAG,
    Joint,
    check_graph,
    datasets,
    fisher_z,
    g_squared,
    independence_test,
    pc,
    regress,
    sir,
)
from condind.frames import columns
from condind.frames.correlation import mean_and_covariance, moments, require_full_rank

MARKS = datasets.marks()[["mechanics", "vectors", "algebra"]]
BERKELEY = datasets.berkeley()
CHAIN = DAG("mechanics -> algebra -> vectors")
ADMISSIONS = DAG("gender -> dept -> admit")
NUMERIC = {
    "fisher_z": lambda data: fisher_z(data, "mechanics", "vectors", "algebra"),
    "check_graph": lambda data: check_graph(CHAIN, data, test=fisher_z),
    "pc": lambda data: pc(data, test=fisher_z),
}
CATEGORICAL = {
    "g_squared": lambda data: g_squared(data, "admit", "gender", "dept", count="count"),
    "check_graph": lambda data: check_graph(ADMISSIONS, data, test=g_squared, count="count"),
    "pc": lambda data: pc(data, test=g_squared, count="count"),
}
numeric = pytest.mark.parametrize("method", NUMERIC.values(), ids=NUMERIC)
categorical = pytest.mark.parametrize("method", CATEGORICAL.values(), ids=CATEGORICAL)
MARKS_CSV = MARKS.to_csv(index=False, lineterminator="\n")
BERKELEY_CSV = BERKELEY.to_csv(index=False, lineterminator="\n")


def read(text, **options):
    return pd.read_csv(StringIO(text), **options)


HARMLESS = {
    "spaces": lambda text: text.replace(",", " , "),
    "blank lines": lambda text: text.replace("\n", "\n\n"),
    "trailing commas": lambda text: text.replace("\n", ",\n"),
}
MISREAD = [
    (lambda text: text.replace(",", ";"), "sep=';'"),
    (lambda text: text.replace(",", "\t"), r"sep='\\t'"),
    (lambda text: "Results,,,\n" + text, "skiprows"),
    (lambda text: "Results\n" + text, "skiprows"),
    (lambda text: text.replace("\n", ",\n").replace(",\n", "\n", 1), "index_col=False"),
    (lambda text: text.splitlines()[0], "no rows"),
]


@numeric
@pytest.mark.parametrize("change", HARMLESS.values(), ids=HARMLESS)
def test_harmless_changes_to_numbers(method, change):
    assert repr(method(read(change(MARKS_CSV)))) == repr(method(MARKS))


@categorical
@pytest.mark.parametrize("change", HARMLESS.values(), ids=HARMLESS)
def test_harmless_changes_to_categories(method, change):
    assert repr(method(read(change(BERKELEY_CSV)))) == repr(method(BERKELEY))


@numeric
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        *MISREAD,
        (lambda text: text.replace("\n77,", '\n"7,5",'), "'mechanics' holds '7,5'.*decimal=','"),
        (lambda text: text.replace("\n77,", "\n12 kg,"), "'mechanics' mixes.*'12 kg'"),
        (lambda text: text.replace("\n77,", "\n-inf,"), "'mechanics' holds an infinite"),
        (lambda text: text + ",".join(map(str, MARKS.sum())), "row of totals"),
        (lambda text: text + text, "numbers with the text '(mechanics|algebra)'"),
    ],
)
def test_misread_numbers(method, change, cause):
    with pytest.raises(ValueError, match=cause):
        method(read(change(MARKS_CSV)))


@categorical
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        *MISREAD,
        (lambda text: text.replace("Male", "male ", 1), "'gender'.*'male ' and 'Male'"),
        (lambda text: text.replace("Male", "Male ", 1), "'Male ' and 'Male'"),
        (lambda text: text.replace("Male", "Ma\u200ble.", 1), "and 'Male'"),
        (lambda text: text + "Total,,,4526", "'admit' ends in 'Total'"),
        (lambda text: text + "All,Male,A,4526", "'admit', 'All' sums the rest"),
        (lambda text: text.replace("512", "-1"), "'count' holds -1"),
        (lambda text: text.replace("512", "5.5"), "'count' holds 5.5"),
        (lambda text: text.replace("512", "inf"), "'count' holds inf"),
        (
            lambda text: text.replace(",A,", ",1.5,").replace(",B,", ",2,").replace(",C,", ",3,"),
            "'dept' mixes numbers with the text 'D', 'E', 'F'",
        ),
    ],
)
def test_misread_categories(method, change, cause):
    with pytest.raises(ValueError, match=cause):
        method(read(change(BERKELEY_CSV)))


@numeric
def test_incomplete_rows_are_left_out_and_counted(method):
    result = method(read(MARKS_CSV + ",,\n1,,3\n4,5,NA\n"))
    assert (result.n, result.dropped) == (88, 3)
    assert repr(result).replace(" (3 incomplete rows dropped)", "") == repr(method(MARKS))


@categorical
def test_incomplete_rows_of_counts_are_counted_as_observations(method):
    result = method(read(BERKELEY_CSV + ",,,\n ,Male,A,7\nAdmitted, NA,A,2\n"))
    assert (result.n, result.dropped) == (4526, 9)
    assert repr(result).replace(" (9 incomplete rows dropped)", "") == repr(method(BERKELEY))


@categorical
@pytest.mark.parametrize(("value", "cause"), [(0.5, "bin it.*categorical"), (np.inf, "infinite")])
def test_measurements_are_not_categories(method, value, cause):
    with pytest.raises(ValueError, match=f"'dept'.*{cause}"):
        method(BERKELEY.assign(dept=[value, 1.0] * 12))


def test_only_the_columns_used_are_checked():
    data = read(MARKS.assign(note=np.nan, weight="12 kg").to_csv())
    assert fisher_z(data, "mechanics", "vectors").dropped == 0
    with pytest.raises(ValueError, match=r"'Unnamed: 0' has no name.*index_col=0"):
        pc(data)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (np.eye(2), "DataFrame, not numpy.ndarray"),
        (pd.DataFrame([[1, 2, 3]], columns=["x", "y", "x "]), "more than one column is named 'x'"),
        (pd.DataFrame({"x": [1], "why": [2]}), "unknown variable 'y'; the nearest name is 'why'$"),
        (pd.DataFrame({"x": [1, 2], "y": np.nan}), "column 'y' is empty"),
        (pd.DataFrame({"x": [1, np.nan], "y": [np.nan, 1]}), "no row has all of 'x', 'y'"),
        (pd.DataFrame({"x": [1], "y": pd.Categorical([1])}), "'y' is categorical"),
        (pd.DataFrame({"x": 1, "y": ["7", "u", "v"]}), "'y' mixes.*'u', 'v'"),
        (pd.DataFrame({"x": 1, "y": pd.to_datetime(["2020-01-01"])}), "'y' holds 2020-01-01"),
        (pd.DataFrame({"x": 1, "y": [1j]}), "'y' holds 1j"),
    ],
)
def test_unusable_numbers(data, cause):
    with pytest.raises(ValueError, match=cause):
        columns.numeric_columns(data, ["x", "y"])


@pytest.mark.parametrize("dtype", ["Int64", "Float64", "boolean", object, float])
def test_every_dtype_marks_missing_values(dtype):
    data = pd.DataFrame({"x": pd.Series([1, None, 0], dtype="Int64")}).astype("Float64")
    data = pd.DataFrame({"x": data["x"].astype(dtype)})
    values, n, dropped, kept = columns.numeric_columns(data, ["x"])
    assert (values.tolist(), n, dropped, kept.tolist()) == ([[1], [0]], 2, 1, [True, False, True])
    table = columns.category_columns(data, ["x"])
    assert (table.codes[0].tolist(), table.levels, table.dropped) == ([1, 0], ((0, 1),), 1)


@pytest.mark.parametrize(
    "values",
    [
        pd.Series([3, None, 1], dtype=object),
        pd.Series([3.0, pd.NA, np.int8(1)], dtype=object),
        pd.Series([Decimal(3), None, Fraction(1)]),
        pd.Series([3, None, 1], dtype="UInt8"),
        pd.Series([3, np.nan, 1], dtype="Sparse[float]"),
    ],
)
def test_numbers_are_numbers_however_they_are_stored(values):
    assert not columns.is_factor(values)
    np.testing.assert_array_equal(columns.as_numbers(values), [3, np.nan, 1])
    codes, levels = columns.as_categories(values)
    assert (codes.tolist(), levels) == ([1, -1, 0], (1, 3))


@pytest.mark.parametrize("dtype", [object, "boolean"])
def test_booleans_with_gaps_are_labels_that_can_serve_as_numbers(dtype):
    values = pd.Series([np.True_, None, False], dtype=dtype)
    assert columns.is_factor(values)
    np.testing.assert_array_equal(columns.as_numbers(values), [1, np.nan, 0])


@pytest.mark.parametrize("dtype", [object, "string", "category"])
@pytest.mark.parametrize(
    "labels",
    [
        ["01", "02", "03"],
        ["0.5", "1.0", "2.0"],
        ["<50", "50-64", "65+"],
        ["<=50K", ">50K"],
        ["5 mg", "10 mg"],
        ["1a", "1b"],
        ["1st", "2nd", "18-24"],
        ["total", "partial"],
        [f"{site:02}" for site in range(40)],
    ],
)
def test_text_is_labels(labels, dtype):
    values = pd.Series([*labels * 5, None], dtype=dtype)
    assert columns.is_factor(values)
    codes, levels = columns.as_categories(values)
    assert ([levels[code] for code in codes[:-1]], codes[-1]) == (labels * 5, -1)
    with pytest.raises(ValueError, match="numbers are needed"):
        columns.as_numbers(values)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (["1", "2", "?"] * 9, "mixes numbers with the text '\\?'"),
        (["1", "2", " "] * 9, "mixes numbers with the text ' '"),
        ([1.5, 2, "2.5"] * 9, "mixes numbers with the text '2.5'"),
        (["3,5", "4"] * 9, "'3,5' as text"),
        (["1.340", "420"] * 9, "'1.340' as text"),
        (["1 340", "420"] * 9, "'1 340' as text"),
        ([f"patient {k}" for k in range(30)], "hardly repeats"),
        ([f"{k} kg" for k in range(30)] * 3, "hardly repeats"),
        ([str(k) for k in range(30)] * 3, "hardly repeats"),
    ],
)
def test_ambiguous_text_is_refused_until_it_is_made_categorical(values, cause):
    values = pd.Series(values, name="w")
    with pytest.raises(ValueError, match=f"'w'.*{cause}.*astype\\('category'\\)"):
        columns.as_categories(values)
    assert len(columns.as_categories(values.astype("category"))[1]) == values.nunique()


def test_labels_need_not_repeat_in_a_table_of_counts():
    letters = pd.DataFrame({"letter": list("abcdefghijklmnopqrst"), "k": range(1, 21)})
    assert Joint.from_data(letters, count="k").prob({"letter": "t"}) == Fraction(20, 210)


def test_sites_with_numerals_for_names_are_a_factor():
    noise = np.random.default_rng(0).normal(size=90)
    data = pd.DataFrame({"site": ["01", "02", "03"] * 30, "y": [0, 5, 0] * 30 + noise})
    expected = stats.f_oneway(*(group for _, group in data.groupby("site")["y"]))
    row = regress("y ~ site", data).manova().loc["site"]
    assert (row["df"], row["F"]) == pytest.approx((2, expected.statistic))
    assert row["pvalue"] < 1e-20


def test_a_leading_zero_makes_another_label():
    data = pd.DataFrame({"code": ["01", "1", "2", "2"] * 50, "y": list("abab") * 50})
    result = g_squared(data, "code", "y")
    # G² = 200 log 2, and the tail of χ² on two degrees of freedom is exp(−G²/2).
    assert (result.df, result.pvalue) == pytest.approx((2, 2.0**-100), rel=1e-9, abs=0)


def test_x_and_x_dot_one_are_two_columns():
    data = MARKS.set_axis(["x", "x.1", "z"], axis=1)
    assert fisher_z(data, "x", "x.1").pvalue == fisher_z(MARKS, "mechanics", "vectors").pvalue


@numeric
@pytest.mark.parametrize("blank_is_summed", [False, True])
def test_a_blank_cell_does_not_hide_a_row_of_totals(method, blank_is_summed):
    data = MARKS.astype(float)
    data.loc[5, "vectors"] = np.nan
    data.loc[88] = (MARKS if blank_is_summed else data).sum()
    with pytest.raises(ValueError, match="row of totals"):
        method(data)


@pytest.mark.parametrize("dtype", [object, "category"])
def test_a_leukaemia_called_all_is_no_total(dtype):
    kind = pd.Series(["ALL", "ALL", "AML", "AML"], dtype=dtype)
    data = pd.DataFrame({"kind": kind, "marker": list("+-+-"), "k": [30, 20, 20, 30]})
    expected = stats.chi2_contingency([[30, 20], [20, 30]], False, "log-likelihood").pvalue
    assert g_squared(data, "kind", "marker", count="k").pvalue == pytest.approx(expected)


def test_a_blank_count_is_not_zero():
    data = pd.DataFrame({"a": list("uuvv"), "b": list("stst"), "k": [None, 50, 50, 50]})
    with pytest.raises(ValueError, match="'k' has a blank count"):
        g_squared(data, "a", "b", count="k")


def test_a_categorical_is_taken_as_meant():
    codes, levels = columns.as_categories(pd.Series(pd.Categorical(["aa", "AA", "Aa", None])))
    assert (codes.tolist(), levels) == ([2, 0, 1, -1], ("AA", "Aa", "aa"))


def test_counts_must_count_something_else():
    with pytest.raises(ValueError, match="every count in column 'count' is zero"):
        columns.category_columns(BERKELEY.assign(count=0), ["admit"], "count")
    with pytest.raises(ValueError, match="'count' cannot appear more than once"):
        columns.category_columns(BERKELEY, ["count"], "count")


@pytest.mark.parametrize(
    "x", [[1, 1, 1, 1, 4], [0, 1, 1, 1, 1, 4], [1, 1, 1, 1, 1, 5.01], [1, -1, 1, -1, 1, 1]]
)
def test_a_chance_sum_is_no_row_of_totals(x):
    assert columns.numeric_columns(pd.DataFrame({"x": x}), ["x"]).n == len(x)


def test_totals_must_be_totals_in_every_column():
    data = pd.DataFrame({"x": [1, 1, 1, 1, 1, 5], "y": range(6)})
    assert columns.numeric_columns(data, ["x", "y"]).n == 6
    with pytest.raises(ValueError, match="totals"):
        columns.numeric_columns(data, ["x"])


def test_moments_over_several_blocks():
    values = np.random.default_rng(0).normal(size=(40_000, 3)).cumsum(axis=1)
    mean, sd, correlation = moments(values * [1e-8, 1, 1e8] + [0, 1e6, 0])
    assert mean == pytest.approx(
        values.mean(axis=0) * [1e-8, 1, 1e8] + [0, 1e6, 0], rel=1e-9, abs=0
    )
    assert sd == pytest.approx(values.std(axis=0) * [1e-8, 1, 1e8], rel=1e-9, abs=0)
    assert correlation == pytest.approx(np.corrcoef(values.T))


@pytest.mark.parametrize("shape", [(2, 7, 3), (2, 20_000, 3), (3, 9, 8)])
def test_a_batch_of_tables_has_the_moments_of_each(shape):
    tables = np.random.default_rng(0).normal(5, size=shape)
    for table, mean, cov in zip(tables, *mean_and_covariance(tables), strict=True):
        assert mean == pytest.approx(table.mean(axis=0))
        assert cov == pytest.approx(np.cov(table.T, bias=True))


@pytest.mark.parametrize("order", ["C", "F"])
def test_a_mean_far_from_zero_keeps_its_last_digits(order):
    values = (1e9 + np.random.default_rng(0).normal(size=(200_000, 2))).copy(order)
    exact = [math.fsum(column) / len(values) for column in values.T]
    assert moments(values).mean == pytest.approx(exact, rel=0, abs=2 * math.ulp(1e9))


def test_moments_of_values_whose_squares_overflow():
    mean, sd, _ = moments(np.array([[1e200], [5e200]]))
    assert (mean[0], sd[0]) == pytest.approx((3e200, 2e200))


def test_rounding_error_is_not_variation():
    correlation = moments(np.array([[0.1 + 0.2, 1], [0.3, 2], [0.3, 4]])).correlation
    with pytest.raises(ValueError, match="column 'a' is constant"):
        require_full_rank(correlation, ["a", "b"])


def test_a_whole_table_of_floats_is_read_without_a_copy_and_still_checked():
    array = np.arange(12.0).reshape(4, 3)
    data = pd.DataFrame(array, columns=["x", "y", "z"], copy=False)
    assert np.shares_memory(columns.numeric_columns(data, ["x", "y", "z"]).values, array)
    assert columns.numeric_columns(data, ["z", "x", "y"]).values[0].tolist() == [2, 0, 1]
    array[1, 1] = np.nan
    assert columns.numeric_columns(data, ["x", "y", "z"]).values[:, 0].tolist() == [0, 6, 9]
    array[2, 2] = -np.inf
    with pytest.raises(ValueError, match="column 'z' holds an infinite value"):
        columns.numeric_columns(data, ["x", "y", "z"])


def test_values_whose_sum_overflows_are_not_taken_for_infinite():
    data = pd.DataFrame({"x": [1e308, 1.0, 2.0], "y": [1e308, 3.0, 1.0]})
    assert columns.numeric_columns(data, ["x", "y"]).n == 3


def test_a_bare_na_is_a_label_and_a_padded_one_is_missing():
    codes, levels = columns.as_categories(pd.Series(["EU", "NA", " NA", "AS", "EU"]))
    assert (codes.tolist(), levels) == ([1, 2, -1, 0, 1], ("AS", "EU", "NA"))


def test_a_lone_empty_column_is_called_empty_and_not_shifted():
    with pytest.raises(ValueError, match=r"^column 'x' is empty$"):
        columns.numeric_columns(pd.DataFrame({"x": [np.nan] * 2}, index=["u", "v"]), ["x"])


def test_counts_run_from_zero_to_the_last_float_that_is_sure_to_be_whole():
    data = pd.DataFrame({"a": ["u", "v"], "k": [0, 2**53]})
    assert columns.category_columns(data, ["a"], "k").n == 2**53
    with pytest.raises(ValueError, match="whole number"):
        columns.category_columns(data.assign(k=[0, 2**53 + 2]), ["a"], "k")


@pytest.mark.parametrize(
    ("header", "message"),
    [
        (
            "a,b,",
            "column 'Unnamed: 2' has no name; if it numbers the rows, "
            "read the file with index_col=0",
        ),
        (
            "Title,,",
            "column 'Unnamed: 1' has no name; if a title stands above the header, "
            "read the file with skiprows=",
        ),
        (
            "a;b;c",
            "the only column is 'a;b;c'; the header was not split, so read the file with sep=';'",
        ),
    ],
)
def test_the_advice_on_a_misread_header(header, message):
    row = "1;2;3" if ";" in header else "1,2,3"
    with pytest.raises(ValueError) as error:
        columns.column_names(read(f"{header}\n{row}\n"))
    assert str(error.value) == message


def test_only_a_final_full_stop_is_typography():
    assert columns.as_categories(pd.Series(["Ma", "Max"]))[1] == ("Ma", "Max")
    with pytest.raises(ValueError, match="differ only in case, spaces or typography"):
        columns.as_categories(pd.Series(["Mr", "Mr."]))


def test_an_empty_last_column_is_harmless_if_it_has_no_name():
    data = pd.DataFrame({"a": [1], "b": [2], "Unnamed: 2": [np.nan]}, index=["u"])
    assert columns.column_names(data) == ("a", "b")


def test_an_accent_is_the_same_however_it_is_encoded():
    codes, levels = columns.as_categories(pd.Series(["Z\u00fcrich", "Bern", "Zu\u0308rich"]))
    assert (codes.tolist(), levels) == ([1, 0, 1], ("Bern", "Zürich"))


LONG_CODES = pd.DataFrame(
    {"g": 10**17 + np.repeat([0, 1, 100], 2), "y": [1, 2, 11, 12, 5, 6], "x": [3, 1, 4, 1, 5, 9]}
)


@pytest.mark.parametrize("dtype", ["int64", "uint64", "Int64", object])
@pytest.mark.parametrize(
    "method",
    [
        lambda data: regress("y ~ C(g)", data),
        lambda data: independence_test(data, "x", "y", "g"),
        lambda data: fisher_z(data, "g", "y"),
        lambda data: sir(data["x"], data["g"]),
    ],
)
def test_whole_numbers_that_floats_would_merge_are_refused(method, dtype):
    with pytest.raises(ValueError, match="holds numbers too long for a float"):
        method(LONG_CODES.astype({"g": dtype}))


def test_long_codes_are_never_relabelled():
    with pytest.raises(ValueError, match="codes too long"):
        regress("y ~ C(g)", LONG_CODES.assign(g=10**17 + np.repeat([0, 100, 200], 2)))
    coef = regress("y ~ g", LONG_CODES.astype({"g": "category"})).coef["y"]
    assert coef[f"g[T.{10**17 + 1}]"] == pytest.approx(11.5 - 1.5)


def test_long_numbers_are_harmless_if_unused_or_far_apart():
    assert independence_test(LONG_CODES, "x", "y").n == 6
    nanoseconds = LONG_CODES.assign(g=10**18 + 10**12 * LONG_CODES["x"])
    r = fisher_z(nanoseconds, "g", "y").partial_correlation
    assert r == pytest.approx(LONG_CODES["x"].corr(LONG_CODES["y"]))


def test_gaps_explain_only_a_total_that_is_too_large():
    data = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6, 21], "y": [2, 1, np.nan, 3, 5, 4, 1]})
    assert columns.numeric_columns(data, ["x", "y"]).n == 6
    for y in [2, 1, np.nan, 3, 5, 4, 19], [2, -1, np.nan, 3, 5, 4, 9]:
        with pytest.raises(ValueError, match="totals"):
            columns.numeric_columns(data.assign(y=y), ["x", "y"])


def test_the_smallest_floats_have_a_correlation():
    values = np.array([[1, 2], [3, 1], [2, 4], [5, 3]])
    assert moments(values * [1e-310, 1]).correlation == pytest.approx(np.corrcoef(values.T))
