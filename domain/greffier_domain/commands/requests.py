"""A GM asks for a roll with its modifiers fixed, and a player answers in one step."""

from collections.abc import Collection, Sequence
from typing import Self

from greffier_domain import limits
from greffier_domain.dice import Dice
from greffier_domain.events import EventRecord, PlayEvent
from greffier_domain.journal.history import games_of, in_force
from greffier_domain.refusals import GM_ONLY, LIMIT_REACHED, NO_EFFECT, Refusal, Refused
from greffier_domain.rules import (
    GM_GRANTS,
    INPUTS,
    Command,
    Decision,
    GroupCommand,
    Result,
    names_in,
    plain_name,
    refuse_idle,
    rehearse,
    require_enabled,
    vet,
)
from greffier_domain.state import PlayState, Reply, Request, Sight, Visibility, most_hidden, system_of
from greffier_domain.support.merge import Json, merge
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, Flag, Id, MemberId, Overt, Reason, Value, upcast_patch

NO_SUCH_REQUEST = Refusal(
    "request_not_open",
    Text("Cette demande est close ou n’existe pas.", "This request is closed or unknown."),
)
NOT_REQUESTABLE = Refusal(
    "not_requestable",
    Text("« {type:word} » ne peut pas être demandé à un joueur.", "“{type:word}” cannot be asked of a player."),
)
NOT_ASKED = Refusal(
    "not_asked", Text("Cette demande ne vous est pas adressée.", "This request is not for you."), "forbidden"
)
ALREADY_ANSWERED = Refusal("already_answered", Text("Ce jet a déjà été fait.", "This roll has been made."))
STILL_WAITING = Refusal(
    "still_waiting", Text("Tout le monde n’a pas encore répondu.", "Not everyone has answered yet.")
)


def open_request(table: Table, request: str) -> Request:
    if request not in table.play.requests:
        raise NO_SUCH_REQUEST(id=request)
    return table.play.requests[request]


def asked_of(table: Table, request: Request) -> Command:
    return in_force(games_of(table).command(request.type), table).load(request.args)


def fixed_by(request: Request, asked: Command) -> set[str]:
    """The arguments that an answer may not set."""
    return names_in(request.args) | names_in(asked.model_dump(exclude_defaults=True))


class RollRequested(PlayEvent):
    text = Text(
        "{by} demande un jet[ à {characters}][{members:?} à chacun] : {asked}[ ({note})]",
        "{by} asks[ {characters}][{members:?} everyone] for a roll: {asked}[ ({note})]",
    )

    request: Overt[str]
    by: MemberId
    type: Overt[str]
    args: Json
    note: Overt[str | None] = None
    visibility: Overt[Visibility]
    to: Overt[tuple[MemberId, ...] | None] = None
    characters: Overt[tuple[CharacterId, ...]]
    members: Overt[tuple[MemberId, ...] | None] = None

    def evolve(self, state: PlayState) -> PlayState:
        request = Request.load({field: value for field, value in self.dump().items() if field != "request"})
        return state.but(requests={**state.requests, self.request: request})


class Asked(Value):
    type: Id
    args: Json = {}


class Requested(Result):
    request: Overt[str]


class RequestRoll(Command):
    """Ask for a command. For a group roll, each character answers for their own part.

    One that names no character is for each player in turn, or with `everyone: false` for the first who answers.
    """

    type = "request"
    caption = Text("Demander un jet", "Ask for a roll")
    returns = Requested
    role = "gm"

    command: Asked
    note: Overt[Reason | None] = None
    everyone: Overt[Flag] = True

    @classmethod
    def names_commands(cls, args: Json) -> Sequence[str]:
        return [cls.load(args).command.type]

    def as_decided(self, events: Sequence[EventRecord]) -> Self:
        """It waits for everyone only if it did the first time. In format 1, the first answer always closed it."""
        return self.but(everyone="members" in events[0].data or bool(events[0].data["characters"]))

    def authorise(self, table: Table) -> None:
        super().authorise(table)
        if len(table.play.requests) >= limits.OPEN_REQUESTS:
            raise LIMIT_REACHED(limit=limits.OPEN_REQUESTS, what=Text("demandes en attente", "open requests"))

    def vet(self, table: Table, given: Collection[str]) -> None:
        asked = self._asked(table)
        if asked.actors():
            refuse_idle(given, ["everyone"], _NAMES_WHO_ROLLS)
        elif asked.inherits(table):  # Whoever is asked would read what it keeps from players.
            raise NOT_REQUESTABLE(type=asked.type)
        if "command" in given:
            asked.require_current(self.command.args, "command.args")
            try:
                vet(asked, table)
            except Refused as refused:
                raise refused.at("command.args") if refused.refusal is NO_EFFECT else refused from None

    def _asked(self, table: Table) -> Command:
        kind = games_of(table).command(self.command.type, internal=False)
        if not kind.undoable or kind.slow or kind.type.partition(".")[0] in _NEVER_ASKED:
            raise NOT_REQUESTABLE(type=kind.type)
        try:
            asked = in_force(kind, table).parse(self.command.args)
        except Refused as refused:
            raise refused.at("command.args") from None
        if kind.role == "gm" and not asked.actors():
            raise NOT_REQUESTABLE(type=kind.type)
        require_enabled(system_of(kind), table)
        return asked

    def decide(self, table: Table, dice: Dice) -> Decision:
        asked = self._asked(table)
        rehearse(asked, table)
        request = table.new_id("request")
        yield RollRequested(
            request=request,
            by=table.member,
            type=asked.type,
            args=merge({}, self.command.args),
            note=self.note,
            visibility=table.act.visibility,
            to=table.act.to or None,
            characters=tuple(asked.actors() if isinstance(asked, GroupCommand) else asked.actors()[:1]),
            members=None if asked.actors() else self.players_asked(table),
        )
        return Requested(request=request)

    def players_asked(self, table: Table) -> tuple[str, ...] | None:
        if not self.everyone:
            return None
        register = table.register
        people = (key for key in table.act.to or register.members if not register.members[key].sponsor)
        return tuple(sorted(filter(register.is_player, people))) or None


_NEVER_ASKED = ("condition", "request", "answer", "character")
_NAMES_WHO_ROLLS = Text("la demande nomme déjà qui lance", "the request already names who rolls")
_NOT_THEIR_REQUEST = Text("la demande ne concerne pas ce personnage", "the request is not for this character")


class PartAnswered(PlayEvent):
    sealed = frozenset({"reply"})

    request: Overt[str]
    character: CharacterId
    reply: Reply

    def evolve(self, state: PlayState) -> PlayState:
        request = state.requests[self.request]
        request = request.but(replies={**request.replies, self.character: self.reply})
        return state.but(requests={**state.requests, self.request: request})


class MemberAnswered(PlayEvent):
    """The last answer closes the request, and is the same event as the others, so that it does not depend on them."""

    request: Overt[str]
    member: MemberId

    def evolve(self, state: PlayState) -> PlayState:
        request = state.requests[self.request]
        left = tuple(member for member in request.members or () if member != self.member)
        if not left:
            return RequestClosed(request=self.request).evolve(state)
        request = request.but(members=left, answered=(*(request.answered or ()), self.member))
        return state.but(requests={**state.requests, self.request: request})


class RequestClosed(PlayEvent):
    text = Text("[{cancelled:?}{author} retire sa demande de jet]", "[{cancelled:?}{author} withdraws a request]")

    request: Overt[str]
    cancelled: Overt[bool] = False

    def evolve(self, state: PlayState) -> PlayState:
        return state.but(requests={key: kept for key, kept in state.requests.items() if key != self.request})


class Answer(Command):
    """Make the roll that was asked for. `character` picks a part of a group; `args` adds the player's choices."""

    type = "answer"
    caption = Text("Répondre", "Answer")

    request: Overt[Id]
    character: Overt[CharacterId | None] = None
    args: Json = {}

    def authorise(self, table: Table) -> None:
        request, asked = open_request(table, self.request), self._part(table)
        if request.characters and not table.controls(asked.actors()[0]):
            raise NOT_ASKED()
        fixed = fixed_by(request, asked)
        for name in sorted(names_in(upcast_patch(asked, self.args))):
            is_open = name.partition(".")[0] in asked.player_choices and name not in fixed
            if not table.by_staff and not (is_open and (name != INPUTS or INPUTS not in request.args)):
                raise GM_ONLY(what=name.rpartition(".")[2]).at(name)
        for name in self.stands_for(table).gm_values(table) if self.args and not table.by_staff else ():
            if plain_name(name) in names_in(self.args):
                raise GM_GRANTS(what=name.rpartition(".")[2]).at(name)

    def vet(self, table: Table, given: Collection[str]) -> None:
        if self.character not in open_request(table, self.request).characters:
            refuse_idle(given, ["character"], _NOT_THEIR_REQUEST)
        if "args" in given:
            self._part(table).require_current(self.args, whole=False)
        vet(self.stands_for(table), table, self._part(table))

    def inherits(self, table: Table) -> Sight:
        request = open_request(table, self.request)
        return Sight(visibility=request.visibility, audience=table.member, to=request.to)

    def stands_for(self, table: Table) -> Command:
        asked = self._part(table)
        return asked.parse(asked.corrected(asked.dump(), upcast_patch(asked, self.args))) if self.args else asked

    def decide(self, table: Table, dice: Dice) -> Decision:
        request = open_request(table, self.request)
        in_group = issubclass(games_of(table).command(request.type), GroupCommand)
        character = self._answering(request, table) if in_group else None
        if table.member in (request.answered or ()):
            raise ALREADY_ANSWERED()
        result = yield from self.stands_for(table).decide(table, dice)
        if request.members:
            yield MemberAnswered(request=self.request, member=table.member)
        elif character is None:
            yield RequestClosed(request=self.request)
        else:
            reply = Reply(result=result.dump() if result else {}, visibility=table.act.visibility)
            yield PartAnswered(request=self.request, character=character, reply=reply)
        return result

    @classmethod
    def corrected(cls, args: Json, changes: Json) -> Json:
        chosen = args.get("args", {})
        if isinstance(chosen.get(INPUTS), dict) and isinstance(changes.get(INPUTS), dict):
            changes = changes | {INPUTS: chosen[INPUTS] | changes[INPUTS]}
        return {**args, "args": chosen | changes}

    def as_decided(self, events: Sequence[EventRecord]) -> Self:
        """The same part of the group as the first time, even if an earlier part is waiting again."""
        parts = [record.data["character"] for record in events if record.type == PartAnswered.__name__]
        return self.but(character=parts[0]) if parts else self

    def _part(self, table: Table) -> Command:
        request = open_request(table, self.request)
        asked = asked_of(table, request)
        if isinstance(asked, GroupCommand):
            return asked.parts()[request.characters.index(self._answering(request, table))]
        return asked

    def _answering(self, request: Request, table: Table) -> str:
        in_play = [c for c in request.characters if table.find_character(c)]
        mine = [c for c in in_play if c == self.character or (not self.character and table.controls(c))]
        if not mine:
            raise NOT_ASKED()
        waiting = [character for character in mine if character not in request.replies]
        if not waiting:
            raise ALREADY_ANSWERED()
        # A GM who names nobody rolls for their own characters before a player's.
        return min(waiting, key=lambda character: table.character(character).owner not in (None, table.member))


class Conclude(Command):
    """Give a group roll its outcome. The server sends this in the GM's name after the last answer."""

    type = "request.conclude"
    caption = Text("Conclure le jet de groupe", "Conclude the group roll")
    role = "gm"

    request: Overt[Id]

    def inherits(self, table: Table) -> Sight:
        request = open_request(table, self.request)
        visibility = most_hidden("public", *(reply.visibility for reply in request.replies.values()))
        return Sight(visibility=visibility, to=request.to)

    def stands_for(self, table: Table) -> Command:
        return asked_of(table, open_request(table, self.request))

    def decide(self, table: Table, dice: Dice) -> Decision:
        request, group = open_request(table, self.request), self.stands_for(table)
        if request.waiting or not isinstance(group, GroupCommand):
            raise STILL_WAITING()
        parts = zip(group.parts(), request.characters, strict=True)
        results = [part.returns.load(request.replies[character].result) for part, character in parts]
        result = yield from group.conclude(table, results)
        yield RequestClosed(request=self.request)
        return result


class CancelRequest(Command):
    """Withdraw a request."""

    type = "request.cancel"
    caption = Text("Retirer la demande", "Withdraw the request")
    role = "gm"

    request: Overt[Id]

    def decide(self, table: Table, dice: Dice) -> Decision:
        open_request(table, self.request)
        yield RequestClosed(request=self.request, cancelled=True)
        return None
