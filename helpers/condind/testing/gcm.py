"""The generalised covariance measure: do the residuals of two regressions vary together?"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from ..core.names import Name, Names, name_order
from ..core.progress import progress
from ..core.statement import Statement
from ..frames.samples import Sample, read_sample, refuse_table_of_counts
from .significance import Significance, untested
from .smoothing import Smoother, Untestable, Variable, require_room, times

# The share of the level for a comparison with no spread in it, with one, and with two.
SHARES = (0.84, 0.07, 0.02)
LEAST_TERMS = 10  # even with nothing given, a test holds about this many numbers for each row
OUTLIER = 3  # standard deviations
DETERMINED = 1e-9  # the share of a variable's variance below which nothing of it is left
LEAST_VARIANCE = 0.8  # as a share of what the variances of x and y predict


def gcm(data: pd.DataFrame, x: Name, y: Name, given: Names = ()) -> Significance:
    """Test x ⊥ y | given, for any mix of measurements, counts, bits and labels.

    1. Regress x and y on the given columns, with curves, interactions and jumps. A label is
       regressed as an indicator for each of its values.
    2. Multiply the two residuals, row by row. If the statement holds, the products have mean zero.
    3. Divide their sum by its standard error, which is estimated from the products themselves,
       so that variances need not be equal. The square of this is close to χ².
    4. Do the same with the sizes of the residuals, which show a U shape or a change in spread.
    5. Take the strongest of these comparisons, and allow for having made several.

    ``method``, ``statistic`` and ``df`` describe that comparison. The statement is "untested" if x
    or y is constant or a function of the given columns, if there are under two rows for each term
    of the regression, or if it takes over 1,000 terms. Over 250,000,000 terms × rows are refused.

    No test suits every distribution. This one needs independent rows, and a regression that can
    follow x or y to well within its noise. It rejects too often if both jump where a sum of given
    columns crosses a line, or share a staircase or narrow peak that the rows are too few to show.
    It misses a dependence that leaves the residuals and their sizes uncorrelated, as when a slope
    is positive in one group and negative in another.

    >>> import numpy as np, pandas as pd
    >>> z, u, v = np.random.default_rng(0).normal(size=(3, 500))
    >>> data = pd.DataFrame({"x": z**2 + u, "y": z**2 + v, "z": z})
    >>> [test(data, "x", "y", given="z").pvalue < 0.05 for test in (ci.gcm, ci.fisher_z)]
    [False, True]
    """
    statement = Statement(x, y, given)
    refuse_table_of_counts(data, statement.variables)
    return CovarianceTests(read_sample(data, statement.variables)).test(statement)


class Feature(NamedTuple):
    """Rows of residuals, and the regression's estimate of their variance given the rest."""

    name: str
    residuals: np.ndarray
    variance: np.ndarray


class CovarianceTests:
    """``gcm`` on one sample. Tests in a row with the same given columns share their regressions."""

    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self._variable = lru_cache(None)(lambda name: Variable(sample.cases(name)))
        self._given: list[Name] | None = None
        self._features: dict[Name, list[Feature]] = {}

    def test(self, statement: Statement) -> Significance:
        """The result of ``gcm`` for a statement about the sample's columns."""
        n, dropped = self._sample.n, self._sample.dropped
        if len(statement.x + statement.y) > 2:
            raise ValueError(
                f"gcm takes one variable on each side, not {statement}; test each pair"
            )
        try:
            require_room(LEAST_TERMS, n)  # before a table's counts are spread over rows
            self._regress_on(sorted(statement.given, key=name_order))
            xs, ys = map(self._features_of, sorted(statement.x + statement.y, key=name_order))
            pvalue, compared, statistic, df = strongest(xs, ys, self._regression.rank)
        except Untestable as reason:
            return untested(statement, str(reason), n, dropped)
        method = f"gcm, {compared}"
        return Significance(statement, statistic, df, pvalue, method, n, dropped, symbol="χ²")

    def _regress_on(self, given: list[Name]) -> None:
        if given != self._given:
            self._regression = Smoother([*map(self._variable, given)], self._sample.n)
            self._given, self._features = given, {}

    def _features_of(self, name: Name) -> list[Feature]:
        if name not in self._features:
            self._features[name] = features(name, self._variable(name), self._regression)
        return self._features[name]


def features(name: Name, variable: Variable, regression: Smoother) -> list[Feature]:
    """The residuals of a label's indicators, or those of a number and of its spread."""
    targets = variable.line
    if len(targets) > 1:  # every label takes part, weighted as in Pearson's χ²
        indicators = variable.column.indicators()
        targets = indicators / np.sqrt(indicators.mean(axis=1, keepdims=True))
    left = np.array([regression.repaired_residuals(row) for row in progress("Labels", targets)])
    if (left**2).sum() <= DETERMINED * variable.n:
        cause = "a function of the given variables" if targets.any() else "constant"
        raise Untestable(f"{name!r} is {cause}")
    found = {str(name): left}
    if not variable.is_label:
        # A few wild values would hide everything else. Clipping them calls for a second regression.
        clipped = left.clip(-OUTLIER * left.std(), OUTLIER * left.std())
        found[str(name)], spread = map(regression.residuals, (clipped, np.abs(clipped)))
        if spread.var() > DETERMINED * left.var():
            found[f"the spread of {name}"] = spread
    return [Feature(k, r, regression.coordinates((r * r).sum(axis=0))) for k, r in found.items()]


def compare(a: Feature, b: Feature, rank: int) -> tuple[float, float]:
    """χ² and its degrees of freedom, for the claim that the products of residuals have mean zero.

    With one row on each side, this is (Σ products)² / Σ products², on one degree of freedom.
    """
    n = a.residuals.shape[1]
    require_room(len(a.residuals) * len(b.residuals), n)
    products = times(a.residuals, b.residuals)
    sums, cov = products.sum(axis=1), products @ products.T
    if cov.trace() <= DETERMINED * (a.residuals**2).sum() * (b.residuals**2).sum() / n:
        raise Untestable("nowhere do both sides vary once the rest is given")
    # Two rare events may never meet in the sample, and then the products understate the variance.
    variance = max(cov.trace(), LEAST_VARIANCE * a.variance @ b.variance) * n / (n - rank)
    # The sums are correlated, so their squares are matched to a χ² in mean and variance.
    df = cov.trace() ** 2 / (cov * cov).sum()
    return float(df * (sums @ sums) / variance), round(float(df), 6)


def strongest(xs: list[Feature], ys: list[Feature], rank: int) -> tuple[float, str, float, float]:
    """Compare each feature of x with each of y: the least adjusted p-value, and its comparison."""
    pairs = [(a, b, SHARES[i + j]) for i, a in enumerate(xs) for j, b in enumerate(ys)]
    total = sum(share for _, _, share in pairs)
    results = []
    for a, b, share in pairs:
        statistic, df = compare(a, b, rank)
        pvalue = allow_for_others(chdtrc(df, statistic), share / total)
        results.append((pvalue, f"{a.name} with {b.name}", statistic, df))
    return min(results)


def allow_for_others(pvalue: float, share: float) -> float:
    """Šidák's adjustment, 1 − (1 − p)^(1/share), for a comparison with this share of the level."""
    return float(-np.expm1(np.log1p(-pvalue) / share)) if pvalue < 1 else 1.0
