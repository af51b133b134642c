"""JSON as users send it: bounded, and fit for the journal."""

from typing import Any

import orjson

from greffier_domain import limits
from greffier_domain.refusals import Refusal, malformed
from greffier_domain.support.validation import WRONG_TYPE
from greffier_domain.text import Text

BAD_JSON = Refusal(
    "bad_json", Text("Le JSON est illisible : {cause}.", "The JSON is unreadable: {cause}."), "unreadable"
)
TOO_LARGE = Refusal(
    "too_large",
    Text("L’envoi dépasse la limite de {limit} octets.", "The body is over the limit of {limit} bytes."),
    "too_large",
)
TOO_DEEP = malformed(
    "too_deep", "Le JSON dépasse la limite de {limit} niveaux.", "The JSON is over the depth limit of {limit}."
)


def read_json(raw: bytes) -> Any:
    if len(raw) > limits.COMMAND_BYTES:
        raise TOO_LARGE(limit=limits.COMMAND_BYTES)
    try:
        return orjson.loads(raw)
    except orjson.JSONDecodeError as error:
        cause = Text(f"erreur à la ligne {error.lineno}, colonne {error.colno}", str(error))
        raise BAD_JSON(cause=cause) from None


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
