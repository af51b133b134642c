"""Every installed game obeys the kit's laws."""

from pathlib import Path

import pytest

from greffier_kit import LAWS, Playtest
from tests.games.house_rules import HOUSE_RULES
from tests.histories import moves_of
from tests.installed import GAMES
from tests.seeds import seeds

HERE = Path(__file__).parent
# What each game tells players about a hidden character, besides its dice and verdicts.
OUTCOMES = {
    "ardri": ["CompetitionRanked.ranking"],
    "arthurian": ["OppositionEnded"],
    "aube": ["DuelExchangeResolved.damage"],
    "aventures": ["DamageRolled.damage", "FellIntoComa", "WokeUp", "Died", "Sheet.condition"],
    "omnivers": ["ReactionNarrated.reaction", "ReactionNarrated.intensity"],
}
PLAYTESTS = {
    key: Playtest(
        game,
        moves_of(key),
        stored=HERE / key / "stored",
        outcomes=OUTCOMES.get(key, ()),
        seeds=seeds("LAWS_SEEDS"),
        house_rules=HOUSE_RULES.get(key),
        plays_open_moves=key == "custom",
    )
    for key, game in GAMES.systems.items()
}


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("game", PLAYTESTS)
def test_the_game_obeys_the_law(game, law):
    law(PLAYTESTS[game])


KEPT_BEFORE_THE_LAWS_RAN = {path.parts[-3:] for path in HERE.glob("*/stored/*.jsonl.gz")}


def test_a_history_of_every_version_of_every_game_is_kept():
    versions = [(key, version) for key, game in GAMES.systems.items() for version in range(1, game.version + 1)]
    assert {(key, "stored", f"v{version}.jsonl.gz") for key, version in versions} == KEPT_BEFORE_THE_LAWS_RAN
