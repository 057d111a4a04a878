"""The PC algorithm: from conditional independences to a class of DAGs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, combinations
from typing import TypeAlias

import networkx
import numpy as np
import pandas as pd

from ..core.arguments import require_whole
from ..core.names import Name, name_order
from ..core.progress import progress
from ..core.statement import Statement
from ..core.verdict import Model
from ..frames.columns import column_names, numeric_columns, require_rows, rows_used
from ..frames.correlation import moments, require_full_rank
from ..frames.samples import Sample, refuse_table_of_counts
from ..graphs.containers import ReadOnly
from ..graphs.dag import CPDAG
from ..graphs.graph import edge_order, sorted_pair
from ..graphs.orientation import apply_meek_rules, extend_to_dag
from ..graphs.text import Edge
from ..testing.fisher_z import fisher_z, partial_correlation, z_test
from ..testing.independence_test import independence_test
from ..testing.significance import require_level
from .skeleton import Judge, Question, find_skeleton
from .testers import Test, Tester, prepare

MOST_FISHER_TESTS = 50_000_000
MOST_OTHER_TESTS = 500_000
CONFLICTS_SHOWN = 5

Separators: TypeAlias = Mapping[Edge, tuple[Name, ...]]


@dataclass(frozen=True, repr=False)
class LearntGraph:
    """What ``pc`` found.

    ``graph`` is a ``CPDAG``. ``separators`` maps each pair with no edge, its names sorted, to the
    variables that separated it. ``conflicts`` has a sentence for each way in which the answers
    fit no DAG. ``tests`` counts the questions asked of the test named ``test``, and ``untested``
    those that the data could not answer. ``n`` observations were used, and ``dropped`` were left
    out as incomplete. With an oracle, ``test`` and ``n`` are ``None``.

    >>> found = ci.pc(ci.DAG("a -> b -> c"))
    >>> found.graph, found.tests, found.conflicts
    (CPDAG("a -- b -- c"), 6, ())
    """

    graph: CPDAG
    separators: Separators
    conflicts: tuple[str, ...]
    tests: int
    n: int | None = None
    dropped: int = 0
    test: str | None = None
    untested: int = 0

    def __repr__(self) -> str:
        source = "answered by an oracle"
        if self.n is not None:
            untested = f" ({self.untested:,} untested)" * (self.untested > 0)
            source = f"by {self.test}{untested}, {rows_used(self.n, self.dropped)}"
        lines = [repr(self.graph), f"{self.tests:,} test{'s' * (self.tests != 1)}, {source}"]
        lines += [f"conflict: {conflict}" for conflict in self.conflicts[:CONFLICTS_SHOWN]]
        if len(self.conflicts) > CONFLICTS_SHOWN:
            lines.append(f"and {len(self.conflicts) - CONFLICTS_SHOWN} more in .conflicts")
        return "\n".join(lines)


def pc(
    data: pd.DataFrame | Model,
    *,
    test: Test = independence_test,
    alpha: float = 0.05,
    count: Name | None = None,
    max_given: int | None = None,
) -> LearntGraph:
    """Learn a class of DAGs from every column of a DataFrame, or from a model as an oracle.

    Start with every edge. Remove x — y if some set of the neighbours of x, or of y, separates
    them: first sets of none, then of one, and so on up to ``max_given``. Where x — z — y remains
    and z was not in the separator of x and y, make z a collider. Then apply Meek's rules.

    With data, "separates" means that ``test`` gives a p-value above ``alpha``; a statement that
    it cannot test separates nothing. ``test`` and ``count`` are as in ``check_graph``. Rows with
    any missing value are left out. The result does not depend on the order of the columns. An edge
    that colliders direct both ways, or round a cycle, stays undirected.

    The answer is right if the variables follow a DAG with no hidden common cause, no independence
    beyond those that it implies, and no test errs. Otherwise the answers may fit no DAG, and
    ``conflicts`` says where. An empty ``conflicts`` does not show that the assumptions hold.

    A search of more than 50,000,000 Fisher tests, or 500,000 of any other kind, is refused.

    >>> found = ci.pc(ci.DAG("a -> c <- b; c -> d"))
    >>> found.graph, found.separators["a", "d"]
    (CPDAG("a -> c; b -> c -> d"), ('c',))
    """
    require_level(alpha)
    if max_given is not None:
        require_whole(max_given, "max_given")
    variables = data.variables if isinstance(data, Model) else column_names(data, count)
    names = sorted(variables, key=name_order)
    largest = len(names) if max_given is None else max_given
    untested: list[Statement] = []
    tester, most_tests = None, MOST_OTHER_TESTS
    if isinstance(data, Model):
        judge: Judge = partial(_ask_oracle, data, names)
    else:
        if not names:
            raise ValueError("the data have no column to put in a graph")
        if count is None:
            refuse_table_of_counts(data)
        tester = prepare(test, data, names, count, alpha)
        judge = partial(_ask_test, tester, names, untested)
        if test is fisher_z:
            judge, most_tests = _fisher_judge(data, names, largest, judge), MOST_FISHER_TESTS
        elif tester.sample:
            _refuse_redundant_columns(tester.sample)

    near, found, tests = find_skeleton(len(names), judge, alpha, largest, most_tests)
    separators = {(names[x], names[y]): tuple(names[i] for i in z) for (x, y), z in found.items()}
    neighbours = {x: [names[i] for i in sorted(at)] for x, at in zip(names, near, strict=True)}
    directed, undirected, conflicts = _orient(neighbours, separators)
    graph = CPDAG(directed, undirected, nodes=variables)
    source = (tester.n, tester.dropped, tester.name, len(untested)) if tester else ()
    return LearntGraph(graph, ReadOnly(separators), tuple(conflicts), tests, *source)


def _statement(question: Question, names: Sequence[Name]) -> Statement:
    x, y, *given = (names[i] for i in question)
    return Statement(x, y, given)


def _ask_oracle(model: Model, names: Sequence[Name], questions: Sequence[Question]) -> list[float]:
    return [bool(model.satisfies(_statement(q, names))) for q in progress("Statements", questions)]


def _ask_test(
    tester: Tester, names: Sequence[Name], untested: list[Statement], questions: Sequence[Question]
) -> list[float]:
    results = tester.answers([_statement(q, names) for q in questions])
    untested += [result.statement for result in results if result.df == 0]
    return [result.pvalue if result.df else 0 for result in results]


def _fisher_judge(data: pd.DataFrame, names: Sequence[Name], largest: int, singly: Judge) -> Judge:
    """Fisher's tests need only the correlation matrix, so a batch can be done at once."""
    values, n, _, _ = numeric_columns(data, names)
    most_given = min(largest, len(names) - 2)
    advice = f" (or max_given={n - 4})" if n >= 4 else ""
    require_rows(n, most_given + 4, f"pc with Fisher's z on {len(names)} columns{advice}")
    correlation = moments(values).correlation
    # With few rows some columns are bound to be collinear, and only those of one test matter.
    if n > len(names) + 1:
        require_full_rank(correlation, names)

    def pvalues(questions: Sequence[Question]) -> list[float]:
        asked = np.fromiter(chain.from_iterable(questions), int).reshape(len(questions), -1).T
        r = partial_correlation(correlation.take(asked[:, None] * len(names) + asked))
        found = z_test(r, df=n - (len(asked) - 2) - 3)[1]
        close = np.flatnonzero(np.isnan(r)).tolist()
        found[close] = list(singly([questions[i] for i in close]))
        return found.tolist()

    return pvalues


def _refuse_redundant_columns(sample: Sample) -> None:
    """A constant tells nothing, and either of two copies would cut the other off from the rest."""
    patterns: dict[bytes, Name] = {}
    for name, column in sample.columns.items():
        if column.levels == 1:
            raise ValueError(f"column {name!r} is constant, so drop it")
        if column.is_discrete:  # numbered as they appear, whatever their labels
            pattern = pd.factorize(column.codes)[0].tobytes()
        else:  # ranked upwards or downwards, whatever their scale
            pattern = min(column.codes.tobytes(), (column.levels - 1 - column.codes).tobytes())
        if (twin := patterns.setdefault(pattern, name)) != name:
            raise ValueError(f"columns {twin!r} and {name!r} duplicate each other, so drop one")


def _orient(
    neighbours: Mapping[Name, Sequence[Name]], separators: Separators
) -> tuple[list[Edge], list[Edge], list[str]]:
    """Direct the skeleton. Return the arrows, the undirected edges and the conflicts."""
    triples = [
        (x, z, y)
        for z, around in neighbours.items()
        for x, y in combinations(around, 2)
        if (x, y) in separators
    ]
    arrows = {(end, z) for x, z, y in triples if z not in separators[x, y] for end in (x, y)}

    # An arrow within a strongly connected component lies on a cycle, perhaps of length two.
    conflicts = []
    components = networkx.strongly_connected_components(networkx.DiGraph(arrows))
    component = {node: i for i, nodes in enumerate(components) for node in nodes}
    cyclic = {(a, b) for a, b in arrows if component[a] == component[b]}
    for a, b in sorted({sorted_pair(*arrow) for arrow in cyclic}, key=edge_order):
        fault = "both ways" if {(a, b), (b, a)} <= cyclic else "round a cycle"
        conflicts.append(f"colliders direct {a} — {b} {fault}")
    arrows -= cyclic

    edges = {sorted_pair(a, b) for a in neighbours for b in neighbours[a]}
    directed, undirected = apply_meek_rules(
        arrows, edges - {sorted_pair(*a) for a in arrows}, contested=cyclic
    )
    for x, z, y in triples:
        if z in separators[x, y] and (x, z) in directed and (y, z) in directed:
            conflicts.append(f"{x} → {z} ← {y} contradicts {Statement(x, y, separators[x, y])}")
    if extend_to_dag(directed, undirected) is None:
        conflicts.append("no DAG fits: directing the remaining edges makes a cycle or a collider")
    return sorted(directed, key=edge_order), sorted(undirected, key=edge_order), conflicts
