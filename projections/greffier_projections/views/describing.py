"""An entry's events in words. It is given only what the viewer may see, so it cannot leak the rest."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import groupby
from operator import attrgetter

from greffier_domain import limits
from greffier_domain.commands.requests import RollRequested
from greffier_domain.commands.turn_order import TurnsSorted
from greffier_domain.dice import Die
from greffier_domain.events import Event, Roll
from greffier_domain.house_rules import book_values
from greffier_domain.journal.games import Games
from greffier_domain.journal.mentions import ids_in
from greffier_domain.state import Caution, system_of
from greffier_domain.support.merge import Json
from greffier_domain.table import ID
from greffier_domain.text import Language, Text, Words
from greffier_domain.values import OVERT, character_fields
from greffier_projections.views.dice_text import add_flags, dice_view, in_words, is_flagged, take
from greffier_projections.views.entry_parts import Fields, Parts, is_silent
from greffier_projections.views.erased import readable
from greffier_projections.views.formatting import RETIRED, ValueFormatter
from greffier_projections.visibility import SeenEvent, SeenOutcome

_ROLL = Text(
    "{name} — {test} : [{faces}][ contre {threshold}][{faces:?}{verdict:?} → ]{verdict}",
    "{name} — {test}: [{faces}][ against {threshold}][{faces:?}{verdict:?} → ]{verdict}",
)
_FACING = Text(", face à ", ", facing ")
_CRITICAL = Text("Critique", "Critical")
_OTHER_DICE = Text("dés : {dice}", "dice: {dice}")
_DICE = Text("Dés", "Dice")
_KIND = attrgetter("kind")
_MORE = Text("et {count} de plus", "and {count} more")
_SEPARATOR = Text(" ; ", "; ")
_ABOUT = Text("[{about} : ]{caution}", "[{about}: ]{caution}")


class Description:
    """An entry told twice over: in `phrases` for a line of text, and in `parts` for a screen."""

    __slots__ = ("effects", "language", "moment", "parts", "phrases", "rolls")

    def __init__(self, language: Language) -> None:
        self.language: Language = language
        self.rolls: list[Json] = []
        self.effects: list[str] = []
        self.phrases: list[Json | str] = []
        """Rolls and effects together, in the order in which they happened."""
        self.parts = Parts()
        self.moment: Json | None = None

    def say(self, effect: str) -> None:
        """In the text alone."""
        self.effects.append(effect)
        self.phrases.append(effect)

    def add(self, effect: str) -> None:
        self.say(effect)
        self.parts.line(effect)

    def add_more(self, count: int) -> None:
        if count > 0:
            self.add(_MORE.fill(self.language, {"count": count}))

    def name_erased_words(self) -> None:
        language = self.language
        self.rolls, self.effects = readable(self.rolls, language), readable(self.effects, language)
        self.phrases, self.parts = readable(self.phrases, language), Parts(readable(self.parts, language))

    def one_line(self) -> str:
        language = self.language
        said = [each if isinstance(each, str) else _ROLL.fill(language, _as_shown(each)) for each in self.phrases]
        return " ".join(_SEPARATOR[language].join(said).splitlines())


def _as_shown(roll: Json) -> Json:
    return {**roll, "faces": roll["shown"]} if "shown" in roll else roll


def describe(outcome: SeenOutcome, dice: Sequence[Die], rule: str, games: Games, language: Language) -> Description:
    teller = _Teller(outcome, dice, games, language)
    teller.tell_events()
    description, command = teller.description, games.command(rule)
    words, returns = games.words(system_of(command)), command.returns
    if teller.dice_left:
        teller.tell_dice_left(words)
    is_in_a_row = returns.shown_left and description.parts.settle(returns.shown_left, outcome.result)
    if returns.text and (result := returns.text.fill(language, outcome.result, words, outcome.names)):
        (description.say if is_in_a_row else description.add)(result)
    for caution in outcome.result.get("cut_short", ()):
        description.add(warning(Caution.load(caution), games, language, outcome.names))
    return description


class _Teller:
    __slots__ = ("_events", "_facing", "_games", "_language", "_names", "description", "dice_left")

    def __init__(self, outcome: SeenOutcome, dice: Sequence[Die], games: Games, language: Language) -> None:
        self._events, self._names, self._games = outcome.events, outcome.names, games
        self._language: Language = language
        self._facing: str | None = None
        """Whom an earlier event named for the next roll."""
        self.description, self.dice_left = Description(language), list(dice)

    def tell_events(self) -> None:
        silent: list[SeenEvent] = []
        for kind, run in groupby(self._events, _KIND):
            if roll := _as_roll(kind):
                for event in run:
                    self._roll(roll, event)
            elif kind.text:
                told: list[SeenEvent] = []
                for event in run:
                    (silent if kind.shown_as and is_silent(kind.shown_as, event.data) else told).append(event)
                self._some(told)
            elif kind is TurnsSorted:
                self.description.parts.sort_ranking(lowest_first=bool(next(run).data.get("lowest_first")))
        if not self.description.phrases:
            self._some(silent)

    def tell_dice_left(self, words: Words) -> None:
        """Those that no roll names, such as a healing's. They come before what they changed."""
        dice, language, parts = self.dice_left, self._language, self.description.parts
        judged = dice_view(dice, None, words, language)
        if is_flagged(dice):
            add_flags(judged, dice)
            self.description.say(_OTHER_DICE.fill(language, {"dice": [in_words(die, language) for die in dice]}))
        label = words.get(dice[0].purpose.partition(" ")[0], _DICE)[language]
        place = next((rank for rank, part in enumerate(parts) if part["kind"] == "changes"), len(parts))
        parts.insert(place, {"kind": "dice", "what": label, "dice": judged})

    def _some(self, events: Sequence[SeenEvent]) -> None:
        for event in events[: limits.EFFECTS_ALIKE]:
            self._effect(event)
        self.description.add_more(len(events) - limits.EFFECTS_ALIKE)

    def _effect(self, event: SeenEvent) -> None:
        kind, language, description = event.kind, self._language, self.description
        names, data = _with_retired(self._names, event, language), {"author": event.author, **event.data}
        fields = Fields(data, self._games.words(event.system or data.get("system")), names, language)
        said = fields
        if patch := data.get("patch"):
            fields = fields._replace(words=self._games.words(data.get("system") or event.system))
            said = said._replace(seen=data | {"patch": ValueFormatter(fields.words, language, names).patch(patch)})
        elif kind is RollRequested:
            data["asked"] = self._asked(data, names)
        if sentence := said.fill(kind.text) if kind.text else "":
            description.say(sentence)
        if kind.shown_as is None:
            description.parts.line(sentence)
        else:
            description.parts.event(kind.shown_as, fields, sentence)
        if kind.facing:
            self._facing = names.get(data.get(kind.facing, ""))
        if kind.moment and (label := fields.fill(kind.moment)):
            description.moment = _moment(label, data)

    def _roll(self, kind: type[Roll], event: SeenEvent) -> None:
        language, data, description = self._language, kind.worded(event.data), self.description
        names, words = _with_retired(self._names, event, language), self._games.words(event.system)
        about = self._after(event) if kind.is_an_amount else data
        who = about.get("character", event.author)
        name, test = names.get(who) or self._names.get(who, who), kind.test.fill(language, data, words, names)
        threshold = kind.against.fill(language, data, words, names) if kind.against else ""
        verdict, dice = kind.verdict.fill(language, data, words, names), take(self.dice_left, data["faces"])
        roll = {"name": name, "test": test, "faces": data["faces"], "threshold": threshold, "verdict": verdict}
        judged = dice_view(dice, kind.judge_dice(data), words, language)
        part: Json = {"kind": "dice" if kind.is_an_amount else "roll", "who": name, "what": test, "dice": judged}
        if target := kind.facing and names.get(data.get(kind.facing, "")):
            roll["test"] = test + _FACING[language] + target
        if target := target or self._facing:
            part["target"], self._facing = target, None
        if threshold:
            part["against"] = threshold
        if verdict:
            part["verdict"] = verdict
        if "character" in about:
            roll["character"] = who
        if "success" in data:
            roll["success"] = part["success"] = data["success"]
        if "critical" in data:
            roll["critical"] = data["critical"]
            if data["critical"]:
                part["critical"], description.moment = True, _moment(_CRITICAL[language], data)
        if is_flagged(dice):
            add_flags(judged, dice)
            if (shown := [in_words(die, language) for die in dice]) != list(map(str, data["faces"])):
                roll["shown"] = shown
        description.rolls.append(roll)
        description.phrases.append(roll)
        if kind.shown_as is None:
            description.parts.append(part)
        else:
            description.parts.event(kind.shown_as, Fields(data, words, names, language), "", judged)
        if kind.text and (sentence := kind.text.fill(language, {"author": event.author, **data}, words, names)):
            description.add(sentence)

    def _after(self, event: SeenEvent) -> Json:
        rank = next(rank for rank, each in enumerate(self._events) if each is event)
        return self._events[min(rank + 1, len(self._events) - 1)].data

    def _asked(self, request: Json, names: Mapping[str, str]) -> str:
        """What a request is for, from those of its arguments that anyone may read."""
        kind, args, language = self._games.command(request["type"]), request.get("args", {}), self._language
        words = self._games.words(system_of(kind))
        overt = [args.get(name) for name, field in kind.model_fields.items() if OVERT in field.metadata]
        terms = [
            words[term][language] if term in words else term
            for term in overt
            if isinstance(term, str) and term not in names and not ID.fullmatch(term)
        ]
        caption, listed = kind.caption[language], ", ".join(terms)
        return caption if not terms else listed if kind.is_named_by_its_arguments else f"{caption}, {listed}"


@cache
def _as_roll(kind: type[Event]) -> type[Roll] | None:
    """`issubclass` is slow on a pydantic model."""
    return kind if issubclass(kind, Roll) else None


def _moment(label: str, seen: Json) -> Json:
    return {"label": label, "success": seen["success"]} if "success" in seen else {"label": label}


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


def warning(caution: Caution, games: Games, language: Language, names: Mapping[str, str] | None = None) -> str:
    words = games.words(caution.system)
    book = book_values(games.needed(caution.system).options) if caution.system else {}
    retired = dict.fromkeys(filter(ID.fullmatch, ids_in(caution.values)), RETIRED[language])
    text = words[caution.code].fill(language, book | caution.values, words, {**retired, **(names or {})})
    return _ABOUT.fill(language, {"about": caution.about, "caution": text})
