"""`greffier discord`: the relay and the bot."""

import asyncio
import logging
import signal
from collections.abc import Coroutine
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import typer

from greffier_server.cli.remote import LangOption, LinkOption
from greffier_server.cli.shared import Failure, harmless

_HOW_TO_INSTALL = """the bot needs discord.py, so install greffier[discord]. In Greffier's folder, run one of:
    pip install '.[discord]'
    pipx install --force '.[discord]'
    uv tool install --force '.[discord]'"""

commands = typer.Typer(no_args_is_help=True)


@commands.command()
def relay(
    link: LinkOption,
    webhook: Annotated[
        str,
        typer.Option(envvar="GREFFIER_WEBHOOK", metavar="URL", help="The channel's webhook. It is a secret too."),
    ],
    from_now: Annotated[
        bool, typer.Option("--from-now", envvar="GREFFIER_FROM_NOW", help="On a first start, leave out the past.")
    ] = False,
    lang: LangOption = None,
) -> None:
    """Post what a spectator would see to a channel, until Ctrl+C. Started again in this folder, it goes on."""
    from greffier_discord.relay import relay

    _run(relay(link, webhook, Path(), language=lang, from_now=from_now))


@commands.command()
def bot(
    server: Annotated[
        str, typer.Option(envvar="GREFFIER_SERVER", metavar="URL", help="The one Greffier server that it plays on.")
    ] = "http://127.0.0.1:8765",
    token: Annotated[
        str,
        typer.Option(
            "--token",
            envvar="GREFFIER_DISCORD_TOKEN",
            metavar="TOKEN",
            show_default=False,
            help="The bot's token. Prefer the variable: other users can read a command line.",
        ),
    ] = "",
) -> None:
    """Play with slash commands and buttons, until Ctrl+C."""
    if find_spec("discord") is None:
        raise Failure(_HOW_TO_INSTALL)
    if not (token := token.strip()):
        raise Failure("give --token, or set GREFFIER_DISCORD_TOKEN: it is on the Bot page of your Discord application")
    from greffier_discord.bot.app import serve

    _run(serve(token, server, Path()))


def _run(work: Coroutine[Any, Any, None]) -> None:
    from greffier_discord.errors import FatalError
    from greffier_server.client import ClientError

    async def until_stopped() -> None:
        task = asyncio.create_task(work)
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: task.get_loop().call_soon_threadsafe(task.cancel))
        with suppress(asyncio.CancelledError):
            await task

    # The libraries stay at warnings: below that they log addresses and payloads, which hold secrets.
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("greffier_discord").setLevel(logging.INFO)
    try:
        asyncio.run(until_stopped())
    except (ClientError, FatalError) as error:
        raise Failure(harmless(str(error))) from None
