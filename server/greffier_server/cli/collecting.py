"""When a server looks for cycles of garbage among its old objects.

That walks every sheet in memory and stops every thread, and Python would do it in the midst of whichever command
allocates the most. Young objects are still collected as they come, a few at a time.
"""

import gc
import sys
import time
from threading import Thread

_NEVER = 2**31 - 1
_MIDDLE_THRESHOLD = 0
"""Every other collection takes in the middle generation, which then stays small."""
_GLANCE_SECONDS = 15
_QUIET_SHARE = 0.01
_SPARE_BLOCKS = 5_000_000
"""About 400 MB."""


def collect_when_quiet() -> None:
    gc.freeze()  # What is loaded by now lives for ever, so no collection needs to walk it again.
    gc.set_threshold(gc.get_threshold()[0], _MIDDLE_THRESHOLD, _NEVER)
    Thread(target=_watch, name="greffier-collector", daemon=True).start()


def is_due(blocks: int, blocks_after_the_last: int, *, is_quiet: bool) -> bool:
    """A server that is never quiet waits until its memory has doubled."""
    grown = blocks - blocks_after_the_last
    return grown > (blocks_after_the_last // 4 if is_quiet else max(blocks_after_the_last, _SPARE_BLOCKS))


def _watch() -> None:
    """What one long command holds for a while is no sign of garbage, so growth must be seen twice."""
    kept = earlier = sys.getallocatedblocks()
    while True:
        cpu = time.process_time()
        time.sleep(_GLANCE_SECONDS)
        is_quiet = time.process_time() - cpu < _QUIET_SHARE * _GLANCE_SECONDS
        if is_due(min(earlier, blocks := sys.getallocatedblocks()), kept, is_quiet=is_quiet):
            gc.collect()
            blocks = kept = sys.getallocatedblocks()
        kept, earlier = min(kept, blocks), blocks
