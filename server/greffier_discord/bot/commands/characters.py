"""`/character` and `/sheet`."""

from collections.abc import Sequence
from dataclasses import replace

from greffier_discord.bot.arguments import CHARACTER, Argument
from greffier_discord.bot.controls import Offer
from greffier_discord.bot.exchange import Exchange
from greffier_discord.bot.sheets import sheet_lines
from greffier_discord.bot.slash import Option, Slash
from greffier_discord.bot.user_session import UserSession, glimpse, user_session
from greffier_discord.errors import UserError
from greffier_discord.text import Json, Text

_OFFERED = Text("{name} (proposé par le MJ)", "{name} (offered by the GM)")
_READY = Text("{name} (prétiré, {game})", "{name} (ready-made, {game})")
_NONE = Text(
    "Aucun personnage n’est disponible. Le MJ peut en proposer depuis son navigateur.",
    "No character is available. The GM can offer some from their browser.",
)


def _available(seated: UserSession) -> dict[Offer, tuple[str, Json]]:
    """Each with the command that takes it."""
    language, found = seated.exchange.language, {}
    for id, character in seated.state["characters"].items():
        if character.get("offered"):
            found[Offer(_OFFERED(language, name=character["name"]), id)] = ("character.claim", {"character": id})
    for game in (seated.catalogue.games[key] for key in seated.state["campaign"]["systems"]):
        for index, pregen in enumerate(game.pregens):
            offer = Offer(_READY(language, name=pregen["name"], game=game.title[language]), f"{game.key}:{index}")
            found[offer] = ("character.create", {"system": game.key, "name": pregen["name"], "sheet": pregen["sheet"]})
    return found


def _among(offers: Sequence[Offer]) -> Argument:
    return replace(CHARACTER, given_offers=offers)


async def _take(exchange: Exchange) -> None:
    async with user_session(exchange) as seated:
        if not (available := _available(seated)):
            raise UserError(_NONE)
        chosen = (await seated.reading("").read([_among(list(available))], exchange.values, {}))["character"]
        command, args = next(order for offer, order in available.items() if offer.value == chosen)
        if "name" in args:
            args["name"] = exchange.values.get("name", args["name"])
        await seated.play(command, args)


async def _suggest_available(exchange: Exchange) -> list[Offer]:
    async with glimpse(exchange) as seated:
        offers = list(_available(seated))
        return await seated.reading("").suggestions(_among(offers), exchange.typed, {}) if offers else []


def _whole_cast(seated: UserSession) -> Argument:
    return _among([Offer(character["name"], id) for id, character in seated.state["characters"].items()])


async def _show_sheet(exchange: Exchange) -> None:
    async with user_session(exchange) as seated:
        argument = _whole_cast(seated) if "character" in exchange.values else CHARACTER
        id = (await seated.reading("roll").read([argument], exchange.values, {}))["character"]
        layouts = (await seated.client.get("layouts", of=f"sheet:{id}"))["layouts"]
    await exchange.say(sheet_lines(seated.state["characters"][id], layouts[f"sheet:{id}"], exchange.language))


async def _suggest_anyone(exchange: Exchange) -> list[Offer]:
    async with glimpse(exchange) as seated:
        return await seated.reading("roll").suggestions(_whole_cast(seated), exchange.typed, {})


_NAME = Text("personnage", "character")
COMMANDS = [
    Slash(
        _NAME,
        Text("Prendre un personnage prétiré, ou proposé par le MJ", "Take a ready-made character, or one on offer"),
        _take,
        [
            Option(_NAME, Text("Lequel ?", "Which one?"), is_required=True, suggest=_suggest_available),
            Option(Text("nom", "name"), Text("Pour renommer un prétiré", "Another name for a ready-made one")),
        ],
    ),
    Slash(
        Text("fiche", "sheet"),
        Text("Consulter une fiche, sans la montrer aux autres", "Look at a sheet, without showing it to others"),
        _show_sheet,
        [Option(_NAME, Text("Par défaut, le vôtre", "By default, your own"), suggest=_suggest_anyone)],
    ),
]
