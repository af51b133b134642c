"""Tying a channel, and who a Discord user is at the table."""

import asyncio
import logging
import stat
import sys

import pytest
from discord.backoff import ExponentialBackoff
from discord.gateway import DiscordWebSocket
from yarl import URL

from greffier_discord.bot.app import FILE, serve
from greffier_discord.errors import FatalError
from greffier_server.cli.discord import bot
from greffier_server.cli.shared import Failure
from tests.discord.club import CHANNEL
from tests.discord.stand_in import GUILD, TOKEN
from tests.serving import eventually, free_port


def members(club):
    return {member["name"]: member["role"] for member in club.api.state()["members"].values()}


async def test_a_player_goes_from_nothing_to_a_roll_in_french(club):
    await club.tie("aventures", locale="fr")
    ana = club.user("Ana", "fr")
    assert "`/rejoindre`" in (await ana.slash("lancer", dés="d6")).text
    assert (await ana.slash("rejoindre")).text.startswith("Bienvenue, **Ana**.")
    assert (await ana.slash("rejoindre")).text == "Vous êtes déjà à cette table."
    assert await ana.complete("personnage", personnage="YSO") == ["Ysoline Ferrecœur (prétiré, Aventures D100)"]
    await ana.slash("personnage", personnage="Ysoline", nom="Alix")
    assert (await ana.slash("aventures test", caractéristique="Mental", compétence="équi")).text == ""
    assert club.lines[:2] == ["`#2` Ana rejoint la table (joueur)", "`#3` Ana · Alix entre en jeu"]
    assert club.lines[2].startswith("`#4` Ana · Alix — Mental + Équitation : ")
    assert members(club) == {"MJ": "gm", "Ana": "player"}
    assert stat.S_IMODE((club.folder / FILE).stat().st_mode) == 0o600


async def test_only_a_gms_own_link_of_this_server_ties_a_channel(club):
    gm, user = club.server.campaign("aube"), club.user("Gil")
    invite = gm.get("invites")["invites"]["gm"]["link"]
    complaints = {
        gm.invite("Ana").link: "This is not a GM’s own link.",
        gm.request("POST", "bots", json={"name": "Bot"}).json()["link"]: "This is not a GM’s own link.",
        invite: "I need your own link",
        f"https://greffier.invalid/c/{'0' * 32}#token=elsewhere": "This link opens nothing on this bot’s",
    }
    for link, complaint in complaints.items():
        assert (await (await user.slash("campaign tie")).submit(link)).text.startswith(complaint)
        assert link.partition("=")[2] not in str(club.discord.traffic)
    assert (await user.slash("join")).text.startswith("This channel is not tied")
    form = await user.slash("campaign tie")
    user.permissions = user.bot_permissions = "0"
    assert "“Manage Channels”" in (await form.submit(gm.link)).text
    assert "“Send Messages”" in (await user.slash("campaign tie")).text
    assert club.discord.commands[None]["campaign"]["default_member_permissions"] == 1 << 4


async def test_the_gm_decides_who_may_join(club):
    await club.tie("aube")
    bob = club.api.invite("Bob")
    club.api.play("invites.renew")
    assert (await club.user("Ana").slash("join")).text.startswith("The invites have been renewed.")
    await (await club.gm.slash("campaign tie", open=False)).submit(club.api.link)
    assert (await club.user("Ana").slash("join")).text.startswith("This table is not open to all.")
    stranger = await (await club.user("Eve").slash("link")).submit(club.server.campaign("aube").link)
    assert stranger.text == "This link is for another campaign."
    assert (await (await club.user("Bob").slash("link")).submit(bob.link)).text == "You play here as **Bob**."
    assert members(club) == {"MJ": "gm", "Bob": "player"}


async def test_a_renewed_link_is_asked_for_again_and_makes_no_second_member(club):
    await club.tie("aube")
    ana = await club.player("Ana")
    link = club.api.request("POST", f"members/{ana.api.id}/token").json()["link"]
    assert (await ana.slash("roll", dice="d6")).text.startswith("Your link no longer works.")
    await ana.slash("join")
    assert (await (await ana.slash("link")).submit(link)).text == "You play here as **Ana**."
    assert (await ana.slash("roll", dice="d6")).text == ""
    assert members(club) == {"MJ": "gm", "Ana": "player"}


async def test_the_bot_keeps_nothing_of_whoever_leaves_or_is_erased(club):
    await club.tie("aube")
    ana, bob = await club.player("Ana"), await club.player("Bob")
    await (await ana.slash("leave")).press("Leave the campaign")
    await club.line(club.api.play("member.erase", {"member": bob.api.id})["seq"])
    club.api.play(
        "request", {"command": {"type": "roll", "args": {"notation": "d6", "character": club.api.create("aube")}}}
    )
    await club.prompt("The GM asks")
    assert members(club) == {"MJ": "gm"}
    assert "Bob" not in str(club.lines)
    assert "You are not at this table yet" in (await bob.slash("moves")).text
    await club.stop()
    assert [user.name for user in (ana, bob) if user.api.token.encode() in (club.folder / FILE).read_bytes()] == []


async def test_a_campaign_moves_to_another_channel_with_its_players(club):
    await club.tie("aube")
    ana = await club.player("Ana")
    ana.channel = club.gm.channel = CHANNEL + 1
    await (await club.gm.slash("campaign tie")).submit(club.api.link)
    await ana.slash("roll", dice="d6")
    assert (len(club.lines), len(club.discord.lines(CHANNEL + 1))) == (1, 1)
    await club.gm.slash("campaign untie")
    assert club.discord.commands[str(GUILD)] == {}
    assert (await ana.slash("roll", dice="d6")).text.startswith("This channel is not tied")


async def test_a_deleted_channel_is_untied(club, caplog):
    await club.tie("aube")
    club.discord.closed_channels[CHANNEL] = (404, 10_003)
    club.api.play("roll", {"notation": "d6"})
    await asyncio.to_thread(eventually, lambda: f"The channel {CHANNEL} is untied" in caplog.text)
    await club.stop()
    await club.start()
    assert (await club.gm.slash("moves")).text.startswith("This channel is not tied")


async def test_a_bot_that_cannot_start_says_why(club, tmp_path_factory, monkeypatch):
    with pytest.raises(FatalError, match="a bot is already running in this folder"):
        await serve(TOKEN, club.server.url, club.folder)
    for token in ("a.wrong.token", "two\nlines"):
        with pytest.raises(FatalError, match=r"^Discord refuses GREFFIER_DISCORD_TOKEN: [\w ]+$"):
            await serve(token, club.server.url, tmp_path_factory.mktemp("other"))
    monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", URL(f"ws://127.0.0.1:{free_port()}"))
    monkeypatch.setattr(ExponentialBackoff, "delay", lambda _: 0)
    monkeypatch.setattr(logging.getLogger("discord.client"), "disabled", True)
    with pytest.raises(FatalError, match="cannot reach Discord's gateway"):
        await serve(TOKEN, club.server.url, tmp_path_factory.mktemp("other"))


def test_the_command_says_what_it_lacks(monkeypatch):
    monkeypatch.delenv("GREFFIER_DISCORD_TOKEN", raising=False)
    with pytest.raises(Failure, match="set GREFFIER_DISCORD_TOKEN"):
        bot()
    monkeypatch.setitem(sys.modules, "discord", None)
    with pytest.raises(Failure, match=r"install greffier\[discord\]"):
        bot()
