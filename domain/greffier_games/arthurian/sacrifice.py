"""Le Sacrifice and les Actions précipitées: levels of a Gift spent for Succès, or for time."""

from math import ceil

from greffier_domain.dice import Dice
from greffier_domain.events import SheetEvent, StagedEvent
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Command, Decision
from greffier_domain.table import Table
from greffier_domain.text import Text, sentences
from greffier_domain.values import CharacterId, Flag, Name, Overt, Positive
from greffier_games.arthurian.gifts import Level, exhaustion
from greffier_games.arthurian.options import Options
from greffier_games.arthurian.scene import Scene, Trial, is_a_work, open_trials
from greffier_games.arthurian.sheet import Sheet
from greffier_games.arthurian.step import Progress, Step
from greffier_games.arthurian.trial import TrialId, require_open_to
from greffier_games.arthurian.work import WorkRushed

ALREADY_RUSHED = Refusal(
    "already_rushed", Text("La prochaine étape est déjà précipitée.", "The next step is already rushed.")
)
OPPOSITION_NOT_RUSHED = Refusal(
    "opposition_not_rushed",
    Text(
        "Une Opposition ne se précipite pas : les deux camps avancent du même pas.",
        "An Opposition cannot be rushed: both sides keep the same pace.",
    ),
)
MORE_THAN_NEEDED = Text(
    "Il ne manque que {needed} Succès : sacrifier {enough} {enough:niveau|niveaux} suffit.",
    "The trial needs only {needed} more Succès: sacrificing {enough} {enough:level|levels} is enough.",
)


class GiftSacrificed(SheetEvent[Sheet]):
    text = Text(
        "{character} sacrifie {levels} {levels:niveau|niveaux} en {gift:word}",
        "{character} sacrifices {levels} {levels:level|levels} of {gift:word}",
    )

    trial: Overt[str]
    gift: Overt[str]
    levels: Overt[int]

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.shift_gift(self.gift, -self.levels)


def _spend(table: Table, character: str, trial: str, gift: str, levels: int) -> GiftSacrificed:
    sheet = table.sheet(character, Sheet)
    sheet.require_able()
    return GiftSacrificed(character=character, trial=trial, gift=sheet.gift(gift, at_least=levels), levels=levels)


class Sacrifice(Command):
    """Spend levels of a Gift for Succès in a trial or an Opposition."""

    type = "arthurian.sacrifice"
    caption = Text("Sacrifice", "Sacrifice")
    returns = Progress
    gm_args = frozenset({"overrule"})

    character: CharacterId
    trial: Overt[TrialId]
    gift: Overt[Name]
    levels: Overt[Positive]
    overrule: Overt[Flag] = False

    def decide(self, table: Table, dice: Dice) -> Decision:
        step = Step.begin(table, self.trial, self.character, self.gift, overrule=self.overrule)
        yield _spend(table, self.character, self.trial, self.gift, self.levels)
        return (yield from step.take(table, self.levels * table.options(Options).successes_per_level))

    def forewarning(self, table: Table) -> Text | None:
        return sentences(self._excess(table), exhaustion(table, self.character, self.gift, self.levels))

    def _excess(self, table: Table) -> Text | None:
        """In an Opposition, a wider lead is never wasted."""
        trial = open_trials(table).find(self.trial)
        if not isinstance(trial, Trial):
            return None
        needed = trial.difficulty - trial.total
        enough = ceil(needed / table.options(Options).successes_per_level)
        return MORE_THAN_NEEDED.given({"needed": needed, "enough": enough}) if self.levels > enough else None


class ActionRushed(StagedEvent[Scene]):
    text = Text("Action précipitée : la prochaine étape se fera sans délai", "rushed: the next step will take no time")

    trial: str

    def apply(self, scene: Scene) -> Scene:
        return scene.holding(self.trial, scene.trials[self.trial].but(rushed=True))


class Rush(Command):
    """Give up some of a Gift, for no Succès, so that the trial's next step takes no time."""

    type = "arthurian.rush"
    caption = Text("Précipiter l’Action", "Rush")
    returns = Level

    character: CharacterId
    trial: Overt[TrialId]
    gift: Overt[Name]

    def decide(self, table: Table, dice: Dice) -> Decision:
        trial = open_trials(table).find(self.trial)
        if not isinstance(trial, Trial):
            raise OPPOSITION_NOT_RUSHED()
        if trial.rushed:
            raise ALREADY_RUSHED()
        require_open_to(trial, self.character, self.gift)
        yield (spent := _spend(table, self.character, self.trial, self.gift, table.options(Options).rush_cost))
        is_work = is_a_work(table, self.trial)
        yield WorkRushed(trial=self.trial) if is_work else ActionRushed(scene=table.scene_id, trial=self.trial)
        return Level(level=table.sheet(self.character, Sheet).gifts[spent.gift])

    def forewarning(self, table: Table) -> Text | None:
        return exhaustion(table, self.character, self.gift, table.options(Options).rush_cost)
