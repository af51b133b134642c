"""Events: facts about one aggregate. Applying one checks nothing and rolls nothing.

A game subclasses the kind that matches what changes, and overrides `apply`. An event records the change that
really happened, never a running total, and names the roll or the turn that it answers.
"""

from collections.abc import Sequence
from typing import Any, ClassVar, Generic, Protocol, TypeVar, cast

from greffier_domain.entry_parts import JudgedDie, Part
from greffier_domain.state import (
    PLAY,
    CharacterState,
    DuelState,
    PlayState,
    SceneState,
    Shared,
    Sheet,
    Staged,
    State,
    system_of,
)
from greffier_domain.support.keys import Key
from greffier_domain.support.ownership import game_of
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, Context, DuelId, Json, Overt, Value

SheetT = TypeVar("SheetT", bound=Sheet)
SharedT = TypeVar("SharedT", bound=Shared)
StagedT = TypeVar("StagedT", bound=Staged)
DuelT = TypeVar("DuelT", bound=DuelState)


class Event(Value):
    text: ClassVar[Text | None] = None
    """How the log tells it, filled from the event's fields. None for bookkeeping."""

    shown_as: ClassVar[Sequence[Part] | None] = None
    """What a screen shows in place of `text`. If it has a `Delta` and none gives a row, `text` is shown after all."""

    moment: ClassVar[Text | None] = None
    """A few words that mark its entry as a high point of the evening, unless they come out empty."""

    facing: ClassVar[str | None] = None
    """The field that names whom a roll is made against. On an event that is no roll, it is for the next roll."""

    sealed: ClassVar[frozenset[str]] = frozenset()
    """Fields that are for the journal alone, and reach no viewer."""

    @property
    def on(self) -> Key:
        """The key of the state that it changes."""
        raise NotImplementedError

    @property
    def lives(self) -> bool | None:
        """True if it brings its aggregate to the table, False if it takes it away."""
        return None

    def evolve(self, state: Any) -> State | None:
        raise NotImplementedError


class EventRecord(Value):
    """An event in its stored form."""

    type: str
    system: str | None = None
    on: Key
    data: Json

    @classmethod
    def of(cls, event: Event) -> "EventRecord":
        kind = event.__class__
        return cls(type=kind.__name__, system=system_of(kind) or None, on=event.on, data=event.dump())


class CharacterEvent(Event):
    character: CharacterId

    @property
    def on(self) -> Key:
        return Key.character(self.character)


class CharacterRetired(CharacterEvent):
    text = Text("{character} quitte la partie", "{character} leaves play")

    @property
    def lives(self) -> bool:
        return False

    def evolve(self, state: CharacterState) -> CharacterState:
        return state.but(retired=True)


class Renaming(Protocol):
    """New names for some of a sheet's values. Their histories go on under them."""

    def applied(self, sheet: Any) -> Any: ...

    def former_path(self, path: str) -> str: ...


class SheetEvent(CharacterEvent, Generic[SheetT]):
    def apply(self, sheet: SheetT) -> SheetT:
        return sheet

    def renaming(self) -> Renaming | None:
        return None

    def remember(self, memory: Any) -> Any:
        """The character's next `Memory`. It is not called for a character of another game."""
        return memory

    def evolve(self, state: CharacterState) -> CharacterState:
        sheet, memory = self.apply(cast(SheetT, state.sheet)), state.memory
        if state.system == system_of(self.__class__):
            memory = self.remember(memory)
        return state if sheet is state.sheet and memory is state.memory else state.but(sheet=sheet, memory=memory)


class Roll(Event):
    """An event that the log shows as a roll: who, what test, the dice, the threshold and the verdict.

    Fields named `success` and `critical`, where the event has them, colour the verdict. A critical is a moment.
    """

    test: ClassVar[Text]
    against: ClassVar[Text | None] = None
    verdict: ClassVar[Text]

    is_an_amount: ClassVar[bool] = False
    """It only gives the amount of the next event, and is told as that event's character's."""

    faces: Overt[tuple[int, ...]]

    @classmethod
    def judge_dice(cls, seen: Json) -> Sequence[JudgedDie] | None:
        """One for each face, from the fields that the reader gets. With None, the dice count toward a total."""
        return None

    @classmethod
    def worded(cls, seen: Json) -> Json:
        """The fields that the reader gets, and any words that its texts need and that are made from those."""
        return seen


class SheetRoll(Roll, SheetEvent[SheetT], Generic[SheetT]):
    """A roll made by a character."""


class PlayEvent(Event):
    @property
    def on(self) -> Key:
        return PLAY

    def evolve(self, state: PlayState) -> PlayState:
        return state


class SharedEvent(PlayEvent, Generic[SharedT]):
    def apply(self, shared: SharedT) -> SharedT:
        return shared

    def evolve(self, state: PlayState) -> PlayState:
        key = game_of(self.__class__).key
        return state.but(systems={**state.systems, key: self.apply(cast(SharedT, state.systems[key]))})


class SceneEvent(Event):
    scene: Overt[Context[str]]

    @property
    def on(self) -> Key:
        return Key.scene(self.scene)


class StagedEvent(SceneEvent, Generic[StagedT]):
    def apply(self, staged: StagedT) -> StagedT:
        return staged

    def evolve(self, state: SceneState) -> SceneState:
        game = game_of(self.__class__)
        key, blank = game.key, game.scene()
        staged = self.apply(cast(StagedT, state.systems.get(key, blank)))
        others = {other: value for other, value in state.systems.items() if other != key}
        return state.but(systems=others if staged == blank else {**others, key: staged})


class _OnDuel(Event):
    duel: DuelId

    @property
    def on(self) -> Key:
        return Key.duel(self.duel)


class DuelOpening(_OnDuel, Generic[DuelT]):
    """A duel's first event."""

    @property
    def lives(self) -> bool:
        return True

    def open(self) -> DuelT:
        raise NotImplementedError

    def evolve(self, state: None) -> DuelT:
        return self.open()


class DuelEvent(_OnDuel, Generic[DuelT]):
    def apply(self, duel: DuelT) -> DuelT:
        return duel

    def evolve(self, state: DuelT) -> DuelT:
        return self.apply(state)


class DuelEnding(DuelEvent[DuelT], Generic[DuelT]):
    """A duel's last event, and the only one that may set its status to "ended"."""

    winner: Overt[CharacterId | None] = None

    @property
    def lives(self) -> bool:
        return False

    def evolve(self, state: DuelT) -> DuelT:
        return self.apply(state).but(status="ended", winner=self.winner, turn=None, expects=None)
