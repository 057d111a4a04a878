"""Text is labels. These checks stop at text that may have been meant as something else."""

import re
import unicodedata
from numbers import Real
from typing import Any

import pandas as pd

from ..core.names import quoted
from ..core.typed import NUMBER

NUMERAL = re.compile(f"[-+]?{NUMBER}")
# A numeral with a decimal comma or grouped thousands, which pandas reads only when told to.
MARKED = re.compile(r"[-+]?(\d*,\d+([eE][-+]?\d+)?|[1-9]\d{0,2}([.,'’\s]\d{3})+([.,]\d+)?)")
MISSING = {"NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "#N/A"}
IF_LABELS = "if the values are labels as they stand, use .astype('category')"


def tidy_labels(name: Any, distinct: list[Any]) -> pd.Series:
    """A column's distinct values without the spaces around them, and None for a blank."""
    _refuse_unread_numbers(name, distinct)
    labels = []
    spellings: dict[str, Any] = {}
    for value in distinct:
        label = value
        if isinstance(value, str):
            value = unicodedata.normalize("NFC", value)  # An accent can be encoded in two ways.
            label = value.strip()
        # pandas recognises "NA" but not " NA". A bare "NA" that got this far is a label.
        if label == "" or (label in MISSING and label != value):
            label = None
        elif (first := spellings.setdefault(_plain(value), value)) != value:
            raise ValueError(
                f"column {name!r} has the levels {first!r} and {value!r}, which differ only in "
                f"case, spaces or typography; spell them alike, or {IF_LABELS}"
            )
        labels.append(label)
    return pd.Series(labels, dtype=object)


def require_repeats(name: Any, labels: pd.Series, rows: int) -> None:
    """Raise if text hardly repeats. Figures must repeat more, as rounded measurements do too."""
    figures = all(re.match(r"\W*\d", str(label)) for label in labels)
    if len(labels) > max(10, rows / (5 if figures else 2)):
        raise ValueError(
            f"column {name!r} is text that hardly repeats: {len(labels):,} values, such as "
            f"{labels.iloc[0]!r}, in {rows:,} rows. Leave out an identifier; for numbers, remove "
            f"any units and use pandas.to_numeric; {IF_LABELS}"
        )


def _refuse_unread_numbers(name: Any, distinct: list[Any]) -> None:
    marked = [value for value in distinct if MARKED.fullmatch(str(value).strip())]
    # A spreadsheet read by pandas may leave real numbers among the text.
    numerals = {value for value in distinct if isinstance(value, Real) and type(value) is not bool}
    numerals = numerals or {*marked, *(v for v in distinct if NUMERAL.fullmatch(str(v).strip()))}
    # One stray entry makes pandas ignore decimal=",", so it is blamed before any comma.
    if numerals and (strays := [value for value in distinct if value not in numerals][:5]):
        raise ValueError(
            f"column {name!r} mixes numbers with the text {quoted(strays)}; correct the file, or "
            f"read it with na_values= listing what means missing; {IF_LABELS}"
        )
    if marked:
        raise ValueError(
            f"column {name!r} holds {marked[0]!r} as text; read the file with the marks that it "
            "uses: decimal=',' for 3,5, thousands=',' for 1,340.5, or both decimal=',' and "
            f"thousands='.' for 1.340,5; {IF_LABELS}"
        )


def _plain(label: Any) -> str:
    """A label without its case, spaces, invisible characters and final full stop."""
    text = unicodedata.normalize("NFKC", str(label)).casefold()
    return "".join(filter(str.isprintable, "".join(text.split()))).rstrip(".")
