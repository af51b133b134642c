"""Our rulings, and the authors' numbers that a table may change."""

from typing import Annotated, Literal

from greffier_domain import state
from greffier_domain.house_rules import HOUSE_RULE
from greffier_domain.notation import DiceNotation
from greffier_domain.text import Text
from greffier_domain.values import Between

LONGEST_TRACK = 20


class Options(state.Options):
    rank_rule: Literal["examples", "as_written"] = "examples"
    action_die: DiceNotation = "1d12"

    track_length: Annotated[int, Between(6, LONGEST_TRACK), HOUSE_RULE] = 12
    lowest_rank: Annotated[int, Between(0, 20), HOUSE_RULE] = 3
    rank_per_match: Annotated[int, Between(0, 10), HOUSE_RULE] = 1


LABELS = {
    "track_length": Text(
        "Cases de l’échelle de Quintessence, et faces de son dé",
        "Squares of the Quintessence track, and sides of its die",
    ),
    "lowest_rank": Text("Rang de base d’un Module Jetable", "Base rank of a disposable Module"),
    "rank_per_match": Text("Rangs gagnés par accord de Substrats", "Ranks gained for each match of Substrats"),
}
