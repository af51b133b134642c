"""Failing with a message that says what broke and where. pytest explains a bare `assert` only in test files."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import zip_longest
from typing import Any

from greffier_domain.state import State


class _Absent:
    def __repr__(self) -> str:
        return "nothing"


ABSENT = _Absent()


def differences(one: Any, other: Any, path: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Each dotted path at which two JSON values differ, with what each holds there."""
    if isinstance(one, dict) and isinstance(other, dict):
        for key in {**one, **other}:
            yield from differences(one.get(key, ABSENT), other.get(key, ABSENT), f"{path}.{key}")
    elif isinstance(one, list | tuple) and isinstance(other, list | tuple):
        for index, (left, right) in enumerate(zip_longest(one, other, fillvalue=ABSENT)):
            yield from differences(left, right, f"{path}.{index}")
    elif one != other:
        yield path.removeprefix("."), one, other


def require_equal(found: Any, expected: Any, problem: str) -> None:
    if found == expected:
        return
    lines = [
        f"\n  {path}{': ' if path else ''}{one!r} instead of {other!r}"
        for path, one, other in differences(found, expected)
    ]
    if lines:
        raise AssertionError(problem + "".join(lines[:8]))


def require_same_states(found: Mapping[Any, State], expected: Mapping[Any, State], problem: str) -> None:
    if found != expected:
        one, other = ({key: state.dump() for key, state in states.items()} for states in (found, expected))
        require_equal(one, other, problem)
        raise AssertionError(f"{problem} They print alike, so a field holds another type than the one it declares.")


@contextmanager
def failing_at(where: str) -> Iterator[None]:
    """Say where the game's own code raised. Its traceback is kept as the cause."""
    try:
        yield
    except AssertionError as error:
        raise AssertionError(f"{where}: {error}") from error
    except Exception as error:
        raise AssertionError(f"{where}: {type(error).__name__}: {error}") from error
