"""One test, ready to answer many statements on the same rows."""

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil, nan
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from ..core.names import Name, name_order
from ..core.progress import progress
from ..core.statement import Statement
from ..frames.columns import find_columns
from ..frames.samples import Sample, read_sample
from ..testing.fisher_z import fisher_z
from ..testing.g_squared import DRAWS, g_squared, g_test, read_categories
from ..testing.gcm import CovarianceTests, gcm
from ..testing.independence_test import SuitableTests, independence_test
from ..testing.significance import Significance

Test: TypeAlias = Callable[..., Any]

# The smallest Monte Carlo p-value lies this many times below the threshold that it must reach.
HEADROOM = 5


class Tester(NamedTuple):
    """A test's name, its answer to a statement, and its rows: in ``sample`` too, if it is ours."""

    name: str
    test: Callable[[Statement], Significance]
    n: int
    dropped: int
    sample: Sample | None = None

    def answers(self, statements: Sequence[Statement]) -> list[Significance]:
        """The result for each statement. Those with one given set are tested together."""
        given = [sorted(map(name_order, statement.given)) for statement in statements]
        order = sorted(range(len(statements)), key=given.__getitem__)
        results = {place: self.test(statements[place]) for place in progress("Tests", order)}
        return [results[place] for place in range(len(statements))]


def prepare(
    test: Test, data: pd.DataFrame, names: Sequence[Name], count: Name | None, threshold: float
) -> Tester:
    """Read the named columns for ``test``, and keep the rows that have all of them.

    ``threshold`` is the smallest level with which a p-value will be compared.
    """
    if not callable(test):
        raise ValueError(f"test must be a function such as fisher_z or g_squared, not {test!r}")
    function, options = (test.func, test.keywords) if isinstance(test, partial) else (test, {})
    name = getattr(function, "__name__", type(function).__name__)
    if count is not None and function not in (independence_test, g_squared, gcm):
        raise ValueError(f"{name} takes no table of counts; leave out test= to use count={count!r}")
    if function not in (independence_test, g_squared, gcm, fisher_z):
        rows = _select(data, names).dropna()
        dropped = len(data) - len(rows)
        return Tester(name, partial(_ask, test, name, rows, dropped), len(rows), dropped)

    draws = max(options.get("draws", DRAWS), ceil(HEADROOM / threshold) - 1)
    options = options | {"draws": draws}
    ask: Callable[[Statement], Significance]
    sample = read_sample(data, names, count)
    if function is independence_test:
        ask = SuitableTests(sample, **options).test
    elif function is gcm:
        ask = CovarianceTests(sample).test
    elif function is g_squared:
        coded, counts, n, dropped = read_categories(data, names, (), count)
        ask = partial(g_test, coded=coded, counts=counts, n=n, dropped=dropped, **options)
    else:
        ask = partial(_ask, test, name, _select(data, names).iloc[sample.kept], sample.dropped)
    return Tester(name, ask, sample.n, sample.dropped, sample)


def _select(data: pd.DataFrame, names: Sequence[Name]) -> pd.DataFrame:
    return pd.concat(find_columns(data, names), axis=1, keys=list(names))


def _ask(test: Test, name: str, rows: pd.DataFrame, dropped: int, s: Statement) -> Significance:
    """Call a test as a user would, and accept a p-value or anything with a ``pvalue``."""
    result = test(rows, s.x[0], s.y[0], s.given)
    pvalue = getattr(result, "pvalue", result)
    if isinstance(pvalue, bool) or not (isinstance(pvalue, Real) and 0 <= float(pvalue) <= 1):
        raise ValueError(
            f"the test {name} gave {pvalue!r} for {s}; it must return a p-value from 0 to 1, or a "
            "result with .pvalue, and with .df = 0 if it cannot test the statement"
        )
    statistic, df = getattr(result, "statistic", nan), getattr(result, "df", nan)
    method = getattr(result, "method", name)
    return Significance(s, statistic, df, float(pvalue), method, len(rows), dropped)
