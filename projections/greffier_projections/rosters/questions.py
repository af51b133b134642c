"""Questions about a file that only its sender can answer. Nothing is stored while one is open."""

from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote

from greffier_domain.refusals import Refused, malformed
from greffier_domain.support.merge import Json
from greffier_domain.support.names import fold
from greffier_domain.text import Language, Text

CHOICE_NEEDED = malformed(
    "choice_needed",
    "Il reste un choix à faire, et rien n’a été enregistré.\n{lines}",
    "A choice is needed, and nothing was stored.\n{lines}",
)
_ADD = Text("{label} : ajoutez {answer}", "{label}: add {answer}")


class Answer(NamedTuple):
    """It is made by sending the file again with this query parameter."""

    label: Text
    param: str
    value: str

    def told(self, language: Language) -> Json:
        return {"label": self.label[language], "param": self.param, "value": self.value}


class Question(NamedTuple):
    text: Text
    choices: Sequence[Answer]
    others: Sequence[Answer] = ()
    """Less likely, and too many for a button each."""

    def told(self, language: Language) -> Json:
        choices, others = ([each.told(language) for each in some] for some in (self.choices, self.others))
        return {"text": self.text[language], "choices": choices, **({"others": others} if others else {})}


def answer(label: Text, about: str, value: str) -> Answer:
    return Answer(label, "choose", f"{about}:{value}")


def answers_about(about: str, chosen: Sequence[str]) -> list[str]:
    parts = (each.rpartition(":") for each in chosen)
    return [answer.strip() for subject, _, answer in parts if fold(subject) == fold(about)]


def choice_needed(questions: Sequence[Question], language: Language) -> Refused:
    lines = []
    for question in questions:
        lines.append(question.text[language])
        for label, param, value in question.choices:
            lines.append("- " + _ADD.fill(language, {"label": label, "answer": f"{param}={quote(value, safe=':')}"}))
    return CHOICE_NEEDED(lines="\n".join(lines), questions=[question.told(language) for question in questions])
