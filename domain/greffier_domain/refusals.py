"""Why a command is not accepted, in words that a player can act on."""

from dataclasses import dataclass
from typing import Any, Literal

from greffier_domain.text import Language, Text, Words

Kind = Literal[
    "unreadable", "malformed", "unknown_user", "forbidden", "missing", "rule", "too_large", "too_fast", "away"
]


@dataclass(frozen=True, slots=True)
class Refusal:
    """A reason to refuse. Call it with its text's values to get the exception: `raise TOO_LOW(level=2)`."""

    code: str
    text: Text
    kind: Kind = "rule"
    passing: bool = False
    """It only means "not yet", as when it is another's turn. A request that meets it waits instead of lapsing."""

    def __call__(self, **values: Any) -> "Refused":
        return Refused(self, values)


class Refused(ValueError):
    def __init__(self, refusal: Refusal, values: dict[str, Any]) -> None:
        super().__init__(refusal.code)
        self.refusal = refusal
        self.code = refusal.code
        self.values = values
        self.field: str | None = None
        # Set by whoever ran the command: the game whose words apply, and whether a hidden sheet was read.
        self.words: Words = {}
        self.read_hidden = False

    def at(self, field: str) -> "Refused":
        """Name the argument at fault, so that a form can show the message beside it."""
        self.field = f"{field}.{self.field}" if field and self.field else field or self.field
        return self

    def detail(self, language: Language) -> str:
        text = self.refusal.text.fill(language, self.values, self.words)
        if self.field and self.refusal.kind == "malformed":
            return f"{self.field}{' :' if language == 'fr' else ':'} {text}"
        return text

    def __str__(self) -> str:
        return self.detail("en")


def malformed(code: str, fr: str, en: str | None = None) -> Refusal:
    """A refusal of one argument's form. Its text follows the argument's name, so it starts in lower case."""
    return Refusal(code, Text(fr, en), "malformed")


MISSING_FIELD = malformed("missing_field", "ce champ est obligatoire.", "this field is required.")
NO_EFFECT = malformed("no_effect", "cela ne changerait rien, car {cause}.", "this would change nothing, since {cause}.")
ONE_OF = malformed(
    "one_of", "Il faut un choix, et un seul, parmi : {fields:word}.", "Choose exactly one of: {fields:word}."
)
GM_ONLY = Refusal(
    "gm_only", Text("Seul le MJ peut utiliser « {what:word} ».", "Only a GM may use “{what:word}”."), "forbidden"
)
NOT_FOR_MODERATORS = Refusal(
    "gm_only",
    Text(
        "« {what:word} » est réservé aux MJ, sans les modérateurs.", "“{what:word}” is for GMs, and not for moderators."
    ),
    "forbidden",
)
NOT_YOURS = Refusal(
    "not_your_character",
    Text("{name} n’est pas votre personnage.", "{name} is not your character."),
    "forbidden",
)
LIMIT_REACHED = Refusal(
    "limit_reached",
    Text("La limite de {limit} {what} est atteinte.", "The limit of {limit} {what} is reached."),
)
GAME_MISSING = Refusal(
    "game_missing",
    Text(
        "Cette campagne a besoin du jeu « {key} », qui n’est pas installé. Rien n’est perdu : installez-le.",
        "This campaign needs the game “{key}”, which is not installed. Nothing is lost: install it to go on.",
    ),
)
GAME_OUTDATED = Refusal(
    "game_outdated",
    Text(
        "Cette campagne a été jouée avec la version {needed} de « {key} ». Seule la version {found} est installée.",
        "This campaign was played with version {needed} of “{key}”, and only version {found} is installed.",
    ),
)
STORED_MISFIT = Refusal(
    "stored_misfit",
    Text(
        "Le jeu installé ne sait pas relire une donnée enregistrée ({kind}). Lui manque-t-il une conversion ? {cause}",
        "The installed game cannot read a stored {kind}. Does it lack an upcast? {cause}",
    ),
)
