"""The default test, which chooses between G² and the generalised covariance measure."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..core.names import Name, Names
from ..core.statement import Statement
from ..frames.samples import Sample, read_sample, refuse_table_of_counts
from .g_squared import DRAWS, Seed, g_test
from .gcm import CovarianceTests
from .significance import Significance


def independence_test(
    data: pd.DataFrame,
    x: Names,
    y: Names,
    given: Names = (),
    *,
    count: Name | None = None,
    rng: np.random.Generator | int | None = 0,
) -> Significance:
    """Test x ⊥ y | given with a test that suits the columns. ``method`` says which.

    If every column holds labels or takes at most five values, that is ``g_squared``, whose random
    tables come from ``rng``. Otherwise it is ``gcm``, which takes one name on each side. ``count``
    names a column of frequencies. Rows that lack any of the columns are left out.

    >>> ci.independence_test(ci.datasets.berkeley(), "admit", "gender", "dept", count="count")
    admit ⊥ gender | dept: p = 0.00135
      G², χ² approximation; G² = 21.74, 6 df, n = 4526
    >>> ci.independence_test(ci.datasets.athletes(), "sport", "Ht", given="sex").method
    'gcm, Ht with sport'
    """
    statement = Statement(x, y, given)
    if count is None:
        refuse_table_of_counts(data, statement.variables)
    return SuitableTests(read_sample(data, statement.variables, count), rng).test(statement)


class SuitableTests:
    """``independence_test`` on one sample, sharing work between statements."""

    def __init__(self, sample: Sample, rng: Seed = 0, draws: int = DRAWS) -> None:
        self._sample, self._rng, self._draws = sample, rng, draws
        self._gcm = CovarianceTests(sample)

    def test(self, statement: Statement) -> Significance:
        """The result of ``independence_test`` for a statement about the sample's columns."""
        columns, counts, n, dropped, *_ = self._sample
        if not all(columns[name].is_discrete for name in statement.variables):
            return self._gcm.test(statement)
        coded = {name: (columns[name].codes, columns[name].levels) for name in statement.variables}
        result = g_test(statement, coded, counts, n, dropped, self._rng, self._draws)
        return replace(result, method=f"G², {result.method}") if result.df else result
