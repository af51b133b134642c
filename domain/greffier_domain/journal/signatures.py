"""What devices sign, as `docs/audit.md` specifies it. `web/src/model/signatures.ts` writes the same statements."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple, get_args

from nacl.bindings import crypto_sign_open
from nacl.exceptions import BadSignatureError
from pydantic import Field

from greffier_domain.dice import Die
from greffier_domain.support import proof
from greffier_domain.support.merge import Json
from greffier_domain.values import Value

Assurance = Literal["entered", "server", "signed", "witnessed"]
ASSURANCES: tuple[Assurance, ...] = get_args(Assurance)
"""From the weakest."""

_SEQ = "[1-9][0-9]{0,11}"
Hex16 = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]
Hex32 = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
Hex64 = Annotated[str, Field(pattern="^[0-9a-f]{128}$")]
Head = Annotated[str, Field(pattern=f"^{_SEQ}:[0-9a-f]{{64}}$")]
Follows = Annotated[str, Field(pattern=f"^{_SEQ}:[0-9a-f]{{32}}$")]
Count = Annotated[int, Field(strict=True, ge=1, le=2**53 - 1)]
PINNED_DIGITS = 32


class Subject(NamedTuple):
    """The command that a signature is about."""

    campaign: str
    author: str
    id: str
    type: str


class Signed(Value):
    """A device's signature, as it sends it with a command."""

    key: Hex32
    salt: Hex16
    head: Head
    follows: Follows | None = None
    resent: Count | None = None
    value: Hex64


class _ByADevice(Value):
    key: Hex32
    head: Head
    value: Hex64
    rank: Count | None = None
    """From the member's second device on."""
    relinked: bool | None = None

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.key)


class Signature(_ByADevice):
    """Its author's, as an entry holds it."""

    digest: Hex32
    commitment: Hex32
    follows: Follows | None = None
    resent: Count | None = None
    salt: Hex16 | None = None
    """It is shown to nobody, and goes when the command loses words, since they could be guessed with it."""
    asked: Json | None = None
    """The arguments that were signed, if the server has changed them."""

    @property
    def pins(self) -> tuple[str, ...]:
        return (self.head, self.follows) if self.follows else (self.head,)

    def statement(self, subject: Subject) -> str:
        past = (self.head, self.follows or "", str(self.resent or 0))
        return "\n".join(("greffier-command-v1", *subject, self.digest, self.commitment, *past))

    def is_valid(self, subject: Subject) -> bool:
        return _is_valid(self, self.statement(subject))

    def request(self, subject: Subject) -> str:
        """What a witness is asked to sign. It tells nothing of the command."""
        return hashlib.sha256(f"{self.statement(subject)}\n{self.value}".encode()).hexdigest()


class Witness(_ByADevice):
    member: str
    number: Count
    """How many requests the device has signed, this one included."""

    def statement(self, campaign: str, request: str) -> str:
        return "\n".join(("greffier-witness-v1", campaign, self.member, request, self.head, str(self.number)))

    def is_valid(self, campaign: str, request: str) -> bool:
        return _is_valid(self, self.statement(campaign, request))


def command_digest(salt: str, command: Json) -> str:
    return hashlib.sha256(salt.encode() + proof.canonical(command)).hexdigest()


def dice_label(command_id: str, signature: Signature | None, witness: Witness | None) -> str:
    """All that a command's dice take from outside the server."""
    if signature is None:
        return command_id
    return f"{command_id}\n{signature.value}\n{witness.value}" if witness else f"{command_id}\n{signature.value}"


def weakest_of(
    dice: Sequence[Die], signature: Signature | None, witness: Witness | None, kept: Assurance | None
) -> Assurance | None:
    """The assurance of an entry's dice. `kept` is that of those which a correction kept."""
    drawn: Assurance = "server" if signature is None else "witnessed" if witness else "signed"
    found = {"entered" if die.source == "entered" else (kept or "server") if die.from_seq else drawn for die in dice}
    return next((each for each in ASSURANCES if each in found), None)


def pins_of(seq: int, hash: str, signature: Signature | None) -> tuple[str, ...]:
    """How a later signature may name an entry: as its `head`, and as the one that it `follows`."""
    head = f"{seq}:{hash}"
    return (head, f"{seq}:{signature.value[:PINNED_DIGITS]}") if signature else (head,)


def seq_in(pin: str) -> int:
    return int(pin.partition(":")[0])


@lru_cache(maxsize=4096)
def fingerprint(key: str) -> str:
    digits = hashlib.sha256(bytes.fromhex(key)).hexdigest()
    return " ".join(digits[start : start + 4] for start in range(0, 16, 4))


def _is_valid(signed: _ByADevice, statement: str) -> bool:
    try:
        crypto_sign_open(bytes.fromhex(signed.value) + statement.encode(), bytes.fromhex(signed.key))
    except BadSignatureError:
        return False
    return True
