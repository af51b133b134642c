"""Les Épreuves simples: Succès add up until they reach the difficulty."""

from typing import Annotated

from pydantic import Field

from greffier_domain.dice import Dice
from greffier_domain.events import Event, StagedEvent
from greffier_domain.refusals import LIMIT_REACHED, Refusal
from greffier_domain.rules import Command, Decision, Result
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import LIST_ITEMS, Id, Overt, Positive, Title, fold
from greffier_games.arthurian.scene import Scene, Trial, open_trials

TrialId = Annotated[Id, Field(json_schema_extra={"x-refers-to": "trial"})]

WORK_NEEDS_ARTS = Refusal(
    "work_needs_arts", Text("Une œuvre se réalise avec le Don des Arts.", "A work is made with the Gift of Arts.")
)


def require_open_to(trial: Trial, character: str, gift: str) -> None:
    if trial.duration and fold(gift) != "arts":
        raise WORK_NEEDS_ARTS().at("gift")
    if character not in trial.characters and len(trial.characters) >= LIST_ITEMS:
        raise LIMIT_REACHED(limit=LIST_ITEMS, what=Text("personnages par Épreuve", "characters per trial"))


class TrialOpened(StagedEvent[Scene]):
    text = Text("Épreuve « {name} », de difficulté {difficulty}", "Trial “{name}”, of difficulty {difficulty}")

    trial: str
    name: str
    difficulty: int

    def apply(self, scene: Scene) -> Scene:
        return scene.holding(self.trial, Trial(name=self.name, difficulty=self.difficulty))


class Opened(Result):
    trial: Overt[str]


class OpenTrial(Command):
    """Set an obstacle. Any number of characters may face it, and they pool their Succès."""

    type = "arthurian.open_trial"
    caption = Text("Ouvrir une Épreuve", "Open a trial")
    returns = Opened
    role = "gm"

    name: Title
    difficulty: Positive

    def decide(self, table: Table, dice: Dice) -> Decision:
        open_trials(table).require_room()
        trial = table.new_id("trial")
        yield self.opening(table.scene_id, trial)
        return Opened(trial=trial)

    def opening(self, scene: str, trial: str) -> Event:
        return TrialOpened(scene=scene, trial=trial, name=self.name, difficulty=self.difficulty)
