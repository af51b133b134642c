"""Ready characters of our own invention, and an evening for them."""

from greffier_domain.system import Move, Pregen

_FATIGUE = {"name": "Fatigue", "max": 6}

PREGENS = (
    Pregen(
        "Maëlys des Tourbières",
        {
            "classe": "Pisteuse",
            "force": 5,
            "esprit": 6,
            "intention": 4,
            "domains": {"geste": 1, "nature": 2, "verve": -1},
            "talents": [{"name": "Pistage", "domain": "nature"}, {"name": "Fronde", "domain": "geste"}],
            "ame_max": 3,
            "gauges": [_FATIGUE],
        },
    ),
    Pregen(
        "Torquil Brise-Rame",
        {
            "classe": "Passeur",
            "force": 6,
            "esprit": 4,
            "intention": 5,
            "domains": {"epee": 1, "corps": 2, "savoir": -1},
            "talents": [{"name": "Aviron", "domain": "corps"}],
            "ame_max": 2,
            "gauges": [_FATIGUE, {"name": "Armure", "value": 2, "max": 2}],
        },
    ),
    Pregen(
        "Éithne la Rieuse",
        {
            "classe": "Conteuse",
            "force": 4,
            "esprit": 5,
            "intention": 6,
            "domains": {"epee": -1, "verve": 1, "passion": 2},
            "talents": [{"name": "Harpe", "domain": "passion", "level": 2}],
            "ame_max": 4,
            "gauges": [_FATIGUE],
        },
    ),
)
_MAELYS, _TORQUIL, _EITHNE = (f"@{pregen.name}" for pregen in PREGENS)

DEMO = (
    Move("scene.start", {"title": "Le gué noyé de brume"}),
    Move("ardri.act", {"character": _MAELYS, "domain": "nature", "talent": "Pistage"}, [2, 7, 5]),
    Move("ardri.bank", {"character": _MAELYS}),
    Move("ardri.act", {"character": _EITHNE, "domain": "verve", "opponent": 1}),
    Move(
        "ardri.coordinate",
        {
            "rolls": [
                {"character": _TORQUIL, "domain": "corps", "talent": "Aviron", "situation": 2},
                {"character": _MAELYS, "domain": "nature", "situation": 2},
            ]
        },
    ),
    Move("ardri.gauge", {"character": _TORQUIL, "gauge": "Fatigue", "change": 2, "reason": "Le courant"}),
    Move(
        "ardri.compete",
        {"rolls": [{"character": c, "domain": "geste"} for c in (_MAELYS, _TORQUIL, _EITHNE)]},
    ),
    Move("ardri.act", {"character": _TORQUIL, "domain": "epee", "opponent": 2}),
)
