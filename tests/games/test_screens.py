"""Whatever a game's screen names exists: its paths, commands, arguments and words."""

import re
from dataclasses import replace

import pytest

from greffier_domain.screen import Action, Board, Choice, Each, Gauge, Group, Line, Part, Screen, Stat
from greffier_domain.text import Text
from tests.installed import GAMES

FIELD = re.compile(r"\{([\w.]+)(?::word)?\}")
ANYTHING = {}


def schema_of(model):
    """Its JSON Schema, without references or nulls."""
    whole = model.model_json_schema() if model else {"properties": {}}

    def inline(part):
        if not isinstance(part, dict):
            return part
        if "$ref" in part:
            return inline(whole["$defs"][part["$ref"].rpartition("/")[2]])
        return inline(part["anyOf"][0]) if "anyOf" in part else {key: inline(item) for key, item in part.items()}

    return inline(whole)


def item_of(schema):
    return schema.get("items") or schema["additionalProperties"]


class Reading:
    """Walks a screen as the server does, with schemas in place of values, and notes what leads nowhere."""

    def __init__(self, game):
        self.game, self.words, self.faults = game, {**GAMES.core.words, **game.words}, []
        common = {
            "shared": schema_of(game.shared),
            "scene": schema_of(game.scene),
            "options": schema_of(game.options),
            "duels": {"additionalProperties": schema_of(game.duel)},
            "character": ANYTHING,
            "sheet": schema_of(game.sheet),
        }
        screen, in_duel = game.screen, {**common, "duel": schema_of(game.duel), "duel_id": ANYTHING}
        self.caption(screen.subtitle, common)
        for part in (*screen.sheet, *screen.glance, *screen.table, *filter(None, [screen.board])):
            self.part(part, common)
        for part in (*screen.fighter, *screen.duel):
            self.part(part, in_duel)
        for name in (*screen.rare, *screen.questions):
            self.require(self.takers(name.partition(".")[0]), name)
        for argument, choice in screen.choices.items():
            self.choice(argument, choice, common)
        for name, argument in screen.arguments.items():
            in_form = {**common, "args": self.beside(name)}
            self.condition(argument.when, in_form)
            if argument.current:
                self.path(argument.current, in_form)

    def require(self, found, name):
        if not found:
            self.faults.append(name)

    def path(self, path, scope):
        for inner in FIELD.findall(path):
            self.path(inner, scope)
        schema = {"properties": scope}
        for step in FIELD.sub("*", path).split("."):
            if step in schema.get("properties", ()):
                schema = schema["properties"][step]
            elif "items" in schema or step in schema.get("propertyNames", {}).get("enum", [step]):
                schema = schema.get("items") or schema.get("additionalProperties")
            else:
                schema = None
            if not isinstance(schema, dict):
                self.faults.append(path)
                return {"items": {"properties": {}}}
        return schema

    def caption(self, caption, scope):
        for text in (caption.fr, caption.en) if isinstance(caption, Text) else [caption] if caption else ():
            self.require(isinstance(caption, Text) or FIELD.search(text) or text in self.words, text)
            for path in FIELD.findall(text):
                self.path(path, scope)

    def value(self, value, scope):
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, str) and item.startswith("$"):
                self.path(item[1:], scope)

    def condition(self, condition, scope):
        for path, expected in (condition or {}).items():
            self.path(path, scope)
            self.value(expected, scope)

    def part(self, part, scope):
        self.condition(part.when, scope)
        self.condition(part.unless, scope)
        self.caption(getattr(part, "caption", None), scope)
        for action in getattr(part, "beside", ()):
            self.part(action, scope)
        match part:
            case Each():
                item = item_of(self.path(part.path, scope))
                for inner in [part.part] if isinstance(part.part, Part) else part.part:
                    self.part(inner, {**scope, part.name: item, f"{part.name}_id": ANYTHING})
            case Board():
                for inner in (*part.head, *part.columns):
                    self.part(inner, scope)
                for condition in part.leaving_out:
                    self.condition(condition, scope)
            case Group():
                for inner in part.parts:
                    self.part(inner, scope)
            case Stat() | Gauge():
                self.path(part.path, scope)
                self.caption(getattr(part, "detail", None), scope)
                for name in ("maximum", "out_of", "less"):
                    if isinstance(path := getattr(part, name, None), str):
                        self.path(path, scope)
                for name in ("action", "down", "up"):
                    if action := getattr(part, name, None):
                        self.part(action, scope)
            case Line() if part.action:
                self.part(part.action, scope)
            case Action():
                self.action(part, scope)

    def action(self, action, scope):
        command = GAMES.commands.get(action.type)
        if command is None or command.role == "server":
            self.faults.append(action.type)
            return
        arguments, given = schema_of(command), action.args or {}
        for name, value in given.items():
            self.require(name in arguments["properties"], name)
            self.value(value, scope)
            allowed = arguments["properties"].get(name, {}).get("enum")
            self.require(not allowed or value is None or value.startswith("$") or value in allowed, value)
        for name, path in (action.among or {}).items():
            self.require(name in arguments["properties"], name)
            self.path(path, scope)
        implied = {"character", *(["duel"] if "duel_id" in scope else [])}
        for name in arguments.get("required", ()) if action.at_once else ():
            self.require(name in given or name in implied, name)

    def takers(self, argument):
        return [command for command in self.game.commands if argument in command.model_fields]

    def beside(self, argument):
        """The arguments that a form may hold with that one."""
        self.require(self.takers(argument), argument)
        return {"properties": {name: ANYTHING for command in self.takers(argument) for name in command.model_fields}}

    def choice(self, argument, choice, scope):
        arguments = self.beside(argument)
        for name in choice.free_in:
            self.require(name in [command.type for command in self.takers(argument)], name)
        if choice.current:
            self.path(choice.current, {**scope, "args": arguments})
        for among in choice.preferred or ():
            in_form = {**scope, "option": item_of(self.path(among.path, scope)), "args": arguments}
            self.condition(among.when, in_form)
            self.condition(among.unless, in_form)
        for path in choice.paths:
            offering = {**scope, "option": item_of(self.path(path, scope)), "args": arguments}
            self.condition(choice.when, offering)
            self.caption(choice.label, offering)


@pytest.mark.parametrize("game", GAMES.systems.values(), ids=GAMES.systems)
def test_a_screen_names_only_what_exists(game):
    assert Reading(game).faults == []


def test_each_kind_of_slip_is_caught():
    slips = Screen(
        sheet=(
            Stat("sheet.domains.hache"),
            Group("talons", [Each("talent", "sheet.talents", Line("{talent.rank}"))]),
            Gauge("sheet.ame", "sheet.ame_maxi", when={"sheet.force.x": True}),
            Action("ardri.dance"),
            Action("ardri.act", {"domaine": "foi", "domain": "hache"}),
            Action("ardri.gauge", {"gauge": "$gauge.name"}, at_once=True),
        ),
        choices={"sword": Choice(["sheet.swords"])},
    )
    assert Reading(replace(GAMES.system("ardri"), screen=slips)).faults == [
        *("sheet.domains.hache", "talons", "talent.rank", "sheet.force.x", "sheet.ame_maxi", "ardri.dance"),
        *("domaine", "hache", "gauge.name", "change", "sword", "sheet.swords"),
    ]
