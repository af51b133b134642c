"""The patches of one entry. What many sockets have in common is worked out once."""

from greffier_domain.journal.entry import Entry
from greffier_domain.journal.world import World
from greffier_domain.support.keys import Key
from greffier_domain.support.merge import Json
from greffier_domain.support.pacing import give_way
from greffier_projections.views.lean import LeanChange, Neighbours, changes_neighbours, keys_in
from greffier_projections.views.state import Personal, common_patch, keys_reread
from greffier_projections.visibility import Viewer


class Patches:
    """Whatever is kept by `bool` is kept for GMs and for the others."""

    def __init__(self, before: World, entry: Entry, after: World, previous: "Patches | None") -> None:
        self._before, self._after = before, after
        self.keys = keys_reread(before, after, entry)
        self._personal: Personal | None = None
        self._common: dict[bool, Json] = {}
        self._changed: dict[bool, frozenset[Key]] = {}
        self._lean: dict[tuple[bool, LeanChange], Json] = {}
        # Finding the neighbours reads every character, so they are handed on until an entry changes them.
        self._were: dict[bool, Neighbours] = previous._are if previous and previous._after.hash == before.hash else {}
        self._are: dict[bool, Neighbours] = (
            {} if self.keys and changes_neighbours(self.keys, before, after) else self._were
        )

    def change(self, viewer: Viewer) -> LeanChange | None:
        """None where a lean state is the whole state."""
        give_way()
        is_staff = viewer.is_staff
        for neighbours, world in ((self._were, self._before), (self._are, self._after)):
            if is_staff not in neighbours:
                neighbours[is_staff] = Neighbours.of(world, viewer)
        was, now = self._were[is_staff].around(viewer), self._are[is_staff].around(viewer)
        if was is None and now is None:
            return None
        if is_staff not in self._changed:
            self._changed[is_staff] = keys_in(self._common_patch(viewer))
        return LeanChange.of(self._changed[is_staff], was, now)

    def personal(self, viewer: Viewer) -> Json:
        give_way()
        self._personal = self._personal or Personal.of(self._before, self._after, self.keys)
        return self._personal.patch(viewer)

    def fields(self, viewer: Viewer, change: LeanChange | None, personal: Json) -> Json:
        """Those of the message that carries the entry."""
        patch = self._common_patch(viewer) | personal
        if change is None:
            return {"patch": patch}
        rest = {name: value for name, value in patch.items() if name not in ("characters", "duels")}
        return {
            "patch": rest | self._lean_patch(viewer, change),
            **({"stale": stale} if (stale := change.stale()) else {}),
        }

    def _lean_patch(self, viewer: Viewer, change: LeanChange) -> Json:
        """What an entry changes far from a member is the same for all of them."""
        if (key := (viewer.is_staff, change)) not in self._lean:
            afar = self._lean_patch(viewer, far) if (far := change.from_afar()) and far != change else None
            self._lean[key] = change.patch(self._before, self._after, viewer, afar)
        return self._lean[key]

    def _common_patch(self, viewer: Viewer) -> Json:
        if viewer.is_staff not in self._common:
            self._common[viewer.is_staff] = common_patch(self._before, self._after, self.keys, viewer)
        return self._common[viewer.is_staff]
