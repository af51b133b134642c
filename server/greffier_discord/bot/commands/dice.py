"""`/roll` and `/odds`, for any notation."""

from greffier_discord.bot.arguments import CHARACTER
from greffier_discord.bot.controls import Offer
from greffier_discord.bot.exchange import Exchange
from greffier_discord.bot.odds import odds_lines
from greffier_discord.bot.slash import Option, Slash
from greffier_discord.bot.user_session import UserSession, glimpse, user_session
from greffier_discord.text import Json, Text, fold, inert

VISIBILITY = Option(
    Text("secret", "secret"),
    Text("Qui verra le résultat ? Tout le monde par défaut", "Who sees the result? Everyone by default"),
    choices={
        "private": Text("Privé : le MJ et moi", "Private: the GM and me"),
        "blind": Text("À l’aveugle : le MJ seul", "Blind: the GM alone"),
    },
)


async def _saved_rolls(seated: UserSession) -> list[Json]:
    """Those of the character that was named, or else of the user's own, as the arguments of a roll."""
    values = seated.exchange.values
    args = await seated.reading("roll").read([CHARACTER], values, {}, is_partial=True) if "character" in values else {}
    named = args.get("character")
    return [
        {"character": id, "label": saved["name"], "notation": saved["notation"]}
        | ({"saved": True} if character.get("hidden") else {})
        for id, character in seated.state["characters"].items()
        if (id == named if named else character.get("owner") == seated.member)
        for saved in character.get("saved_rolls", ())
    ]


async def _roll_asked(seated: UserSession) -> Json:
    values = seated.exchange.values
    saved = (roll for roll in await _saved_rolls(seated) if fold(roll["label"]) == fold(values["dice"]))
    args = next(saved, {"notation": values["dice"]}) | {name: values[name] for name in values.keys() & {"label"}}
    is_someones = "character" in values or "@" in args["notation"]
    return await seated.reading("roll").read([CHARACTER] if is_someones else [], values, args)


async def _roll(exchange: Exchange) -> None:
    async with user_session(exchange) as seated:
        await seated.play("roll", await _roll_asked(seated), exchange.values.get("secret", "public"))


async def _odds(exchange: Exchange) -> None:
    async with user_session(exchange) as seated:
        preview = await seated.client.preview("roll", args := await _roll_asked(seated))
    await exchange.say([f"**{inert(args['notation'])}**", *odds_lines(preview, exchange.language)])


async def _suggest_dice(exchange: Exchange) -> list[Offer]:
    """What was typed comes first, so that Enter never rolls something else."""
    typed = exchange.typed.strip()
    async with glimpse(exchange) as seated:
        saved = [roll for roll in await _saved_rolls(seated) if fold(typed) in fold(roll["label"])]
    offers = [Offer(f"{roll['label']} ({roll['notation']})", roll["label"]) for roll in saved]
    as_typed = Offer(typed, typed)
    return [as_typed, *offers] if offers and typed and as_typed.key == typed else offers


async def _suggest_character(exchange: Exchange) -> list[Offer]:
    async with glimpse(exchange) as seated:
        return await seated.reading("roll").suggestions(CHARACTER, exchange.typed, {})


_DICE = Option(
    Text("dés", "dice"),
    Text("2d6+1, 4d6kh3, 1d100<=@physique, ou un jet enregistré", "2d6+1, 4d6kh3, 1d100<=@physique, or a saved roll"),
    is_required=True,
    suggest=_suggest_dice,
)
_CHARACTER = Option(Text("personnage", "character"), Text("Qui lance ?", "Who rolls?"), suggest=_suggest_character)
_LABEL = Option(Text("intitulé", "label"), Text("À quoi sert ce jet", "What the roll is for"))
COMMANDS = [
    Slash(Text("lancer", "roll"), Text("Lancer des dés", "Roll dice"), _roll, [_DICE, _LABEL, _CHARACTER, VISIBILITY]),
    Slash(
        Text("chances", "odds"),
        Text("Calculer les chances d’un jet, sans le lancer", "Work out the odds of a roll, without rolling it"),
        _odds,
        [_DICE, _CHARACTER],
    ),
]
