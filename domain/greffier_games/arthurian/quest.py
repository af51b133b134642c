"""La Quête: the longest unit of time, which spans scenes and evenings."""

from greffier_domain.dice import Dice
from greffier_domain.events import SharedEvent, StagedEvent
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Command, Decision, Events
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import Title
from greffier_games.arthurian.scene import Quest, Scene

NO_QUEST = Refusal("no_quest", Text("Aucune Quête n’est en cours.", "No Quête is under way."))


class QuestBegun(SharedEvent[Quest]):
    text = Text("Début de la Quête « {title} »", "The Quête “{title}” begins")

    title: str

    def apply(self, quest: Quest) -> Quest:
        return Quest(title=self.title, works=quest.works)


class QuestEnded(SharedEvent[Quest]):
    text = Text("Fin de la Quête « {title} »", "The Quête “{title}” ends")

    title: str

    def apply(self, quest: Quest) -> Quest:
        return Quest(works=quest.works)


class PrivilegeEnded(StagedEvent[Scene]):
    text = Text("la Scène Privilégiée prend fin", "the Scène Privilégiée ends")

    def apply(self, scene: Scene) -> Scene:
        return scene.but(privileged=None)


def _end_privilege(table: Table) -> Events:
    if table.scene(Scene).privileged:
        yield PrivilegeEnded(scene=table.scene_id)


class StartQuest(Command):
    """Begin a Quête, which ends the previous one and gives every player a new Scène Privilégiée."""

    type = "arthurian.start_quest"
    caption = Text("Commencer une Quête", "Start a Quête")
    role = "gm"

    title: Title

    def decide(self, table: Table, dice: Dice) -> Decision:
        yield from _end_privilege(table)
        yield QuestBegun(title=self.title)
        return None


class EndQuest(Command):
    """End the Quête."""

    type = "arthurian.end_quest"
    caption = Text("Terminer la Quête", "End the Quête")
    role = "gm"

    def decide(self, table: Table, dice: Dice) -> Decision:
        title = table.shared(Quest).title
        if title is None:
            raise NO_QUEST()
        yield from _end_privilege(table)
        yield QuestEnded(title=title)
        return None
