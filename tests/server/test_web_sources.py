"""What the browser table's sources and their npm packages must keep to."""

import json
import re
from graphlib import TopologicalSorter
from pathlib import Path

from tests.installed import GAMES

WEB = Path(__file__).parents[2].resolve() / "server/web"
SOURCES = {path: path.read_text("utf-8") for path in (WEB / "src").rglob("*.*")}


def test_the_web_code_names_no_game_and_writes_no_markup():
    forbidden = re.compile("|".join([*GAMES.systems, "innerHTML", "insertAdjacentHTML"]), re.IGNORECASE)
    assert {path.name: words for path, text in SOURCES.items() if (words := forbidden.findall(text))} == {}


def test_the_web_code_has_no_import_cycle():
    """Types are left out, and so is what is loaded later, since neither sets an order in which files run."""
    relative_import = re.compile(r'^(?:import|export) (?!type )(?:[^;"]* from )?"(\.[^"]+)";', re.MULTILINE)
    imports = {
        path.with_suffix(""): {(path.parent / name).resolve() for name in relative_import.findall(text)}
        for path, text in SOURCES.items()
        if path.suffix != ".css"
    }
    assert WEB / "src/model/table" in imports[WEB / "src/shell/seating"]
    TopologicalSorter(imports).prepare()  # Its error names the files of a cycle.


def test_every_npm_package_is_locked_to_its_bytes_and_to_no_registry():
    wanted, lock = (json.loads((WEB / name).read_text("utf-8")) for name in ("package.json", "package-lock.json"))
    root = lock["packages"].pop("")
    for kind in ("dependencies", "devDependencies"):
        assert root[kind] == wanted[kind]
        assert {name: lock["packages"][f"node_modules/{name}"]["version"] for name in wanted[kind]} == wanted[kind]
    assert [name for name, each in lock["packages"].items() if "resolved" in each or "integrity" not in each] == []
