"""A transaction in the making: entries decided on the aggregates, with every row that they will store."""

import secrets
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Self

from greffier_domain.commands.follow_ups import follow_ups
from greffier_domain.commands.masked_words import refuse_unmasking
from greffier_domain.commands.membership import RenewSeeds
from greffier_domain.commands.namesakes import told_apart
from greffier_domain.journal import recording
from greffier_domain.journal.bounds import require_room_for
from greffier_domain.journal.entry import Entry, Erased, SentCommand
from greffier_domain.journal.history import History
from greffier_domain.journal.world import World
from greffier_domain.support import proof
from greffier_domain.support.merge import Json
from greffier_server.storage.campaign.aggregates import Aggregates, InMemory, Rows
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.campaign.keyring import Keyring
from greffier_server.storage.engine.database import Database


def by_server(command_type: str, args: Json) -> SentCommand:
    return SentCommand(id=secrets.token_hex(8), type=command_type, args=args)


class Draft:
    """It changes neither the aggregates nor the keyring that it starts from, so a failed one is simply dropped."""

    def __init__(
        self,
        database: Database,
        aggregates: Aggregates,
        keyring: Keyring,
        replay_cache: recording.ReplayCache | None = None,
    ) -> None:
        self._replay_cache = replay_cache
        self.database = database
        self.aggregates = aggregates
        self.keyring = keyring
        self.rows = Rows()
        self.recorded: list[tuple[World, Entry, World]] = []
        self.is_stored = False

    @classmethod
    def founding(cls, database: Database, campaign: str) -> Self:
        draft = cls(database, Aggregates.blank(campaign, database.games), Keyring.new(campaign))
        draft.rows.events.append(draft.keyring.secret_row())
        return draft

    @property
    def journal(self) -> Journal:
        world = self.aggregates.world
        return Journal(self.database, world.campaign, world.seq, in_memory=InMemory(self.aggregates))

    def record(
        self,
        author: str,
        sent: SentCommand,
        salt: str | None = None,
        *,
        erases: tuple[Erased, ...] | None = None,
        history: History | None = None,
    ) -> Entry:
        """An erasure is decided on the `history` that it leaves, which is not stored yet."""
        world, salt = self.aggregates.world, salt or secrets.token_hex(16)
        inputs = recording.EntryInputs(
            at=datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            salt=salt,
            seed=self.keyring.seed(author, world.seeds[author][1]) if author in world.seeds else b"",
            next_commitment=proof.commitment(self.keyring.seed(author, salt)),
            erases=erases,
        )
        sent, history = told_apart(world, author, sent), history or self.journal
        entry = recording.record(world, history, author, sent, inputs, self._replay_cache)
        require_room_for(entry)
        refuse_unmasking(world, history, entry)
        self.aggregates = self.aggregates.after(entry, self.rows)
        self.recorded.append((world, entry, self.aggregates.world))
        if self.aggregates.world.play.requests:
            for following in follow_ups(world, entry, self.aggregates.world, self.journal):
                self.record(*following)
        return entry

    def grant(self, tokens: Mapping[str, str]) -> None:
        """Store tokens with the latest entry. Every change of access thus advances the journal's head."""
        self.keyring, row = self.keyring.granting(tokens, self.aggregates.world.seq)
        self.rows.events.append(row)

    def renew_seeds(self) -> Entry:
        salt, register = secrets.token_hex(16), self.aggregates.world.register
        commitments = {member: proof.commitment(self.keyring.seed(member, salt)) for member in register.members}
        return self.record(register.gms[0], by_server(RenewSeeds.type, {"commitments": commitments}), salt)
