"""Options and habits that the commands have in common."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Annotated

import typer

_TERMINAL_CODES = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_UNWRAPPED = 10_000

DatabaseOption = Annotated[
    str | None,
    typer.Option(
        "--database",
        envvar="GREFFIER_DATABASE",
        metavar="PATH_OR_URL",
        help="A SQLite file or a postgresql:// URL. By default, a file in your data folder.",
    ),
]
LinkPortOption = Annotated[
    int | None,
    typer.Option(envvar="GREFFIER_PORT", help="The port in the link. By default, where this store was last served."),
]
CampaignArgument = Annotated[str, typer.Argument(metavar="CAMPAIGN", help="The campaign's id.")]
FileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="A campaign file, or - for standard input.")]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]


class Failure(Exception):
    """Ends the command with its message and exit code 1."""


def named(path: Path) -> Path | None:
    """None for standard input."""
    return None if str(path) == "-" else path


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    if named(path) is None:
        yield sys.stdin.buffer
    else:
        with path.open("rb") as file:
            yield file


def counted(campaigns: Sized) -> str:
    return f"{len(campaigns)} campaign{'' if len(campaigns) == 1 else 's'}"


def confirm(yes: bool) -> None:
    if not yes and not typer.confirm("Go on?"):
        raise Failure("nothing was changed")


def harmless(text: str) -> str:
    """One line that cannot move the cursor, recolour the terminal or reverse the text."""
    return _TERMINAL_CODES.sub(" ", text)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """One line for each row, whatever the terminal's width. A cell is never read as markup."""
    from rich.console import Console  # It is slow to import, and few commands print a table.
    from rich.table import Table
    from rich.text import Text

    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(Text, row))
    Console(width=_UNWRAPPED, emoji=False).print(table)
