"""Asking a player's device to sign a roll by staff. The command waits outside the pipeline, so it holds up no other."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from greffier_domain import limits
from greffier_domain.journal.signatures import Witness
from greffier_domain.journal.signers import may_witness
from greffier_domain.state import Register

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
        self._busy: set[str] = set()
        self._freed = asyncio.Event()

    def add(self, offer: Offer) -> None:
        self._offers.insert(0, offer)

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
        witness, asked = None, set[str]()
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(limits.WITNESS_MILLISECONDS / 1000):
                    while not witness and (offer := await self._next(able, asked)):
                        answer = await offer.ask(request)
                        witness = answer if answer and await is_sound(answer) else None
            yield witness
        finally:
            self._busy -= asked
            self._freed.set()
            self._freed.clear()

    async def _next(self, able: Callable[[], list[Offer]], asked: set[str]) -> Offer | None:
        while left := [offer for offer in able() if offer.key not in asked]:
            if free := [offer for offer in left if offer.key not in self._busy]:
                offer = min(free, key=lambda each: each.owed)
                self._offers.remove(offer)
                self._offers.append(offer)
                asked.add(offer.key)
                self._busy.add(offer.key)
                return offer
            await self._freed.wait()
        return None
