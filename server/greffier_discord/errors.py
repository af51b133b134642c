"""The errors of the relay and the bot. No message holds a token, a link or a webhook's address."""

from greffier_discord.text import Language, Text, inert

BLOCKED_CODES = (200_000, 240_000)
"""Discord's codes for a text that its automatic moderation, or its filter of harmful links, has stopped."""


class FatalError(Exception):
    """The relay or the bot cannot go on until a person fixes something. The message says what."""


class BadToken(FatalError):
    def __init__(self) -> None:
        super().__init__("Discord refuses GREFFIER_DISCORD_TOKEN: copy it again from the Bot page of your application")


class RetryLater(Exception):
    """Discord cannot take the request now. `seconds` is the wait that it asks for, if it does."""

    def __init__(self, cause: str, seconds: float | None = None) -> None:
        super().__init__(cause)
        self.seconds = seconds


class Declined(Exception):
    """Discord will never take this one message or edit, though it may take the next."""

    def __init__(self, cause: str, code: int | None = None) -> None:
        super().__init__(cause)
        self.code = code


class UserError(Exception):
    """The bot will not do what a user asked, and tells them why."""

    def __init__(self, text: Text, **values: object) -> None:
        super().__init__(text.en)
        self._text, self._values = text, values

    def told(self, language: Language) -> str:
        return self._text(language, **{name: inert(str(value)) for name, value in self._values.items()})
