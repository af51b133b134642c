"""La Scène Privilégiée: in each Quête, a player has a scene told from their character's Rôle."""

from greffier_domain.dice import Dice
from greffier_domain.events import SharedEvent, StagedEvent
from greffier_domain.refusals import LIMIT_REACHED, Refusal
from greffier_domain.rules import Command, Decision
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import LIST_ITEMS, CharacterId, Overt
from greffier_games.arthurian.options import Options
from greffier_games.arthurian.scene import Quest, Scene
from greffier_games.arthurian.sheet import Sheet

SCENE_TAKEN = Refusal(
    "scene_already_privileged",
    Text("Cette Scène a déjà son personnage privilégié.", "This scene already has its privileged character."),
)
PRIVILEGE_SPENT = Refusal(
    "privilege_spent",
    Text(
        "Un joueur n’a droit qu’à {limit} {limit:Scène Privilégiée|Scènes Privilégiées} par Quête.",
        "A player has {limit} {limit:Scène Privilégiée|Scènes Privilégiées} per Quête.",
    ),
)
NOT_PRIVILEGED = Refusal(
    "not_privileged",
    Text(
        "Le Rôle ne donne un Dé de Bonus que pendant la Scène Privilégiée du personnage.",
        "A role gives a Bonus die only during the character’s Scène Privilégiée.",
    ),
)


def require_privileged(table: Table, character: str) -> None:
    if table.scene(Scene).privileged != character:
        raise NOT_PRIVILEGED().at("in_role")


class ScenePrivileged(StagedEvent[Scene]):
    text = Text("{character} réclame sa Scène Privilégiée", "{character} claims their Scène Privilégiée")

    character: CharacterId

    def apply(self, scene: Scene) -> Scene:
        return scene.but(privileged=self.character)


class PrivilegeSpent(SharedEvent[Quest]):
    player: Overt[str]

    def apply(self, quest: Quest) -> Quest:
        return quest.but(privileged=(*quest.privileged, self.player))


class ClaimScene(Command):
    """Make this the character's Scène Privilégiée: Actions marked `in_role` get a Bonus die."""

    type = "arthurian.claim_scene"
    caption = Text("Réclamer une Scène Privilégiée", "Claim a Scène Privilégiée")

    character: CharacterId

    def decide(self, table: Table, dice: Dice) -> Decision:
        owner, spent = table.character(self.character).owner, table.shared(Quest).privileged
        player = owner if owner and not table.register.is_staff(owner) else self.character
        if table.scene(Scene).privileged:
            raise SCENE_TAKEN()
        if spent.count(player) >= (limit := table.options(Options).privileges_per_quest):
            raise PRIVILEGE_SPENT(limit=limit)
        if len(spent) >= LIST_ITEMS:
            what = Text("Scènes Privilégiées par Quête", "Scènes Privilégiées per Quête")
            raise LIMIT_REACHED(limit=LIST_ITEMS, what=what)
        table.sheet(self.character, Sheet)
        yield ScenePrivileged(scene=table.scene_id, character=self.character)
        yield PrivilegeSpent(player=player)
        return None
