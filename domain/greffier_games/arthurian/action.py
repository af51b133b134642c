"""L'Action: roll the pool, and keep its best single result as Succès."""

from collections.abc import Collection, Iterator
from fractions import Fraction

from greffier_domain.dice import Dice
from greffier_domain.entry_parts import JudgedDie, Verdict
from greffier_domain.events import SheetRoll
from greffier_domain.rules import Command, Decision, Odds, refuse_under_automatic
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import CharacterId, Flag, Json, Overt, find
from greffier_games.arthurian.gifts import GiftLost, exhaustion
from greffier_games.arthurian.options import Options
from greffier_games.arthurian.pool import SIDES, Means, PoolDie, chance_under
from greffier_games.arthurian.privilege import require_privileged
from greffier_games.arthurian.sheet import Sheet
from greffier_games.arthurian.step import ANY_SUCCESS, Progress, Step
from greffier_games.arthurian.trial import TrialId
from greffier_games.arthurian.words import WORDS


class ActionRolled(SheetRoll[Sheet]):
    test = Text(
        "{gift:word}[ ({specialty})][, {helped_by:word}][, sous le Serment « {oath} »]",
        "{gift:word}[ ({specialty})][, {helped_by:word}][, under the oath “{oath}”]",
    )
    against = same("[{scores}]")
    verdict = Text(
        "{successes} Succès[{automatic:?} d’office][{risk_failed:?}, Dé de Risque manqué]",
        "{successes} Succès[{automatic:?} granted][{risk_failed:?}, Risk die failed]",
    )

    roll: str
    gift: Overt[str]
    specialty: str | None = None
    oath: str | None = None
    helped_by: tuple[str, ...] = ()
    scores: tuple[int, ...] = ()
    successes: Overt[int]
    success: Overt[bool]
    critical: Overt[bool] = False
    risk_failed: Overt[bool] = False
    automatic: Overt[bool] = False

    @classmethod
    def judge_dice(cls, seen: Json) -> list[JudgedDie]:
        """The best die that is within its score gives the Succès."""
        faces, best = seen["faces"], seen["successes"]
        if "scores" not in seen:
            risk = len(faces) - 1 if seen["risk_failed"] else None
            return [JudgedDie("missed" if face > best or rank == risk else None) for rank, face in enumerate(faces)]
        judged: list[JudgedDie] = []
        for face, score, name in zip(faces, seen["scores"], [seen["gift"], *seen["helped_by"]], strict=False):
            is_best = face == best and all(die.verdict != "hit" for die in judged)
            verdict: Verdict = "missed" if face > score else "hit" if is_best else "spare"
            judged.append(JudgedDie(verdict, name, score))
        return judged


class Acted(Progress):
    risk_failed: Overt[bool]


class Act(Means, Command):
    """Roll an Action, alone or as a step of a trial or an Opposition. `bonus` and `risk` are scores."""

    type = "arthurian.act"
    caption = Text("Jet d’action", "Action roll")
    is_named_by_its_arguments = True
    returns = Acted
    gm_args = frozenset({"automatic", "overrule"})
    player_choices = frozenset({"specialty", "vertu", "oath", "assets", "past", "in_role", "risk"})

    character: CharacterId
    trial: Overt[TrialId | None] = None
    automatic: Overt[Flag] = False
    overrule: Overt[Flag] = False

    def vet(self, table: Table, given: Collection[str]) -> None:
        refuse_under_automatic(given, self.automatic, (name for name in Means.model_fields if name != "gift"))

    def decide(self, table: Table, dice: Dice) -> Decision:
        step = self._step(table)
        if self.in_role:
            require_privileged(table, self.character)
        sheet, options = table.sheet(self.character, Sheet), table.options(Options)
        sheet.require_able()
        pool = self.pool(sheet, options)
        rolled = self._grant(table, pool, step) if self.automatic else self._roll(table, pool, dice)
        yield rolled
        if rolled.risk_failed:
            levels = min(options.risk_cost, sheet.gifts[rolled.gift])
            yield GiftLost(character=self.character, gift=rolled.gift, levels=levels, roll=rolled.roll)
        progress = (yield from step.take(table, rolled.successes)) if step else Progress(successes=rolled.successes)
        return Acted(**progress.dump(), risk_failed=rolled.risk_failed)

    def forewarning(self, table: Table) -> Text | None:
        if self.risk is None or self.automatic:
            return None
        return exhaustion(table, self.character, self.gift, table.options(Options).risk_cost, risked=True)

    def gm_values(self, table: Table) -> Iterator[str]:
        options = table.options(Options)
        for name, score in (("bonus", self.bonus), ("risk", self.risk)):
            if score not in (None, options.usual_score) and options.gm_grants_scores:
                yield name

    def odds(self, table: Table) -> Odds:
        """`success` is the chance to pass the trial, to lead the Opposition, or else to get any Succès."""
        if self.automatic:
            return Odds(success=Fraction(1))
        step, pool = self._step(table), self.pool(table.sheet(self.character, Sheet), table.options(Options))
        best = max(die.score for die in pool)
        outcomes = {f"successes_{n}": chance_under(pool, n + 1) - chance_under(pool, n) for n in range(best + 1)}
        success = 1 - chance_under(pool, step.needed if step else 1)
        # A long trial cannot be passed in one roll, and what counts then is getting on with it.
        headline = (step.goal, success) if step and success else (ANY_SUCCESS, 1 - chance_under(pool, 1))
        return Odds(
            success=success,
            headline=headline,
            outcomes=outcomes | ({"risk_failed": pool[-1].at_most(0)} if self.risk else {}),
            threshold=best,
            breakdown=[(die.name, die.score) for die in pool],
        )

    def _step(self, table: Table) -> Step | None:
        return Step.begin(table, self.trial, self.character, self.gift, overrule=self.overrule) if self.trial else None

    def _roll(self, table: Table, pool: list[PoolDie], dice: Dice) -> ActionRolled:
        sheet = table.sheet(self.character, Sheet)
        faces = tuple(dice.roll(SIDES, die.purpose) for die in pool)
        results = [die.result(face) for die, face in zip(pool, faces, strict=True)]
        return ActionRolled(
            character=self.character,
            roll=table.new_id("roll"),
            gift=pool[0].name,
            specialty=sheet.specialty(self.specialty).name if self.specialty else None,
            oath=find(sheet.oaths, self.oath, WORDS["oath"]).name if self.oath else None,
            helped_by=tuple(die.name for die in pool[1:]),
            scores=tuple(die.score for die in pool),
            faces=faces,
            successes=max(results),
            success=any(results),
            risk_failed=self.risk is not None and results[-1] == 0,
        )

    def _grant(self, table: Table, pool: list[PoolDie], step: Step | None) -> ActionRolled:
        return ActionRolled(
            character=self.character,
            roll=table.new_id("roll"),
            gift=pool[0].name,
            faces=(),
            successes=max(step.needed, 1) if step else 1,
            success=True,
            automatic=True,
        )
