"""The devices with which a member signs."""

from greffier_domain.values import Value


class Device(Value):
    key: str
    rank: int
    """Among all that its member has enrolled, from 1."""
    relinked: bool = False
    """It came after a GM or the host gave its member a new link, so it may be theirs."""
