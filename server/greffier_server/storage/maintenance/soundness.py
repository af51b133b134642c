"""Checking a whole store. It only reads, and play may go on."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from typing import cast
from uuid import UUID

import orjson

from greffier_domain.journal.chain import BrokenChain, Chain
from greffier_domain.journal.world import World
from greffier_domain.refusals import Refused
from greffier_domain.support.pacing import give_way
from greffier_server.storage.campaign.comparison import Comparison, Progress
from greffier_server.storage.campaign.indexes import COMMAND_ROW_ID_CHARS, COMMAND_ROW_TOPIC
from greffier_server.storage.campaign.journal import LATEST, Journal
from greffier_server.storage.campaign.keyring import Keyring
from greffier_server.storage.engine.checksums import passes
from greffier_server.storage.engine.damage import Damaged
from greffier_server.storage.engine.database import (
    ENTRY_TOPIC,
    GRANT_TOPIC,
    SECRET_TOPIC,
    STORE_VERSION,
    Database,
    UnusableStore,
)


@dataclass(slots=True)
class Verdict:
    campaign: str
    entries: int = 0
    damage: list[Damaged] = field(default_factory=list)
    not_compared: str | None = None
    """Why its derived rows were not compared with its journal, such as a missing game."""

    @property
    def has_its_journal(self) -> bool:
        return bool(self.entries) and all(damage.spot != "journal" for damage in self.damage)


@dataclass(slots=True)
class Report:
    structure: str | None
    """Damage that is not one campaign's."""
    verdicts: list[Verdict]
    needs_mending: bool = False
    """Whether some derived row fails its checksum, or some entry lacks its command's row."""

    @property
    def damage(self) -> list[Damaged]:
        whole = [Damaged("structure", self.structure)] if self.structure else []
        return whole + [damage for verdict in self.verdicts for damage in verdict.damage]

    def length_of(self, campaign: str) -> int:
        """How many entries its journal had."""
        verdicts = (verdict for verdict in self.verdicts if verdict.campaign == campaign)
        return max(
            (max([each.entries, *(damage.entry or 0 for damage in each.damage)]) for each in verdicts), default=0
        )

    def about(self, campaigns: Collection[str]) -> "Report":
        return Report(self.structure, [verdict for verdict in self.verdicts if verdict.campaign in campaigns])

    @property
    def damaged_campaigns(self) -> list[str]:
        return sorted({damage.campaign for damage in self.lasting_damage if damage.campaign})

    @property
    def lasting_damage(self) -> list[Damaged]:
        """The damage that rebuilding the derived rows would not repair."""
        return [damage for damage in self.damage if damage.spot != "derived"]


def check_store(database: Database, progress: Progress = lambda entries, _: entries) -> Report:
    return _report(database, progress)


def check_journals(database: Database) -> Report:
    """A quicker check, which is enough for a backup. Derived rows are compared only if one fails its checksum."""
    report = _report(database, None)
    return check_store(database) if report.needs_mending and database.version == STORE_VERSION else report


class DamageFound(UnusableStore):
    """Some that no rebuild mends."""


def refuse_damage(report: Report, otherwise: str) -> None:
    if report.lasting_damage:
        found = "".join(f"\n  {damage}" for damage in report.lasting_damage)
        raise DamageFound(f"{otherwise}, because{found}\n“greffier check” says what to do.")


def check_journal(journal: Journal) -> None:
    """`Damaged` unless every entry is there and the hash chain holds, through erasures too."""
    chain = Chain()
    try:
        for line in journal.lines(1, journal.seq):
            give_way()
            chain.follow(line)
        # An erasure that came after the pin may have reached these entries.
        chain.awaiting = {seq: due for seq, due in chain.awaiting.items() if not journal.seq < due[0] <= _now(journal)}
        chain.finish()
    except BrokenChain as broken:
        raise Damaged("journal", str(broken), journal.campaign, broken.seq) from None
    if chain.seq < max(journal.head(), 1):
        raise Damaged("journal", "it is missing", journal.campaign, chain.seq + 1)


def _now(journal: Journal) -> int:
    return Journal(journal.database, journal.campaign).head()


def _report(database: Database, progress: Progress | None) -> Report:
    """With no `progress`, derived rows are not compared."""
    verdicts = (_check(database, campaign, progress) for campaign in database.search_campaigns())
    report = Report(database.structural_damage(), [verdict for verdict in verdicts if verdict])
    if not report.structure:
        try:
            _scan(database, report)
        except Damaged as damage:
            report.structure = damage.cause
    return report


def _check(database: Database, campaign: str, progress: Progress | None) -> Verdict | None:
    """None if it was deleted meanwhile."""
    while (verdict := _examine(database, campaign, progress)).damage:
        with suppress(Damaged):
            journal = Journal(database, campaign)
            if not journal.head() and campaign not in database.campaigns():
                return None
            if any(entry.erases for entry in journal.entries(verdict.entries + 1, LATEST)):
                continue  # It rewrote rows while they were being read.
        break
    return verdict


def _examine(database: Database, campaign: str, progress: Progress | None) -> Verdict:
    verdict, journal, keyring = Verdict(campaign), Journal(database, campaign), None
    try:
        with suppress(Damaged):  # Reading it from the start then says where it stops.
            verdict.entries = journal.head()
            journal = journal.until(verdict.entries)
        check_journal(journal)
    except Damaged as damage:
        verdict.damage.append(damage)
    try:
        keyring = Keyring.load(database, campaign)
    except Damaged as damage:
        verdict.damage.append(Damaged("keyring", damage.cause, campaign))
    if not verdict.has_its_journal:
        return verdict
    try:
        if database.version < STORE_VERSION:
            verdict.not_compared = "They are of an earlier format, and will be rebuilt when the store is upgraded."
            return verdict
        world = _compare(journal, verdict, progress) if progress else journal.campaign_alone().own
        if keyring:
            keyring.require_fits(world)
    except Damaged as damage:
        verdict.damage.append(damage)
    except Refused as refused:
        verdict.not_compared = str(refused)
    return verdict


def _compare(journal: Journal, verdict: Verdict, progress: Progress) -> World:
    comparison = Comparison(journal.database, journal.campaign)
    differences = comparison.differences(progress(journal.entries(1, journal.seq), journal.seq))
    if wrong := [difference.seq for difference in differences if not difference.is_harmless]:
        rows = "1 row does" if len(wrong) == 1 else f"{len(wrong)} rows do"
        verdict.damage.append(Damaged("derived", f"{rows} not follow from the journal", journal.campaign, min(wrong)))
    return comparison.aggregates.world


def _scan(database: Database, report: Report) -> None:
    """Every row once. An entry that is lost from the end of a journal may leave only the row of its command."""
    heads, accepted, rowless = Counter[str](), Counter[str](), 0
    for _, row in database.dump():
        give_way()
        if row.topic == ENTRY_TOPIC:
            campaign = cast(UUID, row.originator_id).hex
            heads[campaign], rowless = max(heads[campaign], row.originator_version), rowless + 1
        elif row.topic in (SECRET_TOPIC, GRANT_TOPIC):
            continue
        elif not passes(row):
            report.needs_mending = True
        elif row.topic == COMMAND_ROW_TOPIC:
            command_row = orjson.loads(row.state)
            accepted[command_row["of"]], rowless = max(accepted[command_row["of"]], command_row["seq"]), rowless - 1
    report.needs_mending |= rowless > 0
    for verdict in report.verdicts:
        if (last := accepted[verdict.campaign[:COMMAND_ROW_ID_CHARS]]) > (head := heads[verdict.campaign]):
            if verdict.has_its_journal:
                verdict.damage.append(Damaged("journal", "it was accepted, and is gone", verdict.campaign, head + 1))
            verdict.entries = last
