"""Scenes, narration, and a GM's edit of a game's shared state."""

from collections.abc import Collection, Iterator
from typing import Annotated

from greffier_domain import limits
from greffier_domain.dice import Dice
from greffier_domain.entry_parts import Quote, Settings
from greffier_domain.events import PlayEvent, SceneEvent
from greffier_domain.journal.history import games_of
from greffier_domain.refusals import Refusal, Refused
from greffier_domain.rules import Command, Decision, Result, require_enabled
from greffier_domain.state import INTERLUDE, Caution, PlayState, SceneState, Shared
from greffier_domain.support.keys import Key
from greffier_domain.support.merge import Json, merge
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import Between, Context, Id, Overt, Prose, Reason, Title, upcast_patch

NO_SCENE = Refusal("no_scene", Text("Aucune scène n’est en cours.", "No scene is open."))
NOTHING_SHARED = Refusal("nothing_shared", Text("{game} n’a pas d’état partagé.", "{game} has no shared state."))
TITLE_SHOWS = Text(
    "Même en secret, ce titre s’affichera chez tous les joueurs.", "Even in secret, this title will reach every player."
)


class SceneStarted(SceneEvent):
    text = Text("[Scène : {title}]", "[Scene: {title}]")

    title: str

    @property
    def lives(self) -> bool:
        return True

    def evolve(self, state: None) -> SceneState:
        return SceneState(title=self.title)


class SceneEnded(SceneEvent):
    @property
    def lives(self) -> bool:
        return self.scene == INTERLUDE

    def evolve(self, state: SceneState) -> SceneState:
        return SceneState() if self.scene == INTERLUDE else state.but(ended=True)


class SceneChanged(PlayEvent):
    text = Text("[{to_interlude:?}Fin de la scène]", "[{to_interlude:?}The scene ends]")

    scene: Context[str]
    to_interlude: bool = False

    def evolve(self, state: PlayState) -> PlayState:
        return state.but(scene=self.scene)


class SceneOpened(Result):
    scene: str


def unfinished(table: Table) -> Iterator[Caution]:
    for game in map(games_of(table).needed, table.register.rulings):
        yield from (each.but(system=game.key) for each in game.unfinished(table))
    if table.turns and table.turns.has_anyone(table.is_on_stage):
        yield Caution(code="turns_cut_short")


class StartScene(Command):
    """Begin a scene, which ends the previous one with its trials and combats."""

    type = "scene.start"
    caption = Text("Commencer une scène", "Start a scene")
    returns = SceneOpened
    role = "gm"

    title: Title

    def decide(self, table: Table, dice: Dice) -> Decision:
        scene = table.new_id("scene")
        yield SceneEnded(scene=table.scene_id)
        yield SceneStarted(scene=scene, title=self.title)
        yield SceneChanged(scene=scene)
        return SceneOpened(scene=scene)

    def forewarning(self, table: Table) -> Text | None:
        return TITLE_SHOWS if table.secret else None

    def cuts_short(self, table: Table) -> Iterator[Caution]:
        return unfinished(table)


class EndScene(Command):
    """End the scene, with its trials and combats."""

    type = "scene.end"
    caption = Text("Terminer la scène", "End the scene")
    role = "gm"

    def decide(self, table: Table, dice: Dice) -> Decision:
        if table.get(Key.scene(table.scene_id)) == SceneState():
            raise NO_SCENE()
        yield SceneEnded(scene=table.scene_id)
        yield SceneChanged(scene=INTERLUDE, to_interlude=True)
        return None

    def cuts_short(self, table: Table) -> Iterator[Caution]:
        return unfinished(table)


class NoteWritten(PlayEvent):
    text = Text("{author} : {note}", "{author}: {note}")
    shown_as = (Quote("note"),)

    note: Overt[str]


class WriteNote(Command):
    """Add a line of narration to the log."""

    type = "note"
    caption = Text("Écrire une note", "Write a note")

    text: Overt[Annotated[Prose, Between(1, limits.NOTE_CHARS)]]

    def decide(self, table: Table, dice: Dice) -> Decision:
        yield NoteWritten(note=self.text)
        return None


def _patched(shared: Shared, patch: Json) -> Json:
    return merge(shared.dump(), upcast_patch(shared, patch))


class SharedEdited(PlayEvent):
    text = Text(
        "{author} modifie l’état de la partie : {patch}[ ({reason})]",
        "{author} edits the game’s state: {patch}[ ({reason})]",
    )
    shown_as = (
        Text("{author} modifie l’état de la partie[ ({reason})]", "{author} edits the game’s state[ ({reason})]"),
        Settings("patch"),
    )

    system: str
    patch: Json
    reason: str | None = None

    def evolve(self, state: PlayState) -> PlayState:
        shared = state.systems[self.system]
        return state.but(systems={**state.systems, self.system: shared.load(_patched(shared, self.patch))})


class EditShared(Command):
    """Overrule a game's shared state, such as a track or a pool of dice, with a merge patch."""

    type = "shared.edit"
    caption = Text("Modifier l’état de la partie", "Edit the game’s state")
    role = "gm"
    uses_game_types = True

    system: Id
    patch: Json
    reason: Reason | None = None

    def vet(self, table: Table, given: Collection[str]) -> None:
        if "patch" in given and (shared := games_of(table).system(self.system).shared):
            shared.require_current(self.patch, "patch", whole=False)

    def decide(self, table: Table, dice: Dice) -> Decision:
        game = games_of(table).system(self.system)
        require_enabled(game.key, table)
        if game.shared is None:
            raise NOTHING_SHARED(game=game.title)
        try:
            edited = game.shared.parse(_patched(table.play.systems[game.key], self.patch))
            edited.check_under(table.register.rulings[game.key])
        except Refused as refused:
            raise refused.at("patch") from None
        yield SharedEdited(system=game.key, patch=self.patch, reason=self.reason)
        return None
