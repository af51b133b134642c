"""An entry of the journal, as it is stored, hashed and exported."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, PlainValidator, WithJsonSchema

from greffier_domain import limits
from greffier_domain.dice import Die
from greffier_domain.events import Event, EventRecord
from greffier_domain.journal.games import Games
from greffier_domain.journal.signatures import Assurance, Signature, Subject, Witness, weakest_of
from greffier_domain.refusals import malformed
from greffier_domain.state import REGISTER, Sight, Visibility
from greffier_domain.support import proof
from greffier_domain.support.caching import cached_property
from greffier_domain.support.merge import Json, read_back
from greffier_domain.support.pacing import give_way
from greffier_domain.support.validation import WRONG_TYPE
from greffier_domain.text import Text
from greffier_domain.values import Between, Id, MemberId, Value, on_input

BAD_COMMAND_ID = malformed(
    "bad_command_id",
    "il faut de 1 à 64 caractères parmi A-Z, a-z, 0-9, _ et -.",
    "must be 1 to 64 of A-Z, a-z, 0-9, _ and -.",
)
_COMMAND_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
_FEW_EVENTS = 8
_HASH_PREFIX = len(b'{"hash":"')
_BODY_START = _HASH_PREFIX + 64 + len(b'",')


def _check_command_id(text: str) -> None:
    if not _COMMAND_ID.fullmatch(text):
        raise BAD_COMMAND_ID()


def _face(value: Any) -> Any:
    if type(value) is int or (type(value) is str and len(value) <= len("00 + 0")):
        return value
    raise WRONG_TYPE(expected=Text("la face d’un dé", "the face of a die"))


CommandId = Annotated[
    str, on_input(_check_command_id), Field(json_schema_extra={"pattern": f"^{_COMMAND_ID.pattern}$"})
]
Face = Annotated[
    int | str,
    PlainValidator(_face),
    WithJsonSchema({"anyOf": [{"type": "integer"}, {"type": "string", "examples": ["00+2"]}]}),
]


class SentCommand(Value):
    """A command as its author sent it. Two are the same command if they are equal."""

    id: CommandId
    type: Id
    args: Json = {}
    visibility: Visibility = "public"
    to: Annotated[tuple[MemberId, ...], Between(0, limits.ADDRESSEES)] | None = None
    dice: Annotated[tuple[Face, ...], Between(0, limits.DICE_PER_ENTRY)] | None = None
    on_behalf_of: Id | None = None

    def subject(self, campaign: str, author: str) -> Subject:
        return Subject(campaign, author, self.id, self.type)


class Proof(Value):
    commitment: str
    seed: str


class Erased(Value):
    """An earlier entry that lost words, as the erasing entry lists it."""

    seq: int
    digest: str
    """Of what remains of it: see `chain.py`."""
    sight: Sight


ConflictFlag = Literal["mid_duel", "own_roll", "own_duel", "own_sheet"]


class Conflicts(Value):
    """What a reader should know of who did it, or when: see `conflicts.py`."""

    kinds: tuple[ConflictFlag, ...]
    duels: tuple[str, ...]
    """Those in whose record it belongs for that reason."""


class Entry(Value):
    model_config = ConfigDict(ignored_types=(cached_property,))

    seq: int
    at: str
    salt: str
    author: str
    on_behalf_of: str | None = None
    command: SentCommand
    visibility: Visibility
    audience: str | None = None
    to: tuple[str, ...] | None = None
    contesters: tuple[str, ...] | None = None
    """For a secret ruling: the members whose contests it settles. They are told the ruling alone."""
    session: str | None = None
    rule: str
    """The command whose rules gave `result`: for an answer or a correction, the one that it stands for."""
    rules_version: int
    versions: dict[str, int] | None = None
    """The versions of the core and of the games that come into force with it."""
    dice: tuple[Die, ...]
    proof: Proof | None = None
    next_commitment: str | None = None
    signature: Signature | None = None
    witness: Witness | None = None
    kept: Assurance | None = None
    """That of the dice which a correction kept, if it is more than the server's word."""
    events: tuple[EventRecord, ...]
    result: Json
    names: dict[str, str]
    """The name at the time of each member and character that it mentions, so that it reads on its own."""
    hidden: tuple[str, ...] = ()
    """The characters that it involves whose sheets were hidden at the time."""
    aliases: dict[str, str] | None = None
    """The names that players had for some of those."""
    remarks: Conflicts | None = None
    erases: tuple[Erased, ...] | None = None
    erased_by: int | None = None
    """The latest entry that erased some of its words. Its hash is still that of the original."""
    hash: str = ""

    @property
    def member(self) -> str:
        """Whose rights the command used."""
        return self.on_behalf_of or self.author

    @property
    def sight(self) -> Sight:
        return Sight(visibility=self.visibility, audience=self.audience, to=self.to)

    @property
    def has_new_dice(self) -> bool:
        return any(die.from_seq is None for die in self.dice)

    @property
    def assurance(self) -> Assurance | None:
        return weakest_of(self.dice, self.signature, self.witness, self.kept)

    @property
    def games(self) -> Games:
        """Those that it was written or read with."""
        games: Games = self.__dict__["games"]
        return games

    @cached_property
    def records(self) -> Sequence[EventRecord]:
        """Its events as the core reads them today. Each game's own upcasts apply when they are loaded."""
        return self.games.upcast(self.events, self.result)

    @cached_property
    def loaded_events(self) -> tuple[Event, ...]:
        return tuple([self.games.event(record) for record in self.records])

    @cached_property
    def event_data(self) -> Sequence[Json]:
        """The fields of each event, in today's shape."""
        return [event.dump() for event in self.loaded_events]

    @cached_property
    def line(self) -> bytes:
        """The stored bytes, which are also its line in a campaign file."""
        return with_hash(self.hash, self.body())

    def body(self) -> bytes:
        data = self._uncopied() if self._may_be_long else self.dump()
        del data["hash"]
        return proof.canonical(data)

    @property
    def _may_be_long(self) -> bool:
        return len(self.events) > _FEW_EVENTS or (bool(self.events) and self.events[0].on == REGISTER)

    def _uncopied(self) -> Json:
        """As `dump` gives it. Copying the JSON that it holds would stop every other thread for as long as it took."""
        events = [record.but(data={}).dump() | {"data": record.data} for record in self.events]
        command = self.command.but(args={}).dump() | {"args": self.command.args}
        rest = self.but(events=(), command=self.command.but(args={}), result={}).dump()
        return rest | {"events": events, "command": command, "result": self.result}

    def sealed(self, previous: str, events: tuple[Event, ...], games: Games) -> "Entry":
        """Complete a new entry, which nobody else holds yet, with its hash."""
        body = self.body()
        digest = proof.chain(previous, body)
        self.__dict__.update(hash=digest, line=with_hash(digest, body), loaded_events=events, games=games)
        self.__dict__.update(records=self.events, event_data=[record.data for record in self.events])
        return self

    @classmethod
    def from_line(cls, line: bytes, games: Games) -> "Entry":
        give_way()
        entry = cls.load(read_back(line))
        entry.__dict__.update(line=line, games=games)
        return entry


def with_hash(digest: str, body: bytes) -> bytes:
    return b'{"hash":"%b",%b' % (digest.encode(), body[1:])


def split_line(line: bytes) -> tuple[str, bytes]:
    """A stored line's hash, and the bytes that it covers."""
    return line[_HASH_PREFIX : _HASH_PREFIX + 64].decode("latin-1"), b"{" + line[_BODY_START:]
