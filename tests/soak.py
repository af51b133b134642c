"""`make soak`: the laws, the simulation and the fuzzing, in rounds that each have as many seeds as CI, but other ones.

Each round runs all three, so a soak that runs out of time has still given each its share.
"""

import argparse
import os
import shlex
import signal
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tests.seeds import IN_CI

ROOT = Path(__file__).parents[1]
SUITES = {
    # Whether four histories happen to reach every command says nothing of the rules.
    "LAWS_SEEDS": ("tests/games/test_laws.py", "-k", "obeys and not reach_every_command"),
    "SIMULATION_SEEDS": ("tests/simulation", "-k", "invariant or accused"),
    "FUZZING_SEED": ("tests/server/test_fuzzing.py",),
}
PASSED, FAILED, UNFINISHED = "passed", "failed", "unfinished"
_SECONDS_TO_STOP = 30


@dataclass(frozen=True)
class Run:
    variable: str
    seeds: str
    arguments: tuple[str, ...]

    def __str__(self):
        return f"{self.variable}={self.seeds} .venv/bin/pytest {shlex.join(self.arguments)}"


def runs(rounds, first):
    for round in range(first, first + rounds):
        for variable, arguments in SUITES.items():
            low, high = round * IN_CI[variable], (round + 1) * IN_CI[variable] - 1
            yield Run(variable, f"{low}-{high}" if high > low else str(low), arguments)


def outcome(run, deadline):
    if (started := time.monotonic()) >= deadline:
        return UNFINISHED
    # It stops at its first failure, which the deadline then cannot hide.
    command = [sys.executable, "-m", "pytest", "--quiet", "--exitfirst", "-p", "no:cacheprovider", *run.arguments]
    environment = os.environ | {run.variable: run.seeds}
    with subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True) as tests:
        try:
            output, _ = tests.communicate(timeout=deadline - started)
        except subprocess.TimeoutExpired:
            _stop(tests)
            return UNFINISHED
    if tests.returncode:
        print(f"{output}\nFailed. To run it again: {run}", flush=True)
        return FAILED
    print(f"Passed in {time.monotonic() - started:.0f} s: {run}", flush=True)
    return PASSED


def _stop(tests):
    """As with Ctrl+C, so that the fixtures stop their servers."""
    tests.send_signal(signal.SIGINT)
    try:
        tests.communicate(timeout=_SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        tests.kill()


def soak(planned, seconds, jobs):
    """The exit code: 0 if some run passed and none failed."""
    deadline, pool = time.monotonic() + seconds, ThreadPoolExecutor(jobs)
    try:
        outcomes = list(pool.map(lambda run: outcome(run, deadline), planned))
    finally:
        pool.shutdown(cancel_futures=True)
    counts = Counter(outcomes)
    print(f"Of {len(planned)} runs, {counts[PASSED]} passed, {counts[FAILED]} failed", end="")
    print(f" and {counts[UNFINISHED]} did not fit in the time.")
    for run, found in zip(planned, outcomes, strict=True):
        if found == FAILED:
            print(f"    {run}")
    return int(bool(counts[FAILED] or not counts[PASSED]))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--minutes", type=float, default=60, help="stop after this long")
    parser.add_argument("--rounds", type=int, default=10, help="how many times CI's seeds")
    parser.add_argument("--first", type=int, default=0, help="the first round; round 0 has CI's own seeds")
    parser.add_argument("--jobs", type=int, default=min(os.cpu_count() or 1, 4), help="runs at a time")
    asked = parser.parse_args()
    # A shell starts a background job with SIGINT ignored, which pytest would inherit.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    return soak(list(runs(asked.rounds, asked.first)), 60 * asked.minutes, asked.jobs)


if __name__ == "__main__":
    sys.exit(main())
