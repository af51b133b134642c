"""Stepping through the turn order, round after round, and ending it."""

from collections.abc import Collection, Sequence

from greffier_domain.commands.turn_counts import count_turn, uncount_turn
from greffier_domain.commands.turn_order import ParticipantRemoved, TurnHeld, TurnsEvent, order_of, participant_in
from greffier_domain.core_state.turn_order import Turn, TurnOrder
from greffier_domain.dice import Dice
from greffier_domain.fights import show_fall
from greffier_domain.journal.history import games_of
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Command, Decision, Events, Result
from greffier_domain.system import System
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, Id, Overt

_SKIPS_ARE_KEPT_FROM = 8
"""A version of the core."""

NOBODY_ON_STAGE = Refusal(
    "nobody_on_stage",
    Text("Aucun participant de l’ordre du tour n’est en scène.", "Nobody in the turn order is on stage."),
)
NO_EARLIER_TURN = Refusal("no_earlier_turn", Text("Aucun tour ne précède celui-ci.", "There is no earlier turn."))
TURN_HAS_PASSED = Refusal(
    "turn_has_passed", Text("Ce tour vient déjà de se terminer.", "That turn has just ended already.")
)
NOT_THEIR_TURN = Refusal(
    "not_your_turn", Text("Ce n’est pas à {name} de jouer.", "It is not {name}’s turn."), passing=True
)
OFFSTAGE = Refusal(
    "offstage",
    Text("{name} est en coulisses, et ne joue qu’une fois en scène.", "{name} is offstage, and takes no turn there."),
)


def current_turn(table: Table) -> Turn | None:
    return table.turns.current(table.is_on_stage) if table.turns else None


def _has_the_turn(table: Table, participant: str) -> bool:
    turn = current_turn(table)
    return turn is not None and turn.participant.id == participant


class TurnGiven(TurnHeld):
    text = Text("À [{character}][{name}] de jouer", "The turn goes to [{character}][{name}]")

    passing_over: Overt[tuple[CharacterId, ...] | None] = None


class TurnBegun(Result):
    text = Text("round {round}", "round {round}")

    participant: Overt[str]
    round: Overt[int]


def _give(table: Table, turn: Turn, skipped: Sequence[Turn] = ()) -> Decision:
    if (character := turn.participant.character) and not table.character(character).sheet.is_down:
        yield from show_fall(table, character)
    fallen = [each.participant.id for each in skipped] if table.act.core_version >= _SKIPS_ARE_KEPT_FROM else None
    yield TurnGiven.of(table, turn.participant, rounds=turn.round - order_of(table).round, passing_over=fallen or None)
    return TurnBegun(participant=turn.participant.id, round=turn.round)


def _begin(table: Table, turn: Turn, dice: Dice, skipped: Sequence[Turn] = ()) -> Decision:
    begun = yield from _give(table, turn, skipped)
    yield from _tell_its_game(table, turn, dice)
    return begun


def _tell_its_game(table: Table, begun: Turn, dice: Dice) -> Events:
    if (character := begun.participant.character) and (begins := _game_of(table, character).turn_begins):
        yield from begins(table, character, dice)


def _end(table: Table, turn: Turn, dice: Dice) -> Events:
    if (character := turn.participant.character) and (ends := _game_of(table, character).turn_ends):
        yield from ends(table, character, dice)
    yield from count_turn(table, turn)


def _game_of(table: Table, character: str) -> System:
    return games_of(table).needed(table.character(character).system)


def _pass_over(table: Table, skipped: Sequence[Turn], turn: Turn, dice: Dice) -> Decision:
    for each in skipped:
        yield from show_fall(table, each.participant.id)
        yield from count_turn(table, each)
    return (yield from _begin(table, turn, dice, skipped))


class Stepping(Command):
    """Passing over a hidden character would betray its fall, so the entry says it outright."""

    def is_out(self, table: Table, character: str) -> bool:
        """One whose fall is undone does not get back the turns that it missed: every later one would shift."""
        given = (each.data for each in table.recorded if each.type == TurnGiven.__name__)
        return table.character(character).sheet.is_down or any(
            character in each.get("passing_over", ()) for each in given
        )

    def up_to_one_standing(self, table: Table, turns: Sequence[Turn]) -> Sequence[Turn]:
        """The turns of the fallen, then that of the first who is not. Empty if all are down."""
        for rank, turn in enumerate(turns):
            if not ((character := turn.participant.character) and self.is_out(table, character)):
                return turns[: rank + 1]
        return ()

    def advance(self, table: Table, dice: Dice) -> Decision:
        """The conditions of the fallen count down as the turn passes over them. If all are down, nobody is skipped."""
        lap, now = order_of(table).following(table.is_on_stage), current_turn(table)
        if not lap:
            raise NOBODY_ON_STAGE()
        *skipped, turn = self.up_to_one_standing(table, lap) or lap[:1]
        if now:
            yield from _end(table, now, dice)
        return (yield from _pass_over(table, skipped, turn, dice))

    def hand_on(self, table: Table, was: Turn | None, dice: Dice) -> Events:
        """If whoever had the turn has just left it to one who is down, it goes further."""
        if was and (now := current_turn(table)) and now.participant.id != was.participant.id:
            turns = self.up_to_one_standing(table, [now, *order_of(table).following(table.is_on_stage)])
            if len(turns) > 1:
                yield from _pass_over(table, turns[:-1], turns[-1], dice)
            else:
                yield from _tell_its_game(table, now, dice)


class NextTurn(Stepping):
    """Begin the next turn, or the first. With `participant`, only if that one still has the turn."""

    type = "turns.next"
    caption = Text("Tour suivant", "Next turn")
    role = "gm"
    returns = TurnBegun

    participant: Overt[Id | None] = None

    def authorise(self, table: Table) -> None:
        super().authorise(table)
        if self.participant and not _has_the_turn(table, self.participant):
            raise TURN_HAS_PASSED()

    def decide(self, table: Table, dice: Dice) -> Decision:
        return (yield from self.advance(table, dice))


class PassTurn(Stepping):
    """End a character's own turn."""

    type = "turns.pass"
    caption = Text("Terminer mon tour", "End my turn")
    returns = TurnBegun

    character: CharacterId

    def authorise(self, table: Table) -> None:
        """Having the turn is what gives the right to end it. If the order is then rerolled, a turn has still ended."""
        super().authorise(table)
        self.require_the_turn(table)

    def vet(self, table: Table, given: Collection[str]) -> None:
        """Check the turn here too, since the answer to a request does not go through this command's `authorise`."""
        self.require_the_turn(table)

    def decide(self, table: Table, dice: Dice) -> Decision:
        return (yield from self.advance(table, dice))

    def require_the_turn(self, table: Table) -> None:
        if not _has_the_turn(table, self.character):
            raise NOT_THEIR_TURN(name=table.name(self.character))


class PreviousTurn(Stepping):
    """Go back one turn. What was played in between stays, but conditions get back the round that they lost."""

    type = "turns.back"
    caption = Text("Tour précédent", "Previous turn")
    role = "gm"
    returns = TurnBegun

    def decide(self, table: Table, dice: Dice) -> Decision:
        if not (lap := order_of(table).preceding(table.is_on_stage)):
            raise NO_EARLIER_TURN()
        reopened = self.up_to_one_standing(table, lap) or lap[:1]
        for turn in reopened[:-1]:
            yield from show_fall(table, turn.participant.id)
        for turn in reopened:
            yield from uncount_turn(table, turn)
        return (yield from _give(table, reopened[-1], reopened[:-1]))


class GiveTurn(Command):
    """Give the turn to any participant, even one who is down, within the same round."""

    type = "turns.give"
    caption = Text("Donner la main", "Give the turn")
    role = "gm"
    returns = TurnBegun

    participant: Overt[Id]

    def decide(self, table: Table, dice: Dice) -> Decision:
        who, now = participant_in(table, self.participant), current_turn(table)
        if not who.takes_turns(table.is_on_stage):
            raise OFFSTAGE(name=table.name(who.id))
        if now and now.participant.id != who.id:
            yield from _end(table, now, dice)
        turn = Turn(who, now.round if now else 1)
        return (yield from _give(table, turn) if turn == now else _begin(table, turn, dice))


class RemoveParticipant(Stepping):
    """Take a participant out of the turn order. If it had the turn, the next who is not down has it."""

    type = "turns.remove"
    caption = Text("Retirer de l’ordre du tour", "Take out of the turn order")
    role = "gm"

    participant: Overt[Id]

    def decide(self, table: Table, dice: Dice) -> Decision:
        was = current_turn(table)
        yield ParticipantRemoved.of(table, participant_in(table, self.participant))
        yield from self.hand_on(table, was, dice)
        return None


class TurnsEnded(TurnsEvent):
    text = Text("L’ordre du tour prend fin", "The turn order ends")

    def apply(self, order: TurnOrder) -> None:
        return None


class EndTurns(Command):
    """Put the turn order away. The end of its scene does so too."""

    type = "turns.end"
    caption = Text("Clore l’ordre du tour", "End the turn order")
    role = "gm"

    def decide(self, table: Table, dice: Dice) -> Decision:
        order_of(table)
        yield TurnsEnded(scene=table.scene_id)
        return None
