"""One interaction: what a user sent, and the replies, which only they see."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import cast

import discord
from discord.app_commands import Choice

from greffier_discord import limits
from greffier_discord.bot.controls import Control, Field, Offer, Order, form, label, view
from greffier_discord.bot.table import Table
from greffier_discord.bot.tables import Tables
from greffier_discord.lines import fitted
from greffier_discord.text import Json, Language, paged

_ALREADY_ACKNOWLEDGED = 40_060
_ROOM_FOR_THE_CUT = 10


class Exchange:
    def __init__(self, interaction: discord.Interaction, tables: Tables) -> None:
        self.interaction, self.tables, self.user = interaction, tables, interaction.user.id
        self.language: Language = "fr" if interaction.locale is discord.Locale.french else "en"
        self.command_id = f"discord-{interaction.id}"
        """The same for an interaction that is delivered twice, so the server plays it once."""
        self._is_deferred = False

        data = cast(Json, interaction.data)
        self.path: list[str] = []
        self.values: Json = {}
        """A command's options or a form's fields, by name."""
        self.focused = ""
        self.order = Order("", interaction.channel_id or 0)
        if "name" in data:
            self._read_command(data)
        else:
            self.order = Order.read(data["values"][0] if "values" in data else data["custom_id"])
            fields = [each["component"] for each in data.get("components", ())]
            self.values = {each["custom_id"]: each.get("value", each.get("values")) for each in fields}

    @property
    def table(self) -> Table:
        return self.tables.at(self.order.channel)

    @property
    def typed(self) -> str:
        """In the option that is being completed."""
        return str(self.values.get(self.focused, ""))

    @property
    def is_in_private(self) -> bool:
        """Whether it comes from a command or from an earlier reply, which the next one then replaces."""
        return self.interaction.message is None or self.interaction.message.flags.ephemeral

    async def defer(self) -> None:
        """Discord waits three seconds for this, and then a quarter of an hour for the reply."""
        try:
            await self.interaction.response.defer(ephemeral=True, thinking=self.interaction.message is None)
        except discord.HTTPException as error:
            # Either it was delivered twice, or the library tried again after a failure that was not one.
            if error.code != _ALREADY_ACKNOWLEDGED:
                raise
        self._is_deferred = True

    async def say(self, lines: Iterable[str], controls: Sequence[Control] = ()) -> None:
        pages = fitted(paged(lines, limits.MESSAGE_CHARS - _ROOM_FOR_THE_CUT), limits.MESSAGES_PER_REPLY)
        for number, page in enumerate(pages, 1):
            shown = view(controls if number == len(pages) else ())
            if number == 1 and self.is_in_private:
                await self.interaction.edit_original_response(content=page, view=shown)
            else:
                await self.interaction.followup.send(page, view=shown, ephemeral=True)

    async def warn(self, line: str) -> None:
        """The message whose button was pressed stays as it is."""
        [page] = paged([line], limits.MESSAGE_CHARS)
        if not self._is_deferred:
            await self.interaction.response.send_message(page, ephemeral=True)
        elif self.interaction.message is None:
            await self.say([page])
        else:
            await self.interaction.followup.send(page, ephemeral=True)

    async def finish(self) -> None:
        """The channel says all that there is to say."""
        if self.is_in_private:
            with suppress(discord.NotFound):
                await self.interaction.delete_original_response()

    async def ask(self, title: str, order: Order, fields: Sequence[Field]) -> None:
        """A form cannot follow `defer`."""
        await self.interaction.response.send_modal(form(title, order, fields))

    async def suggest(self, offers: Sequence[Offer]) -> None:
        choices = [
            Choice(
                name=label(each.label, limits.OPTION_CHARS), value=each.value if type(each.value) is int else each.key
            )
            for each in offers[: limits.OPTIONS]
        ]
        await self.interaction.response.autocomplete(choices)

    def _read_command(self, data: Json) -> None:
        self.path.append(data["name"])
        for option in data.get("options", ()):
            if option["type"] == discord.AppCommandOptionType.subcommand.value:
                self._read_command(option)
            else:
                self.values[option["name"]] = option["value"]
                self.focused = option["name"] if option.get("focused") else self.focused
