"""Undo, correct and reroll."""

import builtins
from typing import Annotated

from pydantic import ConfigDict
from pydantic.json_schema import SkipJsonSchema

from greffier_domain import limits
from greffier_domain.amendments.rewrite import Rewrite
from greffier_domain.commands.disputes import AboutAnEntry
from greffier_domain.dice import Dice
from greffier_domain.journal.amending import Amended, AmendmentDiff, PlayedCommand, amendment_of
from greffier_domain.journal.deciding import BLIND
from greffier_domain.journal.history import games_of, history_of
from greffier_domain.journal.mentions import ids_in
from greffier_domain.journal.previewing import PreviewTable
from greffier_domain.journal.recording import RecordingTable, ReplayCache, is_audit
from greffier_domain.refusals import Refusal, Refused, malformed
from greffier_domain.rules import Decision, Result
from greffier_domain.state import Sight
from greffier_domain.support.merge import Json
from greffier_domain.table import UNKNOWN_CHARACTER, Table
from greffier_domain.text import Text
from greffier_domain.values import Between, Overt, Reason, Seq

NO_OUTCOME = Refusal(
    "nothing_to_redo",
    Text(
        "L’entrée n° {entry} n’a rien à corriger ou à relancer.",
        "Entry {entry} has nothing to correct or reroll.",
    ),
)
DEPENDANTS = Refusal(
    "dependants",
    Text(
        "Il faut annuler aussi toutes les entrées qui tombent avec celle-ci, et seulement des entrées en vigueur qui "
        "la suivent.[ Ici : {drop}.]",
        "Every entry that goes with this one must be struck out too, and only standing entries that follow it."
        "[ Here: {drop}.]",
    ),
)
NOT_YET_IN_PLAY = Refusal(
    "unknown_character",
    Text("{name} n’était pas en jeu à ce moment-là.", "{name} was not in play at the time."),
    "missing",
)
NO_KEEP = malformed(
    "unknown_field",
    "les entrées suivantes sont conservées d’office. Nommez dans « drop » celles qui doivent tomber.",
    "later entries are carried over by default. List in “drop” those that should go.",
)


class EntryUndone(Amended):
    kind = "undo"
    text = Text(
        "{author} annule l’entrée n° {entry}[{newer_rules:?}, la suite étant rejouée selon les règles actuelles] "
        "({reason})[{reopens:?}, ce qui rouvre la contestation]",
        "{author} undoes entry {entry}[{newer_rules:?}, with what follows played again under today’s rules] "
        "({reason})[{reopens:?}, which reopens the contest]",
    )

    def text_values(self) -> Json:
        is_public = any(contest.visibility == "public" for contest in (self.reopened or {}).values())
        return {"reopens": True} if is_public else {}


class EntryCorrected(Amended):
    kind = "correct"
    text = Text(
        "{author} corrige l’entrée n° {entry}[{same_dice:?} avec les mêmes dés][ en gardant {kept}]"
        "[{new_dice:?} avec de nouveaux dés][{newer_rules:?}, selon les règles actuelles] ({reason})",
        "{author} corrects entry {entry}[{same_dice:?} with the same dice][, keeping {kept}]"
        "[{new_dice:?} with new dice][{newer_rules:?}, under today’s rules] ({reason})",
    )

    def text_values(self) -> Json:
        dice = self.steps[0].dice
        kept = [die.face for die in dice if die.from_seq]
        if len(kept) == len(dice):
            return {"same_dice": bool(kept)}
        return {"kept": kept} if kept else {"new_dice": True}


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
        undone = [revision.seq for revision in event.revisions if revision.strikes_out]
        restored = [revision.seq for revision in event.revisions if revision.restores]
        outcome = event.outcome.result if event.outcome else {}
        return cls.load({**outcome, "undone": undone, "restored": restored or None})


Seqs = Annotated[tuple[Seq, ...], Between(0, limits.UNDO_DISTANCE_ENTRIES)]


def _replay_cache(table: Table) -> ReplayCache:
    kept = table.replay_cache if isinstance(table, RecordingTable) else None
    return {} if kept is None else kept


class Amend(AboutAnEntry):
    returns = Amendment
    role = "gm"

    reason: Overt[Reason]
    drop: Overt[Seqs | None] = None
    keep: Overt[SkipJsonSchema[Seqs | None]] = None
    """A new command may not set it. Stored ones did: see `format1/amendments.py`."""

    def authorise(self, table: Table) -> None:
        super().authorise(table)
        if self.keep is not None:
            raise NO_KEEP().at("keep")
        if not table.register.is_gm(table.member):
            others = (entry for seq in self.drop or () for entry in history_of(table).entries(seq, seq))
            for entry in (self.target(table), *others):
                if not games_of(table).command(entry.rule).for_moderators:
                    table.require_gm(entry.rule)

    def begin(self, table: Table) -> Rewrite:
        """Start the amendment, or resume an earlier try. A try returns to the cache only once it reaches the head."""
        self.standing_target(table)
        act, history, drop = table.act, history_of(table), frozenset(self.drop or ())
        earlier: Rewrite | None = _replay_cache(table).pop(act, None)
        if earlier and earlier.drop == drop and earlier.extend(history):
            return earlier
        return Rewrite(act, history, self.entry, drop)

    def require_agreement(self, rewrite: Rewrite, table: Table) -> None:
        _replay_cache(table)[table.act] = rewrite  # A refusal may be tried again too, at a later head.
        if isinstance(table, PreviewTable):
            table.amendment = rewrite.preview()
        elif sorted(rewrite.drop) != rewrite.dependants:
            raise DEPENDANTS(drop=rewrite.dependants)

    def diff(self, rewrite: Rewrite) -> AmendmentDiff | None:
        return rewrite.diff()

    def conclude(self, kind: builtins.type[Amended], rewrite: Rewrite, table: Table) -> Decision:
        _replay_cache(table)[table.act] = rewrite
        table.hidden_read |= rewrite.replay.hidden_read
        event = kind(
            entry=self.entry,
            reason=self.reason,
            revisions=rewrite.revisions(),
            steps=tuple(rewrite.replay.decided_again),
            newer_rules=rewrite.replay.follows_newer_rules or None,
            account=self.diff(rewrite),
            reopened=rewrite.reopened() or None,
        )
        yield event
        yield from rewrite.compensations()
        return Amendment.of(event)


class Undo(Amend):
    """Take an entry back. Later entries are carried over with their own dice, but for those in `drop`."""

    type = "undo"
    caption = Text("Annuler", "Undo")

    def decide(self, table: Table, dice: Dice) -> Decision:
        rewrite = self.begin(table)
        if not is_audit(table):
            rewrite.require_short_chain()
        rewrite.undo()
        self.require_agreement(rewrite, table)
        return (yield from self.conclude(EntryUndone, rewrite, table))


class Redo(Amend):
    """An amendment that puts a new command in its target's place."""

    def inherits(self, table: Table) -> Sight | None:
        """Naming an offstage character makes it blind. Later commands follow its secrecy, so that comes first."""
        target = self.target(table)
        played = amendment.outcome if (amendment := amendment_of(target)) else PlayedCommand.of(target)
        named = map(table.find_character, ids_in([self.dump(), played and played.dump()]))
        return BLIND if any(found and found.offstage for found in named) else super().inherits(table)

    def played_of(self, rewrite: Rewrite, table: Table) -> PlayedCommand:
        played = rewrite.played
        if played is None:
            raise NO_OUTCOME(entry=self.entry)
        table.hidden_read.update(self.target(table).hidden)
        return played.but(sight=played.sight.but(visibility=table.act.visibility, to=table.act.to or None))

    def replace(self, rewrite: Rewrite, played: PlayedCommand, table: Table, dice: Dice) -> None:
        """The GM agrees before any die is drawn, since a refusal after that would let them roll again."""
        recording = table if isinstance(table, RecordingTable) else None
        if not (recording and (recording.is_audit or recording.is_agreed or rewrite.is_plainly_agreed(played))):
            rewrite.foresee(played)
            self.require_agreement(rewrite, table)
        if recording:
            recording.is_agreed = True
        rewrite.replace(played, dice)


class Correct(Redo):
    """Decide an entry again in its place, with the same dice and changed arguments."""

    type = "correct"
    caption = Text("Corriger", "Correct")

    args: Json

    def decide(self, table: Table, dice: Dice) -> Decision:
        rewrite = self.begin(table)
        played = self.played_of(rewrite, table)
        kind = games_of(table).command(played.type)
        args, kept = kind.corrected(played.args, self.args), (*played.dice, *rewrite.dice_set_aside(played.dice))
        if not is_audit(table):
            kind.require_current(self.args, whole=False)
        kind.parse(args)
        corrected = played.but(args=args, dice=kept)
        try:
            if not is_audit(table):
                rewrite.vet(corrected, played)
            self.replace(rewrite, corrected, table, dice)
        except Refused as refused:
            if refused.refusal is UNKNOWN_CHARACTER and (found := table.find_character(refused.values["id"])):
                raise NOT_YET_IN_PLAY(name=found.name) from None
            raise
        return (yield from self.conclude(EntryCorrected, rewrite, table))


class Reroll(Redo):
    """Decide an entry again in its place, with new dice."""

    type = "reroll"
    caption = Text("Relancer", "Reroll")

    def decide(self, table: Table, dice: Dice) -> Decision:
        rewrite = self.begin(table)
        played = self.played_of(rewrite, table)
        if not played.dice:
            raise NO_OUTCOME(entry=self.entry)
        self.replace(rewrite, played.but(dice=()), table, dice)
        return (yield from self.conclude(EntryRerolled, rewrite, table))
