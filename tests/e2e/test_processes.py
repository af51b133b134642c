"""Several real processes on one store."""

import pytest

from greffier_domain.support.merge import merge
from tests.conftest import STORES
from tests.playing import ROLL, Follower, Roller, running, stored_rolls
from tests.serving import Member, Server, greffier
from tests.stores import verified
from tests.tabletop import GM, Tabletop

on_postgresql = pytest.mark.parametrize("kind", ["postgresql"], indirect=True)


@pytest.fixture(scope="module", params=STORES)
def kind(request):
    return request.param


@pytest.fixture(scope="module")
def first(kind, new_store):
    """Not the shared server: a store remembers where it was last served, and other tests rely on that."""
    with Server(new_store(kind)) as server:
        yield server
        assert "Traceback" not in server.output()


@pytest.fixture(scope="module")
def other(first):
    """A second process, on the same store."""
    with Server(first.database) as second:
        yield second
        assert "Traceback" not in second.output()


@pytest.fixture
def gm(first):
    return first.campaign("ardri")


def test_a_command_sent_to_one_process_reaches_the_sockets_of_the_other(gm, other):
    with gm.on(other).socket() as socket:
        state = socket.receive("state")["state"]
        gm.create("ardri"), gm.play("roll", ROLL)
        messages = [socket.receive(), socket.receive()]
    assert [message["entry"] for message in messages] == gm.entries()[1:]
    assert merge(merge(state, messages[0]["patch"]), messages[1]["patch"]) == gm.state()


def test_a_client_needs_no_sticky_routing(gm, other):
    far = gm.on(other)
    far.state()
    player = gm.invite("Ana").on(other)
    character = player.create("ardri")
    entry = gm.play("roll", {**ROLL, "character": character}, id="once")
    assert far.play("roll", {**ROLL, "character": character}, id="once") == entry
    assert far.send("roll", ROLL, id="once").json()["code"] == "id_reused"
    gm.play("undo", {"entry": entry["seq"], "reason": "a slip"})
    assert (far.entries(), far.get("state")) == (gm.entries(), gm.get("state"))


@pytest.mark.parametrize("listening", [True, False])
@pytest.mark.parametrize(
    ("revoke", "removed"),
    [
        (lambda gm, member: gm.play("member.remove", {"member": member}), True),
        (lambda gm, member: gm.request("POST", f"members/{member}/token"), None),
    ],
    ids=["removed", "relinked"],
)
def test_a_token_revoked_on_one_process_ends_on_the_other(gm, other, revoke, removed, listening):
    player = gm.invite("Ana").on(other)
    player.play("roll", ROLL, id="earlier")
    if listening:
        with player.socket() as socket:
            socket.receive("state")
            revoke(gm, player.id)
            assert socket.receive()["code"] == "bad_token"
    else:
        revoke(gm, player.id)
    replies = [player.send("roll", ROLL), player.send("roll", ROLL, id="earlier"), player.request("GET", "state")]
    told = [(reply.status_code, reply.json()["code"], reply.json().get("removed")) for reply in replies]
    assert told == [(401, "bad_token", removed)] * 3


@on_postgresql
def test_presence_spans_processes(gm, other):
    def until_online(socket, *members):
        expected = sorted(member.id for member in members)
        while socket.receive("presence")["online"] != expected:
            pass

    player = gm.invite("Ana").on(other)
    with gm.socket() as near:
        until_online(near, gm)
        with player.socket() as far:
            until_online(near, gm, player)
            until_online(far, gm, player)
        assert near.receive("presence")["online"] == [gm.id]


def test_an_import_during_play_disturbs_nobody_and_is_served_at_once(gm, tmp_path):
    file, store = tmp_path / "campaign.jsonl", gm.server.database
    table = Tabletop("ardri", seed=gm.campaign)
    table.pregens()
    file.write_bytes(table.export().read())
    with running(roller := Roller(gm)):
        roller.wait_for(3)
        imported = greffier("import", file, database=store)
        roller.wait_for(3)
    token = imported.stdout.partition("#token=")[2].split()[0]
    assert Member(gm.server, table.id, GM, token, {}).state() == table.state()
    assert stored_rolls(verified(store, gm.campaign)) == sorted(roller.acknowledged.items())


def test_two_processes_racing_the_same_ids_store_each_once(gm, other):
    near, far, follower = Roller(gm, "same"), Roller(gm.on(other), "same"), Follower(gm.on(other))
    with running(follower):
        with running(near, far, rival := Roller(gm.invite("Ana").on(other))):
            near.wait_for(25), far.wait_for(25)
        entries = verified(other.database, gm.campaign)
        follower.wait_for(len(entries))
    assert near.acknowledged | far.acknowledged == far.acknowledged | near.acknowledged
    assert stored_rolls(entries) == sorted((near.acknowledged | far.acknowledged | rival.acknowledged).items())
    assert follower.entries == [(entry.seq, entry.hash) for entry in entries]
