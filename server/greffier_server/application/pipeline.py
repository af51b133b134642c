"""The write path. Commands from every socket and request go through it together, one stage at a time.

    check the signature → authorise → decide → seal → record → commit
    → adopt → encode → send → follow the moves → answer

Running one stage over a whole batch is faster than taking each command to its end, since the same code stays in the
CPU's caches. A job that proves long leaves its batch, and goes on alone with the help of a side thread.

A campaign has one job in flight, and the others wait in its line. So no stage needs a lock, and entries go out in
order. Between processes, the only lock is the journal's primary key: see `_catch_up`.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine
from itertools import chain
from typing import Any, TypeVar, cast

from eventsourcing.persistence import IntegrityError

from greffier_domain import limits
from greffier_domain.commands.namesakes import is_sent_again
from greffier_domain.commands.privacy import Erasing
from greffier_domain.journal.entry import Entry
from greffier_domain.refusals import Refused
from greffier_domain.support.pacing import Overrun
from greffier_server.application.durable import DurableCampaign, Stored, no_access
from greffier_server.application.job import CommandJob, Job, Submission
from greffier_server.application.room import Room
from greffier_server.application.workers import Workers
from greffier_server.application.writer import Writer
from greffier_server.monitoring import metrics
from greffier_server.protocol.problems import BAD_SIGNATURE, CAMPAIGN_BUSY, ID_REUSED, STALE_COMMITMENT, STORE_AWAY
from greffier_server.storage.campaign.draft import Draft, salts
from greffier_server.storage.campaign.journal import LATEST, Journal
from greffier_server.storage.maintenance.erasing import store_erasure

logger = logging.getLogger(__name__)

J = TypeVar("J", bound=Job)
Stage = Callable[[J], None]
Work = Coroutine[Any, Any, None]


_BATCH_COMMANDS = 12
"""At most. The event loop works on another batch while this one is synced to disk."""
_ENOUGH_COMMANDS = 6
"""Fewer than this wait for the commit that is under way, since they could not be stored sooner anyway."""
_TURNS_FROM_SOCKET = 2
"""How many turns of the event loop a command that has already arrived takes to get here."""


class Pipeline:
    def __init__(self, writer: Writer, workers: Workers, room: Room) -> None:
        self._writer, self._workers, self._room = writer, workers, room
        self._loop = asyncio.get_running_loop()
        self._lines: dict[DurableCampaign, deque[Job]] = {}
        """The first job of each line is in flight."""
        self._beside_play: set[CommandJob] = set()
        self._next_batch: list[CommandJob] = []
        self._last_commit: asyncio.Future[Any] | None = None
        self._salts = salts()
        self._tasks: set[asyncio.Task[None]] = set()
        self.is_closed = False

    def submit(self, campaign: DurableCampaign, submission: Submission) -> Awaitable[Entry]:
        """Record a command exactly once: if its id was already used, this gives the entry that it made then."""
        kind = campaign.world.games.command(submission.sent.type)
        self._enter(job := CommandJob(campaign, self._loop.create_future(), submission=submission, kind=kind))
        return cast(Awaitable[Entry], job.done)

    def refresh(self, campaign: DurableCampaign) -> Awaitable[object]:
        """It waits in line, so that it cannot take this process's own entry for another's."""
        self._join_line(job := Job(campaign, self._loop.create_future()))
        return job.done

    def close(self) -> None:
        self.is_closed = True
        for task in self._tasks:
            task.cancel()
        for job in chain(self._beside_play, *self._lines.values()):
            job.done.cancel()

    # A batch's whole way

    async def _draft(self, batch: list[CommandJob]) -> None:
        batch = self._each_at_once(batch, _check_signature)
        for stage in (_authorise, _decide, _seal, _record):
            batch = await self._each(batch, stage, if_long=self._draft_alone)
        await self._commit(batch)

    async def _commit(self, batch: list[CommandJob]) -> None:
        if not batch:
            return
        self._last_commit = self._writer.commit([(job.campaign.id, job.draft.rows) for job in batch])
        errors = await self._last_commit
        for job, error in zip(batch, errors, strict=True):
            if error:
                self._fail(job, error)
        await self._publish([job for job, error in zip(batch, errors, strict=True) if not error])

    async def _publish(self, batch: list[CommandJob]) -> None:
        """Their drafts are durable."""
        for job in batch:
            draft = job.draft
            job.stored, job.outcome = Stored(draft.aggregates, draft.keyring, draft.recorded), draft.recorded[0][1]
            self._workers.notice_play(job.campaign.id)
            for _, entry, _ in draft.recorded:
                job.campaign.credit -= len(entry.line)
        metrics.ENTRIES.inc(sum([len(job.draft.recorded) for job in batch]))
        await self._pass_on(self._each_at_once(list[Job](batch), _adopt))

    async def _pass_on(self, batch: list[Job]) -> None:
        """Each round sends one entry of each job. Most have only one."""
        while batch:
            batch = await self._each(batch, _encode, if_long=self._pass_on_alone)
            batch = self._each_at_once(batch, _send)
            batch = await self._each(batch, _follow_moves, if_long=self._pass_on_alone)
            for job in batch:
                if job.is_passed_on:
                    self._answer(job)
            batch = [job for job in batch if not job.is_passed_on]

    def _answer(self, job: Job) -> None:
        if job.waited_for and job.campaign.follower:
            job.campaign.follower.moves_changed(job.waited_for)
        if job.outcome is None and isinstance(job, CommandJob):
            self._try_again(job)
        else:
            job.resolve()
            self._leave_line(job)

    async def _each(self, batch: list[J], stage: Stage[J], if_long: Callable[[J, Stage[J]], Work]) -> list[J]:
        """Gives the jobs that go on together."""
        passed = []
        for job in batch:
            try:
                await self._workers.attempt(stage, job)
                passed.append(job)
            except Overrun:
                self._spawn(if_long(job, stage))
            except Exception as error:
                self._fail(job, error)
        return passed

    def _each_at_once(self, batch: list[J], stage: Stage[J]) -> list[J]:
        """For a stage that is always brief, or that touches sockets and so must stay on the event loop."""
        passed = []
        for job in batch:
            try:
                stage(job)
                passed.append(job)
            except Exception as error:
                self._fail(job, error)
        return passed

    # Waiting for a turn

    def _enter(self, job: CommandJob) -> None:
        if job.is_amendment:
            self._beside_play.add(job)
            self._spawn(self._draft_beside_play(job))
        else:
            self._join_line(job)

    def _join_line(self, job: Job) -> None:
        line = self._lines.setdefault(job.campaign, deque())
        line.append(job)
        if len(line) == 1:
            self._begin(job)

    def _leave_line(self, job: Job) -> None:
        line = self._lines[job.campaign]
        line.popleft()
        if line:
            self._begin(line[0])
        else:
            del self._lines[job.campaign]

    def _begin(self, job: Job) -> None:
        """It is at the head of its line."""
        if not isinstance(job, CommandJob) or job.failure:
            self._spawn(self._catch_up(job))
        elif job.campaign.credit <= 0:
            self._spawn(self._find_room(job))
        else:
            self._proceed(job)

    async def _find_room(self, job: CommandJob) -> None:
        try:
            await self._room.require(job)
        except Exception as error:
            self._fail(job, error)
        else:
            self._proceed(job)

    def _proceed(self, job: CommandJob) -> None:
        if job.is_amendment and job.draft.recorded[0][0] is job.campaign.world:
            self._spawn(self._commit([job]))
        elif job.kind.slow:
            self._spawn(self._draft_alone(job))
        else:
            self._open_draft(job)
            self._next_batch.append(job)
            if len(self._next_batch) == 1:
                self._spawn(self._gather())

    async def _gather(self) -> None:
        if self._last_commit and len(self._next_batch) < _ENOUGH_COMMANDS:
            await self._last_commit
        for _ in range(_TURNS_FROM_SOCKET if len(self._lines) > 1 else 0):
            await asyncio.sleep(0)
        batch, self._next_batch = self._next_batch[:_BATCH_COMMANDS], self._next_batch[_BATCH_COMMANDS:]
        if self._next_batch:
            self._spawn(self._gather())
        await self._draft(batch)

    def _open_draft(self, job: CommandJob) -> None:
        campaign = job.campaign
        self._workers.notice_play(campaign.id)
        job.draft = Draft(campaign.database, campaign.aggregates, campaign.keyring, job.replay_cache)
        job.salt = next(self._salts)

    # Long work

    async def _draft_alone(self, job: CommandJob, _: object = None) -> None:
        """From the start, since a stage that was dropped may have left the draft half made."""
        try:
            await self._draft_on_a_thread(job)
        except Exception as error:
            self._fail(job, error)
            return
        if job.draft.is_stored:
            self._writer.announce(job.campaign.id)
            await self._publish([job])
        else:
            await self._commit([job])

    async def _draft_on_a_thread(self, job: CommandJob) -> None:
        self._open_draft(job)
        await (self._workers.decide if job.kind.slow else self._workers.overrun)(_draft_whole, job)

    async def _draft_beside_play(self, job: CommandJob) -> None:
        """An amendment is worked out while its table plays on, and each draft decides only what came during the last.

        It joins the line once it reaches the latest entry, or if new entries arrive faster than it processes them.
        """
        was_behind = LATEST
        try:
            while True:
                start = job.campaign.world.seq
                await self._draft_on_a_thread(job)
                behind = job.campaign.world.seq - start
                if not 0 < behind < was_behind:
                    break
                was_behind = behind
        except (Refused, IntegrityError) as failure:
            job.failure = failure
        except Exception as error:
            job.outcome = error
            job.resolve()
            return
        finally:
            self._beside_play.remove(job)
        self._join_line(job)

    async def _pass_on_alone(self, job: Job, stage: Stage[Job]) -> None:
        try:
            await self._workers.overrun(stage, job)
        except Exception as error:
            self._fail(job, error)
        else:
            await self._pass_on([job])

    def _spawn(self, work: Work) -> None:
        self._tasks.add(task := self._loop.create_task(work))
        task.add_done_callback(self._tasks.discard)

    # Refusals, conflicts and faults

    def _fail(self, job: Job, error: Exception) -> None:
        if job.stored:  # Sockets that may have missed one of its entries must resume.
            logger.error("An entry of campaign %s could not be passed on", job.campaign.id, exc_info=error)
            job.campaign.close(STORE_AWAY())
            self._answer(job)
        elif isinstance(job, CommandJob) and isinstance(error, Refused | IntegrityError):
            job.failure = error
            self._begin(job)
        else:
            job.outcome = error
            self._answer(job)

    async def _catch_up(self, job: Job) -> None:
        """Read what other processes have stored, and pass it on like any entry.

        Every refusal and every conflict comes here, since it may be due to such an entry, or to the command's own first
        copy. A command that is accepted therefore costs no read.
        """
        try:
            job.stored, job.outcome = await asyncio.to_thread(_read_ahead, job)
        except Exception as error:
            if isinstance(error, Refused):
                job.campaign.close(error)
            job.outcome = error
        if isinstance(job, CommandJob):
            job.forget_failure()
        if job.stored and job.stored.recorded:
            await self._pass_on(self._each_at_once([job], _adopt))
        else:
            self._answer(job)

    def _try_again(self, job: CommandJob) -> None:
        """Any command but an amendment keeps its place in line."""
        again = job.next_attempt()
        self._lines[job.campaign][0] = again
        if job.is_amendment:
            self._leave_line(again)
            self._enter(again)
        else:
            self._begin(again)


# The stages


def _check_signature(job: CommandJob) -> None:
    author, sent, signature = job.submission.author, job.submission.sent, job.submission.signature
    if signature and not signature.is_valid(sent.subject(job.campaign.id, author)):
        raise BAD_SIGNATURE().at("signature")


def _authorise(job: CommandJob) -> None:
    asked = job.submission
    _require_access(asked, job.draft)
    job.recording = job.draft.begin(asked.author, asked.sent, job.salt, asked.signature, asked.witness)


def _decide(job: CommandJob) -> None:
    job.recording.decide(awaits_witness=job.submission.awaits_witness)


def _seal(job: CommandJob) -> None:
    job.entry = job.draft.seal(job.recording)


def _record(job: CommandJob) -> None:
    """Copies of the aggregates record the entry, which gives the rows to store."""
    job.draft.add(job.entry)
    if job.submission.tokens:
        job.draft.grant(job.submission.tokens)


def _adopt(job: Job) -> None:
    """From here on, whoever reads the campaign sees the new entries."""
    campaign, stored = job.campaign, cast(Stored, job.stored)
    campaign.adopt(stored)
    job.broadcast = campaign.follower.publish(stored.recorded) if campaign.follower else None


def _encode(job: Job) -> None:
    """An entry and its patch are redacted, put in words and encoded, once for all who read the same thing."""
    if job.broadcast:
        job.broadcast.encode()


def _send(job: Job) -> None:
    if job.broadcast:
        job.broadcast.send()
    if job.is_passed_on:
        job.campaign.published = job.campaign.world.seq
        job.campaign.live_moves.add(cast(Stored, job.stored).recorded)


def _follow_moves(job: Job) -> None:
    job.waited_for |= job.campaign.live_moves.follow()


def _draft_whole(job: CommandJob) -> None:
    _check_signature(job)
    if issubclass(job.kind, Erasing):  # It writes earlier rows again, so it stores its own entry too.
        _require_access(job.submission, job.draft)
        store_erasure(job.draft, job.submission.author, job.submission.sent, job.kind, job.submission.signature)
    else:
        for stage in (_authorise, _decide, _seal, _record):
            stage(job)


def _require_access(submission: Submission, draft: Draft) -> None:
    world = draft.aggregates.world
    if submission.caller and not submission.caller.is_admitted(world, draft.keyring):
        raise no_access(submission.caller.digest, draft.keyring)
    if submission.commitment is not None and submission.commitment != (current := world.seeds[submission.author][0]):
        raise STALE_COMMITMENT(commitment=current)
    if submission.require:
        submission.require(draft)


def _read_ahead(job: Job) -> tuple[Stored, Entry | Exception | None]:
    """What is new in the store, and the outcome that this gives a command which has failed."""
    campaign, stored = job.campaign, job.campaign.read_ahead()
    if not isinstance(job, CommandJob):
        return stored, None
    (author, sent, caller, *_), world = job.submission, stored.aggregates.world
    if caller and not caller.is_admitted(world, stored.keyring):
        return stored, no_access(caller.digest, stored.keyring)
    if isinstance(job.failure, Refused) and job.failure.refusal is BAD_SIGNATURE:
        return stored, job.failure
    if first := Journal(campaign.database, campaign.id, world.seq).entry_of(author, sent.id):
        is_the_same = is_sent_again(first.command, sent) or first.erased_by
        return stored, first if is_the_same else ID_REUSED(id=sent.id, entry=first.seq)
    # After one catch-up, a refusal holds for a head that is later than the command's arrival.
    if isinstance(job.failure, Refused) and (job.attempts or not stored.recorded):
        return stored, job.failure
    return stored, CAMPAIGN_BUSY() if job.attempts + 1 == limits.COMMAND_ATTEMPTS else None
