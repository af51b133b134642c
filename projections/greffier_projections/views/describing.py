"""An entry's events in words. It is given only what the viewer may see, so it cannot leak the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from greffier_domain import limits
from greffier_domain.dice import Die
from greffier_domain.events import Roll
from greffier_domain.house_rules import book_values
from greffier_domain.journal.games import Games
from greffier_domain.journal.mentions import ids_in
from greffier_domain.state import Caution, system_of
from greffier_domain.support.merge import Json
from greffier_domain.table import ID
from greffier_domain.text import Language, Text, Words
from greffier_domain.values import character_fields
from greffier_projections.views.dice_text import DiceText
from greffier_projections.views.formatting import RETIRED, ValueFormatter
from greffier_projections.visibility import SeenEvent, SeenOutcome

_ROLL = Text(
    "{name} — {test} : [{faces}][ contre {threshold}][{faces:?}{verdict:?} → ]{verdict}",
    "{name} — {test}: [{faces}][ against {threshold}][{faces:?}{verdict:?} → ]{verdict}",
)
_OTHER_DICE = Text("dés : {dice}", "dice: {dice}")
_KIND = attrgetter("kind")
_MORE = Text("et {count} de plus", "and {count} more")
_SEPARATOR = Text(" ; ", "; ")
_ABOUT = Text("[{about} : ]{caution}", "[{about}: ]{caution}")


@dataclass(slots=True)
class Description:
    rolls: list[Json]
    effects: list[str]
    parts: list[Json | str]
    """Rolls and effects together, in the order in which they happened."""

    def add(self, effect: str) -> None:
        self.effects.append(effect)
        self.parts.append(effect)

    def add_some(self, effects: Sequence[str], out_of: int, language: Language) -> None:
        for effect in effects[: limits.EFFECTS_ALIKE]:
            self.add(effect)
        if out_of > limits.EFFECTS_ALIKE:
            self.add(_MORE.fill(language, {"count": out_of - limits.EFFECTS_ALIKE}))

    def one_line(self, language: Language) -> str:
        phrases = [part if isinstance(part, str) else _ROLL.fill(language, _as_shown(part)) for part in self.parts]
        return " ".join(_SEPARATOR[language].join(phrases).splitlines())


def _as_shown(roll: Json) -> Json:
    return {**roll, "faces": roll["shown"]} if "shown" in roll else roll


def describe(outcome: SeenOutcome, dice: Sequence[Die], rule: str, games: Games, language: Language) -> Description:
    description, names, dice_text = Description([], [], []), outcome.names, DiceText(dice)
    for kind, run in groupby(outcome.events, _KIND):
        alike, is_a_roll = list(run), issubclass(kind, Roll)
        listed = alike[: limits.EFFECTS_ALIKE] if kind.text and not is_a_roll else alike
        for event in listed if is_a_roll or kind.text else ():
            cast = _with_retired(names, event, language)
            if issubclass(kind, Roll):
                roll = _roll(kind, event, games.words(event.system), cast, language)
                if shown := dice_text.shown(roll["faces"], language):
                    roll["shown"] = shown
                description.rolls.append(roll)
                description.parts.append(roll)
            if kind.text and (effect := _effect(kind.text, event, games, cast, language)):
                description.add(effect)
        if len(listed) < len(alike):
            description.add(_MORE.fill(language, {"count": len(alike) - len(listed)}))
    if outside_rolls := dice_text.outside_rolls(language):
        description.add(_OTHER_DICE.fill(language, {"dice": outside_rolls}))
    command = games.command(rule)
    if (text := command.returns.text) and (
        result := text.fill(language, outcome.result, games.words(system_of(command)), names)
    ):
        description.add(result)
    for caution in outcome.result.get("cut_short", ()):
        description.add(warning(Caution.load(caution), games, language, names))
    return description


def _effect(text: Text, event: SeenEvent, games: Games, names: Mapping[str, str], language: Language) -> str:
    data = {"author": event.author, **event.data}
    if patch := data.get("patch"):
        data["patch"] = ValueFormatter(games.words(data.get("system")), language, names).patch(patch)
    return text.fill(language, data, games.words(event.system or data.get("system")), names)


def _with_retired(names: Mapping[str, str], event: SeenEvent, language: Language) -> Mapping[str, str]:
    """An entry keeps the names of the characters in play, but its events may speak of one who has left."""
    retired: dict[str, str] = {}
    for field in character_fields(event.kind):
        if (value := event.data.get(field)) and not (isinstance(value, str) and value in names):
            retired |= {character: RETIRED[language] for character in _flatten(value) if character not in names}
    return {**names, **retired} if retired else names


def _flatten(value: object) -> list[str]:
    if isinstance(value, (list, tuple)):
        return [found for item in value for found in _flatten(item)]
    return [value] if isinstance(value, str) else []


def _roll(kind: type[Roll], event: SeenEvent, words: Words, names: Mapping[str, str], language: Language) -> Json:
    data = event.data
    who = data.get("character", event.author)
    roll = {
        "name": names.get(who, who),
        "test": kind.test.fill(language, data, words, names),
        "faces": data["faces"],
        "threshold": kind.against.fill(language, data, words, names) if kind.against else "",
        "verdict": kind.verdict.fill(language, data, words, names),
    }
    for name in ("character", "success", "critical"):
        if name in data:
            roll[name] = data[name]
    return roll


def warning(caution: Caution, games: Games, language: Language, names: Mapping[str, str] | None = None) -> str:
    words = games.words(caution.system)
    book = book_values(games.needed(caution.system).options) if caution.system else {}
    retired = dict.fromkeys(filter(ID.fullmatch, ids_in(caution.values)), RETIRED[language])
    text = words[caution.code].fill(language, book | caution.values, words, {**retired, **(names or {})})
    return _ABOUT.fill(language, {"about": caution.about, "caution": text})
