"""The three whole games, and generated definitions, obey the kit's laws with no code of their own."""

from dataclasses import replace

import pytest

from greffier_domain.system import Move, Pregen
from greffier_games.custom import SYSTEM
from greffier_games.custom.ready.whole import KEYS, demo_of
from greffier_kit import LAWS, Playtest
from tests.games.custom import generated
from tests.seeds import seeds

# These two are about the game's code, and `tests/games/test_laws.py` checks them.
OF_THE_CODE = {"earlier_versions_lead_to_the_same_states", "every_field_and_choice_has_a_label"}
SEEDS = seeds("LAWS_SEEDS")
FIRST_QUARTER = SEEDS[: len(SEEDS) // 4 or 1]


def playtest(define, pregens, demo):
    system = replace(SYSTEM, pregens=pregens, demo=demo)
    return Playtest(system, generated.moves_under(define), stored="", seeds=FIRST_QUARTER, plays_open_moves=True)


def of_a_ready_game(key):
    demo = demo_of(key, "en")
    return playtest(lambda _: demo.opening[0].args["game"], demo.pregens, [*demo.opening, *demo.moves])


PLAYTESTS = {key: of_a_ready_game(key) for key in KEYS}
PLAYTESTS["generated"] = playtest(
    generated.definition, [Pregen(*each) for each in generated.PREGENS.items()], [Move("note", {"text": "Hello"})]
)


@pytest.mark.parametrize("law", [law for law in LAWS if law.__name__ not in OF_THE_CODE])
@pytest.mark.parametrize("game", PLAYTESTS)
def test_a_definition_obeys_the_law(game, law):
    law(PLAYTESTS[game])
