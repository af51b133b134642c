"""Slash commands as values, and as Discord wants them declared.

The library's own way takes a Python function for each, which a game that it has never seen cannot give.
"""

import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field

from discord import AppCommandOptionType

from greffier_discord import limits
from greffier_discord.bot.controls import Offer, label
from greffier_discord.bot.exchange import Exchange
from greffier_discord.text import Json, Text

Kind = AppCommandOptionType
Handler = Callable[[Exchange], Awaitable[None]]
Suggester = Callable[[Exchange], Awaitable[Sequence[Offer]]]

_CHAT_INPUT, _IN_SERVERS = 1, 0


@dataclass(frozen=True, slots=True)
class Option:
    """Its English name is the one that comes back, whatever the user's language."""

    name: Text
    description: Text
    kind: Kind = Kind.string
    is_required: bool = False
    choices: Mapping[str, Text] = field(default_factory=dict)
    suggest: Suggester | None = None

    def declared(self) -> Json:
        choices = [
            {"value": value, "name": _line(text.en), "name_localizations": {"fr": _line(text.fr)}}
            for value, text in self.choices.items()
        ]
        offered = {"choices": choices} if choices else {"autocomplete": True} if self.suggest else {}
        return {"type": self.kind.value, "required": self.is_required, **offered}


@dataclass(frozen=True, slots=True)
class Slash:
    """It has either a way to `run` and its options, or subcommands."""

    name: Text
    description: Text
    run: Handler | None = None
    options: Sequence[Option] = ()
    subcommands: Sequence["Slash"] = ()
    permissions: int | None = None

    def declared(self) -> Json:
        options = sorted(self.options, key=lambda option: not option.is_required)[: limits.OPTIONS]
        return {"type": _CHAT_INPUT, "options": _declared(self.subcommands or options)}

    @property
    def size(self) -> int:
        """As Discord counts it against its limit, or a little more."""
        choices = [(value, text) for option in self.options for value, text in option.choices.items()]
        texts = [self.name, self.description, *(text for it in self.options for text in (it.name, it.description))]
        own = sum(max(len(text.fr), len(text.en)) for text in (*texts, *(text for _, text in choices)))
        return own + sum(len(value) for value, _ in choices) + sum(each.size for each in self.subcommands)


def declared(commands: Sequence[Slash]) -> list[Json]:
    return [
        declaration | {"contexts": [_IN_SERVERS], "default_member_permissions": command.permissions}
        for command, declaration in zip(commands, _declared(commands), strict=True)
    ]


def find(commands: Sequence[Slash], path: Sequence[str]) -> Slash | None:
    found = next((command for command in commands if command.name.en == path[0]), None)
    return find(found.subcommands, path[1:]) if found and path[1:] else found


def slug(text: str) -> str:
    """A name that Discord accepts, cut between words."""
    words = re.sub(r"\W+", "-", text.lower()).strip("-")
    if len(words) > limits.NAME_CHARS:
        words = words[: limits.NAME_CHARS + 1].rsplit("-", 1)[0]
    return words[: limits.NAME_CHARS]


def _declared(siblings: Sequence[Slash] | Sequence[Option]) -> list[Json]:
    """A French name that another already has is left out, or Discord would refuse them all."""
    taken, declarations = {each.name.en for each in siblings}, []
    for each in siblings:
        names = {} if each.name.fr in taken or not each.name.fr else {"fr": each.name.fr}
        taken.add(each.name.fr)
        declarations.append(
            {
                "name": each.name.en,
                "name_localizations": names,
                "description": _line(each.description.en),
                "description_localizations": {"fr": _line(each.description.fr)},
                **each.declared(),
            }
        )
    return declarations


def _line(text: str) -> str:
    return label(text, limits.OPTION_CHARS)
