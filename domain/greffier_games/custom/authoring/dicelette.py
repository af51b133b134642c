"""A template of Dicelette, the Discord dice bot, as a definition. Each part that cannot be carried over is named."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict

from greffier_domain.notation import key_of, read
from greffier_domain.refusals import Refused
from greffier_domain.system import Definition
from greffier_domain.text import Language, Text
from greffier_domain.values import LIST_ITEMS, NOTE_CHARS, Between, Json, Name, Signed, Value
from greffier_games.custom.authoring.checking import check
from greffier_games.custom.authoring.dicelette_formulas import Translator
from greffier_games.custom.rules.definition import Game

KEYS = frozenset({"charName", "statistics", "diceType", "critical", "customCritical", "damage"})

_COMPARISON = re.compile(r"(.*?[^!<>=])(!=|[<>=]=?)([^<>=]+)")
_INLINE_CRITICAL = re.compile(r"\{\*?c([sf]):(!=|[<>=]=?)([^{}]+)\}", re.IGNORECASE)
_COMMENT = re.compile(r"\s+(#|//|/\*).*|\[[^\]]*\]")
_LEFT_OUT = Text("« {name} » n’a pas été repris : {cause}", "“{name}” was not carried over: {cause}")
_NO_FORMULA = Text(
    "La formule de « {name} » n’a pas été reprise, et ce nombre sera à saisir : {cause}",
    "The formula of “{name}” was not carried over, so the number will be typed in: {cause}",
)
_ROUNDED = Text(
    "Dans « {name} », les divisions sont arrondies à l’inférieur.", "In “{name}”, divisions are rounded down."
)
_BUDGET = Text(
    "Le total de {total} points à répartir n’a pas été repris : Greffier ne le vérifie pas.",
    "The total of {total} points to share out was not carried over: Greffier does not check it.",
)
_EXCLUDED = Text(
    "Dicelette excluait des jets : {names}. Ici, on peut les lancer.",
    "Dicelette kept these out of rolls: {names}. Here they can be rolled.",
)
_UNKNOWN = Text("Ces réglages n’ont pas été repris : {names}.", "These settings were not carried over: {names}.")
_TITLE, _TEST = Text("Modèle Dicelette", "Dicelette template"), Text("Jet", "Test")
_RESULT, _SUCCESS, _FAILURE = Text("Résultat", "Result"), Text("Réussite", "Success"), Text("Échec", "Failure")
_CRITICALS = {"s": Text("Réussite critique", "Critical success"), "f": Text("Échec critique", "Critical failure")}


def _number(value: Any) -> Any:
    """Its web form saves a blank as "", and may save a number as text."""
    return (int(value) if re.fullmatch(r"-?[0-9]{1,7}", value) else value or None) if isinstance(value, str) else value


_Number = Annotated[Signed | None, BeforeValidator(_number)]
_Formula = Annotated[str, BeforeValidator(lambda value: str(value) if type(value) is int else value), Between(0, 200)]
_FEW = Between(0, LIST_ITEMS)


class _Part(Value):
    model_config = ConfigDict(extra="allow")


class _Statistic(_Part):
    min: _Number = None
    max: _Number = None
    combinaison: _Formula | None = None
    exclude: bool | None = None


class _Criticals(_Part):
    success: _Number = None
    failure: _Number = None


class _Critical(_Part):
    sign: Literal["<", ">", "<=", ">=", "!=", "==", "="]
    value: _Formula
    onNaturalDice: bool | None = None
    affectSkill: bool | None = None


class _Template(_Part):
    statistics: Annotated[dict[Name, _Statistic], _FEW] | None = None
    total: _Number = None
    diceType: _Formula | None = None
    critical: _Criticals | None = None
    customCritical: Annotated[dict[Name, _Critical], _FEW] | None = None
    damage: Annotated[dict[Name, _Formula], _FEW] | None = None


def read_template(data: Json, language: Language) -> Definition:
    return _Conversion(_Template.parse(data), language).definition()


class _Conversion:
    def __init__(self, template: _Template, language: Language) -> None:
        self._template, self._language = template, language
        self._statistics = template.statistics or {}
        self._translator = Translator(list(self._statistics))
        self._game: Json = {"title": _TITLE[language], "stats": [], "gauges": [], "tests": []}
        self._warnings: list[str] = []

    def definition(self) -> Definition:
        template = self._template
        for name, statistic in self._statistics.items():
            # There, a maximum of 0 is none, and a formula has no bounds.
            bounds = {} if statistic.combinaison else {"min": statistic.min, "max": statistic.max or None}
            stat = {"name": name, **{key: value for key, value in bounds.items() if value is not None}}
            self._try(name, _LEFT_OUT, stats=[*self._game["stats"], stat])
        for rank, stat in enumerate(self._game["stats"]):
            if (formula := self._statistics[stat["name"]].combinaison or "").strip():
                stats = list(self._game["stats"])
                stats[rank] = stat | {"formula": self._translator.arithmetic(formula)}
                self._try(stat["name"], _NO_FORMULA, stats=stats)
        if template.diceType and template.diceType.strip():
            self._add_test(_TEST[self._language], template.diceType, is_main=True)
        for name, formula in (template.damage or {}).items():
            self._add_test(name, formula, is_main=False)
        if template.total:
            self._warn(_BUDGET, total=template.total)
        if excluded := [name for name, statistic in self._statistics.items() if statistic.exclude]:
            self._warn(_EXCLUDED, names=excluded)
        if unknown := sorted({*(template.model_extra or ())} - {"$schema", "charName", "forceDistrib"}):
            self._warn(_UNKNOWN, names=", ".join(unknown)[:NOTE_CHARS])
        return Definition(self._game, "dicelette", list(dict.fromkeys(self._warnings)))

    def _add_test(self, name: str, formula: str, *, is_main: bool) -> None:
        inline = _INLINE_CRITICAL.findall(formula)
        text = self._translator.dice(_INLINE_CRITICAL.sub("", _COMMENT.sub("", formula)))
        test: Json = {"name": name}
        compared = _COMPARISON.fullmatch(text)
        if compared and compared[1].count("(") != compared[1].count(")"):
            compared = None
        roll, holds = _without_label(compared[1] if compared else text), None
        if compared:
            target = _without_label(compared[3])
            holds = f"@total {compared[2]} {'@difficulty' if target.isdecimal() else target}"
            test |= {"difficulty": int(target)} if target.isdecimal() else {}
        test["roll"] = roll if "@modifier" in text else f"{roll}+@modifier"
        bracketed = {key_of(part) for part in re.findall(r"\((.+?)\)", name)}
        if named := [stat["name"] for stat in self._game["stats"] if key_of(stat["name"]) in bracketed]:
            test["stat"] = named[0]
        others, language = self._game["tests"], self._language
        plain = [{"name": _SUCCESS[language], "when": holds, "success": True}, {"name": _FAILURE[language]}]
        plain = plain if holds else [{"name": _RESULT[language], "success": True}]
        if not self._try(name, _LEFT_OUT, tests=[*others, test | {"outcomes": plain}]):
            return
        kept: list[Json] = []
        for outcomes in self._criticals(inline, holds, is_main=is_main):
            whole = test | {"outcomes": [*kept, *outcomes, *plain]}
            kept += outcomes if self._try(f"{name} — {outcomes[0]['name']}", _LEFT_OUT, tests=[*others, whole]) else ()

    def _criticals(
        self, inline: list[tuple[str, str, str]], holds: str | None, *, is_main: bool
    ) -> Iterator[list[Json]]:
        """A critical of the template's own has only a name, so the roll's comparison says whether it succeeds."""
        for name, critical in (self._template.customCritical or {}).items():
            if is_main or critical.affectSkill:
                value = self._translator.arithmetic(critical.value.replace("{{", "(").replace("}}", ")"))
                when = f"{'@dice' if critical.onNaturalDice else '@total'} {critical.sign.replace('==', '=')} {value}"
                met = {"name": name, "when": when, "critical": True}
                won = met | {"when": f"{when} and {holds}" if holds else when, "success": True}
                yield [won, met] if holds else [won]
        usual = self._template.critical if is_main else None
        numbered = [("s", usual.success), ("f", usual.failure)] if usual else []
        for kind, sign, value in [*inline, *((kind, "=", str(face)) for kind, face in numbered if face)]:
            when, kind = f"@dice {sign} {self._translator.arithmetic(value)}", kind.lower()
            yield [{"name": _CRITICALS[kind][self._language], "when": when, "success": kind == "s", "critical": True}]

    def _try(self, name: str, otherwise: Text, **changes: object) -> bool:
        has_rounded, self._translator.has_rounded = self._translator.has_rounded, False
        try:
            check(Game.parse(self._game | changes))
        except Refused as refused:
            refused.field = None
            self._warn(otherwise, name=name, cause=refused.detail(self._language))
            return False
        self._game |= changes
        if has_rounded:
            self._warn(_ROUNDED, name=name)
        return True

    def _warn(self, text: Text, **values: object) -> None:
        self._warnings.append(text.fill(self._language, values))


def _without_label(formula: str) -> str:
    try:
        return read(formula).formula
    except Refused:
        return formula.strip()
