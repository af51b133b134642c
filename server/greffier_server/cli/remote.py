"""What the commands that talk to a running server have in common."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from greffier_domain.text import Language
from greffier_server.cli.shared import Failure

if TYPE_CHECKING:
    from greffier_server.client import Client

T = TypeVar("T")

_PATIENCE_SECONDS = 10
_TERMINAL_CODES = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")

LinkOption = Annotated[
    str,
    typer.Option(
        "--link",
        envvar="GREFFIER_LINK",
        metavar="URL",
        help="A member's or a bot's link. Prefer the variable: other users can read a command line.",
    ),
]
LangOption = Annotated[Language | None, typer.Option(envvar="GREFFIER_LANG", help="Default: the campaign's.")]


def at_table(link: str, lang: Language | None, work: Callable[["Client"], Awaitable[T]], *, live: bool = False) -> T:
    from greffier_server.client import Client, ClientError, Unreachable  # `serve` starts sooner without httpx.

    async def run() -> T:
        async with Client(link, language=lang, patience=_PATIENCE_SECONDS, live=live) as table:
            return await work(table)

    try:
        return asyncio.run(run())
    except ClientError as error:
        in_doubt = isinstance(error, Unreachable) and error.command_id
        advice = ". The command may have been stored: look at the log before sending it again." if in_doubt else ""
        raise Failure("\n".join(map(harmless, f"{error}{advice}".split("\n")))) from None


def harmless(text: str) -> str:
    """One line that cannot move the cursor, recolour the terminal or reverse the text."""
    return _TERMINAL_CODES.sub(" ", text)
