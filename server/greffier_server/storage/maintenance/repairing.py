"""Repairing one campaign's journal and keyring in place, from a backup.

Each step is one transaction that loses no good data, so a repair that fails or is killed can be run again.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import cast
from uuid import UUID

import orjson
from eventsourcing.persistence import IntegrityError, StoredEvent

from greffier_domain.aggregates.stream import last_version_at, stream_id
from greffier_domain.commands.membership import Join, RenewLink
from greffier_domain.refusals import Refused
from greffier_server.storage.campaign.indexes import (
    COMMAND_ROW_ID_CHARS,
    COMMAND_ROW_TOPIC,
    marked_stream,
    marks_stream,
    sessions_stream,
)
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.campaign.keyring import Keyring, readable_holders
from greffier_server.storage.campaign.lines import last_seq
from greffier_server.storage.campaign.mending import mend
from greffier_server.storage.campaign.opening import open_for_play, renew_seeds
from greffier_server.storage.engine.checksums import passes
from greffier_server.storage.engine.damage import Damaged
from greffier_server.storage.engine.database import (
    BACKED_UP_AT,
    DROP_READ_MODELS,
    ENTRY_TOPIC,
    ERASED,
    EVENTS,
    SET,
    Database,
    Statements,
    TableRow,
    delete_row,
    keyring_stream,
    write_row,
)
from greffier_server.storage.maintenance.entry_streams import entries_or_none, streams_of
from greffier_server.storage.maintenance.organisers import give_back
from greffier_server.storage.maintenance.salvage import salvaged_lines, stored_lines

SetAside = Callable[[Iterator[TableRow]], None]


@dataclass(slots=True)
class RestoredCampaign:
    campaign: str
    entries: int
    """0 if none could be saved."""
    lost: int | None
    """The later entries that the store had. None if that is not known."""
    has_earlier_links: bool = True
    """Whether a link or an invite that was revoked since may work again."""
    has_no_links: bool = False


class Repair:
    def __init__(
        self, database: Database, backup: Database | None, campaign: str, *, beside_play: bool, keeps_later: bool = True
    ) -> None:
        self._database, self._backup, self._campaign, self._beside_play = database, backup, campaign, beside_play
        self._keeps_later = keeps_later
        """Whether the store's own entries follow the backup's, or take their place if the two have diverged."""
        self._journal, self._keyring = UUID(campaign), keyring_stream(campaign)

    def run(self, had: int | None, set_aside: SetAside) -> RestoredCampaign:
        """The journal `had` that many entries, if that is known. `set_aside` gets its rows before any is dropped."""
        database, campaign = self._database, self._campaign
        if not (head := last_seq(database, campaign)) and campaign not in database.search_campaigns():
            kept, had = self._add(), None
            same = kept
        else:
            kept, same = self._mend_journal(had, set_aside)
        still_there = kept if self._keeps_later else same
        lost = None if had is None else max(had - still_there, head - still_there, 0)
        restored = RestoredCampaign(campaign, kept, lost, has_earlier_links=lost != 0)
        if kept:
            self._mend_keyring(restored)
            with suppress(Refused):  # Without its game, the rest is done when it is first opened.
                mend(database, campaign, beside_play=self._beside_play)
                open_for_play(database, campaign)
                if last_seq(database, campaign) == head > kept:
                    renew_seeds(database, campaign)  # Or a running server, seeing the same length, would write on.
        return restored

    def _add(self) -> int:
        backup, campaign = self._backup, self._campaign
        if not (backup and (kept := last_seq(backup, campaign))):
            return 0
        self._database.remember(BACKED_UP_AT + campaign, str(kept))
        self._database.load(self._rows_in(backup), deciding=partial(give_back, self._database, backup, [campaign]))
        return kept

    def _mend_journal(self, had: int | None, set_aside: SetAside) -> tuple[int, int]:
        """Its length, and how many entries come before the first that changed."""
        database, campaign = self._database, self._campaign
        while True:
            head, kept, changed = last_seq(database, campaign), 0, {}
            lines = salvaged_lines(campaign, database if self._keeps_later else None, self._backup)
            pairs = zip(lines, stored_lines(database, campaign), strict=False)
            for kept, (line, stored) in enumerate(pairs, 1):
                if line != stored:
                    changed[kept] = StoredEvent(self._journal, kept, ENTRY_TOPIC, line)
            if not kept:
                return 0, 0
            same = min(changed, default=kept + 1) - 1
            has_diverged = not self._keeps_later and same < head
            if kept < head or has_diverged:
                set_aside(self._rows_in(database))
            is_cut = kept < max(had or 0, head) or has_diverged
            goes_back = is_cut or had is None or max(changed, default=0) >= head
            # A line that differs may have had its words erased, so what follows from it goes too.
            later = list(self._rows_after(same, kept)) if is_cut else []
            keyring = self._readable_keyring(database) if goes_back else None
            if keyring and not self._keeps_later:
                keyring = self._with_the_latest_links(keyring, same)
            erased = database.next_erasure_token() if has_diverged and self._brings_an_erasure(same) else None
            with suppress(IntegrityError), database.projecting(campaign) as execute:
                if goes_back:
                    self._cut(execute, kept, later)
                if keyring:  # No row of it may stand past the journal's end.
                    self._write_keyring(execute, keyring)
                if erased:  # The words must leave the files and the backups, as if it had been played here.
                    execute(SET, (ERASED, erased))
                for row in changed.values():
                    write_row(execute, EVENTS, row)
                return kept, same

    def _with_the_latest_links(self, ours: Keyring, same: int) -> Keyring:
        """A backup from another computer, or one that a restore set aside, may know of later ones than the store."""
        if not (self._backup and (saved := self._readable_keyring(self._backup))):
            return ours
        here, there = (_links_given(Journal(source, self._campaign), same) for source in (self._database, self._backup))
        digests = {member: hashed for hashed, member in ours.holders.items()}
        for hashed, member in saved.holders.items():
            if member not in digests or there.get(member, "") > here.get(member, ""):
                digests[member] = hashed
        return replace(ours, holders={hashed: member for member, hashed in digests.items()})

    def _brings_an_erasure(self, same: int) -> bool:
        later = entries_or_none(Journal(self._backup, self._campaign), same + 1) if self._backup else ()
        return any(entry and entry.erases for _, entry in later)

    def _cut(self, execute: Statements, kept: int, later: list[TableRow]) -> None:
        journal, own = (self._journal.hex, kept), [row for _, row in later if row.topic == ENTRY_TOPIC]
        if execute(f"DELETE FROM {EVENTS} WHERE originator_id = ? AND originator_version > ?", journal) != len(own):
            raise IntegrityError("the journal has changed meanwhile")
        for table, row in later:
            delete_row(execute, table, cast(UUID, row.originator_id), row.originator_version)
        execute(DROP_READ_MODELS, (self._campaign,))
        execute(SET, (BACKED_UP_AT + self._campaign, str(kept)))

    def _rows_after(self, same: int, kept: int) -> Iterator[TableRow]:
        """The keys of the entries past `kept`, of their command rows, and of the other rows after entry `same`."""
        campaign, parts, command_rows = self._campaign, set[UUID](), set[UUID]()
        played = kept if self._keeps_later else same
        for seq, entry in entries_or_none(Journal(self._database, campaign), same + 1):
            streams = streams_of(campaign, entry) if entry else set()
            parts |= streams
            command_rows |= streams if seq > played else set()
        last = max(kept, last_seq(self._database, campaign))
        by_seq = {self._journal, sessions_stream(campaign), marked_stream(campaign)}
        by_seq |= {marks_stream(campaign, seq) for seq in range(1, last + 1)}
        for table, row in self._database.dump():
            stream, version, topic = cast(UUID, row.originator_id), row.originator_version, row.topic
            if (table, stream) == (EVENTS, self._journal):
                goes, topic = version > kept, ENTRY_TOPIC
            elif topic == COMMAND_ROW_TOPIC:
                command_row = orjson.loads(row.state) if passes(row) else {}
                goes = stream in command_rows or (
                    command_row.get("of") == campaign[:COMMAND_ROW_ID_CHARS] and command_row["seq"] > played
                )
            elif stream in by_seq:
                goes = version > same
            elif goes := version > last_version_at(same) and (stream in parts or self._is_on_a_part(row)):
                parts.add(stream)  # For its snapshots, which come last.
            if goes:
                yield table, StoredEvent(stream, version, topic, b"")

    def _is_on_a_part(self, row: StoredEvent) -> bool:
        with suppress(ValueError, LookupError, TypeError):
            return stream_id(self._campaign, orjson.loads(row.state)["on"]) == row.originator_id
        return False

    def _mend_keyring(self, restored: RestoredCampaign) -> None:
        database, campaign = self._database, self._campaign
        if self._fits(self._readable_keyring(database)):
            return
        saved = self._readable_keyring(self._backup)
        holders = readable_holders(filter(None, (self._backup, database)), campaign)
        keyring = saved if saved and self._fits(saved) else Keyring.new(campaign)
        restored.has_earlier_links, restored.has_no_links = True, keyring is not saved
        with database.projecting(campaign) as execute:
            self._write_keyring(execute, replace(keyring, holders=holders))
            if keyring is not saved:
                execute(SET, (BACKED_UP_AT + campaign, str(last_seq(database, campaign))))

    def _readable_keyring(self, source: Database | None) -> Keyring | None:
        with suppress(Damaged):
            return Keyring.load(source, self._campaign) if source else None
        return None

    def _fits(self, keyring: Keyring | None) -> bool:
        try:
            with suppress(Refused):  # Without its game, that cannot be told.
                if keyring:
                    keyring.require_fits(Journal(self._database, self._campaign).campaign_alone().own)
        except Damaged:
            return False
        return keyring is not None

    def _write_keyring(self, execute: Statements, keyring: Keyring) -> None:
        execute(f"DELETE FROM {EVENTS} WHERE originator_id = ?", (self._keyring.hex,))
        for row in keyring.rows():
            write_row(execute, EVENTS, row)

    def _rows_in(self, source: Database) -> Iterator[TableRow]:
        """Its journal and its keyring, unchecked."""
        lines = islice(stored_lines(source, self._campaign), last_seq(source, self._campaign))
        yield from ((EVENTS, StoredEvent(self._journal, seq, ENTRY_TOPIC, line)) for seq, line in enumerate(lines, 1))
        yield from ((EVENTS, row) for row in source.events.select_events(self._keyring))


def _links_given(journal: Journal, after: int) -> dict[str, str]:
    """When each member last got one."""
    entries = filter(None, (entry for _, entry in entries_or_none(journal, after + 1)))
    given = (entry for entry in entries if entry.command.type in (Join.type, RenewLink.type))
    return {entry.command.args.get("member", entry.author): entry.at for entry in given}
