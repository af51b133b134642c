"""Contesting an entry, and the ways in which a GM settles it."""

import builtins
from typing import Annotated

from pydantic import ConfigDict

from greffier_domain import limits
from greffier_domain.amendments.rewrite import Rewrite
from greffier_domain.dice import Dice
from greffier_domain.journal.amending import DEPENDANTS, Amended, EntryRevealed, EntryUnmasked, RegisterEvent, Step
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import games_of, history_of, sight_now, stands
from greffier_domain.refusals import LIMIT_REACHED, Refusal
from greffier_domain.rules import Command, Decision, Result
from greffier_domain.state import Contest, Register, Sight, Visibility
from greffier_domain.support.merge import Json
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import Between, MemberId, Overt, Reason, Seq

UNKNOWN_ENTRY = Refusal(
    "unknown_entry", Text("Il n’y a pas d’entrée n° {entry}.", "There is no entry {entry}."), "missing"
)
HIDDEN_ENTRY = Refusal(
    "hidden_entry",
    Text("L’entrée n° {entry} vous est cachée.", "Entry {entry} is hidden from you."),
    "forbidden",
)
ALREADY_UNDONE = Refusal(
    "already_undone", Text("L’entrée n° {entry} est déjà annulée.", "Entry {entry} is already undone.")
)
OUTSIDE_UNDO = Refusal(
    "outside_undo",
    Text(
        "L’entrée n° {entry} ({type}) est définitive : membres, options et contestations ne s’annulent pas.",
        "Entry {entry} ({type}) is permanent: members, options and contests are outside undo.",
    ),
)
NO_OUTCOME = Refusal(
    "nothing_to_redo",
    Text(
        "L’entrée n° {entry} n’a rien à corriger ou à relancer.",
        "Entry {entry} has nothing to correct or reroll.",
    ),
)
ALREADY_CONTESTED = Refusal(
    "already_contested",
    Text("Vous contestez déjà l’entrée n° {entry}.", "You already contest entry {entry}."),
)
NOT_CONTESTED = Refusal(
    "not_contested", Text("Personne ne conteste l’entrée n° {entry}.", "Nobody contests entry {entry}.")
)
ALREADY_PUBLIC = Refusal(
    "already_public", Text("L’entrée n° {entry} est déjà publique.", "Entry {entry} is already public.")
)


class AboutAnEntry(Command):
    slow = True

    entry: Overt[Seq]

    def target(self, table: Table) -> Entry:
        if self.entry > history_of(table).seq:
            raise UNKNOWN_ENTRY(entry=self.entry)
        return next(history_of(table).entries(self.entry, self.entry))

    def standing_target(self, table: Table) -> Entry:
        target = self.target(table)
        if not games_of(table).command(target.command.type).undoable:
            raise OUTSIDE_UNDO(entry=self.entry, type=target.command.type)
        if not stands(self.entry, history_of(table).marks(self.entry)):
            raise ALREADY_UNDONE(entry=self.entry)
        return target

    def is_masked(self, table: Table) -> bool:
        return str(self.entry) in table.register.masks

    def target_sight(self, table: Table) -> Sight:
        return sight_now(self.target(table).sight, history_of(table).marks(self.entry))

    def inherits(self, table: Table) -> Sight | None:
        return self.target_sight(table)


class EntryContested(RegisterEvent):
    text = Text("{member} conteste l’entrée n° {entry} : {reason}", "{member} contests entry {entry}: {reason}")

    contest: str
    entry: int
    member: MemberId
    reason: str
    visibility: Visibility

    def evolve(self, state: Register) -> Register:
        contest = Contest(entry=self.entry, member=self.member, reason=self.reason, visibility=self.visibility)
        return state.but(contests={**state.contests, self.contest: contest})


class ContestOpened(Result):
    contest: Overt[str]


class ContestEntry(AboutAnEntry):
    """Ask the GM to look at an entry again."""

    type = "contest"
    caption = Text("Contester", "Contest")
    returns = ContestOpened
    undoable = False

    reason: Overt[Reason]

    def authorise(self, table: Table) -> None:
        sight = self.target_sight(table)
        involved = table.member in (sight.audience, self.target(table).member)
        if sight.visibility != "public" and not (involved or table.by_gm):
            raise HIDDEN_ENTRY(entry=self.entry)

    def inherits(self, table: Table) -> Sight | None:
        hidden = self.target_sight(table).visibility != "public"
        return Sight(visibility="private", audience=table.member) if hidden else None

    def decide(self, table: Table, dice: Dice) -> Decision:
        self.standing_target(table)
        own = [contest.entry for contest in table.register.contests.values() if contest.member == table.member]
        if self.entry in own:
            raise ALREADY_CONTESTED(entry=self.entry)
        if len(own) >= limits.OPEN_CONTESTS_PER_MEMBER:
            what = Text("contestations ouvertes par membre", "open contests per member")
            raise LIMIT_REACHED(limit=limits.OPEN_CONTESTS_PER_MEMBER, what=what)
        contest = table.new_id("contest")
        yield EntryContested(
            contest=contest,
            entry=self.entry,
            member=table.member,
            reason=self.reason,
            visibility=table.act.visibility,
        )
        return ContestOpened(contest=contest)


class EntryUpheld(RegisterEvent):
    text = Text("{author} maintient l’entrée n° {entry} : {reason}", "{author} upholds entry {entry}: {reason}")

    entry: int
    reason: str

    def evolve(self, state: Register) -> Register:
        return state.but(contests={key: c for key, c in state.contests.items() if c.entry != self.entry})


class Uphold(AboutAnEntry):
    """Settle the contests of an entry by leaving it as it is."""

    type = "uphold"
    caption = Text("Maintenir", "Uphold")
    role = "gm"
    undoable = False

    reason: Overt[Reason]

    def decide(self, table: Table, dice: Dice) -> Decision:
        if all(contest.entry != self.entry for contest in table.register.contests.values()):
            raise NOT_CONTESTED(entry=self.entry)
        yield EntryUpheld(entry=self.entry, reason=self.reason)
        return None


class Reveal(AboutAnEntry):
    """Lift an entry's mask or, if it has none, show a private or blind entry to everyone."""

    type = "reveal"
    caption = Text("Révéler", "Reveal")
    role = "gm"
    undoable = False

    def inherits(self, table: Table) -> Sight | None:
        return self.target_sight(table) if self.is_masked(table) else None

    def decide(self, table: Table, dice: Dice) -> Decision:
        if self.is_masked(table):
            yield EntryUnmasked(entry=self.entry)
            return None
        if self.target_sight(table).visibility == "public":
            raise ALREADY_PUBLIC(entry=self.entry)
        yield EntryRevealed(entry=self.entry)
        return None


class EntryUndone(Amended):
    kind = "undo"
    text = Text("{author} annule l’entrée n° {entry} ({reason})", "{author} undoes entry {entry} ({reason})")


class EntryCorrected(Amended):
    kind = "correct"
    text = Text(
        "{author} corrige l’entrée n° {entry} avec les mêmes dés"
        "[{newer_rules:?}, selon les règles actuelles] ({reason})",
        "{author} corrects entry {entry} with the same dice[{newer_rules:?}, under today’s rules] ({reason})",
    )


class EntryRerolled(Amended):
    kind = "reroll"
    text = Text(
        "{author} relance l’entrée n° {entry}[{newer_rules:?} selon les règles actuelles] ({reason})",
        "{author} rerolls entry {entry}[{newer_rules:?} under today’s rules] ({reason})",
    )


class Amendment(Result):
    """After a correction or a reroll it also has the fields of the new outcome."""

    model_config = ConfigDict(extra="allow")

    undone: Overt[tuple[int, ...]]
    restored: Overt[tuple[int, ...] | None] = None

    @classmethod
    def of(cls, event: Amended) -> "Amendment":
        undone = [r.seq for r in event.revisions if r.before.shown == r.seq != r.after.shown]
        restored = [r.seq for r in event.revisions if r.after.shown == r.seq != r.before.shown]
        outcome = event.steps[0].result if event.steps else {}
        return cls.load({**outcome, "undone": undone, "restored": restored or None})


class _Amend(AboutAnEntry):
    returns = Amendment
    role = "gm"

    reason: Overt[Reason]
    drop: Overt[Annotated[tuple[Seq, ...], Between(0, limits.UNDO_DISTANCE_ENTRIES)] | None] = None

    def begin(self, table: Table) -> Rewrite:
        self.standing_target(table)
        return Rewrite(table.act.campaign, history_of(table), self.entry)

    def step_of(self, rewrite: Rewrite, table: Table) -> Step:
        step = rewrite.step
        if step is None:
            raise NO_OUTCOME(entry=self.entry)
        table.hidden_read.update(self.target(table).hidden)
        return step.but(sight=step.sight.but(visibility=table.act.visibility))

    def require_agreement(self, rewrite: Rewrite) -> None:
        if sorted(set(self.drop or ())) != rewrite.dependants:
            raise DEPENDANTS(drop=rewrite.dependants, older=rewrite.under_older_rules)

    def conclude(self, kind: builtins.type[Amended], rewrite: Rewrite) -> Decision:
        event = kind(
            entry=self.entry,
            reason=self.reason,
            revisions=rewrite.revisions(),
            steps=tuple(rewrite.steps),
            newer_rules=(bool(rewrite.steps) and rewrite.follows_newer_rules()) or None,
        )
        yield event
        yield from rewrite.compensations()
        return Amendment.of(event)


class Undo(_Amend):
    """Take an entry back, with the later entries that depend on it."""

    type = "undo"
    caption = Text("Annuler", "Undo")

    def decide(self, table: Table, dice: Dice) -> Decision:
        rewrite = self.begin(table)
        rewrite.undo()
        self.require_agreement(rewrite)
        return (yield from self.conclude(EntryUndone, rewrite))


class Correct(_Amend):
    """Decide an entry again in its place, with the same dice and changed arguments."""

    type = "correct"
    caption = Text("Corriger", "Correct")

    args: Json

    def decide(self, table: Table, dice: Dice) -> Decision:
        rewrite = self.begin(table)
        step = self.step_of(rewrite, table)
        kind = games_of(table).command(step.type)
        step = step.but(args=kind.corrected(step.args, self.args))
        kind.parse(step.args)
        rewrite.find_dependants(step)
        self.require_agreement(rewrite)
        rewrite.correct(step, dice)
        table.hidden_read |= rewrite.hidden_read
        return (yield from self.conclude(EntryCorrected, rewrite))


class Reroll(_Amend):
    """Undo an entry, then play the same command now with new dice."""

    type = "reroll"
    caption = Text("Relancer", "Reroll")

    def decide(self, table: Table, dice: Dice) -> Decision:
        rewrite = self.begin(table)
        step = self.step_of(rewrite, table)
        if not step.dice:
            raise NO_OUTCOME(entry=self.entry)
        rewrite.remove(step)
        self.require_agreement(rewrite)
        outcome = rewrite.replay_at_head(step.but(origin=table.act.origin), dice)
        table.hidden_read |= rewrite.hidden_read
        result = yield from self.conclude(EntryRerolled, rewrite)
        yield from outcome.events
        return result
