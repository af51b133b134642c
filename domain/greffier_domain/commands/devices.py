"""Enrolling the devices that sign a member's commands. Like membership, this is outside undo."""

from greffier_domain import limits
from greffier_domain.commands.membership import ByServer, member_of
from greffier_domain.core_state.devices import Device
from greffier_domain.dice import Dice
from greffier_domain.journal.amending import RegisterEvent
from greffier_domain.journal.recording import SPECTATOR
from greffier_domain.journal.signatures import Hex32, fingerprint
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Decision
from greffier_domain.state import Register
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import MemberId

ALREADY_ENROLLED = Refusal("already_exists", Text("Cet appareil est déjà inscrit.", "This device is already enrolled."))


class DeviceEnrolled(RegisterEvent):
    text = Text(
        "{member} signe depuis [{rank:!}son appareil][un autre appareil, le n° {rank}] ({fingerprint})"
        "[{relinked:?}, entré par un lien qu’un MJ ou l’hébergeur a créé]",
        "{member} signs from [{rank:!}their device][another device, number {rank}] ({fingerprint})"
        "[{relinked:?}, which came through a link that a GM or the host issued]",
    )

    member: MemberId
    key: str
    fingerprint: str
    rank: int | None = None
    """From the second on."""
    relinked: bool | None = None

    def evolve(self, state: Register) -> Register:
        device = Device(key=self.key, rank=self.rank or 1, relinked=bool(self.relinked))
        latest = (*state.devices_of(self.member), device)[-limits.DEVICES_PER_MEMBER :]
        return state.but(devices={**(state.devices or {}), self.member: latest})


class Enrol(ByServer):
    type = "device.enrol"
    caption = Text("Nouvel appareil", "New device")

    key: Hex32

    def decide(self, table: Table, dice: Dice) -> Decision:
        register, member = table.register, table.member
        if member_of(table, member).role == "spectator":
            raise SPECTATOR()
        if register.device(member, self.key):
            raise ALREADY_ENROLLED()
        earlier = register.devices_of(member)
        yield DeviceEnrolled(
            member=member,
            key=self.key,
            fingerprint=fingerprint(self.key),
            rank=earlier[-1].rank + 1 if earlier else None,
            relinked=member in (register.relinked or ()) or None,
        )
        return None
