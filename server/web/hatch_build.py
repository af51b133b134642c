"""Makes the browser table's bundle whenever the package is built. A wheel or an sdist then needs no Node."""

from pathlib import Path
from runpy import run_path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# By its path: an import could find the one of another checkout, if that is installed as editable.
_BUNDLE = run_path(str(Path(__file__).with_name("bundle.py")))


class BundleHook(BuildHookInterface[Any]):
    def dependencies(self) -> list[str]:
        return [] if _BUNDLE["is_fresh"]() else list(_BUNDLE["requirements"]())

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        try:
            _BUNDLE["build"]()
        except _BUNDLE["BuildError"] as error:
            self.app.abort(str(error))
