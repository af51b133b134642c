"""Every failure of a request, as a problem document."""

import logging
from collections.abc import Mapping
from http import HTTPStatus

import orjson
from eventsourcing.persistence import PersistenceError
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from greffier_domain.refusals import Refused, malformed
from greffier_domain.support.json_input import BAD_JSON
from greffier_domain.support.merge import Json
from greffier_domain.text import Text
from greffier_server.api.context import language_of
from greffier_server.monitoring import metrics
from greffier_server.protocol.problems import COMMAND_UNSETTLED, STORE_AWAY, problem
from greffier_server.storage.engine.damage import Damaged, refusal_for

logger = logging.getLogger(__name__)

BAD_PARAMETER = malformed("bad_parameter", "valeur non admise ({cause}).", "this value is not allowed ({cause}).")
_CAUSES_IN_FRENCH = {
    "missing": "ce paramètre est obligatoire",
    "literal_error": "il faut {expected}",
    "greater_than_equal": "il faut au moins {ge}",
    "less_than_equal": "il faut au plus {le}",
    "string_too_long": "il faut au plus {max_length} caractères",
    "int_parsing": "il faut un nombre entier",
    "bool_parsing": "il faut true ou false",
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}, 503: {"Retry-After": "1"}}


def install(app: FastAPI) -> None:
    for kind in (Refused, PersistenceError, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _refusal)
    app.add_exception_handler(HTTPException, _no_route)
    app.add_middleware(_cutting_short)


def _cutting_short(app: ASGIApp) -> ASGIApp:
    """A reply that has begun cannot become a problem. It is left unfinished, so no client takes it for whole."""

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await app(scope, receive, send)
        except RuntimeError as error:
            if not isinstance(error.__cause__, Refused | PersistenceError):
                raise
            logger.warning("A reply was cut short: %s", refusal_for(error.__cause__).code)

    return answer


async def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, Refused):
        refused = error
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        refused = BAD_PARAMETER(cause=_cause(first)).at(str(first["loc"][-1]))
    elif isinstance(error, ClientDisconnect):
        refused = BAD_JSON(cause=Text("l’envoi a été coupé", "the body was cut short"))
    elif isinstance(error, Damaged):
        error.campaign = error.campaign or request.path_params.get("id")
        refused = refusal_for(error)
    else:
        logger.warning("The store is away: %s", error)
        is_a_command = request.method == "POST" and request.url.path.endswith("/commands")
        refused = COMMAND_UNSETTLED() if is_a_command else STORE_AWAY()
    document = problem(refused, language_of(request))
    return _respond(document, _HEADERS.get(document["status"]))


def _cause(error: Json) -> Text:
    french = _CAUSES_IN_FRENCH.get(error["type"], "sa forme est incorrecte").format_map(error.get("ctx", {}))
    return Text(french.replace("' or '", "' ou '"), error["msg"])


async def _no_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    status = HTTPStatus(error.status_code)
    detail = f"{status.phrase}: {request.method} {request.url.path}"
    return _respond(
        {"title": status.phrase, "status": status.value, "code": status.name.lower(), "detail": detail}, error.headers
    )


def _respond(document: Json, headers: Mapping[str, str] | None) -> Response:
    metrics.REFUSALS.labels(document["status"]).inc()
    return Response(orjson.dumps(document), document["status"], headers, "application/problem+json")
