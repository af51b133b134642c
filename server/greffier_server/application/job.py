"""What goes through the pipeline: one command, with all that is known of it so far."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from greffier_domain.commands.amendments import Amend
from greffier_domain.journal.entry import Entry, SentCommand
from greffier_domain.journal.recording import Recording, ReplayCache
from greffier_domain.journal.signatures import Signature, Witness
from greffier_domain.rules import Command
from greffier_server.application.durable import Broadcast, Caller, DurableCampaign, Stored
from greffier_server.storage.campaign.draft import Draft


class Submission(NamedTuple):
    author: str
    sent: SentCommand
    caller: Caller | None = None
    """Whose token must still be good when it is decided. None for a newcomer, and for the operator."""
    commitment: str | None = None
    """To the seed that its author expects the dice to come from."""
    require: Callable[[Draft], object] | None = None
    """Raises a refusal that is the server's own, and not the rules'."""
    tokens: Mapping[str, str] | None = None
    """Those that members get with its entry."""
    signature: Signature | None = None
    witness: Witness | None = None
    awaits_witness: bool = False
    """It ends with `WitnessNeeded` if it comes to draw a die."""


@dataclass(slots=True, eq=False)
class Job:
    """On its own, it brings a campaign up to what other processes have stored."""

    campaign: DurableCampaign
    done: "asyncio.Future[Entry | None]"
    stored: Stored | None = None
    broadcast: Broadcast | None = None
    waited_for: set[str] = field(default_factory=set)
    """The members whose moves the new entries may have changed."""
    outcome: Entry | Exception | None = None

    @property
    def is_passed_on(self) -> bool:
        return not self.broadcast or self.broadcast.is_done

    def resolve(self) -> None:
        if isinstance(self.outcome, Exception):
            if not self.done.cancelled():
                self.done.set_exception(self.outcome)
            del self.done, self.outcome  # The traceback holds this job and its batch, which would make a cycle.
        elif not self.done.cancelled():
            self.done.set_result(self.outcome)


@dataclass(slots=True, eq=False, kw_only=True)
class CommandJob(Job):
    """One attempt at a command. If it ends with no outcome, another follows."""

    submission: Submission
    kind: type[Command]
    attempts: int = 0
    replay_cache: ReplayCache = field(default_factory=dict)
    salt: str = field(init=False)
    draft: Draft = field(init=False)
    recording: Recording = field(init=False)
    entry: Entry = field(init=False)
    failure: Exception | None = None
    """The refusal or the conflict that it has met, which is yet to be checked against the store."""

    @property
    def is_amendment(self) -> bool:
        return issubclass(self.kind, Amend)

    def forget_failure(self) -> None:
        """Its traceback holds this job and its batch, so it must be in no cycle, as with the validator's error."""
        if self.failure:
            self.failure.__context__ = None
        self.failure = None

    def next_attempt(self) -> "CommandJob":
        return CommandJob(
            self.campaign,
            self.done,
            submission=self.submission,
            kind=self.kind,
            attempts=self.attempts + 1,
            replay_cache=self.replay_cache,
        )
