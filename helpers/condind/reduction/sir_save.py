"""SIR and SAVE from data: the few combinations of predictors through which a response depends."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from ..core.arguments import require_whole
from ..core.names import Name
from ..frames import columns
from ..testing.significance import SMALLEST_SHOWN
from .slicing import Estimate, Scale, save_estimate, sir_estimate, slice_rows, standardise

METHODS = {"SIR": sir_estimate, "SAVE": save_estimate}
MOST_COPIED = 1_000_000  # entries of X, which is kept for the shuffles


@dataclass(frozen=True, eq=False, repr=False)
class Reduction:
    """The directions that ``sir`` or ``save`` found, with the evidence for each.

    ``method`` is "SIR" or "SAVE". ``n`` rows were used, in slices of ``slice_sizes`` rows, and
    ``dropped`` were incomplete.

    >>> notes = ci.datasets.banknotes()
    >>> fit = ci.save(notes.drop(columns="Status"), notes["Status"])
    >>> fit.slice_sizes, fit.transform(notes, 2).shape
    ((100, 100), (200, 2))
    """

    method: str
    n: int
    dropped: int
    slice_sizes: tuple[int, ...]
    _names: tuple[Name, ...] | None
    _X: np.ndarray
    _scale: Scale
    _slices: list[np.ndarray]
    _estimate: Estimate

    @property
    def eigenvalues(self) -> np.ndarray:
        """How much of the dependence each direction carries, in descending order."""
        return self._estimate.eigenvalues.copy()

    @property
    def directions(self) -> Any:
        """Unit columns on the original scale: a DataFrame if ``X`` was one, or else an array.

        Each is signed so that its largest coefficient, in standard deviations, is positive.
        A direction whose eigenvalue is zero says nothing about the response.
        """
        return _labelled(self._directions(), self._names)

    @property
    def dimension_tests(self) -> pd.DataFrame:
        """Row d tests that d directions suffice. Read down to the first large ``pvalue``.

        ``pvalue`` compares the ``statistic`` with those from shuffles of y among rows that nearly
        agree in the d directions that best predict it. It assumes no law for the predictors. It is
        exact for d = 0, and approximate beyond, where y must vary smoothly and have some noise.
        There are 999 seeded shuffles, or 199 if X has over 250,000 entries, so it is at least 0.001
        or 0.005. It never falls down the table, and once it passes 0.1 the rest are given as 1.

        ``pvalue_normal`` is the χ² tail on ``df`` degrees of freedom, as in R's ``dr``, down to
        1e-300. It is right only for normal predictors and thick slices.

        An X of over 1,000,000 entries is not copied, so read this table before you change it.
        """
        *_, statistic, df = self._estimate
        normal = chdtrc(df, statistic).clip(SMALLEST_SHOWN)
        table = pd.DataFrame(
            {"statistic": statistic, "df": df, "pvalue": self._pvalues, "pvalue_normal": normal}
        )
        return table.rename_axis("dim")

    def transform(self, X: Any, dim: int) -> Any:
        """Project rows, less the fitted mean, on the first ``dim`` directions.

        Columns of a DataFrame are matched by name. An incomplete row gives NaN.
        """
        p = len(self._scale.mean)
        if not (isinstance(dim, Integral) and 1 <= dim <= p):
            raise ValueError(f"dim must be a whole number from 1 to {p}, not {dim!r}")
        frame, labelled = _as_frame(X), _is_labelled(X)
        names = self._names if labelled and self._names else columns.column_names(frame)
        if len(names) != p:
            raise ValueError(f"X has {len(names)} columns, but the fit has {p} predictors")
        values = columns.as_matrix(frame, names)
        columns.refuse_infinity(names, values.T)
        scores = (values - self._scale.mean) @ self._directions()[:, :dim]
        return _labelled(scores, frame.index if labelled else None)

    def _directions(self) -> np.ndarray:
        directions = self._scale.inverse_root @ self._estimate.vectors
        largest = np.abs(directions * self._scale.sd[:, None]).round(9).argmax(axis=0)
        directions *= np.sign(directions[largest, range(len(largest))])
        return directions / np.linalg.norm(directions, axis=0)

    @cached_property
    def _pvalues(self) -> np.ndarray:
        from .shuffling import shuffled_pvalues  # SciPy's optimisers are slow to load.

        method = METHODS[self.method]
        moments, scale = standardise(self._X, self._slices, range(self._X.shape[1]))
        if not np.allclose(method(moments).statistics, self._estimate.statistics):
            raise ValueError("X has been changed since the fit; fit again, or pass a copy of X")
        return shuffled_pvalues(method, (self._X - scale.mean) @ scale.inverse_root, self._slices)

    def __repr__(self) -> str:
        sizes = " ".join(map(str, self.slice_sizes))
        if len(self.slice_sizes) > 12:
            sizes = f"{min(self.slice_sizes)} to {max(self.slice_sizes)}"
        return (
            f"{self.method}, {columns.rows_used(self.n, self.dropped)}\n"
            f"{len(self.slice_sizes)} slices of sizes {sizes}\n"
            f"eigenvalues {' '.join(f'{value:.4f}' for value in self._estimate.eigenvalues[:10])}"
            + (" …" if len(self._estimate.eigenvalues) > 10 else "")
        )


def sir(X: Any, y: Any, *, slices: int | None = None) -> Reduction:
    """Sliced inverse regression: find the directions in which the mean of X moves with y.

    The predictors are standardised, the rows are sliced by ``y``, and the slice means m_h give
    the matrix Σ (n_h/n) m_h m_hᵀ, whose leading eigenvectors are the directions. H slices can
    reveal at most H − 1 of them, and none along which the dependence is symmetric.

    ``X`` is an array or a DataFrame with a row for each entry of ``y``. A categorical or text
    ``y``, or one with no more distinct values than slices, gives a slice a value. Otherwise the
    default is ten slices, fewer if one would have under max(20, 2p) rows, and at least two. Ties
    are never split. Covariances have divisor n, as in R's ``dr``. The test of dimension d is n
    times the sum of the last p − d eigenvalues, on (p − d)(H − d − 1) degrees of freedom.

    >>> notes = ci.datasets.banknotes()
    >>> ci.sir(notes.drop(columns="Status"), notes["Status"])
    SIR, n = 200
    2 slices of sizes 100 100
    eigenvalues 0.9242 0.0000 0.0000 0.0000 0.0000 0.0000
    """
    return _reduce("SIR", X, y, slices)


def save(X: Any, y: Any, *, slices: int | None = None) -> Reduction:
    """Sliced average variance estimation: find directions in which the spread of X moves with y.

    With V_h the covariance of the standardised predictors in slice h (divisor n_h), the
    directions are the leading eigenvectors of Σ (n_h/n)(I − V_h)². This sees the symmetric
    dependence that ``sir`` misses, but it needs thicker slices: thin ones inflate every
    eigenvalue. The arguments and the slices are those of ``sir``.

    The test of dimension d is (n/2) Σ (n_h/n) tr[(θᵀ(I − V_h)θ)²], where θ holds the last p − d
    eigenvectors, on (H − 1)(p − d)(p − d + 1)/2 degrees of freedom.

    >>> notes = ci.datasets.banknotes()
    >>> ci.save(notes.drop(columns="Status"), notes["Status"])
    SAVE, n = 200
    2 slices of sizes 100 100
    eigenvalues 0.8724 0.4229 0.1279 0.0377 0.0162 0.0005
    """
    return _reduce("SAVE", X, y, slices)


def _reduce(method: str, X: Any, y: Any, count: int | None) -> Reduction:
    if count is not None:
        require_whole(count, "slices", 2)
    frame, y = _as_frame(X), _as_response(y, X)
    names = columns.column_names(frame)
    response, labels = columns.numbered(y)
    count = count if labels is None else len(labels)
    values = columns.as_matrix(frame, names)
    label = "y" if "y" not in names else "y (the response)"
    kept = columns.usable_rows([*names, label], values, response.astype(float, copy=False)[:, None])
    values, response, y = values[kept], response[kept], y.iloc[kept]
    n, p = values.shape
    columns.require_rows(n, p + 2, f"{method} with {p} predictors")

    slices = slice_rows(response, count, p)
    _require_thick(slices, y, method)
    moments, scale = standardise(values, slices, names)
    X_kept = values.copy() if values.size <= MOST_COPIED else values
    about = method, n, len(frame) - n, tuple(map(len, slices)), names if _is_labelled(X) else None
    return Reduction(*about, X_kept, scale, slices, METHODS[method](moments))


def _require_thick(slices: list[np.ndarray], y: pd.Series, method: str) -> None:
    """SAVE needs a covariance in every slice. SIR fails only if most slices are single rows."""
    lone = [rows[0] for rows in slices if len(rows) == 1]
    if len(lone) > (len(slices) / 2 if method == "SIR" else 0):
        others = f", as do {len(lone) - 1:,} more" if len(lone) > 1 else ""
        raise ValueError(
            f"the slice with y = {y.iloc[lone[0]]} has one row{others}, which is too few for "
            f"{method}: ask for fewer slices, or merge levels of y"
        )


def _is_labelled(X: Any) -> bool:
    return isinstance(X, pd.DataFrame | pd.Series)


def _as_frame(X: Any) -> pd.DataFrame:
    if hasattr(X, "columns") and not _is_labelled(X):
        columns.column_names(X)  # This refuses another library's table, whose names would be lost.
    if np.ndim(X) not in (1, 2) or 0 in np.shape(X):
        raise ValueError(f"X must be a table of rows and predictors, not of shape {np.shape(X)}")
    return pd.DataFrame(X, copy=False)


def _as_response(y: Any, X: Any) -> pd.Series:
    if np.shape(y) not in ((len(X),), (len(X), 1)):
        raise ValueError(f"y needs a value for each of X's {len(X)} rows, not shape {np.shape(y)}")
    series = pd.DataFrame(y, copy=False).iloc[:, 0].rename("y")
    reordered = _is_labelled(X) and _is_labelled(y) and not X.index.equals(y.index)
    if reordered and X.index.isin(y.index).any():
        raise ValueError(
            "X and y list different rows, or list them in different orders; use y.loc[X.index] "
            "to pair them by label, or y.to_numpy() to pair them by position"
        )
    return series


def _labelled(matrix: np.ndarray, index: Any) -> Any:
    if index is None:
        return matrix
    return pd.DataFrame(matrix, index, [f"dir{k + 1}" for k in range(matrix.shape[1])])
