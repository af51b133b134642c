"""`verify` and `import` of a file that is long enough for several cores, as a shell runs them."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from greffier_domain import limits
from greffier_projections.audit.stretches import usable_cores
from greffier_server.bootstrap import open_database
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.maintenance.soundness import check_store
from tests.audits import flip, forged
from tests.serving import environment, eventually
from tests.tabletop import Tabletop

pytestmark = pytest.mark.skipif(sys.platform != "linux" or usable_cores() < 2, reason="needs Linux and two cores")

ENTRIES = 2 * limits.ENTRIES_PER_AUDIT_PROCESS
FORGED = ENTRIES - 300


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    table = Tabletop("ardri")
    hero = table.create("Éa", {"force": 5, "esprit": 5, "intention": 5}, by=table.join("ana"))
    while table.world.seq < ENTRIES:
        table.play("ardri.act", {"character": hero, "domain": "foi"}, by="ana")
    folder, content = tmp_path_factory.mktemp("files"), table.export().getvalue()
    (folder / "sound").write_bytes(content)
    (folder / "forged").write_bytes(forged(content, lambda entries: flip(entries[FORGED]["result"], "success")))
    return folder


@contextmanager
def started(*args, prefix=(), program=("-m", "greffier_server"), scratch=None, **streams):
    """In a session of its own, as in a terminal. Nothing of that session may outlive the command."""
    # A test run that was started in the background ignores Ctrl+C, and its children would too.
    command = ["env", "--default-signal=INT", *prefix, sys.executable, *program, *map(str, args)]
    env = environment() | {"TERM": "xterm"} | ({"TMPDIR": str(scratch)} if scratch else {})
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    with subprocess.Popen(command, env=env, start_new_session=True, **streams) as process:
        try:
            yield process
            eventually(lambda: not session_of(process))
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def session_of(process):
    """The command line of each of its live processes, by id."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if os.getsid(int(folder.name)) == process.pid and (line := (folder / "cmdline").read_bytes()):
                found[int(folder.name)] = line
    return found


def helper_of(process):
    return eventually(lambda: [pid for pid, line in session_of(process).items() if b"spawn_main" in line])[0]


def ending(process, given=None):
    out, err = process.communicate(given, timeout=120)
    return process.returncode, out.decode(), err.decode()


@pytest.fixture(scope="module")
def on_one_core(files):
    found = {}
    for name in ("sound", "forged"):
        with started("verify", files / name, prefix=("taskset", "-c", str(min(os.sched_getaffinity(0))))) as process:
            found[name] = ending(process)
    assert found["sound"][1].startswith(f"Sound: {ENTRIES} entries")
    assert found["forged"][1].startswith(f"Not sound: entry {FORGED}, line {FORGED + 1}: ")
    return found


@pytest.mark.parametrize("name", ["sound", "forged"])
def test_verify_prints_the_same_on_several_cores_and_nothing_more_on_a_pipe(files, on_one_core, name):
    with started("verify", files / name) as process:
        helper_of(process)
        assert ending(process) == (int(name == "forged"), on_one_core[name][1], "")


@pytest.mark.parametrize(("path", "name"), [("-", "forged"), ("/dev/stdin", "sound")])
def test_a_file_may_come_through_a_pipe_and_no_copy_is_left(files, on_one_core, tmp_path, path, name):
    with started("verify", path, stdin=subprocess.PIPE, scratch=tmp_path) as process:
        assert ending(process, (files / name).read_bytes()) == on_one_core[name]
    assert list(tmp_path.iterdir()) == []


def test_a_terminal_gets_a_bar_that_follows_the_helpers_too(files, on_one_core):
    screen, terminal = os.openpty()
    with started("verify", files / "sound", stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as read:
            while piece := read.read(4096):
                shown += piece
        assert (process.stdout.read().decode(), process.wait()) == (on_one_core["sound"][1], 0)
    assert b"Verifying" in shown
    assert max(map(int, re.findall(rb"(\d+)%", shown))) >= 95


def test_import_stores_every_entry_although_a_helper_is_killed(files, tmp_path):
    with started("import", files / "sound", "--database", store := tmp_path / "store") as process:
        os.kill(helper_of(process), signal.SIGKILL)
        assert ending(process)[::2] == (0, "")
    assert stored_lines(store) == (files / "sound").read_bytes().splitlines()[1:]


def test_import_stores_nothing_of_a_forged_file_and_then_all_of_a_sound_one(files, on_one_core, tmp_path):
    with started("import", files / "forged", "--database", store := tmp_path / "store") as process:
        assert ending(process) == (1, "", on_one_core["forged"][1].replace("Not sound", "greffier"))
    assert rows_of(store) == []
    with started("import", files / "sound", "--database", store) as process:
        assert ending(process)[::2] == (0, "")
    assert stored_lines(store) == (files / "sound").read_bytes().splitlines()[1:]


def stored_lines(store):
    with open_database(str(store)) as database:
        assert not check_store(database).damage
        (campaign,) = database.campaigns()
        return list(Journal(database, campaign).lines(1, ENTRIES))


def rows_of(store):
    with open_database(str(store)) as database:
        return list(database.dump())


@pytest.mark.parametrize("when", ["as the helper starts", "while it reads"])
def test_ctrl_c_leaves_no_process_no_copy_no_row_and_no_traceback(files, tmp_path, when):
    (scratch := tmp_path / "scratch").mkdir()
    with (
        (files / "sound").open("rb") as given,
        started("import", "-", "--database", store := tmp_path / "store", stdin=given, scratch=scratch) as process,
    ):
        helper = helper_of(process)
        if when == "while it reads":
            eventually(lambda: any(path.name == "campaign.jsonl" for path in open_files(helper)))
        os.killpg(process.pid, signal.SIGINT)
        status, out, err = ending(process)
    assert (status != 0, out, "Traceback" in err) == (True, "", False), err
    assert (rows_of(store), list(scratch.iterdir())) == ([], [])


def test_a_busy_helper_ends_when_the_command_is_killed(files):
    code = """
import functools, pathlib, sys, time
from greffier_projections.audit.campaign_file import CampaignFile
from greffier_projections.audit.parallel import ParallelAudit
file = CampaignFile((path := pathlib.Path(sys.argv[1])).open("rb"))
ParallelAudit(file, path, functools.partial(time.sleep, 60), [1, file.header.entries])
"""
    with started(files / "sound", program=("-c", code)) as process:
        helper = helper_of(process)
        eventually(lambda: files / "sound" in open_files(helper))
        process.kill()


def open_files(pid):
    with suppress(FileNotFoundError):
        return [link.readlink() for link in Path(f"/proc/{pid}/fd").iterdir()]
    return []
