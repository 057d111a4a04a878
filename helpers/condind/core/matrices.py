"""Matrices whose rows and columns have names: reading them by label, and showing them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

from .names import Name, require_distinct, require_each, require_known

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

MOST_SHOWN = 12
# HTML classes that stop MathJax from reading text such as "$5 to $9" as a formula.
NOT_MATHS = "tex2jax_ignore mathjax_ignore"


def labels_of(values: Any, axis: int) -> list[Any] | None:
    """The labels along one axis of a pandas object, unless they are just 0, 1, 2, ..."""
    labels = list(values.axes[axis]) if hasattr(values, "axes") else []
    return None if labels == list(range(len(labels))) else labels


def by_label(values: Any, *names: Sequence[Name]) -> Any:
    """Put a frame, series or mapping in the order of the names, one sequence for each axis."""
    if isinstance(values, Mapping):
        require_each(names[0], values, "value")
        return [values[name] for name in names[0]]
    for axis, wanted in enumerate(names[: len(getattr(values, "axes", ()))]):
        labels = list(values.axes[axis])
        if labels_of(values, axis) or set(labels) == set(wanted):
            require_distinct(labels)
            require_known(wanted, labels)
            values = values.reindex(list(wanted), axis=axis)
    return values


def labelled(matrix: np.ndarray, rows: Sequence[Name], columns: Sequence[Name]) -> pd.DataFrame:
    """Copy a matrix into a DataFrame. Exact entries stay exact."""
    import pandas as pd

    return pd.DataFrame(matrix, index=list(rows), columns=list(columns), copy=True)


def number_text(value: Any) -> str:
    """Write an exact value in full, and a float to four significant digits or as a whole number."""
    if not isinstance(value, float):
        return str(value)
    return f"{value:.0f}" if 1e3 <= abs(value) < 1e12 else f"{value + 0:.4g}"


def text_table(rows: list[list[str]]) -> str:
    """Align a table whose first row and first column are labels."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    )


def html_table(caption: str, rows: list[list[str]], *, labels: int = 1, left: bool = False) -> str:
    """The same table for a notebook. Neither the browser nor MathJax interprets its text.

    The first ``labels`` columns name their row. ``left`` aligns the cells as words, not numbers.
    """
    style = ' style="text-align: left"' * left

    def line(row: list[str], headings: int, scope: str) -> str:
        cells = (
            f'<th scope="{scope}"{style}>{escape(text)}</th>'
            if text and place < headings
            else f"<td{style}>{escape(text)}</td>"
            for place, text in enumerate(row)
        )
        return f"<tr>{''.join(cells)}</tr>"

    head, *body = rows
    return (
        f'<table class="dataframe {NOT_MATHS}">'
        + f"<caption>{escape(caption)}</caption>" * bool(caption)
        + f"<thead>{line(head, len(head), 'col')}</thead>"
        + f"<tbody>{''.join(line(row, labels, 'row') for row in body)}</tbody></table>"
    )
