"""What a Scène holds: its open Épreuves of both kinds, and its privileged character. And what outlasts it."""

from collections.abc import Iterator
from typing import Self

from greffier_domain.refusals import LIMIT_REACHED, Refusal
from greffier_domain.state import Caution, Shared, Staged
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import LIST_ITEMS, CharacterId, Overt, Title, Value

TRIAL_NOT_OPEN = Refusal(
    "trial_not_open",
    Text("Cette Épreuve est terminée ou n’existe pas.", "This trial is over or unknown."),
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

    def without(self, character: str) -> Self:
        return self.but(characters=tuple(other for other in self.characters if other != character))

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
    turn: Overt[tuple[CharacterId, ...] | None] = None
    """Only as it is shown."""

    @property
    def to_move(self) -> tuple[str, ...]:
        """Each side acts once in a step. Between steps, the side that is behind chooses whether there is another."""
        last = min((side.steps, side.total) for side in self.sides)
        return tuple(side.character for side in self.sides if (side.steps, side.total) == last)

    def after_step(self, character: str, successes: int) -> Self:
        sides = (
            side.but(total=side.total + successes, steps=side.steps + 1) if side.character == character else side
            for side in self.sides
        )
        return self.but(sides=tuple(sides))


class Quest(Shared):
    title: Overt[Title | None] = None
    privileged: Overt[tuple[str, ...]] = ()
    """The player of each Scène Privilégiée so far. A character that no player owns stands for itself."""

    works: Overt[dict[str, Trial] | None] = None
    """They outlast scenes, and Quêtes too."""

    def with_work(self, key: str, work: Trial | None) -> Self:
        works = {**(self.works or {}), key: work}
        return self.but(works={other: kept for other, kept in works.items() if kept} or None)


class Scene(Staged):
    trials: Overt[dict[str, Trial]] = {}
    oppositions: Overt[dict[str, Opposition]] = {}
    privileged: Overt[CharacterId | None] = None

    def as_shown(self, shared: Quest) -> Self:
        if not (self.oppositions or shared.works):
            return self
        oppositions = {key: each.but(turn=each.to_move) for key, each in self.oppositions.items()}
        return self.but(trials={**self.trials, **(shared.works or {})}, oppositions=oppositions)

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


def open_trials(table: Table) -> Scene:
    """The scene, with the works among its trials."""
    return table.scene(Scene).as_shown(table.shared(Quest))


def is_a_work(table: Table, trial: str) -> bool:
    return trial in (table.shared(Quest).works or ())


def unfinished(table: Table) -> Iterator[Caution]:
    scene = table.scene(Scene)
    for _, trial in sorted(scene.trials.items()):
        yield Caution(code="trial_unfinished", values=trial.model_dump(include={"name", "total", "difficulty"}))
    for _, opposition in sorted(scene.oppositions.items()):
        sides = {f"side_{rank}": side.character for rank, side in enumerate(opposition.sides)}
        yield Caution(code="opposition_unfinished", values={"name": opposition.name, **sides})
