"""A flexible regression on the given variables, whose residuals are what ``gcm`` compares.

Throughout, a term is a row of n numbers: the values of one function of the given variables.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from itertools import chain, combinations, combinations_with_replacement
from math import prod

import numpy as np
from scipy.interpolate import BSpline
from scipy.special import ndtr, ndtri

from ..frames.correlation import COLLINEAR, orthonormal, standardised
from ..frames.samples import Column

MOST_TERMS = 1000
MOST_NUMBERS = 250_000_000  # terms × rows
MOST_KNOTS = 16  # for each variable
LEAST_KNOTS = 12  # in all
MOST_INTERACTIONS = 60
MOST_CELLS = 200
MOST_REPAIRS = 6
CLEAR_GAIN = 12  # times the residual variance; a useless term gains about 1


class Untestable(Exception):
    """The data cannot test a statement, for the reason given."""


class Variable:
    """A column, and the terms that are made of it alone. Each is computed once."""

    def __init__(self, column: Column) -> None:
        self.column, self.n = column, len(column.values)
        self.is_label = column.is_factor or column.levels <= 2
        self._curves: dict[int, np.ndarray] = {}

    @cached_property
    def line(self) -> np.ndarray:
        """The standardised values, or a centred indicator for each label but the first."""
        if self.is_label:
            require_room(self.column.levels, self.n)
        terms = self.column.indicators()[1:] if self.is_label else self.column.values[None]
        return standardised(terms.T).T

    @cached_property
    def ranks(self) -> np.ndarray:
        """The ranks, scaled to lie between −1 and 1, where outliers cannot dominate a product."""
        ties = np.bincount(self.column.codes)
        return ((2 * ties.cumsum() - ties) / self.n - 1)[None, self.column.codes]

    def curve(self, knots: int) -> np.ndarray:
        """Cubic splines, and an indicator for any common value, such as a heap of zeros."""
        if knots not in self._curves:
            self._curves[knots] = self._splines(knots)
        return self._curves[knots]

    def _splines(self, knots: int) -> np.ndarray:
        if self.column.levels <= knots + 4:
            return self.column.indicators()
        z, codes = self.line[0], self.column.codes
        # Knots lie as evenly spaced points do in a Gaussian sample, so some reach into the tails.
        reach = -ndtri(min(4 / self.n, 0.2)) * (knots > 1)
        inner = np.quantile(z, ndtr(np.linspace(-reach, reach, knots)))
        joins = np.pad(np.unique([z.min(), *inner, z.max()]), 3, mode="edge")
        common = np.flatnonzero(np.bincount(codes) > self.n / 10)
        # Every z lies between the joins, and `extrapolate` spares SciPy a slow check of that.
        splines = BSpline.design_matrix(z, joins, 3, extrapolate=True).T.toarray(order="C")
        return np.vstack([splines, codes == common[:, None]]) if len(common) else splines


class Smoother:
    """Least squares on curves in each given variable, and on their interactions."""

    def __init__(self, given: Sequence[Variable], n: int) -> None:
        self.given, self.n = [v for v in given if v.column.levels > 1], n
        self.numbers = [v for v in self.given if not v.is_label]
        self.linear = self.terms = np.ones((1, n))
        if self.given:
            require_room(sum(v.column.levels - 1 if v.is_label else 1 for v in self.given), n)
            self.linear = np.vstack([v.line for v in self.given])
            self.terms = self._basis()
        # Combine the terms into orthonormal ones, passing over those that repeat others.
        gram = self.terms @ self.terms.T
        scale = np.sqrt(np.where(gram.diagonal() > 0, gram.diagonal(), np.inf))
        sizes, mixes = np.linalg.eigh(gram / scale / scale[:, None])
        new = sizes > COLLINEAR
        self._mixes = (mixes / scale[:, None])[:, new] / sizes[new] ** 0.5
        self.rank = self._mixes.shape[1]
        if n < (needed := max(2 * self.rank, 10)):
            raise Untestable(f"too few rows for the given variables, which need {needed} or more")

    def coordinates(self, rows: np.ndarray) -> np.ndarray:
        """The fit to each row, in orthonormal coordinates."""
        return rows @ self.terms.T @ self._mixes

    def residuals(self, rows: np.ndarray) -> np.ndarray:
        """What is left of each row after least squares on the basis."""
        return rows - self._fit(self.coordinates(rows))

    def repaired_residuals(self, target: np.ndarray) -> np.ndarray:
        """The residuals of one row, after adding the jumps and bends that it clearly needs."""
        left, added = self.residuals(target), np.empty((0, self.n))
        for _ in range(MOST_REPAIRS if self.numbers else 0):
            terms = np.vstack([*self._jumps(left), *self._bends(target - left)], dtype=float)
            # The squared length of the part of each term that the regression does not yet span.
            whole = np.vecdot(terms, terms)
            spanned = np.hstack([self.coordinates(terms), terms @ added.T])
            new = whole - np.vecdot(spanned, spanned)
            gains = (terms @ left) ** 2 / np.where(new > 1e-6 * whole, new, np.inf)
            if gains.max() <= CLEAR_GAIN * (left @ left) / (self.n - self.rank) + COLLINEAR:
                break
            best, old = terms[gains.argmax()], spanned[gains.argmax()]
            best = best - self._fit(old[: self.rank]) - old[self.rank :] @ added
            added = np.vstack([added, best / np.linalg.norm(best)])
            left = left - (left @ added[-1]) * added[-1]
        return left

    def _fit(self, coordinates: np.ndarray) -> np.ndarray:
        return coordinates @ self._mixes.T @ self.terms

    def _jumps(self, residuals: np.ndarray) -> Iterator[np.ndarray]:
        """A step in each variable, where the running sum of the residuals is furthest from zero."""
        for codes in (v.column.codes for v in self.numbers):
            yield codes > np.abs(np.bincount(codes, residuals).cumsum()).argmax()

    def _bends(self, fit: np.ndarray) -> list[np.ndarray]:
        """Curves in the fit and in its linear part, as a logistic or log-linear model needs."""
        if len(self.given) == 1:
            return []
        f, t = standardised(np.array([fit, fit @ self._plane.T @ self._plane]).T).T
        return [f * f, f * f * f, t * t * t, np.abs(t), np.tanh(t), np.tanh(2.5 * t)]

    @cached_property
    def _plane(self) -> np.ndarray:
        return orthonormal(self.linear.T).T

    def _basis(self) -> np.ndarray:
        """Curves and every product of two variables, then as much more as the rows can afford."""
        n, labels = self.n, [v.line for v in self.given if v.is_label]
        spare = min(n**0.5, MOST_INTERACTIONS)
        # Uncorrelated axes keep apart variables that nearly coincide, such as a start and an end.
        values = np.reshape([v.column.values for v in self.numbers], (-1, n))
        axes = list(orthonormal(values.T).T[:, None])
        products = [*_choices(axes, labels, 1), *_choices(axes, labels, 2)]
        if len(self.given) > 1:
            cubic = _choices(axes, labels, 3, most=spare)
            products += cubic
            ranks = [v.ranks for v in self.numbers]
            for degree in range(2, 2 + int(min(n**0.25, 7))):
                more = _choices(ranks, labels, degree, most=spare, mixed=True)
                products += more
                if (spare := spare - _width(more)) < 0 or not more:
                    break
        knots = _count_knots(n, len(axes) or 1)
        require_room(_width(products) + (knots + 4) * len(axes), n)
        curves = [v.curve(knots) for v in self.numbers]
        blocks = [np.ones((1, n)), *curves, *self._cells()]
        rows = chain(*blocks, (row for factors in products for row in reduce(times, factors)))
        # Filled a row at a time, so that the products are not held twice.
        return np.fromiter(rows, (float, (n,)), sum(map(len, blocks)) + _width(products))

    def _cells(self) -> list[np.ndarray]:
        """An indicator for each combination of the discrete variables, unless there are many."""
        discrete = [v.column for v in self.given if v.column.is_discrete]
        if len(discrete) < 2:
            return []
        cells = discrete[0]
        for column in discrete[1:]:
            cells = Column(cells.codes * column.levels + column.codes, is_factor=True)
        return [cells.indicators()] if cells.levels <= min(self.n / 3, MOST_CELLS) else []


def times(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Each row of a multiplied by each row of b."""
    return (a[:, None] * b).reshape(-1, a.shape[1])


def require_room(terms: int, n: int) -> None:
    """Raise before building more terms than the limits allow."""
    if terms > MOST_TERMS:
        raise Untestable(f"it takes over {MOST_TERMS:,} terms; merge levels or use fewer variables")
    if terms * n > MOST_NUMBERS:
        raise ValueError(
            f"{terms:,} terms for each of {n:,} rows are past gcm's limit of {MOST_NUMBERS:,} "
            "numbers; test a random sample of the rows"
        )


def _count_knots(n: int, curves: int) -> int:
    """How many knots each curve gets: more with more rows, but at most a term for every five."""
    wanted = np.clip(2 * n**0.25, LEAST_KNOTS / curves, MOST_KNOTS)
    return int(max(0, min(wanted, n / (5 * curves) - 3)))


def _choices(
    numbers: list[np.ndarray],
    labels: list[np.ndarray],
    degree: int,
    most: float = np.inf,
    mixed: bool = False,
) -> list[tuple[np.ndarray, ...]]:
    """The factors of every product of this degree, or none if they make over ``most`` terms.

    A number may be repeated. A ``mixed`` product has a number and at least one other variable.
    """
    chosen = []
    for k in range(degree + (not mixed)):
        for some in combinations(labels, k):
            for others in combinations_with_replacement(numbers, degree - k):
                if not mixed or some or others[0] is not others[-1]:
                    chosen.append((*some, *others))
                    if (most := most - _width(chosen[-1:])) < 0:
                        return []
    return chosen


def _width(products: list[tuple[np.ndarray, ...]]) -> int:
    return sum(prod(map(len, factors)) for factors in products)
