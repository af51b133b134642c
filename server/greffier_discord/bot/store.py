"""What the bot remembers: each channel's campaign, each user's link, and the messages that ask for a move."""

import sqlite3
from dataclasses import astuple, dataclass, field
from typing import NamedTuple

from greffier_discord.progress import Progress

_TABLES = """
CREATE TABLE IF NOT EXISTS ties (channel PRIMARY KEY, guild, campaign UNIQUE, start, games, link, invite);
CREATE TABLE IF NOT EXISTS seats (campaign, user, member, link, is_mentioned, PRIMARY KEY (campaign, user));
CREATE TABLE IF NOT EXISTS prompts (
    tie, move, reader, users, digest, channel, message, PRIMARY KEY (tie, move, reader)
);
"""
EVERYONE = 0
"""The reader of a prompt that is in the channel."""


@dataclass(frozen=True, slots=True)
class TiedChannel:
    channel: int
    guild: int
    campaign: str
    start: int
    games: str
    """Their keys, between spaces."""
    link: str = field(repr=False)
    invite: str | None = field(repr=False)


@dataclass(frozen=True, slots=True)
class Seat:
    campaign: str
    user: int
    member: str
    link: str | None = field(repr=False)
    """None once the server has refused it."""
    is_mentioned: bool = True


class Prompt(NamedTuple):
    move: str
    reader: int
    users: str
    """Those for whom it waits, between spaces."""
    digest: str
    channel: int | None = None
    message: int | None = None
    """None if Discord would not take it."""


class Store:
    def __init__(self, file: sqlite3.Connection) -> None:
        self._file = file
        file.executescript(_TABLES)

    def progress(self, channel: int) -> Progress:
        return Progress(self._file, channel)

    def ties(self) -> list[TiedChannel]:
        return [TiedChannel(*row) for row in self._file.execute("SELECT * FROM ties")]

    def keep_tie(self, tie: TiedChannel) -> None:
        self._file.execute("REPLACE INTO ties VALUES (?, ?, ?, ?, ?, ?, ?)", astuple(tie))

    def forget_tie(self, channel: int) -> None:
        """The seats stay, for when the campaign is tied again: a user who joined from Discord has no other link."""
        self.progress(channel).forget()
        self._file.execute("DELETE FROM prompts WHERE tie = ?", (channel,))
        self._file.execute("DELETE FROM ties WHERE channel = ?", (channel,))

    def seats(self, campaign: str) -> list[Seat]:
        return [Seat(*row) for row in self._file.execute("SELECT * FROM seats WHERE campaign = ?", (campaign,))]

    def seat(self, campaign: str, user: int) -> Seat | None:
        row = self._file.execute("SELECT * FROM seats WHERE campaign = ? AND user = ?", (campaign, user)).fetchone()
        return Seat(*row) if row else None

    def keep_seat(self, seat: Seat) -> None:
        self._file.execute("REPLACE INTO seats VALUES (?, ?, ?, ?, ?)", astuple(seat))

    def forget_link(self, link: str) -> None:
        self._file.execute("UPDATE seats SET link = NULL WHERE link = ?", (link,))

    def forget_seat(self, seat: Seat) -> None:
        self._file.execute("DELETE FROM seats WHERE campaign = ? AND member = ?", (seat.campaign, seat.member))

    def prompts(self, tie: int) -> list[Prompt]:
        return [Prompt(*row[1:]) for row in self._file.execute("SELECT * FROM prompts WHERE tie = ?", (tie,))]

    def keep_prompt(self, tie: int, prompt: Prompt) -> None:
        self._file.execute("REPLACE INTO prompts VALUES (?, ?, ?, ?, ?, ?, ?)", (tie, *prompt))

    def forget_prompt(self, tie: int, prompt: Prompt) -> None:
        query = "DELETE FROM prompts WHERE tie = ? AND move = ? AND reader = ?"
        self._file.execute(query, (tie, prompt.move, prompt.reader))
