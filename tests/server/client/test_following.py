import asyncio
import shutil
from pathlib import Path

import pytest

from greffier_domain import limits
from greffier_server.client import Client, HistoryChanged
from tests.serving import Server

D6 = {"notation": "1d6"}


async def take(stream, count):
    async with asyncio.timeout(60):
        return [(entry.seq, entry.hash) for entry in [await anext(stream) for _ in range(count)]]


def receipts(member, after=0):
    return [(entry["seq"], entry["hash"]) for entry in member.entries()[after:]]


@pytest.mark.parametrize("missed", [20, limits.RESUME_ENTRIES + 1])
async def test_a_stream_gives_each_entry_once_after_a_cut_of_any_length(gm, relay, missed):
    character, player = gm.create("aube"), gm.invite("Ana")
    async with Client(relay.link(player.link)) as table:
        start, stream = table.seq, table.entries()
        gm.play("roll", D6, visibility="private")
        seen = await take(stream, 1)
        relay.cut()
        for pv in range(missed):
            gm.play("character.edit", {"character": character, "patch": {"pv": pv}})
        relay.down = False
        seen += await take(stream, missed)
        await table.send("roll", D6)
        assert seen + await take(stream, 1) == receipts(player, start)
        assert table.state == player.state()


async def test_a_stream_can_start_from_the_beginning_and_shows_secrets_as_hidden(gm):
    player = gm.invite("Ana")
    gm.play("roll", D6, visibility="private")
    async with Client(player.link, sign=False) as table:
        stream = table.entries(after=0)
        assert await take(stream, table.seq - 1) == receipts(player)[:-1]
        secret = await anext(stream)
    assert secret.model_dump(exclude_defaults=True) == player.entries()[-1]
    assert secret.hidden


async def test_the_client_survives_a_server_that_is_killed_and_restarted(store):
    with Server(store) as server:
        gm = server.campaign("aube")
        character = gm.create("aube")
        async with Client(gm.link) as table:
            start, stream = table.seq, table.entries()
            await table.send("roll", D6)
            server.kill()
            meanwhile = asyncio.gather(
                table.send("roll", D6), table.send("character.edit", {"character": character, "patch": {"pv": 1}})
            )
            await asyncio.to_thread(server.start)
            assert [entry.seq for entry in await meanwhile] == [start + 2, start + 3]
            assert await take(stream, 3) == receipts(gm, start)
            assert table.state == gm.state()


async def test_a_restored_backup_ends_the_stream_rather_than_skip_entries(new_store, tmp_path):
    store = Path(new_store("sqlite"))
    with Server(store) as server:
        gm = server.campaign("aube")
        shutil.copytree(store.parent, tmp_path / "backup")
        async with Client(gm.link) as table:
            stream = table.entries(after=(await table.send("roll", D6)).seq)
            server.kill()
            server.database = str(tmp_path / "backup" / store.name)
            await asyncio.to_thread(server.start)
            with pytest.raises(HistoryChanged):
                await take(stream, 1)
