"""Whose devices may sign an entry. Whether a signature matches is for the server and the audit to check."""

from typing import TypeVar

from greffier_domain.core_state.devices import Device
from greffier_domain.journal.signatures import Signature, Witness
from greffier_domain.refusals import Refusal
from greffier_domain.state import Register
from greffier_domain.text import Text

S = TypeVar("S", Signature, Witness)

UNKNOWN_DEVICE = Refusal(
    "unknown_device",
    Text("Cet appareil n’est pas inscrit au nom de ce membre.", "This device is not enrolled for that member."),
)


def by_its_device(register: Register, author: str, signature: Signature) -> Signature:
    if (device := register.device(author, signature.key)) is None:
        raise UNKNOWN_DEVICE().at("signature.key")
    return _described(signature, device)


def may_witness(register: Register, member: str, key: str, others: tuple[str, ...]) -> bool:
    """`others` are the author of the roll, then whoever they act for. A bot is as near to it as its sponsor.

    A player's roll has no witness, or a host could choose its dice by signing as one.
    """
    return (
        register.is_staff(others[0])
        and register.is_player(member)
        and register.device(member, key) is not None
        and member not in others
        and register.members[member].sponsor not in others
    )


def accepted_witness(register: Register, witness: Witness, others: tuple[str, ...]) -> Witness | None:
    """None if it may no longer witness, as when its member has just left."""
    device = register.device(witness.member, witness.key)
    return (
        _described(witness, device) if device and may_witness(register, witness.member, witness.key, others) else None
    )


def _described(signed: S, device: Device) -> S:
    rank, relinked = device.rank if device.rank > 1 else None, device.relinked or None
    return signed if (signed.rank, signed.relinked) == (rank, relinked) else signed.but(rank=rank, relinked=relinked)
