"""The moves that every campaign has: answering a request, settling a contest, and ending one's turn."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from greffier_domain import limits
from greffier_domain.commands.amendments import Undo
from greffier_domain.commands.disputes import Uphold
from greffier_domain.commands.requests import Answer, CancelRequest, Conclude, asked_of, fixed_by
from greffier_domain.commands.turns import PassTurn, current_turn
from greffier_domain.journal.mentions import ids_in
from greffier_domain.moves import ANY_TEXT, Choice, OpenMove
from greffier_domain.rules import Command, GroupCommand
from greffier_domain.state import Request, Sight
from greffier_domain.support.pacing import paced
from greffier_domain.table import Table
from greffier_domain.text import Text

_ASKED = Text("Le MJ demande : {asked}[ — {note}]", "The GM asks: {asked}[ — {note}]")
_AWAITED = Text("On attend {who} : {asked}", "Waiting for {who}: {asked}")
_IN_THEIR_PLACE = Text("Répondre pour {character}", "Answer for {character}")
_UNCONCLUDED = Text("Tout le monde a répondu : {asked}", "Everyone has answered: {asked}")
_ANYONE = Text("une réponse", "an answer")
_CONTESTED = Text("{member} conteste l’entrée n° {entry} : {reason}", "{member} contests entry {entry}: {reason}")
_YOUR_TURN = Text("Round {round} : à {character} de jouer", "Round {round}: it is {character}’s turn")


class CoreMove(NamedTuple):
    move: OpenMove
    member: str | None = None
    """Whom it waits for, if that does not follow from its character."""
    asked: Command | None = None
    """The reader's view of it fills `asked` in the prompt."""
    is_awaited: bool = False
    """For staff, about what others have yet to do."""
    entry: int | None = None


def request_moves(table: Table) -> Iterator[CoreMove]:
    for key, request in table.play.requests.items():
        asked = asked_of(table, request)
        parts = dict(
            zip(request.characters, asked.parts() if isinstance(asked, GroupCommand) else [asked], strict=False)
        )
        for character in request.waiting:
            yield CoreMove(_answer(key, request, parts[character], character, asked.caption), asked=parts[character])
        if not request.characters:
            move = _answer(key, request, asked, None, asked.caption)
            yield from (CoreMove(move, member, asked) for member in _members_asked(table, request))

        about = {"request": key}
        if request.characters and not request.waiting:
            choices = [Choice(Conclude.type, about), Choice(CancelRequest.type, about)]
            yield CoreMove(OpenMove(key, None, _UNCONCLUDED, choices), asked=asked)
        else:
            who = {"who": request.waiting or list(request.members or ())[: limits.EFFECTS_ALIKE] or _ANYONE}
            choices = [Choice(Answer.type, about | {"character": each}, _IN_THEIR_PLACE) for each in request.waiting]
            choices.append(Choice(CancelRequest.type, about))
            yield CoreMove(OpenMove(key, None, _AWAITED, choices, who), asked=asked, is_awaited=True)


def _members_asked(table: Table, request: Request) -> Sequence[str]:
    if request.members:
        return request.members
    sight, register = Sight(visibility=request.visibility, to=request.to), table.register
    players = [key for key, member in register.members.items() if member.role == "player" and not member.sponsor]
    return list(filter(sight.admits, players))


def _answer(key: str, request: Request, asked: Command, character: str | None, caption: Text) -> OpenMove:
    """A part of a group roll goes by the `caption` of the whole, which tells what kind of roll it is."""
    args = {"request": key, "character": character} if character else {"request": key}
    may_add = ["args"] if asked.player_choices - fixed_by(request, asked) else []
    choice = Choice(Answer.type, args, may_add=may_add)
    values = {"caption": caption, "note": request.note, "about": sorted(ids_in(request.args))}
    return OpenMove(key, character, _ASKED, [choice], values, overt=True)


def turn_moves(table: Table) -> Iterator[CoreMove]:
    """Staff step through the order themselves, so only a player gets a move."""
    turn = current_turn(table)
    if turn and (character := turn.participant.character) and table.has_player(character):
        choices, values = [Choice(PassTurn.type, {"character": character})], {"round": turn.round}
        key = f"{table.scene_id} {turn.round}"
        yield CoreMove(OpenMove(key, character, _YOUR_TURN, choices, values, optional=True, overt=True))


def contest_moves(table: Table) -> Iterator[CoreMove]:
    for key, contest in paced(table.register.contests.items()):
        about = {"entry": contest.entry}
        choices = [
            Choice(Uphold.type, about, needs={"reason": ANY_TEXT}),
            Choice(Undo.type, about, needs={"reason": ANY_TEXT, "drop": ()}),
        ]
        values = about | {"member": contest.member, "reason": contest.reason}
        yield CoreMove(OpenMove(key, None, _CONTESTED, choices, values), entry=contest.entry)
