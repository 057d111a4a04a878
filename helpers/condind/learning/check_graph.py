"""Does a DAG fit the data? Test what its missing edges claim."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..core.arguments import require_type
from ..core.names import Name
from ..core.statement import Statement
from ..frames.columns import rows_used
from ..frames.samples import refuse_table_of_counts
from ..graphs.dag import DAG
from ..testing.independence_test import independence_test
from ..testing.significance import format_pvalue, require_level
from .testers import Test, prepare

ROWS_SHOWN = 15


@dataclass(frozen=True, repr=False, eq=False)
class GraphCheck:
    """What ``check_graph`` found, at the overall level ``alpha``.

    ``test`` is the name of the test. ``n`` observations were used, and ``dropped`` were left out
    as incomplete.

    >>> result = ci.check_graph(ci.DAG("vectors -> algebra -> analysis"), ci.datasets.marks())
    >>> result.rejected, result.test, len(result.table)
    ((), 'independence_test', 1)
    """

    _table: pd.DataFrame
    alpha: float
    n: int
    dropped: int
    test: str

    @property
    def table(self) -> pd.DataFrame:
        """A row for each statement, the strongest evidence against the graph first.

        The columns are ``statement``, ``statistic``, ``df``, ``pvalue``, ``holm`` (the adjusted
        p-value), ``verdict`` ("rejected", "not rejected" or "untested") and ``method``, which
        says how the statement was tested, or why it was not.
        """
        return self._table.copy()

    @property
    def rejected(self) -> tuple[Statement, ...]:
        """The statements that the graph implies and the data contradict."""
        return tuple(self._table["statement"][self._table["verdict"] == "rejected"])

    def __bool__(self) -> bool:
        raise ValueError("data can reject a graph but not confirm it; look at .rejected or .table")

    def __repr__(self) -> str:
        sample = rows_used(self.n, self.dropped)
        if self._table.empty:
            return f"The graph implies nothing to test among its measured nodes; {sample}"
        untested = (self._table["verdict"] == "untested").sum()
        headline = (
            f"{len(self.rejected)} of {len(self._table)} implied statements rejected at level "
            f"{self.alpha:g} (Holm){f', {untested} untested' if untested else ''}; "
            f"{self.test}, {sample}"
        )
        lines = [headline, f"{'p':>9}  {'Holm':>9}  {'verdict':12}  statement"]
        for row in self._table.head(ROWS_SHOWN).itertuples():
            p, holm = format_pvalue(row.pvalue), format_pvalue(row.holm)
            lines.append(f"{p:>9}  {holm:>9}  {row.verdict:12}  {row.statement}")
        if len(self._table) > ROWS_SHOWN:
            lines.append(f"and {len(self._table) - ROWS_SHOWN} more in .table")
        return "\n".join(lines)


def check_graph(
    dag: DAG,
    data: pd.DataFrame,
    *,
    test: Test = independence_test,
    count: Name | None = None,
    alpha: float = 0.05,
) -> GraphCheck:
    """Test the statements of ``dag.implications()``: one for each edge that the DAG lacks.

    Hidden nodes need no column. Each statement is tested on the rows that are complete in all the
    other nodes. Holm's adjustment keeps the chance of rejecting any statement of a true graph
    below ``alpha``. A statement that the data cannot test is marked, and does not count in the
    adjustment. Monte Carlo tests draw enough tables to reach Holm's smallest threshold.

    A ``test`` of your own is called as ``test(data, x, y, given)``, and returns a p-value or a
    result with a ``pvalue``. ``count`` names a column of frequencies.

    Passing does not confirm the graph: an equivalent DAG, or one with more edges, fits as well.
    A graph with more than 50,000 missing edges is refused.

    >>> ci.check_graph(ci.DAG("gender -> dept -> admit"), ci.datasets.berkeley(), count="count")
    1 of 1 implied statements rejected at level 0.05 (Holm); independence_test, n = 4526
            p       Holm  verdict       statement
      0.00135    0.00135  rejected      admit ⊥ gender | dept
    """
    require_type(dag, DAG, "a DAG and then the data")
    require_level(alpha)
    if not (measured := [name for name in dag.variables if name not in dag.hidden]):
        raise ValueError("the graph has no nodes that are measured")
    statements = list(dag.implications())
    if count is None:
        refuse_table_of_counts(data, measured)
    tester = prepare(test, data, measured, count, alpha / max(len(statements), 1))
    table = pd.DataFrame(
        [
            (r.statement, r.statistic, r.df, r.pvalue if r.df else 1, r.reason or r.method)
            for r in tester.answers(statements)
        ],
        columns=["statement", "statistic", "df", "pvalue", "method"],
    ).astype({"pvalue": float})
    table = table.sort_values("pvalue", kind="stable", ignore_index=True)
    tested = table["df"] != 0
    # Holm: the smallest of m p-values is multiplied by m, the next by m − 1, and so on.
    multiplier = np.where(tested, tested.sum() + 1 - tested.cumsum(), 1)
    table["holm"] = (table["pvalue"] * multiplier).cummax().clip(upper=1)
    table["verdict"] = np.select(
        [~tested, table["holm"] <= alpha], ["untested", "rejected"], "not rejected"
    )
    table["method"] = table.pop("method")  # the widest column goes last
    return GraphCheck(table, alpha, tester.n, tester.dropped, tester.name)
