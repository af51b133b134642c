"""What each aggregate holds, and the base types that a game extends to hold its own."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, SerializeAsAny, ValidationInfo, model_validator

from greffier_domain.core_state.approval import Approval
from greffier_domain.core_state.conditions import Condition
from greffier_domain.core_state.devices import Device
from greffier_domain.core_state.extras import Clock, Extra, SavedRoll
from greffier_domain.core_state.options import CampaignOptions as CampaignOptions
from greffier_domain.core_state.personal import Loan, PrivateNotes
from greffier_domain.core_state.tables import RandomTable
from greffier_domain.core_state.turn_order import TurnOrder
from greffier_domain.items import NO_ROOM, Item, free_name
from greffier_domain.support.keys import PLAY as PLAY
from greffier_domain.support.keys import REGISTER as REGISTER
from greffier_domain.support.keys import Key, as_key
from greffier_domain.support.merge import Json
from greffier_domain.support.ownership import GameFinder, stored_game
from greffier_domain.support.ownership import system_of as system_of
from greffier_domain.values import LIST_ITEMS, CharacterId, Overt, Prose, Value

Role = Literal["gm", "moderator", "player", "spectator"]
STAFF = ("gm", "moderator")
Visibility = Literal["public", "private", "blind"]

INTERLUDE = "interlude"
"""The id of the scene that play falls back on while no titled scene is open."""


def most_hidden(*visibilities: Visibility) -> Visibility:
    return max(visibilities, key=("public", "private", "blind").index)


class Sight(Value):
    """Who may see something. Staff always may. What is private is also for `audience`, and those it was sent `to`."""

    visibility: Visibility = "public"
    audience: str | None = None
    to: tuple[str, ...] | None = None

    def admits(self, member: str) -> bool:
        """For a member who is not staff."""
        return self.visibility == "public" or member == self.audience or member in (self.to or ())


PUBLIC = Sight()


class Caution(Value):
    """A warning about a sheet, or something left unfinished. `code` is the key of its template in the game's words."""

    code: str
    values: Json = {}
    system: str = ""
    about: str | None = None


class Sheet(Value):
    """A character's values in one game. Whoever may see the character sees all of it."""

    start_full: ClassVar[Mapping[str, str]] = {}
    """Fields that default to another's value, such as {"pv": "pv_max"}."""

    derived: ClassVar[Mapping[str, str]] = {}
    """Fields that the sheet works out from another, and that an edit therefore cannot set."""

    also_written: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """What else a roster may call a field, such as {"pf": ("Points de Force",)}, or the unit of an item's number."""

    mistakes: ClassVar[frozenset[str]] = frozenset()
    """The codes of its cautions that are not about a hero's budgets. The GM's own characters get these alone."""

    item_lists: ClassVar[tuple[str, ...]] = ()
    """The fields, each a `NamedItems`, whose items may be given to another character."""

    notes: Prose = ""

    @model_validator(mode="before")
    @classmethod
    def _fill(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        for field, source in cls.start_full.items():
            if data.get(field) is None and source in data:
                data = {**data, field: data[source]}
        return data

    @property
    def is_down(self) -> bool:
        """Whether the character is out of the fight. The turn order passes over it."""
        return False

    @property
    def is_shared(self) -> bool:
        """Whether every player may act for it and change it, as with a crew or a ship."""
        return False

    def check(self) -> None:
        """Refuse a sheet that the rules cannot work with. Runs on creation and on edits."""

    def cautions(self, options: Any) -> Iterator[Caution]:
        """Broken creation budgets, which are accepted all the same."""
        return iter(())

    def amounts(self, options: Any) -> Iterator[tuple[str, int | str]]:
        """The notations that will be rolled with its numbers, by name. One that could not be gets a warning."""
        return iter(())

    def numbers_for_notation(self) -> Json:
        """What a notation's `@name` reads: its fields, to which a game may add what it works out from them."""
        return self.dump()

    def fitted_to_table(self, table: Any, before: Self | None) -> Self:
        """A new or edited sheet as it is to be stored, for a game whose sheets follow its state. It may refuse."""
        return self

    def rolled(self, table: Any, character: str, dice: Any) -> tuple[Self, Sequence[Any]] | None:
        """For a new sheet that fits: itself fitted with what is rolled at creation, and the rolls. It never refuses."""
        return None

    def completed(self, patch: Json, options: Any) -> Json:
        """An edit, with whatever it implies for other fields."""
        return patch

    def items_to_give(self, table: Any) -> Iterator[Item]:
        """A sheet that keeps its items otherwise than in `item_lists` overrides this and the next three."""
        for field in self.item_lists:
            for data in (each.dump() for each in getattr(self, field)):
                yield Item(list=field, name=data.pop("name"), data=data)

    def as_received(self, table: Any, item: Item) -> Item:
        """An item as this sheet would hold it, numbered if its name is taken. It refuses one that it cannot take."""
        if len(getattr(self, item.list)) >= LIST_ITEMS:
            raise NO_ROOM(name=item.name)
        taken = (each.name for field in self.item_lists for each in getattr(self, field))
        return item.but(name=free_name(item.name, taken))

    def with_item(self, item: Item) -> Self:
        """Like an event's `apply`, this and the next check nothing."""
        data = self.dump()
        return self.load(data | {item.list: [*data[item.list], {"name": item.name, **item.data}]})

    def without_item(self, item: Item) -> Self:
        return self.but(**{item.list: tuple(each for each in getattr(self, item.list) if each.name != item.name)})

    def worked_out_again(self, table: Any, character: str, before: Self) -> Iterator[Any]:
        """Once an item has come or gone: the events that bring up to date whatever depends on it."""
        return iter(())

    def fields_unlike(self, other: "Sheet") -> tuple[str, ...]:
        """The fields that differ, apart from the notes, which no rule reads."""
        return tuple(name for name, value in self if name != "notes" and value != getattr(other, name))


class Memory(Value):
    """What a game remembers about a character, such as the latest roll. Nobody is ever shown it."""

    @classmethod
    def blank(cls) -> Self | None:
        """What a new character starts with."""
        return cls()


class Options(Value):
    """A game's rulings for one campaign. Every field has a default."""

    def check(self) -> None:
        """Refuse options that contradict one another."""


class Shared(Value):
    """A game's state for the whole campaign, in everyone's sight."""

    is_impersonal: ClassVar[bool] = False
    """It names no character and keeps nothing from players, so it is not searched for secrets."""

    @classmethod
    def initial(cls, options: Any) -> Self:
        return cls()

    def check_under(self, options: Any) -> None:
        """Refuse a GM's edit that the options do not allow."""

    def random_tables(self) -> Mapping[str, str]:
        """By name, the texts of the tables that come with the rules. They must have passed `check_tables`."""
        return {}

    def condition_names(self) -> Sequence[str]:
        """Those of the conditions that the rules read."""
        return ()


class Staged(Value):
    """A game's state for one scene, in everyone's sight. Every field has a default."""

    def as_shown(self, shared: Any) -> Self:
        """What the table sees of the scene, which may add what lasts from one scene to the next."""
        return self


def _by_system(part: str) -> BeforeValidator:
    def load(value: Any, info: ValidationInfo) -> Any:
        if not isinstance(value, dict):
            return value
        return getattr(stored_game(info.data["system"], info.context), part).load(value, info.context)

    return BeforeValidator(load)


def _per_system(part: str) -> BeforeValidator:
    def load(values: Mapping[str, Any], info: ValidationInfo) -> Json:
        return {
            key: value
            if isinstance(value, Value)
            else getattr(stored_game(key, info.context), part).load(value, info.context)
            for key, value in values.items()
        }

    return BeforeValidator(load)


AnySheet = Annotated[SerializeAsAny[Sheet], _by_system("sheet")]
AnyShared = Annotated[SerializeAsAny[Shared], _by_system("shared")]
Rulings = Annotated[dict[str, SerializeAsAny[Options]], _per_system("options")]


class State(Value):
    @property
    def live(self) -> bool:
        """Whether this is still part of the table. What has ended is kept in its stream only."""
        return True


class CharacterState(State):
    name: str
    system: str
    sheet: AnySheet
    memory: Annotated[SerializeAsAny[Memory] | None, _by_system("memory")] = None
    owner: str | None = None
    hidden: bool = False
    offered: bool = False
    retired: bool = False
    offstage: bool | None = None
    """Players do not know that it exists."""
    alias: str | None = None
    extras: tuple[Extra, ...] | None = None
    saved_rolls: tuple[SavedRoll, ...] | None = None
    review: Approval | None = None
    conditions: tuple[Condition, ...] | None = None
    shown_down: bool | None = None
    """While it is hidden: the last that players were told is that it is down."""
    private_notes: PrivateNotes | None = None
    loan: Loan | None = None
    """While there is one, `owner` is the borrower."""

    @property
    def keeper(self) -> str | None:
        """The member whose character it is, even while another borrows it."""
        return self.loan.back_to if self.loan else self.owner

    @property
    def live(self) -> bool:
        return not self.retired

    @property
    def is_shared(self) -> bool:
        return self.sheet.is_shared and not self.hidden

    @property
    def known_as(self) -> str:
        """The name that players get."""
        return self.alias if self.alias and self.hidden else self.name

    @property
    def is_known_down(self) -> bool:
        """As far as players know."""
        return bool(self.shown_down) if self.hidden else self.sheet.is_down


class SceneState(State):
    title: str = ""
    ended: bool = False
    systems: Annotated[dict[str, SerializeAsAny[Staged]], _per_system("scene")] = {}
    turns: TurnOrder | None = None

    @property
    def live(self) -> bool:
        return not self.ended


class DuelState(State):
    """What every game's duel has. `turn` is the character who must move next."""

    system: Overt[str]
    characters: Overt[tuple[CharacterId, ...]]
    status: Overt[Literal["challenged", "open", "ended"]]
    turn: Overt[CharacterId | None] = None
    expects: Overt[str | None] = None
    winner: Overt[CharacterId | None] = None

    @property
    def live(self) -> bool:
        return self.status != "ended"

    @property
    def awaited(self) -> object:
        """What it waits for. The wait, and so the deadline, starts again whenever this changes."""
        return self.status, self.turn, self.expects

    @property
    def was_fought(self) -> bool:
        """For one that has ended: False if it never got past the challenge."""
        return True


class Session(Value):
    id: str
    title: str


class Reply(Value):
    """One character's answer to a group roll, kept until the last one comes."""

    result: Json
    visibility: Visibility


class Request(Value):
    by: str
    type: str
    args: Json
    note: str | None = None
    visibility: Visibility
    to: tuple[str, ...] | None = None
    characters: tuple[str, ...]
    replies: dict[str, Reply] = {}
    members: tuple[str, ...] | None = None
    """If everyone was asked: those who have yet to answer."""
    answered: tuple[str, ...] | None = None

    @property
    def waiting(self) -> list[str]:
        return [character for character in self.characters if character not in self.replies]


class PlayState(State):
    """The part of a campaign that undo reaches."""

    session: Session | None = None
    scene: str = INTERLUDE
    requests: dict[str, Request] = {}
    systems: Annotated[dict[str, SerializeAsAny[Shared]], _per_system("shared")] = {}
    turn_notation: str | None = None
    """What the turn order was last rolled with. It outlasts the scene."""
    extras: tuple[Clock, ...] | None = None
    tables: tuple[RandomTable, ...] | None = None


class Member(Value):
    name: str
    role: Role
    sponsor: str | None = None
    """For a bot: the member whose rights it has."""


class Contest(Value):
    entry: int
    member: str
    reason: str
    visibility: Visibility


class Mask(Value):
    """The words of a masked entry."""

    everywhere: tuple[str, ...] = ()
    there_only: tuple[str, ...] = ()
    """Those that mean something else in other places, such as a verdict or someone's name."""


class Register(State):
    """The part of a campaign that is outside undo: who is there, the options, and open contests."""

    name: str
    options: CampaignOptions
    rulings: Rulings
    members: dict[str, Member] = {}
    contests: dict[str, Contest] = {}
    invites: int = 0
    """How many times the invites were renewed."""
    masks: dict[str, Mask] = {}
    """By seq."""
    devices: dict[str, tuple[Device, ...]] | None = None
    """By member, the oldest first."""
    relinked: tuple[str, ...] | None = None
    """The members whose link is no longer the one that they got by joining."""

    def devices_of(self, member: str) -> tuple[Device, ...]:
        return self.devices.get(member, ()) if self.devices else ()

    def device(self, member: str, key: str) -> Device | None:
        return next((device for device in self.devices_of(member) if device.key == key), None)

    @property
    def gms(self) -> list[str]:
        """The GMs who are people, not bots."""
        return sorted(key for key, member in self.members.items() if member.role == "gm" and not member.sponsor)

    def unmasked(self, entry: int) -> Self:
        return self.but(masks={seq: mask for seq, mask in self.masks.items() if seq != str(entry)})

    def is_player(self, member: str | None) -> bool:
        return member in self.members and self.members[member].role == "player"

    def is_staff(self, member: str) -> bool:
        """Whether the member is a GM or a moderator. Both have the same rights over play and secrets."""
        return member in self.members and self.members[member].role in STAFF

    def is_gm(self, member: str) -> bool:
        """False for a moderator. Only GMs control access, options, erasure and the whole campaign file."""
        return member in self.members and self.members[member].role == "gm"


_STATES: dict[str, type[State]] = {
    REGISTER: Register,
    PLAY: PlayState,
    "character": CharacterState,
    "scene": SceneState,
}


States = Mapping[Key, State]
Changes = Mapping[Key, State | None]


def load_state(key: str, data: Json, games: GameFinder | None = None) -> State:
    kind = as_key(key).kind
    state: State = (stored_game(data["system"], games).duel if kind == "duel" else _STATES[kind]).load(data, games)
    return state
