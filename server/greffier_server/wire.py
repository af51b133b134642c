"""Reading what clients send, over HTTP and sockets alike."""

from typing import Any

import orjson

from greffier_domain import limits, registry
from greffier_domain.entry import Sent
from greffier_domain.invalid import WRONG_TYPE, malformed
from greffier_domain.text import Text
from greffier_domain.values import Id
from greffier_server.problems import BAD_JSON, TOO_LARGE

TOO_DEEP = malformed(
    "too_deep", "Le JSON dépasse la limite de {limit} niveaux.", "The JSON is over the depth limit of {limit}."
)


class Envelope(Sent):
    commitment: Id | None = None

    def sent(self) -> Sent:
        """Without the commitment, which may rightly differ when a command is sent again."""
        return Sent(
            id=self.id,
            type=self.type,
            args=self.args,
            visibility=self.visibility,
            dice=self.dice,
            on_behalf_of=self.on_behalf_of,
        )


def read_json(raw: bytes) -> Any:
    if len(raw) > limits.COMMAND_BYTES:
        raise TOO_LARGE(limit=limits.COMMAND_BYTES)
    try:
        return orjson.loads(raw)
    except orjson.JSONDecodeError as error:
        cause = Text(f"erreur à la ligne {error.lineno}, colonne {error.colno}", str(error))
        raise BAD_JSON(cause=cause) from None


def read_command(data: object) -> Envelope:
    require_storable(data)
    envelope = Envelope.parse(data)
    registry.command(envelope.type, internal=False)
    return envelope


def require_storable(value: object, path: str = "", depth: int = 1) -> None:
    """The journal holds no fractions, which have no one canonical spelling. Huge integers parse as fractions."""
    if isinstance(value, float):
        raise WRONG_TYPE(expected=Text("un nombre entier", "a whole number")).at(path[1 : limits.NAME_CHARS])
    if isinstance(value, dict | list):
        if depth > limits.JSON_DEPTH:
            raise TOO_DEEP(limit=limits.JSON_DEPTH)
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if not isinstance(item, str | int):
                require_storable(item, f"{path}.{key}", depth + 1)
