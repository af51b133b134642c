"""The soak covers ten times CI's seeds, ends on time, and says how to run a failure again."""

from tests.seeds import IN_CI, seeds
from tests.soak import Run, runs, soak


def run_of(folder, body, chosen="4-7"):
    path = folder / "test_planted.py"
    path.write_text(f"import os, time\ndef test_planted():\n    {body}\n")
    return Run("LAWS_SEEDS", chosen, (str(path),))


def test_ten_rounds_give_each_suite_ten_times_its_seeds_each_once(monkeypatch):
    played = {variable: [] for variable in IN_CI}
    for run in runs(rounds=10, first=0):
        monkeypatch.setenv(run.variable, run.seeds)
        played[run.variable] += seeds(run.variable)
    assert played == {"LAWS_SEEDS": [*range(40)], "SIMULATION_SEEDS": [*range(20)], "FUZZING_SEED": [*range(10)]}


def test_a_failure_fails_the_soak_and_gives_its_command(tmp_path, capsys):
    planned = [run_of(tmp_path, "assert os.environ['LAWS_SEEDS'] != '4-7'", chosen) for chosen in ("4-7", "8-11")]
    assert soak(planned, seconds=150, jobs=2) == 1
    assert capsys.readouterr().out.splitlines()[-2:] == [
        "Of 2 runs, 1 passed, 1 failed and 0 did not fit in the time.",
        f"    LAWS_SEEDS=4-7 .venv/bin/pytest {tmp_path}/test_planted.py",
    ]


def test_the_bound_stops_a_run_and_a_soak_that_finished_none_does_not_pass(tmp_path, capsys):
    assert soak([run_of(tmp_path, "time.sleep(600)")] * 2, seconds=1, jobs=1) == 1
    assert capsys.readouterr().out == "Of 2 runs, 0 passed, 0 failed and 2 did not fit in the time.\n"
