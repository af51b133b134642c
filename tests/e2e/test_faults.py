"""Real processes, really killed; a database that really crashes; a disk that really fills."""

import resource
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import orjson
import psycopg
import pytest
from websockets.exceptions import ConnectionClosed

from greffier_server.bootstrap import open_database
from greffier_server.storage.engine.database import UnusableStore
from tests.conftest import missing
from tests.playing import ROLL, Follower, Roller, insist, running, stored_rolls
from tests.postgres import Cluster, new_database
from tests.serving import ADMIN_KEY, Server, eventually, greffier
from tests.stores import all_rows, verified

SERVICE_RESTART = 1012


@pytest.fixture(scope="module")
def cluster(postgres_binaries):
    """Its own, since these tests crash it."""
    with Cluster(postgres_binaries) as started:
        yield started


def assert_nothing_was_lost(gm, rollers, followers):
    entries = verified(gm.server.database, gm.campaign)
    assert stored_rolls(entries) == sorted({item for roller in rollers for item in roller.acknowledged.items()})
    for follower in followers:
        follower.wait_for(len(entries))
        assert follower.entries == [(entry.seq, entry.hash) for entry in entries]
        assert follower.state == follower.member.state()


def test_a_server_killed_during_play_loses_nothing_and_sockets_resume(new_store):
    with Server(new_store("sqlite")) as server:
        gm = server.campaign("ardri")
        members = [gm, gm.invite("Ana"), gm.invite("Bob")]
        rollers, followers = [*map(Roller, members)], [*map(Follower, members[:2])]
        with running(*followers):
            with running(*rollers):
                for follower in followers:
                    follower.wait_for(30)
                gm.create("ardri")
                server.kill()
                server.start()
                rollers[0].wait_for(5)
                gm.create("ardri")
            assert_nothing_was_lost(gm, rollers, followers)
    assert all(follower.connections > 1 for follower in followers)


def test_racing_processes_lose_nothing_when_one_is_killed_and_postgresql_crashes(cluster):
    url = new_database(cluster.url)
    with Server(url) as doomed, Server(url) as survivor:
        gm = doomed.campaign("ardri")
        members = [gm, gm.invite("Ana")]
        rollers = [Roller(member.on(server), member.id) for member in members for server in (doomed, survivor)]
        followers = [Follower(gm), Follower(members[1].on(survivor))]
        with running(*followers):
            with running(*rollers):
                rollers[0].wait_for(15)
                doomed.kill()
                rollers[1].wait_for(5)
                cluster.crash()
                cluster.start()
                rollers[1].wait_for(5)
                doomed.start()
                rollers[0].wait_for(15)
                cluster.crash()
                cluster.start()
                for roller in rollers:
                    roller.wait_for(5)
            assert_nothing_was_lost(gm, rollers, followers)
        assert "Traceback" not in doomed.output() + survivor.output()


def test_with_postgresql_away_commands_get_503_and_service_returns_by_itself(cluster):
    with Server(new_database(cluster.url).replace("@", ":never-in-a-log@")) as server:
        gm = server.campaign("ardri")
        rows = all_rows(server.database)
        with gm.socket() as socket:
            socket.receive("state")
            cluster.crash()
            try:
                socket.send({"type": "command", "command": {"id": "by-socket", "type": "roll", "args": ROLL}})
                reply, error = gm.send("roll", ROLL, id="by-http"), socket.receive()
                reads = [gm.request("GET", "standings"), gm.send("roll", ROLL, route="preview")]
                health = [server.http.get(path).status_code for path in ("/healthz", "/readyz")]
            finally:
                cluster.start()
            assert (reply.status_code, reply.json()["code"], reply.headers["Retry-After"]) == (503, "store_away", "1")
            assert (error["id"], error["status"], health) == ("by-socket", 503, [200, 503])
            again = "The store is away. Send the same command again: it will count only once."
            assert (reply.json()["detail"], error["detail"]) == (again, again)
            told = {(read.json()["code"], read.json()["detail"]) for read in reads}
            assert told == {("store_away", "The store is away. Try again in a moment.")}
            eventually(lambda: server.http.get("/readyz").is_success)
            assert all_rows(server.database) == rows
            assert insist(gm, "by-http") == socket.receive()["entry"]
        assert "The store is away" in server.output()
        assert "never-in-a-log" not in server.output()


def test_with_postgresql_frozen_all_get_503_within_15_seconds_and_nothing_is_lost(cluster):
    with Server(new_database(cluster.url)) as server, ThreadPoolExecutor(22) as threads:
        gm = server.campaign("ardri")
        roller, follower, queued = Roller(gm), Follower(gm), Roller(gm, "queued")
        with running(follower):
            with running(roller), gm.socket() as socket:
                roller.wait_for(5)
                with cluster.frozen():
                    start = time.monotonic()
                    socket.send({"type": "command", "command": {"id": "queued-0", "type": "roll", "args": ROLL}})
                    asked = [threads.submit(gm.send, "roll", ROLL, id=f"queued-{number}") for number in range(20)]
                    asked += [threads.submit(server.http.get, "/readyz"), threads.submit(gm.request, "GET", "state")]
                    codes = {reply.result().json()["code"] for reply in asked} | {socket.receive("error")["code"]}
                    assert (codes, time.monotonic() - start < 15) == ({"store_away"}, True)
                    assert server.http.get("/healthz").is_success
                eventually(lambda: server.http.get("/readyz").is_success)
                with running(queued):
                    queued.wait_for(20)
                roller.wait_for(5)
            assert_nothing_was_lost(gm, [roller, queued], [follower])
        assert "Traceback" not in server.output()


def test_a_long_statement_is_not_taken_for_a_frozen_database(cluster):
    with open_database(new_database(cluster.url)) as database:
        assert database.query("SELECT 1 FROM pg_sleep(2.3)") == [(1,)]


def test_postgresql_works_under_sql_ascii(cluster):
    with Server(url := new_database(cluster.url, "ENCODING 'SQL_ASCII' TEMPLATE template0")) as server:
        gm = server.campaign("ardri")
        note = gm.invite("Élodie").play("note", {"text": "Un cœur 🎲"})
        assert gm.get("entries", text="cœur")["entries"][0]["seq"] == note["seq"]
    assert len(verified(url, gm.campaign)) == note["seq"]


def test_a_role_that_does_not_own_its_database_is_given_the_statement_that_mends_it(cluster):
    url = new_database(cluster.url)
    with psycopg.connect(url, autocommit=True) as superuser:
        superuser.execute("CREATE ROLE guest LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC")
        with pytest.raises(UnusableStore, match="the role must own the database") as raised:
            open_database(url.replace("greffier@", "guest@"))
        superuser.execute(str(raised.value).partition("run: ")[2])
    with open_database(url.replace("greffier@", "guest@")) as database:
        assert database.campaigns() == []


def test_with_the_disk_full_commands_get_503_and_service_returns_by_itself(new_store):
    if not hasattr(resource, "prlimit"):
        missing("Filling a running server's disk needs Linux")
    with Server(new_store("sqlite")) as server:
        gm = server.campaign("ardri")
        state, rows = gm.get("state"), all_rows(server.database)
        unlimited = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        # Room for one more page, so that each commit is cut off in its middle.
        full = Path(f"{server.database}-wal").stat().st_size + 5_000
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (full, unlimited[1]))

        joining = {"invite": gm.invites["player"], "name": "Ana"}
        replies = [gm.send("roll", ROLL, id="late"), gm.request("POST", "members", json=joining)]
        assert [(reply.status_code, reply.json()["code"]) for reply in replies] == [(503, "store_away")] * 2
        assert (gm.get("state"), all_rows(server.database)) == (state, rows)

        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, unlimited)
        entry = gm.play("roll", ROLL, id="late")
        assert stored_rolls(verified(server.database, gm.campaign)) == [("late", (2, entry["hash"]))]


def test_a_stopped_server_tells_sockets_to_resume_and_leaves_one_whole_file(new_store):
    store = Path(new_store("sqlite"))
    with Server(store) as server:
        gm = server.campaign("ardri")
        with gm.socket() as socket, running(roller := Roller(gm)):
            roller.wait_for(5)
            status, left = server.stop(signal.SIGTERM), list(store.parent.iterdir())
            server.start()
            with pytest.raises(ConnectionClosed) as closed:
                socket.receive("nothing but the end")
        assert (status, closed.value.rcvd.code, left) == (0, SERVICE_RESTART, [store])
        assert_nothing_was_lost(gm, [roller], [])
        assert "Traceback" not in server.output()


def test_logs_are_json_and_hold_no_token_invite_or_key(new_store):
    with Server(new_store("sqlite")) as server:
        gm = server.campaign("ardri")
        player = gm.invite("Ana")
        relinked = gm.request("POST", f"members/{player.id}/token").json()["token"]
        secrets = [ADMIN_KEY, gm.token, player.token, relinked, *gm.invites.values()]
        for secret in secrets:
            server.http.get(f"/{secret}", params={"token": secret})
            gm.request("POST", "commands", content=secret)
            with player.socket(token=secret) as socket:
                with suppress(ConnectionClosed):  # A wrong token may already have closed it.
                    socket.send(secret)
                socket.receive("error")
        assert server.stop(signal.SIGINT) == 0
        output = server.output()
    assert [secret for secret in secrets if secret in output] == []
    logged = [orjson.loads(line) for line in output.partition("Press Ctrl+C to stop.\n")[2].splitlines()]
    assert {frozenset(line) for line in logged} == {frozenset({"at", "level", "logger", "message"})}


def test_a_database_that_cannot_be_opened_is_named_without_its_password(cluster):
    url = cluster.url.replace("@", ":never-in-a-log@") + "_absent"
    failed = greffier("campaigns", database=url)
    assert (failed.returncode, "never-in-a-log" in failed.stderr) == (1, False)
    assert failed.stderr.startswith("greffier: cannot open the PostgreSQL database:")
