"""Where each session begins and ends."""

from collections.abc import Iterable

from greffier_domain.journal.entry import Entry
from greffier_domain.journal.world import World
from greffier_domain.support.merge import Json


def session_change(entry: Entry, before: World, after: World) -> Json | None:
    """The time, and the session then open if there is one. None if the entry left the session as it was."""
    session = after.play.session
    if not before.seq or before.play.session == session:
        return None
    return {"at": entry.at, **(session.dump() if session else {})}


def session_spans(changes: Iterable[tuple[int, Json]], head: int) -> list[Json]:
    """Oldest first, each with the first and last seq that may belong to it."""
    sessions: dict[str, Json] = {}
    current: Json = {}
    for seq, change in changes:
        current["last"] = seq - ("id" in change)
        current = sessions.setdefault(change["id"], {**change, "first": seq}) if "id" in change else {}
        current["last"] = head
    return list(sessions.values())
