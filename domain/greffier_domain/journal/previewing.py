"""Looking ahead at a command, without drawing a die or storing anything."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from greffier_domain import limits
from greffier_domain.dice import Dice, DieNeeded
from greffier_domain.journal import recording
from greffier_domain.journal.amending import Revision
from greffier_domain.journal.bounds import require_room_for
from greffier_domain.journal.deciding import Outcome, cut_short_by, decide, sight_asked
from greffier_domain.journal.entry import Entry, SentCommand
from greffier_domain.journal.history import History
from greffier_domain.journal.outcomes import possible_outcomes, sample_outcomes
from greffier_domain.journal.world import World
from greffier_domain.refusals import Refused
from greffier_domain.rules import Command, Odds, rehearse
from greffier_domain.state import PUBLIC, Caution, Changes, Contest, Sight, States
from greffier_domain.table import Act, Table
from greffier_domain.text import Text


@dataclass(frozen=True, slots=True)
class PossibleChanges:
    """The states that a command changes, for each way in which its dice were seen to fall."""

    before: States
    futures: Sequence[Changes]


@dataclass(frozen=True, slots=True)
class AmendmentPreview:
    """What an amendment would make of the journal."""

    possible: PossibleChanges
    revisions: Sequence[Revision]
    affected: Sequence[int]
    """The later entries that go or read otherwise, or that may."""
    drop: list[int]
    under_older_rules: list[int]
    reopened: Sequence[Contest]
    cut_short: Sequence[Caution]
    """What later entries leave unfinished, or may, and did not."""
    is_a_sample: bool = False
    """Whether new dice have too many outcomes to try them all. They may then change more than was seen."""
    may_drop: Sequence[int] = ()
    """The entries that go only if the new dice require it."""
    seen_to_drop: Sequence[int] = ()
    """Those among them that one of the outcomes tried did strike out."""


class PreviewTable(Table):
    """On this table an amendment needs no agreement, and leaves its preview."""

    amendment: AmendmentPreview | None = None


@dataclass(frozen=True, slots=True)
class Preview:
    """What a command would do. There is an `entry` only when it needs no new die."""

    rule: str
    sight: Sight
    possible: PossibleChanges
    entry: Entry | None = None
    amendment: AmendmentPreview | None = None
    odds: Odds | None = None
    odds_read_hidden: bool = False
    read_hidden: bool = False
    forewarning: Text | None = None
    contesters: Sequence[str] = ()
    cut_short: Sequence[Caution] = ()


def look_ahead(world: World, history: History, author: str, sent: SentCommand) -> Preview:
    """What a command would do. Any dice that were entered with it are ignored."""
    act = recording.act_for(world, author, sent)
    table, dice, entry = PreviewTable(world.states, act, history), Dice(), None
    try:
        command, sent = recording.completed(table, sent)
        rule, sight, outcomes = command.stands_for(table), sight_asked(command, table), []
        with suppress(DieNeeded):
            outcomes = [decide(command, sent.args, table, dice)]
            entry = recording.seal(world, sent, recording.EntryInputs("", "", b"", ""), dice, outcomes[0])
            require_room_for(entry)
        if amendment := table.amendment:
            struck = {revision.seq for revision in amendment.revisions if revision.strikes_out}
            contesters = [contest.member for contest in world.register.contests.values() if contest.entry in struck]
            return Preview(
                rule.type, entry.sight if entry else sight, amendment.possible, entry, amendment, contesters=contesters
            )
        outcomes = outcomes or _explore(command, sent, world, act, history)
        untouched = Table(world.states, table.act, history)
        odds, odds_read_hidden = rule.odds(untouched), bool(untouched.hidden_read)
        forewarning = rule.forewarning(untouched)
    except Refused as refused:
        raise recording.explained(refused, table, sent) from None
    return Preview(
        rule=rule.type,
        sight=outcomes[0].sight if outcomes else sight,
        possible=PossibleChanges(world.states, [outcome.table.changes for outcome in outcomes]),
        entry=entry,
        odds=odds,
        odds_read_hidden=odds_read_hidden,
        read_hidden=any(each.hidden_read for each in (table, untouched, *(outcome.table for outcome in outcomes))),
        forewarning=forewarning,
        cut_short=cut_short_by(rule, table.as_found()),
        contesters=(entry and entry.contesters) or (),
    )


def try_out(table: Table, sent: SentCommand) -> Command:
    """The rule that a command stands for, or the refusal that it would meet. It leaves the table as it was."""
    command = recording.authorised(table, sent)
    if (sight := sight_asked(command, table)) is not PUBLIC:
        table.act = table.act._replace(visibility=sight.visibility, to=sight.to or ())
    rehearse(command, table)
    return command.stands_for(table)


def would_accept(world: World, history: History, author: str, sent: SentCommand) -> bool:
    try:
        try_out(Table(world.states, recording.act_for(world, author, sent), history), sent)
    except Refused:
        return False
    return True


def _explore(command: Command, sent: SentCommand, world: World, act: Act, history: History) -> list[Outcome]:
    """Some outcomes of a roll. One is enough if it is public. For a secret one, they show what others could notice."""

    def decided(dice: Dice) -> Outcome:
        return decide(command, sent.args, Table(world.states, act, history), dice)

    first = next(sample_outcomes(decided, (), limits.PREVIEW_OUTCOMES), None)
    if first and first.sight.visibility == "public":
        return [first]
    return possible_outcomes(decided, (), limits.PREVIEW_OUTCOMES).found
