"""The last release, installed from the repository's history with its own dependencies, to measure against."""

import subprocess
import sys
from pathlib import Path

from tests.serving import Server

RELEASE = "8086cc0"
ROOT = Path(__file__).parents[1]
CODE = Path(sys.prefix) / f"release-{RELEASE}"
"""Its source, tests and benchmarks, kept in the virtual environment from one run to the next."""


def release_python():
    python, installed = CODE / ".venv/bin/python", CODE / ".venv/.installed"
    if not installed.exists():
        CODE.mkdir(exist_ok=True)
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
        subprocess.run(["tar", "-x"], cwd=CODE, input=archive, check=True)
        subprocess.run(["make", "--silent", ".venv/.installed", f"PYTHON={sys.executable}"], cwd=CODE, check=True)
    return python


class ReleasedServer(Server):
    def _launch(self, args, **options):
        return subprocess.Popen([release_python(), "-m", "greffier_server", *args], **options)
