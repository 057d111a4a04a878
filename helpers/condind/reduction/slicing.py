"""The steps of SIR and SAVE: slice the rows, take moments, standardise them and decompose."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..core.names import Name
from ..frames.correlation import ROUNDING, mean_and_covariance, require_full_rank, require_squarable

DEFAULT_SLICES = 10
FEWEST_ROWS = 20


class SliceMoments(NamedTuple):
    """The number of rows, and each slice's share of them, mean and covariance (divisor n_h)."""

    n: int
    weights: np.ndarray
    means: np.ndarray
    covs: np.ndarray


class Scale(NamedTuple):
    """Z = (X − mean) @ inverse_root has covariance I. ``sd`` holds the standard deviations of X."""

    mean: np.ndarray
    inverse_root: np.ndarray
    sd: np.ndarray


class Estimate(NamedTuple):
    """A method's eigenvalues and eigenvectors, largest first, and its tests of each dimension."""

    eigenvalues: np.ndarray
    vectors: np.ndarray
    statistics: np.ndarray
    df: np.ndarray


Method = Callable[[SliceMoments], Estimate]


def slice_rows(y: np.ndarray, slices: int | None, predictors: int) -> list[np.ndarray]:
    """Return the row numbers of each slice, in increasing order of ``y``. Ties stay together.

    With no more distinct values than slices, each value is a slice. Otherwise the slices are as
    equal as ties allow, and heavy ties leave fewer. By default there are ten, or fewer if one would
    be too thin to estimate a covariance from, with under max(20, 2 × ``predictors``) rows.

    >>> import numpy as np
    >>> [rows.tolist() for rows in slice_rows(np.array([5, 1, 2, 2, 2, 7]), 2, predictors=1)]
    [[1, 2, 3, 4], [0, 5]]
    """
    n, ordered = len(y), np.sort(y)
    possible = np.flatnonzero(ordered[1:] != ordered[:-1]) + 1  # the cuts that split no tie
    distinct = len(possible) + 1
    if distinct == 1:
        raise ValueError("y is constant, so there is nothing to slice")
    if slices is not None:
        cuts = possible if distinct <= slices else _even_cuts(possible, n, slices)
    elif distinct <= DEFAULT_SLICES and distinct < n:  # few values, and some of them repeat
        cuts = possible
    else:
        for count in range(DEFAULT_SLICES, 1, -1):
            cuts = _even_cuts(possible, n, count)
            if np.diff(cuts, prepend=0, append=n).min() >= max(FEWEST_ROWS, 2 * predictors):
                break
    return [np.sort(rows) for rows in np.split(np.argsort(y), cuts)]


def slice_moments(
    X: np.ndarray, slices: list[np.ndarray], origin: np.ndarray | float = 0
) -> SliceMoments:
    """The moments of X − origin in each slice. A stack of slicings gives a stack of moments."""
    sizes = np.array([rows.shape[-1] for rows in slices])
    means, covs = [], []
    for rows in slices:
        # take is quicker, but would first copy an X that is stored column by column.
        part = X.take(rows, axis=0) if X.flags.c_contiguous else X[rows]
        part -= origin
        mean, cov = mean_and_covariance(part)
        means.append(mean)
        covs.append(cov)
    return SliceMoments(int(sizes.sum()), sizes / sizes.sum(), np.array(means), np.array(covs))


def standardise(
    X: np.ndarray, slices: list[np.ndarray], names: Sequence[Name]
) -> tuple[SliceMoments, Scale]:
    """The slice moments of Z. Those of X determine them, so Z itself is never stored."""
    some_rows = X[:: 1 + len(X) // 64]  # at most 64, evenly spread
    require_squarable(some_rows, names)
    origin = some_rows.mean(axis=0)  # Near the mean, or products would lose the spread.
    with np.errstate(all="ignore"):
        n, weights, means, covs = slice_moments(X, slices, origin)
    if not np.isfinite(covs).all():  # An outlier lay among the other rows.
        require_squarable(X, names)

    # The covariance of X is that within the slices plus that between them.
    mean, gaps = origin + weights @ means, means - weights @ means
    cov = np.tensordot(weights, covs, 1) + (gaps.T * weights) @ gaps
    sd = np.sqrt(np.abs(cov.diagonal()))
    sd[sd <= ROUNDING * np.abs(mean)] = np.inf  # so a constant's row is zero, and is refused next
    correlation = cov / sd / sd[:, None]
    require_full_rank(correlation, names)
    variances, axes = np.linalg.eigh(correlation)
    W = ((axes / np.sqrt(variances)) @ axes.T) / sd[:, None]
    return SliceMoments(n, weights, gaps @ W, W.T @ covs @ W), Scale(mean, W, sd)


def sir_estimate(moments: SliceMoments) -> Estimate:
    """Decompose Σ (n_h/n) m_h m_hᵀ, where m_h is the mean of Z in slice h."""
    n, weights, means = moments.n, moments.weights, np.moveaxis(moments.means, 0, -1)
    p, H = means.shape[-2:]
    eigenvalues, vectors = _descending(means * weights @ means.mT)
    rank = min(p, H - 1)
    # Past the rank, rounding would choose the values and vectors. Make them reproducible.
    eigenvalues[..., rank:] = 0
    vectors[..., rank:] = np.linalg.qr(vectors[..., :rank], mode="complete").Q[..., rank:]
    d = np.arange(rank)
    statistics = np.stack([n * eigenvalues[..., k:].sum(axis=-1) for k in d], axis=-1)
    return Estimate(eigenvalues, vectors, statistics, (p - d) * (H - d - 1))


def save_estimate(moments: SliceMoments) -> Estimate:
    """Decompose Σ (n_h/n)(I − V_h)², where V_h is the covariance of Z in slice h."""
    n, weights, _, covs = moments
    H, p = len(covs), covs.shape[-1]
    gaps = np.eye(p) - covs
    eigenvalues, vectors = _descending(np.tensordot(weights, gaps @ gaps, 1))
    # The trace of a symmetric matrix's square is the sum of its squared entries.
    squares = np.tensordot(weights, (vectors.mT @ gaps @ vectors) ** 2, 1)
    d = np.arange(p)
    statistics = np.stack([n / 2 * squares[..., k:, k:].sum(axis=(-2, -1)) for k in d], axis=-1)
    return Estimate(eigenvalues, vectors, statistics, (H - 1) * (p - d) * (p - d + 1) // 2)


def _descending(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    eigenvalues, vectors = np.linalg.eigh(matrix)
    return np.where(eigenvalues > 0, eigenvalues, 0)[..., ::-1], vectors[..., ::-1]


def _even_cuts(possible: np.ndarray, n: int, slices: int) -> np.ndarray:
    """Among the possible cuts, those nearest to an equal division."""
    ideal = np.arange(1, slices) * n / slices
    after = np.searchsorted(possible, ideal)
    below, above = possible.take(after - 1, mode="clip"), possible.take(after, mode="clip")
    return np.unique(np.where(ideal - below <= above - ideal, below, above))
