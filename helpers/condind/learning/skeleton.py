"""The first half of PC: remove each edge whose ends some set of neighbours separates."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, islice
from math import ceil, comb
from typing import TypeAlias

from ..core.progress import progress

# The variables are 0, 1, ..., p − 1, and a question is (x, y, given...) with x < y.
Question: TypeAlias = tuple[int, ...]
Neighbours: TypeAlias = list[set[int]]
# Answers questions of one size with their p-values.
Judge: TypeAlias = Callable[[Sequence[Question]], Iterable[float]]

BATCH = 20_000


def find_skeleton(
    p: int, judge: Judge, alpha: float, max_given: int, most_tests: int
) -> tuple[Neighbours, dict[tuple[int, int], Question], int]:
    """Return each variable's neighbours, a separator for each missing edge and the number of tests.

    Round k tries every set of k neighbours and only then removes edges, so order plays no part:
    this is PC-stable. The separator kept is the one with the largest p-value.
    """
    near = [set(range(p)) - {x} for x in range(p)]
    separators, tests = {}, 0
    for size in range(max_given + 1):
        if not any(len(around) > size for around in near):
            break
        planned = _count_questions(near, size)
        tests += planned
        _require_within_limit(tests, most_tests, size)
        best: dict[tuple[int, int], float] = {}
        batches = _batches(_questions(near, size))
        for batch in progress(f"PC, {size} given", batches, ceil(planned / BATCH)):
            for question, pvalue in zip(batch, judge(batch), strict=True):
                if pvalue > alpha:
                    pair = question[0], question[1]
                    if pvalue > best.get(pair, 0):
                        best[pair], separators[pair] = pvalue, question[2:]
        for x, y in best:
            near[x].remove(y)
            near[y].remove(x)
    return near, separators, tests


def _questions(near: Neighbours, size: int) -> Iterator[Question]:
    """For each edge x — y, every set of this many other neighbours of x, or of y."""
    if size == 0:  # The graph is still complete, so sorting neighbours would be the main cost.
        yield from _edges(near)
        return
    for edge in _edges(near):
        x, y = edge
        for given in combinations(sorted(near[x] - {y}), size):
            yield edge + given
        for given in combinations(sorted(near[y] - {x}), size):
            if not near[x].issuperset(given):  # or x has asked it already
                yield edge + given


def _count_questions(near: Neighbours, size: int) -> int:
    """How many there will be: those of x and those of y, less those that both would ask."""
    if size == 0:
        return sum(map(len, near)) // 2
    # Each of a variable's d edges asks about every set from its other d − 1 neighbours.
    either = sum(len(around) * comb(len(around) - 1, size) for around in near if around)
    return either - sum(comb(len(near[x] & near[y]), size) for x, y in _edges(near))


def _edges(near: Neighbours) -> Iterator[tuple[int, int]]:
    return ((x, y) for x, around in enumerate(near) for y in sorted(around) if x < y)


def _batches(questions: Iterator[Question]) -> Iterator[list[Question]]:
    """Questions go to the judge many at a time, so that it can share work between them."""
    while batch := list(islice(questions, BATCH)):
        yield batch


def _require_within_limit(tests: int, most_tests: int, size: int) -> None:
    if tests > most_tests:
        fewer = f"pass max_given={size - 1}, lower alpha or " if size else ""
        raise ValueError(
            f"conditioning on {size} variables takes pc to {tests:,} tests, past its limit of "
            f"{most_tests:,}; {fewer}use fewer variables"
        )
