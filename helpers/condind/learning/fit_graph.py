"""The maximum likelihood Gaussian whose precision is zero wherever a graph has no edge."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import chdtrc

from ..core.arguments import require_type
from ..core.names import Name, name_order, quoted
from ..core.progress import progress
from ..frames.columns import numeric_columns, require_rows, rows_used
from ..frames.correlation import COLLINEAR, moments, require_squarable, require_varying
from ..gaussians.gaussian import Gaussian
from ..graphs.undirected import UndirectedGraph
from ..testing.significance import pvalue_phrase
from .deviance import deviance_pvalue, variance_ratios

if TYPE_CHECKING:
    import pandas as pd

MOST_SWEEPS = 5000
SETTLED = 1e-14  # the change in any correlation during a sweep


@dataclass(frozen=True, eq=False, repr=False)
class GraphFit:
    """A fitted Gaussian ``model``, and the likelihood-ratio test of its graph.

    ``df`` counts the missing edges. ``n`` rows were used, and ``dropped`` incomplete ones were not.

    >>> chain = ci.UndirectedGraph("vectors -- algebra -- analysis")
    >>> fit = ci.fit_graph(chain, ci.datasets.marks())
    >>> fit.df, fit.n, fit.model.precision.loc["vectors", "analysis"].item()
    (1, 88, 0.0)
    """

    model: Gaussian
    df: int
    n: int
    dropped: int
    _deviance: float | None
    _joined: np.ndarray
    _ratios: np.ndarray

    @property
    def deviance(self) -> float:
        """Twice the log likelihood that the missing edges cost, against the complete graph."""
        if self._deviance is None:
            raise ValueError(
                "there is no deviance, as the complete graph has no estimate to compare with: "
                f"it needs {len(self.model.variables) + 1} rows and no collinear columns"
            )
        return self._deviance

    @cached_property
    def pvalue(self) -> float:
        """The chance of so large a deviance, allowing for a small sample and for heavy tails.

        The rows must be independent, and the mean of each variable linear in its neighbours; where
        it may be curved, use ``check_graph``. Nothing is simulated. For data that are not Gaussian
        the allowance is approximate. With few rows for each variable it falls short if spreads grow
        with the neighbours' values, or if columns record events that occur only two or three times.
        """
        deviance = self.deviance
        return deviance_pvalue(deviance, self.n, self._joined, self._ratios) if self.df else 1.0

    @property
    def pvalue_normal(self) -> float:
        """The χ² tail, as in R's ``ggm``, for Gaussian data with far more rows than variables."""
        return float(chdtrc(self.df, self.deviance)) if self.df else 1.0

    def __bool__(self) -> bool:
        raise ValueError("a fit is neither true nor false: look at its pvalue")

    def __repr__(self) -> str:
        if self._deviance is None:
            test = "no test, as the sample covariance is singular"
        else:
            test = f"deviance {self.deviance:.3f} on {self.df} df, {pvalue_phrase(self.pvalue)}"
        return f"Gaussian graph fit: {test}; {rows_used(self.n, self.dropped)}"


def fit_graph(undirected_graph: UndirectedGraph, data: "pd.DataFrame") -> GraphFit:
    """Fit a Gaussian with the independences of an undirected graph, by maximum likelihood.

    The fit keeps the sample means, the variances and the covariances along edges (divisor n). It
    fills in the other covariances so that the precision is zero there. A small p-value says that
    the data need an edge that the graph lacks.

    >>> butterfly = ci.UndirectedGraph(
    ...     "algebra -- mechanics -- vectors -- algebra -- analysis -- statistics -- algebra"
    ... )
    >>> ci.fit_graph(butterfly, ci.datasets.marks())
    Gaussian graph fit: deviance 0.896 on 4 df, p = 0.932; n = 88

    A sparse graph can be fitted with fewer rows than variables, though not tested. If no estimate
    exists, or the iteration does not converge, the result is a ``ValueError``.
    """
    require_type(undirected_graph, UndirectedGraph, "an UndirectedGraph")
    names = undirected_graph.variables
    if not names:
        raise ValueError("the graph has no nodes")
    values, n, dropped, _ = numeric_columns(data, names)
    require_rows(n, 3 if undirected_graph.edges else 2, "fit_graph")
    require_squarable(values, names)
    mean, sd, sample = moments(values)
    require_varying(sample, names)

    joined = np.zeros(sample.shape, dtype=bool)
    position = {name: i for i, name in enumerate(names)}
    for a, b in undirected_graph.edges:
        joined[position[a], position[b]] = joined[position[b], position[a]] = True
    missing = ~joined & ~np.eye(len(names), dtype=bool)

    singular = np.linalg.eigvalsh(sample)[0] < COLLINEAR
    neighbours, order = [np.flatnonzero(row) for row in joined], _search_order(joined, names)
    start = (
        _nonsingular_start(sample, neighbours, names) if singular else _start(sample, joined, order)
    )
    fitted = _complete(start, neighbours)
    model = Gaussian(names, fitted * np.outer(sd, sd), mean=mean)
    precision = model.to_numpy("precision")
    if precision[missing].any():
        raise _no_convergence(fitted, names)

    log_ratio = np.linalg.slogdet(fitted).logabsdet - np.linalg.slogdet(sample).logabsdet
    lost = max(0.0, float(n * log_ratio)) if missing.any() else 0.0  # a complete graph fits exactly
    deviance = None if singular else lost
    ratios = variance_ratios((values - mean) @ precision)[missing]
    return GraphFit(model, len(ratios) // 2, n, dropped, deviance, joined[order][:, order], ratios)


def _search_order(joined: np.ndarray, names: Sequence[Name]) -> np.ndarray:
    """Take next the node with most neighbours among those taken, breaking ties by name.

    If the graph is chordal, the earlier neighbours of each node are then all joined.
    """
    left = sorted(range(len(names)), key=lambda i: name_order(names[i]))
    links, order = np.zeros(len(names), int), []
    while left:
        order.append(left.pop(links[left].argmax()))
        links += joined[order[-1]]
    return np.array(order)


def _start(sample: np.ndarray, joined: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Regress each variable on its earlier neighbours, which fits a chordal graph at once."""
    guess = sample.copy()
    for k, node in enumerate(order):
        earlier = order[:k]
        implied = _implied(guess, node, earlier[joined[node, earlier]])
        guess[node, earlier] = guess[earlier, node] = implied[earlier]
    # On another graph the guess may be no covariance, or a worse one than the sample's.
    valid = np.linalg.eigvalsh(guess)[0] > COLLINEAR
    return guess if valid and np.linalg.slogdet(guess)[1] > np.linalg.slogdet(sample)[1] else sample


def _complete(start: np.ndarray, neighbours: list[np.ndarray]) -> np.ndarray:
    """Change the entries off the graph until the determinant is as large as it can be."""
    fitted = start.copy()
    for _ in progress("fit_graph", range(MOST_SWEEPS)):
        if _sweep(fitted, neighbours) < SETTLED:
            break
    return fitted


def _sweep(fitted: np.ndarray, neighbours: list[np.ndarray]) -> float:
    """Make each variable in turn independent of the rest given its neighbours, in place.

    Each step raises the determinant. The result is the largest change in an entry.
    """
    before = fitted.copy()
    for node, near in enumerate(neighbours):
        fitted[node] = fitted[:, node] = _implied(fitted, node, near)
    return np.abs(fitted - before).max()


def _implied(cov: np.ndarray, node: int, near: np.ndarray) -> np.ndarray:
    """The covariances that a variable would have, were it independent of the rest given these."""
    rows = cov[near]
    implied = np.linalg.solve(rows[:, near], rows[:, node]) @ rows
    implied[node], implied[near] = cov[node, node], rows[:, node]
    return implied


def _nonsingular_start(
    sample: np.ndarray, neighbours: list[np.ndarray], names: Sequence[Name]
) -> np.ndarray:
    """A positive definite matrix that agrees with the sample on the diagonal and the edges.

    The estimate exists exactly when there is one. Inflate the variances, then take the excess back
    in steps that keep the matrix positive definite, sweeping to make room for each.
    """
    identity = np.eye(len(sample))
    fitted, excess = sample + identity, 1.0
    for _ in progress("fit_graph", range(MOST_SWEEPS)):
        _sweep(fitted, neighbours)
        room = np.linalg.eigvalsh(fitted)[0]
        if room < COLLINEAR:
            raise ValueError(
                f"no estimate exists: along the edges among {_nearest_collinear(fitted, names)} "
                "the data are collinear; use more rows or fewer edges, or drop a redundant column"
            )
        step = min(excess, room / 4)
        fitted -= step * identity
        excess -= step
        if excess == 0:
            return fitted
    raise _no_convergence(fitted, names)


def _nearest_collinear(fitted: np.ndarray, names: Sequence[Name]) -> str:
    weights = np.abs(np.linalg.eigh(fitted).eigenvectors[:, 0])
    return quoted(names[i] for i in np.flatnonzero(weights > weights.max() / 1000).tolist())


def _no_convergence(fitted: np.ndarray, names: Sequence[Name]) -> ValueError:
    return ValueError(
        f"the fit did not converge, as {_nearest_collinear(fitted, names)} are nearly collinear; "
        "use more rows or fewer edges, or drop a redundant column"
    )
