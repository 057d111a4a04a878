"""The linear algebra of a Gaussian: regress some coordinates on others, exactly or in floats."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..core.arithmetic import as_floats, is_exact
from ..core.names import Name
from . import exact

# Tolerances for floats. Each is relative to the variances, so that no answer depends on units.
ROUNDING = 1e-13
NEGLIGIBLE_CORRELATION = 1e-10
INPUT_ERROR = 1e-9


class Prediction(NamedTuple):
    """The best linear prediction of some coordinates from others, and what it leaves."""

    slopes: np.ndarray  # a row for each response, a column for each predictor
    residual: "Covariance"
    redundant: list[int]  # predictors that the others determine; their slopes are zero


@dataclass(frozen=True, eq=False)
class Covariance:
    """A covariance matrix, exact or of floats. Both kinds report a zero as a true zero.

    Rounding may have moved entry (i, j) by ``error[i] * error[j]``. Part of that is a coordinate's
    ``own``, and the rest was ``carried`` in by its slopes, with a column for each past predictor.
    A matrix found by inversion also inherits an error, of ``inherited[i]`` times variance i.
    """

    matrix: np.ndarray
    own: np.ndarray
    carried: np.ndarray
    inherited: np.ndarray

    @classmethod
    def of(cls, matrix: np.ndarray, rounding: float = ROUNDING) -> "Covariance":
        """Wrap a matrix that is known to be a covariance."""
        none = np.zeros(len(matrix))
        own = none if is_exact(matrix) else np.sqrt(rounding * np.abs(matrix.diagonal()))
        return cls(matrix, own, np.zeros((len(matrix), 0)), none)

    @cached_property
    def error(self) -> np.ndarray:
        """The rounding error of each coordinate, on the scale of its standard deviation."""
        return np.sqrt(self.own**2 + np.vecdot(self.carried, self.carried))

    def regress(self, D: list[int], C: list[int]) -> Prediction:
        """Predict the coordinates D from C. What is left is the Schur complement of Σ_CC."""
        if is_exact(self.matrix):
            exact.require_affordable(len(C) * len(D) ** 2)
        cov_CD = self._block(C, D)
        solution, redundant = self._solve(C, cov_CD)
        slopes = solution.T  # Σ_DC Σ_CC⁻¹
        schur_complement = self._block(D, D) - slopes @ cov_CD
        if is_exact(self.matrix):
            return Prediction(
                slopes, Covariance.of(exact.lowest_terms(schur_complement)), redundant
            )
        # The formula ends here, and the rest tracks rounding error. Large slopes magnify it, as
        # when two predictors nearly coincide. Errors are regressed like the variables, so
        # conditioning in steps ends where one step would.
        carried = np.hstack([self.carried[D] - slopes @ self.carried[C], slopes * self.own[C]])
        residual = Covariance(schur_complement, self.own[D], carried, self.inherited[D])
        return Prediction(slopes, residual._denoised(), redundant)

    def inverse(self, names: Sequence[Name], consequence: str) -> "Covariance":
        """Invert the matrix, or raise and name a variable that the others determine."""
        identity = np.eye(len(names), dtype=int)
        inverse, redundant = self._solve(list(range(len(names))), identity)
        if redundant:
            raise ValueError(
                f"{consequence}: the row of {names[redundant[-1]]!r} is zero "
                "or a linear combination of the others"
            )
        if is_exact(inverse):
            return Covariance.of(exact.lowest_terms(inverse))
        inherited = np.linalg.norm(inverse / inverse.diagonal()[:, None] * self.error, axis=1)
        return replace(Covariance.of(inverse), inherited=inherited)._denoised()

    def part(self, kept: list[int]) -> "Covariance":
        """The covariance of some of the coordinates."""
        errors = self.own[kept], self.carried[kept], self.inherited[kept]
        return Covariance(self._block(kept, kept), *errors)

    def cleaned(self) -> np.ndarray:
        """The matrix without its negligible correlations. Do this last: it shifts later results."""
        if is_exact(self.matrix):
            return self.matrix
        variances = self.matrix.diagonal()
        floor = np.sqrt(NEGLIGIBLE_CORRELATION * variances) + self.inherited * variances
        negligible = np.abs(self.matrix) <= np.outer(floor, floor)
        np.fill_diagonal(negligible, False)
        return np.where(negligible, 0, self.matrix)

    def in_floats(self) -> "Covariance":
        """Give up exactness."""
        return Covariance.of(as_floats(self.matrix)) if is_exact(self.matrix) else self

    def root(self) -> np.ndarray:
        """A matrix R with RᵀR equal to a covariance of floats, even a singular one."""
        values, vectors = np.linalg.eigh(_in_units(self.matrix, self.error))
        # The symmetric root is unique, so a seed gives the same sample on every machine.
        root = vectors * np.sqrt(np.where(values > 1, values, 0)) @ vectors.T
        return root * np.where(self.matrix.diagonal(), self.error, 0)

    def _denoised(self) -> "Covariance":
        """Restore the symmetry, and set to zero whatever rounding alone could have left."""
        cov, error = (self.matrix + self.matrix.T) / 2, self.error
        determined = cov.diagonal() <= error**2
        cov[determined] = cov[:, determined] = cov[np.abs(cov) <= np.outer(error, error)] = 0
        return replace(self, matrix=cov)

    def _block(self, rows: list[int], columns: list[int]) -> np.ndarray:
        return self.matrix.take(rows, axis=0).take(columns, axis=1)

    def _solve(self, C: list[int], right: np.ndarray) -> tuple[np.ndarray, list[int]]:
        """Return Σ_CC⁻¹ times ``right``, passing over the redundant members of C, and list them."""
        if is_exact(self.matrix):
            solution, redundant = exact.solve(self._block(C, C), right)
        else:
            solution, redundant = _solve_floats(self._block(C, C), right, self.error[C])
        return solution, [C[i] for i in redundant]


def as_covariance(matrix: np.ndarray, names: Sequence[Name], what: str, dtype: Any) -> Covariance:
    """Wrap an array from ``as_numbers``, and raise unless it is a possible covariance.

    ``dtype`` is the type of float in which the entries came, and sets the tolerances.
    """
    rounding = max(ROUNDING, 4 * float(np.finfo(dtype).eps))
    if matrix.shape != (len(names), len(names)):
        raise ValueError(f"{what} must be {len(names)} × {len(names)}, not of shape {matrix.shape}")
    if is_exact(matrix):
        if len(names) > exact.MOST_VARIABLES:
            raise ValueError(f"{what} has over {exact.MOST_VARIABLES} exact rows; use floats")
        asymmetric = exact.lowest_terms(matrix - matrix.T) != 0
    else:
        slack = Covariance.of(matrix, INPUT_ERROR + rounding * np.sqrt(len(names))).error
        asymmetric = np.abs(matrix - matrix.T) > np.outer(slack, slack)
    for i, j in np.argwhere(asymmetric):
        raise ValueError(
            f"{what} is not symmetric: it has {matrix[i, j]} at {names[i], names[j]} "
            f"but {matrix[j, i]} at {names[j], names[i]}"
        )
    position = exact.indefinite_at(matrix) if is_exact(matrix) else _indefinite_at(matrix, slack)
    if position is not None:
        raise ValueError(
            f"{what} is not positive semidefinite: the row of {names[position]!r} "
            "would give some combination of the variables a negative variance"
        )
    return Covariance.of(matrix if is_exact(matrix) else matrix / 2 + matrix.T / 2, rounding)


def coarsest_float(*matrices: Any) -> np.dtype:
    """The narrowest type of float among these matrices, or else float64."""
    dtypes = [np.asarray(matrix).dtype for matrix in (0.0, *matrices)]
    return min(dtype for dtype in dtypes if dtype.kind == "f")


def correlations(cov: np.ndarray) -> np.ndarray:
    """Scale a covariance of floats, none of whose variances is zero, to unit variances."""
    result = np.clip(_in_units(cov, np.sqrt(cov.diagonal())), -1, 1)
    np.fill_diagonal(result, 1)
    return result


def _solve_floats(
    cov: np.ndarray, right: np.ndarray, error: np.ndarray
) -> tuple[np.ndarray, list[int]]:
    used, solution = _informative(_in_units(cov, error)), np.zeros(right.shape)
    # Elimination needs like units, and scaling by powers of two costs no digits.
    _, exponents = np.frexp(error[used])
    units = 2.0**exponents
    scaled = np.linalg.solve(_in_units(cov[used][:, used], units), right[used] / units[:, None])
    solution[used] = scaled / units[:, None]
    return solution, np.delete(np.arange(len(cov)), used).tolist()


def _informative(cov: np.ndarray) -> Any:
    """Pivoted Cholesky: pick the variable with most variance left, while that exceeds 1.

    ``cov`` is in units of its own rounding error, so a variance under 1 may be none at all.
    """
    if _is_definite(cov - np.eye(len(cov))):
        return slice(None)
    used: list[int] = []
    left, factor = cov.diagonal().copy(), np.zeros(cov.shape)
    while left[best := int(left.argmax())] > 1:
        k = len(used)
        factor[k] = (cov[best] - factor[:k, best] @ factor[:k]) / np.sqrt(left[best])
        left -= factor[k] ** 2
        used.append(best)
    return used


def _indefinite_at(cov: np.ndarray, slack: np.ndarray) -> int | None:
    """The first coordinate that is left with an impossible variance, given those before it."""
    for constant_yet_covaries in np.flatnonzero((slack == 0) & cov.any(axis=1)):
        return int(constant_yet_covaries)
    padded = _in_units(cov, slack) + np.eye(len(cov))
    if _is_definite(padded):
        return None
    return bisect(range(len(cov)), False, key=lambda i: not _is_definite(padded[: i + 1, : i + 1]))


def _is_definite(matrix: np.ndarray) -> bool:
    try:
        np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return False
    return True


def _in_units(cov: np.ndarray, units: np.ndarray) -> np.ndarray:
    units = np.where(units > 0, units, 1)
    return cov / units / units[:, None]
