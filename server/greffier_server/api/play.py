"""Sending a command, and looking ahead at one."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Request, Response

from greffier_domain import limits
from greffier_domain.journal.entry import Entry, SentCommand
from greffier_domain.refusals import malformed
from greffier_domain.support.merge import Json
from greffier_domain.values import Between, Id, Value
from greffier_projections.layouts.forms.form import FormQuery
from greffier_projections.views.entries import entry_view
from greffier_server.api import shapes
from greffier_server.api.context import CAMPAIGN, Reading, Writing, json_response, read_data, read_value, services
from greffier_server.api.openapi import COMMAND_BODY, body
from greffier_server.protocol.wire import read_command
from greffier_server.storage.queries.reading import Reader

router = APIRouter(tags=["Play"])

NOT_REHEARSED = malformed(
    "not_rehearsed",
    "« {type} » relit le journal : demandez son aperçu.",
    "“{type}” reads the journal: ask for its preview.",
)


@router.post(f"{CAMPAIGN}/commands", response_model=shapes.Played, openapi_extra=COMMAND_BODY)
async def send_command(request: Request, context: Writing) -> Response:
    """Answers once the entry is durable. Sending the same id again gives the first entry."""
    posted = read_command(await read_data(request), context.world.games)
    campaign, viewer, language = context.campaign, context.caller.viewer, context.reader.language
    entry = await campaign.submit(context.caller, *posted)

    def reply(view: Callable[[Entry], Json]) -> Response:
        return json_response(reply_to(entry.command, view(entry)))

    if entry.seq == campaign.world.seq:  # Nothing can have amended it yet.
        return await context.campaigns.workers.briefly(reply, partial(entry_view, viewer=viewer, language=language))
    return await asyncio.to_thread(reply, Reader(campaign.journal, viewer, language).view)


def reply_to(stored: SentCommand, view: Json) -> Json:
    """Where the entry does not show its author all that they sent, they get that too, so that they can check it."""
    shown = view.get("command", {}).get("args"), view.get("visibility"), set(view.get("to", ()))
    is_shown_whole = shown == (stored.args, stored.visibility, set(stored.to or ()))
    return {"entry": view} if is_shown_whole else {"entry": view, "command": stored.dump()}


@router.post(f"{CAMPAIGN}/preview", response_model=shapes.Preview, openapi_extra=COMMAND_BODY)
async def preview(request: Request, context: Reading) -> Response:
    """Who would see it, the odds of a roll, and all that an amendment would change. `id` may be left out."""
    services(request).throttles.commands.take((*context.who, "preview"))
    data = await read_data(request)
    sent = read_command({"id": "preview", **data} if isinstance(data, dict) else data, context.world.games).sent
    return json_response(await context.campaign.preview(context.caller, sent, context.reader.language))


class Rehearsal(Value):
    type: Id
    variants: Annotated[tuple[Json, ...], Between(1, limits.REHEARSALS)]


@router.post(f"{CAMPAIGN}/rehearsal", response_model=shapes.Rehearsed, openapi_extra=body(Rehearsal))
async def rehearsal(request: Request, context: Reading) -> Response:
    """Whether a command would be accepted with each of these sets of arguments."""
    services(request).throttles.commands.take((*context.who, "preview"))
    asked = await read_value(request, Rehearsal)
    if context.world.games.command(asked.type, internal=False).slow:
        raise NOT_REHEARSED(type=asked.type).at("type")
    variants = [SentCommand(id="rehearsal", type=asked.type, args=args) for args in asked.variants]
    return json_response({"accepted": await context.campaign.rehearse(context.caller, variants)})


@router.post(f"{CAMPAIGN}/form", response_model=shapes.Form, openapi_extra=body(FormQuery))
async def form(request: Request, context: Reading) -> Response:
    """Given the arguments so far: which to ask for, the options that the rules accept, and the values to open with."""
    services(request).throttles.commands.take((*context.who, "preview"))
    query = await read_value(request, FormQuery)
    return json_response(await context.campaign.form(context.caller, query, context.reader.language))
