"""Drawing up a turn order: who is in it, with what value and in what place. `turns.py` steps through it."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Self

from greffier_domain import limits
from greffier_domain.core_state.turn_order import Participant, TurnOrder
from greffier_domain.dice import Dice
from greffier_domain.entry_parts import Place, Ranking
from greffier_domain.events import EventRecord, Roll, SceneEvent
from greffier_domain.kept_rolls import TurnNotationChosen
from greffier_domain.notation import Change, DiceNotation, Notation, read
from greffier_domain.notation.checking import Demand, Span
from greffier_domain.refusals import LIMIT_REACHED, ONE_OF, Refusal, Refused, malformed
from greffier_domain.rules import TWICE_IN_GROUP, Command, Decision, Events, Result
from greffier_domain.state import SceneState
from greffier_domain.support.keys import Key
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import Between, CharacterId, Context, Flag, Id, Json, Overt, Title

USUAL_NOTATION = "1d20"

NO_TURN_ORDER = Refusal("no_turn_order", Text("Aucun ordre du tour n’est établi.", "There is no turn order."))
NOT_IN_THE_ORDER = Refusal(
    "unknown_participant",
    Text("Ce participant ne figure pas, ou plus, dans l’ordre du tour.", "This participant is not in the turn order."),
    "missing",
)
ALREADY_IN_THE_ORDER = Refusal(
    "already_in_order", Text("{name} figure déjà dans l’ordre du tour.", "{name} is already in the turn order.")
)
NOTATION_MISFIT = malformed("notation_misfit", "pour {name}, {cause}", "for {name}, {cause}")


def order_of(table: Table) -> TurnOrder:
    if table.turns is None:
        raise NO_TURN_ORDER()
    return table.turns


def _is_in_play(table: Table, participant: Participant) -> bool:
    return participant.character is None or table.get(Key.character(participant.character)) is not None


def participant_in(table: Table, participant: str, field: str = "participant") -> Participant:
    found = order_of(table).find(participant)
    if found is None or not _is_in_play(table, found):
        raise NOT_IN_THE_ORDER().at(field)
    return found


def _require_room(table: Table, newcomers: Iterable[str]) -> None:
    there = {each.id for each in (table.turns or TurnOrder()).participants if _is_in_play(table, each)}
    if len(there.union(newcomers)) > limits.PARTICIPANTS:
        raise LIMIT_REACHED(limit=limits.PARTICIPANTS, what=Text("participants", "participants"))


class TurnsEvent(SceneEvent):
    def apply(self, order: TurnOrder) -> TurnOrder | None:
        raise NotImplementedError

    def evolve(self, state: SceneState) -> SceneState:
        return state.but(turns=self.apply(state.turns or TurnOrder()))


class ParticipantEvent(TurnsEvent):
    participant: Overt[Context[str]]
    character: Overt[CharacterId | None] = None
    name: Overt[str | None] = None

    @classmethod
    def of(cls, table: Table, who: Participant, **fields: object) -> Self:
        about = {"scene": table.scene_id, "participant": who.id, "character": who.character, "name": who.name}
        return cls.load(about | fields)


class TurnHeld(ParticipantEvent):
    rounds: Overt[int]
    """How many rounds further on, so that no event holds the count."""

    def apply(self, order: TurnOrder) -> TurnOrder:
        return order.but(holder=self.participant, round=order.round + self.rounds)


def _keeping_the_turn(table: Table) -> Events:
    """Record who has the turn, if they got it because its holder left. Otherwise a new order would move it."""
    if (order := table.turns) and (turn := order.current(table.is_on_stage)) and turn.participant.id != order.holder:
        yield TurnHeld.of(table, turn.participant, rounds=turn.round - order.round)


def _as_placed(seen: Json) -> list[Place]:
    return [Place(seen.get("character") or seen["name"], score=seen.get("value"))]


class _Placing(ParticipantEvent):
    shown_as = (Ranking(Text("Ordre du tour", "Turn order"), _as_placed),)

    value: int | None = None
    secret: Overt[bool | None] = None

    def apply(self, order: TurnOrder) -> TurnOrder:
        return order.placing(Participant(id=self.participant, name=self.name, value=self.value, secret=self.secret))


class ParticipantPlaced(_Placing):
    text = Text("Ordre du tour : [{character}][{name}][ à {value}]", "Turn order: [{character}][{name}][ at {value}]")


class ParticipantRolled(Roll, _Placing):
    test = Text("Ordre du tour[, {name}][ ({notation})]", "Turn order[, {name}][ ({notation})]")
    verdict = Text("[total {value}]", "[total {value}]")

    notation: str


def _place(table: Table, who: Participant, amount: Notation | None, dice: Dice) -> Events:
    secret = table.act.visibility != "public" or None
    value, faces = amount.roll_with_faces(dice, "turns") if amount else (None, ())
    if amount and faces:
        yield ParticipantRolled.of(table, who, value=value, secret=secret, notation=amount.formula, faces=faces)
    else:
        yield ParticipantPlaced.of(table, who, value=value, secret=secret)


def _amount(table: Table, text: int | str, character: str | None, field: str) -> Notation:
    try:
        return table.notation(text, character)
    except Refused as refused:
        if character is None:
            raise refused.at(field) from None
        cause = Text(refused.detail("fr"), refused.detail("en"))
        raise NOTATION_MISFIT(name=table.name(character), cause=cause).at(field) from None


class TurnsSorted(TurnsEvent):
    """It names nobody, since the name of an offstage character would make its entry blind."""

    lowest_first: Overt[bool | None] = None

    def apply(self, order: TurnOrder) -> TurnOrder:
        return (order if self.lowest_first is None else order.but(lowest_first=self.lowest_first)).sorted()


class RollTurns(Command):
    """Roll a value for each character, put them in the turn order and sort it. A public notation is remembered."""

    type = "turns.roll"
    caption = Text("Tirer l’ordre du tour", "Roll the turn order")
    role = "gm"

    characters: Overt[Annotated[tuple[CharacterId, ...], Between(1, limits.PARTICIPANTS)]]
    notation: DiceNotation | None = None
    lowest_first: Overt[Flag | None] = None
    _was_remembered: bool = False

    def as_decided(self, events: Sequence[EventRecord]) -> Self:
        """Before version 4 of the core a secret notation was remembered too, and later rolls may have used it."""
        chosen = self.notation and {"notation": read(self.notation).formula, "characters": list(self.characters)}
        again = self.but()
        again._was_remembered = any(each.type == TurnNotationChosen.__name__ and each.data == chosen for each in events)
        return again

    def decide(self, table: Table, dice: Dice) -> Decision:
        amounts = self._amounts(table)
        _require_room(table, self.characters)
        yield from _keeping_the_turn(table)
        for character, amount in amounts.items():
            yield from _place(table, Participant(id=character), amount, dice)
        yield TurnsSorted(scene=table.scene_id, lowest_first=self.lowest_first)
        if self.notation and (self._was_remembered or self.may_remember_notation(table)):
            yield TurnNotationChosen(notation=read(self.notation).formula, characters=self.characters)
        return None

    def may_remember_notation(self, table: Table) -> bool:
        """Only one that players saw. Any other may hold a secret bonus, which the next public roll would show."""
        return table.act.visibility == "public" and not all(table.character(each).hidden for each in self.characters)

    def _amounts(self, table: Table) -> dict[str, Notation]:
        text, together = self.notation or table.play.turn_notation or USUAL_NOTATION, Demand()
        amounts: dict[str, Notation] = {}
        for character in self.characters:
            name = table.name(character)
            if character in amounts:
                raise TWICE_IN_GROUP(name=name).at("characters")
            amounts[character] = amount = _amount(table, text, character, "notation")
            try:
                together = amount.after(together, {key: Span(number, number) for key, number in amount.numbers.items()})
            except Refused as refused:
                raise refused.at("notation") from None
        return amounts


class Placed(Result):
    participant: Overt[str]


class AddParticipant(Command):
    """Put a character in the turn order, or anything else under a `name`. `value` is a number or dice."""

    type = "turns.add"
    caption = Text("Ajouter à l’ordre du tour", "Add to the turn order")
    role = "gm"
    returns = Placed
    alternatives = frozenset({"character", "name"})

    character: Overt[CharacterId | None] = None
    name: Overt[Title | None] = None
    value: Change | None = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        if (self.character is None) == (self.name is None):
            raise ONE_OF(fields=sorted(self.alternatives))
        who = Participant(id=self.character or table.new_id("participant"), name=self.name)
        if self.character:
            name = table.name(self.character)
            if table.turns and table.turns.find(who.id):
                raise ALREADY_IN_THE_ORDER(name=name).at("character")
        _require_room(table, [who.id])
        amount = None if self.value is None else _amount(table, self.value, self.character, "value")
        yield from _keeping_the_turn(table)
        yield from _place(table, who, amount, dice)
        return Placed(participant=who.id)


class SetParticipant(Command):
    """Give a participant another value, as a number or dice. It keeps its place until the order is sorted."""

    type = "turns.set"
    caption = Text("Modifier une valeur de l’ordre du tour", "Set a value in the turn order")
    role = "gm"

    participant: Overt[Id]
    value: Change

    def decide(self, table: Table, dice: Dice) -> Decision:
        who = participant_in(table, self.participant)
        yield from _place(table, who, _amount(table, self.value, who.character, "value"), dice)
        return None


class Sorted(Result):
    text = Text("L’ordre du tour est trié", "The turn order is sorted")


class SortTurns(Command):
    """Sort the turn order by value, the highest first unless told otherwise. Ties keep their order."""

    type = "turns.sort"
    caption = Text("Trier l’ordre du tour", "Sort the turn order")
    role = "gm"
    returns = Sorted

    lowest_first: Overt[Flag | None] = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        order_of(table)
        yield from _keeping_the_turn(table)
        yield TurnsSorted(scene=table.scene_id, lowest_first=self.lowest_first)
        return Sorted()


class ParticipantMoved(ParticipantEvent):
    text = Text(
        "Ordre du tour : nouvelle place pour [{character}][{name}]", "Turn order: a new place for [{character}][{name}]"
    )

    before: Overt[Context[str | None]] = None

    def apply(self, order: TurnOrder) -> TurnOrder:
        return order.inserting(moved, self.before) if (moved := order.find(self.participant)) else order


class MoveParticipant(Command):
    """Put a participant just `before` another, or last. Whoever has the turn keeps it."""

    type = "turns.move"
    caption = Text("Déplacer dans l’ordre du tour", "Move in the turn order")
    role = "gm"

    participant: Overt[Id]
    before: Overt[Id | None] = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        who = participant_in(table, self.participant)
        if self.before == who.id:
            raise TWICE_IN_GROUP(name=who.name or table.name(who.id)).at("before")
        if self.before:
            participant_in(table, self.before, "before")
        yield from _keeping_the_turn(table)
        yield ParticipantMoved.of(table, who, before=self.before)
        return None


class ParticipantRemoved(ParticipantEvent):
    text = Text("Ordre du tour : retrait de « [{character}][{name}] »", "Turn order: [{character}][{name}] taken out")

    def apply(self, order: TurnOrder) -> TurnOrder | None:
        return order.without(self.participant)
