"""The seeds of the random tests: CI's, unless a variable such as LAWS_SEEDS=4-7 or SIMULATION_SEEDS=12 gives others."""

import os

IN_CI = {"LAWS_SEEDS": 4, "SIMULATION_SEEDS": 2, "FUZZING_SEED": 1}


def seeds(variable):
    first, _, last = os.environ.get(variable, f"0-{IN_CI[variable] - 1}").partition("-")
    return range(int(first), int(last or first) + 1)
