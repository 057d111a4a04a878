"""Reading the local pieces of a model, above all the table of p(variable | its parents)."""

import inspect
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import product, zip_longest
from keyword import iskeyword
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import require_type
from ..core.arithmetic import is_zero
from ..core.functions import by_name
from ..core.names import Name, as_names, quoted, require_distinct, require_each
from ..graphs.dag import DAG
from ..tables.weights import Outcome, as_outcome, picker, read_law

# Decimals may miss 1 by this much: ten of them, rounded to three places, do no worse.
ROUNDING = 0.005


class Conditional(NamedTuple):
    """A variable's table. ``law_at`` takes the values of ``parents``, in that order."""

    parents: tuple[Name, ...]
    law_at: Callable[[Outcome], Any]

    def laws(self, rows: Iterable[Outcome]) -> dict[Outcome, dict[Hashable, Any]]:
        """The law at each row of the parents' values, checked and adding up to one."""
        return {row: self._law(row) for row in rows}

    def _law(self, row: Outcome) -> dict[Hashable, Any]:
        where = f" at {dict(zip(self.parents, row, strict=True))}" if row else ""
        if (written := self.law_at(row)) is None:
            raise ValueError(f"there is no law{where}")
        law = read_law(written)
        total = sum(law.values())
        if is_zero(total - 1):
            return law
        if not (_in_decimals(total, written) and abs(total - 1) <= ROUNDING):
            raise ValueError(f"the probabilities{where} add up to {total}, not 1")
        return {value: p / total for value, p in law.items()}


def read_tables(dag: DAG, tables: Mapping[Any, Any]) -> dict[Name, Conditional]:
    """Each variable's table, parents first. ``bayes_net`` describes what they may be."""
    require_type(dag, DAG, "a DAG")
    require_type(tables, Mapping, "the tables as {name: table}")
    names = {str(name): name for name in dag.variables} | {name: name for name in dag.variables}
    headings = [_heading(key, names) for key in tables]
    require_distinct([name for name, _ in headings])
    entries = {
        name: (named, table) for (name, named), table in zip(headings, tables.values(), strict=True)
    }
    require_each(dag.variables, entries, "table")
    conditionals = {}
    for name in dag.order:
        with about(f"the table of {name!r}"):
            conditionals[name] = _conditional(name, tuple(dag.parents(name)), *entries[name])
    return conditionals


def from_array(array: Any, parents: Sequence[Sequence[Any]], values: Sequence[Any]) -> dict:
    """Label an array that has an axis for each parent, and then one for the variable's values."""
    laws = (
        dict(zip(values, p, strict=True)) for p in np.reshape(array, (-1, len(values))).tolist()
    )
    return dict(zip(product(*parents), laws, strict=True))


def _heading(key: Any, names: Mapping[Any, Name]) -> tuple[Name, tuple[Name, ...] | None]:
    """The variable that a key is for, with its parents if the key names them."""
    if isinstance(key, str) and "|" in key and key not in names:
        child, _, listed = key.partition("|")
        # The hidden parent U(a,b) has a comma of its own.
        words = [word.strip() for word in (child, *re.split(r",(?![^()]*\))", listed))]
        key = tuple(names.get(word, word) for word in words if word)
    name, *parents = as_names(key) or [key]
    return name, tuple(parents) if isinstance(key, tuple) else None


def _conditional(
    name: Name, parents: tuple[Name, ...], named: tuple[Name, ...] | None, table: Any
) -> Conditional:
    if named is not None and (len(named), set(named)) != (len(parents), set(parents)):
        raise ValueError(f"the key names the parents {named}, but in the graph they are {parents}")
    if callable(table) and _takes_names(table, parents, named):
        return Conditional(parents, by_name(table, parents))
    if callable(table):
        law_at = by_position(table, named or parents)
    elif isinstance(table, Mapping) and any(isinstance(v, Mapping | list) for v in table.values()):
        law_at = {as_outcome(key, named or parents): law for key, law in table.items()}.get
    else:
        return Conditional(parents, lambda row: table)
    if named is None and len(parents) > 1:
        plain = all(str(each).isidentifier() for each in (name, *parents))
        key = f"{name} | {', '.join(map(str, parents))}" if plain else (name, *parents)
        raise ValueError(
            f"nothing says which value belongs to which parent; write the key as {key!r}, "
            "with the parents in the order of their values"
        )
    reorder = picker(named or parents, parents)
    return Conditional(parents, lambda row: law_at(reorder(row)))


def _takes_names(
    function: Callable[..., Any], parents: Sequence[Name], named: Sequence[Name] | None
) -> bool:
    """Are the function's parameters meant as names of parents, rather than as places?"""
    parameters = inspect.signature(function).parameters.values()
    starred = any(each.kind is each.VAR_POSITIONAL for each in parameters)
    required = [each.name for each in parameters if each.default is each.empty]
    if named is not None:
        # A parent's name is never given another parent's value.
        moved = any(word in parents and word != at for word, at in zip_longest(required, named))
        return moved or not (starred or len(required) == len(named))
    nameable = all(name.isidentifier() and not iskeyword(name) for name in map(str, parents))
    return not required or any(word in parents for word in required) or (nameable and not starred)


def _in_decimals(total: Any, law: Any) -> bool:
    typed = isinstance(law, Mapping) and any(
        re.fullmatch(r"\d*\.\d+", str(p)) for p in law.values()
    )
    return isinstance(total, float) or (typed and isinstance(total, Fraction))


def by_position(function: Callable[..., Any], names: Sequence[Name]) -> Callable[[Outcome], Any]:
    """Turn a function with a parameter for each name into a function of the tuple of values."""
    try:
        inspect.signature(function).bind(*names)
    except TypeError:
        raise ValueError(f"the function must take the values of {quoted(names)}") from None
    return lambda outcome: function(*outcome)


@contextmanager
def about(piece: str) -> Iterator[None]:
    """Say which piece of a model an error comes from."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"in {piece}: {error}") from error
