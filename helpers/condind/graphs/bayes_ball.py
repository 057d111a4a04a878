"""Bayes ball: d-separation as a search over states (node, side from which the ball came)."""

from collections import deque
from collections.abc import Collection, Container, Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

from ..core.names import Name
from ..core.statement import Statement, grouped
from ..core.verdict import GraphVerdict
from .containers import ReadOnly, StableSet, abridged
from .evidence import OpenPath, Separation
from .graph import Graph
from .search import route, search

State: TypeAlias = tuple[Name, str]
Trail: TypeAlias = dict[State, Any]

RULES = {
    (False, "child"): "unobserved, so the ball goes on to its parents and children",
    (False, "parent"): "unobserved, so the ball goes on to its children only",
    (True, "child"): "observed, so the ball stops",
    (True, "parent"): "observed, so the ball bounces back to its parents",
}


class Arrows(NamedTuple):
    """The parents and the children of each node."""

    parents: Mapping[Name, Collection[Name]]
    children: Mapping[Name, Collection[Name]]


def roll(
    arrows: Arrows, source: Iterable[Name], observed: Container[Name], target: Container[Name] = ()
) -> tuple[Trail, State | None]:
    """Roll the ball until it reaches the target, or has nowhere new to go.

    Returns each state found with the state before it, and the state at the target if there is one.
    No state is entered twice, so the time is linear in the size of the graph.
    """
    parents, children = arrows
    # A ball that comes from a child may leave both ways, as one that starts here should.
    trail: Trail = {(node, "child"): None for node in source}
    waiting = deque(trail)
    while waiting:
        node, came_from = state = waiting.popleft()
        if node in target:
            return trail, state
        match node in observed, came_from:
            case False, "child":
                up, down = parents[node], children[node]
            case False, "parent":
                up, down = (), children[node]
            case True, "child":
                up, down = (), ()
            case True, "parent":
                up, down = parents[node], ()
        # Going up, it reaches the next node from that node's child. Going down, from its parent.
        for nodes, side in (up, "child"), (down, "parent"):
            for other in nodes:
                if (onward := (other, side)) not in trail:
                    trail[onward] = state
                    waiting.append(onward)
    return trail, None


def judge(arrows: Arrows, statement: Statement) -> GraphVerdict:
    """A statement is implied when no ball from one side reaches the other."""
    observed = set(statement.given)
    trail, arrival = roll(arrows, statement.x, observed, set(statement.y))

    def explain() -> OpenPath | Separation:
        if arrival:
            return _open_path(arrows, [node for node, _ in route(trail, arrival)], statement.given)
        reached = _reached(arrows, trail, statement.x + statement.given)
        return Separation(statement, reached, _stopped(_stops(arrows, trail, observed)))

    return GraphVerdict(statement, not arrival, explain)


@dataclass(frozen=True, init=False, eq=False, repr=False)
class BallStep(tuple[Name, Name]):
    """One move of the ball: the pair (from, to), with what happens where it lands.

    ``arrives_from`` is ``"parent"`` or ``"child"``, ``rule`` is the rule that applies, in words,
    and ``stops`` says whether that rule closes an onward edge to the ball.

    >>> step = ci.DAG("a <- b <- c").bayes_ball("a", given="b").steps[0]
    >>> step == ("a", "b"), step.stops, step
    (True, True, a to b, from a child: b is observed, so the ball stops)
    """

    arrives_from: str
    rule: str
    stops: bool

    def __repr__(self) -> str:
        return f"{self[0]} to {self[1]}, from a {self.arrives_from}: {self.rule}"


@dataclass(frozen=True, eq=False, repr=False)
class BayesBall:
    """A run of the ball over ``dag`` from ``source``, with ``given`` observed.

    ``reached`` holds the other unobserved nodes that an open path joins to the source. ``steps``
    lists the moves to a new state, nearest first. ``stopped`` maps each node at which the rules
    closed an onward edge to the reason.

    >>> ball = ci.DAG("a -> b -> c <- d").bayes_ball("a")
    >>> ball.reached, list(ball.stopped)
    ({'b', 'c'}, ['c'])
    """

    dag: Graph
    source: tuple[Name, ...]
    given: tuple[Name, ...]
    reached: StableSet[Name]
    steps: tuple[BallStep, ...]
    stopped: Mapping[Name, str]

    def __repr__(self) -> str:
        given = f" given {', '.join(map(str, self.given))}" if self.given else ""
        reached = abridged([str(name) for name in self.reached], ", ") or "no unobserved node"
        lines = [f"{number}. {step}" for number, step in enumerate(self.steps, 1)]
        headline = f"The ball from {grouped(self.source)}{given} reaches {reached}"
        return abridged([headline, *lines], "\n  ", most=30)


def narrate(
    dag: Graph, arrows: Arrows, source: tuple[Name, ...], given: tuple[Name, ...]
) -> BayesBall:
    """Roll the ball as far as it goes, and describe each move."""
    observed = set(given)
    trail, _ = roll(arrows, source, observed)
    stops, steps = _stops(arrows, trail, observed), []
    for (node, side), before in trail.items():
        if before:
            step = BallStep((before[0], node))
            rule = f"{node} is {RULES[node in observed, side]}"
            # The step is frozen, so its fields are filled in directly.
            vars(step).update(arrives_from=side, rule=rule, stops=(node, side) in stops)
            steps.append(step)
    reached = _reached(arrows, trail, source + given)
    return BayesBall(dag, source, given, reached, tuple(steps), _stopped(stops))


def _reached(arrows: Arrows, trail: Trail, apart_from: Iterable[Name]) -> StableSet[Name]:
    visited = {node for node, _ in trail}.difference(apart_from)
    return StableSet(node for node in arrows.parents if node in visited)


def _stops(arrows: Arrows, trail: Trail, observed: Container[Name]) -> dict[State, str]:
    """The states in which an onward edge is closed to the ball, with the reason."""
    stops = {}
    for node, side in trail:
        parents, children = len(arrows.parents[node]), len(arrows.children[node])
        if node in observed:
            # From a child, every edge is closed but the one by which it came.
            closed = children if side == "parent" else parents + children - 1
            if closed > 0:
                stops[node, side] = "observed"
        # An observed descendant would have sent the ball back up to this node.
        elif parents > 1 and (node, "child") not in trail:
            stops[node, side] = "a collider with nothing observed at or below it"
    return stops


def _stopped(stops: dict[State, str]) -> Mapping[Name, str]:
    return ReadOnly({node: reason for (node, _), reason in stops.items()})


def _open_path(arrows: Arrows, walk: list[Name], given: tuple[Name, ...]) -> OpenPath:
    # The ball's walk may run down from a collider to an observation and back. Leaving each node
    # by the walk's last exit from it cuts out such detours, and the path that is left is open.
    onward, path = dict(pairwise(walk)), walk[:1]
    while path[-1] != walk[-1]:
        path.append(onward[path[-1]])
    links = tuple("→" if a in arrows.parents[b] else "←" for a, b in pairwise(path))
    colliders = [path[i] for i, pair in enumerate(pairwise(links), 1) if pair == ("→", "←")]
    nearest: dict[Name, Name] = {}
    for node, child in search(arrows.parents, given).items():
        nearest[node] = node if child is None else nearest[child]
    return OpenPath(tuple(path), links, ReadOnly({node: nearest[node] for node in colliders}))
