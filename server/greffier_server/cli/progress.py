"""A bar on a terminal's standard error, for long work. A pipe gets nothing."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

_LONG_ENTRIES = 2_000
_ENTRIES_PER_STEP = 100


@contextmanager
def progress_bar(total: int, description: str) -> Iterator[Callable[[int], None]]:
    """Gives the function that is told how many more entries are done."""
    if total < _LONG_ENTRIES or not sys.stderr.isatty():
        yield lambda count: None
        return
    from rich.console import Console  # It is slow to import, and short work shows no bar.
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(description, total=total)
        yield lambda count: bar.advance(task, count)


def with_progress(items: Iterable[T], total: int, description: str) -> Iterator[T]:
    with progress_bar(total, description) as advance:
        for count, item in enumerate(items, 1):
            yield item
            if count % _ENTRIES_PER_STEP == 0:
                advance(_ENTRIES_PER_STEP)
