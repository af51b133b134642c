"""Asking for a link. It is typed in a form, which nobody else sees, and never repeated."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from http import HTTPStatus

from greffier_discord.bot.controls import Field, Order
from greffier_discord.bot.exchange import Exchange
from greffier_discord.bot.store import Seat
from greffier_discord.errors import UserError
from greffier_discord.text import Text
from greffier_server.client import BadLink, Client, Refused

_LINK_CHARS = 500
_YOUR_LINK = Text("Votre lien personnel", "Your personal link")
_HINT = Text(
    "Dans le navigateur : Coulisses › Mon lien personnel. Personne ici ne le verra.",
    "In the browser: Backstage › My personal link. Nobody here will see it.",
)
_NOT_A_LINK = Text(
    "Il me faut votre lien personnel, que donne **Coulisses › Mon lien personnel**. Une invitation ne convient pas.",
    "I need your own link, from **Backstage › My personal link**. An invite will not do.",
)
_UNKNOWN = Text(
    "Ce lien n’ouvre rien sur le serveur Greffier de ce bot. Il vient d’un autre serveur, ou il a été renouvelé.",
    "This link opens nothing on this bot’s Greffier server. It is from another server, or it has been renewed.",
)


async def ask_for_link(exchange: Exchange, title: Text, order: Order) -> None:
    field = Field("link", _YOUR_LINK(exchange.language), most_chars=_LINK_CHARS, hint=_HINT(exchange.language))
    await exchange.ask(title(exchange.language), order, [field])


@asynccontextmanager
async def holder(exchange: Exchange) -> AsyncIterator[Client]:
    """The member whose link is in the form."""
    await exchange.defer()
    async with AsyncExitStack() as stack:
        try:
            client = await stack.enter_async_context(exchange.tables.member(exchange.values["link"], exchange.language))
        except BadLink:
            raise UserError(_NOT_A_LINK) from None
        except Refused as refused:
            if refused.status not in (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND):
                raise
            raise UserError(_UNKNOWN) from None
        yield client


def keep_seat(exchange: Exchange, client: Client, link: str) -> None:
    store, seat = exchange.tables.store, Seat(client.campaign, exchange.user, client.me.id, link)
    former = store.seat(seat.campaign, seat.user)
    store.keep_seat(replace(seat, is_mentioned=former.is_mentioned) if former else seat)
