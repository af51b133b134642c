"""The server's games, as it describes them."""

from dataclasses import dataclass

from greffier_discord.text import Json, Text


@dataclass(frozen=True, slots=True)
class Game:
    """Or the core, whose key is empty."""

    key: str
    title: Text
    words: Json
    commands: Json
    pregens: list[Json]

    def word(self, key: str) -> Text:
        return Text.of(self.words[key]) if key in self.words else Text(key, key)


class Catalogue:
    def __init__(self, described: Json) -> None:
        core = described["core"]
        self.core = Game("", Text("Greffier", "Greffier"), core["words"], core["commands"], [])
        self.games = {
            game["key"]: Game(
                game["key"],
                Text.of(game["title"]),
                core["words"] | game["words"],
                game["commands"],
                # A game that its GM defines has ready characters only for the rules of its demo.
                [] if "defined_by" in game else game["pregens"],
            )
            for game in described["systems"]
        }

    def game_of(self, command: str) -> Game:
        return self.games.get(command.partition(".")[0], self.core)
