"""An Épreuve is open to every hero, and an Opposition waits for one side."""

from collections.abc import Iterator, Mapping, Sequence

from greffier_domain.moves import ANY_TEXT, Choice, Moves, OpenMove, on_stage
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_games.arthurian.gifts import GIFT_HARMED
from greffier_games.arthurian.opposition import sides
from greffier_games.arthurian.scene import open_trials
from greffier_games.arthurian.sheet import VITAL_GIFTS, Sheet

_MEANS = ("specialty", "vertu", "oath", "assets", "past", "in_role", "bonus", "risk")
_EXHAUSTED = Text(
    "[. Avec {exhausted:word} à 0, il faut d’abord récupérer]",
    "[. With {exhausted:word} at 0, they must recover first]",
)
_RECOVER = Text("Récupérer : {gift:word}", "Recover {gift:word}")
_MOVE_LOSS = Text("Reporter la perte : {gift:word}", "Move the loss of {gift:word}")
_TRIAL = Text(
    "{character} face à « {name} » : {total} Succès sur {difficulty}" + _EXHAUSTED.fr,
    "{character} faces “{name}”: {total} Succès of {difficulty}" + _EXHAUSTED.en,
)
_OPPOSITION = Text(
    "« {name} » : à {character} de jouer ({total} Succès contre {against})" + _EXHAUSTED.fr,
    "“{name}”: {character} to move ({total} Succès against {against})" + _EXHAUSTED.en,
)


def _of_table(table: Table) -> Iterator[OpenMove]:
    scene = open_trials(table)
    for key, opposition in sorted(scene.oppositions.items()):
        for character in filter(table.find_character, opposition.to_move):
            own, other = sides(opposition, character)
            step = {"character": character, "trial": key}
            exhausted = table.sheet(character, Sheet).exhausted(VITAL_GIFTS)
            choices = [*_steps(table, step, exhausted), Choice("arthurian.give_up", step, Text("Céder", "Yield"))]
            # Naming the opponent keeps the total of an offstage one from players.
            values = {"name": opposition.name, "total": own.total, "against": other.total, "opponent": other.character}
            yield OpenMove(f"{key} {own.steps}", character, _OPPOSITION, choices, values | {"exhausted": exhausted})
    for key, trial in sorted(scene.trials.items()):
        for character in on_stage(table, Sheet, trial.characters):
            is_at_it, step = character in trial.characters, {"character": character, "trial": key}
            if is_at_it or table.has_player(character):
                is_work = trial.duration is not None
                exhausted = table.sheet(character, Sheet).exhausted((*VITAL_GIFTS, "arts") if is_work else VITAL_GIFTS)
                choices = [*_steps(table, step, exhausted), *[Choice("arthurian.give_up", step)] * is_at_it]
                values = trial.dump() | {"exhausted": exhausted}
                yield OpenMove(key, character, _TRIAL, choices, values, optional=is_work)


def _steps(table: Table, step: Mapping[str, str], exhausted: Sequence[str]) -> Iterator[Choice]:
    for gift in exhausted:
        loss = {"character": step["character"], "gift": gift}
        yield Choice("arthurian.recover", loss, _RECOVER, needs={"activity": ANY_TEXT}, may_add=["levels"])
        yield Choice("arthurian.move_loss", loss, _MOVE_LOSS, needs={"harm": list(GIFT_HARMED)}, may_add=["levels"])
    needs = {"gift": list(table.sheet(step["character"], Sheet).gifts)}
    yield Choice("arthurian.act", {**step}, Text("Agir", "Act"), needs=needs, may_add=_MEANS)
    yield Choice("arthurian.sacrifice", {**step, "levels": 1}, needs=needs, may_add=["levels"])
    yield Choice("arthurian.rush", {**step}, Text("Précipiter", "Rush"), needs=needs)


MOVES = Moves(of_table=_of_table)
