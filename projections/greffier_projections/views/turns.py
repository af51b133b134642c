"""Play by post: how a duel divides into turns."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from itertools import groupby

from greffier_domain.support.merge import Json


def duel_turns(awaited: Mapping[int, str | None], seen: Iterable[int]) -> list[Json]:
    """A turn is one forum post: all that happens before the duel waits for someone else.

    `awaited` gives who must move after each entry that changed the duel, and `seen` the entries to share out.
    """
    handovers = [next(run) for _, run in groupby(awaited, key=awaited.__getitem__)]
    turns = [list(run) for _, run in groupby(seen, key=lambda seq: bisect_left(handovers, seq))]
    return [{"after": turn[0] - 1, "before": turn[-1] + 1} for turn in turns]
