"""The key of each state of a campaign."""

from functools import lru_cache
from typing import Literal, cast

from pydantic_core import CoreSchema, core_schema

Kind = Literal["register", "campaign", "character", "scene", "duel"]


class Key(str):
    """It is a string because events are stored with it: "character:ID", or a kind alone for the campaign's own."""

    __slots__ = ()

    @staticmethod
    @lru_cache(maxsize=4096)
    def character(character: str) -> "Key":
        return as_key(f"character:{character}")

    @staticmethod
    def scene(scene: str) -> "Key":
        return as_key(f"scene:{scene}")

    @staticmethod
    def duel(duel: str) -> "Key":
        return as_key(f"duel:{duel}")

    @classmethod
    def __get_pydantic_core_schema__(cls, source: object, handler: object) -> CoreSchema:
        return core_schema.no_info_after_validator_function(as_key, core_schema.str_schema())

    @property
    def kind(self) -> Kind:
        return cast(Kind, self.partition(":")[0])

    @property
    def id(self) -> str:
        return self.partition(":")[2]


@lru_cache(maxsize=4096)
def as_key(text: str) -> Key:
    """A stored key. Equal keys are then one object, which a dictionary finds faster."""
    return Key(text)


REGISTER = as_key("register")
PLAY = as_key("campaign")
