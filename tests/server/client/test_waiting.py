import pytest

from greffier_server.client import Client, ClientError


async def test_a_client_follows_its_moves_through_a_cut_and_plays_one(gm, relay):
    ana = gm.invite("Ana")
    pair = [ana.create("aube", "Ysane"), gm.create("aube", "Dhorr")]
    async with Client(relay.link(ana.link), language="en", waiting=True) as table:
        stream = table.waiting()
        assert await anext(stream) == await table.moves() == []
        relay.cut()
        gm.play("aube.start_duel", {"characters": pair, "first": pair[0]})
        relay.down = False
        [move] = await anext(stream)
        assert (move.prompt, [move]) == ("Ysane to attack Dhorr", await table.moves())
        [use] = [choice for choice in move.choices if choice.needs == ("item",)]
        entry = await table.play(use, item="Grappin")
        assert (entry.command.args, await anext(stream)) == (use.command.args | {"item": "Grappin"}, [])


async def test_following_moves_must_be_asked_for(gm):
    async with Client(gm.link) as table:
        with pytest.raises(ClientError, match="waiting=True"):
            await anext(table.waiting())
