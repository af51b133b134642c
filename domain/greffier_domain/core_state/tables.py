"""A campaign's own random table."""

from greffier_domain.values import Value


class RandomTable(Value):
    name: str
    text: str
    """As it was pasted. It is for staff alone."""
    secret: bool | None = None
    """Players do not know of it."""
