"""Moves can be trusted: what is offered is accepted, and whoever is waited for is told."""

from collections.abc import Iterator
from itertools import product

from greffier_domain.journal import recording
from greffier_domain.journal.entry import SentCommand
from greffier_domain.journal.history import Earlier
from greffier_domain.journal.mentions import ids_in
from greffier_domain.journal.previewing import would_accept
from greffier_domain.journal.world import World
from greffier_domain.moves import Moves
from greffier_domain.refusals import Refused
from greffier_domain.state import PUBLIC, DuelState
from greffier_domain.values import Json
from greffier_kit.failures import failing_at, require_equal
from greffier_kit.histories import History, Playtest, histories
from greffier_kit.laws.wording import UNFINISHED
from greffier_kit.tabletop import GM
from greffier_projections.views.move_tracker import MoveTracker, Opening
from greffier_projections.views.moves import moves_view
from greffier_projections.visibility import Viewer

_TYPED = ("Autre.", 0, 1)
_AFRESH_ENTRIES = 10


def moments(history: History) -> list[tuple[World, dict[str, list[Json]]]]:
    """After each entry: the moves of each member who has joined. They are listed once, for whichever law asks first."""
    if not history.moments:
        history.moments = list(_follow(history))
    return history.moments


def _follow(history: History) -> Iterator[tuple[World, dict[str, list[Json]]]]:
    tracker = MoveTracker(history.world(1), history.table.journal, lambda _: Opening.of(history.entries[0]))
    for entry in history.entries[1:]:
        with failing_at(history.where(entry.seq)):
            tracker.follow(entry, world := history.world(entry.seq))
            moves = _by_member(tracker)
        yield world, moves


def _by_member(tracker: MoveTracker) -> dict[str, list[Json]]:
    register = tracker.world.register
    return {member: moves_view(tracker, Viewer.of(register, member), "en")["moves"] for member in register.members}


def every_choice_on_offer_is_accepted(playtest: Playtest) -> None:
    for history in histories(playtest):
        former: dict[str, list[Json]] = {}
        for world, by_member in moments(history):
            for member, moves in by_member.items():
                # One that has not changed is tried again now and then, since what it hangs on may have.
                for move in moves:
                    if move not in former.get(member, ()) or world.seq % _AFRESH_ENTRIES == 0:
                        with failing_at(f"{history.where(world.seq)}, {member}’s move “{move['prompt']}”"):
                            _try_each_choice(history, world, member, move)
            former = by_member


def _try_each_choice(history: History, world: World, member: str, move: Json) -> None:
    if found := UNFINISHED.search(
        " ".join([move["prompt"].replace("?", ""), *(each["label"] for each in move["choices"])])
    ):
        raise AssertionError(f"its words have {found[0]!r} in them")
    for choice in move["choices"]:
        command, needs = choice["command"], choice.get("needs", ())
        if "drop" in needs:  # An undo's own laws cover it.
            continue
        values = [[each["value"] for each in choice.get("options", {}).get(name, ())] or _TYPED for name in needs]
        refusals = []
        for added in product(*values):
            sent = SentCommand(
                id="law", type=command["type"], args=command["args"] | dict(zip(needs, added, strict=True))
            )
            try:
                recording.record(
                    world,
                    Earlier(history.table.journal, world.seq),
                    member,
                    sent,
                    recording.EntryInputs("", "", b"law", ""),
                )
                break
            except Refused as refused:
                refusals.append(str(refused))
        else:
            raise AssertionError(f"“{choice['label']}” is refused: {refusals[0]}")


def whoever_is_waited_for_has_a_move(playtest: Playtest) -> None:
    """The core knows of duels' turns, requests and contests. A game's own waits show in the moves that it lists."""
    for history in histories(playtest):
        for world, by_member in moments(history):
            moves = [move for moves in by_member.values() for move in moves]
            with failing_at(history.where(world.seq)):
                if playtest.system.moves != Moves():
                    _require_duels(world, moves)
                _require_requests(history, world, moves)
                if {move["entry"] for move in by_member[GM] if "entry" in move} != {
                    contest.entry for contest in world.register.contests.values()
                }:
                    raise AssertionError("the GM’s moves are not those of the open contests")
                if world.seq % _AFRESH_ENTRIES == 0:
                    _require_as_if_afresh(history, world, by_member)


def _require_duels(world: World, moves: list[Json]) -> None:
    def is_unapproved(fighter: str) -> bool:
        return bool((found := world.character(fighter)) and found.review)

    to_move = {(move.get("duel"), move.get("character")) for move in moves if not move.get("optional")}
    for key, duel in world.states.items():
        if isinstance(duel, DuelState) and duel.turn and (key.id, duel.turn) not in to_move:
            if world.register.options.approved_sheets and any(map(is_unapproved, duel.characters)):
                continue
            raise AssertionError("a duel waits for a fighter who has no move")


def _require_requests(history: History, world: World, moves: list[Json]) -> None:
    offered = [choice["command"] for move in moves for choice in move["choices"]]
    for key, request in world.play.requests.items():
        for character in request.waiting:
            sent = SentCommand(id="law", type="answer", args={"request": key, "character": character})
            is_offered = {"type": sent.type, "args": sent.args} in offered
            # Even a blind request is put to the player, unless it names someone of whom players know nothing.
            is_unknown = any(each.offstage for each in filter(None, map(world.character, ids_in(request.args))))
            owner = found.owner if (found := world.character(character)) and not is_unknown else None
            if not is_offered and would_accept(world, history.table.journal, owner or GM, sent):
                raise AssertionError("a request waits for a character that has no move")


def _require_as_if_afresh(history: History, world: World, by_member: dict[str, list[Json]]) -> None:
    """Optional moves are left out: one may be as secret as the entry that opened it, which no state tells.

    So is the secrecy of a move with notices, which may be about such a one.
    """

    def has_notices(move: Json) -> bool:
        return any("notices" in choice for choice in move["choices"])

    def comparable(by_member: dict[str, list[Json]]) -> Json:
        return {
            move["id"]: move | {"since": 0, "at": ""} | ({"secret": True} if has_notices(move) else {})
            for moves in by_member.values()
            for move in moves
            if not move.get("optional")
        }

    afresh = MoveTracker(world, history.table.journal, lambda _: Opening(1, "", PUBLIC))
    problem = "the moves are not those that the table alone gives. They may depend on nothing but what they read of it."
    require_equal(comparable(by_member), comparable(_by_member(afresh)), problem)
