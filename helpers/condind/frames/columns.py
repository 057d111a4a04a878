"""The one door for data: columns of a DataFrame become checked arrays, or a clear error.

The dtype says what a column is. Numeric dtypes are numbers, and so is a column of Python numbers.
Text, booleans and categoricals are labels. Text is never turned into numbers.
"""

import re
from collections.abc import Iterable, Sequence
from datetime import date, time, timedelta
from math import isfinite, isnan
from numbers import Number
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..core.names import Name, as_names, quoted, require_distinct, require_known
from ..core.typed import TOTALS
from .labels import require_repeats, tidy_labels

LONGEST_WHOLE = 2**53  # Beyond this, floats skip some whole numbers.


class NumericColumns(NamedTuple):
    """The ``n`` complete rows as an n × p matrix of floats, and how many rows were dropped.

    ``values`` may share memory with the data. Do not write to it.
    """

    values: np.ndarray
    n: int
    dropped: int
    kept: np.ndarray | slice  # picks the complete rows: data.iloc[kept]


class CategoryColumns(NamedTuple):
    """Complete rows as codes: row i of column j holds ``levels[j][codes[j][i]]``.

    Row i stands for ``counts[i]`` observations, or for one if ``counts`` is None. ``n`` and
    ``dropped`` count observations. A level may be listed and never occur.
    """

    codes: tuple[np.ndarray, ...]
    levels: tuple[tuple[Any, ...], ...]
    counts: np.ndarray | None
    n: int
    dropped: int


def is_factor(series: pd.Series) -> bool:
    """Does this column hold labels rather than numbers?

    >>> is_factor(pd.Series(["01", "02"])), is_factor(pd.Series([1, None], dtype=object))
    (True, False)
    """
    if isinstance(series.dtype, pd.CategoricalDtype | pd.StringDtype):
        return True
    if series.dtype.kind in "biuf":
        return series.dtype.kind == "b"
    values = series.dropna()
    if len(values) and isinstance(values.iloc[0], date | time | timedelta | complex):
        raise ValueError(
            f"column {series.name!r} holds {values.iloc[0]}, which is neither a real number nor a "
            "label; convert it, as (t - t.min()) / pandas.Timedelta(days=1) does for dates, or "
            "use .astype('category')"
        )
    return not all(isinstance(value, Number) and type(value) is not bool for value in values)


def as_numbers(series: pd.Series) -> np.ndarray:
    """One column as numbers, with NaN in the gaps and booleans as 0 and 1. Do not write to it."""
    values = series.values
    kind = values.dtype.kind if isinstance(values, np.ndarray) else "O"
    if kind in "bf" or (kind in "iu" and np.abs(values).max() <= LONGEST_WHOLE):
        return values
    if is_factor(series) and series.notna().any():
        if isinstance(series.dtype, pd.CategoricalDtype):
            raise ValueError(
                f"column {series.name!r} is categorical, but numbers are needed here; "
                "if its levels are numbers, use .astype(float)"
            )
        if words := [word for word in _labels(series)[1].dropna() if word not in (True, False)]:
            raise ValueError(
                f"column {series.name!r} holds {words[0]!r}, which is text, but numbers are needed "
                "here; remove any units and use pandas.to_numeric, or if these are labels, use a "
                "method that takes them, such as independence_test"
            )
    floats = series.to_numpy(float, na_value=np.nan)
    if (np.abs(floats) >= LONGEST_WHOLE).any() and pd.Series(floats).nunique() < series.nunique():
        raise ValueError(
            f"column {series.name!r} holds numbers too long for a float to tell apart; use "
            ".astype('category') if they are codes, and otherwise subtract the smallest"
        )
    return floats


def as_categories(series: pd.Series, counted: bool = False) -> tuple[np.ndarray, tuple[Any, ...]]:
    """One column as codes (−1 in the gaps) and sorted levels. A categorical is taken as meant.

    Text must repeat, unless the rows are ``counted``: the cells of a table, and not cases.

    >>> codes, levels = as_categories(pd.Series(["v ", "", "u"]))
    >>> codes.tolist(), levels
    ([1, -1, 0], ('u', 'v'))
    """
    if isinstance(series.dtype, pd.CategoricalDtype):
        return series.array.codes, tuple(series.dtype.categories.tolist())
    if is_factor(series):
        codes, labels = _labels(series)
        if not counted:
            require_repeats(series.name, labels.dropna(), (codes >= 0).sum())
        ranks, distinct = pd.factorize(labels, sort=True)
        return np.append(ranks, -1)[codes], tuple(distinct)
    # Arrow counts NaN as a value, where NumPy counts it as a gap.
    numbers = as_numbers(series) if series.dtype.kind == "f" else series
    codes, distinct = pd.factorize(numbers, sort=True)
    for level in distinct.tolist():
        if not isfinite(level):
            raise ValueError(f"column {series.name!r} holds an infinite value")
        if level != int(level):
            raise ValueError(
                f"column {series.name!r} holds measurements such as {level!r}, not categories: "
                "bin it (pandas.qcut), or make it categorical (.astype('category'))"
            )
        if isinstance(level, float) and abs(level) >= LONGEST_WHOLE:
            raise ValueError(
                f"column {series.name!r} holds codes too long for a float to tell apart; "
                "read it with dtype='category'"
            )
    return codes, tuple(map(int, distinct))


def numbered(series: pd.Series, counted: bool = False) -> tuple[np.ndarray, tuple[Any, ...] | None]:
    """Any column as numbers, with NaN in the gaps, and the labels that they stand for, if any."""
    if not is_factor(series):
        return as_numbers(series), None
    codes, labels = as_categories(series, counted)
    return np.where(codes < 0, np.nan, codes), labels


def numeric_columns(data: pd.DataFrame, names: Sequence[Name]) -> NumericColumns:
    """Read the named columns as floats, leaving out rows in which any of them is missing."""
    values = as_matrix(data, names)
    kept = usable_rows(names, values)
    if not isinstance(kept, slice):
        values = values.T.compress(kept, axis=1).T  # each column stays contiguous
    return NumericColumns(values, len(values), len(data) - len(values), kept)


def as_matrix(data: pd.DataFrame, names: Sequence[Name]) -> np.ndarray:
    """The named columns as floats, with NaN in the gaps. Do not write to it."""
    labels = find_labels(data, names)
    if len(labels) < len(data.columns) or set(data.dtypes.tolist()) != {np.dtype(float)}:
        return np.array([as_numbers(data[label]) for label in labels], dtype=float).T
    # A whole table of floats needs no conversion, and pandas can often lend it without a copy.
    whole, positions = data.to_numpy(), list(map(data.columns.get_loc, labels))
    return whole if positions == sorted(positions) else whole.T[positions].T


def usable_rows(names: Sequence[Name], *matrices: np.ndarray) -> np.ndarray | slice:
    """Pick the complete rows of matrices that stand side by side. Refuse infinity and totals."""
    columns = [column for matrix in matrices for column in matrix.T]
    kept: np.ndarray | slice = slice(None)
    last = len(columns[0]) - 1
    # A sum is finite only if every term is, and it takes no memory.
    if not all(isfinite(np.einsum("ij->", matrix)) for matrix in matrices):
        refuse_infinity(names, columns)
        kept = _complete_rows(names, np.vstack([np.isnan(matrix.T) for matrix in matrices]))
        last = np.flatnonzero(kept)[-1]
    # A spreadsheet's row of totals is an outlier that would make everything look dependent.
    if _is_total(columns, last):
        raise ValueError(
            f"in {quoted(names)} the last row is the sum of the others; remove the row of totals"
        )
    return kept


def refuse_infinity(names: Sequence[Name], columns: Iterable[np.ndarray]) -> None:
    """Raise if a column holds an infinite value."""
    if infinite := [n for n, c in zip(names, columns, strict=True) if np.isinf(c).any()]:
        raise ValueError(f"column {quoted(infinite)} holds an infinite value")


def category_columns(
    data: pd.DataFrame, names: Sequence[Name], count: Name | None = None
) -> CategoryColumns:
    """Read the named columns as categories. ``count`` names a column of frequencies."""
    columns = find_columns(data, [*names] if count is None else [*names, count])
    read = [as_categories(column, count is not None) for column in columns[: len(names)]]
    codes, levels = zip(*read, strict=True)
    kept: np.ndarray | slice = slice(None)
    if any(code.min() < 0 for code in codes):
        kept = _complete_rows(names, np.array(codes) < 0)
        codes = tuple(code[kept] for code in codes)
    if count is None:
        return CategoryColumns(codes, levels, None, len(codes[0]), len(data) - len(codes[0]))
    counts = _as_counts(columns[-1], kept)
    total, counts = int(counts.sum()), counts[kept]
    n = int(counts.sum())
    if n == 0:
        raise ValueError(f"every count in column {count!r} is zero")
    for name, code, labels in zip(names, codes, levels, strict=True):
        for i, label in enumerate(labels):
            margin = str(label).casefold() in TOTALS or label == "All"  # as pandas.crosstab has it
            if margin and len(labels) > 2 and 2 * counts[code == i].sum() == n:
                raise ValueError(
                    f"in column {name!r}, {label!r} sums the rest; remove the rows of totals, "
                    "or rename the label if it is a category like the others"
                )
    return CategoryColumns(codes, levels, counts, n, total - n)


def column_names(data: pd.DataFrame, count: Name | None = None) -> tuple[Name, ...]:
    """The name of every variable, for a method that uses them all: each column except ``count``."""
    _require_table(data)
    names = []
    for position, name in enumerate(as_names(map(_stripped, data.columns))):
        if not _is_unnamed(name):
            names.append(name)
        elif data.iloc[:, position].notna().any():
            advice = "if it numbers the rows, read the file with index_col=0"
            raise ValueError(f"column {name!r} has no name; {_reading_hint(data) or advice}")
    if len(names) == 1 and (hint := _reading_hint(data)):
        raise ValueError(f"the only column is {names[0]!r}; {hint}")
    return tuple(name for name in names if name != _stripped(count))


def find_columns(data: pd.DataFrame, names: Sequence[Name]) -> list[pd.Series]:
    """Look up columns by name, overlooking spaces around the names."""
    return [data[label] for label in find_labels(data, names)]


def find_labels(data: pd.DataFrame, names: Sequence[Name]) -> list[Any]:
    """The labels that these names have in the data, which may have spaces around them."""
    _require_table(data)
    wanted = [_stripped(name) for name in names]
    require_distinct(wanted)
    labels: dict[Any, list[Any]] = {}
    for label in data.columns.tolist():
        labels.setdefault(_stripped(label), []).append(label)
    try:
        require_known(wanted, labels)
    except ValueError as error:
        hint = _reading_hint(data)
        raise ValueError(f"{error}; {hint}" if hint else str(error)) from None
    for name in wanted:
        if len(labels[name]) > 1:
            raise ValueError(f"more than one column is named {name!r}; rename or drop one")
    return [labels[name][0] for name in wanted]


def require_rows(n: int, needed: int, method: str) -> None:
    """Raise if there are fewer complete rows than a method needs."""
    if n < needed:
        raise ValueError(f"{method} needs at least {needed} complete rows, but there are {n}")


def rows_used(n: int, dropped: int) -> str:
    """The phrase with which every result reports its sample.

    >>> rows_used(86, 2)
    'n = 86 (2 incomplete rows dropped)'
    """
    rows = "row" if dropped == 1 else "rows"
    return f"n = {n} ({dropped} incomplete {rows} dropped)" if dropped else f"n = {n}"


def _require_table(data: Any) -> None:
    if not isinstance(data, pd.DataFrame):
        kind = f"{type(data).__module__.partition('.')[0]}.{type(data).__name__}"
        advice = ".to_pandas()" if hasattr(data, "to_pandas") else "pandas.DataFrame(data)"
        raise ValueError(
            f"the data must be a pandas DataFrame, not {kind.removeprefix('builtins.')}; "
            f"convert them with {advice}"
        )
    if len(data) == 0:
        raise ValueError("the data have no rows")
    # When rows end in a comma and the header does not, pandas shifts every name one place.
    has_row_numbers = data.index.dtype.kind == "i" and data.index.is_unique
    suspect = not has_row_numbers and data.index.name is None and data.shape[1] > 1
    if suspect and not _is_unnamed(data.columns[-1]) and data.iloc[:, -1].isna().all():
        raise ValueError(
            f"the last column, {data.columns[-1]!r}, is empty; if the rows end in a comma, "
            "read the file with index_col=False, and otherwise drop that column"
        )


def _stripped(value: Any) -> Any:
    return value.strip() if isinstance(value, str) else value


def _is_unnamed(name: Any) -> bool:
    return name == "" or str(name).startswith("Unnamed: ")


def _reading_hint(data: pd.DataFrame) -> str:
    """Advice on reading the file again, if the header shows that it was misread."""
    header = [str(label) for label in data.columns]
    if separator := re.search(r"[;\t|]", "".join(header)):
        return f"the header was not split, so read the file with sep={separator.group()!r}"
    unnamed = sum(map(_is_unnamed, header[1:]))
    if 2 * unnamed >= len(header) or data.index.nlevels > len(header):
        return "if a title stands above the header, read the file with skiprows="
    return ""


def _labels(series: pd.Series) -> tuple[np.ndarray, pd.Series]:
    """Codes into the distinct values of a column of labels, and those values, checked."""
    try:
        codes, distinct = pd.factorize(series)
    except (TypeError, NotImplementedError):
        raise ValueError(f"column {series.name!r} holds lists or the like, not values") from None
    # Values are listed as they first appear, so a row of totals brings the last of them.
    ends_in_total = len(distinct) and str(distinct[-1]).strip().casefold() in TOTALS
    if ends_in_total and codes[codes >= 0].argmax() == np.count_nonzero(codes >= 0) - 1:
        raise ValueError(
            f"column {series.name!r} ends in {distinct[-1]!r}; remove the row of totals, "
            "or use .astype('category') if that is a label like the others"
        )
    return codes, tidy_labels(series.name, distinct.tolist())


def _as_counts(series: pd.Series, needed: np.ndarray | slice) -> np.ndarray:
    """Frequencies as integers. Only a row that is not needed may lack one."""
    counts = as_numbers(series).astype(float)
    if np.isnan(counts[needed]).any():
        raise ValueError(
            f"column {series.name!r} has a blank count; fill it in, or use .fillna(0) on that "
            "column if a blank means that there were none"
        )
    counts[np.isnan(counts)] = 0
    wrong = (counts < 0) | (counts > LONGEST_WHOLE) | (counts != np.floor(counts))
    if wrong.any():
        raise ValueError(
            f"column {series.name!r} holds {counts[wrong][0]:g}, "
            "but a count is a whole number from 0 to 2**53"
        )
    return counts.astype(np.int64)


def _complete_rows(names: Sequence[Name], missing: np.ndarray) -> np.ndarray:
    kept = np.logical_not(missing.any(axis=0))
    if not kept.any():
        empty = [name for name, gaps in zip(names, missing, strict=True) if gaps.all()]
        raise ValueError(
            f"column {quoted(empty)} is empty" if empty else f"no row has all of {quoted(names)}"
        )
    return kept


def _is_total(columns: list[np.ndarray], row: int) -> bool:
    """Is this row the sum of those above it? A column with gaps may fall short of its total."""
    matched = False
    for column in columns:
        total, above = column[row], column[:row]
        if isnan(summed := above.sum()):
            above = above[~np.isnan(above)]
            summed = above.sum()
        # Among few values, or values that cancel, one can be the sum of the rest by chance.
        if abs(total - summed) < 1e-4 * abs(total) and np.count_nonzero(above) >= 5:
            matched |= abs(total) > np.abs(above).max()
        elif len(above) == row or (total < summed and (above >= 0).all()):
            return False
    return matched
