"""What the server asks about a file: put to whoever is at the terminal, or else told as the flags that answer it."""

import sys
from collections.abc import Iterator, Sequence

import typer

from greffier_domain.support.merge import Json
from greffier_server.cli.shared import Failure, harmless
from greffier_server.shell import for_the_shell

Answer = tuple[str, str]
"""A flag's name, and its value."""


def answers_to(questions: Sequence[Json]) -> list[Answer]:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise Failure("\n".join(map(harmless, ["a choice is needed, and nothing was stored.", *_advice(questions)])))
    return [_ask(question) for question in questions]


def as_flags(answers: Sequence[Answer]) -> str:
    return for_the_shell(word for name, value in answers for word in (f"--{name}", value))


def _advice(questions: Sequence[Json]) -> Iterator[str]:
    for question in questions:
        yield from question["text"].split("\n")
        for choice in question["choices"]:
            yield f"- {choice['label']}: add {as_flags([_answer(choice)])}"


def _ask(question: Json) -> Answer:
    for line in question["text"].split("\n"):
        print(harmless(line), file=sys.stderr)
    choices, others = question["choices"], question.get("others", [])
    rank = _pick([*(choice["label"] for choice in choices), *["Another field"] * bool(others)])
    return _answer(choices[rank] if rank < len(choices) else others[_pick([each["label"] for each in others])])


def _pick(labels: Sequence[str]) -> int:
    """There is no default, so that Enter alone chooses nothing."""
    offered = {str(number): label for number, label in enumerate([*labels, "Stop, and store nothing"], 1)}
    for number, label in offered.items():
        print(harmless(f"  {number}. {label}"), file=sys.stderr)
    while (typed := typer.prompt(f"Your choice (1 to {len(offered)})", err=True).strip()) not in offered:
        pass
    if int(typed) > len(labels):
        raise Failure("nothing was stored.")
    return int(typed) - 1


def _answer(choice: Json) -> Answer:
    return choice["param"], choice["value"]
