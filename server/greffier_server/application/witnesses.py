"""Asking a player's device to sign a roll by staff. The command waits outside the pipeline, so it holds up no other."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from greffier_domain import limits
from greffier_domain.journal.signatures import Witness
from greffier_domain.journal.signers import may_witness
from greffier_domain.state import Register

Device = tuple[str, str]

_MOST_OWED = 3
"""A phone that has fallen asleep slows only so many rolls."""


@dataclass(slots=True, eq=False)
class Offer:
    """A device at the table, through one of its sockets."""

    member: str
    key: str
    send: Callable[[str], None]
    owed: int = 0
    """The requests that it has been sent since it last answered."""
    _awaited: dict[str, "asyncio.Future[Witness | None]"] = field(default_factory=dict)

    @property
    def device(self) -> Device:
        return self.member, self.key

    async def ask(self, request: str) -> Witness | None:
        self._awaited[request] = answer = asyncio.Future[Witness | None]()
        self.owed += 1
        self.send(request)
        try:
            return await answer
        finally:
            del self._awaited[request]

    def hear(self, request: str, witness: Witness | None) -> None:
        """None if it declines."""
        self.owed = 0
        if (answer := self._awaited.get(request)) and not answer.done():
            answer.set_result(witness)


class Witnesses:
    """Those of one campaign, on this process."""

    def __init__(self) -> None:
        self._offers: list[Offer] = []
        """The one that was asked longest ago comes first."""
        self._busy: set[Device] = set()
        self._misses = Counter[str]()
        """By member, whatever their socket. Those who have failed a roll come last, so they cannot spoil every one."""
        self._freed = asyncio.Event()

    def add(self, offer: Offer) -> None:
        self._offers.append(offer)

    def remove(self, offer: Offer) -> None:
        """A roll that waits for it goes on waiting: were another asked too, one signature would be left unused."""
        self._offers.remove(offer)

    def able(self, register: Register, others: tuple[str, ...]) -> list[Offer]:
        return [
            offer
            for offer in self._offers
            if offer.owed < _MOST_OWED and may_witness(register, offer.member, offer.key, others)
        ]

    @asynccontextmanager
    async def signature(
        self, request: str, able: Callable[[], list[Offer]], is_sound: Callable[[Witness], Awaitable[bool]]
    ) -> AsyncIterator[Witness | None]:
        """None if no device gives one in time. A device gets no other request until the roll has been told."""
        witness, asked = None, set[Device]()
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(limits.WITNESS_MILLISECONDS / 1000):
                    while not witness and (offer := await self._next(able, asked)):
                        has_all_the_time = len(asked) == 1
                        self._misses[offer.member] += has_all_the_time
                        answer = await offer.ask(request)
                        witness = answer if answer and await is_sound(answer) else None
                        self._misses[offer.member] += (witness is None) - has_all_the_time
            yield witness
        finally:
            self._busy -= asked
            self._freed.set()
            self._freed.clear()

    async def _next(self, able: Callable[[], list[Offer]], asked: set[Device]) -> Offer | None:
        while left := [offer for offer in able() if offer.device not in asked]:
            if free := [offer for offer in left if offer.device not in self._busy]:
                offer = min(free, key=lambda each: (each.owed > 0, self._misses[each.member]))
                self._offers.remove(offer)
                self._offers.append(offer)
                asked.add(offer.device)
                self._busy.add(offer.device)
                return offer
            await self._freed.wait()
        return None
