"""From a formula and a DataFrame to the checked matrices of a linear model."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from formulaic.errors import FormulaicError
from formulaic.transforms import C

from ..core.names import quoted
from ..frames.columns import LONGEST_WHOLE, find_columns
from ..frames.samples import read_sample
from .formula import columns_read, parse

MOST_LEVELS = 2000  # of a term; each takes a column of the design
WHOLE_COLUMN = re.compile(r"([CQ]\()+[^(),=<>%/+*]+[,)]")  # C(x) or Q('x'), but not C(x > 3)
ADVICE = {  # by a fragment of the library's message, which says "category" or "Categorical"
    "xor": "; inside a function or I(), a power is written **",
    "ategor": "; a text or boolean column is a factor, so for arithmetic use .astype(float) first",
}


class Term(NamedTuple):
    """A term such as ``a:x``: the variables multiplied in it, and its columns in the design."""

    name: str
    factors: frozenset[str]
    indices: list[int]


def build_design(formula: str, data: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame, list[Term]]:
    """The design X, the responses Y and the terms, for the rows that have every column used."""
    find_columns(data, [])  # Refuses anything but a DataFrame with rows.
    try:
        left, right = parse(formula, data)
        frame, index = _complete_frame(data, left, right)
        for term in right:
            _require_few_levels(term, frame)
        X, Y = _evaluate(right, frame), _evaluate(left, frame)
    except (FormulaicError, SyntaxError) as error:
        reason = str(error).partition("\n")[0]
        advice = next((text for sign, text in ADVICE.items() if sign in reason), "")
        raise ValueError(f"cannot use the formula {formula!r}: {reason}{advice}") from None
    terms = [
        Term(str(term), frozenset(f.expr for f in term.factors) - {"1"}, indices)
        for term, indices in X.model_spec.term_indices.items()
    ]
    if empty := [term.name for term in terms if not term.indices]:
        raise ValueError(f"term {quoted(empty)} is constant; drop it")
    return X, Y.set_axis(index), terms


def _complete_frame(data: pd.DataFrame, left: Any, right: Any) -> tuple[pd.DataFrame, pd.Index]:
    """The complete rows, with each column used as floats or as a categorical, and their labels."""
    responses, predictors = (
        columns_read([factor for term in side for factor in term.factors], data)
        for side in (left, right)
    )
    names = list(dict.fromkeys(responses + predictors))
    sample = read_sample(data, names, numeric=responses)
    frame = pd.DataFrame({name: sample.columns[name].values for name in names}, copy=False)
    for name, labels in sample.labels.items():
        seen, codes = np.unique(frame[name].to_numpy(int), return_inverse=True)
        frame[name] = pd.Categorical.from_codes(codes, [labels[code] for code in seen])
    return frame, data.index[sample.kept]


def _require_few_levels(term: Any, frame: pd.DataFrame) -> None:
    """Stop an identifier before it becomes a matrix with a column for every row."""
    levels = 1
    for factor in term.factors:
        if factor.eval_method.value == "lookup" or WHOLE_COLUMN.match(factor.expr):
            for name in columns_read([factor], frame):
                if frame[name].dtype == "category" or factor.expr.startswith("C("):
                    levels *= frame[name].nunique()
    if len(term.factors) == 1 and levels == len(frame) > 1:
        raise ValueError(f"term {str(term)!r} has a level for every row; leave out an identifier")
    if levels > MOST_LEVELS:
        raise ValueError(
            f"term {str(term)!r} has {levels:,} levels, and the limit is {MOST_LEVELS:,}; "
            "leave out an identifier, or merge levels"
        )


def _evaluate(side: Any, frame: pd.DataFrame) -> Any:
    with np.errstate(all="ignore"):
        matrix = side.get_model_matrix(frame, context={"C": _as_factor}, na_action="ignore")
    if sum(map(len, matrix.model_spec.term_indices.values())) > matrix.shape[1]:
        names = list(matrix.model_spec.column_names)
        repeated = next(name for name in names if names.count(name) > 1)
        raise ValueError(f"two columns of the model are named {repeated!r}; rename one")
    if undefined := [name for name in matrix if not np.isfinite(matrix[name].to_numpy()).all()]:
        raise ValueError(f"{quoted(undefined)} is infinite or undefined in some rows")
    return matrix


def _as_factor(values: Any, *args: Any, **options: Any) -> Any:
    """The ``C`` of a formula. Columns are read as floats, but a level is 2 rather than 2.0."""
    plain = np.asarray(values)
    if plain.dtype == float and (plain == plain.astype(int)).all():
        if np.abs(plain).max() >= LONGEST_WHOLE:
            raise ValueError("C() has codes too long for a float; use .astype('category') instead")
        values = values.astype(int)
    listed = options.get("levels")
    if listed is not None and (unlisted := set(plain.tolist()) - set(listed)):
        raise ValueError(
            f"levels= leaves out {quoted(sorted(unlisted, key=repr))}; list every level"
        )
    return C(values, *args, **options)
