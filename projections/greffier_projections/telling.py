"""An entry's events in words. It is given only what the viewer may see, so it cannot leak the rest."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from greffier_domain import registry
from greffier_domain.events import Roll
from greffier_domain.merge import Json
from greffier_domain.state import Caution, system_of
from greffier_domain.text import Language, Text
from greffier_projections.visibility import SeenEvent

_ROLL = Text(
    "{name} — {test} : [{faces}][ contre {threshold}][{faces:?} → ]{verdict}",
    "{name} — {test}: [{faces}][ against {threshold}][{faces:?} → ]{verdict}",
)
_ABOUT = Text("[{about} : ]{caution}", "[{about}: ]{caution}")


@dataclass(frozen=True, slots=True)
class Telling:
    rolls: list[Json]
    effects: list[str]
    phrases: list[str]
    """Rolls and effects together, in the order in which they happened."""


def tell(
    events: Iterable[SeenEvent], rule: str, result: Json, author: str, names: Mapping[str, str], language: Language
) -> Telling:
    telling = Telling([], [], [])

    def add_effect(text: Text | None, data: Json, system: str | None) -> None:
        if text and (phrase := text.fill(language, {"author": author, **data}, registry.words(system), names)):
            telling.effects.append(phrase)
            telling.phrases.append(phrase)

    for event in events:
        if issubclass(event.kind, Roll):
            roll = _roll(event.kind, event, author, names, language)
            telling.rolls.append(roll)
            telling.phrases.append(_ROLL.fill(language, roll))
        add_effect(event.kind.text, event.data, event.system)
    command = registry.command(rule)
    add_effect(command.returns.text, result, system_of(command))
    return telling


def _roll(kind: type[Roll], event: SeenEvent, author: str, names: Mapping[str, str], language: Language) -> Json:
    data, words = event.data, registry.words(event.system)
    who = data.get("character", author)
    roll = {
        "name": names.get(who, who),
        "test": kind.test.fill(language, data, words, names),
        "faces": data["faces"],
        "threshold": kind.against.fill(language, data, words, names) if kind.against else "",
        "verdict": kind.verdict.fill(language, data, words, names),
    }
    return roll | {name: data[name] for name in ("character", "success", "critical") if name in data}


def warning(caution: Caution, language: Language) -> str:
    words = registry.words(caution.system)
    text = words[caution.code].fill(language, caution.values, words)
    return _ABOUT.fill(language, {"about": caution.about, "caution": text})
