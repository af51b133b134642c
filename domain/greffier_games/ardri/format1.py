"""How stored entries were decided under earlier versions of the core. No new command comes here."""

from collections.abc import Sequence

from greffier_games.ardri.group import Compete, Share


class RankingKeptNoScores(Compete):
    before_core = 6

    def scores(self, results: Sequence[Share]) -> None:
        return None
