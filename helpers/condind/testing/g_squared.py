"""The likelihood-ratio test of conditional independence in a contingency table."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy.special import chdtrc, xlogy

from ..core.arguments import require_whole
from ..core.names import Name, Names, name_order
from ..core.statement import Statement
from ..frames.columns import category_columns, find_columns, is_factor
from ..frames.samples import refuse_table_of_counts
from .monte_carlo import monte_carlo_pvalue
from .significance import Significance, untested

Seed: TypeAlias = np.random.Generator | int | None
Coded: TypeAlias = tuple[np.ndarray, int]  # a code for each row, and the number of codes

DRAWS = 1999
MOST_VALUES = 20  # of a numeric column that is taken for categories
MOST_CELLS = 20_000_000
LEAST_EXPECTED = 5
LARGEST_BIAS = 0.02  # of G², in standard deviations of χ²


def g_squared(
    data: pd.DataFrame,
    x: Names,
    y: Names,
    given: Names = (),
    *,
    count: Name | None = None,
    rng: np.random.Generator | int | None = 0,
    draws: int = DRAWS,
) -> Significance:
    """Test x ⊥ y | given in categorical data. Each of the three is one name or several.

    Each value of the given columns is a stratum with its own x-by-y table, and
    G² = 2 Σ observed · log(observed / expected) over all their cells. This is 2n times the
    conditional mutual information of the sample. The degrees of freedom count only the rows and
    columns seen in each stratum. ``count`` names a column of frequencies.

    The p-value comes from χ² if every expected count is at least 5 and the bias of G², summed over
    strata, is at most 0.02 of its standard deviation. Otherwise χ² would reject too often, and G²
    is compared with random tables that have the same margins, as if y were shuffled within each
    stratum. That test holds its level at any sample size. It uses up to ``draws`` tables, stops
    early once the p-value is clearly large, and never reports less than 1 / (draws + 1).

    The default seed makes the same data give the same answer. The level is exact on average over
    seeds, so a simulation should pass a fresh ``rng`` to each test, or one generator to them all.

    Numbers that take over 20 values are measurements, and are refused; a given column may take up
    to √n. So are tables of over 20,000,000 cells, and sparse ones with over 10,000,000
    observations in a stratum.

    >>> ci.g_squared(ci.datasets.berkeley(), "admit", "gender", given="dept", count="count")
    admit ⊥ gender | dept: p = 0.00135
      χ² approximation; G² = 21.74, 6 df, n = 4526
    """
    statement = Statement(x, y, given)
    if count is None:
        refuse_table_of_counts(data, statement.variables)
    read = read_categories(data, statement.x + statement.y, statement.given, count)
    return g_test(statement, *read, rng, draws)


def read_categories(
    data: pd.DataFrame, sides: Sequence[Name], given: Sequence[Name], count: Name | None
) -> tuple[dict[Name, Coded], np.ndarray | None, int, int]:
    """The coded columns, their counts, and the numbers of observations kept and dropped."""
    names = [*sides, *given]
    codes, levels, counts, n, dropped = category_columns(data, names, count)
    for name, values in zip(names, levels, strict=True):
        many = len(values) > max(MOST_VALUES, n**0.5 * (name in given))
        if many and not is_factor(*find_columns(data, [name])):
            raise ValueError(
                f"column {name!r} takes {len(values):,} values, so it seems to hold measurements; "
                "use independence_test, or .astype('category') if they are codes"
            )
    coded = zip(codes, map(len, levels), strict=True)
    return dict(zip(names, coded, strict=True)), counts, n, dropped


def g_test(
    statement: Statement,
    coded: Mapping[Name, Coded],
    counts: np.ndarray | None,
    n: int,
    dropped: int,
    rng: Seed = 0,
    draws: int = DRAWS,
) -> Significance:
    """``g_squared`` on columns that have been read already."""
    require_whole(draws, "draws", 1)
    # In a fixed order, so that a statement gets the same random tables however it is written.
    sides = sorted([statement.x, statement.y], key=lambda side: min(map(name_order, side)))
    parts = [[coded[name] for name in part] for part in (statement.given, *sides)]
    tables = _tabulate(parts, counts)

    rows, cols = tables.sum(axis=2), tables.sum(axis=1)
    freedom = ((rows > 0).sum(axis=1) - 1).clip(0) * ((cols > 0).sum(axis=1) - 1)
    df = int(freedom.sum())
    if df == 0:
        return untested(statement, "no stratum has variation on both sides", n, dropped)

    tables, rows, cols = tables[freedom > 0], rows[freedom > 0], cols[freedom > 0]
    expected = rows[:, :, None] * (cols / cols.sum(axis=1, keepdims=True))[:, None, :]
    seen = tables > 0
    statistic = max(0.0, 2 * float(xlogy(tables[seen], tables[seen] / expected[seen]).sum()))
    if (
        expected[expected > 0].min() >= LEAST_EXPECTED
        and _bias(rows, cols) <= LARGEST_BIAS * (2 * df) ** 0.5
    ):
        pvalue, method = float(chdtrc(df, statistic)), "χ² approximation"
    else:
        pvalue, used = monte_carlo_pvalue(tables, df, draws, np.random.default_rng(rng))
        method = f"Monte Carlo, {used} tables"
    return Significance(statement, statistic, df, pvalue, method, n, dropped, symbol="G²")


def _bias(rows: np.ndarray, cols: np.ndarray) -> float:
    """How far the mean of G² lies above its degrees of freedom, to first order in 1/n.

    It is small in each stratum, but it adds up faster than the spread of G² does.
    """
    n = rows.sum(axis=1)
    by_row, by_col = (n * (1 / np.where(m > 0, m, np.inf)).sum(axis=1) - 1 for m in (rows, cols))
    return float((by_row * by_col / (6 * n)).sum())


def _tabulate(parts: Sequence[Sequence[Coded]], counts: np.ndarray | None) -> np.ndarray:
    """Count into an array indexed by stratum, x and y, from the columns of those three parts."""
    n_rows = len(parts[1][0][0])
    axes = [_combine(part, n_rows, renumber_above=n_rows) for part in parts]
    strata, n_xs, n_ys = shape = [size for _, size in axes]
    if strata * n_xs * n_ys > MOST_CELLS:
        raise ValueError(
            f"{strata:,} tables of {n_xs:,} × {n_ys:,} exceed the limit of {MOST_CELLS:,} cells; "
            "merge levels or use fewer variables"
        )
    cell, size = _combine(axes, n_rows, renumber_above=MOST_CELLS)
    tables = np.zeros(size, np.int64)
    np.add.at(tables, cell, 1 if counts is None else counts)
    return tables.reshape(shape)


def _combine(variables: Sequence[Coded], n_rows: int, renumber_above: int) -> Coded:
    """Read several codes as the digits of one, skipping unseen values if there are too many."""
    code: np.ndarray = np.broadcast_to(np.int8(0), n_rows)
    size = 1
    for digit, base in variables:
        narrowest = np.min_scalar_type(-size * base - 1)  # narrow integers are quicker to count
        if size == 1:
            code = digit
        else:
            code = np.multiply(code, base, dtype=narrowest)
            code += digit
        size *= base
        if size > renumber_above:
            seen, code = np.unique(code, return_inverse=True)
            size = len(seen)
    return code, size
