"""Reading goes on while nothing can be written."""

import resource
import subprocess
from functools import partial

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict

from tests.conftest import missing
from tests.serving import GREFFIER, Server, eventually

ROLL = {"notation": "d6"}


class CrampedServer(Server):
    """No file of its own can take one more byte. Its output goes through a pipe, which has no such limit."""

    def _launch(self, args, *, env, stdout, **_):
        no_room = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
        process = subprocess.Popen(
            [*GREFFIER, *args], env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, preexec_fn=no_room
        )
        with process.stdout:
            self.copying = subprocess.Popen(["cat"], stdin=process.stdout, stdout=stdout)
        return process

    def stop(self, *how):
        super().stop(*how)
        self.copying.wait(30)


@pytest.fixture(autouse=True)
def _linux():
    if not hasattr(resource, "prlimit"):
        missing("Filling a running server's disk needs Linux")


def forum(server):
    """Its read models are left a few entries behind."""
    gm = server.campaign("aube", permalinks=True)
    gm.pair = [gm.create("aube", name) for name in ("Ysane", "Tristan")]
    gm.duel = gm.play("aube.start_duel", {"characters": gm.pair})["result"]["duel"]
    gm.get("statistics"), gm.get("standings"), gm.get("entries", text="Ysane")
    gm.play("aube.forfeit", {"duel": gm.duel, "character": gm.pair[1]})
    gm.roll = gm.play("roll", {**ROLL, "label": "Une aiguille"})["seq"]
    return gm


def everything_read(gm):
    paths = ["state", "statistics", "standings", "duels", "desk", "results", "digest?after=0", "log?format=text"]
    paths += ["entries?text=aiguille", "entries?type=aube.forfeit", f"duels/{gm.duel}/turns", "export"]
    pages = ["duels", f"d/{gm.duel}", f"e/{gm.roll}", f"f/{gm.pair[0]}"]
    replies = [gm.request("GET", path) for path in (*paths, f"characters/{gm.pair[0]}/history")]
    replies += [gm.server.http.get(f"/c/{gm.campaign}/{page}") for page in pages]
    assert [reply.url for reply in replies if reply.status_code != 200] == []
    with gm.socket() as socket:
        assert socket.receive("state")["seq"] == gm.roll
    return [reply.text.replace(gm.server.url, "") for reply in replies]


def test_a_server_whose_disk_fills_reads_on(new_store):
    with Server(new_store("sqlite"), backups="off") as server:
        gm = forum(server)
        unlimited = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4096, unlimited[1]))
        while_full = everything_read(gm)
        assert gm.send("roll", ROLL).status_code == 503
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, unlimited)
        assert while_full == everything_read(gm)


@pytest.mark.parametrize("stop", ["stop", "kill"])
def test_a_server_that_starts_on_a_full_disk_reads_and_then_plays_once_there_is_room(new_store, stop):
    with Server(store := new_store("sqlite"), backups="off") as first:
        gm = forum(first)
        getattr(first, stop)()
    with CrampedServer(store) as server:
        gm.server = server
        while_full = everything_read(gm)
        assert (gm.send("roll", ROLL).status_code, server.http.get("/readyz").status_code) == (503, 200)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        assert while_full == everything_read(gm)
        eventually(lambda: gm.send("roll", ROLL, id="late").is_success)
        assert [entry["seq"] for entry in gm.get("entries", type="roll")["entries"]] == [gm.roll, gm.roll + 1]
        assert [word for word in ("Traceback", "Erased words") if word in server.output()] == []


def test_a_server_starts_and_reads_on_a_postgresql_that_refuses_writes(new_store):
    """As hosted ones do when their disk is nearly full."""
    with Server(store := new_store("postgres")) as first:
        gm = forum(first)

    def refuse_writes(setting):
        with psycopg.connect(store, autocommit=True, options="-c default_transaction_read_only=off") as connection:
            name = conninfo_to_dict(store)["dbname"]
            connection.execute(f'ALTER DATABASE "{name}" SET default_transaction_read_only = {setting}')

    refuse_writes("on")
    with Server(store) as gm.server:
        while_full = everything_read(gm)
        assert gm.send("roll", ROLL).status_code == 503
    refuse_writes("off")
    with Server(store) as gm.server:
        assert while_full == everything_read(gm)
