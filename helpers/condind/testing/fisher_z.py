"""Fisher's z test that a partial correlation is zero."""

from collections.abc import Sequence
from contextlib import suppress
from math import isnan

import numpy as np
import pandas as pd
from scipy.special import ndtr

from ..core.names import Name, Names, name_order, quoted
from ..core.statement import Statement
from ..frames.columns import numeric_columns, require_rows
from ..frames.correlation import COLLINEAR, moments, orthonormal, standardised
from ..frames.samples import read_sample
from .significance import Significance

# Correlations lose too many digits once the others leave less than this share of a variance.
CLOSE = 1e-6
NOTHING_LEFT = 1e-18  # of the variance of x or y, as computed from the data
MOST_NUMBERS = 250_000_000  # in the indicators of a given label


def fisher_z(data: pd.DataFrame, x: Name, y: Name, given: Names = ()) -> Significance:
    """Test x ⊥ y | given for numeric x and y, assuming a linear model with Gaussian noise.

    Let r be the correlation of what is left of x and y after linear regression on the given
    columns. If the statement holds, z = √df · artanh r is close to standard normal, where
    df = n − k − 3 and k is the rank of the given columns. The p-value is two-sided.

    Only linear dependence is seen, and only the linear effect of the given columns is removed.
    A given column of labels shifts the means of x and y, and counts once for each label but one.

    >>> ci.fisher_z(ci.datasets.marks(), "mechanics", "vectors", given="statistics")
    mechanics ⊥ vectors | statistics: p = 4.42e-06
      Fisher's z; r = 0.463, z = 4.59, n = 88
    """
    statement = Statement(x, y, given)
    sides = statement.x + statement.y
    if len(sides) > 2:
        raise ValueError(
            f"fisher_z takes one variable on each side, not {statement}; "
            "use regress(...).manova() for several"
        )
    values, dropped = _read(data, sides, sorted(statement.given, key=name_order))
    n, rank = len(values), values.shape[1] - 2
    r = partial_correlation(moments(values).correlation)
    if isnan(r) or n < rank + 4:
        r, rank = _from_residuals(values, statement)
    df = n - rank - 3
    z, pvalue = map(float, z_test(r, df))
    return Significance(statement, z, df, pvalue, "Fisher's z", n, dropped, float(r), "z")


@np.errstate(all="ignore")
def partial_correlation(correlation: np.ndarray) -> np.ndarray:
    """The correlation of the first two variables given the rest; NaN if they are nearly collinear.

    Conditions on one variable at a time. Axes after the first two hold a batch of matrices.
    """
    cov, least = correlation, np.inf  # the covariances of the rest, given those taken so far
    while len(cov) > 2:
        variance, covariances = cov[-1, -1], cov[-1, :-1]
        cov = cov[:-1, :-1] - covariances[:, None] * (covariances / variance)
        least = np.minimum(least, variance)
    r = cov[0, 1] / np.sqrt(cov[0, 0] * cov[1, 1])
    clear = (least > CLOSE) & (cov[0, 0] > CLOSE) & (cov[1, 1] > CLOSE) & (1 - r * r > CLOSE)
    return np.where(clear, r, np.nan)


@np.errstate(divide="ignore")  # a perfect correlation has an infinite z
def z_test(r: np.ndarray, df: int) -> tuple[np.ndarray, np.ndarray]:
    """Fisher's z and its p-value, for one partial correlation or many."""
    z = df**0.5 * np.arctanh(r)
    return z, 2 * ndtr(-abs(z))


def _from_residuals(values: np.ndarray, statement: Statement) -> tuple[np.ndarray, int]:
    """The partial correlation and the rank of the given columns, by regression on the data."""
    n, axes, sides = len(values), orthonormal(values[:, 2:]), standardised(values[:, :2])
    rank = axes.shape[1]
    if n < rank + 4:
        require_rows(n, values.shape[1] + 2, f"Fisher's z for {statement}")
    left = sides - axes @ (axes.T @ sides)
    for i, name in enumerate(statement.x + statement.y):
        within_rounding = orthonormal(values[:, [i, *range(2, values.shape[1])]]).shape[1] <= rank
        if within_rounding or left[:, i].var() < NOTHING_LEFT:
            cause = f"a linear function of {quoted(statement.given)}"
            raise ValueError(
                f"column {name!r} is {cause if sides[:, i].any() else 'constant'}, "
                "so nothing of it is left to test"
            )
    r = moments(left).correlation[0, 1]
    return np.where(1 - r * r < COLLINEAR, np.sign(r), r), rank


def _read(data: pd.DataFrame, sides: Sequence[Name], given: list[Name]) -> tuple[np.ndarray, int]:
    """A matrix of x, y and the given columns, and the number of rows dropped."""
    with suppress(ValueError):  # Some may be labels. Any other fault will be met again.
        values, _, dropped, _ = numeric_columns(data, [*sides, *given])
        return values, dropped
    columns, _, n, dropped, *_ = read_sample(data, [*sides, *given], numeric=sides)
    for name in given:
        if columns[name].is_factor and n * columns[name].levels > MOST_NUMBERS:
            raise ValueError(f"column {name!r} has too many labels for {n:,} rows; merge some")
    terms = [c.indicators()[1:] if c.is_factor else c.values for c in columns.values()]
    return np.vstack(terms).T, dropped
