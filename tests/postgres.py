"""A real PostgreSQL for the tests: GREFFIER_TEST_POSTGRES, or a throwaway cluster from the installed binaries."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

from tests.serving import free_port

HOW_TO_GET_IT = "PostgreSQL is not installed: apt-get install postgresql, or set GREFFIER_TEST_POSTGRES to a URL"


def find_binaries():
    on_path = shutil.which("initdb")
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True), *filter(None, [on_path])]
    return Path(found[0]).resolve().parent if found else None


def new_database(url, options=""):
    name = f"greffier_test_{secrets.token_hex(6)}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} {options}")
    return urlsplit(url)._replace(path=f"/{name}").geturl()


def drop_database(url, database_url):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"DROP DATABASE {urlsplit(database_url).path[1:]} WITH (FORCE)")


def _signal(processes, number):
    for process in processes:
        with suppress(ProcessLookupError):
            os.kill(process, number)


class Cluster:
    def __init__(self, binaries, **settings):
        self._binaries, self._settings, self.port = binaries, settings, free_port()
        self._folder = Path(tempfile.mkdtemp(prefix="greffier-postgres-"))
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
        self.url = f"postgresql://greffier@127.0.0.1:{self.port}/postgres"

    def __enter__(self):
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "--username=greffier", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self._run("pg_ctl", "stop", "--mode=immediate", check=False)
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories={self._folder}"
        options += "".join(f" -c {name}={value}" for name, value in self._settings.items())
        self._run("pg_ctl", "start", "--wait", f"--log={self._folder}/log", f"--options={options}")

    def crash(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    @contextmanager
    def frozen(self):
        """Its processes are stopped, so that every connection stays open and nothing is answered."""
        postmaster = int((self._folder / "data/postmaster.pid").read_text().split()[0])
        os.kill(postmaster, signal.SIGSTOP)  # First, so that it starts no other.
        children = []
        try:
            listed = subprocess.run(["ps", "-A", "-o", "ppid=,pid="], capture_output=True, check=True).stdout
            children = [int(pid) for parent, pid in map(bytes.split, listed.splitlines()) if int(parent) == postmaster]
            _signal(children, signal.SIGSTOP)
            yield
        finally:
            _signal([*children, postmaster], signal.SIGCONT)

    def _run(self, program, *args, check=True):
        command = [self._binaries / program, "-D", self._folder / "data", *args]
        subprocess.run(command, user=self._user, cwd=self._folder, check=check, capture_output=True)
