"""Sample moments on the correlation scale, where neither units nor origin matter."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..core.names import Name, quoted

# A variable counts as determined by others when they leave less than this share of its variance.
COLLINEAR = 1e-11
# A spread this small beside the mean is rounding error, as between 0.1 + 0.2 and 0.3.
ROUNDING = 4 * np.finfo(float).eps
BLOCK_ROWS = 16_384
LARGEST_SQUARABLE = 144  # as a power of ten


class Moments(NamedTuple):
    """Means, standard deviations (divisor n) and correlations of the columns of a matrix.

    A constant column has ``sd`` zero, and zeros in ``correlation``, on the diagonal too.
    """

    mean: np.ndarray
    sd: np.ndarray
    correlation: np.ndarray


@np.errstate(all="ignore")
def moments(values: np.ndarray) -> Moments:
    """Find the covariances of an n × p matrix's columns, and divide by the columns' spreads."""
    mean, cov = mean_and_covariance(values)
    sd = np.sqrt(cov.diagonal())
    if all(map(_is_ordinary, mean.tolist(), sd.tolist())):
        return Moments(mean, sd, cov / sd / sd[:, None])
    # Some column is constant, far from zero or in extreme units, so start again in safer ones.
    mean = values[0] + (values - values[0]).mean(axis=0)
    _, cov = mean_and_covariance(_centre(values))
    sd = np.sqrt(cov.diagonal())
    return Moments(mean, sd * _magnitude(values)[0], np.nan_to_num(cov / sd / sd[:, None]))


def mean_and_covariance(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Centre the columns and average their products. Axes before the last two hold a batch."""
    n, p = values.shape[-2:]
    mean, products = np.einsum("...ij->...j", values) / n, np.zeros((p, p))
    for start in range(0, n, BLOCK_ROWS):  # blocks spare a copy of the whole
        X = (values[..., start : start + BLOCK_ROWS, :] - mean[..., None, :]).mT
        # These are equal. For one table of a few columns, separate dot products are the quicker.
        products = products + (np.vecdot(X[:, None], X) if p <= 6 and X.ndim == 2 else X @ X.mT)
    return mean, products / n


def standardised(values: np.ndarray) -> np.ndarray:
    """The columns with mean 0 and variance 1. A constant column becomes zeros."""
    centred = _centre(values)
    sd = np.sqrt(np.vecdot(centred.T, centred.T) / len(values))
    return centred / np.where(sd > 0, sd, 1)


def orthonormal(values: np.ndarray) -> np.ndarray:
    """Orthonormal columns that span the centred ones, less what is only rounding error.

    This works on the data, whose correlations would keep only half as many digits.
    """
    from scipy.linalg import qr

    q, r, _ = qr(_centre(values), mode="economic", pivoting=True, check_finite=False)
    return q[:, np.abs(r.diagonal()) > 25 * ROUNDING * len(values) ** 0.5]


def require_squarable(values: np.ndarray, names: Sequence[Name]) -> None:
    """Raise if a column's units are so extreme that its variance is beyond the range of floats."""
    powers = np.abs(np.log10(_magnitude(values)[0]))
    if extreme := list(compress(names, powers > LARGEST_SQUARABLE)):
        raise ValueError(f"column {quoted(extreme)} is too large or small to square; rescale it")


def require_varying(correlation: np.ndarray, names: Sequence[Name]) -> None:
    """Raise if a column is constant."""
    if constant := list(compress(names, correlation.diagonal() == 0)):
        raise ValueError(f"column {quoted(constant)} is constant")


def require_full_rank(correlation: np.ndarray, names: Sequence[Name]) -> None:
    """Raise if a column is constant or a linear function of others, naming those involved."""
    require_varying(correlation, names)
    if np.linalg.eigvalsh(correlation)[0] < COLLINEAR:
        variances, directions = np.linalg.eigh(correlation)
        involved = (directions[:, variances < 2 * COLLINEAR] ** 2).sum(axis=1) > COLLINEAR
        raise ValueError(
            f"columns {quoted(compress(names, involved))} are collinear: "
            "one is a linear function of the rest, so drop it"
        )


def _is_ordinary(mean: float, sd: float) -> bool:
    """Is a column's spread clear of rounding beside its mean, and safe to square?"""
    return 1e-6 * abs(mean) + 10.0**-LARGEST_SQUARABLE < sd < 10.0**LARGEST_SQUARABLE


def _centre(values: np.ndarray) -> np.ndarray:
    """The centred columns, in units of their own size."""
    unit, varies = _magnitude(values)
    # Starting from the first row, a large mean costs no digits. A constant column becomes zeros.
    shifted = (values - values[0]) / np.where(varies, unit, np.inf)
    return shifted - shifted.sum(axis=0) / len(values)


def _magnitude(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The size of each column (1 if it is all zeros), and whether it varies by over rounding."""
    low, high = values.min(axis=0), values.max(axis=0)
    size = np.maximum(high, -low)
    return size + (size == 0), high - low > ROUNDING * size
