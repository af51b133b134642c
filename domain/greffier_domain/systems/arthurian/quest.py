"""La Quête: the longest unit of time, which spans scenes and evenings."""

from greffier_domain.dice import Dice
from greffier_domain.events import SharedEvent
from greffier_domain.refusals import Refusal
from greffier_domain.rules import Command, Decision
from greffier_domain.state import Shared
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import Overt, Title

NO_QUEST = Refusal("no_quest", Text("Aucune Quête n’est en cours.", "No Quête is under way."))


class Quest(Shared):
    title: Overt[Title | None] = None
    privileged: Overt[tuple[str, ...]] = ()
    """The players who have had their Scène Privilégiée. A character that no player owns stands for itself."""


class QuestBegun(SharedEvent[Quest]):
    text = Text("Début de la Quête « {title} »", "The Quête “{title}” begins")

    title: str

    def apply(self, quest: Quest) -> Quest:
        return Quest(title=self.title)


class QuestEnded(SharedEvent[Quest]):
    text = Text("Fin de la Quête « {title} »", "The Quête “{title}” ends")

    title: str

    def apply(self, quest: Quest) -> Quest:
        return Quest()


class StartQuest(Command):
    """Begin a Quête, which ends the previous one and gives every player a new Scène Privilégiée."""

    type = "arthurian.start_quest"
    caption = Text("Commencer une Quête", "Start a Quête")
    role = "gm"

    title: Title

    def decide(self, table: Table, dice: Dice) -> Decision:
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
        yield QuestEnded(title=title)
        return None
