"""Replacing the free text in some data. The types of its fields say which strings are free text."""

from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import reduce
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from greffier_domain.notation.expression import relabelled
from greffier_domain.notation.fields import LABEL_SHOWN, LABELLED
from greffier_domain.values import FREE, Value, fold, tidied, upcast

Rewording = Callable[[str], str]


@dataclass(frozen=True, slots=True)
class Rewriter:
    new: Rewording
    kept: Container[str] = ()
    """Whole texts and notations to leave as they are."""
    in_amounts: bool = True

    def value(self, kind: type[Value], data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {name: self._field(kind, name, value) for name, value in data.items()}

    def text(self, text: str) -> str:
        tidy = tidied(text)
        replacement = self.new(tidy) if tidy and tidy not in self.kept else tidy
        return text if replacement == tidy else replacement

    def _field(self, kind: type[Value], name: str, value: Any) -> Any:
        """A stored field may have a former name. A dropped field has lost its type, so it is treated as free text."""
        today = next(iter(upcast(kind, {fold(name): value}, whole=False)), None)
        if today is None:
            return self.text(value) if isinstance(value, str) else value
        field = kind.model_fields.get(name) or kind.model_fields.get(today)
        return self._typed(field.rebuild_annotation(), value) if field else value

    def _typed(self, hint: Any, value: Any) -> Any:
        origin, parts = get_origin(hint), get_args(hint)
        if origin is Annotated:
            if isinstance(value, str) and (LABELLED if self.in_amounts else LABEL_SHOWN) in parts[1:]:
                return value if value in self.kept else relabelled(value, self.new)
            return self.text(value) if isinstance(value, str) and FREE in parts[1:] else self._typed(parts[0], value)
        if origin in (Union, UnionType):
            return reduce(lambda reworded, part: self._typed(part, reworded), parts, value)
        if origin in (tuple, list) and isinstance(value, list):
            return [self._typed(parts[0], item) for item in value]
        if origin is dict and isinstance(value, dict):
            return {key: self._typed(parts[1], item) for key, item in value.items()}
        return self.value(hint, value) if isinstance(hint, type) and issubclass(hint, Value) else value
