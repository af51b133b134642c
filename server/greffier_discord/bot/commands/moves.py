"""`/moves`, and what a move's buttons do. A press is looked up among the presser's own moves, and nowhere else."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from greffier_discord.bot.arguments import Argument, arguments_of
from greffier_discord.bot.commands.disputes import Ruling, show_preview
from greffier_discord.bot.controls import Offer, Order, menu
from greffier_discord.bot.exchange import Exchange
from greffier_discord.bot.inputs import INPUTS
from greffier_discord.bot.prompts import code_of, prompt_controls, prompt_text
from greffier_discord.bot.slash import Handler, Slash
from greffier_discord.bot.user_session import UserSession, glimpse, user_session
from greffier_discord.errors import UserError
from greffier_discord.text import Json, Text
from greffier_server.client import Choice, Move

_NOTHING = Text("Rien ne vous attend.", "Nothing waits for you.")
_NOT_YOURS = Text(
    "Ce n’est pas à vous de jouer cela, ou c’est déjà joué. `/actions` montre ce qui vous attend.",
    "This move is not yours, or it has been played. `/moves` shows what waits for you.",
)
_OTHERS = Text("Vos autres actions…", "Your other moves…")
_NO_OPTIONS = Text("Ce choix n’a pas d’option à vous proposer.", "This choice has no option to offer you.")


async def _list(exchange: Exchange) -> None:
    async with user_session(exchange) as seated:
        moves = await seated.client.moves()
    wanted_first = sorted(moves, key=lambda move: move.id != exchange.order.subject)
    await _show(exchange, wanted_first, [] if moves else [_NOTHING(exchange.language)])


async def _show(exchange: Exchange, moves: Sequence[Move], lines: list[str]) -> None:
    """After those lines, the first move, and a menu of the others."""
    if not moves:
        return await (exchange.say(lines) if lines else exchange.finish())
    (first, *others), channel, language = moves, exchange.order.channel, exchange.language
    controls = prompt_controls(first, channel, language)
    if others:
        controls.append(
            menu("moves", _OTHERS(language), [(it.prompt, Order("moves", channel, it.id)) for it in others])
        )
    return await exchange.say([*lines, prompt_text(first, language)], controls)


async def _chosen(seated: UserSession) -> Choice:
    order, moves = seated.exchange.order, await seated.client.moves()
    for choice in (choice for move in moves if move.id == order.subject for choice in move.choices):
        if code_of(choice) == order.detail:
            return choice
    raise UserError(_NOT_YOURS)


def _offers(argument: Argument, choice: Choice) -> Iterator[Offer]:
    """Where it takes several, each option is a whole list, and a menu lets its user make their own."""
    for label, value in ((option.label, option.value) for option in choice.options.get(argument.name, ())):
        is_a_list_of_one = argument.takes_several and isinstance(value, list) and len(value) == 1
        yield Offer(label, value[0] if is_a_list_of_one else value)


class _Blanks:
    """What a choice leaves to its player. For an answer, those are arguments of the command that was asked for."""

    def __init__(self, seated: UserSession, choice: Choice) -> None:
        self._command, self._is_answer = choice.command, choice.command.type == "answer"
        type, self.known, optional = choice.command.type, choice.command.args, list(choice.may_add)
        if self._is_answer and (request := seated.state["requests"].get(self.known["request"])):
            type, self.known = request["command"]["type"], request["command"]["args"] | self.known
        self.reading = seated.reading(type)
        command = self.reading.game.commands[type]
        if "args" in optional and self._is_answer:
            optional = [name for name in command["player_choices"] if name == INPUTS or name not in self.known]
        # The description of a group roll has no such names: they are in its lines.
        described = {name: each for name, each in arguments_of(command).items() if each.can_be_typed}
        self._arguments: list[Argument] = [
            replace(
                described[name],
                is_required=name in choice.needs,
                given_offers=list(_offers(described[name], choice)),
            )
            for name in (*choice.needs, *optional)
            if name in described and (seated.is_staff or not described[name].is_for_gms)
        ]

    async def arguments(self) -> list[Argument]:
        """Each of an action's inputs is one. Those that are required come first, since a form is short."""
        found = [each for each in self._arguments if each.name != INPUTS]
        if len(found) < len(self._arguments):
            inputs = await self.reading.inputs(self.known)
            found = [each for each in inputs if each.name.partition(".")[2] not in self.known.get(INPUTS, ())] + found
        return sorted(found, key=lambda each: not each.is_required)

    async def filled(self, typed: Json) -> Json:
        args = await self.reading.read(await self.arguments() if typed else self._arguments, typed, self.known)
        added = {each.name: args[each.name] for each in self._arguments if each.name in args}
        if self._is_answer and INPUTS in added:  # The request has those that the GM gave.
            own = {key: value for key, value in added.pop(INPUTS).items() if key not in self.known.get(INPUTS, ())}
            added |= {INPUTS: own} if own else {}
        return self._command.args | ({"args": added} if self._is_answer and added else added)


async def _ask(exchange: Exchange) -> None:
    async with glimpse(exchange) as seated:
        choice = await _chosen(seated)
        blanks, fields = _Blanks(seated, choice), []
        for argument in await blanks.arguments():
            is_beside_a_need = bool(argument.title) and INPUTS in choice.needs
            if argument.is_required or is_beside_a_need or exchange.order.verb == "options":
                field = await blanks.reading.field(argument, blanks.known)
                # A weapon is not worth asking of someone who has none.
                if argument.is_required or field.offers or not argument.is_listed:
                    fields.append(field)
    if not fields:
        raise UserError(_NO_OPTIONS)
    await exchange.ask(choice.label, exchange.order._replace(verb="play"), fields)


async def _play(exchange: Exchange) -> None:
    async with user_session(exchange) as seated:
        choice = await _chosen(seated)
        if choice.command.type == "undo":
            return await show_preview(seated, Ruling("undo", choice.command.args["entry"]))
        entry = await seated.send(choice.command.type, await _Blanks(seated, choice).filled(exchange.values))
        lines = await seated.aside(entry)
        # Whoever plays from `/moves` goes on there.
        return await _show(exchange, await seated.client.moves() if exchange.is_in_private else [], lines)


COMMANDS = [
    Slash(
        Text("actions", "moves"),
        Text("Ce qui vous attend, secrets compris", "What waits for you, secrets included"),
        _list,
    )
]
ORDERS: dict[str, Handler] = {"moves": _list, "play": _play, "ask": _ask, "options": _ask}
