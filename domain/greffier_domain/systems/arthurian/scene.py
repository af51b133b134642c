"""What a Scène holds: its open Épreuves of both kinds, and its privileged character."""

from typing import Self

from greffier_domain.refusals import LIMIT_REACHED, Refusal
from greffier_domain.state import Staged
from greffier_domain.text import Text
from greffier_domain.values import LIST_ITEMS, CharacterId, Overt, Value

TRIAL_NOT_OPEN = Refusal(
    "trial_not_open",
    Text("L’Épreuve « {id} » est terminée ou n’existe pas.", "The trial “{id}” is over or unknown."),
)


class Trial(Value):
    name: Overt[str]
    difficulty: Overt[int]
    duration: Overt[str | None] = None
    """Only a work has one."""
    characters: Overt[tuple[CharacterId, ...]] = ()
    """Those who have taken a step and have not given up."""
    total: Overt[int] = 0
    steps: Overt[int] = 0
    time: Overt[int] = 0
    """The steps that took time."""
    rushed: Overt[bool] = False

    def after_step(self, character: str, successes: int) -> Self:
        return self.but(
            characters=self.characters if character in self.characters else (*self.characters, character),
            total=self.total + successes,
            steps=self.steps + 1,
            time=self.time + (not self.rushed),
            rushed=False,
        )


class Side(Value):
    character: CharacterId
    total: Overt[int] = 0
    steps: Overt[int] = 0


class Opposition(Value):
    name: Overt[str]
    sides: Overt[tuple[Side, ...]]

    def after_step(self, character: str, successes: int) -> Self:
        sides = (
            side.but(total=side.total + successes, steps=side.steps + 1) if side.character == character else side
            for side in self.sides
        )
        return self.but(sides=tuple(sides))


class Scene(Staged):
    trials: Overt[dict[str, Trial]] = {}
    oppositions: Overt[dict[str, Opposition]] = {}
    privileged: Overt[CharacterId | None] = None

    def find(self, trial: str) -> Trial | Opposition:
        found = self.trials.get(trial) or self.oppositions.get(trial)
        if found is None:
            raise TRIAL_NOT_OPEN(id=trial).at("trial")
        return found

    def require_room(self) -> None:
        if len(self.trials) + len(self.oppositions) >= LIST_ITEMS:
            raise LIMIT_REACHED(limit=LIST_ITEMS, what=Text("Épreuves en cours", "open trials"))

    def holding(self, key: str, trial: Trial | Opposition) -> Self:
        if isinstance(trial, Trial):
            return self.but(trials={**self.trials, key: trial})
        return self.but(oppositions={**self.oppositions, key: trial})

    def without(self, key: str) -> Self:
        return self.but(
            trials={other: kept for other, kept in self.trials.items() if other != key},
            oppositions={other: kept for other, kept in self.oppositions.items() if other != key},
        )
