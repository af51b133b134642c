"""A real server under the probe, and what some requests cost it."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.serving import Server

_IDLE_SHARE, _GLANCE_SECONDS, _LONGEST_WAIT_SECONDS = 0.25, 0.04, 120


@dataclass
class Cost:
    hold: float = 0
    """The longest, in milliseconds."""
    cpu: float = 0
    """In all, on every thread."""


class ProbedServer(Server):
    launcher = (sys.executable, "-m", "benchmarks.probe")

    def _launch(self, args, **options):
        self.http.timeout = 600
        self._notes = Path(f"{self.database}.holds")
        self._notes.write_text("")
        return subprocess.Popen([*self.launcher, self._notes, *args], **options)

    @contextmanager
    def costing(self):
        """It includes what the server goes on to do after its replies, such as telling moves."""
        cost, start, cpu = Cost(), self._notes.stat().st_size, self._cpu()
        yield cost
        self.rest()
        with self._notes.open() as notes:
            notes.seek(start)
            cost.hold, cost.cpu = max((float(line.split()[0]) for line in notes), default=0), self._cpu() - cpu

    def costs_of(self, steps):
        """`steps` yields each title once it has done what that names."""
        while True:
            with self.costing() as cost:
                title = next(steps, None)
            if title is None:
                return
            yield title, cost

    def rest(self):
        deadline, before = time.monotonic() + _LONGEST_WAIT_SECONDS, -1e9
        while (cpu := self._cpu()) - before > 1000 * _IDLE_SHARE * _GLANCE_SECONDS and time.monotonic() < deadline:
            before = cpu
            time.sleep(_GLANCE_SECONDS)
        self.http.get("/healthz")

    def _cpu(self):
        times = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return 1000 * sum(map(int, times)) / os.sysconf("SC_CLK_TCK")
