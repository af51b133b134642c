"""Every installed game obeys the kit's laws."""

import pytest

from greffier_kit import LAWS, Playtest
from tests.histories import moves_of
from tests.installed import GAMES

# What each game tells players about a hidden character, besides its dice and verdicts.
OUTCOMES = {
    "ardri": ["CompetitionRanked.ranking"],
    "aube": ["DuelExchangeResolved.damage"],
    "aventures": ["FellIntoComa", "WokeUp", "Died"],
}
PLAYTESTS = {key: Playtest(game, moves_of(key), outcomes=OUTCOMES.get(key, ())) for key, game in GAMES.systems.items()}


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("game", PLAYTESTS)
def test_the_game_obeys_the_law(game, law):
    law(PLAYTESTS[game])
