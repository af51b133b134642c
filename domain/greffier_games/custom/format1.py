"""How stored entries were decided under earlier versions of the core. No new command comes here."""

from greffier_domain.table import Table
from greffier_games.custom.testing import RollTest


class HiddenOpponentHidTheWholeTest(RollTest):
    before_core = 4

    def is_one_sided(self, table: Table) -> bool:
        return False


class GaugesWereLeftUntold(RollTest):
    before_core = 6

    def told(self, values: list[int]) -> None:
        return None
