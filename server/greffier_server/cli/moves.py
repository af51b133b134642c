"""Moves in a terminal. A choice goes by a code of its command, so one that was read a while ago cannot mean another."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from greffier_domain.support.merge import Json
from greffier_domain.support.names import fold
from greffier_server.cli.shared import Failure, harmless

if TYPE_CHECKING:
    from greffier_server.client import Choice, Move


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
            lines.append("  ".join(["", _code(move, choice), choice.label, *needs, *choice.notices]))
    return "\n".join(map(harmless, lines)) or "Nothing waits for you."


def find_choice(moves: Sequence["Move"], code: str) -> "Choice":
    found = [choice for move in moves for choice in move.choices if _code(move, choice) == code.lower()]
    if len(found) != 1:
        raise Failure(harmless(f"no one choice has the code “{code}” now: list them again with `greffier moves`"))
    return found[0]


def arguments(choice: "Choice", added: Iterable[str]) -> Json:
    """A value is one of the choice's options, by its label; or JSON; or else a text."""
    args: Json = {}
    for pair in added:
        name, equals, text = pair.partition("=")
        if not equals:
            raise Failure(harmless(f"“{pair}” is not of the form NAME=VALUE"))
        options = {fold(option.label): option.value for option in choice.options.get(name, ())}
        try:
            args[name] = options[fold(text)] if fold(text) in options else json.loads(text)
        except ValueError:
            args[name] = text
    if missing := [name for name in choice.needs if name not in args]:
        raise Failure(f"this choice needs {' and '.join(f'{name}=…' for name in missing)}")
    return args
