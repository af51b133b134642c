"""An amendment comes out as if play had gone that way, and changes as little as it can."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

from greffier_domain.amendments.answering import NamedIds
from greffier_domain.journal import recording
from greffier_domain.journal.amending import amendment_of
from greffier_domain.journal.deciding import Outcome
from greffier_domain.journal.entry import Entry, SentCommand
from greffier_domain.journal.history import Earlier
from greffier_domain.journal.mentions import ids_in
from greffier_domain.journal.previewing import look_ahead
from greffier_kit.failures import failing_at, require_same_states
from greffier_kit.fresh import FreshCampaign
from greffier_kit.histories import History, Playtest, histories
from greffier_kit.laws.undoing import undoable
from greffier_kit.tabletop import GM

_REROLLS = 20
_UNDOS = 40


class Amendment(NamedTuple):
    where: str
    entry: Entry
    before: FreshCampaign
    chosen: Collection[int] = ()
    """What the GM asked to strike out."""

    def after(self) -> FreshCampaign:
        after = self.before.copy()
        after.follow(self.entry)
        return after


def an_amendment_leaves_the_state_of_a_fresh_campaign(playtest: Playtest) -> None:
    for history in histories(playtest):
        for amendment in _amendments(history):
            with failing_at(amendment.where):
                _require_a_fresh_state(history, amendment)


def an_amendment_strikes_out_only_what_cannot_stand(playtest: Playtest) -> None:
    for history in histories(playtest):
        for amendment in _amendments(history):
            with failing_at(amendment.where):
                _require_the_least_change(history, amendment)


def a_standing_roll_can_be_rerolled_at_any_later_time(playtest: Playtest) -> None:
    for history in histories(playtest):
        for seq, head, fresh in _drawn(history, [entry.seq for entry in history.entries if entry.dice], _REROLLS):
            if not any(played.seq == seq and played.used_dice for played in fresh.play()):
                continue  # It was carried over to where it needs no die.
            with failing_at(where := f"{history.where(seq)}, rerolled after entry {head}"):
                amendment = Amendment(where, _amended(history, "reroll", seq, head), fresh)
                if not amendment.entry.dice or any(die.from_seq for die in amendment.entry.dice):
                    raise AssertionError("its dice are not new")
                _require_a_fresh_state(history, amendment)
                _require_the_least_change(history, amendment)


def _moments(history: History) -> Iterator[tuple[int, FreshCampaign]]:
    """What stands after each entry."""
    fresh = FreshCampaign(history.table.id, history.table.journal)
    for entry in history.entries:
        fresh.follow(entry)
        yield entry.seq, fresh.copy()


def _drawn(history: History, seqs: Sequence[int], most: int) -> Iterator[tuple[int, int, FreshCampaign]]:
    """Some of those entries, each with one of the moments at which it stands."""
    rng, moments = Random(history.seed), list(_moments(history))
    for seq in rng.sample(seqs, min(len(seqs), most)):
        yield seq, *rng.choice([(head, fresh) for head, fresh in moments if seq in fresh.standing])


def _amendments(history: History) -> Iterator[Amendment]:
    """Those that were played mostly reach back a few entries, so undos that reach further are tried too."""
    for (_, before), entry in zip(_moments(history), history.entries[1:], strict=False):
        if amendment_of(entry):
            yield Amendment(history.where(entry.seq), entry, before, history.chosen.get(entry.seq, ()))
    of_the_game = [entry.seq for entry in history.entries if entry.games.game_of(entry.command.type).key]
    for seq, head, fresh in _drawn(history, of_the_game, _UNDOS):
        with failing_at(where := f"{history.where(seq)}, undone after entry {head}"):
            if (seq, head) not in history.undos:
                history.undos[seq, head] = _amended(history, "undo", seq, head)
        yield Amendment(where, history.undos[seq, head], fresh)


def _amended(history: History, kind: str, seq: int, head: int) -> Entry:
    """The entry that would have followed `head`."""

    def command(**more: object) -> SentCommand:
        return SentCommand(id="law", type=kind, args={"entry": seq, "reason": "law", **more})

    world, journal = history.world(head), Earlier(history.table.journal, head)
    preview = look_ahead(world, journal, GM, command())
    assert preview.amendment
    inputs = recording.EntryInputs("2026-01-01T20:00:00.000Z", "law", b"%d" % seq, "law")
    entry = preview.entry or recording.record(world, journal, GM, command(drop=preview.amendment.drop), inputs)
    if unforeseen := set(entry.result["undone"]) - {seq, *preview.amendment.drop, *preview.amendment.may_drop}:
        raise AssertionError(f"it strikes out entry {min(unforeseen)}, of which its preview said nothing")
    return entry


def _require_a_fresh_state(history: History, amendment: Amendment) -> None:
    fresh = amendment.after()
    for played in fresh.play():
        if played.outcome is None:
            raise AssertionError(f"entry {played.seq} stands, but a fresh campaign cannot play it in its place")
    found = history.world(amendment.entry.seq - 1).after(amendment.entry).states
    problem = (
        "a fresh campaign that plays the standing commands in their places, with the same dice, has another state."
    )
    require_same_states(undoable(found), undoable(fresh.states), problem)


def _require_the_least_change(history: History, amendment: Amendment) -> None:
    entry, after = amendment.entry, amendment.after()
    former = list(amendment.before.play())
    until_now = {played.seq: played.outcome for played in former if played.outcome}
    premises = {played.seq: played.premise for played in former}
    known_turns = {turn for outcome in until_now.values() for turn in _turns_begun(outcome)}
    new_turns: set[str] = set()
    refilled = {
        after.commands[seq].place for seq in after.standing - amendment.before.standing if seq in after.commands
    }
    target = history.entries[entry.command.args["entry"] - 1]
    brought_back = target.result.get("restored", ()) if amendment_of(target) else ()
    meant = {target.seq, *brought_back, *amendment.chosen}
    struck = [seq for seq in entry.result["undone"] if seq in until_now and seq not in meant]
    for seq, stands, outcome, _, premise in after.play(
        [seq for seq in struck if after.commands[seq].place not in refilled]
    ):
        new_turns |= _turns_begun(outcome) - known_turns if outcome and stands else set()
        if outcome is None or seq not in until_now:
            continue
        is_the_same = premise == premises[seq] and _answers_the_same(
            after.commands[seq].args, until_now[seq], outcome, new_turns
        )
        if is_the_same and not stands:
            raise AssertionError(f"it strikes out entry {seq}, which the rules still accept with its own dice")
        if stands and not is_the_same:
            raise AssertionError(f"it carries entry {seq} over to another roll or turn than the one that it answered")


def _turns_begun(outcome: Outcome) -> frozenset[str]:
    return NamedIds.by(outcome.events).turns & outcome.table.ids_made


def _answers_the_same(args: Mapping[str, object], then: Outcome, now: Outcome, new_turns: set[str]) -> bool:
    own = ids_in(args) | then.table.ids_made | now.table.ids_made
    was, becomes = NamedIds.by(then.events).less(own), NamedIds.by(now.events).less(own)
    is_renamed = len(was.turns) == len(becomes.turns) and becomes.turns <= new_turns
    return was.things == becomes.things and (was.turns == becomes.turns or is_renamed)
