"""The licences of all that the app carries, as one text."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from importlib.metadata import Distribution, distributions
from pathlib import Path

_LICENCE = re.compile(r"(licen[cs]e|copying|notice)(?!.*\.pyc?$)", re.IGNORECASE)
_RULE = "=" * 79


def licences(files: Sequence[Path], libraries: Sequence[Path]) -> str:
    """`files` and the shared `libraries` are what PyInstaller took, each by the place that it came from."""
    carried = {path.resolve() for path in (*files, *libraries)}
    sections = {f"Python {sys.version.split()[0]}": _of_python()}
    for package in sorted(distributions(), key=lambda package: package.name.lower()):
        if not carried.isdisjoint(own := _files_of(package)):
            title = "The browser table" if package.name == "greffier" else f"{package.name} {package.version}"
            sections[title] = _of_package(package)
            carried -= own
    for library in sorted(path for path in libraries if path.resolve() in carried):
        title, text = _of_library(library)
        sections[title] = text or f"{sections.get(title, '')}{library.name}\n"
    parts = (f"{_RULE}\n{title}\n{_RULE}\n\n{text.strip()}\n" for title, text in sections.items())
    return "\n".join(["Greffier's app carries this software, each under its own licence.\n", *parts])


def _files_of(package: Distribution) -> set[Path]:
    return {Path(file.locate()).resolve() for file in package.files or ()}


def _of_package(package: Distribution) -> str:
    texts = [_read(path) for path in sorted(_files_of(package)) if _LICENCE.match(path.name)]
    if not (text := "\n\n".join(dict.fromkeys(texts)) or "\n".join(_declared(package))):
        raise SystemExit(f"{package.name} states no licence, so the app cannot carry it.")
    return text


def _declared(package: Distribution) -> Iterator[str]:
    """For a package that has no licence file."""
    for field in ("License-Expression", "License"):
        yield from package.metadata.get_all(field, [])
    yield from (each for each in package.metadata.get_all("Classifier", []) if each.startswith("License"))


def _of_python() -> str:
    for folder in (sys.base_prefix, sysconfig.get_path("stdlib")):
        for path in sorted(Path(folder).glob("LICENSE*.txt")):
            return _read(path)
    raise SystemExit("This Python has no LICENSE.txt, so the app cannot carry it.")


def _of_library(path: Path) -> tuple[str, str]:
    """One that belongs to no Python package. Debian and Ubuntu know its licence."""
    if shutil.which("dpkg-query"):
        said = subprocess.run(["dpkg-query", "--search", f"*/{path.name}"], capture_output=True, text=True).stdout
        package = said.partition(":")[0]
        if package and (notice := Path("/usr/share/doc", package, "copyright")).exists():
            return package, _read(notice)
    return "Libraries that came with Python: see https://docs.python.org/3/license.html", ""


def _read(path: Path) -> str:
    return path.read_text("utf-8", errors="replace")
