"""What signatures cost: in commands a second, in the wait for a witness, in an audit, and on a slow phone."""

import asyncio
import shutil
import time
from contextlib import suppress
from statistics import median
from unittest.mock import patch

from playwright.sync_api import sync_playwright

from benchmarks.load import drive, greffier_tables, play
from benchmarks.phone import Phone
from benchmarks.release import RELEASE, ReleasedServer
from greffier_server.client import Client
from tests.e2e.browser.conftest import BROWSERS, QUIET
from tests.serving import FreshServer, Member, greffier
from tests.signing import D100, Device

ROLLS, AUDITED_ROLLS = 30, 6000
ROUND_TRIP_SECONDS = 0.04
# From the tap to the request: the id, the digest and the signature.
TIME_TO_SIGN = """async (order) => {
    const [{ send }, real] = [await import(document.querySelector("script[type=module]").src), fetch];
    let sent;
    window.fetch = (...request) => ((sent ??= performance.now()), real(...request));
    const start = performance.now();
    const { assurance } = await send(order);
    window.fetch = real;
    return assurance === "signed" && sent - start;
}"""


def commands(today, released, rounds):
    sides = {RELEASE: (released, False), "Unsigned": (today, False), "Signed": (today, True)}
    turns = [
        {name: play(server, greffier_tables(server, signs=signs)) for name, (server, signs) in sides.items()}
        for _ in range(rounds)
    ]
    print("| Commands | A second | With read models |\n| --- | --- | --- |")
    speeds = {name: [median(turn[name][of] for turn in turns) for of in ("per_second", "sustained")] for name in sides}
    for name, (alone, sustained) in speeds.items():
        print(f"| {name} | {alone:,.0f} | {sustained:,.0f} |")
    for one, other in (("Unsigned", RELEASE), ("Signed", "Unsigned")):
        ratios = " | ".join(f"{a / b:.2f}x" for a, b in zip(speeds[one], speeds[other], strict=True))
        print(f"| {one} to {other} | {ratios} |")


def audits(today, scratch):
    seconds = {}
    for signs in (False, True):
        [table] = greffier_tables(today, count=1, signs=signs)
        drive("greffier", [table], moves=AUDITED_ROLLS)
        gm = Member(today, table["id"], None, table["seats"][0]["token"], None)
        (file := scratch / f"signed-{signs}.jsonl").write_bytes(gm.request("GET", "export").content)
        seconds[signs] = median(_seconds(greffier, "verify", file) for _ in range(3)), file.stat().st_size
    (time_ratio, size_ratio) = (
        signed / unsigned for signed, unsigned in zip(seconds[True], seconds[False], strict=True)
    )
    print(
        f"\nSigned to unsigned rolls: `verify` takes {time_ratio:.2f}x as long, and the file weighs {size_ratio:.2f}x"
    )


def _seconds(run, *args):
    start = time.perf_counter()
    assert run(*args).returncode == 0
    return time.perf_counter() - start


async def far_away(server):
    """A port that leads to the server, a round trip away."""

    async def carry(source, sink):
        with suppress(ConnectionError):
            while data := await source.read(1 << 16):
                asyncio.get_running_loop().call_later(ROUND_TRIP_SECONDS / 2, sink.write, data)
        sink.close()

    async def serve(from_client, to_client):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", server.port)
        await asyncio.gather(carry(from_client, to_server), carry(from_server, to_client))

    return await asyncio.start_server(serve, "127.0.0.1", 0)


async def waits(server):
    async def roll(staff, word):
        start = time.perf_counter()
        assert (await staff.send("roll", D100)).assurance == word
        return 1000 * (time.perf_counter() - start)

    ana = (gm := server.campaign("aube")).invite("Ana")
    silent, alone, witnessed, unanswered = Device(gm.invite("Bob")), [], [], []
    async with await far_away(server) as far, Client(gm.link) as staff:
        link = ana.link.replace(str(server.port), str(far.sockets[0].getsockname()[1]))
        for _ in range(ROLLS):
            alone.append(await roll(staff, "signed"))
            with silent.offer():
                unanswered.append(await roll(staff, "signed"))
            async with Client(link, witness=True) as witness:
                await witness.get("me")
                await staff.send("note", {"text": "A witness signs once for each entry that it has heard"})
                await anext(witness.entries())
                witnessed.append(await roll(staff, "witnessed"))
            await asyncio.sleep(2 * ROUND_TRIP_SECONDS)
    base, trip = median(alone), 1000 * ROUND_TRIP_SECONDS
    print(f"\nA roll by staff with no witness: {base:.1f} ms")
    print(f"With one {trip:.0f} ms away: {(median(witnessed) - base) / trip:.2f} round trips more")
    print(f"With a silent one: {median(unanswered) - base:.0f} ms more, and {max(unanswered) - base:.0f} at worst")


def on_a_phone(server):
    if not (browser := next(filter(None, map(shutil.which, BROWSERS)), None)):
        print("\nSigning on a slow phone needs Chromium.")
        return
    with sync_playwright() as playwright:
        phone = Phone(playwright.chromium.launch(executable_path=browser, args=QUIET))
        phone.page.goto(server.campaign("aube").invite("Ana").link)
        phone.page.wait_for_timeout(3000)
        taken = []
        for _ in range(ROLLS):
            taken.append(phone.page.evaluate(TIME_TO_SIGN, {"type": "roll", "args": D100}))
            phone.page.wait_for_timeout(200)
    assert all(taken)
    print(
        f"\nSigning on a slow phone: {median(taken):.1f} ms, {taken[0]:.1f} the first time, {max(taken):.1f} at worst"
    )


def measure(scratch, rounds):
    with (
        patch.dict("os.environ", GREFFIER_DEVICES=str(scratch / "devices")),
        FreshServer(scratch / "signing.sqlite3") as today,
    ):
        asyncio.run(waits(today))
        on_a_phone(today)
        audits(today, scratch)
        print()
        with ReleasedServer(scratch / "released-signing.sqlite3") as released:
            commands(today, released, rounds)
