import asyncio
import subprocess
import sys

import pytest

from greffier_server.client import BadLink, Client, Refused, Unreachable, join
from tests.serving import Server

D6 = {"notation": "1d6"}


def rolls(member):
    return [entry["seq"] for entry in member.entries() if entry["command"]["type"] == "roll"]


def test_importing_the_client_loads_no_server():
    code = "import sys, greffier_server.client; print({'fastapi', 'starlette', 'eventsourcing'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


async def test_the_state_includes_a_command_once_it_is_sent(gm):
    character = gm.create("aube")
    async with Client(gm.link) as table:
        await table.send("character.edit", {"character": character, "patch": {"pv": 1}})
        assert table.state["characters"][character]["sheet"]["pv"] == 1
        assert table.state == gm.state()


@pytest.mark.parametrize("faults", [["lost reply"], ["503", "503"], ["lost reply", "503", "lost reply"]])
async def test_a_command_counts_once_whatever_becomes_of_its_replies(gm, relay, faults):
    async with Client(relay.link(gm.link)) as table:
        relay.faults += faults
        entry = await table.send("roll", D6)
    assert (relay.faults, rolls(gm)) == ([], [entry.seq])


async def test_joining_and_importing_count_once_too(gm, relay):
    relay.faults += ["lost reply", None, "lost reply"]
    link = await join(relay.link(gm.get("invites")["invites"]["player"]["link"]), "Ana")
    async with Client(link, live=False) as table:
        done = await table.import_roster(b"name,habilete,vigueur,intelligence,volonte,pv\nTess,1,2,3,4,5")
    assert relay.faults == []
    assert sorted(member["name"] for member in gm.state()["members"].values()) == ["Ana", "MJ"]
    assert list(gm.state()["characters"]) == list(done.characters)


async def test_a_bot_is_not_added_twice_after_a_lost_reply(gm, relay):
    async with Client(relay.link(gm.link), live=False) as table:
        relay.faults.append("lost reply")
        with pytest.raises(Unreachable):
            await table.add_bot("Oracle")
    assert sorted(member["name"] for member in gm.state()["members"].values()) == ["MJ", "Oracle"]


async def test_a_command_left_in_doubt_is_settled_by_its_id(gm, relay):
    async with Client(relay.link(gm.link), live=False, patience=2) as table:
        relay.faults += ["lost reply"] * 50
        with pytest.raises(Unreachable) as doubt:
            await table.send("roll", D6)
        relay.faults.clear()
        entry = await table.send("roll", D6, id=doubt.value.command_id)
    assert rolls(gm) == [entry.seq]


async def test_a_stale_commitment_is_replaced_along_with_the_id(gm, monkeypatch):
    async with Client(gm.link, live=False) as table:
        elsewhere = gm.play("roll", D6)
        ids = iter(["drawn-too-early", "drawn-afterwards"])
        monkeypatch.setattr("secrets.token_urlsafe", lambda _: next(ids))
        entry = await table.send("roll", D6)
    assert (entry.command.id, entry.proof["commitment"]) == ("drawn-afterwards", elsewhere["next_commitment"])


async def test_concurrent_sends_keep_their_order_even_when_another_client_shares_the_token(gm):
    async with Client(gm.link) as one, Client(gm.link) as other:
        sends = [table.send("roll", D6, visibility="blind") for table in (one, other) for _ in range(10)]
        seqs = [entry.seq for entry in await asyncio.gather(*sends)]
    assert seqs == sorted(seqs[:10]) + sorted(seqs[10:])
    assert sorted(seqs) == rolls(gm)


async def test_a_rate_limit_only_slows_the_client(new_store):
    with Server(new_store("sqlite"), rate_limit=2) as server:
        gm = server.campaign("aube")
        async with Client(gm.link) as table:
            seqs = [(await table.send("roll", D6)).seq for _ in range(6)]
        assert rolls(gm) == seqs


async def test_a_route_that_is_not_json_gives_its_text_or_its_bytes(gm):
    async with Client(gm.link, language="en", live=False) as table:
        assert await table.get("log", format="bbcode") == gm.request("GET", "log?format=bbcode").text
        assert (await table.get("export")).encode() == gm.request("GET", "export").content
        assert (await table.get("characters/export", format="xlsx"))[:2] == b"PK"


async def test_a_refusal_is_raised_in_the_clients_language(gm):
    async with Client(gm.invite("Ana").link, language="en") as table:
        with pytest.raises(Refused) as refused:
            await table.send("session.start", {"title": "One"})
    assert (refused.value.status, refused.value.code) == (403, "gm_only")
    assert str(refused.value) == "Only a GM may use “Start a session”."


@pytest.mark.parametrize(
    "link",
    ["SECRET", "http://127.0.0.1/c/1", "http://127.0.0.1/c/1#invite=SECRET", "http://127.0.0.1:x/c/1#token=SECRET"],
)
def test_a_bad_link_is_refused_without_being_quoted(link):
    with pytest.raises(BadLink) as error:
        Client(link)
    assert "SECRET" not in str(error.value)
