"""What the server sends after an entry, in a GM's name: a group roll's outcome, a request's lapse, a loan's end.

Each is an entry of its own, so that it has the request's secrecy and goes with whichever of its causes is undone.
"""

from greffier_domain.commands.loans import ReturnCharacter
from greffier_domain.commands.membership import MemberRemoved
from greffier_domain.commands.requests import Conclude, PartAnswered, RequestClosed, asked_of, open_request
from greffier_domain.dice import Dice
from greffier_domain.events import PlayEvent
from greffier_domain.journal.amending import Amended, amendment_of
from greffier_domain.journal.entry import Entry, SentCommand
from greffier_domain.journal.history import History
from greffier_domain.journal.mentions import ids_in
from greffier_domain.journal.world import World
from greffier_domain.refusals import Refusal, Refused
from greffier_domain.rules import Command, Decision, GroupCommand, rehearse
from greffier_domain.state import PLAY, REGISTER, CharacterState, PlayState, Request, Sight
from greffier_domain.support.keys import Key
from greffier_domain.table import Act, Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, Id, Overt

STILL_ANSWERABLE = Refusal(
    "still_answerable", Text("Cette demande peut encore recevoir une réponse.", "This request can still be answered.")
)


def _can_be_answered(table: Table, request: Request) -> bool:
    if request.members:
        return any(member in table.register.members for member in request.members)
    try:
        asked = asked_of(table, request)
        for part in asked.parts() if isinstance(asked, GroupCommand) else [asked]:
            if not request.replies.keys() & set(part.actors()):
                rehearse(part, table)
    except Refused as refused:
        return refused.refusal.passing
    return True


class RequestLapsed(PlayEvent):
    text = Text(
        "La demande de jet[ à {characters}] devient sans objet : {type:word}",
        "The request[ to {characters}] lapses, as it can no longer be answered: {type:word}",
    )

    request: Overt[str]
    type: Overt[str]
    characters: Overt[tuple[CharacterId, ...]]

    def evolve(self, state: PlayState) -> PlayState:
        return RequestClosed(request=self.request).evolve(state)


class Lapse(Command):
    """Close a request that can no longer be answered. The server sends this by itself."""

    type = "request.lapse"
    caption = Text("Classer la demande", "Let the request lapse")
    role = "gm"

    request: Overt[Id]

    def inherits(self, table: Table) -> Sight:
        request = open_request(table, self.request)
        owners = (found.owner for found in map(table.find_character, request.waiting) if found)
        asked = {*(request.to or ()), *(request.members or ()), *filter(None, owners)}
        is_blind = any(
            isinstance(found := table.get(Key.character(key)), CharacterState) and found.offstage
            for key in ids_in(request.args)
        )
        visibility = "blind" if is_blind else request.visibility
        return Sight(visibility=visibility, to=tuple(sorted(filter(table.register.is_player, asked))) or None)

    def decide(self, table: Table, dice: Dice) -> Decision:
        request = open_request(table, self.request)
        if _can_be_answered(table, request):
            raise STILL_ANSWERABLE()
        yield RequestLapsed(request=self.request, type=request.type, characters=tuple(request.waiting))
        return None


def lapsing(before: World, entry: Entry, after: World, history: History) -> list[str]:
    """The requests that an entry leaves with no way to be answered."""
    if not (requests := after.play.requests):
        return []
    changed = {on for record in entry.events if before.states.get(on := record.on) is not after.states.get(on)}
    if PLAY in changed and not amendment_of(entry) and before.play.but(requests=requests) == after.play:
        changed.remove(PLAY)
    if all(key.kind in ("character", "duel") for key in changed):
        ids = {key.id for key in changed}
        requests = {key: request for key, request in requests.items() if ids and ids & ids_in(request.args)}
    gm = after.register.gms[0]
    return [
        key
        for key, request in sorted(requests.items())
        if not _can_be_answered(Table(after.states, Act(after.campaign, gm, "", request.visibility), history), request)
    ]


def follow_ups(before: World, entry: Entry, after: World, history: History) -> list[tuple[str, SentCommand]]:
    """The commands that the server sends after an entry, each with its author."""
    due = _for_requests(before, entry, after, history) if after.play.requests else []
    return due + _for_loans(entry, after) if _may_strand_a_loan(entry) else due


def may_have_follow_ups(entry: Entry, after: World) -> bool:
    return bool(after.play.requests) or _may_strand_a_loan(entry)


def _may_strand_a_loan(entry: Entry) -> bool:
    first = entry.loaded_events[0] if entry.events and entry.events[0].on == REGISTER else None
    return first is not None and isinstance(first, MemberRemoved | Amended)


def _for_loans(entry: Entry, after: World) -> list[tuple[str, SentCommand]]:
    """A character goes back once its borrower has left, even if an undo lends it to them again."""
    register = after.register
    lost = sorted(key for key, state in after.characters() if state.loan and state.owner not in register.members)
    return [
        (
            register.gms[0],
            SentCommand(id=f"return-{entry.salt}-{key}", type=ReturnCharacter.type, args={"character": key}),
        )
        for key in lost
    ]


def _for_requests(before: World, entry: Entry, after: World, history: History) -> list[tuple[str, SentCommand]]:
    answered = [event.request for event in entry.loaded_events if isinstance(event, PartAnswered)]
    due = [(Conclude, key, f"conclude-{entry.salt}") for key in answered if not after.play.requests[key].waiting]
    due_too = [(Lapse, key, f"lapse-{entry.salt}-{key}") for key in lapsing(before, entry, after, history)]
    gms = after.register.gms
    return [
        (
            by if (by := after.play.requests[key].by) in gms else gms[0],
            SentCommand(id=command_id, type=kind.type, args={"request": key}),
        )
        for kind, key, command_id in (*due, *due_too)
    ]
