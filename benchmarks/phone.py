"""A first screen and an incoming entry on a slow phone, against the last release. Needs Chromium."""

import shutil
import subprocess
from dataclasses import dataclass
from statistics import median

import orjson
from playwright.sync_api import sync_playwright

from benchmarks.forum import FEW, MANY
from benchmarks.release import CODE, RELEASE, ReleasedServer, release_python
from tests.e2e.browser.conftest import BROWSERS, QUIET
from tests.e2e.browser.seats import PHONE
from tests.installed import GAMES
from tests.serving import FreshServer, Member

VISITS, ENTRIES = 3, 7
CPU_SLOWDOWN = 4
NETWORK = {"offline": False, "latency": 40, "downloadThroughput": 500_000, "uploadThroughput": 125_000}
SETTLING_MS, AFTERMATH_MS = 3000, 700
"""What follows the first screen is no part of an entry's cost, and whatever an entry sets off is."""
# The next frame begins once this one has been laid out and painted.
FIRST_SCREEN = """async () => {
    const frame = () => new Promise(requestAnimationFrame);
    while (!document.querySelector(".content .gauge")) await frame();
    await frame();
    return performance.now();
}"""
TOLD = "(reason) => [...document.querySelectorAll('.herald > *')].some((line) => line.textContent.includes(reason))"
UNITS = {"Received before the first screen": "KB", "First screen": "ms", "Someone else's entry": "ms"}
STORE_FORUMS = f"""
import sys, orjson
from benchmarks.forum import open_database, store_forum
with open_database(sys.argv[1]) as database:
    print(orjson.dumps([store_forum(database, {FEW}), store_forum(database, {MANY})]).decode())
"""


class Phone:
    """A browser that has never been there."""

    def __init__(self, chromium):
        self.page = chromium.new_context(locale="en-GB", reduced_motion="reduce", **PHONE).new_page()
        self.page.set_default_timeout(120_000)
        self.received = 0
        self._tools = tools = self.page.context.new_cdp_session(self.page)
        tools.on("Network.loadingFinished", lambda event: self._count(event["encodedDataLength"]))
        tools.on("Network.webSocketFrameReceived", lambda event: self._count(len(event["response"]["payloadData"])))
        tools.send("Network.enable")
        tools.send("Network.emulateNetworkConditions", NETWORK)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})
        tools.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})

    def busy_ms(self):
        metrics = {each["name"]: each["value"] for each in self._tools.send("Performance.getMetrics")["metrics"]}
        return 1000 * sum(metrics[f"{part}Duration"] for part in ("Script", "Layout", "RecalcStyle"))

    def _count(self, size):
        self.received += size


@dataclass
class Table:
    gm: Member
    player: Member
    other: str
    """A character that is not the player's."""


def seat_a_table(server, game, characters):
    """Two players, and as many others as it takes. An Aventures table is in a combat."""
    gm, pregens = server.campaign(game), GAMES.system(game).pregens
    players = [gm.invite(name) for name in ("Élodie", "Eudes")]
    cast = [
        (players[rank] if rank < len(players) else gm).create(
            game, f"Fighter {rank}", pregens[rank % len(pregens)].sheet
        )
        for rank in range(characters)
    ]
    if game == "aventures":
        gm.play("aventures.start_combat", {})
    return Table(gm, players[0], cast[1])


def tables_on(server, forums):
    tables = {
        f"{title}, {count} characters": seat_a_table(server, game, count)
        for game, title in (("aube", "Aube"), ("aventures", "Aventures combat"))
        for count in (3, 60)
    }
    for members, forum in zip((FEW, MANY), forums, strict=True):
        gm, player = (Member(server, forum["campaign"], "", forum[role], {}) for role in ("gm", "player"))
        tables[f"Forum, {members} members"] = Table(gm, player, forum["other"])
    for table in tables.values():
        table.gm.get("waiting")  # Loading a campaign is not measured.
    return tables


def visit(chromium, table, role):
    """One figure for each of `UNITS`."""
    phone = Phone(chromium)
    phone.page.goto(getattr(table, role).link, wait_until="commit")
    took, received = phone.page.evaluate(FIRST_SCREEN), phone.received
    phone.page.wait_for_timeout(SETTLING_MS)
    costs = []
    for number in range(ENTRIES):
        busy, reason = phone.busy_ms(), f"wound {number}"
        table.gm.play("character.edit", {"character": table.other, "patch": {"pv": 1 + number}, "reason": reason})
        phone.page.wait_for_timeout(AFTERMATH_MS)
        phone.page.wait_for_function(TOLD, arg=reason, polling=100)
        costs.append(phone.busy_ms() - busy)
    phone.page.context.close()
    return received / 1000, took, median(costs)


def compare(chromium, then, now):
    print(f"| Table | Seat | {' | '.join(UNITS)} |\n|{' --- |' * (2 + len(UNITS))}")
    for role, seat in (("gm", "GM"), ("player", "Player")):
        for title in now:
            turns = [[visit(chromium, side[title], role) for side in (then, now)] for _ in range(VISITS)]
            before, after = (map(median, zip(*samples, strict=True)) for samples in zip(*turns, strict=True))
            cells = [
                f"{old:,.0f} → {new:,.0f} {unit}, {new / old:.2f}x"
                for unit, old, new in zip(UNITS.values(), before, after, strict=True)
            ]
            print(f"| {title} | {seat} | {' | '.join(cells)} |", flush=True)


def measure(scratch):
    browser = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not browser:
        print("The phone's table needs Chromium on the PATH.")
        return
    # The release stores the forums, since it could not open today's store.
    old, new = scratch / "phone-then.sqlite3", scratch / "phone-now.sqlite3"
    stored = subprocess.run([release_python(), "-c", STORE_FORUMS, old], cwd=CODE, stdout=subprocess.PIPE, check=True)
    forums = orjson.loads(stored.stdout)
    shutil.copy(old, new)
    print(f"Each cell is {RELEASE} → now.\n")
    with ReleasedServer(old) as then, FreshServer(new, backups="off") as now, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=browser, args=QUIET)
        compare(chromium, tables_on(then, forums), tables_on(now, forums))
