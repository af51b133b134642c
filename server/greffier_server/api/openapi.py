"""The OpenAPI description, with one typed request for each command of each game.

Routes read their bodies themselves, to bound size and depth before parsing, so bodies are declared here.
"""

from typing import Any, Literal

import orjson
from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from pydantic import BaseModel, Field, create_model
from pydantic.json_schema import models_json_schema

from greffier_domain.journal.games import Games
from greffier_domain.rules import Command
from greffier_domain.support.merge import Json
from greffier_server.api.shapes import Problem
from greffier_server.protocol.wire import Envelope

_REF = "#/components/schemas/{model}"
_PROBLEM = {
    "description": "A problem document (RFC 9457). After a 4XX nothing was stored; after a 503, send it again.",
    "content": {"application/problem+json": {"schema": {"$ref": _REF.format(model="Problem")}}},
}
COMMAND_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/json": {"schema": {"$ref": _REF.format(model="Command")}}},
    }
}


def body(kind: type[BaseModel]) -> Json:
    """For a route's `openapi_extra`. The model must have no nested models."""
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": kind.model_json_schema()}}}}


def describe(app: FastAPI, games: Games) -> Json:
    document = get_openapi(title=app.title, version=app.version, description=app.description, routes=app.routes)
    commands = [kind for kind in games.commands.values() if kind.role != "server"]
    envelopes = [_envelope(kind) for kind in commands]
    results = dict.fromkeys(kind.returns for kind in commands)
    models = [*envelopes, *results, *(game.sheet for game in games.systems.values()), Problem]
    refs, found = models_json_schema([(model, "validation") for model in models], ref_template=_REF)

    for name in sorted(document["components"]["schemas"].keys() & found["$defs"].keys()):
        document = _renamed(document, name, f"{name}Reply")  # A game may give its models any name.
    schemas = document["components"]["schemas"]
    schemas |= found["$defs"]
    mapping = {
        kind.type: refs[envelope, "validation"]["$ref"] for kind, envelope in zip(commands, envelopes, strict=True)
    }
    for kind in commands:
        schemas[mapping[kind.type].rpartition("/")[2]]["x-result"] = refs[kind.returns, "validation"]
    schemas["Command"] = {
        "oneOf": [{"$ref": ref} for ref in mapping.values()],
        "discriminator": {"propertyName": "type", "mapping": mapping},
    }
    for unused in ("HTTPValidationError", "ValidationError"):
        schemas.pop(unused, None)
    for operations in document["paths"].values():
        for operation in operations.values():
            operation["responses"].pop("422", None)
            operation["responses"] |= {"4XX": _PROBLEM, "503": _PROBLEM}
    return document


def _renamed(document: Json, old: str, new: str) -> Json:
    old_ref, new_ref = (orjson.dumps(_REF.format(model=name)) for name in (old, new))
    renamed: Json = orjson.loads(orjson.dumps(document).replace(old_ref, new_ref))
    schemas = renamed["components"]["schemas"]
    schemas[new] = schemas.pop(old)
    return renamed


def _envelope(kind: type[Command]) -> type[BaseModel]:
    name = "".join(word.title() for word in kind.type.replace("_", ".").split("."))
    needs_args = any(field.is_required() for field in kind.model_fields.values())
    fields: dict[str, Any] = {
        "type": (Literal[kind.type], ...),
        "args": (kind, ... if needs_args else Field(default_factory=dict)),
    }
    return create_model(f"{name}Command", __base__=Envelope, __doc__=kind.__doc__, **fields)
