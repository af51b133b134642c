"""Each game's commands, such as `/aventures test`, made from the server's description of them."""

from collections.abc import Iterator, Sequence

from greffier_discord import limits
from greffier_discord.bot.arguments import Argument, arguments_of
from greffier_discord.bot.catalogue import Game
from greffier_discord.bot.commands.dice import VISIBILITY
from greffier_discord.bot.controls import Offer
from greffier_discord.bot.exchange import Exchange
from greffier_discord.bot.inputs import INPUTS
from greffier_discord.bot.odds import odds_lines
from greffier_discord.bot.slash import Kind, Option, Slash, slug
from greffier_discord.bot.user_session import UserSession, glimpse, user_session
from greffier_discord.errors import UserError
from greffier_discord.text import Json, Text, capitalised, inert

_FOR_GMS = Text("{title} (MJ)", "{title} (GM)")
_SEVERAL = Text("{title}, à séparer par des virgules", "{title}, with commas between them")
_NAMED = Text("{title}, sous la forme « nom : valeur, nom : valeur »", "{title}, as in “name: value, name: value”")
_IF_USED = Text("{title}, seulement si le jet choisi s’en sert", "{title}, only if the chosen roll uses it")
_NOT_PLAYED = Text(
    "La campagne de ce salon ne se joue pas à ce jeu.", "This channel’s campaign does not play this game."
)
_ODDS = Option(
    Text("chances", "odds"), Text("Calculer les chances, sans jouer", "Only work out the odds"), Kind.boolean
)
_ASK = Option(
    Text("demander", "ask"), Text("Demander ce jet au joueur (MJ)", "Ask its player to roll (GM)"), Kind.boolean
)
_ROOM_FOR_THE_GROUP = limits.NAME_CHARS + limits.OPTION_CHARS


def commands_of(game: Game) -> Iterator[Slash]:
    """One for players and one for GMs. Where Discord's limits require it, each goes on in a second."""
    for role, suffix in (("player", Text("", "")), ("gm", Text("-mj", "-gm"))):
        title = _decorated(game.title, _FOR_GMS) if role == "gm" else game.title
        subcommands = [_subcommand(game, type) for type, each in _playable(game).items() if each["role"] == role]
        for number, some in enumerate(_in_groups(subcommands), 1):
            more = f"-{number}" if number > 1 else ""
            stem = slug(game.key)[: limits.NAME_CHARS - len(suffix.en + more)]
            yield Slash(Text(stem + suffix.fr + more, stem + suffix.en + more), title, subcommands=some)


async def play_game(exchange: Exchange) -> None:
    async with user_session(exchange) as seated:
        type, command = _meant(seated)
        arguments = _arguments(command)
        args = await seated.reading(type).read(list(arguments.values()), _typed(exchange, arguments), {})
        how = {name: value for name, value in exchange.values.items() if name not in arguments}
        if how.get("odds"):
            preview, caption = await seated.client.preview(type, args), command["caption"][exchange.language]
            await exchange.say([f"**{inert(caption)}**", *odds_lines(preview, exchange.language)])
        elif how.get("ask"):
            await seated.play("request", {"command": {"type": type, "args": args}}, how.get("secret", "public"))
        else:
            await seated.play(type, args, how.get("secret", "public"))


async def suggest_for_game(exchange: Exchange) -> Sequence[Offer]:
    async with glimpse(exchange) as seated:
        type, command = _meant(seated)
        arguments, reading = _arguments(command), seated.reading(type)
        if (focused := arguments.pop(exchange.focused, None)) is None:
            return ()
        args = await reading.read(list(arguments.values()), _typed(exchange, arguments), {}, is_partial=True)
        return await reading.suggestions(focused, exchange.typed, args)


def _meant(seated: UserSession) -> tuple[str, Json]:
    group, name = seated.exchange.path[0], seated.exchange.path[-1]
    for game in (seated.catalogue.games[key] for key in seated.state["campaign"]["systems"]):
        if any(command.name.en == group for command in commands_of(game)):
            for type, command in _playable(game).items():
                if _name_of(type) == name:
                    return type, command
    raise UserError(_NOT_PLAYED)


def _playable(game: Game) -> Json:
    """A command that needs a table of values, as a group roll does, is for the browser."""
    return {
        type: command
        for type, command in game.commands.items()
        if all(each.can_be_typed for each in arguments_of(command).values() if each.is_required)
    }


def _arguments(command: Json) -> dict[str, Argument]:
    """By the name of their option."""
    return {slug(name): each for name, each in arguments_of(command).items() if each.can_be_typed}


def _typed(exchange: Exchange, arguments: dict[str, Argument]) -> Json:
    return {argument.name: exchange.values.get(option) for option, argument in arguments.items()}


def _name_of(type: str) -> str:
    return slug(type.partition(".")[2].replace("_", "-"))


def _subcommand(game: Game, type: str) -> Slash:
    command = game.commands[type]
    caption, arguments = Text.of(command["caption"]), _arguments(command)
    in_order = sorted(arguments.items(), key=lambda item: (item[1].is_for_gms, item[1].goes_without_saying))
    options = [_option(game, name, argument) for name, argument in in_order]
    ways = [VISIBILITY, _ODDS, _ASK] if command["role"] == "player" and "character" in arguments else [VISIBILITY]
    options += [way for way in ways if way.name.en not in arguments]
    return Slash(Text(slug(caption.fr), _name_of(type)), caption, play_game, options)


def _option(game: Game, name: str, argument: Argument) -> Option:
    word = game.word(argument.name)
    description = Text(capitalised(word.fr), capitalised(word.en))
    description = _decorated(description, _SEVERAL) if argument.takes_several else description
    description = _decorated(description, _NAMED) if argument.name == INPUTS else description
    description = _decorated(description, _FOR_GMS) if argument.is_for_gms else description
    # Discord shows every option whatever the others hold, so this one says when it counts.
    if argument.is_conditional:
        description = _decorated(description, _IF_USED)
    kind = {"integer": Kind.integer, "boolean": Kind.boolean}.get(min(argument.types), Kind.string)
    kind = Kind.string if argument.takes_several or len(argument.types) > 1 else kind
    return Option(
        Text(slug(word.fr), name),
        description,
        kind,
        is_required=argument.is_required and not argument.goes_without_saying,
        suggest=suggest_for_game if argument.has_offers and kind is not Kind.boolean else None,
    )


def _decorated(title: Text, template: Text) -> Text:
    return Text(template("fr", title=title.fr), template("en", title=title.en))


def _in_groups(subcommands: Sequence[Slash]) -> list[list[Slash]]:
    groups: list[list[Slash]] = []
    for each in subcommands:
        size = sum(other.size for other in (*groups[-1], each)) if groups else 0
        if groups and len(groups[-1]) < limits.OPTIONS and size <= limits.COMMAND_CHARS - _ROOM_FOR_THE_GROUP:
            groups[-1].append(each)
        else:
            groups.append([each])
    return groups
