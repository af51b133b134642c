"""Résolution: a roll or a Sacrifice is one step of an Épreuve, whether simple or an Opposition."""

from collections.abc import Generator
from dataclasses import dataclass

from greffier_domain.events import Event, StagedEvent
from greffier_domain.rules import Result
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, Overt
from greffier_games.arthurian.opposition import NOT_YOUR_TURN, sides
from greffier_games.arthurian.scene import Opposition, Scene, Side, is_a_work, open_trials
from greffier_games.arthurian.trial import require_open_to
from greffier_games.arthurian.work import WorkAdvanced, WorkEnded

ANY_SUCCESS = Text("Au moins 1 Succès", "At least 1 Succès")
_OFFSTAGE_TOTALS_ARE_SECRET_FROM = 6
"""A version of the core."""


class StepTaken(StagedEvent[Scene]):
    trial: Overt[str]
    character: CharacterId
    successes: Overt[int]

    def apply(self, scene: Scene) -> Scene:
        return scene.holding(self.trial, scene.find(self.trial).after_step(self.character, self.successes))


class TrialPassed(StagedEvent[Scene]):
    text = Text("Épreuve réussie", "trial passed")
    shown_as = ()
    moment = Text("Épreuve réussie", "Trial passed")

    trial: str

    def apply(self, scene: Scene) -> Scene:
        return scene.without(self.trial)


class Progress(Result):
    """The Succès of an Action and, if it was a step, where its Épreuve now stands."""

    text = Text(
        "[« {name} » : {total} Succès][ sur {difficulty}][ contre {against}][ en {steps} {steps:étape|étapes}]"
        "[, dont {saved} sans délai]",
        "[“{name}”: {total} Succès][ of {difficulty}][ against {against}][ in {steps} {steps:step|steps}]"
        "[, {saved} of which took no time]",
    )

    successes: Overt[int]
    name: Overt[str | None] = None
    total: Overt[int | None] = None
    passed: Overt[bool | None] = None
    steps: Overt[int | None] = None
    saved: Overt[int | None] = None
    difficulty: Overt[int | None] = None
    against: Overt[int | None] = None


def _is_kept_secret(table: Table, side: Side) -> bool:
    """The total of a side that is offstage, which a result, the odds or a granted lead would tell."""
    return table.act.core_version >= _OFFSTAGE_TOTALS_ARE_SECRET_FROM and table.is_offstage(side.character)


@dataclass(frozen=True, slots=True)
class Step:
    """A step that the rules allow. `needed` Succès would pass the trial, or take the lead."""

    trial: str
    character: str
    needed: int
    goal: Text

    @classmethod
    def begin(cls, table: Table, trial: str, character: str, gift: str, *, overrule: bool) -> "Step":
        found = open_trials(table).find(trial)
        if isinstance(found, Opposition):
            own, other = sides(found, character)
            if not overrule and character not in found.to_move:
                raise NOT_YOUR_TURN()
            if _is_kept_secret(table, other):
                return cls(trial, character, needed=1, goal=ANY_SUCCESS)
            return cls(
                trial, character, needed=other.total - own.total + 1, goal=Text("Prendre l’avantage", "Taking the lead")
            )
        require_open_to(found, character, gift)
        return cls(
            trial, character, found.difficulty - found.total, goal=Text("Réussir l’Épreuve", "Passing the trial")
        )

    def take(self, table: Table, successes: int) -> Generator[Event, None, Progress]:
        if is_work := is_a_work(table, self.trial):
            yield WorkAdvanced(trial=self.trial, character=self.character, successes=successes)
        else:
            yield StepTaken(scene=table.scene_id, trial=self.trial, character=self.character, successes=successes)
        now = open_trials(table).find(self.trial)
        progress = Progress(successes=successes, name=now.name, passed=False)
        if isinstance(now, Opposition):
            own, other = sides(now, self.character)
            against = None if _is_kept_secret(table, other) else other.total
            return progress.but(total=own.total, against=against, steps=own.steps)
        if passed := now.total >= now.difficulty:
            made = WorkEnded(trial=self.trial, name=now.name, made=True)
            yield made if is_work else TrialPassed(scene=table.scene_id, trial=self.trial)
        saved = now.steps - now.time or None
        return progress.but(total=now.total, difficulty=now.difficulty, passed=passed, steps=now.steps, saved=saved)
