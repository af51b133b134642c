import pytest

from greffier_server.client import Client, Refused
from tests.serving import Server

D6 = {"notation": "1d6"}


async def bot_of(member):
    async with Client(member.link, live=False) as table:
        return Client(await table.add_bot("Oracle"), language="en")


async def refusal(awaitable):
    with pytest.raises(Refused) as refused:
        await awaitable
    return refused.value.code


async def test_a_players_bot_has_that_players_rights_and_no_more(gm):
    ana, bob = gm.invite("Ana"), gm.invite("Bob")
    hers, his = ana.create("aube"), bob.create("aube")
    async with await bot_of(ana) as bot:
        entry = await bot.send("roll", {**D6, "character": hers})
        assert (entry.author, entry.on_behalf_of, bot.me.sponsor) == (bot.me.id, ana.id, ana.id)
        assert entry.text.endswith(" (by Oracle, for Ana)")
        assert await refusal(bot.send("roll", {**D6, "character": his})) == "not_your_character"
        assert await refusal(bot.send("roll", D6, on_behalf_of=bob.id)) == "gm_only"
        assert await refusal(bot.add_bot("Another")) == "gm_only"


async def test_a_gms_bot_acts_for_any_member_with_that_members_rights(gm):
    ana = gm.invite("Ana")
    async with await bot_of(gm) as bot:
        entry = await bot.send("roll", D6, on_behalf_of=ana.id, visibility="private")
        assert ana.entries()[-1]["text"] == entry.text
        assert entry.text.endswith(" (by Oracle, for Ana)")
        assert await refusal(bot.send("session.start", {"title": "One"}, on_behalf_of=ana.id)) == "gm_only"


@pytest.mark.parametrize("removed", ["the bot", "its sponsor"])
async def test_removing_a_bot_or_its_sponsor_ends_its_token_and_its_stream(gm, removed):
    ana = gm.invite("Ana")
    async with await bot_of(ana) as bot:
        remover, member = (ana, bot.me.id) if removed == "the bot" else (gm, ana.id)
        remover.play("member.remove", {"member": member})
        assert await refusal(anext(bot.entries())) == "bad_token"
        assert await refusal(bot.send("roll", D6)) == "bad_token"


def test_only_the_listed_origins_may_call_from_a_browser(sqlite_server, new_store):
    def allowed(server, origin):
        asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
        reply = server.http.options("/api/v1/campaigns/1/commands", headers={"Origin": origin, **asking})
        return reply.headers.get("Access-Control-Allow-Origin")

    origins = ["https://forum.example", "https://wiki.example", "https://other.example"]
    with Server(new_store("sqlite"), allowed_origins="https://forum.example/, https://wiki.example") as server:
        assert [allowed(server, origin) for origin in origins] == [*origins[:2], None]
    assert [allowed(sqlite_server, origin) for origin in origins] == [None] * 3
