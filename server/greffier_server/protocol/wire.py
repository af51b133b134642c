"""Reading a command, over HTTP and sockets alike."""

from greffier_domain.journal.entry import SentCommand
from greffier_domain.journal.games import Games
from greffier_domain.support.json_input import require_storable
from greffier_domain.support.validation import WRONG_TYPE
from greffier_domain.text import Text


class Envelope(SentCommand):
    """A command on the wire. The commitment is not stored with it, since it may rightly differ in a retry."""

    commitment: str | None = None


def read_command(data: object, games: Games) -> tuple[SentCommand, str | None]:
    """An `Envelope`, as its command and its commitment."""
    require_storable(data)
    commitment = data.pop("commitment", None) if isinstance(data, dict) else None
    if not (commitment is None or isinstance(commitment, str)):
        raise WRONG_TYPE(expected=Text("un texte", "a text")).at("commitment")
    sent = SentCommand.parse(data)
    games.command(sent.type, internal=False)
    return sent, commitment
