"""Dicelette's formulas, rewritten in our notation. Its arithmetic has fractions, and ours rounds each division down."""

import ast
import re
from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from greffier_domain.notation import key_of
from greffier_domain.values import fold

_BRACES = re.compile(r"\{\{(.+?)\}\}")
_EXPRESSION = re.compile(r"\{exp[^{}]*\}")
_COUNTED = re.compile(r"\{([^{}<>=]+)([<>=]+[^{}]+)\}")
_NAME = re.compile(r"@[^-+*/(),<>=!{}\s]+")
_LETTER = r"[^\W\d_]"
_SIGNS = {ast.Add: "+", ast.Sub: "-"}


class _Ratio(NamedTuple):
    over: str
    under: int = 1

    def times(self, factor: int) -> str:
        if factor == 1:
            return self.over
        return str(int(self.over) * factor) if self.over.isdecimal() else f"{_tight(self.over)}*{factor}"

    def floor(self) -> str:
        return self.over if self.under == 1 else f"{_tight(self.over)}/{self.under}"


def _tight(formula: str) -> str:
    return formula if re.fullmatch(r"[\w@.]+", formula) else f"({formula})"


class Translator:
    def __init__(self, stats: Sequence[str]) -> None:
        names = sorted((re.escape(fold(name)) for name in stats if key_of(name)), key=len, reverse=True)
        before, after = r"(?:(?<![\w@.])|(?<=\dd)|(?<=^d))\$?", rf"(?!{_LETTER}(?<!d)|d(?!\d)|\d|\()"
        self._stats = re.compile(f"{before}({'|'.join(names) or '(?!)'}){after}")
        self.has_rounded = False
        """Whether the latest formula had a fraction that Dicelette would have kept."""

    def arithmetic(self, formula: str) -> str:
        self.has_rounded = False
        return self._whole(self._named(formula))

    def dice(self, formula: str) -> str:
        self.has_rounded = False
        text = self._named(_EXPRESSION.sub(" @modifier ", formula))
        self.has_rounded = "/" in _BRACES.sub("", text) and "floor(" not in text
        text = _BRACES.sub(lambda found: f"({self._whole(found[1])})", text)
        text = _COUNTED.sub(r"(\1cs\2)", text).replace("floor(", "(")
        return re.sub(r"(d\d+)d(\d)", r"\1dl\2", text).strip()

    def _named(self, formula: str) -> str:
        text = self._stats.sub(lambda found: f"@{key_of(found[1])} ", fold(formula))
        return re.sub(
            r" +(?=[-+*/)<>=,}]|$)|(?<=[-+*/(]) +", "", re.sub(rf"\$(?:(?!{_LETTER})|(?=d\d))", "@stat ", text)
        )

    def _whole(self, formula: str) -> str:
        """What cannot be rewritten is left for our own parser to read, or to explain."""
        names = _NAME.findall(formula)
        ranks = iter(range(len(names)))
        try:
            tree = ast.parse(_NAME.sub(lambda _: f"n{next(ranks)}", formula).strip(), mode="eval")
            ratio = _ratio(tree.body, {f"n{rank}": name for rank, name in enumerate(names)})
        except (SyntaxError, ValueError, KeyError, ZeroDivisionError, OverflowError):
            self.has_rounded |= "/" in formula
            return formula
        self.has_rounded |= ratio.under != 1
        return ratio.floor()


def _ratio(node: ast.expr, names: dict[str, str]) -> _Ratio:
    match node:
        case ast.Name():
            return _Ratio(names[node.id])
        case ast.Constant(value=int() | float() as value):
            number = Fraction(str(value))
            return _Ratio(str(number.numerator), number.denominator)
        case ast.UnaryOp(op=ast.USub()):
            inner = _ratio(node.operand, names)
            return _Ratio(f"(-{_tight(inner.over)})", inner.under)
        case ast.BinOp():
            return _operated(node.op, _ratio(node.left, names), _ratio(node.right, names))
        case ast.Call(func=ast.Name(id=function)):
            return _called(function, [_ratio(argument, names) for argument in node.args])
    raise ValueError


def _operated(operator: ast.operator, left: _Ratio, right: _Ratio) -> _Ratio:
    match operator:
        case ast.Add() | ast.Sub():
            under = lcm(left.under, right.under)
            second = right.times(under // right.under)
            second = _tight(second) if isinstance(operator, ast.Sub) else second
            return _Ratio(f"{left.times(under // left.under)}{_SIGNS[type(operator)]}{second}", under)
        case ast.Mult():
            return _Ratio(f"{_tight(left.over)}*{_tight(right.over)}", left.under * right.under)
        case ast.Div() if right.over.isdecimal() and int(right.over):
            return _Ratio(left.times(right.under), left.under * int(right.over))
    raise ValueError


def _called(function: str, arguments: Sequence[_Ratio]) -> _Ratio:
    if function in ("min", "max"):
        under = lcm(*(each.under for each in arguments))
        return _Ratio(f"{function}({', '.join(each.times(under // each.under) for each in arguments)})", under)
    ((over, under),) = arguments
    if function == "abs":
        return _Ratio(f"max({over}, -{_tight(over)})", under)
    added = {"floor": 0, "ceil": under - 1, "round": under // 2}[function]
    return _Ratio(_Ratio(f"{over}+{added}" if added else over, under).floor())
