"""`/give`, for any game whose sheets hold items."""

from collections.abc import Sequence

from greffier_discord.bot.arguments import Argument, arguments_of
from greffier_discord.bot.controls import Offer
from greffier_discord.bot.exchange import Exchange
from greffier_discord.bot.slash import Kind, Option, Slash
from greffier_discord.bot.user_session import UserSession, glimpse, user_session
from greffier_discord.text import Text

_GIVE = "item.give"


def _arguments(seated: UserSession) -> dict[str, Argument]:
    return arguments_of(seated.catalogue.core.commands[_GIVE])


async def _give(exchange: Exchange) -> None:
    async with user_session(exchange) as seated:
        args = await seated.reading(_GIVE).read(list(_arguments(seated).values()), exchange.values, {})
        await seated.play(_GIVE, args)


async def _suggest(exchange: Exchange) -> Sequence[Offer]:
    async with glimpse(exchange) as seated:
        return await seated.reading(_GIVE).suggestions(_arguments(seated)[exchange.focused], exchange.typed, {})


COMMANDS = [
    Slash(
        Text("donner", "give"),
        Text("Donner un objet à un autre personnage", "Give an item to another character"),
        _give,
        [
            Option(Text("objet", "item"), Text("Son nom sur la fiche", "Its name on the sheet"), is_required=True),
            Option(Text("à", "to"), Text("Qui le reçoit ?", "Who gets it?"), is_required=True, suggest=_suggest),
            Option(Text("quantité", "quantity"), Text("Un seul par défaut", "One by default"), Kind.integer),
            Option(Text("personnage", "character"), Text("Qui le donne ?", "Who gives it?"), suggest=_suggest),
        ],
    )
]
