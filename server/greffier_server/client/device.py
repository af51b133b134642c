"""A client's key, and what it remembers between runs. `web/src/link/device.ts` does the same in a browser."""

import hashlib
import logging
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from nacl.signing import SigningKey
from platformdirs import user_data_path
from pydantic import BaseModel, ValidationError

from greffier_domain import limits
from greffier_domain.journal.signatures import (
    Follows,
    Head,
    Hex32,
    Signature,
    Subject,
    Witness,
    command_digest,
    fingerprint,
    seq_in,
)
from greffier_domain.support.merge import Json
from greffier_server.client.link import Link
from greffier_server.files import in_words, replace

logger = logging.getLogger(__name__)


def devices_folder() -> Path:
    given = os.environ.get("GREFFIER_DEVICES")
    return Path(given).expanduser() if given else user_data_path("greffier") / "devices"


class _Kept(BaseModel):
    secret: Hex32
    head: Head | None = None
    """The latest entry that it has seen."""
    follows: Follows | None = None
    """The latest that it has signed."""
    witnessed: int = 0
    witnessed_at: Head | None = None
    met: list[str] = []
    """Its member's other keys, of which it has told."""


class Device:
    """There is one for each link, which every program of this user shares, as the tabs of a browser do."""

    def __init__(self, link: Link) -> None:
        self._path = devices_folder() / f"{hashlib.sha256(f'device {link.secret}'.encode()).hexdigest()[:32]}.json"
        self._kept = self._read() or _Kept(secret=secrets.token_hex(32))
        self._signer = SigningKey(bytes.fromhex(self._kept.secret))
        self._can_save = True
        self.key = bytes(self._signer.verify_key).hex()
        self.fingerprint = fingerprint(self.key)
        self.is_enrolled = False

    @property
    def pins(self) -> list[str]:
        """The entries that the journal must still hold."""
        return [pin for pin in (self._kept.head, self._kept.follows) if pin]

    def see(self, head: str, follows: str | None = None) -> None:
        kept = self._kept
        if not kept.head or seq_in(head) > seq_in(kept.head):
            kept.head = head
        if follows and (not kept.follows or seq_in(follows) > seq_in(kept.follows)):
            kept.follows = follows

    def find_itself(self, devices: list[Json]) -> None:
        """Among its member's. One that is not enrolled has only read so far, and keeps nothing."""
        self.is_enrolled = any(each["key"] == self.key for each in devices)
        for each in devices if self.is_enrolled else ():
            self.meet(each["key"], relinked=each["relinked"])

    def meet(self, key: str, *, relinked: bool) -> None:
        if key != self.key and key not in self._kept.met:
            self._kept.met = [*self._kept.met, key][-limits.DEVICES_PER_MEMBER :]
            how = ", which came through a link that a GM or the host issued" * relinked
            logger.warning("Another device signs in your name (%s)%s", fingerprint(key), how)

    def forget_the_past(self) -> None:
        self._kept.head = self._kept.follows = None

    def sign(self, subject: Subject, command: Json, commitment: str, resent: int) -> Json:
        salt, kept = secrets.token_hex(16), self._kept
        sent: Json = {
            "key": self.key,
            "salt": salt,
            "head": kept.head,
            "follows": kept.follows,
            "resent": resent or None,
        }
        about = Signature.model_construct(**sent, digest=command_digest(salt, command), commitment=commitment)
        given = {name: value for name, value in sent.items() if value}
        return given | {"value": self._signed(about.statement(subject))}

    def witness(self, campaign: str, member: str, request: str) -> Json | None:
        """None if it has already witnessed at this head: a second try must cost the host an entry."""
        kept = self._kept
        self._count_the_others()
        if kept.witnessed_at == kept.head:
            return None
        kept.witnessed, kept.witnessed_at = kept.witnessed + 1, kept.head
        self.save()
        about = Witness.model_construct(member=member, head=kept.head, number=kept.witnessed)
        return {"head": kept.head, "number": kept.witnessed, "value": self._signed(about.statement(campaign, request))}

    def save(self) -> None:
        self._count_the_others()
        try:
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile("w", dir=self._path.parent, delete=False) as partial:
                partial.write(self._kept.model_dump_json())
            try:
                replace(Path(partial.name), self._path)
            finally:
                Path(partial.name).unlink(missing_ok=True)
        except OSError as error:
            if self._can_save:
                cause = in_words(error)
                logger.warning("This device's key will last for this run only. Set GREFFIER_DEVICES. (%s)", cause)
            self._can_save = False

    def _count_the_others(self) -> None:
        """Another program may have witnessed with this key."""
        kept, other = self._kept, self._read()
        if other and other.secret == kept.secret and other.witnessed > kept.witnessed:
            kept.witnessed, kept.witnessed_at = other.witnessed, other.witnessed_at

    def _read(self) -> _Kept | None:
        with suppress(OSError, ValidationError):
            return _Kept.model_validate_json(self._path.read_bytes())
        return None

    def _signed(self, statement: str) -> str:
        return self._signer.sign(statement.encode()).signature.hex()
