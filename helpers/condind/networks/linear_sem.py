"""From a DAG with weights on its arrows to a Gaussian."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..core.arguments import require_type
from ..core.arithmetic import as_numbers, is_exact, is_negative
from ..core.names import quoted, require_each
from ..gaussians.gaussian import Gaussian
from ..graphs.dag import DAG

LEAST_NOISE = 1e-10
ROUNDING = 1e-14


def linear_sem(dag: DAG, weights: Any, *, noise: Any = 1) -> Gaussian:
    """The Gaussian in which each variable is a weighted sum of its parents, plus its own noise.

    ``weights`` is ``{(parent, child): weight}`` for every edge, and ``noise`` is
    ``{name: variance}`` for every variable. Either may be one number for all. The noises are
    independent with mean zero. Weights may be symbols, which shows how paths can cancel:

    >>> dag = ci.DAG("X -> Y -> W; X -> W")
    >>> ci.linear_sem(dag, {("X", "Y"): "a", ("Y", "W"): "b", ("X", "W"): "c"}).cov.loc["X", "W"]
    a*b + c
    """
    require_type(dag, DAG, "a DAG")
    names = dag.variables
    edges = [(parent, child) for child in dag.order for parent in dag.parents(child)]
    weights, noise = _for_each(edges, weights), _for_each(names, noise)
    if strays := weights.keys() - set(edges):
        raise ValueError(f"the graph has no edge {quoted(sorted(strays, key=repr))}")
    if missing := [edge for edge in edges if edge not in weights]:
        raise ValueError(f"no weight is given for the edge {quoted(missing)}")
    require_each(names, noise, "noise variance")
    numbers = as_numbers([*(noise[name] for name in names), *(weights[edge] for edge in edges)])
    if numbers.ndim != 1:
        raise ValueError("weights and noise are each a dictionary of numbers, or one number")
    variances, slopes = np.split(numbers, [len(names)])
    for name, variance in zip(names, variances, strict=True):
        if is_negative(variance):
            raise ValueError(f"the noise of {name!r} has the negative variance {variance}")

    # Row i writes variable i as a combination of the noises.
    loadings = np.eye(len(names), dtype=numbers.dtype)
    row = dict(zip(names, loadings, strict=True))
    for (parent, child), slope in zip(edges, slopes, strict=True):
        effect = row[parent] * slope
        row[child] += effect
        if not is_exact(numbers):
            # Paths that cancel leave rounding error, which would pass for a small real effect.
            row[child][abs(row[child]) < ROUNDING * abs(effect)] = 0
    cov = (loadings * variances) @ loadings.T
    for name, own, total in zip(names, variances, cov.diagonal(), strict=True):
        if not is_exact(numbers) and 0 < own < LEAST_NOISE * total:
            raise ValueError(
                f"the noise of {name!r} is under {LEAST_NOISE:g} of its variance, and rounding "
                "would lose it; give exact weights, such as integers or '1/2'"
            )
    return Gaussian(names, cov)


def _for_each(keys: Iterable[Any], numbers: Any) -> dict[Any, Any]:
    """Read a dictionary or a Series by its labels, or else repeat one number."""
    return dict(numbers.items()) if hasattr(numbers, "items") else dict.fromkeys(keys, numbers)
