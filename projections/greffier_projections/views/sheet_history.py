"""A sheet's history: who changed which value, when, from what to what, and why."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from greffier_domain.state import CharacterState
from greffier_domain.support.merge import Json
from greffier_projections.visibility import Viewer

_TOLD = ("seq", "hidden", "at", "author", "author_name", "text", "status")


@dataclass(frozen=True, slots=True)
class Moment:
    """One character just before and just after an entry."""

    before: CharacterState | None
    after: CharacterState | None

    def changes(self, viewer: Viewer, field: str | None = None) -> list[Json]:
        """Changed values by dotted path: all of them, or those at, under or around `field`."""
        before, after = (
            viewer.mask(s.sheet.dump()) if s and viewer.sees_sheet(s) else {} for s in (self.before, self.after)
        )
        return [
            {"field": path, **{name: value for name, value in (("before", old), ("after", new)) if value is not None}}
            for path, old, new in _differences(before, after, "")
            if not field or f"{path}.".startswith(f"{field}.") or field.startswith(f"{path}.")
        ]


def history_item(view: Json, changes: list[Json]) -> Json | None:
    """A hidden entry is listed only where it changed a value that the viewer can see."""
    item = {name: view[name] for name in _TOLD if name in view} | {"changes": changes}
    if view.get("hidden"):
        return item if changes else None
    if reason := view["command"]["args"].get("reason"):
        item["reason"] = reason
    return item | {"events": [event["type"] for event in view["events"]]}


def _differences(before: Json, after: Json, prefix: str) -> Iterator[tuple[str, Any, Any]]:
    for name in {**before, **after}:
        old, new = before.get(name), after.get(name)
        if isinstance(old, dict | None) and isinstance(new, dict | None):
            yield from _differences(old or {}, new or {}, f"{prefix}{name}.")
        elif old != new:
            yield f"{prefix}{name}", old, new
