"""What the fork server of `forking.py` does once for all its forks. It reads no setting and opens no store."""

import gc
from importlib import import_module
from importlib.metadata import entry_points

from greffier_domain.notation import read
from greffier_server.cli.index import COMMANDS

for module in (
    "greffier_projections.audit.helper_process",
    "greffier_server.api.app",
    *(f"greffier_server.cli.{place.partition(':')[0]}" for place, _ in COMMANDS.values()),
    "greffier_server.cli.failures",
    "greffier_server.cli.run",
    "greffier_server.client",
    "greffier_server.gateway.connection",
    "greffier_server.storage.engine.postgres",
    "tests.forking",
    "uvicorn.lifespan.on",
    *(game.module for game in entry_points(group="greffier.games")),
):
    import_module(module)

read("2d6kh1+@force>=7")  # It compiles the parser's patterns.
gc.freeze()  # A fork that collected these objects would copy every page that holds one.
