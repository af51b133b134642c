"""Dés d'aventure et de mésaventure: a few d6 that pass to the other side each time one is used."""

from fractions import Fraction
from typing import ClassVar, Literal, Self

from greffier_domain import state
from greffier_domain.dice import Dice
from greffier_domain.events import SharedEvent, SheetEvent, SheetRoll
from greffier_domain.house_rules import require_between
from greffier_domain.refusals import Refusal, malformed
from greffier_domain.rules import Command, Decision, Events, Odds, Result
from greffier_domain.state import Sight
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import CharacterId, Overt, clamp
from greffier_games.aventures.combat import open_attacks
from greffier_games.aventures.d100 import FACES, critical_damage, judge
from greffier_games.aventures.defence import AttackAnswered
from greffier_games.aventures.health import require_conscious
from greffier_games.aventures.memory import Memory, OpenRoll, sight_of
from greffier_games.aventures.options import DiceHeld, Options
from greffier_games.aventures.sheet import Sheet

Side = Literal["adventure", "misadventure"]
Effect = Literal["movement", "posture", "in_extremis"]
EFFECTS: tuple[Effect, ...] = ("movement", "movement", "posture", "posture", "in_extremis", "in_extremis")

NO_DIE_LEFT = Refusal(
    "no_die_left",
    Text(
        "{side:word} : il n’en reste aucun. Un dé revient quand l’autre camp en utilise un.",
        "{side:word}: none is left. One comes back when the other side uses one.",
    ),
    passing=True,
)
TOO_MANY_DICE = malformed(
    "too_many_shared_dice",
    "les deux camps se partagent {limit} {limit:dé|dés} au plus.",
    "the two sides share {limit} {limit:die|dice} at most.",
)
POSTURE_SHOWS = Text(
    "Changer de posture grâce à ce dé montrerait à toute la table ce qu’il a donné.",
    "Changing a posture thanks to this die would show the whole table what it gave.",
)


class Shared(state.Shared):
    adventure_dice: DiceHeld
    misadventure_dice: DiceHeld

    @classmethod
    def initial(cls, options: Options) -> Self:
        players = options.adventure_dice
        return cls(adventure_dice=players, misadventure_dice=options.shared_dice - players)

    def check_under(self, options: Options) -> None:
        require_between("adventure_dice", self.adventure_dice, 0, options.shared_dice)
        require_between("misadventure_dice", self.misadventure_dice, 0, options.shared_dice)
        if self.adventure_dice + self.misadventure_dice > options.shared_dice:
            raise TOO_MANY_DICE(limit=options.shared_dice)

    def recounted(self, shared_dice: int) -> Self:
        """The players gain or give up the difference, as far as they can."""
        gms = min(self.misadventure_dice, shared_dice)
        return self.but(adventure_dice=shared_dice - gms, misadventure_dice=gms)


class DiePassed(SharedEvent[Shared]):
    side: Side

    def apply(self, shared: Shared) -> Shared:
        to_gm = 1 if self.side == "adventure" else -1
        return shared.but(
            adventure_dice=shared.adventure_dice - to_gm, misadventure_dice=shared.misadventure_dice + to_gm
        )


class AdventureDieRolled(SheetRoll[Sheet]):
    test = same("{side:word}")
    verdict = Text("{effect:word}[{idle:?}, sans jet à modifier]", "{effect:word}[{idle:?}, with no roll to move]")

    side: Overt[Side]
    effect: Overt[Effect]
    idle: Overt[bool]
    posture_die: Overt[str | None] = None
    secret: Sight | None = None

    def remember(self, memory: Memory) -> Memory:
        return memory.but(posture_die=self.posture_die, posture_die_secret=self.secret) if self.posture_die else memory


class RollVeiled(SheetEvent[Sheet]):
    """A secret die makes the roll within its reach secret whatever it shows, or the table could tell that it moved."""

    roll: str
    sight: Sight

    def remember(self, memory: Memory) -> Memory:
        roll, blow = memory.roll, memory.blow
        return memory.but(
            roll=roll.but(sight=self.sight) if roll and roll.id == self.roll else roll,
            blow=blow.but(sight=self.sight) if blow and blow.roll == self.roll else blow,
        )


class RollMoved(SheetEvent[Sheet]):
    text = Text(
        "son jet passe de {before} à {value} : {success:réussite|échec}[{critical:?} critique]",
        "{character}’s roll goes from {before} to {value}: [{critical:?}critical ]{success:success|failure}",
    )
    sealed = frozenset({"sight"})
    moment = Text("[{critical:?}Critique]", "[{critical:?}Critical]")

    roll: Overt[str]
    before: Overt[int]
    value: Overt[int]
    success: Overt[bool]
    critical: Overt[bool]
    sight: Sight
    percent: int | None = None

    def remember(self, memory: Memory) -> Memory:
        blow = memory.blow
        if blow and blow.roll == self.roll:
            blow = blow.but(hit=self.success, sight=self.sight, percent=self.percent)
        return memory.but(roll=memory.roll and memory.roll.but(value=self.value, sight=self.sight), blow=blow)


class Fate(Result):
    """The last three are the roll that an in extremis moved."""

    text = Text(
        "dés d’aventure : {adventure_dice}, de mésaventure : {misadventure_dice}",
        "adventure dice: {adventure_dice}, misadventure dice: {misadventure_dice}",
    )

    effect: Overt[Effect]
    adventure_dice: Overt[int]
    misadventure_dice: Overt[int]
    value: Overt[int | None] = None
    success: Overt[bool | None] = None
    critical: Overt[bool | None] = None


def shifted(roll: OpenRoll, direction: int, options: Options) -> int:
    return clamp(roll.value + direction * options.in_extremis_shift, 1, FACES)


class _UseDie(Command):
    returns = Fate
    side: ClassVar[Side]
    direction: ClassVar[int]

    character: CharacterId

    def decide(self, table: Table, dice: Dice) -> Decision:
        if not getattr(table.shared(Shared), f"{self.side}_dice"):
            raise NO_DIE_LEFT(side=self.side)
        roll = self._within_reach(table)
        face = dice.roll(len(EFFECTS), self.side)
        effect = EFFECTS[face - 1]
        # The GM needs no credit to change a posture, and a player who spent an unseen one would learn the die.
        is_unseen = table.blind or table.is_kept_from_player(self.character, table.secret)
        # Nor does a secret credit replace a public one, which whoever takes the character over would find gone.
        held = table.memory(self.character, Memory)
        would_tell = is_unseen or (table.secret and held.posture_die and not held.posture_die_secret)
        credited = effect == "posture" and self.side == "adventure" and not would_tell
        yield AdventureDieRolled(
            character=self.character,
            faces=(face,),
            side=self.side,
            effect=effect,
            idle=effect == "in_extremis" and roll is None,
            posture_die=table.new_id("die") if credited else None,
            secret=table.secret if credited else None,
        )
        yield DiePassed(side=self.side)
        fate = Fate(effect=effect, **table.shared(Shared).dump())
        if roll is None:
            return fate
        if effect != "in_extremis":
            yield from self._veil(table, roll)
            return fate
        moved = self._moved(table, roll)
        yield moved
        for assault, _ in open_attacks(table):
            if assault.roll == roll.answers:
                yield AttackAnswered(
                    character=assault.character, attack=assault.roll, parried=moved.success, sight=moved.sight
                )
        return fate.but(value=moved.value, success=moved.success, critical=moved.critical)

    def odds(self, table: Table) -> Odds:
        return Odds(outcomes={effect: Fraction(EFFECTS.count(effect), len(EFFECTS)) for effect in EFFECTS})

    def _within_reach(self, table: Table) -> OpenRoll | None:
        """The latest roll, unless moving it would show it to someone who may not see it."""
        roll = table.memory(self.character, Memory).roll
        if roll is None or roll.sight.visibility == "public" or table.blind:
            return roll
        eyes = [*table.act.to, *(() if self.role == "gm" else [table.member])]
        same_eyes = roll.sight.visibility == table.act.visibility and all(map(roll.sight.admits, eyes))
        return roll if same_eyes else None

    def _veil(self, table: Table, roll: OpenRoll) -> Events:
        if secret := table.secret:
            yield RollVeiled(character=self.character, roll=roll.id, sight=secret)
            for assault, _ in list(open_attacks(table)):
                if assault.roll == roll.answers:
                    yield RollVeiled(character=assault.character, roll=assault.roll, sight=secret)

    def _moved(self, table: Table, roll: OpenRoll) -> RollMoved:
        options = table.options(Options)
        value = shifted(roll, self.direction, options)
        verdict = judge(value, roll.target, options, offensive=roll.offensive)
        return RollMoved(
            character=self.character,
            roll=roll.id,
            before=roll.value,
            value=value,
            success=verdict.success,
            critical=verdict.critical,
            sight=sight_of(table),
            percent=critical_damage(verdict, options),
        )


class UseAdventureDie(_UseDie):
    """Roll one of the players' dice: a movement, a change of posture, or a lower value for the latest roll."""

    type = "aventures.adventure_die"
    caption = Text("Dé d’aventure", "Adventure die")
    side = "adventure"
    direction = -1

    def decide(self, table: Table, dice: Dice) -> Decision:
        require_conscious(table, self.character)
        return (yield from super().decide(table, dice))

    def forewarning(self, table: Table) -> Text | None:
        is_open_to_player = table.secret and not table.is_kept_from_player(self.character, table.secret)
        return POSTURE_SHOWS if is_open_to_player else None


class UseMisadventureDie(_UseDie):
    """Roll one of the GM's dice against a character: a movement, a change of posture, or a higher latest roll."""

    type = "aventures.misadventure_die"
    caption = Text("Dé de mésaventure", "Misadventure die")
    role = "gm"
    side = "misadventure"
    direction = 1
