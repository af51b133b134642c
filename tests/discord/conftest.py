import logging

import pytest
from discord.gateway import DiscordWebSocket
from discord.http import Route
from yarl import URL

from greffier_discord import retry
from greffier_discord.bot.app import Bot
from tests.discord.club import Club
from tests.discord.stand_in import StandIn


@pytest.fixture
async def stand_in(monkeypatch):
    """The library talks to it and to nothing else. No request may be refused, or let a text mention anyone."""
    monkeypatch.setattr(retry, "FIRST_PAUSE_SECONDS", 0.001)
    async with StandIn() as discord:
        monkeypatch.setattr(Route, "BASE", discord.api)
        monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", URL(discord.gateway))
        yield discord
    assert discord.refused == []
    sent = [body.get("data", body) for _, _, body in discord.traffic if isinstance(body, dict)]
    careless = [each for each in sent if "content" in each and each.get("allowed_mentions", {}).get("parse") != []]
    assert careless == []


@pytest.fixture
async def club(stand_in, sqlite_server, tmp_path, monkeypatch, caplog):
    """A running bot. Whatever the test does, no link and no token may reach Discord or the log."""
    answer = Bot.on_interaction

    async def answer_and_say_so(bot, interaction):
        try:
            await answer(bot, interaction)
        finally:
            stand_in.interactions[interaction.token].handled += 1
            stand_in.wake()

    monkeypatch.setattr(Bot, "on_interaction", answer_and_say_so)
    caplog.set_level(logging.INFO)
    club = Club(stand_in, sqlite_server, tmp_path)
    await club.start()
    yield club
    await club.stop()
    records = [record for record in caplog.get_records("call") if record.name != "httpx"]
    assert [record.getMessage() for record in records if record.levelno >= logging.ERROR] == []
    exposed = str([stand_in.traffic, [record.getMessage() for record in records]])
    assert [secret for secret in club.secrets() if secret in exposed] == []
