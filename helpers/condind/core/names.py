"""What counts as the name of a variable, and the errors for names that are wrong."""

import operator
from collections import Counter
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import Any, TypeAlias

Name: TypeAlias = str | int
Names: TypeAlias = Name | Iterable[Name]


def as_name(value: Any) -> Name:
    """Return a plain string or integer; NumPy's versions of the two are accepted."""
    if isinstance(value, str):
        return str(value)
    try:
        return operator.index(value)
    except TypeError:
        raise ValueError(f"a name is a string or an integer, not {value!r}") from None


def as_names(value: Names) -> tuple[Name, ...]:
    """Read one name or a collection of them. Sets are sorted; anything else keeps its order."""
    if type(value) in (str, int):
        return (value,)  # type: ignore[return-value]
    if isinstance(value, str | bytes) or not hasattr(value, "__iter__"):
        return (as_name(value),)
    names = tuple(map(as_name, value))
    return tuple(sorted(names, key=name_order)) if isinstance(value, set | frozenset) else names


def as_variables(value: Names) -> tuple[Name, ...]:
    """Read the names of a distribution's coordinates: distinct, and in a definite order."""
    if not (names := as_names(value)):
        raise ValueError("a distribution needs at least one variable")
    if isinstance(value, set | frozenset) and len(names) > 1:
        raise ValueError(f"a set has no order, so give the variables {quoted(names)} as a list")
    require_distinct(names)
    return names


def name_order(name: Name) -> tuple[bool, Name]:
    """A sort key that puts integers before strings, so that the two can be mixed."""
    return isinstance(name, str), name


def require_distinct(names: Collection[Name]) -> None:
    """Raise if a name is repeated."""
    if len(set(names)) < len(names):
        repeated = [name for name, count in Counter(names).items() if count > 1]
        raise ValueError(f"{quoted(repeated)} cannot appear more than once")


def require_known(names: Iterable[Name], known: Collection[Name]) -> None:
    """Raise if a name is not among the known ones, and point to the nearest that is."""
    unknown = [name for name in names if name not in known]
    if unknown:
        hint = f"; the nearest name is {nearest(unknown[0], known)!r}" if len(known) else ""
        raise ValueError(f"unknown variable {quoted(unknown)}{hint}")


def require_each(names: Collection[Name], entries: Collection[Any], what: str) -> None:
    """Raise unless there is an entry for each name, and for no other."""
    require_known(entries, dict.fromkeys(names))
    if missing := [name for name in names if name not in entries]:
        raise ValueError(f"no {what} is given for {quoted(missing)}")


def nearest(word: Name, known: Iterable[Name]) -> Name:
    """The known word that is spelt most like this one, whatever the case."""
    spellings = {str(name).casefold(): name for name in known}
    return spellings[get_close_matches(str(word).casefold(), spellings, n=1, cutoff=0)[0]]


def quoted(names: Iterable[Any]) -> str:
    """List names for an error message."""
    return ", ".join(map(repr, names))
