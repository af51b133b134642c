"""The bot on Discord's gateway. It declares the slash commands, and routes each interaction to its handler."""

import logging
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import discord

from greffier_discord.bot import slash
from greffier_discord.bot.catalogue import Game
from greffier_discord.bot.channel import NETWORK_ERRORS, translated
from greffier_discord.bot.commands import COMMANDS, ORDERS
from greffier_discord.bot.commands.games import commands_of, play_game, suggest_for_game
from greffier_discord.bot.controls import Offer
from greffier_discord.bot.exchange import Exchange
from greffier_discord.bot.store import Store
from greffier_discord.bot.tables import Tables
from greffier_discord.errors import BadToken, Declined, FatalError, UserError
from greffier_discord.progress import open_file
from greffier_discord.text import Json, Text, capitalised, inert
from greffier_server.client import Alarm, Client, ClientError, Refused, Unreachable

logger = logging.getLogger(__name__)

FILE = "greffier-discord.sqlite3"
PERMISSIONS = discord.Permissions(view_channel=True, send_messages=True, send_messages_in_threads=True)

_UNREACHABLE = Text(
    "Le serveur Greffier ne répond pas. Rien n’a été joué.", "The Greffier server does not answer. Nothing was played."
)
_GM_ONLY = Text("Seul le MJ peut faire cela.", "Only the GM can do that.")
_IN_DOUBT = Text(
    "Le serveur Greffier ne répond plus. C’est peut-être joué : consultez `/journal` avant de recommencer.",
    "The Greffier server has stopped answering. It may have been played: look at `/log` before you try again.",
)
_ALARM = Text(
    "**Alerte.** La réponse du serveur Greffier ne correspond pas à ce que j’ai envoyé, ou aux dés qu’il devait tirer. "
    "Celui qui l’héberge choisit peut-être les résultats. Prévenez la table, et consultez `/journal`.",
    "**Alarm.** The Greffier server’s answer does not match what I sent, or the dice that it had to draw. "
    "Whoever hosts it may be choosing the results. Tell the table, and look at `/log`.",
)
_FAILED = Text(
    "Quelque chose a mal tourné. Consultez `/journal` avant de recommencer.",
    "Something went wrong. Look at `/log` before you try again.",
)


async def serve(token: str, server: str, folder: Path, on_login: Callable[[str, str], None] = lambda *_: None) -> None:
    """Runs until it is cancelled. `on_login` gets the bot's name, and the address that adds it to a Discord server."""
    Client("http://host/c/campaign#token=token", server=server)  # A bad address is refused now, not at the first tie.
    if not re.fullmatch(r"[!-~]+", token):
        raise BadToken
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # It has no voice to warn about.
    with open_file(folder / FILE, "a bot") as file:
        try:
            async with Bot(Store(file), server) as bot:
                await bot.login(token)
                on_login(str(bot.user), bot.invite)
                await bot.connect()
        except discord.LoginFailure:
            raise BadToken from None
        except discord.ConnectionClosed as closed:
            raise FatalError(f"Discord closed the gateway for good, with the code {closed.code}") from None
        except discord.HTTPException as error:
            raise FatalError(f"Discord answers HTTP {error.status}: {error.text}") from None
        except NETWORK_ERRORS as error:
            raise FatalError(f"cannot reach Discord ({type(error).__name__})") from None


class Bot(discord.Client):
    def __init__(self, store: Store, server: str) -> None:
        # Interactions come whatever the intents. The library asks for this one, which is not privileged.
        intents = discord.Intents(guilds=True)
        super().__init__(intents=intents, allowed_mentions=discord.AllowedMentions.none(), max_messages=None)
        self._tables = Tables(self, store, server, self._register_games)
        self._registered: dict[int, list[str]] = {}

    @property
    def _id(self) -> int:
        return self.application_id or 0

    @property
    def invite(self) -> str:
        return discord.utils.oauth_url(self._id, permissions=PERMISSIONS)

    async def setup_hook(self) -> None:
        await self.http.bulk_upsert_global_commands(self._id, cast(Any, slash.declared(COMMANDS)))
        self._tables.start()
        logger.info("Playing on %s as %s", self._tables.server, self.user)
        logger.info("To add it to a Discord server, open %s", self.invite)

    async def connect(self, *, reconnect: bool = True) -> None:
        try:
            await super().connect(reconnect=reconnect)
        except AttributeError:
            # When its very first connection fails, discord.py tries to resume a socket that it does not have.
            if self.ws is None:
                raise FatalError("cannot reach Discord's gateway") from None
            raise

    async def close(self) -> None:
        await self._tables.stop()
        await super().close()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        exchange = Exchange(interaction, self._tables)
        try:
            if interaction.type is discord.InteractionType.autocomplete:
                await exchange.suggest(await _suggestions(exchange))
            elif complaint := await _answer(exchange):
                await exchange.warn(complaint)
        except (discord.HTTPException, *NETWORK_ERRORS) as error:
            # A network error may quote the address, which holds the interaction's token.
            cause = error if isinstance(error, discord.HTTPException) else type(error).__name__
            logger.warning("Discord did not take a reply: %s", cause)

    async def _register_games(self, guild: int, games: list[Game]) -> None:
        if self._registered.get(guild) != (keys := [game.key for game in games]):
            commands = slash.declared([command for game in games for command in commands_of(game)])
            try:
                with translated():
                    await self.http.bulk_upsert_guild_commands(self._id, guild, cast(Any, commands))
            except Declined as error:
                logger.warning("The Discord server %d refused the commands of %s: %s", guild, ", ".join(keys), error)
            self._registered[guild] = keys


def _is_for_a_game(exchange: Exchange) -> bool:
    """Games' commands belong to one Discord server, and the others to all, so their names cannot clash."""
    return "guild_id" in cast(Json, exchange.interaction.data)


async def _suggestions(exchange: Exchange) -> Sequence[Offer]:
    with suppress(UserError, ClientError):
        if _is_for_a_game(exchange):
            return await suggest_for_game(exchange)
        command = slash.find(COMMANDS, exchange.path)
        for option in command.options if command else ():
            if option.name.en == exchange.focused and option.suggest:
                return await option.suggest(exchange)
    return ()


async def _answer(exchange: Exchange) -> str | None:
    """Gives what went wrong, in the user's words."""
    language = exchange.language
    try:
        await _handler(exchange)(exchange)
    except UserError as error:
        return error.told(language)
    except Refused as refused:
        # That refusal names the command as the protocol does, which means nothing here.
        return _GM_ONLY(language) if refused.code == "gm_only" else inert(capitalised(str(refused)))
    except Alarm as alarm:
        logger.warning("Alarm on the command %s: %s", exchange.command_id, alarm)
        return _ALARM(language)
    except Unreachable as error:
        return (_IN_DOUBT if error.command_id else _UNREACHABLE)(language)
    except (discord.HTTPException, *NETWORK_ERRORS):
        raise
    except Exception:
        logger.exception("Failed to answer %s", exchange.path or exchange.order.verb)
        return _FAILED(language)
    return None


def _handler(exchange: Exchange) -> slash.Handler:
    if not exchange.path:
        return ORDERS[exchange.order.verb]
    command = None if _is_for_a_game(exchange) else slash.find(COMMANDS, exchange.path)
    return command.run if command and command.run else play_game
