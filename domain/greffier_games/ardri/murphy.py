"""Les lois de Murphy: banked réussites, and the blessing of a 3-3-3."""

from collections.abc import Collection

from greffier_domain.dice import Dice
from greffier_domain.events import SheetEvent
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Command, Decision, Result
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import CharacterId, Context, Overt
from greffier_games.ardri.options import Options
from greffier_games.ardri.sheet import Memory, Score, Sheet

NOT_BANKED = Refusal(
    "murphy_not_banked",
    Text(
        "Aucune réussite de Murphy de valeur {value} n’est en réserve.",
        "No réussite de Murphy of {value} is banked.",
    ),
)
TOO_HIGH = Refusal(
    "murphy_too_high",
    Text(
        "Une réussite de Murphy de {value} dépasse le seuil de {threshold}.",
        "A réussite de Murphy of {value} is over the threshold of {threshold}.",
    ),
)
NOTHING_TO_BANK = Refusal(
    "nothing_to_bank",
    Text(
        "On n’emmagasine qu’une réussite en trop de son dernier jet, fait seul et à découvert.",
        "Only a spare hit of the latest roll, made alone and in its player’s sight, can be banked.",
    ),
)
BANK_FULL = Refusal(
    "murphy_full",
    Text(
        "On garde au plus {limit} {limit:réussite|réussites} de Murphy.",
        "At most {limit} {limit:réussite|réussites} de Murphy can be held.",
    ),
)
SPARE_HIT_LOST = Text(
    "La réussite en trop du jet précédent sera perdue si elle n’est pas emmagasinée d’abord.",
    "The spare hit of the previous roll will be lost unless it is banked first.",
)


def spare_hit_at_stake(table: Table, character: str) -> Text | None:
    """The warning for any new roll, while a hit could still be banked."""
    sheet, memory = table.sheet(character, Sheet), table.memory(character, Memory)
    has_room = len(sheet.murphy) < table.options(Options).most_murphy
    return (
        SPARE_HIT_LOST if memory.roll and has_room and not table.is_kept_from_player(character, memory.secret) else None
    )


def check_offer(sheet: Sheet, value: int | None, threshold: int) -> None:
    if value and value not in sheet.murphy:
        raise NOT_BANKED(value=value).at("murphy")
    if value and value > threshold:
        raise TOO_HIGH(value=value, threshold=threshold).at("murphy")


class MurphySpent(SheetEvent[Sheet]):
    text = Text(
        "{character} dépense une réussite de Murphy[ ({value})]",
        "{character} spends a réussite de Murphy[ ({value})]",
    )

    value: int
    session: Context[str | None] = None

    def apply(self, sheet: Sheet) -> Sheet:
        index = sheet.murphy.index(self.value)
        return sheet.but(murphy=sheet.murphy[:index] + sheet.murphy[index + 1 :])

    def remember(self, memory: Memory) -> Memory:
        earlier = memory.murphy_spent if memory.session == self.session else 0
        return memory.but(session=self.session, murphy_spent=earlier + 1)


class TripleThreeRewarded(SheetEvent[Sheet]):
    text = Text(
        "3-3-3 : {character} gagne {xp} XP[{piete:?}, 1 point de piété][{ame:?}, retrouve ses points d’âme]"
        "[{murphy_returned:?}, récupère ses réussites de Murphy]",
        "3-3-3: {character} gains {xp} XP[{piete:?}, 1 piété][{ame:?}, all points d’âme back]"
        "[{murphy_returned:?}, their réussites de Murphy back]",
    )
    moment = same("3-3-3")

    xp: Overt[int]
    piete: int
    ame: int
    murphy_returned: int

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.but(
            xp=sheet.xp + self.xp,
            piete=sheet.piete + self.piete,
            ame=sheet.ame + self.ame,
            murphy=(1,) * (len(sheet.murphy) + self.murphy_returned),
        )

    def remember(self, memory: Memory) -> Memory:
        return memory.but(murphy_spent=0)


def blessing(table: Table, character: str) -> TripleThreeRewarded:
    sheet, memory = table.sheet(character, Sheet), table.memory(character, Memory)
    options = table.options(Options)
    return TripleThreeRewarded(
        character=character,
        xp=options.blessing_xp,
        piete=int(sheet.piete < options.most_piete),
        ame=max(sheet.ame_max - sheet.ame, 0),
        murphy_returned=memory.murphy_spent if memory.session == table.session_id else 0,
    )


class MurphyBanked(SheetEvent[Sheet]):
    text = Text(
        "{character} emmagasine une réussite de Murphy[ ({value})]",
        "{character} banks a réussite de Murphy[ ({value})]",
    )

    roll: str
    value: int

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.but(murphy=(*sheet.murphy, self.value))

    def remember(self, memory: Memory) -> Memory:
        return memory.but(roll=None, spare_hits=(), secret=None)


class Banked(Result):
    value: int


class Bank(Command):
    """Bank the hit that the latest solo roll did not need: the lowest, unless `value` names another."""

    type = "ardri.bank"
    caption = Text("Emmagasiner une réussite", "Bank a hit")
    returns = Banked

    character: CharacterId
    value: Score | None = None

    def vet(self, table: Table, given: Collection[str]) -> None:
        """The refusal is that of a roll with no hit to spare, so it tells nothing of the dice."""
        if table.is_kept_from_player(self.character, table.memory(self.character, Memory).secret):
            raise NOTHING_TO_BANK()

    def decide(self, table: Table, dice: Dice) -> Decision:
        sheet, memory = table.sheet(self.character, Sheet), table.memory(self.character, Memory)
        if memory.roll is None or (self.value and self.value not in memory.spare_hits):
            raise NOTHING_TO_BANK()
        if len(sheet.murphy) >= (most := table.options(Options).most_murphy):
            raise BANK_FULL(limit=most)
        value = self.value or min(memory.spare_hits)
        yield MurphyBanked(character=self.character, roll=memory.roll, value=value)
        return Banked(value=value)
