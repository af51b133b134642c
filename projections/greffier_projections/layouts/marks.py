"""Which values of a layout an entry moved, for a replay."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping

from greffier_domain.support.merge import Json
from greffier_domain.support.pacing import paced
from greffier_domain.text import Language
from greffier_projections.layouts.pieces import piece
from greffier_projections.layouts.seen import Seen


def mark_all(found: Mapping[str, Json | None], after: Seen, before: Seen, language: Language) -> None:
    for key, layout in paced(found.items()):
        if layout and (earlier := piece(key, before, language).layout):
            _mark_moved(layout, earlier)
            kind, _, character = key.partition(":")
            holder = ("play", "") if kind == "table" else ("character", character)
            if kind in ("sheet", "card", "table") and (were := _extras_were(holder, after, before)):
                layout["extras_were"] = were


def _extras_were(holder: tuple[str, str], after: Seen, before: Seen) -> dict[str, int]:
    now, then = (
        {extra["name"]: extra["value"] for extra in seen.get(*holder).get("extras", ())} for seen in (after, before)
    )
    return {name: value for name, value in then.items() if now.get(name, value) != value}


def _mark_moved(layout: Json, before: Json) -> None:
    """Gives `moved` to each value or line that is new or reads otherwise, and `was` to a value that changed."""
    earlier = dict(_values(before))
    for place, part in _values(layout):
        old = earlier.get(place)
        if old is None or old.get("value") != part.get("value"):
            part |= {"moved": True} if old is None else {"moved": True, "was": old["value"]}
        elif any(old.get(name) != part.get(name) for name in ("maximum", "out_of", "detail")):
            part["moved"] = True


def _values(layout: Json) -> Iterator[tuple[Hashable, Json]]:
    """Each by its words, which follow an item of a list wherever it goes."""
    for area, parts in [("", layout.get("parts", [])), *layout.get("sides", {}).items()]:
        yield from _named(parts, area)
    yield from _named([part for column in layout.get("columns", ()) for part in column], "")


def _named(parts: list[Json], within: Hashable) -> Iterator[tuple[Hashable, Json]]:
    namesakes = Counter[Hashable]()
    for part in parts:
        name = part["kind"], part.get("label") or part.get("text") or part.get("title")
        namesakes[name] += 1
        # Groups with no title come and go, so their places tell nothing.
        place = (within, name, namesakes[name]) if name[1] else within
        if part["kind"] == "group":
            yield from _named(part["parts"], place)
        elif part["kind"] != "action":
            yield place, part
