"""An entry that today's rules decide otherwise: whether a change of rules explains it, and what is still checked."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from greffier_domain.amendments.rewrite import Rewrite
from greffier_domain.amendments.timeline import Timeline
from greffier_domain.commands.amendments import Correct, Reroll, Undo
from greffier_domain.commands.requests import Answer, Conclude
from greffier_domain.dice import Die, EnteredDice, ServerDice
from greffier_domain.events import CharacterRetired
from greffier_domain.format1.twin_keys import reads_its_twins
from greffier_domain.journal import recording
from greffier_domain.journal.amending import Amended, PlayedCommand, Restored, amendment_of
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.mentions import ids_in
from greffier_domain.journal.signatures import dice_label
from greffier_domain.journal.signers import accepted_witness, by_its_device
from greffier_domain.journal.versions import Versions, has_ambiguous_keys, rules_have_changed
from greffier_domain.journal.world import World
from greffier_domain.refusals import Refused
from greffier_domain.state import Register, system_of
from greffier_domain.table import Act, Table
from greffier_projections.audit.scratch_journal import ScratchJournal

_AMENDING = (Undo.type, Correct.type, Reroll.type)
_STANDING_IN = (Answer.type, Conclude.type, Correct.type, Reroll.type)


@dataclass(frozen=True)
class OlderEntry:
    entry: Entry
    today: Entry | Refused
    journal: ScratchJournal
    """Its head is just before the entry."""
    versions: Versions
    """Those under which it was played."""

    def is_excused(self) -> bool:
        """Whether a later version changed its command or, for an amendment, one that it had to decide again."""
        entry = self.entry
        if entry.rule != self._rule():
            return False
        return any(map(self._has_changed, (PlayedCommand.of(entry), *self._decided_again())))

    def fault(self) -> str | None:
        """All that holds under any version of the rules."""
        entry, before = self.entry, self.journal.head
        table = Table(before.states, recording.act_for(before, entry.author, entry.command), self.journal)
        kind, after = entry.games.command(entry.command.type), before.after(entry)
        has_rank = table.by_staff if kind.for_moderators else table.register.is_gm(table.member)
        if table.member != entry.member or (kind.role == "gm" and not system_of(kind) and not has_rank):
            return "its author had no right to send it"
        if any(entry.names.get(key) != after.register.members[key].name for key in (entry.author, entry.member)):
            return "its “names” is not what its command gives"
        if entry.signature and not self._is_rightly_signed(before.register):
            return "it is not signed by the devices that it names"
        if not self._dice_follow():
            return "its dice do not follow from its seed and its command"
        if self._oversteps(before, after) or (
            self._has_twins(PlayedCommand.of(entry)) and not reads_its_twins(entry, table)
        ):
            return "it has events that no version of its command could give"
        return self._amendment_fault(amendment, table.act) if (amendment := amendment_of(entry)) else None

    def _is_rightly_signed(self, register: Register) -> bool:
        entry, signature, witness = self.entry, self.entry.signature, self.entry.witness
        return (signature is None or signature == by_its_device(register, entry.author, signature)) and (
            witness is None or witness == accepted_witness(register, witness, (entry.author, entry.member))
        )

    def _amendment_fault(self, amendment: Amended, act: Act) -> str | None:
        # An amendment of format 1 read an edit with twin keys back in another order than play had.
        misread = {record.on for played in self._decided_again() if self._has_twins(played) for record in played.events}
        rewrite = Rewrite(recording.as_of(act, self.entry.games, self.versions), self.journal, amendment.entry)
        for played in rewrite.follow(amendment):
            if not (self._has_changed(played) or ids_in(played.dump()).intersection(key.id for key in misread)):
                return "the rules, run again on its dice, give other events"
        restored = [event for event in self.entry.loaded_events if isinstance(event, Restored)]
        expected = list(rewrite.compensations())
        if [event for event in restored if event.on not in misread] != [e for e in expected if e.on not in misread]:
            return "the state that it restores is not the one that the standing entries give"
        rerolled = self.entry.loaded_events[1 + len(restored) :]
        if amendment.account and amendment.account.before != rewrite.diff(rerolled).before:
            return "the state that it says it replaces is not the one that there was"
        return None

    def _has_changed(self, played: PlayedCommand) -> bool:
        world = self.journal.head
        enabled = world.register.rulings if world.seq else self.entry.command.args["systems"]
        return rules_have_changed(world.games, self.versions, enabled, played.type, played.rule, played.args)

    def _has_twins(self, played: PlayedCommand) -> bool:
        return has_ambiguous_keys(self.entry.games, self.versions, played.type, played.args)

    def _rule(self) -> str:
        if isinstance(self.today, Entry):
            return self.today.rule
        return self.entry.rule if self.entry.command.type in _STANDING_IN else self.entry.command.type

    def _timeline(self) -> Timeline | None:
        amendment = amendment_of(self.entry)
        if amendment and self.entry.command.type in _AMENDING and amendment.entry == self.entry.command.args["entry"]:
            return Timeline(self.journal, amendment.entry)
        return None

    def _decided_again(self) -> Iterator[PlayedCommand]:
        for earlier in self._timeline() or ():
            amendment = amendment_of(earlier)
            yield from amendment.steps if amendment else [PlayedCommand.of(earlier)]

    def _dice_follow(self) -> bool:
        entry, sent = self.entry, self.entry.command
        seed = bytes.fromhex(entry.proof.seed) if entry.proof else b""
        dice = (
            ServerDice.seeded(seed, self.journal.head.campaign, dice_label(sent.id, entry.signature, entry.witness))
            if sent.dice is None
            else EnteredDice(sent.dice)
        )
        drawn = [die for die in entry.dice if die.from_seq is None]
        for die in drawn:
            dice.roll_fate(die.purpose) if "fate" in (die.marks or ()) else dice.roll(die.sides, die.purpose)
        dice.finish()
        kept = [(die, next(self.journal.entries(die.from_seq, die.from_seq))) for die in entry.dice if die.from_seq]
        return (
            _as_they_fell(dice.rolled) == _as_they_fell(drawn)
            and (entry.proof is not None) == any(die.source == "server" for die in drawn)
            and (not kept or sent.type == Correct.type)
            and all(die.as_it_fell().but(from_seq=None) in _as_they_fell(first.dice) for die, first in kept)
        )

    def _oversteps(self, before: World, after: World) -> bool:
        entry = self.entry
        if [record.on for record in entry.events] != [event.on for event in entry.loaded_events]:
            return True
        of_core = [event for event in entry.loaded_events if not system_of(event.__class__)]
        if entry.games.game_of(entry.command.type).key:
            return any(not isinstance(event, CharacterRetired) for event in of_core)
        if self._timeline() is None and any(isinstance(event, Amended | Restored) for event in of_core):
            return True
        return before.seq > 0 and before.register.members != after.register.members


def _as_they_fell(dice: Iterable[Die]) -> list[Die]:
    return [die.as_it_fell() for die in dice]
