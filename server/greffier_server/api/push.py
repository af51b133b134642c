"""Subscribing a browser to its member's notifications."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from greffier_domain import limits
from greffier_domain.refusals import Refusal
from greffier_domain.text import Text
from greffier_domain.values import Between, Value
from greffier_server.api.campaigns import base_url
from greffier_server.api.context import CAMPAIGN, Reading, RequestContext, json_response, read_value, services
from greffier_server.api.openapi import body
from greffier_server.application.push import subscribing
from greffier_server.application.push.services import public_site
from greffier_server.protocol.problems import NOT_FOR_BOTS
from greffier_server.storage.campaign.subscribers import Subscription

router = APIRouter(tags=["Notifications"])

NO_PUSH_FOR_BOTS = Refusal(
    NOT_FOR_BOTS.code, Text("Un robot ne reçoit pas de notifications.", "A bot gets no notifications."), "forbidden"
)


class PushKeys(Value):
    p256dh: Annotated[str, Between(1, limits.NAME_CHARS)]
    auth: Annotated[str, Between(1, limits.NAME_CHARS)]


class PushSubscription(Value):
    """As a browser's `PushSubscription.toJSON()` gives it."""

    model_config = ConfigDict(extra="ignore")

    endpoint: Annotated[str, Between(1, limits.PUSH_ENDPOINT_CHARS)]
    keys: PushKeys


class PushKey(BaseModel):
    key: str = Field(description="The `applicationServerKey`, in base64url.")


class Subscribed(BaseModel):
    id: str


async def _subscribing(request: Request, context: Reading) -> RequestContext:
    if context.caller.viewer.id != context.caller.viewer.member:
        raise NO_PUSH_FOR_BOTS()
    services(request).throttles.subscriptions.take(context.who)
    return context


Subscribing = Annotated[RequestContext, Depends(_subscribing)]


@router.get(f"{CAMPAIGN}/push", response_model=PushKey)
async def push_key(request: Request, context: Subscribing) -> Response:
    """No bot. The public key with which a browser subscribes."""
    return json_response({"key": await subscribing.public_key(services(request).notifier)})


@router.post(f"{CAMPAIGN}/push", response_model=Subscribed, openapi_extra=body(PushSubscription))
async def subscribe(request: Request, context: Subscribing) -> Response:
    """No bot. Notify this browser, in the request's language, for as long as the caller's token works."""
    sent = await read_value(request, PushSubscription)
    subscription = Subscription(
        endpoint=sent.endpoint,
        p256dh=sent.keys.p256dh,
        auth=sent.keys.auth,
        language=context.reader.language,
        site=public_site(request.headers.get("origin", ""), base_url(request)),
    )
    await subscribing.subscribe(services(request).notifier, context.campaign, context.caller, subscription)
    return json_response({"id": subscription.id})


@router.delete(f"{CAMPAIGN}/push/{{subscription}}", status_code=204)
async def unsubscribe(context: Subscribing, subscription: str) -> Response:
    """No bot. One of the caller's own, by its `id`. It need not exist."""
    await subscribing.unsubscribe(context.campaign, context.caller, subscription)
    return Response(status_code=204)
