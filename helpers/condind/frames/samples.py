"""Columns of any kind, read once, so that many tests can share them and see the same rows."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..core.names import Name, quoted
from .columns import as_numbers, category_columns, find_columns, find_labels, numbered, usable_rows

FEW = 5  # numbers that take no more values than this can be treated as categories
COUNT_NAMES = {"count", "counts", "freq", "frequency", "n"}
LARGEST_TABLE = 5000  # cells, in a table of counts that only its shape gives away
LEAST_CELLS = 12  # fewer rows than this may all differ by chance


@dataclass(frozen=True, eq=False)
class Column:
    """The values of one variable as floats. Those of a factor only number its labels."""

    values: np.ndarray
    is_factor: bool

    @cached_property
    def codes(self) -> np.ndarray:
        """The place of each value among the distinct ones, in increasing order."""
        return np.unique(self.values, return_inverse=True)[1]

    @cached_property
    def levels(self) -> int:
        """The number of distinct values."""
        return len(np.unique(self.values))

    @property
    def is_discrete(self) -> bool:
        """Are these labels, or numbers that take few values?"""
        return self.is_factor or self.levels <= FEW

    def indicators(self) -> np.ndarray:
        """A row of zeros and ones for each distinct value."""
        return (self.codes == np.arange(self.levels)[:, None]).astype(float)


class Sample(NamedTuple):
    """Complete rows. Row i stands for ``counts[i]`` observations, or for one if that is None."""

    columns: dict[Name, Column]
    counts: np.ndarray | None
    n: int
    dropped: int
    kept: np.ndarray | slice  # picks the complete rows: data.iloc[kept]
    labels: dict[Name, tuple[Any, ...]]  # of each factor, some of which may never occur

    def cases(self, name: Name) -> Column:
        """A column with one row for each observation."""
        column = self.columns[name]
        if self.counts is None:
            return column
        return Column(np.repeat(column.values, self.counts), column.is_factor)


def read_sample(
    data: pd.DataFrame,
    names: Sequence[Name],
    count: Name | None = None,
    numeric: Container[Name] = (),
) -> Sample:
    """Read the rows that have all the named columns. Those in ``numeric`` may not be labels."""
    values, labels, numbers = np.empty((len(names), len(data))), {}, []
    for row, name, series in zip(values, names, find_columns(data, names), strict=True):
        row[:], found = (
            (as_numbers(series), None) if name in numeric else numbered(series, count is not None)
        )
        if found is None:
            numbers.append(series.name)
        else:
            labels[name] = found
    kept = usable_rows(names, values.T)
    values = values[:, kept]
    counts, n, dropped = None, values.shape[1], len(data) - values.shape[1]
    if count is not None:
        cells = data.astype(dict.fromkeys(numbers, "category"))
        *_, counts, n, dropped = category_columns(cells, names, count)
        assert counts is not None
        values, counts = values[:, counts > 0], counts[counts > 0]
    rows = zip(names, np.ascontiguousarray(values), strict=True)
    columns = {name: Column(row, name in labels) for name, row in rows}
    return Sample(columns, counts, n, dropped, kept, labels)


def refuse_table_of_counts(data: pd.DataFrame, named: Sequence[Name] = ()) -> None:
    """Raise if each row seems to be the cell of a table, and a column not ``named`` its count.

    Taken as cases, the cells of any table look independent. The sign is that no two rows agree in
    the columns of categories, although chance would make some agree.
    """
    used, rows = set(find_labels(data, named)), len(data)
    called_counts = {name for name in data if str(name).strip().casefold() in COUNT_NAMES} - used
    if (rows > LARGEST_TABLE and not called_counts) or not data.columns.is_unique:
        return
    # When every column is a variable, floats are taken at their word as measurements.
    suspects = [
        name
        for name, dtype in data.dtypes.items()
        if name not in used
        and dtype.kind in ("iuf" if named or name in called_counts else "iu")
        and _could_be_counts(data[name].to_numpy(float, na_value=np.nan))
    ]
    levels = {name: _distinct(data[name]) for name in data} if suspects else {}
    for name in suspects:
        keys = [key for key, k in levels.items() if key != name and 1 < k <= rows / 2]
        cells = prod(levels[key] for key in keys)
        filled = rows == cells or rows >= max(LEAST_CELLS, 1 + cells // 2)
        crowded = rows <= cells and (filled or (name in called_counts and rows**2 >= 2 * cells))
        if crowded and used <= set(keys) and not data[keys].astype(str).duplicated().any():
            advice = "drop it" if named else "give it another name and .astype(float)"
            raise ValueError(
                f"every cell of {quoted(keys)} that occurs does so exactly once, as in a table of "
                f"counts; name the counts with count={name!r}, or if that column does not count "
                f"the rows, {advice}"
            )


def _could_be_counts(values: np.ndarray) -> bool:
    """Are these whole numbers from 0 up, and neither bits nor the numbers of the rows?"""
    seen = values[np.isfinite(values)]
    whole = (seen >= 0).all() and (seen % 1 == 0).all()
    return bool(whole and (seen > 1).any() and (np.diff(seen) != 1).any())


def _distinct(series: pd.Series) -> int:
    return (series.astype(str) if series.dtype.kind == "O" else series).nunique()
