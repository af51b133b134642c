"""The arguments of a command, read from its JSON Schema."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from greffier_domain.rules import Command, RuledField
from greffier_domain.support.merge import Json
from greffier_domain.support.names import fold


@dataclass(frozen=True, slots=True)
class Slot:
    """One field of a form. A list of fixed length has one for each `place`."""

    argument: str
    schema: Json
    """Of one value, if it takes several."""
    is_required: bool
    default: Any = None
    takes_several: bool = False
    place: int | None = None
    ruled: RuledField | None = None

    @property
    def key(self) -> str | None:
        """Among the command's `inputs`."""
        return self.ruled.key if self.ruled else None

    def as_ruled(self, ruled: RuledField) -> "Slot":
        schema = ruled.schema or self.schema
        return replace(self, schema=schema, is_required=ruled.is_required, default=ruled.default, ruled=ruled)

    @property
    def name(self) -> str:
        if self.key:
            return f"{self.argument}.{self.key}"
        return self.argument if self.place is None else f"{self.argument}.{self.place}"

    @property
    def refers_to(self) -> str | None:
        return self.schema.get("x-refers-to")

    @property
    def holds_lines(self) -> bool:
        """As a group roll does, with one for each character."""
        return self.takes_several and "character" in self.schema.get("properties", ())

    @property
    def placeholder(self) -> Any:
        """What to try in the place of a value that is yet to be typed."""
        return max(self.schema.get("minimum", 1), 1) if self.schema.get("type") == "integer" else "…"

    def held_in(self, args: Json) -> Any:
        held = args.get(self.argument)
        if self.key:
            members = held.items() if isinstance(held, dict) else ()
            return next((value for key, value in members if fold(key) == fold(self.key)), None)
        if self.place is None:
            return held
        return held[self.place] if isinstance(held, list) and self.place < len(held) else None

    def put(self, value: Any, args: Json) -> Json:
        if self.key:
            value = (args.get(self.argument) or {}) | {self.key: value}
        elif self.place is not None:
            held = args.get(self.argument)
            places = [*(held if isinstance(held, list) else ()), *[None] * self.place]
            value = [*places[: self.place], value, *(held[self.place + 1 :] if isinstance(held, list) else ())]
        return args | {self.argument: value}


@cache
def schema_of(kind: type[Command]) -> Json:
    return kind.model_json_schema()


def slots_of(schema: Json, definitions: Json, also_required: Container[str] = ()) -> list[Slot]:
    """Who acts comes first, then what is required. Switches come last."""

    def rank(slot: Slot) -> int:
        if slot.is_required:
            return 0 if slot.argument == "character" else 1
        return 3 if slot.schema.get("type") == "boolean" else 2

    return sorted(_slots(schema, definitions, also_required), key=rank)


def _slots(schema: Json, definitions: Json, also_required: Container[str]) -> Iterator[Slot]:
    for name, described in schema.get("properties", {}).items():
        own = _plain(described, definitions)
        slot = Slot(name, own, name in schema.get("required", ()) or name in also_required, own.get("default"))
        if own.get("x-unasked"):
            continue
        if own.get("type") != "array":
            yield slot
            continue
        slot = replace(slot, schema=_plain(own.get("items", {}), definitions))
        if slot.refers_to and slot.is_required and own.get("minItems", 0) == own.get("maxItems"):
            yield from (replace(slot, place=place) for place in range(own["maxItems"]))
        else:
            yield replace(slot, takes_several=True)


def _plain(schema: Json, definitions: Json) -> Json:
    """Without its reference or its null."""
    rest = {key: value for key, value in schema.items() if key not in ("$ref", "anyOf")}
    if "$ref" in schema:
        return _plain(definitions[schema["$ref"].rpartition("/")[2]] | rest, definitions)
    kinds = [kind for kind in schema.get("anyOf", ()) if kind.get("type") != "null"]
    return _plain(kinds[0] | rest, definitions) if len(kinds) == 1 else schema
