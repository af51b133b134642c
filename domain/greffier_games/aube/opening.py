"""Début et initiative: a GM opens a duel, or a player challenges and the other accepts."""

from collections.abc import Generator, Sequence
from fractions import Fraction
from typing import Annotated

from greffier_domain.dice import Dice
from greffier_domain.entry_parts import JudgedDie, by_success
from greffier_domain.events import DuelEnding, DuelEvent, DuelOpening, Event, SheetRoll
from greffier_domain.refusals import LIMIT_REACHED, Refusal
from greffier_domain.rules import Command, Decision, Odds, Result
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import OPEN_DUELS, Between, CharacterId, DuelId, Json, Overt
from greffier_games.aube.duel import NOT_A_FIGHTER, Duel, DuelMove, Fighter
from greffier_games.aube.gauges import OUT_OF_THE_FIGHT
from greffier_games.aube.options import Options
from greffier_games.aube.sheet import Sheet
from greffier_games.aube.turns import begin_turn

AGAINST_ONESELF = Refusal(
    "duel_against_oneself", Text("Il faut deux personnages différents.", "A duel takes two different characters.")
)
ALREADY_FIGHTING = Refusal(
    "already_in_a_duel",
    Text("{name} est déjà en duel.", "{name} is already in a duel."),
)
ALREADY_CHALLENGED = Refusal(
    "already_challenged",
    Text("Un défi attend déjà entre ces deux personnages.", "A challenge between these two is already waiting."),
)
ALREADY_STARTED = Refusal("duel_already_started", Text("Ce duel a déjà commencé.", "This duel has already begun."))
OWN_CHALLENGE = Refusal("own_challenge", Text("C’est à {name} de relever ce défi.", "Only {name} can accept this."))


class DuelDeclared(DuelOpening[Duel]):
    text = Text(
        "[{challenger} défie {challenged} en duel][{challenger:?} ; {first} commencera][{direct:?}Duel : {characters}]",
        "[{challenger} challenges {challenged} to a duel][{challenger:?}, with {first} to start]"
        "[{direct:?}Duel: {characters}]",
    )

    characters: Overt[tuple[CharacterId, ...]]
    direct: Overt[bool]
    challenger: Overt[CharacterId | None] = None
    challenged: Overt[CharacterId | None] = None
    first: Overt[CharacterId | None] = None

    def open(self) -> Duel:
        return Duel(
            system="aube",
            characters=self.characters,
            status="challenged",
            turn=self.challenged,
            expects="acceptance",
            first=self.first,
            fighters=dict.fromkeys(self.characters, Fighter()),
        )


class InitiativeRolled(SheetRoll[Sheet]):
    test = same("Initiative")
    verdict = Text("[{success:commence|attend}][{tied:?}égalité]", "[{success:starts|waits}][{tied:?}tie]")

    duel: DuelId
    success: Overt[bool | None] = None
    critical: Overt[bool] = False
    tied: Overt[bool] = False

    @classmethod
    def judge_dice(cls, seen: Json) -> list[JudgedDie]:
        return by_success(seen)


class DuelStarted(DuelEvent[Duel]):
    first: CharacterId
    fighters: Overt[dict[str, Fighter]]

    def apply(self, duel: Duel) -> Duel:
        return duel.but(status="open", first=self.first, fighters=self.fighters)


class Started(Result):
    duel: DuelId
    first: Overt[CharacterId | None] = None


def _ready(table: Table, characters: Sequence[str]) -> dict[str, Fighter]:
    """The fighters as they would enter a duel now, if they may."""
    if table.options(Options).own_gauges:
        sheets = {character: table.sheet(character, Sheet) for character in characters}
        return {character: Fighter(pv=sheet.pv_max, pf=sheet.pf_max) for character, sheet in sheets.items()}
    for character in characters:
        if any(duel.status == "open" for duel in table.duels_of(character, Duel)):
            raise ALREADY_FIGHTING(name=table.name(character))
    for character in sorted(characters, key=lambda character: table.character(character).hidden):
        if not table.sheet(character, Sheet).pv:
            raise OUT_OF_THE_FIGHT(name=table.name(character))
    return dict.fromkeys(characters, Fighter())


def _initiative(duel: str, characters: Sequence[str], dice: Dice) -> Generator[Event, None, str]:
    while True:
        faces = dice.roll_many(2, 100, "initiative")
        tied = faces[0] == faces[1]
        for character, face in zip(characters, faces, strict=True):
            success = None if tied else face == max(faces)
            yield InitiativeRolled(character=character, duel=duel, faces=(face,), success=success, tied=tied)
        if not tied:
            return characters[faces.index(max(faces))]


def _initiative_odds(characters: Sequence[str]) -> Odds:
    """Ties are rolled again, so each fighter is as likely to start."""
    even = Fraction(1, 2)
    return Odds(even, dict.fromkeys(characters, even), headline=(Text("Frapper en premier", "Striking first"), even))


def _start(table: Table, dice: Dice, duel_id: str, fighters: dict[str, Fighter]) -> Decision:
    duel = table.duel(duel_id, Duel)
    first = duel.first or (yield from _initiative(duel_id, duel.characters, dice))
    yield DuelStarted(duel=duel_id, first=first, fighters=fighters)
    yield begin_turn(table, duel_id, first, table.options(Options).dice_per_turn)
    return Started(duel=duel_id, first=first)


class StartDuel(Command):
    """From a GM, open a duel. From a player, challenge. Without `first`, the higher d100 starts."""

    type = "aube.start_duel"
    caption = Text("Lancer un duel", "Start a duel")
    returns = Started

    characters: Overt[Annotated[tuple[CharacterId, ...], Between(2, 2)]]
    first: Overt[CharacterId | None] = None

    def actors(self) -> Sequence[str]:
        return self.characters[:1]

    def authorise(self, table: Table) -> None:
        table.require_control(self._sides(table)[0])

    def decide(self, table: Table, dice: Dice) -> Decision:
        challenger, challenged = self._sides(table)
        if challenger == challenged:
            raise AGAINST_ONESELF()
        if self.first and self.first not in self.characters:
            raise NOT_A_FIGHTER(name=table.name(self.first)).at("first")
        duels = [duel for _, duel in table.all(Duel)]
        if len(duels) >= OPEN_DUELS:
            raise LIMIT_REACHED(limit=OPEN_DUELS, what=Text("duels en cours", "open duels"))
        waiting = (set(duel.characters) for duel in duels if duel.status == "challenged")
        if not table.by_staff and set(self.characters) in waiting:
            raise ALREADY_CHALLENGED()
        fighters, duel = _ready(table, self.characters), table.new_id("duel")
        declared = DuelDeclared(duel=duel, characters=self.characters, direct=table.by_staff, first=self.first)
        if not table.by_staff:
            yield declared.but(challenger=challenger, challenged=challenged)
            return Started(duel=duel, first=self.first)
        yield declared
        return (yield from _start(table, dice, duel, fighters))

    def odds(self, table: Table) -> Odds | None:
        return _initiative_odds(self.characters) if table.by_staff and not self.first else None

    def _sides(self, table: Table) -> list[str]:
        """The sender's own character first."""
        return sorted(self.characters, key=lambda character: not table.controls(character))


class _Reply(DuelMove):
    def challenge(self, table: Table) -> Duel:
        duel = self.own_duel(table)
        if duel.status != "challenged":
            raise ALREADY_STARTED()
        return duel


class ChallengeAccepted(DuelEvent[Duel]):
    text = Text("{character} relève le défi lancé par {challenger}", "{character} accepts {challenger}’s challenge")

    character: CharacterId
    challenger: CharacterId


class Accept(_Reply):
    """Accept a challenge. Initiative is rolled now, unless the challenge said who starts."""

    type = "aube.accept"
    caption = Text("Relever le défi", "Accept the challenge")
    returns = Started

    def decide(self, table: Table, dice: Dice) -> Decision:
        duel = self.challenge(table)
        challenger = duel.opponent(self.character)
        if duel.turn != self.character:
            raise OWN_CHALLENGE(name=table.name(challenger))
        fighters = _ready(table, duel.characters)
        yield ChallengeAccepted(duel=self.duel, character=self.character, challenger=challenger)
        return (yield from _start(table, dice, self.duel, fighters))

    def odds(self, table: Table) -> Odds | None:
        duel = self.challenge(table)
        return None if duel.first else _initiative_odds(duel.characters)


class ChallengeDropped(DuelEnding[Duel]):
    text = Text(
        "{character} {declined:décline le|retire son} défi", "{character} {declined:declines|withdraws} the challenge"
    )

    character: CharacterId
    declined: Overt[bool]


class Decline(_Reply):
    """Turn a challenge down, or withdraw one's own."""

    type = "aube.decline"
    caption = Text("Décliner ou retirer le défi", "Decline or withdraw the challenge")

    def decide(self, table: Table, dice: Dice) -> Decision:
        declined = self.challenge(table).turn == self.character
        yield ChallengeDropped(duel=self.duel, character=self.character, declined=declined)
        return None
