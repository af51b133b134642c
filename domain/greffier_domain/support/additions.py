"""What the server may add to a member's command. `web/src/link/checking.ts` has the same list."""

from greffier_domain.support.merge import Json

_ADDED = {"campaign.configure": "defaults", "roll": "saved", "table.define": "secret"}


def as_asked(command_type: str, sent: Json, stored: Json) -> Json:
    """The stored arguments, with the one that the server adds as it was sent."""
    added = _ADDED.get(command_type)
    if added not in stored or sent.get(added) is not None:
        return stored
    return {name: None if name == added else value for name, value in stored.items() if name != added or name in sent}
