"""The shapes of replies, for the OpenAPI description. Routes build plain JSON, and tests hold them to these."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from greffier_domain.core_state.approval import Approval
from greffier_domain.core_state.devices import Device
from greffier_domain.core_state.extras import Clock, Extra, SavedRoll
from greffier_domain.core_state.turn_order import Participant
from greffier_domain.dice import Die
from greffier_domain.journal.entry import Proof, SentCommand
from greffier_domain.journal.signatures import Assurance
from greffier_domain.state import Contest, Member, Role, Session, Visibility
from greffier_domain.support.merge import Json


class Problem(BaseModel):
    title: str
    status: int
    code: str
    detail: str
    field: str | None = None
    drop: list[int] | None = None
    commitment: str | None = None
    removed: bool | None = None


class EventView(BaseModel):
    type: str
    on: str
    data: Json


class RollView(BaseModel):
    name: str
    test: str
    faces: list[int]
    threshold: str
    verdict: str
    character: str | None = None
    success: bool | None = None
    critical: bool | None = None


class JudgedDie(BaseModel):
    sides: int
    face: int
    verdict: Literal["hit", "missed", "counted", "spare", "dropped", "rerolled"] | None = None
    label: str | None = None
    against: int | None = None
    marks: list[str] | None = None
    counts_as: int | None = None


class RollPart(BaseModel):
    kind: Literal["roll", "dice"]
    who: str | None = None
    what: str
    target: str | None = None
    dice: list[JudgedDie]
    against: str | None = None
    verdict: str | None = None
    success: bool | None = None
    critical: bool | None = None


class WordsPart(BaseModel):
    kind: Literal["line", "quote"]
    who: str | None = None
    text: str


class ChangeRow(BaseModel):
    subject: str | None = None
    label: str
    from_: str | None = Field(None, alias="from")
    to: str | None = None


class ChangesPart(BaseModel):
    kind: Literal["changes"]
    rows: list[ChangeRow]
    note: str | None = None


class PlaceRow(BaseModel):
    name: str
    rank: int | None = None
    score: int | None = None
    reason: str | None = None
    dice: list[JudgedDie] | None = None


class RankingPart(BaseModel):
    kind: Literal["ranking"]
    title: str
    rows: list[PlaceRow]


class Moment(BaseModel):
    label: str
    success: bool | None = None


class CommandView(BaseModel):
    id: str
    type: str
    args: Json


class UndoneBy(BaseModel):
    seq: int
    kind: Literal["undo", "correct", "reroll"] | None = None
    along_with: int | None = None
    author_name: str | None = None
    reason: str | None = None


class Carried(BaseModel):
    seq: int
    dice: list[Die]
    result: Json
    text: str


class Moved(BaseModel):
    on: str
    text: str
    field: str | None = None
    before: Any = None
    after: Any = None
    subject: str | None = None
    label: str
    was: str | None = Field(None, alias="from")
    to: str | None = None
    uncertain: bool | None = None


class MovedValues(BaseModel):
    moved: list[Moved]
    moved_more: int | None = None


class _ByADevice(BaseModel):
    key: str
    fingerprint: str
    head: str
    value: str
    rank: int | None = None
    relinked: bool | None = None


class SignatureView(_ByADevice):
    digest: str
    commitment: str
    follows: str | None = None
    resent: int | None = None


class WitnessView(_ByADevice):
    member: str
    number: int
    name: str | None = None


class Explanation(BaseModel):
    assurance: Assurance | None = None
    word: str | None = None
    text: str | None = None


class EntryView(BaseModel):
    seq: int
    hash: str
    at: str
    author: str
    author_name: str
    command: CommandView
    visibility: Visibility
    dice: list[Die]
    events: list[EventView]
    result: Json
    text: str
    rolls: list[RollView]
    effects: list[str]
    parts: list[RollPart | WordsPart | ChangesPart | RankingPart]
    moment: Moment | None = None
    status: Literal["standing", "undone"]
    proof: Proof | None = None
    next_commitment: str | None = None
    assurance: Assurance | None = None
    signature: SignatureView | None = None
    witness: WitnessView | None = None
    session: str | None = None
    rule: str | None = None
    on_behalf_of: str | None = None
    on_behalf_of_name: str | None = None
    changed: list[int] | None = None
    to: list[str] | None = None
    to_names: list[str] | None = None
    result_then: Json | None = None
    text_then: str | None = None
    retold_by: int | None = None
    moved: list[Moved] | None = None
    moved_more: int | None = None
    carried: list[Carried] | None = None
    undone_by: UndoneBy | None = None
    revised_by: int | None = None
    remarks: list[str] | None = None
    duels: list[str] | None = None
    revealed: bool | None = None
    hidden_rolls: int | None = None
    erased_by: int | None = None
    reworded: bool | None = None


class Placeholder(BaseModel):
    seq: int
    hash: str
    hidden: Literal[True]
    status: Literal["undone"] | None = None
    next_commitment: str | None = None
    signature: SignatureView | None = None
    witness: WitnessView | None = None
    changed: list[int] | None = None
    reworded: bool | None = None


class OneEntry(BaseModel):
    entry: EntryView | Placeholder


class Played(OneEntry):
    command: SentCommand | None = None


class Page(BaseModel):
    entries: list[EntryView | Placeholder]
    more: bool


class ConditionView(BaseModel):
    name: str
    rounds: int | None = None


class CharacterView(BaseModel):
    name: str
    system: str
    owner: str | None = None
    lent_by: str | None = None
    hidden: bool | None = None
    offered: bool | None = None
    offstage: bool | None = None
    alias: str | None = None
    sheet: Json | None = None
    extras: list[Extra] | None = None
    saved_rolls: list[SavedRoll] | None = None
    conditions: list[ConditionView] | None = None
    down: bool | None = None
    brief: bool | None = None
    review: Approval | None = None


class DuelView(BaseModel):
    system: str
    characters: list[str]
    status: Literal["challenged", "open", "ended"]
    turn: str | None = None
    expects: str | None = None
    winner: str | None = None
    brief: bool | None = None


class TurnsView(BaseModel):
    participants: list[Participant]
    turn: str | None = None
    round: int | None = None
    lowest_first: bool | None = None


class NotesView(BaseModel):
    gm: str | None = None
    owner: str | None = None
    written_for: str | None = None


class RandomTableView(BaseModel):
    name: str
    text: str | None = None
    secret: bool | None = None
    system: str | None = None


class StateView(BaseModel):
    campaign: Json
    members: dict[str, Member]
    characters: dict[str, CharacterView]
    duels: dict[str, DuelView]
    requests: dict[str, Json]
    contests: dict[str, Contest]
    systems: dict[str, Json]
    notes: dict[str, NotesView] | None = None
    session: Session | None = None
    scene: Json | None = None
    turns: TurnsView | None = None
    turn_notation: str | None = None
    extras: list[Clock] | None = None
    tables: dict[str, RandomTableView] | None = None


class Snapshot(BaseModel):
    seq: int
    hash: str
    state: StateView
    layouts: dict[str, Json | None] | None = None


class Headline(BaseModel):
    label: str
    chance: float


class OddsView(BaseModel):
    headline: Headline | None = None
    success: float | None = None
    exact: str | None = None
    threshold: int | None = None
    breakdown: list[Json]
    outcomes: dict[str, float]
    labels: dict[str, str]


class SeenBy(BaseModel):
    visibility: Visibility
    members: list[str]
    text: str


class Quoted(BaseModel):
    seq: int
    type: str
    text: str
    at: str
    author_name: str
    parts: list[Json] | None = None
    remarks: list[str] | None = None


class ReadyCommand(BaseModel):
    type: str
    args: Json


class Option(BaseModel):
    value: Any
    label: str


class Choice(BaseModel):
    label: str
    command: ReadyCommand
    needs: list[str] | None = None
    options: dict[str, list[Option]] | None = None
    may_add: list[str] | None = None
    notices: list[str] | None = None


class Move(BaseModel):
    id: str
    prompt: str
    since: int
    at: str
    choices: list[Choice]
    character: str | None = None
    optional: bool | None = None
    secret: bool | None = None
    seconds: int | None = None
    duel: str | None = None
    entry: int | None = None


class Rehearsed(BaseModel):
    accepted: list[bool]


class FormOption(BaseModel):
    value: Any
    label: str


class FormField(BaseModel):
    name: str
    label: str
    asked: bool
    required: bool
    value: Any = None
    options: list[FormOption] | None = None
    found: int | None = None
    free: bool = False
    several: bool = False
    maximum: int | None = None
    rare: bool = False
    from_sheet: bool = False
    line: "list[FormField] | None" = None
    lines: "list[list[FormField]] | None" = None


class Form(BaseModel):
    type: str
    json_schema: dict[str, Any] = Field(alias="schema")
    alternatives: list[str]
    arguments: list[FormField]


class Budget(BaseModel):
    step: int
    label: str
    left: int
    allowed: int


class Later(Quoted):
    fate: Literal["carried", "may_be_undone", "undone"]
    becomes: Quoted | None = None


class Preview(BaseModel):
    seen_by: SeenBy | None = None
    notices: list[str] | None = None
    moved: list[Moved] | None = None
    moved_more: int | None = None
    struck: list[Quoted] | None = None
    restored: list[Quoted] | None = None
    later: list[Later] | None = None
    may_drop: list[int] | None = None
    sampled: bool | None = None
    odds: OddsView | None = None
    budgets: list[Budget] | None = None
    drop: list[int] | None = None
    confirmation: str | None = None
    older_rules: list[int] | None = None
    patch: Json | None = None
    text: str | None = None
    parts: list[Json] | None = None
    result: Json | None = None
    carried: list[Carried] | None = None


class DeviceView(Device):
    fingerprint: str


class Me(BaseModel):
    id: str
    name: str
    role: Role
    devices: list[DeviceView]
    commitment: str
    seq: int
    hash: str
    sponsor: str | None = None


class Access(BaseModel):
    id: str
    token: str
    link: str


class Founded(Access):
    member: str
    invites: dict[Role, str]


class Link(BaseModel):
    link: str
    qr: str


class Relinked(Link):
    token: str


class Invite(Link):
    invite: str


class Invites(BaseModel):
    invites: dict[Role, Invite]
    local: bool


class Invitation(BaseModel):
    name: str
    role: Role
    systems: list[str]


class Listing(BaseModel):
    id: str
    name: str
    systems: list[str]
    entries: int
    last_at: str
    gms: dict[str, str]
    missing: list[str] | None = None
    damage: dict[str, str | int] | None = None
    organiser: dict[str, str] | None = None
    bytes: int | None = None


class Listings(BaseModel):
    campaigns: list[Listing]


class Backup(BaseModel):
    file: str
    at: str


class Backups(BaseModel):
    folder: str | None = None
    backups: list[Backup]
    failure: str | None = None
    damage: list[dict[str, str | int]] | None = None
    command: str | None = None


class SessionSpan(Session):
    at: str
    first: int
    last: int
    summary: str | None = None
    summary_seq: int | None = None


class Sessions(BaseModel):
    sessions: list[SessionSpan]


class Change(BaseModel):
    field: str
    before: Any = None
    after: Any = None


class HistoryItem(BaseModel):
    seq: int
    changes: list[Change]
    remarks: list[str] | None = None
    type: str | None = None
    moved: list[Moved]
    parts: list[Json] | None = None
    hidden: bool | None = None
    at: str | None = None
    author: str | None = None
    author_name: str | None = None
    text: str | None = None
    reason: str | None = None
    status: str | None = None
    events: list[str] | None = None


class SheetHistory(BaseModel):
    history: list[HistoryItem]
    more: bool


class Systems(BaseModel):
    systems: list[Json]
    core: Json


class Health(BaseModel):
    status: Literal["ok"]
