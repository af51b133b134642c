"""Damaging a store, and following what Greffier then prints."""

import re
import shlex

from typer.testing import CliRunner

from greffier_server.bootstrap import open_database
from greffier_server.cli import app
from greffier_server.storage.engine.database import keyring_stream
from tests.serving import greffier


def check(store):
    run = CliRunner().invoke(app, ["check", "--database", str(store)], catch_exceptions=False)
    return run.exit_code, run.output


def follow(output, **settings):
    """Run the last command that was printed for the host to copy. Gives what it prints."""
    run = greffier(*shlex.split(re.findall(r"^ +greffier (.+)$", output, re.MULTILINE)[-1]), **settings)
    assert run.returncode == 0, run.stderr
    return run.stdout


def zeroed(state):
    return state[:20] + bytes(8) + state[28:]


def spoil(store, table, condition, change=zeroed):
    """Change the last row that fits, or remove it. Gives its version."""
    with open_database(str(store)) as database:
        stream, version, _, state = database.query(f"SELECT * FROM {table} WHERE {condition} ORDER BY 2 DESC")[0]
        where = f"WHERE originator_id = ? AND originator_version = {version}"
        if change:
            assert change(state) != state
            database.query(f"UPDATE {table} SET state = ? {where}", (change(state), stream), write=True)
        else:
            database.query(f"DELETE FROM {table} {where}", (stream,), write=True)
    return version


def entry(campaign, seq):
    return f"originator_id = '{campaign}' AND originator_version = {seq}"


def secret(campaign):
    return entry(keyring_stream(campaign).hex, 0)


def other_secret(state):
    return state[:-66] + b"0" * 64 + state[-2:]
