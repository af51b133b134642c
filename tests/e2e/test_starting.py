"""What a command loads as it starts, in a process that has imported nothing yet."""

import subprocess
import sys
from pathlib import Path

import pytest

from greffier_server.cli.index import COMMANDS, load_command
from tests.serving import environment, greffier

STORED = Path(__file__).parents[1] / "stored"
HEAVY = {
    *("asyncio", "eventsourcing", "fastapi", "httpx", "jinja2", "multiprocessing", "openpyxl", "prometheus_client"),
    *("psycopg", "pydantic", "pydantic_settings", "sqlite3", "starlette", "uvicorn", "websockets", "werkzeug"),
    *("greffier_discord", "greffier_games", "greffier_projections"),
}
MAIN = "from greffier_server.cli import main; main()"


def fresh(code, *args):
    """Its output, and the heavy packages that it loaded."""
    listing = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    command = [sys.executable, "-c", f"{listing}\n{code}", *map(str, args)]
    ran = subprocess.run(command, env=environment(), capture_output=True, encoding="utf-8", timeout=120)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout, HEAVY.intersection(ran.stderr.split())


def test_the_help_lists_every_command_and_loads_nothing_heavy():
    out, loaded = fresh(MAIN, "--help")
    assert ([name for name in COMMANDS if f" {name} " not in out], loaded) == ([], set())


def test_verify_of_a_short_file_loads_the_rules_and_no_server_no_store_and_no_helper():
    _, loaded = fresh(MAIN, "verify", STORED / "v4/campaign.jsonl")
    assert loaded == {"greffier_games", "greffier_projections", "pydantic"}


def test_the_client_loads_no_server_no_store_and_no_game():
    assert fresh("import greffier_server.client")[1] == {"asyncio", "httpx", "pydantic", "websockets"}


@pytest.mark.parametrize("command", ["roll", "mask", "roster"])
def test_a_command_for_a_running_table_loads_no_server_no_store_and_no_game(command):
    assert fresh(MAIN, command, "--help")[1] <= {"asyncio", "pydantic"}


@pytest.mark.parametrize("path", sorted(STORED.glob("*/campaign.jsonl")), ids=lambda path: path.parent.name)
def test_verify_says_the_same_when_it_builds_the_classes_on_first_use(path):
    assert fresh(MAIN, "verify", path)[0] == greffier("verify", path).stdout


def test_a_class_that_is_built_on_first_use_builds_those_that_it_holds():
    code = """
from greffier_server.cli import _build_values_on_first_use
from greffier_domain.values import Value
_build_values_on_first_use()
class Held(Value): pass
class Holder(Value): held: tuple[Held, ...]
print(Held.__pydantic_complete__)
Holder.load({"held": [{}]})
print(Held.__pydantic_complete__)
"""
    assert fresh(code)[0].split() == ["False", "True"]


def test_each_listed_command_loads_with_its_help():
    assert {name: load_command(name).help for name in COMMANDS} == {name: help for name, (_, help) in COMMANDS.items()}
