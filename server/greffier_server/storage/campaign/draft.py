"""A transaction in the making: entries decided on the aggregates, with every row that they will store."""

import secrets
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Self

from greffier_domain.commands.follow_ups import follow_ups, may_have_follow_ups
from greffier_domain.commands.masked_words import refuse_unmasking
from greffier_domain.commands.membership import RenewSeeds
from greffier_domain.commands.namesakes import require_as_signed, told_apart
from greffier_domain.journal.bounds import require_room_for
from greffier_domain.journal.entry import Entry, Erased, SentCommand
from greffier_domain.journal.history import History
from greffier_domain.journal.recording import EntryInputs, Recording, ReplayCache
from greffier_domain.journal.signatures import Signature, Witness
from greffier_domain.journal.world import World
from greffier_domain.support import proof
from greffier_domain.support.merge import Json
from greffier_server.storage.campaign.aggregates import Aggregates, InMemory, Rows
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.campaign.keyring import Keyring
from greffier_server.storage.engine.database import Database

_SALT_BYTES = 16


def by_server(command_type: str, args: Json) -> SentCommand:
    return SentCommand(id=secrets.token_hex(8), type=command_type, args=args)


def salts() -> Iterator[str]:
    """Drawn many at a time, since each call to the system hands the interpreter to whichever thread waits for it."""
    while True:
        drawn = secrets.token_bytes(_SALT_BYTES * 256)
        yield from (drawn[start : start + _SALT_BYTES].hex() for start in range(0, len(drawn), _SALT_BYTES))


class Draft:
    """It changes neither the aggregates nor the keyring that it starts from, so a failed one is simply dropped."""

    def __init__(
        self,
        database: Database,
        aggregates: Aggregates,
        keyring: Keyring,
        replay_cache: ReplayCache | None = None,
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
        signature: Signature | None = None,
        erases: tuple[Erased, ...] | None = None,
        history: History | None = None,
    ) -> Entry:
        """An erasure is decided on the `history` that it leaves, which is not stored yet."""
        recording = self.begin(author, sent, salt, signature, erases=erases, history=history)
        recording.decide()
        return self.add(self.seal(recording))

    def begin(
        self,
        author: str,
        sent: SentCommand,
        salt: str | None = None,
        signature: Signature | None = None,
        witness: Witness | None = None,
        *,
        erases: tuple[Erased, ...] | None = None,
        history: History | None = None,
    ) -> Recording:
        """The next entry gets its time and its randomness, and its command is authorised."""
        world, salt = self.aggregates.world, salt or secrets.token_hex(_SALT_BYTES)
        inputs = EntryInputs(
            at=datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            salt=salt,
            seed=self.keyring.seed(author, world.seeds[author][1]) if author in world.seeds else b"",
            next_commitment=proof.commitment(self.keyring.seed(author, salt)),
            erases=erases,
            signature=signature,
            witness=witness,
        )
        sent = told_apart(world, author, sent)
        return Recording(world, history or self.journal, author, sent, inputs, self._replay_cache)

    def seal(self, recording: Recording) -> Entry:
        """With the checks that only a new entry meets."""
        entry = recording.seal()
        require_room_for(entry)
        require_as_signed(entry)
        refuse_unmasking(self.aggregates.world, recording.history, entry)
        return entry

    def add(self, entry: Entry) -> Entry:
        """Record it on the aggregates, with the entries that the server sends after it."""
        world = self.aggregates.world
        self.aggregates = self.aggregates.after(entry, self.rows)
        self.recorded.append((world, entry, self.aggregates.world))
        if may_have_follow_ups(entry, self.aggregates.world):
            for following in follow_ups(world, entry, self.aggregates.world, self.journal):
                self.record(*following)
        return entry

    def grant(self, tokens: Mapping[str, str]) -> None:
        """Store tokens with the latest entry. Every change of access thus advances the journal's head."""
        self.keyring, row = self.keyring.granting(tokens, self.aggregates.world.seq)
        self.rows.events.append(row)

    def renew_seeds(self) -> Entry:
        salt, register = secrets.token_hex(_SALT_BYTES), self.aggregates.world.register
        commitments = {member: proof.commitment(self.keyring.seed(member, salt)) for member in register.members}
        return self.record(register.gms[0], by_server(RenewSeeds.type, {"commitments": commitments}), salt)
