"""Ready characters of our own invention, and a duel for them."""

from greffier_domain.system import Move, Pregen

PREGENS = (
    Pregen(
        "Ysane Korrel",
        {
            "habilete": 65,
            "vigueur": 45,
            "intelligence": 60,
            "volonte": 55,
            "pv_max": 40,
            "pf_max": 12,
            "weapons": [{"name": "Sabre laser", "damage": 8}],
            "powers": [{"name": "Poussée", "cost": 3, "damage": "1d6+3"}],
        },
    ),
    Pregen(
        "Dhorr Vaskaï",
        {
            "habilete": 55,
            "vigueur": 60,
            "intelligence": 50,
            "volonte": 60,
            "pv_max": 45,
            "pf_max": 10,
            "weapons": [{"name": "Double sabre", "damage": 9}],
            "powers": [{"name": "Éclairs", "cost": 5, "damage": "2d6+2"}],
        },
    ),
    Pregen(
        "Tess Orbalune",
        {
            "habilete": 70,
            "vigueur": 55,
            "intelligence": 45,
            "volonte": 50,
            "pv_max": 42,
            "weapons": [{"name": "Blaster", "damage": "2d6"}, {"name": "Vibrolame", "damage": 6}],
        },
    ),
)
_YSANE, _DHORR = ({"duel": "@duel", "character": f"@{pregen.name}"} for pregen in PREGENS[:2])

DEMO = (
    Move("scene.start", {"title": "La passerelle du chantier orbital"}),
    Move("aube.start_duel", {"characters": [_YSANE["character"], _DHORR["character"]]}, [72, 38]),
    Move("aube.attack", {**_YSANE, "weapon": "Sabre laser"}, [41]),
    Move("aube.defend", {**_DHORR, "defence": "encaisser"}),
    Move("aube.attack", {**_DHORR, "power": "Éclairs"}, [94]),
    Move("aube.attack", {**_YSANE, "power": "Poussée"}, [7, 4]),
    Move("aube.pass", {**_YSANE, "label": "saute sur la grue de chargement"}),
    Move("aube.standing_defence", {**_DHORR, "against_weapons": "encaisser", "against_powers": "resister"}),
    Move("aube.attack", {**_DHORR, "weapon": "Double sabre"}, [33]),
    Move("aube.defend", {**_YSANE, "defence": "esquiver"}, [52]),
    Move("aube.attack", {**_YSANE, "weapon": "Sabre laser"}),
)
