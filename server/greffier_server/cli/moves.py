"""Moves in a terminal. A choice goes by a code of its command, so one that was read a while ago cannot mean another."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from greffier_domain.rules import INPUTS
from greffier_domain.support.merge import Json
from greffier_domain.support.names import fold
from greffier_server.cli.shared import Failure, harmless

if TYPE_CHECKING:
    from greffier_server.client import Choice, Client, Move


_WORTH_TELLING = (INPUTS, "opponent", "targets")
"""Among what a choice may add."""


def _code(move: "Move", choice: "Choice") -> str:
    return hashlib.sha256(f"{move.id} {choice.command.model_dump_json()}".encode()).hexdigest()[:4]


def listed(moves: Sequence["Move"], output: str) -> str:
    if output == "json":
        return json.dumps({"moves": [move.model_dump(mode="json", exclude_unset=True) for move in moves]})
    lines = []
    for move in moves:
        lines.append(move.prompt + " (optional)" * move.optional)
        for choice in move.choices:
            needs = (
                f"{name}={'|'.join(each.label for each in choice.options.get(name, ())) or '…'}"
                for name in choice.needs
            )
            extras = (f"[{name}{'.NAME' * (name == INPUTS)}=…]" for name in choice.may_add if name in _WORTH_TELLING)
            lines.append("  ".join(["", _code(move, choice), choice.label, *needs, *extras, *choice.notices]))
    return "\n".join(map(harmless, lines)) or "Nothing waits for you."


def find_choice(moves: Sequence["Move"], code: str) -> "Choice":
    found = [choice for move in moves for choice in move.choices if _code(move, choice) == code.lower()]
    if len(found) != 1:
        raise Failure(harmless(f"no one choice has the code “{code}” now: list them again with `greffier moves`"))
    return found[0]


async def arguments(table: "Client", choice: "Choice", added: Iterable[str]) -> Json:
    """A value is one of the options, by its label; or JSON; or else a text. `inputs.NAME` gives one input."""
    args: Json = {}
    for pair in added:
        name, equals, text = pair.partition("=")
        if not equals:
            raise Failure(harmless(f"“{pair}” is not of the form NAME=VALUE"))
        argument, dot, key = name.partition(".")
        value = _value(text, await _options(table, choice, name))
        if dot:
            given = args.get(argument)
            value = (given if isinstance(given, dict) else {}) | {key: value}
        elif isinstance(value, dict) and isinstance(args.get(argument), dict):
            value |= args[argument]
        args[argument] = value
    if missing := [name for name in choice.needs if name not in args]:
        raise Failure(f"this choice needs {' and '.join(f'{name}=…' for name in missing)}")
    return args


async def _options(table: "Client", choice: "Choice", name: str) -> Json:
    """By their labels. A choice lists those of what it needs, and its form has the others."""
    argument = name.partition(".")[0]
    if name in choice.needs or argument not in (*choice.needs, *choice.may_add):
        return {fold(option.label): option.value for option in choice.options.get(name, ())}
    fields = (await table.form(choice.command.type, choice.command.args, only=[argument]))["arguments"]
    field: Json = next((each for each in fields if fold(each["name"]) == fold(name)), {})
    if field.get("schema", {}).get("type") == "boolean":
        return {"yes": True, "oui": True, "no": False, "non": False}
    listed = field.get("options", ())
    return {fold(each["label"]): [each["value"]] if field.get("several") else each["value"] for each in listed}


def _value(text: str, options: Json) -> Any:
    if fold(text) in options:
        return options[fold(text)]
    several = [options.get(fold(label.strip())) for label in text.split(",")]
    if all(isinstance(each, list) for each in several):
        return [item for each in several for item in each or ()]
    try:
        return json.loads(text)
    except ValueError:
        return text
