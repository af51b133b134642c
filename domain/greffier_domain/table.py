"""What a command sees while it decides."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar, cast

from greffier_domain.core_state.extras import Extra, numbers_of
from greffier_domain.core_state.turn_order import TurnOrder
from greffier_domain.events import DuelT, Event, SharedT, SheetT, StagedT
from greffier_domain.notation import Notation, read
from greffier_domain.notation.sheets import numbers_in
from greffier_domain.refusals import GM_ONLY, NOT_FOR_MODERATORS, NOT_YOURS, Refusal
from greffier_domain.state import (
    PLAY,
    REGISTER,
    CharacterState,
    Memory,
    Options,
    PlayState,
    Register,
    SceneState,
    Sheet,
    Sight,
    State,
    States,
    Visibility,
)
from greffier_domain.support.keys import Key, as_key
from greffier_domain.support.names import nearest
from greffier_domain.support.ownership import GameFinder, game_of
from greffier_domain.support.pacing import give_way, paced
from greffier_domain.text import Text

AmountT = TypeVar("AmountT", bound=int | str)
MemoryT = TypeVar("MemoryT", bound=Memory)
OptionsT = TypeVar("OptionsT", bound=Options)
StateT = TypeVar("StateT", bound=State)

CORE_VERSION = 8
ID = re.compile(r"[0-9a-f]{16}")
"""What `Table.new_id` gives."""

UNKNOWN_CHARACTER = Refusal(
    "unknown_character",
    Text(
        "[{typed:!}Ce personnage n’est pas en jeu.][Aucun personnage n’a l’identifiant « {typed} ».]"
        "[ Vouliez-vous dire {name} ({near}) ?]",
        "[{typed:!}This character is not in play.][No character has the id “{typed}”.][ Did you mean {name} ({near})?]",
    ),
    "missing",
)
OTHER_GAME = Refusal(
    "other_game", Text("{name} n’est pas un personnage du jeu « {game} ».", "{name} is not a character of {game}.")
)
DUEL_NOT_OPEN = Refusal(
    "duel_not_open",
    Text("Ce duel est terminé ou n’existe pas.", "This duel is over or unknown."),
)


class Act(NamedTuple):
    """Who is acting. `origin` is the author's id and the command's, from which new ids derive."""

    campaign: str
    member: str
    origin: str
    visibility: Visibility
    to: tuple[str, ...] = ()
    core_version: int = CORE_VERSION
    """Lower when an older entry is decided again, as the core did at the time: see `format1/`."""

    @property
    def author(self) -> str:
        """The member itself, or its bot."""
        return self.origin.partition("/")[0]


class Past(Protocol):
    """The journal so far. Only the core's commands read its entries, through `history_of`."""

    @property
    def games(self) -> GameFinder: ...


class Table:
    """A read-only view of the campaign, in which the events yielded so far have already happened."""

    recorded: Sequence[Any] = ()
    """The records of the command's events, when an amendment has it decided again."""

    def __init__(self, states: States, act: Act, history: Past) -> None:
        self._states = states
        self.act = act
        self.history = history
        self.changes: dict[Key, State | None] = {}
        self.hidden_read: set[str] = set()
        self.ids_made: set[str] = set()

    @property
    def member(self) -> str:
        return self.act.member

    @property
    def by_staff(self) -> bool:
        return self.register.is_staff(self.member)

    def require_gm(self, what: str) -> None:
        if not self.register.is_gm(self.member):
            raise (NOT_FOR_MODERATORS if self.by_staff else GM_ONLY)(what=what)

    @property
    def blind(self) -> bool:
        """Whether players will not see this entry, whoever they are. See also `secret`."""
        return self.act.visibility == "blind"

    @property
    def secret(self) -> Sight | None:
        """Who sees this entry, unless everyone does. Remember it with any dice that a later command may use."""
        act = self.act
        if act.visibility == "public" or act.core_version < 4:
            return None
        return Sight(visibility=act.visibility, audience=None if self.blind else act.member, to=act.to or None)

    def is_kept_from_player(self, character: str, secret: Sight | None) -> bool:
        """Whether that secret is blind, or leaves out whoever now plays the character."""
        if secret is None or secret.visibility == "blind":
            return secret is not None
        owner = self.character(character).owner
        return owner is not None and self.register.is_player(owner) and not secret.admits(owner)

    def new_id(self, label: str) -> str:
        """An id that is the same whenever this command is decided again."""
        made = hashlib.sha256(f"{self.act.campaign}\n{self.act.origin}\n{label}".encode()).hexdigest()[:16]
        self.ids_made.add(made)
        return made

    @property
    def register(self) -> Register:
        return cast(Register, self.changes.get(REGISTER) or self._states[REGISTER])

    @property
    def play(self) -> PlayState:
        return cast(PlayState, self.changes.get(PLAY) or self._states[PLAY])

    @property
    def session_id(self) -> str | None:
        return self.play.session.id if self.play.session else None

    @property
    def scene_id(self) -> str:
        return self.play.scene

    @property
    def turns(self) -> TurnOrder | None:
        """For the core: the scene's turn order."""
        return cast(SceneState, self.get(Key.scene(self.scene_id))).turns

    @property
    def turn(self) -> tuple[str, int] | None:
        """The character that has the turn in the scene's turn order, and the round."""
        turn = self.turns and self.turns.current(self.is_on_stage)
        return (turn.participant.character, turn.round) if turn and turn.participant.character else None

    def in_the_order(self) -> list[str]:
        """The characters in the scene's turn order."""
        return [each.character for each in self.turns.participants if each.character] if self.turns else []

    def options(self, kind: type[OptionsT]) -> OptionsT:
        return cast(OptionsT, self.register.rulings[game_of(kind).key])

    def shared(self, kind: type[SharedT]) -> SharedT:
        return cast(SharedT, self.play.systems[game_of(kind).key])

    def scene(self, kind: type[StagedT]) -> StagedT:
        scene = cast(SceneState, self.get(Key.scene(self.scene_id)))
        return cast(StagedT, scene.systems.get(game_of(kind).key) or kind())

    def duel(self, duel: str, kind: type[DuelT]) -> DuelT:
        state = self.get(Key.duel(duel))
        if not isinstance(state, kind) or any(self._is_offstage(self.get(Key.character(c))) for c in state.characters):
            raise DUEL_NOT_OPEN(id=duel)
        return state

    def all(self, kind: type[StateT]) -> Iterator[tuple[str, StateT]]:
        """Every live character or duel with its id, in the order of the ids. Not for a game's main loop."""
        for key in paced(sorted({*self._states, *self.changes})):
            if isinstance(state := self.get(key), kind) and not self._is_offstage(state):
                yield key.id, state

    def duels_of(self, character: str, kind: type[DuelT]) -> Iterator[DuelT]:
        """Its open duels and challenges."""
        give_way()
        for state in {**self._states, **self.changes}.values():
            if isinstance(state, kind) and state.live and character in state.characters:
                yield state

    def count(self, kind: str) -> int:
        """How many of "character" or "duel" were live before this command."""
        return sum(key.startswith(kind) for key in self._states)

    def character(self, character: str) -> CharacterState:
        """For the name, owner and game. Read the sheet with `sheet`, which keeps hidden sheets out of errors."""
        state = self.find_character(character)
        if state is None:
            ids = {self._name(found): key for key, found in self.all(CharacterState)}
            name = nearest(character, ids)
            typed = None if ID.fullmatch(character) else character
            raise UNKNOWN_CHARACTER(id=character, typed=typed, name=name, near=ids.get(name or ""))
        return state

    def find_character(self, character: str) -> CharacterState | None:
        """None for one that has left play, or that is offstage and the sender is not staff."""
        state = self.get(Key.character(character))
        return None if self._is_offstage(state) else cast(CharacterState | None, state)

    def is_offstage(self, character: str) -> bool:
        """False for one that has left play."""
        state = self.get(Key.character(character))
        return isinstance(state, CharacterState) and bool(state.offstage)

    def is_on_stage(self, character: str) -> bool:
        state = self.get(Key.character(character))
        return isinstance(state, CharacterState) and not state.offstage

    def name(self, character: str) -> str:
        """For a refusal: the name that the sender knows it by."""
        return self._name(self.character(character))

    def _name(self, state: CharacterState) -> str:
        return state.name if not state.alias or self.by_staff else state.known_as

    def _is_offstage(self, state: State | None) -> bool:
        return isinstance(state, CharacterState) and bool(state.offstage) and not self.by_staff

    def sheet(self, character: str, kind: type[SheetT]) -> SheetT:
        state = self.character(character)
        if not isinstance(state.sheet, kind):
            raise OTHER_GAME(name=self._name(state), game=game_of(kind).title)
        if state.hidden or state.offstage:
            self.hidden_read.add(character)
        return state.sheet

    def memory(self, character: str, kind: type[MemoryT]) -> MemoryT:
        self.sheet(character, game_of(kind).sheet)
        return cast(MemoryT, self.character(character).memory)

    def extras(self, character: str) -> tuple[Extra, ...]:
        """Its extra gauges and counters, which are as secret as its sheet."""
        self.sheet(character, Sheet)
        return self.character(character).extras or ()

    def numbers(self, character: str) -> dict[str, int]:
        """Those that a notation may name, as in `@physique`. The game's own come before the extras."""
        return numbers_of(self.extras(character)) | numbers_in(self.sheet(character, Sheet).numbers_for_notation())

    def notation(self, text: str | int, character: str | None) -> Notation:
        """Ready to roll, with the numbers that it names taken from that character's sheet."""
        found = read(text)
        return found.given(self.numbers(character) if character else None) if found.references else found

    def filled(self, amount: AmountT, character: str) -> AmountT | str:
        """An amount to roll later, with the character's present numbers written into it."""
        return self.notation(amount, character).filled() if read(amount).references else amount

    def controls(self, character: str) -> bool:
        found = self.character(character)
        return found.owner == self.member or self.by_staff or (found.is_shared and self.register.is_player(self.member))

    def has_player(self, character: str) -> bool:
        """Whether a player owns it, and not staff or nobody."""
        return self.register.is_player(self.character(character).owner)

    def require_control(self, character: str) -> None:
        if not self.controls(character):
            raise NOT_YOURS(name=self.name(character))

    def get(self, key: Key) -> State | None:
        state = self.changes[key] if key in self.changes else self._states.get(key)
        return state if state is not None and state.live else None

    def before(self, key: Key) -> State | None:
        """For the core: a state as the command found it."""
        return self._states.get(key)

    def as_found(self) -> "Table":
        """For the core: the table before any of the command's events."""
        return Table(self._states, self.act, self.history)

    def states(self) -> dict[Key, State]:
        states = {**self._states, **self.changes}
        for key in (key for key, state in self.changes.items() if state is None):
            del states[key]
        return cast(dict[Key, State], states)

    def record(self, event: Event) -> None:
        """For `rules.run`. Commands yield their events instead."""
        give_way()
        key = as_key(event.on)
        self.changes[key] = event.evolve(self.changes[key] if key in self.changes else self._states.get(key))
