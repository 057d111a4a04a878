"""From a graph and its local pieces to the table that they define."""

import inspect
import math
from collections.abc import Mapping, Sequence
from itertools import combinations, product
from typing import Any

from ..core.arguments import require_type
from ..core.arithmetic import is_zero
from ..core.functions import by_name
from ..core.names import Name, as_names, quoted, require_distinct, require_each, require_known
from ..graphs.containers import StableSet
from ..graphs.dag import DAG
from ..graphs.undirected import UndirectedGraph
from ..tables.joint import Joint
from ..tables.weights import Weights, picker, read_law, read_table, relative, require_room
from .pieces import about, by_position, read_tables


def bayes_net(dag: DAG, tables: Mapping[Any, Any]) -> Joint:
    """The product of p(variable | its parents) over a DAG.

    A law is ``{value: probability}``, or a list of equally likely values. It must add up to one,
    but decimals may miss by 0.005, as rounded ones do, and are then scaled. Each variable's entry
    in ``tables`` is a law, a function from its parents to a law, or ``{parents' values: law}``.

    A function's parameters are named after the parents. Otherwise, and in a dictionary, the key
    gives the order of several parents: ``"wet | rain, hose"``, or ``("wet", "rain", "hose")``.

    >>> net = ci.bayes_net(ci.DAG("rain -> wet"), {
    ...     "rain": {0: "4/5", 1: "1/5"},
    ...     "wet": lambda rain: [1] if rain else {0: "3/4", 1: "1/4"},
    ... })
    >>> net.prob({"rain": 1}, given={"wet": 1})
    1/2
    """
    names: tuple[Name, ...] = ()
    cells: Weights = {(): 1}
    levels = {}
    for name, conditional in read_tables(dag, tables).items():
        parents = conditional.parents
        pick = picker(parents, names)
        with about(f"the table of {name!r}"):
            laws = conditional.laws(dict.fromkeys(map(pick, cells)))
            factor = read_table(
                (*parents, name),
                {(*row, value): p for row, law in laws.items() for value, p in law.items()},
            )
        levels[name] = [outcome[-1] for outcome in factor]
        possible = {row: [v for v, p in law.items() if not is_zero(p)] for row, law in laws.items()}
        require_room(sum(len(possible[pick(outcome)]) for outcome in cells))
        cells = {
            (*outcome, value): weight * factor[*pick(outcome), value]
            for outcome, weight in cells.items()
            for value in possible[pick(outcome)]
        }
        names += (name,)
    return Joint(names, cells, levels=levels).marginal(dag.variables)


def markov_field(
    graph: UndirectedGraph, potentials: Mapping[Any, Any], *, values: Any = (0, 1)
) -> Joint:
    """The normalised product of potentials, each on a clique of an undirected graph.

    A key of ``potentials`` lists the variables of a clique, which need not be maximal. Its
    potential is a table ``{outcome: weight}``, zero where an outcome is left out, or a function
    that takes the variables' values in that order. A variable takes the values that tables list
    for it. Any other takes ``values``: one list for all, or ``{name: list}``.

    >>> def agree(u, v):
    ...     return 2 if u == v else 1
    >>> chain = ci.UndirectedGraph("a -- b -- c")
    >>> field = ci.markov_field(chain, {("a", "b"): agree, ("b", "c"): agree})
    >>> field.prob(lambda a, c: a == c), bool(field.independent("a", "c", given="b"))
    (5/9, True)
    """
    require_type(graph, UndirectedGraph, "an UndirectedGraph")
    pieces = [(_clique(graph, key), potential) for key, potential in potentials.items()]
    listed: dict[Name, list[Any]] = {}
    for clique, potential in pieces:
        if not callable(potential):
            with about(f"the potential on {quoted(clique)}"):
                for outcome in read_table(clique, potential):
                    for name, value in zip(clique, outcome, strict=True):
                        listed.setdefault(name, []).append(value)
    stated = values if isinstance(values, Mapping) else dict.fromkeys(graph.variables, values)
    require_each(graph.variables, {**stated, **listed}, "list of values")
    domains = {name: list(read_law(listed.get(name) or stated[name])) for name in graph.variables}
    require_room(math.prod(map(len, domains.values())))

    cells: Weights = dict.fromkeys(product(*domains.values()), 1)
    for clique, potential in pieces:
        with about(f"the potential on {quoted(clique)}"):
            factor = relative(read_table(clique, _tabulated(potential, clique, domains)))
        pick = picker(clique, graph.variables)
        cells = {key: weight * factor.get(pick(key), 0) for key, weight in cells.items()}
    return Joint(graph.variables, cells)


def _clique(graph: UndirectedGraph, key: Any) -> tuple[Name, ...]:
    # A clique from graph.cliques() keeps the order in which it is shown.
    clique = as_names(tuple(key) if isinstance(key, StableSet) else key)
    require_distinct(clique)
    require_known(clique, graph.variables)
    for one, other in combinations(clique, 2):
        if other not in graph.blanket(one):
            raise ValueError(f"{key!r} is not a clique: no edge joins {one!r} and {other!r}")
    return clique


def _tabulated(potential: Any, clique: Sequence[Name], domains: Mapping[Name, list[Any]]) -> Any:
    if not callable(potential):
        return potential
    named = set(inspect.signature(potential).parameters) == set(clique)
    weight = by_name(potential, clique) if named else by_position(potential, clique)
    return {outcome: weight(outcome) for outcome in product(*(domains[name] for name in clique))}
