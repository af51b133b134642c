"""The bot, as the host's page starts and stops it."""

import asyncio

from greffier_server.hosting.bot import Bot
from tests.discord.stand_in import APPLICATION, TOKEN
from tests.hosting import Controls
from tests.serving import eventually


async def test_a_token_is_kept_once_discord_accepts_it_and_can_be_forgotten(stand_in, sqlite_server, tmp_path):
    bot = Bot(tmp_path / "discord")

    async def start(token):
        await asyncio.to_thread(bot.start, sqlite_server.url, token)
        return await asyncio.to_thread(eventually, lambda: (found := bot.status())["state"] != "starting" and found)

    assert await start("a.wrong.token") == {"state": "refused", "has_token": False}
    stand_in.refused.clear()
    for count, token in enumerate((TOKEN, None), 1):
        status = await start(token)
        assert (status["state"], str(APPLICATION) in status["invite"], TOKEN in str(status)) == ("on", True, False)
        await stand_in.until(lambda count=count: len(stand_in.sessions) == count)
    assert (tmp_path / "discord/token").stat().st_mode & 0o077 == 0
    await asyncio.to_thread(bot.forget_token)
    assert bot.status() == {"state": "off", "has_token": False}


def test_the_page_is_asked_for_a_token_and_told_of_one_that_cannot_be_right(sqlite_server):
    controls = Controls(sqlite_server.url)
    for token in (None, "pas un jeton"):
        assert controls.send("POST", "bot", json={"on": True, "token": token}).json()["field"] == "token"
    assert controls.send("DELETE", "bot").json()["bot"] == {"state": "off", "has_token": False}
