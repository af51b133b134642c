"""The tree that a notation is read into."""

import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from greffier_domain.support.names import remembered
from greffier_domain.values import fold

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
CONNECTIVES: dict[str, Callable[[int, int], bool]] = {
    "and": lambda left, right: bool(left and right),
    "or": lambda left, right: bool(left or right),
}
ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "min": min,
    "max": max,
}
OPERATIONS: dict[str, Callable[[int, int], int]] = {**ARITHMETIC, **COMPARISONS, **CONNECTIVES}

LETTER = "[a-zß-öø-\u02af\u0370-\u1fff\u3040-\ud7ff]"
"""Listed by range, since what `\\w` matches depends on the version of Python."""
_NOT_IN_A_KEY = re.compile(f"(?!{LETTER})[^0-9.]")

Kind = Literal["plain", "fate", "digits"]


def key_of(name: str) -> str:
    """“Sang-froid” is `@sangfroid`, `@sang_froid` and `@{sang froid}`."""
    return _key_of(fold(name))


@remembered
def _key_of(folded: str) -> str:
    return _NOT_IN_A_KEY.sub("", folded)


class Place(NamedTuple):
    """A part of the text as it was typed."""

    text: str
    start: int
    end: int

    @property
    def words(self) -> str:
        return self.text[self.start : self.end].strip()

    def replaced(self, new: str) -> str:
        return f"{self.text[: self.start]}{new}{self.text[self.end :]}".strip()


@dataclass(frozen=True, slots=True)
class Number:
    value: int


@dataclass(frozen=True, slots=True)
class Reference:
    key: str
    place: Place


@dataclass(frozen=True, slots=True)
class Bracketed:
    inner: "Node"


@dataclass(frozen=True, slots=True)
class Operation:
    sign: str
    left: "Node"
    right: "Node"
    place: Place


@dataclass(frozen=True, slots=True)
class Modifier:
    name: str
    sign: str | None
    """Of its condition, if one was written."""
    operand: "Node | None"
    place: Place


@dataclass(frozen=True, slots=True)
class Handful:
    """Dice of one kind. No die decides their number, their sides or their modifiers."""

    count: "Node"
    kind: Kind
    sides: "Node"
    modifiers: tuple[Modifier, ...]
    place: Place


Node = Number | Reference | Bracketed | Operation | Handful


@dataclass(frozen=True, slots=True)
class Phrase:
    """All that was typed."""

    tree: Node
    repeats: int
    place: Place
    """Without the prefix and the label."""
    label: str | None = None


def walk(node: Node | None) -> Iterator[Node]:
    """In the order of the text."""
    ahead = [node]
    while ahead:
        if (node := ahead.pop()) is None:
            continue
        yield node
        match node:
            case Bracketed():
                ahead.append(node.inner)
            case Operation():
                ahead += (node.right, node.left)
            case Handful():
                ahead += (*(modifier.operand for modifier in reversed(node.modifiers)), node.sides, node.count)


def replaced(node: Node, old: Node, new: Node) -> Node:
    if isinstance(node, Bracketed):
        return Bracketed(replaced(node.inner, old, new))
    if isinstance(node, Operation):
        return Operation(node.sign, replaced(node.left, old, new), replaced(node.right, old, new), node.place)
    return new if node is old else node


def is_condition(node: Node) -> bool:
    if isinstance(node, Bracketed):
        return is_condition(node.inner)
    return isinstance(node, Operation) and node.sign not in ARITHMETIC
