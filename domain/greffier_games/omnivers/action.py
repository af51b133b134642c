"""Le Score d'Action: Modules plus an action die, which is our stand-in for the game's own roll."""

from collections.abc import Collection
from fractions import Fraction
from typing import Annotated

from greffier_domain import notation
from greffier_domain.dice import Dice
from greffier_domain.events import SheetRoll
from greffier_domain.rules import Command, Decision, Odds, refuse_under_automatic
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import CharacterId, Flag, Items, Name, Overt, Signed, find, on_input, require_distinct
from greffier_games.omnivers import disposable, offers, provocation
from greffier_games.omnivers.options import Options
from greffier_games.omnivers.sheet import Disposable, Sheet, Substrate
from greffier_games.omnivers.words import WORDS


class ActionRolled(SheetRoll[Sheet]):
    test = same("Action ({substrate:word})[ + {modules}]")
    against = same("[{difficulty}]")
    verdict = Text(
        "[{unjudged:?}à l’appréciation du MJ][{success:réussite|échec}][{automatic:?} automatique][, score {score}]",
        "[{unjudged:?}for the GM to judge][{automatic:?}automatic ][{success:success|failure}][, score {score}]",
    )

    substrate: Overt[Substrate]
    modules: tuple[str, ...]
    difficulty: int | None = None
    score: int | None = None
    success: Overt[bool | None] = None
    unjudged: Overt[bool] = False
    critical: Overt[bool] = False
    automatic: Overt[bool] = False


class Acted(provocation.Provoked):
    score: int
    success: Overt[bool | None] = None


class Act(Command):
    """Roll an action with the Modules that apply. `disposable` makes it a daring one, which the Omnivers may answer."""

    type = "omnivers.act"
    caption = Text("Jet d’action", "Action roll")
    is_named_by_its_arguments = True
    returns = Acted
    gm_args = frozenset({"automatic"})
    player_choices = frozenset({"disposable"})

    character: CharacterId
    substrate: Overt[Substrate]
    modules: Annotated[Items[Name], on_input(require_distinct)] = ()
    disposable: Overt[Disposable | None] = None
    difficulty: Signed | None = None
    automatic: Overt[Flag] = False

    def vet(self, table: Table, given: Collection[str]) -> None:
        refuse_under_automatic(given, self.automatic, ["difficulty"])

    def decide(self, table: Table, dice: Dice) -> Decision:
        terms, daring = self._terms(table), self._daring(table)
        if daring:
            yield from disposable.use(table, self.character, self.substrate, daring)
        rolled, faces = (0, ()) if self.automatic else self._die(table).roll_with_faces(dice, "action")
        score = sum(rank for _, rank in terms) + rolled
        success = self.automatic or (None if self.difficulty is None else score >= self.difficulty)
        yield ActionRolled(
            character=self.character,
            substrate=self.substrate,
            modules=tuple(name for name, _ in terms[: len(self.modules)]),
            faces=faces,
            difficulty=None if self.automatic else self.difficulty,
            score=None if self.automatic else score,
            success=success,
            unjudged=success is None,
            automatic=self.automatic,
        )
        if not daring:
            return Acted(score=score, success=success)
        provoked = yield from provocation.answer(table, dice, self.character, rank=terms[-1][1])
        return Acted(score=score, success=success, **provoked.dump())

    def odds(self, table: Table) -> Odds:
        terms = self._terms(table)
        return Odds(
            success=self._chance(table, sum(rank for _, rank in terms)),
            outcomes={"reaction": provocation.chance_of_reaction(table)} if self._daring(table) else {},
            threshold=self.difficulty,
            breakdown=terms,
        )

    def _chance(self, table: Table, bonus: int) -> Fraction | None:
        if self.automatic:
            return Fraction(1)
        if self.difficulty is None or (totals := self._die(table).distribution()) is None:
            return None
        return sum((chance for total, chance in totals.items() if total + bonus >= self.difficulty), Fraction(0))

    def _die(self, table: Table) -> notation.Notation:
        return table.notation(table.options(Options).action_die, self.character)

    def _daring(self, table: Table) -> Disposable | None:
        return self.disposable or (None if self.automatic else offers.accepted(table, self.character))

    def _terms(self, table: Table) -> list[tuple[str, int]]:
        """The sheet's Modules, then the disposable one."""
        sheet = table.sheet(self.character, Sheet)
        modules = (find(sheet.modules, name, WORDS["module"]) for name in self.modules)
        terms = [(module.name, module.rank) for module in modules]
        if daring := self._daring(table):
            terms.append((daring, disposable.rank(table, self.character, self.substrate, daring)))
        return terms
