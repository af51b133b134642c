"""The records by which one entry amends others."""

from typing import Annotated, ClassVar, Literal

from pydantic import BeforeValidator, ConfigDict, Field, SerializeAsAny, ValidationInfo

from greffier_domain.dice import Die
from greffier_domain.events import Event, EventRecord
from greffier_domain.games import Games
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.upcasts import upcast_records
from greffier_domain.keys import Key
from greffier_domain.refusals import Refusal
from greffier_domain.state import REGISTER, Register, Sight, State, load_state
from greffier_domain.support.merge import Json
from greffier_domain.text import Text
from greffier_domain.values import Overt, Value

DEPENDANTS = Refusal(
    "dependants",
    Text(
        "Confirmez dans « drop » la liste exacte des entrées qui tombent avec celle-ci.[ Ce sont : {drop}.]",
        "Confirm in “drop” the exact list of entries that go with this one.[ They are: {drop}.]",
    ),
)


class Step(Value):
    """A command decided at one place in history. A correction puts a new step in an old place."""

    place: int
    member: str
    origin: str
    type: str
    args: Json
    sight: Sight
    rule: str
    rules_version: int
    dice: tuple[Die, ...]
    events: tuple[EventRecord, ...]
    result: Json

    def loaded_events(self, games: Games) -> tuple[Event, ...]:
        return tuple([games.event(record) for record in upcast_records(self.events, self.result)])

    @classmethod
    def of(cls, entry: Entry) -> "Step":
        return cls(
            place=entry.seq,
            member=entry.member,
            origin=f"{entry.author}/{entry.command.id}",
            type=entry.command.type,
            args=entry.command.args,
            sight=entry.sight,
            rule=entry.rule,
            rules_version=entry.rules_version,
            dice=entry.dice,
            events=entry.events,
            result=entry.result,
        )


class Standing(Value):
    """What fills an entry's place. Both numbers start as its own seq, and are 0 once the place is empty."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    shown: Annotated[int, Field(alias="face")]
    """The entry that the log shows as standing there: itself, or its correction."""
    stored_in: Annotated[int, Field(alias="holder")]
    """The entry that stores the step in force: the one shown, or a later correction that carried it over."""


class Revision(Value):
    seq: int
    before: Standing
    after: Standing
    sight: Sight


class RegisterEvent(Event):
    @property
    def on(self) -> Key:
        return REGISTER

    def evolve(self, state: Register) -> Register:
        return state


class Amended(RegisterEvent):
    """The first event of an undo, a correction or a reroll. It settles the contests of what it strikes out."""

    kind: ClassVar[Literal["undo", "correct", "reroll"]]
    sealed = frozenset({"revisions", "steps"})

    entry: Overt[int]
    reason: Overt[str]
    revisions: tuple[Revision, ...]
    steps: tuple[Step, ...] = ()
    """The new outcome first, then the later steps that were carried over."""
    newer_rules: Overt[bool | None] = None
    """True if the new outcome follows rules that have changed since its target was played."""

    def evolve(self, state: Register) -> Register:
        struck = {revision.seq for revision in self.revisions if revision.after.shown != revision.seq}
        still_open = {key: contest for key, contest in state.contests.items() if contest.entry not in struck}
        return state if len(still_open) == len(state.contests) else state.but(contests=still_open)


class EntryRevealed(RegisterEvent):
    text = Text("{author} révèle l’entrée n° {entry}", "{author} reveals entry {entry}")

    entry: Overt[int]


class EntryMasked(RegisterEvent):
    text = Text(
        "{author} masque le texte de l’entrée n° {entry} ({reason})",
        "{author} masks the text of entry {entry} ({reason})",
    )
    sealed = frozenset({"words"})

    entry: Overt[int]
    reason: Overt[str]
    words: tuple[str, ...]

    def evolve(self, state: Register) -> Register:
        return state.but(masks={**state.masks, str(self.entry): self.words})


class EntryUnmasked(RegisterEvent):
    text = Text("{author} rétablit le texte de l’entrée n° {entry}", "{author} shows the text of entry {entry} again")

    entry: Overt[int]

    def evolve(self, state: Register) -> Register:
        return state.but(masks={seq: words for seq, words in state.masks.items() if seq != str(self.entry)})


def _load_state(state: object, info: ValidationInfo) -> object:
    return load_state(info.data["key"], state, info.context) if isinstance(state, dict) else state


class Restored(Event):
    """The compensating event: one aggregate takes the state that the standing entries give it."""

    sealed = frozenset({"state"})

    key: Key
    state: Annotated[SerializeAsAny[State] | None, BeforeValidator(_load_state)] = None

    @property
    def on(self) -> Key:
        return self.key

    @property
    def lives(self) -> bool:
        return self.state is not None and self.state.live

    def evolve(self, state: State | None) -> State | None:
        return self.state


def amendment_of(entry: Entry) -> Amended | None:
    first = entry.loaded_events[0] if entry.events and entry.events[0].on == REGISTER else None
    return first if isinstance(first, Amended) else None
