"""Read a small table as people type it, or paste it from a spreadsheet."""

import re
from collections.abc import Hashable, Sequence

from ..core.typed import AMBIGUOUS_COMMA, GAP, TOTALS, entries, lines_of, split, with_constants
from .joint import Joint

WEIGHT_HEADING = r"(?i)(weight|count)s?|prob(ability)?|freq(uency)?"
RULE = r"[-:| ]*--[-:| ]*"  # under the names in Markdown


def read_joint(text: str) -> Joint:
    r"""Read a line of names, and then a line for each outcome with its weight last.

    The weights may have a heading or none, and are read exactly. Tabs, semicolons, bars, commas
    or spaces part the entries; in a table typed on one line, semicolons part the rows. A column of
    whole numbers gives integers, and any other gives labels.

    >>> read_joint("rain, wet \n no, 0, 0.6 \n no, 1, 15% \n yes, 1, 1/4")
    rain  wet  probability
    no      0          3/5
    no      1         3/20
    yes     1          1/4
    """
    head, *body = split_rows(lines := table_lines(text))
    if not body or (len(body[0]) == len(head) and re.match(r"[-−.\d]", head[-1])):
        raise ValueError("a table needs a line of names, and under it a line for each outcome")
    headed = len(body[0]) <= len(head) or re.fullmatch(WEIGHT_HEADING, head[-1])
    # Under "X,p", the line "a,0,5" may hold a value of p, or the weight one half.
    tight = [line for line in lines[1:] if re.search(r"\d,\d+$", line)]
    if tight and not headed and re.fullmatch(r"[npw]|[Pp]\(.*", head[-1]):
        raise ValueError(AMBIGUOUS_COMMA.format(tight[0]))
    names = head[:-1] if headed and len(head) > 1 else head
    if not all(names):
        raise ValueError("each column of values needs a name on the first line")
    for number, row in enumerate(body, start=1):
        if len(row) != len(names) + 1 or not all(row):
            raise ValueError(
                f"row {number} needs a value for each of {', '.join(names)} and then a weight, "
                f"with a point in any decimal, but it has {row}"
            )
    *columns, weights = zip(*body, strict=True)
    if body[-1][0].casefold() in TOTALS:
        raise ValueError("the last row holds a total: leave it out")
    table: dict[tuple, str] = {}
    (exact,) = with_constants([list(weights)])
    for outcome, weight in zip(zip(*map(_values, columns), strict=True), exact, strict=True):
        if outcome in table:
            raise ValueError(
                f"two rows have {', '.join(names)} = {', '.join(map(str, outcome))}: "
                "give each outcome one row, which ends with its weight"
            )
        table[outcome] = weight
    return Joint(names, table)


def table_lines(text: str) -> list[str]:
    """A line for each row, without the bars and the rule of a Markdown table."""
    lines = [line.strip(" |") for line in lines_of(text) if not re.fullmatch(RULE, line)]
    return lines if len(lines) > 1 else lines_of("\n".join(split(text, ";")))


def split_rows(lines: list[str]) -> list[list[str]]:
    """Split every line at the separator that the first one or two use."""
    for separator, telling in ("\t", 2), (";", 2), (r"\|", 1), (",", 1):
        if any(len(entries(line.strip(), separator)) > 1 for line in lines[:telling]):
            spaced = [len(split(line, separator)) == 1 for line in lines]
            return [
                entries(line, r",?\s+" if plain else separator)
                for line, plain in zip(lines, spaced, strict=True)
            ]
    lines = [re.sub(r"\s*[:|]\s", " ", line) for line in lines]
    for line in lines:
        if len(split(line, r"\d,\d")) > 1:
            raise ValueError(AMBIGUOUS_COMMA.format(line.strip()))
    head, *body = rows = [entries(line.strip(), r",\s*|\s+") for line in lines]
    # A lone + or - is a label if every row then fits, and otherwise part of a weight like 1 - p.
    fits = {len(row) - len(head) for row in body} in ({0}, {1})
    return rows if fits else [head, *(entries(line.strip(), GAP) for line in lines[1:])]


def _values(column: Sequence[str]) -> Sequence[Hashable]:
    whole = all(re.fullmatch(r"0|[-−+]?[1-9]\d{0,17}", entry) for entry in column)
    return [int(entry.replace("−", "-")) for entry in column] if whole else column
