"""`/campaign`: tying a channel to a campaign, and untying it."""

import discord

from greffier_discord.bot.commands.links import ask_for_link, holder, keep_seat
from greffier_discord.bot.controls import Order
from greffier_discord.bot.exchange import Exchange
from greffier_discord.bot.slash import Handler, Kind, Option, Slash
from greffier_discord.bot.store import TiedChannel
from greffier_discord.errors import UserError
from greffier_discord.text import Text, inert

_TITLE = Text("Lier ce salon à une campagne", "Tie this channel to a campaign")
_MUTED = Text(
    "Il me faut ici les permissions « Voir le salon » et « Envoyer des messages ».",
    "I need the permissions “View Channel” and “Send Messages” here.",
)
_NOT_A_MANAGER = Text(
    "Il vous faut ici la permission « Gérer les salons ».", "You need the permission “Manage Channels” here."
)
_GM_ONLY = Text(
    "Ce lien n’est pas celui d’un MJ. Celui d’un joueur se donne avec `/relier`.",
    "This is not a GM’s own link. A player gives theirs with `/link`.",
)
_TIED = Text(
    "Ce salon suit désormais **{name}**, et vous y êtes MJ. Tout ce qui est public s’y affichera.",
    "This channel now follows **{name}**, with you as its GM. All that is public will show here.",
)
_OPEN = Text(
    "Quiconque peut écrire ici entre dans la partie avec `/rejoindre`, puis choisit un `/personnage`.",
    "Anyone who can write here gets a seat with `/join`, then picks a `/character`.",
)
_CLOSED = Text(
    "Seuls ceux qui ont déjà un lien peuvent jouer ici, après `/relier`.",
    "Only those who already have a link can play here, after `/link`.",
)
_UNTIED = Text(
    "Ce salon ne suit plus la campagne. Les joueurs retrouveront leur place si vous la liez de nouveau.",
    "This channel no longer follows the campaign. Players get their seats back if you tie it again.",
)


def _managed_channel(exchange: Exchange) -> int:
    """Discord hides the command from other users, but nothing says that it checks who sends the form."""
    if not exchange.interaction.permissions.manage_channels:
        raise UserError(_NOT_A_MANAGER)
    return exchange.interaction.channel_id or 0


async def _ask(exchange: Exchange) -> None:
    allowed, is_thread = exchange.interaction.app_permissions, isinstance(exchange.interaction.channel, discord.Thread)
    if not (allowed.view_channel and (allowed.send_messages_in_threads if is_thread else allowed.send_messages)):
        raise UserError(_MUTED)
    entry = "open" if exchange.values.get("open", True) else "closed"
    await ask_for_link(exchange, _TITLE, Order("tie", _managed_channel(exchange), entry))


async def _tie(exchange: Exchange) -> None:
    channel, is_open, link = _managed_channel(exchange), exchange.order.subject == "open", exchange.values["link"]
    async with holder(exchange) as gm:
        if gm.me.role != "gm" or gm.me.sponsor:
            raise UserError(_GM_ONLY)
        now = await gm.get("state", view="players")
        # The invite is read once, so that renewing it shuts Discord's door as it does any other.
        invite = (await gm.get("invites"))["invites"]["player"]["link"] if is_open else None
        keep_seat(exchange, gm, link)
    campaign, guild = now["state"]["campaign"], exchange.interaction.guild_id or 0
    games = " ".join(campaign["systems"])
    await exchange.tables.tie(TiedChannel(channel, guild, campaign["id"], now["seq"], games, link, invite))
    language = exchange.language
    await exchange.say([_TIED(language, name=inert(campaign["name"])), (_OPEN if is_open else _CLOSED)(language)])


async def _untie(exchange: Exchange) -> None:
    await exchange.defer()
    await exchange.tables.untie(_managed_channel(exchange))
    await exchange.say([_UNTIED(exchange.language)])


_IS_OPEN = Option(
    Text("ouverte", "open"),
    Text("Chacun peut-il entrer avec /rejoindre ? Oui par défaut", "May anyone get a seat with /join? Yes by default"),
    Kind.boolean,
)
COMMANDS = [
    Slash(
        Text("campagne", "campaign"),
        Text("La campagne de ce salon", "This channel’s campaign"),
        subcommands=[
            Slash(Text("lier", "tie"), _TITLE, _ask, [_IS_OPEN]),
            Slash(Text("délier", "untie"), Text("Ne plus la suivre dans ce salon", "Stop following it here"), _untie),
        ],
        permissions=discord.Permissions(manage_channels=True).value,
    )
]
ORDERS: dict[str, Handler] = {"tie": _tie}
