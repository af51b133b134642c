"""Work that proves long leaves the event loop, and gives what it would have given there."""

import asyncio
import secrets
from contextlib import AsyncExitStack
from contextvars import Context
from itertools import count
from threading import Event, current_thread, main_thread

import orjson
import pytest

from greffier_domain.notation import expression
from greffier_domain.support.names import forget_names
from greffier_domain.support.pacing import PACE, Overrun, before_waiting, give_way
from greffier_domain.values import Many, Value
from greffier_server.application import access, allowance
from greffier_server.application.workers import Workers
from greffier_server.cli.collecting import is_due
from greffier_server.gateway import deliveries
from tests import costly
from tests.installed import GAMES
from tests.simulation.parts import Client, Process

POINTS_ALLOWED = 500


@pytest.fixture
def counted_clock(monkeypatch):
    """The allowance lasts for so many points at which work gives way, however fast the machine."""
    ticks = count()
    for clock in ("perf_counter", "thread_time"):
        monkeypatch.setattr(allowance, clock, lambda: next(ticks) * allowance.ALLOWANCE_SECONDS / POINTS_ALLOWED)


def with_workers(use):
    async def run():
        workers = Workers()
        try:
            return await use(workers)
        finally:
            await workers.close()

    return asyncio.run(run())


def passing(points):
    for _ in range(points):
        give_way()
    return current_thread() is main_thread()


@pytest.mark.parametrize(("points", "stays"), [(POINTS_ALLOWED // 2, True), (POINTS_ALLOWED * 2, False)])
def test_only_brief_work_ends_on_the_loop(counted_clock, points, stays):
    assert with_workers(lambda workers: workers.briefly(passing, points)) is stays


def test_the_loop_turns_between_pieces_of_brief_work_that_add_up(counted_clock):
    async def pieces(workers):
        order = []
        asyncio.get_running_loop().call_soon(order.append, "another table")
        for piece in range(4):
            await workers.briefly(passing, POINTS_ALLOWED * 2 // 5)
            order.append(piece)
        return order

    assert with_workers(pieces) == [0, 1, 2, "another table", 3]


async def seated(stack, path, game, players):
    await (process := Process(path)).start()
    stack.push_async_callback(process.stop)
    campaign, gm = await access.found_campaign(process.campaigns, {"name": "T", "systems": [game], "gm_name": "MJ"})
    invite = campaign.keyring.invites(0)["player"]
    seats = [gm, *[await access.join(campaign, invite, f"Player {rank}") for rank in range(players)]]
    clients = [Client(campaign.id, seat.member, seat.token, "") for seat in seats]
    for client in clients:
        await client.connect(process)
        stack.push_async_callback(client.disconnect)
    return clients


async def send(client, type, args, **more):
    command = {"id": secrets.token_hex(8), "type": type, "args": args, **more}
    return (await client.ask({"type": "command", "command": command}))["type"]


@pytest.mark.parametrize(("more", "answer"), [({}, "result"), ({"pv_max": -1}, "error")])
def test_a_sheet_of_200_costly_amounts_is_read_beside_the_loop(counted_clock, monkeypatch, tmp_path, more, answer):
    recipe = costly.worst_inputs()["200 items whose damage is `d999r1` 27 times over"]
    sheet, parse, on_the_loop = costly.full_sheet("aube", recipe, 100, answer) | more, expression.parse, []
    monkeypatch.setattr(expression, "parse", lambda text: on_the_loop.append(passing(0)) or parse(text))

    forget_names()

    async def create():
        async with AsyncExitStack() as stack:
            _, player = await seated(stack, tmp_path / "store.sqlite3", "aube", 1)
            return await send(player, "character.create", {"name": "Arsenal", "system": "aube", "sheet": sheet})

    assert asyncio.run(create()) == answer
    assert len(on_the_loop) >= 200
    assert sum(on_the_loop) < 100


def test_an_entry_is_told_once_for_all_the_players_whom_it_does_not_single_out(monkeypatch, tmp_path):
    entry_view, told_to = deliveries.entry_view, []
    monkeypatch.setattr(deliveries, "entry_view", lambda *given: told_to.append(given[1].id) or entry_view(*given))

    async def whisper():
        async with AsyncExitStack() as stack:
            _, ana, bob, *others = await seated(stack, tmp_path / "store.sqlite3", min(GAMES.systems), 12)
            await send(ana, "note", {"text": "Psst"}, visibility="private", to=[bob.member])
        return ana.member, bob.member, ["text" in each.entries[-1] for each in (ana, bob, *others)]

    ana, bob, have_read = asyncio.run(whisper())
    assert told_to == ["", ana, bob, ""]
    assert have_read == [True, True] + [False] * 10


def test_whoever_comes_while_an_entry_is_being_told_gets_it_once(monkeypatch, tmp_path):
    entry_view, has_begun, may_end = deliveries.entry_view, Event(), Event()

    def slowly(*given):
        before_waiting()
        has_begun.set()
        assert may_end.wait(20)
        return entry_view(*given)

    async def come_meanwhile():
        async with AsyncExitStack() as stack:
            gm, ana = await seated(stack, tmp_path / "store.sqlite3", min(GAMES.systems), 1)
            await ana.disconnect()
            monkeypatch.setattr(deliveries, "entry_view", slowly)
            sending = asyncio.create_task(send(gm, "note", {"text": "Third"}))
            await asyncio.to_thread(has_begun.wait, 20)
            await ana.connect(gm.process)
            meanwhile = [[entry["seq"] for entry in each.entries] for each in (gm, ana)], sending.done()
            may_end.set()
            await sending
            await send(ana, "note", {"text": "Fourth"})
        return meanwhile, [[entry["seq"] for entry in each.entries] for each in (gm, ana)]

    assert asyncio.run(come_meanwhile()) == (([[1, 2], [1, 2, 3]], False), [[1, 2, 3, 4]] * 2)


def test_an_overrun_among_many_values_is_still_an_overrun():
    class Listed(Value):
        values: Many[int]

    def overrun():
        raise Overrun

    listed, context = Listed(values=(1, 2)), Context()
    context.run(PACE.set, overrun)
    with pytest.raises(Overrun):
        context.run(listed.dump)


def test_a_socket_that_may_have_missed_an_entry_is_told_to_resume_and_gets_it(monkeypatch, tmp_path):
    async def fail_once():
        async with AsyncExitStack() as stack:
            gm, ana = await seated(stack, tmp_path / "store.sqlite3", min(GAMES.systems), 1)
            with monkeypatch.context() as patching:
                patching.setattr(deliveries, "entry_view", lambda *_: 1 / 0)
                await send(gm, "note", {"text": "Third"})
            told = orjson.loads(ana.frames[-1])["code"]
            await ana.connect(gm.process)
        return told, [entry["seq"] for entry in ana.entries]

    assert asyncio.run(fail_once()) == ("store_away", [1, 2, 3])


@pytest.mark.parametrize(
    ("before", "now", "is_quiet", "expected"),
    [
        (1_000_000, 1_200_000, True, False),
        (1_000_000, 1_300_000, True, True),
        (1_000_000, 5_000_000, False, False),
        (1_000_000, 7_000_000, False, True),
        (9_000_000, 17_000_000, False, False),
        (9_000_000, 19_000_000, False, True),
    ],
)
def test_old_garbage_waits_for_a_quiet_moment_or_for_memory_to_double(before, now, is_quiet, expected):
    assert is_due(now, before, is_quiet=is_quiet) is expected
