"""What the commands that talk to a running server have in common."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from greffier_domain.support.merge import Json
from greffier_domain.support.names import fold, nearest
from greffier_domain.text import Language
from greffier_server.cli.private_files import private_file
from greffier_server.cli.shared import Failure, harmless

if TYPE_CHECKING:
    from greffier_server.client import Client

T = TypeVar("T")

_PATIENCE_SECONDS = 10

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


def at_table(
    link: str,
    lang: Language | None,
    work: Callable[["Client"], Awaitable[T]],
    *,
    live: bool = False,
    waiting: bool = False,
    sign: bool = True,
    witness: bool = False,
    patience: float = _PATIENCE_SECONDS,
) -> T:
    from greffier_server.client import Alarm, Client, ClientError, Unreachable  # `serve` starts sooner without httpx.

    async def run() -> T:
        client = Client(link, language=lang, patience=patience, live=live, waiting=waiting, sign=sign, witness=witness)
        async with client as table:
            return await work(table)

    try:
        return asyncio.run(run())
    except ClientError as error:
        in_doubt = isinstance(error, Unreachable) and error.command_id
        advice = ". The command may have been stored: look at the log before sending it again." if in_doubt else ""
        advice += _evidence_kept(error.evidence) if isinstance(error, Alarm) else ""
        raise Failure("\n".join(map(harmless, f"{error}{advice}".split("\n")))) from None


def _evidence_kept(evidence: Json) -> str:
    from greffier_server.client.device import devices_folder

    path = devices_folder() / f"alarm-{datetime.now():%Y%m%d-%H%M%S}.json"
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with private_file(path) as file:
            file.write(json.dumps(evidence, indent=2, ensure_ascii=False).encode())
    except OSError:
        return f"\nThe evidence, which could not be saved: {json.dumps(evidence)}"
    return f"\nThe evidence is in {path}"


def find_named(named: Json, wanted: str, what: str) -> str:
    """The id of a member or a character of the state, from that id or from its name."""
    names = {id: found["name"] for id, found in named.items()}
    fitting = [id for id, name in names.items() if wanted == id or fold(wanted) == fold(name)]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise Failure(harmless(f"several {what}s are named “{wanted}”; give one's id: {', '.join(fitting)}"))
    near = nearest(wanted, names.values())
    raise Failure(harmless(f"there is no {what} “{wanted}”" + (f"; did you mean “{near}”?" if near else "")))
