"""A sheet's history: who changed which value, when, from what to what, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate
from typing import Any

from greffier_domain.events import Renaming
from greffier_domain.journal.games import Games
from greffier_domain.journal.mentions import Mentions
from greffier_domain.state import CharacterState
from greffier_domain.support.keys import Key
from greffier_domain.support.merge import Json
from greffier_domain.text import Language
from greffier_projections.views.formatting import Path, by_item
from greffier_projections.views.moved import Comparison, Moved
from greffier_projections.views.quoting import in_parts
from greffier_projections.visibility import BESIDE_THE_SHEET, GM, STRANGER, Viewer


def _sheet(character: CharacterState | None, viewer: Viewer) -> Json:
    """With what lies beside it, under names that no game's field can have."""
    if not (character and viewer.sees_sheet(character)):
        return {}
    sheet = character.sheet.dump()
    if character.extras:
        sheet["@extras"] = {each.name: {"value": each.value, "maximum": each.maximum} for each in character.extras}
    if character.saved_rolls:
        sheet["@saved_rolls"] = [{"name": each.name, "notation": each.notation} for each in character.saved_rolls]
    return viewer.mask(sheet)


@dataclass(frozen=True, slots=True)
class Field:
    """A value of a sheet, at a dotted path."""

    path: str
    watched: str
    """One of `Moment.paths` whenever this value changes."""
    through_items: Path | None = None
    """If it lies in a list: its path with each item's name for its index, since an item may change places."""

    @classmethod
    def of(cls, path: str, character: CharacterState | None, viewer: Viewer) -> "Field":
        steps, is_in_a_list, depth = [], False, 0
        value: Any = _sheet(character, viewer)
        for step in path.split("."):
            if (items := by_item(value)) is not None:
                is_in_a_list, step = True, {str(index): name for index, name in enumerate(items)}.get(step, step)
            steps.append(step)
            depth += items is not None or isinstance(value, dict)
            value = _inside(value, step)
        watched = ".".join(steps[: 1 if viewer.masked else depth])  # A mask may stand for an item's name.
        return cls(path, watched, tuple(steps) if is_in_a_list else None)

    def changes(self, before: Json, after: Json) -> Iterator[tuple[str, Any, Any]]:
        if self.through_items is None:
            for path, old, new in _differences(before, after, ""):
                if f"{path}.".startswith(f"{self.path}.") or self.path.startswith(f"{path}."):
                    yield path, old, new
        elif (old := reduce(_inside, self.through_items, before)) != (
            new := reduce(_inside, self.through_items, after)
        ):
            yield self.path, old, new

    def meets(self, path: Path) -> bool:
        """Whether a row is at, under or around it."""
        own, other = ".".join(self.through_items or (self.path,)).removeprefix("@"), ".".join(path)
        return f"{other}.".startswith(f"{own}.") or own.startswith(f"{other}.")


def _inside(value: Any, step: str) -> Any:
    return _contents(value).get(step)


def _contents(value: Any) -> Json:
    return value if isinstance(value, dict) else by_item(value) or {}


@dataclass(frozen=True, slots=True)
class Moment:
    """One character just before and just after an entry."""

    before: CharacterState | None
    after: CharacterState | None

    def under(self, renaming: Renaming) -> "Moment":
        """As if the values had always had their new names."""
        return Moment(self.before and self.before.but(sheet=renaming.applied(self.before.sheet)), self.after)

    def changes(self, viewer: Viewer, field: Field | None = None) -> list[Json]:
        """Changed values by dotted path: all of them, or those at, under or around `field`."""
        before, after = _sheet(self.before, viewer), _sheet(self.after, viewer)
        return [
            {"field": path, **{name: value for name, value in (("before", old), ("after", new)) if value is not None}}
            for path, old, new in (field.changes(before, after) if field else _differences(before, after, ""))
        ]

    def moved(self, key: Key, games: Games, viewer: Viewer, language: Language, field: Field | None) -> list[Moved]:
        """The same in words. A sheet that comes into sight lists its values only if one is asked for."""
        if not field and not (self.before and viewer.sees_sheet(self.before)):
            return []
        moved = Comparison(games, Mentions(), viewer, language).of_sheet(key, self.before, self.after)
        return [each for each in moved if not field or field.meets(each.path)]

    def paths(self) -> set[str]:
        """Where it changed for anyone, at every depth, with items by name. The whole sheet has an empty path."""
        before, after = self.before, self.after
        if not (before and after) or STRANGER.sees_sheet(before) != STRANGER.sees_sheet(after):
            return {""}
        is_same = all(getattr(before, part) is getattr(after, part) for part in ("sheet", *BESIDE_THE_SHEET))
        changed = () if is_same else _paths(_sheet(before, GM), _sheet(after, GM))
        # A name may hold a dot.
        return {above for path in changed for above in accumulate(path.split("."), "{}.{}".format)}


def _paths(before: Any, after: Any, prefix: str = "") -> Iterator[str]:
    old, new = _contents(before), _contents(after)
    for name in {**old, **new}:
        if old.get(name) != new.get(name):
            yield f"{prefix}{name}"
            yield from _paths(old.get(name), new.get(name), f"{prefix}{name}.")


def history_item(view: Json, changes: list[Json], moved: Sequence[Moved] = ()) -> Json | None:
    """A hidden entry is listed only where it changed a value that the viewer can see."""
    item = in_parts(view) | {name: view[name] for name in ("author", "status") if name in view}
    item |= {"changes": changes, "moved": [each.dump() for each in moved]}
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
