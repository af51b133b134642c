from concurrent.futures import ThreadPoolExecutor
from threading import Event

from greffier_domain.journal.entry import Entry
from greffier_domain.support.pacing import PACE
from tests.tabletop import Tabletop


def test_a_thread_that_stands_still_while_loading_events_holds_up_no_other():
    table, standing, go_on = Tabletop("ardri"), Event(), Event()
    line = next(table.journal.entries(1, 1)).line
    theirs, ours = (Entry.from_line(line, table.journal.games) for _ in range(2))

    def chore():
        PACE.set(lambda: (standing.set(), go_on.wait(20)))
        return theirs.loaded_events

    with ThreadPoolExecutor(2) as threads:
        still = threads.submit(chore)
        try:
            assert standing.wait(20)
            loaded = threads.submit(lambda: ours.loaded_events).result(10)
        finally:
            go_on.set()
        assert (loaded, ours.loaded_events is loaded) == (still.result(), True)
