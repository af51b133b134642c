"""The websocket: every entry once and in order, whatever happens to the link."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import ConnectionClosed

from greffier_domain import limits
from greffier_domain.support.merge import merge
from greffier_server.gateway.outbox import FELL_BEHIND, Outbox
from tests.serving import Socket

ROLL = {"notation": "1d20"}


@pytest.fixture
def table(server):
    gm = server.campaign("ardri")
    return gm, gm.invite("Ana")


def close_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        socket.receive("never")
    return closed.value.rcvd.code


def test_a_command_over_the_socket_reaches_everyone_and_then_gets_its_result(table):
    gm, player = table
    with gm.socket() as watching, player.socket() as playing:
        assert watching.receive() == {"type": "state", **gm.get("state")}
        playing.receive("state")
        playing.send({"type": "command", "command": {"id": "r", "type": "roll", "args": ROLL}})
        message = playing.receive()
        assert playing.receive() == {"type": "result", "id": "r", "seq": 3}
        assert watching.receive() == message == {"type": "entry", "entry": gm.entries()[-1], "patch": {}}


def test_a_client_cut_off_during_twenty_rolls_gets_each_once_and_the_same_sheets(table):
    gm, player = table
    hero, left_at = player.create("ardri"), player.get("state")
    for _ in range(20):
        gm.play("ardri.act", {"character": hero, "domain": "foi"}, dice=[3, 3, 3])
    with player.socket(after=left_at["seq"], hash=left_at["hash"]) as socket:
        missed = [{"type": "entry", "entry": entry} for entry in player.entries()[-20:]]
        assert [socket.receive() for _ in range(21)] == [*missed, {"type": "state", **player.get("state")}]


def test_joining_while_others_play_leaves_no_gap_between_the_state_and_the_stream(table):
    gm, player = table
    hero, edits = player.create("ardri"), 120

    def follow(_):
        with player.socket() as socket:
            first = socket.receive()
            seq, state = first["seq"], first["state"]
            while seq < 3 + edits:
                message = socket.receive()
                assert message["entry"]["seq"] == seq + 1
                seq, state = seq + 1, merge(state, message["patch"])
            return state

    with ThreadPoolExecutor(12) as pool:
        followers = []
        for xp in range(edits):
            followers += [pool.submit(follow, xp)] if xp % 10 == 0 else []
            gm.play("character.edit", {"character": hero, "patch": {"xp": xp}})
        assert [follower.result() for follower in followers] == [player.state()] * 12


@pytest.mark.parametrize("position", [{"after": 2, "hash": "0" * 64}, {"after": 99, "hash": "f" * 64}])
def test_a_position_from_another_history_gets_a_reset(table, position):
    _, player = table
    with player.socket(**position) as socket:
        assert [socket.receive(), socket.receive()["type"]] == [
            {"type": "reset", "reason": "unknown_position"},
            "state",
        ]


def test_a_position_too_far_back_gets_a_reset(sqlite_server):
    gm = sqlite_server.campaign("ardri")
    with gm.socket() as socket:
        for number in range(limits.RESUME_ENTRIES + 1):
            socket.send({"type": "command", "command": {"id": str(number), "type": "roll", "args": ROLL}})
            socket.receive("result")
    first, second = gm.get("entries", limit=2)["entries"]
    with gm.socket(after=1, hash=first["hash"]) as far, gm.socket(after=2, hash=second["hash"]) as near:
        assert (far.receive(), near.receive()["entry"]["seq"]) == ({"type": "reset", "reason": "too_far_behind"}, 3)


def test_hidden_rolls_reach_others_as_placeholders(table):
    gm, player = table
    with player.socket() as own, gm.invite("Bob").socket() as other:
        for socket in (own, other):
            if socket.receive("state")["seq"] < 3:
                socket.receive("entry")
        private = player.play("roll", ROLL, visibility="private")
        blind = player.play("roll", ROLL, visibility="blind")
        assert [own.receive()["entry"] for _ in range(2)] == [private, blind]
        assert [other.receive() for _ in range(2)] == [
            {"type": "entry", "entry": {"seq": entry["seq"], "hash": entry["hash"], "hidden": True}, "patch": {}}
            for entry in (private, blind)
        ]


def test_a_removed_player_is_cut_off_at_once_and_their_character_and_rolls_remain(table):
    gm, player = table
    hero, roll = player.create("ardri"), player.play("roll", ROLL)
    with player.socket() as socket:
        socket.receive("state")
        gm.play("member.remove", {"member": player.id})
        told = socket.receive()
        assert (told["code"], told["removed"], close_code(socket)) == ("bad_token", True, 4401)
    assert (player.request("GET", "state").status_code, player.send("roll", ROLL).status_code) == (401, 401)
    assert (hero in gm.state()["characters"], gm.get(f"entries/{roll['seq']}")["entry"]) == (True, roll)


def test_presence_follows_the_sockets_and_a_quiet_link_has_a_heartbeat(sqlite_server):
    gm = sqlite_server.campaign("ardri")
    player = gm.invite("Ana")
    with gm.socket() as socket:
        assert socket.receive("presence")["online"] == [gm.id]
        with player.socket():
            assert socket.receive("presence")["online"] == sorted([gm.id, player.id])
        assert socket.receive("presence")["online"] == [gm.id]
        assert socket.receive("heartbeat") == {"type": "heartbeat", "seq": 2}


def test_a_bad_frame_gets_an_error_and_the_socket_goes_on(table):
    _, player = table
    with player.socket() as socket:
        socket.receive("state")
        unknown = '{"type": "command", "command": {"id": "a", "type": "rol"}}'
        for text in ("{", b"\xff", "[]", '{"type": "hello"}', unknown, " " * (limits.COMMAND_BYTES + 1)):
            socket.raw.send(text)
        errors = [socket.receive() for _ in range(6)]
        assert [(error["type"], error["id"], error["code"]) for error in errors] == [
            *[("error", None, "bad_json")] * 2,
            *[("error", None, "unknown_message")] * 2,
            ("error", "a", "unknown_command"),
            ("error", None, "too_large"),
        ]
        socket.send({"type": "command", "command": {"id": "a", "type": "roll", "args": ROLL}})
        assert socket.receive("result")["seq"] == 3


@pytest.mark.parametrize(("hello", "code"), [({"token": "x"}, 4401), ({"type": "x"}, 4422), ({"after": 1}, 4422)])
def test_a_bad_hello_is_told_not_to_reconnect(sqlite_server, hello, code):
    with sqlite_server.campaign("ardri").socket(**hello) as socket:
        assert (socket.receive()["type"], close_code(socket)) == ("error", code)


def test_a_client_that_never_says_hello_is_closed(sqlite_server):
    with Socket(f"ws://127.0.0.1:{sqlite_server.port}{sqlite_server.campaign('ardri').path}/ws") as socket:
        assert socket.receive()["code"] == "no_hello"


def test_a_member_has_a_bounded_number_of_sockets(sqlite_server):
    gm, sockets = sqlite_server.campaign("ardri"), []
    for _ in range(limits.SOCKETS_PER_MEMBER):
        sockets.append(gm.socket())
        sockets[-1].receive("state")
    with gm.socket() as extra:
        assert extra.receive()["code"] == "too_many_sockets"
    for socket in sockets:
        socket.raw.close()


async def test_a_client_that_stops_reading_is_dropped_with_a_code_that_says_resume():
    sent, reading = [], asyncio.Event()

    async def send(message):
        await reading.wait()
        sent.append(message.get("text", message.get("code")))

    outbox = Outbox(send)
    running = asyncio.create_task(outbox.run(["greeting"]))
    await asyncio.sleep(0)
    for _ in range(limits.SEND_QUEUE_BYTES // 1000 + 2):
        outbox.push("x" * 1000)
    reading.set()
    await running
    assert sent == ["greeting", FELL_BEHIND]
