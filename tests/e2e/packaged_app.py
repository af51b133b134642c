"""The app as a user has it: unpacked from its archive, in a home of its own, with no Python on the PATH.

It runs on Windows too, so it does without `tests.serving`, which forks.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from multiprocessing import resource_tracker, spawn
from pathlib import Path
from unittest.mock import patch

import httpx
from pip._vendor.distlib.scripts import ScriptMaker

WINDOWS, MACOS = sys.platform == "win32", sys.platform == "darwin"
PATIENCE_SECONDS = 120
# It notes the link that it is to open, and where it would look for libraries.
BROWSER = """
import ctypes, json, os, sys
libraries = os.environ.get("LD_LIBRARY_PATH", "")
if sys.platform == "win32":
    ctypes.windll.kernel32.GetDllDirectoryW(1000, folder := ctypes.create_unicode_buffer(1000))
    libraries = folder.value
with open(os.environ["OPENED"], "a") as opened:
    print(json.dumps({"link": sys.argv[1], "libraries": libraries}), file=opened)
"""


def eventually(check):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := check()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.03)
    return found


class App:
    def __init__(self, archive, scratch):
        self.home = scratch / "Zoé d'Œuvray"
        self.folder, self._programs = self.home / "Téléchargements/Greffier", self.home / "programs"
        self._programs.mkdir(parents=True)
        shutil.unpack_archive(archive, self.folder.parent)
        name = "greffier.exe" if WINDOWS else "Greffier.app/Contents/MacOS/greffier" if MACOS else "greffier"
        self.program = self.folder / name
        under = "greffier/greffier" if WINDOWS else "Library/Application Support/greffier" if MACOS else None
        self.data = self.home / (under or ".local/share/greffier")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(
            base_url=self.url, timeout=PATIENCE_SECONDS, trust_env=False, verify=False, headers={"Connection": "close"}
        )
        self._opened, self._output, self._started = self.home / "opened.jsonl", self.home / "output.txt", []
        self._opened.touch()
        self.add_program("browser", BROWSER)
        needed = ("SYSTEMROOT", "TEMP", "TMP", "USERPROFILE", "WINE") if WINDOWS else ()
        self.environment = {name: value for name, value in os.environ.items() if name.startswith(needed)} | {
            "WIN_PD_OVERRIDE_LOCAL_APPDATA" if WINDOWS else "HOME": str(self.home),
            "PATH": str(self._programs),
            "BROWSER": "browser",
            "OPENED": str(self._opened),
            "GREFFIER_PORT": str(self.port),
        }

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        for process in self._started:
            process.kill()
            process.wait()
        self.http.close()
        if failure:
            print(self.output(), file=sys.stderr)

    def add_program(self, name, source):
        """Onto the app's PATH. pip's script maker gives it an .exe on Windows."""
        maker = ScriptMaker(None, str(self._programs))
        maker.variants, maker.set_mode, maker.script_template = {""}, True, source.replace("%", "%%")
        maker.make(f"{name} = unused:unused")

    def install_cloudflared(self):
        """The stand-in, which speaks to loopback alone, and ends with its folder."""
        (folder := self.home / "tunnel").mkdir()
        (folder / "config").write_text("[req]\ndistinguished_name=name\n[name]\n")
        request = "req -x509 -config config -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key -out certificate"
        pipes = {"input": b"", "capture_output": True}
        subprocess.run([shutil.which("openssl"), *request.split()], cwd=folder, check=True, **pipes)
        (folder / "tunnel.pem").write_bytes((folder / "key").read_bytes() + (folder / "certificate").read_bytes())
        script = str(Path(__file__).parents[1] / "cloudflared.py")
        start = f"sys.argv.insert(1, {str(folder)!r})\nrunpy.run_path({script!r}, run_name='__main__')"
        self.add_program("cloudflared", f"import runpy, sys\n{start}")

    def open(self):
        """As a double click does. Gives its process, and the link that the browser got."""
        before = len(self._visits())
        with self._output.open("ab") as output:
            if WINDOWS:  # It has no standard streams.
                options, command = {"creationflags": subprocess.DETACHED_PROCESS}, [self.folder / "Greffier App.exe"]
            else:  # With no argument, macOS's would go on in a process that could not be killed from here.
                options = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
                command = [self.program, *["app"] * MACOS]
            self._started.append(process := subprocess.Popen(command, env=self.environment, cwd=self.home, **options))
        eventually(lambda: self._visits()[before:] or process.poll())
        assert not process.poll(), f"the app ended with {process.returncode}"
        (visit,) = self._visits()[before:]
        assert not visit["libraries"], f"the browser would load libraries from {visit['libraries']}"
        return process, visit["link"]

    def run(self, *args, status=0):
        """The command line, to its end. Gives what it printed, or its error if it is expected to fail."""
        options = {"env": self.environment, "cwd": self.home, "timeout": 5 * PATIENCE_SECONDS, "input": ""}
        done = subprocess.run([self.program, *map(str, args)], capture_output=True, encoding="utf-8", **options)
        assert done.returncode == status, (args, done.returncode, done.stdout, done.stderr)
        assert "Traceback" not in done.stderr, done.stderr
        return done.stderr if status else done.stdout

    @contextmanager
    def as_helper(self):
        """Meanwhile, `multiprocessing` starts the app, as it does inside the app, and gives it no path of ours."""

        def command(**given):
            return [str(self.program), "--multiprocessing-fork", *(f"{name}={given[name]}" for name in given)]

        if not WINDOWS:
            resource_tracker.ensure_running()
        program = str(self.program) if WINDOWS else bytes(self.program)
        replaced = {
            "get_command_line": command,
            "get_executable": lambda: program,
            "get_preparation_data": lambda _: {},
        }
        with patch.multiple(spawn, **replaced):
            yield

    def output(self):
        logs = [path for path in (self._output, *self.data.glob("*.log")) if path.exists()]
        return "".join(path.read_text("utf-8", errors="replace") for path in logs)

    def _visits(self):
        return [json.loads(line) for line in self._opened.read_text().split("\n")[:-1]]
