"""L'Omnivers joue aussi: after a disposable Module, a die at or under the track makes it react."""

from collections.abc import Generator
from fractions import Fraction

from greffier_domain.dice import Dice
from greffier_domain.entry_parts import JudgedDie, by_success
from greffier_domain.events import Event, SharedEvent, SheetRoll
from greffier_domain.rules import Command, Decision, Odds, Result
from greffier_domain.state import Sheet as AnySheet
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import LIST_ITEMS, CharacterId, Json, Overt
from greffier_games.omnivers import disposable
from greffier_games.omnivers.options import Options
from greffier_games.omnivers.quintessence import Intensity, Quintessence, Reaction, intensity_at, next_position
from greffier_games.omnivers.sheet import Disposable, Substrate


class QuintessenceRolled(SheetRoll[AnySheet]):
    """The track is told by the result: here, it would make every die depend on every earlier Module."""

    test = same("Quintessence Omniverselle")
    verdict = Text("{success:l’Omnivers se tait|l’Omnivers réplique}", "{success:no reaction|the Omnivers answers}")

    success: Overt[bool]
    critical: Overt[bool] = False

    @classmethod
    def judge_dice(cls, seen: Json) -> list[JudgedDie]:
        return by_success(seen)


class OmniversReacted(SharedEvent[Quintessence]):
    text = Text(
        "réaction de l’Omnivers, de degré {intensity:word} : {hint:word}",
        "the Omnivers’ reaction is {intensity:word}: {hint:word}",
    )

    reaction: Overt[str]
    intensity: Overt[Intensity]
    hint: Overt[str]
    character: Overt[CharacterId | None] = None

    def apply(self, shared: Quintessence) -> Quintessence:
        reaction = Reaction(id=self.reaction, intensity=self.intensity, hint=self.hint, character=self.character)
        return shared.but(track=0, reactions=(*shared.reactions, reaction)[-LIST_ITEMS:])


class Provoked(Result):
    text = Text(
        "[Quintessence à {track}][{reacted:?}, puis retour à 0]",
        "[Quintessence at {track}][{reacted:?}, then back to 0]",
    )

    rank: int | None = None
    track: Overt[int | None] = None
    reacted: Overt[bool | None] = None
    intensity: Overt[Intensity | None] = None


def answer(table: Table, dice: Dice, character: str, rank: int) -> Generator[Event, None, Provoked]:
    """The Omnivers' move, once the token has gone up."""
    track, length = table.shared(Quintessence).track, table.options(Options).track_length
    if track < length:
        face = dice.roll(length, "quintessence")
        yield QuintessenceRolled(character=character, faces=(face,), success=face > track)
        if face > track:
            return Provoked(rank=rank, track=track, reacted=False)
    intensity = intensity_at(track, length)
    yield OmniversReacted(
        reaction=table.new_id("reaction"),
        intensity=intensity,
        hint=f"hint_{intensity}",
        character=character if table.act.visibility == "public" else None,
    )
    return Provoked(rank=rank, track=track, reacted=True, intensity=intensity)


def chance_of_reaction(table: Table) -> Fraction:
    return Fraction(next_position(table), table.options(Options).track_length)


class Provoke(Command):
    """Use a disposable Module on an action that the table rolls itself, for a character of any game."""

    type = "omnivers.provoke"
    caption = Text("Provoquer l’Omnivers", "Provoke the Omnivers")
    returns = Provoked

    character: CharacterId
    substrate: Overt[Substrate]
    disposable: Overt[Disposable]

    def decide(self, table: Table, dice: Dice) -> Decision:
        rank = disposable.rank(table, self.character, self.substrate, self.disposable)
        yield from disposable.use(table, self.character, self.substrate, self.disposable)
        return (yield from answer(table, dice, self.character, rank))

    def odds(self, table: Table) -> Odds:
        """`success` is the chance of getting away with it."""
        chance = chance_of_reaction(table)
        headline = Text("Aucune réaction", "No reaction"), 1 - chance
        return Odds(1 - chance, {"reaction": chance}, threshold=next_position(table), headline=headline)
