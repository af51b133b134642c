"""Les Oppositions: two characters add up Succès against each other, step by step."""

from typing import Annotated

from greffier_domain.dice import Dice
from greffier_domain.events import StagedEvent
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Command, Decision
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, Flag, Folded, Overt, Own, Title
from greffier_games.arthurian.scene import Opposition, Scene, Side
from greffier_games.arthurian.sheet import Magic, Sheet
from greffier_games.arthurian.trial import Opened

OWN_OPPONENT = Refusal(
    "own_opponent", Text("Une Opposition demande deux personnages.", "An Opposition takes two characters.")
)
NEVER_PERSUADED = Refusal(
    "never_persuaded_by_dice",
    Text(
        "Sauf magie, les dés ne convainquent pas {name} : c’est à son joueur d’en décider.",
        "Short of magic, dice do not persuade {name}: that is for their player to decide.",
    ),
)
NOT_A_SIDE = Refusal(
    "not_in_opposition",
    Text(
        "Ce personnage ne prend pas part à l’Opposition « {name} ».",
        "This character is not in the Opposition “{name}”.",
    ),
)
NOT_YOUR_TURN = Refusal(
    "not_your_turn",
    Text(
        "C’est à l’autre camp de poursuivre ou de céder. Le MJ peut passer outre.",
        "The other side must now go on or yield. The GM can overrule this.",
    ),
    passing=True,
)


def sides(opposition: Opposition, character: str) -> tuple[Side, Side]:
    """The character's own side, then the other."""
    first, second = opposition.sides
    if character not in (first.character, second.character):
        raise NOT_A_SIDE(name=opposition.name)
    return (first, second) if first.character == character else (second, first)


class OppositionOpened(StagedEvent[Scene]):
    text = Text(
        "Opposition « {name} » : {character} contre {opponent}[, par magie ({magic:word})]",
        "Opposition “{name}”: {character} against {opponent}[, by magic ({magic:word})]",
    )

    trial: Overt[str]
    name: Overt[str]
    character: CharacterId
    opponent: CharacterId
    magic: Own[str | None] = None

    def apply(self, scene: Scene) -> Scene:
        both = Side(character=self.character), Side(character=self.opponent)
        return scene.holding(self.trial, Opposition(name=self.name, sides=both))


class OpenOpposition(Command):
    """Set two characters against each other. With `persuasion`, `character` tries to win `opponent` over."""

    type = "arthurian.open_opposition"
    caption = Text("Ouvrir une Opposition", "Open an Opposition")
    returns = Opened
    role = "gm"

    character: CharacterId
    opponent: CharacterId
    name: Overt[Title]
    persuasion: Overt[Flag] = False
    magic: Annotated[Magic, Folded] | None = None

    def decide(self, table: Table, dice: Dice) -> Decision:
        if self.character == self.opponent:
            raise OWN_OPPONENT().at("opponent")
        table.scene(Scene).require_room()
        sheet = table.sheet(self.character, Sheet)
        table.sheet(self.opponent, Sheet)
        opponent = table.character(self.opponent)
        if self.magic:
            sheet.specialty(self.magic)
        elif self.persuasion and opponent.owner and not table.register.is_staff(opponent.owner):
            raise NEVER_PERSUADED(name=opponent.name)
        trial = table.new_id("trial")
        yield OppositionOpened(
            scene=table.scene_id,
            trial=trial,
            name=self.name,
            character=self.character,
            opponent=self.opponent,
            magic=self.magic,
        )
        return Opened(trial=trial)
