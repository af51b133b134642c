"""La création: a work is a trial on Arts, which lasts from scene to scene until it is made or given up."""

from greffier_domain.events import SharedEvent, StagedEvent
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, Overt, Title
from greffier_games.arthurian.scene import Quest, Scene, Trial
from greffier_games.arthurian.trial import OpenTrial

_BEGUN = Text(
    "Œuvre « {name} », de difficulté {difficulty} (durée : {duration})",
    "Work “{name}”, of difficulty {difficulty} (duration: {duration})",
)


class WorkBegun(StagedEvent[Scene]):
    """Under version 1 of the rules, a work ended with its scene."""

    text = _BEGUN

    trial: str
    name: str
    difficulty: int
    duration: str

    def apply(self, scene: Scene) -> Scene:
        return scene.holding(self.trial, Trial(name=self.name, difficulty=self.difficulty, duration=self.duration))


class WorkOpened(SharedEvent[Quest]):
    text = _BEGUN

    trial: str
    name: str
    difficulty: int
    duration: str

    def apply(self, quest: Quest) -> Quest:
        return quest.with_work(self.trial, Trial(name=self.name, difficulty=self.difficulty, duration=self.duration))


class OpenWork(OpenTrial):
    """Begin a work: a trial on Arts, which lasts as long as the GM says."""

    type = "arthurian.open_work"
    caption = Text("Entreprendre une œuvre", "Begin a work")

    duration: Title

    def opening(self, scene: str, trial: str) -> WorkOpened:
        return WorkOpened(trial=trial, name=self.name, difficulty=self.difficulty, duration=self.duration)


class _OnWork(SharedEvent[Quest]):
    trial: Overt[str]

    def change(self, work: Trial) -> Trial | None:
        raise NotImplementedError

    def apply(self, quest: Quest) -> Quest:
        return quest.with_work(self.trial, self.change((quest.works or {})[self.trial]))


class WorkAdvanced(_OnWork):
    character: CharacterId
    successes: Overt[int]

    def change(self, work: Trial) -> Trial:
        return work.after_step(self.character, self.successes)


class WorkRushed(_OnWork):
    text = Text(
        "l’œuvre est précipitée : sa prochaine étape se fera sans délai", "the work’s next step will take no time"
    )

    def change(self, work: Trial) -> Trial:
        return work.but(rushed=True)


class WorkLeft(_OnWork):
    text = Text("{character} délaisse l’œuvre", "{character} leaves the work")

    character: CharacterId

    def change(self, work: Trial) -> Trial:
        return work.without(self.character)


class WorkEnded(_OnWork):
    text = Text(
        "L’œuvre « {name} » {made:est achevée|reste inachevée}", "The work “{name}” {made:is made|stays unfinished}"
    )
    moment = Text("[{made:?}Œuvre achevée]", "[{made:?}Work completed]")

    name: Overt[str]
    made: Overt[bool]

    def change(self, work: Trial) -> None:
        return None
