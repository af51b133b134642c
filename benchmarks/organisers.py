"""What an organiser's storage limit costs: in play, and each time that their use is measured."""

from functools import partial
from statistics import median

from benchmarks.growth import ms
from benchmarks.load import MOVES, WARMUP, cpu_seconds, greffier_tables, play
from greffier_domain import limits
from greffier_server.bootstrap import open_database
from greffier_server.storage.maintenance import organisers
from greffier_server.storage.maintenance.metering import Meter
from tests.organising import Founder
from tests.serving import FreshServer

ROUNDS = 7
TABLES = limits.ORGANISER_CAMPAIGNS


class Founding:
    """The server, as `greffier_tables` sees it, with campaigns that this founder makes."""

    def __init__(self, founder):
        self.port, self.campaign = founder.server.port, founder.campaign


def cost(founder):
    """The server's CPU time for a command, in microseconds, read models included."""
    tables, start = greffier_tables(Founding(founder), count=TABLES), cpu_seconds(founder.server)
    play(founder.server, tables)
    return 1e6 * (cpu_seconds(founder.server) - start) / (TABLES * (WARMUP + MOVES))


def measure(scratch):
    with FreshServer(scratch / "organisers.sqlite3", backups="off") as server, open_database(server.database) as store:
        host, costs, first = Founder(server), [], None
        print("| Store | One organiser's journals | First measure | Later ones |\n| --- | --- | --- | --- |")
        for turn in range(ROUNDS):
            costs.append((cost(host), cost(organiser := host.add())))
            first = first or organisers.find(store, organiser.id)
            if turn in (0, ROUNDS - 1):
                use = partial(Meter(store).use, first)
                times = f"{ms(use):.1f} ms | {median(ms(use) for _ in range(200)):.2f} ms"
                print(f"| {store.size() / limits.MIB:.1f} MiB | {use().size / limits.MIB:.1f} MiB | {times} |")
        free, limited = (median(side) for side in zip(*costs, strict=True))
        print(f"\nCPU for a command: {free:.0f} µs in the host's campaigns, {limited:.0f} µs in an organiser's.")
        print("Their ratio in each round:", *(f"{theirs / hosts:.2f}" for hosts, theirs in costs))
