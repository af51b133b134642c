"""Builds the app for this system, and its archive, into `dist/`: `python server/app/build.py`.

It needs the standard library alone. Greffier goes into an environment of its own, so that the app carries no test tool.
"""

import argparse
import platform
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

APP = Path(__file__).resolve().parent
ROOT = APP.parents[1]
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)


def install(environment: Path) -> Path:
    """Gives its Python. pip installs the checkout afresh each time, and builds the browser table if that is stale."""
    python = environment / ("Scripts/python.exe" if SYSTEM == "windows" else "bin/python")
    made_by = environment / "made-by.txt"
    if not (python.exists() and made_by.exists() and made_by.read_text("utf-8") == sys.version):
        venv.create(environment, clear=True, symlinks=SYSTEM != "windows", with_pip=True)
        made_by.write_text(sys.version, "utf-8")
    options = ["--quiet", "--disable-pip-version-check", "--no-compile", "--constraint", "constraints.txt"]
    _run(python, "-m", "pip", "install", *options, "--requirement", "server/app/requirements.txt", ".[discord]")
    return python


def freeze(python: Path, work: Path, folder: Path) -> None:
    options = ["--noconfirm", "--clean", "--log-level", "WARN"]
    _run(python, "-m", "PyInstaller", *options, "--workpath", work, "--distpath", work / "made", APP / "greffier.spec")
    if folder.exists():
        shutil.rmtree(folder)
    if SYSTEM == "macos":
        folder.mkdir()
        (work / "made/Greffier.app").rename(folder / "Greffier.app")
    else:
        (work / "made/Greffier").rename(folder)
    shutil.copy(work / "greffier/LICENCES.txt", folder)


def pack(folder: Path, into: Path) -> Path:
    """A zip would lose the links and the modes that Linux and macOS need."""
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    name = f"greffier-{version}-{SYSTEM}-{platform.machine().lower().replace('amd64', 'x86_64')}"
    format = "zip" if SYSTEM == "windows" else "gztar"
    return Path(shutil.make_archive(str(into / name), format, folder.parent, folder.name))


def _run(*command: str | Path) -> None:
    if subprocess.call(command, cwd=ROOT):
        sys.exit("The app could not be built: see the error above.")


def main() -> None:
    parser = argparse.ArgumentParser(description="Builds the app for this system, and its archive.")
    parser.add_argument("--dist", type=Path, default=ROOT / "dist", metavar="FOLDER", help="by default, dist")
    dist = parser.parse_args().dist.resolve()
    own = dist / SYSTEM
    print(f"Installing Greffier and PyInstaller into {own / 'venv'} ...", flush=True)
    python = install(own / "venv")
    print("Building the app ...", flush=True)
    freeze(python, own / "work", folder := own / "Greffier")
    archive = pack(folder, dist)
    size = sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir())
    print(f"The app is {folder} ({size / 1e6:.0f} MB).")
    print(f"Its archive is {archive} ({archive.stat().st_size / 1e6:.0f} MB).")


if __name__ == "__main__":
    main()
