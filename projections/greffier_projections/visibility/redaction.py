"""Taking out of a value whatever could betray a hidden or an offstage character."""

from collections.abc import Container
from functools import cache
from typing import Any

from greffier_domain.rules import Command
from greffier_domain.support.merge import Json
from greffier_domain.values import OVERT, OWN, Value


def redact(value: Value, hidden: Container[str], *, always: bool = False, sealed: Container[str] = ()) -> Json:
    """A value's fields, without those that could betray a hidden character that it names."""
    data = value.dump()
    fields = {name: getattr(value, name) for name in data if name not in sealed}
    if always or any(_names(field, hidden) for field in fields.values()):
        shown = _fields_tagged(value.__class__, OVERT)
        if (character := getattr(value, "character", None)) and character not in hidden:
            shown |= _fields_tagged(value.__class__, OWN)
        shown = shown.difference(value.telltale_fields())
        fields = {name: field for name, field in fields.items() if name in shown}
    return {name: _redact_inside(field, data[name], hidden) for name, field in fields.items()}


def _names(field: object, hidden: Container[str]) -> bool:
    if isinstance(field, tuple):
        return any(_names(item, hidden) for item in field)
    return isinstance(field, str) and field in hidden


def _redact_inside(field: object, plain: Any, hidden: Container[str]) -> Any:
    if isinstance(field, Value):
        return redact(field, hidden)
    if isinstance(field, tuple):
        items = zip(field, plain, strict=True)
        return [_redact_inside(item, dumped, hidden) for item, dumped in items if not _is_for_gm_only(item)]
    if isinstance(field, dict):
        return {
            key: redact(item, hidden, always=key in hidden) if isinstance(item, Value) else plain[key]
            for key, item in field.items()
            if key in plain and (not item.is_for_gm_only() if isinstance(item, Value) else key not in hidden)
        }
    return plain


def _is_for_gm_only(item: object) -> bool:
    return isinstance(item, Value) and item.is_for_gm_only()


@cache
def _fields_tagged(kind: type[Value], tag: str) -> frozenset[str]:
    return frozenset(name for name, field in kind.model_fields.items() if tag in field.metadata)


def redact_args(command: type[Command], args: Json, hidden: Container[str], *, always: bool = False) -> Json:
    """A plain value stays as it was sent, however the rules read it, so that its sender can recognise it."""
    shown = redact(command.load(args), hidden, always=always)
    return {name: part if isinstance(part, dict | list) else args[name] for name, part in shown.items() if name in args}


def without(data: Any, offstage: Container[str]) -> Any:
    """JSON less those ids, and less the items of its lists and maps that are about one of them."""
    if isinstance(data, list):
        kept = ((item, without(item, offstage)) for item in data if not is_about(item, offstage))
        return [rest for item, rest in kept if rest != [] or item == []]
    if isinstance(data, dict):
        return {
            key: without(value, offstage)
            for key, value in data.items()
            if key not in offstage and not is_about(value, offstage)
        }
    return data


def is_about(item: object, characters: Container[str]) -> bool:
    values = item.values() if isinstance(item, dict) else [item]
    return any(isinstance(value, str) and value in characters for value in values)
