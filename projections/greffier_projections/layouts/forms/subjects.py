"""Whose arguments a form holds: a command's own, or those of the request to answer or the entry to correct."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from greffier_domain.commands.amendments import NO_OUTCOME, Correct
from greffier_domain.commands.requests import Answer, fixed_by
from greffier_domain.journal.amending import PlayedCommand, amendment_of
from greffier_domain.journal.entry import SentCommand
from greffier_domain.journal.history import History
from greffier_domain.journal.previewing import try_out
from greffier_domain.journal.recording import act_for
from greffier_domain.journal.world import World
from greffier_domain.refusals import GM_ONLY, Refusal
from greffier_domain.rules import Command, rehearse
from greffier_domain.support.merge import Json, merge
from greffier_domain.table import Act, Table
from greffier_domain.text import Text
from greffier_projections.visibility import StateRedactor, Viewer

GONE = Refusal("no_longer_in_play", Text("{what}", "{what}"))
_REQUEST_CLOSED = Text("Cette demande est close.", "This request is closed.")


@dataclass(frozen=True, slots=True)
class Subject:
    world: World
    act: Act
    kind: type[Command]
    args: Json
    """All that the viewer knows of them so far."""
    attempt: Callable[[Table, Json], object]
    """Raises the refusal that those arguments would meet."""
    settled: Collection[str] = ()
    """Those that the form may not ask for."""
    played: Json | None = field(default=None, kw_only=True)
    """For a correction: the entry's own."""


def subject_of(sent: SentCommand, world: World, history: History, viewer: Viewer) -> Subject:
    kind, act = world.games.command(sent.type, internal=False), act_for(world, viewer.id, sent)
    if kind is Answer:
        return _answer(sent, world, Table(world.states, act, history), viewer)
    if kind is Correct:
        if not viewer.is_staff:
            raise GM_ONLY(what=kind.type)
        return _correction(sent, Table(world.states, act, history), history)
    return Subject(world, act, kind, sent.args, lambda table, args: try_out(table, sent.but(args=args)))


def _answer(sent: SentCommand, world: World, table: Table, viewer: Viewer) -> Subject:
    answer, redactor = Answer.parse(sent.args), StateRedactor.at(world, viewer)
    request = world.play.requests.get(answer.request)
    if request is None or not redactor.sees_request(request):
        raise GONE(what=_REQUEST_CLOSED)
    bare = answer.but(args={})
    bare.authorise(table)
    asked = bare.stands_for(table)
    fixed = fixed_by(request, asked)
    known = {name: value for name, value in redactor.value(asked).items() if name in fixed}
    left = asked.player_choices - known.keys()

    def attempt(on: Table, args: Json) -> object:
        return try_out(on, sent.but(args=sent.args | {"args": {name: args[name] for name in left & args.keys()}}))

    settled = (asked.__class__.model_fields.keys() - left) | (fixed - known.keys() - left)
    return Subject(world, table.act, asked.__class__, answer.args | known, attempt, settled)


def _correction(sent: SentCommand, table: Table, history: History) -> Subject:
    """It is decided in its entry's place, so its options are those of the table just before that."""
    correction = Correct.parse({"reason": "…", "args": {}} | sent.args)
    target = correction.standing_target(table)
    played = amendment.outcome if (amendment := amendment_of(target)) else PlayedCommand.of(target)
    if played is None:
        raise NO_OUTCOME(entry=target.seq)
    world = history.world(played.place - 1)
    act = Act(world.campaign, played.member, played.origin, played.sight.visibility, played.sight.to or ())
    rule = world.games.command(played.type).load(played.args)
    if isinstance(rule, Answer):
        rule = rule.as_decided(played.events).stands_for(Table(world.states, act, history))
    kind, own = rule.__class__, merge({}, rule.model_dump(mode="json", exclude_defaults=True))
    args = kind.corrected(own, correction.args) | correction.args
    settled = own.keys() & {"character", "duel"}
    return Subject(world, act, kind, args, lambda on, tried: rehearse(kind.parse(tried), on), settled, played=own)
