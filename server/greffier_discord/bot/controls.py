"""Buttons, menus and forms. Each carries all that is needed to answer it, so it outlives the process that made it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from discord import ButtonStyle, SelectOption, ui

from greffier_discord import limits
from greffier_discord.text import clipped, legible

Control = ui.Item[Any]


class Order(NamedTuple):
    """What a control asks for. It is trusted no more than anything else that a user sends."""

    verb: str
    channel: int
    """The one that is tied, which a direct message could not otherwise tell."""
    subject: str = ""
    detail: str = ""

    @classmethod
    def read(cls, text: str) -> Self:
        verb, channel, subject, detail = text.split(":")
        return cls(verb, int(channel), subject, detail)

    def __str__(self) -> str:
        return ":".join(map(str, self))


class Offer(NamedTuple):
    label: str
    value: Any

    @property
    def key(self) -> str:
        """The value as Discord carries it."""
        return clipped(str(self.value), limits.OPTION_CHARS)


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    label: str
    is_required: bool = True
    offers: Sequence[Offer] = ()
    takes_several: bool = False
    most_chars: int = limits.TYPED_CHARS
    hint: str | None = None


def label(text: str, most: int) -> str:
    return clipped(legible(text).strip(), most) or "—"


def button(text: str, order: Order, style: ButtonStyle = ButtonStyle.secondary) -> Control:
    return ui.Button(label=label(text, limits.BUTTON_CHARS), custom_id=str(order), style=style)


def menu(name: str, placeholder: str, orders: Iterable[tuple[str, Order]]) -> Control:
    """Choosing a line is like pressing a button with its order."""
    offers = [Offer(text, str(order)) for text, order in orders]
    return ui.Select(custom_id=name, placeholder=placeholder, options=_options(offers[: limits.OPTIONS]))


def view(controls: Iterable[Control] = ()) -> ui.View:
    made = ui.View(timeout=None)
    for control in controls:
        made.add_item(control)
    made.stop()  # Or the library would keep it in memory, to answer it itself.
    return made


def form(title: str, order: Order, fields: Sequence[Field]) -> ui.Modal:
    made = ui.Modal(title=label(title, limits.TITLE_CHARS), custom_id=str(order))
    for field in fields[: limits.FORM_FIELDS]:
        text = label(field.label, limits.TITLE_CHARS)
        made.add_item(ui.Label(text=text, description=field.hint, component=_input(field)))
    made.stop()
    return made


def _input(field: Field) -> Control:
    if 0 < len(field.offers) <= limits.OPTIONS:
        options = _options(field.offers)
        least, most = int(field.is_required), len(options) if field.takes_several else 1
        return ui.Select(
            custom_id=field.name, options=options, required=field.is_required, min_values=least, max_values=most
        )
    most = min(field.most_chars, limits.TYPED_CHARS)
    return ui.TextInput(custom_id=field.name, required=field.is_required, max_length=most)


def _options(offers: Sequence[Offer]) -> list[SelectOption]:
    labels = {offer.key: offer.label for offer in offers}
    return [SelectOption(label=label(text, limits.OPTION_CHARS), value=key) for key, text in labels.items()]
