"""What each control of the host's page takes, on a short campaign and on a long one."""

from benchmarks.campaigns import store_campaign
from benchmarks.growth import ms
from greffier_server.bootstrap import open_database
from tests.hosting import Controls
from tests.serving import FreshServer

SIZES = (300, 6_000, 50_000)


def _timings(folder, entries):
    folder.mkdir()
    with open_database(path := str(folder / "greffier.sqlite3")) as database:
        stored = store_campaign(database, entries)
    with FreshServer(path) as server:
        server.http.headers["Connection"], controls = "close", Controls(server.url)
        controls.http.timeout = 900
        saved = controls.do("backups")["backups"][0]["name"]
        stored.on(server).play("ardri.act", stored.roll)
        return {
            "Allowing phones, until the server answers again": ms(lambda: controls.do_and_wait("lan", on=True)),
            "Showing what a backup would change": ms(lambda: controls.send("GET", f"backups/{saved}")),
            "Going back to it, until the server answers again": ms(
                lambda: controls.do_and_wait("restore", backup=saved, campaigns=[stored.campaign])
            ),
        }


def measure(scratch):
    columns = [_timings(scratch / f"host-{entries}", entries) for entries in SIZES]
    print("| Entries |", *(f"{entries:,} |" for entries in SIZES))
    print("| --- " * (len(SIZES) + 1) + "|")
    for name in columns[0]:
        print(f"| {name} |", *(f"{column[name] / 1000:.2f} s |" for column in columns))
