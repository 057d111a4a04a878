"""The multivariate linear model against R (lm, car::Anova) and against its defining formulas."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
import sympy
from formulaic import model_matrix
from pytest import approx

from condind import datasets, regress
from condind.regression.manova import multivariate_test

ROHWER = "SAT + PPVT + Raven ~ SES + n + s + ns + na + ss"


@pytest.fixture
def small():
    return pd.DataFrame(
        {
            "a": list("uuuuuvvvvv"),
            "b": list("sssttssttt"),
            "x": [1.0, 3, 2, 5, 4, 7, 6, 9, 2, 8],
            "z": [1.0, 1, 2, 2, 3, 3, 4, 5, 9, 0],
            "y1": [1, 2, 3, 4, 6, 2, 5, 9, 7, 11],
            "y2": [2, 1, 4, 3, 2, 6, 4, 5, 9, 6],
        }
    )


def test_rohwer_agrees_with_r():
    fit = regress(ROHWER, datasets.rohwer())
    assert fit.coef["PPVT"].tolist() == approx(
        [48.2263, -16.87721, 0.002326037, -0.3510863, -0.2988582, 1.293741, 0.478906], rel=1e-6
    )
    assert (62 * fit.residual_cov["SAT"]).tolist() == approx([42905.55, 3988.858, 1600.273])
    table = fit.manova()
    assert list(table.index) == ["SES", "n", "s", "ns", "na", "ss"]
    assert table["statistic"].tolist() == approx(
        [0.3785299, 0.04030489, 0.09271261, 0.1928304, 0.2313425, 0.04989827]
    )
    for name, value in {"wilks": 0.6214701, "hotelling": 0.6090879, "roy": 0.6090879}.items():
        assert fit.manova(name).loc["SES"].to_dict() == approx(
            {"df": 1, "statistic": value, "F": 12.18176, "df1": 3, "df2": 60, "pvalue": 2.506828e-6}
        )


@pytest.mark.parametrize(
    ("statistic", "expected"),
    [
        ("pillai", (0.6657872, 3.53685, 15, 186, 2.309316e-05)),
        ("wilks", (0.4417929, 3.811799, 15, 166.035, 8.275327e-06)),
        ("hotelling", (1.030944, 4.032137, 15, 176, 2.786891e-06)),
        ("roy", (0.7574487, 9.392364, 5, 62, 1.061801e-06)),
    ],
)
def test_rohwers_five_covariates_together_agree_with_r(statistic, expected):
    roots = np.array([0.7574487, 0.2019115, 0.07158376])
    assert multivariate_test(statistic, roots, 3, 5, 62) == approx((5, *expected), rel=1e-5)


def test_blood_pressure_agrees_with_r():
    """R 4.6.1: lm, then anova against the model without each term."""
    fit = regress("sbp + dbp ~ sex + age + weight + height", datasets.blood_pressure())
    assert (fit.n, fit.dropped) == (1548, 81)
    assert fit.coef["sbp"].tolist() == approx(
        [119.31674629, 4.75253541, 0.58767502, 0.14294367, -0.17010684]
    )
    assert fit.stderr["dbp"].tolist() == approx(
        [7.190699732, 0.763507224, 0.022508282, 0.019760319, 0.044513282]
    )
    assert fit.residual_cov.to_numpy().ravel() == approx(
        [299.38759, 109.71827, 109.71827, 108.55601]
    )
    assert fit.manova()["pvalue"].tolist() == approx(
        [7.6159672e-05, 8.1725450e-90, 6.7875468e-07, 6.4213766e-02], rel=1e-6, abs=0
    )


@pytest.mark.parametrize(
    ("statistic", "expected"),
    [
        ("pillai", [0.24770567, 72.706553, 6, 3086, 4.5998370e-85]),
        ("wilks", [0.75661985, 76.913966, 6, 3084, 8.3836974e-90]),
        ("hotelling", [0.31595080, 81.146696, 6, 3082, 1.5420362e-94]),
        ("roy", [0.29668134, 152.59310, 3, 1543, 1.3370466e-86]),
    ],
)
def test_a_factor_with_four_levels_agrees_with_r(statistic, expected):
    data = datasets.blood_pressure()
    data["band"] = pd.cut(data["age"], [0, 35, 45, 55, 100])
    row = regress("sbp + dbp ~ band + weight", data).manova(statistic).loc["band"]
    assert row.tolist() == approx([3, *expected], rel=1e-6, abs=0)


@pytest.mark.parametrize("terms", ["a * b", "C(a, contr.sum) * C(b, contr.helmert)"])
def test_type_two_tests_under_any_coding(small, terms):
    wilks = regress(f"y1 + y2 ~ {terms}", small).manova("wilks")["statistic"]
    assert wilks.iloc[[0, 2]].tolist() == approx([0.150837, 0.626389], abs=1e-6)


@pytest.mark.parametrize(
    "terms",
    [
        "1",
        "a * x",
        "x * z * a - x:z:a",
        "x:z",
        "x + a:x",
        "a / x",
        "0 + x",
        "0 + a * x",
        "center(x) + log(z + 1)",
        "poly(x, 2)",
        "a * x + I(x**2)",
    ],
)
def test_estimates_follow_the_textbook_formulas(small, terms):
    design = model_matrix(terms, small)
    X, Y = design.to_numpy(), small[["y1", "y2"]].to_numpy()
    inverse = np.linalg.inv(X.T @ X)
    residuals = Y - X @ inverse @ X.T @ Y
    sigma = residuals.T @ residuals / (10 - X.shape[1])
    fit = regress(f"y1 + y2 ~ {terms}", small)
    assert list(fit.coef.index) == list(design)
    assert fit.coef.to_numpy() == approx(inverse @ X.T @ Y)
    assert fit.residuals.to_numpy() == approx(residuals, abs=1e-8)
    assert fit.residual_cov.to_numpy() == approx(sigma)
    assert fit.stderr.to_numpy().ravel("F") ** 2 == approx(np.kron(sigma, inverse).diagonal())


@pytest.mark.parametrize(
    "change",
    [
        lambda d: d.assign(x=d.x + 1e6),
        lambda d: d.assign(x=d.x + 1e9, z=d.z + 1e9, y1=d.y1 + 1e9),
        lambda d: d.assign(x=d.x * 1e-8, z=d.z * 1e8, y2=d.y2 * 1e10),
        lambda d: d.iloc[::-1, ::-1],
        lambda d: d.set_axis([0] * 10),
        lambda d: d.astype(object).rename(columns={"x": " x"}),
        lambda d: d.assign(a=pd.Categorical(d.a, ["w", "v", "u"])),
        lambda d: d.assign(a=d.a == "u"),
    ],
)
def test_tests_ignore_units_origin_order_and_storage(small, change):
    formula = "y1 + y2 ~ a * x + x * z"
    expected = regress(formula, small).manova().to_numpy()
    assert regress(formula, change(small)).manova().to_numpy() == approx(expected, rel=1e-5)


def test_slopes_survive_a_distant_origin(small):
    near, far = (regress("y1 ~ a * x", d).coef["y1"] for d in (small, small.eval("x = x + 1e9")))
    assert far[["x", "a[T.v]:x"]].tolist() == approx(near[["x", "a[T.v]:x"]].tolist())
    assert far["a[T.v]"] == approx(near["a[T.v]"] - 1e9 * near["a[T.v]:x"])


def test_nested_slopes_survive_a_distant_origin(small):
    slopes = [np.polyfit(group.x, group.y1, 1)[0] for _, group in small.groupby("a")]
    fit = regress("y1 ~ a / x", small.eval("x = x + 1e9"))
    assert fit.coef["y1"][["a[u]:x", "a[v]:x"]].tolist() == approx(slopes)


def test_incomplete_rows_are_dropped_and_shown(small):
    gaps = small.assign(b=None)
    gaps.loc[1, "a"] = gaps.loc[4, "y2"] = None
    fit = regress("y1 + y2 ~ a + x", gaps)
    assert (fit.n, fit.dropped, fit.df_residual) == (8, 2, 5)
    assert fit.residuals.equals(regress("y1 + y2 ~ a + x", small.drop([1, 4])).residuals)
    assert list(fit.residuals.index) == [0, 2, 3, 5, 6, 7, 8, 9]
    assert repr(fit).startswith("y1 + y2 ~ a + x\nn = 8 (2 incomplete rows dropped)\n")


def test_dot_and_backticks(small):
    data = small[["y1", "x"]].rename(columns={"x": "dose.mg"})
    assert list(regress("y1 ~ .", data).coef.index) == ["Intercept", "dose.mg"]
    logged = regress("y1 ~ log(`dose.mg`)", data).coef.to_numpy().ravel()
    assert logged == approx(np.polyfit(np.log(small.x), small.y1, 1)[::-1])


def test_display_has_no_rounding_noise():
    data = pd.DataFrame({"x": [0.1, 0.2, 0.3, 0.4], "y": [0.7, 0.1, 0.1, 0.7]})
    assert repr(regress("y ~ x", data)).split()[-4:] == ["Intercept", "0.4", "x", "0"]


@pytest.mark.parametrize(
    ("formula", "extra", "message"),
    [
        ("y1 ~ x + z + w", lambda d: 2 * d.x + 1, "'x', 'w' are collinear"),
        ("y1 + y2 + w ~ x", lambda d: d.y1 - d.y2, "'y1', 'y2', 'w' are collinear"),
        ("w ~ x", lambda d: 3 * d.x, "'x', 'w' are collinear"),
        ("y1 ~ x + w", 7, "'w' is constant"),
        ("y1 ~ x + w", "k", "'w' is constant"),
        ("w ~ x", 7, "'w' is constant"),
        ("y1 ~ w", [*"123456789", "3,5"], "'w' holds '3,5'"),
        ("y1 ~ w", [*"123456789", "12 kg"], "'w' mixes.*'12 kg'"),
        ("y1 ~ w", ["Male", "male "] * 5, "'Male' and 'male '"),
        ("y1 ~ w", [*range(9), np.inf], "'w' holds an infinite"),
        ("y1 + y2 ~ w", [*"abcdefghii"], "at least 11 complete rows, but there are 10"),
        ("y1 ~ log(z)", 0, r"'log\(z\)' is infinite"),
        ("a ~ x", 0, "'a' holds 'u'"),
        ("y1 ~ X", 0, "unknown variable 'X'.*'x'"),
        ("y1 ~ Q('X')", 0, "unknown variable 'X'.*'x'"),
        ("y1 ~ . - X", 0, "unknown variable 'X'.*'x'"),
        ("y1 ~ a * w", [*"sssssttttt"], "'a.T.v.', 'w.T.t.' are collinear"),
        ("y1 ~ a * w", [*"sssttsssss"], "'a.T.v.:w.T.t.' are collinear"),
        ("y1 ~ log(v)", 0, "cannot use the formula.*'v'"),
        ("y1 ~ (x", 0, "cannot use the formula"),
        ("y1 ~ x | a", 0, "one list of terms"),
        ("~ x", 0, "a formula reads"),
        ("1 ~ x", 0, "names no column"),
        ("y1 + x", 0, "a formula reads"),
        ("y1 - y2 ~ x", 0, "inside I"),
        (None, 0, "a formula reads"),
    ],
)
def test_bad_input(small, formula, extra, message):
    with pytest.raises(ValueError, match=message):
        regress(formula, small.assign(w=extra))


def test_manova_refusals(small):
    fit = regress("y1 + y2 ~ w", small.assign(w=[*"abcdefghhh"]))
    with pytest.raises(ValueError, match=r"one of 'pillai'.*not 'Wilk'"):
        fit.manova("Wilk")
    with pytest.raises(ValueError, match="one more complete row"):
        fit.manova("hotelling")


def test_data_must_be_a_frame():
    with pytest.raises(ValueError, match="DataFrame"):
        regress("y ~ log(x)", [[1, 2]])


def test_results_carry_their_labels(small):
    fit = regress("y2 + y1 ~ x", small.set_axis(list("abcdefghij")))
    assert (list(fit.residuals), "".join(fit.residuals.index)) == (["y2", "y1"], "abcdefghij")
    assert (fit.manova().index.name, list(fit.manova().index)) == ("term", ["x"])


def test_a_transform_that_is_undefined_in_one_row_is_refused_and_not_dropped(small):
    with pytest.raises(ValueError, match=r"'log\(w\)' is infinite or undefined"):
        regress("y1 ~ log(w)", small.assign(w=[-1, *range(1, 10)]))


def test_an_unnamed_column_matters_only_to_a_dot(small):
    data = small[["y1", "x"]].assign(**{"Unnamed: 0": range(10)})
    assert regress("y1 ~ x", data).n == 10
    with pytest.raises(ValueError, match="has no name"):
        regress("y1 ~ .", data)


def test_a_dot_stands_for_the_other_columns(small):
    data = small[["y1", "x", "z"]]
    assert regress("y1 ~ .", data).coef.equals(regress("y1 ~ x + z", data).coef)


def test_too_few_rows_for_the_coefficients_and_responses(small):
    with pytest.raises(
        ValueError, match=r"^a model with 2 coefficients for each of 2 .* 4 complete"
    ):
        regress("y1 + y2 ~ x", small.head(3))


def test_one_degree_of_freedom_for_error_is_enough():
    # F(1, 1) is the square of a Cauchy variable, which exceeds 1 half the time.
    assert multivariate_test("roy", np.array([1.0]), 1, 1, 1)[-1] == approx(1 / 2)


def test_whole_number_levels_are_labelled_as_whole_numbers():
    data = pd.DataFrame({"g": [1, 1, 2, 2, 10, 10, None], "y": [0, 2, 3, 5, 8, 10, 0]})
    coef = regress("y ~ C(g)", data).coef["y"]
    assert coef.to_dict() == approx({"Intercept": 1, "C(g)[T.2]": 3, "C(g)[T.10]": 8})
    assert list(regress("y ~ 0 + C(g, levels=[10, 2, 1])", data).coef["y"]) == approx([9, 4, 1])
    assert regress("y ~ C(g / 4)", data).coef.index[1] == "C(g / 4)[T.0.5]"


def test_a_pvalue_too_small_for_floats_is_not_zero():
    data = pd.DataFrame({"x": range(1000)}).eval("y = x + x % 2")
    assert regress("y ~ x", data).manova().loc["x", "pvalue"] == 1e-300


def test_tables_are_labelled_by_response_and_coefficient(small):
    fit = regress("y2 + y1 ~ x", small)
    assert (
        list(fit.residual_cov) == list(fit.residual_cov.index) == list(fit.stderr) == ["y2", "y1"]
    )
    assert list(fit.stderr.index) == ["Intercept", "x"]


@pytest.mark.parametrize(
    "terms",
    [
        "x + x**2",
        "x + x^2",
        "x + x:x",
        "x * z * x",
        "log(x)**2",
        "(x - 1)**2",
        "(x:z)**2",
        "x**0.5",
        "1/x",
        "x/2",
        "2*x",
        "2:x",
        "x - 5",
        "x - z",
        "a * (x + x**2)",
    ],
)
def test_arithmetic_is_not_taken_for_an_operation_on_terms(small, terms):
    with pytest.raises(ValueError, match=r"acts on terms.*I\(x\*\*2\)"):
        regress(f"y1 ~ {terms}", small)


@pytest.mark.parametrize(
    ("short", "long"),
    [("(x + z)**2", "x + z + x:z"), (".^2", "x * z"), ("x * z - x:z", "."), (". - z - 1", "0 + x")],
)
def test_operations_on_terms(small, short, long):
    data = small[["y1", "x", "z"]]
    assert regress(f"y1 ~ {short}", data).coef.equals(regress(f"y1 ~ {long}", data).coef)


def test_a_square_inside_i():
    data = pd.DataFrame({"x": range(1, 7), "y": [1, 4, 10, 15, 26, 36]})
    coef = regress("y ~ x + I(x**2)", data).coef["y"]
    assert coef.tolist() == approx([-0.1, 0.15357, 0.98214], abs=5e-6)


@pytest.mark.parametrize("name", ["Q('soil type')", 'C(Q("soil type"))', "`soil type`"])
def test_a_name_with_a_space(name):
    data = pd.DataFrame({"soil type": [*"uuvv", None], "y": [1, 3, 4, 8, 0]})
    assert regress(f"y ~ {name}", data).coef["y"].tolist() == approx([2, 4])


@pytest.mark.parametrize("response", ["center(y1)", "Q('y1')", "log(y1)"])
def test_a_dot_leaves_out_a_transformed_response(small, response):
    assert list(regress(f"{response} ~ .", small[["y1", "x"]]).coef.index) == ["Intercept", "x"]


def test_a_keyword_is_not_a_column(small):
    assert regress("y1 ~ bs(x, df=3)", small.assign(df=np.nan)).n == 10


@pytest.mark.parametrize("a", ["ppppqqqqrr", "qqqqrrrrpp"])
@pytest.mark.parametrize("b", ["ssttssttss", "ttssttsstt"])
def test_an_empty_cell_costs_the_interaction_a_degree_of_freedom(a, b):
    y = {"y1": [1, 2, 4, 6, 3, 5, 9, 8, 2, 5], "y2": [2, 1, 3, 5, 6, 4, 5, 8, 7, 6]}
    fit = regress("y1 + y2 ~ a * b", pd.DataFrame({"a": list(a), "b": list(b), **y}))
    assert fit.manova("wilks").loc["a:b", ["df", "statistic"]].tolist() == approx([1, 13 / 14])
    assert (fit.df_residual, fit.aliased) == (5, ("a[T.r]:b[T.t]",))
    assert "not estimable: a[T.r]:b[T.t]" in repr(fit)


@pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")
@pytest.mark.parametrize("terms", ["a * b * c", "(a + b + c)**2", "a * b * x", "a / b"])
@pytest.mark.parametrize("seed", range(3))
def test_designs_with_empty_cells_agree_with_statsmodels(terms, seed):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.choice(list("pqr"), (90, 3)), columns=list("abc"))
    data = data.assign(x=rng.normal(3, 1, 90), y=rng.normal(size=90))
    data = data.query("not (a == b == 'p' or a + c == 'qr')")
    fit, full = regress(f"y ~ {terms}", data), smf.ols(f"y ~ {terms}", data).fit()
    assert fit.aliased
    assert fit.df_residual == full.df_resid
    assert fit.residuals["y"].tolist() == approx(full.resid.tolist(), abs=1e-9)
    design = model_matrix(terms, data)[fit.coef.index].to_numpy(float)
    assert design @ fit.coef["y"].to_numpy() == approx(full.fittedvalues.to_numpy(), abs=1e-9)
    table = fit.manova()
    for term in table.index:
        others = [t for t in table.index if not set(term.split(":")) <= set(t.split(":"))]
        without, with_it = (
            smf.ols("y ~ " + " + ".join(["1", *used]), data).fit()
            for used in (others, [*others, term])
        )
        df = without.df_resid - with_it.df_resid
        expected = df, (without.ssr - with_it.ssr) / df / full.scale
        assert table.loc[term, ["df", "F"]].tolist() == approx(expected)


def test_a_term_that_only_the_others_can_explain_is_refused():
    cells = pd.DataFrame([list(cell) for cell in ["ppp", "pqp", "qpp", "qqq", "rpp", "rqp"] * 3])
    data = cells.set_axis(list("abc"), axis=1).assign(y=np.arange(18) ** 2)
    with pytest.raises(ValueError, match="'c' adds nothing to the other terms; drop it"):
        regress("y ~ c + a * b", data)
    assert regress("y ~ a * b", data).df_residual == 18 - 6


@pytest.mark.parametrize(("years", "degree"), [(20, 3), (20, 4), (10, 4), (90, 5)])
def test_polynomials_in_years_agree_with_exact_arithmetic(years, degree):
    t, y = range(2001, 2001 + years), [7 * k**2 % 11 + k for k in range(years)]
    X, Y = sympy.Matrix([[year**j for j in range(degree + 1)] for year in t]), sympy.Matrix(y)
    inverse = (X.T * X).inv()
    coef = inverse * X.T * Y
    variances = inverse.diagonal() * (Y - X * coef).norm() ** 2 / (years - degree - 1)
    powers = " + ".join(f"I(t**{j})" for j in range(2, degree + 1))
    fit = regress(f"y ~ t + {powers}", pd.DataFrame({"t": t, "y": y}))
    coef, variances = np.array([list(coef), list(variances)], float)
    assert fit.coef["y"].tolist() == approx(coef, rel=1e-5, abs=0)
    assert (fit.stderr["y"] ** 2).tolist() == approx(variances, rel=1e-5, abs=0)
    assert fit.manova()["F"].tolist() == approx((coef**2 / variances)[1:], rel=1e-5)


@pytest.mark.parametrize("n", [40, 20_000])
def test_start_and_end_times_carry_the_duration_between_them(n):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"start": 1.7e9 + rng.uniform(0, 3e7, n), "took": rng.normal(20, 3, n)})
    data = data.assign(end=data.start + data.took, y=data.took + rng.normal(size=n))
    expected = smf.ols("y ~ standardize(start) + took", data).fit()
    fit = regress("y ~ start + end", data)
    assert fit.coef.loc["end", "y"] == approx(expected.params["took"], rel=1e-6)
    assert fit.stderr.loc["end", "y"] == approx(expected.bse["took"], rel=1e-6)
    with pytest.raises(ValueError, match="'start', 'end', 'took' are collinear"):
        regress("y ~ start + end + took", data)


def test_a_sum_saved_to_fifteen_digits_is_still_collinear(small):
    total = [float(f"{value:.15g}") for value in 100 + small.x / 3 + small.z / 7]
    with pytest.raises(ValueError, match="'x', 'z', 'total' are collinear"):
        regress("y1 ~ x + z + total", small.assign(total=total))


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        (".", "'name' is text that hardly repeats"),
        ("C(row)", "a level for every row"),
        ("pair", "10,000 levels, and the limit is 2,000"),
        ("C(school) * C(town)", "40,000 levels, and the limit is 2,000"),
    ],
)
def test_identifiers_are_refused_before_the_design_is_built(terms, cause):
    row = np.arange(20_000)
    data = pd.DataFrame({"name": [f"p{k}" for k in row], "row": row, "y": np.sin(row)})
    data = data.assign(pair=pd.Categorical(row // 2), school=row % 200, town=row // 100)
    with pytest.raises(ValueError, match=cause):
        regress(f"y ~ {terms}", data)
    assert regress("y ~ C(row > 99) + I(pair == 7)", data).df_residual == 20_000 - 3


@pytest.mark.parametrize("term", ["I(b * x)", "I(~b)", "I(b + x)", "log(b)"])
def test_arithmetic_on_a_factor_gets_advice(small, term):
    with pytest.raises(ValueError, match=r"is a factor, so for arithmetic use \.astype\(float\)"):
        regress(f"y1 ~ {term}", small.assign(b=[True, False] * 5))
