"""One campaign in play: what its members may ask of it. Their commands go through `pipeline.py`."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from greffier_domain.commands.masked_words import refuse_unmasking
from greffier_domain.commands.namesakes import told_apart
from greffier_domain.journal.entry import Entry, SentCommand
from greffier_domain.journal.previewing import look_ahead, would_accept
from greffier_domain.journal.recording import WitnessNeeded
from greffier_domain.journal.signatures import Signature, Witness, pins_of, seq_in
from greffier_domain.refusals import Refused
from greffier_domain.support.merge import Json
from greffier_domain.text import Language
from greffier_projections.layouts.forms.form import FormQuery, form_view
from greffier_projections.views.move_tracker import MoveTracker
from greffier_projections.views.moves import moves_view
from greffier_projections.views.previews import preview_view
from greffier_projections.visibility import Viewer, disclose_refusal
from greffier_server.application.durable import Caller, DurableCampaign, no_access
from greffier_server.application.job import Submission
from greffier_server.application.live_moves import LiveMoves
from greffier_server.application.pipeline import Pipeline
from greffier_server.application.scrubber import Scrubber
from greffier_server.application.witnesses import Offer, Witnesses
from greffier_server.application.workers import Asker, Workers
from greffier_server.protocol.problems import BAD_SIGNATURE, STORE_AWAY, UNKNOWN_HEAD
from greffier_server.storage.campaign.aggregates import Aggregates
from greffier_server.storage.campaign.keyring import Keyring, digest
from greffier_server.storage.engine.database import Database
from greffier_server.storage.queries.reading import Reader

T = TypeVar("T")


class OpenCampaign(DurableCampaign):
    def __init__(
        self,
        database: Database,
        pipeline: Pipeline,
        workers: Workers,
        scrubber: Scrubber,
        aggregates: Aggregates,
        keyring: Keyring,
    ) -> None:
        super().__init__(database, aggregates, keyring, LiveMoves(workers))
        self._pipeline, self._workers, self._scrubber = pipeline, workers, scrubber
        self.witnesses = Witnesses()
        self._slow_turn = asyncio.Lock()
        """Slow commands go one at a time, so that none changes the entries that an amendment is working on."""

    async def authenticate(self, token: str) -> Caller:
        hashed = digest(token)
        # The keyring may be ahead of the aggregates, and know a member whom the register does not have yet.
        if self.keyring.holders.get(hashed) not in self.world.register.members:
            await self.refresh()
        member = self.keyring.holders.get(hashed, "")
        if member not in self.world.register.members:
            raise no_access(hashed, self.keyring)
        return Caller(Viewer.of(self.world.register, member), hashed)

    async def refresh(self) -> None:
        """Follow whatever another process has stored."""
        if await asyncio.to_thread(self.database.moved, {self.aggregates.campaign.id: self.world.seq}):
            await self._pipeline.refresh(self)

    async def submit(
        self, caller: Caller, sent: SentCommand, commitment: str | None = None, signature: Signature | None = None
    ) -> Entry:
        """Record a member's command, or give the entry that it already made."""
        submission = Submission(caller.viewer.id, sent, caller, commitment, signature=signature)
        try:
            entry = await (self._record_signed(submission, signature) if signature else self.record(submission))
        except Refused as refused:
            raise disclose_refusal(refused, caller.viewer) from None
        if entry.erases:  # Its author waits a little for the words to leave the files. The table plays on.
            await self._scrubber.scrub()
        return entry

    async def _record_signed(self, submission: Submission, signature: Signature) -> Entry:
        """An entry with a signature that does not hold would make the whole campaign fail its audit."""
        author, sent = submission.author, submission.sent
        for pin in signature.pins:
            if not await self._holds(pin):
                is_valid = signature.is_valid(sent.subject(self.id, author))
                raise (UNKNOWN_HEAD(entry=seq_in(pin)) if is_valid else BAD_SIGNATURE()).at("signature")

        def able() -> list[Offer]:
            return self.witnesses.able(self.world.register, (author, sent.on_behalf_of or author))

        async def is_sound(witness: Witness) -> bool:
            return witness.is_valid(self.id, request) and await self._holds(witness.head)

        if not (self.world.register.is_staff(author) and able()):
            return await self.record(submission)
        with suppress(WitnessNeeded):
            return await self.record(submission._replace(awaits_witness=True))
        request = signature.request(sent.subject(self.id, author))
        async with self.witnesses.signature(request, able, is_sound) as witness:
            return await self.record(submission._replace(witness=witness))

    async def _holds(self, pin: str) -> bool:
        """Whether the journal has the entry that a signature names."""
        if (seq := seq_in(pin)) > self.world.seq:
            await self.refresh()
        if known := self.recent.get(seq):
            return pin in pins_of(seq, *known)
        entry = await asyncio.to_thread(self.journal.entry, seq)
        return entry is not None and pin in pins_of(seq, entry.hash, entry.signature)

    async def record(self, submission: Submission) -> Entry:
        if not self.world.games.command(submission.sent.type).slow:
            return await self._pipeline.submit(self, submission)
        # The pipeline sees a command through even if its caller is cancelled, so the turn must last as long.
        return await asyncio.shield(self._record_in_turn(submission))

    async def _record_in_turn(self, submission: Submission) -> Entry:
        async with self._slow_turn:
            if self._pipeline.is_closed:
                raise STORE_AWAY()
            return await self._pipeline.submit(self, submission)

    async def preview(self, caller: Caller, sent: SentCommand, language: Language) -> Json:
        world, journal = self.world, self.journal

        def ahead() -> Json:
            preview = look_ahead(world, journal, caller.viewer.id, told_apart(world, caller.viewer.id, sent))
            if preview.entry:
                refuse_unmasking(world, journal, preview.entry)
            return preview_view(
                preview, world, journal, Reader(journal, caller.viewer, language).entry, caller.viewer, language
            )

        try:
            return await self._workers.read(Asker(self.id, caller.viewer.member), ahead)
        except Refused as refused:
            raise disclose_refusal(refused, caller.viewer) from None

    async def rehearse(self, caller: Caller, variants: Sequence[SentCommand]) -> list[bool]:
        """Whether each would be accepted."""
        world, journal, author = self.world, self.journal, caller.viewer.id
        return await self._workers.read(
            Asker(self.id, caller.viewer.member),
            lambda: [would_accept(world, journal, author, sent) for sent in variants],
        )

    async def form(self, caller: Caller, query: FormQuery, language: Language) -> Json:
        world, journal, viewer = self.world, self.journal, caller.viewer
        try:
            return await self._workers.read(
                Asker(self.id, viewer.member), lambda: form_view(query, world, journal, viewer, language)
            )
        except Refused as refused:
            raise disclose_refusal(refused, viewer) from None

    async def track_moves(self) -> None:
        await self.live_moves.start(lambda: (self.world, self.journal))

    async def read_moves(self, work: Callable[[MoveTracker], T]) -> T:
        """`work` gets the moves as of the latest entry that was sent to the sockets, and may be called twice."""
        await self.track_moves()
        return await self.live_moves.read(work)

    async def moves(self, viewer: Viewer, language: Language) -> Json:
        """As of `world`, or later."""
        if self.published < self.world.seq:  # Its latest entry is still on its way to the sockets.
            await self._pipeline.refresh(self)
        return await self.read_moves(lambda tracker: moves_view(tracker, viewer, language))
