"""What a client that says hello is sent before the live stream. No socket is involved."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import ConfigDict

from greffier_domain import limits
from greffier_domain.journal.world import World
from greffier_domain.refusals import malformed
from greffier_domain.support import proof
from greffier_domain.values import Between, Flag, Id, Value
from greffier_projections.layouts.pieces import layouts
from greffier_projections.layouts.seen import Seen
from greffier_projections.views.encoded import encoded_snapshot
from greffier_projections.views.lean import lean_snapshot
from greffier_server.gateway.deliveries import frame
from greffier_server.storage.campaign.journal import LATEST
from greffier_server.storage.queries.reading import Reader

HALF_A_POSITION = malformed(
    "half_a_position", "« after » et « hash » vont ensemble.", "“after” and “hash” go together."
)


LayoutKeys = Annotated[tuple[str, ...], Between(0, limits.LAYOUTS_AT_ONCE)]


class Watch(Value):
    """It replaces the layouts that a socket watches."""

    model_config = ConfigDict(extra="ignore")

    layouts: LayoutKeys


class Hello(Value):
    model_config = ConfigDict(extra="ignore")

    type: Literal["hello"]
    token: Id
    after: Annotated[int, Between(0, LATEST)] | None = None
    hash: Id | None = None
    lang: Id | None = None
    waiting: Flag = False
    view: Literal["mine", "players"] = "mine"
    lean: Flag = False
    has_state: Flag = False
    """The client holds the state as of `after`, and its `layouts` too."""
    layouts: LayoutKeys = ()

    def require_whole_position(self) -> None:
        if self.after != 0 and (self.after is None) != (self.hash is None):
            raise HALF_A_POSITION()


def greeting(hello: Hello, reader: Reader, world: World) -> Iterator[str]:
    if hello.after is not None:
        if reason := _why_not_resume(hello.after, hello.hash, reader, world):
            yield frame({"type": "reset", "reason": reason})
        else:
            yield from (frame({"type": "entry", "entry": view}) for view in reader.views(hello.after))
    if hello.has_state and (hello.after, hello.hash) == (world.seq, world.hash):
        yield frame({"type": "state", "seq": world.seq, "hash": world.hash})
        return
    seen = Seen(world, reader.viewer.anonymous())
    more = {"layouts": layouts(hello.layouts, seen, reader.language)} if hello.layouts else {}
    if hello.lean:
        yield frame({"type": "state", **lean_snapshot(world, reader.viewer), **more})
    else:
        yield encoded_snapshot(world, reader.viewer, type="state", **more).decode()


def _why_not_resume(after: int, last_hash: str | None, reader: Reader, world: World) -> str | None:
    entry = reader.journal.entry(after)
    known = entry.hash if entry else proof.GENESIS if after == 0 else None
    if known != (last_hash or proof.GENESIS):
        return "unknown_position"
    return "too_far_behind" if world.seq - after > limits.RESUME_ENTRIES else None
