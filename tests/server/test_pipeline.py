"""The write path, with its commits and its side threads held at chosen moments."""

import asyncio
import gc
import secrets
import sys
from contextlib import AsyncExitStack
from functools import wraps
from threading import Event

import orjson
import pytest
import uvicorn

from greffier_domain.commands.amendments import Undo
from greffier_domain.commands.story import WriteNote
from greffier_domain.journal.entry import SentCommand
from greffier_domain.refusals import Refused
from greffier_domain.support.pacing import before_waiting
from greffier_server.application import access
from greffier_server.application.job import CommandJob
from greffier_server.gateway import connection, deliveries
from greffier_server.gateway.shortcut import ShortcutProtocol
from greffier_server.storage.campaign.journal import LATEST, Journal
from tests.installed import GAMES
from tests.serving import Socket, eventually, free_port
from tests.simulation.parts import Client, Process

PATIENCE_SECONDS = 20
"""Only a test that fails waits for this long."""


class Gate:
    """Holds a thread until the test lets it through."""

    def __init__(self):
        self._reached, self._opened = Event(), Event()
        self.open = self._opened.set

    def hold(self):
        before_waiting()
        self._reached.set()
        assert self._opened.wait(2 * PATIENCE_SECONDS)

    async def reached(self):
        assert await asyncio.to_thread(self._reached.wait, PATIENCE_SECONDS)


class Seat:
    """A campaign's GM, at one process."""

    def __init__(self, process, campaign, granted, caller):
        self.process, self.campaign, self.granted, self.caller = process, campaign, granted, caller

    def send(self, type, args, id=None):
        sent = SentCommand(id=id or secrets.token_hex(8), type=type, args=args)
        return asyncio.create_task(self.campaign.submit(self.caller, sent))

    def note(self, text, id=None):
        return self.send("note", {"text": text}, id)

    def undo(self, seq):
        return self.send("undo", {"entry": seq, "reason": "A slip"})

    def stored(self):
        entries = Journal(self.process.store, self.campaign.id).entries(2, LATEST)
        return [entry.command.args.get("text", entry.command.type) for entry in entries]


class Scene:
    def __init__(self, path, monkeypatch):
        self._path, self.patch, self.stack = path, monkeypatch.setattr, AsyncExitStack()
        self.gates = []

    async def start(self):
        """It polls only when the test says so."""
        await (process := Process(self._path)).start()
        self.stack.push_async_callback(process.stop)
        for task in process.campaigns._tasks:
            task.cancel()
        return process

    async def found(self):
        args = {"name": "T", "systems": [min(GAMES.systems)], "gm_name": "MJ"}
        campaign, gm = await access.found_campaign(self.process.campaigns, args)
        return Seat(self.process, campaign, gm, await campaign.authenticate(gm.token))

    async def elsewhere(self, seat):
        campaign = await (process := await self.start()).campaigns.get(seat.campaign.id)
        return Seat(process, campaign, seat.granted, seat.caller)

    async def socket(self, seat):
        client = Client(seat.campaign.id, seat.granted.member, seat.granted.token, "")
        await client.connect(seat.process)
        self.stack.push_async_callback(client.disconnect)
        return client

    def gate(self):
        self.gates.append(gate := Gate())
        return gate

    def hold_commits(self, *, once_stored=False):
        append, gate = self.process.store.append, self.gate()

        def held(*rows):
            if not once_stored:
                gate.hold()
            append(*rows)
            gate.hold()

        self.patch(self.process.store, "append", held)
        return gate

    def before(self, kind, method, act):
        """`act` gets each command of that kind, just before the method does."""
        original = getattr(kind, method)
        self.patch(kind, method, lambda command, *given: (act(command), original(command, *given))[1])


@pytest.fixture
def scene(tmp_path, monkeypatch):
    return Scene(tmp_path / "store.sqlite3", monkeypatch)


def played(test):
    async def play(scene, **given):
        async with scene.stack:
            scene.process = await scene.start()
            try:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await test(scene, **given)
            finally:
                for gate in scene.gates:
                    gate.open()

    return wraps(test)(lambda **given: asyncio.run(play(**given)))


async def turns():
    """Enough for whatever needs only the event loop."""
    for _ in range(50):
        await asyncio.sleep(0)


async def never_long(work, *args):
    return work(*args)


async def heard(client):
    await turns()
    return [entry["seq"] for entry in client.entries]


@played
async def test_the_commands_of_many_campaigns_share_a_commit_and_each_gets_its_own_answer(scene):
    seats, append, commits = [await scene.found() for _ in range(8)], scene.process.store.append, []
    scene.patch(scene.process.store, "append", lambda *rows: commits.append(append(*rows)))
    scene.patch(scene.process.campaigns.workers, "attempt", never_long)
    entries = await asyncio.gather(*(seat.note(seat.campaign.id) for seat in seats))
    assert len(commits) == 1
    assert [[entry.command.args["text"]] for entry in entries] == [[seat.campaign.id] for seat in seats]
    assert [seat.stored() for seat in seats] == [[seat.campaign.id] for seat in seats]


@played
async def test_a_refusal_a_bug_a_conflict_and_an_overrun_spare_their_neighbours(scene):
    first, refused, buggy, behind, long, last = [await scene.found() for _ in range(6)]
    await (await scene.elsewhere(behind)).note("Elsewhere")
    gate = scene.gate()
    scene.before(WriteNote, "decide", lambda note: {"Bug": lambda: 1 / 0, "Long": gate.hold}.get(note.text, int)())
    sent = [first.note("First"), refused.note(""), buggy.note("Bug"), behind.note("Here")]
    waiting = long.note("Long")
    answers = await asyncio.gather(*sent, last.note("Last"), return_exceptions=True)
    assert [getattr(answer, "seq", type(answer)) for answer in answers] == [2, Refused, ZeroDivisionError, 3, 2]
    assert not waiting.done()
    gate.open()
    await waiting
    seats = first, refused, buggy, behind, long, last
    await asyncio.gather(*(seat.note("Next") for seat in seats))
    assert [seat.stored()[:-1] for seat in seats] == [["First"], [], [], ["Elsewhere", "Here"], ["Long"], ["Last"]]


@played
async def test_an_entry_that_is_long_to_tell_holds_up_no_neighbour(scene):
    long, other, gate, entry_view = await scene.found(), await scene.found(), scene.gate(), deliveries.entry_view
    sockets = [await scene.socket(seat) for seat in (long, other)]

    def view(entry, *given):
        if entry.command.args["text"] == "Long":
            gate.hold()
        return entry_view(entry, *given)

    scene.patch(deliveries, "entry_view", view)
    waiting = long.note("Long")
    await other.note("Brief")
    assert [await heard(each) for each in sockets] == [[1], [1, 2]]
    gate.open()
    await waiting
    assert await heard(sockets[0]) == [1, 2]


@played
async def test_moves_that_are_read_while_an_entry_is_being_told_include_it(scene):
    seat, gate, entry_view = await scene.found(), scene.gate(), deliveries.entry_view
    await scene.socket(seat)
    await seat.note("Disputed")
    assert await seat.campaign.moves(seat.caller.viewer, "en") == {"moves": []}
    scene.patch(deliveries, "entry_view", lambda *given: gate.hold() or entry_view(*given))
    contesting = seat.send("contest", {"entry": 2, "reason": "Never said"})
    await gate.reached()
    reading = asyncio.create_task(seat.campaign.moves(seat.caller.viewer, "en"))
    await asyncio.sleep(0)
    gate.open()
    assert [move["since"] for move in (await reading)["moves"]] == [(await contesting).seq]


@played
async def test_concurrent_commands_of_one_campaign_keep_their_order_even_through_a_conflict(scene):
    seat, texts = await scene.found(), [f"Note {rank}" for rank in range(20)]
    socket = await scene.socket(seat)
    await (await scene.elsewhere(seat)).note("Elsewhere")
    await asyncio.gather(*map(seat.note, texts))
    assert seat.stored() == ["Elsewhere", *texts]
    assert await heard(socket) == [*range(1, 23)]


@played
async def test_the_same_id_sent_twice_at_once_makes_one_entry(scene):
    seat = await scene.found()
    senders = seat, seat, await scene.elsewhere(seat)
    entries = await asyncio.gather(*(sender.note("Once", id="same") for sender in senders))
    assert [entry.seq for entry in entries] == [2, 2, 2]
    assert seat.stored() == ["Once"]


@played
async def test_a_poll_during_a_commit_does_not_send_the_entry_twice(scene):
    socket = await scene.socket(seat := await scene.found())
    gate = scene.hold_commits(once_stored=True)
    sending = seat.note("Once")
    await gate.reached()
    polling = scene.process.campaigns.pipeline.refresh(seat.campaign)
    # A poll that is out of line has its time to read, while one that waits in line cannot end.
    await turns()
    await asyncio.to_thread(seat.stored)
    gate.open()
    await asyncio.gather(sending, polling)
    assert await heard(socket) == [1, 2]


@played
async def test_nothing_reaches_a_socket_or_a_reader_while_the_commit_is_held(scene):
    socket = await scene.socket(seat := await scene.found())
    gate, frames = scene.hold_commits(), [*socket.frames]
    command = {"id": "held", "type": "note", "args": {"text": "Held"}}
    asking = asyncio.create_task(socket.ask({"type": "command", "command": command}))
    await gate.reached()
    await turns()
    assert socket.frames == frames
    assert (seat.campaign.world.seq, seat.campaign.journal.seq, seat.campaign.published) == (1, 1, 1)
    gate.open()
    await asking
    assert [orjson.loads(frame)["type"] for frame in socket.frames[len(frames) :]] == ["entry", "result"]


@played
async def test_a_caller_that_is_cancelled_leaves_the_campaign_usable(scene):
    socket = await scene.socket(seat := await scene.found())
    gate = scene.hold_commits()
    cancelled = seat.note("In flight"), seat.note("In line"), seat.note("")
    await gate.reached()
    for caller in cancelled:
        caller.cancel()
    gate.open()
    await seat.note("Next")
    assert seat.stored() == ["In flight", "In line", "Next"]
    assert await heard(socket) == [1, 2, 3, 4]


@played
async def test_an_undo_keeps_its_turn_once_its_caller_is_cancelled(scene):
    seat, gate = await scene.found(), scene.gate()
    await asyncio.gather(seat.note("Second"), seat.note("Third"))
    scene.before(Undo, "authorise", lambda undo: undo.entry == 2 and gate.hold())
    cancelled = seat.undo(2)
    await gate.reached()
    cancelled.cancel()
    await turns()
    assert seat.campaign._slow_turn.locked()
    following = seat.undo(3)
    await seat.note("Beside")
    gate.open()
    assert (await following).seq == 6


@played
async def test_a_game_that_runs_out_of_items_on_a_side_thread_does_not_block_its_campaign(scene):
    seat = await scene.found()
    scene.before(WriteNote, "authorise", lambda note: note.text == "Bug" and (before_waiting(), next(iter(()))))
    with pytest.raises(RuntimeError):
        await seat.note("Bug")
    assert (await seat.note("Next")).seq == 2


@played
async def test_a_long_reader_of_moves_does_not_come_between_the_entries_of_a_catch_up(scene):
    socket = await scene.socket(seat := await scene.found())
    other, gate = await scene.elsewhere(seat), scene.gate()
    await asyncio.gather(*map(other.note, "ABC"))
    reading = asyncio.create_task(seat.campaign.read_moves(lambda _: gate.hold()))
    await gate.reached()
    catching_up = asyncio.create_task(seat.campaign.refresh())
    while await heard(socket) != [1, 2, 3, 4]:
        pass
    gate.open()
    await asyncio.gather(reading, catching_up)


@played
async def test_shutdown_leaves_no_caller_waiting(scene):
    seat, gate = await scene.found(), scene.gate()
    await asyncio.gather(seat.note("Second"), seat.note("Third"))
    scene.before(Undo, "authorise", lambda _: gate.hold())
    commits = scene.hold_commits()
    callers = seat.undo(2), seat.undo(3), seat.note("In flight"), seat.note("In line")
    await asyncio.gather(gate.reached(), commits.reached())
    stopping = asyncio.create_task(scene.process.stop())
    await turns()
    waiting = [not caller.done() for caller in callers]
    gate.open()
    commits.open()
    await stopping
    assert waiting == [False] * 4
    await asyncio.gather(*callers, return_exceptions=True)


async def let_go(held):
    """A side thread holds its last result until it next runs. What is held for good makes the test run out of time."""
    while held():
        await asyncio.to_thread(int)


@pytest.fixture
def no_collection():
    """A busy server puts off looking for cycles among old objects until its memory has doubled."""
    gc.collect()
    gc.disable()
    yield
    gc.enable()


@pytest.mark.usefixtures("no_collection")
@played
async def test_a_command_that_fails_leaves_no_cycle_that_holds_its_batch(scene):
    seats = fine, refused, buggy, behind = [await scene.found() for _ in range(4)]
    await (await scene.elsewhere(behind)).note("Elsewhere")
    scene.before(WriteNote, "decide", lambda note: note.text == "Bug" and 1 / 0)
    sent = fine.note("Fine"), refused.note(""), refused.undo(9), buggy.note("Bug"), behind.note(""), behind.note("Here")
    await asyncio.gather(*sent, return_exceptions=True)
    del sent
    await asyncio.gather(*(seat.note("Next") for seat in seats))
    campaigns = {seat.campaign for seat in seats}
    await let_go(lambda: campaigns & {each.campaign for each in gc.get_objects() if type(each) is CommandJob})


def holders_of(backwards):
    """The kinds of object that hold a word. It is given backwards, so that the test is not among them."""
    word, found, seen = backwards[::-1], set(), set()
    running = [frame for frame in sys._current_frames().values() if frame.f_code is not holders_of.__code__]
    unread = [*gc.get_objects(), *(frame.f_locals for frame in running)]
    while unread:
        for each in gc.get_referents(holder := unread.pop()):
            text = each.decode("latin-1") if type(each) is bytes else each
            if type(text) is str and text is not word and word in text:
                found.add(type(holder).__name__)
            elif type(each) in (dict, tuple) and not gc.is_tracked(each) and id(each) not in seen:
                seen.add(id(each))
                unread.append(each)
    return found


@pytest.mark.parametrize("is_erased_here", [True, False])
@played
async def test_erased_words_do_not_stay_in_memory(scene, is_erased_here):
    socket, backwards = await scene.socket(seat := await scene.found()), secrets.token_hex(8)
    socket.deaf = True
    await seat.campaign.track_moves()
    await seat.send("session.start", {"title": backwards[::-1]})
    assert holders_of(backwards)
    await (seat if is_erased_here else await scene.elsewhere(seat)).send("erase", {"entry": 2, "reason": "Revu"})
    await seat.campaign.refresh()
    await let_go(lambda: (gc.collect(), holders_of(backwards))[1])


@played
async def test_an_entry_is_written_to_its_sockets_before_anyone_is_told_their_moves(scene):
    seat, was_heard, waits, moves_view = await scene.found(), Event(), [], connection.moves_view
    hero = {"name": "Hero", "system": "ardri", "sheet": GAMES.system("ardri").pregens[0].sheet}
    act = {"character": (await seat.send("character.create", hero)).result["character"], "domain": "corps"}
    config = uvicorn.Config(
        scene.process.gateway, ws=ShortcutProtocol, lifespan="off", log_config=None, port=free_port()
    )
    server = uvicorn.Server(config)
    serving = asyncio.create_task(server.serve())
    await asyncio.to_thread(eventually, lambda: server.started)

    def holding_the_loop(*given):
        waits.append(was_heard.wait(PATIENCE_SECONDS / 4))
        return moves_view(*given)

    def roll_a_spare_hit():
        with Socket(f"ws://127.0.0.1:{config.port}/api/v1/campaigns/{seat.campaign.id}/ws") as socket:
            socket.send({"type": "hello", "token": seat.granted.token, "waiting": True})
            socket.receive("waiting")
            scene.patch(connection, "moves_view", holding_the_loop)
            command = {"id": "c", "type": "ardri.act", "args": act, "dice": [1, 1, 2]}
            socket.send({"type": "command", "command": command})
            socket.receive("entry")
            was_heard.set()
            socket.receive("waiting")

    await asyncio.to_thread(roll_a_spare_hit)
    server.should_exit = True
    await serving
    assert set(waits) == {True}
