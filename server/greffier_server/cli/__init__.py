"""The `greffier` command."""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

from greffier_server.cli.index import LazyGroup
from greffier_server.cli.shared import Failure

_GC_ALLOCATIONS = 20_000
_GC_ALLOCATIONS_IN_VERIFY = 100_000
"""More than loading the games takes, which makes no garbage."""

app = typer.Typer(cls=LazyGroup, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version  # It is slow to import.

        print(f"greffier {version('greffier')}")
        raise typer.Exit


@app.callback()
def greffier(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """The clerk at a role-playing table: everyone in sync, any session replayable, any roll undoable."""


def _build_values_on_first_use() -> None:
    """An audit uses few of the games' classes, and building them all takes a fifth of a short one's time."""
    from greffier_domain.values import Value

    Value.model_config["defer_build"] = True


def main() -> None:
    if getattr(sys, "frozen", False):  # A packaged app starts an audit's helpers by running itself.
        from multiprocessing import freeze_support

        freeze_support()
    if sys.argv[1:2] == ["verify"]:
        gc.set_threshold(_GC_ALLOCATIONS_IN_VERIFY)
        _build_values_on_first_use()
    else:
        gc.set_threshold(_GC_ALLOCATIONS)
    atexit.register(gc.freeze)  # Collecting the games' classes on the way out takes a fifth of a short command's time.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", line_buffering=True)
    try:
        # Typer would expand ~, %NAME% and * in every argument on Windows, even in a label.
        app(prog_name="greffier", windows_expand_args=False)
    except Failure as failure:
        sys.exit(f"greffier: {failure}")
    except Exception as error:
        from greffier_server.cli.failures import explain  # It imports every layer whose errors it knows.

        if (message := explain(error)) is None:
            raise
        sys.exit(f"greffier: {message}")
