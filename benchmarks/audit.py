"""`verify`, `import` and the start of a command, side by side with the last release, on files that it wrote."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.release import CODE, RELEASE, release_python
from greffier_projections.audit.stretches import usable_cores
from tests.serving import environment

VERIFIED, IMPORTED, SHORT = 100_000, 50_000, 100
STARTS_PER_ROUND = 3
WRITE = """
import sys
from benchmarks.campaigns import store_campaign
from greffier_server.bootstrap import open_database
from greffier_server.storage.journal import Journal
from greffier_server.storage.transfer import export_lines
with open_database(sys.argv[1] + ".sqlite3") as database, open(sys.argv[1], "wb") as file:
    file.writelines(export_lines(Journal(database, store_campaign(database, int(sys.argv[2])).campaign)))
"""


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    peaks_mb: list[float]
    """Of the command, then of each of its helpers."""


def _environment(scratch):
    """Both sides have their bytecode, as an installation does."""
    env = environment() | {"PYTHONPYCACHEPREFIX": str(scratch / "bytecode")}
    return {name: value for name, value in env.items() if name not in ("PYTHONDONTWRITEBYTECODE", "PYTHONPATH")}


def _write(scratch, entries):
    path = scratch / f"{entries}.jsonl"
    subprocess.run([release_python(), "-c", WRITE, path, str(entries)], cwd=CODE, env=_environment(scratch), check=True)
    return path


def _run(scratch, python, *args):
    peaks, ended, start = {}, threading.Event(), time.perf_counter()
    command = [python, "-m", "greffier_server", *args]
    process = subprocess.Popen(command, cwd=scratch, env=_environment(scratch), stdout=subprocess.DEVNULL)
    watcher = threading.Thread(target=_watch, args=(process.pid, peaks, ended))
    watcher.start()
    _, status, usage = os.wait4(process.pid, 0)
    seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
    ended.set()
    watcher.join()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    for stored in scratch.glob("imported.sqlite3*"):
        stored.unlink()
    return Run(seconds, usage.ru_utime + usage.ru_stime, list(peaks.values()))


def _watch(pid, peaks, ended):
    while not ended.wait(0.2):
        for folder in sorted(Path("/proc").glob("[0-9]*"), key=lambda folder: int(folder.name)):
            with suppress(OSError, IndexError):  # A process may end between two reads.
                status = (folder / "status").read_text()
                is_helper = f"\nPPid:\t{pid}\n" in status and b"spawn_main" in (folder / "cmdline").read_bytes()
                if is_helper or folder.name == str(pid):
                    peaks[folder.name] = int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def _side_by_side(scratch, rounds, *args):
    """The runs of the release, and today's. Each side goes first in every other round."""
    runs = {release_python(): [], sys.executable: []}
    for number in range(rounds):
        for python in reversed(runs) if number % 2 else runs:
            runs[python].append(_run(scratch, python, *args))
    return runs.values()


def _peaks(runs):
    return " + ".join(f"{max(peaks):.0f}" for peaks in zip(*(run.peaks_mb for run in runs), strict=False)) + " MB"


def measure(scratch, rounds):
    (scratch := scratch / "audit").mkdir()
    files = {entries: _write(scratch, entries) for entries in (VERIFIED, IMPORTED, SHORT)}
    into = ("--database", "imported.sqlite3")
    for args in (["--help"], ["verify", files[SHORT]], ["import", files[SHORT], *into]):  # This writes the bytecode.
        _side_by_side(scratch, 1, *args)

    print(f"| On {usable_cores()} cores | {RELEASE} | Today | Speed | Memory of {RELEASE} | Today, for each process |")
    print("| --- | --- | --- | --- | --- | --- |")
    for command, entries, options in (("verify", VERIFIED, ()), ("import", IMPORTED, into)):
        sides = _side_by_side(scratch, rounds, command, files[entries], *options)
        before, now = (median(run.seconds for run in runs) for runs in sides)
        cells = (f"{before:.1f} s", f"{now:.1f} s", f"{before / now:.2f}x", *map(_peaks, sides))
        print(f"| `{command}`, {entries:,} entries | {' | '.join(cells)} |", flush=True)

    print(f"\n| CPU time | {RELEASE} | Today | Ratio |\n| --- | --- | --- | --- |")
    for name, args in (("`greffier --help`", ["--help"]), (f"`verify`, {SHORT} entries", ["verify", files[SHORT]])):
        sides = _side_by_side(scratch, rounds * STARTS_PER_ROUND, *args)
        before, now = (median(run.cpu_seconds for run in runs) for runs in sides)
        print(f"| {name} | {before * 1000:.0f} ms | {now * 1000:.0f} ms | {now / before:.2f}x |", flush=True)
