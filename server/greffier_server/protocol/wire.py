"""Reading what clients send, over HTTP and sockets alike."""

from typing import Any

import orjson

from greffier_domain import limits
from greffier_domain.journal.entry import SentCommand
from greffier_domain.journal.games import Games
from greffier_domain.refusals import malformed
from greffier_domain.support.validation import WRONG_TYPE
from greffier_domain.text import Text
from greffier_server.protocol.problems import BAD_JSON, TOO_LARGE

TOO_DEEP = malformed(
    "too_deep", "Le JSON dépasse la limite de {limit} niveaux.", "The JSON is over the depth limit of {limit}."
)


class Envelope(SentCommand):
    """A command on the wire. The commitment is not stored with it, since it may rightly differ in a retry."""

    commitment: str | None = None


def read_json(raw: bytes) -> Any:
    if len(raw) > limits.COMMAND_BYTES:
        raise TOO_LARGE(limit=limits.COMMAND_BYTES)
    try:
        return orjson.loads(raw)
    except orjson.JSONDecodeError as error:
        cause = Text(f"erreur à la ligne {error.lineno}, colonne {error.colno}", str(error))
        raise BAD_JSON(cause=cause) from None


def read_command(data: object, games: Games) -> tuple[SentCommand, str | None]:
    """An `Envelope`, as its command and its commitment."""
    require_storable(data)
    commitment = data.pop("commitment", None) if isinstance(data, dict) else None
    if not (commitment is None or isinstance(commitment, str)):
        raise WRONG_TYPE(expected=Text("un texte", "a text")).at("commitment")
    sent = SentCommand.parse(data)
    games.command(sent.type, internal=False)
    return sent, commitment


def require_storable(value: object, path: tuple[object, ...] = ()) -> None:
    """The journal holds no fractions, which have no one canonical spelling. Huge integers parse as fractions."""
    if isinstance(value, float):
        field = ".".join(map(str, path))[: limits.NAME_CHARS - 1]
        raise WRONG_TYPE(expected=Text("un nombre entier", "a whole number")).at(field)
    if isinstance(value, (dict, list)):
        if len(path) >= limits.JSON_DEPTH:
            raise TOO_DEEP(limit=limits.JSON_DEPTH)
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if not isinstance(item, (str, int)):
                require_storable(item, (*path, key))
