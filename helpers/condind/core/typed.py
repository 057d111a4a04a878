"""Split text that was typed or pasted into rows and entries. None of it is run as code."""

import re
from collections.abc import Sequence

from .names import Name

MOST_CHARACTERS = 100_000
NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
TOTALS = {"total", "totals", "grand total", "sum"}  # what a row of totals is called
# A space parts two entries unless it is within a formula: "1 -3" is two, and "1 - 3" is one.
GAP = r",\s+|(?<![-−+*/^√\s])(?<!\bln)(?<!\blog)(?<!\bsqrt)\s+(?![*/^%\s]|[-−+]\s)"
AMBIGUOUS_COMMA = (
    "the comma in {!r} is ambiguous: write a decimal with a point, leave out thousands "
    "separators, and put a space after a comma that parts two entries"
)


def read_matrix(text: str) -> list[list[str]]:
    """The rows of a matrix, each entry as text, which the package reads exactly.

    Rows stand on lines, after ``;`` or in brackets. Tabs, commas or spaces part the entries.

    >>> ci.exercises.read_matrix("[1 1/2; −3 1 - p]")
    [['1', '1/2'], ['−3', '1 - p']]
    """
    return _rectangle(_rows(text))


def read_square(text: str, names: Sequence[Name] = ()) -> tuple[list[Name], list[list[str]]]:
    """The variables and rows of a square matrix, which may have names above it and beside it.

    Without a line of names the variables are ``names``, or else X1, X2 and so on.

    >>> read_square("a b; 2 1; 1 3")
    (['a', 'b'], [['2', '1'], ['1', '3']])
    """
    head, *body = rows = _rows(text)
    head = head[1:] if len(head) > 1 and not head[0] else head
    if [row[0] for row in body] == head and all(len(row) > len(head) for row in body):
        names, rows = head, [row[1:] for row in body]
    elif len(head) == len(body) and not any(re.match(r"[-−+.\d]", name) for name in head):
        names, rows = head, body
    rows = _rectangle(rows)
    if len(rows) != len(rows[0]):
        raise ValueError(f"the matrix must be square, and this is {len(rows)} × {len(rows[0])}")
    if names and len(names) != len(rows):
        raise ValueError(f"the matrix needs a row for each of {', '.join(map(str, names))}")
    return list(names or (f"X{i + 1}" for i in range(len(rows)))), rows


def lines_of(text: str) -> list[str]:
    """The lines that are not blank."""
    if len(text) > MOST_CHARACTERS:
        raise ValueError(f"the text is past the limit of {MOST_CHARACTERS:,} characters")
    if not (lines := [line for line in text.lstrip("\ufeff").splitlines() if line.strip(" \t,;")]):
        raise ValueError("nothing has been typed")
    return lines


def with_constants(rows: list[list[str]]) -> list[list[str]]:
    """Read π as the number, and e too if it is anywhere raised to a power: else it is a symbol."""
    e = r"(?:(?<=\d)e(?![-−+]\d)|\be)(?![A-Za-z_0-9])"
    raised = any(re.search(rf"{e}\s*(\^|\*\*|[⁻¹²³⁴-⁹])", entry) for row in rows for entry in row)
    spelt = [[re.sub(e, "exp(1)" if raised else "e", entry) for entry in row] for row in rows]
    return [[re.sub(r"(?<![^\W\d])π(?![^\W²³])", "pi", entry) for entry in row] for row in spelt]


def split(text: str, separator: str) -> list[str]:
    """Split at a pattern, but not within brackets or double quotes.

    >>> split('(0, 1), "a, b", c', ",")
    ['(0, 1)', '"a, b"', 'c']
    """
    return [piece.strip() for piece in _pieces(text, separator)]


def entries(line: str, separator: str) -> list[str]:
    """Split a line, and drop the quotes round each entry and a separator at the end."""
    pieces = split(line.rstrip(" \t,;").lstrip(" "), separator)
    return [re.sub(r"""^(["'])(.*)\1$""", r"\2", piece).strip() for piece in pieces]


def unwrapped(text: str) -> str:
    """The text without a pair of brackets that encloses all of it."""
    return text.strip()[1:-1] if re.fullmatch(r"\s*[(\[{]_*[)\]}]\s*", _masked(text)) else text


def _pieces(text: str, separator: str) -> list[str]:
    cuts = [0, *(i for cut in re.finditer(separator, _masked(text)) for i in cut.span()), len(text)]
    return [text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def _masked(text: str) -> str:
    depth, shown = 0, []
    for character in re.sub(r'"[^"\n]*"', lambda quoted: "_" * len(quoted[0]), text):
        depth -= depth > 0 and character in ")]}"
        shown.append("_" if depth else character)
        depth += character in "([{"
    return "".join(shown)


def _rows(text: str) -> list[list[str]]:
    text = "\n".join(lines_of(text)).replace("][", "] [")
    text = unwrapped(re.sub(r"(?s)^\s*[\w.]*(?:array|Matrix)\((.*)\)\s*$", r"\1", text))
    groups = list(filter(None, split(text, r"[,;\s]")))
    inside = [unwrapped(group).strip() for group in groups]
    # Round brackets hold a row only if they hold several entries: (1 - p) is one entry.
    if all(
        group != row and (group[0] != "(" or len(split(row, f",|{GAP}")) > 1)
        for group, row in zip(groups, inside, strict=True)
    ):
        lines = inside
    else:
        lines = [line for line in _pieces(text, r"[;\n]") if line.strip()]
    if not lines:
        raise ValueError("the matrix has no entries")
    return [_row(line) for line in lines]


def _row(line: str) -> list[str]:
    if "\t" in line.strip():
        return entries(line, r",?\t")
    spaced = entries(line.strip(), GAP)
    if len(spaced) > 1 and re.search(r"\d,\d", line) and not re.search(r",\s", line):
        raise ValueError(AMBIGUOUS_COMMA.format(line.strip()))
    return entries(line, ",") if "," in _masked(line.rstrip(" ,")) else spaced


def _rectangle(rows: list[list[str]]) -> list[list[str]]:
    for number, row in enumerate(rows, start=1):
        if len(row) != len(rows[0]):
            raise ValueError(
                f"the rows differ in length: row 1 has {len(rows[0])} entries, "
                f"and row {number} has {len(row)}"
            )
        if not all(row):
            raise ValueError(f"row {number} has an empty entry")
    return with_constants(rows)
