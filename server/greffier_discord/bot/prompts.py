"""A move, as a message with a button for each choice."""

from collections.abc import Sequence
from datetime import timedelta

from discord import ButtonStyle
from discord.utils import format_dt

from greffier_discord import limits
from greffier_discord.bot.controls import Control, Order, button, menu
from greffier_discord.progress import digest
from greffier_discord.text import Language, Text, clipped, inert, paged
from greffier_server.client import Choice, Move

_PROMPT_CHARS = 700
_MENTIONS = 20
_OPTIONAL = Text("Facultatif", "Optional")
_ENDS = Text("Fin {when}", "Ends {when}")
_NOTICE = Text("⚠ {label} : {notice}", "⚠ {label}: {notice}")
_MORE = Text("Autres choix…", "More choices…")
_WITH_OPTIONS = Text("Avec des options…", "With options…")


def code_of(choice: Choice) -> str:
    """Made from the command, so that a button which has gone stale never plays something else."""
    return digest(f"{choice.command.model_dump_json()} {choice.needs}")


def prompt_text(move: Move, language: Language, mentions: Sequence[str] = ()) -> str:
    prompt = f"**{inert(clipped(move.prompt, _PROMPT_CHARS))}**"
    notes = [_OPTIONAL(language)] if move.optional else []
    if move.seconds:
        notes.append(_ENDS(language, when=format_dt(move.at + timedelta(seconds=move.seconds), "R")))
    for choice in move.choices:
        notes += [inert(_NOTICE(language, label=choice.label, notice=notice)) for notice in choice.notices]
    first = " ".join([*mentions[:_MENTIONS], prompt])
    return paged([first, *(f"-# {note}" for note in notes)], limits.MESSAGE_CHARS)[0]


def prompt_controls(move: Move, channel: int, language: Language) -> list[Control]:
    """They take at most four of a message's five rows."""

    def order(choice: Choice, *, in_full: bool = False) -> Order:
        # The list that an undo needs is for its preview to give.
        asks = in_full or (choice.needs and choice.command.type != "undo")
        return Order("options" if in_full else "ask" if asks else "play", channel, move.id, code_of(choice))

    choices = list({code_of(choice): choice for choice in move.choices}.values())
    fitting = limits.BUTTONS_PER_MOVE - (len(choices) > limits.BUTTONS_PER_MOVE) * limits.BUTTONS_PER_ROW
    style = ButtonStyle.secondary if move.optional else ButtonStyle.primary
    controls = [button(each.label + "…" * bool(each.needs), order(each), style) for each in choices[:fitting]]
    if rest := choices[fitting:]:
        controls.append(menu("more", _MORE(language), [(each.label, order(each)) for each in rest]))
    if open_ended := [(each.label, order(each, in_full=True)) for each in choices if each.may_add]:
        controls.append(menu("options", _WITH_OPTIONS(language), open_ended))
    return controls
