"""The grammar. Spaces and case are ignored, and `docs/dice.md` gives the meaning.

phrase     = [prefix] [integer "#"] either [label]
either     = both {("or" | "ou") both}
both       = comparison {("and" | "et") comparison}
comparison = sum [("<" | "<=" | "=" | "!=" | ">=" | ">") sum]
sum        = ["+"] product {("+" | "-") product}
product    = signed {("*" | "/") signed}
signed     = ["-"] (handful | atom | ("min" | "max") "(" either {"," either} ")")
handful    = [atom] "d" (atom | "%" | "f") {modifier}
atom       = integer | "@" name | "(" either ")"
"""

import re
from collections.abc import Callable

from greffier_domain import limits
from greffier_domain.notation import problems
from greffier_domain.notation.labels import mistake_at, read_label
from greffier_domain.notation.problems import refuse, within
from greffier_domain.notation.scanning import Scanner
from greffier_domain.notation.syntax import (
    LETTER,
    Bracketed,
    Handful,
    Kind,
    Modifier,
    Node,
    Number,
    Operation,
    Phrase,
    Reference,
    is_condition,
    key_of,
    walk,
)
from greffier_domain.text import Text

_MODIFIERS = "kh|kl|k|dh|dl|ro|r(?!r)|min|max|cs"
_ENDS_A_WORD = f"(?=(?:{_MODIFIERS})*(?!{LETTER}))"
"""So that `1d20 rage` has a label, and `2d20 kl1` a modifier."""
_MODIFIER = f"!!|!|(?:{_MODIFIERS}){_ENDS_A_WORD}"
_D = f"d(?:[ée]s?)?(?= *(?:[0-9%(@]|f{_ENDS_A_WORD}))"
_NAME = f"(?:{LETTER}|[0-9_])+"
_REFERENCE = rf"@(?:\{{([^{{}}]+)\}}|({_NAME}(?:\.{_NAME})*))"
_CONDITION = "<=|>=|==|<(?!>)|>|=(?![<>])"
_PREFIX = f"[/!](?:roll|r)(?={_D}|(?!{LETTER}))"
_WITH_CONDITION = ("!", "!!", "r", "ro", "cs")
_NEED_A_NUMBER = ("min", "max", "cs")
_FAMILIES = dict.fromkeys(("k", "kh", "kl", "dh", "dl"), "keep") | {"!!": "!", "ro": "r"}


_PLACEHOLDER = re.compile(r" # \[…[0-9.]{0,32}\]$")
"""It stands for a masked or erased label, which may have been shorter."""


def parse(text: str) -> Phrase:
    within(len(_PLACEHOLDER.sub("", text)), 1, limits.NOTATION_CHARS, Text("caractères", "characters"))
    return _Parser(Scanner(text)).phrase()


class _Parser:
    def __init__(self, scanner: Scanner) -> None:
        self._text = scanner
        self._depth = 0

    def phrase(self) -> Phrase:
        text = self._text
        text.take(_PREFIX)
        start, repeats = text.next, 1
        if repeat := text.take(f"([0-9]+) *#(?= *(?:[-+0-9(@]|{_D}|m(?:in|ax) *\\())"):
            what = Text("répétitions", "repeats")
            repeats = within(int(repeat[1]), 1, limits.NOTATION_REPEATS, what, text.since(start))
        tree = self._either()
        return Phrase(tree, repeats, text.since(start), read_label(text))

    def _either(self) -> Node:
        return self._joined("or", f"(?:or|ou)(?!{LETTER})", self._both)

    def _both(self) -> Node:
        return self._joined("and", f"(?:and|et)(?!{LETTER})", self._comparison)

    def _joined(self, sign: str, pattern: str, operand: Callable[[], Node]) -> Node:
        start, node = self._text.next, operand()
        while is_condition(node) and self._text.take(pattern):
            second, right = self._text.next, operand()
            if not is_condition(right):
                raise refuse(self._text.since(second), problems.NOT_A_CONDITION)
            node = Operation(sign, node, right, self._text.since(start))
        return node

    def _comparison(self) -> Node:
        start, node = self._text.next, self._sum()
        if sign := self._text.take(f"!=|{_CONDITION}"):
            return Operation(sign[0].replace("==", "="), node, self._sum(), self._text.since(start))
        return node

    def _sum(self) -> Node:
        start = self._text.next
        self._text.take(r"\+")
        return self._chain(start, "[-+]", self._product)

    def _product(self) -> Node:
        return self._chain(self._text.next, "[*/]", self._signed)

    def _chain(self, start: int, signs: str, operand: Callable[[], Node]) -> Node:
        node = operand()
        while sign := self._text.take(signs):
            node = Operation(sign[0], node, operand(), self._text.since(start))
        return node

    def _signed(self) -> Node:
        start = self._text.next
        if self._text.take("-"):
            return Operation("-", Number(0), self._operand(), self._text.since(start))
        return self._operand()

    def _operand(self) -> Node:
        text, start = self._text, self._text.next
        if function := text.take(r"(min|max)(?= *\()"):
            first, *others = self._bracketed(many=True)
            for other in others:
                first = Operation(function[1], first, other, text.since(start))
            return Bracketed(first)
        atom = self._atom()
        place = text.since(start)
        if text.take(_D):
            if atom and _has_dice(atom):
                raise refuse(place, problems.NOT_FIXED)
            return self._handful(start, atom or Number(1))
        if atom is None:
            raise mistake_at(text, expecting_operand=True)
        return atom

    def _atom(self) -> Node | None:
        text, start = self._text, self._text.next
        if found := text.take("[0-9]+"):
            return Number(int(found[0]))
        if found := text.take(_REFERENCE):
            return Reference(key_of(found[1] or found[2]), text.since(start))
        return Bracketed(self._bracketed(many=False)[0]) if text.sees(r"\(") else None

    def _fixed_atom(self) -> Node | None:
        start, atom = self._text.next, self._atom()
        if atom and _has_dice(atom):
            raise refuse(self._text.since(start), problems.NOT_FIXED)
        return atom

    def _bracketed(self, *, many: bool) -> list[Node]:
        text, start = self._text, self._text.next
        text.take(r"\(")
        self._depth += 1
        within(self._depth, 0, limits.NOTATION_DEPTH, Text("parenthèses imbriquées", "nested brackets"))
        inside = [self._either()]
        while many and text.take("[,;]"):
            inside.append(self._either())
        if not text.take(r"\)"):
            if text.rest.strip():
                raise mistake_at(text)
            raise refuse(text.since(start), problems.UNCLOSED, f"{text.typed.strip()}{')' * self._depth}")
        self._depth -= 1
        return inside

    def _handful(self, start: int, count: Node) -> Handful:
        kind, sides = self._sides()
        modifiers: list[Modifier] = []
        while modifier := self._modifier():
            family = _FAMILIES.get(modifier.name, modifier.name)
            for earlier in modifiers:
                is_one_more_face = family == "r" and earlier.name == modifier.name
                if _FAMILIES.get(earlier.name, earlier.name) == family and not is_one_more_face:
                    raise refuse(modifier.place, problems.TWICE, modifier.place.replaced(""))
            modifiers.append(modifier)
        return Handful(count, kind, sides, tuple(modifiers), self._text.since(start))

    def _sides(self) -> tuple[Kind, Node]:
        text = self._text
        if text.take("%"):
            return "plain", Number(100)
        if text.take("f"):
            return "fate", Number(3)
        if found := text.take("666?(?![0-9])"):
            return "digits", Number(int(found[0]))
        if sides := self._fixed_atom():
            return "plain", sides
        raise refuse(text.onwards(), problems.NO_SIDES)

    def _modifier(self) -> Modifier | None:
        text, start = self._text, self._text.next
        if not (name := text.take(_MODIFIER)):
            return None
        sign = text.take(_CONDITION) if name[0] in _WITH_CONDITION else None
        is_negative = sign and text.take("-")
        operand = None if text.sees(rf"\( *(?!m(?:in|ax)){LETTER}") else self._fixed_atom()
        if operand is None and (sign or name[0] in _NEED_A_NUMBER):
            raise refuse(text.since(start), problems.NO_NUMBER)
        if operand and is_negative:
            operand = Operation("-", Number(0), operand, text.since(start))
        return Modifier(name[0], sign[0].replace("==", "=") if sign else None, operand, text.since(start))


def _has_dice(node: Node) -> bool:
    return any(isinstance(part, Handful) for part in walk(node))
