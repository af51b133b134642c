"""JSON Merge Patch (RFC 7396)."""

import json
from collections.abc import Callable, Mapping
from typing import Any

import orjson

from greffier_domain.support.pacing import give_way

Json = dict[str, Any]

_BYTES_AT_ONCE = 1 << 20


def merge(target: Mapping[str, Any], patch: Mapping[str, Any], key: Callable[[str], str] = str) -> Json:
    """Apply `patch`. Two member names are the same when `key` maps them to the same string."""
    merged = dict(target)
    spelling = {key(name): name for name in target}
    for given, value in patch.items():
        name = spelling.get(key(given), given)
        if value is None:
            merged.pop(name, None)
        elif isinstance(value, dict):
            old = merged.get(name)
            merged[name] = merge(old if isinstance(old, dict) else {}, value, key)
        else:
            merged[name] = value
    return merged


def diff(before: Mapping[str, Any], after: Mapping[str, Any]) -> Json:
    """The patch that turns `before` into `after`. Neither may hold a null."""
    patch: Json = {name: None for name in before if name not in after}
    for name, value in after.items():
        old = before.get(name)
        if old != value:
            patch[name] = diff(old, value) if isinstance(old, dict) and isinstance(value, dict) else value
    return patch


def in_key_order(data: Json) -> Json:
    """As the journal gives it back, with the keys of every object sorted."""
    ordered: Json = read_back(orjson.dumps(data, option=orjson.OPT_SORT_KEYS))
    return ordered


def read_back(written: bytes) -> Any:
    """Our own JSON. orjson would stop every other thread while it reads a long text, and a hook lets them run."""
    return orjson.loads(written) if len(written) < _BYTES_AT_ONCE else json.loads(written, object_hook=_giving_way)


def _giving_way(read: Json) -> Json:
    give_way()
    return read
