"""A socket's side of witnessing: its device's offer, the requests that go to it, and its answers."""

from collections.abc import Callable

from pydantic import ConfigDict

from greffier_domain.journal.signatures import Hex32, Witness
from greffier_domain.support.merge import Json
from greffier_domain.values import Value
from greffier_server.application.witnesses import Offer, Witnesses
from greffier_server.gateway.deliveries import frame

MESSAGES = ("witness", "signed")


class _Offered(Value):
    model_config = ConfigDict(extra="ignore")

    key: Hex32


class _Answered(Value):
    model_config = ConfigDict(extra="ignore")

    request: Hex32


class Witnessing:
    def __init__(self, witnesses: Witnesses, member: str, push: Callable[[str], None]) -> None:
        self._witnesses, self._member, self._push = witnesses, member, push
        self._offer: Offer | None = None

    def is_awaited(self, message: Json) -> bool:
        return message["type"] == "signed" and bool(self._offer and self._offer.owed)

    def take(self, message: Json) -> None:
        if message["type"] == "witness":
            key = _Offered.parse(message).key
            self.end()
            self._offer = Offer(self._member, key, self._ask)
            self._witnesses.add(self._offer)
        elif offer := self._offer:
            request = _Answered.parse(message).request
            signed: Json = {name: message[name] for name in ("head", "number", "value") if name in message}
            offer.hear(request, Witness.parse({"member": offer.member, "key": offer.key, **signed}) if signed else None)

    def end(self) -> None:
        if self._offer:
            self._witnesses.remove(self._offer)
        self._offer = None

    def _ask(self, request: str) -> None:
        self._push(frame({"type": "sign", "request": request}))
