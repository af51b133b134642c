"""Reading a command, over HTTP and sockets alike."""

from typing import NamedTuple

from greffier_domain.journal.entry import SentCommand
from greffier_domain.journal.games import Games
from greffier_domain.journal.signatures import Signature, Signed, command_digest
from greffier_domain.refusals import MISSING_FIELD, Refused
from greffier_domain.support.json_input import require_storable
from greffier_domain.support.validation import WRONG_TYPE
from greffier_domain.text import Text


class Envelope(SentCommand):
    """A command on the wire. What it adds is no part of the command, since it may rightly differ in a retry."""

    commitment: str | None = None
    signature: Signed | None = None


class Posted(NamedTuple):
    sent: SentCommand
    commitment: str | None = None
    signature: Signature | None = None
    """Not checked yet."""


def read_command(data: object, games: Games) -> Posted:
    """From an `Envelope`."""
    require_storable(data)
    fields = data if isinstance(data, dict) else {}
    commitment, signed = fields.pop("commitment", None), fields.pop("signature", None)
    if not (commitment is None or isinstance(commitment, str)):
        raise WRONG_TYPE(expected=Text("un texte", "a text")).at("commitment")
    sent = SentCommand.parse(data)
    games.command(sent.type, internal=False)
    return Posted(sent, commitment, None if signed is None else _signature(signed, sent, commitment))


def _signature(data: object, sent: SentCommand, commitment: str | None) -> Signature:
    if commitment is None:
        raise MISSING_FIELD().at("commitment")
    try:
        signed = Signed.parse(data)
    except Refused as refused:
        raise refused.at("signature") from None
    digest = command_digest(signed.salt, sent.dump())
    return Signature.parse({**vars(signed), "digest": digest, "commitment": commitment, "asked": sent.args})
