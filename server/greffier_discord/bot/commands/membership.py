"""`/join`, `/link`, `/mentions` and `/leave`: a Discord user's seat at the table."""

from dataclasses import replace

from discord import ButtonStyle

from greffier_discord import limits
from greffier_discord.bot.commands.links import ask_for_link, holder, keep_seat
from greffier_discord.bot.controls import Order, button
from greffier_discord.bot.exchange import Exchange
from greffier_discord.bot.slash import Handler, Kind, Option, Slash
from greffier_discord.bot.user_session import LINK_REFUSED, seat_of, user_session
from greffier_discord.errors import UserError
from greffier_discord.text import Text, inert
from greffier_server.client import Refused, join

_WELCOME = Text(
    "Bienvenue, **{name}**. Prenez un `/personnage`, ou lancez des dés avec `/lancer`.",
    "Welcome, **{name}**. Take a `/character`, or throw some dice with `/roll`.",
)
_SEATED = Text("Vous êtes déjà à cette table.", "You are already at this table.")
_CLOSED = Text(
    "On n’entre pas librement à cette table. Demandez un lien au MJ, puis donnez-le-moi avec `/relier`.",
    "This table is not open to all. Ask the GM for a link, then give it to me with `/link`.",
)
_OLD_INVITE = Text(
    "Les invitations ont été renouvelées. Le MJ peut rouvrir la table avec `/campagne lier`.",
    "The invites have been renewed. The GM can open the table again with `/campaign tie`.",
)
_LINK_TITLE = Text("Retrouver votre place", "Take your own seat")
_ELSEWHERE = Text("Ce lien est celui d’une autre campagne.", "This link is for another campaign.")
_LINKED = Text("Vous jouez ici sous le nom de **{name}**.", "You play here as **{name}**.")
_MENTIONED = Text(
    "Je vous mentionnerai quand ce sera à vous de jouer.", "I will mention you when a move waits for you."
)
_LEFT_ALONE = Text(
    "Je ne vous enverrai plus de notification. Vos boutons s’afficheront toujours.",
    "I will no longer notify you. Your buttons will still show.",
)
_LEAVE = Text("Quitter la campagne", "Leave the campaign")
_LEFT = Text(
    "Vous avez quitté la campagne, et j’ai oublié votre lien.", "You have left, and I have forgotten your link."
)


async def _join(exchange: Exchange) -> None:
    tables, tie = exchange.tables, exchange.table.tie
    await exchange.defer()
    async with tables.turn_of(exchange.user):
        if seat := tables.store.seat(tie.campaign, exchange.user):
            raise UserError(_SEATED if seat.link else LINK_REFUSED)
        if tie.invite is None:
            raise UserError(_CLOSED)
        name = exchange.values.get("name") or exchange.interaction.user.display_name
        try:
            link = await join(tie.invite, name, server=tables.server, patience=limits.SERVER_SECONDS)
        except Refused as refused:
            if refused.code != "bad_invite":
                raise
            raise UserError(_OLD_INVITE) from None
        async with tables.member(link, exchange.language) as client:
            keep_seat(exchange, client, link)
    await exchange.say([_WELCOME(exchange.language, name=inert(client.me.name))])


async def _ask_for_link(exchange: Exchange) -> None:
    await ask_for_link(exchange, _LINK_TITLE, Order("link", exchange.table.tie.channel))


async def _link(exchange: Exchange) -> None:
    async with holder(exchange) as client:
        if client.campaign != exchange.table.tie.campaign:
            raise UserError(_ELSEWHERE)
        keep_seat(exchange, client, exchange.values["link"])
    exchange.table.seats_changed()
    await exchange.say([_LINKED(exchange.language, name=inert(client.me.name))])


async def _set_mentions(exchange: Exchange) -> None:
    await exchange.defer()
    seat = replace(seat_of(exchange), is_mentioned=exchange.values["on"])
    exchange.tables.store.keep_seat(seat)
    await exchange.say([(_MENTIONED if seat.is_mentioned else _LEFT_ALONE)(exchange.language)])


async def _offer_to_leave(exchange: Exchange) -> None:
    async with user_session(exchange) as seated:
        preview = await seated.client.preview("member.leave")
    confirm = button(_LEAVE(exchange.language), Order("leave", exchange.order.channel), ButtonStyle.danger)
    await exchange.say([inert(preview["confirmation"])], [confirm])


async def _leave(exchange: Exchange) -> None:
    async with user_session(exchange) as seated:
        seat = seat_of(exchange)
        await seated.send("member.leave", {})
        exchange.tables.store.forget_seat(seat)
    await exchange.say([_LEFT(exchange.language)])


COMMANDS = [
    Slash(
        Text("rejoindre", "join"),
        Text(
            "Entrer dans la partie. Vous y jouez déjà dans un navigateur ? Préférez /relier",
            "Get a seat at this table. Already playing there in a browser? Use /link instead",
        ),
        _join,
        [Option(Text("nom", "name"), Text("Par défaut, votre pseudo", "By default, your nickname"))],
    ),
    Slash(
        Text("relier", "link"),
        Text("Jouer ici avec le lien que vous avez déjà", "Play here with the link that you already have"),
        _ask_for_link,
    ),
    Slash(
        Text("mentions", "mentions"),
        Text("Être prévenu, ou non, quand c’est à vous", "Be told, or not, when it is your move"),
        _set_mentions,
        [Option(Text("activées", "on"), Text("Me prévenir", "Tell me"), Kind.boolean, is_required=True)],
    ),
    Slash(Text("quitter", "leave"), _LEAVE, _offer_to_leave),
]
ORDERS: dict[str, Handler] = {"link": _link, "leave": _leave}
