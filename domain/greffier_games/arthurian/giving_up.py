"""Abandonner: how an Épreuve ends without being passed."""

from collections.abc import Iterable

from greffier_domain.dice import Dice
from greffier_domain.events import Event, StagedEvent
from greffier_domain.rules import Command, Decision, Result
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, Overt
from greffier_games.arthurian.opposition import sides
from greffier_games.arthurian.scene import Opposition, Scene, Side, is_a_work, open_trials
from greffier_games.arthurian.sheet import Sheet
from greffier_games.arthurian.trial import TrialId
from greffier_games.arthurian.work import WorkEnded, WorkLeft

FAILS_FOR_ALL = Text(
    "Personne d’autre ne s’y attelle : l’Épreuve se termine sur un échec pour tous.",
    "Nobody else is at it, so the trial ends in failure for everyone.",
)
YIELDS = Text(
    "Céder met fin à l’Opposition, que l’autre camp remporte.", "Yielding ends the Opposition, and the other side wins."
)


class GaveUp(StagedEvent[Scene]):
    text = Text("{character} abandonne", "{character} gives up")

    trial: Overt[str]
    character: CharacterId

    def apply(self, scene: Scene) -> Scene:
        trial = scene.find(self.trial)
        if isinstance(trial, Opposition):
            return scene
        return scene.holding(self.trial, trial.without(self.character))


class _Ending(StagedEvent[Scene]):
    trial: Overt[str]
    name: Overt[str]

    def apply(self, scene: Scene) -> Scene:
        return scene.without(self.trial)


class TrialFailed(_Ending):
    text = Text("L’Épreuve « {name} » reste sur un échec", "The trial “{name}” ends in failure")


class OppositionEnded(_Ending):
    text = Text(
        "L’Opposition « {name} » s’achève[ : {winner} l’emporte][{undecided:?} sans vainqueur]",
        "The Opposition “{name}” ends[: {winner} wins][{undecided:?} with no winner]",
    )
    moment = Text("[{winner} l’emporte]", "[{winner} wins]")

    winner: Overt[CharacterId | None] = None
    undecided: Overt[bool] = False


class Ended(Result):
    ended: Overt[bool] = True
    winner: Overt[CharacterId | None] = None


def _leader(table: Table, remaining: Iterable[Side]) -> str | None:
    """None on a tie. A retired character has left the field, and cannot win."""
    present = [side for side in remaining if table.find_character(side.character)]
    ahead = [side for side in present if side.total == max(other.total for other in present)]
    return ahead[0].character if len(ahead) == 1 else None


def _end(table: Table, trial: str, name: str, remaining: Iterable[Side]) -> Decision:
    winner = _leader(table, remaining)
    yield OppositionEnded(scene=table.scene_id, trial=trial, name=name, winner=winner, undecided=not winner)
    return Ended(winner=winner)


def _failure(table: Table, trial: str, name: str) -> Event:
    if is_a_work(table, trial):
        return WorkEnded(trial=trial, name=name, made=False)
    return TrialFailed(scene=table.scene_id, trial=trial, name=name)


class GiveUp(Command):
    """Yield an Opposition, or leave a trial, which fails unless another character is still at it."""

    type = "arthurian.give_up"
    caption = Text("Abandonner", "Give up")
    returns = Ended

    character: CharacterId
    trial: Overt[TrialId]

    def decide(self, table: Table, dice: Dice) -> Decision:
        trial = open_trials(table).find(self.trial)
        table.sheet(self.character, Sheet)
        if is_a_work(table, self.trial):
            yield WorkLeft(trial=self.trial, character=self.character)
        else:
            yield GaveUp(scene=table.scene_id, trial=self.trial, character=self.character)
        if isinstance(trial, Opposition):
            _, other = sides(trial, self.character)
            return (yield from _end(table, self.trial, trial.name, [other]))
        if ended := set(trial.characters) <= {self.character}:
            yield _failure(table, self.trial, trial.name)
        return Ended(ended=ended)

    def forewarning(self, table: Table) -> Text | None:
        trial = open_trials(table).find(self.trial)
        if isinstance(trial, Opposition):
            return YIELDS
        return FAILS_FOR_ALL if set(trial.characters) <= {self.character} else None


class CloseTrial(Command):
    """End a trial as a failure, or an Opposition in favour of whoever leads."""

    type = "arthurian.close_trial"
    caption = Text("Clore une Épreuve", "Close a trial")
    returns = Ended
    role = "gm"

    trial: Overt[TrialId]

    def decide(self, table: Table, dice: Dice) -> Decision:
        trial = open_trials(table).find(self.trial)
        if isinstance(trial, Opposition):
            return (yield from _end(table, self.trial, trial.name, trial.sides))
        yield _failure(table, self.trial, trial.name)
        return Ended()
