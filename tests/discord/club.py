"""A Discord server with the bot in it, and users who can do only what Discord's own screens would let them."""

import sqlite3
from contextlib import AsyncExitStack, closing

from greffier_discord.bot.app import FILE, serve
from tests.discord.stand_in import APPLICATION, GUILD, TOKEN, Interaction, running

CHANNEL = 70
EVERY_PERMISSION = str(2**50 - 1)


class Club:
    def __init__(self, stand_in, server, folder):
        self.discord, self.server, self.folder = stand_in, server, folder
        self._running = AsyncExitStack()

    async def start(self):
        sessions = len(self.discord.sessions)
        await self._running.enter_async_context(running(serve(TOKEN, self.server.url, self.folder)))
        await self.discord.until(lambda: len(self.discord.sessions) > sessions)

    async def stop(self):
        await self._running.aclose()

    def secrets(self):
        with closing(sqlite3.connect(self.folder / FILE)) as file:
            links = file.execute("SELECT link FROM seats UNION SELECT invite FROM ties").fetchall()
        return [TOKEN, *(link.partition("=")[2] for (link,) in links if link)]

    def user(self, name, locale="en-GB", channel=CHANNEL):
        return User(self.discord, name, locale, channel)

    async def tie(self, *games, locale="en-GB", **options):
        """A new campaign. `api` is its GM over HTTP, and `gm` the same in Discord."""
        self.api, self.gm = self.server.campaign(*games, language=locale[:2], **options), self.user("Gil", locale)
        form = await self.gm.slash("campaign tie")
        self.welcome = await form.submit(self.api.link)
        await self.discord.until(lambda: set(games) <= self.discord.commands.get(str(GUILD), {}).keys())

    async def player(self, name, locale="en-GB"):
        """One who also plays in a browser, so that a test can reach them over HTTP as `api`."""
        user = self.user(name, locale)
        user.api = self.api.invite(name)
        await (await user.slash("link")).submit(user.api.link)
        return user

    @property
    def lines(self):
        return self.discord.lines(CHANNEL)

    async def line(self, seq):
        found = await self.discord.until(
            lambda: [m for m in self.discord.channel(CHANNEL) if m.content.startswith(f"`#{seq}`")]
        )
        return found[0]

    def prompts(self, channel=CHANNEL):
        return [message for message in self.discord.channel(channel) if not message.content.startswith("`#")]

    async def prompt(self, words, channel=CHANNEL):
        return (await self.discord.until(lambda: [each for each in self.prompts(channel) if words in each.content]))[0]


class User:
    def __init__(self, stand_in, name, locale, channel):
        self.discord, self.name, self.locale, self.channel = stand_in, name, locale, channel
        self.id, self.permissions, self.bot_permissions = next(stand_in.ids), EVERY_PERMISSION, EVERY_PERMISSION

    async def slash(self, words, **options):
        """Names are the default ones, or those of the user's language."""
        return await self.send(self.payload(2, self.command(words, options)))

    async def complete(self, words, **options):
        """The labels offered for the last option."""
        answer = await self.send(self.payload(4, self.command(words, options, is_typing=True)))
        return [choice["name"] for choice in answer.interaction.callback["data"]["choices"]]

    async def press(self, message, label):
        return await self.send(self.pressing(message, label))

    def pressing(self, message, label):
        assert message.only_for in (None, self.id)
        [button] = [each for each in message.controls if each.get("label") == label]
        return self.payload(3, {"component_type": 2, "custom_id": button["custom_id"]}, message)

    async def pick(self, message, placeholder, label):
        [menu] = [each for each in message.controls if each.get("placeholder") == placeholder]
        data = {"component_type": 3, "custom_id": menu["custom_id"], "values": _values(menu, [label])}
        return await self.send(self.payload(3, data, message))

    async def send(self, payload):
        """It may be one that was already delivered. The answer comes once the bot has finished with it."""
        origin = self.discord.messages.get(int(payload.get("message", {"id": 0})["id"]))
        interaction = self.discord.interactions.setdefault(payload["token"], Interaction(payload, origin))
        handled = interaction.handled
        await self.discord.dispatch("INTERACTION_CREATE", payload)
        await self.discord.until(lambda: interaction.handled > handled)
        assert interaction.callback, "Discord would say that the application did not respond"
        return Answer(self, interaction)

    def command(self, words, given, is_typing=False):
        group, *rest = words.split()
        for guild in (None, str(GUILD)):
            if command := self._named(self.discord.commands.get(guild, {}).values(), group):
                break
        leaf = self._named(command["options"], rest[0]) if rest else command
        declared = [self._named(leaf["options"], name) for name in given]
        options = [_option(*pair) for pair in zip(declared, given.values(), strict=True)]
        if is_typing:
            assert declared[-1]["autocomplete"]
            options[-1]["focused"] = True
        else:
            assert [each["name"] for each in leaf["options"] if each["required"] and each not in declared] == []
        options = [{"type": 1, "name": leaf["name"], "options": options}] if rest else options
        return {"id": "1", "type": 1, "name": command["name"], "options": options} | (
            {"guild_id": guild} if guild else {}
        )

    def payload(self, kind, data, message=None):
        id, channel = next(self.discord.ids), message.channel if message else self.channel
        user = {"id": str(self.id), "username": self.name.lower(), "discriminator": "0", "avatar": None}
        member = {"user": user, "nick": self.name, "roles": [], "flags": 0, "permissions": self.permissions}
        in_guild = {"guild_id": str(GUILD), "member": member}
        in_guild["channel"] = {"id": str(channel), "type": 0, "name": "table", "position": 0}
        in_private = {"user": user, "channel": {"id": str(channel), "type": 1, "recipients": [user]}}
        return {
            "id": str(id),
            "application_id": str(APPLICATION),
            "type": kind,
            "token": f"t{id}",
            "version": 1,
            "data": data,
            "channel_id": str(channel),
            "locale": self.locale,
            "app_permissions": self.bot_permissions,
            **(in_private if channel == self.id else in_guild),
            **({"message": message.dump()} if message else {}),
            "attachment_size_limit": 1,
        }

    def _named(self, declarations, name):
        names = ((each, (each["name"], each["name_localizations"].get(self.locale))) for each in declarations)
        return next((each for each, known in names if name in known), None)


class Answer:
    """What a user is left looking at."""

    def __init__(self, user, interaction):
        self.user, self.interaction = user, interaction
        self.messages = [each for each in interaction.replies if each.id in user.discord.messages]
        assert all(each.only_for == user.id and each.content for each in self.messages)
        self.text = "\n".join(each.content for each in self.messages)

    async def press(self, label):
        return await self.user.press(self.messages[-1], label)

    @property
    def fields(self):
        """Of a form, by their labels."""
        return {each["label"]: each["component"] for each in self.interaction.callback["data"]["components"]}

    async def submit(self, *first, **others):
        given, components = dict(zip(self.fields, first, strict=False)) | others, []
        for label, field in self.fields.items():
            value = given.pop(label, field.get("value"))
            assert value or not field["required"]
            labels = value if isinstance(value, list) else [value] if value else []
            filled = {"values": _values(field, labels)} if field["type"] == 3 else {"value": value or ""}
            components.append(
                {"type": 18, "component": {"type": field["type"], "custom_id": field["custom_id"], **filled}}
            )
        assert given == {}
        data = {"custom_id": self.interaction.callback["data"]["custom_id"], "components": components}
        return await self.user.send(self.user.payload(5, data, self.interaction.original))


def _values(menu, labels):
    values = {option["label"]: option["value"] for option in menu["options"]}
    return [values[label] for label in labels]


def _option(declared, value):
    assert value in [choice["value"] for choice in declared.get("choices", [{"value": value}])]
    assert type(value) is {3: str, 4: int, 5: bool}[declared["type"]] or declared.get("autocomplete")
    return {"type": declared["type"], "name": declared["name"], "value": value}
