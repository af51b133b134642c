"""`greffier app`, as a click starts it: with no terminal."""

import signal
import socket
import tempfile
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from greffier_server.cli.launcher import _listen
from greffier_server.hosting.host import Host
from greffier_server.settings import Settings
from tests.administering import admin, stage
from tests.forking import Fork
from tests.hosting import Controls
from tests.serving import ADMIN_KEY, Server, environment


@pytest.fixture
def click(machine):
    with ExitStack() as stack:

        def start(store, port=0, **settings):
            output = stack.enter_context(tempfile.NamedTemporaryFile())
            env = environment(database=store, port=port, **settings) | machine.environment
            stack.callback((process := Fork(["app"], env, output, output)).send_signal, signal.SIGKILL)
            return process

        yield start


def controls_of(link):
    return Controls(*link.split("/#admin="))


def test_two_clicks_give_one_server_which_a_crash_does_not_block(click, machine, new_store):
    processes = [click(store := new_store("sqlite")), click(store)]
    assert machine.opened(1) == machine.opened(2)
    controls_of(machine.opened(1)).status()
    for process in processes:
        process.send_signal(signal.SIGKILL)
        process.wait(30)

    again = click(store)
    controls_of(machine.opened(3)).do("quit")
    assert again.wait(30) == 0
    logs = [path.read_text() for path in Path(store).parent.glob("greffier*.log")]
    key = machine.opened(3).partition("=")[2]
    assert [("Listening on" in log, key in log) for log in logs] == [(True, False)] * 2


def test_it_finds_a_server_that_a_terminal_started(click, machine, new_store):
    with Server(new_store("sqlite")) as server:
        assert click(server.database, admin_key=ADMIN_KEY).wait(30) == 0
        assert machine.opened(1) == f"{server.url}/#admin={ADMIN_KEY}"


def test_it_takes_the_next_port_if_another_program_has_the_usual_one(new_store):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        host = Host(Settings(database=new_store("sqlite")))
        host.port = usual = taken.getsockname()[1]
        for listener in _listen(host):
            listener.close()
    assert usual < host.port < usual + 10


def test_what_keeps_it_from_starting_is_shown_in_the_browser(click, machine, tmp_path):
    (store := tmp_path / "<b>.sqlite3").mkdir()
    process = click(store)
    page = httpx.get(machine.opened(1), trust_env=False, verify=False).text
    assert ("Greffier cannot start" in page, "&lt;b&gt;.sqlite3" in page, "Traceback" in page) == (True, True, False)
    assert process.wait(30) == 1


def test_a_store_that_no_longer_opens_is_mended_from_its_backup(click, machine, new_store):
    stage(store := new_store("sqlite"))
    with Server(store) as server:
        Controls(server.url).do("backups")
    listed = admin(store, "campaigns")
    with Path(store).open("r+b") as file:
        file.write(bytes(4096))
    click(store)
    [mended] = controls_of(machine.opened(1)).status()["mended_at_start"]["campaigns"]
    assert (mended["name"] in listed, mended["entries"] > 5) == (True, True)
    assert len(list(Path(store).parent.glob("backups/*.damaged"))) == 1
