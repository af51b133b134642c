"""Small definitions to start from, for the families of dice that no whole game covers."""

from collections.abc import Callable

from greffier_domain.notation import key_of
from greffier_domain.system import Starter
from greffier_domain.text import Language, Text
from greffier_domain.values import Json

Say = Callable[[str, str], str]


def small_starters(language: Language) -> list[Starter]:
    def say(fr: str, en: str) -> str:
        return Text(fr, en)[language]

    return [make(say) for make in (_partial, _pool, _fate)]


def _at(name: str) -> str:
    return f"@{key_of(name)}"


def _stats(names: str, low: int, high: int, default: int) -> list[Json]:
    return [{"name": name, "min": low, "max": high, "default": default} for name in names.split(", ")]


def _won(name: str, when: str, **more: object) -> Json:
    return {"name": name, "when": when, "success": True, **more}


def _hurts(gauge: str, change: str | int) -> list[Json]:
    return [{"gauge": gauge, "change": change, "on": "opponent"}]


def _partial(say: Say) -> Starter:
    stats = _stats(say("Audace, Finesse, Flair, Charme, Mystère", "Daring, Finesse, Insight, Charm, Mystery"), -3, 4, 0)
    luck = say("Expérience", "Experience")
    outcomes = [
        _won(say("Réussite", "Success"), "@total >= 10"),
        _won(say("Réussite, mais à un prix", "Success, at a cost"), "@total >= 7"),
        {"name": say("Revers", "Setback"), "effects": [{"gauge": luck, "change": 1}]},
    ]
    game = {
        "title": say("2d6 et réussite partielle", "2d6 with partial success"),
        "stats": stats,
        "gauges": [{"name": say("Santé", "Health"), "max": 6}, {"name": luck, "max": 5, "start": 0}],
        "tests": [{"name": say("Action", "Action"), "roll": "2d6+@stat+@modifier", "outcomes": outcomes}],
    }
    summary = say(
        "Deux d6 et un bonus : de 7 à 9, on réussit à un prix, et un revers rapporte de l’expérience.",
        "Two d6 and a bonus: 7 to 9 succeeds at a cost, and a setback earns experience.",
    )
    return Starter("2d6", summary, game)


def _pool(say: Say) -> Starter:
    stats = _stats(say("Corps, Réflexes, Esprit, Aplomb", "Body, Reflexes, Mind, Poise"), 1, 10, 4)
    life, roll = say("Santé", "Health"), "(@stat+@modifier)d10!cs>=8"
    check = [
        _won(say("Réussite éclatante", "Outstanding success"), "@total >= @difficulty + 3", critical=True),
        _won(say("Réussite", "Success"), "@total >= @difficulty"),
        {"name": say("Échec", "Failure")},
    ]
    attack = [
        _won(say("Touché", "Hit"), "@total >= 1", effects=_hurts(life, "-@total")),
        {"name": say("Manqué", "Miss")},
    ]
    game = {
        "title": say("Poignée de dés et succès", "A pool that counts successes"),
        "stats": stats,
        "gauges": [{"name": life, "max": f"3+{_at(stats[0]['name'])}"}],
        "tests": [
            {"name": say("Épreuve", "Check"), "roll": roll, "difficulty": 1, "outcomes": check},
            {"name": say("Attaque", "Attack"), "roll": roll, "stat": stats[0]["name"], "outcomes": attack},
        ],
    }
    summary = say(
        "Un d10 par point : chaque 8 ou plus est un succès, et chaque 10 donne un dé de plus.",
        "One d10 for each point: every 8 or more is a success, and every 10 adds a die.",
    )
    return Starter("pool", summary, game)


def _fate(say: Say) -> Starter:
    stats = _stats(say("Lutte, Agilité, Ruse, Savoir, Éloquence", "Brawl, Agility, Guile, Lore, Eloquence"), -2, 8, 1)
    outcomes = [
        _won(say("Réussite éclatante", "Outstanding success"), "@total >= @difficulty + 3", critical=True),
        _won(say("Réussite", "Success"), "@total > @difficulty"),
        _won(say("De justesse", "Only just"), "@total = @difficulty"),
        {"name": say("Échec", "Failure")},
    ]
    game = {
        "title": say("Dés Fate", "Fate dice"),
        "stats": stats,
        "gauges": [{"name": say("Cran", "Grit"), "max": 3}, {"name": say("Chance", "Luck"), "max": 9, "start": 3}],
        "tests": [
            {"name": say("Action", "Action"), "roll": "4dF+@stat+@modifier", "difficulty": 2, "outcomes": outcomes}
        ],
    }
    summary = say(
        "Quatre dés qui valent -1, 0 ou +1, et un talent, contre une difficulté.",
        "Four dice worth -1, 0 or +1, and a skill, against a difficulty.",
    )
    return Starter("fate", summary, game)
