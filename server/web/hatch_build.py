"""Makes the browser table's bundle whenever the package is built. A wheel or an sdist then needs no Node."""

import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# Hatch loads this file by its path, so its neighbour is not importable yet.
sys.path.append(str(Path(__file__).parents[1]))

from web import bundle


class BundleHook(BuildHookInterface[Any]):
    def dependencies(self) -> list[str]:
        return [] if bundle.is_fresh() else bundle.requirements()

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        try:
            bundle.build()
        except bundle.BuildError as error:
            self.app.abort(str(error))
